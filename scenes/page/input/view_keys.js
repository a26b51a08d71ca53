// Works the view without dragging: turning, zooming, moving a part to a new start, and clicking on the scene.

import { send, sendLatest } from "../link/messages.js";
import { element, state } from "../link/state.js";
import { tr } from "../link/translation.js";
import { lineOfSight, project } from "../view/framing.js";
import { moveCamera, viewport } from "../view/viewport.js";
import { Crosshair } from "./crosshair.js";
import { ARROWS, takeKeys, ZOOM_KEYS } from "./gestures.js";

const TURN_PER_KEY = 0.06; // rad
const TURN_PER_CLICK = Math.PI / 12;
const ZOOM_STEP = 1.15;
const MARGIN = 12; // pixels between a crosshair and the edge of the view

const surface = element("view");
let mover = null; // the crosshair that moves a grip, as a dragging pointer does
let clicker = null; // the crosshair that clicks on the scene
let grip = 0; // the number of the grip that the mover is on
let isPulling = false;

const bounds = () => ({ left: MARGIN, top: MARGIN, right: viewport.width - MARGIN, bottom: viewport.height - MARGIN });

/** The eye, and the direction from it through a crosshair. */
function sightThrough({ point: [x, y] }) {
  const { camera, width, height } = viewport;
  return [camera.eye, lineOfSight(camera, [(2 * x) / width - 1, 1 - (2 * y) / height])];
}

/** What an arrow key, + or − does to the camera. */
function cameraAction(key, angle) {
  if (key in ARROWS) return () => moveCamera(-ARROWS[key][0] * angle, ARROWS[key][1] * angle);
  return key in ZOOM_KEYS ? () => moveCamera(0, 0, ZOOM_STEP ** ZOOM_KEYS[key]) : null;
}

function pull() {
  viewport.held ??= state.outline;
  isPulling = true;
  sendLatest("drag", [...sightThrough(mover), grip]);
}

function letGo() {
  if (!isPulling) return;
  isPulling = false;
  viewport.held = null;
  send("release");
  moveCamera(0, 0); // redraws the view, now framed for the new motion
}

function takeNextGrip() {
  letGo();
  grip = (grip + 1) % state.grips.length;
  placeViewCrosshairs();
}

function moverAction({ key }) {
  if (key !== "Shift") letGo(); // any other key may move the part or the camera
  return key === "Enter" ? takeNextGrip : cameraAction(key);
}

function clickerAction({ key }) {
  return key === "Enter" ? () => send("point", sightThrough(clicker)) : cameraAction(key);
}

/** Call this when the view has been drawn. */
export function placeViewCrosshairs() {
  if (!viewport.camera) return;
  const grips = state.grips ?? [];
  mover.offer(grips.length > 0);
  clicker.offer(Boolean(state.takesClicks));
  if (clicker.hasFocus) clicker.place();
  if (!mover.hasFocus || !grips.length) return;
  grip = Math.min(grip, grips.length - 1);
  const [x, y] = project(viewport.camera, grips[grip][1]);
  const end = [((1 + x) * viewport.width) / 2, ((1 - y) * viewport.height) / 2];
  if (!isPulling) mover.place(end);
  // A part follows only as far as it can, so its ring may be left behind the crosshair.
  mover.element.style.setProperty("--to-point", end.map((value, k) => `${value - mover.point[k]}px`).join(" "));
  const which = tr("Part {number} of {count}", { number: grip + 1, count: grips.length });
  mover.describe(isPulling && state.dragged ? state.dragged : which);
}

export function startViewKeys() {
  takeKeys(surface, ({ key }) => cameraAction(key, TURN_PER_KEY));
  for (const button of element("turning").querySelectorAll("button")) {
    button.onclick = cameraAction(button.value, TURN_PER_CLICK);
  }
  mover = new Crosshair(surface, {
    label: () => tr("Move a part to a new start"),
    hint: () =>
      state.grips?.length > 1
        ? tr("The arrow keys move it to a new start. Enter takes the next part.")
        : tr("The arrow keys move it to a new start."),
    bounds,
    moved: pull,
    action: moverAction,
  });
  mover.element.classList.add("on-part");
  mover.element.addEventListener("focus", placeViewCrosshairs);
  mover.element.addEventListener("blur", letGo);
  clicker = new Crosshair(surface, {
    label: () => tr("Choose a start in the view"),
    hint: () => tr("The arrow keys move the crosshair. Enter starts the motion from there."),
    bounds,
    moved() {},
    action: clickerAction,
  });
  clicker.element.addEventListener("focus", () => clicker.place());
}
