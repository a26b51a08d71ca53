// Marks the motion's events along the Time slider.

import { create } from "../link/state.js";

/** Each mark is [its place along the slider from 0 to 1, the name of its event]. */
export function showTimeMarks(marks) {
  const track = document.querySelector("#timeline .ui-slider");
  if (!track) return;
  for (const old of track.querySelectorAll(".time-mark")) old.remove();
  for (const [place, title] of marks) {
    const mark = create("i", { className: "time-mark", title });
    mark.style.left = `${100 * place}%`;
    track.prepend(mark);
  }
}
