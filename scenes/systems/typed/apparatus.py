"""A typed system in three dimensions: its particles, its rigid bodies, and the parts that its file draws."""

import copy
import math
from collections.abc import Sequence, Set
from functools import cached_property
from operator import attrgetter
from typing import Any, ClassVar

import numpy as np

from physics.model import Array, Rows
from physics.solver.event_log import Happening
from physics.solver.scales import scales
from physics.typed import Typed, interface
from physics.typed.interface import describe, position
from scenes.declare import Grip, Pen
from scenes.declare.picture.drawing import Landmarks, spread_moments
from scenes.declare.picture.outline import Surveyor, around
from scenes.declare.picture.pen import ORIGIN
from scenes.declare.timing import pilot
from scenes.declare.view import COORDINATES
from scenes.systems.typed.arrows import Arrows
from scenes.systems.typed.contacts import radii_in_contact, touching_radii
from scenes.systems.typed.depths import Depths
from scenes.systems.typed.drawn_parts import DrawnParts
from scenes.systems.typed.following import FOLLOW, SIZE_IN_REACHES, Following
from scenes.systems.typed.free_body import FreeBodyDiagrams
from scenes.systems.typed.geometry import PartGeometry
from scenes.systems.typed.growing import GrowingDrawing
from scenes.systems.typed.handles import Handle, handles_of
from scenes.systems.typed.parts import LINKS, MARKS, SOLIDS, Part
from scenes.systems.typed.rigid_bodies import DrawnBody
from scenes.systems.typed.shapes import BALL
from scenes.systems.typed.surfaces import Surfaces, surface_sources
from scenes.systems.typed.tethers import tethers_of

SMALLEST_BALL = 0.01  # of the drawing's size; a smaller radius could not be seen from the back of a hall
THIN_TRAIL = 0.5  # of the usual thickness


class Apparatus(GrowingDrawing):
    """Each kind of system has a subclass, which gives `parts` and `bodies`."""

    parts: ClassVar[Sequence[Part]]
    bodies: ClassVar[dict[str, str]]  # the colour of each point or rigid body that is drawn
    given_floor: float | None = None  # m, if the file gives it
    has_surfaces = True  # whether the contacts' surfaces and strings are drawn

    def __init__(self, system: Typed) -> None:
        super().__init__(system)
        self.length_unit, rows = describe(type(system)).length_unit, pilot(system)
        self._geometry = PartGeometry(
            system, [part for part in self.parts if part.is_framed and part.kind not in MARKS]
        )
        arrows = PartGeometry(system, [part for part in self.parts if part.kind == "arrow"])
        self._arrows = Arrows(system, arrows, list(self.bodies))
        replaced = {part.point for part in self.parts if part.kind in ("ball", *SOLIDS)}  # by a solid of the file's own
        replaced |= {part.name for part in self.parts if part.kind == "track" and not part.is_fixed}  # as a ladder is
        self._rigid = {name: DrawnBody(system, name) for name in describe(type(system)).bodies if name not in replaced}
        self._without_ball = replaced | self._rigid.keys()
        self._diagrams, drawn = FreeBodyDiagrams(system, self.parts), {part.name for part in self.parts}
        tethers = tethers_of(system) if self.has_surfaces else {}
        self._tethers = [one for one in tethers.values() if one.part or one.contact not in drawn]
        self._surface_sources = surface_sources(system, {*tethers, *drawn}) if self.has_surfaces else []
        slack = {one.part.name for one in self._tethers if one.part}
        self._drawn = DrawnParts(system, [part for part in self.parts if part.name not in slack], self.bodies)
        paths = [self._geometry.path(part, now).T for part in self._geometry.paths for now in spread_moments(rows, 12)]
        paths += [one.path(system, now).T for one in self._tethers for now in spread_moments(rows, 12)]
        reachable = interface.reachable_moments(system, rows)
        self.enclose(np.vstack([self.positions(rows), self.positions(reachable), *paths]))
        self.rate = min(interface.turning_rate(system, rows), 30 * scales(system).rate)

    # Framing

    def positions(self, rows: Rows) -> Array:
        centres = np.array([rows[f"{name}_{axis}"] for axis in "xyz" for name in self.bodies])
        return np.vstack([centres.reshape(3, -1).T, self._geometry.places(rows)])

    def enclose(self, points: Array) -> None:
        super().enclose(points)
        self.size = self._fitting_size()
        surveyor = Surveyor(self.size)
        # A body can turn far between two moments, but a long chain is slow to survey and its hull holds it anyway.
        count = 48 if 0 < len(self._rigid) < 8 else 16 if len(self.bodies) < 16 else 2
        for now in spread_moments(pilot(self.system), count):
            self._draw_masses(surveyor, now)
            self._drawn.draw_solids(surveyor, now, only=attrgetter("is_framed"))
        margin = min([BALL * self.size, *(body.solid.sizes.min() / 2 for body in self._rigid.values())])
        self._outline = np.vstack([surveyor.outline(), around(self.hull, margin)])
        self._depths = Depths(self.system, self.parts, self._rigid, self._radius, self.size)
        self._surfaces = Surfaces(self.system, self._surface_sources, self._depths, self._outline)
        self._outline = np.vstack([self._outline, self._surfaces.outline()])
        self.floor = self._floor_height() if self._surfaces.floor is None else self._surfaces.floor
        if self.given_floor is not None:
            self.floor = self.given_floor

    def _floor_height(self) -> float:
        """A slope stands on the floor if nothing goes lower. Otherwise the floor is just below all that is drawn."""
        slopes = [values for part, values in self._geometry.values(self.system.start) if part.kind == "slope"]
        foot = min((float(values[end][2]) for values in slopes for end in ("at", "to")), default=math.inf)
        return foot if foot <= self.hull[:, 2].min() + 1e-9 * self.size else float(self._outline[:, 2].min())

    def _fitting_size(self) -> float:
        """The size of the motion or of the largest part (m). If nothing moves, any other length that there is."""
        distance = float(abs(self.hull).max())
        of_motion = 0.6 * self.extent if self.extent > 1e-9 * distance else 0.0
        at_start = [values for _, values in self._geometry.values(self.system.start)]
        of_parts = [float(abs(values[key]).max()) for values in at_start for key in ("radius", "size") if key in values]
        of_parts += [2 * body.solid.reach for body in self._rigid.values()]
        return max([of_motion, *of_parts]) or distance or max(interface.typical_sizes(self.system).values(), default=1)

    def outline(self, layers: Set[str]) -> Array:
        heads = self._arrows.heads(layers, self.size) + self._diagrams.heads(layers, self._depths)
        marks = Surveyor(self.size)
        for now in spread_moments(pilot(self.system), 24) if COORDINATES in layers else ():
            self._drawn.draw_marks(marks, now)
        points = np.vstack([self._outline, *heads, *([marks.outline()] if marks.has_parts else [])])
        return around(points[np.isfinite(points).all(axis=1)], 0.03 * self.size if heads else 0)

    @cached_property
    def _following(self) -> Following:
        """The view that travels with the first rigid body."""
        name, body = next(iter(self._rigid.items()))
        reach, heights = body.solid.reach or 0.1 * self.size, pilot(self.system)[f"{name}_z"]
        close = copy.copy(self)
        close.size = SIZE_IN_REACHES * reach
        close._depths = Depths(self.system, self.parts, self._rigid, close._radius, close.size)
        close._surfaces = Surfaces(
            self.system, self._surface_sources, close._depths, self._outline, followed=name, has_grid=self.has_floor
        )
        close.has_floor = self.has_floor and not close._surfaces.is_only_sloping
        close.floor = self.floor if close._surfaces.floor is None else close._surfaces.floor
        lowest = -math.inf if close._surfaces.is_only_sloping else float(heights.min())
        return Following(close, name, reach, (lowest, float(heights.max())))

    def _travels(self, reaches: float) -> bool:
        """Whether the first rigid body goes further than so many times its own reach."""
        if not self._rigid:
            return False
        name, body = next(iter(self._rigid.items()))
        distance, reach = float(np.ptp(position(pilot(self.system), name), axis=1).max()), body.solid.reach
        is_leaving = distance > 1e-6 * reach and self.system.leaves_at() < math.inf
        return reach > 0 and (distance > reaches * reach or is_leaving)

    @property
    def can_follow(self) -> bool:
        return self._travels(6)

    @property
    def needs_following(self) -> bool:
        """Whether a lone body would be too small to make out.

        A motion that ends is framed whole all the same, and so is one that stays on a track or the like that is drawn.
        """
        has_scenery = any(part.is_fixed and part.is_framed and part.kind not in MARKS for part in self.parts)
        is_framed_whole = self.system.ends_at() < math.inf or (has_scenery and self.system.leaves_at() == math.inf)
        return len(self.bodies) == 1 and not is_framed_whole and self._travels(24)

    def viewed(self, layers: Set[str]) -> Any:
        return self._following if FOLLOW in layers else self

    # Drawing

    @cached_property
    def _radii(self) -> dict[str, float]:
        """The radius of each body's ball, as a fraction of the size. A point with a solid of its own has no ball."""
        masses = interface.masses(self.system)
        heaviest = max(masses.values(), default=0) or 1
        crowding = min(1, (3 / (len(self.bodies) or 1)) ** 0.4)  # more than three balls are drawn smaller
        crowding = min(crowding, 9 / (len(self.bodies) or 1))  # and a long chain's must not run into each other
        return {
            name: BALL * crowding * max(masses.get(name, heaviest) / heaviest, 0.3) ** (1 / 3)
            for name in self.bodies
            if name not in self._without_ball
        }

    @cached_property
    def _touching_radii(self) -> dict[str, float]:
        return touching_radii(self.system, self._radii, self.size)

    @cached_property
    def _radii_in_contact(self) -> dict[str, float]:
        return radii_in_contact(self.system, self._radii, self.size)

    def _radius(self, name: str) -> float:
        """The radius of a ball (m). Balls that collide are small enough not to overlap, if they can still be seen."""
        if name in self._radii_in_contact:
            return max(self._radii_in_contact[name], SMALLEST_BALL * self.size)
        largest = max(self._touching_radii.get(name, math.inf), SMALLEST_BALL * self.size)
        return min(self._radii.get(name, 0.6 * BALL) * self.size, largest)

    def trail_weight(self) -> float:
        """A trail is thinner beside rods, and beside balls that have been made small, so as not to swamp them."""
        if any(body.solid.kind == "rod" for body in self._rigid.values()):
            return THIN_TRAIL
        return THIN_TRAIL if min(self._touching_radii.values(), default=math.inf) < 2 * SMALLEST_BALL * self.size else 1

    def draw(self, pen: Pen, now: Rows, layers: Set[str]) -> None:
        if self.has_floor:
            pen.floor(self.floor, 1.3 * max(float(np.hypot(*self._outline[:, :2].T).max()), self.size))
        self._surfaces.draw(pen, now)
        self._draw_masses(pen, now)
        self._drawn.draw_solids(pen, now)
        for tether in self._tethers:
            tether.draw(pen, self.system, now)
        self._drawn.draw_paths(pen, now)
        if COORDINATES in layers:
            self._drawn.draw_marks(pen, now)
        # If all is in one plane, the arrows stand in front of it, or the rods would hide them.
        is_flat = self.high[1] - self.low[1] < 1e-6 * self.size
        forward = 1.1 * BALL * self.size if is_flat else 0.0
        self._arrows.draw(pen, now, layers, np.array([0, -forward, 0]))
        self._diagrams.draw(pen, now, layers, self._depths)

    def shown_events(self, layers: Set[str]) -> Set[str]:
        return self._diagrams.impact_events(layers)

    def draw_event(self, pen: Pen, event: Happening, layers: Set[str]) -> None:
        self._diagrams.draw_impulses(pen, event, layers, self._depths)

    def _draw_masses(self, pen: Pen, now: Rows) -> None:
        for name in self._radii:
            pen.ball(name, position(now, name), self._radius(name), self.bodies[name])
        if self._rigid:
            pen.slowed(max(body.draw(pen, now, self.bodies[name]) for name, body in self._rigid.items()), 1)

    def draw_flash(self, pen: Pen, now: Rows) -> None:
        self._draw_masses(pen, now)
        self._drawn.draw_solids(pen, now, only=attrgetter("is_strobed"))

    def draw_twin(self, pen: Pen, now: Rows) -> None:
        for name in self.bodies:
            pen.ball(f"twin's {name}", position(now, name), 0.9 * self._radius(name), "red")
        for part, values in self._geometry.values(now):
            if part.kind in LINKS:
                pen.guide(f"twin's part {part.name}", values["at"], values["to"], "red")

    def draw_cloud(self, pen: Pen, copies: Typed, rows: Rows) -> None:
        """Draw a dot for each body that can move, but in a chain only for the last. With no bodies, dot the parts."""
        every_part = PartGeometry(copies, self.parts).values(rows)
        parts = [
            (part, values) for part, values in every_part if part.kind in (*LINKS, "ball", *SOLIDS) and part.is_movable
        ]
        joints = [values["at"] for part, values in parts if part.kind in ("rod", "string")]
        bodies = [position(rows, name) for name in self.bodies if name in self._movable_points]
        chain_ends = [body for body in bodies if not any(np.array_equal(body, at, equal_nan=True) for at in joints)]
        if dots := chain_ends or bodies or [values.get("to", values["at"]) for _, values in parts]:
            pen.cloud(dots, [(values["at"], values["to"]) for _, values in parts if "to" in values])

    # Measuring

    @cached_property
    def _moving_and_fixed(self) -> list[PartGeometry]:
        parts = self._geometry.parts
        return [PartGeometry(self.system, [one for one in parts if one.is_fixed == fixed]) for fixed in (False, True)]

    def landmarks(self, now: Rows) -> Landmarks:
        moving, fixed = (geometry.places(now) for geometry in self._moving_and_fixed)
        masses = np.array([position(now, name) for name in self.bodies]) if self.bodies else moving
        return Landmarks(masses, np.vstack([ORIGIN, moving]), fixed)

    # Dragging

    @cached_property
    def _movable_points(self) -> list[str]:
        return [name for name, point in describe(type(self.system)).points.items() if point.is_movable]

    @cached_property
    def _handles(self) -> list[Handle]:
        return [handle for name, body in self._rigid.items() for handle in handles_of(self.system, name, body.solid)]

    def grips(self, now: Rows) -> list[Grip]:
        """A grip for each point that can move, as large as any solid that stands there; and then the bodies' own."""
        radii = {
            part.point: float(abs(values[key]).max()) * share
            for part, values in self._drawn.single.values(now)
            for key, share in (("radius", 1), ("size", 0.5))
            if key in values
        }
        points = [Grip.at(position(now, name), radii.get(name, 0.0)) for name in self._movable_points]
        return points + [handle.grip(self.system, now) for handle in self._handles]

    def dragged(self, now: Rows, eye: Array, ray: Array, grip: int) -> dict[str, float]:
        if grip < len(self._movable_points):
            found = interface.coordinates_towards(self.system, self._movable_points[grip], now, eye, ray)
        else:
            handle = self._handles[grip - len(self._movable_points)]
            found = interface.coordinates_towards(self.system, handle.body, now, eye, ray, handle.held.tolist())
        if describe(type(self.system)).constraints:  # rounding would take them off the constraints
            return found
        sizes, start = interface.typical_sizes(self.system), {}
        for name, value in found.items():
            parameter = self.system.parameter(name)
            lowest = parameter.slider[0] if parameter.log else -np.inf  # a radius, for one, must stay positive
            decimals = 4 - int(np.floor(np.log10(sizes[name])))
            start[name] = round(max(value, lowest), decimals)
        return start
