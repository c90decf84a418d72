// The one rule of layout: a drawing never outgrows its pane. It shrinks while it stays legible, then the
// parts that are too large fold, and only when nothing is left to fold does it shrink further.

const ROOMS = [1, 0.5, 0.25, 0];
const PICTURE_SCALES = [1.15, 1, 0.9, 0.8];
const CODE_SCALES = [0.9, 0.8];
const [LEGIBLE_PIXELS, SMALLEST_PIXELS] = [13, 6];

const overflows = (node) => node.scrollHeight > node.clientHeight || node.scrollWidth > node.clientWidth;

// A drawing names its parts in `data-part`, and draws the share `scene.room(part)` of each one's lists.
// Returns whether it is legible.
function fit(scene, pane, scales, draw) {
  const usual = parseFloat(getComputedStyle(pane.parentNode).fontSize);
  const sizes = [...new Set(scales.map((scale) => Math.max(LEGIBLE_PIXELS, scale * usual)))];
  let [pixels, parts, tooLarge] = [sizes.at(-1), [], []];
  const fitsAt = (size) => {
    pane.style.fontSize = `${size}px`;
    return ![pane, ...parts].some(overflows);
  };
  const folds = {};
  scene.room = (part) => ROOMS[folds[part] ?? 0];
  do {
    for (const { dataset } of tooLarge) folds[dataset.part] = (folds[dataset.part] ?? 0) + 1;
    show(pane, draw(scene));
    parts = [...pane.querySelectorAll("[data-part]")];
    for (const { dataset } of parts) dataset.room = scene.room(dataset.part);
    if (fitsAt(pixels)) return sizes.some(fitsAt);
    const foldable = parts.filter(({ dataset }) => dataset.room > 0);
    tooLarge = foldable.some(overflows) ? foldable.filter(overflows) : foldable;
  } while (tooLarge.length);
  while (pixels > SMALLEST_PIXELS && !fitsAt(pixels)) pixels -= 0.5;
  return false;
}
