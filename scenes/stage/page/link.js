// The socket to Python. It comes back by itself when it is lost.

import { element } from "./state.js";

const RETRY_MS = 600;
const waiting = new Map(); // events not yet sent, in order
let socket = null;
let count = 0;
let quitting = false;

export function notify(text) {
  element("notice").textContent = text;
  element("notice").hidden = !text;
  document.body.classList.toggle("offline", Boolean(text));
}

/** Queue an event. `value` may be a function, to be read when the event is sent. */
export function send(what, value = null) {
  waiting.set(`event ${count++}`, [what, value]);
  quitting ||= what === "quit";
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

export function connect(onOpen, onFrame) {
  socket = new WebSocket(`ws://${location.host}/socket`);
  socket.onopen = () => {
    quitting = false;
    waiting.clear();
    onOpen();
    flush(true);
  };
  socket.onmessage = (message) => onFrame(JSON.parse(message.data));
  socket.onclose = () => {
    notify(
      quitting
        ? "Precess has quit. You can close this tab."
        : "The connection to Precess is lost. Reconnecting… If the program has ended, start it again.",
    );
    setTimeout(connect, RETRY_MS, onOpen, onFrame);
  };
}

/** Start afresh, after an error that leaves this page's objects in doubt. */
export const reconnect = () => socket.close();
