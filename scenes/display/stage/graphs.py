"""A graph pane: a VPython graph whose curves are filled from feeds."""

from html import escape
from typing import Any, NamedTuple

from physics.model import Rows
from scenes.declare import Plot
from scenes.declare.chaos import cut_of, dot_plot, when
from scenes.declare.palette import rgb
from scenes.declare.plots import SECTION
from scenes.declare.text.typeset import mathml
from scenes.declare.text.wording import with_unit
from scenes.display.adapter import set_extra, vp
from scenes.display.document import Document
from scenes.display.stage.feeds import Feeds, Window
from scenes.display.stage.marks import Marks, Series
from scenes.motion import Motion
from scenes.session.experiment import Experiment

WELL_MARKS = "", "all", "last"  # for the curve, the energy line and the present point
SLOPE = ' <span class="yellow-ink">Slope of λ</span>'


class _Picture(NamedTuple):
    series: list[Series]
    layout: dict[str, Any]
    legend: str
    obstacle: str = ""


def legend(plot: Plot) -> str:
    """Each curve's name in its colour, with the unit once if they share it."""
    curves, names = plot.curves, []
    shared = len(curves) > 1 and len({y.unit for y in curves}) == 1
    for y in curves[: 2 if plot.well else None]:  # a dot is the present on every plot
        name = mathml(y.symbol) if y.symbol else escape(y.label)
        names += [(y.color, name if shared else with_unit(name, escape(y.unit)))] * bool(name)
    names += [("text", f"({escape(curves[0].unit)})")] * bool(shared and curves[0].unit)
    names += [("text", "● Measured")] * any(law.measured and not plot.ys for law in plot.laws)
    return " ".join(f'<span class="{color}-ink">{name}</span>' for color, name in names)


class Pane:
    def __init__(self, page: Document, feeds: Feeds, number: int) -> None:
        self._page, self._feeds, self._number = page, feeds, number
        self._feed = f"graph {number}"
        self._graph = vp.graph(fast=True)
        set_extra(self._graph, "pane", number)
        self._curves: list[Any] = []  # reused from plot to plot, since VPython never frees one
        self._marks = Marks(page, self._feed)
        self._key: object = None

    def draw(self, experiment: Experiment, theme: str) -> None:
        name = experiment.view.plots[self._number]
        picture = (
            self._of_dots(experiment, name) if experiment.scene.plots[name].dots else self._of_curves(experiment, name)
        )
        if (key := (picture, theme)) != self._key:
            self._key = key
            self._arrange(picture, theme)

    def _of_curves(self, experiment: Experiment, name: str) -> _Picture:
        motion, t, kept = experiment.motion, experiment.playback.t, experiment.comparable
        plot = motion.plots[name]
        layout = {"x": with_unit(plot.x.name, plot.x.unit), "equal": plot.equal, "holds": plot.holds}
        if obstacle := motion.obstacle(plot):
            return _Picture([], layout, "", obstacle)
        if kept and (plot.well or kept.motion.obstacle(plot)):
            kept = None
        ghosts = [True, False] if kept else [False]
        series = [Series(self._source(plot, i, ghost), y.color) for ghost in ghosts for i, y in enumerate(plot.ys)]
        if plot.well:
            return _Picture(series, layout, legend(plot))
        laws, span = self._marks.send_laws(motion, plot), motion.plot_span(plot)
        if kept:
            laws = [*self._marks.send_kept_laws(kept.motion, plot), *laws]
        if not plot.ys:
            self._page.tell(f"window{self._number}", None)
            return _Picture(laws, layout, legend(plot))
        self._follow(self._feed, motion, plot, Window(t, span))
        if kept and plot.against_time:  # it keeps pace, so that the two can be compared at every moment
            own = kept.motion.limited(span)
            self._follow(f"{self._feed} kept", kept.motion, plot, Window(max(t, own), own))
        elif kept:
            self._follow(f"{self._feed} kept", kept.motion, plot, Window(kept.t, kept.motion.plot_span(plot)))
        ends = [end * motion.units.time.factor for end in (max(t - span, 0), max(t, span))]
        self._page.tell(f"window{self._number}", ends if plot.against_time else None)
        slope, cloud = self._marks.send_slope(experiment, plot, ends), self._marks.send_cloud(experiment, plot)
        return _Picture([*laws, *slope, *series, *cloud], layout, legend(plot) + SLOPE * bool(slope))

    def _of_dots(self, experiment: Experiment, name: str) -> _Picture:
        scene, setup, studies = experiment.scene, experiment.setup, experiment.studies
        study = studies.section if name == SECTION else studies.diagram
        if study and study.problem:
            return _Picture([], {}, "", study.problem)
        plane = dot_plot(scene, setup, experiment.motion.units, name)
        send, x = self._marks.send_section if name == SECTION else self._marks.send_diagram, plane.plot.x
        layout = {"x": with_unit(x.name, x.unit), "ends": plane.ends, "takesPointer": True}
        moments = f' <span class="moments">{escape(when(scene, setup.system, cut_of(scene, setup)))}</span>'
        self._page.tell(f"window{self._number}", None)
        return _Picture(send(experiment, plane), layout, legend(plane.plot) + moments)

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

    def _arrange(self, picture: _Picture, theme: str) -> None:
        self._page.text(f"obstacle-{self._number}", picture.obstacle)
        self._page.set(f"legend-{self._number}", "innerHTML", picture.legend)
        set_extra(self._graph, "layout", picture.layout)
        self._curves += [vp.gcurve(graph=self._graph) for _ in picture.series[len(self._curves) :]]
        for curve, (source, color) in zip(self._curves, picture.series, strict=False):
            curve.color = vp.vector(*rgb(theme, color))
            set_extra(curve, "source", source)
        for curve in self._curves[len(picture.series) :]:
            set_extra(curve, "source", None)
