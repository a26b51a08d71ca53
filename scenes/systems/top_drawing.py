"""The top in three dimensions: a body on an axis, on a post, and the arrows that explain it."""

import math
from collections.abc import Set
from functools import cached_property
from typing import Self

import numpy as np

from physics.model import Array, Rows
from physics.top import Top
from physics.top.bounds import Bounds, axial_turn, bounds, present_tilts
from physics.translation import numeral
from scenes.declare import ORIGIN, UP, Drawing, Grip, Pen
from scenes.declare.picture.drawing import Landmarks, draw_twin_axis, on_sphere, position, tilt_and_heading, vector
from scenes.declare.picture.outline import Profile, revolved
from scenes.declare.view import ASKING
from scenes.systems.top_pose import Pose, direction, draw_angles, pose_of

RIM_ARROW = 1.17  # the radius of the arrows that show the spin, over the body's radius
LONGEST_MOMENTUM, LONGEST_TORQUE = 1.25, 0.55  # the greatest lengths of these arrows, over the length of the axis
COUNTERWEIGHT = 0.42  # the radius of a counterweight, over the wheel's radius
HALF_THICKNESS = 0.07  # half the thickness of a disk or a tyre, over its radius


class TopDrawing(Drawing[Top]):
    """The picture of a top. Its lengths along the axis are measured from the pivot."""

    def __init__(self, top: Top) -> None:
        super().__init__(top)
        # Custom moments are drawn as the disk with that I₃.
        self.radius = math.sqrt(2 * top.axial_inertia / top.mass) if top.shape == "custom" else top.radius
        self.height = top.distance * (4 / 3 if top.shape == "cone" else 1)  # where the body is widest
        # With custom moments and its centre of mass behind the pivot, it is drawn as a wheel and a counterweight.
        self.counterweight = 0.0  # where the counterweight is, or 0 if there is none
        if top.shape == "custom" and top.distance < 0:
            self.height = 1.3 * self.radius
            self.counterweight = 2 * top.distance - self.height
        self.size = max(abs(self.height), self.radius, -self.counterweight)
        self.face = self.height + (self.radius if top.shape == "sphere" else 0)  # where the axis leaves the body
        self.tip = max(self.face + 0.5 * self.size, 1.08 * math.hypot(self.height, RIM_ARROW * self.radius))

    @cached_property
    def bounds(self) -> Bounds:
        return bounds(self.system)

    @cached_property
    def nodding_range(self) -> tuple[float, float]:
        """The tilts between which the top now nods (rad)."""
        if self.system.drag:
            return present_tilts(self.system, self.system.start)
        least, greatest, *_ = self.bounds
        return least, greatest

    @cached_property
    def stage_tilts(self) -> tuple[float, float]:
        """The tilts that the stage has room for (rad)."""
        return self.nodding_range

    def at(self, now: Rows) -> Self:
        """With drag the top may end up anywhere, so the stage grows only as it falls."""
        if not self.system.drag:
            return self
        later = type(self)(self.system)
        later.bounds, later.nodding_range = self.bounds, present_tilts(self.system, now)
        later.stage_tilts = (
            min(*self.nodding_range, *later.nodding_range),
            max(*self.nodding_range, *later.nodding_range),
        )
        return later

    def draw(self, pen: Pen, now: Rows, layers: Set[str]) -> None:
        top, t = self.system, now["t"]
        # If the spin is too fast to follow, the stripes are drawn turning more slowly, and so lag behind.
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
            pen.ball("counterweight", self.counterweight * axis, COUNTERWEIGHT * radius, "smoke")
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
        """Draw two arrows round the rim, so that one shows from any side. `sense` is the sign of the spin."""
        start = RIM_ARROW * self.radius * pose.spoke(-0.9 * sense)
        for side in (1, -1):
            pen.arc(f"spin {side}", centre, pose.axis, side * start, 2.1 * sense, "text", arrow=True)

    def _draw_arrows(self, pen: Pen, now: Rows, layers: Set[str], pose: Pose) -> None:
        """Draw the vectors that are switched on, each scaled by its own greatest value."""
        top, tip, bounds, centre = self.system, self.tip, self.bounds, self.system.distance * pose.axis
        momentum = ORIGIN
        if "momentum" in layers and bounds.momentum:
            momentum = LONGEST_MOMENTUM * tip * vector(now, "momentum") / bounds.momentum
            pen.arrow("L", ORIGIN, momentum, "teal")
        if "angular-velocity" in layers and bounds.angular_speed:
            pen.arrow("ω", ORIGIN, 1.17 * tip * vector(now, "omega") / bounds.angular_speed, "orange")
        if "torque" in layers and top.torque:  # from the head of L, which it moves
            pen.arrow("τ", momentum, LONGEST_TORQUE * tip * vector(now, "torque") / top.torque, "pink")
        if "weight" in layers and top.gravity:
            pen.arrow("m g", centre, -self._weight_length * UP, "violet")
        if "body-axes" in layers:
            pen.arrow("e₁", centre, 1.6 * self.radius * pose.spoke(pose.psi), "text")
            pen.arrow("e₂", centre, 1.6 * self.radius * pose.spoke(pose.psi + math.pi / 2), "text")
            pen.arrow("e₃", centre, 1.14 * tip * pose.axis - centre, "text")

    def _draw_tilt_circles(self, pen: Pen, labelled: bool) -> None:
        """Draw the circles between which the tip of the axis nods."""
        least, greatest = self.nodding_range
        circles = {"least tilt": least, "greatest tilt": greatest}
        if round(math.degrees(least), 1) == round(math.degrees(greatest), 1):  # a steady top has one circle
            circles = {"least tilt": greatest}
        for key, tilt in circles.items():
            height, radius = self.tip * math.cos(tilt), self.tip * math.sin(tilt)
            pen.arc(key, (0, 0, height), UP, (radius, 0, 0), math.tau, "muted" if labelled else "edge")
            if labelled:
                text = numeral(f"{math.degrees(tilt):.1f}°")
                pen.label(key, (0.94 * radius, 0.34 * radius, height), text, "sky", (1, 0.36, 0.3))

    def draw_twin(self, pen: Pen, now: Rows) -> None:
        draw_twin_axis(pen, 1.05 * self.tip * direction(now), 0.012 * self.size)

    def draw_flash(self, pen: Pen, now: Rows) -> None:
        draw_twin_axis(pen, self.tip * direction(now), 0.01 * self.size, "steel")

    def draw_cloud(self, pen: Pen, copies: Top, rows: Rows) -> None:
        tips = self.tip * direction(rows)
        pen.cloud([tips], [(ORIGIN[:, None], tips)])

    # Framing

    def _sweep(self, along: float, across: float = 0, lean: float = 0) -> Profile:
        """Where a circle about the axis can be, if it may also lean away from the axis by so many radians."""
        low, high = max(self.stage_tilts[0] - lean, 0), min(self.stage_tilts[1] + lean, math.pi)
        # Its points lie on one sphere, within a cone's half-angle of the axis.
        radius, spread = math.hypot(along, across), math.atan2(across, along)
        nearest = max(low - spread, spread - high, 0)
        furthest = min(high + spread, math.tau - low - spread, math.pi)
        tilts = (nearest + (furthest - nearest) * step / 16 for step in range(17))
        return [(radius * math.sin(tilt), radius * math.cos(tilt)) for tilt in tilts]

    @cached_property
    def _circles(self) -> list[tuple[float, float]]:
        """Circles about the axis that enclose the body, each as its place along the axis and its radius."""
        if self.system.shape == "sphere":
            circles = [(math.cos(angle), 1.03 * math.sin(angle)) for angle in np.linspace(0, math.pi, 9)]
        else:
            circles = [(-HALF_THICKNESS, 1.05), (HALF_THICKNESS, 1.05)]
        own = [(self.height + along * self.radius, across * self.radius) for along, across in circles]
        if self.counterweight:
            ball = COUNTERWEIGHT * self.radius
            own += [(self.counterweight - ball, ball), (self.counterweight + ball, ball)]
        return own

    @cached_property
    def _body_profile(self) -> Profile:
        """Where the body can be."""
        return [point for circle in self._circles for point in self._sweep(*circle)]

    @cached_property
    def _profile(self) -> Profile:
        """Where the body, the arrows of its spin and the tip of its axis can be."""
        arrows = self._sweep(self.height, (RIM_ARROW + 0.05) * self.radius)
        return self._body_profile + arrows + self._sweep(self.tip + 0.04 * self.size)

    @cached_property
    def floor(self) -> float:
        """The height of the floor, which is clear of the whole motion."""
        return min(min(z for _, z in self._profile) - 0.08 * self.size, -0.15 * self.size)

    @cached_property
    def _tilts_at_post(self) -> tuple[float, float]:
        """Two tilts (rad). Below the first the tail would touch the post, and above the second the body would."""
        behind = self.height < 0 or bool(self.counterweight)
        circles = [(along, across + 0.06 * self.size) for along, across in self._circles]
        ahead = [circle for circle in circles if not behind or circle[0] > 0] or [(1, 0.1)]  # or just the axis
        back = [math.atan2(across, -along) for along, across in circles if behind and along < 0]
        return max(back, default=-math.inf), math.pi - max(math.atan2(across, along) for along, across in ahead)

    def top_of_post(self, theta: float) -> float:
        """The height of the post's top. The post sinks into its foot if the body would otherwise pass through it."""
        low, high = self._tilts_at_post
        gaps = []  # the angles that are left before a collision, on each side on which one can happen
        if self.stage_tilts[0] <= low:
            gaps.append(theta - low)
        if self.stage_tilts[1] >= high:
            gaps.append(high - theta)
        return self.floor * min(max(1 - min(gaps, default=1) / 0.4, 0), 1)

    @property
    def _weight_length(self) -> float:
        """The length of the arrow of the weight, which must end above the floor."""
        lowest_centre = min(self.system.distance * math.cos(tilt) for tilt in self.stage_tilts)
        return min(0.9 * self.size, lowest_centre - self.floor - 0.01 * self.size)

    def _heads_near_axis(self, length: float) -> Profile:
        """Where the head of an arrow of L or ω can be, if it has this length."""
        side = 1 if self.system.start["p_psi"] >= 0 else -1
        return [(r, side * z) for r, z in self._sweep(length, lean=self.bounds.lean)]

    @property
    def _momentum_heads(self) -> Profile:
        """Where the head of L can be. Without drag its vertical component is constant, so it keeps to one circle."""
        length = LONGEST_MOMENTUM * self.tip
        if self.system.drag or not self.bounds.momentum:
            return self._heads_near_axis(length)
        upward = self.system.start["p_phi"] / self.bounds.momentum
        return [(length * math.sqrt(max(1 - upward**2, 0)), length * upward)]

    def outline(self, layers: Set[str]) -> Array:
        shadow = max(0.65 * max(radius for radius, _ in self._body_profile), 0.22 * self.size)
        profile = [*self._profile, (shadow, self.floor)]
        heads = self._momentum_heads if "momentum" in layers else [(0.0, 0.0)]
        greatest_sine = math.sin(min(self.stage_tilts[1], math.pi / 2))
        torque = LONGEST_TORQUE * self.tip * greatest_sine if "torque" in layers else 0.0
        for radius, height in heads:
            # The arrow of τ starts at the head of L. For a fast top it is at right angles to L.
            reach = math.hypot(radius, torque) if self.bounds.lean < 0.5 else radius + torque
            profile.append((reach + 0.05 * self.size, height))
        if "angular-velocity" in layers:
            profile += self._heads_near_axis(1.2 * self.tip)
        if "body-axes" in layers:
            profile += self._sweep(1.16 * self.tip) + self._sweep(self.system.distance, 1.65 * self.radius)
        if "angles" in layers:
            tilts = np.linspace(0, self.stage_tilts[1], 9)
            profile += zip(self.tip * np.sin(tilts), self.tip * np.cos(tilts), strict=True)
            profile += [(0.74 * self.tip, 0), *self._sweep(self.height, 1.65 * self.radius)]
        return revolved(profile)

    # Dragging

    def landmarks(self, now: Rows) -> Landmarks:
        """The ruler snaps to the centre of mass too."""
        usual = super().landmarks(now)
        return usual._replace(joints=np.vstack([usual.joints, position(now)]))

    def grips(self, now: Rows) -> list[Grip]:
        return [Grip(max(self.height, 0) * direction(now), self.tip * direction(now))]

    def dragged(self, now: Rows, eye: Array, ray: Array, grip: int) -> dict[str, float]:
        """The tip goes to where the ray meets its sphere, on the side where it already is."""
        return tilt_and_heading(on_sphere(eye, ray, self.tip, direction(now)))
