"""The series of a Poincaré section and of a bifurcation diagram, from computations that may still be running."""

import time
import weakref
from collections.abc import Callable, Hashable
from typing import NamedTuple

import numpy as np

from physics.analysis.chaos.orbits import SectionOfCopies
from physics.model import Array
from scenes.declare.chaos import DotPlot
from scenes.declare.line_styles import CIRCLE, CROSS, LineStyle
from scenes.series import GRAIN, SPECK, Mark, Provenance, Series, present_value_series
from scenes.session.experiment import Experiment
from scenes.session.studies.kinds import SectionStudy

REDRAW_EVERY = 0.3  # s, while thousands of points are still coming
GOLDEN_STEP = 0.618  # along the colour ramp from one orbit to the next, so that neighbours differ in lightness


class _Made(NamedTuple):
    """A series, with what it was made from."""

    series: Series
    source: object  # it refers to a study's work only weakly, so that the work is freed with the study
    progress: Hashable  # it changes whenever the source has other points
    when: float  # s, by the processor's clock


def _dots(key: str, plane: DotPlot, color: str, provenance: Provenance, points: Array) -> Series:
    return Series(key, plane.plot.ys[0]._replace(label="", symbol="", color=color), provenance, Mark.DOTS, points)


class SectionSeries:
    """Makes these series for one pane. They have thousands of points, so each is made again only when it changes."""

    def __init__(self) -> None:
        self._made: dict[str, _Made] = {}  # by the series' key

    def of_section(self, experiment: Experiment, plane: DotPlot) -> list[Series]:
        studies, kept = experiment.studies, experiment.kept
        series = [
            self._trace("kept dots", "ghost", Provenance.KEPT, studies.kept_section, kept.t if kept else 0, plane),
            self._trace("dots", "text", Provenance.SIMULATED, studies.section, experiment.playback.t, plane),
        ]
        if not (studies.fill and (orbits := studies.fill.orbits)):
            return series

        def other_orbits() -> Series:
            copy, columns = orbits.points([axis.name for axis in plane.axes])
            dots = _dots("fill", plane, "text", Provenance.CLOUD, plane.shown(*columns))
            return dots._replace(dot_radius=GRAIN, shades=copy * GOLDEN_STEP % 1)

        return [self._of_orbits("fill", orbits, studies.fill.busy, plane, other_orbits), *series]

    def of_diagram(self, experiment: Experiment, plane: DotPlot) -> list[Series]:
        study, (across, up) = experiment.studies.diagram, plane.axes
        ((x, _),) = plane.shown(np.array([experiment.system.values[across.name]]), np.zeros(1))
        present = present_value_series(x, "text")
        if not (study and (orbits := study.orbits)):
            return [present]

        def diagram() -> Series:
            copy, (heights,) = orbits.points([up.name])
            points = plane.shown(orbits.copies.values[across.name][copy], heights)
            return _dots("diagram", plane, plane.plot.ys[0].color, Provenance.CLOUD, points)._replace(dot_radius=SPECK)

        return [self._of_orbits("diagram", orbits, study.busy, plane, diagram), present]

    def _of_orbits(
        self, key: str, orbits: SectionOfCopies, is_busy: bool, plane: DotPlot, make: Callable[[], Series]
    ) -> Series:
        source = weakref.ref(orbits), plane.meaning
        return self._cached(key, source, orbits.changes, make, REDRAW_EVERY if is_busy else 0)

    def _trace(
        self, key: str, color: str, provenance: Provenance, study: SectionStudy | None, t: float, plane: DotPlot
    ) -> Series:
        """The points at which one run has crossed the section up to the time t."""
        trace = study.trace if study else None
        found = trace.points if trace else np.empty((0, 3))
        times, x, y = found[: found[:, 0].searchsorted(t, side="right")].T

        def make() -> Series:
            style = LineStyle(marker=CROSS if provenance is Provenance.KEPT else CIRCLE)
            return _dots(key, plane, color, provenance, plane.shown(x, y))._replace(times=times, style=style)

        source = weakref.ref(trace) if trace else None, plane.meaning
        return self._cached(key, source, times.item(-1) if len(times) else None, make)

    def _cached(
        self, key: str, source: object, progress: Hashable, make: Callable[[], Series], lifetime: float = 0
    ) -> Series:
        """The series as it was last made, unless it is out of date and has lasted for `lifetime` seconds."""
        made, now = self._made.get(key), time.perf_counter()
        if made and made.source == source and (made.progress == progress or now < made.when + lifetime):
            return made.series
        self._made[key] = _Made(make(), source, progress, now)
        return self._made[key].series
