// Draws VPython's graphs with its own plotting library, Flot, at the screen's pixel ratio.

import { paneGraph } from "../vpython/adapter.js";
import { marksAt } from "./axes.js";
import { drawDots, drawVertical } from "./dots.js";
import { arrange } from "./frame.js";
import { cssColor, element, feeds, state, style } from "../link/state.js";
import { cursorOf, drawCursor } from "../tools/cursor.js";
import { laidOut } from "./lines.js";
import { drawAxisKeys, drawMarkers } from "./markers.js";

const FAINT = 0.8; // the opacity of a kept run
const MARKER = { end: 0.27, along: 0.25 }; // radii in ems

/**
 * @typedef {object} Series One curve or set of dots, as `scenes/display/stage/graphs.py` sends it.
 * @property {string} feed The name of the table that holds its points. The first column is the time, and the second x.
 * @property {number} column The column of that table which is its y.
 * @property {number} axis 0 for the left vertical axis, and 1 for the right.
 * @property {number[]} dashes The lengths of its dashes and gaps in turn, in widths of a line. It is empty if solid.
 * @property {number[][]} marker The corners of the shape of its dots. It is empty for a circle.
 * @property {boolean} [faint] Whether it is a thin, pale curve, as for a kept run.
 * @property {"all" | "last"} [dotted] Which of its points get a large marker.
 * @property {number} [dotRadius] If this is given, each point is a dot of this radius (em), and there is no curve.
 * @property {boolean} [shaded] Whether the first column has each dot's place on the colour ramp, in place of a time.
 * @property {boolean} [beneath] Whether its dots go under the curves, as measured data do.
 * @property {boolean} [pale] Whether its dots are paler than its colour, so that a curve over them stands out.
 * @property {boolean} [vertical] Whether it is a vertical line through each of its points.
 */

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

/** One of the two graphs. Flot draws its curves, and we draw its grid, labels and dots on the same canvas. */
class Pane {
  constructor(number) {
    this.number = number;
    this.box = element(`pane-${number}`);
    this.present = this.box.querySelector(".present");
    this.width = this.height = 0; // CSS pixels
    this.curves = []; // the series that are curves, each with its `line`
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
    const options = { xaxis: hidden(), yaxis: hidden(), legend: { show: false } };
    const grid = { show: false, offsets: { left: 0, top: 0, right: 0, bottom: 0 } };
    this.plot = inSoftware(() => $.plot(container, [], { ...options, series: { shadowSize: 0 }, grid }));
    this.plot.hooks.drawSeries.push((_, context, series) => series.first && this.drawUnderCurves(context));
    this.plot.hooks.draw.push((_, context) => this.drawOverCurves(context));
    Object.assign(this, { container, size, ratio, context: this.plot.getCanvas().getContext("2d") });
  }

  /** Draw the background, the grid, the axes and their labels. */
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
    write(title, this.width, baseline + (titleRow ? 1.15 * em : 0), "right", style.text);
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

  drawUnderCurves(context) {
    this.drawGrid(context);
    for (const one of this.series) if (one.beneath) drawDots(context, this, one);
  }

  /** Draw the curves' markers, and the other series that are not curves. */
  drawOverCurves(context) {
    for (const curve of this.curves) drawMarkers(context, this, curve, curve.line.marked, MARKER.along);
    for (const curve of this.curves) drawMarkers(context, this, curve, curve.line.ends, MARKER.end);
    drawAxisKeys(context, this);
    for (const one of this.series) {
      if (one.vertical) drawVertical(context, this, one);
      if (!one.dotRadius || one.beneath) continue;
      drawDots(context, this, one);
      const { values, width } = one.table;
      if (one.dotted)
        drawDots(context, this, { ...one, dotRadius: 0.3, table: { values: values.slice(-width), width } });
    }
    drawCursor(context, this);
  }

  /** Whether a section or the lab's graph shows just this. It has many dots and seldom changes, so it is left alone. */
  isShowing(layout, series) {
    const same = (one, i) => one.table === this.series[i]?.table;
    if (!layout.takesPointer || layout !== this.layout || cursorOf(this) !== this.cursor) return false;
    return series.length === this.series.length && series.every(same);
  }

  /** The pixel across at which a value lies, on an axis with this range. `y` gives the pixel down. */
  x(value, [low, high]) {
    const { left, right } = this.frame.area;
    return left + ((right - left) * (value - low)) / (high - low);
  }

  y(value, [low, high]) {
    const { top, bottom } = this.frame.area;
    return bottom - ((bottom - top) * (value - low)) / (high - low);
  }

  /** A curve that has been `laidOut`, as Flot takes it. Flot's axes run over the pane's own pixels, with y up. */
  flotSeries({ faint, color, line: { paths, width } }) {
    const ink = faint ? cssColor(color).replace("rgb", "rgba").replace(")", `,${FAINT})`) : cssColor(color);
    const lines = { show: true, lineWidth: this.ratio * width };
    return paths.map((path) => ({ color: ink, lines, data: path.map((point) => point && [point.x, -point.y]) }));
  }

  /** Draw the graph as it now is. `ratio` is the number of pixels to draw along each side of a CSS pixel. */
  draw(ratio, resized = true) {
    this.drawGraph(ratio, resized);
    this.markPresent();
  }

  /** On the lab's graphs, which show a whole recording, move the line that marks the present moment. */
  markPresent() {
    const { area, across } = this.frame ?? {};
    const t = this.layout?.ofLab && this.box.matches(".pointable") ? state.labPresent : null;
    const isHidden = t == null || t < across[0] || t > across[1];
    if (this.present.hidden !== isHidden) this.present.hidden = isHidden;
    if (isHidden) return;
    this.present.style.height = `${area.bottom - area.top}px`;
    this.present.style.transform = `translate(${this.x(t, across)}px, ${area.top}px)`;
  }

  drawGraph(ratio, resized) {
    const graph = paneGraph(this.number);
    const series = graph?.series.map((one) => ({ ...one, table: feeds.get(one.feed) })).filter(({ table }) => table);
    const canDraw = series?.length && this.width >= 130 && this.height >= 50;
    this.box.classList.toggle("pointable", Boolean(canDraw && graph.layout.takesPointer));
    if (!canDraw) return this.box.classList.remove("has-cursor", "markable");
    if (!resized && ratio === this.ratio && this.isShowing(graph.layout, series)) return;
    Object.assign(this, { series, layout: graph.layout, cursor: cursorOf(this) });
    this.prepare(graph.container, ratio);
    this.frame = arrange(this, graph.layout, series, state[`window${this.number}`]);
    const { area } = this.frame;
    const curves = series.filter(({ dotRadius, vertical }) => !dotRadius && !vertical);
    this.curves = curves.map((curve) => ({ ...curve, line: laidOut(this, curve, curves) }));
    // The empty first entry makes Flot call `drawUnderCurves` before any curve.
    const data = [{ data: [], first: true }, ...this.curves.flatMap((curve) => this.flotSeries(curve))];
    const { plot } = this;
    const limit = (axis, [min, max]) => axis && Object.assign(axis.options, { min, max });
    plot.setData(data);
    limit(plot.getXAxes()[0], [area.left, area.right]);
    limit(plot.getYAxes()[0], [-area.bottom, -area.top]);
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
