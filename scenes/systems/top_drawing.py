"""The top in three dimensions: a body on an axis, on a post, and the arrows that explain it."""

import math
from collections.abc import Set
from functools import cached_property
from typing import NamedTuple

import numpy as np

from physics.model import Array, Rows
from physics.top import Top
from physics.top.bounds import Bounds, bounds
from scenes.declare import ORIGIN, UP, Drawing, Grip, Pen
from scenes.declare.outline import Profile, revolved
from scenes.declare.pen import Stripes

METAL = "brass", "copper"


def direction(rows: Rows) -> Array:
    sin = np.sin(rows["theta"])
    return np.array([sin * np.cos(rows["phi"]), sin * np.sin(rows["phi"]), np.cos(rows["theta"])])


def vector(now: Rows, name: str) -> Array:
    return np.array([now[f"{name}_{axis}"] for axis in "xyz"])


class Attitude(NamedTuple):
    """Unit vectors: the axis, and two across it that do not spin."""

    axis: Array
    east: Array
    south: Array

    def spoke(self, angle: float) -> Array:
        return math.cos(angle) * self.south + math.sin(angle) * self.east


def attitude(now: Rows) -> Attitude:
    east = np.array([-math.sin(now["phi"]), math.cos(now["phi"]), 0])
    return Attitude(direction(now), east, direction({"theta": now["theta"] + math.pi / 2, "phi": now["phi"]}))


class TopDrawing(Drawing[Top]):
    """Lengths along the axis are from the pivot."""

    def __init__(self, top: Top) -> None:
        super().__init__(top)
        # Custom moments are drawn as the disk with that I₃.
        self.radius = math.sqrt(2 * top.axial_inertia / top.mass) if top.shape == "custom" else top.radius
        self.height = top.distance * (4 / 3 if top.shape == "cone" else 1)  # to the widest part
        self.size = max(self.height, self.radius)
        self.face = self.height + (self.radius if top.shape == "sphere" else 0)  # to where the axis leaves the body
        self.tip = self.face + 0.55 * self.size

    @cached_property
    def bounds(self) -> Bounds:
        return bounds(self.system)

    def draw(self, pen: Pen, now: Rows, layers: Set[str]) -> None:
        pose = attitude(now)
        stripes = Stripes(METAL, pose.spoke(now["psi"]), pen.blur(now["axial_spin"]))
        self._draw_stand(pen)
        pen.rod("axis", ORIGIN, self.tip * pose.axis, 0.016 * self.size, "steel")
        pen.ball("tip", self.tip * pose.axis, 0.035 * self.size, "sky")
        self._draw_body(pen, pose, now["psi"], stripes)
        self._draw_arrows(pen, now, layers, self.system.distance * pose.axis)
        if "body-axes" in layers:
            self._draw_axes(pen, pose, stripes)
        if "tilt-circles" in layers and not self.system.drag:
            self._draw_tilt_circle(pen, "least tilt", self.bounds.least_tilt)
            self._draw_tilt_circle(pen, "greatest tilt", self.bounds.greatest_tilt)

    def _draw_stand(self, pen: Pen) -> None:
        size, floor, ceiling = self.size, self.floor, self.ceiling
        sectors = Stripes(("slate", "stone"), mark=(1, 0, 0))
        pen.striped("base", "cylinder", (floor - 0.05 * size) * UP, 0.05 * size * UP, 0.6 * size, sectors)
        pen.solid("post", "taper", floor * UP, -floor * UP, 0.045 * size, "smoke")
        pen.ball("pivot", ORIGIN, 0.035 * size, "steel")
        pen.line("vertical", ORIGIN, ceiling * UP, 0.003 * size, "muted")
        pen.label("vertical", ceiling * UP, "vertical", "muted")

    def _draw_body(self, pen: Pen, pose: Attitude, psi: float, stripes: Stripes) -> None:
        shape, radius, axis = self.system.shape, self.radius, pose.axis
        centre, face = self.system.distance * axis, self.face
        light = stripes._replace(colors=("ivory", "smoke"))
        if shape == "cone":
            length = max(self.height, 0.02 * self.size)
            pen.striped("cone", "cone", length * axis, -length * axis, radius, stripes)
        elif shape == "sphere":
            pen.striped("ball", "globe", centre - radius * axis, 2 * radius * axis, radius, stripes)
        elif shape == "ring":
            pen.striped("cone", "cone", centre, -centre, 0.3 * radius, light)
            pen.striped("wheel", "tyre", centre - 0.08 * radius * axis, 0.16 * radius * axis, 1.08 * radius, stripes)
            for k in range(3) if stripes.blur < 1 else ():
                end = centre + radius * pose.spoke(psi + k * math.tau / 3)
                pen.rod(f"spoke {k}", centre, end, 0.025 * radius * (1 - stripes.blur), "steel")
            face += 0.07 * radius
        else:
            pen.striped("cone", "cone", centre, -centre, 0.86 * radius, light)
            pen.striped("disk", "cylinder", centre - 0.07 * radius * axis, 0.14 * radius * axis, radius, stripes)
            face += 0.07 * radius
        pen.rod("hub", (face - 0.07 * radius) * axis, (face + 0.06 * radius) * axis, 0.13 * radius, "steel")

    def _draw_arrows(self, pen: Pen, now: Rows, layers: Set[str], centre: Array) -> None:
        """Each is scaled by its own greatest value."""
        top, tip, bounds = self.system, self.tip, self.bounds
        if "momentum" in layers and bounds.momentum:
            pen.arrow("L", ORIGIN, 1.38 * tip * vector(now, "momentum") / bounds.momentum, "teal")
        if "angular-velocity" in layers and bounds.angular_speed:
            pen.arrow("ω", ORIGIN, 1.22 * tip * vector(now, "omega") / bounds.angular_speed, "orange")
        if "torque" in layers and top.torque:
            pen.arrow("τ", ORIGIN, 0.8 * tip * vector(now, "torque") / top.torque, "pink")
        if "weight" in layers and top.gravity:
            pen.arrow("m g", centre, -0.9 * self.size * UP, "violet")

    def _draw_axes(self, pen: Pen, pose: Attitude, stripes: Stripes) -> None:
        centre, reach = self.system.distance * pose.axis, 1.6 * self.radius
        pen.arrow("e₃", centre, 1.14 * self.tip * pose.axis - centre, "text")
        if stripes.blur < 1:
            pen.arrow("e₁", centre, reach * np.asarray(stripes.mark), "text")
            pen.arrow("e₂", centre, reach * np.cross(pose.axis, stripes.mark), "text")
        else:
            pen.circle("e₁, e₂", centre, pose.axis, reach, "text")
            pen.label("e₁, e₂", centre + reach * pose.south, "e₁, e₂", "text")

    def _draw_tilt_circle(self, pen: Pen, name: str, tilt: float) -> None:
        middle, radius = self.tip * math.cos(tilt) * UP, self.tip * math.sin(tilt)
        pen.circle(name, middle, UP, radius, "muted")
        pen.label(name, middle + radius * np.array([0.94, 0.34, 0]), f"{math.degrees(tilt):.1f}°", "sky", (1, 0, 0))

    def draw_twin(self, pen: Pen, now: Rows) -> None:
        end = 1.05 * self.tip * direction(now)
        pen.rod("twin's axis", ORIGIN, end, 0.012 * self.size, "red")
        pen.ball("twin's tip", end, 0.025 * self.size, "red")

    # Framing

    def _sweep(self, along: float, across: float = 0, lean: float = 0) -> Profile:
        """Where a circle about the axis can be, if it may also lean away from the axis by so many radians."""
        low, high = max(self.bounds.least_tilt - lean, 0), min(self.bounds.greatest_tilt + lean, math.pi)
        tilt, turn = np.meshgrid(np.linspace(low, high, 17), np.linspace(0, math.pi, 9 if across else 1))
        down, sideways = across * np.cos(turn), across * np.sin(turn)
        radii = np.hypot(along * np.sin(tilt) + down * np.cos(tilt), sideways)
        heights = along * np.cos(tilt) - down * np.sin(tilt)
        return list(zip(radii.ravel().tolist(), heights.ravel().tolist(), strict=True))

    @cached_property
    def _profile(self) -> Profile:
        if self.system.shape == "sphere":
            circles = [(1.03 * math.cos(angle), 1.03 * math.sin(angle)) for angle in np.linspace(0, math.pi, 9)]
        else:
            circles = [(-0.08, 1.1), (0.08, 1.1)]
        profile = self._sweep(1.06 * self.tip)
        for along, across in circles:
            profile += self._sweep(self.height + along * self.radius, across * self.radius)
        return profile

    @cached_property
    def floor(self) -> float:
        """It stays clear of the motion."""
        return min(min(z for _, z in self._profile) - 0.08 * self.size, -0.22 * self.size)

    @cached_property
    def ceiling(self) -> float:
        """The top of the vertical line."""
        return max(max(z for _, z in self._profile), 0.95 * self.tip)

    def outline(self, layers: Set[str]) -> Array:
        size, distance = self.size, self.system.distance
        profile = [*self._profile, (0.62 * size, self.floor - 0.05 * size), (0, self.ceiling + 0.1 * size)]
        if layers & {"momentum", "angular-velocity"}:
            side = 1 if self.system.start["p_psi"] >= 0 else -1
            profile += [(r, side * z) for r, z in self._sweep(1.42 * self.tip, lean=self.bounds.lean)]
        if "body-axes" in layers:
            profile += self._sweep(1.2 * self.tip) + self._sweep(distance, 1.7 * self.radius)
        if "weight" in layers:
            profile += [(r, z - size) for r, z in self._sweep(distance)]
        if "torque" in layers:
            profile.append((0.9 * self.tip, 0))
        return revolved(profile)

    # Dragging

    def grip(self, now: Rows) -> Grip:
        return Grip(self.height * direction(now), self.tip * direction(now))

    def dragged(self, now: Rows, eye: Array, ray: Array) -> dict[str, float]:
        """The tip goes to where the ray meets its sphere, on the side where it already is."""
        nearest = eye - (eye @ ray) * ray
        depth = math.sqrt(max(self.tip**2 - float(nearest @ nearest), 0))
        x, y, z = nearest + math.copysign(depth, direction(now) @ ray) * ray
        return {
            "theta0": math.radians(round(math.degrees(math.atan2(math.hypot(x, y), z)), 1)),
            "phi0": math.atan2(y, x),
        }
