"""Tells whether expressions are equal from their values at an arbitrary point, which is far quicker than algebra.

The values are complex, so that no root fails. A switch, or any function that levels off, is replaced by one that has
the same symmetry and never does. Otherwise a term such as the force of a distant wall would go unseen.
"""

import cmath
import math
import random
from collections.abc import Callable, Mapping
from functools import lru_cache

import numpy as np
import sympy

from .symbols import Expression

TOLERANCE = 1e-11  # as a share of the sizes of the terms

_NO_VALUE = ArithmeticError, AttributeError, TypeError, ValueError  # then nothing has been shown
_FUNCTIONS: dict[str, Callable[..., complex]] = {
    "Add": lambda *terms: sum(terms),
    "Mul": lambda *factors: math.prod(factors),
    "Pow": pow,
    "Abs": lambda x: x * cmath.sin(x) / 2,
    "sign": lambda x: cmath.sin(x) / 2,
    "Heaviside": lambda x, _: (2 + cmath.sin(x)) / 4,
    "Max": lambda *values: sum(values) + cmath.sqrt(2 * sum(x * x for x in values)),
    "Min": lambda *values: sum(values) - cmath.sqrt(2 * sum(x * x for x in values)),
    "exp": lambda x: cmath.exp(cmath.sin(x)),
    "tanh": lambda x: cmath.sin(x) / 3,
    "sech": lambda x: 1 / (2 - cmath.cos(x)),
    "atan2": lambda y, x: math.atan2(y.real, x.real),
}


@lru_cache(maxsize=4096)
def _arbitrary(name: str) -> float:
    return random.Random(name).uniform(0.5, 1.5)


def _value(expression: Expression, replaced: Mapping[Expression, Expression]) -> complex:
    if expression.is_Symbol:
        return _value(replaced[expression], {}) if expression in replaced else complex(_arbitrary(expression.name))
    if not expression.args:
        return complex(expression.p / expression.q if expression.is_Rational else expression)
    name = type(expression).__name__
    function = _FUNCTIONS.get(name) or getattr(cmath, name)
    return function(*(_value(part, replaced) for part in expression.args))


def add_up_to_zero(*parts: tuple[Expression, Mapping[Expression, Expression]]) -> bool:
    """Whether some expressions cancel. Each comes with the replacements to make in it first."""
    try:
        values = [_value(term, replaced) for part, replaced in parts for term in sympy.Add.make_args(part)]
        return abs(sum(values)) <= TOLERANCE * sum(map(abs, values))
    except _NO_VALUE:
        return False


def is_singular(matrix: Mapping[Expression, Mapping[Expression, Expression]]) -> bool:
    """Whether a square matrix has no inverse. Each row holds only its entries that are not zero."""
    places = {key: place for place, key in enumerate(matrix)}
    values = np.zeros((len(places), len(places)), dtype=complex)
    try:
        for key, row in matrix.items():
            for other, entry in row.items():
                values[places[key], places[other]] = 0 if add_up_to_zero((entry, {})) else _value(entry, {})
        scales = np.sqrt(abs(values).max(axis=1, keepdims=True))
        return not scales.all() or bool(np.linalg.cond(values / scales / scales.T) > 1 / TOLERANCE)
    except _NO_VALUE:
        return False
