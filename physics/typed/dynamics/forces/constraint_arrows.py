"""Turns each constraint's generalised force λ A into a force in the room on each mass, for drawing."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ....model import Array, Rows
from ....symbolic.algebra.matrices import Sparse, sparse
from ...equations import Equations
from ...equations.constraints import read_difference
from ..base import TypedBase
from .pose import SLIGHT, Pose, pose_terms


class ConstraintArrow(NamedTuple):
    constraint: str
    target: str  # the point or the body that it acts on
    at: Array  # m
    force: Array  # N


@lru_cache(maxsize=4)
def _stated(equations: Equations) -> Sparse:
    terms, rows = pose_terms(equations), []
    for constraint in equations.constraints:
        difference, _ = read_difference(terms.cartesian.scope, *constraint.sides)
        rows.append(terms.gradient(difference, by_rates=not constraint.is_holonomic))
    return sparse(rows, len(terms.places))


def unit_constraint_loads(pose: Pose) -> tuple[Array, Array]:
    """For a unit of each multiplier, the generalised force and the forces that are stated on the targets."""
    equations = pose.system.equations
    return pose.matrix(equations.sparse_constraint_matrix), pose.matrix(_stated(equations))


@np.errstate(all="ignore")
def constraint_arrows(system: TypedBase, now: Rows) -> list[ConstraintArrow]:
    """The force of each constraint on each point or body that it pushes, at one moment."""
    constraints, pose = system.equations.constraints, Pose(system, now)
    multipliers = np.array([now[one.multiplier.name] for one in constraints])[:, None, None]
    forces, torques = (multipliers * part for part in pose.spread(*unit_constraint_loads(pose)))
    strengths, bodies, arrows = np.linalg.norm(forces, axis=2), pose.terms.bodies, []
    for k, target in zip(*np.nonzero(strengths > SLIGHT * strengths.max()), strict=True):
        name, force, at = pose.terms.targets[target], forces[k, target], pose.places[target]
        if name in bodies:
            at = at + np.cross(force, torques[k, bodies.index(name)]) / (force @ force)
        arrows.append(ConstraintArrow(constraints[k].name, name, at, force))
    return arrows
