"""What the equations of every typed system have in common, whether they are Lagrange's or Hamilton's.

The state is the coordinates q, the rates u, an auxiliary part, and two running totals. The `Scope` says what the rates
are. The auxiliary part has the attitudes of free bodies, the variables, the counts of the events and the states of the
contacts. Once the contacts' generalised forces C are known, the unknowns u̇ and λ follow from linear equations, which
`programs.py` solves:

    M u̇ = f + C + Aᵀ λ,    A u̇ + b = 0.

The running totals are the energy that is dissipated and the work that is done. With Rayleigh's dissipation function D,
the generalised forces Q and the Hamiltonian H, the sum H + dissipated − work stays constant, which lets the solver
check any motion:

    d(dissipated)/dt = Σ q̇ᵢ ∂D/∂q̇ᵢ,    d(work)/dt = Σ Qᵢ q̇ᵢ − ∂L/∂t − Σ (∂L/∂v) v̇ + the power of moving constraints.

Contacts add the power of friction to the first, and that of moving surfaces to the second.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ...model import StateLayout, rotations
from ...model.mistakes import within
from ...model.state import RUNNING_TOTALS
from ...symbolic.algebra.calculus import Derivative, partial_derivative, substituted
from ...symbolic.algebra.error_bounds import magnitudes
from ...symbolic.algebra.matrices import Matrix, Sparse, jacobian, sparse
from ...symbolic.algebra.switches import Switches
from ...symbolic.algebra.terms import MAX_TERMS, Term, Variables, subterms
from ...symbolic.term_builder import DimensionedTerm, Risk, RiskKind
from ...symbolic.text.dimensions import ENERGY, FORCE, LENGTH, POWER, TIME
from ...translation import tr, tr_context
from ..definition import kinematics, names
from ..definition.declared_values import Origin
from ..definition.scope import Scope
from ..definition.system_table import Definition
from .constraints import read_constraint
from .contacts import Contacts
from .events import Events
from .masses import Masses
from .points_of_action import torques_of_forces

MAX_EQUATION_TERMS = 60_000  # so that deriving the equations, or refusing to, takes only a moment
FOLD_MARGIN = 1e-8  # the motion stops when the argument of a root in T has fallen to this share of its magnitude


class Equations(ABC):
    """The terms of one kind of system, with its constants as variables. Most lists have an entry for each rate."""

    # `_derive` sets these.
    lagrangian: Term
    hamiltonian: Term
    kinetic: Term
    potential: Term
    velocities: list[Term]  # q̇, and the ω of each free body
    momenta: list[Term]
    dL_dq: list[Term]
    dL_dt: Term  # through the time and the variables
    forcing: list[Term]  # the rate of each momentum, but for the terms in u̇ and λ
    # ∂²H/∂u² for a quadratic H: the mass matrix, or its inverse if the rates are momenta. It measures a change of u.
    metric: Matrix

    def __init__(self, definition: Definition) -> None:
        self.definition = definition
        self.scope = scope = Scope(definition)
        self.graph = scope.graph
        self._lay_out_state()
        self.d_dq = [*map(partial_derivative, scope.coordinates), *self._turning_derivatives()]  # the operators ∂/∂qᵢ
        self.d_du = [partial_derivative(rate) for rate in scope.rates]  # the operators ∂/∂uᵢ
        self._d_dvelocity = (
            list(map(partial_derivative, scope.velocity_variables)) if definition.has_momenta else self.d_du
        )

        self.graph.limit = MAX_EQUATION_TERMS
        self._read_physics()
        with within("system", "system"):
            try:
                self._derive()
                self._derive_powers()
                self._name_results()
            except ArithmeticError:
                message = tr("a derivative of it divides by zero or overflows everywhere; check its numbers")
                raise ValueError(message) from None
        scope.resolve_formulas()
        self.events = Events(scope)
        self.start_formulas = self._read_start_formulas()
        self.graph.limit = MAX_TERMS

    def _lay_out_state(self) -> None:
        scope = self.scope
        self.coordinate_names, self.rate_names, self.auxiliary_names = (
            [term.name for term in part] for part in (scope.coordinates, scope.rates, scope.auxiliary)
        )
        self.is_angle = np.array(
            [start.dimension.is_angle for start in self.definition.coordinates.values()], dtype=bool
        )
        self.layout = StateLayout(
            coordinates=self.coordinate_names,
            rates=self.rate_names,
            auxiliary=self.auxiliary_names,
            totals=RUNNING_TOTALS,
        )
        self.phase = self.layout.span("coordinates", "auxiliary")  # the index of all of a state but its totals
        self.phase_variables = Variables([*scope.coordinates, *scope.rates, *scope.auxiliary])
        self.inputs = Variables([scope.t, *self.phase_variables])  # the arguments of a program
        self.fixed_starts = {part.name: 0.0 for part in scope.auxiliary if part not in scope.variables}
        self.fixed_starts |= {w.name: 1.0 for w, *_ in scope.quaternions.values()}  # a body starts level

        variable, constrained_rates = self.graph.variable, scope.rates if scope.multipliers else ()
        self.running_totals = list(scope.running_totals.values())
        # These stand for a system's `Geometry`, and for the least changes that put a state back on its constraints.
        self.row_scales = [variable("row scale") for _ in scope.multipliers]
        self.column_scales = [variable("column scale") for _ in constrained_rates]
        self.displacements = [variable("displacement") for _ in constrained_rates]
        self.rate_changes = [variable("change of rate") for _ in constrained_rates]

    def _turning_derivatives(self) -> list[Derivative]:
        """For each free body, the derivatives by a small turn about x, y and z. They take the place of ∂/∂q."""
        derivatives = []
        for quaternion in self.scope.quaternions.values():
            for axis in range(3):
                changes = rotations.turning(*quaternion, *kinematics.unit_vector(self.graph, axis))
                derivatives.append(Derivative(dict(zip(quaternion, changes, strict=True))))
        return derivatives

    # Reading the definition

    def _read_physics(self) -> None:
        scope, definition = self.scope, self.definition
        self.masses = Masses(scope)
        self.particles = self.masses.particles
        roles = {
            "lagrangian": tr_context("the subject of a message", "the Lagrangian"),
            "kinetic": tr_context("the subject of a message", "the kinetic energy"),
            "potential": tr_context("the subject of a message", "the potential"),
        }
        roles["hamiltonian"] = tr_context("the subject of a message", "the Hamiltonian")
        self._typed = {key: scope.read_given(definition.energies.get(key), ENERGY, role) for key, role in roles.items()}
        self.dissipation = scope.read_given(
            definition.energies.get("dissipation"), POWER, tr_context("the subject of a message", "Rayleigh's function")
        )
        self.dD_dq_dot = [d(self.dissipation) for d in self._d_dvelocity]
        self.gravity = self._read_gravity()
        self.weights = self.gravity * self.masses.moment(2)  # their potential
        self._read_forces()
        self.constraints = [
            read_constraint(scope, fields["formula"], name, multiplier, self._d_dvelocity)
            for (name, fields), multiplier in zip(definition.constraints.items(), scope.multipliers, strict=True)
        ]
        self.contacts = Contacts(scope, self._d_dvelocity)
        self.drags_at_rest = [self._at_rest_or_zero(drag) for drag in self.dD_dq_dot]  # as on a belt, or in a wind

    def _read_gravity(self) -> Term:
        if "gravity" not in self.definition.table:
            return self.graph.zero
        entry = self.definition.entry("gravity")
        with entry.place():
            if not self.masses.every:
                raise ValueError(
                    tr("it acts on points and bodies that have a mass, and there are none; put m g z into V")
                )
        return self.scope.read_without_rates(entry, LENGTH / TIME**2, tr_context("the subject of a message", "gravity"))

    def _read_forces(self) -> None:
        """The generalised forces are those that the file gives, and the virtual work of its forces and torques."""
        scope, definition = self.scope, self.definition
        self.typed_forces = [
            scope.read_given(
                definition.forces.get(name),
                ENERGY / start.dimension,
                tr_context("the subject of a message", "the force on {name}", name=name),
            )
            for name, start in definition.coordinates.items()
        ] + [self.graph.zero] * len(definition.spins)
        self.cartesian_forces = {
            name: [
                scope.read_given(entry, FORCE, tr_context("the subject of a message", "each component"))
                for entry in entries
            ]
            for name, entries in definition.cartesian_forces.items()
        }
        loads = [component for force in self.cartesian_forces.values() for component in force]
        velocities = [scope.d_dt(x) for name in self.cartesian_forces for x in scope.position(name)]
        self.torques = [
            (
                name,
                [
                    scope.read_given(
                        entry, ENERGY, tr_context("the subject of a message", "each component of a torque")
                    )
                    for entry in entries
                ],
            )
            for name, entries in definition.torques.items()
        ] + torques_of_forces(scope, self.cartesian_forces)
        for name, torque in self.torques:
            loads += torque
            velocities += scope.vector(names.spin_names(name))
        self.generalised_forces = [
            force + self.graph.dot(loads, map(d, velocities))
            for force, d in zip(self.typed_forces, self._d_dvelocity, strict=True)
        ]

    def _read_start_formulas(self) -> dict[Term, Term]:
        """The term for each start that is a formula. In it, a part of the state stands for its own start."""
        scope, formulas = self.scope, {}
        for name, start in self.definition.starts.items():
            if start.origin is Origin.FORMULA:
                variable, dimension = scope.meanings[name]
                formulas[variable] = scope.read_given(
                    start.entry,
                    dimension,
                    tr_context("the subject of a message", "the start of {name}", name=name),
                    is_integrated=False,
                )
        return scope.in_order_of_use(formulas, {term: self.definition.starts[term.name].entry for term in formulas})

    # Deriving

    @abstractmethod
    def _derive(self) -> None:
        """Set the attributes that are declared at the head of the class."""

    @cached_property
    def explicit_time_derivative(self) -> Derivative:
        """It gives the rate at which a term changes through the time and the variables alone."""
        return Derivative({part: self.scope.d_dt(part) for part in (self.scope.t, *self.scope.variables)})

    @cached_property
    def d_dt_without_accelerations(self) -> Derivative:
        scope = self.scope
        return Derivative({term: scope.d_dt(term) for term in (scope.t, *scope.coordinates, *scope.auxiliary)})

    def _derive_powers(self) -> None:
        dot, constraints = self.graph.dot, self.constraints
        self.power_dissipated = dot(self.dD_dq_dot, self.velocities)
        of_constraints = -dot(self.scope.multipliers, [constraint.at_rest for constraint in constraints])
        self.power_of_forces = dot(self.generalised_forces, self.velocities) - self.dL_dt
        self.power_supplied = self.power_of_forces + of_constraints + self.contacts.power_supplied
        self.constraint_matrix = jacobian([constraint.on_velocities for constraint in constraints], self.d_du)  # A
        self.constraint_bias = [self.d_dt_without_accelerations(one.on_velocities) for one in constraints]  # b

    def _name_results(self) -> None:
        """Make columns of what the equations give, and let expressions use it by name."""
        scope, starts = self.scope, self.definition.coordinates
        energy = ENERGY if scope.has_units else None
        self.momentum_columns = {
            f"p_{name}": DimensionedTerm(momentum, energy * TIME / start.dimension if energy else None)
            for (name, start), momentum in zip(starts.items(), self.momenta, strict=False)
        }
        self.energy_columns = {
            "kinetic": DimensionedTerm(self.kinetic, energy),
            "potential": DimensionedTerm(self.potential, energy),
            "energy": DimensionedTerm(self.kinetic + self.potential, energy),
            "hamiltonian": DimensionedTerm(self.hamiltonian, energy),
        }
        self.multiplier_columns = {
            one.multiplier.name: DimensionedTerm(one.multiplier, one.force_dimension) for one in self.constraints
        }
        self.total_columns = {
            name: total for name, total in self.masses.totals().items() if not scope.is_declared(name)
        }
        # If a constant has one of these names, the name keeps that meaning.
        results = self.momentum_columns | self.energy_columns | self.multiplier_columns | self.total_columns
        scope.meanings = results | self.contacts.columns | scope.meanings
        for name in (one.name for one in self.contacts.every if one.gap):
            force, impulse = scope.meanings[f"{name}_normal"].dimension, f"{name}_impulse"
            scope.meanings[impulse] = scope.meanings[impulse]._replace(dimension=force and force * TIME)

    # Further terms, each of which is built when it is first needed

    @property
    @abstractmethod
    def linear_equations(self) -> tuple[Matrix, list[Term]]:
        """M and f + C."""

    @property
    def forcing_with_contacts(self) -> list[Term]:
        return [own + force for own, force in zip(self.forcing, self.contacts.generalised_forces, strict=True)]

    @cached_property
    def contact_matrix(self) -> Matrix:
        """J, by the rates."""
        return jacobian([row.velocity for row in self.contacts.rows], self.d_du)

    @cached_property
    def contact_bias(self) -> list[Term]:
        """The acceleration of each of the contacts' rows, less J u̇."""
        return [self.d_dt_without_accelerations(row.velocity) for row in self.contacts.rows]

    @property
    @abstractmethod
    def mass_matrix(self) -> Matrix:
        """∂²L/∂q̇². It raises ZeroDivisionError for a Hamiltonian that has no Lagrangian."""

    @property
    @abstractmethod
    def lagrangian_derivatives(self) -> tuple[list[Derivative], list[Derivative]]:
        """The operators ∂/∂qᵢ and ∂/∂q̇ᵢ, each with the other coordinates and velocities held."""

    @property
    @abstractmethod
    def unforced_accelerations(self) -> list[Term]:
        """The q̈ that L alone would give, with no drag, no generalised forces and no constraints."""

    @cached_property
    def sparse_metric(self) -> Sparse:
        return sparse(self.metric, len(self.metric))

    @cached_property
    def sparse_constraint_matrix(self) -> Sparse:
        return sparse(self.constraint_matrix, len(self.metric))

    @cached_property
    def state_derivatives(self) -> list[Term]:
        """The rate of change of each component of the state, in the order of the `layout`."""
        power_lost = self.power_dissipated + self.contacts.power_lost
        return [*map(self.scope.d_dt, self.phase_variables), power_lost, self.power_supplied]

    @cached_property
    def dynamic_terms(self) -> list[Term]:
        """Every term that shapes the motion, in which to search for a switch, a sine or the like."""
        matrices = *self.sparse_metric.entries, *self.sparse_constraint_matrix.entries
        changes = map(self.scope.d_dt, (*self.scope.coordinates, *self.scope.variables))
        margins = (comparison.margin for comparison in self.events.comparisons)
        velocities = (row.velocity for row in self.contacts.rows)
        of_contacts = *self.contacts.gaps, *self.contacts.laws, *velocities, *self.contact_bias
        return [*self.forcing, *matrices, *self.constraint_bias, *changes, *margins, *of_contacts]

    @cached_property
    def switches(self) -> Switches:
        constraints = (term for one in self.constraints for term in (one.difference, one.on_velocities))
        return Switches([*self.dynamic_terms, *self.state_derivatives, *constraints], self.scope.changing)

    @property
    def may_have_velocity_dependent_force(self) -> bool:
        """Whether L may hold a force that depends on the rates, such as a magnetic one."""
        is_whole = bool(self.definition.energies.keys() & {"lagrangian", "hamiltonian"})
        return is_whole or self.potential.depends_on(self.scope.rates)

    def at_rest(self, terms: Sequence[Term]) -> list[Term]:
        """The terms with every velocity set to zero. With a Hamiltonian, that can be done only before `_derive`."""
        return substituted(terms, dict.fromkeys(self.scope.velocity_variables, self.graph.zero))

    def _at_rest_or_zero(self, term: Term) -> Term:
        try:
            return self.at_rest([term])[0]
        except (ArithmeticError, ValueError):  # it is 0/0 if it holds the direction of the velocity
            return self.graph.zero

    @cached_property
    def derived_columns(self) -> dict[str, DimensionedTerm]:
        """The columns that are not in the state, in their order."""
        definition, meanings = self.definition, self.scope.meanings
        velocities = [f"{name}_dot" for name in self.coordinate_names]
        spins = [name for body in definition.bodies for name in (*names.spin_names(body), *names.own_spin_names(body))]
        columns = {name: meanings[name] for name in velocities} | self.momentum_columns
        columns |= {name: meanings[name] for name in (*definition.definition_columns, *definition.components, *spins)}
        columns |= self.multiplier_columns | self._contact_columns() | self.energy_columns
        in_state = set(self.layout.names)
        return {name: column for name, column in columns.items() if name not in in_state}

    def _contact_columns(self) -> dict[str, DimensionedTerm]:
        """Rounding may take a gap or a normal force a hair below zero, which its column does not show."""
        columns = {}
        for contact in self.definition.contacts.values():
            for name in contact.result_names:
                term, dimension = self.contacts.columns[name]
                is_positive = name in (f"{contact.name}_gap", f"{contact.name}_normal")
                columns[name] = DimensionedTerm(self.graph.apply("max", term, 0) if is_positive else term, dimension)
        return columns

    @cached_property
    def derived_column_terms(self) -> list[Term]:
        return [column.term for column in self.derived_columns.values()]

    @cached_property
    def _followed_terms(self) -> set[Term]:
        """Every term that the motion, its columns, its contacts or the conditions of its events are made of."""
        margins = [comparison.margin for comparison in self.events.comparisons]
        limits = [*(one.difference for one in self.constraints), *self.contacts.gaps, *margins]
        return set(subterms([*self.dynamic_terms, *self.state_derivatives, *self.derived_column_terms, *limits]))

    def _is_only_for_formulas(self, risk: Risk) -> bool:
        """Whether it lies in a definition that only a start, say, has used. That may lose its value without harm."""
        table, name, *_ = (*risk.entry.keys, "")
        is_hidden = table == "define" and name not in self.definition.definition_columns
        return is_hidden and risk.result not in self._followed_terms

    @cached_property
    def domain_checks(self) -> list[Term]:
        """Terms that have no value wherever a column has none. The solver evaluates them too, so it stops there."""
        kinds = RiskKind.ROOT, RiskKind.LOGARITHM, RiskKind.RANGE
        risks = [risk for risk in self.scope.risks if risk.kind in kinds and not self._is_only_for_formulas(risk)]
        # Where a root in T comes to zero the coordinates fold back, as x does at the rim of a hemisphere. The motion
        # would bounce off the fold, so it is stopped just before.
        in_kinetic = set(subterms([self.kinetic]))
        margins = [risk.margin for risk in risks if risk.margin in in_kinetic]
        folds = [
            (margin - FOLD_MARGIN * size) ** 0.5 for margin, size in zip(margins, magnitudes(margins), strict=True)
        ]
        return [*(risk.result for risk in risks), *folds]
