"""The period with which a typed system's equations repeat, from the sines and cosines of the time in them."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from ...symbolic.algebra.calculus import partial_derivative
from ...symbolic.algebra.terms import Term, subterms
from .base import TypedBase
from .symmetry import POINTS, random_points

TURNS = 0.5, *range(1, 13)  # of one of those arguments in a period. A square repeats in half a turn


def _frequencies(system: TypedBase) -> list[Term]:
    equations = system.equations
    by_time, terms = partial_derivative(equations.scope.t), subterms([*equations.forcing, *equations.mass_entries])
    rates = dict.fromkeys(by_time(term.operands[0]) for term in terms if term.operation in ("sin", "cos", "tan"))
    return [rate for rate in rates if not rate.depends_on(equations.inputs) and system.at_start([rate])[0]]


@lru_cache(maxsize=16)
@np.errstate(all="ignore")
def period(system: TypedBase) -> Callable[[Any], Any] | None:
    """From the system or from copies of it, the shortest time after which every acceleration is the same (s)."""
    equations, near, count = system.equations, slice(POINTS // 3, 2 * POINTS // 3), len(system.equations.names)
    t, q, rates = (array[..., near] for array in random_points(system))
    before = system.at(equations.accelerations, t, q, rates)
    noise = 1e-10 * system.at(equations.noise[:count], t, q, rates)

    def repeats_after(time: float) -> bool:
        return not (abs(system.at(equations.accelerations, t + time, q, rates) - before) > noise).any()

    def timing(frequency: Term, turns: float) -> Callable[[Any], Any]:
        def of(copies: TypedBase) -> Any:
            code = copies.bound(equations.code([frequency]))
            return turns * math.tau / abs(code.on_arrays(*np.zeros(1 + 2 * count))[0])

        return of

    candidates = [timing(frequency, turns) for frequency in _frequencies(system) for turns in TURNS]
    found = next((of for of in sorted(candidates, key=lambda of: of(system)) if repeats_after(of(system))), None)
    return found if found and not repeats_after(0.381966 * found(system)) else None  # or else nothing changes at all
