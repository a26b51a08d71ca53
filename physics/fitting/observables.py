"""Reads the expression that a column of data is matched to, in the names of any system."""

import math
import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..model import Array, Rows, System
from ..model.mistakes import Mistake
from ..model.names import shown, unknown
from ..model.units import root_powers
from ..symbolic.algebra.code import Code
from ..symbolic.algebra.terms import Graph
from ..symbolic.entries import Entry
from ..symbolic.term_builder import DimensionedTerm, TermBuilder
from ..symbolic.text.dimensions import Dimension, dimension_of, is_si
from ..symbolic.text.grammar import Vocabulary, parse
from ..symbolic.text.spelling import canonical
from ..translation import derived, tr
from ..typed import Typed


class Observable(NamedTuple):
    """A quantity of the model that an instrument can measure."""

    text: str
    unit: str  # SI
    column: str  # the system's column or extra, if it is simply one of those; otherwise ""
    values: Callable[[System, Rows], Array]  # from a system and its rows, which need not have the extras


def dimension_of_unit(unit: str) -> Dimension | None:
    """The dimension of an SI unit, or None if it is no product of the base units."""
    powers = root_powers(unit)
    return dimension_of(powers) if is_si(powers) else None


def _looked_up(system: System, rows: Rows, names: list[str]) -> list[Array]:
    """The values of some columns, extras and parameters. The extras are worked out only if one is needed."""
    extras = system.derive(rows) if any(name in system.extras for name in names) else {}
    known = {**system.values, **rows, **extras}
    return [known[name] for name in names]


def _variables(graph: Graph, units: Mapping[str, str], has_units: bool) -> dict[str, DimensionedTerm]:
    return {
        name: DimensionedTerm(graph.variable(name), dimension_of_unit(unit) if has_units else None)
        for name, unit in units.items()
    }


def _of_typed(kind: type[Typed], text: str, others: Mapping[str, str]) -> Observable:
    """A typed system reads the expression itself. It is only told of the columns that its own file cannot use."""
    scope = kind.equations.scope
    known = {name: one.unit for name, one in (kind.parameters() | kind.columns | kind.extras).items()} | dict(others)
    words = dict.fromkeys(canonical(word) for word in re.findall(r"\w+", text))
    units = {word: known[word] for word in words if word in known and word not in scope.meanings}
    local = _variables(scope.graph, units, scope.has_units)
    term, dimension = scope.read(Entry(text, ("match",)), local=local)

    def values(system: System, rows: Rows) -> Array:
        assert isinstance(system, Typed)
        variables = [variable.term for variable in local.values()]
        others = dict(zip(variables, _looked_up(system, rows, list(local)), strict=True))
        return system.evaluate_rows([term], rows, others)[0]

    return Observable(text, dimension.unit if dimension else "", "", values)


def _of_built_in(kind: type[System], text: str, others: Mapping[str, str]) -> Observable:
    units = {name: parameter.unit for name, parameter in kind.parameters().items() if not parameter.choices}
    units |= {name: column.unit for name, column in (kind.columns | kind.extras).items()} | dict(others)
    tree, graph = parse(text, Vocabulary(units)), Graph()
    names = list(dict.fromkeys(node.name for node in tree.names() if node.name != "pi"))
    if strange := [name for name in names if name not in units]:
        raise unknown(tr("name"), strange[0], units, owner=kind.name)
    meanings = _variables(graph, {name: units[name] for name in names}, has_units=True)
    pi = DimensionedTerm(graph.number(math.pi), Dimension())
    term, dimension = TermBuilder(graph, Entry(text), meanings | {"pi": pi}, ()).build(tree)
    function = Code([term], [variable.term for variable in meanings.values()], []).bind([]).on_arrays

    @np.errstate(all="ignore")
    def values(system: System, rows: Rows) -> Array:
        (result,) = function(*map(np.asarray, _looked_up(system, rows, names)))
        return result + 0 * rows["t"]

    return Observable(text, dimension.unit if dimension else "", "", values)


def expression(kind: type[System], text: str, others: Mapping[str, str] = {}) -> Observable:
    """Read a column's name or an expression. A ValueError says what is wrong with it.

    `others` has the SI unit of each further name that it may use. The rows must then hold their values.
    """
    text, columns = " ".join(text.split()), kind.columns | kind.extras
    if name := kind.spelling(text, columns):
        return Observable(name, columns[name].unit, name, lambda system, rows: _looked_up(system, rows, [name])[0])
    try:
        return _of_typed(kind, text, others) if issubclass(kind, Typed) else _of_built_in(kind, text, others)
    except Mistake as error:  # Its place is in this text, and not in the file that defines the system.
        raise Mistake(derived(_without_heading, str(error))) from None


def _without_heading(message: str) -> str:
    return message.removeprefix("match: ")


@lru_cache(maxsize=64)
def observable(kind: type[System], text: str) -> Observable:
    """Read what a column of data is matched to."""
    try:
        return expression(kind, text)
    except Mistake as error:
        raise ValueError(
            tr("{text} cannot be matched: {reason}", text=shown(" ".join(text.split())), reason=error)
        ) from None
