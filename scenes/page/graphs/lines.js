// Works out how a curve of a graph is drawn: its width, its dashes, and where its markers go.

import { cut, distancesAlong } from "./dashes.js";
import { thinned } from "./thinning.js";

const WIDTH = { usual: 0.14, overData: 0.1, besideKept: 0.11, thin: 1 / 16 }; // ems
const CROWD = { usual: 600, overData: 1500 }; // points; a curve with more would be a solid band at its usual width
// A curve has no room for dashes if its turns of this height are so close (ems). The two limits keep it from flickering.
const DENSE = { becomes: 0.4, stays: 0.5, height: 0.5 };
const MOST_REPEATS = 1500; // of a pattern along one curve
const PIECES_IN_PATH = 24; // dashes and gaps; a canvas fills several short paths faster than one long one
const MARKERS_ALONG = 4; // across a graph whose curves have them, there are from this many to twice as many

const dense = new Set(); // the keys of the curves that were dense when they were last drawn

const between = (a, b, share) => ({ x: a.x + share * (b.x - a.x), y: a.y + share * (b.y - a.y) });

/** Whether a curve goes up and down so often that its strokes run together. */
function isDense(key, points, em) {
  const shown = points.filter(Boolean);
  let [turns, sense, extreme] = [0, 1, shown[0]?.y];
  for (const { y } of shown) {
    const isTurn = sense * (extreme - y) > DENSE.height * em;
    if (isTurn) [turns, sense] = [turns + 1, -sense];
    if (isTurn || sense * (y - extreme) > 0) extreme = y;
  }
  const spacing = turns > 8 ? Math.abs(shown.at(-1).x - shown[0].x) / turns : Infinity;
  dense[spacing < em * (dense.has(key) ? DENSE.stays : DENSE.becomes) ? "add" : "delete"](key);
  return dense.has(key);
}

/**
 * The rows at which a curve's marker is repeated. They are at fixed times, so each stays on its point of the curve.
 * `span` is the time that the graph covers. Each of `count` curves has its own part of the interval, and takes
 * the row of least `rank` there.
 */
function markedRows(rows, time, span, number, count, rank) {
  const interval = 2 ** Math.floor(Math.log2(span / MARKERS_ALONG));
  const best = new Map(); // a row for each interval
  for (let row = 0; row < rows && interval > 0; row++) {
    const part = Math.floor((count * time(row)) / interval);
    const isWhole = (part * interval) / count >= time(0) && ((part + 1) * interval) / count <= time(rows - 1);
    if (part % count === number && isWhole && !(rank(best.get(part)) <= rank(row))) best.set(part, row);
  }
  return [...best.values()];
}

/**
 * One of a pane's `curves`, in CSS pixels. It has `paths` with null for each gap, a `width`, the `ends` that get large
 * markers, and the points `marked` with small ones. Those are for a curve on which dashes cannot be read, because it is
 * dense or may retrace itself.
 */
export function laidOut(pane, curve, curves) {
  const { em, area, axes, across, sliding } = pane.frame;
  const { table, column, dashes, dotted } = curve;
  const { values, width } = table;
  const [rows, key, { limits }] = [values.length / width, `${curve.feed} ${column}`, axes[curve.axis]];
  const [xs, ys] = [new Float64Array(rows), new Float64Array(rows)];
  const [x0, y0] = [across[0], limits[0]];
  const xScale = (area.right - area.left) / (across[1] - x0);
  const yScale = (area.bottom - area.top) / (limits[1] - y0);
  for (let row = 0; row < rows; row++) {
    xs[row] = area.left + xScale * (values[row * width + 1] - x0);
    ys[row] = area.bottom - yScale * (values[row * width + column] - y0);
  }
  const time = (row) => values[row * width];
  const at = (row) => ({ x: xs[row], y: ys[row] });
  const kept = thinned(
    rows,
    (row) => xs[row],
    (row) => ys[row],
  );
  const points = kept.map((row) => (row === null ? null : at(row)));
  const ends = { all: points, last: points.slice(-1) }[dotted]?.filter(Boolean) ?? [];
  const kind = pane.series.some((one) => one.beneath) ? "overData" : "usual";
  const ifCrowded = curves.some((one) => one.faint) ? "besideKept" : "thin";
  const lineWidth = em * WIDTH[curve.faint ? "thin" : points.length > CROWD[kind] ? ifCrowded : kind];
  const isTooDense = curves.length > 1 && sliding && isDense(key, points, em);

  let marked = [];
  if (dotted === "last" && rows > 1 && curves.length > 1 && (isTooDense || !sliding)) {
    const own = curves.filter((one) => one.dotted);
    const rank = isTooDense ? (row) => ys[row] : (row) => row; // on a dense curve, a peak stands out
    const filled = sliding ? (xs[rows - 1] - xs[0]) / (area.right - area.left) : 1;
    const span = (time(rows - 1) - time(0)) / filled;
    if (isTooDense || own.length > 1)
      marked = markedRows(rows, time, span, own.indexOf(curve), Math.max(own.length, 3), rank).map(at);
  }
  const line = { paths: [points], width: lineWidth, ends, marked };
  if (!dashes.length || isTooDense) return line;

  const step = (row) => Math.sqrt((xs[row] - xs[row - 1]) ** 2 + (ys[row] - ys[row - 1]) ** 2);
  const distances = distancesAlong(key, rows, time, step);
  // A straight line has no times, so it is measured from x = 0. Its dashes then stay put when its ends move.
  const start = rows === 2 ? (xScale * values[1] * step(1)) / (xs[1] - xs[0]) : 0;
  kept.forEach((row, i) => points[i] && (points[i].distance = (Number.isFinite(start) ? start : 0) + distances[row]));
  const pattern = dashes.map((length) => length * em * WIDTH.usual);
  const paths = [];
  cut(points, pattern, between, MOST_REPEATS).forEach((piece, i) => {
    if (i % PIECES_IN_PATH === 0) paths.push([]);
    if (piece.isDash) paths.at(-1).push(...piece.points, null);
  });
  return { ...line, paths };
}
