"""Draws a scene with VPython's objects.

A scene says what is there in each frame, on the physics' own axes. The pen makes an object the first time that it
hears its key, sends only what has changed, and hides what was not mentioned.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from physics.step import Array
from scenes.stage.adapter import Triple, set_extra, set_vector, vp
from scenes.stage.document import Page
from scenes.stage.theme import rgb

Vector = Array | Sequence[float]


def to_view(vector: Vector) -> Triple:
    """VPython's y is up."""
    x, y, z = vector.tolist() if isinstance(vector, np.ndarray) else vector
    return x, z, -y


def from_view(vector: Sequence[float]) -> Array:
    x, y, z = vector
    return np.array([x, -z, y], dtype=float)


def _across(axis: Triple) -> Triple:
    """Some direction at right angles to an axis: toward the class, unless the axis points there."""
    x, y, z = axis
    return (0, -z, y) if abs(z) > 9 * math.hypot(x, y) else (-x * z, -y * z, x * x + y * y)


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


@dataclass
class _Drawn:
    shape: Any
    values: dict[str, Any] = field(default_factory=dict)


class Pen:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._drawn: dict[tuple[str, str], _Drawn] = {}
        self._visible: set[tuple[str, str]] = set()
        self._mentioned: set[tuple[str, str]] = set()
        self._theme, self._size, self._frame_time = "dark", 1.0, 0.0

    def begin(self, theme: str, size: float, frame_time: float) -> None:
        """`size` is the scene's typical length (m), and `frame_time` the simulated time between frames (s)."""
        self._theme, self._size, self._frame_time = theme, size, frame_time
        self._mentioned = set()

    def end(self) -> None:
        for key in self._visible - self._mentioned:
            self._drawn[key].shape.visible = False
        self._visible &= self._mentioned

    def blur(self, spin: float) -> float:
        """How far markings must fade, from 0 to 1. They repeat every 2.1 rad, so at 1.05 rad a frame they reverse."""
        return round(min(max((abs(spin) * self._frame_time - 0.3) / 0.5, 0), 1), 1)

    def _put(self, name: str, kind: str, make: Callable[[], Any], **values: Any) -> None:
        key = name, kind
        if key not in self._drawn:
            self._drawn[key] = _Drawn(make())
            set_extra(self._drawn[key].shape, "part", [name, kind])
        elif key not in self._visible:
            self._drawn[key].shape.visible = True
        self._visible.add(key)
        self._mentioned.add(key)
        drawn = self._drawn[key]
        for attribute, value in values.items():
            if drawn.values.get(attribute) == value:
                continue
            if not isinstance(value, tuple):
                set_extra(drawn.shape, attribute, value)
            elif math.isfinite(sum(value)):
                set_vector(drawn.shape, attribute, value)
            else:
                raise ArithmeticError(f"the {attribute} of the {name} is not a finite number")
            drawn.values[attribute] = value

    def _mesh(
        self, key: str, mesh: str, pos: Triple, axis: Triple, up: Triple | None, girth: Sequence[float], color: Triple
    ) -> None:
        if length := math.hypot(*axis):
            make = {"ball": vp.sphere, "box": vp.box, "cone": vp.cone}.get(mesh, vp.cylinder)
            self._put(key, mesh, make, pos=pos, axis=axis, up=up or _across(axis), size=(length, *girth), color=color)

    def solid(
        self,
        key: str,
        shape: str,
        pos: Vector,
        axis: Vector,
        radius: float,
        color: str,
        up: Vector | None = None,
        depth: float | None = None,
    ) -> None:
        """A "rod", "cone", "taper" or "rim" from its base, or a "box" or "ball" about its centre."""
        girth, upward = (2 * radius, depth or 2 * radius), None if up is None else to_view(up)
        self._mesh(key, shape, to_view(pos), to_view(axis), upward, girth, rgb(self._theme, color))

    def striped(
        self,
        key: str,
        shape: str,
        base: Vector,
        axis: Vector,
        radius: float,
        mark: Vector,
        colors: tuple[str, str],
        blur: float = 0,
    ) -> None:
        """A "cylinder", "cone", "globe" or "tyre" in six sectors that turn with `mark`, and blur into one."""
        pose = to_view(base), to_view(axis), to_view(mark), (2 * radius, 2 * radius)
        first, second = (rgb(self._theme, color) for color in colors)
        for half, share in enumerate((0.4 * blur, 1 - 0.6 * blur)):
            red, green, blue = (a + share * (b - a) for a, b in zip(first, second, strict=True))
            self._mesh(key, f"{shape} {half}", *pose, (red, green, blue))

    def rod(self, key: str, a: Array, b: Array, radius: float, color: str) -> None:
        self.solid(key, "rod", a, b - a, radius, color)

    def ball(self, key: str, centre: Vector, radius: float, color: str) -> None:
        self.solid(key, "ball", centre, (2 * radius, 0, 0), radius, color)

    def label(self, key: str, at: Vector, text: str, color: str, away: Vector | None = None) -> None:
        """The text goes beside the point: above it, or on the side toward which `away` points."""
        side = [0, 0, 0] if away is None else list(to_view(away))
        self._put(key, "label", vp.label, pos=to_view(at), text=text, color=rgb(self._theme, color), away=side)

    def arrow(self, label: str, at: Array, vector: Array, color: str) -> None:
        length = math.hypot(*vector)
        if length < 0.01 * self._size:
            return
        head = min(0.13 * self._size, 0.6 * length)
        neck = at + vector * (1 - head / length)
        self.rod(f"{label} shaft", at, neck, 0.14 * head, color)
        self.solid(f"{label} head", "cone", neck, vector * (head / length), 0.36 * head, color)
        self.label(label, at + vector, label, color, vector)

    def _curve(
        self, key: str, kind: str, pose: tuple[Triple, Triple, Triple], scale: float, wire: float, color: str
    ) -> None:
        """The points in the feed named `kind`, stretched along the axis and scaled across it."""
        origin, axis, up = pose
        size, ink = (math.hypot(*axis), scale, scale), rgb(self._theme, color)
        self._put(key, kind, vp.curve, origin=origin, axis=axis, up=up, size=size, radius=wire, color=ink)

    def _shape(self, key: str, kind: str, points: Callable[[], Array]) -> str:
        if (key, kind) not in self._drawn:
            self._page.fill(kind, points())
        return kind

    def line(self, key: str, a: Array, b: Array, radius: float, color: str) -> None:
        """Unlike a thin rod, it is never less than a pixel wide."""
        axis, kind = to_view(b - a), self._shape(key, "line", lambda: np.array([[0.0, 0, 0], [1, 0, 0]]))
        if any(axis):
            self._curve(key, kind, (to_view(a), axis, _across(axis)), 1, radius, color)

    def coil(
        self,
        key: str,
        a: Array,
        b: Array,
        radius: float,
        turns: int,
        wire: float,
        color: str,
        direction: Vector = (1, 0, 0),
    ) -> None:
        """A spring. `direction` is where it points at zero length."""
        axis = to_view(b - a)
        if math.hypot(*axis) < 1e-6 * radius:
            axis = to_view(np.multiply(direction, 1e-6 * radius))
        x, y, z = axis
        up = (0.0, 1.0, 0.0) if y == 0 and z else _across(axis)  # a coil that turns in a plane must not twist
        kind = self._shape(key, f"coil {turns}", lambda: _helix(turns))
        self._curve(key, kind, (to_view(a), (x, y, z), up), radius, wire, color)

    def circle(self, key: str, centre: Vector, normal: Vector, radius: float, color: str) -> None:
        axis, kind = to_view(normal), self._shape(key, "circle", lambda: _arc(math.pi))
        self._curve(key, kind, (to_view(centre), axis, _across(axis)), radius, 0.004 * self._size, color)

    def arc(self, key: str, centre: Vector, radius: float, half_angle: float, color: str) -> None:
        """In the plane that faces the class, about straight down."""
        kind = self._shape(key, f"arc {half_angle}", lambda: _arc(half_angle))
        self._curve(key, kind, (to_view(centre), (0, 0, 1), (0, -1, 0)), radius, 0.003 * self._size, color)

    def trail(self, feed: str, turn: float, color: str) -> None:
        """A feed's points, turned about the vertical by so many radians."""
        pose = (0, 0, 0), to_view((math.cos(turn), math.sin(turn), 0)), (0, 1, 0)
        self._curve(feed, feed, pose, 1, (0.006 if color == "ghost" else 0.009) * self._size, color)
