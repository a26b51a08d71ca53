// Drops the points of a curve that nobody could see, since Flot's time goes with their number.

const TOLERANCE = 0.33; // pixels

/**
 * A series' points, with null for a gap. The scales are pixels for each unit.
 * From the last point kept, each later one narrows the fan of directions in which a line would pass close enough to all
 * of them. A point is kept when the next falls outside that fan, or turns back.
 */
export function thinned({ table: { values, width }, column }, xScale, yScale) {
  const points = [];
  let anchor = -1; // the last row kept
  let [least, most, heading, farthest] = [-Infinity, Infinity, null, 0];
  const keep = (row) => {
    if (row !== anchor) points.push([values[row + 1], values[row + column]]);
    [anchor, least, most, heading, farthest] = [row, -Infinity, Infinity, null, 0];
  };
  for (let i = 0; i < values.length; i += width) {
    if (!Number.isFinite(values[i + 1] + values[i + column])) {
      if (anchor >= 0) {
        keep(i - width);
        points.push(null);
      }
      anchor = -1;
    } else if (anchor < 0) {
      keep(i);
    } else {
      const dx = (values[i + 1] - values[anchor + 1]) * xScale;
      const dy = (values[i + column] - values[anchor + column]) * yScale;
      const distance = Math.sqrt(dx * dx + dy * dy);
      if (distance < 2 * TOLERANCE && !heading) continue;
      heading ??= [dx, dy];
      const angle = Math.atan2(heading[0] * dy - heading[1] * dx, heading[0] * dx + heading[1] * dy);
      if (angle < least || angle > most || distance < farthest) {
        keep(i - width);
        i -= width;
      } else {
        [least, most, farthest] = [
          Math.max(least, angle - TOLERANCE / distance),
          Math.min(most, angle + TOLERANCE / distance),
          distance,
        ];
      }
    }
  }
  if (anchor >= 0) keep(values.length - width);
  return points;
}
