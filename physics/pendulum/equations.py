"""A heavy spring that carries a second spring, as an inverted T.

      pivot o
            |\\
            |θ\\  upper spring, ℓ = upper_length + stretch
               \\    .●  bob, a bead on the crossbar, at `slide` s from the junction
                +-'
             .-'

    bob:  x = ℓ sin θ + s cos θ,   z = −ℓ cos θ + s sin θ
    T = (M/6) (ℓ̇² + ℓ² θ̇²) + ½ m [(ℓ̇ − s θ̇)² + (ℓ θ̇ + ṡ)²]
    V = ½ k₁ e² + ½ k₂ s² − ½ M g ℓ cos θ + m g z,   drag force on the bob = −drag · v

The upper spring stretches uniformly and never bends. Its coils close up below ℓc = upper_length / 5, where V gains
k₁ ℓc² (ℓc/ℓ − 1)³. The accelerations follow from Newton's laws, once the crossbar's push on the bob is solved for.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from ..model import ENERGIES, Array, Column, Rate, Rows, System, declare
from ..model.capabilities import Conserves, HasRates, HasSizes, Vectorised
from ..model.parameters import SMALLEST, SURROUNDINGS
from ..translation import tr, tr_context

UPPER, LOWER = tr("Upper spring"), tr("Lower spring")
ANGLE: dict[str, Any] = {"low": -1e8, "high": 1e8}  # rad; beyond this a float holds fewer than eight decimals


@dataclass(frozen=True, kw_only=True)
class Pendulum(System, HasRates, HasSizes, Conserves, Vectorised):
    """A swinging spring with a sprung bead on its crossbar. The defaults are the preset `gentle-swing`."""

    upper_mass: float = declare(
        0.5, tr("Spring mass"), "kg", (0.1, 3), symbol="M", group=UPPER, known_as=("M",), log=True
    )
    upper_stiffness: float = declare(
        120.0, tr("Upper stiffness"), "N/m", (20, 400), symbol="k₁", group=UPPER, known_as=("k1",), log=True
    )
    upper_length: float = declare(
        0.6, tr("Relaxed length"), "m", (0.4, 1), symbol="ℓ₀", group=UPPER, low=SMALLEST, known_as=("l", "l0")
    )
    stretch0: float = declare(0.12, tr("Initial stretch"), "m", (-0.25, 0.6), symbol="e(0)", group=UPPER)
    stretch_dot0: float = declare(0.0, tr("Initial stretch rate"), "m/s", (-2, 2), symbol="ė(0)", group=UPPER)
    theta0: float = declare(
        math.radians(30), tr("Initial angle"), "rad", (-math.pi, math.pi), symbol="θ(0)", group=UPPER, **ANGLE
    )
    theta_dot0: float = declare(0.0, tr("Initial swing rate"), "rad/s", (-5, 5), symbol="θ̇(0)", group=UPPER)
    bob_mass: float = declare(1.0, tr("Bob mass"), "kg", (0.2, 3), symbol="m", group=LOWER, known_as=("m",), log=True)
    lower_stiffness: float = declare(
        30.0, tr("Lower stiffness"), "N/m", (4, 200), symbol="k₂", group=LOWER, known_as=("k2",), log=True
    )
    slide0: float = declare(-0.1, tr("Initial slide"), "m", (-0.4, 0.4), symbol="s(0)", group=LOWER)
    slide_dot0: float = declare(0.0, tr("Initial slide rate"), "m/s", (-2, 2), symbol="ṡ(0)", group=LOWER)
    gravity: float = declare(
        9.81, tr("Gravity"), "m/s²", (0, 25), symbol="g", group=SURROUNDINGS, low=0, known_as=("g",)
    )
    drag: float = declare(
        0.0,
        tr_context("resistance to motion", "Drag"),
        "N s/m",
        (0, 3),
        group=SURROUNDINGS,
        low=0,
        known_as=("damping",),
    )

    name: ClassVar = "pendulum"
    title: ClassVar = tr("Two-spring pendulum")
    state_names: ClassVar = ("stretch", "slide", "theta", "stretch_dot", "slide_dot", "theta_dot", "dissipated")
    periodic: ClassVar = ("theta",)
    columns: ClassVar = {
        "stretch": Column(tr_context("of a spring", "Stretch"), "m"),
        "slide": Column(tr_context("displacement along a bar", "Slide"), "m"),
        "theta": Column(tr("Angle"), "rad"),
        "stretch_dot": Column(tr("Stretch rate"), "m/s"),
        "slide_dot": Column(tr("Slide rate"), "m/s"),
        "theta_dot": Column(tr("Swing rate"), "rad/s"),
        **{axis: Column(tr("Bob {axis}", axis=axis), "m") for axis in "xyz"},
        **{f"cm_{axis}": Column(tr("Centre of mass {axis}", axis=axis), "m") for axis in "xz"},
        "angular_momentum": Column(tr("Angular momentum"), "J s"),
        "crossbar_force": Column(tr("Crossbar's push on the bob, away from the pivot"), "N"),
        **ENERGIES,
    }
    extras: ClassVar = {
        **{f"velocity_{axis}": Column(tr("The bob's velocity {axis}", axis=axis), "m/s") for axis in "xz"},
        **{f"drag_{axis}": Column(tr("Drag on the bob {axis}", axis=axis), "N") for axis in "xz"},
        "spring_force": Column(tr("Lower spring's pull on the bob, along the crossbar"), "N"),
        "weight": Column(tr("The bob's weight"), "N"),
    }
    presets: ClassVar = {
        "gentle-swing": {},
        "pure-bounce": {"theta0": 0, "stretch0": 0.3, "slide0": 0, "lower_stiffness": 60},
        "resonance": {
            "upper_stiffness": 57,
            "lower_stiffness": 200,
            "stretch0": 0.35,
            "theta0": math.radians(2),
            "slide0": 0,
        },
        "chaos": {
            "upper_stiffness": 200,
            "lower_stiffness": 60,
            "theta0": math.radians(160),
            "stretch0": 0,
            "slide0": 0.3,
        },
        "tilted": {"lower_stiffness": 8, "drag": 1.5, "theta0": math.radians(2), "stretch0": 0.1, "slide0": 0},
    }

    def settle(self) -> None:
        if self.upper_length + self.stretch0 < 0.01 * self.upper_length:
            raise ValueError(
                tr(
                    "stretch0 = {stretch0:g} crushes the upper spring to nothing; it must be at least -0.99 "
                    "upper_length = {least:g} m",
                    stretch0=self.stretch0,
                    least=-0.99 * self.upper_length,
                )
            )

    def initial_state(self) -> Array:
        positions = self.stretch0, self.slide0, self.theta0
        return np.array([*positions, self.stretch_dot0, self.slide_dot0, self.theta_dot0, 0])

    def _accelerations(self, state: Any, sin: Any, cos: Any, squeeze: Any) -> tuple[Any, ...]:
        """The accelerations ë, s̈ and θ̈, the power lost to drag, and the crossbar's push on the bob.

        The arguments may be floats or arrays. `squeeze` is ℓc/ℓ − 1 while the coils are closed, and otherwise 0. A
        third of the upper spring's mass takes part in the motion of its end.
        """
        e, s, _, e_dot, s_dot, spin, _ = state
        m, moving_mass, g, drag = self.bob_mass, self.upper_mass / 3, self.gravity, self.drag
        length, closed = self.upper_length + e, self.upper_length / 5
        along, across = e_dot - s * spin, length * spin + s_dot  # the bob's velocity
        tension = self.upper_stiffness * (e - 3 * squeeze * squeeze * closed**3 / (length * length))
        pull = self.lower_stiffness * s
        # The arm's accelerations, if the bob did not press on the crossbar:
        e_ddot = length * spin * spin + 1.5 * g * cos - tension / moving_mass
        theta_ddot = (pull / moving_mass - 1.5 * g * sin - 2 * e_dot * spin) / length
        # The push is whatever keeps the bob on the bar.
        lever = s / (length * length)
        needed = m * (e_ddot - s * theta_ddot - (s_dot + across) * spin - g * cos) + drag * along
        push = needed / (1 + m / moving_mass * (1 + s * lever))
        e_ddot, theta_ddot = e_ddot - push / moving_mass, theta_ddot + lever * push / moving_mass
        s_ddot = -(pull + drag * across) / m - g * sin - (e_dot + along) * spin - length * theta_ddot
        return e_ddot, s_ddot, theta_ddot, drag * (along * along + across * across), push

    def rhs(self, t: float, state: Array) -> Sequence[float]:
        e, _, theta, e_dot, s_dot, spin, _ = values = state.tolist()
        length = self.upper_length + e
        if length <= 0:  # a step has leapt over the closed coils, and must be refused
            return (math.nan,) * len(values)
        squeeze = max(self.upper_length / (5 * length) - 1, 0)
        e_ddot, s_ddot, theta_ddot, lost, _ = self._accelerations(values, math.sin(theta), math.cos(theta), squeeze)
        return e_dot, s_dot, spin, e_ddot, s_ddot, theta_ddot, lost

    def slopes(self, t: Any, state: Any) -> Sequence[Any]:
        e, _, theta, e_dot, s_dot, spin, _ = state
        length = self.upper_length + e
        squeeze = np.where(length > 0, np.maximum(self.upper_length / (5 * length) - 1, 0), np.nan)
        e_ddot, s_ddot, theta_ddot, lost, _ = self._accelerations(state, np.sin(theta), np.cos(theta), squeeze)
        return e_dot, s_dot, spin, e_ddot, s_ddot, theta_ddot, lost

    def tabulate(self, t: Array, states: Array) -> dict[str, Array]:
        e, s, theta, e_dot, s_dot, spin, _ = states
        m, spring_mass, k1 = self.bob_mass, self.upper_mass, self.upper_stiffness
        length, closed, sin, cos = self.upper_length + e, self.upper_length / 5, np.sin(theta), np.cos(theta)
        squeeze = np.maximum(closed / length - 1, 0)
        along, across = e_dot - s * spin, length * spin + s_dot
        x, z = length * sin + s * cos, s * sin - length * cos
        height = m * z - spring_mass / 2 * length * cos  # mass × height (kg m)
        springs = 0.5 * (k1 * e**2 + self.lower_stiffness * s**2) + k1 * closed**2 * squeeze**3
        return {
            "x": x,
            "y": np.zeros_like(x),
            "z": z,
            "cm_x": (m * x + spring_mass / 2 * length * sin) / (m + spring_mass),
            "cm_z": height / (m + spring_mass),
            "angular_momentum": spring_mass / 3 * length**2 * spin + m * (length * across - s * along),
            "crossbar_force": self._accelerations(states, sin, cos, squeeze)[4],
            "kinetic": spring_mass / 6 * (e_dot**2 + (length * spin) ** 2) + m / 2 * (along**2 + across**2),
            "potential": springs + self.gravity * height,
        }

    def derive(self, rows: Rows) -> dict[str, Any]:
        sin, cos, spin = np.sin(rows["theta"]), np.cos(rows["theta"]), rows["theta_dot"]
        along = rows["stretch_dot"] - rows["slide"] * spin
        across = (self.upper_length + rows["stretch"]) * spin + rows["slide_dot"]
        vx, vz = along * sin + across * cos, across * sin - along * cos
        return {
            "velocity_x": vx,
            "velocity_z": vz,
            "drag_x": -self.drag * vx,
            "drag_z": -self.drag * vz,
            "spring_force": -self.lower_stiffness * rows["slide"],
            "weight": self.bob_mass * self.gravity + 0 * spin,
        }

    @cached_property
    def _energy(self) -> float:
        """A bound on the energy (J) that can become kinetic. It is never so small that rounding matters."""
        weight, bob = (self.bob_mass + self.upper_mass / 2) * self.gravity, self.bob_mass * self.gravity
        sag = weight**2 / (2 * self.upper_stiffness) + bob**2 / (2 * self.lower_stiffness)
        floor = 1e-3 * self.upper_stiffness * self.upper_length**2
        return self.start["energy"] + weight * self.upper_length + sag + floor

    def rates(self) -> list[Rate]:
        m, moving_mass, k2 = self.bob_mass, self.upper_mass / 3, self.lower_stiffness
        speed = math.sqrt(2 * self._energy / (m + moving_mass))
        energetic = "upper_length", "gravity", "upper_stiffness", "lower_stiffness", *self.starts()
        return [
            Rate(
                math.sqrt(self.upper_stiffness / moving_mass),
                tr_context("what has a rate", "the upper spring"),
                ("upper_stiffness", "upper_mass"),
            ),
            Rate(
                math.sqrt(k2 / m + k2 / moving_mass),
                tr_context("what has a rate", "the lower spring"),
                ("lower_stiffness", "bob_mass", "upper_mass"),
            ),
            Rate(self.drag / m, tr_context("what has a rate", "slowing by drag"), ("drag", "bob_mass")),
            Rate(speed / self.upper_length, tr_context("what has a rate", "swinging"), energetic),
        ]

    def conserved(self) -> dict[str, float]:
        if self.gravity or self.drag:
            return {"energy": self._energy}
        momentum = self.upper_length * math.sqrt(2 * self._energy * (self.bob_mass + self.upper_mass / 3))
        return {"energy": self._energy, "angular_momentum": momentum + abs(self.start["angular_momentum"])}

    def sizes(self) -> Sequence[float]:
        speed = math.sqrt(2 * self._energy / (self.bob_mass + self.upper_mass / 3))
        length = self.upper_length / 4
        return length, length, 0.25, speed, speed, speed / self.upper_length, self._energy
