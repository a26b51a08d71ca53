"""Finds the switches in some terms, and makes the terms smooth by holding each switch on one side.

A switch is an `abs`, `sign`, `min` or `max`, whose formula changes where its argument passes zero. With a new variable
s = ±1 for the sign of that argument,

    |x| = s x,    sign x = s,    max(a, b) = a (1 + s)/2 + b (1 − s)/2.
"""

from collections.abc import Sequence

from .error_bounds import magnitudes
from .terms import Term, subterms

SWITCHES = "abs", "sign", "min", "max"
STEEP_FUNCTIONS = "exp", "cosh", "tanh", "sech", "logistic"  # these can make a smooth but narrow barrier or kick


def argument_of(switch: Term) -> Term:
    """The term whose sign changes where a switch flips. For `min` and `max` it is positive if the first is chosen."""
    if switch.operation in ("abs", "sign"):
        return switch.operands[0]
    first, second = switch.operands
    return first - second if switch.operation == "max" else second - first


def _within_domain(operation: str, operands: list[Term]) -> list[Term]:
    """The operands, changed where necessary so that the operation has a value.

    A step runs a little past a switch. There a held `max(x, 0)` is negative, and would have no root.
    """
    first, apply = operands[0], operands[0].graph.apply
    if operation == "pow" and (operands[1].number is None or operands[1].number % 1):
        return [abs(first), operands[1]]
    if operation in ("asin", "acos"):
        return [apply("max", apply("min", first, 1), -1)]
    if operation == "acosh":
        return [apply("max", first, 1)]
    return operands


class Switches:
    """The switches in some expressions. One that depends on none of the `inputs` never flips, and is left alone."""

    def __init__(self, expressions: Sequence[Term], inputs: Sequence[Term]) -> None:
        self.sides: list[Term] = []  # a variable for each switch, which stands for the sign of its argument
        self.arguments: list[Term] = []  # the argument of each switch, with any switches inside it held
        self._inputs = inputs
        self._side_of_argument: dict[Term, Term] = {}
        self._held: dict[Term, Term] = {}
        self.held(expressions)

    @property
    def original_arguments(self) -> list[Term]:
        """The argument of each switch, with any switches inside it left as they were."""
        return list(self._side_of_argument)

    def held(self, expressions: Sequence[Term]) -> list[Term]:
        """The expressions, written with the `sides` in place of the switches."""
        for term in subterms(expressions, lambda term: term not in self._held):
            operands = [self._held[operand] for operand in term.operands]
            if term.operation in SWITCHES and term.depends_on(self._inputs):
                self._held[term] = self._held_switch(term, operands)
            elif operands == list(term.operands):
                self._held[term] = term
            else:
                self._held[term] = term.graph.apply(term.operation, *_within_domain(term.operation, operands))
        return [self._held[expression] for expression in expressions]

    def _held_switch(self, switch: Term, operands: list[Term]) -> Term:
        side = self._side(argument_of(switch))
        if switch.operation in ("min", "max"):
            return operands[0] * ((1 + side) / 2) + operands[1] * ((1 - side) / 2)
        return side * operands[0] if switch.operation == "abs" else side

    def _side(self, argument: Term) -> Term:
        """The term for the sign of an argument. Switches on x and on −x share one variable."""
        if argument.operation == "negative":
            return -self._side(argument.operands[0])
        if argument not in self._side_of_argument:
            self.arguments += self.held([argument])
            self._side_of_argument[argument] = argument.graph.variable("side")
            self.sides.append(self._side_of_argument[argument])
        return self._side_of_argument[argument]


def active_everywhere(expressions: Sequence[Term]) -> list[Term]:
    """The expressions with every switch and steep function replaced by one that varies gently everywhere.

    A contact or a kick acts only in a small region, which a random point would miss. The results have other values
    than the expressions, but any random point shows what they depend on.
    """
    gentle: dict[Term, Term] = {}
    for term in subterms(expressions):
        operands, apply = [gentle[operand] for operand in term.operands], term.graph.apply
        if term.operation in ("min", "max"):
            gentle[term] = 0.3 * operands[0] + 0.7 * operands[1]  # unequal shares, so that max(x, −x) does not cancel
        elif term.operation in ("sign", "sinh", *STEEP_FUNCTIONS):
            within_one = operands[0] / (magnitudes(operands)[0] + 1e-300)
            gentle[term] = apply("sin" if term.operation == "sign" else term.operation, within_one)
        else:
            gentle[term] = apply(term.operation, *operands) if operands else term
    return [gentle[expression] for expression in expressions]
