"""One accepted step of the integrator, as a polynomial in the fraction x of the step that has passed."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ...numerics import Array

HALF_WAY = 0.5 ** np.arange(8)  # the weights of the first state and of the seven terms at x = ½


def change(terms: Any, x: Any) -> Any:
    """DOP853's interpolant less its starting value. The seven terms and x may be floats or arrays."""
    a, b, c, d, e, f, g = terms
    rest = 1 - x
    return x * (a + rest * (b + x * (c + rest * (d + x * (e + rest * (f + x * g))))))


def _weights(x: Any) -> tuple[Any, ...]:
    """The weight of each of the seven terms in `change`."""
    bump = x * (1 - x)
    square = bump * bump
    return x, bump, bump * x, square, square * x, square * bump, square * bump * x


class Step(NamedTuple):
    """The fraction x runs from 0 at the step's start to 1 at its end."""

    start: float  # s
    length: float  # s
    first: Array  # the state at x = 0
    last: Array  # the state at x = 1
    terms: Array  # 7 × the state's size

    def time(self, x: float) -> float:
        return self.start + x * self.length

    def state(self, x: float) -> Array:
        return self.first + np.dot(_weights(x), self.terms)

    def states(self, fractions: Array) -> Array:
        """A column for each of these fractions."""
        return self.first[:, None] + self.terms.T @ np.array(_weights(fractions))

    @property
    def middle(self) -> Array:
        """The state at x = ½."""
        return self.first + HALF_WAY[1:].dot(self.terms)

    def excess(self, index: int, level: float) -> Callable[[Any], Any]:
        """How far one component is above a level, as a function of x.

        The level is subtracted first, which resolves gaps that are smaller than its rounding.
        """
        terms, start = self.terms[:, index].tolist(), float(self.first[index]) - level
        return lambda x: start + change(terms, x)

    def bounds(self, index: int, level: float) -> tuple[float, float]:
        """Two numbers between which that component's excess stays throughout the step."""
        (a, b, c, d, e, f, g), start = self.terms[:, index].tolist(), float(self.first[index]) - level
        bulge = (abs(b) + abs(c)) / 4 + (abs(d) + abs(e)) / 16 + (abs(f) + abs(g)) / 64  # since x (1 − x) ≤ 1/4
        return start + min(a, 0) - bulge, start + max(a, 0) + bulge
