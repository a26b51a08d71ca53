"""The pendulum in three dimensions.

The arm swings in a plane behind the bob, and the frame stands behind that, so that nothing collides. The light spring
is drawn from one end of the crossbar, and is relaxed when the bob is in the middle: the force is the same, and the coil
never shrinks to nothing.
"""

import math
from collections.abc import Set
from functools import cached_property
from typing import NamedTuple

import numpy as np

from physics.model import Array, Rows
from physics.pendulum import Pendulum, theory
from physics.pendulum.bounds import reach
from physics.translation import tr, tr_context
from scenes.declare import ORIGIN, UP, Drawing, Grip, Pen
from scenes.declare.picture.drawing import on_plane, position
from scenes.declare.view import COORDINATES

LONGEST_ARROW = 0.55  # as a fraction of the drawing's size
BACK = np.array([0.0, 1.0, 0.0])  # away from the class
RIGHT = np.array([1.0, 0.0, 0.0])
# Unit vectors all round the plane of the swing.
OUTWARD = np.array([(math.cos(a), 0, math.sin(a)) for a in np.linspace(0, math.tau, 32, endpoint=False)])
MARK_LABELS = {  # for the arcs at these two lengths of the arm
    "relaxed": tr_context("a length of a spring", "relaxed"),
    "static": tr_context("a length of a spring", "static"),
}


class ArmDirections(NamedTuple):
    """Unit vectors along the arm and along the crossbar."""

    along: Array
    across: Array


def arm_directions(theta: float) -> ArmDirections:
    sin, cos = math.sin(theta), math.cos(theta)
    return ArmDirections(np.array([sin, 0, -cos]), np.array([cos, 0, sin]))


class PendulumDrawing(Drawing[Pendulum]):
    """The picture of the pendulum. The pivot is on the y axis, and the bob moves in the plane y = 0."""

    def __init__(self, pendulum: Pendulum) -> None:
        super().__init__(pendulum)
        relaxed = pendulum.upper_length
        self.reach = reach(pendulum)
        furthest = math.hypot(self.reach.longest.max(), self.reach.slide)
        overhead = self.reach.angles.max() > 1.2  # the view then holds twice as much
        self.size = float(max(relaxed, furthest * (1.1 if overhead else 0.75)))
        self.bob_radius = 0.075 * self.size
        self.half_bar = max(self.reach.slide + 2.6 * self.bob_radius, 0.36 * self.size)
        self.turns = min(2 * round(0.55 * self.half_bar / self.bob_radius), 14)  # the turns of the light spring
        self.pivot = 1.5 * self.bob_radius * BACK
        self.marks = {"relaxed": relaxed, "static": relaxed + theory.static_stretch(pendulum)}

    def _junction(self, now: Rows) -> Array:
        """Where the arm meets the crossbar, measured from the pivot."""
        return (self.system.upper_length + now["stretch"]) * arm_directions(now["theta"]).along

    def draw(self, pen: Pen, now: Rows, layers: Set[str]) -> None:
        self._draw_frame(pen)
        self._draw_arm(pen, now)
        self._draw_bob(pen, now)
        if "marks" in layers:
            for name, length in self.marks.items():
                pen.arc(name, 1.5 * self.pivot, -BACK, length * arm_directions(-0.55).along, 1.1, "edge")
                pen.label(
                    name, 1.5 * self.pivot + length * arm_directions(0.55).along, MARK_LABELS[name], "muted", RIGHT
                )
        if COORDINATES in layers:
            self._draw_coordinates(pen, now)
        if "centre-of-mass" in layers:
            centre = np.array([now["cm_x"], -1.3 * self.bob_radius, now["cm_z"]])
            pen.ball("centre of mass", centre, 0.4 * self.bob_radius, "lime")
            pen.label("centre of mass", centre, tr("centre of mass"), "lime", RIGHT)
        if layers & {"velocity", "forces"}:
            self._draw_arrows(pen, now, layers)

    def _draw_frame(self, pen: Pen) -> None:
        ball, floor, half = self.bob_radius, self.floor, self.half_width
        beam = self.pivot + 2.2 * ball * BACK
        pen.floor(floor, 1.7 * half)
        pen.box("beam", beam, (2 * half + 0.8 * ball) * RIGHT, 1.1 * ball, 0.8 * ball, "stone")
        for side in (-1, 1):
            pen.box(f"leg {side}", (side * half, beam[1], floor / 2), 0.6 * ball * RIGHT, -floor, 0.6 * ball, "stone")
        pen.rod("axle", self.pivot - 0.5 * ball * BACK, beam, 0.4 * ball, "steel")

    def _draw_arm(self, pen: Pen, now: Rows) -> None:
        ball, pivot, junction = self.bob_radius, self.pivot, self._junction(now)
        pen.coil("upper spring", pivot, pivot + junction, 0.62 * ball, 12, 0.14 * ball, "orange")
        pen.ball("junction", pivot + junction, 0.34 * ball, "smoke")
        half = self.half_bar * arm_directions(now["theta"]).across
        left, right = junction - half, junction + half
        pen.line("crossbar", left, right, 0.13 * ball, "steel")
        pen.line("yoke", left + pivot, right + pivot, 0.11 * ball, "stone")
        for k, end in enumerate((left, right)):
            pen.line(f"end {k}", end - 0.3 * ball * BACK, end + pivot, 0.24 * ball, "smoke")

    def _draw_bob(self, pen: Pen, now: Rows) -> None:
        ball, bob, across = self.bob_radius, position(now), arm_directions(now["theta"]).across
        anchor = self._junction(now) - self.half_bar * across
        pen.ball("bob", bob, ball, "sky")
        pen.coil("lower spring", anchor, bob - 0.9 * ball * across, 0.6 * ball, self.turns, 0.11 * ball, "green")
        pen.drop_line("drop line", bob, self.floor, "muted")

    def _draw_coordinates(self, pen: Pen, now: Rows) -> None:
        along, junction = arm_directions(now["theta"]).along, self._junction(now)
        pen.angle("theta", "θ", ORIGIN, -UP, along, 0.5 * self.system.upper_length, "pink")
        relaxed, aside = self.system.upper_length * along, -1.4 * self.bob_radius * arm_directions(now["theta"]).across
        pen.dimension("stretch", "e", relaxed, junction, aside, "orange")
        pen.dimension("slide", "s", junction, position(now), 1.5 * self.bob_radius * along, "green")

    def _draw_arrows(self, pen: Pen, now: Rows, layers: Set[str]) -> None:
        front, longest = position(now) - 1.2 * self.bob_radius * BACK, LONGEST_ARROW * self.size
        along, across = arm_directions(now["theta"])
        # At rest, the greatest speed and force are only rounding, and must not be magnified.
        energy = self.system.conserved()["energy"]
        speed = max(self.reach.speed, 1e-6 * math.sqrt(energy / self.system.bob_mass))
        if "velocity" in layers:
            pen.arrow("v", front, (now["velocity_x"] * RIGHT + now["velocity_z"] * UP) * longest / speed, "yellow")
        if "forces" not in layers:
            return
        forces = [
            ("m g", -now["weight"] * UP, "violet"),
            (tr_context("the name of a force", "spring"), now["spring_force"] * across, "green"),
            (tr_context("the name of a force", "crossbar"), now["crossbar_force"] * along, "text"),
            (tr_context("the name of a force", "drag"), now["drag_x"] * RIGHT + now["drag_z"] * UP, "red"),
        ]
        for name, force, color in forces:
            greatest = max(self.reach.force, math.hypot(*force), 1e-6 * energy / self.size)
            pen.arrow(name, front, force * longest / greatest, color)

    def draw_twin(self, pen: Pen, now: Rows) -> None:
        """Draw the twin a little finer than the pendulum, so that it hides inside until the two part."""
        ball, pivot, junction = self.bob_radius, self.pivot, self._junction(now)
        half = 0.98 * self.half_bar * arm_directions(now["theta"]).across
        behind = 0.03 * ball * BACK
        pen.coil("twin's arm", pivot + behind, pivot + behind + junction, 0.62 * ball, 12, 0.08 * ball, "red")
        pen.line("twin's bar", behind + junction - half, behind + junction + half, 0.08 * ball, "red")
        pen.ball("twin", position(now), 0.92 * ball, "red")

    def draw_flash(self, pen: Pen, now: Rows) -> None:
        pen.ball("bob", position(now), self.bob_radius, "sky")

    def draw_cloud(self, pen: Pen, copies: Pendulum, rows: Rows) -> None:
        theta, bobs = rows["theta"], position(rows)
        junctions = (copies.upper_length + rows["stretch"]) * np.array([np.sin(theta), 0 * theta, -np.cos(theta)])
        pen.cloud([bobs], [(np.zeros((3, 1)), junctions), (junctions, bobs)])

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

    @cached_property
    def _swept(self) -> Array:
        """The outermost points that the crossbar and the bob can reach."""
        return np.vstack(
            [self._around(self.half_bar, 0.4 * self.bob_radius), self._around(self.reach.slide, self.bob_radius)]
        )

    @cached_property
    def floor(self) -> float:
        return min(float(self._swept[:, 2].min()), -self.marks["static"]) - 0.5 * self.bob_radius

    @cached_property
    def half_width(self) -> float:
        """Half the width of the frame from which the pendulum hangs."""
        return max(float(self._swept[:, 0].max()) + self.bob_radius, -0.7 * self.floor)

    def outline(self, layers: Set[str]) -> Array:
        ball = self.bob_radius
        axle = [1.1 * ball * OUTWARD + depth * ball * BACK for depth in (1, 4)]
        parts = [self._swept, self._swept + 3 * ball * BACK, *axle, np.array([0, -2 * ball, self.floor])]
        if "marks" in layers:
            parts += [
                1.5 * self.pivot + self.marks["static"] * arm_directions(angle).along for angle in (-0.55, 0, 0.55)
            ]
        if layers & {"velocity", "forces"}:
            parts.append(self._around(self.reach.slide, 1.05 * LONGEST_ARROW * self.size) - 1.2 * ball * BACK)
        return np.vstack(parts)

    # Dragging

    def grips(self, now: Rows) -> list[Grip]:
        return [Grip.at(position(now))]

    def dragged(self, now: Rows, eye: Array, ray: Array, grip: int) -> dict[str, float]:
        """The arm swings and stretches to follow; the bob keeps its place on the crossbar."""
        relaxed, slide = self.system.upper_length, now["slide"]
        x, _, z = on_plane(eye, ray, 1)
        length = min(math.sqrt(max(x * x + z * z - slide**2, (0.3 * relaxed) ** 2)), 4 * self.size)
        return {
            "stretch0": self.rounded(length - relaxed),
            "theta0": math.atan2(x, -z) - math.atan2(slide, length),
            "slide0": self.rounded(slide),
        }
