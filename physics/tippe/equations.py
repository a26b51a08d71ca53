"""The tippe top: a sphere with its centre of mass off centre, sliding on a table.

          z  n
        .-|-/.          The centre of mass is `offset` ε from the sphere's centre, along −n.
       /  |/  \\         The contact is at a = ε n − R ẑ from it, and slips at s = v + ω × a.
      |   +    |
       \\ ●|   /         F = N (ẑ − μ s)        m dv/dt = F − m g ẑ
    ____`-|-'____       dL/dt = a × F          dn/dt = L × n / I₁

N is whatever keeps the height at R − ε cos θ. The friction is viscous, as for Rauch-Wojciechowski and Rutstam.
As for the heavy top, the state holds the quaternion of the frame that turns at L / I₁, and the body's twist in that.
"""

import cmath
import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from typing import Any, ClassVar, NamedTuple

import numpy as np

from ..model import ENERGIES, Array, Column, Event, Rate, Rows, StateLayout, System, declare, rotations
from ..model.capabilities import Conserves, HasEvents, HasOtherStarts, HasRates, HasSizes, Vectorised
from ..model.doubts import doubt
from ..model.parameters import AUTO, START, SURROUNDINGS, Auto
from ..translation import tr, tr_context

BODY: dict[str, Any] = {"group": tr("Body"), "log": True}
TABLE: dict[str, Any] = {"group": SURROUNDINGS}
RATIO = 131 / 140  # I₁ / I₃ of Cohen's top
LIFTS = tr(
    "the table would have to pull on it, so the top jumps; choose a slower start, a smaller offset or less friction"
)
JAMS = tr(
    "the friction would have to be infinite, so the top jams and jumps; choose a slower start, a smaller offset or "
    "less friction"
)
JAMMED = 1e-4  # when the contact's mobility falls to this fraction of 1/m, the normal force is on its way to infinity

STATE = StateLayout(
    position=("x", "y"),
    velocity=("x_dot", "y_dot"),
    momentum=("momentum_x", "momentum_y", "momentum_z"),
    attitude=("q_w", "q_x", "q_y", "q_z"),
    twist="twist",
    dissipated="dissipated",
)
_components_in = itemgetter(*STATE.names)


class Contact(NamedTuple):
    """The contact with the table, at one moment or at many. The vectors' components are along the room's axes."""

    axis: tuple[Any, Any, Any]  # n
    axial: Any  # L·n (J s)
    arm: tuple[Any, Any, Any]  # a (m), from the centre of mass to the contact
    slip: tuple[Any, Any]  # m/s
    free_fall: Any  # m/s², at which the contact would sink into the table if the table did not push
    mobility: Any  # 1/kg, the contact's upward acceleration for each newton of N; so N = free_fall / mobility


@dataclass(frozen=True, kw_only=True)
class TippeTop(System, HasEvents, HasRates, HasSizes, Conserves, Vectorised, HasOtherStarts):
    """A tippe top. The defaults are the preset `turns-over`."""

    mass: float = declare(0.02, tr("Mass"), "kg", (0.005, 0.1), symbol="m", known_as=("m",), **BODY)
    radius: float = declare(0.02, tr("Radius"), "m", (0.012, 0.04), symbol="R", known_as=("r",), **BODY)
    offset: float = declare(
        0.006, tr("Centre's offset"), "m", (0, 0.01), symbol="ε", group=tr("Body"), low=0, known_as=("epsilon", "a")
    )
    axial_inertia: float = declare(
        AUTO, "I₃", "kg m²", (2e-6, 5e-6), symbol="I₃", auto="2 m R² / 5", known_as=("i3",), **BODY
    )
    transverse_inertia: float = declare(
        AUTO, "I₁", "kg m²", (2e-6, 5e-6), symbol="I₁", auto=tr("131/140 of I₃"), known_as=("i1", "i2"), **BODY
    )
    friction: float = declare(0.9, tr("Friction"), "s/m", (0, 2), symbol="μ", low=0, known_as=("mu",), **TABLE)
    gravity: float = declare(9.81, tr("Gravity"), "m/s²", (1.6, 25), symbol="g", log=True, known_as=("g",), **TABLE)
    spin: float = declare(
        130.0, tr("Spin"), "rad/s", (-250, 250), symbol="ψ̇(0)", group=START, known_as=("psi_dot0",), start=True
    )
    theta0: float = declare(
        0.1, tr("Initial tilt"), "rad", (0, math.pi), symbol="θ(0)", group=START, low=0, high=math.pi
    )
    theta_dot0: float = declare(0.0, tr("Initial tilt rate"), "rad/s", (-20, 20), symbol="θ̇(0)", group=START)
    phi0: float = declare(0.0, tr("Initial heading"), "rad", (-math.pi, math.pi), symbol="φ(0)", group=START)
    phi_dot0: float = declare(0.0, tr("Initial precession"), "rad/s", (-200, 200), symbol="φ̇(0)", group=START)

    name: ClassVar = "tippe-top"
    title: ClassVar = tr("Tippe top")
    pace: ClassVar = 0.1  # its axis goes round twenty times a second
    state_names: ClassVar = STATE.names
    copied: ClassVar = ("_constants",)
    columns: ClassVar = {
        "theta": Column(tr("Tilt"), "rad"),
        **{axis: Column(tr("Centre of mass {axis}", axis=axis), "m") for axis in "xyz"},
        "omega3": Column(tr("Spin about the axis"), "rad/s"),
        "normal_force": Column(tr("Normal force"), "N"),
        "jellett": Column(tr("Jellett's integral"), "J s m"),
        **{f"friction_{axis}": Column(tr("Friction {axis}", axis=axis), "N") for axis in "xy"},
        **{f"momentum_{axis}": Column(tr("Angular momentum {axis}", axis=axis), "J s") for axis in "xyz"},
        **rotations.AXES,
        **ENERGIES,
    }
    extras: ClassVar = {
        **{f"contact_{axis}": Column(tr("Contact point {axis}", axis=axis), "m") for axis in "xy"},
        "vertical_spin": Column(tr("Spin about the vertical"), "rad/s"),
        "friction_force": Column(tr("Friction"), "N"),
    }
    presets: ClassVar = {
        "turns-over": {},
        "too-slow": {"spin": 24, "theta0": 0.2},
        "stops-half-way": {"spin": 60},
        "just-fast-enough": {"spin": 85},
        "too-flat": {"transverse_inertia": 2e-6, "theta0": 0.2},
        "too-tall": {"transverse_inertia": 4.6e-6},
        "no-friction": {"friction": 0, "theta0": 0.3, "theta_dot0": 20},
    }

    def settle(self) -> None:
        if self.offset >= self.radius:
            raise ValueError(
                tr(
                    "offset = {offset:g} m is outside the top; it must be under radius = {radius:g} m",
                    offset=self.offset,
                    radius=self.radius,
                )
            )
        if isinstance(self.axial_inertia, Auto):
            object.__setattr__(self, "axial_inertia", Auto(0.4 * self.mass * self.radius**2))
        if isinstance(self.transverse_inertia, Auto):
            object.__setattr__(self, "transverse_inertia", Auto(RATIO * self.axial_inertia))
        start = dict(zip(STATE.names, self.initial_state().tolist(), strict=True))
        for event in self.events():
            if event.excess(start) <= 0:
                # Translators: {cause} is a main clause that also stands alone, so use a colon.
                raise ValueError(tr("at the very start {cause}", cause=event.fails))

    def review(self, given: Collection[str], before: Mapping[str, Any]) -> None:
        super().review(given, before)
        i1, i3 = self.transverse_inertia, self.axial_inertia
        if not {"mass", "radius", "axial_inertia", "transverse_inertia"}.intersection(given):
            return
        if i3 > 2 * i1 * (1 + 1e-12):
            doubt(
                tr(
                    "axial_inertia = {i3:g} kg m² is over twice transverse_inertia = {i1:g}, which no real body has",
                    i3=i3,
                    i1=i1,
                )
            )
        elif max(i1, i3) > (most := self.mass * self.radius**2):
            doubt(
                tr(
                    "a moment of {moment:g} kg m² is over m R² = {most:g}, so the mass cannot be inside the sphere",
                    moment=max(i1, i3),
                    most=most,
                )
            )

    def initial_state(self) -> Array:
        sin = math.sin(self.theta0) if self.theta0 < math.pi else 0.0  # math.sin(math.pi) is not 0
        cos = math.cos(self.theta0)
        axial = self.axial_inertia * (self.spin + self.phi_dot0 * cos)
        across, tipping = self.transverse_inertia * self.phi_dot0 * sin, self.transverse_inertia * self.theta_dot0
        horizontal = complex(axial * sin - across * cos, tipping) * cmath.rect(1, self.phi0)
        momentum = horizontal.real, horizontal.imag, axial * cos + across * sin
        return STATE.build(momentum=momentum, attitude=rotations.from_angles(self.theta0, self.phi0, 0))

    @cached_property
    def _constants(self) -> tuple[float, ...]:
        """What `slopes` needs: 1/I₁, 1/I₃ − 1/I₁, ε, R and μ."""
        inverse = 1 / self.transverse_inertia
        return inverse, 1 / self.axial_inertia - inverse, self.offset, self.radius, self.friction

    def _contact(self, state: Any) -> Contact:
        _, _, vx, vy, lx, ly, lz, w, x, y, z, _, _ = state
        inverse, difference, offset, radius, friction = self._constants
        nx, ny, nz = rotations.third_axis(w, x, y, z)
        axial = lx * nx + ly * ny + lz * nz
        twist = difference * axial
        ox, oy, oz = inverse * lx + twist * nx, inverse * ly + twist * ny, inverse * lz + twist * nz
        ax, ay, az = offset * nx, offset * ny, offset * nz - radius
        sx, sy = vx + oy * az - oz * ay, vy + oz * ax - ox * az
        # The height's second derivative is N / m − g, and also −ε times that of n_z, which is linear in N.
        free_fall = self.gravity - offset * inverse**2 * (lz * axial - nz * (lx * lx + ly * ly + lz * lz))
        leverage = offset - radius * nz - az * (nz - friction * (sx * nx + sy * ny))
        mobility = 1 / self.mass + offset * inverse * leverage
        return Contact((nx, ny, nz), axial, (ax, ay, az), (sx, sy), free_fall, mobility)

    def rhs(self, t: float, state: Array) -> Sequence[float]:
        """The rate of change while the top slides on the table. Where it would leave the table, an event stops it."""
        return self.slopes(t, state.tolist())

    def slopes(self, t: Any, state: Any) -> Sequence[Any]:
        _, _, vx, vy, lx, ly, lz, w, x, y, z, _, _ = state
        _, axial, (ax, ay, az), (sx, sy), free_fall, mobility = self._contact(state)
        normal = free_fall / mobility
        inverse, difference, _, _, friction = self._constants
        fx, fy = -friction * normal * sx, -friction * normal * sy
        return (
            vx,
            vy,
            fx / self.mass,
            fy / self.mass,
            ay * normal - az * fy,
            az * fx - ax * normal,
            ax * fy - ay * fx,
            *rotations.turning(w, x, y, z, inverse * lx, inverse * ly, inverse * lz),
            difference * axial,
            -(fx * sx + fy * sy),
        )

    def other_starts(self, rows: Rows) -> dict[str, Any]:
        raise ValueError(tr("a tippe top always starts with no sideways speed, so it cannot start in mid-slide"))

    def events(self) -> list[Event]:
        """The model holds only while the table pushes on the top with a finite force."""

        def free_fall(rows: Rows) -> Any:
            return self._contact(_components_in(rows)).free_fall

        def mobility(rows: Rows) -> Any:
            return self._contact(_components_in(rows)).mobility

        return [
            Event(free_fall, 0.0, direction=-1, fails=LIFTS, is_smooth=True),
            Event(mobility, JAMMED / self.mass, direction=-1, fails=JAMS, is_smooth=True),
        ]

    def tabulate(self, t: Array, states: Array) -> dict[str, Array]:
        (nx, ny, nz), axial, arm, (sx, sy), free_fall, mobility = self._contact(states)
        state = STATE.view(states)
        (vx, vy), momentum, i1, i3 = state.velocity, state.momentum, self.transverse_inertia, self.axial_inertia
        normal, height = free_fall / mobility, self.radius - self.offset * nz
        rising = self.offset * (momentum[1] * nx - momentum[0] * ny) / i1
        across = sum((part - axial * n) ** 2 for part, n in zip(momentum, (nx, ny, nz), strict=True))
        axes = rotations.matrix(rotations.product(state.attitude, rotations.about((0, 0, 1), state.twist)))
        return {
            "theta": np.arctan2(np.hypot(nx, ny), nz),
            "z": height,
            "omega3": axial / i3,
            "normal_force": normal,
            "jellett": -sum(momentum * arm),
            "friction_x": -self.friction * normal * sx,
            "friction_y": -self.friction * normal * sy,
            **rotations.as_columns(axes),
            "kinetic": (self.mass * (vx**2 + vy**2 + rising**2) + across / i1 + axial**2 / i3) / 2,
            "potential": self.mass * self.gravity * height,
        }

    def derive(self, rows: Rows) -> dict[str, Any]:
        inverse, difference, *_ = self._constants
        twist = difference * self.axial_inertia * rows["omega3"]
        return {
            **{f"contact_{axis}": rows[axis] + self.offset * rows[f"e3_{axis}"] for axis in "xy"},
            "vertical_spin": inverse * rows["momentum_z"] + twist * rows["e3_z"],
            "friction_force": np.hypot(rows["friction_x"], rows["friction_y"]),
        }

    @cached_property
    def greatest_momentum(self) -> float:
        """The size of L (J s) if all the energy that can be freed went into rotation."""
        fall = self.mass * self.gravity * self.offset * (1 - math.cos(self.theta0))
        return math.sqrt(2 * (self.start["kinetic"] + fall) * max(self.transverse_inertia, self.axial_inertia))

    def rates(self) -> list[Rate]:
        i1, moments = self.transverse_inertia, ("transverse_inertia", "axial_inertia")
        slip_mobility = 1 + self.mass * self.radius**2 / i1
        return [
            Rate(
                self.greatest_momentum / i1,
                tr_context("what has a rate", "precession"),
                ("spin", "theta_dot0", "phi_dot0", *moments),
            ),
            Rate(
                math.sqrt(self.mass * self.gravity * self.offset / i1),
                tr_context("what has a rate", "rocking"),
                ("gravity", "offset", *moments),
            ),
            Rate(
                self.friction * self.gravity * slip_mobility,
                tr_context("what has a rate", "gripping the table"),
                ("friction", "gravity", *moments),
            ),
        ]

    def sizes(self) -> Sequence[float]:
        rate = max(self.rates()).value or 1
        momentum, speed = rate * self.transverse_inertia, rate * self.radius
        twist = 1 + 20 * abs(self.transverse_inertia / self.axial_inertia - 1)  # its change during a few turns (rad)
        return (*[self.radius] * 2, speed, speed, *[momentum] * 3, 1, 1, 1, 1, twist, self.conserved()["energy"])

    def conserved(self) -> dict[str, float]:
        return {"energy": self.start["energy"], "jellett": self.greatest_momentum * self.radius}
