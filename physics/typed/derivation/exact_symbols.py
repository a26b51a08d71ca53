"""Converts terms into expressions that a user can compare with their own: exact numbers, and SymPy's own functions."""

import math
from collections.abc import Collection, Sequence
from fractions import Fraction

import sympy

from ...symbolic.algebra.terms import Term
from ..equations import Equations
from .symbols import Expression, Symbols

ROUNDING = 1e-15  # the relative error that a few operations on floats leave
MAX_DIGITS = 12  # in a decimal that is taken to be exact
# With longer fractions than these, a float would often match one by chance.
MAX_FRACTION = 10**10  # the product of a numerator and its denominator
MAX_LOGARITHM = 10  # the size of a number that is tried as the logarithm of a fraction


def _fraction(value: float, rounding: float = ROUNDING) -> Expression | None:
    fraction = Fraction(value).limit_denominator(MAX_FRACTION // 10**4)
    is_short = abs(fraction.numerator) * fraction.denominator <= MAX_FRACTION
    return sympy.Rational(fraction) if is_short and math.isclose(fraction, value, rel_tol=rounding) else None


def exact(value: float) -> Expression:
    """The fraction, the root or the logarithm from which a float was worked out; or else the float.

    Terms hold floats, and work out at once whatever has only numbers in it, such as 1/3 or √3/2.
    """
    if (fraction := _fraction(value)) is not None:
        return fraction
    decimal = f"{value:.{MAX_DIGITS}g}"
    if math.isclose(float(decimal), value, rel_tol=ROUNDING / 2):
        return sympy.Rational(decimal)
    if 1 / MAX_FRACTION < abs(value) < MAX_FRACTION and (square := _fraction(value**2, 2 * ROUNDING)):
        return sympy.sqrt(square) if value > 0 else -sympy.sqrt(square)
    if 1 / MAX_LOGARITHM < abs(value) < MAX_LOGARITHM and (power := _fraction(math.exp(value), 2 * ROUNDING)):
        return sympy.log(power)
    return sympy.Float(value)


class ExactSymbols(Symbols):
    """As `Symbols`, but it undoes what was done to the typed text for the sake of computing with floats."""

    def __init__(self, equations: Equations) -> None:
        super().__init__(equations)
        for risk in self.equations.scope.risks:
            if risk.node.kind == "call" and risk.node.name == "ellipk":
                self._converted[risk.result] = sympy.elliptic_k(1 - self.convert(risk.margin))

    def _translated(self, term: Term, operands: Sequence[Expression]) -> Expression:
        if term.number is not None:
            return exact(term.number)
        if term.operation == "+" and operands[0] == 1 and isinstance(operands[1], sympy.sign):
            return 2 * sympy.Heaviside(*operands[1].args)  # step(x) is held as (1 + sign x) / 2
        return super()._translated(term, operands)


def with_absolute_values(expression: Expression) -> Expression:
    """The expression with v |v| for v² sign v, which is how SymPy leaves the derivative of a quadratic drag."""

    def of_product(product: Expression) -> Expression:
        powers = product.as_powers_dict()
        for factor in product.args:
            if isinstance(factor, sympy.sign) and (powers.get(factor.args[0], 0) - sympy.S.One).is_nonnegative:
                return product / factor / factor.args[0] * abs(factor.args[0])
        return product

    return expression.replace(lambda part: part.is_Mul, of_product)


def _pieces(switch: Expression) -> Expression:
    first, *others = switch.args
    if isinstance(switch, sympy.Max | sympy.Min):
        second = switch.func(*others)
        second = _pieces(second) if len(others) > 1 else second
        return sympy.Piecewise(
            (first, first > second if isinstance(switch, sympy.Max) else first < second), (second, True)
        )
    if isinstance(switch, sympy.Abs):
        return sympy.Piecewise((first, first >= 0), (-first, True))
    below, level = (-1, 0) if isinstance(switch, sympy.sign) else (0, sympy.S.Half)
    return sympy.Piecewise((1, first > 0), (below, first < 0), (level, True))


def in_pieces(expression: Expression, changing: Collection[Expression]) -> Expression:
    """The expression with a `Piecewise` for each switch that holds one of the `changing` symbols.

    SymPy takes a user's functions of time to be complex, so it could not differentiate |x(t)| or its like.
    """
    switches = sympy.Abs, sympy.sign, sympy.Heaviside, sympy.Max, sympy.Min
    return expression.replace(
        lambda part: isinstance(part, switches) and not part.free_symbols.isdisjoint(changing), _pieces
    )
