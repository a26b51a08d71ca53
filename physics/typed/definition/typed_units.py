"""Recognises a value with a unit inside an expression, such as the `-100 m` of `z < -100 m`.

An expression has no units, and `2 m` may well be twice a mass. So this only improves the message for an expression
that has been refused already.
"""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress

from ...model.mistakes import Mistake
from ...model.units import root_powers
from ...symbolic.algebra.terms import Graph
from ...symbolic.term_builder import DimensionedTerm
from ...symbolic.text.dimensions import dimension_of
from ...symbolic.text.grammar import Node
from ...symbolic.text.tokens import MAX_LENGTH
from ...translation import tr

_UNIT = r"(?:[nuµμmck]?m|[mk]?g|[nuµμm]?s|min|h|day|year|k?(?:N|J|W|Hz|Pa)|[VACTK]|eV|rad|deg|rev|rpm)"
_FACTOR = rf"{_UNIT}(?:\^-?\d|⁻?[¹²³]|(?![\w'(\[]))"
# A number that is a power, or the bottom of a fraction such as 1/2, begins no value.
_VALUE = re.compile(
    r"(?<![\w.^])(?<!\d/)(?<!\d / )(?<!\*\*)(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?\s*"
    rf"(?P<unit>(?:(?:kg|N|J)[ *·])?{_FACTOR}(?:/{_FACTOR})*)"
)

Meanings = Mapping[str, DimensionedTerm]


def _values_in(text: str) -> list[re.Match[str]]:
    return list(_VALUE.finditer(text[:MAX_LENGTH]))


def _hint(value: re.Match[str]) -> str:
    return tr(
        "a value with a unit goes under [system.constants], so declare `{value}` there and use its name here",
        value=value[0],
    )


def is_value(text: str) -> bool:
    """Whether the whole text looks like a number with a unit."""
    return bool(_VALUE.fullmatch(text.strip().lstrip("+-− ")))


def with_unit_hint(error: Mistake, text: str, unknown_name: str = "", is_question: bool = False) -> Mistake:
    """The error for an `unknown_name` or for bad grammar, with another fix if it marks what looks like a unit.

    One letter among other factors, as in `2 g l`, is more likely a constant that has not been declared. The fix
    then follows the error's own message, which needs no full stop if it `is_question`.
    """
    for value in _values_in(text):
        if error.span and error.span[0] < value.end("unit") and value.start("unit") < error.span[1]:
            if len(value["unit"]) > 1 and (unknown_name or "/" in value["unit"] or "min" in value[0]):
                cause = (
                    tr("unknown name {name}", name=unknown_name)
                    if unknown_name
                    else tr("an expression cannot hold a unit")
                )
                return Mistake(cause + "; " + _hint(value), error.span)
            if unknown_name and not re.match(r"\s*[\w(*/]", text[value.end() :]):
                return Mistake(str(error) + (" " if is_question else ". ") + _doubtful_hint(value), error.span)
    return error


def _doubtful_hint(value: re.Match[str]) -> str:
    return tr(
        "If {unit} is a unit, declare `{value}` as a constant and use its name here", unit=value["unit"], value=value[0]
    )


def _as_units(node: Node, values: list[re.Match[str]]) -> Node:
    """The tree with every name in the units of these values put in brackets, which no name of the user's has."""
    if node.kind == "name" and any(value.start("unit") <= node.span[0] < value.end("unit") for value in values):
        return node._replace(name=f"[{node.name}]")
    return node._replace(children=tuple(_as_units(child, values) for child in node.children))


def blamed_on_unit(
    error: Mistake, text: str, tree: Node, graph: Graph, build: Callable[[Node, Meanings], object]
) -> Mistake:
    """The error for a wrong dimension; or another, if the expression would be right with some names read as units.

    `build` builds a tree with the meanings of some further names.
    """
    values = _values_in(text)[:8]
    for chosen in [*([value] for value in values), values] if values else ():
        with suppress(ValueError):
            reread = _as_units(tree, chosen)
            units = {node.name for node in reread.names() if node.name.startswith("[")}
            build(reread, {name: DimensionedTerm(graph.one, dimension_of(root_powers(name[1:-1]))) for name in units})
            cause = tr("`{unit}` is read as part of the formula, and not as a unit", unit=chosen[0]["unit"])
            return Mistake(cause + "; " + _hint(chosen[0]), chosen[0].span())
    return error
