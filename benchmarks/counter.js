// Counts frames in the same way for Precess and for stock VPython. `rendered` counts every render, `fresh` counts those
// that show new state from Python, and `firstAt` is the time (ms) at which something was first drawn.

window.counts = { rendered: 0, fresh: 0, firstAt: null };
let hasNewState = false;

// Both pages hand Python's changes to VPython's `handler`, and both begin a render by clearing.
let hooked = false;
function hook() {
  const { handler } = window;
  hooked = true;
  window.handler = (changes) => {
    hasNewState ||= changes.attrs?.length > 0 || changes.cmds?.length > 0;
    handler(changes);
  };
}

const { clear, drawElements } = WebGL2RenderingContext.prototype;
WebGL2RenderingContext.prototype.clear = function (mask) {
  if (!hooked && window.handler) hook();
  counts.rendered++;
  counts.fresh += hasNewState;
  hasNewState = false;
  clear.call(this, mask);
};
WebGL2RenderingContext.prototype.drawElements = function (...rest) {
  if (!counts.firstAt) requestAnimationFrame(() => (counts.firstAt ??= Date.now()));
  drawElements.apply(this, rest);
};
