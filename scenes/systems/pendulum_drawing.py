"""The pendulum in three dimensions.

The arm swings in a plane behind the bead, and the light spring hangs below it, so that nothing collides.
"""

import math
from collections.abc import Set
from typing import NamedTuple

import numpy as np

from physics.model import Array, Rows
from physics.pendulum import Pendulum, theory
from physics.pendulum.bounds import reach
from scenes.declare import UP, Drawing, Grip, Pen
from scenes.declare.drawing import on_plane, position
from scenes.declare.pen import Stripes

ARROW = 0.55  # the longest arrow, as a share of the drawing's size
BACK = np.array([0.0, 1.0, 0.0])  # away from the class
RIGHT = np.array([1.0, 0.0, 0.0])
OUTWARD = np.array([(math.cos(a), 0, math.sin(a)) for a in np.linspace(0, math.tau, 32, endpoint=False)])


class Axes(NamedTuple):
    """Unit vectors along the arm and along the crossbar."""

    along: Array
    across: Array


def axes(theta: float) -> Axes:
    sin, cos = math.sin(theta), math.cos(theta)
    return Axes(np.array([sin, 0, -cos]), np.array([cos, 0, sin]))


class PendulumDrawing(Drawing[Pendulum]):
    def __init__(self, pendulum: Pendulum) -> None:
        super().__init__(pendulum)
        relaxed = pendulum.upper_length
        self.reach = reach(pendulum)
        self.size = float(max(relaxed, 0.75 * self.reach.longest.max(), self.reach.slide))
        self.ball = 0.075 * self.size  # the bob's radius
        self.half_bar = max(self.reach.slide + 1.5 * self.ball, 0.3 * self.size)
        self.pivot = 1.7 * self.ball * BACK
        self.marks = {"relaxed": relaxed, "static": relaxed + theory.static_stretch(pendulum)}

    def _junction(self, now: Rows) -> Array:
        return (self.system.upper_length + now["stretch"]) * axes(now["theta"]).along

    def draw(self, pen: Pen, now: Rows, layers: Set[str]) -> None:
        self._draw_arm(pen, now)
        self._draw_bob(pen, now)
        if "marks" in layers:
            for name, length in self.marks.items():
                pen.arc(name, 1.5 * self.pivot, length, 0.55, "edge")
                pen.label(name, 1.5 * self.pivot + length * axes(0.55).along, name, "muted", RIGHT)
        if "centre-of-mass" in layers:
            centre = np.array([now["cm_x"], -1.3 * self.ball, now["cm_z"]])
            pen.ball("centre of mass", centre, 0.4 * self.ball, "lime")
            pen.label("centre of mass", centre, "centre of mass", "lime", RIGHT)
        if layers & {"velocity", "forces"}:
            self._draw_arrows(pen, now, layers)

    def _draw_arm(self, pen: Pen, now: Rows) -> None:
        ball, pivot, junction = self.ball, self.pivot, self._junction(now)
        plate = pivot + 2 * ball * BACK
        pen.striped("wall plate", "cylinder", plate, 0.3 * ball * BACK, 1.4 * ball, Stripes(("stone", "stone"), UP))
        pen.rod("axle", pivot - 0.5 * ball * BACK, plate, 0.42 * ball, "steel")
        pen.coil("upper spring", pivot, pivot + junction, 0.62 * ball, 13, 0.14 * ball, "brass")
        pen.ball("junction", pivot + junction, 0.38 * ball, "steel")
        half = self.half_bar * axes(now["theta"]).across
        left, right = junction - half, junction + half
        pen.rod("crossbar", left, right, 0.13 * ball, "steel")
        pen.rod("yoke", left + pivot, right + pivot, 0.16 * ball, "smoke")
        for k, end in enumerate((left, right)):
            pen.rod(f"end {k}", end - 0.25 * ball * BACK, end + 1.15 * pivot, 0.24 * ball, "smoke")

    def _draw_bob(self, pen: Pen, now: Rows) -> None:
        ball, pivot, junction, bob = self.ball, self.pivot, self._junction(now), position(now)
        along, across = axes(now["theta"])
        drop = 1.8 * ball * along
        pen.ball("bob", bob, ball, "sky")
        pen.line("hanger", pivot + junction, pivot + junction + drop, 0.09 * ball, "smoke")
        pen.line("anchor", pivot + junction + drop, junction + drop, 0.09 * ball, "smoke")
        pen.line("stem", bob, bob + drop, 0.09 * ball, "steel")
        pen.coil("lower spring", junction + drop, bob + drop, 0.55 * ball, 6, 0.1 * ball, "green", across)

    def _draw_arrows(self, pen: Pen, now: Rows, layers: Set[str]) -> None:
        front, longest = position(now) - 1.2 * self.ball * BACK, ARROW * self.size
        along, across = axes(now["theta"])
        # At rest, the greatest speed and force are only rounding, and must not be magnified.
        energy = self.system.conserved()["energy"]
        speed = max(self.reach.speed, 1e-6 * math.sqrt(energy / self.system.bob_mass))
        if "velocity" in layers:
            pen.arrow("v", front, (now["velocity_x"] * RIGHT + now["velocity_z"] * UP) * longest / speed, "yellow")
        forces = [
            ("m g", -now["weight"] * UP, "violet"),
            ("spring", now["spring_force"] * across, "green"),
            ("crossbar", now["crossbar_force"] * along, "text"),
            ("drag", now["drag_x"] * RIGHT + now["drag_z"] * UP, "red"),
        ]
        for name, force, color in forces if "forces" in layers else ():
            greatest = max(self.reach.force, math.hypot(*force), 1e-6 * energy / self.size)
            pen.arrow(name, front, force * longest / greatest, color)

    def draw_twin(self, pen: Pen, now: Rows) -> None:
        ball, behind = self.ball, 3 * self.ball * BACK
        junction, half = behind + self._junction(now), self.half_bar * axes(now["theta"]).across
        pen.coil("twin's arm", behind, junction, 0.45 * ball, 13, 0.08 * ball, "red")
        pen.line("twin's bar", junction - half, junction + half, 0.1 * ball, "red")
        pen.ball("twin", behind + position(now), 0.9 * ball, "red")

    # Framing

    def _around(self, half_width: float, margin: float) -> Array:
        """The outermost points of a bar of this half-width at the arm's end, moved out by a margin."""
        sin, cos = np.sin(self.reach.angles), np.cos(self.reach.angles)
        points = np.vstack(
            [
                np.column_stack([length * sin + side * cos, 0 * sin, side * sin - length * cos])
                for length in (self.reach.shortest, self.reach.longest)
                for side in (-half_width, half_width)
            ]
        )
        return points[(OUTWARD @ points.T).argmax(axis=1)] + margin * OUTWARD

    def outline(self, layers: Set[str]) -> Array:
        ball = self.ball
        bar = [self._around(self.half_bar, 2.5 * ball), self._around(self.half_bar, 0) + 3 * ball * BACK]
        plate = [ball * (1.6 * OUTWARD + depth * BACK) for depth in (0, 4)]
        marks = [self.marks["static"] * axes(angle).along + 2.5 * ball * BACK for angle in (-0.6, 0, 0.6)]
        parts = [*bar, *plate, *marks]
        if layers & {"velocity", "forces"}:
            parts.append(self._around(self.reach.slide, 1.05 * ARROW * self.size) - 1.2 * ball * BACK)
        return np.vstack(parts)

    # Dragging

    def grip(self, now: Rows) -> Grip:
        return Grip(position(now), position(now))

    def dragged(self, now: Rows, eye: Array, ray: Array) -> dict[str, float]:
        """The arm swings and stretches to follow; the bob keeps its place on the crossbar."""
        relaxed, slide = self.system.upper_length, now["slide"]
        x, _, z = on_plane(eye, ray, 1)
        length = min(math.sqrt(max(x * x + z * z - slide**2, (0.3 * relaxed) ** 2)), 4 * self.size)
        return {
            "stretch0": self.rounded(length - relaxed),
            "theta0": math.atan2(x, -z) - math.atan2(slide, length),
            "slide0": self.rounded(slide),
        }
