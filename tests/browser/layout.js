// What is wrong with the player's picture: text that is small, faint, cut off, broken in a number or on top of
// other text, and anything that outgrows its frame. `also` selects nodes that must not be there.
(also) => {
  const player = document.querySelector(".clp-player");
  const found = [];
  const colour = (text) => {
    const [r, g, b, a = 1] = text.match(/[\d.]+/g).map(Number);
    return [r, g, b, a];
  };
  const behind = (node) => {
    const [r, g, b, a] = colour(getComputedStyle(node).backgroundColor);
    return a === 1
      ? [r, g, b]
      : behind(node.parentElement).map((under, at) => under * (1 - a) + [r, g, b][at] * a);
  };
  const light = (rgb) => {
    const [r, g, b] = rgb.map((c) => (c <= 10 ? c / 255 / 12.92 : ((c / 255 + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const rectsOf = (text, from = 0, to = text.length) => {
    const range = document.createRange();
    range.setStart(text, from);
    range.setEnd(text, to);
    return [...range.getClientRects()].filter((rect) => rect.width > 0.5);
  };

  const seen = [];
  const texts = document.createTreeWalker(player, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const text = texts.currentNode;
    const node = text.parentElement;
    const fault = (kind) => found.push(`${kind}: ${text.data.slice(0, 60)} in ${node.className}`);
    if (!text.data.trim() || node.closest("option, title, .clp-spoken")) continue;
    if (!node.checkVisibility({ visibilityProperty: true })) continue;
    const style = getComputedStyle(node);
    // Text may shrink only once a part is folded as far as it goes.
    const folded = node.closest('.clp-picture:has([data-room="0"])');
    if (parseFloat(style.fontSize) < (folded ? 11 : 13)) fault("small");
    const lights = [light(colour(style.color)), light(behind(node))];
    if (Math.max(...lights) / Math.min(...lights) < 4.5) fault("faint");
    for (const { index, 0: digits } of text.data.matchAll(
      /(?<![\w.])-?\d[\d.,]*\d(e[-+]\d+)?(?![\w.,]*\w)/g,
    )) {
      if (new Set(rectsOf(text, index, index + digits.length).map((rect) => rect.top)).size > 1)
        fault("broken");
    }
    for (const rect of rectsOf(text)) {
      // What a pane has scrolled away can be scrolled back, and is on top of nothing.
      let { top, bottom, left, right } = rect;
      for (let outer = node; outer !== document.body; outer = outer.parentElement) {
        const { display, overflowY, backgroundColor, opacity } = getComputedStyle(outer);
        const box = outer.getBoundingClientRect();
        if (outer.matches(".clp-scrolls")) [left, right] = [Math.max(left, box.left), Math.min(right, box.right)];
        const encloses = overflowY !== "visible" || colour(backgroundColor)[3] > 0;
        if (display !== "inline" && encloses && (left < box.left - 1 || right > box.right + 1)) fault("cut");
        if (overflowY === "hidden" && (top < box.top - 1 || bottom > box.bottom + 1)) fault("cut");
        if (overflowY === "auto" && outer !== player)
          [top, bottom] = [Math.max(top, box.top), Math.min(bottom, box.bottom)];
        if (opacity < 1) fault("see-through");
      }
      const meets = (other) =>
        Math.min(right, other.right) - Math.max(left, other.left) > 1 &&
        Math.min(bottom, other.bottom) - Math.max(top, other.top) > rect.height / 4;
      if (seen.some(meets)) fault("overlaps");
      seen.push({ left, right, top, bottom });
    }
    if (/\b(undefined|NaN|null)\b|\[object/.test(text.data)) fault("not text");
  }
  for (const node of [
    document.documentElement,
    player,
    ...player.querySelectorAll(".clp-picture, .clp-content, [data-part]"),
  ]) {
    // A picture may scroll only once its text is as small as text may be.
    if (node.matches('.clp-scrolls[style*="11px"]')) continue;
    if (node.scrollWidth > node.clientWidth) found.push(`scrolls sideways: ${node.className}`);
    const mayScroll = innerWidth < 504 && !player.firstChild.contains(node);
    const isPage = node === document.documentElement && !player.closest(".clp-page");
    if (node.scrollHeight > node.clientHeight && !mayScroll && !isPage)
      found.push(`too tall: ${node.className}`);
  }
  if (also && player.querySelector(also)) found.push(`has ${also}`);
  return found.map((fault) => `${player.dataset.view} step ${player.dataset.step}, ${fault}`);
}
