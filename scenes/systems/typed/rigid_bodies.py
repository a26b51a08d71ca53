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
_MESHES = {"sphere": "striped ball", "ring": "striped tyre", "cylinder": "striped drum", "cone": "striped cone"}


class Solid(NamedTuple):
    """The shape in which a body is drawn. Its lengths are in metres."""

    kind: str  # "box", "rod", or a key of `_MESHES`
    sizes: Array  # a box's sides; or a round body's diameter twice, and then its length
    axis: Array  # a round body's axis of symmetry, along the body's own axes

    @property
    def reach(self) -> float:
        """Roughly how far it extends from its centre."""
        return 0.5 * float(self.sizes.max())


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
        self._mean_spin, self._greatest_spin = float(spins.mean()), float(abs(spins).max())

    def _axis_and_spin(self, values: Array) -> tuple[Array, Array]:
        """The axis of symmetry in the room, and the rate of turning about it (rad/s). A free ball has no one axis."""
        axis = np.tensordot(self.solid.axis, values[:9].reshape(3, 3, *values.shape[1:]), 1)
        omega = values[9:12]
        return axis, np.linalg.norm(omega, axis=0) if self._is_free_ball else (axis * omega).sum(axis=0)

    def _stripes(self, values: Array, t: float, fastest: float) -> tuple[Array, Array, float]:
        """The axis and a direction across it, for the stripes; and the spin (rad/s) that they would truly have.

        If that is too fast to follow, they turn more slowly in proportion, and so lag behind.
        """
        axis, spin = self._axis_and_spin(values)
        mark = _across(self.solid.axis) @ values[:9].reshape(3, 3)
        greatest = max(self._greatest_spin, abs(float(spin)))
        if greatest <= fastest:
            return axis, mark, greatest
        if self._has_spin_angle and self._body.last_turn:
            about = values[:9].reshape(3, 3)[self._body.last_turn[0]]
            return axis, _turned(mark, about, (fastest / greatest - 1) * values[12]), greatest
        if self._is_free_ball and spin > 0:
            axis = values[9:12] / spin
        return axis, _turned(_across(axis), axis, fastest / greatest * self._mean_spin * t), greatest

    def draw(self, pen: Pen, now: Rows, color: str) -> float:
        """Draw it, and return the spin (rad/s) that its stripes stand for, or 0 if it has none."""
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
        axis, mark, spin = self._stripes(values, now["t"], pen.fastest_spin)
        length, radius = sizes[2] * axis, sizes[0] / 2
        if kind == "rod":
            pen.rod(key, centre - length / 2, centre + 0.4 * length, radius, color)
            pen.rod(f"{key}: mark", centre + 0.4 * length, centre + length / 2, radius, MARK_COLOR)
            return 0.0
        base = centre - length * (0.25 if kind == "cone" else 0.5)
        pen.solid(key, _MESHES[kind], base, length, radius, color, mark)
        if kind == "ring":
            pen.spokes(f"{key}: spokes", centre, length / 4, 0.97 * radius, "steel", mark)
        return spin
