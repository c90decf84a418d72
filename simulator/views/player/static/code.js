// The code beside the picture: the job's functions, with the lines that emit lit in the one that is running.

const [LINES_RUNNING, LINES_AT_REST, LEAST_LINES] = [40, 8, 4];

// Unless it is asked for, the code is shown only in a player that is this many ems wide.
function widthForCode({ view, board }) {
  return { task: 54, key: 68, cluster: 54 + 5 * board.cluster.machines.length }[view];
}

// At a question nothing is lit, since the line may give the answer away.
function runningAt({ board, steps, step, question, view }) {
  if (question) {
    const asked = board.steps.find(({ call }) => call !== null && call === question.call);
    return asked?.running && { ...asked.running, lit: [] };
  }
  // A story ends on the call that lost its answer, if one did.
  const lost = step === steps.length - 1 && steps.find((each) => each.tone === "wrong" && each.call_event);
  const { running, title, tone, call_event: callEvent } = lost || steps[step];
  if (!board.zoomed_out && view === "task") return running;
  if (!board.zoomed_out && callEvent) return board.steps[latest(board.steps, callEvent, eventOf)].running;
  // This step stands for many calls.
  const combines = tone === "combine" || title.startsWith("Combine");
  const role = combines ? "combiner" : { Map: "mapper", Reduce: "reducer" }[title];
  const listing = board.listings.findIndex((each) => each.role === role);
  return listing >= 0 && { listing, lit: board.listings[listing].lit };
}

function drawListing(scene, number, running) {
  const { role, name, lines } = scene.board.listings[number];
  const { lit = [], arguments: given = [] } = running || {};
  const values = given.map((text) => div("argument", text));
  const room = scene.room("code");
  const most = running ? Math.max(LEAST_LINES, LINES_RUNNING * room) : LINES_AT_REST * room;
  const drawSource = (text, at) => [
    div(["source", lit.includes(at) && "emits"], { style: `--clp-indent: ${text.search(/\S|$/)}ch` }, text),
    at === lit.at(-1) && values,
  ];
  const choice = { first: lit.slice(-1), centre: lit[0] ?? 0, most, room: 1, noun: "line" };
  const title = div("box-title", span("muted", role), " ", name);
  return div(
    ["listing", running && "running"],
    title,
    someOf(scene, lines, drawSource, choice),
    !lit.length && values,
  );
}

function drawCode(scene) {
  const running = runningAt(scene);
  const listings = scene.board.listings.map((_, number) => {
    if (running?.listing === number) return drawListing(scene, number, running);
    return (!running || scene.room("code") === 1) && drawListing(scene, number, null);
  });
  return column("code", "Code", "", false, listings);
}
