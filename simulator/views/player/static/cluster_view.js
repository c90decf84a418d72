// The cluster view: map tasks on the left, reducers on the right, and the network between them.

const [CHIPS_IN_A_PART, WRONG_CHIPS_IN_A_PART] = [16, 48];
const MOST_WIRE_LABELS = 16;
const [THINNEST_WIRE, WIDEST_WIRE] = [0.2, 1.5];

function drawGroup(scene, number) {
  const call = scene.board.calls[number];
  const tell = () => scene.details.tellCall(scene.board, call, false);
  return keyChip(scene, call.key, [call.key === scene.follow && "lit"], tell, span("value", call.given));
}

// The results matter most, wrong ones first, so what was fetched gives way to them.
function drawPart(scene, machine, part, name) {
  const [{ board }, { groups }, room] = [scene, part, scene.room(machine.side)];
  const [isShort, isResults] = [room < 0.5, part.title === "Results"];
  const showsLines = part.shows_lines && !isShort;
  const lines = numbersWhere(board.lines, (line) => showsLines && machine.tasks.includes(line.task));
  const isWrong = (record) => Boolean(board.records[record].wrong);
  const records = isResults ? [...part.records].sort((a, b) => isWrong(b) - isWrong(a)) : part.records;
  const most = clamp(records.filter(isWrong).length / room, CHIPS_IN_A_PART, WRONG_CHIPS_IN_A_PART);
  const first = numbersWhere(records, scene.isLit).slice(0, isShort ? 1 : 3);
  const followed = numbersWhere(groups, (call) => board.calls[call].key === scene.follow);
  const givesWay = room < 1 && part.title === "Fetched" && !part.active;
  const roomy = room > 0 && !givesWay && records.length + groups.length + lines.length > 0;
  const chips = roomy && [
    someOf(scene, records, (record) => drawRecord(scene, record), { first, most, room }),
    someOf(scene, groups, (call) => drawGroup(scene, call), { first: followed, most, room }),
  ];
  const amounts = part.amounts.map((text) => span("amount", text));
  return div(
    ["part", part.active && "active", roomy && "roomy", givesWay && "gives-way"],
    { "data-box": name },
    div("amounts", span("muted", part.title), amounts),
    part.fill !== null && gauge(part.fill),
    someOf(scene, lines, (line) => drawLine(scene, line), { most: 4, room, noun: "line" }),
    div("chips", chips),
  );
}

function drawMachine(scene, number) {
  const { cluster, plain } = scene.board;
  const [machine, parts] = [cluster.machines[number], cluster.steps[scene.step].parts[number]];
  const onclick = ({ target }) =>
    target.closest(".clp-chip, .clp-more, .clp-line") || scene.actions.openTask(machine.tasks[0]);
  const drawn = parts.map((part, at) => drawPart(scene, machine, part, `${number} ${at}`));
  return div(
    ["machine", parts.some((part) => part.active) && "active", !plain && "opens"],
    { "data-machine": number },
    !plain && { onclick, title: "Open this task" },
    plain ? span("machine-name", machine.name) : button("machine-name", null, machine.name),
    div("parts", drawn),
  );
}

const clusterView = {
  rooms: [48, 24, 18, 12, 9, 6, 3, 2, 1, 0].map((chips) => chips / WRONG_CHIPS_IN_A_PART),
  scale: 1,
  steps: ({ board }) => board.cluster.steps,
  counters: ({ board }) => board.cluster.counters,

  draw(scene) {
    const { machines, wires, steps } = scene.board.cluster;
    const { sent } = steps[scene.step];
    const [maps, reducers] = ["map", "reduce"].map((side) => numbersWhere(machines, (m) => m.side === side));
    const heading = (title) => div(["heading", "heading-title"], title);
    const ports = (machine) =>
      numbersWhere(wires, (wire) => wire.source === machine).map((wire) => {
        const label = sent && wires.length <= MOST_WIRE_LABELS && wires[wire].label;
        return span("port", { "data-wire": wire }, label);
      });
    const sender = (map) => div("sender", drawMachine(scene, map), div("ports", ports(map)));
    const senders = div(["machines", "maps"], { "data-part": "map" }, maps.map(sender));
    if (!reducers.length) return div(["cluster", "no-network"], heading("Map"), senders);
    const own = scene.key?.on_wires.reduce((sum, records) => sum + records, 0);
    const legend = sent && [
      legendEntry("muted", sent),
      own > 0 && legendEntry("followed", `${commas(own)} of them for “${scene.key.label}”`),
      wires.some((wire) => wire.emitted > wire.sent) && legendEntry("edge", "saved by the combiner"),
    ];
    const drawn = reducers.map((reducer) => drawMachine(scene, reducer));
    const receivers = div("machines", { "data-part": "reduce" }, drawn);
    return div(
      "cluster",
      ["Map", "Network", "Reduce"].map(heading),
      senders,
      receivers,
      div("legend", legend),
    );
  },

  // A wire is as wide as the records that it carries, inside the width that it would need with no combiner.
  settle(scene, picture) {
    const { wires, steps, machines } = scene.board.cluster;
    const { sent, phase } = steps[scene.step];
    const most = Math.max(1, ...wires.flatMap((wire) => [wire.emitted, wire.sent]));
    const width = (records) => (WIDEST_WIRE * records) / most / (wires.length > 9 ? 2 : 1);
    const senders = machines.filter(({ side }) => side === "map").length;
    const layer = (paint, recordsOn, thinnest = THINNEST_WIRE) =>
      numbersWhere(wires, recordsOn).map((number) => ({
        from: picture.querySelector(`[data-wire="${number}"]`),
        to: picture.querySelector(`[data-machine="${wires[number].target}"]`),
        at: 0.2 + (0.6 * (wires[number].source + 0.5)) / senders,
        width: Math.max(thinnest, width(recordsOn(wires[number], number))),
        paint,
        classes: paint === "paper" && "sending",
      }));
    const used = [
      ...layer("edge", (wire) => wire.emitted),
      ...layer("muted", (wire) => wire.sent),
      ...layer("followed", (_, number) => scene.key?.on_wires[number], THINNEST_WIRE / 2),
      ...layer("paper", (wire) => phase === "shuffle" && wire.sent),
    ];
    const idle = layer("edge", () => Number.MIN_VALUE, THINNEST_WIRE / 2);
    drawCurves(picture.firstChild, sent ? used : idle);
  },
};
