"""Points whose hull holds everything that will be drawn, for the camera to frame."""

import itertools
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from physics.model import Array
from scenes.declare.picture.pen import UP, Pen

Profile = list[tuple[float, float]]  # points of a vertical half-plane, each a radius and a height (m)

_CORNERS = np.array(list(itertools.product((-1, 0, 1), repeat=3)))
_DIRECTIONS = _CORNERS[_CORNERS.any(axis=1)] / np.linalg.norm(_CORNERS[_CORNERS.any(axis=1)], axis=1, keepdims=True)


def revolved(profile: Profile) -> Array:
    """The outermost of the points that a profile sweeps about the vertical."""
    slopes = np.linspace(0, math.pi, 17)
    reaches = np.column_stack([np.sin(slopes), np.cos(slopes)]) @ np.transpose(profile)
    outermost = [profile[i] for i in sorted(set(reaches.argmax(axis=1).tolist()))]
    angles = np.linspace(0, math.tau, 20, endpoint=False)
    return np.array([(r * math.cos(a), r * math.sin(a), z) for r, z in outermost for a in angles])


UNIT_BALL = revolved(
    [(math.sin(tilt), math.cos(tilt)) for tilt in np.linspace(0, math.pi, 11)]
)  # points on a sphere of radius 1, n × 3


def around(centres: Array, radii: Array | float, finely: bool = False) -> Array:
    """The outermost points (n × 3) of balls with these centres. `finely` gives more points, which large balls need."""
    radii, directions = np.broadcast_to(radii, len(centres)), UNIT_BALL if finely else _DIRECTIONS
    outermost = (directions @ centres.T + radii).argmax(axis=1)
    return centres[outermost] + radii[outermost, None] * directions


class Surveyor(Pen):
    """A pen that draws nothing, and only notes how far the parts reach, as balls that hold them."""

    def __init__(self, size: float) -> None:
        self.size = size
        self._balls: list[tuple[float, ...]] = []

    def put(self, key: str, kind: str, points: Callable[[], Array] | None = None, **values: Any) -> None:
        if kind in ("floor", "grid"):
            return
        start, axis = np.array(values.get("pos") or values["origin"]), np.array(values.get("axis", (0, 0, 0)))
        _, height, depth = values.get("size", (0, 0, 0))
        if kind in ("ball", "bead"):
            ends, radius = [start], height / 2
        elif kind == "box" and not (
            axis[1:].any() or any(values["up"][:2])
        ):  # it is square to the room, so it is not turning
            ends, radius = list(start + _CORNERS * [axis[0], depth, height] / 2), 0
        elif kind == "box":
            ends, radius = [start - axis / 2, start + axis / 2], math.hypot(height, depth) / 2
        elif kind in ("arc", "turning arrow", "sphere", "globe") or kind.startswith("cage"):
            ends, radius = [start], height
        elif kind == "angle":
            first = np.array(values["up"])
            turns, second = np.linspace(0, values["sweep"], 9), np.cross(axis, first)
            ends, radius = [start + height * (math.cos(a) * first + math.sin(a) * second) for a in turns], 0
        elif kind in ("guide", "dimension"):
            ends, radius = list(np.array([start, start + axis]) + values.get("away", 0)), 0
        elif points:  # its height is the scale of its points across the axis
            curve = points()
            ends, radius = [start, start + axis * np.nanmax(curve[:, 0])], height * np.nanmax(abs(curve[:, 1:]))
        else:
            ends, radius = [start, start + axis], height / 2
        self._balls += [(*end, radius) for end in ends]

    @property
    def has_parts(self) -> bool:
        return bool(self._balls)

    def _include(self, points: Array) -> None:
        self._balls += [(*point, 0) for point in points.tolist() if math.isfinite(sum(point))]

    def path(self, key: str, points: Array, radius: float, color: str, is_mesh: bool = False) -> None:
        self._include(points.T)

    def hatching(self, key: str, a: Array, b: Array, across: Array, color: str) -> None:
        """It lies on a slab."""

    def slab(self, key: str, centre: Array, axis: Array, height: float, depth: float, color: str, up: Array) -> None:
        across = np.cross(axis, up)
        self._include(centre + _CORNERS @ [axis, height * up, depth * across / (math.hypot(*across) or 1)] / 2)

    def wedge(self, key: str, foot: Array, run: Array, height: float, width: float, color: str) -> None:
        side = np.cross(UP, run) * width / 2 / (math.hypot(*run) or 1)
        self._include(np.array([foot + one + k * side for one in (0, run, run + height * UP) for k in (-1, 1)]))

    def outline(self) -> Array:
        """The outermost points (n × 3) of all that has been drawn, with a small margin."""
        balls = np.array(self._balls or [(0, 0, 0, self.size)])
        return around(balls[:, :3], balls[:, 3] + 0.03 * self.size)
