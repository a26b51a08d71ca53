"""Converts between a slider's whole-number positions and the values that they stand for."""

import math
from typing import NamedTuple

from physics.model.parameters import DEGREES, Unit

POSITIONS = 1000
SNAP = 2  # a slider snaps to 0, or to 1 on a log scale, from this many positions away


class Track(NamedTuple):
    """A slider's range, in SI units, and how its positions are spread over that range."""

    low: float
    high: float
    log: bool = False
    unit: Unit = Unit("")  # the one in which values are shown
    endless: bool = False  # the last position means infinity
    whole: bool = False  # its values are whole numbers

    def position(self, value: float) -> int:
        """The position that is nearest to a value."""
        if self.high <= self.low:
            return 0
        inside = min(max(value, self.low), self.high)
        scale = math.log if self.log else float
        place = round(POSITIONS * (scale(inside) - scale(self.low)) / (scale(self.high) - scale(self.low)))
        return min(place, POSITIONS - 1) if self.endless and value < math.inf else place

    def value(self, position: int) -> float:
        """The value at a position. It is in SI units, but is a round number in the unit that is shown."""
        if position <= 0 or self.high <= self.low:
            return self.low
        if position >= POSITIONS:
            return math.inf if self.endless else self.high
        if self.whole:
            return float(round(self.low + position * (self.high - self.low) / POSITIONS))
        snap_to = 1.0 if self.log else 0.0
        if self.low < snap_to < self.high and abs(position - self.position(snap_to)) <= SNAP:
            return snap_to
        if self.log:
            exact = self.low * (self.high / self.low) ** (position / POSITIONS)
            value = float(f"{exact * self.unit.factor:.3g}")
        else:
            factor, step = self.unit.factor, (self.high - self.low) / POSITIONS
            value = round((self.low + position * step) * factor, -math.floor(math.log10(step * factor) + 1e-9))
        value = math.radians(value) if self.unit == DEGREES else value / self.unit.factor
        return min(max(value, self.low), self.high)
