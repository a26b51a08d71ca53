// Counts the screen's frames that show a new render, in the same way for Precess and for stock VPython.

window.counts = { rendered: 0, fresh: 0, firstAt: null };
let [told, rendered, fresh] = [false, false, false];

// Both pages hand Python's changes to VPython's `handler`, and both begin a render by clearing.
addEventListener("DOMContentLoaded", () => {
  const { handler } = window;
  window.handler = (changes) => {
    told ||= changes.attrs?.length > 0 || changes.cmds?.length > 0;
    handler(changes);
  };
});

const { clear, drawElements } = WebGL2RenderingContext.prototype;
WebGL2RenderingContext.prototype.clear = function (mask) {
  [rendered, fresh, told] = [true, fresh || told, false];
  clear.call(this, mask);
};
let drawn = false;
WebGL2RenderingContext.prototype.drawElements = function (...rest) {
  drawn = true;
  drawElements.apply(this, rest);
};

function count() {
  counts.rendered += rendered;
  counts.fresh += fresh;
  if (drawn) counts.firstAt ??= Date.now();
  rendered = fresh = false;
  requestAnimationFrame(count);
}
requestAnimationFrame(count);
