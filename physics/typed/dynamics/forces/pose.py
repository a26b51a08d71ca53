"""Turns generalised forces into forces in the room, at one moment.

Where an expression is written in the components of a point, its force on that point is simply its gradient. What is
left is given to the masses as the least forces that do the same virtual work, with a body free to take any torque.
That torque then says where on the body the force acts, as at the rim of a rolling wheel.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from ....model import Array, Rows
from ....symbolic.algebra.matrices import Sparse, jacobian, sparse
from ....symbolic.algebra.terms import Term
from ...equations import Equations
from ..base import TypedBase
from .reactions import CartesianScope

LEVER = 1e4  # sizes of the system; with so long a lever, a torque costs next to nothing
SLIGHT = 1e-6  # a share of a force or of a length that is no more than the error of that approximation


class PoseTerms:
    """The places of one kind of system. The *targets* of forces are its masses, and then its other points."""

    def __init__(self, equations: Equations) -> None:
        scope, points, masses = equations.scope, equations.definition.points, equations.masses
        self.cartesian = CartesianScope(equations)
        # If the file gives its own kinetic energy and no masses, its points stand for them.
        self.masses, self.bodies = list(masses.every or points), list(masses.bodies)
        self.targets = [*self.masses, *(name for name in points if name not in self.masses)]
        # The mass that bears a force on each target. A point that has no mass and is on no body has none.
        self.bearers = [name if name in self.masses else points[name].body for name in self.targets]
        self.components = [f"{name}_{axis}" for name in self.targets for axis in "xyz"]
        self.places = scope.vector(self.components)
        motions = [*map(scope.d_dt, self.places), *(rate for body in masses.bodies.values() for rate in body.omega)]
        self.tangents = sparse(jacobian(motions, equations.d_du), len(equations.d_du))

    def gradient(self, term: Term, by_rates: bool = False) -> list[Term]:
        """The derivatives of a term that `cartesian` has read, by the components of all the targets."""
        return self.cartesian.gradient(term, self.components, by_rates)


pose_terms = lru_cache(maxsize=4)(PoseTerms)


class Pose:
    """Where the targets are at one moment, and how they can move."""

    def __init__(self, system: TypedBase, now: Rows) -> None:
        self.system, self.now, self.terms = system, now, pose_terms(system.equations)
        self._point = system.phase_point(now)
        self.places = system.evaluate_rows(self.terms.places, now).reshape(-1, 3)
        self.size = float(abs(np.nan_to_num(self.places)).max(initial=0)) or 1.0
        self.tangents = self.matrix(self.terms.tangents)

    def matrix(self, matrix: Sparse) -> Array:
        return np.nan_to_num(self.system.evaluate_matrix(matrix, self.now["t"], self._point), posinf=0, neginf=0)

    def place(self, target: str) -> Array:
        return np.asarray(self.places[self.terms.targets.index(target)])

    def turnings(self, mass: str) -> Array:
        """The angular velocity of a mass for a unit of each rate, as columns. A particle's is zero."""
        if mass not in self.terms.bodies:
            return np.zeros((3, self.tangents.shape[1]))
        first = self.places.size + 3 * self.terms.bodies.index(mass)
        return self.tangents[first : first + 3]

    def motions(self, mass: str, at: Array) -> Array:
        """The same for the velocity of that point of the mass which is now at this place."""
        first, arm = 3 * self.terms.targets.index(mass), at - self.place(mass)
        return self.tangents[first : first + 3] - cross_matrix(arm) @ self.turnings(mass)

    @cached_property
    def _least(self) -> Array:
        """It takes a generalised force to the least forces and torques. A point without mass gets none."""
        count = self.places.size
        ease = np.full(len(self.tangents), LEVER * self.size)
        ease[:count] = np.arange(count) < 3 * len(self.terms.masses)
        weighted = self.tangents * ease[:, None]
        lengths = np.linalg.norm(weighted, axis=0)
        weights = np.divide(1, lengths, out=0 * lengths, where=lengths > 0)
        return np.asarray(weights[:, None] * np.linalg.pinv(weighted * weights, 1e-10) * ease)

    def unstated(self, rows: Array, stated: Array) -> Array:
        """What is left of each generalised force, once the forces that are stated on the targets are taken away."""
        return np.asarray(rows - stated @ self.tangents[: self.places.size])

    def spread(self, rows: Array, stated: Array) -> tuple[Array, Array]:
        """For each generalised force in `rows`, the force on each target and the further torque on each body."""
        rest, count = self.unstated(rows, stated) @ self._least, self.places.size
        forces = (stated + rest[:, :count]).reshape(len(rows), len(self.places), 3)
        return forces, rest[:, count:].reshape(len(rows), len(self.terms.bodies), 3)

    def is_couple(self, forces: Array, torques: Array) -> bool:
        """Whether these forces are next to nothing beside their torques."""
        return bool(abs(forces).max() * self.size < 1e3 * SLIGHT * abs(torques).max())

    def arm(self, mass: str, forces: Sequence[Array] | Array, torques: Sequence[Array] | Array) -> tuple[Array, Array]:
        """The shortest arm from a mass's centre at which these forces have these torques, and where it is certain.

        Only torques about the axes around which the mass can turn are known. The second result projects onto the
        directions in which they fix the arm.
        """
        turnings = self.turnings(mass)
        if not turnings.any():
            return np.zeros(3), np.zeros((3, 3))
        axes = turnings @ np.linalg.pinv(turnings, 1e-10)
        matrix = np.vstack([-axes @ cross_matrix(force) for force in forces])
        inverse = np.linalg.pinv(matrix, SLIGHT)
        return inverse @ np.concatenate([axes @ torque for torque in torques]), inverse @ matrix


def direction_of(vector: Array) -> Array:
    """The unit vector along it, or zero if it is zero."""
    return np.asarray(vector / (np.linalg.norm(vector) or 1))


def cross_matrix(vector: Array) -> Array:
    """The matrix that takes v to vector × v."""
    x, y, z = vector.tolist()
    return np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
