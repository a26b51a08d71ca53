// A notebook page's connection to Python, by way of `widget.js`. It replaces `link/connection.js`, and has the same
// exports. `hosts/channel.py` is the other end.
//
// Python sends frames unasked, for as long as its credit lasts. The page renews that credit when half is used.

import { turnInterval } from "../link/loop.js";
import { listen, tellWidget } from "./parent.js";

const CREDIT_MS = 4000; // so many frames can pile up on a slow network, or be sent to a browser that has been closed
const SHORTEST_INTERVAL_MS = 1000 / 62; // a 144 Hz screen need not cost the kernel 144 frames a second
const PATIENCE_MS = 200; // a moving scene that has had no frame for this long asks for one

let listeners = null;
let connection = null; // a name for the present connection, or null while there is none
let isInSight = false;
let latest = null; // the message that brought the last frame
let renewAt = 0; // the number of the frame at which half the credit is used
let timer = null;

/** Send events, if there are any, with new credit. */
function sendEvents(events) {
  const interval = Math.max(turnInterval(), SHORTEST_INTERVAL_MS);
  const credit = Math.ceil(CREDIT_MS / interval);
  renewAt = latest.number + credit / 2;
  tellWidget({ kind: "events", events, isInSight, interval: interval / 1000, upTo: latest.number + credit });
}

/** Ask if a moving scene gets no frame, since one may have been dropped. A busy kernel is asked ever more rarely. */
function awaitFrame(patience = PATIENCE_MS) {
  clearTimeout(timer);
  if (!isInSight || !latest.isMoving) return;
  timer = setTimeout(() => {
    sendEvents([]);
    awaitFrame(2 * patience);
  }, patience);
}

export function post(text) {
  if (!connection) return;
  const { events } = JSON.parse(text);
  if (events.length || latest.number >= renewAt) sendEvents(events);
}

/** Have Python build the page afresh, at once or else when it is next in sight. */
export function reconnect() {
  clearTimeout(timer);
  connection = isInSight ? String(Math.random()) : null;
  if (!connection) return;
  [renewAt, latest] = [0, { number: 0, isMoving: false }];
  tellWidget({ kind: "open", connection });
  listeners.open();
}

function takeFrame(message) {
  if (message.connection !== connection) return;
  if (message.number !== latest.number + 1) return reconnect(); // each frame builds on the one before
  latest = message;
  awaitFrame();
  listeners.message(new TextDecoder().decode(message.data));
}

export function openConnection(given) {
  listeners = given;
  listen("frame", takeFrame);
  listen("lost", reconnect);
  listen("sight", (message) => {
    if (isInSight === message.isInSight) return;
    isInSight = message.isInSight;
    if (!connection) return reconnect();
    sendEvents([]);
    awaitFrame();
  });
  tellWidget({ kind: "ready" });
}
