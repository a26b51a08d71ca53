// Queues the events that go to Python, and decodes the frames that come from it.

import { openConnection, post } from "./connection.js";
import { wake } from "./loop.js";
import { element } from "./state.js";
import { showText } from "./translation.js";

const waiting = new Map(); // events not yet sent, in order
let count = 0; // gives each event of `send` a key of its own

/** Dim the page and show over it the notice that `compose()` gives. Null removes the notice. */
export function notify(compose) {
  showText(element("notice"), compose);
  element("notice").hidden = !compose;
  document.body.classList.toggle("offline", Boolean(compose));
}

/** Queue an event. `value` may be a function, to be read when the event is sent. */
export function send(what, value = null) {
  waiting.set(`event ${count++}`, [what, value]);
  wake();
}

/** Queue an event in place of any waiting one of the same kind. Only a slider's latest value matters, for example. */
export function sendLatest(what, value, kind = what) {
  waiting.delete(kind);
  waiting.set(kind, [what, value]);
  wake();
}

/** Send what is queued, and if `frame` is true ask for the next frame. */
export function flush(frame) {
  const events = [...waiting.values()].map(([what, value]) => [what, typeof value === "function" ? value() : value]);
  waiting.clear();
  if (frame || events.length) post(JSON.stringify({ events, frame }));
}

/** Connect, and call the listeners `open()`, `frame(changes)` and `close(hasQuit)` as those things happen. */
export function connect({ open, frame, close }) {
  const begin = () => {
    waiting.clear();
    open();
    flush(true);
  };
  openConnection({ open: begin, message: (text) => frame(JSON.parse(text)), close });
}
