// The buttons, and the keys that do the same.

const ICONS = {
  first: "M3 3h2v10H3zM13 3v10L6 8z",
  back: "M10.5 2.5 12 4 8 8l4 4-1.5 1.5L5 8z",
  play: "M4 2v12l10-6z",
  pause: "M3.5 2.5h3v11h-3zM9.5 2.5h3v11h-3z",
  next: "M5.5 2.5 4 4l4 4-4 4 1.5 1.5L11 8z",
  last: "M11 3h2v10h-2zM3 3v10l7-5z",
  more: "M1.5 6.5h3v3h-3zM6.5 6.5h3v3h-3zM11.5 6.5h3v3h-3z",
  full: "M2 2h5v2H4v3H2zM9 2h5v5h-2V4H9zM2 9h2v3h3v2H2zM12 9h2v5H9v-2h3z",
};

// A presenter's remote sends PageDown and PageUp or arrows, and F5 and "." or "b" from its other buttons.
const KEYS = {
  next: ["ArrowRight", "ArrowDown", "PageDown"],
  back: ["ArrowLeft", "ArrowUp", "PageUp"],
  first: ["Home"],
  last: ["End"],
  play: [" ", ".", "b"],
  spill: ["s"],
  combine: ["c"],
  result: ["r"],
  code: ["v"],
  full: ["f", "F5"],
  cluster: ["1"],
  task: ["2"],
  key: ["3"],
};

const icon = (name) =>
  svg("svg", "icon", { viewBox: "0 0 16 16", "aria-hidden": true }, svg("path", null, { d: ICONS[name] }));

class Toolbar {
  constructor(actions) {
    this.buttons = {};
    const control = (action, name, key, content = icon(action)) => {
      const attributes = { "aria-label": name, title: `${name} (${key})` };
      return (this.buttons[action] = button(
        ["button", `do-${action}`],
        actions[action],
        attributes,
        content,
      ));
    };
    const menu = (name, onchange) =>
      html("select", name, { onchange: ({ target }) => onchange(target.value) });
    this.keys = menu("follow", (key) => actions.follow(key === "" ? null : Number(key)));
    this.tasks = menu("tasks", (task) => actions.openTask(Number(task)));
    this.speed = menu("speed", () => {});
    this.speed.append(
      ...[0.5, 1, 2, 4, 16].map((speed) => new Option(`${speed}×`, speed, speed === 1, speed === 1)),
    );
    this.speed.ariaLabel = this.speed.title = "Speed";
    this.node = div(
      "toolbar",
      div(
        "views",
        control("cluster", "Cluster view", "1", "Cluster"),
        control("task", "Task view", "2", "Task"),
        control("key", "Key view", "3", "Key"),
      ),
      div(
        ["controls", "transport"],
        control("first", "First step", "Home"),
        control("back", "Step back", "←"),
        control("play", "Play", "Space"),
        control("next", "Step forward", "→"),
        control("more", "More controls", "show or hide"),
        control("last", "Last step", "End"),
        this.speed,
      ),
      div(
        ["controls", "push"],
        html("label", null, "Follow ", this.keys),
        control("code", "Code", "V", "Code"),
        control("counters", "All counters", "open or close", "Counters"),
        control("full", "Full screen", "F"),
      ),
    );
    this.legend = div("legend");
    this.taskBar = div(
      ["toolbar", "task-bar"],
      html("label", null, "Task ", this.tasks),
      div(
        "controls",
        control("spill", "Next spill", "S", "Next spill"),
        control("combine", "Next combine", "C", "Next combine"),
        control("result", "Result of the followed key", "R", "Result"),
      ),
      this.legend,
    );
  }

  offerTasks(board) {
    this.tasks.replaceChildren(...board.tasks.map(({ name }, task) => new Option(name, task)));
    this.buttons.code.hidden = !board.listings.length;
    const entry = (sign, words) => span("legend-entry", sign, words);
    const dots = [entry(badge(1), "combined once"), entry(badge(2), "twice")];
    const address = entry(span("partition", "R0"), "for reducer 0");
    const combines = board.records.some((record) => record.combined);
    show(this.legend, combines && dots, Number.isInteger(board.records[0]?.partition) && address);
  }

  offerKeys(board, follow) {
    const keys = follow === null || board.menu.includes(follow) ? board.menu : [follow, ...board.menu];
    const options = keys.map((key) => new Option(board.keys[key].label, key));
    show(this.keys, new Option("no key", ""), options);
    this.keys.value = follow ?? "";
  }

  showPlaying(playing) {
    this.buttons.play.replaceChildren(icon(playing ? "pause" : "play"));
    this.buttons.play.setAttribute("aria-label", playing ? "Pause" : "Play");
  }

  // Not `disabled`: a button that had the focus would drop it, and the next key would go to Jupyter.
  enable(action, enabled) {
    this.buttons[action].setAttribute("aria-disabled", !enabled);
  }
}

// Plain keys stay inside the player, where Jupyter would take "d d" as an order to delete the cell.
// Its own combinations, such as Shift+Enter and Ctrl+S, go through.
function handleKey(event, actions) {
  const { key, target } = event;
  const combined = event.ctrlKey || event.metaKey || event.altKey || (key === "Enter" && event.shiftKey);
  if (combined || key === "Escape") return;
  event.stopPropagation();
  // A menu and the guess box keep their own keys, but for those that a presenter steps with.
  const steps =
    key.startsWith("Page") ||
    (/^Arrow(Left|Right)$/.test(key) && !(target.matches(".clp-guess") && target.value.trim()));
  if ((target.matches("select, .clp-guess") && !steps) || (key === " " && target.matches("button"))) return;
  const action = Object.keys(KEYS).find((name) =>
    KEYS[name].includes(key.length === 1 ? key.toLowerCase() : key),
  );
  if (!action) return;
  event.preventDefault();
  actions[action](event);
}
