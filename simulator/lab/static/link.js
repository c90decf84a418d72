// The way to the kernel. One request is under way at a time, so runs never queue up behind a slow one.

const PIECE_BYTES = 2 ** 22;

class Link {
  // Each change stays here until the kernel has answered it, so none is lost with a request.
  changes = new Map();

  get busy() {
    return this.changes.size > 0;
  }

  // Each change is a name and a value: an index, or `{ blob }` with whatever else Python should know of a
  // text or a file. With `stopped`, the kernel takes the changes and runs nothing.
  change(changes, example, stopped = false) {
    for (const [name, value] of changes) {
      this.changes.delete(name);
      this.changes.set(name, { value });
      this.example = example;
    }
    if (!this.request) this.send(stopped);
  }

  // With no kernel, the request fails or goes unanswered, and the lab says that it is waiting.
  send(stopped = false) {
    if (this.model && this.busy) this.deliver(stopped).catch(console.warn);
  }

  async deliver(stopped) {
    const [id, sent, changes] = [String(Math.random()), new Map(this.changes), {}];
    this.request = { id, sent };
    for (const [name, { value }] of sent) {
      changes[name] = value.blob ? { name: value.name, size: value.size } : value;
      for (let start = 0; value.blob && (!start || start < value.blob.size); start += PIECE_BYTES) {
        const piece = await value.blob.slice(start, start + PIECE_BYTES).arrayBuffer();
        this.model.send({ piece_of: name, start }, undefined, [piece]);
      }
    }
    this.model.send({ id, example: this.example, changes, stopped });
  }

  hear(state) {
    if (state.running || state.request !== this.request?.id) return;
    for (const [name, change] of this.request.sent)
      if (this.changes.get(name) === change) this.changes.delete(name);
    this.request = null;
    // What was changed during a run that was stopped is kept, but does not start another.
    this.send(state.says.tone === "stopped");
  }
}
