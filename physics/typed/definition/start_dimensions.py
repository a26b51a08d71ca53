"""Finds the dimension of each start that a file gives as a formula, before its names have their meanings."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter

from ...symbolic.algebra.terms import Graph
from ...symbolic.entries import Entry
from ...symbolic.term_builder import DimensionedTerm, TermBuilder
from ...symbolic.text.dimensions import NUMBER, TIME, Dimension
from ...symbolic.text.grammar import Node
from ...symbolic.text.spelling import split_rate


def formula_dimensions(
    wanted: Mapping[str, Entry],
    definitions: Mapping[str, Entry],
    known: Mapping[str, Dimension],
    parse: Callable[[Entry], Node],
) -> dict[str, Dimension]:
    """The dimension of each of the `wanted` formulas, leaving out any that shows none, as "0" does.

    They may use each other, the `definitions`, and the names whose dimensions are `known`. Any mistake in them is left
    for the scope to report, since it reads them all again.
    """
    formulas, trees, waiting = {**definitions, **wanted}, {}, list(wanted)
    uses: dict[str, list[str]] = {}
    while waiting:
        if (name := waiting.pop()) not in trees:
            trees[name] = parse(formulas[name])
            uses[name] = [stem for node in trees[name].names() if (stem := split_rate(node.name)[0]) in formulas]
            waiting += uses[name]

    graph, found = Graph(), dict[str, Dimension | None](known)

    def meaning(name: str) -> DimensionedTerm:
        stem, order = (name, 0) if name in found else split_rate(name)
        dimension = found.get(stem)
        return DimensionedTerm(graph.variable(name), dimension / TIME**order if dimension else None)

    with suppress(CycleError):
        for name in TopologicalSorter(uses).static_order():
            meanings = {node.name: meaning(node.name) for node in trees[name].names()}
            with suppress(ValueError):
                found[name] = TermBuilder(graph, formulas[name], meanings, ()).build(trees[name]).dimension

    # "i d" shows no dimension where i is 0, but it does for the other members of its family.
    of_family = {entry.keys: found.get(name) for name, entry in wanted.items() if found.get(name)}
    dimensions = {name: found.get(name) or of_family.get(entry.keys) for name, entry in wanted.items()}
    # R θ is a length, and its radians are not shown.
    return {name: one if one == NUMBER else Dimension(one.powers) for name, one in dimensions.items() if one}
