// A notebook page's connection to Python, by way of `widget.js`. It replaces `link/connection.js`, and has the same
// exports. `hosts/channel.py` is the other end.
//
// The kernel may be far away, so a moving scene can have several requests for frames on their way at once.

import { listen, tellWidget } from "./parent.js";

const PATIENCE_MS = 25; // a moving scene that has waited this long for a frame sends another request
const MOST_REQUESTS = 4; // on their way at once; each delays the answer to a slider by the time for one frame
const LOST_AFTER_MS = 2000; // after this long without a frame, a request or its answer may have been dropped

let listeners = null;
let connection = null; // a name for the present connection, or null while there is none
let isInSight = false;
let asked = 0; // the number of the latest request
let latest = null; // the message that brought the last frame
let timer = null;

const sendEvents = (events) => tellWidget({ kind: "events", events, asked, isInSight });
const hasRoom = () => asked - latest.answered < MOST_REQUESTS;

/** Ask again if a moving scene gets no frame: soon if there is room for a request, and else ever more rarely. */
function awaitFrame(silence = LOST_AFTER_MS) {
  clearTimeout(timer);
  if (!isInSight || !latest.isMoving) return;
  const askAgain = () => {
    asked++;
    sendEvents([]);
    awaitFrame(asked - latest.answered > MOST_REQUESTS ? 2 * silence : silence);
  };
  timer = setTimeout(askAgain, hasRoom() ? PATIENCE_MS : silence);
}

export function post(text) {
  if (!connection) return;
  const { events, frame } = JSON.parse(text);
  const isAsking = frame && hasRoom();
  if (isAsking) asked++;
  if (isAsking || events.length) sendEvents(events);
  if (frame) awaitFrame();
}

/** Have Python build the page afresh, at once or else when it is next in sight. */
export function reconnect() {
  clearTimeout(timer);
  connection = isInSight ? String(Math.random()) : null;
  if (!connection) return;
  [asked, latest] = [0, { number: 0, answered: 0, isMoving: false }];
  tellWidget({ kind: "open", connection });
  listeners.open();
}

function takeFrame(message) {
  if (message.connection !== connection) return;
  if (message.number !== latest.number + 1) return reconnect(); // each frame builds on the one before
  latest = message;
  clearTimeout(timer);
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
