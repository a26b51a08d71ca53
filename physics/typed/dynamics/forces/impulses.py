"""The impulse of each contact in an impact, as a vector in the room.

The state records the normal impulse of each contact that was hit. Those of friction, of the other contacts that touch
and of the constraints follow from the change in the momenta: M Δu = Jᵀ P + Aᵀ Λ.
"""

from typing import NamedTuple

import numpy as np

from ....model import Array, Rows
from ..base import TypedBase
from ..contacts.status import OPEN
from .pose import SLIGHT, Pose, direction_of
from .touches import Touches


class Impulse(NamedTuple):
    contact: str
    mass: str  # the point or the body that receives it
    at: Array  # m
    vector: Array  # N s
    inward: Array | None  # as for a `Force`


@np.errstate(all="ignore")
def impulses(system: TypedBase, before: Rows, after: Rows) -> list[Impulse]:
    """The impulses that the contacts have given at one instant, from the moments just before and just after it."""
    equations, touches = system.equations, Touches(Pose(system, before))
    with_gaps = [one for one in equations.contacts.every if one.gap]
    hit = [one for one in with_gaps if after[f"{one.name}_impacts"] > before[f"{one.name}_impacts"]]
    if not hit:
        return []
    held = [one for one in with_gaps if one not in hit and before[f"{one.name}_state"] != OPEN]
    sizes = np.zeros(len(touches.rows))
    sizes[[one.rows[0] for one in hit]] = [after[f"{one.name}_impulse"] for one in hit]
    if unknown := [row for one in hit for row in one.slip_rows] + [row for one in held for row in one.rows]:
        point = system.phase_point(before)
        mass = system.metric(before["t"], point)
        missing = mass @ (system.phase_point(after).rates - point.rates) - sizes @ touches.rows
        rows = np.vstack([touches.rows[unknown], touches.pose.matrix(equations.sparse_constraint_matrix)])
        weights = np.where(mass.diagonal() > 0, mass.diagonal(), mass.max()) ** -0.5  # the momenta differ in units
        sizes[unknown] = np.linalg.lstsq((rows * weights).T, missing * weights, rcond=1e-10)[0][: len(unknown)]
    found = []
    for contact in (*hit, *held):
        for touch in touches.of(contact):
            inward = None if touch.is_on_surface else direction_of(touch.forces[0])
            found.append(Impulse(contact.name, touch.mass, touch.at, sizes[contact.rows] @ touch.forces, inward))
    least = SLIGHT * max((abs(one.vector).max() for one in found), default=0)
    return [one for one in found if abs(one.vector).max() > least]
