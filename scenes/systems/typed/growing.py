"""A drawing that is first sized for a short run, and grows when the motion goes further."""

import copy
from abc import abstractmethod
from typing import Any, Self

import numpy as np

from physics.model import Array, Rows
from physics.typed import Typed
from scenes.declare import Drawing
from scenes.declare.picture.outline import around

# Both are fractions of the drawing's size.
SLACK = 0.03  # how far a point may stray outside the bounds before the drawing grows
GROWTH = 0.3  # how much room the drawing then leaves beyond that point


class GrowingDrawing(Drawing[Typed]):
    """The base of a typed system's drawings. It never changes: `at` gives a larger copy when one is needed."""

    has_floor = True

    def enclose(self, points: Array) -> None:
        """Set the bounds so that they hold these points (n × 3)."""
        points = points[np.isfinite(points).all(axis=1)]
        self.hull = around(points, 0) if len(points) else np.zeros((1, 3))
        self.low, self.high = self.hull.min(axis=0), self.hull.max(axis=0)
        self.extent = float((self.high - self.low).max())
        self._largest: Any = self

    @abstractmethod
    def positions(self, rows: Rows) -> Array:
        """Where the moving things are (n × 3), at one moment or at many."""

    def at(self, now: Rows) -> Self:
        largest, positions = self._largest, self.positions(now)
        slack = SLACK * largest.size
        outward = np.sign(positions - np.clip(positions, largest.low - slack, largest.high + slack))
        if np.nan_to_num(outward).any():
            grown = copy.copy(largest)
            grown.enclose(np.vstack([largest.hull, positions + GROWTH * largest.size * outward]))
            self._largest = grown
        return self._largest
