"""The spring and bob on a freely turning disk. Run this file to show it."""

import math
import sys
from collections.abc import Set
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

if not __package__:  # run as a file, so the project's root takes this folder's place
    sys.path[0] = str(Path(__file__).resolve().parents[1])

import numpy as np

from physics import Disk
from physics.parameters import AUTO, Auto
from physics.step import Array
from physics.theory import disk as theory
from scenes.stage.plots import (
    ENERGY_PLOT,
    ENERGY_READOUTS,
    LOST,
    SEPARATION_PLOT,
    TIME,
    Plot,
    Rows,
    Well,
    column,
    error_plot,
    well,
    well_plot,
)
from scenes.stage.scene import (
    ORIGIN,
    RIDE,
    UP,
    Camera,
    Layer,
    Scene,
    Shortcut,
    Trail,
    on_plane,
    position,
    revolved,
    shared_layers,
)

if TYPE_CHECKING:
    from scenes.stage.pen import Pen

R, R_DOT = column(Disk, "r", "r", "sky"), column(Disk, "r_dot", "ṙ", "green")
THETA, THETA_DOT = column(Disk, "theta", "θ", "pink"), column(Disk, "theta_dot", "θ̇", "orange")
INERTIA = column(Disk, "inertia", "I", "blue", "Inertia")
MOMENTUM = column(Disk, "angular_momentum", "L", "teal", "Momentum")
ARROWS = {
    "velocity": "v",
    "spring-force": "spring",
    "centrifugal": "centrifugal",
    "coriolis": "Coriolis",
    "euler": "Euler",
}


def toggle_relaxed(scene: "DiskScene") -> dict[str, float]:
    """Unticking the box moves the bob halfway to the stop that has more room."""
    disk, (hub, rim) = scene.system, scene.system.limits
    stop = rim if disk.r0 <= disk.radius / 2 else hub
    return {"r0": (disk.r0 + stop) / 2 if isinstance(disk.r0, Auto) else AUTO}


class DiskScene(Scene[Disk]):
    kind = Disk
    title = "Rotating disk"
    main = ("theta_dot0", "r_dot0", "stiffness", "disk_mass")
    camera = Camera(math.radians(-90), math.radians(42))
    readouts = (
        *(R, THETA_DOT, R_DOT, THETA, INERTIA, MOMENTUM, *ENERGY_READOUTS),
        *(LOST._replace(label="Energy lost"), column(Disk, "impacts", "", "text")),
    )
    separation: ClassVar = {"r": 1, "theta": 1, "r_dot": 0.3, "theta_dot": 0.3}
    trails = (Trail("trace", position),)
    shortcuts = (
        Shortcut("Elastic rim", "Disk", lambda _: {"restitution": 1}, lambda s: s.system.restitution == 1, radio=True),
        Shortcut(
            "Inelastic rim", "Disk", lambda _: {"restitution": 0}, lambda s: s.system.restitution == 0, radio=True
        ),
        Shortcut("Relax: start at the relaxed length", "Bob", toggle_relaxed, lambda s: isinstance(s.system.r0, Auto)),
    )
    layers: ClassVar = {
        "trace": Layer("Trace of the bob", "Trails", "sky", on=True),
        "velocity": Layer("Velocity", "Arrows", "green"),
        "spring-force": Layer("Spring force", "Arrows", "violet"),
        "centrifugal": Layer("Centrifugal force", "Arrows", "yellow"),
        "coriolis": Layer("Coriolis force", "Arrows", "pink"),
        "euler": Layer("Euler force", "Arrows", "teal"),
        **shared_layers("Ride with the disk"),
        **{part: Layer(part.capitalize(), "Parts", on=True) for part in ("disk", "rim", "spring", "bob")},
        "markers": Layer("Relaxed position", "Parts", on=True),
    }
    plots: ClassVar = {
        "skater": Plot("Inertia, spin and L", TIME, (INERTIA, MOMENTUM, THETA_DOT)),
        "r": Plot("Radius", TIME, (R,)),
        "r-dot": Plot("Radial speed", TIME, (R_DOT,)),
        "theta": Plot("Angle", TIME, (THETA,)),
        "theta-dot": Plot("Spin", TIME, (THETA_DOT,)),
        "energies": ENERGY_PLOT,
        "phase": Plot("Radial speed against radius", R, (R_DOT,)),
        "coriolis": Plot("Coriolis torque on the disk", TIME, (column(Disk, "coriolis_torque", "", "pink", "Torque"),)),
        "path": Plot("Path from above", column(Disk, "x", "x", "sky"), (column(Disk, "y", "y", "sky"),), equal=True),
        "potential": well_plot(R),
        "error": error_plot(("angular_momentum", MOMENTUM)),
        "separation": SEPARATION_PLOT,
    }

    @property
    def size(self) -> float:
        return 0.9 * self.system.radius

    @property
    def durations(self) -> tuple[float, float]:
        return 12, 10

    @cached_property
    def ball(self) -> float:
        """The bob's drawn radius (m). A point mass must still be seen."""
        return self.system.bob_radius or 0.02 * self.system.radius

    def slider(self, name: str) -> tuple[float, float]:
        ranges = {"r0": self.system.limits, "rest_length": (0.0, self.system.radius)}
        return ranges.get(name) or super().slider(name)

    def outline(self, layers: Set[str]) -> Array:
        radius, r = self.system.radius, self.reachable[0]
        arrows = [arrow for name, arrow in self._arrows(*self.reachable).items() if name in layers]
        reach = max([1.06 * radius, *(np.hypot(r + out, forward).max() + 0.05 * radius for out, forward in arrows)])
        return revolved([(1.17 * radius, -self.ball - 0.07 * radius), (reach, 1.3 * self.ball)])

    def _vectors(self, r: Any, r_dot: Any) -> dict[str, tuple[Any, Any]]:
        """The bob's velocity (m/s) and the forces on it in the disk's frame (N), each outward and forward."""
        disk, m = self.system, self.system.bob_mass
        spin = disk.start["angular_momentum"] / disk.inertia(r)
        slowing = 2 * m * r * r_dot * spin / disk.inertia(r)
        return {
            "velocity": (r_dot, r * spin),
            "spring-force": (disk.stiffness * (disk.rest_length - r), 0 * r),
            "centrifugal": (m * r * spin**2, 0 * r),
            "coriolis": (0 * r, -2 * m * r_dot * spin),
            "euler": (0 * r, m * r * slowing),
        }

    @cached_property
    def reachable(self) -> tuple[Array, Array]:
        """The radii that the energy allows, and the greatest radial speed at each."""
        disk = self.system
        r = np.linspace(*disk.limits, 400)
        spare = disk.start["energy"] - theory.effective_potential(disk, r)
        speeds = np.sqrt(2 * spare[spare >= 0] / disk.bob_mass)
        return np.append(r[spare >= 0], disk.r0), np.append(speeds, abs(disk.r_dot0))

    @cached_property
    def scales(self) -> dict[str, float]:
        """An arrow's length (m) for each unit of its vector. All the forces share one scale."""
        peaks = {name: np.hypot(*vector).max(initial=1e-9) for name, vector in self._vectors(*self.reachable).items()}
        force, longest = max(peak for name, peak in peaks.items() if name != "velocity"), 0.75 * self.system.radius
        return {name: float(longest / (peak if name == "velocity" else force)) for name, peak in peaks.items()}

    def _arrows(self, r: Any, r_dot: Any) -> dict[str, tuple[Any, Any]]:
        return {
            name: (a * self.scales[name], b * self.scales[name]) for name, (a, b) in self._vectors(r, r_dot).items()
        }

    def draw(self, pen: "Pen", now: Rows, layers: Set[str]) -> None:
        disk, ball, radius, bob = self.system, self.ball, self.system.radius, position(self, now)
        out = np.array([math.cos(now["theta"]), math.sin(now["theta"]), 0])
        forward, face, thick = np.array([-out[1], out[0], 0]), -ball * UP, 0.06 * radius * UP
        for k in range(12):  # the room, against which the disk turns
            spoke = radius * np.array([math.cos(k * math.tau / 12), math.sin(k * math.tau / 12), 0])
            pen.line(f"room {k}", face - thick + 1.1 * spoke, face - thick + 1.16 * spoke, 0.006 * radius, "edge")
        if "disk" in layers:
            blur = pen.blur(now["theta_dot"])
            pen.striped("disk", "cylinder", face - thick, thick, radius, forward, ("slate", "stone"), blur)
            pen.solid("track", "box", face + radius / 2 * out, radius * out, 0.002 * radius, "page", UP, 0.3 * ball)
        if "rim" in layers:
            pen.solid("rim", "rim", face - thick, thick + 1.1 * ball * UP, radius / 0.96, "smoke")
        pen.rod("hub plate", face, face + 0.1 * thick, 1.2 * ball, "smoke")
        # The bob's surface reaches the very centre, so the hub's post stands just behind it.
        pen.rod("hub", face - 0.3 * ball * out, (0.7 * UP - 0.3 * out) * ball, 0.3 * ball, "steel")
        if "spring" in layers:
            pen.coil("spring", ORIGIN, bob - 0.95 * ball * out, 0.5 * ball, 10, 0.075 * ball, "steel")
        if "bob" in layers:
            pen.ball("bob", bob, ball, "brass")
        if "markers" in layers and math.hypot(disk.rest_length, 1.3 * ball) < radius:
            for side in (-1, 1):
                foot = face + disk.rest_length * out + side * 1.3 * ball * forward
                pen.solid(f"marker {side}", "cone", foot, 0.6 * ball * UP, 0.25 * ball, "text")
        if not layers.isdisjoint(ARROWS):
            for name, (outward, sideways) in self._arrows(now["r"], now["r_dot"]).items():
                if name == "velocity" and RIDE in layers:  # to the disk, the bob only slides along its track
                    sideways = 0.0
                if name in layers:
                    tail = bob if name == "velocity" else bob + 1.1 * ball * UP  # clear of the spring
                    pen.arrow(ARROWS[name], tail, outward * out + sideways * forward, self.layers[name].color)

    def draw_twin(self, pen: "Pen", now: Rows) -> None:
        bob = position(self, now)
        pen.line("twin's spring", ORIGIN, bob, 0.08 * self.ball, "red")
        pen.ball("twin", bob + 0.5 * self.ball * UP, 0.7 * self.ball, "red")

    def grip(self, now: Rows) -> tuple[Array, Array]:
        return position(self, now), position(self, now)

    def dragged(self, now: Rows, eye: Array, ray: Array) -> dict[str, float]:
        x, y, _ = on_plane(eye, ray, 2)
        return {"r0": float(np.clip(round(math.hypot(x, y), 3), *self.system.limits)), "theta0": math.atan2(y, x)}

    def frame_angle(self, rows: Rows) -> Any:
        return rows["theta"]

    def well(self, now: Rows) -> Well:
        kinetic = self.system.bob_mass * now["r_dot"] ** 2 / 2
        return well(lambda r: theory.effective_potential(self.system, r), self.system.limits, now["r"], kinetic)


if __name__ == "__main__":
    from scenes.cli import main

    sys.exit(main(["disk", *sys.argv[1:]]))
