// The one rule of layout: a drawing fits its pane. The parts that are too large fold until it fits at a
// legible size. When nothing is left to fold it shrinks a little, and if that is not enough it scrolls.

const ROOMS = [1, 0.5, 0.25, 0];
const [LEGIBLE_SCALE, LARGER_SCALES] = [0.82, [1.15, 1]];
const [LEGIBLE_PIXELS, SMALLEST_PIXELS] = [13, 11];

const excess = (node) => node.scrollHeight - node.clientHeight;
// In a page that is zoomed, these measures may be rounded apart by a pixel.
const overflows = (node) =>
  Math.max(excess(node), node.scrollWidth - node.clientWidth) > (devicePixelRatio === 1 ? 0 : 1);

// A drawing names its parts in `data-part`, and draws the share `scene.room(part)` of each one's lists.
// Returns the size and the folds that fit, from which a like drawing can start.
function fit(scene, pane, { draw, rooms = ROOMS, scales = LARGER_SCALES }, start) {
  const usual = parseFloat(getComputedStyle(pane.parentNode).fontSize);
  const legible = Math.max(LEGIBLE_PIXELS, LEGIBLE_SCALE * usual);
  const folds = { ...start?.folds };
  let [pixels, parts] = [start?.pixels ?? legible, []];
  scene.room = (part) => rooms[folds[part] ?? 0];
  const redraw = () => {
    show(pane, draw(scene));
    parts = [...pane.querySelectorAll("[data-part]")];
    for (const { dataset } of parts) dataset.room = scene.room(dataset.part);
  };
  const fitsAt = (size) => {
    pane.style.fontSize = `${size}px`;
    return ![pane, ...parts].some(overflows);
  };
  pane.classList.remove("clp-scrolls");
  redraw();
  while (!fitsAt(pixels)) {
    // Folding one part makes room for those above and below it, and not for those beside it.
    const lefts = parts.filter(overflows).map((part) => part.offsetLeft);
    const helps = (part) => !lefts.length || lefts.includes(part.offsetLeft);
    const foldable = parts.filter((part) => part.dataset.room > 0 && helps(part));
    if (pixels > legible) pixels = Math.max(legible, pixels - 0.15 * usual);
    else if (foldable.length) {
      const worst = Math.max(...foldable.map(excess));
      const tooLarge = foldable.filter((part) => excess(part) >= worst / 2);
      for (const { dataset } of tooLarge) folds[dataset.part] = (folds[dataset.part] ?? 0) + 1;
      redraw();
    } else if (pixels > SMALLEST_PIXELS) pixels = Math.max(SMALLEST_PIXELS, pixels - usual / 14);
    else {
      pane.classList.add("clp-scrolls");
      break;
    }
  }
  // A drawing that needed no folds may have room to grow.
  if (!start && !Object.keys(folds).length) {
    pixels = scales.map((scale) => scale * usual).find(fitsAt) ?? pixels;
    pane.style.fontSize = `${pixels}px`;
  }
  return { pixels, folds };
}
