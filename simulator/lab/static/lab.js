// The lab. Its sentence and its player come from the runs that it carries, or else from the kernel.

const WAITING = {
  running: "Running… Jupyter's Stop button (■) ends it.",
  held: "Not run yet. Let go of the slider, or click outside the box.",
  asked: "Waiting for the kernel… If it was restarted, run this lab's cell again.",
  lost: "This lab has lost its kernel. Run its cell again.",
};
const RESTORED = "What you typed is back. It has not been run yet: change it if you need to, and press Run.";
const [ORIGINAL, TYPED] = [0, 1];

class Lab {
  // Changes that wait for the end of a drag or of typing, because runs are slow.
  held = new Map();
  link = new Link();
  restoredExamples = new Set();

  constructor(parent, state, runs) {
    Object.assign(this, { state, runs });
    this.choices = controlGroup("row", this);
    this.knobs = controlGroup("grid", this);
    this.input = state.input && inputPage(this);
    this.code = make("pre", "code", { tabIndex: 0 });
    this.about = make("span", "about");
    this.says = make("div", "says", { role: "status" });
    this.job = make("small", "job");
    this.again = button("Run", () => this.change("again", true, true));
    this.reset = button("Reset settings", () => this.change("reset", true, true));
    this.stage = make("div", "stage");
    const pages = {
      ...(state.controls.some(({ kind }) => kind === "slider") && { Settings: this.knobs.node }),
      ...(this.input && { Input: this.input.node }),
      ...(state.python !== null && { Python: this.code }),
    };
    const verdict = make("div", "verdict", {}, this.says, this.again);
    const top = make("div", "row", {}, this.choices.node, this.about);
    this.tabs = pages.Input || pages.Python ? tabs(pages) : null;
    this.tabs?.bar.append(this.reset);
    const parts = this.tabs
      ? [top, this.tabs.node, verdict]
      : [make("div", "row", {}, this.choices.node, this.knobs.node, verdict)];
    this.root = make("div", "", {}, ...parts, this.job, this.stage);
    this.root.className = "cl-lab clp-themed mathjax_ignore tex2jax_ignore";
    this.root.dataset.widget = state.id;
    // Jupyter would take an arrow or a letter as one of its commands. Its combinations go through.
    this.root.onkeydown = (event) => {
      const forJupyter = event.ctrlKey || event.metaKey || (event.shiftKey && event.key === "Enter");
      if (!forJupyter) event.stopPropagation();
    };
    parent.append(this.root);
    this.draw();
  }

  // Returns a function that disconnects.
  connect(model) {
    // States take over in the order in which they came, however long each board takes to unpack.
    let [packed, board, turn] = [];
    const take = () => {
      const state = model.get("state");
      if (packed !== model.get("board") && !this.runs) board = unpack((packed = model.get("board")));
      turn = Promise.all([board, turn]).then(([board]) => {
        Object.assign(this, { state, board, lost: false });
        // Held back, an edit made during a stopped run would start the run again later.
        if (this.link.request && !state.running && state.says.tone === "stopped") this.release();
        this.link.hear(state);
        if (state.input && !state.running && !this.link.busy) this.restore();
        this.draw();
      });
    };
    const lose = () => ((this.lost = true), this.draw());
    const listeners = { "change:state": take, comm_live_update: lose, "comm:close": lose };
    for (const [event, listener] of Object.entries(listeners)) model.on(event, listener);
    Object.assign(this.link, { model, request: null }).send();
    take();
    return () => Object.entries(listeners).forEach(([event, listener]) => model.off(event, listener));
  }

  get draft() {
    return new Draft(this.state);
  }

  // A new kernel is given what was typed, but does not run it: that text may be why the last one hung.
  restore() {
    const { example, input } = this.state;
    if (this.restoredExamples.has(example)) return;
    this.restoredExamples.add(example);
    const { texts, inUse } = this.draft.read();
    if (input.was_typed_in || texts.every((text, at) => text === (input.texts[at] ?? ""))) return;
    const changes = texts.map((text, at) => [`box/${at}`, { blob: new Blob([text]) }]);
    this.link.change([...changes, ["input/source", inUse ? TYPED : ORIGINAL]], example, inUse);
    this.isRestored = inUse;
    if (inUse) this.tabs.open("Input");
  }

  isChanging(name) {
    return this.held.has(name) || this.link.changes.has(name);
  }

  indexOf({ name, index }) {
    return this.held.get(name) ?? this.link.changes.get(name)?.value ?? index;
  }

  change(name, value, done) {
    if (["input/source", "upload"].includes(name)) this.draft.write({ inUse: value === TYPED });
    // The end of a drag asks for nothing new if the lab has followed it.
    const control = this.state.controls.find((each) => each.name === name);
    if (!control || this.indexOf(control) !== value) this.held.set(name, value);
    if (done || this.state.live || this.runs) this.release();
    else this.draw();
  }

  release() {
    if (this.held.size) this.isRestored = false;
    this.link.change(this.held, this.state.example);
    this.held.clear();
    this.draw();
  }

  // Why there is nothing to say yet of the controls as they stand.
  get waiting() {
    if (this.runs) return null;
    if (this.lost) return "lost";
    if (this.state.running) return "running";
    return this.link.busy ? "asked" : this.held.size ? "held" : null;
  }

  draw() {
    const { state, waiting } = this;
    const sliders = state.controls.filter(({ kind }) => kind === "slider");
    this.knobs.show(sliders);
    this.choices.show(state.controls.filter((control) => !sliders.includes(control)).reverse());
    this.input?.show(state.input);
    this.about.textContent = state.about;
    this.reset.hidden = !state.moved;
    const code = waiting ? `# ${WAITING[waiting]}` : state.python || "# There is no run yet.";
    if (this.code.textContent !== code) this.code.textContent = code;

    const carried = this.runs?.[state.controls.map((control) => this.indexOf(control)).join()];
    const { says, board } = waiting
      ? { says: { tone: "plain", text: WAITING[waiting], code: "" } }
      : (carried ?? { says: { ...state.says, ...(this.isRestored && { text: RESTORED }) }, board: this.board });
    const advice = state.example ? "" : " If you change the job, run this cell again.";
    this.job.textContent = `This lab runs ${(carried ?? state).job}.${advice}`;
    if (board && board !== this.shown) (this.player ??= new Player(this.stage)).show((this.shown = board));
    const dimmed =
      !waiting && !board && this.player ? "The dimmed player shows the last run that worked." : "";
    const note = waiting ? "" : `${state.note} ${dimmed}`.trim();
    // A screen reader would say it again.
    if (this.says.textContent !== says.text + says.code + note) {
      this.says.replaceChildren(says.text, make("code", "", {}, says.code), make("small", "", {}, note));
    }
    this.says.dataset.tone = says.tone;
    this.stage.classList.toggle("cl-lab-stale", !board);
    this.stage.inert = !board && !waiting; // Each change of it makes the browser style the player again.
    this.again.hidden = Boolean(carried) || !["error", "stopped"].includes(says.tone);
  }
}

// A lab that carries its runs is plain HTML. It finds its widget here, if that lives, to keep Python in step.
const models = (globalThis.combinerLabModels ??= new Map());

function mount(element, { state, runs }) {
  const lab = new Lab(element, state, runs);
  const connect = () => models.has(state.id) && lab.connect(models.get(state.id));
  addEventListener(`combiner-lab-${state.id}`, connect);
  connect();
}

const widget = {
  initialize({ model }) {
    const announce = () => {
      const { id, carries_runs } = model.get("state");
      if (!carries_runs || models.get(id) === model) return;
      models.set(id, model);
      dispatchEvent(new Event(`combiner-lab-${id}`));
    };
    model.on("change:state", announce);
    announce();
    return () => models.delete(model.get("state").id);
  },
  render({ model, el }) {
    const lab = new Lab(el, model.get("state"));
    const disconnect = lab.connect(model);
    return () => (disconnect(), lab.player?.close());
  },
};
