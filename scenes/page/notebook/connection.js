// A notebook page's connection to Python, by way of `widget.js`. It replaces `link/connection.js`, and has the same
// exports. `hosts/channel.py` is the other end.
//
// The kernel may be far away, so a moving scene can have several requests for frames on their way at once.

const PATIENCE_MS = 25; // a moving scene that has waited this long for a frame sends another request
const MOST_REQUESTS = 4; // on their way at once; each delays the answer to a slider by the time for one frame
const LOST_AFTER_MS = 2000; // after this long without a frame, a request or its answer may have been dropped

let listeners = null;
let connection = null; // a name for the present connection, or null while there is none
let isInSight = false;
let frames = []; // those that have arrived, and that the page has not yet taken
let isWanted = false; // whether the page is waiting for a frame
let asked = 0; // the number of the latest request
let latest = null; // the message that brought the last frame
let timer = null;

/** Send a message to the widget, which passes on all that is for Python. */
export const tellWidget = (message, transfer = []) => parent.postMessage(message, "*", transfer);

/** Call `listener(message)` with each message of this kind that the widget or Python sends. */
export function listen(kind, listener) {
  addEventListener("message", ({ source, data }) => source === parent && data.kind === kind && listener(data));
}

/** Send events, and ask for a frame if the page wants one and can be seen. */
function request(events = [], silence = LOST_AFTER_MS) {
  const isAsking = isWanted && isInSight && !frames.length;
  if (isAsking) asked++;
  if (isAsking || events.length) tellWidget({ kind: "events", events, asked });
  clearTimeout(timer);
  if (!isAsking || !latest.isMoving) return;
  if (asked - latest.answered < MOST_REQUESTS) timer = setTimeout(request, PATIENCE_MS);
  else timer = setTimeout(request, silence, [], 2 * silence);
}

function deliver() {
  if (!isWanted || !frames.length) return;
  isWanted = false;
  listeners.message(frames.shift());
}

export function post(text) {
  if (!connection) return;
  const { events, frame } = JSON.parse(text);
  isWanted ||= frame;
  if (frame) request(events);
  else tellWidget({ kind: "events", events, asked });
  queueMicrotask(deliver); // the page first finishes with the frame that it has
}

/** Have Python build the page afresh, at once or else when it is next in sight. */
export function reconnect() {
  clearTimeout(timer);
  connection = isInSight ? String(Math.random()) : null;
  if (!connection) return;
  [frames, asked, latest] = [[], 0, { number: 0, answered: 0, isMoving: false }];
  tellWidget({ kind: "open", connection });
  listeners.open();
}

function takeFrame(message) {
  if (message.connection !== connection) return;
  if (message.number !== latest.number + 1) return reconnect(); // each frame builds on the one before
  latest = message;
  frames.push(new TextDecoder().decode(message.data));
  deliver();
}

export function openConnection(given) {
  listeners = given;
  listen("frame", takeFrame);
  listen("lost", reconnect);
  listen("sight", (message) => {
    isInSight = message.isInSight;
    if (connection) request();
    else reconnect();
  });
  tellWidget({ kind: "ready" });
}
