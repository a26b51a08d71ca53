// The pointer on a section or a bifurcation diagram: a click picks a point, and a box or the wheel zooms.

import { panes } from "../graphs/panes.js";
import { send, sendLatest } from "../link/messages.js";
import { clamp } from "../view/vectors.js";

const SLIP = 6; // pixels that a click may wander without becoming a drag
const WHEEL = 0.002; // zoom for each pixel scrolled

/** In the pane's own pixels, which a picture's stage may have shrunk. */
function place({ box, width, height }, { clientX, clientY }) {
  const rectangle = box.getBoundingClientRect();
  return [
    ((clientX - rectangle.left) * width) / rectangle.width,
    ((clientY - rectangle.top) * height) / rectangle.height,
  ];
}

const within = ({ frame: { area } }, [x, y]) => [clamp(x, area.left, area.right), clamp(y, area.top, area.bottom)];

function values({ frame: { area, across, axes } }, [x, y]) {
  const along = ([low, high], share) => low + share * (high - low);
  return [
    along(across, (x - area.left) / (area.right - area.left)),
    along(axes[0].limits, (area.bottom - y) / (area.bottom - area.top)),
  ];
}

/** The ranges between two corners. A flat drag keeps the whole height, and an upright one the whole width. */
function ranges(pane, from, to) {
  const [a, b] = [values(pane, from), values(pane, to)];
  const whole = [pane.frame.across, pane.frame.axes[0].limits];
  return whole.map((all, k) => (Math.abs(to[k] - from[k]) < 2 * SLIP ? all : [a[k], b[k]].sort((p, q) => p - q)));
}

function listen(pane) {
  const { box, number } = pane;
  const band = box.querySelector(".band");
  let from = null;
  const isOnPlot = (event) =>
    box.matches(".pointable") && String(place(pane, event)) === String(within(pane, place(pane, event)));
  box.addEventListener("pointerdown", (event) => {
    from = event.isPrimary && !event.button && isOnPlot(event) ? place(pane, event) : null;
    if (from) box.setPointerCapture(event.pointerId);
  });
  box.addEventListener("pointermove", (event) => {
    if (!from) return;
    const to = within(pane, place(pane, event));
    const [left, top] = from.map((start, k) => `${Math.min(start, to[k])}px`);
    const [width, height] = from.map((start, k) => `${Math.abs(to[k] - start)}px`);
    Object.assign(band.style, { left, top, width, height });
    band.hidden &&= Math.hypot(to[0] - from[0], to[1] - from[1]) < SLIP;
  });
  box.addEventListener("pointerup", (event) => {
    if (from && band.hidden) send("pick", [number, values(pane, from)]);
    else if (from) send("zoom", [number, ...ranges(pane, from, within(pane, place(pane, event)))]);
  });
  box.addEventListener("lostpointercapture", () => ([from, band.hidden] = [null, true]));
  const wheel = (event) => {
    if (!isOnPlot(event)) return;
    event.preventDefault();
    const scale = Math.exp(WHEEL * clamp(event.deltaY * [1, 40, 400][event.deltaMode], -240, 240));
    const [middle, now] = [values(pane, place(pane, event)), [pane.frame.across, pane.frame.axes[0].limits]];
    sendLatest("zoom", [number, ...now.map((ends, k) => ends.map((end) => middle[k] + scale * (end - middle[k])))]);
  };
  box.addEventListener("wheel", wheel, { passive: false });
}

export const startPlots = () => panes.forEach(listen);
