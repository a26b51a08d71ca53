"""One accepted step of the integrator, as a polynomial in the fraction x of the step that has passed."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def change(terms: Any, x: Any) -> Any:
    """DOP853's interpolant less its starting value. The seven terms and x may be floats or arrays."""
    a, b, c, d, e, f, g = terms
    rest = 1 - x
    return x * (a + rest * (b + x * (c + rest * (d + x * (e + rest * (f + x * g))))))


class Step(NamedTuple):
    first: Array  # the state at x = 0
    last: Array  # the state at x = 1
    terms: Array  # 7 × the state's size

    def state(self, x: float) -> Array:
        return self.first + change(self.terms, x)

    def excess(self, index: int, level: float) -> Callable[[float], float]:
        """How far one component is above a level. Subtracting first resolves gaps below the rounding of the level."""
        terms, start = self.terms[:, index].tolist(), float(self.first[index]) - level
        return lambda x: start + change(terms, x)


def root(function: Callable[[float], float], low: float, high: float) -> float:
    """A zero in [low, high], to rounding. If rounding has spoilt the bracket, the end that is nearer to one."""
    from scipy.optimize import brentq  # slow to import, and `precess --help` must not wait

    at_low, at_high = function(low), function(high)
    if (at_low > 0) == (at_high > 0):
        return low if abs(at_low) <= abs(at_high) else high
    return float(brentq(function, low, high, xtol=1e-20 * (high - low), rtol=1e-15, maxiter=200, disp=False))
