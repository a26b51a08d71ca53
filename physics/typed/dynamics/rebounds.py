"""Follows the comparisons that are at their levels while events happen, as a ball's height is when it bounces.

An event is located a rounding error past its level, so just after a bounce `z < 0` is still true. Two things would then
let the ball fall through the floor. Another event at that instant may send it down again, as in a stack of balls; the
comparison then counts as having become true anew. Or the rebound may be too small to clear the floor at all, as when
the bounces die away; the motion then has to stop.

Every array has a row for each comparison, and a column for each copy.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ...model import Array
from ...model.modes import Mode
from ...solver.linear import EPSILON
from ...symbolic.algebra.error_bounds import magnitudes
from ...symbolic.algebra.terms import Term
from ..equations import Equations

SAME_INSTANT = 1e-12  # a comparison that reaches its level within this share of the time is at that level
AT_LEVEL = 100  # roundings; so is one that is this near to it
STILL = 16 * EPSILON  # a rate below this share of its magnitude is only rounding
UNRESOLVED = 1e3  # roundings: a rebound that goes less far than this, or lasts less long, cannot be followed


class _Margins(NamedTuple):
    """The comparisons at one state. A margin is positive while its comparison is true."""

    values: Array
    rates: Array
    rate_magnitudes: Array
    accelerations: Array
    rounding: Array  # of the values


@lru_cache(maxsize=8)
def _margin_terms(equations: Equations) -> list[Term]:
    """All the fields of `_Margins` but the last. A derivative that is not known is zero."""
    scope, margins = equations.scope, [comparison.margin for comparison in equations.events.comparisons]

    def rate(term: Term) -> Term:
        return equations.graph.zero if term.depends_on(scope.unknowns) else scope.d_dt(term)

    rates = list(map(rate, margins))
    return [*margins, *rates, *magnitudes(rates), *map(rate, rates)]


class Rebounds:
    """Watches the jumps at one instant, which begin from these states."""

    def __init__(self, mode: Mode, t: Array, states: Array) -> None:
        self._mode, self._t = mode, t
        self._now = self._margins(states)
        self._speeds = self._now.rate_magnitudes  # the greatest at this instant
        self._has_rebounded = np.zeros(self._speeds.shape, dtype=bool)
        # A height near zero has the rounding of the heights from which it has come, and not merely its own.
        typical = states.copy()
        coordinates = mode.system.point_of(typical).coordinates
        np.maximum(abs(coordinates), mode.system.start_sizes[:, None], out=coordinates)
        self._width = AT_LEVEL * np.nan_to_num(self._rounding(typical), posinf=0)

    def _rounding(self, states: Array) -> Array:
        return self._mode.switches(self._t, states)[1][-len(self._mode.system.equations.events.comparisons) :]

    def _margins(self, states: Array) -> _Margins:
        system = self._mode.system
        values = system.evaluate(_margin_terms(system.equations), self._t, *system.point_of(states))
        margins, rates, sizes, accelerations = values.reshape(4, -1, len(self._t))
        return _Margins(margins, rates, sizes, accelerations, self._rounding(states))

    def after_jump(self, states: Array, sides: Array) -> Any:
        """Take in the states after an event. Returns which true comparisons it has turned from leaving to entering."""
        before, after = self._now, self._margins(states)
        speed = np.fmax(before.rate_magnitudes, after.rate_magnitudes)
        self._now, self._speeds = after, np.fmax(self._speeds, speed)
        width = self._width + 4 * (before.rounding + after.rounding) + SAME_INSTANT * self._t * self._speeds
        is_at_level = np.maximum(abs(before.values), abs(after.values)) <= width
        self._has_rebounded = is_at_level & (self._has_rebounded | ((sides >= 0) & (after.rates != before.rates)))
        was_not_entering = before.rates < np.where(sides > 0, STILL, -STILL) * speed
        return is_at_level & (sides >= 0) & was_not_entering & (after.rates > STILL * speed)

    def are_lost(self) -> Any:
        """Which comparisons have been turned back so weakly that they would never be seen to become false."""
        values, rates, _, accelerations, rounding = self._now
        is_turned_back = self._has_rebounded & (rates <= UNRESOLVED * EPSILON * self._speeds)
        least_height = UNRESOLVED * rounding + 4 * np.maximum(values, 0)
        least_speed = np.maximum(
            np.sqrt(least_height * accelerations), UNRESOLVED * np.spacing(self._t) * accelerations
        )
        return is_turned_back & (accelerations > 0) & (-rates < least_speed)
