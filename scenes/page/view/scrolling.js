// Scrolls to an element. The browser's own `scrollIntoView` would also scroll a site that has this page in a frame.

/** A CSS length in pixels. A percentage is taken of `whole`. */
const pixels = (length, whole) => (parseFloat(length) || 0) * (length.endsWith("%") ? whole / 100 : 1);

/** The boxes around an element that can scroll, from the innermost to the page itself. */
function scrollersAround(target) {
  const boxes = [];
  for (let box = target.parentElement; box && box !== document.body; box = box.parentElement) {
    if (/auto|scroll/.test(getComputedStyle(box).overflowY)) boxes.push(box);
  }
  return [...boxes, document.scrollingElement];
}

/** The upper and lower edges of what a box shows, inside its scroll padding. */
function visibleEdges(box) {
  const { scrollPaddingTop, scrollPaddingBottom } = getComputedStyle(box);
  const top = box === document.scrollingElement ? 0 : box.getBoundingClientRect().top + box.clientTop;
  const height = box.clientHeight;
  return [top + pixels(scrollPaddingTop, height), top + height - pixels(scrollPaddingBottom, height)];
}

/** Scroll as little as will show the element. With `toTop`, it goes to the top of the box that holds it. */
export function reveal(target, { toTop = false } = {}) {
  if (!target?.getClientRects().length) return;
  const margin = parseFloat(getComputedStyle(target).scrollMarginTop) || 0;
  for (const box of scrollersAround(target)) {
    const [upper, lower] = visibleEdges(box);
    const { top, bottom } = target.getBoundingClientRect();
    const [toShowTop, toShowBottom] = [top - margin - upper, bottom + margin - lower];
    box.scrollTop += toTop ? toShowTop : Math.min(toShowTop, Math.max(toShowBottom, 0));
  }
}
