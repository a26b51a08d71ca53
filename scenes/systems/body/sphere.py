"""The sphere of L in the body's frame, with its family of orbits. It stands still beside the body."""

import math
from functools import cached_property

import numpy as np

from physics.body import Body
from physics.body.launches import polhode, separatrix, starting_at
from physics.body.theory import axes_by_moment, symmetry_axis
from physics.model import Array
from scenes.declare import Pen, Placing
from scenes.declare.picture.drawing import on_sphere
from scenes.declare.picture.lines import joined
from scenes.systems.body.solids import AXIS_COLORS, SUBSCRIPTS

ORBIT_FRACTIONS = 0.14, 0.3, 0.48, 0.7  # how far each orbit is along the direction from an axis to the separatrix
SNAP = 0.025  # rad; a click so near to the separatrix is on it
AXIS_LENGTH = 1.2  # in radii of the sphere


class MomentumSphere:
    """The sphere on which L moves as seen from the body, with the orbits that it could follow."""

    def __init__(self, body: Body, centre: Array, radius: float) -> None:
        self._body, self.radius = body, radius
        self.placing = Placing(centre, np.eye(3))
        self._is_free = not body.torque and body.momentum.any()

    @cached_property
    def _orbits(self) -> dict[int, Array]:
        """For each axis, the orbits that go round it. For the middle axis it is the separatrix."""
        body, (least, middle, greatest) = self._body, axes_by_moment(self._body)
        if body.torque or math.isclose(body.moments[least], body.moments[greatest], rel_tol=1e-13):
            return {}
        symmetric = symmetry_axis(body)
        curves = {}
        for axis in (least, greatest) if symmetric is None else (symmetric,):
            orbits = [polhode(body, axis, fraction, 49) for fraction in ORBIT_FRACTIONS]
            curves[axis] = joined([*orbits, *(-points for points in orbits)])
        angles = np.linspace(0, math.tau, 73)
        circles = [
            np.outer(np.eye(3)[middle], np.cos(angles)) + np.outer(direction, np.sin(angles))
            for direction in self._separatrix_directions
        ]
        return curves | {middle: joined(circles)}

    @property
    def _separatrix_directions(self) -> list[Array]:
        """Two unit vectors, each of which spans one of the separatrix's planes with the middle axis."""
        direction = separatrix(self._body)
        return [direction, np.where(np.arange(3) == axes_by_moment(self._body)[0], -direction, direction)]

    def draw(self, pen: Pen, momentum: Array) -> None:
        """Draw the sphere, with a dot for this angular momentum on the body's axes."""
        centre, radius, middle = self.placing.origin, self.radius, axes_by_moment(self._body)[1]
        pen.globe("sphere of L", centre, radius)
        for k, points in self._orbits.items():
            is_separatrix = k == middle and symmetry_axis(self._body) is None
            pen.cage(f"orbits {k}", points, self.placing, radius, AXIS_COLORS[k], bold=is_separatrix)
        for axis, color, number in zip(np.eye(3), AXIS_COLORS, SUBSCRIPTS, strict=True):
            pen.guide(f"L{number}", centre + radius * axis, centre + AXIS_LENGTH * radius * axis, color)
            pen.label(f"L{number}", centre + AXIS_LENGTH * radius * axis, f"L{number}", color, axis)
        if size := math.hypot(*momentum):
            tip = centre + radius * momentum / size
            pen.guide("L in the body", centre, tip, "teal")
            pen.ball("L in the body", tip, 0.06 * radius, "teal")

    def clicked(self, eye: Array, ray: Array) -> dict[str, float]:
        """The initial conditions that start L where a line of sight meets the sphere, if it does."""
        eye = (eye - self.placing.origin) / self.radius
        if not self._is_free or np.linalg.norm(np.cross(eye, ray)) > 1:
            return {}
        direction = on_sphere(eye, ray, 1, near=-ray)
        if symmetry_axis(self._body) is None:
            normals = [np.cross(one, np.eye(3)[axes_by_moment(self._body)[1]]) for one in self._separatrix_directions]
            normal = min(normals, key=lambda normal: abs(normal @ direction))
            if abs(off := normal @ direction) < SNAP:
                direction = direction - off * normal
        return starting_at(self._body, direction)
