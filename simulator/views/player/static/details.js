// What a click shows in full, over the foot of the picture.

const wholeValue = ({ whole, value }) => whole || value;

// A call with every value in full.
function callInFull({ records, keys }, { key, inputs, outputs }) {
  const text = (id) =>
    `${records[id].key === key ? "" : `${keys[records[id].key].name}: `}${wholeValue(records[id])}`;
  const given = key === null ? "at the end" : `[${inputs.map(text).join(", ")}]`;
  return { given, emitted: outputs.map(text).join(", ") || "nothing" };
}

class Details {
  constructor(countersButton) {
    [this.node, this.countersButton] = [div("details"), countersButton];
  }

  close() {
    this.countersButton.ariaPressed = this.showsCounters = false;
    show(this.node);
  }

  tell(title, paragraphs) {
    const wasOpen = this.showsCounters && title === "Counters";
    this.close();
    const close = button("button", () => this.close(), "Close");
    const told = paragraphs.map((paragraph) => div("told", paragraph));
    show(this.node, div("details-title", span(null, title), close), told);
    if (!wasOpen) this.node.scrollIntoView({ block: "nearest" });
  }

  tellCall(board, call, withOutput = true) {
    const { given, emitted } = callInFull(board, call);
    const title = [board.keys[call.key]?.name, call.title].filter(Boolean).join(": ");
    this.tell(title, [withOutput ? `${given} → ${emitted}` : given]);
  }

  showCounters(counters) {
    if (!counters.length) return this.close();
    this.tell("Counters", [div("all-counters", counters)]);
    this.countersButton.ariaPressed = this.showsCounters = true;
  }
}
