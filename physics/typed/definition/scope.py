"""Gives each name in a typed system its meaning as a term, and reads expressions that use those names."""

import copy
from collections.abc import Callable, Iterable, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import Self

from ...model.mistakes import Mistake
from ...symbolic.algebra.calculus import Derivative, substituted
from ...symbolic.algebra.matrices import Matrix
from ...symbolic.algebra.terms import Term, Variables
from ...symbolic.entries import Entry
from ...symbolic.term_builder import DimensionedTerm, Risk, TermBuilder
from ...symbolic.text.dimensions import TIME, Dimension
from ...symbolic.text.grammar import Node
from ...symbolic.text.spelling import rate_of, split_rate
from ...translation import joined, tr, tr_context
from . import formulas, names, typed_units
from .formulas import DerivedFormula, TypedFormula
from .state_variables import StateVariables
from .system_table import Definition
from .unknown_names import unknown_name_error

MAX_SYMBOLS = 100_000  # in one expression, with every definition in it written out


def in_order_of_use(uses: Mapping[str, Iterable[str]], entry_of: Callable[[str], Entry]) -> list[str]:
    """The names, each after those that it uses. A circle is refused, at the entry of one of its names."""
    try:
        return [name for name in TopologicalSorter(uses).static_order() if name in uses]
    except CycleError as error:
        circle = error.args[1][::-1]
        with entry_of(circle[0]).place():
            # Translators: This stands between the names of a circular definition, as in "a needs b needs a".
            steps = joined(" " + tr("needs") + " ", circle[:8])
            raise ValueError(tr("it is defined by itself ({steps}); break the circle", steps=steps)) from None


class Scope(StateVariables):
    """The symbol table of one typed system. Beside the variables it has the formulas, which stand for terms in them."""

    def __init__(self, definition: Definition) -> None:
        super().__init__(definition)
        self.risks: list[Risk] = []  # the places where the equations or the columns can fail or jump
        declared = (definition.constants | definition.coordinates | definition.variables).items()
        unitless = {name for name, one in declared if one.dimension.is_plain_number and not one.typed_in}
        self._unitless = unitless - definition.indexing.sizes.keys() if self.has_units else None

        # `Equations` gives these names their meanings once it knows the Lagrangian and the constraints.
        self._late_names = {*names.ENERGY_COLUMNS, *(f"p_{name}" for name in definition.coordinates)}
        self._solved_names = {multiplier.name for multiplier in self.multipliers}
        self._solved_names |= {name for contact in definition.contacts.values() for name in contact.result_names}
        self._late_names |= self._solved_names
        self._late_names |= set(names.TOTAL_NAMES if definition.components else ())
        self._formulas = formulas.formulas_of(definition)
        self._dependencies = self._sorted_dependencies()
        self.resolve_formulas()
        self._read_changes()

    # Time derivatives

    def eliminate(self, rates: Mapping[Term, Term]) -> dict[Term, Term]:
        """Put in the terms for some time derivatives, which have stood as variables until their formulas were read.

        Their own derivatives are put in too. It returns all the replacements, for the terms that the caller has kept.
        """
        replacements = dict(rates)
        accelerations = {self._rates_of_variables.pop(rate): rate for rate in rates}
        derivatives = substituted(list(self._rates_of_variables.values()), rates)
        self._rates_of_variables = dict(zip(self._rates_of_variables, derivatives, strict=True))
        self.d_dt = Derivative(self._rates_of_variables)
        replacements |= {acceleration: self.d_dt(rates[rate]) for acceleration, rate in accelerations.items()}

        terms = substituted([meaning.term for meaning in self.meanings.values()], replacements)
        self.meanings = {
            name: self.meanings[name]._replace(term=term) for name, term in zip(self.meanings, terms, strict=True)
        }
        margins = substituted([risk.margin for risk in self.risks], replacements)
        results = substituted([risk.result for risk in self.risks], replacements)
        self.risks = [
            risk._replace(margin=m, result=r) for risk, m, r in zip(self.risks, margins, results, strict=True)
        ]
        return replacements

    def in_order_of_use(self, terms: Mapping[Term, Term], entries: Mapping[Term, Entry]) -> dict[Term, Term]:
        """The terms for some variables, with each after those whose variables it uses."""
        every, named = Variables(terms), {variable.name: variable for variable in terms}
        uses = {
            variable.name: [other.name for other in every if term.depends_on([other])] if term.depends_on(every) else []
            for variable, term in terms.items()
        }
        return {named[name]: terms[named[name]] for name in in_order_of_use(uses, lambda name: entries[named[name]])}

    def _read_changes(self) -> None:
        """Read the time derivative of each variable. One may use the rate of another."""
        changes, entries = {}, {}
        for variable in self.variables:
            rate, dimension = self.meanings[rate_of(variable.name)]
            entry = self.definition.changes.get(variable.name)
            changes[rate] = self.read_given(
                entry, dimension, tr_context("the subject of a message", "the rate of {name}", name=variable.name)
            )
            if entry:
                entries[rate] = entry
        resolved: dict[Term, Term] = {}
        for rate, term in self.in_order_of_use(changes, entries).items():
            (resolved[rate],) = substituted([term], resolved)
        if resolved:
            self.eliminate(resolved)

    # Points and bodies

    def attitude(self, body: str) -> Matrix:
        """The body's three axes, each as a vector in the room."""
        return formulas.attitude(self, body)

    def place_entries(self) -> dict[str, Entry]:
        """The entry of each formula that says where something is, or how it is turned."""
        angles = [angle for body in self.definition.bodies for angle in formulas.angle_names(self.definition, body)]
        return {name: self._formulas[name].entry for name in (*angles, *self.definition.components)}

    # Names

    def is_declared(self, name: str) -> bool:
        return name in self.meanings or name in self._formulas

    def _is_known(self, name: str) -> bool:
        return self.is_declared(name) or name in self._late_names

    def _stem_and_order(self, name: str) -> tuple[str, int]:
        """The name of which this is a time derivative, and the order. A name with a meaning of its own has order 0."""
        return (name, 0) if self.is_declared(name) else split_rate(name)

    def is_formula(self, name: str) -> bool:
        """Whether the name is a definition, a component of a point, or the rate of either."""
        stem, _ = self._stem_and_order(name)
        return stem in self._formulas

    def parse(self, entry: Entry, local: Mapping[str, DimensionedTerm] = {}) -> Node:
        """The tree of an expression, written out. Every name in it must be the system's, or one of the `local` ones."""
        tree = self.definition.written_out(entry, local)
        for node in tree.names():
            if not (node.name in local or self._is_known(node.name)):
                stem, _ = self._stem_and_order(node.name)
                if not (stem in local or self._is_known(stem)):
                    known = *local, *self.meanings, *self._formulas, *sorted(self._late_names)
                    with entry.place():
                        raise unknown_name_error(node, entry.text(), self.definition, known)
        return tree

    def _uses(self, formula: TypedFormula | DerivedFormula) -> set[str]:
        if isinstance(formula, DerivedFormula):
            return set(formula.uses)
        return {self._stem_and_order(node.name)[0] for node in self.parse(formula.entry).names()}

    def _sorted_dependencies(self) -> dict[str, set[str]]:
        """The names that each formula uses. Each formula comes after those that it uses."""
        uses = {name: self._uses(formula) for name, formula in self._formulas.items()}
        order = in_order_of_use({name: sorted(uses[name]) for name in uses}, lambda name: self._formulas[name].entry)
        return {name: uses[name] for name in order}

    def resolve_formulas(self) -> None:
        """Read every formula whose names all have meanings by now. One that uses the energy, say, has to wait."""
        for name, uses in self._dependencies.items():
            if name not in self.meanings and uses <= self.meanings.keys():
                formula = self._formulas[name]
                if isinstance(formula, DerivedFormula):
                    self.meanings[name] = formula.build(self)
                else:
                    self.meanings[name] = self.read(*formula, is_integrated=True)

    def _meaning(self, node: Node) -> DimensionedTerm:
        """The term for a name, differentiated by the time once for each of its dots."""
        stem, order = self._stem_and_order(node.name)
        if stem not in self.meanings:
            if stem in self._solved_names:
                raise Mistake(
                    tr("{quantity} comes from the equations, so it cannot be a part of them; remove it", quantity=stem),
                    node.span,
                )
            raise Mistake(
                tr("{quantity} comes from the Lagrangian, so it cannot be a part of it; write it out", quantity=stem),
                node.span,
            )
        term, dimension = self.meanings[stem]
        for _ in range(order):
            if term.depends_on(self.highest_derivatives):
                message = tr("{name} needs the rate of an acceleration, which is not known; remove it", name=node.name)
                raise Mistake(message, node.span)
            term = self.d_dt(term)
            dimension = dimension / TIME if dimension else None
        return DimensionedTerm(term, dimension)

    # Expressions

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

            def build(tree: Node, units: Mapping[str, DimensionedTerm]) -> tuple[DimensionedTerm, list[Risk]]:
                builder = TermBuilder(self.graph, entry, {**meanings, **units}, self._unitless)
                if not (wanted and self.has_units):
                    return builder.build(tree), builder.risks
                is_number = meanings.keys() <= {"pi"}
                built = builder.build(tree) if is_number else builder.build_with_dimension(tree, wanted, role)
                return built._replace(dimension=wanted), builder.risks

            try:
                built, risks = build(tree, {})
            except Mistake as error:
                raise typed_units.blamed_on_unit(error, entry.text(), tree, self.graph, build) from None
            if is_integrated and built.term.symbol_count > MAX_SYMBOLS:
                raise ValueError(
                    tr("written out in full it has over {limit:,} symbols; use simpler definitions", limit=MAX_SYMBOLS)
                )
        if is_integrated:
            self.risks += risks
        return built

    def read_given(self, entry: Entry | None, wanted: Dimension | None, role: str, is_integrated: bool = True) -> Term:
        """The term for something that the equations are made from, such as a force; or zero if there is no entry."""
        if entry is None:
            return self.graph.zero
        term = self.read(entry, wanted, role, is_integrated=is_integrated).term
        if term.depends_on(self.highest_derivatives):
            with entry.place():
                # Translators: {role} is a subject, such as "the potential".
                raise ValueError(
                    tr("{role} cannot depend on an acceleration; write it in coordinates, rates and t", role=role)
                )
        return term

    def read_without_rates(self, entry: Entry, wanted: Dimension, role: str) -> Term:
        term = self.read_given(entry, wanted, role)
        if term.depends_on(self.motion_variables):
            with entry.place():
                # Translators: {role} is a subject, such as "a mass".
                raise ValueError(
                    tr("{role} cannot depend on a rate; write it in constants, coordinates and t", role=role)
                )
        return term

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
