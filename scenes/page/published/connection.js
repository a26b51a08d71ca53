// A published page's connection to Python, which runs in a worker. It replaces `link/connection.js`, and has the same
// exports.

import { isInSite, openingState } from "../homework/stores.js";
import { openingFragment } from "../link/address.js";
import { state } from "../link/state.js";

const { worker } = window;
let ready = true; // false during a reconnection, when any frame that arrives is for objects that are gone

state.language = { messages: window.earlyMessages }; // so that a refusal need not wait for Python

export function post(text) {
  if (ready) worker.postMessage(text);
}

export function openConnection(listeners) {
  worker.addEventListener("message", ({ data }) => {
    if (typeof data === "string" && ready) listeners.message(data);
    if (!data.open) return;
    ready = true;
    listeners.open();
  });
  // A course site knows the student's place. The fragment that this tab has kept may be another student's.
  worker.postMessage({ name: "fragment", data: isInSite ? "" : openingFragment() });
  worker.postMessage({ name: "stored", data: JSON.stringify(openingState()) });
  listeners.open();
}

/** Have Python build the page afresh, after an error that may have left its objects half made. */
export function reconnect() {
  ready = false;
  worker.postMessage({ reconnect: true });
}
