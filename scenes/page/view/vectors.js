// Vectors as arrays of three numbers, and a little arithmetic.

export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
export const scaled = (a, factor) => a.map((x) => x * factor);
export const sum = (...vectors) => vectors.reduce((a, b) => a.map((x, i) => x + b[i]));
export const unit = (a) => scaled(a, 1 / Math.hypot(...a));
export const clamp = (x, low, high) => Math.min(Math.max(x, low), high);

/** A linear ramp in x, which is 0 up to `from` and 1 beyond `to`. */
export const ramp = (x, from, to) => clamp((x - from) / (to - from), 0, 1);

/** The values of a function at `count` evenly spaced points from 0 to 1. */
export const along = (count, value) => Array.from({ length: count }, (_, i) => value(i / (count - 1)));

/** The function from an object's own coordinates to the scene's, given its origin and its three axes. */
export const placing = (origin, a, b, c) => (x, y, z) => [
  origin[0] + x * a[0] + y * b[0] + z * c[0],
  origin[1] + x * a[1] + y * b[1] + z * c[1],
  origin[2] + x * a[2] + y * b[2] + z * c[2],
];
