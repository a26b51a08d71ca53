"""The particles and the rigid bodies of a typed system, as terms."""

from functools import cached_property
from typing import NamedTuple

from ...symbolic.algebra.matrices import Matrix
from ...symbolic.algebra.terms import Term
from ...symbolic.term_builder import DimensionedTerm
from ...symbolic.text.dimensions import ENERGY, LENGTH, MASS, NUMBER, TIME
from ...translation import tr, tr_context
from ..definition import kinematics, names
from ..definition.kinematics import Vector
from ..definition.scope import Scope


class Particle(NamedTuple):
    """A point that has a mass."""

    mass: Term
    position: Vector


class RigidBody(NamedTuple):
    mass: Term
    position: Vector  # of its centre of mass
    attitude: Matrix  # its three axes, each as a vector in the room
    omega: Vector  # in the room
    moments: list[Term]  # the principal ones; for a solid, the third is about its axis
    sizes: dict[str, list[Term]]  # of its solid, as in `Body`
    axis: Vector  # its solid's axis of symmetry, as a unit vector in the body's axes
    spin_energy: Term  # the kinetic energy of its rotation
    angular_momentum: Vector  # about its centre, in the room


def _solid_moments(solid: str, mass: Term, sizes: dict[str, list[Term]]) -> list[Term]:
    """The principal moments of a uniform solid about its centre of mass. The third is about its axis."""
    if solid == "box":
        a, b, c = (side**2 for side in sizes["size"])
        return [mass * (b + c) / 12, mass * (a + c) / 12, mass * (a + b) / 12]
    m_r2, m_l2 = (mass * sizes[key][0] ** 2 if key in sizes else mass.graph.zero for key in ("radius", "length"))
    across, along = {
        "sphere": (0.4 * m_r2, 0.4 * m_r2),
        "shell": (2 / 3 * m_r2, 2 / 3 * m_r2),
        "ring": (m_r2 / 2, m_r2),
        "cylinder": (m_r2 / 4 + m_l2 / 12, m_r2 / 2),
        "cone": (0.15 * m_r2 + 3 / 80 * m_l2, 0.3 * m_r2),
        "rod": (m_l2 / 12, mass.graph.zero),
    }[solid]
    return [across, across, along]


def _about_axis(across: Term, along: Term, axis: Vector, omega: Vector) -> Vector:
    """The angular momentum of a body that is symmetric about a unit vector."""
    if sorted(abs(component.number or 0) for component in axis) == [0, 0, 1]:
        return [(along if component.number else across) * rate for component, rate in zip(axis, omega, strict=True)]
    spin = across.graph.dot(axis, omega)
    return [across * (rate - spin * n) + along * spin * n for rate, n in zip(omega, axis, strict=True)]


def read_rigid_body(scope: Scope, name: str) -> RigidBody:
    body, dot = scope.definition.bodies[name], scope.graph.dot
    mass = scope.read_without_rates(body.mass, MASS, tr_context("the subject of a message", "a mass"))
    sizes = {
        key: [
            scope.read_without_rates(entry, LENGTH, tr_context("the subject of a message", "a size"))
            for entry in entries
        ]
        for key, entries in body.sizes.items()
    }
    direction = [
        scope.read_without_rates(entry, NUMBER, tr_context("the subject of a message", "an axis"))
        for entry in body.axis
    ]
    with body.axis[0].place():
        if dot(direction, direction).number == 0:
            raise ValueError(tr("the axis has no direction; give one like [0, 1, 0]"))
    axis = [component * dot(direction, direction) ** -0.5 for component in direction]
    moments = [
        scope.read_without_rates(entry, MASS * LENGTH**2, tr_context("the subject of a message", "each entry"))
        for entry in body.inertia
    ]
    moments = moments or _solid_moments(body.solid, mass, sizes)

    attitude, omega = scope.attitude(name), scope.vector(names.spin_names(name))
    own_omega = scope.vector(names.own_spin_names(name))
    if body.inertia or body.solid == "box":
        own_momentum = [moment * rate for moment, rate in zip(moments, own_omega, strict=True)]
    else:
        own_momentum = _about_axis(moments[0], moments[2], axis, own_omega)
    momentum, energy = kinematics.to_room(attitude, own_momentum), dot(own_momentum, own_omega) / 2
    if len(set(moments)) == 1:  # a ball's attitude then stays out of its equations
        momentum = [moments[0] * rate for rate in omega]
        energy = dot(momentum, omega) / 2 if body.is_free else energy
    return RigidBody(mass, scope.position(name), attitude, omega, moments, sizes, axis, energy, momentum)


class Masses:
    """All the particles and bodies of a system, each keyed by its name."""

    def __init__(self, scope: Scope) -> None:
        self._scope, definition = scope, scope.definition
        for name, entry in scope.place_entries().items():
            # A formula that has no meaning yet is waiting for a momentum or an energy.
            if name not in scope.meanings or scope.meanings[name].term.depends_on(scope.motion_variables):
                with entry.place():
                    raise ValueError(tr("a position cannot depend on a rate; write it in coordinates and t"))
        self.particles = {
            name: Particle(
                scope.read_given(point.mass, MASS, tr_context("the subject of a message", "a mass")),
                scope.position(name),
            )
            for name, point in definition.points.items()
            if point.mass
        }
        self.bodies = {name: read_rigid_body(scope, name) for name in definition.bodies}
        self.every: dict[str, Particle | RigidBody] = {**self.particles, **self.bodies}

    @cached_property
    def kinetic_energy(self) -> Term:
        total, d_dt = self._scope.graph.total, self._scope.d_dt
        of_centres = [one.mass / 2 * total(d_dt(x) ** 2 for x in one.position) for one in self.every.values()]
        return total([*of_centres, *(body.spin_energy for body in self.bodies.values())])

    def moment(self, axis: int) -> Term:
        """Σ m x, Σ m y or Σ m z."""
        return self._scope.graph.total(one.mass * one.position[axis] for one in self.every.values())

    def totals(self) -> dict[str, DimensionedTerm]:
        """The total momentum, the angular momentum about the origin and the centre of mass, by their columns' names."""
        if not self.every:
            return {}
        total, d_dt, every = self._scope.graph.total, self._scope.d_dt, self.every.values()
        momenta = [[one.mass * d_dt(x) for x in one.position] for one in every]
        angular = [kinematics.cross(one.position, momentum) for one, momentum in zip(every, momenta, strict=True)]
        angular += [body.angular_momentum for body in self.bodies.values()]
        mass = total(one.mass for one in every)
        centre = [self.moment(axis) / mass if mass.number != 0 else mass for axis in range(3)]
        terms = [*map(total, zip(*momenta, strict=True)), *map(total, zip(*angular, strict=True)), *centre]
        dimensions = [dimension for dimension in (MASS * LENGTH / TIME, ENERGY * TIME, LENGTH) for _ in "xyz"]
        return {
            name: DimensionedTerm(term, dimension if self._scope.has_units else None)
            for name, term, dimension in zip(names.TOTAL_NAMES, terms, dimensions, strict=True)
        }
