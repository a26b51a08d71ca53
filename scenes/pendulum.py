"""The pendulum of two springs. Run this file to show it."""

import math
import sys
from collections.abc import Set
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

if not __package__:  # run as a file, so the project's root takes this folder's place
    sys.path[0] = str(Path(__file__).resolve().parents[1])

import numpy as np

from physics import Pendulum
from physics.pendulum import LOWER, UPPER
from physics.step import Array
from physics.theory import pendulum as theory
from scenes.stage.plots import (
    ENERGY_READOUTS,
    KINETIC,
    LOST,
    POTENTIAL,
    SEPARATION_PLOT,
    TIME,
    TOTAL,
    Plot,
    Rows,
    column,
    error_plot,
)
from scenes.stage.scene import UP, Camera, Layer, Scene, Shortcut, Trail, on_plane, position, shared_layers

if TYPE_CHECKING:
    from scenes.stage.pen import Pen

THETA, THETA_DOT = column(Pendulum, "theta", "θ", "pink"), column(Pendulum, "theta_dot", "θ̇", "pink")
STRETCH, STRETCH_DOT = column(Pendulum, "stretch", "e", "orange"), column(Pendulum, "stretch_dot", "ė", "orange")
SLIDE, SLIDE_DOT = column(Pendulum, "slide", "s", "green"), column(Pendulum, "slide_dot", "ṡ", "green")
MOMENTUM = column(Pendulum, "angular_momentum", "L", "teal", "Momentum")
ARROW = 0.55  # the longest arrow, as a share of the scene's size
BACK = np.array([0.0, 1.0, 0.0])  # away from the class


def axes(theta: float) -> tuple[Array, Array]:
    """Unit vectors along the arm and along the crossbar."""
    sin, cos = math.sin(theta), math.cos(theta)
    return np.array([sin, 0, -cos]), np.array([cos, 0, sin])


def at_rest(scene: "PendulumScene") -> dict[str, float]:
    stretch, slide, theta = theory.modes(scene.system).rest.tolist()
    still = dict.fromkeys(("stretch_dot0", "slide_dot0", "theta_dot0"), 0.0)
    return {"stretch0": stretch, "slide0": slide, "theta0": theta, **still}


def is_relaxed(scene: "PendulumScene") -> bool:
    return scene.system.slide0 == 0


class PendulumScene(Scene[Pendulum]):
    kind = Pendulum
    title = "Two-spring pendulum"
    main = ("theta0", "stretch0", "upper_stiffness", "lower_stiffness")
    camera = Camera(math.radians(-80), math.radians(7))
    readouts = (THETA, STRETCH, SLIDE, MOMENTUM, *ENERGY_READOUTS)
    # From the pivot's level, the potential energy is so large that its changes would not show.
    energies = Plot(
        "Energies above rest",
        TIME,
        (
            KINETIC,
            POTENTIAL._replace(value=lambda scene, rows: rows["potential"] - scene.least_energy),
            LOST,
            TOTAL._replace(value=lambda scene, rows: rows["energy"] - scene.least_energy),
        ),
    )
    footnote = "L is about the pivot, and gravity's torque changes it."
    separation: ClassVar = {
        "stretch": 2,
        "slide": 2,
        "theta": 1,
        "stretch_dot": 0.2,
        "slide_dot": 0.2,
        "theta_dot": 0.2,
    }
    trails = (Trail("trace", position),)
    shortcuts = (
        Shortcut("Hang at rest", UPPER, at_rest),
        Shortcut("Relax: start with no slide", LOWER, lambda s: {"slide0": 0.2 * is_relaxed(s)}, is_relaxed),
    )
    layers: ClassVar = {
        "trace": Layer("Trace of the bob", "Trails", "sky", on=True),
        "velocity": Layer("Velocity", "Arrows", "yellow"),
        "forces": Layer("Forces on the bob", "Arrows"),
        "centre-of-mass": Layer("Show centre of mass", "View", "lime"),
        "marks": Layer("Relaxed and static lengths", "View", on=True),
        **shared_layers(),
    }
    plots: ClassVar = {
        "theta": Plot("Angle", TIME, (THETA,)),
        "stretch": Plot("Stretch", TIME, (STRETCH,)),
        "slide": Plot("Slide", TIME, (SLIDE,)),
        "theta-phase": Plot("Phase plane of the swing", THETA, (THETA_DOT,)),
        "stretch-phase": Plot("Phase plane of the stretch", STRETCH, (STRETCH_DOT,)),
        "slide-phase": Plot("Phase plane of the slide", SLIDE, (SLIDE_DOT,)),
        "energies": energies,
        "momentum": Plot("Angular momentum", TIME, (MOMENTUM,)),
        "path": Plot(
            "Path of the bob", column(Pendulum, "x", "x", "sky"), (column(Pendulum, "z", "z", "sky"),), equal=True
        ),
        "error": error_plot(),
        "separation": SEPARATION_PLOT,
    }

    @cached_property
    def reach(self) -> theory.Reach:
        return theory.reach(self.system)

    @cached_property
    def least_energy(self) -> float:
        return self.system.changed(**at_rest(self)).start["potential"]

    @cached_property
    def size(self) -> float:
        return float(max(self.system.upper_length, 0.75 * self.reach.longest.max(), self.reach.slide))

    @cached_property
    def ball(self) -> float:
        return 0.075 * self.size

    @cached_property
    def half_bar(self) -> float:
        return max(self.reach.slide + 1.5 * self.ball, 0.3 * self.size)

    @property
    def durations(self) -> tuple[float, float]:
        return 3, 15

    def outline(self, layers: Set[str]) -> Array:
        turns = np.linspace(0, math.tau, 32, endpoint=False)
        outward = np.column_stack([np.cos(turns), 0 * turns, np.sin(turns)])

        def around(half_width: float, margin: float) -> Array:
            """The outermost points of a bar of this half-width at the arm's end, moved out by a margin."""
            points = np.array(
                [
                    length * axes(theta)[0] + side * half_width * axes(theta)[1]
                    for theta, *lengths in zip(*self.reach[:3], strict=True)
                    for length in lengths
                    for side in (-1, 1)
                ]
            )
            return points[(outward @ points.T).argmax(axis=1)] + margin * outward

        parts = [around(self.half_bar, 2.5 * self.ball), around(self.half_bar, 0) + 3 * self.ball * BACK]
        parts += [self.ball * (1.6 * outward + depth * BACK) for depth in (0, 4)]  # the wall plate
        parts += [self.marks[1][0] * np.array([axes(side * 0.6)[0] for side in (-1, 0, 1)]) + 2.5 * self.ball * BACK]
        if layers & {"velocity", "forces"}:
            parts.append(around(self.reach.slide, 1.05 * ARROW * self.size) - 1.2 * self.ball * BACK)
        return np.vstack(parts)

    @cached_property
    def marks(self) -> list[tuple[float, str]]:
        relaxed = self.system.upper_length
        return [(relaxed, "relaxed"), (relaxed + theory.static_stretch(self.system), "static")]

    def draw(self, pen: "Pen", now: Rows, layers: Set[str]) -> None:
        """The arm swings in a plane behind the bead, and the light spring hangs below it, so that nothing collides."""
        ball, size, bob, (along, across) = self.ball, self.size, position(self, now), axes(now["theta"])
        pivot = 1.7 * ball * BACK
        junction = (self.system.upper_length + now["stretch"]) * along
        plate = pivot + 2 * ball * BACK
        pen.striped("wall plate", "cylinder", plate, 0.3 * ball * BACK, 1.4 * ball, UP, ("stone", "stone"))
        pen.rod("axle", pivot - 0.5 * ball * BACK, plate, 0.42 * ball, "steel")
        pen.coil("upper spring", pivot, pivot + junction, 0.62 * ball, 13, 0.14 * ball, "brass")
        pen.ball("junction", pivot + junction, 0.38 * ball, "steel")
        ends = [junction + side * self.half_bar * across for side in (-1, 1)]
        pen.rod("crossbar", ends[0], ends[1], 0.13 * ball, "steel")
        pen.rod("yoke", ends[0] + pivot, ends[1] + pivot, 0.16 * ball, "smoke")
        for k, end in enumerate(ends):
            pen.rod(f"end {k}", end - 0.25 * ball * BACK, end + 1.15 * pivot, 0.24 * ball, "smoke")
        pen.ball("bob", bob, ball, "sky")
        drop = 1.8 * ball * along
        pen.line("hanger", pivot + junction, pivot + junction + drop, 0.09 * ball, "smoke")
        pen.line("anchor", pivot + junction + drop, junction + drop, 0.09 * ball, "smoke")
        pen.line("stem", bob, bob + drop, 0.09 * ball, "steel")
        pen.coil("lower spring", junction + drop, bob + drop, 0.55 * ball, 6, 0.1 * ball, "green", across)
        if "marks" in layers:
            for length, name in self.marks:
                pen.arc(name, 1.5 * pivot, length, 0.55, "edge")
                pen.label(name, 1.5 * pivot + length * axes(0.55)[0], name, "muted", (1, 0, 0))
        if "centre-of-mass" in layers:
            centre = np.array([now["cm_x"], -1.3 * ball, now["cm_z"]])
            pen.ball("centre of mass", centre, 0.4 * ball, "lime")
            pen.label("centre of mass", centre, "centre of mass", "lime", (1, 0, 0))
        p, front = self.system, bob - 1.2 * ball * BACK
        velocity = (now["stretch_dot"] - now["slide"] * now["theta_dot"]) * along
        velocity += ((p.upper_length + now["stretch"]) * now["theta_dot"] + now["slide_dot"]) * across
        if "velocity" in layers:
            pen.arrow("v", front, velocity * ARROW * size / self.reach.speed, "yellow")
        if "forces" in layers:
            forces = {
                "m g": (-p.bob_mass * p.gravity * UP, "violet"),
                "spring": (-p.lower_stiffness * now["slide"] * across, "green"),
                "crossbar": (now["crossbar_force"] * along, "text"),
                "drag": (-p.drag * velocity, "red"),
            }
            for name, (force, color) in forces.items():
                pen.arrow(name, front, force * ARROW * size / max(self.reach.force, np.linalg.norm(force)), color)

    def draw_twin(self, pen: "Pen", now: Rows) -> None:
        (along, across), behind = axes(now["theta"]), 3 * self.ball * BACK
        junction = behind + (self.system.upper_length + now["stretch"]) * along
        pen.coil("twin's arm", behind, junction, 0.45 * self.ball, 13, 0.08 * self.ball, "red")
        pen.line(
            "twin's bar", junction - self.half_bar * across, junction + self.half_bar * across, 0.1 * self.ball, "red"
        )
        pen.ball("twin", behind + position(self, now), 0.9 * self.ball, "red")

    def grip(self, now: Rows) -> tuple[Array, Array]:
        return position(self, now), position(self, now)

    def dragged(self, now: Rows, eye: Array, ray: Array) -> dict[str, float]:
        """The arm swings and stretches to follow; the bob keeps its place on the crossbar."""
        p, (x, _, z) = self.system, on_plane(eye, ray, 1)
        length = math.sqrt(max(x * x + z * z - now["slide"] ** 2, (0.3 * p.upper_length) ** 2))
        length = min(length, 4 * self.size)
        return {
            "stretch0": round(length - p.upper_length, 3),
            "theta0": math.atan2(x, -z) - math.atan2(now["slide"], length),
            "slide0": round(now["slide"], 3),
        }


if __name__ == "__main__":
    from scenes.cli import main

    sys.exit(main(["pendulum", *sys.argv[1:]]))
