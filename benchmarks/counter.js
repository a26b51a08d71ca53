// Counts renders, and those that show new state, in the same way for Precess and for stock VPython.

window.counts = { rendered: 0, fresh: 0, firstAt: null };
let told = false;

// Both pages hand Python's changes to VPython's `handler`, and both begin a render by clearing.
let hooked = false;
function hook() {
  const { handler } = window;
  hooked = true;
  window.handler = (changes) => {
    told ||= changes.attrs?.length > 0 || changes.cmds?.length > 0;
    handler(changes);
  };
}

const { clear, drawElements } = WebGL2RenderingContext.prototype;
WebGL2RenderingContext.prototype.clear = function (mask) {
  if (!hooked && window.handler) hook();
  counts.rendered++;
  counts.fresh += told;
  told = false;
  clear.call(this, mask);
};
WebGL2RenderingContext.prototype.drawElements = function (...rest) {
  if (!counts.firstAt) requestAnimationFrame(() => (counts.firstAt ??= Date.now()));
  drawElements.apply(this, rest);
};
