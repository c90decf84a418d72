// The one rule of layout: a drawing never outgrows its pane. It shrinks while it stays legible, then folds
// what is not happening now, and only when nothing is left to fold does it shrink further.

const ROOMS = [1, 0.5, 0.25, 0];
const PICTURE_SCALES = [1.15, 1, 0.9, 0.8];
const CODE_SCALES = [0.9, 0.8];
const [LEGIBLE_PIXELS, SMALLEST_PIXELS] = [13, 7];

// `draw(room)` gives the drawing with that share of its lists. Returns whether it is legible.
function fit(pane, scales, draw) {
  const usual = parseFloat(getComputedStyle(pane.parentNode).fontSize);
  const sizes = [...new Set(scales.map((scale) => Math.max(LEGIBLE_PIXELS, scale * usual)))];
  const fitsAt = (pixels) => {
    pane.style.fontSize = `${pixels}px`;
    return pane.scrollHeight <= pane.clientHeight && pane.scrollWidth <= pane.clientWidth;
  };
  for (const room of ROOMS) {
    pane.dataset.room = room;
    show(pane, draw(room));
    if (fitsAt(sizes.at(-1))) return sizes.some(fitsAt);
  }
  let pixels = sizes.at(-1);
  while (pixels > SMALLEST_PIXELS && !fitsAt(--pixels));
  return false;
}
