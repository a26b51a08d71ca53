// Fits the view, the graphs and the text around them to the room that they have, and draws them.

import { panes } from "../graphs/panes.js";
import { element, readStyle } from "../link/state.js";
import { tr } from "../link/translation.js";
import { arrangeStage } from "./arrangement.js";
import { measureNotices } from "./notices.js";
import { drawView, viewport } from "./viewport.js";

const FONT_SCALES = [1, 0.93, 0.86, 0.8, 0.74, 0.68, 0.62, 0.56, 0.5];

const isTooWide = (box) => box.scrollWidth > box.clientWidth + 1;
const overflows = (box) =>
  box.scrollHeight > box.clientHeight + 1 || [box, ...box.querySelectorAll(".readout")].some(isTooWide);

/** Shrink a box's text until all of it shows. The style sheet stops at 16 px, and then shows "More below". */
function fit(box) {
  box.toggleAttribute("data-overflows", false);
  const fits = FONT_SCALES.some((share) => {
    box.style.setProperty("--fit", share);
    return !overflows(box);
  });
  // Translators: This sign is at the foot of a narrow box that can be scrolled.
  if (!fits) box.dataset.overflows = tr("More below");
}

/** Whether a readout or a lesson's text has grown too large for its box since it was last fitted. */
export const hasOutgrownItsBox = () =>
  ["lesson-text", "numbers"].map(element).some((box) => !box.hasAttribute("data-overflows") && overflows(box));

/** Arrange the stage for the screen or for a capture, fit its text, and note the sizes of the view and the graphs. */
export function measureStage(capturing) {
  readStyle();
  fit(element("lesson-text")); // each of these three takes room from the next
  arrangeStage(capturing);
  fit(element("numbers"));
  for (const [box, holder] of [[element("view"), viewport], ...panes.map((pane) => [pane.box, pane])]) {
    Object.assign(holder, { width: box.clientWidth, height: box.clientHeight });
  }
  viewport.keyHeight = element("key").offsetHeight;
  element("view").style.setProperty("--key-height", `${viewport.keyHeight}px`);
  viewport.notices = measureNotices(viewport.width, viewport.height);
}

/** Draw the view and the graphs, with `ratio` pixels for each CSS pixel along each side. */
export function drawStage(ratio) {
  drawView(ratio);
  for (const pane of panes) pane.draw(ratio);
}
