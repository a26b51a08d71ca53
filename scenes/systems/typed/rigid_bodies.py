"""Draws a typed system's rigid bodies, each as its solid, with marks that show how it turns."""

import math
from typing import NamedTuple

import numpy as np

from physics.model import Array, Rows
from physics.typed import Typed
from physics.typed.interface import BodyDescription, describe, evaluate, position
from scenes.declare import UP, Pen
from scenes.declare.picture.outline import Surveyor
from scenes.declare.timing import pilot

THINNEST = 0.07  # of a body's greatest dimension; a thinner disk or plate is drawn so thick
MARK_COLOR = "ivory"
THINNEST_ROD = 0.016  # the least radius of a rod, as a fraction of the drawing's size, so that it outweighs its trail
# Stripes repeat every 120°, so they seem to turn backwards once they move by 60° in a frame. This multiple of the pen's
# `fastest_spin` is 25 rad in a second on the screen, or 48° in a frame at 30 frames a second.
ALIASING = 5
_MESHES = {"sphere": "banded ball", "ring": "banded tyre", "cylinder": "banded drum", "cone": "banded cone"}


class Solid(NamedTuple):
    """The shape in which a body is drawn. Its lengths are in metres."""

    kind: str  # "box", "rod", or a key of `_MESHES`
    sizes: Array  # a box's sides; or a round body's diameter twice, and then its length
    axis: Array  # a round body's axis of symmetry, along the body's own axes

    @property
    def reach(self) -> float:
        """Roughly how far it extends from its centre."""
        return 0.5 * float(self.sizes.max())

    @property
    def frame(self) -> Array:
        """The directions of its three `sizes` along the body's own axes, one in each row."""
        if self.kind == "box":
            return np.eye(3)
        across = _across(self.axis)
        return np.array([across, np.cross(self.axis, across), self.axis])

    def extent_along(self, direction: Array) -> float:
        """How far its furthest point is from its centre along a unit vector, which is along the body's own axes."""
        x, y, z = (self.frame @ direction * self.sizes / 2).tolist()
        if self.kind in ("sphere", "box"):
            return self.reach if self.kind == "sphere" else abs(x) + abs(y) + abs(z)
        if self.kind == "cone":
            return float(max(1.5 * z, math.hypot(x, y) - z / 2))
        return float(abs(z) + (0 if self.kind == "rod" else math.hypot(x, y)))

    def depth(self, direction: Array) -> Array:
        """How far its surface is from its centre along unit vectors (3 × n), which are along the body's own axes.

        A cone or a ring is taken for the cylinder that holds it.
        """
        along = np.tensordot(self.frame, direction, 1)
        if self.kind == "sphere" or not self.sizes.all():
            return np.full(along.shape[1:], self.reach)
        if self.kind == "box":
            shares = [2 * abs(part) / size for part, size in zip(along, self.sizes, strict=True)]
        else:
            ahead = 0.75 if self.kind == "cone" else 0.5  # the share of its length that is beyond its centre
            lengthwise = np.maximum(along[2] / ahead, -along[2] / (1 - ahead)) / self.sizes[2]
            shares = [2 * np.hypot(along[0], along[1]) / self.sizes[0], lengthwise]
        return np.asarray(1 / np.maximum(np.max(shares, axis=0), 0.5 / self.reach))


def _equivalent_solid(mass: float, moments: Array) -> Solid:
    """A uniform solid with these principal moments: a ball if all are equal, a cylinder if two are, or else a box."""
    squares = np.maximum(moments.sum() - 2 * moments, 0) / (mass or math.inf)  # a sixth of each side of a box, squared
    are_equal = [math.isclose(moments[k - 1], moments[k - 2], rel_tol=1e-9) for k in range(3)]
    if all(are_equal):
        return Solid("sphere", np.full(3, math.sqrt(10 * squares[0])), UP)
    if not any(are_equal):
        return Solid("box", np.sqrt(6 * squares), UP)
    along = are_equal.index(True)
    diameter, length = math.sqrt(8 * squares[along - 1]), math.sqrt(6 * squares[along])
    kind = "rod" if diameter < 0.02 * length else "cylinder"
    return Solid(kind, np.array([diameter, diameter, length]), np.eye(3)[along])


def solid_of(system: Typed, body: BodyDescription) -> Solid:
    """The body's solid, with the sizes that it has at the start."""
    start = system.start
    if not body.solid:
        mass, *moments = evaluate(system, [body.mass, *body.moments], start).tolist()
        solid = _equivalent_solid(mass, np.array(moments))
    else:
        sizes = {key: abs(evaluate(system, expressions, start)) for key, expressions in body.sizes.items()}
        kind = "sphere" if body.solid == "shell" else body.solid
        diameter = 2 * sizes["radius"].item() if "radius" in sizes else 0.0
        length = sizes["length"].item() if "length" in sizes else diameter * (kind == "sphere")
        solid = Solid(
            kind, sizes.get("size", np.array([diameter, diameter, length])), evaluate(system, body.axis, start)
        )
    if solid.kind == "sphere" and body.last_turn:  # any axis is one of symmetry, so the stripes follow its spin
        solid = solid._replace(axis=np.eye(3)[body.last_turn[0]])
    thinnest = THINNEST * solid.sizes.max() * (0.5 if solid.kind == "rod" else 1)
    return solid._replace(sizes=np.maximum(solid.sizes, thinnest))


def _across(axis: Array) -> Array:
    """A unit vector at right angles to a unit vector. It is level if it can be."""
    level = np.cross(UP, axis)
    length = math.hypot(*level)
    return level / length if length > 1e-9 else np.array([1.0, 0, 0])


def _turned(vector: Array, axis: Array, angle: float) -> Array:
    """A vector that is at right angles to a unit axis, turned about it."""
    return math.cos(angle) * vector + math.sin(angle) * np.cross(axis, vector)


class DrawnBody:
    """One body of one system."""

    def __init__(self, system: Typed, name: str) -> None:
        self._system, self._name = system, name
        self._body = body = describe(type(system)).bodies[name]
        self.solid = solid_of(system, body)
        # If its last turn is about its axis of symmetry, that angle is all that the stripes need to show.
        self._has_spin_angle = bool(body.last_turn and abs(self.solid.axis[body.last_turn[0]]) == 1)
        self._expressions = [*body.axes, *body.omega, *([body.last_turn[1]] if body.last_turn else [])]
        self._is_free_ball = self.solid.kind == "sphere" and not body.last_turn
        _, spins = self._axis_and_spin(np.nan_to_num(evaluate(system, self._expressions, pilot(system))))
        self._least_spin = float(abs(spins).min())

    def _axis_and_spin(self, values: Array) -> tuple[Array, Array]:
        """The axis of symmetry in the room, and the rate of turning about it (rad/s). A free ball has no one axis."""
        axis = np.tensordot(self.solid.axis, values[:9].reshape(3, 3, *values.shape[1:]), 1)
        omega = values[9:12]
        return axis, np.linalg.norm(omega, axis=0) if self._is_free_ball else (axis * omega).sum(axis=0)

    def _stripes(self, values: Array, t: float, fastest: float) -> tuple[Array, Array, float]:
        """The axis and a direction across it, for the stripes; and how many times too slowly they turn, or else 0.

        They are true except while they would alias. They then turn as fast as they can without aliasing, or at the
        gentler rate `fastest` (rad/s) if the body is never slow enough for them.
        """
        axis, spin = self._axis_and_spin(values)
        mark, limit = _across(self.solid.axis) @ values[:9].reshape(3, 3), ALIASING * fastest
        if not abs(spin) > limit:
            return axis, mark, 0.0
        shown = math.copysign(fastest if self._least_spin > limit else limit, spin)
        if self._has_spin_angle and self._body.last_turn:
            about = values[:9].reshape(3, 3)[self._body.last_turn[0]]
            mark = _turned(_turned(mark, about, -values[12]), axis, shown * t)
        else:
            axis = values[9:12] / spin if self._is_free_ball else axis
            mark = _turned(_across(axis), axis, shown * t)
        return axis, mark, float(spin) / shown

    def draw(self, pen: Pen, now: Rows, color: str) -> float:
        """Draw it, and return how many times too slowly its stripes turn, or 0 if they are true."""
        (kind, sizes, _), key, centre = self.solid, f"body {self._name}", position(now, self._name)
        values = evaluate(self._system, self._expressions, now)
        if not sizes.any():  # it has no inertia, and so no size
            pen.ball(key, centre, 0.05 * pen.size, color)
            return 0.0
        if kind == "sphere" and isinstance(pen, Surveyor):  # which would take it for a cylinder, and lower the floor
            pen.ball(key, centre, sizes[0] / 2, color)
            return 0.0
        if kind == "box":
            x, _, z = axes = values[:9].reshape(3, 3)
            pen.box(key, centre, sizes[0] * x, sizes[2], sizes[1], color, z)
            corner = centre + (0.36 * sizes) @ axes  # one corner is marked, so that no two attitudes look alike
            pen.box(f"{key}: mark", corner, 0.3 * sizes[0] * x, 0.3 * sizes[2], 0.3 * sizes[1], MARK_COLOR, z)
            return 0.0
        axis, mark, slowing = self._stripes(values, now["t"], pen.fastest_spin)
        length, radius = sizes[2] * axis, sizes[0] / 2
        if kind == "rod":
            radius = max(radius, min(THINNEST_ROD * pen.size, 0.08 * sizes[2]))
            pen.rod(key, centre - length / 2, centre + 0.4 * length, radius, color)
            pen.rod(f"{key}: mark", centre + 0.4 * length, centre + length / 2, radius, MARK_COLOR)
            return 0.0
        base = centre - length * (0.25 if kind == "cone" else 0.5)
        pen.solid(key, _MESHES[kind], base, length, radius, color, mark)
        if kind == "ring":
            pen.spokes(f"{key}: spokes", centre, length / 4, 0.97 * radius, "steel", mark)
        return slowing
