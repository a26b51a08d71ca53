// Draws VPython's curves: wires such as springs, and lines such as trails and arcs, which fade with distance.

import { ribbon, simplified } from "./ribbons.js";
import { cut, distancesAlong } from "../graphs/dashes.js";
import { feeds, style } from "../link/state.js";
import { along, cross, dot, placing, ramp, scaled, sum, unit } from "./vectors.js";

const FADING_FRACTION = 0.3; // this much of a trail, at its old end, fades away
const CONE_OPACITY = 0.2; // of the cone that a trail sweeps out
const HEAD = { length: 7, width: 3 }; // of an arc's arrowhead, in radii of its line
const FLAT_HEAD = { length: 5.5, width: 2.7 }; // the same for a flat arrow
const WIDEST_SHAFT = 8; // CSS pixels on each side of a flat arrow's line
const TRAIL_WIDTH = { usual: 2.4, thin: 1.2 }; // the least, in CSS pixels
const DASH_UNIT = 3; // the least length that a pattern of dashes takes for the width of its line, in CSS pixels
const MOST_REPEATS = 1000; // of a pattern along one trail
const MARKER_RADIUS = 2.3; // of the marker on a flat arrow, in half-widths of its shaft
const CIRCLE = along(13, (share) => [Math.cos(2 * Math.PI * share), Math.sin(2 * Math.PI * share)]);
export const NEAREST = -0.999; // a depth that is in front of everything

/** The map from a curve's own coordinates to the scene's. It stretches along the curve's axis, and scales across it. */
const curvePlacing = ({ origin, axis, up, scale }) =>
  placing(origin, axis, scaled(unit(up), scale), scaled(unit(cross(axis, up)), scale));

/** A curve's points, as {at, t}: the position in the scene, and the time. */
export function curvePoints(curve) {
  const [place, values] = [curvePlacing(curve), feeds.get(curve.kind)?.values ?? []];
  const points = [];
  for (let i = 0; i < values.length; i += 4)
    points.push({ at: place(values[i + 1], values[i + 2], values[i + 3]), t: values[i] });
  return points;
}

/** Project a line's point for `ribbon`. The line has this radius in the scene, and a `least` width in CSS pixels. */
export function linePoint(lens, at, radius, least, alpha = 1) {
  const point = lens.place(at);
  point.halfWidth = Math.max(radius * point.scale, (least * lens.ratio) / 2);
  point.alpha = alpha;
  return point;
}

/** A line's strength at a point, from 0 to 1. It falls with distance behind the middle of the scene. */
export const fading = (lens, at) => 1 - 0.62 * ramp(lens.behind(at), 0.02, 0.5);

/** Like `linePoint`, but the line grows fainter and thinner behind the middle of the scene. */
function recedingPoint(lens, at, radius, least, alpha) {
  const strength = fading(lens, at);
  return linePoint(lens, at, radius * (0.45 + 0.55 * strength), least, alpha * strength);
}

export function drawWire(batch, lens, curve) {
  const points = curvePoints(curve).map(({ at }) => linePoint(lens, at, curve.radius, 1.5));
  ribbon(batch, simplified(points), curve.color, 0.55);
}

const viewColor = () => [1, 3, 5].map((start) => parseInt(style.view.slice(start, start + 2), 16) / 255);

function between(a, b, share) {
  const part = (name) => a[name] + share * (b[name] - a[name]);
  return { x: part("x"), y: part("y"), z: part("z"), halfWidth: part("halfWidth"), alpha: part("alpha") };
}

/**
 * Draw a trail's projected `marks` in dashes. These are measured in the scene, so they stay put as the camera turns.
 * The gaps are painted too, or else a trail that retraces itself would fill them in.
 */
function drawDashes(batch, lens, curve, marks) {
  const { values } = feeds.get(curve.kind);
  const squared = (at) => (values[at] - values[at - 4]) ** 2;
  const step = (i) => Math.sqrt(squared(4 * i + 1) + squared(4 * i + 2) + squared(4 * i + 3));
  const distances = distancesAlong(curve.kind, marks.length, (i) => values[4 * i], step);
  marks.forEach((mark, i) => (mark.distance = distances[i]));
  const least = (DASH_UNIT * lens.ratio * lens.camera.distance) / lens.focal; // m
  const unit = 2 * curve.radius * Math.SQRT2 ** Math.max(Math.ceil(2 * Math.log2(least / (2 * curve.radius))), 0);
  const [pattern, background] = [curve.dashes.map((length) => length * unit), viewColor()];
  for (const { points, isDash } of cut(simplified(marks), pattern, between, MOST_REPEATS))
    ribbon(batch, points, isDash ? curve.color : background);
}

/** Draw a trail. Its old end fades, unless it belongs to a kept run or sweeps out a cone. */
function drawTrail(batch, lens, curve) {
  const points = curvePoints(curve);
  if (points.length < 2) return;
  const [first, fadeTime] = [points[0].t, FADING_FRACTION * (points.at(-1).t - points[0].t)];
  const fades = fadeTime > 0 && !curve.swept && !curve.thin;
  const freshness = (t) => (fades ? Math.min(0.25 + (0.75 * (t - first)) / fadeTime, 1) : 1);
  const least = TRAIL_WIDTH[curve.thin ? "thin" : "usual"];
  const marks = points.map(({ at, t }) => recedingPoint(lens, at, curve.radius, least, freshness(t)));
  if (curve.dashes.length) drawDashes(batch, lens, curve, marks);
  else ribbon(batch, simplified(marks), curve.color);
}

/** Points on an arc about the curve's axis. It starts in the direction `up`, and turns through `sweep` radians. */
export function arcPoints(curve, sweep) {
  const place = curvePlacing(curve);
  return along(Math.ceil(9 * Math.abs(sweep)) + 1, (share) =>
    place(0, Math.cos(share * sweep), Math.sin(share * sweep)),
  );
}

function drawArc(batch, lens, curve) {
  const points = arcPoints(curve, curve.sweep).map((at) => recedingPoint(lens, at, curve.radius, 1.4, 0.9));
  ribbon(batch, points, curve.color);
}

function drawTurningArrow(batch, lens, curve) {
  const { sweep, radius, scale, color } = curve;
  const head = Math.min((HEAD.length * radius) / scale, 0.7 * Math.abs(sweep)); // rad
  const shaft = arcPoints(curve, sweep - Math.sign(sweep) * head);
  const [neck, tip] = [shaft.at(-1), arcPoints(curve, sweep).at(-1)];
  const shaftMarks = shaft.map((at) => linePoint(lens, at, radius, 2.4));
  ribbon(batch, shaftMarks, color);
  const width = (HEAD.width / HEAD.length) * head * scale;
  ribbon(batch, [linePoint(lens, neck, width, 0), linePoint(lens, tip, 0, 0)], color);
}

/** Draw a marker about a point of the screen, as a fan of triangles. One with no corners is a circle. */
function drawMarker(batch, { x, y, z }, corners, radius, color) {
  const vertex = ([across, up]) => batch.vertex(x + radius * across, y + radius * up, z, color, 1, 0, 1, 0);
  const [centre, rim] = [vertex([0, 0]), (corners.length ? corners : CIRCLE).map(vertex)];
  rim.forEach((corner, i) => batch.triangle(centre, rim.at(i - 1), corner));
}

/** Draw a straight arrow in front of every solid, on a border of the view's colour that sets it off from them. */
function drawFlatArrow(batch, lens, { origin, axis, radius, color, marker }) {
  const [tail, tip] = [origin, sum(origin, axis)].map((at) => ({ ...linePoint(lens, at, radius, 5), z: NEAREST }));
  const [dx, dy] = [tip.x - tail.x, tip.y - tail.y];
  const length = Math.hypot(dx, dy);
  if (!(length > 0.5)) return;
  const shaft = Math.min(tail.halfWidth, WIDEST_SHAFT * lens.ratio, 0.2 * length);
  const head = Math.min(FLAT_HEAD.length * shaft, 0.7 * length);
  const at = (distance, halfWidth) => {
    return { ...tail, x: tail.x + (dx * distance) / length, y: tail.y + (dy * distance) / length, halfWidth };
  };
  const background = viewColor();
  for (const [border, ink] of [
    [1.2 * lens.ratio, background],
    [0, color],
  ]) {
    ribbon(batch, [at(-border, shaft + border), at(length - head + 1, shaft + border)], ink);
    ribbon(batch, [at(length - head - border, FLAT_HEAD.width * shaft + 2 * border), at(length + 2 * border, 0)], ink);
  }
  if (!marker) return;
  const [middle, size] = [at(0.55 * (length - head)), MARKER_RADIUS * Math.max(shaft, 2 * lens.ratio)];
  drawMarker(batch, middle, marker, size + 1.5 * lens.ratio, background);
  drawMarker(batch, middle, marker, size, color);
}

function drawGuide(batch, lens, { origin, axis, radius, color }) {
  const ends = [origin, sum(origin, axis)].map((at) => linePoint(lens, at, radius, 1.3, 0.85));
  ribbon(batch, ends, color);
}

function drawMesh(batch, lens, curve) {
  const marks = curvePoints(curve).map(({ at }) => recedingPoint(lens, at, curve.radius, 1.3, 0.8));
  ribbon(batch, simplified(marks), curve.color);
}

/** Draw a wire frame around a point, with its far side faint. */
function drawCage(batch, lens, curve) {
  const { origin, scale, radius, color } = curve;
  const marks = curvePoints(curve).map(({ at }) => {
    const depth = (dot(origin, lens.camera.back) - dot(at, lens.camera.back)) / scale;
    return linePoint(lens, at, radius, 1.3, 0.9 - 0.72 * ramp(depth, -0.2, 0.25));
  });
  ribbon(batch, simplified(marks), color);
}

/** Draw the translucent cone between a curve and its origin. */
function drawSweep(batch, lens, curve) {
  const vertex = ({ x, y, z }) => batch.vertex(x, y, z, curve.color, CONE_OPACITY, 0, 1, 0);
  const apex = vertex(lens.place(curve.origin));
  const rim = simplified(curvePoints(curve).map(({ at }) => lens.place(at))).map(vertex);
  for (let i = 1; i < rim.length; i++) batch.triangle(apex, rim[i - 1], rim[i]);
}

const LINES = { guide: drawGuide, arc: drawArc, "turning arrow": drawTurningArrow };

export const isWire = ({ kind }) => kind.startsWith("wire");

/** Draw every curve that is blended. Where trails coincide, the run's own lies over the twin's and the kept run's. */
export function drawLines(batch, lens, curves) {
  for (const curve of curves) if (curve.swept) drawSweep(batch, lens, curve);
  for (const curve of curves) if (curve.kind.startsWith("mesh")) drawMesh(batch, lens, curve);
  for (const curve of curves) if (curve.kind.startsWith("cage")) drawCage(batch, lens, curve);
  for (const curve of curves) LINES[curve.kind]?.(batch, lens, curve);
  // Dashes go first among equals, so that their gaps do not break a solid line.
  const rank = ({ kind, dashes }) => (/kept|twin/.test(kind) ? 0 : 2) + (dashes.length ? 0 : 1);
  const trails = curves.filter(({ kind }) => kind.startsWith("trail"));
  for (const trail of trails.sort((a, b) => rank(a) - rank(b))) drawTrail(batch, lens, trail);
  const arrows = curves.filter(({ kind }) => kind === "flat arrow");
  for (const arrow of arrows.sort((a, b) => b.radius - a.radius)) drawFlatArrow(batch, lens, arrow); // thinnest on top
}
