// Between two neighbouring steps, chips travel from where they were. The picture at rest owes nothing to this.

const MOST_TRAVELLING = 36;

// Where each chip and line is. A record may be in several boxes, and the one that is not hollow counts.
function positions(picture) {
  const [chips, records, lines] = [new Map(), new Map(), new Map()];
  for (const node of picture.querySelectorAll("[data-record]")) {
    const [record, { box }] = [Number(node.dataset.record), node.closest("[data-box]").dataset];
    const place = { node, record, rect: node.getBoundingClientRect() };
    chips.set(`${box}: ${record}`, place);
    if (!records.has(record) || !node.matches(".clp-used")) records.set(record, place);
  }
  for (const node of picture.querySelectorAll("[data-line]")) {
    lines.set(Number(node.dataset.line), { rect: node.getBoundingClientRect() });
  }
  return { chips, records, lines };
}

function animateChips(board, before, after, layer, duration) {
  const timing = { duration, easing: "cubic-bezier(.45, 0, .2, 1)" };
  const origin = layer.getBoundingClientRect();
  const at = (rect, from = origin) => `translate(${rect.x - from.x}px, ${rect.y - from.y}px)`;
  // A copy flies above the picture, so that no box covers it on the way.
  const fly = (node, from, to) => {
    const copy = layer.appendChild(node.cloneNode(true));
    const flight = copy.animate({ transform: [at(from), at(to)] }, timing);
    flight.onfinish = flight.oncancel = () => copy.remove();
  };
  let room = MOST_TRAVELLING;
  for (const [name, { node, record, rect }] of after.chips) {
    const stayed = before.chips.get(name)?.rect;
    if (stayed) {
      const moved = stayed.x !== rect.x || stayed.y !== rect.y;
      if (moved && room-- > 0) node.animate({ transform: [at(stayed, rect), "none"] }, timing);
      continue;
    }
    const { call, line } = board.records[record];
    const earlier = before.records.get(record) ?? after.lines.get(line);
    const inputs = earlier ? [] : (board.calls[call]?.inputs ?? []).slice(0, MOST_TRAVELLING);
    const sources = earlier
      ? [{ node, rect: earlier.rect }]
      : inputs.flatMap((id) => before.records.get(id) ?? []);
    if (!sources.length || room <= 0) continue;
    for (const source of sources) if (room-- > 0) fly(source.node, source.rect, rect);
    node.animate({ opacity: [0, 0] }, timing);
  }
}
