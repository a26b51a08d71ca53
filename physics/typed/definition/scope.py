"""Gives each name in a typed system its meaning as a term, and reads expressions that use those names."""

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
_UNITS_OFTEN_TYPED = "kg", "cm", "mm", "km", "deg", "rad", "Hz", "rpm"


class Scope:
    """The symbol table of one typed system.

    The time, π, the constants, and the coordinates with their rates and accelerations are variables. A formula, which
    is a definition or a component of a point, stands for a term in those variables.
    """

    def __init__(self, definition: Definition) -> None:
        self.definition, self.graph = definition, Graph()
        self.has_units = definition.has_units
        self.meanings: dict[str, DimensionedTerm] = {}
        self.risks: list[Risk] = []  # the places where the equations or the columns can fail or jump

        self.t, self.pi = self._declare("t", TIME), self._declare("pi", NUMBER)
        self.constants = [self._declare(name, constant.dimension) for name, constant in definition.constants.items()]
        self.coordinates = self._declare_time_derivatives(0)
        self.rates = self._declare_time_derivatives(1)
        self.accelerations = self._declare_time_derivatives(2)
        self._rates_of_variables = {
            self.t: self.graph.one,
            **dict(zip(self.coordinates, self.rates, strict=True)),
            **dict(zip(self.rates, self.accelerations, strict=True)),
        }
        self.d_dt = Derivative(self._rates_of_variables)  # the total time derivative

        # `Equations` gives these names their meanings once it knows the Lagrangian.
        self._names_from_lagrangian = {*ENERGY_COLUMNS, *(f"p_{name}" for name in definition.coordinates)}
        components = {name: component.entry for name, component in definition.components.items()}
        self._formulas = definition.definitions | components
        self._dependencies = self._sorted_dependencies()
        self.resolve_formulas()

    def _declare(self, name: str, dimension: Dimension) -> Term:
        variable = self.graph.variable(name)
        self.meanings[name] = DimensionedTerm(variable, dimension if self.has_units else None)
        return variable

    def _declare_time_derivatives(self, order: int) -> list[Term]:
        starts = self.definition.coordinates.items()
        return [self._declare(rate_of(name, order), start.dimension / TIME**order) for name, start in starts]

    @property
    def named_variables(self) -> list[Term]:
        """Every variable but π."""
        return [self.t, *self.constants, *self.coordinates, *self.rates, *self.accelerations]

    @property
    def fixed_constants(self) -> dict[Term, float]:
        """The values of the constants that the user cannot change. π is a variable so that it can be printed as π."""
        return {self.pi: math.pi}

    # Names

    @property
    def _names(self) -> list[str]:
        return [*self.meanings, *self._formulas, *self._names_from_lagrangian]

    def _stem_and_order(self, name: str) -> tuple[str, int]:
        """The name of which this is a time derivative, and the order. A name with a meaning of its own has order 0."""
        return (name, 0) if name in self.meanings or name in self._formulas else split_rate(name)

    def is_formula(self, name: str) -> bool:
        """Whether the name is a definition, a component of a point, or the rate of either."""
        stem, _ = self._stem_and_order(name)
        return stem in self._formulas

    def _unknown_name_message(self, name: str, local: Mapping[str, DimensionedTerm]) -> str:
        rates = map(rate_of, [*self.definition.coordinates, *self._formulas])
        meant = suggestion(name, [*local, *self._names, *rates], FUNCTIONS)
        if name in self.definition.points:
            return f"unknown name {name}; it is a point, so write {name}_x, {name}_y or {name}_z"
        if name == "e":
            return "unknown name e; for the exponential write exp(x), or else add e under [system.constants]"
        if name in _UNITS_OFTEN_TYPED:
            return f"unknown name {name}; a value with a unit goes under [system.constants]"
        if meant:
            return f"unknown name {name[:60]}: did you mean `{meant}`?"
        return f"unknown name {name[:60]}; add it under [system.constants]"

    def parse(self, entry: Entry, local: Mapping[str, DimensionedTerm] = {}) -> Node:
        """The tree of an expression. Every name in it must be the system's, or one of the `local` names."""
        with entry.place():
            known = {*self._names, *local}
            tree = parse(entry.text(), known, {*self.definition.coordinates, *self._formulas})
            for node in tree.names():
                stem, _ = self._stem_and_order(node.name)
                if node.name not in known and stem not in known:
                    raise Mistake(self._unknown_name_message(node.name, local), node.span)
        return tree

    def _sorted_dependencies(self) -> dict[str, set[str]]:
        """The names that each formula uses. Each formula comes after those that it uses, and a circle is refused."""
        uses = {
            name: {self._stem_and_order(node.name)[0] for node in self.parse(entry).names()}
            for name, entry in self._formulas.items()
        }
        try:
            order = list(TopologicalSorter({name: sorted(names) for name, names in uses.items()}).static_order())
        except CycleError as error:
            circle = error.args[1][::-1]
            chain = " needs ".join(circle[:8])
            with self._formulas[circle[0]].place():
                raise ValueError(f"it is defined by itself ({chain}); break the circle") from None
        return {name: uses[name] for name in order if name in uses}

    def resolve_formulas(self) -> None:
        """Read every formula whose names all have meanings by now. One that uses the energy, say, has to wait."""
        for name, uses in self._dependencies.items():
            if name not in self.meanings and uses <= self.meanings.keys():
                wanted = LENGTH if name in self.definition.components else None
                self.meanings[name] = self.read(self._formulas[name], wanted, "a position", is_integrated=True)

    def _meaning(self, node: Node) -> DimensionedTerm:
        """The term for a name, differentiated by the time once for each of its dots."""
        stem, order = self._stem_and_order(node.name)
        if stem not in self.meanings:
            raise Mistake(f"{stem} comes from the Lagrangian, so it cannot be a part of it; write it out", node.span)
        term, dimension = self.meanings[stem]
        for _ in range(order):
            if term.depends_on(self.accelerations):
                message = f"{node.name} needs the rate of an acceleration, which is not known; remove it"
                raise Mistake(message, node.span)
            term = self.d_dt(term)
            dimension = dimension / TIME if dimension else None
        return DimensionedTerm(term, dimension)

    # Expressions

    def _unitless_names(self) -> list[str]:
        declared = self.definition.constants | self.definition.coordinates
        return [name for name, one in declared.items() if one.dimension.is_plain_number and not one.typed_in]

    def read(
        self,
        entry: Entry,
        wanted: Dimension | None = None,
        role: str = "",
        local: Mapping[str, DimensionedTerm] = {},
        is_integrated: bool = False,
    ) -> DimensionedTerm:
        """The term for an expression.

        If a dimension is `wanted`, any other is refused, in a message that names the expression by its `role`. An
        expression of numbers alone is then taken to be in SI. The `local` names hide any of the system's.

        `is_integrated` marks a part of the equations or a column, as opposed to a drawing or a prediction. Its size
        is limited, and its `risks` are kept for the solver.
        """
        tree = self.parse(entry, local)
        with entry.place():
            meanings = {node.name: local.get(node.name) or self._meaning(node) for node in tree.names()}
            builder = TermBuilder(self.graph, entry, meanings, self._unitless_names() if self.has_units else None)
            if wanted and self.has_units:
                is_number = meanings.keys() <= {"pi"}
                built = builder.build(tree) if is_number else builder.build_with_dimension(tree, wanted, role)
                built = built._replace(dimension=wanted)
            else:
                built = builder.build(tree)
            if is_integrated and built.term.symbol_count > MAX_SYMBOLS:
                raise ValueError(f"written out in full it has over {MAX_SYMBOLS:,} symbols; use simpler definitions")
        if is_integrated:
            self.risks += builder.risks
        return built

    def with_independent(self, variables: Mapping[str, Term], rates: Mapping[Term, Term]) -> Self:
        """A copy of the scope in which some names stand for independent variables, which change at these rates.

        If bob_z is such a name, then the potential `m g bob_z` can be differentiated by it.
        """
        scope = copy.copy(self)
        scope.meanings = {name: meaning for name, meaning in self.meanings.items() if name not in self._formulas}
        for name, variable in variables.items():
            scope.meanings[name] = self.meanings[name]._replace(term=variable)
            if name in self.definition.coordinates:
                scope.meanings[rate_of(name)] = self.meanings[rate_of(name)]._replace(term=rates[variable])
        scope.d_dt = Derivative({**self._rates_of_variables, **rates})
        scope.risks = []
        scope.resolve_formulas()
        return scope
