// Where a graph's axes, ticks and titles go, so that each axis has three labels at least and none touches another.

import { marksAt, range, ticks } from "./axes.js";
import { cssColor, style } from "../link/state.js";
import { clamp } from "../view/vectors.js";

const SMALLEST_FONT = 16; // pixels
const LAB_MARGIN = 4.8; // ems; both of the lab's graphs have this much for their labels, so their time axes line up
const STAGGER = [0.6, 0.8]; // the share of the height that each of two axes takes, so that curves in phase differ

/**
 * A range that holds one column of every series, or else each series' own y, and also the values in `includes`. It
 * leaves out whatever is not `within` two limits.
 */
function extent(series, column, includes = [], within = null) {
  let [low, high] = [Math.min(...includes), Math.max(...includes)];
  for (const one of series.filter(({ vertical }) => !vertical)) {
    const { values, width } = one.table;
    for (let i = column ?? one.column; i < values.length; i += width) {
      if (values[i] < low) low = values[i];
      if (values[i] > high) high = values[i];
    }
  }
  return within ? range(Math.max(low, within[0]), Math.min(high, within[1])) : range(low, high);
}

const span = ([low, high]) => high - low;
const widened = ([low, high], size) => [(low + high - size) / 2, (low + high + size) / 2];

/** The range, ticks and width of one of `count` vertical axes. Two axes each take only a part of the height. */
function verticalAxis({ limits: own, ink }, number, count, height, em, measure) {
  const share = count > 1 ? clamp((4.4 * em) / height, ...STAGGER) : 1;
  const { step, legible } = ticks(own, share * height, Math.max(1.6 * em, height / 10), () => 0.98 * em);
  const marks = marksAt(own, step);
  const spare = span(own) * (1 / share - 1);
  const limits = number ? [own[0], own[1] + spare] : [own[0] - spare, own[1]];
  const widest = Math.max(...marks.map(({ text }) => measure(text)));
  return { limits, marks, legible, ink, width: em * (Math.ceil(widest / em) + 0.4) };
}

/** The frame in type of `em` pixels, with the x title either beside the labels or in a row of its own. */
function frameWith(pane, data, em, titleRow) {
  const { context, width, height } = pane;
  context.font = `${em}px ${style.family}`;
  const measure = (text) => context.measureText(text).width;
  const area = { top: 0.55 * em, bottom: height - (titleRow ? 2.75 : 1.6) * em };
  const tall = area.bottom - area.top;
  const axes = data.axes.map((axis, number) => {
    const least = data.equal ? (span(data.across) * tall) / (width - 5.5 * em) : 0;
    const limits = span(axis.limits) < least ? widened(axis.limits, least) : axis.limits;
    return verticalAxis({ ...axis, limits }, number, data.axes.length, tall, em, measure);
  });
  area.left = Math.max(axes[0].width + 0.3 * em, (data.ofLab ? LAB_MARGIN : 2.4) * em);
  area.right = width - (axes[1]?.width ?? 0) - 0.3 * em;
  const wide = area.right - area.left;
  const across = data.equal ? widened(data.across, (span(axes[0].limits) * wide) / tall) : data.across;
  const end = titleRow ? width : width - measure(data.title) - 0.5 * em; // where the room for labels ends
  const labelled = clamp(end - 1.5 * em - area.left, 1, wide);
  const shown = [across[0], across[0] + (span(across) * labelled) / wide];
  const { step, legible } = ticks(shown, labelled, 3.6 * em, (text) => measure(text) + 0.45 * em, data.sliding);
  const allLegible = legible && tall > 0 && axes.every((axis) => axis.legible);
  return { em, area, axes, across, step, end, titleRow, title: data.title, sliding: data.sliding, legible: allLegible };
}

/** Lay out a graph in the largest type that leaves its labels clear. `window` is the range of x, if x is the time. */
export function arrange(pane, layout, series, window) {
  const axes = [...new Set(series.map(({ axis }) => axis))].sort().map((axis) => {
    const own = series.filter((one) => one.axis === axis);
    const single = new Set(own.map(({ color }) => String(color))).size === 1 && own.length < series.length;
    return {
      limits: layout.ends?.[1] ?? extent(own, null, layout.yIncludes, layout.yWithin),
      ink: single ? cssColor(own[0].color) : style.muted,
    };
  });
  const across = window ?? layout.ends?.[0] ?? extent(series, 1);
  const data = { axes, across, sliding: !!window, equal: layout.equal, title: layout.x, ofLab: layout.ofLab };
  const isLarge = !layout.ofLab && pane.height > 18 * style.rem && pane.width > 30 * style.rem;
  const largest = style.rem * (isLarge ? 1.25 : 1);
  const sizes = new Set([1, 0.83, 0.66].map((share) => Math.max(share * largest, SMALLEST_FONT)));
  // A title beside the labels hides the last of them, or half if it is long.
  const isLong = layout.x.length * style.rem > 0.8 * pane.width;
  const isUpright = pane.height > 0.7 * pane.width; // it has more height to spare than width
  const showsWholeAxis = (!window || isUpright) && pane.height > (isLong ? 8 : 14) * style.rem;
  let frame = null;
  for (const em of sizes) {
    for (const titleRow of [showsWholeAxis, !showsWholeAxis]) {
      frame = frameWith(pane, data, em, titleRow);
      if (frame.legible) return frame;
    }
  }
  return frameWith(pane, data, frame.em, false);
}
