// Events for Python, and frames from it, over whatever line there is.

import { openLine, post } from "./line.js";
import { element } from "./state.js";

const waiting = new Map(); // events not yet sent, in order
let count = 0;

export function notify(text) {
  element("notice").textContent = text;
  element("notice").hidden = !text;
  document.body.classList.toggle("offline", Boolean(text));
}

/** Queue an event. `value` may be a function, to be read when the event is sent. */
export function send(what, value = null) {
  waiting.set(`event ${count++}`, [what, value]);
}

/** Queue an event that makes earlier ones of its kind pointless, as a slider's does. */
export function sendLatest(what, value) {
  waiting.delete(what);
  waiting.set(what, [what, value]);
}

/** Send what is queued, and if `frame` is true ask for the next frame. */
export function flush(frame) {
  const events = [...waiting.values()].map(([what, value]) => [what, typeof value === "function" ? value() : value]);
  waiting.clear();
  if (frame || events.length) post(JSON.stringify({ events, frame }));
}

/** Listeners for a connection's start, for each frame, and for its end, with whether the program has quit. */
export function connect({ open, frame, close }) {
  const begin = () => {
    waiting.clear();
    open();
    flush(true);
  };
  openLine({ open: begin, message: (text) => frame(JSON.parse(text)), close });
}
