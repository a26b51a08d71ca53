// Vectors as arrays of three numbers.

export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
export const scaled = (a, factor) => a.map((x) => x * factor);
export const sum = (...vectors) => vectors.reduce((a, b) => a.map((x, i) => x + b[i]));
export const unit = (a) => scaled(a, 1 / Math.hypot(...a));
export const clamp = (x, low, high) => Math.min(Math.max(x, low), high);
