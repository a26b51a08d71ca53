"""The curves of a graph, as the cursor follows them. All values are in the units that the graph shows.

A mark on a curve of the motion is a moment, and its values come from the motion itself. On any other curve, such as a
formula, a section or measured data, a mark is one of the curve's own points. No value is ever interpolated.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from physics.model import Array
from physics.numerics import find_boundary
from scenes.declare import Plot, Quantity
from scenes.declare.text.wording import round_below
from scenes.series import Mark, Provenance, RunPoints, Series, axis_units

GRID = 65  # A search for a peak takes this many samples in each round.
ROUNDS = 4
NOISE = 1e-7  # A curve that varies by less than this share of its value is drawn flat, and has no peaks.
LEAST_VARIATION = 1e-9  # Nor has one that varies by less than this.
SAMPLES_PER_RADIAN, FEWEST_SAMPLES, MOST_SAMPLES = 6, 400, 6000  # These are for finding the pointer on an x–y plot.
POINTED_AT = 2.5  # A peak or a zero that is pointed at has this many times the usual reach.
OVERLAP = 2.0  # Two passes of a curve that are within this many pixels look like one.
STEPS_ACROSS = 100  # An arrow key takes about this many steps across a graph, and a fine step is a tenth of one.


def is_flat(y: Array) -> bool:
    """Whether a graph draws these values as a level line, since they differ only by rounding."""
    return bool(np.ptp(y) < max(NOISE * abs(y).max(), LEAST_VARIATION))


class Pointer(NamedTuple):
    """A place on a graph. Each tuple has an entry for the x axis, and then one for each vertical axis."""

    values: tuple[float, ...]
    per_pixel: tuple[float, ...]  # Each axis changes by this much in one pixel.
    reach: float  # A mark snaps to a peak or a zero within this many pixels.

    def offsets(self, points: Array, axis: int) -> Array:
        """Return the vectors (n × 2, in pixels) from here to points that are plotted against this vertical axis."""
        own = [0, 1 + axis]
        return np.asarray((points - np.take(self.values, own)) / np.take(self.per_pixel, own))


class Feature(NamedTuple):
    """A peak, a trough or a zero of a curve, which is known to lie between two times (s)."""

    start: float
    end: float
    point: Array  # This point of the curve is close to it.
    coordinate: int  # It is a feature of x (0) or of y (1).
    sign: int  # This is 1 for a peak or a fall through zero, and −1 for a trough or a rise.
    is_zero: bool

    @property
    def t(self) -> float:
        return (self.start + self.end) / 2


class RunCurve(NamedTuple):
    """A quantity along the motion."""

    quantity: Quantity
    axis: int
    run: RunPoints
    column: int

    def points(self, times: Array) -> Array:
        """Return its points (n × 2) at these times (s)."""
        columns = self.run.columns(self.run.motion.sample(times))
        return np.column_stack([columns[0], columns[self.column]])

    @property
    def shown(self) -> tuple[float, float]:
        """The first and the last time that the graph shows of it (s)."""
        end = min(self.run.window.end, self.run.motion.end)
        return min(self.run.window.start, end), end

    def _within(self, t: float) -> float:
        start, end = self.shown
        return min(max(t, start), end)

    def _round_time(self, span: float) -> float:
        """Return a time (s) that is round in the clock's unit, and no longer than this one."""
        factor = self.run.motion.units.time.factor
        return round_below(span * factor) / factor

    def nearest(self, pointer: Pointer, near: float | None) -> tuple[float, float]:
        """Return the moment (s) at the pointer, and the pointer's distance from the curve there (pixels).

        Where the curve passes the same place many times, the pass that is nearest to the time `near` is taken.
        """
        if self.run.plot.against_time:
            factor = self.run.motion.units.time.factor
            t, pixel = pointer.values[0] / factor, pointer.per_pixel[0] / factor
        else:
            t, pixel = self._nearest_on_path(pointer, near)
        t, reach = self._within(t), pointer.reach * pixel

        def distance(point: Array) -> float:
            return float(np.nan_to_num(np.linalg.norm(pointer.offsets(point, self.axis)), nan=math.inf))

        # A feature draws the mark from anywhere straight above or below it, and from further if it is pointed at.
        features = self._features(self._within(t - POINTED_AT * reach), self._within(t + POINTED_AT * reach))
        near_enough = [
            one for one in features if abs(one.t - t) <= reach or distance(one.point) <= POINTED_AT * pointer.reach
        ]
        if near_enough:
            found = self._exact_time(min(near_enough, key=lambda one: distance(one.point)))
        elif ends := [end for end in self.shown if abs(end - t) <= reach / 2]:
            found = ends[-1]
        else:
            step = self._round_time(pixel)  # The time that is shown is then exactly the time that is read.
            found = self._within(round(t / step) * step)
        return found, distance(self.points(np.array([found])))

    def _nearest_on_path(self, pointer: Pointer, near: float | None) -> tuple[float, float]:
        """On an x–y plot, return the moment at the pointer and the time that one pixel of the curve takes there (s)."""
        start, end = self.shown
        count = np.clip(
            SAMPLES_PER_RADIAN * self.run.motion.trajectory.rate * (end - start), FEWEST_SAMPLES, MOST_SAMPLES
        )
        times, step = np.linspace(start, end, int(count), retstep=True)
        offsets = pointer.offsets(self.points(times), self.axis)
        chords = np.diff(offsets, axis=0)
        lengths = np.linalg.norm(chords, axis=1)
        with np.errstate(all="ignore"):
            shares = np.clip(np.nan_to_num(-(offsets[:-1] * chords).sum(axis=1) / lengths**2), 0, 1)
        distances = np.nan_to_num(np.linalg.norm(offsets[:-1] + shares[:, None] * chords, axis=1), nan=math.inf)
        beside = np.pad(distances, 1, constant_values=math.inf)
        (passes,) = np.nonzero(
            (distances <= np.minimum(beside[:-2], beside[2:])) & (distances <= distances.min() + OVERLAP)
        )
        index = passes[abs(times[passes] - (end if near is None else near)).argmin()]
        pixel = step / np.fmax(lengths[index], 1) or self.run.window.span  # A run that has not begun has no step.
        return float(times[index] + shares[index] * step), float(pixel)

    def _features(self, start: float, end: float) -> list[Feature]:
        """Find the peaks, troughs and zeros between two times. On an x–y plot, those of x count too."""
        if start >= end:
            return []
        times = np.linspace(start, end, GRID)
        points, found = self.points(times), []
        for k in (1,) if self.run.plot.against_time else (0, 1):
            y = points[:, k]
            if not np.isfinite(y).all() or is_flat(y):
                continue
            rises = np.diff(y) > 0
            for i in np.flatnonzero(rises[:-1] != rises[1:]):
                found.append(Feature(times[i], times[i + 2], points[i + 1], k, 1 if rises[i] else -1, is_zero=False))
            for i in np.flatnonzero((y[:-1] != 0) & (y[:-1] * y[1:] <= 0)):
                found.append(Feature(times[i], times[i + 1], points[i], k, 1 if y[i] > 0 else -1, is_zero=True))
        return found

    def _exact_time(self, feature: Feature) -> float:
        """Close in on a feature, by sampling the motion ever more finely."""
        start, end = feature.start, feature.end

        def signed(times: Array) -> Array:
            return feature.sign * self.points(times)[:, feature.coordinate]

        if feature.is_zero:
            return find_boundary(lambda times: signed(times) > 0, start, end, ROUNDS)[0]
        for _ in range(ROUNDS):
            times = np.linspace(start, end, GRID)
            best = int(np.argmax(signed(times)))
            start, end = times[max(best - 1, 0)], times[min(best + 1, GRID - 1)]
        return float(times[best])

    def stepped(self, t: float, direction: int, fine: bool) -> float:
        """Return the next round moment after t (1) or before it (−1), or a peak or a zero that comes first."""
        step = self._round_time(self.run.window.span / STEPS_ACROSS) / (10 if fine else 1)
        t = self._within(t)
        goal = self._within(direction * step * math.floor(direction * t / step + 1.01))
        # The search starts just past t and ends just past the goal, since it finds no peak at its very ends.
        start, end = sorted(self._within(one + direction * step / 20) for one in (t, goal))
        features = self._features(start, end)
        return self._exact_time(min(features, key=lambda one: abs(one.t - t))) if features else goal


class PointCurve(NamedTuple):
    """A curve that is given by its points, or a set of dots."""

    quantity: Quantity
    axis: int
    points: Array  # n × 2, with no gaps
    is_line: bool

    def nearest(self, pointer: Pointer) -> tuple[Array, float]:
        """Return its point that is nearest to the pointer, and their distance (pixels)."""
        distances = np.linalg.norm(pointer.offsets(self.points, self.axis), axis=1)
        return self.points[distances.argmin()], float(distances.min())

    def at(self, place: Array) -> Array:
        """Return the point that stands for a place that was marked, though the curve may have changed since."""
        across = abs(self.points[:, 0] - place[0])
        nearest = self.points[across <= across.min()]
        return np.asarray(nearest[abs(nearest[:, 1] - place[1]).argmin()])

    def stepped(self, place: Array, direction: int, fine: bool) -> Array:
        """Return a point further to the right (1) or to the left (−1). A fine step goes to the very next."""
        place = self.at(place)
        beyond = np.unique(direction * self.points[:, 0])
        beyond = beyond[beyond > direction * place[0]]
        if not len(beyond):
            return place
        stride = 0 if fine else np.ptp(self.points[:, 0]) / STEPS_ACROSS
        index = min(int(beyond.searchsorted(direction * place[0] + stride)), len(beyond) - 1)
        return self.at(np.array([direction * beyond[index], place[1]]))


def curves_of(series: Sequence[Series], plot: Plot) -> list[RunCurve] | list[PointCurve]:
    """Return the curves that the cursor can follow. If a graph shows the motion itself, it follows only that."""
    units = axis_units(series)
    series = [one for one in series if one.provenance is not Provenance.KEPT]
    if along_run := [
        RunCurve(one.quantity, units.index(one.quantity.unit), one.points, one.column)
        for one in series
        if isinstance(one.points, RunPoints)
    ]:
        return along_run
    curves: list[PointCurve] = []
    for one in series:
        assert isinstance(one.points, np.ndarray)
        points, is_line = one.points[np.isfinite(one.points).all(axis=1)], one.mark is Mark.LINE
        if one.mark in (Mark.VERTICAL, Mark.POSITION) or not len(points):
            continue
        if one.quantity.name or (not curves and (plot.dots or plot.formulas)):
            quantity = plot.ys[0] if plot.dots else one.quantity._replace(label=one.quantity.label or plot.title)
            curves.append(PointCurve(quantity, units.index(one.quantity.unit), points, is_line))
        elif curves and curves[-1].is_line == is_line:  # It is another branch of the curve before it.
            curves[-1] = curves[-1]._replace(points=np.vstack([curves[-1].points, points]))
    return curves
