"""The free-body diagram of each particle and each rigid body: every force on it, with its point of action.

The weight, the applied forces, the constraints and the contacts are known from the file. Whatever else m a needs is the
force of the constraints that the coordinates have built in, such as the rod of a pendulum that is given by its angle.
"""

from collections.abc import Collection, Iterator, Sequence
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ....model import Array, Rows
from ....symbolic.algebra.matrices import sparse
from ....symbolic.algebra.terms import Term
from ...equations.contacts import Contact
from ..base import TypedBase
from .constraint_arrows import unit_constraint_loads
from .given_normals import given_normals
from .pose import SLIGHT, Pose, cross_matrix, direction_of, pose_terms
from .reactions import CartesianEnergies, why_unknown
from .touches import Touch, Touches
from .weights import find_weights


class ForceKind(Enum):
    WEIGHT = "weight"
    POTENTIAL = "potential"  # the rest of V, and any force in L that depends on the velocity
    DRAG = "drag"
    APPLIED = "applied"
    CONSTRAINT = "constraint"  # one from the file's table, or with no source, those that the coordinates have built in
    NORMAL = "normal"
    FRICTION = "friction"
    OTHER = "other"  # the sum of the potential's force and of the built-in constraints', if they cannot be told apart


class Force(NamedTuple):
    kind: ForceKind
    source: str  # the name of its contact or its constraint, if it has one
    at: Array  # m
    vector: Array  # N
    inward: Array | None = None  # the contact's unit normal, if `at` is only known to lie on a line along that


class FreeBody(NamedTuple):
    centre: Array  # m
    forces: list[Force]
    momentum_rate: Array  # m a (N)


class _Terms:
    """The generalised forces of the `KINDS`, each with the part of it that is stated on the targets."""

    KINDS = ForceKind.POTENTIAL, ForceKind.DRAG, ForceKind.APPLIED

    def __init__(self, kind: type[TypedBase]) -> None:
        equations, terms = kind.equations, pose_terms(kind.equations)
        graph, d_dt, masses = equations.graph, equations.scope.d_dt, equations.masses
        energies, found = CartesianEnergies(equations), None
        if equations.gravity.number == 0:
            found = find_weights(kind(), energies.potential, energies.in_coordinates, masses.every.values())
        of_weights, gravity = found or (graph.zero, equations.gravity)
        self.weights = [one.mass * gravity for one in masses.every.values()]
        self.momentum_rates = [d_dt(one.mass * d_dt(x)) for one in masses.every.values() for x in one.position]
        self.spin_rates = [d_dt(part) for body in masses.bodies.values() for part in body.angular_momentum]
        self.values = [*self.weights, *self.momentum_rates, *self.spin_rates]

        of_gravity = equations.weights + energies.in_coordinates(of_weights)
        potential = [d_dq(of_gravity) - d_dq(equations.potential) for d_dq in equations.d_dq]
        if equations.may_have_velocity_dependent_force:
            potential = self._needed_forces(kind, [-d_dq(of_gravity) for d_dq in equations.d_dq])
        rows = potential, [-drag for drag in equations.dD_dq_dot], equations.generalised_forces
        stated = (
            energies.gradient(of_weights - energies.potential, terms.components),
            energies.gradient(-energies.dissipation, terms.components, by_rates=True),
            [part for name in terms.targets for part in equations.cartesian_forces.get(name, [graph.zero] * 3)],
        )
        self.rows, self.stated = sparse(rows, len(equations.d_du)), sparse(stated, len(terms.places))

    def _needed_forces(self, kind: type[TypedBase], weights: list[Term]) -> list[Term]:
        """V lacks a force that depends on the velocity, so it is found as what the other forces leave unexplained."""
        equations = kind.equations
        dot, masses, found = equations.graph.dot, equations.masses, []
        motions = [equations.scope.d_dt(x) for one in masses.every.values() for x in one.position]
        motions += [rate for body in masses.bodies.values() for rate in body.omega]
        for i, d_du in enumerate(equations.d_du):
            known = weights[i] + equations.generalised_forces[i] - equations.dD_dq_dot[i]
            known += dot(equations.scope.multipliers, [one.row[i] for one in equations.constraints])
            inertial = dot([*self.momentum_rates, *self.spin_rates], map(d_du, motions))
            found.append(inertial - known - equations.contacts.generalised_forces[i])
        return found


_terms_of = lru_cache(maxsize=4)(_Terms)


class _Diagram:
    """Gathers the forces on one mass, and their torque about its centre."""

    def __init__(self, pose: Pose, mass: str) -> None:
        self._pose, self._mass, self.centre = pose, mass, pose.place(mass)
        self.forces: list[Force] = []
        self._torque = np.zeros(3)
        self._given_normals: list[tuple[Contact, Touch]] = []

    def add(self, kind: ForceKind, source: str, forces: Array, torques: Array) -> None:
        """Add one load, from its force on each target and its further torque on each body."""
        pose, terms = self._pose, self._pose.terms
        torque = torques[terms.bodies.index(self._mass)] if self._mass in terms.bodies else np.zeros(3)
        self._torque += torque
        points_of_action = pose.system.equations.definition.points_of_action
        for target, bearer, at, force in zip(terms.targets, terms.bearers, pose.places, forces, strict=True):
            if bearer == self._mass and force.any():
                self._torque += cross_matrix(at - self.centre) @ force
                if kind is ForceKind.APPLIED and target in points_of_action:
                    at = pose.place(points_of_action[target])
                elif target == self._mass and torque.any():
                    if pose.is_couple(force, torque):
                        continue
                    if kind is ForceKind.CONSTRAINT:  # an applied force and an applied torque need not be one thing
                        at = at + pose.arm(self._mass, [force], [torque])[0]
                self.forces.append(Force(kind, source, at, force))

    def add_contact(self, contact: Contact, touch: Touch) -> None:
        now, has_gap = self._pose.now, contact.table.has_gap
        sizes = np.array([now[name] for name in [f"{contact.name}_normal"] * has_gap + contact.table.friction_names])
        self._torque += sizes @ touch.torques
        inward = direction_of(touch.forces[0]) if has_gap and not touch.is_on_surface else None
        if has_gap:
            self.forces.append(Force(ForceKind.NORMAL, contact.name, touch.at, sizes[0] * touch.forces[0], inward))
        else:
            self._given_normals.append((contact, touch))
        friction = sizes[has_gap:] @ touch.forces[has_gap:]
        self.forces.append(Force(ForceKind.FRICTION, contact.name, touch.at, friction, inward))

    def _point_of_action(self, force: Array, torque: Array) -> Array:
        """The point on a force's line that can move least, such as a pivot or the foot of a rolling wheel."""
        pose, along = self._pose, direction_of(force)
        nearest = self.centre + pose.arm(self._mass, [force], [torque])[0]
        motions, change = pose.motions(self._mass, nearest), -cross_matrix(along) @ pose.turnings(self._mass)
        if not (square := (change**2).sum()) > SLIGHT**2 * (pose.turnings(self._mass) ** 2).sum():
            return nearest
        return np.asarray(nearest - along * (motions * change).sum() / square)

    def _add_given_normals(self, built_in: Array) -> Array:
        """Add the normal forces of the contacts without a gap, if they are part of this force. Return what is left."""
        sizes = [float(self._pose.now[f"{contact.name}_normal"]) for contact, _ in self._given_normals]
        normals = given_normals(built_in, sizes, [touch.forces for _, touch in self._given_normals])
        for (contact, touch), normal in zip(self._given_normals, normals, strict=True):
            if normal.any():
                inward = None if touch.is_on_surface or (touch.at != self.centre).any() else direction_of(normal)
                self.forces = [
                    one._replace(inward=inward) if one.source == contact.name else one for one in self.forces
                ]
                self.forces.append(Force(ForceKind.NORMAL, contact.name, touch.at, normal, inward))
                self._torque += cross_matrix(touch.at - self.centre) @ normal
        return np.asarray(built_in - normals.sum(axis=0))

    def completed(self, momentum_rate: Array, spin_rate: Array, is_doubtful: bool) -> FreeBody:
        """The diagram with the built-in constraints' force. If it `is_doubtful`, the potential may press on them."""
        vectors = [force.vector for force in self.forces]
        least = SLIGHT * abs(np.array([momentum_rate, *vectors])).max()
        rest = momentum_rate - sum(vectors)
        if abs(rest).max() > least and is_doubtful:
            rest = rest + sum(one.vector for one in self.forces if one.kind is ForceKind.POTENTIAL)
            self.forces = [one for one in self.forces if one.kind is not ForceKind.POTENTIAL]
            self.forces.append(Force(ForceKind.OTHER, "", self.centre, rest))
        elif abs(rest).max() > least and abs(rest := self._add_given_normals(rest)).max() > least:
            at = self._point_of_action(rest, spin_rate - self._torque)
            self.forces.append(Force(ForceKind.CONSTRAINT, "", at, rest))
        forces = [force for force in self.forces if abs(force.vector).max() > least]
        return FreeBody(self.centre, forces, momentum_rate * (abs(momentum_rate).max() > least))


def _loads(pose: Pose, rows: Array, stated: Array) -> Iterator[tuple[ForceKind, str, Array, Array]]:
    """The kind and the source of each load but the weights and the contacts, with its forces and its torques."""
    yield from zip(_Terms.KINDS, [""] * len(rows), *pose.spread(rows, stated), strict=True)
    if constraints := pose.system.equations.constraints:
        for one, forces, torques in zip(constraints, *pose.spread(*unit_constraint_loads(pose)), strict=True):
            multiplier = pose.now[one.multiplier.name]
            yield ForceKind.CONSTRAINT, one.name, multiplier * forces, multiplier * torques


def _is_doubtful(pose: Pose, mass: str, potential: Array, stated: Array) -> bool:
    """Whether the potential may press a mass against its built-in constraints with a force that is not known."""
    if mass not in pose.terms.bodies:
        return bool(why_unknown(pose.system, f"constraint_{mass}_x"))
    moves_it = abs(pose.motions(mass, pose.place(mass))).any(axis=0)
    return bool((abs(pose.unstated(potential, stated))[moves_it] > SLIGHT * abs(potential[moves_it])).any())


@np.errstate(all="ignore")
def free_bodies(system: TypedBase, now: Rows, masses: Collection[str]) -> dict[str, FreeBody]:
    """The diagram of each of these particles and bodies, at one moment. Forces that are zero are left out."""
    terms, pose = _terms_of(type(system)), Pose(system, now)
    names, bodies, diagrams = pose.terms.masses, pose.terms.bodies, {mass: _Diagram(pose, mass) for mass in masses}
    values = np.nan_to_num(system.evaluate_rows(terms.values, now), posinf=0, neginf=0)
    weights, momentum_rates, spin_rates = np.split(values, [len(names), 4 * len(names)])
    rows, stated = pose.matrix(terms.rows), pose.matrix(terms.stated)
    for mass, diagram in diagrams.items():
        weight = np.array([0, 0, -weights[names.index(mass)]])
        diagram.forces.append(Force(ForceKind.WEIGHT, "", diagram.centre, weight))
    for load in _loads(pose, rows, stated):
        for diagram in diagrams.values():
            diagram.add(*load)
    touches = Touches(pose)
    for contact in system.equations.contacts.every:
        for touch in touches.of(contact) if now[f"{contact.name}_normal"] else ():
            if touch.mass in diagrams:
                diagrams[touch.mass].add_contact(contact, touch)
    return {
        mass: diagram.completed(
            momentum_rates.reshape(-1, 3)[names.index(mass)],
            spin_rates.reshape(-1, 3)[bodies.index(mass)] if mass in bodies else np.zeros(3),
            _is_doubtful(pose, mass, rows[0], stated[0]),
        )
        for mass, diagram in diagrams.items()
    }


def resolved_along(force: Array, directions: Sequence[Array]) -> Array | None:
    """The tensions in links along these unit vectors that add up to a force, or None unless just one set does."""
    if not directions:
        return None
    tensions, _, rank, _ = np.linalg.lstsq(np.transpose(directions), force, rcond=SLIGHT)
    is_met = abs(tensions @ np.array(directions) - force).max() <= 100 * SLIGHT * abs(force).max()
    return np.asarray(tensions, dtype=float) if is_met and rank == len(directions) else None
