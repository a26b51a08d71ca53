"""A graph pane: a VPython graph whose curves are filled from feeds."""

from collections.abc import Hashable
from typing import Any

from scenes.stage.adapter import set_extra, vp
from scenes.stage.document import Page
from scenes.stage.feeds import Feeds
from scenes.stage.plots import TIME, Plot, Rows, with_unit
from scenes.stage.scene import Scene
from scenes.stage.session import Session
from scenes.stage.theme import rgb
from scenes.stage.typeset import typeset


def legend(plot: Plot) -> str:
    """Each curve's name in its colour, with the unit once if they share it."""
    shared = len(plot.ys) > 1 and len({y.unit for y in plot.ys}) == 1
    names = [(y.color, y.name if shared else with_unit(y.name, y.unit)) for y in plot.ys]
    names += [("text", f"({plot.ys[0].unit})")] * shared
    return " ".join(f'<span class="{color}-ink">{typeset(name)}</span>' for color, name in names)


class Pane:
    def __init__(self, page: Page, feeds: Feeds, number: int) -> None:
        self._page, self._feeds, self._number = page, feeds, number
        self._feed = f"graph {number}"
        self._graph = vp.graph(fast=True)
        set_extra(self._graph, "pane", number)
        self._curves: list[Any] = []  # reused from plot to plot, since VPython never frees one
        self._key: Hashable = None

    def draw(self, session: Session) -> None:
        scene, t, name = session.scene, session.playback.t, session.view.plots[self._number]
        plot, kept = scene.plots[name], session.kept
        obstacle = plot.obstacle(scene)
        if kept and (plot.well or plot.obstacle(kept.scene)):
            kept = None
        key = session.name, name, obstacle, bool(kept), session.theme
        if key != self._key:
            self._key = key
            self._arrange(plot, obstacle, bool(kept), session.theme)
        if obstacle or plot.well:
            return
        span = scene.span(plot.span(scene))
        against_time = plot.x is TIME
        self._follow(self._feed, scene, plot, (t - span, t))
        if kept:  # against time it keeps pace, so that the two can be compared at every moment
            end = max(t, kept.scene.span(span)) if against_time else kept.t
            length = kept.scene.span(span if against_time else plot.span(kept.scene))
            self._follow(f"{self._feed} kept", kept.scene, plot, (end - length, end))
        self._page.tell(f"window{self._number}", (max(t - span, 0), max(t, span)) if against_time else None)

    def _follow(self, feed: str, scene: Scene[Any], plot: Plot, window: tuple[float, float]) -> None:
        def columns(rows: Rows) -> list[Any]:
            return [quantity.value(scene, rows) for quantity in (plot.x, *plot.ys)]

        self._feeds.follow(feed, scene, window, columns, plot)

    def draw_well(self, session: Session, now: Rows) -> None:
        if session.scene.plots[session.view.plots[self._number]].well:
            self._page.tell(f"window{self._number}", None)
            for part, points in enumerate(session.scene.well(now)):
                self._page.fill(f"{self._feed} well {part}", points)

    def _arrange(self, plot: Plot, obstacle: str, kept: bool, theme: str) -> None:
        page, units = self._page, list(dict.fromkeys(quantity.unit for quantity in plot.ys))
        page.text(f"obstacle-{self._number}", obstacle)
        page.set(f"legend-{self._number}", "innerHTML", "" if obstacle else legend(plot))
        layout = {"x": with_unit(plot.x.name, plot.x.unit), "equal": plot.equal, "holds": plot.holds}
        set_extra(self._graph, "layout", layout)
        series: list[tuple[dict[str, Any], str]] = []
        for ghost in () if obstacle else (True, False) if kept else (False,):
            for i, y in enumerate(plot.ys):
                source = {"feed": self._feed + " kept" * ghost, "column": 2 + i, "marks": "" if ghost else "last"}
                if plot.well:
                    source = {"feed": f"{self._feed} well {i}", "column": 2, "marks": ("", "all", "last")[i]}
                series.append(({**source, "axis": units.index(y.unit), "ghost": ghost}, y.color))
        self._curves += [vp.gcurve(graph=self._graph) for _ in series[len(self._curves) :]]
        for curve, (source, color) in zip(self._curves, series, strict=False):
            curve.color = vp.vector(*rgb(theme, color))
            set_extra(curve, "source", source)
        for curve in self._curves[len(series) :]:
            set_extra(curve, "source", None)
