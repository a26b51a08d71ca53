"""A plot as a list of series. The page's graphs and the figures for handouts both draw such a list.

A series says what its points are, where they come from and with what mark they are drawn. A drawer knows the marks and
nothing of the plots, so a new kind of series, such as data from an experiment, needs only to be added to the list.
"""

import math
from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from physics.analysis.theory import applicable
from physics.model import Array, Rows, System
from physics.translation import tr
from scenes.declare import Plot, Quantity
from scenes.declare.line_styles import MARKERS, LineStyle, line_style
from scenes.motion import Motion, Window

# The radii of dots on the page, as fractions of the height of the graph's text.
GRAIN, SPECK, SMALL_DOT, DOT, LARGE_DOT = 0.04, 0.06, 0.1, 0.2, 0.33
EVENT_COLORS = "muted", "brown", "violet"
LEAST_SEPARATION, GREATEST_SEPARATION = -16, 0  # log₁₀: lost in rounding, and as large as the motion itself


class Provenance(Enum):
    """Where the points of a series come from."""

    SIMULATED = auto()  # the present run
    TWIN = auto()  # the present run and its twin
    CLOUD = auto()  # many copies of the present run
    KEPT = auto()  # an earlier run, which is drawn faintly for comparison
    PREDICTED = auto()  # a formula
    MEASURED = auto()  # a measurement of the run
    RECORDED = auto()  # a file of data from a real experiment, which is drawn under the curves


class Mark(Enum):
    """How the points of a series are drawn."""

    LINE = auto()  # a curve through them, broken at any NaN
    DOTS = auto()  # a dot at each
    LEVEL = auto()  # a level line between two ends, such as the energy between its turning points
    POSITION = auto()  # one dot, which shows where the motion is
    VERTICAL = auto()  # a line across the whole height of the plot, at the x of each of its points


class RunPoints(NamedTuple):
    """The points along a stretch of one run. Each drawer samples them at the times that it needs."""

    key: str  # tells it from any other run on the same plot
    motion: Motion
    plot: Plot
    window: Window

    def columns(self, rows: Rows) -> list[Array]:
        """The plot's x and then each of its ys, for these rows of the motion."""
        return self.motion.plot_values(self.plot, rows)


class Series(NamedTuple):
    """One curve or one set of dots."""

    key: str  # tells it from the other series of the same plot
    quantity: Quantity  # gives its name, which may be empty, and its unit and colour
    provenance: Provenance
    mark: Mark
    points: Array | RunPoints  # an array is n × 2, in the units that are shown, and is never changed in place
    column: int = 1  # which of the columns of its `RunPoints` is its y
    dot_radius: float = DOT
    shades: Array | None = None  # for each dot, a place from 0 to 1 on the colour ramp, in place of the colour
    times: Array | None = None  # when each point was reached (s), if they gather as the motion goes on
    is_formula: bool = False  # whether it is one of the plot's formulas, for the present run or for a kept one
    repeats: str = (
        ""  # the key of the curve whose quantity it shows for other runs or for data, and whose style it takes
    )
    style: LineStyle = LineStyle()  # `styled` chooses it, though a set of dots may ask for a marker

    @property
    def is_curve(self) -> bool:
        return self.mark in (Mark.LINE, Mark.LEVEL)

    @property
    def shows_present(self) -> bool:
        """Whether its last point is where the motion now is."""
        follows_motion = isinstance(self.points, RunPoints) or self.times is not None
        return self.mark is Mark.POSITION or (follows_motion and self.provenance is not Provenance.KEPT)

    @property
    def is_comparison(self) -> bool:
        """Whether it repeats another series for other runs, and so needs no name of its own."""
        return self.provenance in (Provenance.KEPT, Provenance.CLOUD)

    @property
    def is_named(self) -> bool:
        """Whether a legend should list it."""
        return bool(self.quantity.name) and not self.is_comparison


def axis_units(series: Sequence[Series]) -> list[str]:
    """The unit of each vertical axis. The series that are in one unit share an axis."""
    return list(dict.fromkeys(one.quantity.unit for one in series if one.mark is not Mark.VERTICAL))


def styled(series: Sequence[Series]) -> list[Series]:
    """The series of one plot, with styles in which no two differ by colour alone.

    Curves get dashes and markers in turn, so a single curve is solid. A kept run's curves are thin copies of them.
    Events get dashes in turn too, and each set of dots gets a marker that no other has.
    """
    styles: dict[str, LineStyle] = {}
    number, before = -1, None
    for one in series:
        if one.is_curve and not one.repeats:
            is_branch = before and not one.quantity.name and one.quantity.color == before.quantity.color
            number, before = number + (not is_branch), one
            styles[one.key] = line_style(number)
    events = [one.key for one in series if one.mark is Mark.VERTICAL and one.quantity.name]
    styles |= {key: LineStyle(line_style(1 + number).dashes) for number, key in enumerate(events)}
    free = list(MARKERS)
    for one in series:
        if one.is_curve and one.repeats:
            styles[one.key] = styles.get(one.repeats, one.style)._replace(is_thin=True)
        elif one.mark is Mark.DOTS and one.dot_radius > SPECK:  # a smaller dot is told by its size, and has no shape
            wanted = styles.get(one.repeats, one.style).marker
            marker = wanted if wanted in free or not free else free[-1]
            styles[one.key], free = LineStyle(marker=marker), [other for other in free if other != marker]
    return [one._replace(style=styles.get(one.key, one.style)) for one in series]


def plot_series(motion: Motion, name: str, window: Window, now: Callable[[], Rows]) -> list[Series]:
    """What one of the scene's plots shows of a run, in the order of its legend.

    `now` gives the moment for which an effective potential is drawn. It is called only for such a plot.
    """
    plot = motion.plots[name]
    if plot.well:
        parts = zip(plot.ys, (Mark.LINE, Mark.LEVEL, Mark.POSITION), motion.well(name, now()), strict=True)
        return [Series(f"well {k}", y, Provenance.SIMULATED, mark, points) for k, (y, mark, points) in enumerate(parts)]
    run, provenance = RunPoints("", motion, plot, window), Provenance.TWIN if plot.twin else Provenance.SIMULATED
    return [*_along(run, provenance), *_formula_series(motion, plot, Provenance.PREDICTED)]


def event_series(motion: Motion, plot: Plot, window: Window) -> list[Series]:
    """On a plot against time, a vertical line at each event. The first three events that have happened get lines."""
    if not plot.against_time:
        return []
    happened = [(name, times) for name, times in motion.event_times(window.start, window.end).items() if times]
    series = []
    for (name, times), color in zip(happened, EVENT_COLORS, strict=False):
        points = np.column_stack([plot.x.value(motion.system, {"t": np.array(times)}), np.zeros(len(times))])
        quantity = Quantity(motion.event_labels[name], "", "", color)
        series.append(Series(f"event {name}", quantity, Provenance.SIMULATED, Mark.VERTICAL, points))
    return series


def kept_series(kept: Motion, plot: Plot, window: Window) -> list[Series]:
    """The same curves and formulas for an earlier run. `plot` is the present run's, so that the units agree."""
    if plot.well or kept.obstacle(plot):
        return []
    series = [
        *_along(RunPoints("kept", kept, plot, window), Provenance.KEPT),
        *_formula_series(kept, plot, Provenance.KEPT),
    ]
    return [one._replace(key=f"kept {one.key}", repeats=one.key) for one in series]


def _along(run: RunPoints, provenance: Provenance) -> list[Series]:
    return [Series(f"curve {k}", y, provenance, Mark.LINE, run, column=1 + k) for k, y in enumerate(run.plot.ys)]


def _formula_series(motion: Motion, plot: Plot, provenance: Provenance) -> list[Series]:
    series = []
    for k, (formula, points) in enumerate(zip(plot.formulas, motion.formula_points(plot), strict=True)):
        quantity = Quantity(formula.label, "", formula.shown_in.name, formula.color, rescaled_from=formula.si_unit)
        series.append(Series(f"formula {k}", quantity, provenance, Mark.LINE, points, is_formula=True))
    return series


def present_value_series(x: float, color: str = "edge") -> Series:
    """A vertical line at the present value of the parameter that is on the x axis."""
    return Series("present", Quantity("", "", "", color), Provenance.SIMULATED, Mark.VERTICAL, np.array([[x, 0.0]]))


def measurement_series(motion: Motion, plot: Plot) -> list[Series]:
    """For a plot that has only formulas: where the run is on the x axis, and there what has been measured so far."""
    if plot.ys or not plot.formulas:
        return []
    x = plot.x.value(motion.system, motion.system.values)
    series = [present_value_series(x)]
    if tested := [formula for formula in plot.formulas if formula.measurement]:
        applying = [formula for formula in tested if formula.measurement in applicable(motion.system)]
        found = [(motion.measured.get(formula.measurement), formula.shown_in.factor) for formula in applying]
        points = np.reshape([(x, value * factor) for value, factor in found if isinstance(value, float)], (-1, 2))
        quantity = Quantity(tr("Measured"), "", tested[0].shown_in.name, "text")
        series.append(Series("measured", quantity, Provenance.MEASURED, Mark.DOTS, points, dot_radius=LARGE_DOT))
    return series


def cloud_series(plot: Plot, copies: System, rows: Rows) -> list[Series]:
    """A dot for each copy in a cloud, on any plot of the motion that is not against time. There is a row for each."""
    if plot.against_time or plot.well or not plot.ys:
        return []
    with np.errstate(all="ignore"):
        x, *ys = (quantity.wrapped(quantity.value(copies, rows)) for quantity in (plot.x, *plot.ys))
    shades, series = np.linspace(0, 1, len(x)), []
    for k, (quantity, y) in enumerate(zip(plot.ys, ys, strict=True)):
        points = np.column_stack([x, y])
        dots = Series(f"cloud {k}", quantity, Provenance.CLOUD, Mark.DOTS, points, dot_radius=SMALL_DOT, shades=shades)
        series.append(dots._replace(repeats=f"curve {k}"))
    return series


def slope_series(motion: Motion, plot: Plot, exponent: float, ends: Sequence[float]) -> Series:
    """The growth that a Lyapunov exponent (1/s) predicts for the twin's separation, between these ends of the x axis.

    The line starts from the twin's first separation, and stops where a real separation could no longer follow it.
    """
    _, at_start = motion.plot_values(plot, motion.sample(0))
    first, slope = at_start.item(), exponent / math.log(10) / motion.units.time.factor
    start, end = ends
    limit = GREATEST_SEPARATION if slope > 0 else LEAST_SEPARATION
    if slope and limit != first:
        end = min(end, (limit - first) / slope)
    t = np.array([start, end] if end > start else [])
    quantity = Quantity(tr("Slope of λ"), "", "", "yellow")
    return Series("slope", quantity, Provenance.PREDICTED, Mark.LINE, np.column_stack([t, first + slope * t]))
