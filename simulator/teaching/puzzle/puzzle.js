// Draws the positions that Python worked out. A group is a number, with a bit for each record.

const TITLES = { broken: "You broke it.", "not broken": "Not broken this time.", "cannot tell": "No verdict." };
const NO_ANSWER = "Python has not answered. If the kernel is not just busy, run this cell again.";

function add(parent, tag, className, text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}

// `ask(from, group)` is for a move that is not known yet. The function returned takes Python's answer.
function mount(element, { task, positions }, ask) {
  const root = add(element, "div", "clz-puzzle");
  add(root, "div", "clz-title", "Be Hadoop");
  add(root, "div", "", task);
  add(root, "div", "clz-help", "Pick a group of values and combine it, as often as you like. Then run the reducer.");
  const row = add(root, "div", "clz-row clz-values");
  const controls = add(root, "div", "clz-row");
  const combineButton = addButton(controls, "clz-combine", "Combine", combine);
  const reduceButton = addButton(controls, "", "Run the reducer", () => change(() => (finished = true)));
  const undoButton = addButton(controls, "", "Undo", () => change(() => (finished ? (finished = false) : steps.pop())));
  const resetButton = addButton(controls, "", "Reset", () => change(() => ((steps = []), (finished = false))));
  const report = add(root, "div", "");
  report.setAttribute("aria-live", "polite");
  const [history, verdict] = [add(report, "ol", "clz-history"), add(report, "div", "clz-verdict")];

  let steps = [], group = 0, finished = false, waiting = null;
  const here = () => steps.at(-1)?.to ?? 0;
  const isOver = () => finished || positions[here()].stopped;
  // How many times each record has been through the combiner.
  const passes = () => steps.at(-1)?.passes ?? positions[0].labels.map(() => 0);
  const picked = (items, wanted = 1) => items.filter((_, at) => ((group >> at) & 1) === wanted);

  // Shift+Enter after a click runs the cell again, so a new drawing of a puzzle repeats the last one's presses.
  const pressesByPuzzle = (globalThis.combinerLabPresses ??= new Map()), puzzle = task + positions[0].labels;
  const toRepeat = [...(pressesByPuzzle.get(puzzle) ?? [])], presses = [];
  pressesByPuzzle.set(puzzle, presses);

  function repeatPresses() {
    while (toRepeat.length && !waiting) root.querySelector(`[name="${toRepeat.shift()}"]`)?.click();
  }

  function addButton(parent, className, text, press, name = text) {
    const button = Object.assign(add(parent, "button", className, text), { name });
    button.onclick = () => {
      if (button.getAttribute("aria-disabled") === "true") return;
      presses.push(name);
      press();
    };
    return button;
  }

  function change(update) {
    clearTimeout(waiting);
    update();
    [group, waiting] = [0, null];
    draw();
  }

  function combine() {
    const from = positions[here()], to = from.moves[group];
    if (to === undefined) {
      waiting = setTimeout(() => say("", NO_ANSWER), 2000);
      drawControls();
      try {
        ask(here(), group);
      } catch {} // Sending fails once the kernel has restarted, and the timer says so.
      return;
    }
    const kept = picked(passes(), 0), made = positions[to].labels.slice(kept.length);
    const output = positions[to].stopped ? "stopped" : made.join(", ") || "nothing";
    const text = `combiner: [${picked(from.labels).join(", ")}] → ${output}`;
    const times = Math.max(...picked(passes())) + 1;
    change(() => steps.push({ to, text, passes: [...kept, ...made.map(() => times)] }));
    if (document.activeElement === combineButton) row.lastElementChild?.focus({ preventScroll: true });
  }

  function say(outcome, text) {
    verdict.dataset.outcome = outcome;
    verdict.replaceChildren();
    if (outcome) add(verdict, "b", "", `${TITLES[outcome]} `);
    if (text) verdict.append(text);
  }

  function drawControls() {
    // Unlike `disabled`, this leaves the keyboard's focus where it is.
    const allow = (button, allowed) => button.setAttribute("aria-disabled", !allowed);
    [...row.children].forEach((button, at) => {
      button.setAttribute("aria-pressed", Boolean((group >> at) & 1));
      allow(button, !isOver() && !waiting);
    });
    allow(combineButton, group && !waiting);
    allow(reduceButton, !isOver() && !waiting);
    for (const button of [undoButton, resetButton]) allow(button, steps.length || finished || waiting);
  }

  function draw() {
    const { labels, ending } = positions[here()];
    row.replaceChildren();
    labels.forEach((label, at) => {
      const button = addButton(row, "clz-value", label, () => ((group ^= 1 << at), drawControls()), at);
      if (passes()[at]) add(button, "small", "", `combined ${passes()[at]}×`);
    });
    history.replaceChildren();
    for (const step of steps) add(history, "li", "", step.text);
    if (finished) add(history, "li", "", `reducer: [${labels.join(", ")}]`);
    say(...(isOver() ? ending : ["", ""]));
    drawControls();
  }

  draw();
  repeatPresses();
  return (answer) => {
    positions[answer.to] ??= answer.position;
    if (positions[answer.from]) positions[answer.from].moves[answer.group] = answer.to;
    if (waiting && answer.from === here() && answer.group === group) combine();
    repeatPresses();
  };
}

function render({ model, el }) {
  el.classList.add("clp-themed");
  el.dataset.widget = model.get("identity");
  const receive = mount(el, structuredClone(model.get("data")), (from, group) => model.send({ from, group }));
  model.on("msg:custom", receive);
  return () => model.off("msg:custom", receive);
}
