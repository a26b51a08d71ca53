// A cloud's copies in the view: a dot for each body, and faint lines for some of their rods.

import { curvePoints, linePoint } from "./curves.js";
import { shaded } from "./ramp.js";
import { ribbon } from "./ribbons.js";
import { scaled, sum } from "./vectors.js";

const LIFT = 16; // dots are moved this many radii toward the eye, so that the body in which they start does not hide them
// The corners of an equilateral triangle that just holds a circle of radius 1.
const CORNERS = [0, 1, 2].map((k) => [Math.cos, Math.sin].map((part) => 2 * part((2 * Math.PI * k) / 3)));

/** Draw each dot as one triangle, out of which the shader cuts a disc. */
function drawDots(batch, lens, curve) {
  const lift = scaled(lens.camera.back, LIFT * curve.radius);
  for (const { at, t: shade } of curvePoints(curve)) {
    const { x, y, halfWidth: radius } = linePoint(lens, at, curve.radius, 5);
    if (!Number.isFinite(x + y)) continue;
    const [{ z }, color, reach] = [lens.place(sum(at, lift)), shaded(shade), radius + 0.3];
    const corner = ([dx, dy]) =>
      batch.vertex(x + reach * dx, y + reach * dy, z, color, 1, reach * dx, reach * dy, -radius);
    batch.triangle(...CORNERS.map(corner));
  }
}

/** Draw a line between each pair of the curve's points. */
function drawLinks(batch, lens, curve) {
  const points = curvePoints(curve);
  for (let i = 0; i < points.length; i += 2) {
    const ends = [points[i], points[i + 1]].map(({ at }) => linePoint(lens, at, 0, 1, 0.5));
    ribbon(batch, ends, shaded(points[i].t));
  }
}

export function drawCloud(batch, lens, curves) {
  for (const curve of curves) if (curve.kind === "cloud links") drawLinks(batch, lens, curve);
  for (const curve of curves) if (curve.kind === "cloud dots") drawDots(batch, lens, curve);
}
