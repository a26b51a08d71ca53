"""The arrows of a free-body diagram, and how those that would lie on top of each other are kept apart."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from physics.model import Array

SPACING = 0.07  # between arrows that stand side by side, as a fraction of the drawing's size


class Arrow(NamedTuple):
    label: str
    color: str
    tail: Array
    vector: Array  # N
    weight: float = 1.0  # of its line
    inward: Array | None = None  # the unit normal of its contact, towards the mass, if that is known
    is_fixed: bool = False  # whether it must keep its place, as a weight must stay at the centre of mass


def beside(vector: Array) -> Array:
    """A unit vector at right angles to this one, as seen from the front."""
    x, _, z = vector
    return np.array([z, 0, -x]) / math.hypot(x, z) if x or z else np.array([0.8, 0, 0.6])


def _covers(one: Arrow, other: Arrow, scale: float, size: float) -> bool:
    """Whether two arrows point the same way, and share a stretch of one line."""
    lengths = [math.hypot(*arrow.vector) for arrow in (one, other)]
    if not one.vector @ other.vector > (1 - 1e-9) * lengths[0] * lengths[1]:
        return False
    way, offset = one.vector / lengths[0], other.tail - one.tail
    ahead = float(offset @ way)
    return math.dist(offset, ahead * way) < 1e-6 * size and -scale * lengths[1] < ahead < scale * lengths[0]


def kept_apart(arrows: Iterable[Arrow], scale: float, size: float) -> list[Arrow]:
    """The arrows, with any that would cover each other moved side by side. `scale` is in metres for each newton.

    A friction moves towards the surface at which it acts. Others move away from the shortest arrows.
    """
    placed, groups = list(arrows), list[list[int]]()
    for k, arrow in enumerate(placed):
        if group := next((own for own in groups if any(_covers(placed[j], arrow, scale, size) for j in own)), None):
            group.append(k)
        else:
            groups.append([k])
    for group in (own for own in groups if len(own) > 1):
        side = beside(placed[group[0]].vector)
        if sum(one.vector @ side / (one.vector @ one.vector) for one in placed if one.vector.any()) > 0:
            side = -side
        order = sorted(group, key=lambda k: 0.0 if (way := placed[k].inward) is None else -round(float(way @ side), 6))
        middle = next((place for place, k in enumerate(order) if placed[k].is_fixed), (len(order) - 1) / 2)
        for place, k in enumerate(order):
            placed[k] = placed[k]._replace(tail=placed[k].tail + (place - middle) * SPACING * size * side)
    return placed
