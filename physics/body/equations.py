"""A rigid body with any three principal moments, about a fixed point. Its centre of mass is at c from that point.

        e₃   L
         \\  |  ω          L = (I₁ ω₁, I₂ ω₂, I₃ ω₃)        γ is the upward vertical
          \\ | /           dL/dt = L × Ω + m g γ × c        all on the body's axes
           \\|/            the body turns at Ω = ω − κ ω × L / |L|
            ●--- e₂       T = ½ ω·L        V = m g γ·c

With c = 0 the body is free. The internal friction κ then loses energy and keeps L.

The state is L on the body's axes, and a quaternion. A free body's quaternion is its attitude in a frame that turns
steadily at L / I, with I the middle moment. The steps therefore follow the wobble and not the spin, which for the
Earth is 305 times faster.
"""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, ClassVar

import numpy as np

from ..model import ENERGIES, Array, Column, Rate, Rows, StateLayout, System, declare, rotations
from ..model.capabilities import Conserves, HasOtherStarts, HasRates, HasSizes, Vectorised
from ..model.doubts import doubt
from ..model.names import listed
from ..model.parameters import START
from ..translation import tr, tr_context
from .presets import OMEGAS, PRESETS
from .solids import SOLIDS, Moments

SIZE: dict[str, Any] = {"group": tr("Body"), "log": True}
PIVOT = tr("Pivot")  # a group of parameters
INERTIAS, CENTRE = ("inertia1", "inertia2", "inertia3"), ("cm1", "cm2", "cm3")
DIMENSIONS = "length", "width", "stem", "thickness", "radius"
SLOWEST_WOBBLE = 0.01  # a wobble slower than this fraction of the spin does not set the pace or the steps

STATE = StateLayout(
    momentum=("momentum1", "momentum2", "momentum3"), attitude=("q_w", "q_x", "q_y", "q_z"), dissipated="dissipated"
)


def omega(rows: Rows) -> Array:
    """The angular velocity on the body's axes (rad/s), from the columns."""
    return np.array([rows["omega1"], rows["omega2"], rows["omega3"]])


@cache  # The page asks for each of its controls in every frame.
def _unused_by(shape: str) -> dict[str, str]:
    if shape == "custom":
        return dict.fromkeys(DIMENSIONS, tr("a custom body has no dimensions; set inertia1 to inertia3 instead"))
    own = SOLIDS[shape].dimensions
    # Translators: {shape} is the name that is typed for a shape, such as cone. It stays in English.
    custom = tr(
        "the {shape}'s moments follow from its mass and size; set shape to 'custom' to give your own",
        shape=shape,
    )
    # Translators: These are typed names, which stay in English: "the book's size is its length and width".
    size = tr("the {shape}'s size is its {names}", shape=shape, names=listed(own))
    others = {name: size for name in DIMENSIONS if name not in own}
    return others | dict.fromkeys(INERTIAS, custom)


@dataclass(frozen=True, kw_only=True)
class Body(System, HasRates, HasSizes, Conserves, Vectorised, HasOtherStarts):
    """A rigid body, free or on a pivot. The defaults are the preset `t-handle-flip`."""

    shape: str = declare("t-handle", tr("Shape"), group=tr("Body"), choices=(*SOLIDS, "custom"))
    mass: float = declare(1.0, tr("Mass"), "kg", (0.1, 5), symbol="m", known_as=("m",), **SIZE)
    length: float = declare(0.24, tr("Length"), "m", (0.05, 0.5), known_as=("height", "l"), **SIZE)
    width: float = declare(0.16, tr("Width"), "m", (0.05, 0.5), **SIZE)
    stem: float = declare(0.12, tr_context("of a T-handle", "Stem"), "m", (0.03, 0.3), **SIZE)
    thickness: float = declare(0.04, tr("Thickness"), "m", (0.01, 0.2), **SIZE)
    radius: float = declare(0.08, tr("Radius"), "m", (0.02, 0.3), known_as=("r",), **SIZE)
    inertia1: float = declare(0.002, tr("Custom I₁"), "kg m²", (0.001, 0.05), symbol="I₁", known_as=("i1",), **SIZE)
    inertia2: float = declare(0.003, tr("Custom I₂"), "kg m²", (0.001, 0.05), symbol="I₂", known_as=("i2",), **SIZE)
    inertia3: float = declare(0.004, tr("Custom I₃"), "kg m²", (0.001, 0.05), symbol="I₃", known_as=("i3",), **SIZE)
    internal_friction: float = declare(
        0.0, tr("Internal friction"), "", (0, 0.2), symbol="κ", group=tr("Body"), low=0, known_as=("kappa",)
    )
    cm1: float = declare(0.0, tr("Centre along e₁"), "m", (-0.2, 0.2), symbol="c₁", group=PIVOT)
    cm2: float = declare(0.0, tr("Centre along e₂"), "m", (-0.2, 0.2), symbol="c₂", group=PIVOT)
    cm3: float = declare(0.0, tr("Centre along e₃"), "m", (-0.2, 0.2), symbol="c₃", group=PIVOT)
    gravity: float = declare(9.81, tr("Gravity"), "m/s²", (0, 25), symbol="g", group=PIVOT, low=0, known_as=("g",))
    omega1_0: float = declare(
        0.02, tr("Initial ω₁"), "rad/s", (-15, 15), symbol="ω₁(0)", group=START, known_as=("omega1", "omega10")
    )
    omega2_0: float = declare(
        6.0, tr("Initial ω₂"), "rad/s", (-15, 15), symbol="ω₂(0)", group=START, known_as=("omega2", "omega20")
    )
    omega3_0: float = declare(
        0.0, tr("Initial ω₃"), "rad/s", (-15, 15), symbol="ω₃(0)", group=START, known_as=("omega3", "omega30")
    )
    theta0: float = declare(0.0, tr("Initial tilt"), "rad", (0, math.pi), symbol="θ(0)", group=START)
    phi0: float = declare(0.0, tr("Initial heading"), "rad", (-math.pi, math.pi), symbol="φ(0)", group=START)
    psi0: float = declare(0.0, tr("Initial ψ"), "rad", (-math.pi, math.pi), symbol="ψ(0)", group=START)

    name: ClassVar = "body"
    title: ClassVar = tr("Tumbling body")
    state_names: ClassVar = STATE.names
    copied: ClassVar = ("centre", "moments", "torque", "steady_turn", "_constants")
    columns: ClassVar = {
        **{f"omega{n}": Column(tr("Angular velocity about axis {number}", number=n), "rad/s") for n in "123"},
        **rotations.AXES,
        **{f"momentum_{axis}": Column(tr("Angular momentum {axis}", axis=axis), "J s") for axis in "xyz"},
        **ENERGIES,
    }
    extras: ClassVar = {
        **{f"momentum{n}": Column(tr("Angular momentum about axis {number}", number=n), "J s") for n in "123"},
        **{f"omega_{axis}": Column(tr("Angular velocity {axis}", axis=axis), "rad/s") for axis in "xyz"},
        **{axis: Column(tr("Centre of mass {axis}", axis=axis), "m") for axis in "xyz"},
    }
    presets: ClassVar = PRESETS

    # The body

    @cached_property
    def centre(self) -> Array:
        """The vector from the fixed point to the centre of mass, on the body's axes (m)."""
        return np.array([self.cm1, self.cm2, self.cm3])

    @cached_property
    def moments(self) -> Moments:
        """The principal moments I₁, I₂ and I₃ about the fixed point (kg m²), whatever the shape."""
        if self.shape == "custom":
            return self.inertia1, self.inertia2, self.inertia3
        solid = SOLIDS[self.shape]
        central = np.array(solid.moments(*(self.values[name] for name in solid.dimensions)))
        offsets = self.centre @ self.centre - self.centre**2  # the parallel-axis theorem
        i1, i2, i3 = (self.mass * (central + offsets)).tolist()
        return i1, i2, i3

    @cached_property
    def second_moments(self) -> Array:
        """The mean of r rᵀ over the mass, with r from its centre (m²). A real body's has no negative eigenvalue."""
        moments = np.array(self.moments)
        return np.diag(moments.sum() / 2 - moments) / self.mass - np.outer(self.centre, self.centre)

    @cached_property
    def torque(self) -> float:
        """The greatest torque that gravity can give, m g |c| (N m). If it is zero, the body is free."""
        return self.mass * self.gravity * math.hypot(*self.centre)

    def settle(self) -> None:
        if self.shape != "custom" and len(off := [name for name in CENTRE if self.values[name]]) > 1:
            # Translators: {shape} is the name that is typed for a shape, such as cone. It stays in English.
            raise ValueError(
                tr(
                    "{names} put the pivot off the {shape}'s axes, which are then not principal axes; keep only one "
                    "of them, or set shape to 'custom' and give the moments about the pivot",
                    names=listed(off),
                    shape=self.shape,
                )
            )

    def unused(self) -> dict[str, str]:
        return dict(_unused_by(self.shape))

    def idle(self) -> dict[str, str]:
        reasons = {}
        if not self.centre.any():
            reasons["gravity"] = tr("the body is free; to hang it from a pivot, set cm1, cm2 or cm3")
        if self.shape == "custom" and not self.torque:
            reasons["mass"] = tr("the moments are custom, and gravity has no torque")
        return reasons

    def review(self, given: Collection[str], before: Mapping[str, Any]) -> None:
        super().review(given, before)
        least, middle, greatest = sorted(self.moments)
        if self.shape == "custom" and {"shape", "mass", *INERTIAS, *CENTRE}.intersection(given):
            if greatest > (least + middle) * (1 + 1e-12):
                doubt(
                    tr(
                        "the moments break the triangle inequality, since {greatest:g} is over {least:g} + {middle:g} "
                        "kg m², so no real body has them; the motion is computed all the same",
                        greatest=greatest,
                        least=least,
                        middle=middle,
                    )
                )
            elif np.linalg.eigvalsh(self.second_moments)[0] < -1e-12 * greatest / self.mass:
                doubt(
                    tr(
                        "no real body of this mass has such small moments with its centre so far off; they are taken "
                        "about the pivot, so if yours are about the centre of mass, add the parallel-axis terms"
                    )
                )
        if self.internal_friction and self.torque and {"internal_friction", "gravity", *CENTRE}.intersection(given):
            doubt(tr("internal_friction is a model for a free body; on a pivot it can give energy back for a while"))

    # The motion

    @cached_property
    def momentum(self) -> Array:
        """L at the start, on the body's axes (J s)."""
        return np.multiply(self.moments, [self.values[name] for name in OMEGAS])

    @cached_property
    def _frame_factor(self) -> float:
        """The quaternion's frame turns at this factor times L. The unit is 1 / (kg m²)."""
        return 0.0 if self.torque else 1 / sorted(self.moments)[1]

    @cached_property
    def steady_turn(self) -> Array:
        """The angular velocity of the quaternion's frame, on the room's axes (rad/s)."""
        return self._frame_factor * rotations.matrix(STATE.view(self.initial_state()).attitude) @ self.momentum

    @cached_property
    def _constants(self) -> tuple[float, ...]:
        """What `slopes` needs: each 1/I less the frame's factor, the three parts of m g c, and κ."""
        inverses = [1 / moment for moment in self.moments]
        weights = (self.mass * self.gravity * self.centre).tolist()
        return *(inverse - self._frame_factor for inverse in inverses), *weights, self.internal_friction

    def initial_state(self) -> Array:
        return STATE.build(momentum=self.momentum, attitude=rotations.from_angles(self.theta0, self.phi0, self.psi0))

    @cached_property
    def _has_gravity_and_friction(self) -> tuple[bool, bool]:
        """Whether gravity acts in any copy, and whether friction does. `slopes` skips the terms that do not."""
        return bool(np.any(self.torque)), bool(np.any(self.internal_friction))

    def rhs(self, t: float, state: Array) -> Sequence[float]:
        return self.slopes(t, state.tolist())

    def slopes(self, t: Any, state: Any) -> Sequence[Any]:
        l1, l2, l3, w, x, y, z, _ = state
        (a1, a2, a3, c1, c2, c3, friction), (is_heavy, flexes) = self._constants, self._has_gravity_and_friction
        o1, o2, o3 = a1 * l1, a2 * l2, a3 * l3  # ω in the quaternion's frame; what that leaves out is along L
        t1 = t2 = t3 = lost = 0.0  # gravity's torque, and the power lost
        # The reverse quaternion (−w, x, y, z) is the room's attitude, as the body sees it.
        if is_heavy:
            g1, g2, g3 = rotations.third_axis(-w, x, y, z)
            t1, t2, t3 = g2 * c3 - g3 * c2, g3 * c1 - g1 * c3, g1 * c2 - g2 * c1
        if flexes:
            size = (l1 * l1 + l2 * l2 + l3 * l3) ** 0.5
            f1, f2, f3, slip = o2 * l3 - o3 * l2, o3 * l1 - o1 * l3, o1 * l2 - o2 * l1, friction / (size + (size == 0))
            lost = slip * (f1 * (f1 - t1) + f2 * (f2 - t2) + f3 * (f3 - t3))
            o1, o2, o3 = o1 - slip * f1, o2 - slip * f2, o3 - slip * f3
        dw, dx, dy, dz = rotations.turning(-w, x, y, z, -o1, -o2, -o3)
        return l2 * o3 - l3 * o2 + t1, l3 * o1 - l1 * o3 + t2, l1 * o2 - l2 * o1 + t3, -dw, dx, dy, dz, lost

    def other_starts(self, rows: Rows) -> dict[str, Any]:
        theta, phi, psi = np.transpose(
            [rotations.angles_of(one) for one in np.moveaxis(rotations.attitude(rows), -1, 0)]
        )
        return {"theta": theta, "phi": phi, "psi": psi}

    def tabulate(self, t: Array, states: Array) -> dict[str, Array]:
        state = STATE.view(states)
        momentum, spin = state.momentum, state.momentum / np.reshape(self.moments, (3, -1))
        axes = rotations.matrix(rotations.product(rotations.about(self.steady_turn, t), state.attitude))
        table: dict[str, Any] = {"kinetic": sum(momentum * spin) / 2}
        table["potential"] = self.mass * self.gravity * sum(self.centre.reshape(3, -1) * axes[2])
        for k, axis in enumerate("xyz"):
            table[f"omega{k + 1}"], table[f"momentum_{axis}"] = spin[k], sum(axes[k] * momentum)
        return table | rotations.as_columns(axes)

    def derive(self, rows: Rows) -> dict[str, Any]:
        axes, spin = rotations.attitude(rows), omega(rows)
        extras = {f"momentum{k + 1}": self.moments[k] * spin[k] for k in range(3)}
        extras |= zip(("omega_x", "omega_y", "omega_z"), rotations.to_room(axes, spin), strict=True)
        return extras | dict(zip("xyz", rotations.to_room(axes, self.centre), strict=True))

    # Its scales

    @cached_property
    def greatest_kinetic(self) -> float:
        """The kinetic energy (J) with the centre of mass at its lowest."""
        return self.start["energy"] + self.torque

    @cached_property
    def greatest_momenta(self) -> Array:
        """The greatest angular momentum about each of the body's axes (J s)."""
        allowed = np.sqrt(2 * max(self.greatest_kinetic, 1e-12 * self.torque) * np.array(self.moments))
        return allowed if self.torque else np.minimum(allowed, math.hypot(*self.momentum))

    def rates(self) -> list[Rate]:
        least, middle, greatest = sorted(self.moments)
        body = INERTIAS if self.shape == "custom" else SOLIDS[self.shape].dimensions
        size, spread = float(self.greatest_momenta.max()), 1 / least - 1 / greatest
        turning = float(np.abs(self._constants[:3] * self.greatest_momenta).max())
        wobble = size * math.sqrt(spread * (1 / middle - 1 / greatest))
        tumbling = max(turning, wobble, SLOWEST_WOBBLE * math.hypot(*self.steady_turn))
        return [
            Rate(tumbling, tr_context("what has a rate", "tumbling"), (*OMEGAS, *body)),
            Rate(math.sqrt(self.torque / greatest), tr_context("what has a rate", "falling")),
            Rate(
                self.internal_friction * math.hypot(*self.momentum) * spread,
                tr_context("what has a rate", "flexing"),
                ("internal_friction", *body),
            ),
        ]

    def sizes(self) -> Sequence[float]:
        return (*self.greatest_momenta, 1, 1, 1, 1, self.conserved()["energy"])

    def conserved(self) -> dict[str, float]:
        size = float(self.greatest_momenta.max())
        axes = "xyz"
        if self.torque:  # gravity keeps only the vertical part of L, and with friction not even that
            axes = "" if self.internal_friction else "z"
        return {"energy": self.start["kinetic"] + 2 * self.torque} | {f"momentum_{axis}": size for axis in axes}
