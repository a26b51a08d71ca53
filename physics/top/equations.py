"""The heavy symmetric top on a fixed pivot.

        z     n (symmetry axis)
        | θ  /
        |   ●  centre of mass, d (sin θ cos φ, sin θ sin φ, cos θ)
        |  /
        | /         T = ½ I₁ (θ̇² + φ̇² sin² θ) + ½ I₃ ω₃²,   ω₃ = ψ̇ + φ̇ cos θ
      pivot         V = m g d cos θ,   drag torque = −drag · ω

The equations in Euler angles divide by sin² θ, so the angles are only outputs. The state holds the angular momentum L,
the quaternion q of a frame that turns at L / I₁, and the twist, which is the body's angle about n in that frame. The
frame carries the same axis n as the body, but does not spin with it, so the steps need not resolve the spin:

    dL/dt = m g d ẑ × n − drag · ω      dq/dt = (L / 2I₁) q      d(twist)/dt = (1/I₃ − 1/I₁) L·n

On the vertical only φ + ψ (hanging: φ − ψ) is defined. There φ is `phi0`, φ̇ is 0, and ψ takes all the turning.
When the axis passes through the vertical, θ stays in [0, π] and φ and ψ jump by half a turn.
"""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from ..model import ENERGIES, Array, Column, Rate, Rows, StateLayout, System, declare, rotations
from ..model.capabilities import Conserves, HasOtherStarts, HasOwnBalances, HasRates, HasSizes, TracksAngles, Vectorised
from ..model.doubts import doubt
from ..model.parameters import START, SURROUNDINGS
from ..model.state import Samples
from ..translation import tr, tr_context

BODY: dict[str, Any] = {"group": tr("Body"), "log": True}
SHAPES = "disk", "ring", "cone", "sphere", "custom"
NEEDLE = 1e7  # the ratio I₁ / I₃ beyond which ψ has fewer than nine correct digits
SPIN_NAMES = "psi_dot0", "psi_dot", "psidot0", "psidot", "omega", "omega0", "omega3"  # as in textbooks

STATE = StateLayout(
    momentum=("L_x", "L_y", "L_z"), attitude=("q_w", "q_x", "q_y", "q_z"), twist="twist", dissipated="dissipated"
)


@dataclass(frozen=True, kw_only=True)
class Top(System, TracksAngles, HasRates, HasSizes, Conserves, HasOwnBalances, Vectorised, HasOtherStarts):
    """A heavy symmetric top. The defaults are the preset `cusps`."""

    shape: str = declare("disk", tr("Shape"), group=tr("Body"), choices=SHAPES)
    mass: float = declare(0.1, tr("Mass"), "kg", (0.02, 2), symbol="m", known_as=("m",), **BODY)
    radius: float = declare(0.1, tr("Radius"), "m", (0.03, 0.4), symbol="R", known_as=("r",), **BODY)
    distance: float = declare(
        0.2, tr("Pivot distance"), "m", (-0.25, 0.5), symbol="d", group=tr("Body"), known_as=("d", "l")
    )
    axial_inertia: float = declare(5e-4, tr("Custom I₃"), "kg m²", (1e-4, 5e-3), symbol="I₃", known_as=("i3",), **BODY)
    transverse_inertia: float = declare(
        4.25e-3, tr("Custom I₁"), "kg m²", (1e-3, 0.05), symbol="I₁", known_as=("i1", "i2"), **BODY
    )
    gravity: float = declare(
        9.81, tr("Gravity"), "m/s²", (0, 25), symbol="g", group=SURROUNDINGS, low=0, known_as=("g",)
    )
    drag: float = declare(
        0.0, tr_context("resistance to motion", "Drag"), "N m s", (0, 1e-3), group=SURROUNDINGS, low=0
    )
    spin: float = declare(
        150.0, tr("Spin"), "rad/s", (-600, 600), symbol="ψ̇(0)", group=START, known_as=SPIN_NAMES, start=True
    )
    theta0: float = declare(
        math.pi / 6, tr("Initial tilt"), "rad", (0, math.pi), symbol="θ(0)", group=START, low=0, high=math.pi
    )
    theta_dot0: float = declare(0.0, tr("Initial tilt rate"), "rad/s", (-10, 10), symbol="θ̇(0)", group=START)
    phi0: float = declare(0.0, tr("Initial heading"), "rad", (-math.pi, math.pi), symbol="φ(0)", group=START)
    phi_dot0: float = declare(0.0, tr("Initial precession"), "rad/s", (-20, 20), symbol="φ̇(0)", group=START)
    psi0: float = declare(0.0, tr("Initial ψ"), "rad", (-math.pi, math.pi), symbol="ψ(0)", group=START)

    name: ClassVar = "top"
    title: ClassVar = tr("Spinning top")
    state_names: ClassVar = STATE.names
    copied: ClassVar = ("moments", "torque", "_constants")
    columns: ClassVar = {
        "theta": Column(tr("Tilt"), "rad"),
        "phi": Column(tr("Precession angle"), "rad"),
        "psi": Column(tr("Spin angle"), "rad"),
        "theta_dot": Column(tr("Tilt rate"), "rad/s"),
        "phi_dot": Column(tr("Precession rate"), "rad/s"),
        "psi_dot": Column(tr("Spin rate"), "rad/s"),
        **{axis: Column(tr("Centre of mass {axis}", axis=axis), "m") for axis in "xyz"},
        # Translators: This and "Axial momentum" are components of the angular momentum.
        "p_phi": Column(tr("Vertical momentum"), "J s"),
        "p_psi": Column(tr("Axial momentum"), "J s"),
        **ENERGIES,
        **{f"omega{n}": Column(tr("Angular velocity about axis {number}", number=n), "rad/s") for n in "123"},
    }
    extras: ClassVar = {
        **{f"momentum_{axis}": Column(tr("Angular momentum {axis}", axis=axis), "J s") for axis in "xyz"},
        **{f"omega_{axis}": Column(tr("Angular velocity {axis}", axis=axis), "rad/s") for axis in "xyz"},
        **{f"torque_{axis}": Column(tr("Gravity's torque {axis}", axis=axis), "N m") for axis in "xyz"},
        "axial_spin": Column(tr("Angular velocity about the axis"), "rad/s"),
        "nodding_energy": Column(tr("Kinetic energy of nutation"), "J"),
    }
    presets: ClassVar = {
        "cusps": {},
        "loops": {"spin": 170, "theta0": math.radians(35), "phi_dot0": -3},
        "waves": {"spin": 170, "theta0": math.radians(45), "phi_dot0": 1.4},
        "fast": {"spin": 500},
        "steady": {"theta0": math.pi / 3, "spin": 142.05, "phi_dot0": 3},  # ½ (I₁ − I₃) φ̇² − I₃ ψ̇ φ̇ + m g d = 0
        "sleeping": {"theta0": math.radians(2), "spin": 200},
        "waking": {"theta0": math.radians(2), "spin": 135, "drag": 1e-5},
        "no-spin": {"spin": 0},
        "solid-cone": {"shape": "cone", "distance": 0.15, "spin": 200},
        "bicycle-wheel": {"shape": "ring", "mass": 2, "radius": 0.3, "theta0": math.pi / 2, "spin": 15},
        "slowed-by-drag": {"spin": 300, "drag": 4e-5},
        "counterweighted": {
            **{"shape": "custom", "mass": 0.5, "distance": -0.02, "axial_inertia": 1e-3, "transverse_inertia": 8e-3},
            **{"theta0": math.radians(80), "spin": 100},
        },
    }

    @cached_property
    def moments(self) -> tuple[float, float]:
        """The moments of inertia in use, whatever the shape: I₁ about the pivot and I₃ about the axis (kg m²)."""
        about_axis, offset = self.mass * self.radius**2, self.mass * self.distance**2
        return {
            "disk": (about_axis / 4 + offset, about_axis / 2),
            "ring": (about_axis / 2 + offset, about_axis),
            "cone": (0.15 * about_axis + 16 / 15 * offset, 0.3 * about_axis),  # its height is 4d/3
            "sphere": (0.4 * about_axis + offset, 0.4 * about_axis),
            "custom": (self.transverse_inertia, self.axial_inertia),
        }[self.shape]

    def unused(self) -> dict[str, str]:
        if self.shape == "custom":
            return {"radius": tr("a custom top has no radius; set axial_inertia and transverse_inertia instead")}
        # Translators: {shape} is the name that is typed for a shape, such as cone. It stays in English.
        reason = tr(
            "a {shape}'s moments follow from its mass and size; set shape to 'custom' to give your own",
            shape=self.shape,
        )
        return dict.fromkeys(("axial_inertia", "transverse_inertia"), reason)

    def idle(self) -> dict[str, str]:
        reasons = {}
        if not self.distance:
            reasons["gravity"] = tr("the centre of mass is on the pivot, so gravity has no torque")
        if self.shape == "custom" and not self.gravity * self.distance:
            reasons["mass"] = tr("the moments are custom, and gravity has no torque")
        return reasons

    def review(self, given: Collection[str], before: Mapping[str, Any]) -> None:
        super().review(given, before)
        i1, i3 = self.moments
        if given and i1 > NEEDLE * i3:
            doubt(
                tr(
                    "I₁ is {ratio:.2g} times I₃, so thin a top that ψ and its rate lose digits to rounding",
                    ratio=i1 / i3,
                )
            )
        least = self.mass * self.distance**2
        involved = {"shape", "mass", "distance", "transverse_inertia"}.intersection(given)
        if involved and i1 < least * (1 - 1e-12):
            doubt(
                tr(
                    "transverse_inertia = {given:g} kg m² is below m d² = {least:g} kg m², which no body can have, "
                    "since it is taken about the pivot; if yours is about the centre of mass, add m d²",
                    given=self.transverse_inertia,
                    least=least,
                )
            )

    @cached_property
    def torque(self) -> float:
        """Gravity's torque on a level axis, m g d (N m). A counterweight can make it negative."""
        return self.mass * self.gravity * self.distance

    @cached_property
    def _constants(self) -> tuple[float, float, float, float]:
        """What `slopes` needs: 1/I₁, 1/I₃ − 1/I₁, gravity's torque and the drag."""
        i1, i3 = self.moments
        return 1 / i1, 1 / i3 - 1 / i1, self.torque, self.drag

    def initial_state(self) -> Array:
        i1, i3 = self.moments
        # math.cos(math.pi / 2) is not 0, and a top hung straight down must stay so.
        c, s = 0.0 if self.theta0 == math.pi else math.cos(self.theta0 / 2), math.sin(self.theta0 / 2)
        sin, cos = 2 * s * c, (c - s) * (c + s)
        axial, across = i3 * (self.spin + self.phi_dot0 * cos), i1 * self.phi_dot0 * sin
        heading = complex(math.cos(self.phi0 / 2), math.sin(self.phi0 / 2))
        # The horizontal part of L, as the complex number L_x + i L_y.
        horizontal = complex(axial * sin - across * cos, i1 * self.theta_dot0) * heading**2
        a, b = c * heading, s * heading
        momentum = horizontal.real, horizontal.imag, axial * cos + across * sin
        return STATE.build(momentum=momentum, attitude=(a.real, -b.imag, b.real, a.imag), twist=self.psi0)

    def rhs(self, t: float, state: Array) -> Sequence[float]:
        return self.slopes(t, state.tolist())  # floats are several times faster than NumPy scalars

    def slopes(self, t: Any, state: Any) -> Sequence[Any]:
        lx, ly, lz, w, x, y, z, _, _ = state
        inverse, difference, torque, drag = self._constants
        nx, ny, nz = rotations.third_axis(w, x, y, z)
        twist = difference * (lx * nx + ly * ny + lz * nz)
        fx, fy, fz = inverse * lx, inverse * ly, inverse * lz  # the frame's angular velocity
        ox, oy, oz = fx + twist * nx, fy + twist * ny, fz + twist * nz  # the body's angular velocity
        return (
            -torque * ny - drag * ox,
            torque * nx - drag * oy,
            -drag * oz,
            *rotations.turning(w, x, y, z, fx, fy, fz),
            twist,
            drag * (ox * ox + oy * oy + oz * oz),
        )

    def other_starts(self, rows: Rows) -> dict[str, Any]:
        return {"spin": rows["psi_dot"]}

    def phasors(self, state: Any) -> Sequence[Any]:
        """The complex numbers cos(θ/2) e^(i(φ + ψ′)/2) and sin(θ/2) e^(i(φ − ψ′)/2), where ψ′ = ψ − twist."""
        _, _, _, w, x, y, z, _, _ = state
        return w + 1j * z, y - 1j * x

    def initial_angles(self) -> list[float]:
        return [self.phi0 / 2] * 2

    def tabulate_with_angles(self, samples: Samples) -> dict[str, Array]:
        i1, i3 = self.moments
        state, angles = STATE.view(samples.states), samples.angles
        (lx, ly, lz), twist, dissipated = state.momentum, state.twist, state.dissipated
        phasors = np.array(self.phasors(samples.states))
        (c, s), raw = np.abs(phasors), np.angle(phasors)
        half_sum, half_difference = raw + math.tau * np.rint((angles - raw) / math.tau)
        norm = c * c + s * s
        sin, cos = 2 * s * c / norm, (c - s) * (c + s) / norm
        vertical = sin < 1e-150
        phi = np.where(vertical, self.phi0, half_sum + half_difference)
        heading = np.where(vertical, self.phi0, raw[0] + raw[1])  # φ without the rounding of its whole turns
        east, north = np.cos(heading), np.sin(heading)
        outward = lx * east + ly * north
        # The parts of L along the axis, along the direction of falling θ, and along the line of nodes.
        axial, across, tipping = outward * sin + lz * cos, lz * sin - outward * cos, ly * east - lx * north
        phi_dot = across / (i1 * np.where(vertical, np.inf, sin))
        psi = np.where(cos > 0, 2 * half_sum - phi, phi - 2 * half_difference) + twist
        return {
            "theta": 2 * np.arctan2(s, c),
            "phi": phi,
            "psi": psi,
            "theta_dot": tipping / i1,
            "phi_dot": phi_dot,
            "psi_dot": axial / i3 - phi_dot * cos,
            "x": self.distance * sin * east,
            "y": self.distance * sin * north,
            "z": self.distance * cos,
            "p_phi": lz,
            "p_psi": axial,
            "kinetic": (across**2 + tipping**2) / (2 * i1) + axial**2 / (2 * i3),
            "potential": self.torque * cos,
            "dissipated": dissipated,
            "omega1": (tipping * np.sin(psi) - across * np.cos(psi)) / i1,
            "omega2": (tipping * np.cos(psi) + across * np.sin(psi)) / i1,
            "omega3": axial / i3,
        }

    def derive(self, rows: Rows) -> dict[str, Any]:
        i1, i3 = self.moments
        sin, cos, east, north = np.sin(rows["theta"]), np.cos(rows["theta"]), np.cos(rows["phi"]), np.sin(rows["phi"])
        axis, nodes = (sin * east, sin * north, cos), (-north, east, 0 * sin)
        uphill = -cos * east, -cos * north, sin
        extras = {"axial_spin": rows["p_psi"] / i3, "nodding_energy": i1 * rows["theta_dot"] ** 2 / 2}
        for k, name in enumerate("xyz"):
            across = rows["theta_dot"] * nodes[k] + rows["phi_dot"] * sin * uphill[k]
            extras[f"momentum_{name}"] = i1 * across + rows["p_psi"] * axis[k]
            extras[f"omega_{name}"] = across + extras["axial_spin"] * axis[k]
            extras[f"torque_{name}"] = self.torque * sin * nodes[k]
        return extras

    @cached_property
    def _momentum(self) -> float:
        """The size of L at the start, plus what a fall from upright to hanging would add (J s)."""
        at_start = math.hypot(*STATE.view(self.initial_state()).momentum)
        return at_start + 2 * math.sqrt(abs(self.torque) * self.moments[0])

    def rates(self) -> list[Rate]:
        body = ("axial_inertia", "transverse_inertia") if self.shape == "custom" else ("radius", "distance")
        i1, _ = self.moments
        return [
            Rate(
                self._momentum / i1,
                tr_context("what has a rate", "nutation"),
                ("spin", "theta_dot0", "phi_dot0", "gravity", "mass", *body),
            ),
            Rate(math.sqrt(abs(self.torque) / i1), tr_context("what has a rate", "falling")),
            Rate(
                self.drag / min(self.moments), tr_context("what has a rate", "slowing by drag"), ("drag", "mass", *body)
            ),
        ]

    def conserved(self) -> dict[str, float]:
        energy = {"energy": self.start["kinetic"] + 2 * abs(self.torque)}
        return energy if self.drag else {**energy, "p_phi": self._momentum, "p_psi": self._momentum}

    def watched(self) -> dict[str, float]:
        return self.conserved()

    def balances(self, names: Sequence[str], samples: Samples) -> Array:
        """The conserved quantities, straight from the state. The solver asks at every step, and needs no angles."""
        state = STATE.view(samples.states)
        (i1, i3), (lx, ly, lz), dissipated = self.moments, state.momentum, state.dissipated
        nx, ny, nz = rotations.third_axis(*state.attitude)
        axial = lx * nx + ly * ny + lz * nz
        across_squared = (lx - axial * nx) ** 2 + (ly - axial * ny) ** 2 + (lz - axial * nz) ** 2
        energy = across_squared / (2 * i1) + axial**2 / (2 * i3) + self.torque * nz + dissipated
        values = {"energy": energy, "p_phi": lz, "p_psi": axial}
        return np.array([values[name] for name in names])

    def sizes(self) -> Sequence[float]:
        # The twist's size is its change during a few nutations (rad). The second term allows for a very thin top,
        # whose spin is blurred by the rounding of its whole angular momentum.
        twist = 1 + (20 * abs(self.spin) + 0.01 * self._momentum / self.moments[1]) / (max(self.rates()).value or 1)
        return (*[self._momentum] * 3, 1, 1, 1, 1, twist, self.conserved()["energy"])
