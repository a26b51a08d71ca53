"""What each name in a typed system stands for, and the reading of an expression in those names."""

import copy
import math
from collections.abc import Mapping
from graphlib import CycleError, TopologicalSorter
from typing import Self

from ...model.mistakes import Mistake
from ...symbolic.algebra.calculus import Derivative
from ...symbolic.algebra.terms import Graph, Term
from ...symbolic.entries import Entry
from ...symbolic.term_builder import DimensionedTerm, Risk, TermBuilder
from ...symbolic.text.dimensions import LENGTH, NUMBER, TIME, Dimension
from ...symbolic.text.grammar import FUNCTIONS, Node, parse
from ...symbolic.text.spelling import rate_of, split_rate, suggestion
from .system_table import ENERGY_COLUMNS, Definition

MAX_SYMBOLS = 100_000  # in one expression, with every definition in it written out
_UNITS = "kg", "cm", "mm", "km", "deg", "rad", "Hz", "rpm"


class Scope:
    def __init__(self, definition: Definition) -> None:
        self.definition, self.graph = definition, Graph()
        self.has_units = definition.has_units
        self.values: dict[str, DimensionedTerm] = {}
        self.risks: list[Risk] = []  # in the equations and the columns
        self.t, self.pi = self._variable("t", TIME), self._variable("pi", NUMBER)
        self.constants = [self._variable(name, given.dimension) for name, given in definition.constants.items()]
        self.coordinates, self.rates, self.accelerations = (
            [self._variable(rate_of(name, n), given.dimension / TIME**n) for name, given in definition.starts.items()]
            for n in range(3)
        )
        motion = zip([*self.coordinates, *self.rates], [*self.rates, *self.accelerations], strict=True)
        self._changes = {self.t: self.graph.one, **dict(motion)}
        self.rate_of = Derivative(self._changes)
        self._derived = {*ENERGY_COLUMNS[:4], *(f"p_{name}" for name in definition.starts)}  # once L is known
        self._formulas = definition.defined | definition.parts
        self._order = self._sorted()
        self.resolve()

    def _variable(self, name: str, dimension: Dimension) -> Term:
        self.values[name] = DimensionedTerm(self.graph.variable(name), dimension if self.has_units else None)
        return self.values[name].term

    @property
    def named_variables(self) -> list[Term]:
        """All but π."""
        return [self.t, *self.constants, *self.coordinates, *self.rates, *self.accelerations]

    @property
    def fixed(self) -> dict[Term, float]:
        """The variables that are not the user's to change."""
        return {self.pi: math.pi}

    # Names

    @property
    def _names(self) -> list[str]:
        return [*self.values, *self._formulas, *self._derived]

    def _stem(self, name: str) -> tuple[str, int]:
        """The known name of which this is the rate, and how many times over."""
        return (name, 0) if name in self.values or name in self._formulas else split_rate(name)

    def is_formula(self, name: str) -> bool:
        """Whether it is a definition, a point's part, or the rate of one."""
        return self._stem(name)[0] in self._formulas

    def _unknown(self, node: Node, local: Mapping[str, DimensionedTerm]) -> Mistake:
        name, moving = node.name, [*self.definition.starts, *self._formulas]
        known = [*local, *self._names, *map(rate_of, moving)]
        meant = suggestion(name, known, FUNCTIONS)
        if name in self.definition.points:
            hint = f"it is a point, so write {name}_x, {name}_y or {name}_z"
        elif name == "e":
            hint = "for the exponential write exp(x), or else add e under [system.constants]"
        elif name in _UNITS:
            hint = "a value with a unit goes under [system.constants]"
        else:
            hint = f"did you mean `{meant}`?" if meant else "add it under [system.constants]"
        return Mistake(f"unknown name {name[:60]}{':' if hint.endswith('?') else ';'} {hint}", node.span)

    def tree(self, entry: Entry, local: Mapping[str, DimensionedTerm] = {}) -> Node:
        with entry.place():
            known = {*self._names, *local}
            tree = parse(entry.text(), known, {*self.definition.starts, *self._formulas})
            for node in tree.names():
                if node.name not in known and self._stem(node.name)[0] not in known:
                    raise self._unknown(node, local)
        return tree

    def _sorted(self) -> dict[str, set[str]]:
        """Each formula after those that it needs, with the names that it needs."""
        needs = {
            name: {self._stem(node.name)[0] for node in self.tree(entry).names()}
            for name, entry in self._formulas.items()
        }
        try:
            order = list(TopologicalSorter({name: sorted(names) for name, names in needs.items()}).static_order())
        except CycleError as error:
            circle = error.args[1][::-1]
            with self._formulas[circle[0]].place():
                raise ValueError(f"it is defined by itself ({' needs '.join(circle[:8])}); break the circle") from None
        return {name: needs[name] for name in order if name in needs}

    def resolve(self) -> None:
        """Work out every formula whose names now have values."""
        for name, needs in self._order.items():
            if name not in self.values and needs <= self.values.keys():
                wanted = None if name in self.definition.defined else LENGTH
                self.values[name] = self.read(self._formulas[name], wanted, "a position", is_physics=True)

    def _value(self, node: Node) -> DimensionedTerm:
        stem, order = self._stem(node.name)
        if stem not in self.values:
            raise Mistake(f"{stem} comes from the Lagrangian, so it cannot be a part of it; write it out", node.span)
        term, dimension = self.values[stem]
        for _ in range(order):
            if term.depends_on(self.accelerations):
                raise Mistake(
                    f"{node.name} needs the rate of an acceleration, which is not known; remove it", node.span
                )
            term, dimension = self.rate_of(term), dimension and dimension / TIME
        return DimensionedTerm(term, dimension)

    # Expressions

    def read(
        self,
        entry: Entry,
        wanted: Dimension | None = None,
        role: str = "",
        local: Mapping[str, DimensionedTerm] = {},
        is_physics: bool = False,
    ) -> DimensionedTerm:
        """An expression of only numbers is in SI. `local` names stand over the system's."""
        tree, given = self.tree(entry, local), self.definition.constants | self.definition.starts
        plain = [name for name, one in given.items() if one.dimension.unit_with_radians == "" and not one.typed_in]
        with entry.place():
            names = {node.name: local.get(node.name) or self._value(node) for node in tree.names()}
            evaluation = TermBuilder(self.graph, entry, names, plain if self.has_units else None)
            if wanted and self.has_units:
                is_number = names.keys() <= {"pi"}
                term = (
                    evaluation.build(tree) if is_number else evaluation.build_with_dimension(tree, wanted, role)
                ).term
                value = DimensionedTerm(term, wanted)
            else:
                value = evaluation.build(tree)
            if value.term.symbol_count > MAX_SYMBOLS and is_physics:
                raise ValueError(f"written out in full it has over {MAX_SYMBOLS:,} symbols; use simpler definitions")
        self.risks += evaluation.risks * is_physics
        return value

    def with_free(self, names: Mapping[str, Term], rates: Mapping[Term, Term]) -> Self:
        """A scope in which these names stand for other variables, which change at these rates."""
        scope = copy.copy(self)
        kept = {name: value for name, value in self.values.items() if name not in self._formulas}
        scope.values = kept | {name: self.values[name]._replace(term=term) for name, term in names.items()}
        for name, term in names.items():
            if name in self.definition.starts:
                scope.values[rate_of(name)] = self.values[rate_of(name)]._replace(term=rates[term])
        scope.rate_of, scope.risks = Derivative({**self._changes, **rates}), []
        scope.resolve()
        return scope
