"""Turns each constraint's generalised force λ A into a force in the room on each mass, for drawing.

Where a constraint is written in the components of a point, the force on that point is simply λ times the gradient.
What is left is given to the masses as the least forces that do the same virtual work, with a body free to take any
torque. That torque then says where on the body the force acts, as at the rim of a rolling wheel.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ....model import Array, Rows
from ....symbolic.algebra.matrices import jacobian, sparse
from ....symbolic.algebra.terms import Term
from ...equations import Equations
from ...equations.constraints import Constraint, read_difference
from ..base import TypedBase
from .reactions import CartesianScope

LEVER = 1e4  # sizes of the system; with so long a lever, a torque costs next to nothing


class ConstraintArrow(NamedTuple):
    constraint: str
    target: str  # the point or the body that it acts on
    at: Array  # m
    force: Array  # N


class _Terms:
    def __init__(self, equations: Equations) -> None:
        scope, definition, masses = equations.scope, equations.definition, equations.masses
        self._equations, self._cartesian = equations, CartesianScope(equations)
        self.targets = [*masses.every, *(name for name in definition.points if name not in masses.every)]
        self._components = [f"{name}_{axis}" for name in self.targets for axis in "xyz"]
        self.places = scope.vector(self._components)
        motions = [*map(scope.d_dt, self.places), *(rate for body in masses.bodies.values() for rate in body.omega)]
        self.tangents = sparse(jacobian(motions, equations.d_du), len(equations.d_du))
        self.stated = sparse([self._gradient(one) for one in equations.constraints], len(self.places))

    def _gradient(self, constraint: Constraint) -> list[Term]:
        difference, _ = read_difference(self._cartesian.scope, *constraint.sides)
        return self._cartesian.gradient(difference, self._components, by_rates=not constraint.is_holonomic)


_terms_of = lru_cache(maxsize=4)(_Terms)


@np.errstate(all="ignore")
def constraint_arrows(system: TypedBase, now: Rows) -> list[ConstraintArrow]:
    """The force of each constraint on each point or body that it pushes, at one moment."""
    equations, terms, point = system.equations, _terms_of(system.equations), system.phase_point(now)
    tangents, stated, rows = (
        np.nan_to_num(system.evaluate_matrix(matrix, now["t"], point))
        for matrix in (terms.tangents, terms.stated, equations.sparse_constraint_matrix)
    )
    places = system.evaluate_rows(terms.places, now).reshape(-1, 3)
    count, size = places.size, float(abs(np.nan_to_num(places)).max()) or 1.0
    # A point without mass takes only the force that is stated for it.
    ease = np.append(np.arange(count) < 3 * len(equations.masses.every), np.full(len(tangents) - count, LEVER * size))
    weighted = tangents * ease[:, None]
    lengths = np.linalg.norm(weighted, axis=0) + 1e-300
    rest = (rows - stated @ tangents[:count]) / lengths @ np.linalg.pinv(weighted / lengths, 1e-10) * ease
    multipliers = np.array([now[one.multiplier.name] for one in equations.constraints])[:, None, None]
    forces = multipliers * (stated + rest[:, :count]).reshape(len(rows), -1, 3)
    torques = multipliers * rest[:, count:].reshape(len(rows), -1, 3)

    strengths, bodies, arrows = np.linalg.norm(forces, axis=2), list(equations.masses.bodies), []
    for k, target in zip(*np.nonzero(strengths > 1e-6 * strengths.max()), strict=True):
        name, force, at = terms.targets[target], forces[k, target], places[target]
        if name in bodies:
            at = at + np.cross(force, torques[k, bodies.index(name)]) / (force @ force)
        arrows.append(ConstraintArrow(equations.constraints[k].name, name, at, force))
    return arrows
