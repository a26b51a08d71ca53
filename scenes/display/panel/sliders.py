"""Between a slider's whole-number positions and the values that they stand for."""

import math
from typing import NamedTuple

from physics.model.parameters import DEGREES, Unit

POSITIONS = 1000
SNAP = 2  # positions either side of a value that a hand must be able to hit


class Track(NamedTuple):
    low: float
    high: float
    log: bool = False
    unit: Unit = Unit("")
    endless: bool = False  # the last position means infinity

    def position(self, value: float) -> int:
        if self.high <= self.low:
            return 0
        inside = min(max(value, self.low), self.high)
        warp = math.log if self.log else float
        place = round(POSITIONS * (warp(inside) - warp(self.low)) / (warp(self.high) - warp(self.low)))
        return min(place, POSITIONS - 1) if self.endless and value < math.inf else place

    def value(self, position: int) -> float:
        """A round number in the unit shown."""
        if position <= 0 or self.high <= self.low:
            return self.low
        if position >= POSITIONS:
            return math.inf if self.endless else self.high
        landmark = 1.0 if self.log else 0.0
        if self.low < landmark < self.high and abs(position - self.position(landmark)) <= SNAP:
            return landmark
        if self.log:
            exact = self.low * (self.high / self.low) ** (position / POSITIONS)
            value = float(f"{exact * self.unit.factor:.3g}")
        else:
            factor, step = self.unit.factor, (self.high - self.low) / POSITIONS
            value = round((self.low + position * step) * factor, -math.floor(math.log10(step * factor) + 1e-9))
        value = math.radians(value) if self.unit == DEGREES else value / self.unit.factor
        return min(max(value, self.low), self.high)
