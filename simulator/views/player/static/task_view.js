// The task view: one task's input, buffer and disk, or a reducer's input and results.

const CHIPS_IN_A_COLUMN = 44;
const CHIPS_AT_WORK = 30;
const MOST_BOXES = 8;
const MOST_LINES = 7;
const MOST_LIKE_STEPS = 64;

// A column with nothing in it gives way: only its name stays.
function column(name, title, note, active, ...content) {
  const nodes = content.flat(Infinity).filter(Boolean);
  const heading = div("heading", span("heading-title", title), " ", nodes.length > 0 && span("muted", note));
  const classes = ["column", `column-${name}`, active && "active", !nodes.length && "empty"];
  return div(classes, { "data-part": name }, heading, nodes.length > 0 && div("content", nodes));
}

function drawLines(scene, task) {
  const { board, step } = scene;
  const { line: current, phase } = board.steps[step];
  const numbers = numbersWhere(board.lines, (line) => line.task === task);
  const reading = phase === "map" || phase === "spill";
  // Once the mapper is done, the lines worth seeing are the followed key's.
  const lit = reading ? [] : numbersWhere(numbers, (number) => scene.litLines.has(number));
  const centre = reading ? Math.max(0, numbers.indexOf(current)) : (lit[0] ?? 0);
  const first = numbers.length ? [centre, ...lit.slice(0, 4)] : [];
  const draw = (line) =>
    drawLine(scene, line, [
      board.lines[line].since > step && "unread",
      reading && line === current && "current",
    ]);
  const room = scene.room("input");
  return someOf(scene, numbers, draw, { first, centre, most: MOST_LINES, room, noun: "line" });
}

function drawBox(scene, number, chips, most, room) {
  const { board, step } = scene;
  const box = board.boxes[number];
  const place = board.steps[step].boxes.indexOf(number);
  const changed = (chip) => (chip.used <= step ? chip.used : chip.since);
  const centre = chips.reduce((best, chip, at) => (changed(chip) > changed(chips[best]) ? at : best), 0);
  const lit = numbersWhere(chips, ({ record }) => scene.isLit(record));
  const wrong = numbersWhere(chips, ({ record }) => board.records[record].wrong);
  const first = [...nearest(lit, centre, 5), ...nearest(wrong, centre, 4)];
  if (most && chips.length) first.unshift(centre);
  let partition = null;
  const draw = ({ record, used }) => {
    const node = drawRecord(scene, record, [used <= step && "used"]);
    const own = board.records[record].partition;
    if (own === null || own === partition || !["buffer", "disk"].includes(box.column)) return node;
    partition = own;
    return span("addressed", span("partition", { title: `For reducer ${own}` }, `R${own}`), node);
  };
  const nodes = someOf(scene, chips, draw, { first, centre, most, room });
  const [, name, note] = box.titles[latest(box.titles, step, ([since]) => since)];
  const classes = ["box", box.kind, place >= 0 && "active", place === 0 && "current"];
  const title = div("box-title", name, " ", span("muted", note));
  return div(classes, { "data-box": number }, title, div("chips", nodes));
}

// With many records, only the box at work shows all kinds. The others show the followed key.
function drawBoxes(scene, name, tasks) {
  const { board, step } = scene;
  const isShown = (box) => box.column === name && isThere(box, step) && (!tasks || tasks.includes(box.task));
  const numbers = numbersWhere(board.boxes, isShown);
  const chips = numbers.map((number) => board.boxes[number].chips.filter((chip) => isThere(chip, step)));
  const room = scene.room(name);
  const crowded = room < 1 || chips.reduce((sum, own) => sum + own.length, 0) > CHIPS_IN_A_COLUMN;
  const working = numbers.indexOf(board.steps[step].boxes[0]);
  const centre = working < 0 ? numbers.length - 1 : working;
  const lit = numbersWhere(chips, (own) => own.some((chip) => scene.isLit(chip.record)));
  const first = [centre, ...nearest(lit, centre, MOST_BOXES - 2)];
  if (!numbers.length) return [];
  const shared = name === "result" && working < 0 ? Math.ceil(CHIPS_AT_WORK / numbers.length) : 0;
  const rests = name === "disk" && working < 0;
  const most = (at) => (!crowded ? CHIPS_IN_A_COLUMN : shared || (at === centre && !rests ? CHIPS_AT_WORK : 0));
  const draw = (number, at) => drawBox(scene, number, chips[at], most(at), room);
  const noun = name === "result" ? "list" : "file";
  // Boxes fold more slowly than the chips in them.
  return someOf(scene, numbers, draw, { first, centre, most: MOST_BOXES, room: Math.sqrt(room), noun });
}

function recordColumns(scene) {
  const { board, step } = scene;
  const { phase, ring, task, boxes } = board.steps[step];
  const maps = board.tasks.filter(({ side }) => side === "map").length;
  const ended = phase === "done" && step === board.steps.length - 1 && !boxes.length;
  const mapping = board.tasks[task]?.side === "map";
  // A job's only map task stays in the picture to the end.
  const map = maps === 1 ? 0 : mapping ? task : null;
  const at = (name) => (ended ? "result" : board.boxes[boxes[0]]?.column) === name;
  const draw = (name, title, note, tasks) =>
    column(name, title, note, at(name), drawBoxes(scene, name, tasks));
  const result = draw("result", "Result", "", ended ? null : [task]);
  if (ended && maps > 1 && board.tasks.length !== maps + 1 && !result.matches(".clp-empty")) return [result];
  const columns = [];
  if (map !== null) {
    const note = maps > 1 ? `of map task ${map}` : "lines";
    columns.push(column("input", "Input", note, phase === "map" && !boxes.length, drawLines(scene, map)));
  }
  if (map !== null && board.buffer) {
    const filling = ring && (phase === "map" || phase === "spill" || ring.data > 0);
    const content = filling && [drawBuffer(board, ring), drawBoxes(scene, "buffer", [map])];
    columns.push(column("buffer", "Buffer", "in memory", at("buffer"), content));
    columns.push(draw("disk", "Disk", `of ${maps > 1 ? `map task ${map}` : "the map task"}`, [map]));
  }
  if (map === null) columns.push(draw("sent", "Map outputs", "its share of each", [task]));
  if (board.buffer && (maps === 1 || !mapping))
    columns.push(draw("reduce", "Reduce", board.tasks[task].name.replace(" ", "\u00a0"), [task]));
  if (maps === 1 || !mapping || !board.buffer) columns.push(result);
  return columns;
}

function firstLikeStep({ steps, step }) {
  const isLike = ({ phase, task }) => phase === steps[step].phase && task === steps[step].task;
  let first = step;
  while (first % MOST_LIKE_STEPS && isLike(steps[first - 1])) first--;
  return first;
}

const taskView = {
  steps: ({ board }) => board.steps,
  counters: ({ board }) => board.counters,
  draw: (scene) => div("columns", (scene.board.zoomed_out ? totalColumns : recordColumns)(scene)),
};
