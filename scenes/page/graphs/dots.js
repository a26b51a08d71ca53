// Draws the dots and the vertical lines on a graph. Flot would make a path of each of thousands of dots.

import { cssColor, style } from "../link/state.js";
import { shaded } from "../view/ramp.js";

const CROWD = 80; // when there are more dots than this, they are drawn smaller
const PALE = 68; // % of their colour that measured data keep, so that a curve over them stands out
const ROUND_FROM = 2.5; // pixels of radius; a smaller dot can be a square

/** Draw a dot for each point of a series that is within the axes. The context is in the canvas's own pixels. */
export function drawDots(
  context,
  pane,
  { table: { values, width }, column, axis, dotRadius, shaded: isShaded, beneath, color },
) {
  const { ratio, frame } = pane;
  const [across, up] = [frame.across, frame.axes[axis].limits];
  const shrinking = Math.min((CROWD / (values.length / width)) ** 0.25, 1);
  // Measured data stay wider than the curve over them.
  const radius = Math.max(ratio * frame.em * dotRadius * (isShaded ? 1 : shrinking), ratio * (beneath ? 1.5 : 0.75));
  const side = Math.round(2 * radius);
  const paint = (ink) => (beneath ? `color-mix(in srgb, ${cssColor(ink)} ${PALE}%, ${style.panel})` : cssColor(ink));
  let ink = null;
  for (let i = 0; i < values.length; i += width) {
    const [x, y] = [values[i + 1], values[i + column]];
    if (!(x >= across[0] && x <= across[1] && y >= up[0] && y <= up[1])) continue;
    const wanted = isShaded ? shaded(values[i]) : color;
    if (wanted !== ink) context.fillStyle = paint((ink = wanted));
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

/** Draw a line from the foot of the plot to its top, at each of the series' points. */
export function drawVertical(context, pane, { table: { values, width }, color }) {
  const { ratio, frame } = pane;
  const { top, bottom, left, right } = frame.area;
  context.fillStyle = cssColor(color);
  for (let i = 0; i < values.length; i += width) {
    const x = pane.x(values[i + 1], frame.across);
    if (x >= left - 1 && x <= right + 1)
      context.fillRect(ratio * (x - 1), ratio * top, 2 * ratio, ratio * (bottom - top));
  }
}
