"""The contacts that are strings, which can only pull. Each is drawn straight while it is taut, and sags when slack.

A gap such as l − hypot(x, z) describes a string and the inside of a loop equally well. It is taken for a string if the
contact is named as one, or if the file draws a string between the same ends.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from physics.model import Array, Rows
from physics.typed import Typed
from physics.typed.interface import ContactPoint, contact_points, curvature, describe, evaluate, position
from scenes.declare import Pen
from scenes.declare.picture.drawing import moments_at
from scenes.declare.timing import pilot
from scenes.systems.typed.contacts import points_at_start
from scenes.systems.typed.fittings import hanging
from scenes.systems.typed.parts import Part, read_parts
from scenes.systems.typed.shapes import STRING, draw_shape

NAMES = "string", "rope", "cord", "thread", "cable", "tether"


class Tether(NamedTuple):
    contact: str
    points: list[str]  # the one or two points or bodies to which it is tied
    anchor: Array | None  # where its other end is, if that is not on a mass and never moves
    length: float  # m
    part: Part | None  # the string in the file's drawing whose place it takes

    def _ends(self, system: Typed, now: Rows) -> list[Array]:
        if self.part:
            return [evaluate(system, self.part.expressions[key], now) for key in ("at", "to")]
        ends = [position(now, name) for name in self.points]
        if len(ends) == 2 or self.anchor is not None:
            return ends if self.anchor is None else [self.anchor, *ends]
        return [*(one.at + self.length * one.normal for one in contact_points(system, self.contact, now)), *ends]

    def path(self, system: Typed, now: Rows) -> Array:
        """Points (3 × n) from one end to the other. There are none if an end cannot be found."""
        ends = self._ends(system, now)
        if len(ends) < 2 or not np.isfinite(ends).all():
            return np.empty((3, 0))
        return hanging(ends[0], ends[1], self.length)

    def draw(self, pen: Pen, system: Typed, now: Rows) -> None:
        points, key = self.path(system, now), f"string {self.contact}"
        if not points.size:
            return
        pen.path(key, points, 1.5 * STRING * pen.size, (self.part and self.part.color) or "ivory")
        if len(self.points) == 1 and not self.part:
            draw_shape(pen, f"{key}: support", "support", {"at": points[:, 0]}, "stone")


def _are_same(first: Sequence[Array], second: Sequence[Array], length: float) -> bool:
    return any(np.allclose(first, order, rtol=0, atol=1e-5 * length) for order in (second, second[::-1]))


def _far_end(system: Typed, name: str, points: list[ContactPoint]) -> Array | None:
    """The place towards which a contact pulls the first of these points, if it pulls them to one place or together."""
    if len(points) == 2:
        apart = points[1].at - points[0].at
        return points[1].at if apart @ points[0].normal > 0.999 * np.linalg.norm(apart) else None
    shape = curvature(system, name, system.start) if len(points) == 1 else None
    return points[0].at - shape.radius * points[0].normal if shape and shape.radius < 0 else None


def _point_names(system: Typed, points: list[ContactPoint]) -> list[str]:
    """The point of the file that is at each of these places; or else the mass itself."""
    described, names = describe(type(system)).points, []
    for one in points:
        own = (name for name, point in described.items() if point.body == one.mass)
        same = (name for name in own if np.allclose(evaluate(system, described[name].position, one.moment), one.at))
        names.append(next(same, one.mass))
    return names


def _is_named_as_string(system: Typed, name: str) -> bool:
    return any(word in NAMES for word in describe(type(system)).contacts[name].family.rstrip("0123456789").split("_"))


def is_string(system: Typed, name: str) -> bool:
    """Whether a name is that of a contact which is a string, even one that runs over a pulley and is not straight."""
    contact = describe(type(system)).contacts.get(name)
    if not contact:
        return False
    return name in tethers_of(system) or (not contact.friction_columns and _is_named_as_string(system, name))


@lru_cache(maxsize=4)
def tethers_of(system: Typed) -> dict[str, Tether]:
    """The strings among a system's contacts, keyed by the contacts' names."""
    found: dict[str, Tether] = {}
    if not points_at_start(system):  # most systems have no contacts, and need not have their parts read again
        return found
    strings = [part for part in _parts(type(system)) if part.kind == "string" and not part.label]
    for name, points in points_at_start(system).items():
        is_named = _is_named_as_string(system, name)
        if not (is_named or strings) or (far := _far_end(system, name, points)) is None:
            continue
        length, moment = math.dist(far, points[0].at), points[0].moment
        ends = ([evaluate(system, part.expressions[key], moment) for key in ("at", "to")] for part in strings)
        drawn = [part for part, own in zip(strings, ends, strict=True) if _are_same(own, [far, points[0].at], length)]
        if drawn or is_named:
            tether = Tether(name, _point_names(system, points), None, length, drawn[0] if drawn else None)
            found[name] = _anchored(system, tether, far) if len(points) == 1 else tether
    return found


@lru_cache(maxsize=4)
def _parts(kind: type[Typed]) -> list[Part]:
    return read_parts(describe(kind))


def _anchored(system: Typed, tether: Tether, start: Array) -> Tether:
    """The same tether with its anchor, if that stays where it starts."""
    moments = moments_at(pilot(system), (0.13, 0.71))
    later = (
        one.at + tether.length * one.normal for now in moments for one in contact_points(system, tether.contact, now)
    )
    return tether._replace(anchor=start) if all(_are_same([one], [start], tether.length) for one in later) else tether
