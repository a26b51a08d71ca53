"""A spring and bob on a freely turning disk.

         .-------.
       /           \\        I = ½ M R² + m r²
      |  hub o/\\/\\/●  |       T = ½ I θ̇² + ½ m ṙ²
       \\       r   /        V = ½ k (r − rest_length)²,   radial force = −damping · ṙ
         '-------' rim

Seen from above, θ counterclockwise. No torque acts, so the disk slows as the bob moves out:

    m r̈ = m r θ̇² − k (r − rest_length) − damping · ṙ        I θ̈ = −2 m r ṙ θ̇

The bob's centre stays between the hub and the rim; `modes.py` says what happens there.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from ..model import ENERGIES, Array, Column, Rate, Rows, System, declare
from ..model.capabilities import (
    Conserves,
    CountsEvents,
    EventCount,
    HasRates,
    HasSizes,
    HasWalls,
    KeepsRecords,
    Records,
    Vectorised,
)
from ..model.doubts import collected
from ..model.parameters import AUTO, SMALLEST, Auto
from ..translation import tr, tr_context
from .modes import STATE, Chattering, Resting, Sliding

DISK, BOB = tr("Disk"), tr("Bob")  # the groups of parameters


@dataclass(frozen=True, kw_only=True)
class Disk(System, HasRates, HasSizes, Conserves, Vectorised, CountsEvents, KeepsRecords, HasWalls):
    """A bob on a radial spring, on a disk that turns without friction. The defaults are the preset `skater`."""

    disk_mass: float = declare(
        0.5, tr("Disk mass"), "kg", (0.2, 100), symbol="M", group=DISK, known_as=("M",), log=True
    )
    radius: float = declare(
        2.0, tr("Disk radius"), "m", (0.6, 5), symbol="R", group=DISK, low=SMALLEST, known_as=("R",)
    )
    restitution: float = declare(1.0, tr("Restitution"), "", (0, 1), group=DISK, low=0, high=1)
    theta0: float = declare(0.0, tr("Initial angle"), "rad", (-math.pi, math.pi), symbol="θ(0)", group=DISK)
    theta_dot0: float = declare(
        1.6, tr("Initial spin"), "rad/s", (-8, 8), symbol="θ̇(0)", group=DISK, known_as=("spin", "omega", "omega0")
    )
    bob_mass: float = declare(2.0, tr("Bob mass"), "kg", (0.2, 10), symbol="m", group=BOB, known_as=("m",), log=True)
    bob_radius: float = declare(0.2, tr("Bob radius"), "m", (0, 0.25), group=BOB, low=0)
    stiffness: float = declare(14.0, tr("Stiffness"), "N/m", (0, 200), symbol="k", group=BOB, low=0, known_as=("k",))
    rest_length: float = declare(
        AUTO, tr("Relaxed length"), "m", (0, 5), symbol="ℓ₀", group=BOB, low=0, auto="radius / 2"
    )
    damping: float = declare(0.0, tr("Damping"), "N s/m", (0, 10), group=BOB, low=0, known_as=("drag",))
    r0: float = declare(AUTO, tr("Initial position"), "m", (0, 5), symbol="r(0)", group=BOB, low=0, auto="rest_length")
    r_dot0: float = declare(1.2, tr("Initial speed"), "m/s", (-8, 8), symbol="ṙ(0)", group=BOB)

    name: ClassVar = "disk"
    title: ClassVar = tr("Rotating disk")
    state_names: ClassVar = STATE.names
    modes: ClassVar = (Sliding, Chattering, Resting)
    copied: ClassVar = ("rest_speed",)
    columns: ClassVar = {
        "r": Column(tr("Radius"), "m"),
        "r_dot": Column(tr("Radial speed"), "m/s"),
        "theta": Column(tr("Angle"), "rad"),
        "theta_dot": Column(tr_context("a disk’s turning rate", "Spin"), "rad/s"),
        **{axis: Column(tr("Bob {axis}", axis=axis), "m") for axis in "xyz"},
        "inertia": Column(tr("Moment of inertia"), "kg m²"),
        "angular_momentum": Column(tr("Angular momentum"), "J s"),
        "coriolis_torque": Column(tr("Coriolis torque"), "N m"),
        "r_ddot": Column(tr("Radial acceleration"), "m/s²"),
        "impacts": Column(tr("Impacts"), whole=True),
        **ENERGIES,
    }
    extras: ClassVar = {
        "forward_speed": Column(tr("The bob's speed across the track"), "m/s"),
        "spring_force": Column(tr("Spring force, outward"), "N"),
        "centrifugal_force": Column(tr("Centrifugal force, outward"), "N"),
        "coriolis_force": Column(tr("Coriolis force, forward"), "N"),
        "euler_force": Column(tr("Euler force, forward"), "N"),
        "radial_energy": Column(tr("Kinetic energy along the track"), "J"),
    }
    presets: ClassVar = {
        "skater": {},
        "elastic-rim": {"disk_mass": 10, "stiffness": 10, "r_dot0": 0, "theta_dot0": 2},
        "inelastic-rim": {"disk_mass": 4, "r_dot0": 3, "theta_dot0": 1.5, "restitution": 0},
        "bouncing-to-rest": {"disk_mass": 10, "stiffness": 2, "r_dot0": 0, "theta_dot0": 1.5, "restitution": 0.75},
        "circular-orbit": {"stiffness": 24, "r0": 1.5, "r_dot0": 0, "theta_dot0": 2},  # k (r − 1 m) = m r θ̇²
        "heavy-disk": {"disk_mass": 100, "stiffness": 40, "r_dot0": 2, "theta_dot0": 1},
        "damped": {"damping": 0.8},
    }

    @property
    def limits(self) -> tuple[float, float]:
        """The values of r at the hub and at the rim (m)."""
        return self.bob_radius, self.radius - self.bob_radius

    def _within(self, r: float) -> float:
        """The nearest radius to r that lies between the hub and the rim."""
        return min(max(r, self.limits[0]), self.limits[1])

    def settle(self) -> None:
        hub, rim = self.limits
        if hub >= rim:
            raise ValueError(
                tr(
                    "radius = {radius:g} m leaves the bob no room; it must be above 2 bob_radius = {least:g} m",
                    radius=self.radius,
                    least=2 * hub,
                )
            )
        if isinstance(self.rest_length, Auto):
            object.__setattr__(self, "rest_length", Auto(self.radius / 2))
        if isinstance(self.r0, Auto):
            object.__setattr__(self, "r0", Auto(self._within(self.rest_length)))
        elif abs(self._within(self.r0) - self.r0) <= 1e-14 * self.radius:  # 0.7 − 0.2 is not quite 0.5
            object.__setattr__(self, "r0", self._within(self.r0))
        else:
            raise ValueError(
                tr(
                    "r0 = {r0:.12g} puts the bob off the disk; it must be from {hub:g} to {rim:g} m",
                    r0=self.r0,
                    hub=hub,
                    rim=rim,
                )
            )

    def changed(self, **values: Any) -> Self:
        """A copy with other values. A disk that shrinks under the bob carries it inward."""
        if "r0" not in values and not isinstance(self.r0, Auto):
            with collected():
                values["r0"] = super().changed(**values, r0=AUTO)._within(self.r0)
        return super().changed(**values)

    def idle(self) -> dict[str, str]:
        reasons = {}
        if not (self.stiffness or isinstance(self.r0, Auto)):
            reasons["rest_length"] = tr("the spring has no stiffness")
        momentum = self.start["angular_momentum"]
        # Twice the energy that the bob needs to reach each stop.
        needed = (momentum**2 / self.inertia(r) + self.stiffness * (r - self.rest_length) ** 2 for r in self.limits)
        if min(needed) > 2.000001 * self.start["energy"]:
            reasons["restitution"] = tr("the bob has too little energy to reach the hub or the rim")
        return reasons

    def inertia(self, r: Any) -> Any:
        """The moment of inertia (kg m²) of the disk with the bob at this radius."""
        return 0.5 * self.disk_mass * self.radius**2 + self.bob_mass * r * r

    def outward_acceleration(self, r: Any, theta_dot: Any) -> Any:
        """The radial acceleration (m/s²) that the turning and the spring give, without the damping."""
        return r * theta_dot * theta_dot - self.stiffness / self.bob_mass * (r - self.rest_length)

    def event_counts(self) -> dict[str, EventCount]:
        return {"impact": EventCount(tr("impact"), "impacts", fixes="r")}

    def records(self) -> Records:
        return Records(discrete=["impacts"])

    def is_beyond_wall(self, t: float, state: Array) -> Any:
        r, (hub, rim) = STATE.view(state).r, self.limits
        return np.maximum(hub - r, r - rim) > 1e-14 * self.radius

    def initial_state(self) -> Array:
        return STATE.build(r=self.r0, r_dot=self.r_dot0, theta=self.theta0, theta_dot=self.theta_dot0)

    def rhs(self, t: float, state: Array) -> Sequence[float]:
        """The rate of change while the bob slides. It knows nothing of the hub and the rim, which are events."""
        return self.slopes(t, state.tolist())

    def slopes(self, t: Any, state: Any) -> Sequence[Any]:
        r, r_dot, _, theta_dot, _, _ = state
        r_ddot = self.outward_acceleration(r, theta_dot) - self.damping / self.bob_mass * r_dot
        theta_ddot = -2 * self.bob_mass * r * r_dot * theta_dot / self.inertia(r)
        return r_dot, r_ddot, theta_dot, theta_ddot, self.damping * r_dot * r_dot, 0

    @cached_property
    def rest_speed(self) -> float:
        """The speed (m/s) below which bouncing ends in rest. It is 1 µm/s, unless the motion is on another scale."""
        speed = math.sqrt(2 * self.conserved()["energy"] / self.bob_mass)
        return min(max(1e-6, 1e-10 * speed), 1e-4 * speed)

    def tabulate(self, t: Array, states: Array) -> dict[str, Array]:
        r, r_dot, theta, theta_dot, dissipated, impacts = states
        # The time of an impact is rounded, and so r may be very slightly beyond its stop.
        inside = r.clip(*self.limits)
        r = np.where(abs(inside - r) < 5e-11 * self.radius, inside, r)
        inertia = self.inertia(r)
        return {
            "r": r,
            "r_dot": r_dot,
            "theta": theta,
            "theta_dot": theta_dot,
            "x": r * np.cos(theta),
            "y": r * np.sin(theta),
            "z": np.zeros_like(r),
            "inertia": inertia,
            "angular_momentum": inertia * theta_dot,
            "coriolis_torque": -2 * self.bob_mass * r * r_dot * theta_dot,
            "r_ddot": self.outward_acceleration(r, theta_dot) - self.damping / self.bob_mass * r_dot,
            "impacts": np.floor(impacts),
            "kinetic": 0.5 * (inertia * theta_dot**2 + self.bob_mass * r_dot**2),
            "potential": 0.5 * self.stiffness * (r - self.rest_length) ** 2,
            "dissipated": dissipated,
        }

    def derive(self, rows: Rows) -> dict[str, Any]:
        m, r, r_dot, spin = self.bob_mass, rows["r"], rows["r_dot"], rows["theta_dot"]
        slowing = 2 * m * r * r_dot * spin / self.inertia(r)
        return {
            "forward_speed": r * spin,
            "spring_force": self.stiffness * (self.rest_length - r),
            "centrifugal_force": m * r * spin**2,
            "coriolis_force": -2 * m * r_dot * spin,
            "euler_force": m * r * slowing,
            "radial_energy": m * r_dot**2 / 2,
        }

    @cached_property
    def _top_speeds(self) -> tuple[float, float]:
        """Bounds on ṙ (m/s) and θ̇ (rad/s), from the energy and the angular momentum."""
        hub, rim = self.limits
        energy, momentum = self.start["energy"], abs(self.start["angular_momentum"])
        radial = max(energy - momentum**2 / (2 * self.inertia(rim)), 0)
        spin = min(momentum / self.inertia(hub), 2 * energy / momentum) if momentum else 0
        return math.sqrt(2 * radial / self.bob_mass), spin

    def rates(self) -> list[Rate]:
        (speed, spin), (hub, rim) = self._top_speeds, self.limits
        energetic = "bob_mass", "stiffness", "r_dot0", "theta_dot0", "radius", "rest_length"
        return [
            Rate(
                math.sqrt(self.stiffness / self.bob_mass),
                tr_context("what has a rate", "the spring"),
                ("stiffness", "bob_mass"),
            ),
            Rate(self.damping / self.bob_mass, tr_context("what has a rate", "the damper"), ("damping", "bob_mass")),
            Rate(
                2 * spin, tr_context("what has a rate", "the disk's turning"), ("theta_dot0", "disk_mass", "bob_mass")
            ),
            Rate(math.pi * speed / (rim - hub), tr_context("what has a rate", "bouncing"), energetic),
        ]

    def conserved(self) -> dict[str, float]:
        # The spring's energy is a difference of lengths, so the rounding of those lengths limits its accuracy.
        energy = self.start["energy"] + 1e-3 * self.stiffness * self.radius**2
        return {"energy": energy, "angular_momentum": abs(self.start["angular_momentum"])}

    def sizes(self) -> Sequence[float]:
        energy = self.conserved()["energy"]
        slowest = abs(self.start["angular_momentum"]) / self.inertia(self.radius)
        speed = math.sqrt(2 * energy / self.bob_mass)
        return STATE.build(
            r=self.radius / 10, r_dot=speed, theta=1, theta_dot=slowest, dissipated=energy, impacts=1e6
        ).tolist()
