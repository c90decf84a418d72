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
      html("div", null, { style: `width: ${share(ring.data + ring.metadata)}` }),
      html("div", "next", { style: `width: ${share(ring.next_slot)}` }),
      html("span", "limit", { style: `left: ${share(buffer.soft_limit)}` }),
    ),
    div("legend", legendEntry("limit", `soft limit, ${buffer.limit_label}`)),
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
  const arc = (classes, from, to, attributes) => {
    const curve = (bytes) => `A ${radius} ${radius} 0 0 1 ${point(bytes, radius)}`;
    const d = `M ${point(from, radius)} ${curve((from + to) / 2)} ${curve(to)}`;
    return svg("path", classes, { d, "stroke-width": thickness, ...attributes });
  };
  const tick = (classes, bytes, reach) => {
    const d = `M ${point(bytes, radius - thickness / 2 - reach)} L ${point(bytes, radius + thickness / 2 + reach)}`;
    return svg("path", classes, { d });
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
    svg("circle", "ring-face", { cx: centre.x, cy: centre.y, r: radius, "stroke-width": thickness }),
    arc("ring-reserve", ring.limit, limitEnd),
    arc("ring-next", -ring.metadata - ring.next_slot, -ring.metadata),
    arc("ring-metadata", -ring.metadata, 0),
    !apart && arc("ring-data", 0, ring.data),
    records.map(([key, from, to]) => arc("ring-record", from, to, { stroke: board.keys[key].colour })),
    records.flatMap(([, from], number) => [tick("ring-seam", from, 0), tick("ring-seam", -slot * number, 0)]),
    tick("ring-limit", ring.limit, 3),
    tick("ring-limit", limitEnd, 3),
    tick("ring-equator", 0, 5),
  );
  const held = div("ring-centre", div("held", ring.held), div("muted", `of ${board.buffer.size_label}`));
  const names = {
    data: "data",
    metadata: "metadata",
    equator: "equator",
    limit: `${board.buffer.limit_label} limit`,
  };
  const legend = Object.entries(names).map(([name, words]) => legendEntry(name, words));
  return div(["ring", ring.full && "full"], div("dial", drawing, held), div("legend", legend));
}
