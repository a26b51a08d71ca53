// Thousands of dots on a graph. Flot would make a path of each.

import { cssColor } from "../link/state.js";
import { shaded } from "../view/ramp.js";

const CROWD = 80; // dots, beyond which they are drawn smaller
const ROUND_FROM = 2.5; // pixels of radius; a smaller dot can be a square

/** In the canvas's own pixels. A series with a `ramp` has each dot's shade where others have the time. */
export function drawDots(context, pane, { table: { values, width }, column, axis, dots, ramp, color }) {
  const { ratio, frame } = pane;
  const [across, up] = [frame.across, frame.axes[axis].limits];
  const thinning = Math.min((CROWD / (values.length / width)) ** 0.25, 1);
  const radius = Math.max(ratio * frame.em * dots * (ramp ? 1 : thinning), ratio * 0.75);
  const side = Math.round(2 * radius);
  let ink = null;
  for (let i = 0; i < values.length; i += width) {
    const [x, y] = [values[i + 1], values[i + column]];
    if (!(x >= across[0] && x <= across[1] && y >= up[0] && y <= up[1])) continue;
    const wanted = ramp ? shaded(values[i]) : color;
    if (wanted !== ink) context.fillStyle = cssColor((ink = wanted));
    const [left, top] = [ratio * pane.x(x, across), ratio * pane.y(y, up)];
    if (radius < ROUND_FROM) {
      context.fillRect(Math.round(left - radius), Math.round(top - radius), side, side);
    } else {
      context.beginPath();
      context.arc(left, top, radius, 0, 2 * Math.PI);
      context.fill();
    }
  }
}

/** A line from the foot of the plot to its top, at the series' one point. */
export function drawUpright(context, pane, { table: { values }, color }) {
  const { ratio, frame } = pane;
  const { top, bottom, left, right } = frame.area;
  const x = pane.x(values[1], frame.across);
  context.fillStyle = cssColor(color);
  if (x >= left - 1 && x <= right + 1)
    context.fillRect(ratio * (x - 1), ratio * top, 2 * ratio, ratio * (bottom - top));
}
