// Draws VPython's graphs with its own plotting library, Flot, at the screen's pixel ratio.

import { paneGraph } from "../vpython/adapter.js";
import { enoughTicks, range } from "./axes.js";
import { cssColor, element, feeds, state, style } from "../link/state.js";
import { thinned } from "./thinning.js";

/** The least and greatest finite value in one column of each series' feed. */
function extent(series, column, holds = []) {
  let [low, high] = [Math.min(...holds), Math.max(...holds)];
  for (const one of series) {
    const { values, width } = one.table;
    for (let i = column ?? one.column; i < values.length; i += width) {
      if (values[i] < low) low = values[i];
      if (values[i] > high) high = values[i];
    }
  }
  return range(low, high);
}

/** A series' points, with null for a gap. The scales are pixels for each unit. */
function visiblePoints({ table: { values, width }, column }, xScale, yScale) {
  const kept = thinned(
    values.length / width,
    (row) => values[row * width + 1] * xScale,
    (row) => values[row * width + column] * yScale,
  );
  return kept.map((row) => (row === null ? null : [values[row * width + 1], values[row * width + column]]));
}

/** Have the canvases that `make` creates drawn by the processor. Long paths choke a weak graphics card. */
function inSoftware(make) {
  const { getContext } = HTMLCanvasElement.prototype;
  HTMLCanvasElement.prototype.getContext = function (kind) {
    return getContext.call(this, kind, { willReadFrequently: true, alpha: false });
  };
  try {
    return make();
  } finally {
    HTMLCanvasElement.prototype.getContext = getContext;
  }
}

function widened([low, high], span) {
  return [(low + high - span) / 2, (low + high + span) / 2];
}

class Pane {
  constructor(number) {
    this.number = number;
    this.box = element(`pane-${number}`);
    this.width = this.height = 0; // CSS pixels
  }

  /** Flot knows nothing of pixel ratios, so it draws in a larger box that is then shrunk. */
  prepare(container) {
    const ratio = devicePixelRatio;
    const size = `${this.width} ${this.height} ${ratio}`;
    if (container === this.container && size === this.size) return;
    this.plot?.shutdown();
    container.empty().css({ width: Math.round(this.width * ratio), height: Math.round(this.height * ratio) });
    container.css("transform", `scale(${1 / ratio})`).appendTo(this.box);
    // We draw the grid and its labels on the canvas: Flot's labels are HTML, which costs a layout in every frame.
    const hidden = () => ({ show: false, min: 0, max: 1 });
    const options = { xaxis: hidden(), yaxes: [hidden(), hidden(), hidden()], legend: { show: false } };
    const grid = { show: false, offsets: { left: 0, top: 0, right: 0, bottom: 0 } };
    this.plot = inSoftware(() => $.plot(container, [], { ...options, series: { shadowSize: 0 }, grid }));
    this.plot.hooks.drawSeries.push((_, context, series) => series.first && this.drawGrid(context));
    Object.assign(this, { container, size, context: this.plot.getCanvas().getContext("2d") });
  }

  /** Work out the ranges, the ticks, and the margins that their labels need. */
  arrange(layout, series) {
    const { rem } = style;
    const area = { top: 0.55 * rem, bottom: this.height - 1.45 * rem };
    const height = area.bottom - area.top;
    let across = state[`window${this.number}`] ?? extent(series, 1);
    const count = new Set(series.map(({ axis }) => axis)).size;
    const share = count > 1 ? 0.6 : 1; // curves with different units are staggered, or those in phase would coincide
    const axes = Array.from({ length: count }, (_, axis) => {
      const own = series.filter((one) => one.axis === axis);
      let limits = extent(own, null, layout.holds);
      if (layout.equal) {
        limits = widened(
          limits,
          Math.max(limits[1] - limits[0], ((across[1] - across[0]) * height) / (this.width - 5 * rem)),
        );
      }
      const { marks } = enoughTicks(...limits, (share * height) / (1.25 * rem));
      const spare = (limits[1] - limits[0]) * (1 / share - 1);
      const above = (spare * axis) / (count - 1 || 1);
      limits = [limits[0] - spare + above, limits[1] + above];
      const widest = Math.max(...marks.map(({ text }) => this.context.measureText(text).width));
      const single = new Set(own.map(({ color }) => String(color))).size === 1 && own.length < series.length;
      return {
        limits,
        marks,
        width: rem * (Math.ceil(widest / rem) + 0.4),
        ink: single ? cssColor(own[0].color) : style.muted,
      };
    });
    area.left = Math.max(axes[0].width + 0.3 * rem, 2.7 * rem);
    area.right = this.width - axes.slice(1).reduce((total, { width }) => total + width, 0.3 * rem);
    const width = area.right - area.left;
    if (layout.equal) across = widened(across, ((axes[0].limits[1] - axes[0].limits[0]) * width) / height);
    return { area, axes, across, title: layout.x, marks: enoughTicks(...across, width / (3.6 * rem)).marks };
  }

  drawGrid(context) {
    const { area, axes, across, title, marks } = this.frame;
    const { rem } = style;
    context.save();
    context.scale(devicePixelRatio, devicePixelRatio);
    const rule = (x, y, width, height, color) => {
      context.fillStyle = color;
      context.fillRect(Math.round(x), Math.round(y), width, height);
    };
    const write = (text, x, y, align, color) => {
      Object.assign(context, { textAlign: align, textBaseline: "middle", fillStyle: color });
      context.fillText(text, x, y);
    };
    rule(0, 0, this.width + 1, this.height + 1, style.panel);
    const baseline = area.bottom + 0.85 * rem;
    const room = this.width - context.measureText(title).width - 0.5 * rem;
    write(title, this.width, baseline, "right", style.text);
    for (const { value, text } of marks) {
      const x = this.x(value, across);
      rule(x, area.top, 1, area.bottom - area.top, style.grid);
      if (x + context.measureText(text).width / 2 < room) write(text, x, baseline, "center", style.muted);
    }
    let edge = area.right + 0.4 * rem;
    axes.forEach(({ limits, marks: levels, width, ink }, i) => {
      for (const { value, text } of levels) {
        const y = this.y(value, limits);
        if (!i) rule(area.left, y, area.right - area.left, 1, style.grid);
        write(text, i ? edge : area.left - 0.4 * rem, Math.min(y, area.bottom - 0.2 * rem), i ? "left" : "right", ink);
      }
      if (i) edge += width;
    });
    rule(area.left, area.top, 1, area.bottom - area.top, style.edge);
    rule(area.left, area.bottom, area.right - area.left, 1, style.edge);
    context.restore();
  }

  x(value, [low, high]) {
    const { left, right } = this.frame.area;
    return left + ((right - left) * (value - low)) / (high - low);
  }

  y(value, [low, high]) {
    const { top, bottom } = this.frame.area;
    return bottom - ((bottom - top) * (value - low)) / (high - low);
  }

  draw() {
    const graph = paneGraph(this.number);
    const series = graph?.series.map((one) => ({ ...one, table: feeds.get(one.feed) })).filter(({ table }) => table);
    if (!series?.length || this.width < 8 * style.rem || this.height < 3 * style.rem) return;
    this.prepare(graph.container);
    this.context.font = `${style.rem}px ${style.family}`;
    const { area, axes, across } = (this.frame = this.arrange(graph.layout, series));
    const ratio = devicePixelRatio;
    const data = [{ data: [], first: true }];
    for (const one of series) {
      const [low, high] = axes[one.axis].limits;
      const scales = [(area.right - area.left) / (across[1] - across[0]), (area.bottom - area.top) / (high - low)];
      const points = visiblePoints(one, ...scales);
      const color = cssColor(one.color);
      const lineWidth = ratio * style.rem * (one.ghost || points.length > 600 ? 1 / 16 : 0.14);
      const common = {
        yaxis: one.axis + 1,
        color: one.ghost ? color.replace("rgb", "rgba").replace(")", ",0.6)") : color,
      };
      data.push({ ...common, data: points, lines: { show: true, lineWidth } });
      const dot = { show: true, radius: ratio * style.rem * 0.27, fillColor: color, lineWidth: 0.01 };
      if (one.marks) data.push({ ...common, data: one.marks === "all" ? points : points.slice(-1), points: dot });
    }
    const { plot } = this;
    const limit = (axis, [min, max]) => axis && Object.assign(axis.options, { min, max });
    plot.setData(data);
    limit(plot.getXAxes()[0], across);
    axes.forEach(({ limits }, i) => limit(plot.getYAxes()[i], limits));
    const margins = {
      left: area.left,
      top: area.top,
      right: this.width - area.right,
      bottom: this.height - area.bottom,
    };
    plot.getOptions().grid.offsets = Object.fromEntries(
      Object.entries(margins).map(([side, size]) => [side, size * ratio]),
    );
    plot.setupGrid();
    plot.draw();
  }
}

export const panes = [new Pane(0), new Pane(1)];
