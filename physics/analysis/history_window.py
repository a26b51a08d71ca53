"""The stretch of a motion that leads up to a moment. Measurements are made in it."""

import math
from functools import cached_property
from typing import Any

import numpy as np

from ..model import Array, Event, Rows
from ..solver.crossings import bracket, locate
from ..solver.trajectory import Trajectory

PHASE_STEP = 0.7  # rad of the fastest motion between samples
LOOK_BACK = 2048  # the usual length of the window in samples, if so many fit in the trajectory's memory
STILL = 1e-8  # a swing smaller than this fraction of a quantity's size does not count as an oscillation
PRECISION = 1e-11  # an event is located to this fraction of the time between two samples


class HistoryWindow:
    """The last few cycles of a motion before the time `end` (s).

    What it finds depends only on `end`, and not on whether that moment was reached by playing or by rewinding.
    """

    def __init__(self, trajectory: Trajectory, end: float, samples: int = LOOK_BACK) -> None:
        self.system: Any = trajectory.system
        self.sample = trajectory.sample  # from times (s) to every column at those times
        self.rate = trajectory.rate  # rad/s, of the fastest motion
        self.end = end
        self.trajectory = trajectory
        self._step = PHASE_STEP / trajectory.rate  # s between samples
        self._samples = samples

    @cached_property
    def earliest(self) -> float:
        """The time (s) at which the window begins."""
        first = math.floor(self.end / self._step) - self._samples
        return max(first * self._step, self.trajectory.recent_since(self.end))

    def recent_rows(self, samples: int) -> Rows:
        """Every column at the last sampling times, which span this many intervals if the motion is long enough."""
        last = math.floor(self.end / self._step)
        return self.sample(np.arange(max(last - samples, 0), last + 1) * self._step)

    def event_times(self, event: Event, count: int) -> Array:
        """The last `count` times (s) at which the event happened, or as many as there are."""

        def excess(_: Any, times: Array) -> Array:
            return event.excess(self.sample(times))

        last = math.floor(self.end / self._step)
        for samples in (128, self._samples):  # a short search is quicker, and is usually enough
            start = min(max((last - samples) * self._step, self.earliest), last * self._step)
            bounds = self.trajectory.stretches(start, last * self._step)
            found = bracket(excess, bounds[:-1], bounds[1:]).going(event.direction)
            if len(found.since) >= count or start <= self.earliest:
                break
        return locate(excess, found.only(slice(-count, None)), PRECISION)[0]

    def rows_if_still(self, column: str, size: float = 1.0) -> Rows | None:
        """The recent rows if a column has stood still for a few cycles' time, and otherwise None.

        `size` is the column's typical size, against which its movement is judged.
        """
        rows = self.recent_rows(64)
        return rows if len(rows["t"]) > 24 and np.ptp(rows[column]) < STILL * size else None

    def turning_times(self, event: Event, column: str, count: int, size: float = 1.0) -> Array:
        """The last `count` times (s) at which a column turned round, as marked by the event.

        The result is empty if there are fewer, or if the column's movement is only rounding noise.
        """
        times = self.event_times(event, count)
        real = len(times) == count and np.ptp(self.sample(times)[column]) > STILL * size / 10
        return times if real else np.empty(0)
