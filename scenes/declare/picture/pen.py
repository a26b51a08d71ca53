"""The shapes that a drawing is made of, on the physics' own axes: metres, with z up and y away from the class.

A drawing says what is there in each frame, and names each part by a key. A subclass decides what becomes of the parts.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from physics.model import Array
from scenes.declare.line_styles import LineStyle, Marker, line_style
from scenes.declare.palette import rgb

Vector = Array | Sequence[float]
Triple = tuple[float, float, float]

UP = np.array([0.0, 0.0, 1.0])
ORIGIN = np.zeros(3)


class Placing(NamedTuple):
    """Where something rigid is, and how it is turned."""

    origin: Array
    axes: Array  # its own three axes, as the columns of a matrix


def turned(angle: float) -> Placing:
    """The placing of something that has turned about the vertical by this angle (rad)."""
    cos, sin = math.cos(angle), math.sin(angle)
    return Placing(ORIGIN, np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]]))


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
    angle = np.linspace(0, turns * math.tau, 20 * turns + 1)
    radius = np.sin(np.minimum(np.minimum(angle, angle[-1] - angle) / 2, math.pi / 2))
    coil = np.column_stack([0.06 + 0.88 * angle / angle[-1], radius * np.cos(angle), radius * np.sin(angle)])
    return np.vstack([[0, 0, 0], coil, [1, 0, 0]])


def _spokes() -> Array:
    """Six pairs of spokes, from the two ends of a hub that runs from −1 to 1 along x, to a rim of radius 1."""

    def point(x: float, radius: float, angle: float) -> Triple:
        return x, radius * math.cos(angle), radius * math.sin(angle)

    points = []
    for angle in np.linspace(0, math.tau, 6, endpoint=False):
        for side in (-1, 1):
            points += [point(side, 0.07, angle + side * 0.9), point(0, 1, angle + side * 0.11), (math.nan,) * 3]
    return np.array(points)


def _segment() -> Array:
    return np.array([[0.0, 0, 0], [1, 0, 0]])


def _strokes(count: int) -> Array:
    """Slanting strokes that fill the strip from 0 to 1 along x and along y."""
    starts = np.arange(count) / count
    return np.array([point for x in starts for point in ((x, 0, 0), (x + 1 / count, 1, 0), (math.nan,) * 3)])


class Pen(ABC):
    """What a drawing draws with. Every shape comes down to calls of `put`."""

    theme = "dark"
    size = 1.0  # the drawing's typical length (m)
    fastest_spin = math.inf  # the eye could not follow markings that turned faster than this (rad/s)

    @abstractmethod
    def put(self, key: str, kind: str, points: Callable[[], Array] | None = None, **values: Any) -> None:
        """Take one part. A curve has an `origin`, and `points` whose coordinates are along `axis`, `up` and across."""

    def slowed(self, spin: float, shown: float = 0) -> None:  # noqa: B027
        """Say that markings which should turn at `spin` (rad/s) are held to `shown`, or else to `fastest_spin`."""

    def reshape(self, kind: str, points: Array) -> None:  # noqa: B027
        """Give all the curves of one kind these points (3 × n)."""

    def cloud(self, dots: Sequence[Array], links: Sequence[tuple[Array, Array]] = ()) -> None:  # noqa: B027
        """Draw dots, and lines between pairs of ends. Each array (3 × n) has a point for every copy in the cloud."""

    # Solids. Those that are part of a body cast shadows, if there is a floor.

    def mesh(
        self, key: str, shape: str, pos: Vector, axis: Vector, up: Vector | None, widths: Sequence[float], color: str
    ) -> None:
        """A shape from `page/vpython/meshes.js`. `widths` are its size along `up`, and across both that and `axis`."""
        if length := math.hypot(*(axis := _triple(axis))):
            upward, ink = _across(axis) if up is None else _triple(up), rgb(self.theme, color)
            self.put(key, shape, pos=_triple(pos), axis=axis, up=upward, size=(length, *widths), color=ink)

    def solid(
        self, key: str, shape: str, base: Vector, axis: Vector, radius: float, color: str, mark: Vector | None = None
    ) -> None:
        """A solid of revolution from `page/vpython/meshes.js`. Its stripes, if it has any, turn with `mark`."""
        self.mesh(key, shape, base, axis, mark, (2 * radius, 2 * radius), color)

    def rod(self, key: str, a: Vector, b: Vector, radius: float, color: str) -> None:
        self.solid(key, "rod", a, _between(a, b), radius, color)

    def ball(self, key: str, centre: Vector, radius: float, color: str) -> None:
        self.solid(key, "ball" if radius > 0.05 * self.size else "bead", centre, (2 * radius, 0, 0), radius, color)

    def box(
        self, key: str, centre: Vector, axis: Vector, height: float, depth: float, color: str, up: Vector = UP
    ) -> None:
        """A box whose length is the vector `axis`, which must be at right angles to `up`."""
        self.mesh(key, "box", centre, axis, up, (height, depth), color)

    def wedge(self, key: str, foot: Array, run: Array, height: float, width: float, color: str) -> None:
        """A wedge whose top rises from the point `foot`, along the level vector `run`, to this height."""
        self.mesh(key, "wedge", foot + height / 2 * UP, run, UP, (height, width), color)

    def slab(self, key: str, centre: Array, axis: Array, height: float, depth: float, color: str, up: Array) -> None:
        """A box that is scenery, and so need not be framed for every way in which it might turn."""
        self.box(key, centre, axis, height, depth, color, up)

    def arrow(
        self, label: str, at: Vector, vector: Vector, color: str, key: str = "", weight: float = 1, heads: int = 1
    ) -> None:
        """An arrow with a label at its head. It needs a key only if another has the same label.

        `weight` multiplies its thickness, so that one arrow can pass through another that is parallel to it. The number
        of `heads` tells kinds of arrow apart where they are too many to label.
        """
        key = key or label
        at, vector, length = np.asarray(at), np.asarray(vector), math.hypot(*vector)
        if length < 0.01 * self.size:
            return
        head = min(0.14 * self.size, 0.6 * length / (0.6 + 0.4 * heads))
        neck = at + vector * (1 - head / length)
        self.solid(f"{key} shaft", "shaft", at, neck - at, 0.15 * weight * head, color)
        self.solid(f"{key} head", "head", neck, vector * (head / length), 0.36 * weight * head, color)
        for k in range(1, heads):
            step = vector * (head / length)
            self.solid(f"{key} head {k}", "head", neck - 0.65 * k * step, step, 0.36 * weight * head, color)
        if label:
            self.label(key, at + vector, label, color, vector, clear=0.36 * head)

    def label(self, key: str, at: Vector, text: str, color: str, away: Vector = ORIGIN, clear: float = 0) -> None:
        """The text goes beside the point: above it, or on the side toward which `away` points.

        With `clear`, `away` is an arrow that ends at the point, and all labels keep so far from it (m).
        """
        ink = rgb(self.theme, color)
        self.put(key, "label", pos=_triple(at), text=text, color=ink, away=_triple(away), clear=clear)

    # Curves. Unlike thin rods, they are never less than a pixel wide. Only a wire is part of a body.

    def _curve(
        self,
        key: str,
        kind: str,
        points: Callable[[], Array] | None,
        pose: tuple[Vector, Triple, Triple],
        scale: float,
        thickness: float,
        color: str,
        **more: Any,
    ) -> None:
        """Put a curve. `pose` is its origin, axis and up; its points are stretched along the axis and scaled across."""
        origin, axis, up = pose
        size, ink = (math.hypot(*axis), scale, scale), rgb(self.theme, color)
        self.put(
            key, kind, points, origin=_triple(origin), axis=axis, up=up, size=size, radius=thickness, color=ink, **more
        )

    def line(self, key: str, a: Vector, b: Vector, radius: float, color: str) -> None:
        if any(axis := _between(a, b)):
            self._curve(key, "wire", _segment, (a, axis, _across(axis)), 1, radius, color)

    def coil(self, key: str, a: Vector, b: Vector, radius: float, turns: int, wire: float, color: str) -> None:
        """A spring. `radius` is that of the coil, and `wire` that of its wire."""
        _, y, z = axis = _between(a, b)
        if any(axis):
            up = _triple(UP) if z == 0 and y else _across(axis)  # a coil that turns in a plane must not twist
            self._curve(key, f"wire coil {turns}", lambda: _helix(turns), (a, axis, up), radius, wire, color)

    def spokes(self, key: str, centre: Vector, half_hub: Vector, radius: float, color: str, mark: Vector) -> None:
        """The spokes of a wheel, which turn with `mark`."""
        pose = centre, _triple(half_hub), _triple(mark)
        self._curve(key, "wire spokes", _spokes, pose, radius, 0.008 * radius, color)

    def guide(self, key: str, a: Vector, b: Vector, color: str) -> None:
        """A fine line that explains something, and is no part of a body."""
        if any(axis := _between(a, b)):
            self._curve(key, "guide", None, (a, axis, _across(axis)), 1, 0.003 * self.size, color)

    def flat_arrow(
        self,
        key: str,
        label: str,
        at: Array,
        vector: Array,
        color: str,
        weight: float = 1,
        marker: Marker | None = None,
    ) -> None:
        """An arrow as on a blackboard, which no solid hides. It can start inside a body, as a weight does.

        A `marker` on its shaft tells kinds of arrow apart where they are too many to label.
        """
        if math.hypot(*(axis := _triple(vector))) > 1e-3 * self.size:
            thickness = 0.012 * weight * self.size
            pose, corners = (at, axis, _across(axis)), None if marker is None else list(marker)
            self._curve(key, "flat arrow", None, pose, thickness, thickness, color, marker=corners)
            if label:
                self.label(key, at + vector, label, color, vector, clear=2 * thickness)

    def arc(
        self, key: str, centre: Vector, normal: Vector, start: Vector, angle: float, color: str, arrow: bool = False
    ) -> None:
        """An arc from centre + `start`, counterclockwise about `normal` through `angle` (rad)."""
        if (radius := math.hypot(*start)) and angle:
            kind, wire = ("turning arrow", 0.013) if arrow else ("arc", 0.003)
            pose = centre, _triple(normal), _triple(start)
            self._curve(key, kind, None, pose, radius, wire * self.size, color, sweep=angle)

    def hatching(self, key: str, a: Array, b: Array, across: Array, color: str) -> None:
        """Slanting strokes on the strip that runs from a to b, and extends by the vector `across`."""
        width = math.hypot(*across)
        count = min(max(round(math.dist(a, b) / width), 1), 60)
        pose = a, _between(a, b), _triple(across)
        self._curve(key, f"mesh strokes {count}", lambda: _strokes(count), pose, width, 0.003 * self.size, color)

    def path(self, key: str, points: Array, radius: float, color: str, is_mesh: bool = False) -> None:
        """A wire through points (3 × n), with a gap at any NaN. A mesh's lines are fine, and recede behind."""
        kind = f"{'mesh' if is_mesh else 'wire'} of {key}"
        self.reshape(kind, points)
        self._curve(key, kind, None, (ORIGIN, (1, 0, 0), _triple(UP)), 1, radius, color)

    def cage(
        self, key: str, points: Array, at: Placing, radius: float, color: str, bold: bool = False, swept: bool = False
    ) -> None:
        """Fine lines on something that can be seen through. The points (3 × n) are in units of its radius.

        With `swept`, the cone between them and its origin is shaded.
        """
        self.reshape(f"cage of {key}", points)
        pose = at.origin, _triple(radius * at.axes[:, 0]), _triple(at.axes[:, 2])
        thickness = (0.008 if bold else 0.003) * self.size
        self._curve(key, f"cage of {key}", None, pose, radius, thickness, color, swept=swept)

    def trail(
        self, feed: str, at: Placing, color: str, swept: bool = False, weight: float = 1, style: LineStyle | None = None
    ) -> None:
        """The curve through the points of a feed, which are marked on whatever is at this placing."""
        pose = at.origin, _triple(at.axes[:, 0]), _triple(at.axes[:, 2])
        dashes, _, is_thin = style or line_style(0)
        thickness = (0.0035 if is_thin else 0.009) * weight * self.size
        self._curve(feed, feed, None, pose, 1, thickness, color, swept=swept, dashes=list(dashes), thin=is_thin)

    # Marks, as on a blackboard

    def dimension(self, key: str, label: str, a: Vector, b: Vector, offset: Vector, color: str) -> None:
        """A dimension line for the distance from a to b, moved off them by the vector `offset`."""
        a, b, offset = np.asarray(a), np.asarray(b), np.asarray(offset)
        if math.hypot(*(axis := _between(a, b))) > 1e-6 * self.size:
            across = _across(axis)
            self._curve(key, "dimension", None, (a, axis, across), 1, 0, color, away=_triple(offset))
            side = offset if offset.any() else np.cross(axis, across)
            self.label(key, (a + b) / 2 + offset, label, color, side / math.hypot(*side))

    def angle(
        self,
        key: str,
        label: str,
        centre: Vector,
        start: Vector,
        end: Vector,
        radius: float,
        color: str,
        axis: Vector | None = None,
    ) -> None:
        """An arc from the direction `start` to `end`: the shorter way round, or else counterclockwise about `axis`."""
        centre, start, end = np.asarray(centre), np.asarray(start), np.asarray(end)
        normal = np.cross(start, end) if axis is None else np.asarray(axis)
        if not (start.any() and radius):
            return
        normal = normal if normal.any() else np.array(_across(_triple(start)))
        normal = normal / math.hypot(*normal)
        first = start - normal * (start @ normal)
        if first.any():
            first /= math.hypot(*first)
            second = np.cross(normal, first)
            sweep = (math.atan2(end @ second, end @ first) + 1e-9) % math.tau
            pose = centre, _triple(normal), _triple(first)
            self._curve(key, "angle", None, pose, radius, 0, color, sweep=sweep)
            middle = math.cos(sweep / 2) * first + math.sin(sweep / 2) * second
            self.label(key, centre + radius * middle, label, color, middle)

    # Cues to depth

    def floor(self, height: float, radius: float, shade: float = 0, shift: Vector | None = None) -> None:
        """A grid that fades toward its edge, with the shadows of a light overhead.

        `shade` is a fixed shadow's radius. `shift` slides the grid, under a view that follows something.
        """
        pose = (0, 0, height), (1, 0, 0), (0, 0, 1)
        self._curve("floor", "floor", None, pose, radius, shade, "edge", bare=shift is not None)
        if shift is not None:
            self._curve("floor", "grid", None, pose, radius, 0, "edge", away=_triple(shift))

    def drop_line(self, key: str, point: Vector, floor: float, color: str) -> None:
        """A fine line from a point down to a ring on the floor."""
        foot = (*_triple(point)[:2], floor)
        self.guide(key, point, foot, color)
        self.arc(key, foot, UP, (0.04 * self.size, 0, 0), math.tau, color)

    def sphere(self, key: str, centre: Vector, radius: float) -> None:
        """A sphere of fine lines, which can be seen through."""
        self._curve(key, "sphere", None, (centre, (1, 0, 0), (0, 0, 1)), radius, 0, "muted")

    def globe(self, key: str, centre: Vector, radius: float) -> None:
        """A plain sphere that stays behind everything, as a background for a cage."""
        self._curve(key, "globe", None, (centre, (1, 0, 0), (0, 0, 1)), radius, 0, "muted")
