// Small helpers. Text only ever enters the page as text nodes, so no key can become markup.

const SVG = "http://www.w3.org/2000/svg";

// Contents may be nested in lists, and false ones are left out. A plain object holds attributes.
// A word that is too long for its line breaks anywhere, but not in a number: each is a box of its own.
function append(node, content) {
  if (Array.isArray(content)) for (const each of content) append(node, each);
  else if (content?.constructor === Object) setAttributes(node, content);
  else if (typeof content === "string" && /\S{10}/.test(content) && node instanceof HTMLElement) {
    content.split(/(-?\d(?:[\d.,]{0,22}\d)?(?:e[-+]?\d+)?)/).forEach((part, at) => {
      (at % 2 ? node.appendChild(span("number")) : node).append(part);
    });
  } else if (content) node.append(content);
}

function setAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== null) node.setAttribute(name, value);
  }
}

function fill(node, classes, contents) {
  const names = Array.isArray(classes) ? classes.filter(Boolean).join(" clp-") : classes;
  if (names) node.setAttribute("class", `clp-${names}`);
  append(node, contents);
  return node;
}

const html = (tag, classes, ...contents) => fill(document.createElement(tag), classes, contents);
const svg = (tag, classes, ...contents) => fill(document.createElementNS(SVG, tag), classes, contents);
const span = (classes, ...contents) => html("span", classes, contents);
const div = (classes, ...contents) => html("div", classes, contents);
const button = (classes, onclick, ...contents) =>
  html("button", classes, { type: "button", onclick }, contents);

function show(parent, ...children) {
  parent.replaceChildren();
  append(parent, children);
}

const unpack = (bytes) =>
  new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).json();
const clamp = (number, least, most) => Math.max(least, Math.min(most, number));
const commas = new Intl.NumberFormat("en-US").format;
const amount = (number, noun) => `${commas(number)} ${noun}${number === 1 ? "" : "s"}`;
const colour = (name) => `var(--clp-${name})`;
const isThere = (thing, step) => thing.since <= step && step < thing.until;

function numbersWhere(items, test) {
  const numbers = [];
  items.forEach((item, number) => test(item, number) && numbers.push(number));
  return numbers;
}

// The index of the last item that has come by `now`, or -1.
function latest(items, now, timeOf = (item) => item) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (timeOf(items[middle]) <= now) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

// Lines between nodes that are laid out already. Each is { from, to, paint, width, at, classes }.
function drawCurves(parent, curves) {
  const origin = parent.getBoundingClientRect();
  const paths = curves.map(({ from, to, paint = "metadata", width, at = 0.5, classes }) => {
    const [a, b] = [from.getBoundingClientRect(), to.getBoundingClientRect()];
    const [x1, y1] = [a.right - origin.left, a.top + a.height / 2 - origin.top];
    const [x2, y2] = [b.left - origin.left, b.top + b.height * at - origin.top];
    // A line that skips a column runs level until it is near its end.
    const bend = Math.max(x1, x2 - 3 * a.height - 40);
    const middle = (bend + x2) / 2;
    const d = `M ${x1} ${y1} H ${bend} C ${middle} ${y1} ${middle} ${y2} ${x2} ${y2}`;
    return svg("path", classes, { d, style: `stroke: ${colour(paint)}; stroke-width: ${width}em` });
  });
  parent.prepend(svg("svg", "curves", { "aria-hidden": true }, paths));
}
