"""The shapes that a drawing is made of, on the physics' own axes: metres, with z up and y away from the class.

A drawing says what is there in each frame, and names each part by a key. A subclass decides what becomes of the parts.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from physics.model import Array
from scenes.declare.palette import Rgb, rgb

Vector = Array | Sequence[float]
Triple = tuple[float, float, float]

UP = np.array([0.0, 0.0, 1.0])
ORIGIN = np.zeros(3)


class Stripes(NamedTuple):
    """Six sectors in two colours, which turn with `mark`."""

    colors: tuple[str, str]
    mark: Vector
    blur: float = 0.0  # at 1 the colours have run into one


def _triple(vector: Vector) -> Triple:
    x, y, z = vector.tolist() if isinstance(vector, np.ndarray) else vector
    return x, y, z


def _between(a: Vector, b: Vector) -> Triple:
    (ax, ay, az), (bx, by, bz) = _triple(a), _triple(b)
    return bx - ax, by - ay, bz - az


def _across(axis: Triple) -> Triple:
    """Some direction at right angles to an axis: toward the class, unless the axis points there."""
    x, y, z = axis
    length = math.hypot(x, y, z)
    x, y, z = x / length, y / length, z / length
    return (0, -z, y) if abs(y) > 9 * math.hypot(x, z) else (x * y, -x * x - z * z, z * y)


def _helix(turns: int) -> Array:
    """A spring of length and radius 1 along x, with a straight lead at each end."""
    angle = np.linspace(0, turns * math.tau, 24 * turns + 1)
    radius = np.sin(np.minimum(np.minimum(angle, angle[-1] - angle) / 2, math.pi / 2))
    coil = np.column_stack([0.06 + 0.88 * angle / angle[-1], radius * np.cos(angle), radius * np.sin(angle)])
    return np.vstack([[0, 0, 0], coil, [1, 0, 0]])


def _arc(half_angle: float) -> Array:
    """Part of a circle of radius 1 around x, centred on y."""
    angle = np.linspace(-half_angle, half_angle, 8 + round(28 * half_angle))
    return np.column_stack([0 * angle, np.cos(angle), np.sin(angle)])


def _segment() -> Array:
    return np.array([[0.0, 0, 0], [1, 0, 0]])


class Pen(ABC):
    theme = "dark"
    size = 1.0  # m: the drawing's typical length
    frame_time = 0.0  # s of the motion between frames

    @abstractmethod
    def put(self, key: str, kind: str, points: Callable[[], Array] | None = None, **values: Any) -> None:
        """One part. A curve has an `origin`, and `points` along its axis, its up and the third direction."""

    def blur(self, spin: float) -> float:
        """How far markings must fade, from 0 to 1. They repeat every 2.1 rad, so at 1.05 rad a frame they reverse."""
        return round(min(max((abs(spin) * self.frame_time - 0.3) / 0.5, 0), 1), 1)

    # Solids

    def _mesh(
        self, key: str, shape: str, pos: Vector, axis: Triple, up: Vector | None, girth: Sequence[float], color: Rgb
    ) -> None:
        if length := math.hypot(*axis):
            upward = _across(axis) if up is None else _triple(up)
            self.put(key, shape, pos=_triple(pos), axis=axis, up=upward, size=(length, *girth), color=color)

    def solid(self, key: str, shape: str, base: Vector, axis: Vector, radius: float, color: str) -> None:
        """A "rod", "cone", "taper" or "rim"."""
        self._mesh(key, shape, base, _triple(axis), None, (2 * radius, 2 * radius), rgb(self.theme, color))

    def striped(self, key: str, shape: str, base: Vector, axis: Vector, radius: float, stripes: Stripes) -> None:
        """A "cylinder", "cone", "globe" or "tyre"."""
        first, second = (rgb(self.theme, color) for color in stripes.colors)
        for half, share in enumerate((0.4 * stripes.blur, 1 - 0.6 * stripes.blur)):
            red, green, blue = (a + share * (b - a) for a, b in zip(first, second, strict=True))
            girth = 2 * radius, 2 * radius
            self._mesh(key, f"{shape} {half}", base, _triple(axis), stripes.mark, girth, (red, green, blue))

    def rod(self, key: str, a: Vector, b: Vector, radius: float, color: str) -> None:
        self.solid(key, "rod", a, _between(a, b), radius, color)

    def ball(self, key: str, centre: Vector, radius: float, color: str) -> None:
        self.solid(key, "ball", centre, (2 * radius, 0, 0), radius, color)

    def box(self, key: str, centre: Vector, axis: Vector, height: float, depth: float, color: str) -> None:
        """`axis` is its length, and is level."""
        self._mesh(key, "box", centre, _triple(axis), UP, (height, depth), rgb(self.theme, color))

    def arrow(self, label: str, at: Vector, vector: Vector, color: str) -> None:
        at, vector, length = np.asarray(at), np.asarray(vector), math.hypot(*vector)
        if length < 0.01 * self.size:
            return
        head = min(0.13 * self.size, 0.6 * length)
        neck = at + vector * (1 - head / length)
        self.rod(f"{label} shaft", at, neck, 0.14 * head, color)
        self.solid(f"{label} head", "cone", neck, vector * (head / length), 0.36 * head, color)
        self.label(label, at + vector, label, color, vector)

    def label(self, key: str, at: Vector, text: str, color: str, away: Vector = ORIGIN) -> None:
        """The text goes beside the point: above it, or on the side toward which `away` points."""
        self.put(key, "label", pos=_triple(at), text=text, color=rgb(self.theme, color), away=_triple(away))

    # Curves. Unlike thin rods, they are never less than a pixel wide.

    def _curve(
        self,
        key: str,
        kind: str,
        points: Callable[[], Array] | None,
        pose: tuple[Vector, Triple, Triple],
        scale: float,
        wire: float,
        color: str,
    ) -> None:
        """The points are stretched along the pose's axis, and scaled across it."""
        origin, axis, up = pose
        size, ink = (math.hypot(*axis), scale, scale), rgb(self.theme, color)
        self.put(key, kind, points, origin=_triple(origin), axis=axis, up=up, size=size, radius=wire, color=ink)

    def line(self, key: str, a: Vector, b: Vector, radius: float, color: str) -> None:
        if any(axis := _between(a, b)):
            self._curve(key, "line", _segment, (a, axis, _across(axis)), 1, radius, color)

    def coil(
        self,
        key: str,
        a: Vector,
        b: Vector,
        radius: float,
        turns: int,
        wire: float,
        color: str,
        direction: Vector = (1, 0, 0),
    ) -> None:
        """A spring. `direction` is where it points at zero length."""
        axis = _between(a, b)
        if math.hypot(*axis) < 1e-6 * radius:
            axis = _triple(np.multiply(direction, 1e-6 * radius))
        _, y, z = axis
        up = _triple(UP) if z == 0 and y else _across(axis)  # a coil that turns in a plane must not twist
        self._curve(key, f"coil {turns}", lambda: _helix(turns), (a, axis, up), radius, wire, color)

    def circle(self, key: str, centre: Vector, normal: Vector, radius: float, color: str) -> None:
        pose = centre, _triple(normal), _across(_triple(normal))
        self._curve(key, "circle", lambda: _arc(math.pi), pose, radius, 0.004 * self.size, color)

    def arc(self, key: str, centre: Vector, radius: float, half_angle: float, color: str) -> None:
        """In the plane that faces the class, about straight down."""
        pose = centre, (0, -1, 0), (0, 0, -1)
        self._curve(key, f"arc {half_angle}", lambda: _arc(half_angle), pose, radius, 0.003 * self.size, color)

    def trail(self, feed: str, turn: float, color: str) -> None:
        """A feed's points, turned about the vertical by so many radians."""
        pose = ORIGIN, (math.cos(turn), math.sin(turn), 0), _triple(UP)
        self._curve(feed, feed, None, pose, 1, (0.006 if color == "ghost" else 0.009) * self.size, color)
