"""Evaluate terms with a running bound on their rounding error, so that rounding is never shown as physics.

A result that is no larger than its error bound is taken to be exactly zero. That matters most under a root: at a
critical point, √(a − b) would otherwise turn an error of 1e-16 into a frequency of 1e-8.
"""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from ...model import Array
from ...symbolic.algebra.terms import OPERATIONS, Term, subterms
from ..dynamics.base import TypedBase

EPSILON = 2.3e-16  # the relative error of one input or one operation


@lru_cache(maxsize=32)
def _program(terms: tuple[Term, ...]) -> tuple[list[Term], list[Term]]:
    """The variables in these terms, and everything else in them in the order of evaluation."""
    everything = subterms(terms)
    variables = [term for term in everything if term.operation == "variable"]
    return variables, [term for term in everything if term.operation != "variable"]


def _apply(operation: str, operands: Sequence[float]) -> float:
    try:
        return float(OPERATIONS[operation](*operands))
    except (ArithmeticError, ValueError):
        return math.nan


def _step(operation: str, operands: list[float], errors: list[float]) -> tuple[float, float]:
    """The result of one operation, and its error bound."""
    if math.isnan(sum(operands)):
        return math.nan, 0.0
    value = _apply(operation, operands)
    if operation in ("+", "-"):
        error = errors[0] + errors[1]
    elif operation == "*":
        error = errors[0] * abs(operands[1]) + errors[1] * abs(operands[0])
    else:
        shifted = (
            _apply(operation, [*operands[:k], operands[k] + shift, *operands[k + 1 :]])
            for k, size in enumerate(errors)
            for shift in (size, -size)
            if size
        )
        neighbours = [neighbour for neighbour in shifted if math.isfinite(neighbour)]
        if neighbours and max(map(abs, neighbours)) < abs(value) / 2:  # a pole, as of tan(π/2)
            return math.nan, 0.0
        error = max((abs(neighbour - value) for neighbour in neighbours), default=0.0)
    error += EPSILON * abs(value)
    if abs(value) <= error < math.inf:
        return 0.0, 0.0
    if abs(abs(value) - 1) <= error < 1e-9:  # so that acos(1) has a value, and the value is zero
        return math.copysign(1, value), error
    return value, error


def without_rounding(
    system: TypedBase,
    terms: Sequence[Term],
    point: tuple[Array, Array],
    uncertainty: float = EPSILON,
    given: Mapping[Term, float] = {},
) -> Array:
    """The terms at t = 0, with NaN where one has no value.

    `point` has the coordinates and the rates, whose relative error is `uncertainty`. `given` fixes some inner terms.
    """
    variables, steps = _program(tuple(terms))
    inputs = set(system.equations.inputs)
    values = dict(zip(variables, system.at(variables, 0.0, *point).tolist(), strict=True))
    errors = {term: abs(value) * (uncertainty if term in inputs else EPSILON) for term, value in values.items()}
    for term in steps:
        if term.number is not None:
            values[term], errors[term] = term.number, EPSILON * abs(term.number) if term.number % 0.5 else 0.0
        elif term in given:
            values[term], errors[term] = given[term], 0.0
        else:
            operands = [values[part] for part in term.operands]
            values[term], errors[term] = _step(term.operation, operands, [errors[part] for part in term.operands])
    return np.array([values[term] for term in terms])
