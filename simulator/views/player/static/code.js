// The job's functions, with the lines that emit lit in the one that is running.

// The code lies beside the picture in a player that is this many ems wide, and under it in a narrower one.
function widthForCodeBeside({ view, board }) {
  return { task: 68, key: 80, cluster: 58 + 5 * board.cluster.machines.length }[view];
}

// The step of a key's story at which its answer was lost. The followed key comes first.
function losingStep({ board, key }) {
  const stories = [key, board.keys[board.follow], ...board.keys].map((each) => each?.story?.steps ?? []);
  const isLoss = ({ tone, phase }) => tone === "wrong" && phase !== "done";
  return stories.find((steps) => steps.some(isLoss))?.find(isLoss);
}

// The step whose code is shown: { running, call }. A wrong answer shows the call that lost it.
function runningAt(scene) {
  const { board, steps, step, question, told, view } = scene;
  if (question) {
    // Nothing is lit, since the line may give the answer away.
    const { running } = stepOfCall(board, question.call) ?? {};
    return { running: running && { ...running, lit: [] } };
  }
  const present = told ?? steps[step];
  const shown = (step === steps.length - 1 && !told && present.tone === "wrong" && losingStep(scene)) || present;
  if (present.running || (!board.zoomed_out && view === "task" && shown === present)) return present;
  if (!board.zoomed_out && shown.call_event) return board.steps[latest(board.steps, shown.call_event, eventOf)];
  // This step stands for many calls.
  const combines = shown.tone === "combine" || shown.title.startsWith("Combine");
  const role = combines ? "combiner" : { Map: "mapper", Reduce: "reducer" }[shown.title];
  const listing = board.listings.findIndex((each) => each.role === role);
  return { running: listing >= 0 && { listing, lit: board.listings[listing].lit } };
}

// A click on the arguments of a call shows all of its values.
function drawListing({ role, name, lines }, running, onclick) {
  const { lit = [], arguments: given = [] } = running || {};
  const texts = given.map((text) => span("argument", text));
  const values = onclick ? button(["arguments", "shortened"], onclick, texts) : div("arguments", texts);
  const source = lines.map((text, at) => [
    div(["source", lit.includes(at) && "emits"], { style: `--clp-indent: ${text.search(/\S|$/)}ch` }, text),
    at === (lit.at(-1) ?? lines.length - 1) && given.length > 0 && values,
  ]);
  const title = div("box-title", span("muted", role), " ", name);
  return div(["listing", running && "running"], title, div("sources", source));
}

function showCode(scene, pane) {
  const [{ board }, { running, call }] = [scene, runningAt(scene)];
  const onclick = board.calls[call] && (() => scene.details.tellCall(board, board.calls[call]));
  const draw = (listing, at) => drawListing(listing, running?.listing === at && running, onclick);
  show(pane, board.listings.map(draw));
  pane.classList.toggle("clp-at-work", Boolean(running));
}

// The pane scrolls just far enough to show the arguments, but never past the first lit line.
function scrollToLitLines(pane) {
  const first = pane.querySelector(".clp-emits") ?? pane.querySelector(".clp-running");
  const last = pane.querySelector(".clp-arguments") ?? first;
  pane.scrollTop = first ? Math.min(first.offsetTop, last.offsetTop + last.offsetHeight + 4 - pane.clientHeight) : 0;
}
