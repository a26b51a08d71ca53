"""The tippe top in three dimensions. The view follows it over the table."""

import math
from collections.abc import Set
from functools import cached_property

import numpy as np

from physics.model import Array, Rows
from physics.model.rotations import attitude
from physics.tippe import TippeTop
from scenes.declare import UP, Drawing, Grip, Pen, Placing
from scenes.declare.picture.drawing import on_sphere, tilt_and_heading, vector
from scenes.declare.picture.lines import ball_of_lines, joined
from scenes.declare.picture.outline import revolved

# The model is a whole sphere, so the missing cap is drawn as lines, and the stem ends inside it.
# These lengths are in radii of the sphere.
FACE_HEIGHT = 0.45  # of the flat face above the centre, as in `meshes.js`
STEM_RADIUS = 0.17
LONGEST_ARROW = 1.7
_BALL, _ARC = ball_of_lines(), np.linspace(-1, 1, 17) * math.acos(FACE_HEIGHT)
_CAP = joined(
    np.array([np.sin(_ARC) * math.cos(turn), np.sin(_ARC) * math.sin(turn), np.cos(_ARC)])
    for turn in (0, math.pi / 3, -math.pi / 3)
)


class TippeDrawing(Drawing[TippeTop]):
    """The picture of a tippe top. The table is at z = 0, and slides to keep the top near the middle."""

    def __init__(self, top: TippeTop) -> None:
        super().__init__(top)
        self.size = 1.7 * top.radius
        self._roaming = top.offset + 0.05 * top.radius  # how far its centre goes before the view follows

    def table_placing(self, now: Rows) -> Placing:
        """Where the table is drawn. It moves only when the top has wandered far enough."""
        place = np.array([now["contact_x"], now["contact_y"], 0])
        return Placing((self._roaming / max(math.hypot(*place), self._roaming) - 1) * place, np.eye(3))

    def body_placing(self, now: Rows) -> Placing:
        """Where the top is drawn, with its origin at the sphere's centre."""
        centre = np.array([now["contact_x"], now["contact_y"], self.system.radius])
        return Placing(self.table_placing(now).origin + centre, attitude(now))

    def track(self, rows: Rows) -> Array:
        """The point of contact on the table, raised just clear of it."""
        extras = self.system.derive(rows)
        return np.array([extras["contact_x"], extras["contact_y"], 0.002 * self.size + 0 * rows["t"]])

    def contact_on_top(self, rows: Rows) -> Array:
        """The point of contact on the top's own axes, a little outside the surface, which would hide it."""
        return -1.015 * self.system.radius * attitude(rows)[2]

    def draw(self, pen: Pen, now: Rows, layers: Set[str]) -> None:
        radius, placing = self.system.radius, self.body_placing(now)
        centre, (mark, _, axis) = placing.origin, placing.axes.T
        pen.floor(0, 2.6 * radius, shift=self.table_placing(now).origin)
        if "inside" in layers:
            self._draw_inside(pen, placing)
        else:
            pen.solid("bowl", "striped bowl", centre - radius * axis, 2 * radius * axis, radius, "brown", mark)
            pen.cage("cap", _CAP, placing, radius, "edge")
        knob = centre + (1 - STEM_RADIUS) * radius * axis
        foot, stem = centre + 0.9 * FACE_HEIGHT * radius * axis, (1 - STEM_RADIUS - 0.9 * FACE_HEIGHT) * radius * axis
        pen.solid("stem", "drum", foot, stem, STEM_RADIUS * radius, "ivory", mark)
        pen.ball("knob", knob, STEM_RADIUS * radius, "ivory")
        self._draw_arrows(pen, now, layers, centre)

    def _draw_inside(self, pen: Pen, placing: Placing) -> None:
        radius, centre, axis = self.system.radius, placing.origin, placing.axes[:, 2]
        mass = centre - self.system.offset * axis
        pen.cage("sphere", _BALL, placing, radius, "muted")
        pen.guide("axis", centre - radius * axis, centre + radius * axis, "text")
        pen.ball("centre", centre, 0.035 * radius, "text")
        pen.ball("centre of mass", mass, 0.11 * radius, "green")
        pen.drop_line("drop line", mass, 0, "green")

    @cached_property
    def _strong_friction(self) -> float:
        """About the greatest friction (N). That is at the start, or on its side, when the contact is carried round."""
        top = self.system
        sliding = top.friction * top.mass * top.gravity * top.offset * top.greatest_momentum / top.transverse_inertia
        return max(top.derive(top.start)["friction_force"], 0.2 * sliding)

    def _draw_arrows(self, pen: Pen, now: Rows, layers: Set[str], centre: Array) -> None:
        top, length = self.system, LONGEST_ARROW * self.system.radius
        contact, mass = centre - top.radius * UP, centre - top.offset * attitude(now)[:, 2]
        if "friction" in layers and self._strong_friction:
            force = np.array([now["friction_x"], now["friction_y"], 0])
            pen.arrow("F", contact, length * force / max(self._strong_friction, now["friction_force"]), "red")
        if "momentum" in layers and top.greatest_momentum:
            momentum = vector(now, "momentum")
            pen.arrow("L", mass, 1.3 * length * momentum / top.greatest_momentum, "teal")

    def draw_twin(self, pen: Pen, now: Rows) -> None:
        radius, (centre, axes) = self.system.radius, self.body_placing(now)
        pen.ball("twin's knob", centre + 0.85 * radius * axes[:, 2], 0.15 * radius, "red")

    def draw_flash(self, pen: Pen, now: Rows) -> None:
        radius, (centre, axes) = self.system.radius, self.body_placing(now)
        pen.ball("knob", centre + (1 - STEM_RADIUS) * radius * axes[:, 2], STEM_RADIUS * radius, "ivory")

    def draw_cloud(self, pen: Pen, copies: TippeTop, rows: Rows) -> None:
        """Draw where the copies' stems point, as if all stood in one place."""
        centre = np.array([[0], [0], [self.system.radius]])
        pen.cloud([centre + 1.05 * self.system.radius * attitude(rows)[:, 2]])

    def outline(self, layers: Set[str]) -> Array:
        top, roaming = self.system, self._roaming
        angles = np.linspace(0, math.pi, 9)
        profile = [(roaming + 1.03 * top.radius * math.sin(a), top.radius * (1 + 1.03 * math.cos(a))) for a in angles]
        profile.append((roaming + top.radius * (LONGEST_ARROW if "friction" in layers else 0.5), 0))
        if "momentum" in layers:
            reach = 1.3 * LONGEST_ARROW * top.radius
            stays_upright = top.start["momentum_z"] > 0.9 * top.greatest_momentum
            tilts = angles[:2] if stays_upright else angles
            profile += [(roaming + reach * math.sin(tilt), top.radius + reach * math.cos(tilt)) for tilt in tilts]
        return revolved(profile)

    def grips(self, now: Rows) -> list[Grip]:
        centre, axes = self.body_placing(now)
        stem = self.system.radius * axes[:, 2]
        return [Grip(centre + FACE_HEIGHT * stem, centre + (1 - STEM_RADIUS) * stem)]

    def dragged(self, now: Rows, eye: Array, ray: Array, grip: int) -> dict[str, float]:
        """The knob keeps to an ellipsoid, since the centre moves with the tilt. Scaled, that is a unit sphere."""
        top, knob = self.system, (1 - STEM_RADIUS) * self.system.radius
        semi_axes = np.array([knob + top.offset, knob + top.offset, knob])
        eye, ray = (eye - top.radius * UP) / semi_axes, ray / semi_axes
        return tilt_and_heading(on_sphere(eye, ray / np.linalg.norm(ray), 1, attitude(now)[:, 2]))
