"""Decides whether a step is accurate enough, and how long the next try should be. The rule is SciPy's.

Every rule here works on floats, for one motion, and on arrays, for a batch of copies.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ...numerics import Array

HUGE = 1e200  # a state beyond this is on its way to overflow
LEAST_FACTOR, GREATEST_FACTOR = 0.2, 10.0  # by which a step may differ from the one before
LAST_TRY_ERROR = 1e5  # tolerances that the shortest possible step may be off, so that it can cross a jump in the force
SHORT = 0.05  # of the longest step: a shorter one that keeps being refused may owe its error to rounding
NOISE = 2.0  # bounds on the rounding error that a step's estimated error may reach

Tolerances = tuple[float, Array]  # the relative one, and an absolute one for each component


class StepControl(NamedTuple):
    """The rules that need a minimum or a maximum, with the functions that give those for floats or for arrays."""

    safety: float  # the next try is this share of the step that would just be accurate enough
    smaller: Callable[[Any, Any], Any]
    larger: Callable[[Any, Any], Any]  # it must give its first argument if the second is NaN
    spacing: Callable[[Any], Any]  # the gap to the next float

    def size_to_try(self, t: Any, wanted: Any, least: Any = 0.0) -> tuple[Any, Any]:
        """The nearest step to `wanted` (s) that the clock can add exactly, and whether none could be shorter."""
        shortest = self.larger(8 * self.spacing(t), least)
        return t + self.larger(wanted, shortest) - t, wanted <= shortest

    def next_size(self, size: Any, error: Any, was_refused: Any) -> Any:
        """The step to try after one with this error (s). It does not grow if the try before that one was refused."""
        factor = self.larger(LEAST_FACTOR, self.safety * (error + 1e-300) ** (-1 / 8))
        return size * self.smaller(factor, GREATEST_FACTOR - (GREATEST_FACTOR - 1) * was_refused)


FOR_ONE = StepControl(0.9, min, max, math.ulp)
FOR_MANY = StepControl(0.75, np.minimum, np.fmax, np.spacing)  # a refused try costs as much, so it is more cautious


def allowed_errors(tolerances: Tolerances, before: Array, after: Array) -> Array:
    """For each component, from its magnitudes at the two ends of a step."""
    relative, absolute = tolerances
    return absolute + relative * np.maximum(before, after)


def error_norm(fifth: Any, third: Any, components: int) -> Any:
    """A step's error in tolerances, from the sums of squares of its two estimates, of fifth and of third order."""
    return fifth / ((fifth + 0.01 * third + 1e-300) * components) ** 0.5


def is_accurate(error: Any, is_last_try: Any) -> Any:
    """An error of NaN, from a try that has overflowed or left the equations' domain, is never accurate."""
    return error < 1 + (LAST_TRY_ERROR - 1) * is_last_try


def may_be_rounding(size: Any, longest: Any, was_refused: Any) -> Any:
    """Whether a try that has just been refused may owe its error to the rounding in `rhs`.

    No step can be more accurate than that rounding, so it is then allowed for. Its bound is slow to work out.
    """
    return was_refused & (size < SHORT * longest)


def allow_for_rounding(allowed: Array, size: Any, rounding: Array) -> tuple[Array, Any]:
    """The allowed errors with the rounding of `rhs` over one step added, and whether that still matters."""
    noise = NOISE * size * rounding
    return allowed + noise, (noise > 0.1 * allowed).any(axis=0)
