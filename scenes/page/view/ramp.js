// The colours of things that are coloured in order.

import { state } from "../link/state.js";

const SHADES = 48;

let [stops, shades] = [null, []];

/** The colour of a shade from 0 to 1. Shades that are close give the very same array. */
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
