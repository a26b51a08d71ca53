// What the 3D view and the plots share in reading the pointer and the wheel.

import { inNotebook } from "../link/state.js";
import { clamp } from "../view/vectors.js";

export const CLICK_SLIP = 6; // pixels that the pointer may move before a click becomes a drag

const PIXELS_PER_UNIT = [1, 40, 400]; // by `deltaMode`, which says whether the wheel counts pixels, lines or pages
const MOST_SCROLLED = 240; // pixels in one event

/** Whether a wheel event is meant to zoom. A notebook is scrolled past a scene, unless that has been clicked. */
export const isZooming = ({ ctrlKey }) => !inNotebook || ctrlKey || document.hasFocus();

/** How far a wheel event scrolls down, in pixels, when it is multiplied by `gain`. */
export const scrolledPixels = ({ deltaY, deltaMode }, gain = 1) =>
  clamp(gain * deltaY * PIXELS_PER_UNIT[deltaMode], -MOST_SCROLLED, MOST_SCROLLED);
