// What gives depth: the floor with its grid, the shadows of a light straight overhead, and spheres of fine lines.

import { FINISH } from "./batch.js";
import { curvePoints, mark, receding } from "./curves.js";
import { ribbon, simplified } from "./ribbons.js";
import { style } from "../link/state.js";
import { MESHES } from "../vpython/meshes.js";
import { along, cross, dot, placing, ramp, scaled, sum, unit } from "./vectors.js";

const SQUARES = 6; // from the floor's centre to its edge
const TURN = 2 * Math.PI;

function addVertex(batch, lens, at, color) {
  const { x, y, z } = lens.place(at);
  return batch.vertex(x, y, z, color);
}

/** A pool of light, without which a shadow would not show in the dark theme. */
function drawPool(batch, lens, { origin, scale }) {
  const sides = 28;
  const ring = (radius, color) =>
    along(sides + 1, (share) => {
      const offset = [radius * Math.cos(share * TURN), 0, radius * Math.sin(share * TURN)];
      return addVertex(batch, lens, sum(origin, offset), color);
    });
  const centre = addVertex(batch, lens, origin, style.rgb.floor);
  const [inner, outer] = [ring(0.45 * scale, style.rgb.floor), ring(0.95 * scale, style.rgb.view)];
  for (let i = 0; i < sides; i++) {
    batch.triangle(centre, inner[i], inner[i + 1]);
    batch.triangle(inner[i], outer[i], outer[i + 1]);
    batch.triangle(inner[i], outer[i + 1], inner[i + 1]);
  }
}

/** The faces of a solid that are turned to the light, flattened. */
function drawShadow(batch, lens, height, { kind, pos, axis, up, size }) {
  const mesh = MESHES[kind].shadow;
  if (!mesh) return;
  const place = placing(pos, axis, scaled(unit(up), size[1]), scaled(unit(cross(axis, up)), size[2]));
  const points = [];
  for (let i = 0; i < mesh.pos.length; i += 3) points.push(place(mesh.pos[i], mesh.pos[i + 1], mesh.pos[i + 2]));
  const numbers = points.map(([x, , z]) => addVertex(batch, lens, [x, height, z], style.rgb.shadow));
  const { index } = mesh;
  for (let i = 0; i < index.length; i += 3) {
    const [a, b, c] = [points[index[i]], points[index[i + 1]], points[index[i + 2]]];
    const upward = (b[2] - a[2]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[2] - a[2]);
    if (upward > 0) batch.triangle(numbers[index[i]], numbers[index[i + 1]], numbers[index[i + 2]]);
  }
}

/** It is opaque, so it is left out when seen from below. */
export function drawFloor(batch, lens, floor, solids, wires) {
  const height = floor.origin[1];
  if (lens.camera.eye[1] <= height) return;
  drawPool(batch, lens, floor);
  for (const solid of solids) drawShadow(batch, lens, height, solid);
  for (const wire of wires) {
    const points = curvePoints(wire).map(({ at: [x, , z] }) => mark(lens, [x, height, z], 0.4 * wire.radius, 0));
    ribbon(batch, simplified(points), style.rgb.shadow, FINISH.scenery);
  }
}

export function drawGrid(batch, lens, { origin, scale, color }) {
  for (let line = 1 - SQUARES; line < SQUARES; line++) {
    const offset = line / SQUARES;
    const chord = along(7, (share) => (2 * share - 1) * Math.sqrt(1 - offset * offset));
    for (const points of [chord.map((x) => [x, 0, offset]), chord.map((z) => [offset, 0, z])]) {
      const alpha = (point) => 0.36 * ramp(Math.hypot(...point), 1, 0.3);
      const marks = points.map((point) => mark(lens, sum(origin, scaled(point, scale)), 0, 1, alpha(point)));
      ribbon(batch, marks, color, FINISH.scenery);
    }
  }
}

/** Meridians and parallels every 30°, and the outline. They fade toward the floor, whose grid they would confuse. */
export function drawSphere(batch, lens, { origin, scale, color }, floor) {
  const height = floor?.origin[1] ?? -Infinity;
  const draw = (count, direction, strength) => {
    const points = along(count, (share) => sum(origin, scaled(direction(share * TURN), scale)));
    const alpha = (at) => strength * ramp((at[1] - height) / scale, 0.12, 0.62);
    const marks = points.map((at) => receding(lens, at, 0, 1, alpha(at)));
    const shows = (i) => marks[i - 1]?.alpha || marks[i].alpha || marks[i + 1]?.alpha;
    const shown = marks.map((point, i) => (shows(i) ? point : { x: NaN, y: NaN }));
    ribbon(batch, shown, color, FINISH.scenery);
  };
  const toward = (tilt, heading) => [
    Math.sin(tilt) * Math.cos(heading),
    Math.cos(tilt),
    Math.sin(tilt) * Math.sin(heading),
  ];
  for (let i = 0; i < 6; i++) {
    draw(49, (angle) => toward(angle, (i * Math.PI) / 6), 0.3);
    if (i) draw(49, (angle) => toward((i * Math.PI) / 6, angle), 0.3);
  }
  const toEye = sum(lens.camera.eye, scaled(origin, -1));
  const near = Math.min(scale / Math.sqrt(dot(toEye, toEye)), 1); // the outline is nearer than the centre
  const right = unit(cross(lens.camera.up, toEye));
  const up = unit(cross(toEye, right));
  const around = (angle) => sum(scaled(right, Math.cos(angle)), scaled(up, Math.sin(angle)));
  draw(65, (angle) => sum(scaled(unit(toEye), near), scaled(around(angle), Math.sqrt(1 - near * near))), 0.45);
}
