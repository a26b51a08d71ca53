// Runs the page's loop before each repaint for as long as something is happening. A page at rest costs nothing.

const LINGER_MS = 1000; // the loop goes on for this long after the last thing that happened

let turn = null;
let isScheduled = false;
let lastTurn = 0; // ms, as is the next
let restsAt = 0;
let meanInterval = 1000 / 60;

function tick(now) {
  isScheduled = now < restsAt;
  if (isScheduled) requestAnimationFrame(tick);
  const elapsed = Math.max(Math.min(now - lastTurn, 100), 0);
  lastTurn = now;
  meanInterval += (elapsed - meanInterval) / 30;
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

/** The time (ms) from one turn to the next, as a mean over the last few dozen. */
export const turnInterval = () => meanInterval;

/** From now on, call `each(now, elapsed)` in every turn. Both times are in ms. */
export function runLoop(each) {
  turn = each;
  wake();
}
