"""The top in three dimensions: a body on an axis, on a post, and the arrows that explain it."""

import math
import operator
from collections.abc import Set
from functools import cached_property
from typing import Self

import numpy as np

from physics.model import Array, Rows
from physics.top import Top
from physics.top.bounds import Bounds, axial_turn, bounds, present_tilts
from scenes.declare import ORIGIN, UP, Drawing, Grip, Pen
from scenes.declare.picture.drawing import on_sphere, tilt_and_heading
from scenes.declare.picture.outline import Profile, revolved
from scenes.declare.view import ASKING
from scenes.systems.top_pose import Pose, direction, draw_angles, pose_of

RIM_ARROW = 1.17  # the spin arrows' radius, over the body's
MOMENTUM, TORQUE = 1.25, 0.55  # the longest arrows, over the axis's length
WEIGHT = 0.42  # a counterweight's radius, over the wheel's
HALF_THICKNESS = 0.07  # of a disk or a tyre, over its radius


def vector(now: Rows, name: str) -> Array:
    return np.array([now[f"{name}_{axis}"] for axis in "xyz"])


class TopDrawing(Drawing[Top]):
    """Lengths along the axis are from the pivot."""

    def __init__(self, top: Top) -> None:
        super().__init__(top)
        # Custom moments are drawn as the disk with that I₃.
        self.radius = math.sqrt(2 * top.axial_inertia / top.mass) if top.shape == "custom" else top.radius
        self.height = top.distance * (4 / 3 if top.shape == "cone" else 1)  # to the widest part
        # With custom moments and its centre of mass behind the pivot, it is drawn as a wheel and a counterweight.
        self.counterweight = 0.0  # where that is
        if top.shape == "custom" and top.distance < 0:
            self.height = 1.3 * self.radius
            self.counterweight = 2 * top.distance - self.height
        self.size = max(abs(self.height), self.radius, -self.counterweight)
        self.face = self.height + (self.radius if top.shape == "sphere" else 0)  # to where the axis leaves the body
        self.tip = max(self.face + 0.5 * self.size, 1.08 * math.hypot(self.height, RIM_ARROW * self.radius))

    @cached_property
    def bounds(self) -> Bounds:
        return bounds(self.system)

    @cached_property
    def band(self) -> tuple[float, float]:
        """The tilts between which the top now nods (rad)."""
        return present_tilts(self.system, self.system.start) if self.system.drag else self.bounds[:2]

    @cached_property
    def tilts(self) -> tuple[float, float]:
        """The tilts that the stage has room for (rad)."""
        return self.band

    def at(self, now: Rows) -> Self:
        """With drag the top may end up anywhere, so the stage grows only as it falls."""
        if not self.system.drag:
            return self
        later = type(self)(self.system)
        later.bounds, later.band = self.bounds, present_tilts(self.system, now)
        later.tilts = min(*self.band, *later.band), max(*self.band, *later.band)
        return later

    def draw(self, pen: Pen, now: Rows, layers: Set[str]) -> None:
        top, t = self.system, now["t"]
        lag = axial_turn(top, t) - axial_turn(top, t, pen.fastest_spin)
        pen.slowed(now["axial_spin"])
        pose = pose_of(now["theta"], now["phi"], now["psi"] - lag)
        tip, widest = self.tip * pose.axis, self.height * pose.axis
        self._draw_stand(pen, now["theta"])
        pen.rod("axis", ORIGIN, tip, (0.022 if top.shape == "ring" else 0.016) * self.size, "steel")
        pen.ball("tip", tip, 0.04 * self.size, "sky")
        pen.drop_line("drop line", tip, self.floor, "muted")
        self._draw_body(pen, pose)
        if "angles" in layers:
            draw_angles(pen, pose, self.tip, widest, 1.42 * self.radius)
        if abs(now["axial_spin"]) > 1e-6 * self.bounds.angular_speed:
            self._draw_spin(pen, pose, widest, math.copysign(1, now["axial_spin"]))
        self._draw_arrows(pen, now, layers, pose)
        if "tip-trail" in layers:
            pen.sphere("sphere", ORIGIN, self.tip)
        if "tilt-circles" in layers or ("tip-trail" in layers and ASKING not in layers):
            self._draw_tilt_circles(pen, labelled="tilt-circles" in layers)

    def _draw_stand(self, pen: Pen, theta: float) -> None:
        size, floor, top = self.size, (0, 0, self.floor), self.top_of_post(theta)
        pen.floor(self.floor, 1.25 * self.tip)
        pen.solid("base", "foot", floor, (0, 0, 0.06 * size), 0.2 * size, "stone")
        pen.solid("post", "post", floor, (0, 0, top - self.floor), 0.04 * size, "smoke")
        pen.ball("pivot", ORIGIN, 0.03 * size, "steel")
        pen.guide("vertical", (0, 0, top), (0, 0, self.tip), "edge")

    def _draw_body(self, pen: Pen, pose: Pose) -> None:
        shape, radius, axis, mark = self.system.shape, self.radius, pose.axis, pose.spoke(pose.psi)
        centre, half = self.height * axis, HALF_THICKNESS * radius * axis
        if self.height < 0 or self.counterweight:
            pen.rod("tail", ORIGIN, (self.counterweight or self.height) * axis, 0.016 * self.size, "steel")
        if self.counterweight:
            pen.ball("counterweight", self.counterweight * axis, WEIGHT * radius, "smoke")
        if shape == "cone":
            length = math.copysign(max(abs(self.height), 0.02 * self.size), self.height)
            pen.solid("cone", "striped cone", length * axis, -length * axis, radius, "brass", mark)
        elif shape == "sphere":
            pen.solid("ball", "striped ball", centre - radius * axis, 2 * radius * axis, radius, "brass", mark)
        elif shape == "ring":
            pen.solid("wheel", "striped tyre", centre - 0.8 * half, 1.6 * half, 1.05 * radius, "brass", mark)
            pen.spokes("spokes", centre, 1.9 * half, 0.97 * radius, "steel", mark)
            pen.rod("hub", centre - 2.1 * half, centre + 2.1 * half, 0.075 * radius, "smoke")
        else:
            pen.solid("stem", "flare", ORIGIN, centre, 0.55 * radius, "ivory")
            pen.solid("disk", "striped disk", centre - half, 2 * half, radius, "brass", mark)
            half = half * math.copysign(1, self.height)
            pen.solid("hub", "flare", centre + 6 * half, -5 * half, 0.2 * radius, "ivory")

    def _draw_spin(self, pen: Pen, pose: Pose, centre: Array, sense: float) -> None:
        """Two arrows, so that one shows from any side."""
        start = RIM_ARROW * self.radius * pose.spoke(-0.9 * sense)
        for side in (1, -1):
            pen.arc(f"spin {side}", centre, pose.axis, side * start, 2.1 * sense, "text", arrow=True)

    def _draw_arrows(self, pen: Pen, now: Rows, layers: Set[str], pose: Pose) -> None:
        """Each is scaled by its own greatest value."""
        top, tip, bounds, centre = self.system, self.tip, self.bounds, self.system.distance * pose.axis
        momentum = ORIGIN
        if "momentum" in layers and bounds.momentum:
            momentum = MOMENTUM * tip * vector(now, "momentum") / bounds.momentum
            pen.arrow("L", ORIGIN, momentum, "teal")
        if "angular-velocity" in layers and bounds.angular_speed:
            pen.arrow("ω", ORIGIN, 1.17 * tip * vector(now, "omega") / bounds.angular_speed, "orange")
        if "torque" in layers and top.torque:  # from the head of L, which it moves
            pen.arrow("τ", momentum, TORQUE * tip * vector(now, "torque") / top.torque, "pink")
        if "weight" in layers and top.gravity:
            pen.arrow("m g", centre, -self._weight_length * UP, "violet")
        if "body-axes" in layers:
            pen.arrow("e₁", centre, 1.6 * self.radius * pose.spoke(pose.psi), "text")
            pen.arrow("e₂", centre, 1.6 * self.radius * pose.spoke(pose.psi + math.pi / 2), "text")
            pen.arrow("e₃", centre, 1.14 * tip * pose.axis - centre, "text")

    def _draw_tilt_circles(self, pen: Pen, labelled: bool) -> None:
        names = {f"{math.degrees(tilt):.1f}°": tilt for tilt in self.band}  # a steady top has one circle
        for key, (name, tilt) in zip(("least tilt", "greatest tilt"), names.items(), strict=False):
            height, radius = self.tip * math.cos(tilt), self.tip * math.sin(tilt)
            pen.arc(key, (0, 0, height), UP, (radius, 0, 0), math.tau, "muted" if labelled else "edge")
            if labelled:
                pen.label(key, (0.94 * radius, 0.34 * radius, height), name, "sky", (1, 0.36, 0.3))

    def draw_twin(self, pen: Pen, now: Rows) -> None:
        end = 1.05 * self.tip * direction(now)
        pen.rod("twin's axis", ORIGIN, end, 0.012 * self.size, "red")
        pen.ball("twin's tip", end, 0.025 * self.size, "red")

    def draw_cloud(self, pen: Pen, copies: Top, rows: Rows) -> None:
        tips = self.tip * direction(rows)
        pen.cloud([tips], [(ORIGIN[:, None], tips)])

    # Framing

    def _sweep(self, along: float, across: float = 0, lean: float = 0) -> Profile:
        """Where a circle about the axis can be, if it may also lean away from the axis by so many radians."""
        low, high = max(self.tilts[0] - lean, 0), min(self.tilts[1] + lean, math.pi)
        # Its points lie on one sphere, within a cone's half-angle of the axis.
        radius, spread = math.hypot(along, across), math.atan2(across, along)
        nearest = max(low - spread, spread - high, 0)
        furthest = min(high + spread, math.tau - low - spread, math.pi)
        tilts = (nearest + (furthest - nearest) * step / 16 for step in range(17))
        return [(radius * math.sin(tilt), radius * math.cos(tilt)) for tilt in tilts]

    @cached_property
    def _circles(self) -> list[tuple[float, float]]:
        """Those that hold the body between them: how far along the axis each is, and its radius."""
        if self.system.shape == "sphere":
            circles = [(math.cos(angle), 1.03 * math.sin(angle)) for angle in np.linspace(0, math.pi, 9)]
        else:
            circles = [(-HALF_THICKNESS, 1.05), (HALF_THICKNESS, 1.05)]
        own = [(self.height + along * self.radius, across * self.radius) for along, across in circles]
        ball = WEIGHT * self.radius
        return own + [(self.counterweight + side * ball, ball) for side in (-1, 1) if self.counterweight]

    @cached_property
    def _body(self) -> Profile:
        return [point for circle in self._circles for point in self._sweep(*circle)]

    @cached_property
    def _profile(self) -> Profile:
        arrows = self._sweep(self.height, (RIM_ARROW + 0.05) * self.radius)
        return self._body + arrows + self._sweep(self.tip + 0.04 * self.size)

    @cached_property
    def floor(self) -> float:
        """It stays clear of the motion."""
        return min(min(z for _, z in self._profile) - 0.08 * self.size, -0.15 * self.size)

    @cached_property
    def _tilts_at_post(self) -> tuple[float, float]:
        """Below the first, what is behind the pivot would touch it; and above the second, what is ahead (rad)."""
        behind = self.height < 0 or bool(self.counterweight)
        circles = [(along, across + 0.06 * self.size) for along, across in self._circles]
        ahead = [circle for circle in circles if not behind or circle[0] > 0] or [(1, 0.1)]  # else only the axis is
        back = [math.atan2(across, -along) for along, across in circles if behind and along < 0]
        return max(back, default=-math.inf), math.pi - max(math.atan2(across, along) for along, across in ahead)

    def top_of_post(self, theta: float) -> float:
        """It sinks into its foot as the body comes near, if the body would otherwise pass through it."""
        low, high = self._tilts_at_post
        gaps = [theta - low] * (self.tilts[0] <= low) + [high - theta] * (self.tilts[1] >= high)
        return self.floor * min(max(1 - min(gaps, default=1) / 0.4, 0), 1)

    @property
    def _weight_length(self) -> float:
        """It ends above the floor."""
        return min(
            0.9 * self.size,
            min(self.system.distance * math.cos(tilt) for tilt in self.tilts) - self.floor - 0.01 * self.size,
        )

    def _near_axis(self, length: float) -> Profile:
        """Where the head of L or ω can be."""
        side = 1 if self.system.start["p_psi"] >= 0 else -1
        return [(r, side * z) for r, z in self._sweep(length, lean=self.bounds.lean)]

    @property
    def _momentum_heads(self) -> Profile:
        """Without drag, L's vertical part is constant."""
        length = MOMENTUM * self.tip
        if self.system.drag or not self.bounds.momentum:
            return self._near_axis(length)
        upward = self.system.start["p_phi"] / self.bounds.momentum
        return [(length * math.sqrt(max(1 - upward**2, 0)), length * upward)]

    def outline(self, layers: Set[str]) -> Array:
        shadow = max(0.65 * max(radius for radius, _ in self._body), 0.22 * self.size)
        profile = [*self._profile, (shadow, self.floor)]
        heads = self._momentum_heads if "momentum" in layers else [(0.0, 0.0)]
        torque = TORQUE * self.tip * math.sin(min(self.tilts[1], math.pi / 2)) * ("torque" in layers)
        widen = math.hypot if self.bounds.lean < 0.5 else operator.add  # a fast top's τ is across its L
        profile += [(widen(r, torque) + 0.05 * self.size, z) for r, z in heads]
        if "angular-velocity" in layers:
            profile += self._near_axis(1.2 * self.tip)
        if "body-axes" in layers:
            profile += self._sweep(1.16 * self.tip) + self._sweep(self.system.distance, 1.65 * self.radius)
        if "angles" in layers:
            tilts = np.linspace(0, self.tilts[1], 9)
            profile += zip(self.tip * np.sin(tilts), self.tip * np.cos(tilts), strict=True)
            profile += [(0.74 * self.tip, 0), *self._sweep(self.height, 1.65 * self.radius)]
        return revolved(profile)

    # Dragging

    def grips(self, now: Rows) -> list[Grip]:
        return [Grip(max(self.height, 0) * direction(now), self.tip * direction(now))]

    def dragged(self, now: Rows, eye: Array, ray: Array, grip: int) -> dict[str, float]:
        """The tip goes to where the ray meets its sphere, on the side where it already is."""
        return tilt_and_heading(on_sphere(eye, ray, self.tip, direction(now)))
