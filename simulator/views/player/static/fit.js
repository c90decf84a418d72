// The one rule of layout: a drawing fits its pane. It shrinks while it stays legible, and then the parts that
// are too large fold. When nothing is left to fold it shrinks a little more, and after that it scrolls.

const ROOMS = [1, 0.5, 0.25, 0];
const [LARGEST_SCALE, LEGIBLE_SCALE] = [1.15, 0.82];
const [LEGIBLE_PIXELS, SMALLEST_PIXELS] = [13, 11];

const excess = (node) => node.scrollHeight - node.clientHeight;
// In a page that is zoomed, these measures may be rounded apart by a pixel.
const overflows = (node) =>
  Math.max(excess(node), node.scrollWidth - node.clientWidth) > (devicePixelRatio === 1 ? 0 : 1);

// A drawing names its parts in `data-part`, and draws the share `scene.room(part)` of each one's lists.
// Returns the size and the folds that fit, from which a like drawing can start.
function fit(scene, pane, { draw, rooms = ROOMS, scale = LARGEST_SCALE }, start = {}) {
  const legible = Math.max(LEGIBLE_PIXELS, LEGIBLE_SCALE * scene.size.em);
  const folds = { ...start.folds };
  let pixels = start.pixels ?? scale * scene.size.em;
  scene.room = (part) => rooms[folds[part] ?? 0];
  pane.classList.remove("clp-scrolls");
  show(pane, draw(scene));
  for (;;) {
    pane.style.fontSize = `${pixels}px`;
    const parts = [...pane.querySelectorAll("[data-part]")];
    for (const { dataset } of parts) dataset.room = scene.room(dataset.part);
    const full = parts.filter(overflows);
    if (!full.length && !overflows(pane)) return { pixels, folds };
    // Folding one part makes room for those above and below it, and not for those beside it.
    const helps = (part) => !full.length || full.some(({ offsetLeft }) => offsetLeft === part.offsetLeft);
    const foldable = parts.filter((part) => part.dataset.room > 0 && helps(part));
    if (pixels > legible) {
      const share = Math.min(0.88, ...full.map((part) => part.clientHeight / part.scrollHeight));
      pixels = Math.max(legible, share * pixels);
    } else if (foldable.length) {
      const worst = Math.max(...foldable.map(excess));
      const tooLarge = foldable.filter((part) => excess(part) >= worst / 2);
      for (const { dataset } of tooLarge) folds[dataset.part] = (folds[dataset.part] ?? 0) + 1;
      show(pane, draw(scene));
    } else if (pixels > SMALLEST_PIXELS) {
      pixels = Math.max(SMALLEST_PIXELS, pixels - 1);
    } else {
      pane.classList.add("clp-scrolls");
      return { pixels, folds };
    }
  }
}
