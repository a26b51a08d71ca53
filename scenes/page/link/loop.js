// Runs the page's loop before each repaint for as long as something is happening. A page at rest costs nothing.

const LINGER_MS = 1000; // the loop goes on for this long after the last thing that happened

let turn = null;
let isScheduled = false;
let lastTurn = 0; // ms, as is the next
let restsAt = 0;

function tick(now) {
  isScheduled = now < restsAt;
  if (isScheduled) requestAnimationFrame(tick);
  const elapsed = Math.max(Math.min(now - lastTurn, 100), 0);
  lastTurn = now;
  turn(now, elapsed);
}

/** Say that something has happened, which the next turn of the loop must attend to. */
export function wake() {
  restsAt = performance.now() + LINGER_MS;
  if (isScheduled || !turn) return;
  isScheduled = true;
  lastTurn = performance.now();
  requestAnimationFrame(tick);
}

/** From now on, call `each(now, elapsed)` in every turn. Both times are in ms. */
export function runLoop(each) {
  turn = each;
  wake();
}
