"""The disk in three dimensions: a turntable, a bob on its spring, and the forces in the disk's frame."""

import math
from collections.abc import Set
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from physics.disk import Disk
from physics.disk.bounds import reachable
from physics.model import Array, Rows
from physics.translation import tr, tr_context
from scenes.declare import ORIGIN, UP, Drawing, Grip, Pen
from scenes.declare.picture.drawing import on_plane, position
from scenes.declare.picture.outline import revolved
from scenes.declare.view import COORDINATES, RIDE


class BobVector(NamedTuple):
    """A velocity or a force that can be drawn as an arrow on the bob."""

    title: str  # the label of its layer
    label: str  # the label at its head
    color: str
    outward: str = ""  # the columns of its radial and tangential components, where they are not zero
    forward: str = ""

    def components(self, rows: Rows) -> tuple[Any, Any]:
        return rows.get(self.outward, 0.0), rows.get(self.forward, 0.0)


VELOCITY = BobVector(tr("Velocity"), "v", "green", outward="r_dot", forward="forward_speed")
BOB_VECTORS = {  # keyed by their layers
    "velocity": VELOCITY,
    "spring-force": BobVector(
        tr("Spring force"), tr_context("the name of a force", "spring"), "violet", outward="spring_force"
    ),
    "centrifugal": BobVector(
        tr("Centrifugal force"), tr_context("the name of a force", "centrifugal"), "yellow", outward="centrifugal_force"
    ),
    "coriolis": BobVector(
        tr("Coriolis force"), tr_context("the name of a force", "Coriolis"), "pink", forward="coriolis_force"
    ),
    "euler": BobVector(tr("Euler force"), tr_context("the name of a force", "Euler"), "teal", forward="euler_force"),
}


class DiskDrawing(Drawing[Disk]):
    """The picture of the disk. The bob's centre is at z = 0, so the disk's face is one bob's radius lower."""

    def __init__(self, disk: Disk) -> None:
        super().__init__(disk)
        self.size = 0.9 * disk.radius
        self.bob_radius = disk.bob_radius or 0.02 * disk.radius  # a point mass must still be seen
        self.floor = -self.bob_radius - 0.2 * disk.radius

    def draw(self, pen: Pen, now: Rows, layers: Set[str]) -> None:
        ball, bob = self.bob_radius, position(now)
        outward = np.array([math.cos(now["theta"]), math.sin(now["theta"]), 0])
        forward = np.array([-math.sin(now["theta"]), math.cos(now["theta"]), 0])
        self._draw_table(pen, now, layers, outward)
        if "spring" in layers:
            pen.coil("spring", ORIGIN, bob - 0.95 * ball * outward, 0.5 * ball, 10, 0.075 * ball, "steel")
        if "bob" in layers:
            pen.ball("bob", bob, ball, "brass")
            if "disk" in layers:
                pen.solid("bob's shadow", "spot", bob - ball * UP, 0.005 * self.size * UP, ball, "shadow")
            else:
                pen.drop_line("drop line", bob, self.floor, "muted")
        relaxed = self.system.rest_length
        if "markers" in layers and math.hypot(relaxed, 1.3 * ball) < self.system.radius:
            for side in (-1, 1):
                foot = relaxed * outward + side * 1.3 * ball * forward - ball * UP
                pen.solid(f"marker {side}", "head", foot, 0.6 * ball * UP, 0.25 * ball, "text")
        if COORDINATES in layers:
            face = -0.95 * ball * UP
            pen.angle("theta", "θ", face, np.array([1.0, 0, 0]), outward, 0.72 * self.system.radius, "pink", UP)
            pen.dimension("r", "r", face, bob + face, -1.9 * ball * forward, "sky")
        for arrow in (arrow for name, arrow in BOB_VECTORS.items() if name in layers):
            # Seen from the disk, the bob only slides along its track.
            seen = arrow._replace(forward="") if arrow is VELOCITY and RIDE in layers else arrow
            out, along = seen.components(now)
            tail = bob if arrow is VELOCITY else bob + 1.1 * ball * UP  # clear of the spring
            pen.arrow(arrow.label, tail, self._scales[arrow] * (out * outward + along * forward), arrow.color)

    def _draw_table(self, pen: Pen, now: Rows, layers: Set[str], outward: Array) -> None:
        ball, radius = self.bob_radius, self.system.radius
        face, thickness = -ball * UP, 0.05 * radius * UP
        base = face - thickness
        pen.floor(self.floor, 1.9 * radius, shade=radius if "disk" in layers else 0)
        pen.rod("pedestal", self.floor * UP, face + 0.12 * thickness, 1.2 * ball, "smoke")
        if "disk" in layers:
            spin = 0 if RIDE in layers else self._greatest_spin
            pen.slowed(spin)
            # If the spin is too fast to follow, the markings turn more slowly.
            angle = now["theta"] * (pen.fastest_spin / spin if spin > pen.fastest_spin else 1)
            pen.solid("disk", "table", base, thickness, radius, "stone", (math.cos(angle), math.sin(angle), 0))
            pen.box("track", face + radius / 2 * outward, radius * outward, 0.004 * radius, 0.3 * ball, "page")
        if "rim" in layers:
            pen.solid("rim", "rim", base, thickness + 0.9 * ball * UP, radius / 0.96, "smoke")
        if now["theta_dot"] and layers & {"disk", "rim"} and RIDE not in layers:
            sense = math.copysign(1, now["theta_dot"])
            start = 1.12 * radius * np.array([math.cos(0.45), -sense * math.sin(0.45), 0])
            for side in (1, -1):
                pen.arc(f"spin {side}", ORIGIN, UP, side * start, 0.9 * sense, "orange", arrow=True)
        # The bob's surface reaches the very centre, so the hub's post stands just behind it.
        behind = -0.3 * ball * outward
        pen.rod("hub", behind + face, behind + 0.7 * ball * UP, 0.3 * ball, "steel")

    def draw_twin(self, pen: Pen, now: Rows) -> None:
        bob = position(now)
        pen.line("twin's spring", ORIGIN, bob, 0.08 * self.bob_radius, "red")
        pen.ball("twin", bob + 0.5 * self.bob_radius * UP, 0.7 * self.bob_radius, "red")

    def draw_flash(self, pen: Pen, now: Rows) -> None:
        pen.ball("bob", position(now), self.bob_radius, "brass")

    def draw_cloud(self, pen: Pen, copies: Disk, rows: Rows) -> None:
        """The dots are level with the top of the bob, which would otherwise hide them."""
        pen.cloud([position(rows) + 1.05 * self.bob_radius * UP[:, None]])

    # Framing

    @cached_property
    def _reachable(self) -> Rows:
        """Rows that cover all that the motion can reach."""
        return reachable(self.system)

    @cached_property
    def _greatest_spin(self) -> float:
        return float(abs(self._reachable["theta_dot"]).max())

    @cached_property
    def _scales(self) -> dict[BobVector, float]:
        """An arrow's length (m) for each unit of its vector. All the forces share one scale."""
        peaks = {arrow: float(np.hypot(*arrow.components(self._reachable)).max()) for arrow in BOB_VECTORS.values()}
        speed = peaks.pop(VELOCITY)
        peaks = {VELOCITY: speed, **dict.fromkeys(peaks, max(peaks.values()))}
        return {arrow: 0.75 * self.system.radius / (peak or math.inf) for arrow, peak in peaks.items()}

    def outline(self, layers: Set[str]) -> Array:
        radius = self.system.radius
        reach = 1.06 * radius
        for arrow in (arrow for name, arrow in BOB_VECTORS.items() if name in layers):
            out, along = (self._scales[arrow] * part for part in arrow.components(self._reachable))
            reach = max(reach, np.hypot(self._reachable["r"] + out, along).max() + 0.05 * radius)
        return revolved([(radius, self.floor), (1.16 * radius, 0), (reach, 1.3 * self.bob_radius)])

    # Dragging

    def grips(self, now: Rows) -> list[Grip]:
        return [Grip.at(position(now))]

    def dragged(self, now: Rows, eye: Array, ray: Array, grip: int) -> dict[str, float]:
        x, y, _ = on_plane(eye, ray, 2)
        hub, rim = self.system.limits
        return {"r0": min(max(self.rounded(math.hypot(x, y)), hub), rim), "theta0": math.atan2(y, x)}
