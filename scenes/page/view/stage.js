// Keeps the view, the graphs and the words around them fitted to the room that they have, and draws them.

import { panes } from "../graphs/panes.js";
import { element, readStyle, state, style } from "../link/state.js";
import { drawView, viewport } from "./viewport.js";

const FITS = [1, 0.93, 0.86, 0.8, 0.74, 0.68, 0.62, 0.56, 0.5];
const WORDS = ["lesson-text", "numbers"]; // in this order, since the first takes room from the second

const overflows = (box) => box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1;

/** Shrink a box's type until all of it shows. The style sheet keeps it to 16 px at least, and then shows a sign. */
function fit(box) {
  box.toggleAttribute("data-overflows", false);
  const fits = FITS.some((share) => {
    box.style.setProperty("--fit", share);
    return !overflows(box);
  });
  box.toggleAttribute("data-overflows", !fits);
}

/** Whether a reading has grown too long since the last fitting. */
export const outgrown = () => WORDS.map(element).some((box) => !box.hasAttribute("data-overflows") && overflows(box));

export function measureStage() {
  readStyle();
  for (const id of WORDS) fit(element(id));
  for (const [box, holder] of [[element("view"), viewport], ...panes.map((pane) => [pane.box, pane])]) {
    Object.assign(holder, { width: box.clientWidth, height: box.clientHeight });
  }
  viewport.keyHeight = element("key").offsetHeight;
  element("view").style.setProperty("--key-height", `${viewport.keyHeight}px`);
  if (state.layout === "graph" && element("pace").textContent) viewport.keyHeight += 1.4 * style.rem; // it stands above
}

/** `ratio` is the pixels to draw for each CSS pixel, along each side. */
export function drawStage(ratio) {
  drawView(ratio);
  for (const pane of panes) pane.draw(ratio);
}
