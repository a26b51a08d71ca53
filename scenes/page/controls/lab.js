// The little of the Lab tab that is not VPython's widgets.

import { element, published, state } from "../link/state.js";
import { reveal } from "../view/scrolling.js";

/** Scroll to the result of the fit, if the graphs show one. Fit stands right above it, and stays in sight. */
export function showResult() {
  reveal(element("panel-lab").querySelector(".fit-result:not(.off-fit)"), { toTop: true });
}

/** Scroll to a fit that has just been kept, which has the next thing to do under it. */
export const showKept = () => reveal(element("panel-lab").querySelector(".two-models"));

export function startLab() {
  // A published page keeps its state in its address, which cannot hold data.
  if (published) addEventListener("beforeunload", (event) => state.labIsUnsaved && event.preventDefault());
}
