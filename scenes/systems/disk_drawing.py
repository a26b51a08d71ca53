"""The disk in three dimensions: a turntable, a bob on its spring, and the forces in the disk's frame."""

import math
from collections.abc import Set
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from physics.disk import Disk
from physics.disk.bounds import reachable
from physics.model import Array, Rows
from scenes.declare import ORIGIN, UP, Drawing, Grip, Pen
from scenes.declare.drawing import on_plane, position
from scenes.declare.outline import revolved
from scenes.declare.pen import Stripes
from scenes.declare.view import RIDE


class Arrow(NamedTuple):
    title: str
    label: str
    color: str
    outward: str = ""  # the columns of its two components
    forward: str = ""

    def components(self, rows: Rows) -> tuple[Any, Any]:
        return rows.get(self.outward, 0.0), rows.get(self.forward, 0.0)


VELOCITY = Arrow("Velocity", "v", "green", outward="r_dot", forward="forward_speed")
ARROWS = {  # by layer
    "velocity": VELOCITY,
    "spring-force": Arrow("Spring force", "spring", "violet", outward="spring_force"),
    "centrifugal": Arrow("Centrifugal force", "centrifugal", "yellow", outward="centrifugal_force"),
    "coriolis": Arrow("Coriolis force", "Coriolis", "pink", forward="coriolis_force"),
    "euler": Arrow("Euler force", "Euler", "teal", forward="euler_force"),
}


class DiskDrawing(Drawing[Disk]):
    """The bob's centre is at z = 0."""

    def __init__(self, disk: Disk) -> None:
        super().__init__(disk)
        self.size = 0.9 * disk.radius
        self.ball = disk.bob_radius or 0.02 * disk.radius  # a point mass must still be seen

    def draw(self, pen: Pen, now: Rows, layers: Set[str]) -> None:
        ball, bob = self.ball, position(now)
        outward = np.array([math.cos(now["theta"]), math.sin(now["theta"]), 0])
        forward = np.array([-math.sin(now["theta"]), math.cos(now["theta"]), 0])
        self._draw_table(pen, layers, outward, Stripes(("slate", "stone"), forward, pen.blur(now["theta_dot"])))
        if "spring" in layers:
            pen.coil("spring", ORIGIN, bob - 0.95 * ball * outward, 0.5 * ball, 10, 0.075 * ball, "steel")
        if "bob" in layers:
            pen.ball("bob", bob, ball, "brass")
        relaxed = self.system.rest_length
        if "markers" in layers and math.hypot(relaxed, 1.3 * ball) < self.system.radius:
            for side in (-1, 1):
                foot = relaxed * outward + side * 1.3 * ball * forward - ball * UP
                pen.solid(f"marker {side}", "cone", foot, 0.6 * ball * UP, 0.25 * ball, "text")
        for arrow in (arrow for name, arrow in ARROWS.items() if name in layers):
            # To the disk, the bob only slides along its track.
            seen = arrow._replace(forward="") if arrow is VELOCITY and RIDE in layers else arrow
            out, along = seen.components(now)
            tail = bob if arrow is VELOCITY else bob + 1.1 * ball * UP  # clear of the spring
            pen.arrow(arrow.label, tail, self._scales[arrow] * (out * outward + along * forward), arrow.color)

    def _draw_table(self, pen: Pen, layers: Set[str], outward: Array, stripes: Stripes) -> None:
        ball, radius = self.ball, self.system.radius
        face, thickness = -ball * UP, 0.06 * radius * UP
        base = face - thickness
        for k in range(12):  # the room, against which the disk turns
            spoke = radius * np.array([math.cos(k * math.tau / 12), math.sin(k * math.tau / 12), 0])
            pen.line(f"room {k}", base + 1.1 * spoke, base + 1.16 * spoke, 0.006 * radius, "edge")
        if "disk" in layers:
            pen.striped("disk", "cylinder", base, thickness, radius, stripes)
            pen.box("track", face + radius / 2 * outward, radius * outward, 0.004 * radius, 0.3 * ball, "page")
        if "rim" in layers:
            pen.solid("rim", "rim", base, thickness + 1.1 * ball * UP, radius / 0.96, "smoke")
        pen.rod("hub plate", face, face + 0.1 * thickness, 1.2 * ball, "smoke")
        # The bob's surface reaches the very centre, so the hub's post stands just behind it.
        behind = -0.3 * ball * outward
        pen.rod("hub", behind + face, behind + 0.7 * ball * UP, 0.3 * ball, "steel")

    def draw_twin(self, pen: Pen, now: Rows) -> None:
        bob = position(now)
        pen.line("twin's spring", ORIGIN, bob, 0.08 * self.ball, "red")
        pen.ball("twin", bob + 0.5 * self.ball * UP, 0.7 * self.ball, "red")

    # Framing

    @cached_property
    def _reachable(self) -> Rows:
        return reachable(self.system)

    @cached_property
    def _scales(self) -> dict[Arrow, float]:
        """An arrow's length (m) for each unit of its vector. All the forces share one scale."""
        peaks = {arrow: float(np.hypot(*arrow.components(self._reachable)).max()) for arrow in ARROWS.values()}
        speed = peaks.pop(VELOCITY)
        peaks = {VELOCITY: speed, **dict.fromkeys(peaks, max(peaks.values()))}
        return {arrow: 0.75 * self.system.radius / (peak or math.inf) for arrow, peak in peaks.items()}

    def outline(self, layers: Set[str]) -> Array:
        radius = self.system.radius
        reach = 1.06 * radius
        for arrow in (arrow for name, arrow in ARROWS.items() if name in layers):
            out, along = (self._scales[arrow] * part for part in arrow.components(self._reachable))
            reach = max(reach, np.hypot(self._reachable["r"] + out, along).max() + 0.05 * radius)
        return revolved([(1.17 * radius, -self.ball - 0.07 * radius), (reach, 1.3 * self.ball)])

    # Dragging

    def grip(self, now: Rows) -> Grip:
        return Grip(position(now), position(now))

    def dragged(self, now: Rows, eye: Array, ray: Array) -> dict[str, float]:
        x, y, _ = on_plane(eye, ray, 2)
        hub, rim = self.system.limits
        return {"r0": min(max(self.rounded(math.hypot(x, y)), hub), rim), "theta0": math.atan2(y, x)}
