"""What the long computations put on a graph: a section's and a diagram's dots, a cloud, and the exponent's slope."""

import math
import time
from typing import Any, NamedTuple

import numpy as np

from physics.analysis.chaos.orbits import Orbits
from physics.model import Array
from scenes.declare import Plot
from scenes.declare.chaos import DotPlot
from scenes.display.document import Document
from scenes.motion import Motion
from scenes.session.experiment import Experiment
from scenes.session.studies.kinds import SectionStudy

REDRAW_EVERY = 0.3  # s, while thousands of points are still coming
GRAIN, SPECK, SMALL, DOT, LARGE = 0.04, 0.06, 0.1, 0.2, 0.33  # radii, in the height of the labels' type


class Series(NamedTuple):
    source: dict[str, Any]  # as the page takes it
    color: str


class Marks:
    """Each `send…` gives the series that it has filled."""

    def __init__(self, page: Document, feed: str) -> None:
        self._page, self._feed = page, feed
        self._sent: dict[str, tuple[object, float, float]] = {}  # by feed: what it shows, how much of that, and when

    def _series(self, part: str, color: str, **look: object) -> Series:
        return Series({"feed": f"{self._feed} {part}", "column": 2, "axis": 0, **look}, color)

    def _fill(self, series: Series, points: Array, shades: Array | None = None) -> Series:
        self._page.fill(series.source["feed"], points, shades)
        return series

    def send_cloud(self, experiment: Experiment, plot: Plot) -> list[Series]:
        cloud = experiment.studies.cloud
        if not (cloud and cloud.swarm) or plot.against_time or not plot.ys:
            return []
        with np.errstate(all="ignore"):
            x, *ys = (quantity.wrapped(quantity.value(*cloud.swarm)) for quantity in (plot.x, *plot.ys))
        units, shades = list(dict.fromkeys(y.unit for y in plot.ys)), np.linspace(0, 1, len(x))
        each = [
            self._series(f"cloud {k}", y.color, dots=SMALL, ramp=True, axis=units.index(y.unit))
            for k, y in enumerate(plot.ys)
        ]
        return [self._fill(series, np.column_stack([x, y]), shades) for series, y in zip(each, ys, strict=True)]

    def send_laws(self, motion: Motion, plot: Plot) -> list[Series]:
        """With nothing else on the plot, they get a line at the present value, and on it what has been measured."""
        curves = zip(plot.laws, motion.laws(plot) if plot.laws else (), strict=True)
        sent = [
            self._fill(self._series(f"law {k}", law.quantity.color), points) for k, (law, points) in enumerate(curves)
        ]
        if plot.ys:
            return sent
        x = plot.x.value(motion.system, motion.system.values)
        found = [(motion.measured.get(law.measured), law.factor) for law in plot.laws if law.measured]
        points = np.reshape([(x, value * factor) for value, factor in found if isinstance(value, float)], (-1, 2))
        present = self._fill(self._series("present", "edge", upright=True), np.array([[x, 0.0]]))
        return [*sent, present, self._fill(self._series("measured", "text", dots=LARGE), points)]

    def send_kept_laws(self, kept: Motion, plot: Plot) -> list[Series]:
        """The same formulas with the kept run's values, as faint curves."""
        curves = zip(plot.laws, kept.laws(plot) if plot.laws else (), strict=True)
        return [
            self._fill(self._series(f"kept law {k}", law.quantity.color, ghost=True), points)
            for k, (law, points) in enumerate(curves)
        ]

    def send_slope(self, experiment: Experiment, plot: Plot, ends: list[float]) -> list[Series]:
        """From the twin's first separation, until that would be as large as the motion or lost in rounding."""
        study, motion = experiment.studies.exponent, experiment.motion
        if not (plot.twin and study and study.exponent):
            return []
        first = motion.values(plot, motion.sample(0))[1].item()
        slope = study.exponent.lyapunov / math.log(10) / motion.units.time.factor
        last = min(ends[1], ((0 if slope > 0 else -16) - first) / (slope or math.inf) or math.inf)
        t = np.array([ends[0], last] * (last > ends[0]))
        return [self._fill(self._series("slope", "yellow"), np.column_stack([t, first + slope * t]))]

    def send_section(self, experiment: Experiment, plane: DotPlot) -> list[Series]:
        studies, kept = experiment.studies, experiment.kept
        fill, ghost = self._series("fill", "text", dots=GRAIN, ramp=True), self._series("ghost", "ghost", dots=DOT)
        own = self._series("dots", "text", dots=DOT, marks="last")
        self._send_trace(ghost, studies.kept_section, kept.t if kept else 0, plane)
        self._send_trace(own, studies.section, experiment.playback.t, plane)
        if not (studies.fill and (orbits := studies.fill.orbits)):
            return [ghost, own]
        if self._is_due(fill, orbits, studies.fill.busy, plane):
            copy, columns = orbits.points([axis.name for axis in plane.axes])
            self._fill(fill, plane.shown(*columns), copy * 0.618 % 1)  # neighbours in unlike colours
        return [fill, ghost, own]

    def send_diagram(self, experiment: Experiment, plane: DotPlot) -> list[Series]:
        study, (across, up) = experiment.studies.diagram, plane.axes
        place = plane.shown(np.array([experiment.system.values[across.name]]), np.zeros(1))
        present = self._fill(self._series("present", "text", upright=True), place)
        if not (study and (orbits := study.orbits)):
            return [present]
        dots = self._series("diagram", plane.plot.ys[0].color, dots=SPECK)
        if self._is_due(dots, orbits, study.busy, plane):
            copy, (heights,) = orbits.points([up.name])
            self._fill(dots, plane.shown(orbits.copies.values[across.name][copy], heights))
        return [dots, present]

    def _is_due(self, series: Series, orbits: Orbits, is_busy: bool, plane: DotPlot) -> bool:
        feed, now, count = series.source["feed"], time.perf_counter(), orbits.changes
        shows, sent, when = self._sent.get(feed, (None, 0, 0))
        if shows == (orbits, plane.meaning) and (count == sent or (is_busy and now < when + REDRAW_EVERY)):
            return False
        self._sent[feed] = (orbits, plane.meaning), count, now
        return True

    def _send_trace(self, series: Series, study: SectionStudy | None, t: float, plane: DotPlot) -> None:
        """Only what is new, while time goes forward."""
        feed, trace = series.source["feed"], study.trace if study else None
        points = trace.points[: trace.points[:, 0].searchsorted(t, side="right")] if trace else np.empty((0, 3))
        last = points[-1, 0] if len(points) else -1
        shows, sent, _ = self._sent.get(feed, (None, -1, 0))
        continues = shows == (trace, plane.meaning) and sent <= last
        if not continues or sent < last:
            fresh = points[points[:, 0] >= sent] if continues else points
            table = np.column_stack([fresh[:, 0], plane.shown(*fresh[:, 1:].T)])
            self._page.extend(feed, table, sent if continues else -1, trace.earliest if trace else 0)
            self._sent[feed] = (trace, plane.meaning), last, 0
