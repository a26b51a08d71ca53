"""From an expression's tree to a term, with the dimension of every part checked on the way."""

import math
from collections.abc import Collection, Mapping
from fractions import Fraction
from typing import NamedTuple

from ..model.mistakes import Mistake
from .algebra.quotients import reciprocal
from .algebra.terms import Graph, Term, TooLarge
from .entries import Entry
from .text.dimensions import ANGLE, NUMBER, Dimension
from .text.grammar import INVERSE, Node

MAX_POWER = 100
_RECIPROCALS = {"sec": "cos", "csc": "sin"}


class Value(NamedTuple):
    term: Term
    dimension: Dimension | None  # None fits anything: it is zero, or the system has no units


class Risk(NamedTuple):
    """A part of an expression that fails, or jumps, when its `margin` comes to zero."""

    kind: str  # divisor, pole, root, logarithm, range or jump
    margin: Term
    result: Term
    quoted: str
    entry: Entry
    node: Node


def _quarter_period(m: Term) -> Term:
    """The elliptic integral K, by the arithmetic-geometric mean. Eight rounds do for any m that differs from 1."""
    a, b = m.graph.one, (1 - m) ** 0.5
    for _ in range(8):
        a, b = (a + b) / 2, (a * b) ** 0.5
    return math.pi / (a + b)


class Evaluation:
    def __init__(self, graph: Graph, entry: Entry, names: Mapping[str, Value], plain: Collection[str] | None) -> None:
        """`plain` has the names that were given no unit, or is None if dimensions are not checked."""
        self._graph, self._entry, self._names, self._plain = graph, entry, names, plain
        self._pure = None if plain is None else NUMBER
        self.risks: list[Risk] = []

    def quoted(self, node: Node) -> str:
        text = " ".join(self._entry.text()[slice(*node.span)].split())
        return f"`{text if len(text) < 60 else text[:40] + ' … ' + text[-15:]}`"

    def demand(self, node: Node, wanted: Dimension, role: str) -> Value:
        """The value of a node that must have a dimension. Of a sum, the term that has another is blamed."""
        for part in node.parts if node.kind == "sum" else [node]:
            if (found := self.value(part).dimension) and found != wanted:
                raise self._mismatch(part, f"{self.quoted(part)} is {found.called}, but {role} must be {wanted.called}")
        return self.value(node)

    def _mismatch(self, node: Node, cause: str) -> Mistake:
        plain = sorted({part.name for part in node.names()}.intersection(self._plain or ()))
        fix = f"{', '.join(plain[:4])} may need a unit" if plain else "check its factors and their units"
        return Mistake(f"{cause}; {fix}", node.span)

    def _risk(self, kind: str, margin: Term, result: Term, node: Node) -> Term:
        if margin.inputs:
            self.risks.append(Risk(kind, margin, result, self.quoted(node), self._entry, node))
        return result

    def value(self, node: Node) -> Value:
        try:
            return self._value(node)
        except (Mistake, TooLarge):
            raise
        except (ArithmeticError, ValueError) as error:
            causes = {ZeroDivisionError: "divides by zero", OverflowError: "is too large to compute with"}
            cause = causes.get(type(error), "has no real value")  # type: ignore[arg-type]
            raise Mistake(f"{self.quoted(node)} {cause}; correct it", node.span) from None

    def _value(self, node: Node) -> Value:
        match node.kind:
            case "number":
                return Value(self._graph.number(node.number), self._pure if node.number else None)
            case "name":
                return self._names[node.name]
            case "negative":
                term, dimension = self.value(node.parts[0])
                return Value(-term, dimension)
            case "sum":
                terms, dimension = self._alike(node, "added")
                return Value(self._graph.total(terms), dimension)
            case "product":
                return self._product(node)
            case "power":
                return self._power(node, self.value(node.parts[0]), self._exponent(node.parts[1]))
            case "call":
                return self._call_of_two(node) if node.parts[1:] else self._call(node)
        return self.value(node.parts[0])

    def _alike(self, node: Node, verb: str) -> tuple[list[Term], Dimension | None]:
        values = [self.value(part) for part in node.parts]
        known = [(part, value.dimension) for part, value in zip(node.parts, values, strict=True) if value.dimension]
        for part, dimension in known:
            first, common = known[0]
            if dimension != common:
                cause = f"{self.quoted(first)} is {common.called} and {self.quoted(part)} is {dimension.called}"
                raise self._mismatch(node, f"{cause}, so they cannot be {verb}")
        shown = max((dimension for _, dimension in known), key=lambda one: one.radians == 1, default=None)
        return [value.term for value in values], shown

    def _product(self, node: Node) -> Value:
        term, dimension = self._graph.one, self._pure
        for part in node.parts:
            factor, its = self.value(part)
            if part.kind == "divisor":
                above, below = reciprocal(factor)
                term, its = self._risk("divisor", below, term * above / below, part), its and its**-1
            else:
                term *= factor
            dimension = dimension and its and dimension * its
        return Value(term, dimension)

    def _pure_number(self, node: Node, role: str) -> Term:
        term, dimension = self.value(node)
        if dimension and dimension != NUMBER:
            raise self._mismatch(node, f"{self.quoted(node)} is {dimension.called}, but {role} must be a pure number")
        return term

    def _exponent(self, node: Node) -> Term:
        exponent = self._pure_number(node, "a power")
        if abs(exponent.number or 0) > MAX_POWER:
            raise Mistake(
                f"the power {self.quoted(node)} is over the limit of {MAX_POWER}; use a smaller one", node.span
            )
        return exponent

    def _power(self, node: Node, base: Value, exponent: Term) -> Value:
        term, dimension, power = base.term**exponent, base.dimension, exponent.number
        if power is not None and power < 0:
            above, below = reciprocal(base.term)
            term = self._risk("divisor", below, above**-power * below**power, node.parts[0])
        if power is None or power % 1:
            self._risk("root", base.term, term, node)
        if power is not None:
            return Value(term, dimension and dimension ** Fraction(power).limit_denominator(1000))
        if dimension and dimension != NUMBER:
            raise Mistake(
                f"{self.quoted(node.parts[0])} is {dimension.called}, so its power must be written as a number; or "
                "divide it first by a constant in the same unit, as in (r / r0)^n",
                node.span,
            )
        return Value(term, dimension and NUMBER)

    def _call(self, node: Node) -> Value:
        name, apply = node.name, self._graph.apply
        if name == "sqrt":
            return self._power(node, self.value(node.parts[0]), self._graph.number(0.5))
        if name in ("abs", "sign", "step"):
            x, dimension = self.value(node.parts[0])
            term = self._risk("jump", x, (1 + apply("sign", x)) / 2 if name == "step" else apply(name, x), node)
            return Value(term, dimension if name == "abs" else self._pure)
        x = self._pure_number(node.parts[0], f"the argument of {name}")
        if name in ("log", "log10"):
            term = self._risk("logarithm", x, apply("log", x), node) / (math.log(10) if name == "log10" else 1)
        elif name in ("asin", "acos", "atanh", "acosh"):
            term = self._risk("range", x - 1 if name == "acosh" else 1 - x**2, apply(name, x), node)
        elif name == "ellipk":
            term = self._risk("logarithm", 1 - x, _quarter_period(x), node)
        elif name in ("tan", "cot", *_RECIPROCALS):
            below = apply({"tan": "cos", "cot": "sin", **_RECIPROCALS}[name], x)
            term = apply("tan", x) if name == "tan" else (apply("cos", x) if name == "cot" else 1) / below
            self._risk("pole", below, term, node)
        else:
            term = apply(name, x)
        return Value(term, self._pure and (ANGLE if name in INVERSE else NUMBER))

    def _call_of_two(self, node: Node) -> Value:
        (a, b), dimension = self._alike(node, f"given to {node.name}")
        if node.name == "hypot":
            return Value(self._risk("root", a**2 + b**2, (a**2 + b**2) ** 0.5, node), dimension)
        term = self._graph.apply(node.name, a, b)
        if node.name == "atan2":
            return Value(term, self._pure and ANGLE)
        return Value(self._risk("jump", a - b if node.name == "max" else b - a, term, node), dimension)
