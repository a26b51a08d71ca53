"""A graph on the page. It gathers the series of its plot, and draws each as a VPython curve that a feed fills."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from physics.model import Array
from physics.translation import translated
from scenes.declare import Plot
from scenes.declare.chaos import cut_of, dot_plot, when
from scenes.declare.palette import rgb
from scenes.declare.plots import SECTION
from scenes.declare.text.typeset import escaped
from scenes.declare.text.wording import with_unit
from scenes.display.adapter import set_extra, vp
from scenes.display.document import Document
from scenes.display.stage.feeds import Feeds
from scenes.display.stage.legend import inked, kept_entry, legend, name_with_unit
from scenes.display.stage.section_series import SectionSeries
from scenes.motion import Window
from scenes.series import (
    SMALL_DOT,
    Mark,
    Provenance,
    RunPoints,
    Series,
    axis_units,
    cloud_series,
    event_series,
    kept_series,
    measurement_series,
    plot_series,
    slope_series,
    styled,
)
from scenes.session.experiment import Experiment, Kept
from scenes.session.limits import Limits

_BENEATH = {Provenance.KEPT: -2, Provenance.PREDICTED: -1}  # these curves are drawn first, so the run lies on top

Recorded = Callable[[Plot, Window], list[Series]]  # gives the measured data that belong on a plot


class Graph(NamedTuple):
    """All that a pane shows."""

    series: Sequence[Series]
    layout: dict[str, Any]  # for `arrange` in page/graphs/frame.js
    legend: str = ""  # HTML; if it is empty, the legend lists the series
    time_range: list[float] | None = None  # the ends of the x axis, if that is the time
    obstacle: str = ""  # why there is nothing to draw
    names_events: bool = True  # whether the legend lists the lines of events


def _source(series: Series) -> dict[str, Any]:
    """How the page is to draw a series. `Series` in page/graphs/panes.js describes the keys."""
    source: dict[str, Any] = {"dashes": series.style.dashes, "marker": series.style.marker}
    if series.mark is Mark.VERTICAL:
        return source | {"vertical": True}
    source["faint"] = series.style.is_thin
    if series.mark is Mark.DOTS:
        source |= {"dotRadius": series.dot_radius, "shaded": series.shades is not None}
    if series.provenance is Provenance.RECORDED:
        source |= {"beneath": True, "pale": series.dot_radius > SMALL_DOT}
    if series.mark is Mark.LEVEL:
        source["dotted"] = "all"
    elif series.shows_present:
        source["dotted"] = "last"
    return source


def _kept_window(kept: Kept, plot: Plot, window: Window) -> Window:
    """Against time, a kept run keeps pace, so that the two can be compared at every moment. Else it stays as kept."""
    if not plot.against_time:
        return Window(kept.t, kept.motion.plot_span(plot))
    span = kept.motion.limited(window.span)
    return Window(max(window.end, span), span)


class Pane:
    """One of the two graphs of a tab."""

    def __init__(self, page: Document, feeds: Feeds, number: int) -> None:
        self._page, self._feeds, self._number = page, feeds, number
        self._graph = vp.graph(fast=True)
        set_extra(self._graph, "pane", number)
        self._curves: list[Any] = []  # reused from plot to plot, since VPython never frees one
        self._sections = SectionSeries()
        self._sent: dict[str, Series] = {}  # the series whose points each feed holds, unless they are `RunPoints`
        self._arranged: object = None
        self.shown: Graph | None = None

    def draw(self, experiment: Experiment, limits: Limits, theme: str, recorded: Recorded | None = None) -> None:
        """Show the plot that the view has chosen for this pane."""
        name = experiment.view.plots[self._number]
        if experiment.scene.plots[name].dots:
            graph = self._dot_graph(experiment, name)
        else:
            graph = self._curve_graph(experiment, name, recorded, limits.shows_predictions)
        self.show(graph._replace(obstacle=limits.discreet(graph.obstacle)), theme)

    # What to show

    def _curve_graph(self, experiment: Experiment, name: str, recorded: Recorded | None, predicts: bool) -> Graph:
        motion, t, studies = experiment.motion, experiment.playback.t, experiment.studies
        plot = motion.plots[name]
        layout = {"x": with_unit(plot.x.name, plot.x.unit), "equal": plot.equal, "yIncludes": plot.y_includes}
        if obstacle := motion.obstacle(plot):
            return Graph([], layout, obstacle=obstacle)
        window = Window(t, motion.plot_span(plot))
        ends = [end * motion.units.time.factor for end in (window.start, max(t, window.span))]
        series = plot_series(motion, name, window, lambda: self._feeds.now(motion, t))
        series += measurement_series(motion, plot) + event_series(motion, plot, window)
        if recorded:
            series += recorded(plot, window)
        if kept := experiment.comparable:
            series += kept_series(kept.motion, plot, _kept_window(kept, plot, window))
        if plot.ys and not predicts:
            series = [one for one in series if not one.is_formula]
        if plot.twin and studies.exponent and (exponent := studies.exponent.exponent) and not exponent.is_merging:
            series.append(slope_series(motion, plot, exponent.lyapunov, ends))
        if studies.cloud and studies.cloud.swarm:
            series += cloud_series(plot, *studies.cloud.swarm)
        first = motion.plots[experiment.view.plots[0]]
        # The second graph need not name events that the first has named, and is then a line taller.
        is_repeat = self._number == 1 and first.against_time and motion.plot_span(first) == window.span
        names_events = not is_repeat or bool(motion.obstacle(first))
        return Graph(series, layout, time_range=ends if plot.against_time else None, names_events=names_events)

    def _dot_graph(self, experiment: Experiment, name: str) -> Graph:
        scene, setup, studies = experiment.scene, experiment.setup, experiment.studies
        study = studies.section if name == SECTION else studies.diagram
        if study and study.problem:
            return Graph([], {}, obstacle=study.problem)
        plane = dot_plot(scene, setup, experiment.motion.units, name)
        series_of = self._sections.of_section if name == SECTION else self._sections.of_diagram
        x, (y,) = plane.plot.x, plane.plot.ys
        layout = {"x": with_unit(x.name, x.unit), "ends": plane.ends, "takesPointer": True}
        moments = f'<span class="moments">{escaped(when(scene, setup.system, cut_of(scene, setup)))}</span>'
        series = series_of(experiment, plane)
        kept = kept_entry(series) if studies.kept_section else []
        return Graph(series, layout, " ".join([inked(y.color, name_with_unit(y)), moments, *kept]))

    # Showing it

    def show(self, graph: Graph, theme: str) -> None:
        """Send the points of every series, and rearrange the pane if anything else about it has changed."""
        self.shown = graph = graph._replace(series=styled(graph.series))
        self._page.tell(f"window{self._number}", graph.time_range)
        units, curves = axis_units(graph.series), []
        for series in sorted(graph.series, key=lambda one: _BENEATH.get(one.provenance, 0)):
            axis = 0 if series.mark is Mark.VERTICAL else units.index(series.quantity.unit)
            # The first column of a feed is the time, and the second is x.
            source = {"feed": self._send(series), "column": 1 + series.column, "axis": axis, **_source(series)}
            curves.append((source, series.quantity.color))
        names = [(series.quantity, series.provenance, series.mark) for series in graph.series]
        if (
            arrangement := (curves, names, graph.layout, graph.legend, graph.obstacle, graph.names_events, theme)
        ) != self._arranged:
            self._arranged = arrangement
            self._arrange(graph, curves, theme)

    def _send(self, series: Series) -> str:
        """Bring the feed of a series up to date, and return its name. The curves along one run share a feed."""
        points = series.points
        if isinstance(points, RunPoints):
            feed = f"graph {self._number} {points.key}".strip()
            self._feeds.follow(feed, points.motion, points.window, points.columns, points.plot)
            return feed
        feed = f"graph {self._number} {series.key}"
        before, self._sent[feed] = self._sent.get(feed), series
        if before is None or before.points is not points:
            if series.times is None:
                self._page.fill(feed, points, series.shades)
            else:
                self._send_new_points(feed, _timed_table(series), before)
        return feed

    def _send_new_points(self, feed: str, table: Array, before: Series | None) -> None:
        """If the table only continues what the feed has, send just its new rows."""
        if before is not None and len(table):
            sent = _timed_table(before)
            common = sent[sent[:, 0] >= table[0, 0]]
            if len(common) and np.array_equal(common, table[: len(common)], equal_nan=True):
                self._page.extend(feed, table[len(common) - 1 :], common.item(-1, 0), table.item(0))
                return
        self._page.extend(feed, table, -1, 0)

    def _arrange(self, graph: Graph, curves: list[tuple[dict[str, Any], str]], theme: str) -> None:
        self._page.text(f"obstacle-{self._number}", graph.obstacle)
        named = [one for one in graph.series if graph.names_events or one.mark is not Mark.VERTICAL]
        self._page.set(f"legend-{self._number}", "innerHTML", graph.legend or legend(named))
        set_extra(
            self._graph, "layout", {key: translated(one) if key == "x" else one for key, one in graph.layout.items()}
        )
        self._curves += [vp.gcurve(graph=self._graph) for _ in curves[len(self._curves) :]]
        for curve, (source, color) in zip(self._curves, curves, strict=False):
            curve.color = vp.vector(*rgb(theme, color))
            set_extra(curve, "source", source)
        for curve in self._curves[len(curves) :]:
            set_extra(curve, "source", None)


def _timed_table(series: Series) -> Array:
    """The rows (t, x, y) of a series whose points have times."""
    assert series.times is not None and not isinstance(series.points, RunPoints)
    return np.column_stack([series.times, series.points])
