// The socket to Python. It comes back by itself when it is lost.

import { element } from "./state.js";

const RETRY_MS = 600;
const ENDED = 4000; // the host's code for ending on purpose
const waiting = new Map(); // events not yet sent, in order
let socket = null;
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
  if (socket?.readyState === WebSocket.OPEN && (frame || events.length)) socket.send(JSON.stringify({ events, frame }));
}

/** Listeners for a connection's start, for each frame, and for its end, with whether the program has quit. */
export function connect(listeners) {
  socket = new WebSocket(`ws://${location.host}/socket`);
  socket.onopen = () => {
    waiting.clear();
    listeners.open();
    flush(true);
  };
  socket.onmessage = (message) => listeners.frame(JSON.parse(message.data));
  socket.onclose = async ({ code }) => {
    listeners.close(code === ENDED);
    await untilItAnswers();
    connect(listeners);
  };
}

/** Firefox waits up to a minute after sockets that fail, so no socket is tried until a plain request succeeds. */
async function untilItAnswers() {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    const response = await fetch("/", { method: "HEAD" }).catch(() => null);
    if (response?.ok) return;
  }
}

/** Start afresh, after an error that leaves this page's objects in doubt. */
export const reconnect = () => socket.close();
