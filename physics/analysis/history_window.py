"""The last few cycles before a moment, and the events in them."""

import math
from functools import cached_property
from typing import Any

import numpy as np

from ..model import Array, Event, Rows
from ..solver.crossings import bracket, locate
from ..solver.trajectory import Trajectory

PHASE_STEP = 0.7  # rad of the fastest motion between samples
LOOK_BACK = 2048  # samples, or as many of them as fit in the trajectory's memory
STILL = 1e-8  # of a quantity's size: a smaller swing is no oscillation
PRECISION = 1e-11  # of the time between two samples, for the time of an event


class Past:
    """What it finds depends on nothing but the moment `end` (s), however that was reached."""

    def __init__(self, trajectory: Trajectory, end: float, samples: int = LOOK_BACK) -> None:
        self.system: Any = trajectory.system
        self._trajectory, self.sample, self.rate = trajectory, trajectory.sample, trajectory.rate
        self.end, self._step, self._samples = end, PHASE_STEP / trajectory.rate, samples

    @cached_property
    def earliest(self) -> float:
        """How far back (s) it looks."""
        first = math.floor(self.end / self._step) - self._samples
        return max(first * self._step, self._trajectory.recent_since(self.end))

    def recent(self, samples: int) -> Rows:
        last = math.floor(self.end / self._step)
        return self.sample(np.arange(max(last - samples, 0), last + 1) * self._step)

    def times(self, event: Event, count: int) -> Array:
        """The last `count` times at which the event happened, or as many as there are."""

        def excess(_: Any, times: Array) -> Array:
            return event.excess(self.sample(times))

        last = math.floor(self.end / self._step)
        for samples in (128, self._samples):
            start = min(max((last - samples) * self._step, self.earliest), last * self._step)
            bounds = self._trajectory.stretches(start, last * self._step)
            found = bracket(excess, bounds[:-1], bounds[1:]).going(event.direction)
            if len(found.since) >= count or start <= self.earliest:
                break
        return locate(excess, found.only(slice(-count, None)), PRECISION)[0]

    def still(self, column: str, size: float = 1.0) -> Rows | None:
        """The recent rows, if they cover a few cycles' time and the column has not moved in them."""
        rows = self.recent(64)
        return rows if len(rows["t"]) > 24 and np.ptp(rows[column]) < STILL * size else None

    def turns(self, event: Event, column: str, count: int, size: float = 1.0) -> Array:
        """So many of the column's turning points, or none if there are fewer or they are only its rounding noise."""
        times = self.times(event, count)
        real = len(times) == count and np.ptp(self.sample(times)[column]) > STILL * size / 10
        return times if real else np.empty(0)
