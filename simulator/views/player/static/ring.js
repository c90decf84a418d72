// The buffer: a gauge that fills to a mark or, on request, Hadoop's ring.

const RING_BOX = 136;

const drawBuffer = (board, ring) => (board.ring ? drawRing : drawLevel)(board, ring);

// The record that would reach the mark is drawn too, since it is what starts the spill.
function drawLevel({ buffer }, ring) {
  const share = (bytes) => `${(100 * bytes) / buffer.size}%`;
  return div(
    ["level", ring.full && "full"],
    div(null, span("held", ring.held), span("muted", ` of ${buffer.size_label}`)),
    div(
      "gauge",
      div(null, { style: `width: ${share(ring.data + ring.metadata)}` }),
      div("next", { style: `width: ${share(ring.next_slot)}` }),
      span("limit", { style: `left: ${share(buffer.soft_limit)}` }),
    ),
    div("legend", legendEntry("limit", `soft limit, ${buffer.limit_label}`, "upright")),
  );
}

// Data grows clockwise from the equator, and metadata the other way.
function drawRing(board, ring) {
  const { size, soft_limit: softLimit } = board.buffer;
  const [radius, thickness, centre] = [53, 20, { x: RING_BOX / 2, y: RING_BOX / 2 }];
  const point = (bytes, distance) => {
    const angle = (2 * Math.PI * (ring.equator + bytes)) / size;
    const [x, y] = [centre.x + distance * Math.sin(angle), centre.y - distance * Math.cos(angle)];
    return `${x.toFixed(2)} ${y.toFixed(2)}`;
  };
  const stroke = (paint, width, d) =>
    svg("path", null, { d, style: `stroke: ${paint}`, "stroke-width": width });
  const arc = (paint, from, to) => {
    const curve = (bytes) => `A ${radius} ${radius} 0 0 1 ${point(bytes, radius)}`;
    return stroke(paint, thickness, `M ${point(from, radius)} ${curve((from + to) / 2)} ${curve(to)}`);
  };
  const tick = (name, width, bytes) => {
    const reach = thickness / 2 + 1.5 * width;
    return stroke(colour(name), width, `M ${point(bytes, radius - reach)} L ${point(bytes, radius + reach)}`);
  };

  // A record gets an arc of its own only while it is wide enough to see.
  const [first, end] = ring.arcs;
  const apart = end > first && ring.data / (end - first) > size / 150;
  const records = apart ? board.arcs.slice(first, end) : [];
  const slot = ring.metadata / records.length;
  const limitEnd = ring.limit + size - softLimit;
  const drawing = svg(
    "svg",
    null,
    { viewBox: `0 0 ${RING_BOX} ${RING_BOX}`, "aria-hidden": true },
    arc(colour("edge"), 0, size),
    arc(colour("spill"), ring.limit, limitEnd),
    arc(colour("limit"), -ring.metadata - ring.next_slot, -ring.metadata),
    arc(colour("metadata"), -ring.metadata, 0),
    !apart && arc(colour("accent"), 0, ring.data),
    records.map(([key, from, to]) => arc(board.keys[key].colour, from, to)),
    records.flatMap(([, from], number) => [tick("panel", 1.2, from), tick("panel", 1.2, -slot * number)]),
    tick("limit", 2.5, ring.limit),
    tick("limit", 2.5, limitEnd),
    tick("text", 3, 0),
  );
  const held = div("ring-centre", div("held", ring.held), div("muted", `of ${board.buffer.size_label}`));
  const legend = [
    apart ? span("legend-entry", "colours: data") : legendEntry("accent", "data"),
    legendEntry("metadata", "metadata"),
    legendEntry("text", "equator", "upright"),
    legendEntry("limit", `${board.buffer.limit_label} limit`, "upright"),
  ];
  return div(["ring", ring.full && "full"], div("dial", drawing, held), div("legend", legend));
}
