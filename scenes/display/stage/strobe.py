"""The strobe picture: faint images of the moving parts, at equal intervals of time."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from physics.model import Array, Rows
from scenes.declare import Drawing, Pen, RotatingFrame
from scenes.declare.palette import rgb
from scenes.declare.picture.drawing import moment
from scenes.declare.picture.pen import turned
from scenes.display.stage.painter import SPATIAL_ATTRIBUTES
from scenes.motion import Motion

MOST_IMAGES = 24
MOST_PARTS = 100  # in all the images together, so that a long chain does not slow the page
STRENGTH = 0.5  # of an image's colours, against the background
SHRINKING = 0.97  # of an image's solids, so that one which has not moved hides inside the real thing


class _FlashPen(Pen):
    """Draws one image with another pen: faded, under keys of its own, and turned about the vertical."""

    def __init__(self, pen: Pen, number: int, turn: float) -> None:
        self._pen, self._suffix, self._axes = pen, f" in flash {number}", turned(turn).axes
        self.theme, self.size, self.count = pen.theme, pen.size, 0

    def put(self, key: str, kind: str, points: Callable[[], Array] | None = None, **values: Any) -> None:
        if kind == "label" or " of " in kind:  # the images would have to share one set of points
            return
        pairs = zip(values["color"], rgb(self.theme, "view"), strict=True)
        values["color"] = tuple(STRENGTH * own + (1 - STRENGTH) * behind for own, behind in pairs)
        values |= {name: tuple((self._axes @ values[name]).tolist()) for name in SPATIAL_ATTRIBUTES & values.keys()}
        if "pos" in values:
            values["size"], values["axis"] = (tuple(SHRINKING * x for x in values[name]) for name in ("size", "axis"))
        else:
            values["radius"] *= 0.7
        self._pen.put(key + self._suffix, kind, points, **values)
        self.count += 1


class Strobe:
    """Remembers the moments of the latest flashes of one tab."""

    def __init__(self) -> None:
        self._moments: dict[tuple[Motion, int], Rows] = {}

    def draw(
        self, pen: Pen, motion: Motion, drawing: Drawing[Any], now: Rows, span: float, frame: RotatingFrame | None
    ) -> None:
        """Draw the flashes of the last `span` (s), as they are seen from the rotating frame if there is one."""
        interval, system = motion.strobe_interval, motion.system
        last = math.floor(now["t"] / interval)
        numbers = range(last, max(math.ceil((now["t"] - span) / interval), last + 1 - MOST_IMAGES, 0) - 1, -1)
        known, self._moments, count = self._moments, {}, 0
        for number in numbers:
            then = known.get((motion, number)) or moment(system, motion.sample(np.minimum(number * interval, now["t"])))
            self._moments[motion, number] = then
            turn = float(frame.angle(system, now) - frame.angle(system, then)) if frame else 0.0
            flash = _FlashPen(pen, number % MOST_IMAGES, turn)
            drawing.draw_flash(flash, then)
            if (count := count + flash.count) > MOST_PARTS:
                break
