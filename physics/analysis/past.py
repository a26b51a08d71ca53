"""The last few cycles before a moment, and the events in them."""

import math
from typing import Any

import numpy as np

from ..model import Array, Event, Rows
from ..solver.trajectory import Trajectory

PHASE_STEP = 0.7  # rad of the fastest motion between samples, so that no crossing falls between two
LOOK_BACK = 2048  # samples; they fit in a trajectory's memory
STILL = 1e-8  # of a quantity's size: a smaller swing is no oscillation
_ZOOM = np.linspace(0, 1, 65)


class Past:
    """What it finds depends on nothing but the moment `end` (s), however that was reached."""

    def __init__(self, trajectory: Trajectory, end: float, samples: int = LOOK_BACK) -> None:
        self.system: Any = trajectory.system
        self.sample, self.rate = trajectory.sample, trajectory.rate
        self.end, self._step, self._samples = end, PHASE_STEP / trajectory.rate, samples

    def recent(self, samples: int) -> Rows:
        last = math.floor(self.end / self._step)
        return self.sample(np.arange(max(last - samples, 0), last + 1) * self._step)

    def times(self, event: Event, count: int) -> Array:
        """The last `count` times at which the event happened, or as many as there are."""
        for samples in (128, self._samples):
            rows = self.recent(samples)
            excess = event.excess(rows)
            moving = np.flatnonzero(excess)  # a start from rest is not a crossing
            t, excess = rows["t"][moving], excess[moving]
            crossings = np.flatnonzero(np.diff(excess > 0) & event.counts(excess[:-1]))[-count:]
            if len(crossings) == count or rows["t"][0] == 0 or not moving.size:
                break
        return self._locate(event, t[crossings], t[crossings + 1]) if crossings.size else np.empty(0)

    def _locate(self, event: Event, low: Array, high: Array) -> Array:
        """Zoom in on all brackets at once. Interpolation then leaves 1e-9 of a sample's step."""
        each = np.arange(len(low))
        for _ in range(2):
            grid = np.outer(low, 1 - _ZOOM) + np.outer(high, _ZOOM)
            excess = event.excess(self.sample(grid.ravel())).reshape(grid.shape)
            at = np.diff(excess > 0, axis=1).argmax(axis=1)
            low, high = grid[each, at], grid[each, at + 1]
            before, after = excess[each, at], excess[each, at + 1]
        return low + (high - low) * before / np.where(before == after, np.inf, before - after)

    def still(self, column: str, size: float = 1.0) -> Rows | None:
        """The recent rows, if they cover a few cycles' time and the column has not moved in them."""
        rows = self.recent(64)
        return rows if len(rows["t"]) > 24 and np.ptp(rows[column]) < STILL * size else None

    def turns(self, event: Event, column: str, count: int, size: float = 1.0) -> Array:
        """So many of the column's turning points, or none if there are fewer or they are only its rounding noise."""
        times = self.times(event, count)
        real = len(times) == count and np.ptp(self.sample(times)[column]) > STILL * size / 10
        return times if real else np.empty(0)
