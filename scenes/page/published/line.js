// The line to Python in a published page, where it runs in a worker. It takes the place of `link/line.js`.

import { openingFragment } from "../link/address.js";

const { worker } = window;
let ready = true; // frames that were on their way at a reconnection are for objects that are gone

export function post(text) {
  if (ready) worker.postMessage(text);
}

export function openLine(listeners) {
  worker.addEventListener("message", ({ data }) => {
    if (typeof data === "string" && ready) listeners.message(data);
    if (!data.open) return;
    ready = true;
    listeners.open();
  });
  worker.postMessage({ name: "fragment", data: openingFragment() });
  listeners.open();
}

/** Start afresh, after an error that leaves this page's objects in doubt. */
export function reconnect() {
  ready = false;
  worker.postMessage({ reconnect: true });
}
