// Draws the dots and the vertical lines on a graph. Flot would make a path of each of thousands of dots.

import { cssColor, style } from "../link/state.js";
import { traceMarker } from "./markers.js";
import { shaded } from "../view/ramp.js";

const CROWD = 80; // when there are more dots than this, they are drawn smaller
const PALE = 75; // % of their colour that measured data keep, so that a curve over them stands out
const VERTICAL_WIDTH = 2; // CSS pixels
const ROUND_FROM = 2.5; // pixels of radius; a smaller dot can be a square
const LEAST_RADIUS = { speck: 0.75, dot: 1.5, marker: 2.4 }; // CSS pixels; a smaller marker would have no shape

/** Draw a dot for each point of a series that is within the axes. The context is in the canvas's own pixels. */
export function drawDots(
  context,
  pane,
  { table: { values, width }, column, axis, dotRadius, shaded: isShaded, beneath, pale, color, marker },
) {
  const { ratio, frame } = pane;
  const [across, up] = [frame.across, frame.axes[axis].limits];
  const shrinking = Math.min((CROWD / (values.length / width)) ** 0.25, 1);
  // Measured data stay wider than the curve over them, and a run's dots stay wider than those of other orbits.
  const standsOut = beneath || (!isShaded && pane.series.some((one) => one.shaded));
  const least = LEAST_RADIUS[marker.length ? "marker" : standsOut ? "dot" : "speck"];
  const radius = Math.max(ratio * frame.em * dotRadius * (isShaded ? 1 : shrinking), ratio * least);
  const side = Math.round(2 * radius);
  const paint = (ink) => (pale ? `color-mix(in srgb, ${cssColor(ink)} ${PALE}%, ${style.panel})` : cssColor(ink));
  let ink = null;
  for (let i = 0; i < values.length; i += width) {
    const [x, y] = [values[i + 1], values[i + column]];
    if (!(x >= across[0] && x <= across[1] && y >= up[0] && y <= up[1])) continue;
    const wanted = isShaded ? shaded(values[i]) : color;
    if (wanted !== ink) context.fillStyle = paint((ink = wanted));
    const [left, top] = [ratio * pane.x(x, across), ratio * pane.y(y, up)];
    if (radius < ROUND_FROM && !marker.length) {
      context.fillRect(Math.round(left - radius), Math.round(top - radius), side, side);
    } else {
      traceMarker(context, marker, left, top, radius);
      context.fill();
    }
  }
}

/** Draw a line from the foot of the plot to its top, at each of the series' points. */
export function drawVertical(context, pane, { table: { values, width }, color, dashes }) {
  const { ratio, frame } = pane;
  const { top, bottom, left, right } = frame.area;
  const pattern = dashes.length ? dashes.map((length) => VERTICAL_WIDTH * length) : [bottom - top];
  context.fillStyle = cssColor(color);
  for (let i = 0; i < values.length; i += width) {
    const x = pane.x(values[i + 1], frame.across);
    if (!(x >= left - 1 && x <= right + 1)) continue;
    for (let part = 0, y = top; y < bottom; y += pattern[part++ % pattern.length]) {
      const length = Math.min(pattern[part % pattern.length], bottom - y);
      if (part % 2 === 0)
        context.fillRect(ratio * (x - VERTICAL_WIDTH / 2), ratio * y, ratio * VERTICAL_WIDTH, ratio * length);
    }
  }
}
