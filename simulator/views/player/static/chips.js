// Records and lines, and the rule for a list that is too long: what is left out is counted, and a click away.
// Views draw from a `scene`, which is the player: its storyboard, step, followed key and actions.

const MORE_AT_A_CLICK = 200;
const ROOM_FOR_FIRST = 12;

// A dot for each time that a record has been through the combiner.
function badge(times) {
  const name = `combined ${["once", "twice"][times - 1] ?? `${times} times`}`;
  const attributes = { role: "img", "aria-label": name, title: name, style: `--clp-times: ${times}` };
  return times > 0 && span("badge", attributes);
}

function keyChip(scene, key, classes, onclick, ...more) {
  const { label, name, colour: own } = scene.board.keys[key];
  const attributes = { style: `--clp-key: ${own}`, title: name, onclick };
  return span(["chip", ...classes], attributes, span("key", label), ...more);
}

function drawChip(scene, id, classes = []) {
  const { key, value, combined, wrong } = scene.board.records[id];
  const marks = [scene.isLit(id) && "lit", wrong && "wrong", ...classes];
  const chip = keyChip(scene, key, marks, () => scene.inspect(id), span("value", value), badge(combined));
  chip.dataset.record = id;
  return chip;
}

function drawRecord(scene, id, classes) {
  const { wrong } = scene.board.records[id];
  const chip = drawChip(scene, id, classes);
  return wrong ? div("judged", chip, span("verdict", `✗ ${wrong}`)) : chip;
}

// The line, with the followed key's words marked.
function drawLine(scene, number, classes = []) {
  const { text, whole } = scene.board.lines[number];
  const word = scene.litLines.has(number) && !classes.includes("unread") && scene.key.label;
  const literal = word && word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const alone = `(?<![\\p{L}\\p{N}.-])(${literal})(?![\\p{L}\\p{N}]|\\.\\d)`;
  const pieces = word ? text.split(new RegExp(alone, "u")) : [text];
  const parts = pieces.map((piece, at) => (at % 2 ? html("mark", null, piece) : piece));
  const opens = whole && { onclick: () => scene.details.tell("The whole line", [whole]) };
  const marks = [word && "lit", whole && "shortened", ...classes];
  return div(["line", ...marks], { "data-line": number }, opens, parts);
}

// Places in a list, from `centre` outwards.
function* around(centre, length) {
  for (let distance = 0; distance < length; distance++) {
    if (centre - distance >= 0 && centre - distance < length) yield centre - distance;
    if (distance && centre + distance < length) yield centre + distance;
  }
}

// Draws the places in `first`, and up to `most` in all around `centre`, as far as there is `room`.
// Each gap is a button that shows what is in it.
function someOf(scene, items, draw, { first = [], centre = 0, most, room, noun }) {
  const [{ length }, drawAt] = [items, (at) => draw(items[at], at)];
  const chosen = new Set(first.slice(0, Math.max(2, ROOM_FOR_FIRST * room)));
  for (const at of around(centre, length)) {
    if (chosen.size >= most * room && length > most * room + 1) break;
    chosen.add(at);
  }
  const nodes = [];
  let next = 0;
  for (const at of [...[...chosen].sort((a, b) => a - b), length]) {
    if (at > next) nodes.push(gap(scene, next, at, noun, drawAt));
    if (at < length) nodes.push(drawAt(at));
    next = at + 1;
  }
  return nodes;
}

function gap(scene, from, to, noun, draw) {
  const open = () => {
    const end = Math.min(to, from + MORE_AT_A_CLICK);
    const items = Array.from({ length: end - from }, (_, at) => draw(from + at));
    const rest = end < to && gap(scene, end, to, noun, draw);
    scene.details.tell(amount(to - from, `more ${noun ?? "record"}`), [
      div(noun ? "content" : "chips", items, rest),
    ]);
  };
  return button("more", open, `+${noun ? amount(to - from, noun) : commas(to - from)}`);
}

// The few of these places that lie nearest to `centre`.
function nearest(places, centre, most) {
  const middle = latest(places, centre);
  const near = places.slice(Math.max(0, middle - most), middle + most + 1);
  return near.sort((a, b) => Math.abs(a - centre) - Math.abs(b - centre)).slice(0, most);
}
