// Leaves out the parts of the page's own HTML that a step of a sheet withholds. Python leaves out those that it builds.

import { element } from "../link/state.js";

/** `withheld` has the names of what is not offered. An element gives the name of what it needs in `data-needs`. */
export function showLimits(withheld) {
  for (const part of document.querySelectorAll("[data-needs]")) {
    part.classList.toggle("withheld", withheld.includes(part.dataset.needs));
  }
  document.body.classList.toggle("no-values", withheld.includes("values"));
  // The theme and the size of the text stay free, so without the Show tab they are on the File panel.
  const home = element(withheld.includes("show") ? "display-in-sheet" : "panel-show");
  if (element("display-section").parentElement !== home) home.append(element("display-section"));
  // So does the camera.
  const cameras = withheld.includes("show") ? home : element("camera-section");
  if (element("turning").parentElement !== cameras) cameras.prepend(element("turning"));
}
