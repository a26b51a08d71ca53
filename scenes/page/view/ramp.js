// The colour ramp, which shows the order of a cloud's copies and of a section's orbits.

import { state } from "../link/state.js";

const SHADES = 48;

let stops = null; // the theme's colours from which `shades` was interpolated
let shades = [];

/**
 * The colour of a shade from 0 to 1. Close shades give the same array object, so colours can be compared with `===`.
 */
export function shaded(shade) {
  if (stops !== state.ramp) {
    stops = state.ramp;
    shades = Array.from({ length: SHADES }, (_, i) => {
      const place = (i / SHADES) * (stops.length - 1);
      const [from, to] = stops.slice(Math.floor(place));
      return from.map((part, k) => part + (to[k] - part) * (place % 1));
    });
  }
  return shades[Math.min(Math.floor(shade * SHADES), SHADES - 1)];
}
