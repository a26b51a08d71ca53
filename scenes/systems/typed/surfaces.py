"""Draws the floors, slopes, walls, domes and bowls that the gaps of a typed system's contacts describe.

A gap says only where a mass is when it touches. Each surface is therefore set back until it just touches that mass as
it is drawn, and a plane is made as large as the motion needs.
"""

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from physics.model import Array, Rows
from physics.typed import Typed
from physics.typed.interface import ContactPoint, Curvature, contact_points, curvature, position, profile
from scenes.declare import UP, Pen
from scenes.declare.picture.drawing import moments_at
from scenes.declare.picture.lines import ball_of_lines, circle
from scenes.declare.picture.outline import around
from scenes.declare.picture.pen import Placing
from scenes.declare.timing import pilot
from scenes.systems.typed.contacts import points_at_start
from scenes.systems.typed.depths import Depths
from scenes.systems.typed.shapes import AWAY

COLOR, LINE_COLOR = "stone", "smoke"
# These are fractions of the drawing's size.
THICKNESS = 0.045  # of a slab
WIRE = 0.012  # the radius of the wire that shows a loop or a track
MARGIN = 0.12  # by which a slab extends beyond the motion
LEAST_WIDTH = 0.55
SAME = 1e-5  # two surfaces that are closer than this are one
LOOKS = 0.13, 0.37, 0.71, 0.97  # the shares of the pilot run at which a surface is looked at, to see if it moves


class Surface(NamedTuple):
    """One surface at one moment."""

    radius: float  # as in `Curvature`
    point: Array  # a point on a plane, or the centre of anything else
    direction: Array | None  # a plane's normal, or a circle's axis

    @property
    def axes(self) -> Array:
        """Two directions across the `direction`, of which the second points away from the class if it can; then it."""
        own = UP if self.direction is None else self.direction
        second = AWAY if abs(own @ AWAY) < 0.9 else UP
        second = second - own * (second @ own)
        second /= np.linalg.norm(second)
        return np.array([np.cross(second, own), second, own])

    def is_same(self, other: "Surface", size: float) -> bool:
        if not math.isclose(self.radius, other.radius, abs_tol=SAME * size):
            return False
        if self.radius < math.inf:
            return bool(math.dist(self.point, other.point) < SAME * size)
        normal = self.axes[2]
        return bool(math.dist(normal, other.axes[2]) < SAME and abs((self.point - other.point) @ normal) < SAME * size)


def _touched(point: ContactPoint, depths: Depths) -> Array:
    """Where the mass touches, as it is drawn."""
    return point.at if point.is_on_surface else depths.on_surface(point.mass, point.at, point.normal, point.moment)


def _surface(shape: Curvature, point: ContactPoint, depths: Depths) -> Surface:
    if shape.radius == math.inf:
        return Surface(math.inf, _touched(point, depths), point.normal)
    centre = point.at - shape.radius * point.normal
    return Surface(float((_touched(point, depths) - centre) @ point.normal), centre, shape.axis)


class Source(NamedTuple):
    """A contact whose surface can be drawn."""

    name: str
    shape: Curvature | None  # None for a curve that has been traced
    seen: list[ContactPoint]  # along that curve; or else at the start, and then at the `LOOKS`


def _simple_source(system: Typed, name: str, start: ContactPoint, shape: Curvature) -> Source | None:
    """None if the shape changes."""
    rows = pilot(system)
    moments = moments_at(rows, LOOKS)
    later = curvature(system, name, moments[1])
    seen = [start, *(point for now in moments for point in contact_points(system, name, now))]
    turns = any(math.dist(point.normal, start.normal) > SAME for point in seen)
    has_gap = f"{name}_gap" in rows  # without one, a normal that turns tells of a curve whose shape is not known
    is_steady = later and math.isclose(later.radius, shape.radius, rel_tol=1e-3) and (has_gap or not turns)
    return Source(name, shape, seen) if is_steady else None


def surface_sources(system: Typed, left_out: Collection[str]) -> list[Source]:
    """The contacts that act on one mass, and whose surfaces can be worked out."""
    sources = []
    for name, points in points_at_start(system).items():
        if name in left_out or len(points) != 1:
            continue
        if shape := curvature(system, name, system.start):
            sources.append(_simple_source(system, name, points[0], shape))
            continue
        path = np.column_stack([position(pilot(system), points[0].mass), points[0].at])
        margin = 2 * MARGIN * np.ptp(path, axis=1).max()
        traced = (
            profile(system, name, points[0], path.min(axis=1) - margin, path.max(axis=1) + margin) if margin else []
        )
        sources.append(Source(name, None, traced) if len(traced) > 1 else None)
    return [source for source in sources if source]


class _Drawn(NamedTuple):
    source: Source
    surfaces: list[Surface]  # one, or if it moves, one for each time that it was looked at
    low: Array  # the bounds of the motion along its `axes`
    high: Array


class Surfaces:
    """The surfaces in a drawing of one size."""

    def __init__(
        self,
        system: Typed,
        sources: Sequence[Source],
        depths: Depths,
        outline: Array,
        followed: str = "",
        has_grid: bool = False,
    ) -> None:
        """`outline` holds the motion.

        If the view travels with a `followed` body, a slope goes along under it. If it also `has_grid` that slides
        by, a level floor is left to that.
        """
        self._followed = followed
        self._system, self._depths, size = system, depths, depths.size
        self.floor: float | None = None  # the height of a fixed level plane, on which the shadows should fall
        found: list[tuple[Source, list[Surface]]] = []
        self._curves: dict[str, Array] = {}  # the points (n × 3) of each traced curve's wire, by its contact's name
        for source in sources:
            if not source.shape:
                wire = [_touched(point, depths) - WIRE * size * point.normal for point in source.seen]
                self._curves[source.name] = np.array(wire)
                continue
            own = [_surface(source.shape, point, depths) for point in source.seen]
            own = own[:1] if all(own[0].is_same(other, size) for other in own) else own
            if own[0].radius * source.shape.radius > 0 and not any(own[0].is_same(old[0], size) for _, old in found):
                found.append((source, own))
        self._planes = [own[0] for _, own in found if len(own) == 1 and own[0].radius == math.inf]
        self._drawn = [_Drawn(source, own, *self._bounds(own, outline)) for source, own in found]
        if floors := [plane for plane in self._planes if plane.axes[2, 2] > 1 - SAME**2]:
            lowest = min(floors, key=lambda plane: plane.point[2])
            self.floor = float(lowest.point[2]) + 2e-3 * size
            self._drawn = [one for one in self._drawn if not (has_grid and one.surfaces[0] is lowest)]

    @property
    def is_only_sloping(self) -> bool:
        """Whether there is a slope with no floor, so that a body may go down it for ever."""
        return self.floor is None and any(plane.axes[2, 2] > SAME for plane in self._planes)

    def _bounds(self, surfaces: list[Surface], outline: Array) -> tuple[Array, Array]:
        """A plane ends where it meets another, as a wall does at the floor."""
        size, first = self._depths.size, surfaces[0]
        along = np.vstack([outline @ surface.axes.T for surface in surfaces])
        margin = np.maximum(MARGIN * size, (LEAST_WIDTH * size - np.ptp(along, axis=0)) / 2)
        low, high = along.min(axis=0) - margin, along.max(axis=0) + margin
        for other in self._planes if first.radius == math.inf and len(surfaces) == 1 else ():
            slopes = first.axes @ other.axes[2]
            k = int(abs(slopes[:2]).argmax())
            if abs(slopes[k]) > SAME > abs(slopes[1 - k]):
                meeting = (other.point @ other.axes[2] - slopes[2] * first.point @ first.axes[2]) / slopes[k]
                if low[k] < meeting < high[k]:
                    (low if slopes[k] > 0 else high)[k] = meeting - math.copysign(THICKNESS * size, slopes[k])
        return low, high

    def outline(self) -> Array:
        """Points (n × 3) whose hull holds the surfaces."""
        points = [np.empty((0, 3)), *self._curves.values()]
        for (_, _, low, high), surface in ((one, surface) for one in self._drawn for surface in one.surfaces):
            if surface.radius == math.inf:
                height = surface.point @ surface.axes[2] - THICKNESS * self._depths.size
                points.append([[u, v, height] for u in (low[0], high[0]) for v in (low[1], high[1])] @ surface.axes)
            elif abs(surface.radius) > 1.5 * self._depths.size:  # the motion would be lost in the whole of it
                continue
            elif surface.radius < 0 and surface.direction is not None:
                points.append(surface.point + surface.radius * circle(17).T @ surface.axes)
            else:
                points.append(around(surface.point[None], abs(surface.radius), finely=True))
        return np.vstack(points)

    def draw(self, pen: Pen, now: Rows) -> None:
        for name, wire in self._curves.items():
            pen.path(f"surface {name}", wire.T, WIRE * pen.size, LINE_COLOR)
        for source, surfaces, low, high in self._drawn:
            if source.shape and len(surfaces) > 1:
                points = contact_points(self._system, source.name, now)
                surfaces = [_surface(source.shape, point, self._depths) for point in points[:1]]
            for surface in surfaces:
                if self._followed and surface.radius == math.inf and surface.axes[2, 2] > SAME:
                    here, reach = surface.axes @ position(now, self._followed), pen.size * np.array([2, 0.3, 0])
                    low, high = np.minimum(low, here - reach), np.maximum(high, here + reach)
                    low[0], high[0] = here[0] - reach[0], here[0] + reach[0]
                draw = _draw_plane if surface.radius == math.inf else _draw_round
                draw(pen, f"surface {source.name}", surface, low, high)


def _draw_plane(pen: Pen, key: str, plane: Surface, low: Array, high: Array) -> None:
    """A wall that faces away from the class is only a frame, or it would hide the motion."""
    axes, thickness, (u, v, _) = plane.axes, THICKNESS * pen.size, (low + high) / 2
    height, (length, depth, _) = plane.point @ axes[2], high - low
    if axes[2] @ AWAY > 0.3 or (abs(axes[2] @ AWAY) < 0.3 and axes[2, 2] < 0.3 and depth > 1.2 * pen.size):
        corners = np.array([[-1, 1, 1, -1, -1], [-1, -1, 1, 1, -1], [0, 0, 0, 0, 0]]).T * (high - low) / 2
        pen.path(key, ((corners + np.array([u, v, height])) @ axes).T, 0.008 * pen.size, LINE_COLOR)
    else:
        centre = np.array([u, v, height - thickness / 2]) @ axes
        shape = "slab" if axes[2, 2] > 1 - SAME**2 else "box"  # a level one takes the shadows, and casts none
        pen.mesh(key, shape, centre, length * axes[0], axes[2], (thickness, depth), COLOR)


def _draw_round(pen: Pen, key: str, surface: Surface, low: Array, high: Array) -> None:
    """What is touched from inside is drawn in lines, so that the motion can be seen."""
    (radius, centre, axis), axes = surface, surface.axes
    is_long = axis is not None and high[2] - low[2] > 1.2 * LEAST_WIDTH * pen.size
    if radius > 0 and is_long:
        base = centre + (low[2] - centre @ axes[2]) * axes[2]
        pen.solid(key, "drum", base, (high[2] - low[2]) * axes[2], radius, COLOR)
    elif radius > 0:
        pen.solid(key, "plain ball", centre - radius * UP, 2 * radius * UP, radius, COLOR)
    elif axis is None:
        pen.cage(key, ball_of_lines(), Placing(centre, np.eye(3)), -radius, LINE_COLOR)
    else:
        wire = WIRE * pen.size
        for k, shift in enumerate(np.linspace(low[2], high[2], 5) - centre @ axes[2] if is_long else [0]):
            ring = centre + shift * axes[2] + (wire - radius) * circle(97).T @ axes
            pen.path(f"{key} {k}", ring.T, wire, LINE_COLOR)
