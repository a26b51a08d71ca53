"""Gives each name in a typed system its meaning as a term, and reads expressions that use those names."""

import copy
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from graphlib import CycleError, TopologicalSorter
from itertools import chain
from typing import NamedTuple, Self

from ...model import rotations
from ...model.mistakes import Mistake
from ...symbolic.algebra.calculus import Derivative, substituted
from ...symbolic.algebra.matrices import Matrix
from ...symbolic.algebra.terms import Graph, Term, Variables
from ...symbolic.entries import Entry
from ...symbolic.term_builder import DimensionedTerm, Risk, TermBuilder
from ...symbolic.text.dimensions import ANGLE, LENGTH, NUMBER, TIME, Dimension
from ...symbolic.text.grammar import FUNCTIONS, Node
from ...symbolic.text.spelling import rate_of, split_rate, suggestion
from . import kinematics, names
from .system_table import Definition

MAX_SYMBOLS = 100_000  # in one expression, with every definition in it written out
_UNITS_OFTEN_TYPED = "kg", "cm", "mm", "km", "deg", "rad", "Hz", "rpm"


class _Formula(NamedTuple):
    """A name that stands for a term."""

    entry: Entry  # where a mistake in it is marked
    build: Callable[["Scope"], DimensionedTerm]
    uses: Sequence[str] | None = None  # the names that it needs, if those are not simply the ones in the entry


def _typed(entry: Entry, wanted: Dimension | None = None, role: str = "") -> _Formula:
    return _Formula(entry, lambda scope: scope.read(entry, wanted, role, is_integrated=True))


def _angle_names(body: str, count: int) -> list[str]:
    """Names for the angles of a body's turns. They have spaces, so no expression can use them."""
    return [f"turn {number + 1} of {body}" for number in range(count)]


class Scope:
    """The symbol table of one typed system.

    The time, π, the constants and the parts of the state are variables. So are the `unknowns`, for which the equations
    of motion are solved. A formula, such as a definition or a component of a point, stands for a term in all those.

    The state has coordinates, rates and an auxiliary part. Its `rates` are generalised speeds in Kane's sense: the
    coordinates' velocities followed by the ω of each free body, or with a Hamiltonian, the momenta.
    """

    def __init__(self, definition: Definition) -> None:
        self.definition, self.graph = definition, Graph()
        self.has_units = definition.has_units
        self.meanings: dict[str, DimensionedTerm] = {}
        self.risks: list[Risk] = []  # the places where the equations or the columns can fail or jump
        declared = (definition.constants | definition.coordinates | definition.variables).items()
        unitless = {name for name, one in declared if one.dimension.is_plain_number and not one.typed_in}
        self._unitless = unitless - definition.indexing.sizes.keys() if self.has_units else None

        self.t, self.pi = self._declare("t", TIME), self._declare("pi", NUMBER)
        self.constants = [self._declare(name, constant.dimension) for name, constant in definition.constants.items()]
        self._declare_state()

        # `Equations` gives these names their meanings once it knows the Lagrangian and the constraints.
        self._late_names = {*names.ENERGY_COLUMNS, *(f"p_{name}" for name in definition.coordinates)}
        self._late_names |= {multiplier.name for multiplier in self.multipliers}
        self._late_names |= set(names.TOTAL_NAMES if definition.components else ())
        self._formulas = {name: _typed(entry) for name, entry in definition.definitions.items()}
        self._formulas |= self._position_formulas() | self._spin_formulas()
        self._dependencies = self._sorted_dependencies()
        self.resolve_formulas()
        self._read_changes()

    # Variables

    def _declare(self, name: str, dimension: Dimension) -> Term:
        variable = self.graph.variable(name)
        self.meanings[name] = DimensionedTerm(variable, dimension if self.has_units else None)
        return variable

    def _declare_rates_of(self, variables: Iterable[Term]) -> list[Term]:
        """Declare a new variable for the time derivative of each of these."""
        rates = []
        for variable in variables:
            dimension = self.meanings[variable.name].dimension or NUMBER
            rates.append(self._declare(rate_of(variable.name), dimension / TIME))
            self._rates_of_variables[variable] = rates[-1]
        return rates

    def _declare_state(self) -> None:
        definition = self.definition
        self._rates_of_variables = {self.t: self.graph.one}
        self.coordinates = Variables(self._declare(name, one.dimension) for name, one in definition.coordinates.items())
        velocities = self._declare_rates_of(self.coordinates)
        spins = [self._declare(name, ANGLE / TIME) for name in definition.spins]
        self.velocity_variables = self.rates = Variables([*velocities, *spins])
        self.accelerations = Variables(self._declare_rates_of(self.rates))  # the time derivatives of the rates
        second_derivatives = list(self.accelerations)
        if definition.has_momenta:
            self.rates = Variables(self._declare(one.name, one.dimension) for one in definition.rates.values())
            self.accelerations = Variables(self._declare_rates_of(self.rates))

        self.quaternions: dict[str, list[Term]] = {}
        for name in (name for name, body in definition.bodies.items() if body.is_free):
            self.quaternions[name] = parts = [self._declare(part, NUMBER) for part in names.quaternion_names(name)]
            omega = [self.meanings[component].term for component in names.spin_names(name)]
            self._rates_of_variables |= dict(zip(parts, rotations.turning(*parts, *omega), strict=True))
        self.variables = Variables(self._declare(name, one.dimension) for name, one in definition.variables.items())
        second_derivatives += self._declare_rates_of(self._declare_rates_of(self.variables))
        self.counts = Variables(self._declare(names.count_name(name), NUMBER) for name in definition.events)
        self.auxiliary = Variables([*chain.from_iterable(self.quaternions.values()), *self.variables, *self.counts])

        self.multipliers = Variables(
            self.graph.variable(names.multiplier_name(name)) for name in definition.constraints
        )
        self.unknowns = Variables([*self.accelerations, *self.multipliers])
        self.highest_derivatives = Variables([*second_derivatives, *self.unknowns])  # their rates are not known
        self.motion_variables = Variables([*self.velocity_variables, *self.rates, *self.highest_derivatives])
        self.changing = Variables([self.t, *self.coordinates, *self.rates, *self.auxiliary, *self.unknowns])
        self.d_dt = Derivative(self._rates_of_variables)  # the total time derivative

    @property
    def named_variables(self) -> list[Term]:
        """Every variable but π."""
        return [self.t, *self.constants, *self.coordinates, *self.rates, *self.auxiliary, *self.unknowns]

    @property
    def fixed_constants(self) -> dict[Term, float]:
        """The values of the constants that the user cannot change. π is a variable so that it can be printed as π."""
        return {self.pi: math.pi}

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

    def in_order_of_use(self, formulas: Mapping[Term, Term], entries: Mapping[Term, Entry]) -> dict[Term, Term]:
        """The formulas for some variables, with each after those whose variables it uses. A circle is refused."""
        every = Variables(formulas)
        uses = {
            variable: [other for other in every if term.depends_on([other])] if term.depends_on(every) else []
            for variable, term in formulas.items()
        }
        try:
            return {variable: formulas[variable] for variable in TopologicalSorter(uses).static_order()}
        except CycleError as error:
            circle = error.args[1][::-1]
            needs = " needs ".join(variable.name for variable in circle[:8])
            with entries[circle[0]].place():
                raise ValueError(f"it is defined by itself ({needs}); break the circle") from None

    def _read_changes(self) -> None:
        """Read the time derivative of each variable. One may use the rate of another."""
        changes, entries = {}, {}
        for variable in self.variables:
            rate, dimension = self.meanings[rate_of(variable.name)]
            entry = self.definition.changes.get(variable.name)
            changes[rate] = self.read_given(entry, dimension, f"the rate of {variable.name}")
            if entry:
                entries[rate] = entry
        resolved: dict[Term, Term] = {}
        for rate, term in self.in_order_of_use(changes, entries).items():
            (resolved[rate],) = substituted([term], resolved)
        if resolved:
            self.eliminate(resolved)

    # Points and bodies

    def vector(self, components: Iterable[str]) -> list[Term]:
        """The terms of some names."""
        return [self.meanings[name].term for name in components]

    def position(self, name: str) -> list[Term]:
        """x, y and z of a point, or of a body's centre."""
        return self.vector(f"{name}_{axis}" for axis in "xyz")

    def _turns(self, body: str) -> list[tuple[int, Term]]:
        turns = self.definition.bodies[body].turns
        return [
            (turn.axis, angle) for turn, angle in zip(turns, self.vector(_angle_names(body, len(turns))), strict=True)
        ]

    def attitude(self, body: str) -> Matrix:
        """The body's three axes, each as a vector in the room."""
        if body in self.quaternions:
            return kinematics.attitude_of_quaternion(self.quaternions[body])
        return kinematics.attitude_after(self.graph, self._turns(body))

    def _on_body(self, point: str, axis: int) -> DimensionedTerm:
        body = self.definition.points[point].body
        offset = kinematics.to_room(self.attitude(body), self.vector(f"{k} of {point} in its body" for k in "xyz"))
        return DimensionedTerm(self.position(body)[axis] + offset[axis], LENGTH if self.has_units else None)

    def _position_formulas(self) -> dict[str, _Formula]:
        definition = self.definition
        formulas: dict[str, _Formula] = {}
        for name, (point, axis, entry) in definition.components.items():
            formulas[name] = _typed(entry, LENGTH, "a position")
            if body := point in definition.points and definition.points[point].body:
                formulas[f"{axis} of {point} in its body"] = formulas[name]
                uses = [f"{k} of {point} in its body" for k in "xyz"] + [f"{body}_{k}" for k in "xyz"]
                uses += _angle_names(body, len(definition.bodies[body].turns))
                formulas[name] = _Formula(entry, partial(Scope._on_body, point=point, axis="xyz".index(axis)), uses)
        return formulas

    def _spin(self, body: str, axis: int, in_room: bool) -> DimensionedTerm:
        if body in self.quaternions:
            omega = kinematics.to_body(self.attitude(body), self.vector(names.spin_names(body)))
        else:
            turns, spin = self._turns(body), kinematics.spin_in_room if in_room else kinematics.spin_in_body
            omega = spin(self.graph, turns, [self.d_dt(angle) for _, angle in turns])
        return DimensionedTerm(omega[axis], ANGLE / TIME if self.has_units else None)

    def _spin_formulas(self) -> dict[str, _Formula]:
        formulas: dict[str, _Formula] = {}
        for name, body in self.definition.bodies.items():
            angles = _angle_names(name, len(body.turns))
            formulas |= {
                key: _typed(turn.angle, ANGLE, "an angle") for key, turn in zip(angles, body.turns, strict=True)
            }
            for in_room, components in ((True, names.spin_names(name)), (False, names.own_spin_names(name))):
                for axis, component in enumerate(() if in_room and body.is_free else components):
                    build = partial(Scope._spin, body=name, axis=axis, in_room=in_room)
                    formulas[component] = _Formula(body.entry, build, angles)
        return formulas

    def place_entries(self) -> dict[str, Entry]:
        """The entry of each formula that says where something is, or how it is turned."""
        bodies = self.definition.bodies.items()
        angles = [angle for name, body in bodies for angle in _angle_names(name, len(body.turns))]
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

    def _unknown_name_message(self, node: Node, entry: Entry, local: Mapping[str, DimensionedTerm]) -> str:
        name, typed, definition = node.name, entry.text()[slice(*node.span)], self.definition
        if "[" in typed and name not in definition.points and name not in definition.bodies:
            return (
                f"`{typed}` comes to {name[:60]}, which is not declared; check the index's range and the name, or "
                'fill an end under [system.define], as in "x[0]" = 0'
            )
        known = [name for name in (*self.meanings, *self._formulas, *sorted(self._late_names)) if " " not in name]
        rates = map(rate_of, [*definition.coordinates, *definition.definitions, *definition.components])
        meant = suggestion(name, [*local, *known, *rates], FUNCTIONS)
        if name in definition.points:
            return f"unknown name {name}; it is a point, so write {name}_x, {name}_y or {name}_z"
        if name in definition.bodies:
            return f"unknown name {name}; it is a body, so write a part of it, such as {name}_x or {name}_omega_z"
        if name in definition.indexing.families:
            return f"{name} needs a subscript; write one straight after it, as in {name}[i]"
        if name == "e":
            return "unknown name e; for the exponential write exp(x), or else add e under [system.constants]"
        if name in _UNITS_OFTEN_TYPED:
            return f"unknown name {name}; a value with a unit goes under [system.constants]"
        if meant:
            return f"unknown name {name[:60]}: did you mean `{meant}`?"
        return f"unknown name {name[:60]}; add it under [system.constants]"

    def parse(self, entry: Entry, local: Mapping[str, DimensionedTerm] = {}) -> Node:
        """The tree of an expression, written out. Every name in it must be the system's, or one of the `local` ones."""
        tree = self.definition.written_out(entry, local)
        for node in tree.names():
            if not (node.name in local or self._is_known(node.name)):
                stem, _ = self._stem_and_order(node.name)
                if not (stem in local or self._is_known(stem)):
                    with entry.place():
                        raise Mistake(self._unknown_name_message(node, entry, local), node.span)
        return tree

    def _uses(self, formula: _Formula) -> set[str]:
        if formula.uses is not None:
            return set(formula.uses)
        return {self._stem_and_order(node.name)[0] for node in self.parse(formula.entry).names()}

    def _sorted_dependencies(self) -> dict[str, set[str]]:
        """The names that each formula uses. Each formula comes after those that it uses, and a circle is refused."""
        uses = {name: self._uses(formula) for name, formula in self._formulas.items()}
        try:
            order = list(TopologicalSorter({name: sorted(names) for name, names in uses.items()}).static_order())
        except CycleError as error:
            circle = error.args[1][::-1]
            needs = " needs ".join(circle[:8])
            with self._formulas[circle[0]].entry.place():
                raise ValueError(f"it is defined by itself ({needs}); break the circle") from None
        return {name: uses[name] for name in order if name in uses}

    def resolve_formulas(self) -> None:
        """Read every formula whose names all have meanings by now. One that uses the energy, say, has to wait."""
        for name, uses in self._dependencies.items():
            if name not in self.meanings and uses <= self.meanings.keys():
                self.meanings[name] = self._formulas[name].build(self)

    def _meaning(self, node: Node) -> DimensionedTerm:
        """The term for a name, differentiated by the time once for each of its dots."""
        stem, order = self._stem_and_order(node.name)
        if stem not in self.meanings:
            if any(stem == multiplier.name for multiplier in self.multipliers):
                raise Mistake(f"{stem} comes from the equations, so it cannot be a part of them; remove it", node.span)
            raise Mistake(f"{stem} comes from the Lagrangian, so it cannot be a part of it; write it out", node.span)
        term, dimension = self.meanings[stem]
        for _ in range(order):
            if term.depends_on(self.highest_derivatives):
                message = f"{node.name} needs the rate of an acceleration, which is not known; remove it"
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
            builder = TermBuilder(self.graph, entry, meanings, self._unitless)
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

    def read_given(self, entry: Entry | None, wanted: Dimension | None, role: str, is_integrated: bool = True) -> Term:
        """The term for something that the equations are made from, such as a force; or zero if there is no entry."""
        if entry is None:
            return self.graph.zero
        term = self.read(entry, wanted, role, is_integrated=is_integrated).term
        if term.depends_on(self.highest_derivatives):
            with entry.place():
                raise ValueError(f"{role} cannot depend on an acceleration; write it in coordinates, rates and t")
        return term

    def read_without_rates(self, entry: Entry, wanted: Dimension, role: str) -> Term:
        term = self.read_given(entry, wanted, role)
        if term.depends_on(self.motion_variables):
            with entry.place():
                raise ValueError(f"{role} cannot depend on a rate; write it in constants, coordinates and t")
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
