// Draws a line on the screen as a ribbon of triangles, with soft edges.

import { thinned } from "../graphs/thinning.js";

const SHARP = 0.5; // at a turn whose cosine is below this, the ribbon is begun again, so that a cusp stays sharp

/** The unit vector from one point to another, or null if they coincide. */
function heading(from, to) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const length = Math.sqrt(dx * dx + dy * dy);
  return length > 1e-6 ? [dx / length, dy / length] : null;
}

/**
 * Add a ribbon through points that a lens has projected. Each also has a `halfWidth` in pixels and an `alpha`, and one
 * that is out of sight makes a gap. `roundness` shades the ribbon like a wire, and gives it a hard edge.
 */
export function ribbon(batch, points, color, roundness = 0) {
  let last = null; // the number of the previous rung's first vertex
  // A rung is a pair of vertices across the ribbon. Two triangles join it to the previous rung.
  const rung = ({ x, y, z, halfWidth, alpha }, [dx, dy], joined) => {
    const reach = halfWidth + (roundness ? 0 : 0.5);
    const first = batch.vertex(x - reach * dy, y + reach * dx, z, color, alpha, reach, halfWidth, roundness);
    batch.vertex(x + reach * dy, y - reach * dx, z, color, alpha, -reach, halfWidth, roundness);
    if (joined) {
      batch.triangle(last, last + 1, first);
      batch.triangle(first, last + 1, first + 1);
    }
    last = first;
  };
  let before = null; // the direction in which the line arrives at a point
  points.forEach((point, i) => {
    const next = points[i + 1];
    const after = next && heading(point, next); // null too if either is out of sight
    if (!after && next && Number.isFinite(point.x + next.x)) return; // the next point is in the same place
    const cosine = before && after ? before[0] * after[0] + before[1] * after[1] : -1;
    if (cosine > SHARP) {
      rung(point, [(before[0] + after[0]) / (1 + cosine), (before[1] + after[1]) / (1 + cosine)], true);
    } else {
      if (before) rung(point, before, true);
      if (after) rung(point, after, Boolean(before)); // the join fills the corner
    }
    before = after;
  });
}

/** The points of a line, without those that would make no visible difference. */
export function simplified(points) {
  const kept = thinned(
    points.length,
    (i) => points[i].x,
    (i) => points[i].y,
  );
  return kept.map((i) => points[i] ?? { x: NaN, y: NaN });
}
