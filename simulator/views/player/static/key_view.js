// The key view: one key's story, as Python has laid it out.

// Python counts a line's characters, where a string's own indexes would count an emoji twice.
function drawStoryLine(line, words = []) {
  const cuts = [0, ...words.flat()];
  const pieces = cuts.map((cut, at) => [...line].slice(cut, cuts[at + 1]).join(""));
  return div(
    "story-line",
    pieces.map((piece, at) => (at % 2 ? span("story-word", piece) : piece)),
  );
}

// When room is short, the input keeps its first line. Then a long box that is not marked keeps its outcome.
function foldedLines({ kind, lines, mark }, room) {
  const text = lines.join(" ");
  if (kind === "input") return room < 0.5 && lines.length > 1 && [lines[0].replace(/( …)?$/, " …")];
  if (room > 0 || mark || kind === "result" || lines.length === 1) return false;
  return [text.includes("→") ? `[…] ${text.slice(text.indexOf("→"))}` : `… ${lines.at(-1)}`];
}

function drawStoryBox(scene, story, number) {
  const { kind, title, lines, words, full, mark, times_combined, since, column, row, rows } = story.boxes[number];
  const folded = foldedLines(story.boxes[number], scene.room("story"));
  const opens = (folded || full.length > 0) && since <= scene.step;
  const classes = [
    "story-box",
    `story-${kind}`,
    mark,
    since === scene.step && "current",
    since > scene.step && "later",
  ];
  const attributes = {
    "data-story-box": number,
    type: opens ? "button" : null,
    onclick: opens ? () => scene.details.tell(title || story.columns[column], full.length ? full : lines) : null,
  };
  const box = html(
    opens ? "button" : "div",
    classes,
    attributes,
    title && div("story-title", title),
    (folded || lines).map((line, at) => drawStoryLine(line, words[at])),
    kind === "combined" && badge(times_combined),
  );
  const style = `grid-area: ${row + 2} / ${column + 1} / span ${rows}`;
  return html("div", "story-cell", { style }, box);
}

const keyView = {
  steps: ({ key, board }) => key?.story?.steps ?? [{ ...board.steps[0], title: "Choose a key", caption: "" }],
  counters: () => [],

  draw(scene) {
    const story = scene.key?.story;
    if (!story) return div("hint", "Choose a key from Follow, or name any other in Player(run, follow=…).");
    const columns = story.columns.map((title, column) => [
      html("div", ["heading", "heading-title"], { style: `grid-area: 1 / ${column + 1}` }, title),
      numbersWhere(story.boxes, (box) => box.column === column).map((box) => drawStoryBox(scene, story, box)),
    ]);
    return html("div", "story", { "data-part": "story" }, columns);
  },

  settle(scene, picture) {
    const [story, grid] = [scene.key?.story, picture.firstChild];
    if (!story) return;
    const box = (number) => grid.querySelector(`[data-story-box="${number}"]`);
    const arrows = story.arrows.filter(([, to]) => story.boxes[to].since <= scene.step);
    drawCurves(
      grid,
      arrows.map(([from, to]) => ({ from: box(from), to: box(to), width: 0.16 })),
    );
  },
};
