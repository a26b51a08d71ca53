// Draws the ruler over the view, and tells Python where its ends are pulled. `display/tools/ruler.py` sends its state.

import { ARROWS } from "../input/gestures.js";
import { send, sendLatest } from "../link/messages.js";
import { create, element, state, style } from "../link/state.js";
import { tr } from "../link/translation.js";
import { lineOfSight, project } from "../view/framing.js";
import { clamp, dot, scaled, sum } from "../view/vectors.js";
import { Handle, ink, ring, strokeLines } from "./handles.js";

const SNAP = { mouse: 12, touch: 18 }; // pixels within which an end snaps to a landmark
const KEY_STEP = 8; // pixels; it is more than KEY_SNAP, so that an arrow key can leave a landmark
const KEY_SNAP = 6;
const TIGHTEST_TICKS = 5; // pixels

let canvas = null;
let handles = [];
let last = null; // the arguments of the last call of `drawRuler`

/** The angle of one pixel (rad) in the middle of the view. */
const pixelAngle = ({ camera, height }) => (2 * camera.slope) / height;

function handleFor(end) {
  const drag = ([x, y], { pointerType, shiftKey }) => {
    const { camera, width, height } = last;
    const ray = lineOfSight(camera, [(2 * x) / width - 1, 1 - (2 * y) / height]);
    const reach = shiftKey ? 0 : (SNAP[pointerType] ?? SNAP.mouse) * pixelAngle(last);
    sendLatest("measure", ["aim", end, camera.eye, ray, reach], `ruler ${end}`);
  };
  const key = ({ key, shiftKey }) => {
    const { eye, right, up } = last.camera;
    if (key === "Enter") send("measure", ["hop", end]);
    if (!(key in ARROWS)) return key === "Enter";
    const [across, down] = scaled(ARROWS[key], (shiftKey ? 1 : KEY_STEP) * pixelAngle(last));
    const swing = sum(scaled(right, across), scaled(up, -down));
    send("measure", ["nudge", end, eye, swing, shiftKey ? 0 : KEY_SNAP * pixelAngle(last)]);
    return true;
  };
  const label = () => (end ? tr("Second end of the ruler") : tr("First end of the ruler"));
  return new Handle(element("ruler"), label, { drag, key, rest: () => drawRuler(last) });
}

/** The ticks along the ruler. They are spaced in the scene, so perspective crowds them as it would a real ruler's. */
function ticks({ ends: [from, to], division }, onScreen, normal, pixels) {
  if (!division || division * pixels < TIGHTEST_TICKS) return [];
  return Array.from({ length: Math.floor(1 / division + 1e-9) + 1 }, (_, i) => {
    const foot = onScreen(sum(scaled(from, 1 - i * division), scaled(to, i * division)));
    return [foot, sum(foot, scaled(normal, (i % 5 ? 0.5 : 0.8) * style.rem))];
  });
}

/** Put the length beside the middle of the ruler, on the side of `normal`. */
function placeLength(middle, normal, size) {
  const label = element("ruler-reading");
  const half = [label.offsetWidth / 2, label.offsetHeight / 2];
  const away = style.rem + dot([...half, 0], [...normal.map(Math.abs), 0]);
  const [x, y] = middle.map((value, k) => clamp(value + away * normal[k], half[k], size[k] - half[k]) - half[k]);
  label.style.transform = `translate(${Math.round(x)}px, ${Math.round(y)}px)`;
}

/** A cleared context whose unit is the CSS pixel. The canvas and the handles are made when they are first needed. */
function freshContext({ width, height, ratio }) {
  if (!canvas) {
    canvas = create("canvas");
    element("ruler").prepend(canvas);
    handles = [0, 1].map(handleFor);
  }
  const pixels = { width: Math.round(width * ratio), height: Math.round(height * ratio) };
  if (canvas.width !== pixels.width || canvas.height !== pixels.height) Object.assign(canvas, pixels);
  const context = canvas.getContext("2d");
  context.setTransform(ratio, 0, 0, ratio, 0, 0);
  context.clearRect(0, 0, width, height);
  return context;
}

/** Draw the ruler, if it is on. `view` has the camera, the width and height in CSS pixels, and the pixel ratio. */
export function drawRuler(view) {
  const { ruler } = state;
  if (!ruler) return;
  last = view;
  const [context, size] = [freshContext(view), [view.width, view.height]];
  const onScreen = (point) => {
    const [x, y] = project(view.camera, point);
    return [((1 + x) * view.width) / 2, ((1 - y) * view.height) / 2];
  };
  const [a, b] = ruler.ends.map(onScreen);
  const pixels = Math.hypot(b[0] - a[0], b[1] - a[1]);
  // This unit vector is at right angles to the ruler, and points up the screen.
  const normal = pixels ? scaled([b[1] - a[1], a[0] - b[0]], (b[0] < a[0] ? -1 : 1) / pixels) : [0, -1];
  const pen = { color: ink("lime"), halo: style.view, width: style.rem / 8 };
  const fine = { ...pen, width: style.rem / 12 };
  if (handles.some(({ grip }) => grip)) {
    const targets = ruler.landmarks.map((point) => ring(onScreen(point), 0.2 * style.rem));
    strokeLines(context, targets, { ...fine, color: style.text });
  }
  if (ruler.corner) strokeLines(context, [[a, onScreen(ruler.corner), b]], { ...fine, halo: null, dash: [4, 5] });
  [a, b].forEach((point, end) => handles[end].placeBeside(point, a[0] <= b[0] ? !end : end, size));
  const stems = handles.map(({ point, knob }) => [point, knob]);
  strokeLines(context, stems, { ...fine, halo: null, color: style.muted });
  strokeLines(context, ticks(ruler, onScreen, normal, pixels), fine);
  const jaws = [a, b].map((point) => [-0.8, 0.8].map((side) => sum(point, scaled(normal, side * style.rem))));
  const rings = [a, b].filter((_, end) => ruler.snapped[end]).map((point) => ring(point, 0.45 * style.rem));
  strokeLines(context, [[a, b], ...jaws, ...rings], pen);
  for (const handle of handles) {
    handle.paint(context, pen.color);
    handle.element.ariaValueText = element("ruler-length").textContent;
  }
  placeLength(scaled(sum(a, b), 0.5), normal, size);
}
