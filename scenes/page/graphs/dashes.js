// Cuts a line into dashes that stay on the same stretches of it while its old end is dropped.
//
// A canvas would measure its dashes from the line's first point, so they would crawl along a graph that scrolls.

const measured = new Map(); // by key: the `times` and `distances` of the line as it was last drawn

/**
 * The distance along a line to each of its points. `time(i)` rises along it, and `step(i)` is the length from the
 * point before. The first point keeps the distance that it had when the line of this key was last measured.
 */
export function distancesAlong(key, count, time, step) {
  const [times, distances] = [new Float64Array(count), new Float64Array(count)];
  const before = measured.get(key);
  let distance = before?.distances[before.times.indexOf(time(0))] ?? 0;
  for (let i = 0; i < count; i++) {
    const length = i ? step(i) : 0;
    if (Number.isFinite(length)) distance += length;
    times[i] = time(i);
    distances[i] = distance;
  }
  measured.set(key, { times, distances });
  return distances;
}

/**
 * Cut a line into dashes and gaps, in order. Each piece is {points, isDash}. `pattern` has their lengths in turn.
 * Each point has a `distance` along the line, or else is a break. `between(a, b, share)` makes a point on a segment.
 * Only the last `most` repeats of the pattern are cut, and any of the line before them is left solid.
 */
export function cut(points, pattern, between, most) {
  const period = pattern.reduce((total, length) => total + length);
  const end = points.findLast((point) => point?.distance !== undefined)?.distance;
  const pieces = [];
  let [last, part, boundary] = [null, 0, 0]; // the last point, the index in the pattern, and where that part ends
  for (const point of points) {
    if (point?.distance === undefined) {
      last = null;
      continue;
    }
    if (last) {
      while (boundary < point.distance) {
        const edge = between(last, point, (boundary - last.distance) / (point.distance - last.distance));
        pieces.at(-1).points.push(edge);
        part = (part + 1) % pattern.length;
        boundary += pattern[part];
        pieces.push({ points: [edge], isDash: part % 2 === 0 });
      }
      pieces.at(-1).points.push(point);
    } else {
      part = 0;
      boundary = period * Math.floor(Math.max(point.distance, end - most * period) / period) + pattern[0];
      while (boundary <= point.distance) boundary += pattern[(part = (part + 1) % pattern.length)];
      pieces.push({ points: [point], isDash: part % 2 === 0 });
    }
    last = point;
  }
  return pieces;
}
