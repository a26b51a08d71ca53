// Lets Tab reach a box of text while it has more than it shows, so that the arrow keys can scroll it.

import { tr } from "../link/translation.js";

// The name of each such box, keyed by its selector.
const BOXES = {
  "#lesson-text": () => tr("Lesson"),
  "#numbers": () => tr("Readouts"),
  "#stopwatch-laps": null, // a table keeps its role
  "#derived": () => tr("Derivation"),
  "#formulas": () => tr("Formulas"),
  ".formula": () => tr("A wide formula"),
  "#notes": () => tr("Notes on this step"),
  "#message-text, #editor-error, #editor-values": null,
};

function canScroll(box) {
  const [isTall, isWide] = [box.scrollHeight > box.clientHeight + 1, box.scrollWidth > box.clientWidth + 1];
  if (!isTall && !isWide) return false;
  const { overflowX, overflowY } = getComputedStyle(box);
  return (isTall && overflowY === "auto") || (isWide && overflowX === "auto");
}

/** Call this when the page has been laid out. */
export function offerScrollers() {
  for (const [selector, name] of Object.entries(BOXES)) {
    for (const box of document.querySelectorAll(selector)) {
      const scrolls = canScroll(box) || box === document.activeElement;
      if (!scrolls && !box.hasAttribute("data-scrolls")) continue;
      box.toggleAttribute("data-scrolls", scrolls);
      if (scrolls) box.tabIndex = 0;
      else box.removeAttribute("tabindex");
      if (name) Object.assign(box, { role: scrolls ? "group" : null, ariaLabel: scrolls ? name() : null });
    }
  }
}
