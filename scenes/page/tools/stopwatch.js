// The stopwatch's buttons.

import { send } from "../link/messages.js";
import { element, state } from "../link/state.js";

/** Press "start", "lap" or "zero". Python is told the moment that was on the screen, since its clock may be a frame on. */
export const pressStopwatch = (button) => send("measure", ["press", button, state.t]);

export function startStopwatch() {
  for (const name of ["start", "lap", "zero"]) {
    const button = element(`stopwatch-${name}`);
    // Like a real one, it acts when it is pressed and not when it is let go. A click with no count came from a key.
    button.addEventListener("pointerdown", (event) => event.button || pressStopwatch(name));
    button.addEventListener("click", (event) => event.detail || pressStopwatch(name));
  }
}
