"""Derives Lagrange's equations for a typed system, as terms.

With the Lagrangian L(q, q̇, t), Rayleigh's dissipation function D and the generalised forces Q, they are

    d/dt ∂L/∂q̇ᵢ − ∂L/∂qᵢ = Qᵢ − ∂D/∂q̇ᵢ.

Written out, they are linear in the accelerations: M q̈ = f, with

    the momenta        pᵢ  = ∂L/∂q̇ᵢ
    the mass matrix    Mᵢⱼ = ∂pᵢ/∂q̇ⱼ
    the forcing        fᵢ  = ∂L/∂qᵢ − (Σ q̇ⱼ ∂pᵢ/∂qⱼ + ∂pᵢ/∂t) + Qᵢ − ∂D/∂q̇ᵢ.

The state is q, q̇ and two running totals: the energy that is dissipated, and the work that is done. With the Hamiltonian
H = Σ pᵢ q̇ᵢ − L, the sum H + dissipated − work stays constant, which lets the solver check any motion:

    d(dissipated)/dt = Σ q̇ᵢ ∂D/∂q̇ᵢ,    d(work)/dt = Σ Qᵢ q̇ᵢ − ∂L/∂t.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...model import StateLayout
from ...model.mistakes import within
from ...model.state import RUNNING_TOTALS
from ...symbolic.algebra.calculus import Derivative, partial_derivative, solve_linear, substituted
from ...symbolic.algebra.code import Code
from ...symbolic.algebra.error_bounds import magnitudes, rounding_errors
from ...symbolic.algebra.shortening import shortened, with_half_angle_tangents
from ...symbolic.algebra.terms import MAX_TERMS, Term, subterms
from ...symbolic.entries import Entry
from ...symbolic.term_builder import DimensionedTerm, RiskKind
from ...symbolic.text.dimensions import ENERGY, MASS, POWER, TIME, Dimension
from ...symbolic.text.spelling import rate_of
from ..definition.scope import Scope
from ..definition.system_table import Definition

MAX_EQUATION_TERMS = 30_000  # so that deriving the equations, or refusing to, takes only a moment
FOLD_MARGIN = 1e-8  # the motion stops when the argument of a root in T has fallen to this share of its magnitude


class Particle(NamedTuple):
    """A point that has a mass."""

    mass: Term
    position: list[Term]  # x, y and z


class Equations:
    """The terms of one kind of system, with its constants as variables. Most lists have one for each coordinate."""

    def __init__(self, definition: Definition) -> None:
        self.definition = definition
        self.scope = scope = Scope(definition)
        self.graph = scope.graph
        self.coordinate_names = list(definition.coordinates)
        self.rate_names = [rate_of(name) for name in self.coordinate_names]
        self.is_angle = np.array([start.dimension.is_angle for start in definition.coordinates.values()])
        self.layout = StateLayout(coordinates=self.coordinate_names, rates=self.rate_names, totals=RUNNING_TOTALS)
        self.coordinates_and_rates = self.layout.span("coordinates", "rates")  # the index of q and q̇ in a state
        self.inputs = [scope.t, *scope.coordinates, *scope.rates]  # the arguments of generated code
        self.d_dq = [partial_derivative(q) for q in scope.coordinates]  # the operators ∂/∂qᵢ
        self.d_dq_dot = [partial_derivative(q_dot) for q_dot in scope.rates]  # the operators ∂/∂q̇ᵢ
        self._codes: dict[tuple[Term, ...], Code] = {}

        self.graph.limit = MAX_EQUATION_TERMS
        self.particles = self._read_particles()
        lagrangian = self._read(definition.energies.get("lagrangian"), ENERGY, "the Lagrangian")
        kinetic = self._read(definition.energies.get("kinetic"), ENERGY, "the kinetic energy")
        potential = self._read(definition.energies.get("potential"), ENERGY, "the potential")
        self.dissipation = self._read(definition.energies.get("dissipation"), POWER, "Rayleigh's function")
        self.generalised_forces = [
            self._read(definition.forces.get(name), ENERGY / start.dimension, f"the force on {name}")
            for name, start in definition.coordinates.items()
        ]
        with within("system", "system"):
            try:
                self._complete_energies(lagrangian, kinetic, potential)
                self._derive()
                self._name_momenta_and_energies()
            except ArithmeticError:
                message = "a derivative of it divides by zero or overflows everywhere; check its numbers"
                raise ValueError(message) from None
        scope.resolve_formulas()
        self.graph.limit = MAX_TERMS

    # Reading the definition

    def _read(self, entry: Entry | None, wanted: Dimension, role: str) -> Term:
        """The term for an energy, a force or a mass, or zero if the file has none. `role` names it in messages."""
        if entry is None:
            return self.graph.zero
        term = self.scope.read(entry, wanted, role, is_integrated=True).term
        with entry.place():
            if term.depends_on(self.scope.accelerations):
                raise ValueError(f"{role} cannot depend on an acceleration; write it in coordinates, rates and t")
        return term

    def _read_particles(self) -> dict[str, Particle]:
        scope, particles = self.scope, {}
        for name, component in self.definition.components.items():
            # A component that has no meaning yet is waiting for a momentum or an energy.
            if name not in scope.meanings or scope.meanings[name].term.depends_on([*scope.rates, *scope.accelerations]):
                with component.entry.place():
                    raise ValueError("a position cannot depend on a rate; write it in coordinates and t")
        for name, point in self.definition.points.items():
            if point.mass:
                position = [scope.meanings[f"{name}_{axis}"].term for axis in "xyz"]
                particles[name] = Particle(self._read(point.mass, MASS, "a mass"), position)
        return particles

    # Deriving

    def _complete_energies(self, lagrangian: Term, kinetic: Term, potential: Term) -> None:
        """Set L, T and V from those that the file gives. If it gives L, then V = −L(q̇ = 0). By default T = Σ ½ m v²."""
        total, d_dt = self.graph.total, self.scope.d_dt
        self.kinetic_of_particles = total(
            particle.mass / 2 * total(d_dt(x) ** 2 for x in particle.position) for particle in self.particles.values()
        )
        if "lagrangian" in self.definition.energies:
            self.lagrangian = lagrangian
            try:
                self.potential = -self.at_rest([lagrangian])[0]
            except (ArithmeticError, ValueError):
                raise ValueError("L has no value at zero rates; give kinetic and potential in its place") from None
            self.kinetic = lagrangian + self.potential
        else:
            self.kinetic = kinetic if "kinetic" in self.definition.energies else self.kinetic_of_particles
            self.potential = potential
            self.lagrangian = self.kinetic - potential

    def _derive(self) -> None:
        """Build the terms at the head of this file."""
        scope, dot, lagrangian = self.scope, self.graph.dot, self.lagrangian
        indices = range(len(self.coordinate_names))
        self.momenta = [d_dq_dot(lagrangian) for d_dq_dot in self.d_dq_dot]
        self.dL_dq = [d_dq(lagrangian) for d_dq in self.d_dq]
        self.dD_dq_dot = [d_dq_dot(self.dissipation) for d_dq_dot in self.d_dq_dot]
        # Mᵢⱼ and Mⱼᵢ are differentiated in the same order, so that they are the same term.
        self.mass_matrix = [[self.d_dq_dot[max(i, j)](self.momenta[min(i, j)]) for j in indices] for i in indices]
        self.mass_matrix_entries = [entry for row in self.mass_matrix for entry in row]
        d_dt_without_accelerations = Derivative(
            {scope.t: self.graph.one, **dict(zip(scope.coordinates, scope.rates, strict=True))}
        )
        self.forcing = [
            self.dL_dq[i] - d_dt_without_accelerations(self.momenta[i]) + self.generalised_forces[i] - self.dD_dq_dot[i]
            for i in indices
        ]
        self.hamiltonian = dot(self.momenta, scope.rates) - lagrangian
        self.dL_dt = partial_derivative(scope.t)(lagrangian)
        self.power_dissipated = dot(self.dD_dq_dot, scope.rates)
        self.power_supplied = dot(self.generalised_forces, scope.rates) - self.dL_dt

    def _name_momenta_and_energies(self) -> None:
        """Make columns of the momenta and the energies, and let expressions use them by name."""
        energy = ENERGY if self.scope.has_units else None
        self.momentum_columns = {
            f"p_{name}": DimensionedTerm(momentum, energy * TIME / start.dimension if energy else None)
            for (name, start), momentum in zip(self.definition.coordinates.items(), self.momenta, strict=True)
        }
        self.energy_columns = {
            "kinetic": DimensionedTerm(self.kinetic, energy),
            "potential": DimensionedTerm(self.potential, energy),
            "energy": DimensionedTerm(self.kinetic + self.potential, energy),
            "hamiltonian": DimensionedTerm(self.hamiltonian, energy),
        }
        # If a constant has one of these names, the name keeps that meaning.
        self.scope.meanings = self.momentum_columns | self.energy_columns | self.scope.meanings

    # Further terms, each of which is built when it is first needed

    @property
    def mass_matrix_and_forcing(self) -> list[Term]:
        """Every term of M q̈ = f, in which to search for a switch, a sine or the like."""
        return [*self.forcing, *self.mass_matrix_entries]

    @property
    def may_have_velocity_dependent_force(self) -> bool:
        """Whether L may hold a force that depends on the rates, such as a magnetic one."""
        return "lagrangian" in self.definition.energies or self.potential.depends_on(self.scope.rates)

    def at_rest(self, terms: Sequence[Term]) -> list[Term]:
        """The terms with every rate set to zero."""
        return substituted(terms, dict.fromkeys(self.scope.rates, self.graph.zero))

    @cached_property
    def accelerations(self) -> list[Term]:
        """The solution of M q̈ = f. Ask for it only once M is known not to be singular everywhere."""
        return solve_linear(self.mass_matrix, self.forcing)

    @cached_property
    def unforced_accelerations(self) -> list[Term]:
        """The accelerations that L alone would give, with no drag and no generalised forces."""
        terms = zip(self.forcing, self.generalised_forces, self.dD_dq_dot, strict=True)
        return solve_linear(self.mass_matrix, [forcing - force + drag for forcing, force, drag in terms])

    @property
    def state_derivatives(self) -> list[Term]:
        """The rate of change of each component of the state, in the order of the `layout`."""
        return [*self.scope.rates, *self.accelerations, self.power_dissipated, self.power_supplied]

    @cached_property
    def short_state_derivatives(self) -> list[Term]:
        """The `state_derivatives` in fewer operations, for arrays."""
        short = iter(shortened([*self.forcing, *self.mass_matrix_entries], self.scope.coordinates, self.inputs))
        forcing = [next(short) for _ in self.forcing]
        mass_matrix = [[next(short) for _ in row] for row in self.mass_matrix]
        return [*self.scope.rates, *solve_linear(mass_matrix, forcing), self.power_dissipated, self.power_supplied]

    @cached_property
    def derived_columns(self) -> dict[str, DimensionedTerm]:
        """The columns that are not in the state, in their order."""
        formulas = *self.definition.definition_columns, *self.definition.components
        return self.momentum_columns | {name: self.scope.meanings[name] for name in formulas} | self.energy_columns

    @cached_property
    def derived_column_terms(self) -> list[Term]:
        return [column.term for column in self.derived_columns.values()]

    @cached_property
    def domain_checks(self) -> list[Term]:
        """Terms that have no value wherever a column has none. The solver evaluates them too, so it stops there."""
        kinds = RiskKind.ROOT, RiskKind.LOGARITHM, RiskKind.RANGE
        risks = [risk for risk in self.scope.risks if risk.kind in kinds]
        # Where a root in T comes to zero the coordinates fold back, as x does at the rim of a hemisphere. The motion
        # would bounce off the fold, so it is stopped just before.
        in_kinetic = set(subterms([self.kinetic]))
        margins = [risk.margin for risk in risks if risk.margin in in_kinetic]
        folds = [
            (margin - FOLD_MARGIN * size) ** 0.5 for margin, size in zip(margins, magnitudes(margins), strict=True)
        ]
        return self._with_accelerations_solved([*(risk.result for risk in risks), *folds])

    # Estimates of rounding. A magnitude is the size that a term would have if nothing in it cancelled.

    @cached_property
    def inertia_magnitudes(self) -> list[Term]:
        """The magnitudes of the mass matrix's diagonal."""
        return magnitudes([row[i] for i, row in enumerate(self.mass_matrix)])

    def _per_inertia(self, forces: Sequence[Term]) -> list[Term]:
        """Rough accelerations for these forces, which ignore the coupling between the coordinates."""
        pairs = zip(forces, self.inertia_magnitudes, strict=True)
        return [force if inertia.number == 0 else force / inertia for force, inertia in pairs]

    @cached_property
    def acceleration_magnitudes(self) -> list[Term]:
        return self._per_inertia(magnitudes(self.forcing))

    @cached_property
    def state_derivative_errors(self) -> list[Term]:
        """A bound on the rounding error of each of the `state_derivatives`, in units of the machine epsilon."""
        terms = [*self.forcing, self.power_dissipated, self.power_supplied]
        *of_forcing, of_dissipation, of_supply = rounding_errors(terms, self.inputs)
        of_rates = [self.graph.zero] * len(self.rate_names)  # they are copied from the state, which is exact
        return [*of_rates, *self._per_inertia(of_forcing), of_dissipation, of_supply]

    @cached_property
    def energy_scale(self) -> Term:
        """The size against which an error in the Hamiltonian is judged.

        It is |T| + |V| + |H|, with an allowance for rounding. Far from the origin, or against a stiff wall, the
        rounding of the state alone can change H by more than those would allow.
        """
        (rounding,) = rounding_errors([self.hamiltonian], self.inputs)
        return self.graph.total(map(abs, (self.kinetic, self.potential, self.hamiltonian))) + 0.01 * rounding

    # Generated code

    def _with_accelerations_solved(self, terms: Sequence[Term]) -> list[Term]:
        """The terms with each variable q̈ replaced by its solution."""
        if not any(term.depends_on(self.scope.accelerations) for term in terms):
            return list(terms)
        return substituted(terms, dict(zip(self.scope.accelerations, self.accelerations, strict=True)))

    @property
    def constants(self) -> list[Term]:
        """The variables that are given their values when code is bound to a system."""
        return [*self.scope.constants, *self.scope.fixed_constants]

    def code(self, terms: Sequence[Term], other_inputs: Sequence[Term] = ()) -> Code:
        """Code that computes these terms from t, the coordinates, the rates and any other inputs. It is made once."""
        key = *terms, *other_inputs
        if key not in self._codes:
            outputs = self._with_accelerations_solved(terms)
            self._codes[key] = Code(outputs, [*self.inputs, *other_inputs], self.constants)
        return self._codes[key]

    @cached_property
    def running_totals(self) -> list[Term]:
        """Variables for the last part of the state. Nothing depends on them, but they let code take a whole state."""
        return [self.graph.variable(name) for name in RUNNING_TOTALS]

    @cached_property
    def rhs_code(self) -> Code:
        """Code for the `state_derivatives`, from t and the whole state."""
        return Code(self.state_derivatives, [*self.inputs, *self.running_totals], self.constants, self.domain_checks)

    @cached_property
    def hamiltonian_code(self) -> Code:
        """Code for H that is quick on arrays, since the solver checks H twice in every step."""
        short = shortened(self._with_accelerations_solved([self.hamiltonian]), self.scope.coordinates, self.inputs)
        return Code(with_half_angle_tangents(short, self.inputs), self.inputs, self.constants, in_place=True)
