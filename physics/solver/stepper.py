"""Dormand and Prince's eighth-order method, with SciPy's coefficients and its control of the step size.

`scipy.integrate.DOP853` takes the same steps, but on states this small it spends most of its time making arrays.
Here each stage is one product with a standing table, and the result, the error and the interpolant are one more.
"""

import json
import math
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from ..model.step import Step
from ..model.stopped import TOO_FAST, Stopped
from ..numerics import Array

STAGES = 16  # twelve for the step, one at its end, and three for the interpolant
END = 12
HUGE = 1e200  # a state beyond this is on its way to overflow
LEAP = 1e5  # tolerances of error that the shortest step may have, so that it can cross a jump in the force
SHORT = 0.05  # of the longest step: a shorter one that is refused may owe its error to rounding
NOISE = 2.0  # bounds on the rounding error that a step's estimated error may reach

Tolerances = tuple[float, Array]  # the relative one, and an absolute one for each component

# The stages' times and weights, and the weights of the interpolant's seven terms and of two error estimates.
# They are kept in a file because importing them from SciPy takes half a second.
_TABLEAU = json.loads(Path(__file__).with_name("dop853.json").read_bytes())
TIMES, WEIGHTS, RESULTS = _TABLEAU["times"], np.array(_TABLEAU["weights"]), np.array(_TABLEAU["results"])


class Stepper:
    def __init__(
        self,
        rhs: Callable[[float, Array], Sequence[float]],
        t: float,
        state: Array,
        size: float,
        longest: float,
        tolerances: Tolerances,
        rounding: Callable[[float, Array], Array] = lambda t, state: np.zeros_like(state),
    ) -> None:
        """`size` is the step to try first (s). `rounding` bounds the rounding error in each component of `rhs`.

        No step can be more accurate than that, so it is allowed for. It is worked out only while it seems to matter.
        """
        self._rounding, self._is_noisy = rounding, False
        self.t, self.state = t, state
        self._rhs, self._size, self._longest, self._tolerances = rhs, size, longest, tolerances
        self._table = np.zeros((STAGES + 1, len(state)))  # each stage's slope, then the state
        self._table[0] = rhs(t, state)
        self._scaled = np.ones((STAGES, STAGES + 1))
        self._scaled_weights, self._slopes = self._scaled[:, :STAGES], self._table[:STAGES]
        self._magnitudes = abs(state)
        self._stages = list(zip(range(STAGES), TIMES, self._scaled, strict=True))[1:]

    @np.errstate(all="ignore")  # a try that overflows is simply refused
    def step(self, most: float = math.inf) -> Step:
        """Advance `t` and `state` by the longest step that is accurate enough, up to `most` (s)."""
        rhs, table, t, state, (relative, absolute) = self._rhs, self._table, self.t, self.state, self._tolerances
        table[STAGES] = state
        size, growth = min(self._size, self._longest, most), 10.0
        shortest = 8 * math.ulp(t)
        noise = NOISE * self._rounding(t, state) if self._is_noisy else None
        while True:
            is_last_try = size <= shortest
            size = t + max(size, shortest) - t  # exactly what the clock can add
            np.multiply(WEIGHTS, size, out=self._scaled_weights)
            try:
                for stage, fraction, weights in self._stages:
                    table[stage] = rhs(t + fraction * size, weights.dot(table))
            except (ValueError, ArithmeticError):  # too long a try has left the equations' domain
                table[1:STAGES] = math.nan
            results = size * RESULTS.dot(self._slopes)
            last = state + results[0]
            magnitudes = abs(last)
            allowed = absolute + relative * np.maximum(self._magnitudes, magnitudes)
            if noise is not None:
                self._is_noisy = bool((size * noise > 0.1 * allowed).any())
                allowed += size * noise
            error = _error(results[7:] / allowed) if sum(magnitudes.tolist()) < HUGE else math.nan
            if error < (LEAP if is_last_try else 1):
                self.t, self.state, self._magnitudes, table[0] = t + size, last, magnitudes, table[END]
                self._size = size * (min(growth, 0.9 * error**-0.125) if error else growth)
                return Step(t, self.t - t, state, last, results[:7])
            table[1:STAGES] = 0  # or an overflow would spoil the next try, even at a weight of zero
            if is_last_try:
                raise Stopped(t, TOO_FAST)
            if noise is None and size < SHORT * self._longest:
                noise = NOISE * self._rounding(t, state)
            size, growth = size * max(0.2, 0.9 * error**-0.125), 1.0  # a NaN gives 0.2


def _error(estimates: Array) -> float:
    """The step's error in tolerances, from its estimates of the fifth and the third order, each in tolerances."""
    (fifth, _), (_, third) = estimates.dot(estimates.T).tolist()
    return fifth / math.sqrt((fifth + 0.01 * third) * estimates.shape[1]) if fifth else 0.0
