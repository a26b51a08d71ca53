// The pointer on a section or a bifurcation diagram: a click picks a point, and a box or the wheel zooms.
// On the lab's graphs, a click goes to that moment, and a drag chooses the stretch of time.

import { panes } from "../graphs/panes.js";
import { send, sendLatest } from "../link/messages.js";
import { state } from "../link/state.js";
import { clamp } from "../view/vectors.js";
import { CLICK_SLIP, isZooming, scrolledPixels } from "./gestures.js";

const ZOOM_PER_PIXEL = 0.002; // the logarithm of the zoom for each pixel scrolled
const ZOOM_PER_CLICK = 3;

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
export const shownRanges = ({ frame }) => [frame.across, frame.axes[0].limits];

/** The plotted values at a position in the pane. */
export function valuesAt(pane, [x, y]) {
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

/** Multiply the plot's ranges by `scale`, keeping the values at one position where they are. */
export function zoomAbout(pane, position, scale) {
  const middle = valuesAt(pane, position);
  const zoomed = shownRanges(pane).map((ends, k) => ends.map((end) => middle[k] + scale * (end - middle[k])));
  sendLatest("zoom", [pane.number, ...zoomed]);
}

/** Pick the point at a position, or on the lab's graphs go to that moment. */
export function choosePoint(pane, position) {
  if (pane.layout.ofLab) send("go-to", valuesAt(pane, position)[0]);
  else send("pick", [pane.number, valuesAt(pane, position)]);
}

/** Zoom to the box between two corners, or on the lab's graphs choose that stretch of time. */
export function chooseBox(pane, from, to) {
  if (!pane.layout.ofLab) send("zoom", [pane.number, ...ranges(pane, from, to)]);
  else if (Math.abs(to[0] - from[0]) >= CLICK_SLIP) send("stretch", [valuesAt(pane, from)[0], valuesAt(pane, to)[0]]);
}

/** Put the band between two corners. On the lab's graphs it has the whole height. */
export function showBand({ box, layout, frame: { area } }, from, to) {
  if (layout.ofLab)
    [from, to] = [
      [from[0], area.top],
      [to[0], area.bottom],
    ];
  const [left, top] = from.map((start, k) => `${Math.min(start, to[k])}px`);
  const [width, height] = from.map((start, k) => `${Math.abs(to[k] - start)}px`);
  Object.assign(box.querySelector(".band").style, { left, top, width, height });
}

/** Whether the Compare tab's box is ticked that makes a click zoom in, for someone who cannot drag. */
const clickZooms = (pane) => state.clickZooms && !pane.layout.ofLab && !state.withheld?.includes("compare");

function listen(pane) {
  const { box } = pane;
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
    showBand(pane, from, to);
  });
  box.addEventListener("pointerup", (event) => {
    if (!from) return;
    const to = insideAxes(pane, pointerIn(pane, event));
    if (!band.hidden) chooseBox(pane, from, to);
    else if (clickZooms(pane)) zoomAbout(pane, from, 1 / ZOOM_PER_CLICK);
    else choosePoint(pane, from);
  });
  box.addEventListener("lostpointercapture", () => {
    from = null;
    band.hidden = true;
  });
  const wheel = (event) => {
    if (!isOnPlot(event) || pane.layout.ofLab || !isZooming(event)) return;
    event.preventDefault();
    zoomAbout(pane, pointerIn(pane, event), Math.exp(ZOOM_PER_PIXEL * scrolledPixels(event)));
  };
  box.addEventListener("wheel", wheel, { passive: false });
}

export const startPlots = () => panes.forEach(listen);
