"""Quotients whose divisor would overflow, such as 1 / cosh² x far from its peak, in forms that merely become small."""

import math

from .terms import Term


def reciprocal(divisor: Term) -> tuple[Term, Term]:
    """One over the divisor, as a numerator that cannot overflow and the part of the divisor that is left."""
    graph = divisor.graph
    match divisor.operation, divisor.parts:
        case "cosh", (x,):
            return graph.apply("sech", x), graph.one
        case "exp", (x,):
            return graph.apply("exp", -x), graph.one
        case "+", (constant, other) if (constant.number or 0) > 0 and other.operation == "exp":
            return graph.apply("logistic", math.log(constant.number or 1) - other.parts[0]), constant
        case "pow", (base, exponent) if (exponent.number or 0) > 0:
            above, below = reciprocal(base)
            if above is not graph.one:
                return above**exponent, below**exponent
        case "*", factors:
            (first_above, first_below), (second_above, second_below) = map(reciprocal, factors)
            if first_above is not graph.one or second_above is not graph.one:
                return first_above * second_above, first_below * second_below
    return graph.one, divisor
