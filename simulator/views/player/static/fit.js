// The one rule of layout: a drawing never outgrows its pane. It shrinks while it stays legible, then the
// parts that are too large fold, and only when nothing is left to fold does it shrink further.

const ROOMS = [1, 0.5, 0.25, 0];
const [LARGEST_SCALE, LEGIBLE_SCALE, SHRINKING] = [1.15, 0.82, 0.88];
const [LEGIBLE_PIXELS, SMALLEST_PIXELS] = [13, 6];

const excess = (node) => node.scrollHeight - node.clientHeight;
// In a page that is zoomed, these measures may be rounded apart by a pixel.
const overflows = (node) =>
  Math.max(excess(node), node.scrollWidth - node.clientWidth) > (devicePixelRatio === 1 ? 0 : 1);

// A drawing names its parts in `data-part`, and draws the share `scene.room(part)` of each one's lists.
// Returns the size and the folds that fit, from which a like drawing can start.
function fit(scene, pane, draw, start = {}) {
  const usual = parseFloat(getComputedStyle(pane.parentNode).fontSize);
  const legible = Math.max(LEGIBLE_PIXELS, LEGIBLE_SCALE * usual);
  const folds = { ...start.folds };
  let pixels = start.pixels ?? Math.max(legible, (start.scale ?? LARGEST_SCALE) * usual);
  scene.room = (part) => ROOMS[folds[part] ?? 0];
  show(pane, draw(scene));
  for (;;) {
    pane.style.fontSize = `${pixels}px`;
    const parts = [...pane.querySelectorAll("[data-part]")];
    for (const { dataset } of parts) dataset.room = scene.room(dataset.part);
    if (pixels <= SMALLEST_PIXELS || ![pane, ...parts].some(overflows))
      return { pixels, folds, legible: pixels >= legible };
    const foldable = parts.filter(({ dataset }) => dataset.room > 0);
    if (pixels > legible) pixels = Math.max(legible, SHRINKING * pixels);
    else if (!foldable.length) pixels -= 0.5;
    else {
      const worst = Math.max(...foldable.map(excess));
      const tooLarge = foldable.filter((part) => excess(part) >= worst / 2);
      for (const { dataset } of tooLarge) folds[dataset.part] = (folds[dataset.part] ?? 0) + 1;
      show(pane, draw(scene));
    }
  }
}
