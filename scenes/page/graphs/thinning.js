// Drops the points of a curve that nobody could see, since the time to draw a curve grows with their number.

const TOLERANCE = 0.33; // pixels

/**
 * The indices of the points to keep, with null for a gap. `x` and `y` give a point's place in pixels.
 * From the last point kept, each later one narrows the fan of directions in which a line would pass close enough to all
 * of them. A point is kept when the next falls outside that fan, or turns back.
 */
export function thinned(count, x, y) {
  const kept = [];
  let anchor = -1; // the last point kept
  let [least, most, heading, farthest] = [-Infinity, Infinity, null, 0];
  const keep = (point) => {
    if (point !== anchor) kept.push(point);
    [anchor, least, most, heading, farthest] = [point, -Infinity, Infinity, null, 0];
  };
  for (let i = 0; i < count; i++) {
    if (!Number.isFinite(x(i) + y(i))) {
      if (anchor >= 0) {
        keep(i - 1);
        kept.push(null);
      }
      anchor = -1;
    } else if (anchor < 0) {
      keep(i);
    } else {
      const dx = x(i) - x(anchor);
      const dy = y(i) - y(anchor);
      const distance = Math.sqrt(dx * dx + dy * dy);
      if (distance < 2 * TOLERANCE && !heading) continue;
      heading ??= [dx, dy];
      const angle = Math.atan2(heading[0] * dy - heading[1] * dx, heading[0] * dx + heading[1] * dy);
      if (angle < least || angle > most || distance < farthest) {
        keep(--i);
      } else {
        least = Math.max(least, angle - TOLERANCE / distance);
        most = Math.min(most, angle + TOLERANCE / distance);
        farthest = distance;
      }
    }
  }
  if (anchor >= 0) keep(count - 1);
  return kept;
}
