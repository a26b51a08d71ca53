"""Derives a typed system's equations again in SymPy, and tidies them as a lecturer would.

Only the energies and the forces are converted from terms. SymPy does its own differentiating, so each of the two
derivations checks the other.
"""

import math
import operator
import re
from collections import defaultdict
from fractions import Fraction
from functools import cached_property
from typing import Any

import sympy
from sympy.simplify.fu import TR5, TR10i

from ...symbolic.algebra.terms import Term, subterms
from ...symbolic.text.dimensions import MASS, Dimension
from ..equations import Equations

MAX_EXPANDED = 4000  # an expression that would multiply out to more terms is left as it is
# SymPy's slower methods are tried only on expressions with fewer operations than these.
MAX_FACTORED = 40
MAX_SIMPLIFIED = 600

Expression = Any  # SymPy has no type annotations
# The operations of terms that SymPy does not have under the same name.
_OPERATIONS: dict[str, Any] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "pow": operator.pow,
    "negative": operator.neg,
    "abs": sympy.Abs,
    "min": sympy.Min,
    "max": sympy.Max,
    "logistic": lambda x: 1 / (1 + sympy.exp(-x)),
}


def _number(value: float) -> Expression:
    """A number as a simple fraction if it is one, and otherwise as a float."""
    fraction = Fraction(value).limit_denominator(360)
    is_exact = abs(value) < 1e6 and math.isclose(fraction, value, rel_tol=1e-15)
    return sympy.Rational(fraction) if is_exact else sympy.Float(value)


def _expanded_size(expression: Expression) -> float:
    """A bound on the number of terms that the expression would have if it were multiplied out."""
    if expression.is_Add:
        return sum(map(_expanded_size, expression.args))
    if expression.is_Mul:
        return math.prod(map(_expanded_size, expression.args))
    if expression.is_Pow and expression.exp.is_Integer and expression.exp > 0:
        return min(_expanded_size(expression.base), 1e6) ** min(int(expression.exp), 20)
    return 1.0


def _expanded_terms(expression: Expression) -> list[Expression]:
    """The terms of the expression with products of sums multiplied out, but not inside functions, roots or divisors."""
    if expression.is_Add:
        return [term for part in expression.args for term in _expanded_terms(part)]
    is_power = expression.is_Pow and expression.exp.is_Integer and expression.exp > 1
    if not (expression.is_Mul or is_power):
        return [expression]
    product = sympy.S.One
    factors = [expression.base] * int(expression.exp) if is_power else expression.args
    for factor in factors:
        parts = _expanded_terms(factor)
        product = sympy.Add(*(a * b for a in sympy.Add.make_args(product) for b in parts))
    return list(sympy.Add.make_args(product))


def _grouped(expression: Expression, symbols: list[Expression]) -> dict[Expression, Expression]:
    """The coefficient of each different product of these symbols and their functions."""
    groups = defaultdict(list)
    for term in _expanded_terms(expression):
        factor, product = term.as_independent(*symbols, as_Add=False)
        groups[product].append(factor)
    return {product: sympy.Add(*factors) for product, factors in groups.items()}


def _shortest(*forms: Expression) -> Expression:
    return min(forms, key=sympy.count_ops)


def _simplified_trigonometry(expression: Expression) -> Expression:
    """The expression with sin² + cos² as 1, and cos cos + sin sin as the cosine of a difference, if that is shorter."""
    if not (expression.is_Add and expression.has(sympy.sin, sympy.cos)):
        return expression
    in_sines = expression.replace(
        lambda part: part.is_Pow and isinstance(part.base, sympy.cos) and part.exp == 2,
        lambda part: 1 - sympy.sin(part.base.args[0]) ** 2,
    )
    # Of SymPy's rules, TR5 writes sin² as 1 − cos², and TR10i joins products into the sine or cosine of a sum.
    best = _shortest(expression, *(sympy.Add(*_expanded_terms(form)) for form in (in_sines, TR5(expression))))
    return _shortest(best, sympy.Add(*_expanded_terms(TR10i(best)))) if sympy.count_ops(best) < MAX_SIMPLIFIED else best


def _order_in_products(name: str, dimension: Dimension | None) -> int:
    """Where a constant stands in a product, as in G M m or m g l: G, the masses, g, and then all the others."""
    if name == "G":
        return 0
    if name == "g":
        return 2
    is_mass = dimension == MASS or (not dimension and re.fullmatch(r"[mM]\d*", name))
    return 1 if is_mass else 3


class SympyEquations:
    """The energies, momenta and Euler–Lagrange equations of one kind of system, as SymPy expressions."""

    def __init__(self, equations: Equations) -> None:
        self._equations, scope = equations, equations.scope
        constants = sorted(
            scope.constants, key=lambda term: _order_in_products(term.name, scope.meanings[term.name].dimension)
        )
        variables = [*constants, scope.t, *scope.coordinates, *scope.rates, *scope.accelerations]
        # SymPy sorts factors by name, so the symbols are numbered in the order that is wanted.
        self._converted = {term: sympy.Symbol(f"s{k:03}", real=True) for k, term in enumerate(variables)}
        self.names = {symbol: term.name for term, symbol in self._converted.items()}
        self._converted[scope.pi] = sympy.pi
        self.t = self._converted[scope.t]
        self.coordinates, self.rates, self.accelerations = (
            [self._converted[term] for term in terms] for terms in (scope.coordinates, scope.rates, scope.accelerations)
        )
        self.time_dependent = [self.t, *self.coordinates, *self.rates, *self.accelerations]

    def convert(self, expression: Term) -> Expression:
        """A term as a SymPy expression."""
        converted = self._converted
        for term in subterms([expression], lambda term: term not in converted):
            if term.number is not None:
                converted[term] = _number(term.number)
            else:
                operation = _OPERATIONS.get(term.operation) or getattr(sympy, term.operation)
                converted[term] = operation(*(converted[part] for part in term.operands))
        return converted[expression]

    def tidy(self, expression: Expression) -> Expression:
        """The expression with one term for each product of rates and positions, and its constants in front."""
        expression = expression.replace(sympy.DiracDelta, lambda *_: 0)
        if _expanded_size(expression) > MAX_EXPANDED:
            return expression
        terms = []
        for of_rates, factor in _grouped(expression, [*self.rates, *self.accelerations]).items():
            groups = _grouped(_simplified_trigonometry(factor), self.time_dependent)
            terms += [_factored(constant) * of_position * of_rates for of_position, constant in groups.items()]
        return sympy.Add(*terms)

    def _tidy_energy(self, term: Term) -> Expression:
        """As `tidy`, but a term such as ½ k (x − l)² is left as it is, which is clearer than multiplied out."""
        as_typed = self.convert(term)
        squares = [
            part for part in sympy.Add.make_args(as_typed) if _is_square_of_sum(part) and not part.has(*self.rates)
        ]
        rest = as_typed - sympy.Add(*squares)
        return sympy.Add(*squares) + self.tidy(rest)

    @cached_property
    def kinetic(self) -> Expression:
        return self.tidy(self.convert(self._equations.kinetic))

    @cached_property
    def potential(self) -> Expression:
        return self._tidy_energy(self._equations.potential)

    @cached_property
    def lagrangian(self) -> Expression:
        if "lagrangian" in self._equations.definition.energies:
            return self._tidy_energy(self._equations.lagrangian)
        return self.kinetic - self.potential

    def momentum(self, index: int) -> Expression:
        return self.tidy(self.lagrangian.diff(self.rates[index]))

    def equation(self, index: int) -> tuple[Expression, Expression]:
        """The two sides of d/dt ∂L/∂q̇ − ∂L/∂q = Q − ∂D/∂q̇ for one coordinate."""
        momentum, equations = self.momentum(index), self._equations
        variables, rates = [self.t, *self.coordinates, *self.rates], [1, *self.rates, *self.accelerations]
        dp_dt = sympy.Add(*(momentum.diff(variable) * rate for variable, rate in zip(variables, rates, strict=True)))
        applied = self.convert(equations.generalised_forces[index]) - self.convert(equations.dissipation).diff(
            self.rates[index]
        )
        return self.tidy(dp_dt - self.lagrangian.diff(self.coordinates[index])), self.tidy(applied)


def _factored(constant: Expression) -> Expression:
    """A constant coefficient in its shortest factored form."""
    gathered = sympy.factor_terms(constant, clear=True)
    is_small = constant.is_Add and sympy.count_ops(constant) < MAX_FACTORED
    return _shortest(gathered, sympy.factor(constant)) if is_small else gathered


def _is_square_of_sum(term: Expression) -> bool:
    return any(part.is_Pow and part.base.is_Add and part.exp.is_Integer for part in sympy.Mul.make_args(term))
