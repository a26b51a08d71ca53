"""Rewrites a quotient whose divisor could overflow, as that of 1 / cosh² x does far from its peak.

1 / cosh x = sech x,    1 / exp x = exp(−x),    1 / (c + exp x) = logistic(ln c − x) / c
"""

import math

from .terms import Term


def safe_reciprocal(divisor: Term) -> tuple[Term, Term]:
    """1 / divisor, as a numerator and a denominator. The factors that could overflow have moved to the numerator."""
    graph = divisor.graph
    match divisor.operation, divisor.operands:
        case "cosh", (x,):
            return graph.apply("sech", x), graph.one
        case "exp", (x,):
            return graph.apply("exp", -x), graph.one
        case "+", (constant, other) if constant.number and constant.number > 0 and other.operation == "exp":
            return graph.apply("logistic", math.log(constant.number) - other.operands[0]), constant
        case "pow", (base, exponent) if exponent.number and exponent.number > 0:
            numerator, denominator = safe_reciprocal(base)
            if numerator is not graph.one:
                return numerator**exponent, denominator**exponent
        case "*", (left, right):
            left_numerator, left_denominator = safe_reciprocal(left)
            right_numerator, right_denominator = safe_reciprocal(right)
            if left_numerator is not graph.one or right_numerator is not graph.one:
                return left_numerator * right_numerator, left_denominator * right_denominator
    return graph.one, divisor
