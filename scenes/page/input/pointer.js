// Mouse, touch and wheel on the view: turning, zooming, and dragging a part to a new start.

import { lineOfSight, project } from "../view/framing.js";
import { send, sendLatest } from "../link/messages.js";
import { element, state, style } from "../link/state.js";
import { clamp, scaled, sum } from "../view/vectors.js";
import { moveCamera, viewport } from "../view/viewport.js";

const TURN = 3; // rad for a drag across the view's height
const WHEEL = 0.0012; // zoom for each pixel scrolled, so a trackpad's small steps stay small
const GRIP_REACH = 1.7; // rem
const SLIP = 6; // pixels that a click may wander without becoming a drag

const surface = element("view");
const pointers = new Map(); // by id: the last [x, y]
let gripOffset = null; // while a part is dragged: from the pointer to the part's end, so that it does not jump
let grip = -1;
let dragging = false;

function onScreen({ clientX, clientY }) {
  const { left, top, width, height } = surface.getBoundingClientRect();
  return [(2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height];
}

/** In pixels. */
function distance(event, ends) {
  const pixels = ([x, y]) => [(x * viewport.width) / 2, (y * viewport.height) / 2];
  const [[ax, ay], [bx, by]] = ends.map((end) => pixels(project(viewport.camera, end)));
  const [x, y] = pixels(onScreen(event));
  const along = clamp(((x - ax) * (bx - ax) + (y - ay) * (by - ay)) / ((bx - ax) ** 2 + (by - ay) ** 2) || 0, 0, 1);
  return Math.hypot(ax + along * (bx - ax) - x, ay + along * (by - ay) - y);
}

/** The number of the nearest grip within reach, or −1. */
function gripAt(event) {
  const distances = viewport.camera ? (state.grips ?? []).map((ends) => distance(event, ends)) : [];
  return distances.indexOf(Math.min(...distances, GRIP_REACH * style.rem));
}

function spread() {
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

function move(event) {
  const last = pointers.get(event.pointerId);
  if (!last) return void surface.classList.toggle("on-grip", gripAt(event) >= 0);
  const [dx, dy] = [event.clientX - last[0], event.clientY - last[1]];
  if ((!dx && !dy) || (!dragging && Math.hypot(dx, dy) < SLIP)) return;
  dragging = true;
  const before = pointers.size > 1 && spread();
  pointers.set(event.pointerId, [event.clientX, event.clientY]);
  if (before) moveCamera(0, 0, spread() / before);
  else if (gripOffset)
    sendLatest("drag", [viewport.camera.eye, lineOfSight(viewport.camera, sum(onScreen(event), gripOffset)), grip]);
  else moveCamera((-TURN * dx) / viewport.height, (TURN * dy) / viewport.height);
}

function release(event) {
  pointers.delete(event.pointerId);
  if (event.type === "pointerup" && !dragging && !gripOffset && !pointers.size && viewport.camera)
    send("point", [viewport.camera.eye, lineOfSight(viewport.camera, onScreen(event))]);
  if (gripOffset) {
    send("release");
    moveCamera(0, 0); // frame the new motion
  }
  gripOffset = viewport.held = null;
  surface.classList.remove("turning");
}

function wheel(event) {
  event.preventDefault();
  const pixels = event.deltaY * [1, 40, 400][event.deltaMode] * (event.ctrlKey ? 8 : 1); // a trackpad's pinch sets ctrlKey
  moveCamera(0, 0, Math.exp(-WHEEL * clamp(pixels, -240, 240)));
}

export function startPointer() {
  surface.addEventListener("pointerdown", press);
  surface.addEventListener("pointermove", move);
  surface.addEventListener("pointerup", release);
  surface.addEventListener("pointercancel", release);
  surface.addEventListener("wheel", wheel, { passive: false });
  surface.addEventListener("contextmenu", (event) => event.preventDefault());
}
