// Draws the marks of a blackboard: a dimension line for a length, and an arc for an angle.

import { arcPoints, linePoint, NEAREST } from "./curves.js";
import { ribbon } from "./ribbons.js";
import { along, scaled, sum } from "./vectors.js";

// These are in CSS pixels, since a mark is an annotation and not a part of the apparatus.
const LINE = 2.4; // the width of a mark's own line
const FINE = 1.3; // the width of the lines that lead to it
const HEAD = { length: 12, halfWidth: 5 };
const TICK = 8; // on each side of a dimension line's end

const DASHES = 7; // in the line from which an angle is measured
const OVERSHOOT = 1.3; // that line's length, in radii of the arc

/** Project a point of a mark. It is drawn in front of every solid, so that it can be read from any side. */
const markPoint = (lens, at, width = LINE, alpha = 1) => ({ ...linePoint(lens, at, 0, width, alpha), z: NEAREST });

const distance = (a, b) => Math.hypot(b.x - a.x, b.y - a.y);

/** The point on the screen that is so many pixels from one point towards another, and to the left of that line. */
function towards(from, to, ahead, left = 0) {
  const length = distance(from, to);
  const [dx, dy] = [(to.x - from.x) / length, (to.y - from.y) / length];
  return { ...from, x: from.x + ahead * dx - left * dy, y: from.y + ahead * dy + left * dx };
}

/** Draw an arrowhead of this length (pixels) at `tip`, which points away from `behind`. Returns its neck. */
function drawHead(batch, tip, behind, length, color) {
  const neck = towards(tip, behind, length);
  const halfWidth = (length * HEAD.halfWidth) / HEAD.length;
  const [wide, sharp] = [
    { ...neck, halfWidth },
    { ...tip, halfWidth: 0 },
  ];
  ribbon(batch, [wide, sharp], color);
  return neck;
}

function drawFineLine(batch, lens, from, to, color) {
  const ends = [from, to].map((at) => markPoint(lens, at, FINE, 0.7));
  ribbon(batch, ends, color);
}

/** The line is moved off the two points that it measures by the curve's `shift`, and fine lines lead back to them. */
function drawDimension(batch, lens, { origin, axis, shift, color }) {
  const measured = [origin, sum(origin, axis)];
  const [a, b] = measured.map((at) => markPoint(lens, sum(at, shift)));
  for (const at of measured) drawFineLine(batch, lens, at, sum(at, shift), color);
  if (!(distance(a, b) > 1)) return;
  const head = Math.min(HEAD.length * lens.ratio, 0.35 * distance(a, b));
  ribbon(batch, [drawHead(batch, a, b, head, color), drawHead(batch, b, a, head, color)], color);
  for (const [end, other] of [
    [a, b],
    [b, a],
  ]) {
    const tick = [-TICK, TICK].map((left) => towards(end, other, 0, left * lens.ratio));
    ribbon(batch, tick, color);
  }
}

/** The arc has an arrowhead, and a dashed line shows the direction from which it starts. */
function drawAngle(batch, lens, curve) {
  const { origin, sweep, color } = curve;
  const arc = arcPoints(curve, sweep);
  const outward = (at, share) => sum(origin, scaled(sum(at, scaled(origin, -1)), share));
  const dashes = along(2 * DASHES, (share) => outward(arc[0], OVERSHOOT * share));
  for (let i = 0; i < dashes.length; i += 2) drawFineLine(batch, lens, dashes[i], dashes[i + 1], color);
  drawFineLine(batch, lens, origin, arc.at(-1), color);

  const points = arc.map((at) => markPoint(lens, at));
  const length = points.slice(1).reduce((total, point, i) => total + distance(points[i], point), 0);
  if (!(length > 1)) return;
  const head = Math.min(HEAD.length * lens.ratio, 0.6 * length);
  const shaft = arcPoints(curve, sweep * (1 - head / length)).map((at) => markPoint(lens, at));
  ribbon(batch, shaft, color);
  drawHead(batch, points.at(-1), shaft.at(-1), head, color);
}

const MARKS = { dimension: drawDimension, angle: drawAngle };

export function drawMarks(batch, lens, curves) {
  for (const curve of curves) MARKS[curve.kind]?.(batch, lens, curve);
}
