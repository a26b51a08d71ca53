"""Finds the force with which the constraints hold each particle: d(m v)/dt less the forces that are applied to it.
That includes the normal forces and the friction of any contacts.

Equations in generalised coordinates say how the applied forces work along the motion, but not how they press across
it. So a potential's force is fully known only if it is written in the points' components, or is the weight, or can
have no component across the motion. Otherwise the constraint force is not known either.

A generalised force, and drag that is written in the coordinates, are taken to act along the motion: each is the least
force that does the same work. With the Jacobian Jᵢₖ = ∂rₖ/∂qᵢ and its pseudo-inverse J⁺,

    constraint force = d(m v)/dt − F − J⁺ (G − J F).

Here F is the applied force that is known in Cartesian components, and G = Q − ∂D/∂q̇ − ∂V/∂q is the whole applied force
in generalised ones. Every Cartesian vector in this file has three components for each particle.
"""

from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from ....model import Array, Rows
from ....symbolic.algebra.calculus import partial_derivative, substituted
from ....symbolic.algebra.terms import Term
from ....symbolic.text.spelling import rate_of
from ....translation import tr
from ...definition.system_table import Component
from ...equations import Equations
from ..base import TypedBase
from ..random_points import NEAR_COUNT, generic_values, vanish_for_any_constants
from .weights import find_weights

TINY = 1e-300  # added to a length that may be zero, before dividing by it


def _particle_components(equations: Equations) -> dict[str, Component]:
    """With a Hamiltonian there are none, since it does not tell the applied forces from the others."""
    components = () if equations.definition.has_momenta else equations.definition.components.items()
    return {name: component for name, component in components if component.point in equations.particles}


@lru_cache(maxsize=8)
def columns(equations: Equations) -> dict[str, Component]:
    """The name of each constraint force's column, with the particle and the axis that it is for."""
    return {f"constraint_{name}": component for name, component in _particle_components(equations).items()}


class CartesianScope:
    """Reads expressions again with the points' components as independent variables, so as to get Cartesian forces."""

    def __init__(self, equations: Equations) -> None:
        scope, definition, graph = equations.scope, equations.definition, equations.graph
        variables = {name: graph.variable(name) for name in definition.components}
        rates = {variable: graph.variable(rate_of(name)) for name, variable in variables.items()}
        self._formulas = {variable: scope.meanings[name].term for name, variable in variables.items()}
        self._formulas |= {rates[variable]: scope.d_dt(formula) for variable, formula in self._formulas.items()}
        # If a mass is at [x, 0, 0], the coordinate x means its component too. The first such mass counts.
        for name, component in reversed(definition.components.items()):
            formula = scope.meanings[name].term
            if component.point in equations.masses.every and formula in scope.coordinates:
                variables[formula.name] = variables[name]
        self.variables, self.rates = variables, rates
        self.scope = scope.with_independent(variables, rates)

    def in_coordinates(self, term: Term) -> Term:
        """The term with each component's formula put back in its place."""
        return substituted([term], self._formulas)[0]

    def gradient(self, term: Term, components: Iterable[str], by_rates: bool = False) -> list[Term]:
        """The derivatives of a term by these components or by their rates, written in the coordinates."""
        parts = [self.rates[self.variables[name]] if by_rates else self.variables[name] for name in components]
        return substituted([partial_derivative(part)(term) for part in parts], self._formulas)


class CartesianEnergies(CartesianScope):
    """The V and the D that the file has typed."""

    def __init__(self, equations: Equations) -> None:
        super().__init__(equations)
        zero, entries = equations.graph.zero, equations.definition.energies.items()
        energies = {key: self.scope.read(entry).term for key, entry in entries if key != "kinetic"}
        self.potential = -energies["lagrangian"] if "lagrangian" in energies else energies.get("potential", zero)
        if equations.may_have_velocity_dependent_force:
            at_rest = dict.fromkeys([*equations.scope.rates, *self.rates.values()], zero)
            (self.potential,) = substituted([self.potential], at_rest)
        self.dissipation = energies.get("dissipation", zero)


class _Forces:
    """The terms for the forces on the particles of one kind of system."""

    def __init__(self, kind: type[TypedBase]) -> None:
        self._system, equations = kind(), kind.equations
        particles, d_dt, zero = equations.particles.values(), equations.scope.d_dt, equations.graph.zero
        positions = [x for particle in particles for x in particle.position]
        masses = [particle.mass for particle in particles for _ in "xyz"]
        cartesian, names, dot = (
            CartesianEnergies(equations),
            list(_particle_components(equations)),
            equations.graph.dot,
        )

        # The weights may be written in the coordinates, so their part of V is replaced by m g, straight down.
        has_gravity = equations.gravity.number != 0
        weights = None
        if not has_gravity:
            weights = find_weights(self._system, cartesian.potential, cartesian.in_coordinates, particles)
        self._has_weights = has_gravity or weights is not None
        potential_of_weights, gravity = weights or (zero, equations.gravity)
        downward = [force for particle in particles for force in (zero, zero, particle.mass * gravity)]
        slopes = zip(
            cartesian.gradient(cartesian.potential, names),
            cartesian.gradient(potential_of_weights, names),
            downward,
            strict=True,
        )
        self._conservative = [weight_as_written - whole - weight for whole, weight_as_written, weight in slopes]

        self._jacobian = [list(map(d_dq, positions)) for d_dq in equations.d_dq]
        drags = cartesian.gradient(cartesian.dissipation, names, by_rates=True)
        loads = [load for name in equations.particles for load in equations.cartesian_forces.get(name, [zero] * 3)]
        applied = [force - drag + load for force, drag, load in zip(self._conservative, drags, loads, strict=True)]
        momentum_rates = [d_dt(mass * d_dt(x)) for mass, x in zip(masses, positions, strict=True)]
        unbalanced = [rate - force for rate, force in zip(momentum_rates, applied, strict=True)]

        # What is known to act on a body, or on a point without mass, is no force on any particle.
        self._on_bodies, drags_on_bodies = self._forces_on_bodies(cartesian)
        generalised = []
        for i, (d_dq, row) in enumerate(zip(equations.d_dq, self._jacobian, strict=True)):
            force = equations.typed_forces[i] + dot(row, loads) - self._on_bodies[i] + drags_on_bodies[i]
            if equations.may_have_velocity_dependent_force:
                # V lacks such a force, so whatever else accelerates the masses along the motion is taken as applied.
                of_constraints = dot(equations.scope.multipliers, [one.row[i] for one in equations.constraints])
                of_constraints += equations.contacts.generalised_forces[i]
                inertial = dot(row, momentum_rates) + self._inertial_force_of_bodies(i)
                generalised.append(force + inertial - of_constraints - equations.generalised_forces[i])
            else:
                generalised.append(force - equations.dD_dq_dot[i] - d_dq(equations.potential))
        self._terms = [*unbalanced, *applied, *self._jacobian_entries, *generalised]

    def _inertial_force_of_bodies(self, index: int) -> Term:
        """The generalised force that the bodies' own accelerations take up, by the laws of Newton and Euler."""
        equations = self._system.equations
        d_dt, d_du, total = equations.scope.d_dt, equations.d_du[index], equations.graph.zero
        for body in equations.masses.bodies.values():
            velocity = list(map(d_dt, body.position))
            momenta = [*(body.mass * component for component in velocity), *body.angular_momentum]
            total += equations.graph.dot(map(d_dt, momenta), map(d_du, [*velocity, *body.omega]))
        return total

    def _forces_on_bodies(self, cartesian: CartesianEnergies) -> tuple[list[Term], list[Term]]:
        """The generalised forces of V and of the weights on the bodies; and those of the drag on them."""
        equations = self._system.equations
        definition, dot = equations.definition, equations.graph.dot
        owners = {
            *definition.bodies,
            *(name for name, point in definition.points.items() if point.body and not point.mass),
        }
        names = [name for name, component in definition.components.items() if component.point in owners]
        slopes, drags = (
            cartesian.gradient(cartesian.potential, names),
            cartesian.gradient(cartesian.dissipation, names, True),
        )
        weights = equations.gravity * equations.graph.total(
            body.mass * body.position[2] for body in equations.masses.bodies.values()
        )
        tangents = [list(map(d_dq, equations.scope.vector(names))) for d_dq in equations.d_dq]
        forces = [-dot(row, slopes) - d_dq(weights) for row, d_dq in zip(tangents, equations.d_dq, strict=True)]
        return forces, [dot(row, drags) for row in tangents]

    @property
    def _jacobian_entries(self) -> list[Term]:
        return [entry for row in self._jacobian for entry in row]

    def evaluate(self, system: TypedBase, rows: Rows) -> Array:
        """The formula at the head of this file, with the components along the last axis. It is NaN where not known."""
        coordinate_count, size = len(self._jacobian), len(self._conservative)
        values = np.moveaxis(system.evaluate_rows(self._terms, rows), 0, -1)
        boundaries = np.cumsum([size, size, coordinate_count * size])
        unbalanced, applied, entries, generalised = np.split(np.nan_to_num(values), boundaries, axis=-1)
        jacobian = entries.reshape(*entries.shape[:-1], coordinate_count, size)
        remainder = generalised[..., None] - jacobian @ applied[..., None]
        # The rows are scaled to unit length, since the coordinates may have different units.
        lengths = np.linalg.norm(jacobian, axis=-1, keepdims=True) + TINY
        least_force = np.linalg.pinv(jacobian / lengths, 1e-10) @ (remainder * (lengths > TINY) / lengths)
        forces = unbalanced - least_force[..., 0]
        rounding = 1e-11 * np.maximum(abs(unbalanced), abs(applied)).max(axis=-1, keepdims=True)
        forces = np.where(abs(forces) < rounding, 0, forces)
        return np.where(np.isfinite(values).all(axis=-1, keepdims=True) & ~self.is_unknown, forces, np.nan)

    def _may_press_across(self, index: int) -> bool:
        """Whether this coordinate feels a part of L whose force may have a component across the motion."""
        equations, tangent = self._system.equations, self._jacobian[index]
        d_dq, d_dq_dot = equations.d_dq[index], equations.d_du[index]
        interaction = equations.lagrangian - equations.masses.kinetic_energy
        force, vector_potential = equations.at_rest([d_dq(interaction), d_dq_dot(interaction)])
        unexplained = force - equations.graph.dot(tangent, self._conservative) - self._on_bodies[index]
        slopes, curvature = tangent[2::3], list(map(d_dq, tangent))  # the slopes are the z components
        has_no_field, is_explained, *are_zero = vanish_for_any_constants(
            self._system, [vector_potential, unexplained, *slopes, *curvature]
        )
        is_level, is_straight = all(are_zero[: len(slopes)]), all(are_zero[len(slopes) :])
        # A potential in the distance along a straight track pulls along that track, unless it may be a weight.
        pulls_along = is_straight and (is_level or self._has_weights)
        return not (has_no_field and (is_explained or pulls_along))

    @cached_property
    def is_unknown(self) -> Any:
        """For each component, whether its particle is constrained and feels a force that may press across its path."""
        coordinate_count = len(self._jacobian)
        is_doubtful = np.array([self._may_press_across(index) for index in range(coordinate_count)])
        entries = generic_values(self._system, self._jacobian_entries, varied=()).T[:NEAR_COUNT]
        jacobians = np.nan_to_num(entries, posinf=0, neginf=0).reshape(NEAR_COUNT, coordinate_count, -1)
        tangents = jacobians / (np.linalg.norm(jacobians, axis=-1, keepdims=True) + TINY)
        # J⁺ J projects onto the possible motions, so its diagonal is 1 for a component that is free.
        freedom = (np.linalg.pinv(tangents, 1e-10) @ tangents).diagonal(axis1=1, axis2=2)
        is_constrained = np.median(freedom, axis=0) < 1 - 1e-9
        is_pushed = (abs(tangents[:, is_doubtful]) > 1e-12).any(axis=(0, 1))
        for_each_particle = (is_constrained & is_pushed).reshape(-1, 3).any(axis=1)
        return for_each_particle.repeat(3)


_forces = lru_cache(maxsize=4)(_Forces)


def why_unknown(system: TypedBase, column: str) -> str:
    """Why a column is empty, if it is a constraint force that cannot be known; otherwise ""."""
    components = columns(system.equations)
    if column not in components or not _forces(type(system)).is_unknown[list(components).index(column)]:
        return ""
    point = components[column].point
    return tr(
        "the constraint force on {point} is not known, since the energies do not say how hard the applied forces "
        "press across its motion; write the potential in {point}_x, {point}_y and {point}_z",
        point=point,
    )


def constraint_forces(system: TypedBase, rows: Rows) -> Array:
    """A row of values (N) for each of the `columns`. A force that cannot be known is NaN."""
    return np.moveaxis(_forces(type(system)).evaluate(system, rows), -1, 0)
