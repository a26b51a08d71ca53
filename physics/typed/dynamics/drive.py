"""Finds the period with which a typed system's equations repeat in time.

The candidates are multiples of the periods of the sines and cosines of the time in the equations, and of the periods of
events. Each is tried at random points, and the shortest one that leaves every acceleration and every event unchanged is
the period.
"""

import math
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import numpy as np

from ...symbolic.algebra.calculus import partial_derivative
from ...symbolic.algebra.error_bounds import magnitudes
from ...symbolic.algebra.terms import Term, angles_in
from ..equations.rounding import rounding_of
from .base import TypedBase
from .random_points import moderate_points

TURNS = 0.5, *range(1, 13)  # the turns that a phase may make in one period; sin² repeats after half a turn
IRRATIONAL_SHARE = 0.381966  # equations that repeat even after this share of a period do not depend on the time at all


def _frequencies(system: TypedBase) -> list[Term]:
    """The ω of every phase in the equations that grows steadily with time, as ω t + φ does."""
    equations = system.equations
    rates = dict.fromkeys(map(partial_derivative(equations.scope.t), angles_in(equations.dynamic_terms)))
    rates |= {math.tau / event.period: None for event in equations.events.with_jumps if event.period}
    return [rate for rate in rates if not rate.depends_on(equations.inputs) and system.evaluate_at_start([rate])[0]]


def _duration(frequency: Term, turns: float, system: TypedBase) -> Any:
    """The time (s) for so many turns at a frequency. For an object that stands for copies, it may be an array."""
    any_inputs = np.zeros(len(system.equations.inputs))  # the frequency depends only on the constants
    (omega,) = system.bind(system.programs.program([frequency])).on_arrays(*any_inputs)
    return turns * math.tau / abs(omega)


@lru_cache(maxsize=16)
@np.errstate(all="ignore")
def drive_period(system: TypedBase) -> Callable[[Any], Any] | None:
    """A function that gives the period (s) for this system or for copies of it, or None if there is no period."""
    equations = system.equations
    scope, points = equations.scope, moderate_points(system)
    jumps = equations.events.with_jumps
    periods = system.evaluate_at_start([event.period for event in jumps if event.period])
    others = [
        *map(scope.d_dt, (*scope.coordinates, *scope.variables)),
        *(one.difference for one in equations.constraints),
    ]
    others += [*equations.contacts.gaps, *equations.contacts.laws, *(row.velocity for row in equations.contacts.rows)]
    others += [term for event in jumps for term in event.new_values.values()]
    others += [one.margin for one in equations.events.comparisons if not equations.events.every[one.event].period]
    terms = [*scope.accelerations, *others]
    before = system.evaluate(terms, *points)
    sizes = system.evaluate([*rounding_of(equations).acceleration_magnitudes, *magnitudes(others)], *points)
    noise = 1e-10 * (sizes + abs(before) * bool(equations.constraints))

    def repeats_after(time: float) -> bool:
        is_in_step = (abs(time / periods - np.round(time / periods)) < 1e-9).all()
        return bool(
            is_in_step and not (abs(system.evaluate(terms, *points._replace(t=points.t + time)) - before) > noise).any()
        )

    candidates = [partial(_duration, frequency, turns) for frequency in _frequencies(system) for turns in TURNS]
    for period_of in sorted(candidates, key=lambda candidate: candidate(system)):
        if repeats_after(period_of(system)):
            return None if repeats_after(IRRATIONAL_SHARE * period_of(system)) else period_of
    return None
