// What stands behind the bodies and gives depth: the floor with its grid, and spheres of fine lines.
//
// They change only with the camera, so they are painted on a canvas under WebGL's, where they cost a frame nothing.

import { fading, mark } from "./curves.js";
import { ribbon } from "./ribbons.js";
import { cssColor, style } from "../link/state.js";
import { along, cross, placing, ramp, scaled, sum, unit } from "./vectors.js";

const SQUARES = 6; // from the floor's centre to its edge

export const backdrop = document.createElement("canvas");
let painted = ""; // what it shows

/** A fine line through points of the scene, as strong as `alpha` says at each. */
function stroke(context, lens, points, alpha) {
  context.lineWidth = lens.ratio;
  for (let i = 1; i < points.length; i++) {
    const [from, to] = [lens.place(points[i - 1]), lens.place(points[i])];
    context.globalAlpha = (alpha(points[i - 1]) + alpha(points[i])) / 2;
    if (!context.globalAlpha) continue;
    context.beginPath();
    context.moveTo(from.x, from.y);
    context.lineTo(to.x, to.y);
    context.stroke();
  }
  context.globalAlpha = 1;
}

/** A round patch on the floor, which is plain out to a share of its radius and then fades. */
function paintPatch(context, lens, origin, radius, plain, color) {
  const { right } = lens.camera;
  const toward = (direction) => lens.place(sum(origin, scaled(direction, radius)));
  const [near, far] = [toward(cross(right, [0, 1, 0])), toward(cross([0, 1, 0], right))];
  const middle = lens.place(origin);
  if (!Number.isFinite(near.y + far.y)) return;
  context.save();
  context.transform(middle.scale * radius, 0, 0, (far.y - near.y) / 2, middle.x, (far.y + near.y) / 2);
  context.fillStyle = context.createRadialGradient(0, 0, plain, 0, 0, 1);
  for (const share of along(7, (x) => x)) {
    const strength = Math.round(255 * Math.cos((share * Math.PI) / 2) ** 2);
    context.fillStyle.addColorStop(share, color + strength.toString(16).padStart(2, "0"));
  }
  context.fillRect(-1, -1, 2, 2);
  context.restore();
}

/** A floor's lines, each of so many points, and how strongly they show at a point. `shift` slides them. */
function gridOf({ origin, scale, shift = [0, 0, 0] }, points) {
  const alpha = ([x, , z]) => 0.4 * ramp(Math.hypot(x - origin[0], z - origin[2]) / scale, 1, 0.25);
  const [square, lines] = [scale / SQUARES, []];
  for (const across of [0, 2]) {
    for (let line = -SQUARES; line <= SQUARES; line++) {
      const offset = line * square + (shift[across] % square);
      if (Math.abs(offset) >= scale) continue;
      const chord = along(points, (share) => (2 * share - 1) * Math.sqrt(scale ** 2 - offset ** 2));
      lines.push(chord.map((at) => sum(origin, across ? [at, 0, offset] : [offset, 0, at])));
    }
  }
  return { lines, alpha };
}

function paintGrid(context, lens, floor) {
  const { lines, alpha } = gridOf(floor, 15);
  context.strokeStyle = cssColor(floor.color);
  for (const line of lines) stroke(context, lens, line, alpha);
}

/** One that slides goes in a batch, or the whole backdrop would be painted in every frame. */
export function drawSlidingGrid(batch, lens, grid) {
  const { lines, alpha } = gridOf(grid, 5);
  for (const line of lines) {
    const marks = line.map((at) => mark(lens, at, 0, 1, alpha(at)));
    ribbon(batch, marks, grid.color);
  }
  batch.draw({ solid: false });
}

/** The circle in which a sphere is seen, as a function from an angle to a direction from its centre. */
function rimOf(lens, origin, radius) {
  const toEye = sum(lens.camera.eye, scaled(origin, -1));
  const near = Math.min(radius / Math.hypot(...toEye), 1); // the outline is nearer than the centre
  const right = unit(cross(lens.camera.up, toEye));
  const rim = placing([0, 0, 0], unit(toEye), right, unit(cross(toEye, right)));
  const across = Math.sqrt(1 - near * near);
  return (angle) => rim(near, across * Math.cos(angle), across * Math.sin(angle));
}

/** A plain ball, lit from the upper left. */
function paintGlobe(context, lens, { origin, scale }) {
  const [rim, middle] = [rimOf(lens, origin, scale), lens.place(origin)];
  const radius = scale * middle.scale;
  if (!Number.isFinite(radius)) return;
  const [x, y] = [middle.x - 0.35 * radius, middle.y + 0.4 * radius];
  context.fillStyle = context.createRadialGradient(x, y, 0, x, y, 1.6 * radius);
  context.fillStyle.addColorStop(0, style.grid);
  context.fillStyle.addColorStop(1, style.panel);
  context.beginPath();
  for (const angle of along(61, (share) => 2 * Math.PI * share)) {
    const point = lens.place(sum(origin, scaled(rim(angle), scale)));
    context.lineTo(point.x, point.y);
  }
  context.fill();
  context.strokeStyle = style.grid;
  context.stroke();
}

/** Meridians and parallels every 30°, and the outline. They fade toward the floor, whose grid they would confuse. */
function paintSphere(context, lens, { origin, scale, color }, floor) {
  const height = floor?.origin[1] ?? -Infinity;
  context.strokeStyle = cssColor(color);
  const circle = (direction, strength) => {
    const points = along(61, (share) => sum(origin, scaled(direction(2 * Math.PI * share), scale)));
    stroke(context, lens, points, (at) => strength(at) * ramp((at[1] - height) / scale, 0.12, 0.7));
  };
  const toward = (tilt, turn) => [Math.sin(tilt) * Math.cos(turn), Math.cos(tilt), Math.sin(tilt) * Math.sin(turn)];
  const strength = (at) => 0.3 * fading(lens, at);
  for (let i = 0; i < 6; i++) {
    circle((angle) => toward(angle, (i * Math.PI) / 6), strength);
    if (i) circle((angle) => toward((i * Math.PI) / 6, angle), strength);
  }
  circle(rimOf(lens, origin, scale), () => 0.3);
}

/** So that nothing ends in a hard edge beside the readouts. */
function fadeEdges(context) {
  const { width, height } = context.canvas;
  context.resetTransform();
  for (const ends of [
    [0, 0, 0.1 * width, 0],
    [width, 0, 0.9 * width, 0],
    [0, 0, 0, 0.03 * height],
  ]) {
    context.fillStyle = context.createLinearGradient(...ends);
    context.fillStyle.addColorStop(0, style.view);
    context.fillStyle.addColorStop(1, `${style.view}00`);
    const [left, wide] = ends[3] ? [0, width] : [Math.min(ends[0], ends[2]), 0.1 * width];
    context.fillRect(left, 0, wide, ends[3] || height);
  }
}

/** On a canvas of so many pixels. */
export function paintScenery(lens, width, height, floor, spheres) {
  const shows = JSON.stringify([lens.camera, width, height, floor, spheres, style.view]);
  if (shows === painted) return;
  painted = shows;
  if (backdrop.width !== width || backdrop.height !== height) Object.assign(backdrop, { width, height });
  const context = backdrop.getContext("2d", { willReadFrequently: true, alpha: false }); // by the processor
  context.resetTransform();
  context.fillStyle = style.view;
  context.fillRect(0, 0, width, height);
  context.setTransform(1, 0, 0, -1, width / 2, height / 2);
  if (floor) {
    paintPatch(context, lens, floor.origin, floor.scale, 0.2, style.floor); // or no shadow would show in the dark
    if (!floor.bare) paintGrid(context, lens, floor);
    if (floor.radius) paintPatch(context, lens, floor.origin, 1.1 * floor.radius, 0.85, style.shadow);
  }
  for (const sphere of spheres) if (sphere.kind === "sphere") paintSphere(context, lens, sphere, floor);
  context.save();
  fadeEdges(context);
  context.restore();
  for (const sphere of spheres) if (sphere.kind === "globe") paintGlobe(context, lens, sphere);
}
