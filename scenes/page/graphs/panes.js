// Draws VPython's graphs with its own plotting library, Flot, at the screen's pixel ratio.

import { paneGraph } from "../vpython/adapter.js";
import { marksAt } from "./axes.js";
import { drawDots, drawUpright } from "./dots.js";
import { arrange } from "./frame.js";
import { cssColor, element, feeds, state, style } from "../link/state.js";
import { thinned } from "./thinning.js";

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

class Pane {
  constructor(number) {
    this.number = number;
    this.box = element(`pane-${number}`);
    this.width = this.height = 0; // CSS pixels
  }

  /** Flot knows nothing of pixel ratios, so it draws in a larger box that is then shrunk. */
  prepare(container, ratio) {
    const size = `${this.width} ${this.height} ${ratio}`;
    if (container === this.container && size === this.size) return;
    this.plot?.shutdown();
    container.empty().css({ width: Math.round(this.width * ratio), height: Math.round(this.height * ratio) });
    container.css("transform", `scale(${1 / ratio})`).appendTo(this.box);
    // We draw the grid and its labels on the canvas: Flot's labels are HTML, which costs a layout in every frame.
    const hidden = () => ({ show: false, min: 0, max: 1 });
    const options = { xaxis: hidden(), yaxes: [hidden(), hidden()], legend: { show: false } };
    const grid = { show: false, offsets: { left: 0, top: 0, right: 0, bottom: 0 } };
    this.plot = inSoftware(() => $.plot(container, [], { ...options, series: { shadowSize: 0 }, grid }));
    this.plot.hooks.drawSeries.push((_, context, series) => series.first && this.drawGrid(context));
    this.plot.hooks.draw.push((_, context) => this.drawMarks(context));
    Object.assign(this, { container, size, ratio, context: this.plot.getCanvas().getContext("2d") });
  }

  drawGrid(context) {
    const { em, area, axes, across, step, end, titleRow, title } = this.frame;
    context.save();
    context.scale(this.ratio, this.ratio);
    const rule = (x, y, width, height, color) => {
      context.fillStyle = color;
      context.fillRect(Math.round(x), Math.round(y), width, height);
    };
    const write = (text, x, y, align, color) => {
      Object.assign(context, { textAlign: align, textBaseline: "middle", fillStyle: color });
      context.fillText(text, x, y);
    };
    rule(0, 0, this.width + 1, this.height + 1, style.panel);
    const baseline = area.bottom + em;
    write(title, this.width, baseline + (titleRow ? 1.05 * em : 0), "right", style.text);
    for (const { value, text } of marksAt(across, step)) {
      const x = this.x(value, across);
      rule(x, area.top, 1, area.bottom - area.top, style.grid);
      if (x + context.measureText(text).width / 2 < end) write(text, x, baseline, "center", style.muted);
    }
    axes.forEach(({ limits, marks, ink }, second) => {
      for (const { value, text } of marks) {
        const y = this.y(value, limits);
        if (second) write(text, area.right + 0.4 * em, y, "left", ink);
        else write(text, area.left - 0.4 * em, y, "right", ink);
        if (!second) rule(area.left, y, area.right - area.left, 1, style.grid);
      }
    });
    rule(area.left, area.top, 1, area.bottom - area.top, style.edge);
    rule(area.left, area.bottom, area.right - area.left, 1, style.edge);
    context.restore();
  }

  drawMarks(context) {
    for (const one of this.series) {
      if (one.upright) drawUpright(context, this, one);
      if (!one.dots) continue;
      drawDots(context, this, one);
      const { values, width } = one.table;
      if (one.marks) drawDots(context, this, { ...one, dots: 0.3, table: { values: values.slice(-width), width } });
    }
  }

  /** Whether it would look just as it does. A section has many dots, and seldom changes. */
  isShowing(layout, series) {
    const same = (one, i) => one.table === this.series[i]?.table;
    return layout.takesPointer && layout === this.layout && series.length === this.series.length && series.every(same);
  }

  x(value, [low, high]) {
    const { left, right } = this.frame.area;
    return left + ((right - left) * (value - low)) / (high - low);
  }

  y(value, [low, high]) {
    const { top, bottom } = this.frame.area;
    return bottom - ((bottom - top) * (value - low)) / (high - low);
  }

  /** `ratio` is the pixels to draw for each CSS pixel, along each side. */
  draw(ratio, resized = true) {
    const graph = paneGraph(this.number);
    const series = graph?.series.map((one) => ({ ...one, table: feeds.get(one.feed) })).filter(({ table }) => table);
    const canDraw = series?.length && this.width >= 130 && this.height >= 50;
    this.box.classList.toggle("pointable", Boolean(canDraw && graph.layout.takesPointer));
    if (!canDraw) return;
    if (!resized && ratio === this.ratio && this.isShowing(graph.layout, series)) return;
    Object.assign(this, { series, layout: graph.layout });
    this.prepare(graph.container, ratio);
    this.frame = arrange(this, graph.layout, series, state[`window${this.number}`]);
    const { em, area, axes, across } = this.frame;
    const data = [{ data: [], first: true }];
    for (const one of series.filter(({ dots, upright }) => !dots && !upright)) {
      const [low, high] = axes[one.axis].limits;
      const scales = [(area.right - area.left) / (across[1] - across[0]), (area.bottom - area.top) / (high - low)];
      const points = visiblePoints(one, ...scales);
      const color = cssColor(one.color);
      const lineWidth = ratio * em * (one.ghost || points.length > 600 ? 1 / 16 : 0.14);
      const common = {
        yaxis: one.axis + 1,
        color: one.ghost ? color.replace("rgb", "rgba").replace(")", ",0.6)") : color,
      };
      data.push({ ...common, data: points, lines: { show: true, lineWidth } });
      const dot = { show: true, radius: ratio * em * 0.27, fillColor: color, lineWidth: 0.01 };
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
