// Small helpers. Text only ever enters the page as text nodes, so no key can become markup.

// Children may be nested in lists, and false ones are left out.
// A word that is too long for its line breaks anywhere, but not in a number: each is a box of its own.
function append(node, child) {
  if (Array.isArray(child)) for (const each of child) append(node, each);
  else if (typeof child === "string" && node instanceof HTMLElement && /\S{10}/.test(child)) {
    child.split(/(-?\d(?:[\d.,]{0,22}\d)?(?:e[-+]?\d+)?)/).forEach((part, at) => {
      (at % 2 ? node.appendChild(span("number")) : node).append(part);
    });
  } else if (child) node.append(child);
}

function fill(node, classes, attributes, children) {
  for (const name of Array.isArray(classes) ? classes : [classes])
    if (name) node.classList.add(`clp-${name}`);
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null || value === undefined) continue;
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  append(node, children);
  return node;
}

function html(tag, classes, attributes = {}, ...children) {
  return fill(document.createElement(tag), classes, attributes, children);
}

function svg(tag, classes, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), classes, attributes, children);
}

const span = (classes, ...children) => html("span", classes, {}, ...children);
const div = (classes, ...children) => html("div", classes, {}, ...children);
const button = (classes, onclick, ...children) =>
  html("button", classes, { type: "button", onclick }, ...children);

function show(parent, ...children) {
  parent.replaceChildren();
  append(parent, children);
}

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

// Lines between nodes that are laid out already. Each is { from, to, classes, width, at }.
function drawCurves(parent, curves) {
  const origin = parent.getBoundingClientRect();
  const paths = curves.map(({ from, to, classes, width, at = 0.5 }) => {
    const [a, b] = [from.getBoundingClientRect(), to.getBoundingClientRect()];
    const [x1, y1] = [a.right - origin.left, a.top + a.height / 2 - origin.top];
    const [x2, y2] = [b.left - origin.left, b.top + b.height * at - origin.top];
    // A line that skips a column runs level until it is near its end.
    const bend = Math.max(x1, x2 - 3 * a.height - 40);
    const middle = (bend + x2) / 2;
    const d = `M ${x1} ${y1} H ${bend} C ${middle} ${y1} ${middle} ${y2} ${x2} ${y2}`;
    return svg("path", classes, { d, style: `stroke-width: ${width}em` });
  });
  parent.prepend(svg("svg", "curves", { "aria-hidden": true }, paths));
}
