// Reads gamepads. Sticks count only on the standard layout, since on others an axis may be a trigger resting at −1.

import { wake } from "../link/loop.js";
import { send } from "../link/messages.js";
import { moveCamera } from "../view/viewport.js";

const DEAD_ZONE = 0.2; // worn sticks do not centre
// The command that each button sends, and its value.
const BUTTONS = {
  0: ["run"], // A
  1: ["reset"], // B
  2: ["step", -1], // X
  3: ["step", 1], // Y
  4: ["click", -1], // the shoulders
  5: ["click", 1],
  14: ["click", -1], // left and right on the pad
  15: ["click", 1],
};
let held = new Set(); // the buttons that were down at the last poll

/** The connected gamepads. There are none if this page is in a frame whose site forbids them. */
function gamepads() {
  try {
    return [...navigator.getGamepads()].filter(Boolean);
  } catch {
    return [];
  }
}

/** Act on the sticks and on newly pressed buttons. `elapsed` is the time (ms) since the last call. */
export function pollGamepads(elapsed) {
  const connected = gamepads();
  if (connected.length) wake(); // a gamepad gives no events, so the loop must go on looking
  // With a projector window open, both windows see the gamepad. Only one may answer.
  const pads = document.hasFocus() ? connected : [];
  const pressed = new Set();
  for (const pad of pads) {
    const travel = (value = 0) => (Math.sign(value) * Math.max(Math.abs(value) - DEAD_ZONE, 0) * elapsed) / 400;
    const [x, y, zoom] = [0, 1, 3].map((axis) => travel(pad.axes[axis]));
    if (pad.mapping === "standard" && (x || y || zoom)) moveCamera(-x, y, Math.exp(-zoom / 2));
    for (const button of Object.keys(BUTTONS)) if (pad.buttons[button]?.pressed) pressed.add(button);
  }
  for (const button of pressed) if (!held.has(button)) send(...BUTTONS[button]);
  held = pressed;
}
