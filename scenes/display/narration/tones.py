"""Turns curves into heights from 0 to 1, which the page plays as a pitch."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from physics.model import Array, Rows
from physics.translation import translated
from scenes.declare import Quantity
from scenes.declare.timing import pilot
from scenes.display.narration.curves import Curve
from scenes.display.narration.trends import turning_points
from scenes.motion import Motion
from scenes.session.tools.curves import is_flat

SHORTEST, LONGEST = 4.0, 15.0  # A curve is played for so many seconds.
SWING_TIME = 0.2  # The ear needs about this long (s) to follow one rise or fall.
HEIGHTS_PER_SECOND = 200


class Tone(NamedTuple):
    """A curve from left to right."""

    name: str
    duration: float  # s
    heights: list[float | None]  # They are evenly spaced in time, and None is a silence.


def _heights(values: Array, span: Array) -> Array:
    """Where values lie between the least and the greatest of `span`. A level line lies in the middle."""
    return 0 * values + 0.5 if is_flat(span) else (values - span.min()) / np.ptp(span)


def tone_of(curve: Curve, others: Sequence[Curve]) -> Tone:
    """A curve on the scale that it shares with the others in its unit, so that a higher curve sounds higher."""
    span = np.concatenate([one.without_gaps().y for one in others if one.quantity.unit == curve.quantity.unit])
    swings = len(turning_points(curve.without_gaps().y))
    duration = min(max(SWING_TIME * swings, SHORTEST), LONGEST)
    count, is_placed = round(HEIGHTS_PER_SECOND * duration), np.isfinite(curve.x)
    x, y = curve.x[is_placed], curve.y[is_placed]
    if (np.diff(x) < 0).any() or x[0] == x[-1]:  # Scattered dots are played in the order in which they came.
        chosen = np.linspace(0, len(x), count, endpoint=False).astype(int)
    else:
        chosen = x.searchsorted(np.linspace(x[0], x[-1], count))
    heights = _heights(y[chosen], span).round(3)
    return Tone(translated(curve.name), duration, [float(one) if np.isfinite(one) else None for one in heights])


class LiveTone:
    """The height of one quantity as the motion runs. Its scale holds the first cycles, and widens when it must."""

    def __init__(self, motion: Motion, quantity: Quantity) -> None:
        self._system, self.quantity = motion.system, quantity
        values = self._values(pilot(motion.system))
        self._span = values[np.isfinite(values)]
        self.varies = bool(len(self._span)) and not is_flat(self._span)

    def _values(self, rows: Rows) -> Array:
        return np.atleast_1d(self.quantity.wrapped(self.quantity.value(self._system, rows)))

    def height(self, now: Rows) -> float | None:
        if not np.isfinite(value := self._values(now)).all():
            return None
        seen = np.append(self._span, value)
        self._span = np.array([seen.min(), seen.max()])
        return round(_heights(value, self._span).item(), 3)
