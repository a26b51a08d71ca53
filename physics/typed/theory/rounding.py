"""Evaluates terms with a running bound on their rounding error, so that rounding is never shown as physics.

A result that is no larger than its error bound is taken to be exactly zero. That matters most under a root: at a
critical point, √(a − b) would otherwise turn an error of 1e-16 into a frequency of 1e-8.
"""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from ...model import Array
from ...symbolic.algebra.terms import OPERATIONS, Term, subterms
from ..dynamics.base import PhasePoint, TypedBase

ONE_ROUNDING = 2.3e-16  # the relative error of one input or one operation: the machine epsilon, rounded up


@lru_cache(maxsize=32)
def _variables_and_steps(terms: tuple[Term, ...]) -> tuple[list[Term], list[Term]]:
    """The variables in these terms, and everything else in them in the order of evaluation."""
    everything = subterms(terms)
    variables = [term for term in everything if term.operation == "variable"]
    return variables, [term for term in everything if term.operation != "variable"]


def _apply(operation: str, operands: Sequence[float]) -> float:
    """The result of an operation, or NaN if it has none."""
    try:
        return float(OPERATIONS[operation](*operands))
    except (ArithmeticError, ValueError):
        return math.nan


def _value_and_error(operation: str, operands: list[float], errors: list[float]) -> tuple[float, float]:
    """The result of one operation, and its error bound."""
    if math.isnan(sum(operands)):
        return math.nan, 0.0
    value = _apply(operation, operands)
    if operation in ("+", "-"):
        error = errors[0] + errors[1]
    elif operation == "*":
        error = errors[0] * abs(operands[1]) + errors[1] * abs(operands[0])
    else:
        shifted = []  # the result with each operand in turn moved by its error, both ways
        for k, size in enumerate(errors):
            if size:
                for shift in (size, -size):
                    shifted.append(_apply(operation, [*operands[:k], operands[k] + shift, *operands[k + 1 :]]))
        neighbours = [neighbour for neighbour in shifted if math.isfinite(neighbour)]
        if neighbours and max(map(abs, neighbours)) < abs(value) / 2:  # a pole, as of tan(π/2)
            return math.nan, 0.0
        error = max((abs(neighbour - value) for neighbour in neighbours), default=0.0)
    error += ONE_ROUNDING * abs(value)
    if abs(value) <= error < math.inf:
        return 0.0, 0.0
    if abs(abs(value) - 1) <= error < 1e-9:  # so that acos(1) has a value, and the value is zero
        return math.copysign(1, value), error
    return value, error


def without_rounding(
    system: TypedBase,
    terms: Sequence[Term],
    point: PhasePoint,
    uncertainty: float = ONE_ROUNDING,
    held: Mapping[Term, float] = {},
) -> Array:
    """The values of the terms at t = 0, with zero for what is only rounding and NaN where there is no value.

    `uncertainty` is the relative error of the coordinates and the rates in `point`. `held` gives fixed values to some
    of the inner terms, such as the sides of switches.
    """
    variables, steps = _variables_and_steps(tuple(terms))
    inputs = set(system.equations.scope.changing)
    values = dict(zip(variables, system.evaluate(variables, 0.0, *point).tolist(), strict=True))
    errors = {term: abs(value) * (uncertainty if term in inputs else ONE_ROUNDING) for term, value in values.items()}
    for term in steps:
        if term.number is not None:
            is_exact = term.number % 0.5 == 0  # whole numbers and halves were not rounded when they were read
            values[term], errors[term] = term.number, 0.0 if is_exact else ONE_ROUNDING * abs(term.number)
        elif term in held:
            values[term], errors[term] = held[term], 0.0
        else:
            operands = [values[part] for part in term.operands]
            values[term], errors[term] = _value_and_error(
                term.operation, operands, [errors[part] for part in term.operands]
            )
    return np.array([values[term] for term in terms])
