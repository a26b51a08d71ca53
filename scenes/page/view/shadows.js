// Draws the shadows of a light straight overhead. Each is a body flattened onto the floor, and is opaque.

import { curvePoints, linePoint } from "./curves.js";
import { ribbon, simplified } from "./ribbons.js";
import { style } from "../link/state.js";
import { MESHES } from "../vpython/meshes.js";
import { cross, placing, scaled, unit } from "./vectors.js";

/** Flatten those faces of a solid that are turned to the light. */
function drawShadow(batch, onFloor, color, { kind, pos, axis, up, size }) {
  const mesh = MESHES[kind].shadow;
  if (!mesh) return;
  const place = placing(pos, axis, scaled(unit(up), size[1]), scaled(unit(cross(axis, up)), size[2]));
  const points = [];
  for (let i = 0; i < mesh.pos.length; i += 3) {
    const { x, y, z } = onFloor(place(mesh.pos[i], mesh.pos[i + 1], mesh.pos[i + 2]));
    points.push({ x, y, number: batch.vertex(x, y, z, color, 1, 0, 1, 0) });
  }
  for (let i = 0; i < mesh.index.length; i += 3) {
    const [a, b, c] = [points[mesh.index[i]], points[mesh.index[i + 1]], points[mesh.index[i + 2]]];
    if ((b.x - a.x) * (c.y - a.y) > (b.y - a.y) * (c.x - a.x)) batch.triangle(a.number, b.number, c.number);
  }
}

/** Draw every shadow, unless the eye is below the floor, where they would hide the bodies. */
export function drawShadows(batch, lens, floor, solids, wires) {
  const height = floor.origin[1];
  if (lens.camera.eye[1] <= height) return;
  const color = [1, 3, 5].map((at) => parseInt(style.shadow.slice(at, at + 2), 16) / 255);
  const onFloor = ([x, , z], radius = 0) => linePoint(lens, [x, height, z], radius, 0);
  for (const solid of solids) drawShadow(batch, onFloor, color, solid);
  for (const wire of wires) {
    const points = curvePoints(wire).map(({ at }) => onFloor(at, 0.3 * wire.radius));
    ribbon(batch, simplified(points), color);
  }
}
