// Draws the shapes that tell series apart. `scenes/declare/line_styles.py` gives their corners.

import { cssColor, style } from "../link/state.js";

const KEY = { width: 0.12, radius: 0.24 }; // ems, of the line and the marker in a sample beside an axis

/** Begin a path that is a marker. One with no corners is a circle. */
export function traceMarker(context, corners, x, y, radius) {
  context.beginPath();
  if (!corners.length) context.arc(x, y, radius, 0, 2 * Math.PI);
  for (const [across, up] of corners) context.lineTo(x + radius * across, y - radius * up);
  context.closePath();
}

/** Draw a series' marker at each of these points of the pane, with a border that sets it off from the curves. */
export function drawMarkers(context, { ratio, frame }, { marker, color }, points, radius) {
  const { left, right, top, bottom } = frame.area;
  context.save();
  Object.assign(context, { fillStyle: cssColor(color), strokeStyle: style.panel, lineWidth: 2.4 * ratio });
  for (const { x, y } of points) {
    if (!(x >= left - 1 && x <= right + 1 && y >= top - 1 && y <= bottom + 1)) continue;
    traceMarker(context, marker, ratio * x, ratio * y, ratio * frame.em * radius);
    context.stroke();
    context.fill();
  }
  context.restore();
}

/**
 * Where a graph has two vertical axes, show a sample of each curve by its own axis, as in the legend. The axes are
 * staggered, so there is room below the left one's numbers and above the right one's.
 */
export function drawAxisKeys(context, pane) {
  const { area, axes, em } = pane.frame;
  if (axes.length < 2) return;
  context.save();
  context.scale(pane.ratio, pane.ratio);
  axes.forEach(({ marks, limits }, axis) => {
    const own = pane.series.filter((one) => one.axis === axis && one.dotted);
    const [from, to] = axis ? [area.right + 0.3 * em, pane.width] : [area.left - 2.3 * em, area.left - 0.3 * em];
    const [away, edge] = axis ? [-1, 0] : [1, area.bottom + 0.4 * em];
    const start = pane.y(marks.at(axis ? -1 : 0).value, limits) + away * 0.6 * em;
    const pitch = Math.min(0.9 * em, Math.abs(edge - start) / own.length);
    const radius = Math.min(KEY.radius * em, 0.45 * pitch);
    own.forEach(({ marker, color, dashes }, k) => {
      const [x, y] = [Math.min(to, from + 2 * em) - 1.4 * radius, start + away * (k + 0.5) * pitch];
      Object.assign(context, { fillStyle: cssColor(color), strokeStyle: cssColor(color), lineWidth: KEY.width * em });
      context.setLineDash(dashes.map((length) => length * KEY.width * em));
      context.beginPath();
      context.moveTo(from, y);
      context.lineTo(x, y);
      context.stroke();
      traceMarker(context, marker, x, y, radius);
      context.fill();
    });
  });
  context.restore();
}
