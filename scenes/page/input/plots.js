// The pointer on a section or a bifurcation diagram: a click picks a point, and a box or the wheel zooms.
// On the lab's graphs, a click goes to that moment, and a drag chooses the stretch of time.

import { panes } from "../graphs/panes.js";
import { send, sendLatest } from "../link/messages.js";
import { clamp } from "../view/vectors.js";
import { CLICK_SLIP, isZooming, scrolledPixels } from "./gestures.js";

const ZOOM_PER_PIXEL = 0.002; // the logarithm of the zoom for each pixel scrolled

/** The pointer's position in the pane's own pixels. These differ from the window's while a video shrinks the stage. */
function pointerIn({ box, width, height }, { clientX, clientY }) {
  const rectangle = box.getBoundingClientRect();
  return [
    ((clientX - rectangle.left) * width) / rectangle.width,
    ((clientY - rectangle.top) * height) / rectangle.height,
  ];
}

/** The nearest position that is inside the plot's axes. */
const insideAxes = ({ frame: { area } }, [x, y]) => [clamp(x, area.left, area.right), clamp(y, area.top, area.bottom)];

/** The range of the horizontal axis, and that of the vertical one. */
const shownRanges = ({ frame }) => [frame.across, frame.axes[0].limits];

/** The plotted values at a position in the pane. */
function valuesAt(pane, [x, y]) {
  const { area } = pane.frame;
  const [across, up] = shownRanges(pane);
  const along = ([low, high], share) => low + share * (high - low);
  return [
    along(across, (x - area.left) / (area.right - area.left)),
    along(up, (area.bottom - y) / (area.bottom - area.top)),
  ];
}

/** The ranges of a box with these corners. A horizontal drag keeps the whole height, and a vertical one the width. */
function ranges(pane, from, to) {
  const [a, b] = [valuesAt(pane, from), valuesAt(pane, to)];
  return shownRanges(pane).map((all, k) =>
    Math.abs(to[k] - from[k]) < 2 * CLICK_SLIP ? all : [a[k], b[k]].sort((p, q) => p - q),
  );
}

function listen(pane) {
  const { box, number } = pane;
  const band = box.querySelector(".band"); // the rectangle that shows the box being dragged
  let from = null; // where the pointer came down, while it is held
  const isOnPlot = (event) => {
    if (!box.matches(".pointable")) return false;
    const point = pointerIn(pane, event);
    return insideAxes(pane, point).every((coordinate, k) => coordinate === point[k]);
  };
  box.addEventListener("pointerdown", (event) => {
    // A stretch may begin at the very end of the axis, so it can be taken hold of from outside.
    const isTaken = isOnPlot(event) || (box.matches(".pointable") && pane.layout.ofLab);
    from = event.isPrimary && !event.button && isTaken ? insideAxes(pane, pointerIn(pane, event)) : null;
    if (from) box.setPointerCapture(event.pointerId);
  });
  box.addEventListener("pointermove", (event) => {
    if (!from) return;
    const to = insideAxes(pane, pointerIn(pane, event));
    band.hidden &&= Math.hypot(to[0] - from[0], pane.layout.ofLab ? 0 : to[1] - from[1]) < CLICK_SLIP;
    if (pane.layout.ofLab) [from[1], to[1]] = [pane.frame.area.top, pane.frame.area.bottom];
    const [left, top] = from.map((start, k) => `${Math.min(start, to[k])}px`);
    const [width, height] = from.map((start, k) => `${Math.abs(to[k] - start)}px`);
    Object.assign(band.style, { left, top, width, height });
  });
  box.addEventListener("pointerup", (event) => {
    if (!from) return;
    const to = insideAxes(pane, pointerIn(pane, event));
    if (pane.layout.ofLab) {
      if (band.hidden) send("go-to", valuesAt(pane, from)[0]);
      else if (Math.abs(to[0] - from[0]) >= CLICK_SLIP)
        send("stretch", [valuesAt(pane, from)[0], valuesAt(pane, to)[0]]);
    } else if (band.hidden) send("pick", [number, valuesAt(pane, from)]);
    else send("zoom", [number, ...ranges(pane, from, to)]);
  });
  box.addEventListener("lostpointercapture", () => {
    from = null;
    band.hidden = true;
  });
  const wheel = (event) => {
    if (!isOnPlot(event) || pane.layout.ofLab || !isZooming(event)) return;
    event.preventDefault();
    const scale = Math.exp(ZOOM_PER_PIXEL * scrolledPixels(event));
    const middle = valuesAt(pane, pointerIn(pane, event));
    const now = shownRanges(pane);
    sendLatest("zoom", [number, ...now.map((ends, k) => ends.map((end) => middle[k] + scale * (end - middle[k])))]);
  };
  box.addEventListener("wheel", wheel, { passive: false });
}

export const startPlots = () => panes.forEach(listen);
