"""Finds the shape of a sampled curve, as somebody would take it in at a glance."""

from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from physics.model import Array
from scenes.session.tools.curves import is_flat

RIPPLE = 0.05  # A curve must turn back by this share of its range for that to count as a turning point.
ALIKE = 0.1  # Swings, or the times between them, are alike if they differ by less than this share.
FEWEST_FOR_A_TENDENCY = 4  # Fewer swings than this can grow, shrink or drift by chance.
SETTLED = 0.005  # A curve has settled if its last fifth stays within this share of its range.


class Shape(Enum):
    STEADY = auto()
    RISES = auto()
    FALLS = auto()
    PEAK = auto()  # It rises, and then falls.
    TROUGH = auto()  # It falls, and then rises.
    OSCILLATES = auto()


class Swings(Enum):
    """How the swings of an oscillation compare with each other."""

    ALIKE = auto()  # This also holds if there are too few to compare.
    GROWING = auto()
    SHRINKING = auto()
    UNEVEN = auto()


class Trend(NamedTuple):
    shape: Shape
    turns: list[int]  # These are the indices of its turning points.
    swings: Swings = Swings.ALIKE
    period: float | None = None  # This is the usual distance along x between its peaks, if they are evenly spaced.
    drift: int = 0  # An oscillation may rise (1) or fall (−1) as a whole.
    has_settled: bool = False


def turning_points(y: Array) -> list[int]:
    """The indices of the peaks and troughs that are more than ripples. The two ends of the curve never count."""
    if is_flat(y):
        return []
    least, values = RIPPLE * np.ptp(y), y.tolist()
    turns: list[int] = []
    lowest = highest = direction = 0
    for index, value in enumerate(values):
        if value < values[lowest]:
            lowest = index
        if value > values[highest]:
            highest = index
        if direction <= 0 and value - values[lowest] > least:
            if direction:
                turns.append(lowest)
            direction, highest = 1, index
        elif direction >= 0 and values[highest] - value > least:
            if direction:
                turns.append(highest)
            direction, lowest = -1, index
    return turns


def _swings(extremes: Array, drift: int) -> Swings:
    sizes = abs(np.diff(extremes))
    if drift:  # The swings that go with it are longer than those that go against it.
        sizes = sizes[::2]
    if np.ptp(sizes) <= ALIKE * sizes.max():
        return Swings.ALIKE
    if len(sizes) < FEWEST_FOR_A_TENDENCY:
        return Swings.UNEVEN
    changes = np.diff(sizes) / sizes.max()
    if changes.min() > -ALIKE / 10:
        return Swings.GROWING
    return Swings.SHRINKING if changes.max() < ALIKE / 10 else Swings.UNEVEN


def _period(places: Array) -> float | None:
    intervals = places[2:] - places[:-2]  # from each peak to the next, and from each trough to the next
    is_regular = len(intervals) > 1 and np.ptp(intervals) <= ALIKE * intervals.mean()
    return float(intervals.mean()) if is_regular else None


def _drift(extremes: Array, whole_range: float) -> int:
    """1 or −1 if the peaks and the troughs all move that way, and by a good part of the curve's range in all."""
    steps = extremes[2:] - extremes[:-2]
    if len(steps) < FEWEST_FOR_A_TENDENCY or abs(steps.sum()) / 2 < whole_range / 3:
        return 0
    return int((steps > 0).all()) - int((steps < 0).all())


def trend_of(x: Array, y: Array) -> Trend:
    """The shape of the curve through these points. They must be finite, and in the order of x."""
    if is_flat(y):
        return Trend(Shape.STEADY, [])
    turns, whole_range = turning_points(y), float(np.ptp(y))
    tail = y[x >= x[-1] - (x[-1] - x[0]) / 5]
    has_settled = bool(len(tail) > 2 and np.ptp(tail) < SETTLED * whole_range)
    if not turns:
        return Trend(Shape.RISES if y[-1] > y[0] else Shape.FALLS, turns, has_settled=has_settled)
    if len(turns) == 1:
        return Trend(Shape.PEAK if y[turns[0]] > y[0] else Shape.TROUGH, turns, has_settled=has_settled)
    drift = _drift(y[turns], whole_range)
    return Trend(Shape.OSCILLATES, turns, _swings(y[turns], drift), _period(x[turns]), drift, has_settled)
