"""The same Lagrangian in SymPy, which differentiates it anew and tidies it as a lecturer would."""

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
from ..dynamics.equations import Equations

MAX_EXPANDED = 4000  # terms, beyond which an expression is left as it is
MAX_FACTORED, MAX_SIMPLIFIED = 40, 600  # operations in what SymPy's slower methods are tried on

Expression = Any
_OPERATIONS: dict[str, Any]
_OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "pow": operator.pow}
_OPERATIONS |= {"negative": operator.neg, "abs": sympy.Abs, "min": sympy.Min, "max": sympy.Max}
_OPERATIONS["logistic"] = lambda x: 1 / (1 + sympy.exp(-x))


def _number(value: float) -> Expression:
    fraction = Fraction(value).limit_denominator(360)
    is_exact = abs(value) < 1e6 and math.isclose(fraction, value, rel_tol=1e-15)
    return sympy.Rational(fraction) if is_exact else sympy.Float(value)


def _expanded_size(expression: Expression) -> float:
    if expression.is_Add or expression.is_Mul:
        return (sum if expression.is_Add else math.prod)(map(_expanded_size, expression.args))
    if expression.is_Pow and expression.exp.is_Integer and expression.exp > 0:
        return min(_expanded_size(expression.base), 1e6) ** min(int(expression.exp), 20)
    return 1.0


def _terms(expression: Expression) -> list[Expression]:
    """With products of sums multiplied out, but not inside functions, roots or divisors."""
    if expression.is_Add:
        return [term for part in expression.args for term in _terms(part)]
    is_power = expression.is_Pow and expression.exp.is_Integer and expression.exp > 1
    if not (expression.is_Mul or is_power):
        return [expression]
    product = sympy.S.One
    for factor in [expression.base] * int(expression.exp) if is_power else expression.args:
        parts = _terms(factor)
        product = sympy.Add(*(a * b for a in sympy.Add.make_args(product) for b in parts))
    return list(sympy.Add.make_args(product))


def _grouped(expression: Expression, symbols: list[Expression]) -> dict[Expression, Expression]:
    """The factor of each product of these symbols' functions."""
    groups = defaultdict(list)
    for term in _terms(expression):
        factor, key = term.as_independent(*symbols, as_Add=False)
        groups[key].append(factor)
    return {key: sympy.Add(*factors) for key, factors in groups.items()}


def _shortest(*forms: Expression) -> Expression:
    return min(forms, key=sympy.count_ops)


def _without_identities(expression: Expression) -> Expression:
    """sin² + cos² as 1, and cos cos + sin sin as the cosine of a difference."""
    if not (expression.is_Add and expression.has(sympy.sin, sympy.cos)):
        return expression
    in_sines = expression.replace(
        lambda part: part.is_Pow and isinstance(part.base, sympy.cos) and part.exp == 2,
        lambda part: 1 - sympy.sin(part.base.args[0]) ** 2,
    )
    best = _shortest(expression, *(sympy.Add(*_terms(form)) for form in (in_sines, TR5(expression))))
    return _shortest(best, sympy.Add(*_terms(TR10i(best)))) if sympy.count_ops(best) < MAX_SIMPLIFIED else best


def _place(name: str, dimension: Dimension | None) -> int:
    """As in m g l: masses, then gravity, then the other constants."""
    if name in ("g", "G"):
        return 1 if name == "g" else -1
    return 0 if dimension == MASS or (not dimension and re.fullmatch(r"[mM]\d*", name)) else 2


class Symbolic:
    def __init__(self, equations: Equations) -> None:
        self._equations, scope = equations, equations.scope
        constants = sorted(scope.constants, key=lambda term: _place(term.name, scope.values[term.name].dimension))
        variables = [*constants, scope.t, *scope.coordinates, *scope.rates, *scope.accelerations]
        # SymPy sorts factors by name, so these keep this order.
        self._known = {term: sympy.Symbol(f"s{k:03}", real=True) for k, term in enumerate(variables)}
        self.names = {symbol: term.name for term, symbol in self._known.items()}
        self._known[scope.pi] = sympy.pi
        self.t = self._known[scope.t]
        self.coordinates, self.rates, self.accelerations = (
            [self._known[term] for term in terms] for terms in (scope.coordinates, scope.rates, scope.accelerations)
        )
        self.moving = [self.t, *self.coordinates, *self.rates, *self.accelerations]

    def of(self, whole: Term) -> Expression:
        known = self._known
        for term in subterms([whole], lambda term: term not in known):
            if term.number is not None:
                known[term] = _number(term.number)
            else:
                operation = _OPERATIONS.get(term.operation) or getattr(sympy, term.operation)
                known[term] = operation(*(known[part] for part in term.operands))
        return known[whole]

    def tidy(self, expression: Expression) -> Expression:
        """One term for each product of rates and function of position, with its constants gathered in front."""
        expression = expression.replace(sympy.DiracDelta, lambda *_: 0)
        if _expanded_size(expression) > MAX_EXPANDED:
            return expression
        terms = []
        for of_rates, factor in _grouped(expression, [*self.rates, *self.accelerations]).items():
            groups = _grouped(_without_identities(factor), self.moving)
            terms += [_factored(constant) * of_place * of_rates for of_place, constant in groups.items()]
        return sympy.Add(*terms)

    def _energy(self, term: Term) -> Expression:
        """A term such as ½ k (x − l)² is clearer as it is than multiplied out."""
        as_typed = self.of(term)
        squares = [
            part for part in sympy.Add.make_args(as_typed) if _is_square_of_sum(part) and not part.has(*self.rates)
        ]
        rest = as_typed - sympy.Add(*squares)
        return sympy.Add(*squares) + self.tidy(rest)

    @cached_property
    def kinetic(self) -> Expression:
        return self.tidy(self.of(self._equations.kinetic))

    @cached_property
    def potential(self) -> Expression:
        return self._energy(self._equations.potential)

    @cached_property
    def lagrangian(self) -> Expression:
        if "lagrangian" in self._equations.definition.energies:
            return self._energy(self._equations.lagrangian)
        return self.kinetic - self.potential

    def momentum(self, index: int) -> Expression:
        return self.tidy(self.lagrangian.diff(self.rates[index]))

    def equation(self, index: int) -> tuple[Expression, Expression]:
        """Its left and right sides."""
        momentum, equations = self.momentum(index), self._equations
        changes = zip(self.moving, [1, *self.rates, *self.accelerations], strict=False)
        of_momentum = sympy.Add(*(momentum.diff(symbol) * change for symbol, change in changes))
        applied = self.of(equations.forces[index]) - self.of(equations.dissipation).diff(self.rates[index])
        return self.tidy(of_momentum - self.lagrangian.diff(self.coordinates[index])), self.tidy(applied)


def _factored(constant: Expression) -> Expression:
    gathered = sympy.factor_terms(constant, clear=True)
    is_small = constant.is_Add and sympy.count_ops(constant) < MAX_FACTORED
    return _shortest(gathered, sympy.factor(constant)) if is_small else gathered


def _is_square_of_sum(term: Expression) -> bool:
    return any(part.is_Pow and part.base.is_Add and part.exp.is_Integer for part in sympy.Mul.make_args(term))
