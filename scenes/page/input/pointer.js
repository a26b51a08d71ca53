// Mouse, touch and wheel on the view: turning, zooming, and dragging a part to a new start.

import { Lens, lineOfSight, project } from "../view/framing.js";
import { send, sendLatest } from "../link/messages.js";
import { element, state, style } from "../link/state.js";
import { clamp, scaled, sum } from "../view/vectors.js";
import { CLICK_SLIP, isZooming, scrolledPixels } from "./gestures.js";
import { moveCamera, viewport } from "../view/viewport.js";

const TURN_PER_HEIGHT = 3; // rad for a drag across the view's height
const ZOOM_PER_PIXEL = 0.0012; // the logarithm of the zoom for each pixel scrolled
const GRIP_REACH = 1.7; // rem; a grip is a line along a part, and the part can be grabbed from this far away

const surface = element("view");
const pointers = new Map(); // the last [x, y] of each pointer that is down, keyed by its id
let gripOffset = null; // from the pointer to the end of the part being dragged, so that the part does not jump
let grip = -1; // the number of the grip that is held
let dragging = false;

/** The pointer's position in the view, from −1 to 1 rightward and upward. */
function onScreen({ clientX, clientY }) {
  const { left, top, width, height } = surface.getBoundingClientRect();
  return [(2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height];
}

/** The distance in pixels from the pointer to the line between two points of the scene. */
function distanceToGrip(event, ends) {
  const pixels = ([x, y]) => [(x * viewport.width) / 2, (y * viewport.height) / 2];
  const [[ax, ay], [bx, by]] = ends.map((end) => pixels(project(viewport.camera, end)));
  const [x, y] = pixels(onScreen(event));
  const along = clamp(((x - ax) * (bx - ax) + (y - ay) * (by - ay)) / ((bx - ax) ** 2 + (by - ay) ** 2) || 0, 0, 1);
  return Math.hypot(ax + along * (bx - ax) - x, ay + along * (by - ay) - y);
}

/** The number of the nearest grip within reach, or −1. A thick part can be grabbed anywhere within its radius. */
function gripAt(event) {
  if (!viewport.camera) return -1;
  const lens = new Lens(viewport.camera, viewport.height, 1);
  const shares = (state.grips ?? []).map((ends, number) => {
    const radius = state.gripRadii?.[number] * lens.place(ends[0]).scale || 0;
    return distanceToGrip(event, ends) / Math.max(GRIP_REACH * style.rem, radius + style.rem / 2);
  });
  return shares.indexOf(Math.min(...shares, 1));
}

/** The distance in pixels between two fingers. */
function pinchWidth() {
  const [[ax, ay], [bx, by]] = pointers.values();
  return Math.hypot(ax - bx, ay - by) || 1;
}

function press(event) {
  if (event.target.closest("button")) return;
  event.preventDefault(); // the view must not take the focus, or a clicker's arrow keys would turn it
  document.activeElement.blur();
  surface.setPointerCapture(event.pointerId);
  pointers.set(event.pointerId, [event.clientX, event.clientY]);
  grip = pointers.size === 1 ? gripAt(event) : -1;
  const grabbed = grip >= 0;
  gripOffset = grabbed ? sum(project(viewport.camera, state.grips[grip][1]), scaled(onScreen(event), -1)) : null;
  dragging = pointers.size > 1;
  viewport.held = grabbed ? state.outline : null;
  surface.classList.toggle("turning", !grabbed);
}

/** Two pointers zoom. One drags the part that it holds, or else turns the camera. */
function move(event) {
  const last = pointers.get(event.pointerId);
  if (!last) {
    surface.classList.toggle("on-grip", gripAt(event) >= 0);
    return;
  }
  const [dx, dy] = [event.clientX - last[0], event.clientY - last[1]];
  if ((!dx && !dy) || (!dragging && Math.hypot(dx, dy) < CLICK_SLIP)) return;
  dragging = true;
  const before = pointers.size > 1 && pinchWidth();
  pointers.set(event.pointerId, [event.clientX, event.clientY]);
  if (before) moveCamera(0, 0, pinchWidth() / before);
  else if (gripOffset)
    sendLatest("drag", [viewport.camera.eye, lineOfSight(viewport.camera, sum(onScreen(event), gripOffset)), grip]);
  else moveCamera((-TURN_PER_HEIGHT * dx) / viewport.height, (TURN_PER_HEIGHT * dy) / viewport.height);
}

/** End a drag. If the pointer has not moved, Python is told of a click. */
function release(event) {
  pointers.delete(event.pointerId);
  if (event.type === "pointerup" && !dragging && !gripOffset && !pointers.size && viewport.camera)
    send("point", [viewport.camera.eye, lineOfSight(viewport.camera, onScreen(event))]);
  if (gripOffset) {
    send("release");
    moveCamera(0, 0); // redraws the view, now framed for the new motion
  }
  gripOffset = viewport.held = null;
  surface.classList.remove("turning");
}

function wheel(event) {
  if (!isZooming(event)) return;
  event.preventDefault();
  const gain = event.ctrlKey ? 8 : 1; // a pinch on a trackpad sets ctrlKey, and comes in small steps
  moveCamera(0, 0, Math.exp(-ZOOM_PER_PIXEL * scrolledPixels(event, gain)));
}

export function startPointer() {
  surface.addEventListener("pointerdown", press);
  surface.addEventListener("pointermove", move);
  surface.addEventListener("pointerup", release);
  surface.addEventListener("pointercancel", release);
  surface.addEventListener("wheel", wheel, { passive: false });
  surface.addEventListener("contextmenu", (event) => event.preventDefault());
}
