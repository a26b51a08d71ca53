// Paints the scenery that gives the view its depth: the floor with its grid, and spheres of fine lines.
//
// They change only with the camera, so they are painted on a canvas under WebGL's, where they cost a frame nothing.

import { fading, linePoint } from "./curves.js";
import { ribbon } from "./ribbons.js";
import { create, cssColor, style } from "../link/state.js";
import { along, cross, placing, ramp, scaled, sum, unit } from "./vectors.js";

const SQUARES = 6; // of the grid, from the floor's centre to its edge

export const backdrop = create("canvas");
let painted = ""; // describes what the backdrop shows, so that it is painted again only after a change

/** Paint a fine line through points of the scene. The function `alpha` gives its opacity at each. */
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

/** Paint a round patch on the floor. It is uniform out to the fraction `plain` of its radius, and then fades. */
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

/** A floor's grid lines, each with this many points, and a function for their opacity. `shift` slides the grid. */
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

/** Draw a grid that moves. It goes in a batch, since otherwise the whole backdrop would be painted in every frame. */
export function drawSlidingGrid(batch, lens, grid) {
  const { lines, alpha } = gridOf(grid, 5);
  for (const line of lines) {
    const marks = line.map((at) => linePoint(lens, at, 0, 1, alpha(at)));
    ribbon(batch, marks, grid.color);
  }
  batch.draw({ solid: false });
}

/** A sphere's outline as the eye sees it, as a function from an angle to a direction from its centre. */
function rimOf(lens, origin, radius) {
  const toEye = sum(lens.camera.eye, scaled(origin, -1));
  const near = Math.min(radius / Math.hypot(...toEye), 1); // the outline is nearer than the centre
  const right = unit(cross(lens.camera.up, toEye));
  const rim = placing([0, 0, 0], unit(toEye), right, unit(cross(toEye, right)));
  const across = Math.sqrt(1 - near * near);
  return (angle) => rim(near, across * Math.cos(angle), across * Math.sin(angle));
}

/** Paint a plain ball, lit from the upper left. */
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

/**
 * Paint a sphere's outline, and its meridians and parallels every 30°. They fade near the floor, to keep its grid
 * clear.
 */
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

/** Fade the left, right and top edges into the background, so that nothing ends abruptly beside the readouts. */
function fadeEdges(context) {
  const { width, height } = context.canvas;
  context.resetTransform();
  const [side, top] = [0.1 * width, 0.03 * height];
  for (const { gradient, rectangle } of [
    { gradient: [0, 0, side, 0], rectangle: [0, 0, side, height] },
    { gradient: [width, 0, width - side, 0], rectangle: [width - side, 0, side, height] },
    { gradient: [0, 0, 0, top], rectangle: [0, 0, width, top] },
  ]) {
    context.fillStyle = context.createLinearGradient(...gradient);
    context.fillStyle.addColorStop(0, style.view);
    context.fillStyle.addColorStop(1, `${style.view}00`);
    context.fillRect(...rectangle);
  }
}

/** Paint the backdrop, `width` by `height` pixels, unless it shows all this already. */
export function paintScenery(lens, width, height, floor, spheres) {
  const camera = floor || spheres.length ? lens.camera : null; // a bare backdrop is the same from every side
  const shows = JSON.stringify([camera, width, height, floor, spheres, style.view]);
  if (shows === painted) return;
  painted = shows;
  if (backdrop.width !== width || backdrop.height !== height) Object.assign(backdrop, { width, height });
  const context = backdrop.getContext("2d", { willReadFrequently: true, alpha: false }); // keeps it on the CPU
  context.resetTransform();
  context.fillStyle = style.view;
  context.fillRect(0, 0, width, height);
  context.setTransform(1, 0, 0, -1, width / 2, height / 2);
  if (floor) {
    paintPatch(context, lens, floor.origin, floor.scale, 0.2, style.floor); // shadows need a lighter floor
    if (!floor.bare) paintGrid(context, lens, floor);
    if (floor.radius) paintPatch(context, lens, floor.origin, 1.1 * floor.radius, 0.85, style.shadow);
  }
  for (const sphere of spheres) if (sphere.kind === "sphere") paintSphere(context, lens, sphere, floor);
  context.save();
  fadeEdges(context);
  context.restore();
  for (const sphere of spheres) if (sphere.kind === "globe") paintGlobe(context, lens, sphere);
}
