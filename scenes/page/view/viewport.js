// The 3D view: its size, its camera, and drawing it.

import * as vpython from "../vpython/adapter.js";
import { Batch } from "./batch.js";
import { drawCloud } from "./cloud.js";
import { drawLines, drawWire, isWire } from "./curves.js";
import { frame, Lens, MAX_ELEVATION } from "./framing.js";
import { placeLabels } from "./labels.js";
import { drawMarks } from "./marks.js";
import { sendLatest } from "../link/messages.js";
import { marginsFor, NO_NOTICES } from "./notices.js";
import { backdrop, drawSlidingGrid, paintScenery } from "./scenery.js";
import { drawShadows } from "./shadows.js";
import { element, reducedMotion, state, style } from "../link/state.js";
import { drawRuler } from "../tools/ruler.js";
import { clamp } from "./vectors.js";

const GLIDE_MS = 110; // the time constant with which the camera reaches a new view
const ZOOM_LIMITS = [0.4, 5];

export const viewport = {
  width: 0, // CSS pixels
  height: 0,
  keyHeight: 0, // of the key, which names the arrows and trails at the bottom of the view
  notices: NO_NOTICES, // where they will stand, from `measureNotices`
  detail: 1, // the share of the screen's pixels to render, along each side
  camera: null, // as last drawn
  held: null, // the outline to keep while the user drags a part, or the part would slip from the pointer
};
let batch = null;
let angles = null; // azimuth, elevation and zoom as shown, on their way to `state.camera`
let system = null; // the one last shown; the camera jumps to a new system's view, and does not glide
let moved = false; // whether the user has moved the camera since `glideCamera` last ran

/** Make the canvas. This throws an error if the browser has no WebGL 2. */
export function startView() {
  const { surface, gl } = vpython.createCanvas();
  gl.enable(gl.CULL_FACE);
  batch = new Batch(gl);
  element("view").prepend(backdrop, surface);
  surface.addEventListener("webglcontextlost", () => setTimeout(() => location.reload(), 500)); // e.g. after sleep
}

/** Turn the camera by these angles (rad), and zoom by a factor. */
export function moveCamera(rightward, upward, factor = 1) {
  if (!state.camera) return;
  const [azimuth, elevation, zoom] = state.camera;
  angles = state.camera = [
    (azimuth + rightward) % (2 * Math.PI),
    clamp(elevation + upward, -MAX_ELEVATION, MAX_ELEVATION),
    clamp(zoom * factor, ...ZOOM_LIMITS),
  ];
  sendLatest("camera", angles);
  moved = true;
}

/** Move the camera towards `state.camera` for `elapsed` ms. Returns whether it has moved since the last call. */
export function glideCamera(elapsed) {
  const before = moved;
  moved = false;
  if (angles === state.camera) return before;
  const gaps = state.camera.map((goal, i) => goal - (angles?.[i] ?? goal));
  gaps[0] -= 2 * Math.PI * Math.round(gaps[0] / (2 * Math.PI)); // turn the shorter way round
  const arrived = reducedMotion.matches || system !== state.system || Math.hypot(...gaps) < 1e-3;
  angles = arrived ? state.camera : state.camera.map((goal, i) => goal - gaps[i] * Math.exp(-elapsed / GLIDE_MS));
  system = state.system;
  return true;
}

/** Draw the view, with `ratio` pixels for each CSS pixel along each side. */
export function drawView(ratio) {
  const { width, height } = viewport;
  if (!state.outline || !angles || width < 2 || height < 2) return;
  const [azimuth, elevation, zoom] = angles;
  const foot = clamp((viewport.keyHeight - 1.4 * style.rem) / height, 0, 0.3); // one line fits in the corner
  const [outline, direction] = [viewport.held ?? state.outline, [azimuth + state.turn, elevation]];
  const margins = marginsFor(viewport.notices, outline, direction, width / height, foot);
  const camera = frame(outline, [...direction, zoom], width / height, ...margins);
  const pixels = [Math.round(width * ratio), Math.round(height * ratio)];
  const [lens, curves] = [new Lens(camera, height, ratio), vpython.curves()];
  const ofKind = (wanted) => curves.filter(({ kind }) => kind === wanted);
  const [wires, [floor]] = [curves.filter(isWire), ofKind("floor")];
  vpython.render(camera, ...pixels);
  for (const grid of ofKind("grid")) drawSlidingGrid(batch, lens, grid);
  for (const wire of wires) drawWire(batch, lens, wire);
  if (floor) drawShadows(batch, lens, floor, vpython.solids(), wires);
  batch.draw({ solid: true });
  drawMarks(batch, lens, curves);
  drawLines(batch, lens, curves);
  drawCloud(batch, lens, curves);
  batch.draw({ solid: false });
  paintScenery(lens, ...pixels, floor, [...ofKind("sphere"), ...ofKind("globe")]);
  placeLabels(vpython.labels(), curves, vpython.solids, new Lens(camera, height, 1), width, height);
  drawRuler({ camera, width, height, ratio });
  viewport.camera = camera;
}
