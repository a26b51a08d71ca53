"""Declares the variables in which a typed system's equations are written, and says how each changes with time."""

import math
from collections.abc import Iterable
from itertools import chain

from ...model import rotations
from ...model.state import RUNNING_TOTALS
from ...symbolic.algebra.calculus import Derivative
from ...symbolic.algebra.terms import Graph, Term, Variables
from ...symbolic.term_builder import DimensionedTerm
from ...symbolic.text.dimensions import ANGLE, NUMBER, TIME, Dimension
from ...symbolic.text.spelling import rate_of
from . import names
from .system_table import Definition


class StateVariables:
    """The time, π, the constants, the parts of the state, and the `unknowns` for which the equations are solved.

    The state has coordinates, rates and an auxiliary part. Its `rates` are generalised speeds in Kane's sense: the
    coordinates' velocities followed by the ω of each free body, or with a Hamiltonian, the momenta.
    """

    def __init__(self, definition: Definition) -> None:
        self.definition, self.graph = definition, Graph()
        self.has_units = definition.has_units
        self.meanings: dict[str, DimensionedTerm] = {}
        self.t, self.pi = self._declare("t", TIME), self._declare("pi", NUMBER)
        self.constants = [self._declare(name, constant.dimension) for name, constant in definition.constants.items()]
        self._declare_state()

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
        attitudes = chain.from_iterable(self.quaternions.values())
        self.auxiliary = Variables([*attitudes, *self.variables, *self.counts, *self._declare_contacts()])

        # No equation depends on the running totals, but with variables for them a program can take a whole state.
        self.running_totals = {name: self.graph.variable(name) for name in RUNNING_TOTALS}

        self.multipliers = Variables(
            self.graph.variable(names.multiplier_name(name)) for name in definition.constraints
        )
        self.unknowns = Variables([*self.accelerations, *self.multipliers, *self.contact_unknowns])
        self.highest_derivatives = Variables([*second_derivatives, *self.unknowns])  # their rates are not known
        self.motion_variables = Variables([*self.velocity_variables, *self.rates, *self.highest_derivatives])
        self.changing = Variables([self.t, *self.coordinates, *self.rates, *self.auxiliary, *self.unknowns])
        self.d_dt = Derivative(self._rates_of_variables)  # the total time derivative

    def _declare_contacts(self) -> list[Term]:
        """Declare the contacts' forces, and return their parts of the state. `contacts/status.py` explains those."""
        contacts, variable = self.definition.contacts.values(), self.graph.variable
        self.contact_states = [self._declare(f"{one.name}_state", NUMBER) for one in contacts]
        # These have spaces in their names, so they are no columns, and no expression can use them.
        self.bounce_flags = [variable(f"whether {one.name} makes tiny bounces") for one in contacts]
        self.bounce_sizes = [variable(f"size of the bounce of {one.name}") for one in contacts]
        self.leads = [[variable(f"lead of {name}") for name in one.friction_names] for one in contacts]
        self.hidden = [*self.bounce_flags, *self.bounce_sizes, *chain.from_iterable(self.leads)]
        tallies = [self._declare(name, NUMBER) for one in contacts for name in one.tally_names]

        force_names = [name for one in contacts for name in (f"{one.name}_normal", *one.friction_names)]
        self.contact_forces = {name: variable(name) for name in force_names}
        self.bounce_rates = [variable("rate of a bounce's size") for _ in contacts]
        self._rates_of_variables |= dict(zip(self.bounce_sizes, self.bounce_rates, strict=True))
        self.contact_unknowns = [*self.contact_forces.values(), *self.bounce_rates]
        return [*self.contact_states, *self.hidden, *tallies]

    @property
    def named_variables(self) -> list[Term]:
        """Every variable but π."""
        return [self.t, *self.constants, *self.coordinates, *self.rates, *self.auxiliary, *self.unknowns]

    @property
    def fixed_constants(self) -> dict[Term, float]:
        """The values of the constants that the user cannot change. π is a variable so that it can be printed as π."""
        return {self.pi: math.pi}

    def vector(self, components: Iterable[str]) -> list[Term]:
        """The terms of some names."""
        return [self.meanings[name].term for name in components]

    def position(self, name: str) -> list[Term]:
        """x, y and z of a point, or of a body's centre."""
        return self.vector(f"{name}_{axis}" for axis in "xyz")
