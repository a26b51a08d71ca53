"""Writes out the subscripts and the sums in an expression's tree. With i = 2, `x[i + 1]_dot` becomes `x3_dot`."""

import math
import operator
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from ...model.mistakes import Mistake
from ...translation import tr
from .grammar import SUBSCRIPT, Node
from .spelling import canonical

MAX_SUMMANDS = 10_000  # in all the sums of one expression
MAX_SYMBOLS = 100_000  # in one expression that is written out
MAX_SUBSCRIPT = 1_000_000

IndexValues = Mapping[str, int]  # the value of each index that has one


def member_name(pattern: str, subscripts: Sequence[int]) -> str:
    """The name of one member of a family.

    >>> member_name("x[]_dot", [3]), member_name("x[]", [2, -1])
    ('x3_dot', 'x2_minus1')
    """
    text = "_".join(str(number).replace("-", "minus") for number in subscripts)
    return canonical(pattern.replace(SUBSCRIPT, f"_{text}" if subscripts[0] < 0 else text))


class Indices(NamedTuple):
    """The indices of a system."""

    ranges: Mapping[str, tuple[Node, Node]] = {}  # the first and the last value of each
    constants: Mapping[str, int] = {}  # the constants that a range or a subscript may use

    def _without_value(self, node: Node) -> Mistake:
        if node.name in self.ranges:
            message = tr(
                "the index {name} has no value here; put it in the key, or inside sum(…, {name})", name=node.name
            )
        else:
            message = tr(
                "{name} cannot be in a subscript; use indices, and constants that are whole numbers",
                name=node.name[:60],
            )
        return Mistake(message, node.span)

    def _value(self, node: Node, known: IndexValues) -> int | Fraction:
        if node.kind == "name":
            if node.name not in known and node.name not in self.constants:
                raise self._without_value(node)
            return known.get(node.name, self.constants.get(node.name, 0))
        if node.kind not in ("number", "brackets", "negative", "sum", "product", "divisor"):
            raise Mistake(tr("a subscript may only add, subtract, multiply and divide; simplify it"), node.span)
        values = [self._value(child, known) for child in node.children]
        match node.kind:
            case "number":
                return int(node.number) if node.number.is_integer() else Fraction(node.number)
            case "negative":
                return -values[0]
            case "divisor" if not values[0]:
                raise Mistake(tr("the subscript divides by zero; correct it"), node.span)
            case "divisor":
                return 1 / Fraction(values[0])
        return reduce(operator.mul if node.kind == "product" else operator.add, values)

    def whole_number(self, node: Node, known: IndexValues) -> int:
        """The value of a subscript, or of an end of a range."""
        value = self._value(node, known)
        if not -MAX_SUBSCRIPT <= value <= MAX_SUBSCRIPT:
            raise Mistake(tr("an index may be {limit:,} at most; use a smaller one", limit=MAX_SUBSCRIPT), node.span)
        if value.denominator > 1:
            raise Mistake(
                tr("an index must be a whole number, and this is {value:g}; correct it", value=float(value)), node.span
            )
        return math.floor(value)

    def values_of(self, index: str, known: IndexValues) -> range:
        """The values that an index runs over. Its range may depend on the indices that are `known`."""
        try:
            first, last = (self.whole_number(end, known) for end in self.ranges[index])
        except Mistake as error:  # its span is in another text
            raise ValueError(tr("in the range of {index}, {error}", index=index, error=error)) from None
        return range(first, last + 1)

    def written_out(self, tree: Node, known: IndexValues) -> Node:
        """The tree with a number for each index, a plain name for each member of a family, and each sum in full."""
        summands = symbols = 0

        def expand(node: Node, known: IndexValues) -> Node:
            nonlocal summands, symbols
            symbols += 1
            if symbols > MAX_SYMBOLS:
                raise Mistake(
                    tr("written out, it has over {limit:,} symbols; use shorter ranges", limit=MAX_SYMBOLS), tree.span
                )
            if node.kind == "name" and node.name in self.ranges:
                return Node("number", node.span, number=float(self.whole_number(node, known)))
            if node.kind == "indexed":
                subscripts = [self.whole_number(child, known) for child in node.children]
                return Node("name", node.span, name=member_name(node.name, subscripts))
            if node.kind != "series":
                children = tuple(expand(child, known) for child in node.children)
                return node._replace(children=children) if children else node
            if node.name not in self.ranges:
                raise Mistake(
                    tr("{name} is not an index; add it under [system.indices]", name=node.name[:60]), node.span
                )
            if node.name in known:
                raise Mistake(
                    tr("the index {name} has a value here already; sum over another index", name=node.name), node.span
                )
            values = self.values_of(node.name, known)
            summands += len(values)
            if summands > MAX_SUMMANDS:
                raise Mistake(
                    tr("its sums have over {limit:,} terms; use shorter ranges", limit=MAX_SUMMANDS), node.span
                )
            terms = tuple(expand(node.children[0], {**known, node.name: value}) for value in values)
            return Node("sum", node.span, terms) if terms else Node("number", node.span)

        return expand(tree, known)
