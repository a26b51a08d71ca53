"""Builds the term for an expression's tree, and checks the dimension of every part on the way.

It also notes each place where the expression could fail or jump, so that a message can later quote the user's own text.
"""

import math
from collections.abc import Collection, Mapping
from enum import Enum, auto
from fractions import Fraction
from typing import NamedTuple

from ..model.mistakes import Mistake
from ..translation import tr
from .algebra.quotients import safe_reciprocal
from .algebra.terms import Graph, Term, TooLarge
from .entries import Entry
from .text.dimensions import ANGLE, NUMBER, Dimension
from .text.grammar import INVERSE_TRIGONOMETRIC, Node

MAX_POWER = 100
_DENOMINATORS = {"tan": "cos", "cot": "sin", "sec": "cos", "csc": "sin"}  # each function has poles where this is zero


class DimensionedTerm(NamedTuple):
    """A term with its physical dimension."""

    term: Term
    dimension: Dimension | None  # None fits any dimension: the term is zero, or the system has no units


class RiskKind(Enum):
    """What happens to a part of an expression when its margin comes to zero."""

    DIVISOR = auto()  # something is divided by zero
    POLE = auto()  # a function such as tan is infinite
    ROOT = auto()  # the argument of a root turns negative
    LOGARITHM = auto()  # a logarithm is infinite
    RANGE = auto()  # the argument of a function such as asin leaves its range
    JUMP = auto()  # a switch such as step or abs flips


class Risk(NamedTuple):
    """A part of an expression that fails, or jumps, when its `margin` comes to zero."""

    kind: RiskKind
    margin: Term  # for sqrt(1 - x), this is 1 − x
    result: Term  # the value of the part itself
    quoted: str  # the part's text, for a message
    entry: Entry  # the expression that the part is in
    node: Node

    def mistake(self, message: str) -> Mistake:
        """An error that marks this part of the expression in the user's file."""
        return Mistake(message, self.node.span, ("system", *self.entry.keys))


def _elliptic_k(m: Term) -> Term:
    """The complete elliptic integral K(m), by the arithmetic-geometric mean. Eight rounds are enough for any m < 1."""
    a, b = m.graph.one, (1 - m) ** 0.5
    for _ in range(8):
        a, b = (a + b) / 2, (a * b) ** 0.5
    return math.pi / (a + b)


class TermBuilder:
    """Builds the terms of one expression.

    `meanings` has the term for each name in it. `unitless` has the names that were given no unit, which are the likely
    cause of a wrong dimension; it is None if dimensions are not checked.
    """

    def __init__(
        self, graph: Graph, entry: Entry, meanings: Mapping[str, DimensionedTerm], unitless: Collection[str] | None
    ) -> None:
        self._graph, self._entry, self._meanings, self._unitless = graph, entry, meanings, unitless
        self._number_dimension = None if unitless is None else NUMBER
        self.risks: list[Risk] = []

    def build(self, node: Node) -> DimensionedTerm:
        """The term for a node. A `Mistake` marks the innermost part that is wrong."""
        try:
            return self._build(node)
        except (Mistake, TooLarge):
            raise
        except ZeroDivisionError:
            message = tr("{part} divides by zero; correct it", part=self._quoted(node))
        except OverflowError:
            message = tr("{part} is too large to compute with; correct it", part=self._quoted(node))
        except (ArithmeticError, ValueError):
            message = tr("{part} has no real value; correct it", part=self._quoted(node))
        raise Mistake(message, node.span)

    def build_with_dimension(self, node: Node, wanted: Dimension, role: str = "") -> DimensionedTerm:
        """As `build`, for a node that must have the wanted dimension. In a sum, the first wrong term is marked.

        `role` names the quantity in a message, as in "the potential". It is always the subject of its clause.
        """
        for part in node.children if node.kind == "sum" else [node]:
            found = self.build(part).dimension
            if found and found != wanted:
                if role:
                    # Translators: {role} is a subject, such as "the potential". The dimensions are like "a force".
                    cause = tr(
                        "{part} is {found}, but {role} must be {wanted}",
                        part=self._quoted(part),
                        found=found.description,
                        role=role,
                        wanted=wanted.description,
                    )
                else:
                    cause = tr(
                        "{part} is {found}, but it must be {wanted}",
                        part=self._quoted(part),
                        found=found.description,
                        wanted=wanted.description,
                    )
                raise self._wrong_dimension(part, cause)
        return self.build(node)

    # Messages and risks

    def _quoted(self, node: Node) -> str:
        """The node's text in backquotes, without its middle if it is long."""
        start, end = node.span
        text = " ".join(self._entry.text()[start:end].split())
        return f"`{text}`" if len(text) < 60 else f"`{text[:40]} … {text[-15:]}`"

    def _wrong_dimension(self, node: Node, cause: str, *terms: Node) -> Mistake:
        """The error that gives this cause, followed by the likeliest fix. `terms` are the parts that disagree."""
        suspects = sorted({name.name for name in node.names()}.intersection(self._unitless or ()))
        if any(not any(part.names()) for part in (node, *terms)):
            fix = tr('a number in a formula has no unit, so declare it as a constant, like h = "0.1 m"')
        elif suspects:
            fix = tr("{names} may need a unit", names=", ".join(suspects[:4]))
        else:
            fix = tr("check its factors and their units")
        return Mistake(cause + "; " + fix, node.span)

    def _note_risk(self, kind: RiskKind, margin: Term, result: Term, node: Node) -> None:
        if margin.number is None:
            self.risks.append(Risk(kind, margin, result, self._quoted(node), self._entry, node))

    # One method for each kind of node

    def _build(self, node: Node) -> DimensionedTerm:
        match node.kind:
            case "number":
                return DimensionedTerm(self._graph.number(node.number), self._number_dimension if node.number else None)
            case "name":
                return self._meanings[node.name]
            case "negative":
                term, dimension = self.build(node.children[0])
                return DimensionedTerm(-term, dimension)
            case "sum":
                terms, dimension = self._children_of_one_dimension(node)
                return DimensionedTerm(self._graph.total(terms), dimension)
            case "product":
                return self._product(node)
            case "power":
                base, exponent = node.children
                return self._power(node, self.build(base), self._exponent(exponent))
            case "call":
                return self._call_with_several(node) if len(node.children) > 1 else self._call(node)
            case "brackets" | "divisor":
                return self.build(node.children[0])
        raise AssertionError("subscripts and sums are written out before terms are built")

    def _children_of_one_dimension(self, node: Node) -> tuple[list[Term], Dimension | None]:
        """The terms of a sum, or the arguments of a function such as max, and the dimension that they must share."""
        built = [self.build(child) for child in node.children]
        known = [(child, one.dimension) for child, one in zip(node.children, built, strict=True) if one.dimension]
        for child, dimension in known:
            first, common = known[0]
            if dimension != common:
                if node.kind == "sum":
                    # Translators: {a} and {b} are formulas, and their dimensions are like "a force".
                    cause = tr("{a} is {a_dimension} and {b} is {b_dimension}, so they cannot be added")
                else:
                    cause = tr("{a} is {a_dimension} and {b} is {b_dimension}, so they cannot be given to {function}")
                cause = cause.format(
                    a=self._quoted(first),
                    a_dimension=common.description,
                    b=self._quoted(child),
                    b_dimension=dimension.description,
                    function=node.name,
                )
                raise self._wrong_dimension(node, cause, first, child)
        # An angle plus a pure number is shown as an angle.
        shared = max((dimension for _, dimension in known), key=lambda one: one.radians == 1, default=None)
        return [one.term for one in built], shared

    def _product(self, node: Node) -> DimensionedTerm:
        term, dimension = self._graph.one, self._number_dimension
        for child in node.children:
            factor, factor_dimension = self.build(child)
            if child.kind == "divisor":
                numerator, denominator = safe_reciprocal(factor)
                term = term * numerator / denominator
                self._note_risk(RiskKind.DIVISOR, denominator, term, child)
                factor_dimension = factor_dimension**-1 if factor_dimension else None
            else:
                term *= factor
            dimension = dimension * factor_dimension if dimension and factor_dimension else None
        return DimensionedTerm(term, dimension)

    def _exponent(self, node: Node) -> Term:
        exponent, dimension = self.build(node)
        if dimension and dimension != NUMBER:
            cause = tr(
                "{part} is {dimension}, but a power must be a pure number",
                part=self._quoted(node),
                dimension=dimension.description,
            )
            raise self._wrong_dimension(node, cause)
        if abs(exponent.number or 0) > MAX_POWER:
            message = tr(
                "the power {part} is over the limit of {limit}; use a smaller one",
                part=self._quoted(node),
                limit=MAX_POWER,
            )
            raise Mistake(message, node.span)
        return exponent

    def _power(self, node: Node, base: DimensionedTerm, exponent: Term) -> DimensionedTerm:
        term, power = base.term**exponent, exponent.number
        if power is not None and power < 0:
            numerator, denominator = safe_reciprocal(base.term)
            term = numerator**-power * denominator**power
            self._note_risk(RiskKind.DIVISOR, denominator, term, node.children[0])
        if power is None or power % 1:
            self._note_risk(RiskKind.ROOT, base.term, term, node)
        if base.dimension is None:
            return DimensionedTerm(term, None)
        if power is not None:
            return DimensionedTerm(term, base.dimension ** Fraction(power).limit_denominator(1000))
        if base.dimension != NUMBER:
            raise Mistake(
                tr(
                    "{part} is {dimension}, so its power must be written as a number; or divide it first by a "
                    "constant in the same unit, as in (r / r0)^n",
                    part=self._quoted(node.children[0]),
                    dimension=base.dimension.description,
                ),
                node.span,
            )
        return DimensionedTerm(term, NUMBER)

    def _call(self, node: Node) -> DimensionedTerm:
        """A function of one argument. Only a root and the switches take an argument that has a dimension."""
        function, (argument,), apply = node.name, node.children, self._graph.apply
        x, dimension = built = self.build(argument)
        if function == "sqrt":
            return self._power(node, built, self._graph.number(0.5))
        if function in ("abs", "sign", "step"):
            term = (1 + apply("sign", x)) / 2 if function == "step" else apply(function, x)
            self._note_risk(RiskKind.JUMP, x, term, node)
            return DimensionedTerm(term, dimension if function == "abs" else self._number_dimension)
        if dimension and dimension != NUMBER:
            cause = tr(
                "{part} is {dimension}, but the argument of {function} must be a pure number",
                part=self._quoted(argument),
                dimension=dimension.description,
                function=function,
            )
            raise self._wrong_dimension(argument, cause)
        is_angle = function in INVERSE_TRIGONOMETRIC
        return DimensionedTerm(self._function_of_number(node, x), self._angle() if is_angle else self._number_dimension)

    def _angle(self) -> Dimension | None:
        return ANGLE if self._number_dimension else None

    def _function_of_number(self, node: Node, x: Term) -> Term:
        """The node's function of x, written in the operations that a term can have."""
        function, apply = node.name, self._graph.apply
        if function in ("log", "log10"):
            term = apply("log", x)
            self._note_risk(RiskKind.LOGARITHM, x, term, node)
            return term / math.log(10) if function == "log10" else term
        if function in ("asin", "acos", "atanh", "acosh"):
            kind, margin = RiskKind.RANGE, x - 1 if function == "acosh" else 1 - x**2
            term = apply(function, x)
        elif function == "ellipk":
            kind, margin = RiskKind.LOGARITHM, 1 - x
            term = _elliptic_k(x)
        elif function in _DENOMINATORS:
            kind, margin = RiskKind.POLE, apply(_DENOMINATORS[function], x)
            if function == "tan":
                term = apply("tan", x)
            elif function == "cot":
                term = apply("cos", x) / margin
            else:
                term = 1 / margin
        else:
            return apply(function, x)
        self._note_risk(kind, margin, term, node)
        return term

    def _call_with_several(self, node: Node) -> DimensionedTerm:
        (a, b, *third), dimension = self._children_of_one_dimension(node)
        if node.name == "hypot":
            square = sum((side**2 for side in third), a**2 + b**2)
            term = square**0.5
            self._note_risk(RiskKind.ROOT, square, term, node)
            return DimensionedTerm(term, dimension)
        term = self._graph.apply(node.name, a, b)
        if node.name == "atan2":
            return DimensionedTerm(term, self._angle())
        self._note_risk(RiskKind.JUMP, a - b if node.name == "max" else b - a, term, node)
        return DimensionedTerm(term, dimension)
