"""The terms from which the contacts' forces are found, and the scales against which a gap or a force counts as zero."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from ....model import Array
from ....numerics import seeded_random
from ....solver.linear import EPSILON
from ....symbolic.algebra.code import Code
from ....symbolic.algebra.error_bounds import magnitudes
from ....symbolic.algebra.matrices import sparse
from ....symbolic.algebra.terms import Term, subterms
from ...equations.programs import LinearSystem, Programs
from ..base import PhasePoint, TypedBase

LEAD = 2e-7  # of a speed scale; a longer lead would spoil the ninth digit of a slip, and a shorter one needs more steps
NEARBY_POINTS = 9
NEARBY = 0.01  # of its size: how far each coordinate is moved to find scales that may be zero at the start by chance


class ContactTerms:
    """The terms of one kind of system. If it `is_held`, each switch in them is held on a side, as in a mode."""

    def __init__(self, programs: Programs, is_held: bool) -> None:
        self.equations = equations = programs.equations
        self.contacts, self.graph, variable = equations.contacts, equations.graph, equations.graph.variable
        self.held: Callable[[Sequence[Term]], list[Term]] = equations.switches.held if is_held else list
        # These stand for the values that `usual_scales` finds.
        self.lengths, self.masses, self._accelerations = (
            [variable(name) for _ in self.contacts.every] for name in ("length", "mass", "acceleration")
        )
        self._mobilities = [variable("mobility") for _ in equations.d_du]
        self._constants = [*programs.constants, *self.lengths, *self.masses, *self._accelerations, *self._mobilities]
        self._constants += equations.switches.sides if is_held else ()

        # Multiplied by ∂²H/∂p², Hamilton's equations have the same form as Lagrange's.
        forcing = equations.forcing
        if equations.definition.has_momenta:
            forcing = [self.graph.dot(row, forcing) for row in equations.metric]
        self.linear = LinearSystem(equations.metric, equations.constraint_matrix, []).rewritten(self.held)
        self.forcing, self.constraint_bias = self.held(forcing), self.held(equations.constraint_bias)
        self.matrix: list[list[Term]] = [self.held(row) for row in equations.contact_matrix]
        self.bias = self.held(equations.contact_bias)
        self.velocities = self.held([row.velocity for row in self.contacts.rows])

    def code(self, outputs: Sequence[Term], other_inputs: Sequence[Term] = ()) -> Code:
        """Code whose constants are the system's, its `usual_scales` and any sides."""
        return Code(outputs, [*self.equations.inputs, *other_inputs], self._constants)

    def of_each(self, field: str) -> list[Term]:
        """One term of each contact, or zero if it has none."""
        return self.held([getattr(contact, field) or self.graph.zero for contact in self.contacts.every])

    @cached_property
    def gap_roundings(self) -> list[Term]:
        """How far below zero rounding may take each gap."""
        sizes = magnitudes(self.of_each("gap"), looks_inside=True)
        return [4 * EPSILON * (size + NEARBY * length) for size, length in zip(sizes, self.lengths, strict=True)]

    @cached_property
    def _loads(self) -> list[Term]:
        """For each contact, the acceleration that the forces would give it if none of them cancelled."""
        graph, rows, loads = self.graph, self.contacts.rows, []
        pushes = [a * b for a, b in zip(magnitudes(self.held(self.equations.forcing)), self._mobilities, strict=True)]
        for k, (contact, normal) in enumerate(zip(self.contacts.every, self.of_each("given_normal"), strict=True)):
            parts = [graph.dot(map(abs, self.held(rows[row].gradient)), pushes) for row in contact.rows]
            parts += magnitudes([self.bias[row] for row in contact.rows])
            loads.append(graph.total([self._accelerations[k], abs(normal) / self.masses[k], *parts]))
        return loads

    @cached_property
    def force_scales(self) -> list[Term]:
        return [mass * load for mass, load in zip(self.masses, self._loads, strict=True)]

    @cached_property
    def speed_scales(self) -> list[Term]:
        return [
            self.graph.total([(length * load) ** 0.5, *magnitudes([self.velocities[row] for row in contact.rows])])
            for contact, length, load in zip(self.contacts.every, self.lengths, self._loads, strict=True)
        ]

    @cached_property
    def lead_lengths(self) -> list[Term]:
        pairs = zip(self.speed_scales, self.of_each("friction"), strict=True)
        return [LEAD * speed * self.graph.apply("min", abs(mu), 1) ** 0.5 + 1e-140 for speed, mu in pairs]

    @cached_property
    def directions(self) -> list[list[Term]]:
        """For each contact, the unit vector along which it slides. It stays smooth as a slip passes through zero."""
        apply, dot, found = self.graph.apply, self.graph.dot, []
        for contact, lead in zip(self.contacts.every, self.equations.scope.leads, strict=True):
            if len(lead) < 2:
                found.append([apply("sign", part) for part in lead])
                continue
            slip, square = [self.velocities[row] for row in contact.slip_rows], dot(lead, lead) + 1e-300
            side, fade = apply("sign", dot(slip, lead) + 1e-2 * square), apply("exp", -dot(slip, slip) / square)
            way = [side * own + fade * ahead for own, ahead in zip(slip, lead, strict=True)]
            found.append([part / (dot(way, way) + 1e-300) ** 0.5 for part in way])
        return found

    @cached_property
    def causes_of_jumps(self) -> tuple[list[int], list[int]]:
        """The parts of the state, and the switches, whose jumps can make a gap, its rate or a slip jump."""
        equations, terms = self.equations, [*self.velocities, *self.of_each("gap")]
        motion = {*equations.scope.coordinates, *equations.scope.rates}
        found = motion | {term for term in subterms(terms, lambda _: True) if not term.operands}
        return (
            [number for number, part in enumerate(equations.phase_variables) if part in found],
            [number for number, side in enumerate(equations.switches.sides) if side in found],
        )

    def displaced(self, displacements: Sequence[Term]) -> list[Term]:
        """The phase with each position moved as these rates would move it in a unit of time."""
        equations, scope = self.equations, self.equations.scope
        positions = {*scope.coordinates, *(part for quaternion in scope.quaternions.values() for part in quaternion)}
        return [
            part + self.graph.dot(self.held([d(scope.d_dt(part)) for d in equations.d_du]), displacements)
            if part in positions
            else part
            for part in equations.phase_variables
        ]


@lru_cache(maxsize=16)
def terms_of(programs: Programs, is_held: bool) -> ContactTerms:
    return ContactTerms(programs, is_held)


def _usual(values: Array) -> Array:
    """The median size over the first axis, among the values that are known."""
    return np.nan_to_num(np.sort(abs(values), axis=0)[len(values) // 2], posinf=0)


@np.errstate(all="ignore")
def usual_scales(system: TypedBase) -> list[Any]:
    """A length, a mass and an acceleration for each contact, and then each velocity's response to a unit force."""
    equations, contacts, (q, rates, auxiliary) = system.equations, system.equations.contacts, system.given_point
    offsets = NEARBY * (2 * seeded_random(len(q) + 1, NEARBY_POINTS)[1:] - 1)
    rest = (np.repeat(part[:, None], NEARBY_POINTS, axis=1) for part in (rates, auxiliary))
    nearby = PhasePoint(q[:, None] + system.start_sizes[:, None] * offsets, *rest)
    sizes = np.append(system.start_sizes, np.ones(len(rates) - len(q)))
    gradients = _usual(system.evaluate_matrix(sparse([row.gradient for row in contacts.rows], len(rates)), 0.0, nearby))
    diagonal = _usual(system.metric(0.0, nearby).diagonal(axis1=-2, axis2=-1))
    if equations.definition.has_momenta:
        mobilities = diagonal
    else:  # a coordinate that has no inertia of its own is given that of the others
        mobilities = 1 / np.where(diagonal > 0, diagonal, (diagonal * sizes**2).max() / sizes**2)
    pushes = _usual(system.evaluate(magnitudes(equations.forcing), 0.0, *nearby).T) * mobilities
    rows = np.array([gradients[contact.rows].max(axis=0) for contact in contacts.every])
    lengths, responses = (rows * sizes).max(axis=1), rows**2 @ mobilities
    gaps = [contact.gap or equations.graph.zero for contact in contacts.every]
    lengths = np.maximum(lengths, _usual(system.evaluate(gaps, 0.0, *nearby).T))
    found = np.where(lengths > 0, lengths, 1), 1 / np.where(responses > 0, responses, 1), rows @ pushes, mobilities
    return np.concatenate(found).tolist()
