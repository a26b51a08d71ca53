"""Finds the grips of a drawing that move something for which a sheet allows a slider."""

from typing import Any

import numpy as np

from physics.model import Rows
from scenes.declare.picture.drawing import Drawing, Grip
from scenes.declare.sheet import Allowance

SLANT = np.array([2.0, 6.0, -3.0]) / 7  # This line of sight lies in none of the planes in which grips move.
NUDGE = 0.05  # of the drawing's size


class AllowedGrips:
    """Tries each grip once for each step, since only a drag tells which values a grip sets."""

    def __init__(self) -> None:
        self._found_for: object = None
        self._numbers: list[int] = []

    def among(self, drawing: Drawing[Any], now: Rows, allowed: Allowance | None) -> dict[int, Grip]:
        """Return those that may be dragged, keyed by their numbers."""
        grips = drawing.grips(now)
        if not allowed:
            return dict(enumerate(grips))
        key = type(drawing), len(grips), tuple(allowed.sliders)
        if key != self._found_for:
            self._found_for, self._numbers = key, []
            for number, grip in enumerate(grips if allowed.sliders else ()):
                eye = grip.end + drawing.size * (NUDGE - 3 * SLANT)
                if drawing.dragged(now, eye, SLANT, number).keys() & allowed.sliders.keys():
                    self._numbers.append(number)
        return {number: grips[number] for number in self._numbers}
