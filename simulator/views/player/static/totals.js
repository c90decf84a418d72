// The task view of a large run: a bar for each spill, and a table of a few keys.

const MOST_BARS = 60;

// `shape` is "upright" or "flat" for a line, and nothing for a patch.
function legendEntry(name, words, shape) {
  const swatch = span(["swatch", shape], { style: `background: ${colour(name)}` });
  return span("legend-entry", swatch, words);
}

function drawBars(scene, task) {
  const { board, step, follow } = scene;
  const bars = board.bars.filter((bar) => bar.task === task);
  const current = latest(bars, step, (bar) => bar.since);
  if (current < 0) return null;
  const start = clamp(current - (current % MOST_BARS), 0, Math.max(0, bars.length - MOST_BARS));
  const page = bars.slice(start, start + MOST_BARS);
  const tallest = Math.max(1, ...page.map((bar) => Math.max(bar.records, bar.written)));
  const keys = [...board.keys.keys()].sort((a, b) => (b === follow) - (a === follow));
  const shapes = page.slice(0, current + 1 - start).map((bar, number) => {
    const [x, width] = [number + 0.09, 0.82];
    const part = (style, from, to) =>
      svg("rect", null, { x, width, y: tallest - to, height: to - from, style });
    const stroke = (name) => `stroke: ${colour(name)}; stroke-width: 3; vector-effect: non-scaling-stroke`;
    let below = 0;
    const shares = keys
      .filter((key) => bar.by_key[key])
      .map((key) => part(`fill: ${board.keys[key].colour}`, below, (below += bar.by_key[key])));
    return svg("g", "bar", { onclick: () => scene.seek(bar.since) }, [
      svg("title", null, `${bar.label}: ${commas(bar.records)} records in, ${commas(bar.written)} written`),
      part(`fill: ${colour("edge")}`, 0, bar.records),
      shares,
      svg("path", null, { d: `M ${x} ${tallest - bar.written} h ${width}`, style: stroke("text") }),
      bar.since === step && part(stroke("accent"), 0, bar.records),
    ]);
  });
  const box = { viewBox: `0 0 ${page.length} ${tallest}`, preserveAspectRatio: "none" };
  const paged = page.length < bars.length ? ` (${page.length} of ${commas(bars.length)} bars drawn)` : "";
  return div(
    "chart",
    div("muted", `${amount(tallest, "record")}${paged}`),
    div("bars", svg("svg", null, box, shapes)),
    div(["ends", "muted"], span(null, page[0].label), page.length > 1 && span(null, page.at(-1).label)),
    div("legend", legendEntry("edge", "other keys"), legendEntry("text", "records written", "flat")),
  );
}

function drawFlow({ board, step }) {
  const most = Math.max(1, ...board.steps.at(-1).flow);
  return board.steps[step].flow.map((records, at) =>
    div(
      "flow",
      span("amount", commas(records)),
      span("muted", ` ${board.stations[at]}`),
      gauge(records / most),
    ),
  );
}

const gauge = (share) => div("gauge", div(null, { style: `width: ${100 * share}%` }));

function drawTable(scene, table) {
  const rows = scene.board.keys.map((_, key) => {
    const [given, made, wrong] = table.rows[key];
    const chip = keyChip(scene, key, [key === scene.follow && "lit"], () => scene.choose(key));
    return [div(null, chip), div(null, given), div(wrong && "verdict", made, wrong && ` ✗ ${wrong}`)];
  });
  const heads = ["key", ...table.heads].map((head) => div("muted", head));
  return div("totals", heads, rows);
}

function totalColumns(scene) {
  const { board, step } = scene;
  const { phase, ring, task } = board.steps[step];
  const table = board.tables[board.steps[step].table];
  const map = board.tasks[1]?.side === "map" ? task : 0;
  const buffer = ring && (phase === "map" || phase === "spill") && drawBuffer(board, ring);
  const note = `of ${board.tasks[map]?.name}: a bar for each spill`;
  return [
    column("flow", "Records", "in the job so far", false, buffer, drawFlow(scene)),
    board.tasks[map]?.side === "map" && column("disk", "Disk", note, phase === "spill", drawBars(scene, map)),
    column(
      "keys",
      "Keys",
      table?.title,
      ["reduce", "done"].includes(phase),
      table && drawTable(scene, table),
    ),
  ];
}
