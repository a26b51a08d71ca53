"""The places all over a rigid body by which it can be dragged."""

import itertools
import math
from typing import NamedTuple

import numpy as np

from physics.model import Array, Rows
from physics.typed import Typed
from physics.typed.interface import describe, evaluate, position
from scenes.declare import Grip
from scenes.systems.typed.rigid_bodies import Solid

MOST_ALONG = 8  # handles along a thin body
AROUND = 6  # handles around a wheel that turns in its place


class Handle(NamedTuple):
    """A ball-shaped piece of one body."""

    body: str
    offset: Array  # of its middle from the body's centre, along the body's own axes (m)
    radius: float  # m
    held: Array  # the offset of the point that follows the pointer

    def grip(self, system: Typed, now: Rows) -> Grip:
        axes = evaluate(system, describe(type(system)).bodies[self.body].axes, now).reshape(3, 3)
        centre = position(now, self.body)
        return Grip(centre + self.offset @ axes, centre + self.held @ axes, self.radius)


def _cells(solid: Solid) -> tuple[list[Array], float]:
    """The middles of the cells of a grid that fills the solid, and a radius that covers one cell."""
    _, middle, longest = np.sort(solid.sizes)
    counts = np.maximum(np.round(solid.sizes / max(longest / MOST_ALONG, middle / 2)), 1)
    places = [((np.arange(count) + 0.5) / count - 0.5) * size for count, size in zip(counts, solid.sizes, strict=True)]
    if solid.kind == "cone":  # its centre of mass is a quarter of the way from its base
        places[2] += solid.sizes[2] / 4
    return [np.array(place) @ solid.frame for place in itertools.product(*places)], 0.6 * max(solid.sizes / counts)


def handles_of(system: Typed, name: str, solid: Solid) -> list[Handle]:
    """The handles of one body. It has none if no coordinate moves it.

    A ball or a wheel is carried by its centre, or else turned by its rim. Anything else follows the place that is held.
    """
    description, centre = describe(type(system)), np.zeros(3)
    can_move = description.points[name].is_movable
    can_turn = any(component.depends_on_coordinates for component in description.bodies[name].axes)
    if not (solid.sizes.any() and (can_move or can_turn)):
        return []
    if solid.kind in ("box", "cone") or solid.sizes[2] > 1.5 * solid.sizes[0]:
        cells, radius = _cells(solid)
        return [Handle(name, cell, radius, cell if can_turn else centre) for cell in cells]
    if can_move:
        return [Handle(name, centre, solid.reach, centre)]
    angles = np.linspace(0, math.tau, AROUND, endpoint=False)
    rim = [0.6 * solid.reach * np.array([math.cos(angle), math.sin(angle), 0]) @ solid.frame for angle in angles]
    return [Handle(name, place, 0.45 * solid.reach, place) for place in rim]
