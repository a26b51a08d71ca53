"""A graph pane: a VPython graph whose curves are filled from feeds."""

from html import escape
from typing import Any

from physics.model import Rows
from scenes.declare import Plot
from scenes.declare.palette import rgb
from scenes.declare.typeset import mathml
from scenes.declare.wording import with_unit
from scenes.display.adapter import set_extra, vp
from scenes.display.document import Document
from scenes.display.feeds import Feeds, Window
from scenes.motion import Motion
from scenes.session.experiment import Experiment

WELL_MARKS = "", "all", "last"  # for the curve, the energy line and the present point


def legend(plot: Plot) -> str:
    """Each curve's name in its colour, with the unit once if they share it."""
    shared = len(plot.ys) > 1 and len({y.unit for y in plot.ys}) == 1
    names = []
    for y in plot.ys[: 2 if plot.well else None]:  # a dot is the present on every plot
        name = mathml(y.symbol) if y.symbol else escape(y.label)
        names.append((y.color, name if shared else with_unit(name, escape(y.unit))))
    names += [("text", f"({escape(plot.ys[0].unit)})")] * bool(shared and plot.ys[0].unit)
    return " ".join(f'<span class="{color}-ink">{name}</span>' for color, name in names)


class Pane:
    def __init__(self, page: Document, feeds: Feeds, number: int) -> None:
        self._page, self._feeds, self._number = page, feeds, number
        self._feed = f"graph {number}"
        self._graph = vp.graph(fast=True)
        set_extra(self._graph, "pane", number)
        self._curves: list[Any] = []  # reused from plot to plot, since VPython never frees one
        self._key: object = None

    def draw(self, experiment: Experiment, theme: str) -> None:
        motion, t, name = experiment.motion, experiment.playback.t, experiment.view.plots[self._number]
        plot, kept = motion.plots[name], experiment.comparable
        obstacle = motion.obstacle(plot)
        if kept and (plot.well or kept.motion.obstacle(plot)):
            kept = None
        key = experiment.name, name, [quantity.unit for quantity in (plot.x, *plot.ys)], obstacle, bool(kept), theme
        if key != self._key:
            self._key = key
            self._arrange(plot, obstacle, bool(kept), theme)
        if obstacle or plot.well:
            return
        span = motion.plot_span(plot)
        self._follow(self._feed, motion, plot, Window(t, span))
        if kept and plot.against_time:  # it keeps pace, so that the two can be compared at every moment
            own = kept.motion.limited(span)
            self._follow(f"{self._feed} kept", kept.motion, plot, Window(max(t, own), own))
        elif kept:
            self._follow(f"{self._feed} kept", kept.motion, plot, Window(kept.t, kept.motion.plot_span(plot)))
        ends = [end * motion.units.time.factor for end in (max(t - span, 0), max(t, span))]
        self._page.tell(f"window{self._number}", ends if plot.against_time else None)

    def _follow(self, feed: str, motion: Motion, plot: Plot, window: Window) -> None:
        self._feeds.follow(feed, motion, window, lambda rows: motion.values(plot, rows), plot)

    def draw_well(self, experiment: Experiment, now: Rows) -> None:
        name = experiment.view.plots[self._number]
        if experiment.scene.plots[name].well:
            self._page.tell(f"window{self._number}", None)
            for part, points in enumerate(experiment.motion.well(name, now)):
                self._page.fill(f"{self._feed} well {part}", points)

    def _source(self, plot: Plot, index: int, ghost: bool) -> dict[str, Any]:
        """Where the page finds a curve's points, and which of them get a dot. A feed's first columns are t and x."""
        units = list(dict.fromkeys(quantity.unit for quantity in plot.ys))
        source = {"axis": units.index(plot.ys[index].unit), "ghost": ghost}
        if plot.well:
            return {**source, "feed": f"{self._feed} well {index}", "column": 2, "marks": WELL_MARKS[index]}
        feed, marks = (f"{self._feed} kept", "") if ghost else (self._feed, "last")
        return {**source, "feed": feed, "column": 2 + index, "marks": marks}

    def _arrange(self, plot: Plot, obstacle: str, kept: bool, theme: str) -> None:
        self._page.text(f"obstacle-{self._number}", obstacle)
        self._page.set(f"legend-{self._number}", "innerHTML", "" if obstacle else legend(plot))
        layout = {"x": with_unit(plot.x.name, plot.x.unit), "equal": plot.equal, "holds": plot.holds}
        set_extra(self._graph, "layout", layout)
        ghosts = [] if obstacle else [True, False] if kept else [False]
        series = [(self._source(plot, i, ghost), y.color) for ghost in ghosts for i, y in enumerate(plot.ys)]
        self._curves += [vp.gcurve(graph=self._graph) for _ in series[len(self._curves) :]]
        for curve, (source, color) in zip(self._curves, series, strict=False):
            curve.color = vp.vector(*rgb(theme, color))
            set_extra(curve, "source", source)
        for curve in self._curves[len(series) :]:
            set_extra(curve, "source", None)
