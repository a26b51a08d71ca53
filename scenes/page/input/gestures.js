// What the 3D view and the plots share in reading the pointer, the wheel and the keys.

import { inNotebook } from "../link/state.js";
import { clamp } from "../view/vectors.js";

export const CLICK_SLIP = 6; // pixels that the pointer may move before a click becomes a drag
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
export const ZOOM_KEYS = { "+": 1, "=": 1, "-": -1 }; // 1 zooms in

const keyTakers = new WeakMap();

/** Give an element keys of its own, which come before the shortcuts. `actionFor(event)` returns what a key does. */
export const takeKeys = (target, actionFor) => keyTakers.set(target, actionFor);

/** What a key does on the element that has the focus, if that takes the key. */
export const ownAction = (event) => keyTakers.get(event.target)?.(event);

const PIXELS_PER_UNIT = [1, 40, 400]; // by `deltaMode`, which says whether the wheel counts pixels, lines or pages
const MOST_SCROLLED = 240; // pixels in one event

/** Whether a wheel event is meant to zoom. A notebook is scrolled past a scene, unless that has been clicked. */
export const isZooming = ({ ctrlKey }) => !inNotebook || ctrlKey || document.hasFocus();

/** How far a wheel event scrolls down, in pixels, when it is multiplied by `gain`. */
export const scrolledPixels = ({ deltaY, deltaMode }, gain = 1) =>
  clamp(gain * deltaY * PIXELS_PER_UNIT[deltaMode], -MOST_SCROLLED, MOST_SCROLLED);
