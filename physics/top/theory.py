"""The top's theory: its formulas, their values, and its special motions."""

import math
from functools import lru_cache
from typing import Any

import numpy as np

from ..analysis.theory import Formula, Launches, Missing, Value
from ..model import Array, Rows
from ..model.tex_words import tex_words
from ..translation import tr, tr_context
from .equations import Top
from .exact import ExactTop, moments

FORMULAS = {
    "gyroscopic_precession": Formula(
        tr("Gyroscopic precession"), "rad/s", r"φ̇ ≈ \frac{m g d}{I₃ ψ̇}, \quad ψ̇ = ω₃ − φ̇ \cos θ"
    ),
    "mean_precession": Formula(
        tr("Exact mean precession"), "rad/s", r"⟨φ̇⟩ = \frac{1}{T} \oint \frac{p_φ − p_ψ \cos θ}{I₁ \sin^2 θ} dt"
    ),
    "nutation_period": Formula(tr("Nutation period"), "s", r"T = \oint \frac{dθ}{\sqrt{2 (E − V_\text{eff}) / I₁}}"),
    "theta_min": Formula(tr("Least tilt"), "rad", r"V_\text{eff}(θ_\text{min}) = E"),
    "theta_max": Formula(tr("Greatest tilt"), "rad", r"V_\text{eff}(θ_\text{max}) = E"),
    "steady_precession": Formula(
        tr("Steady precession"),
        "rad/s",
        r"I₃ ψ̇ φ̇ − (I₁ − I₃) φ̇² \cos θ = m g d",
        max_items=2,
        if_empty=tr("none at this spin and tilt"),
        launches=("slow-precession", "fast-precession"),
    ),
    "critical_spin": Formula(
        tr("Critical spin for sleep"), "rad/s", r"ω_c = \frac{2 \sqrt{I₁ m g \, \left|d\right|}}{I₃}"
    ),
    "path": Formula(
        tr("Kind of path"),
        "",
        tex_words(
            # Translators: The fields are the symbols φ̇, θ_min and θ_max.
            tr("sign of {rate} at {least} and {greatest}"),
            rate="φ̇",
            least=r"θ_\text{min}",
            greatest=r"θ_\text{max}",
        ),
        launches=("cusps",),
    ),
    "transverse_moment": Formula(tr("Moment about the pivot"), "kg m²", r"I₁ = I_\text{cm} + m d²"),
    "axial_moment": Formula(tr("Moment about the axis"), "kg m²", r"I₃ = \int ρ² \, dm"),
}
EXACT = "mean_precession", "nutation_period", "theta_min", "theta_max", "path"
VERTICAL = Missing(tr("a vertical top has no direction of precession"))
RISES, THROUGH_VERTICAL = (
    tr_context("path of a top", "rises to sleep"),
    tr_context("path of a top", "through the vertical"),
)
CUSPS, LOOPS = tr_context("path of a top", "cusps"), tr_context("path of a top", "loops")
WAVES, STEADY = tr_context("path of a top", "waves"), tr_context("path of a top", "steady")
SLEEPING, HANGING = tr_context("path of a top", "sleeping"), tr_context("path of a top", "hanging")

exact = lru_cache(maxsize=8)(ExactTop)


def gyroscopic(top: Top, spin: float) -> float | Missing:
    """The rate of precession (rad/s) of a top that spins fast."""
    if abs(spin) < 1e-100:
        return Missing(tr("the formula needs spin"))
    return top.mass * top.gravity * top.distance / (moments(top)[1] * spin)


def steady(top: Top) -> list[float] | Missing:
    """The values of phi_dot0 (rad/s) that give steady precession at this spin and tilt, with the slower first."""
    if top.theta0 in (0, math.pi):
        return VERTICAL
    i1, i3 = moments(top)
    cos = math.sin(math.pi / 2 - top.theta0)  # exactly 0 for a level axis
    square, linear, torque = (i1 - i3) * cos, i3 * top.spin, top.mass * top.gravity * top.distance
    discriminant = linear**2 - 4 * square * torque
    if discriminant < 0:
        return []
    half = (linear + math.copysign(math.sqrt(discriminant), linear)) / 2  # this form does not cancel
    if not half:
        return [] if torque else [0.0]
    return [torque / half, half / square] if square else [torque / half]


def without_nodding(top: Top, tilt: float) -> str:
    """The kind of path at a constant tilt."""
    from_top = math.pi - tilt if top.distance < 0 else tilt  # of the centre of mass
    if from_top < 1e-8:
        return SLEEPING
    return HANGING if from_top > math.pi - 1e-8 else STEADY


def _path(top: Top, motion: ExactTop) -> str:
    highest, lowest = motion.sideways_speeds
    if motion.theta_max - motion.theta_min < 1e-8:
        return without_nodding(top, motion.theta_max)
    if motion.rises_to_sleep:
        return RISES
    if any(motion.through_poles) or not motion.periodic:
        return THROUGH_VERTICAL
    if abs(highest) < 1e-8 * abs(lowest):
        return CUSPS
    return LOOPS if (highest > 0) != (lowest > 0) else WAVES


def predictions(top: Top) -> dict[str, Value]:
    i1, i3 = moments(top)
    values: dict[str, Value] = {
        "gyroscopic_precession": gyroscopic(top, top.spin),
        "critical_spin": 2 * math.sqrt(i1 * top.mass * top.gravity * abs(top.distance)) / i3,
        "transverse_moment": i1,
        "axial_moment": i3,
    }
    if top.drag:
        return values | dict.fromkeys((*EXACT, "steady_precession"), Missing(tr("drag drains the energy and the spin")))
    motion = exact(top)
    values |= {"theta_min": motion.theta_min, "theta_max": motion.theta_max, "path": _path(top, motion)}
    values["nutation_period"] = motion.nutation_period if motion.periodic else Missing(tr("the top never nods back"))
    if motion.still and top.theta0 in (0, math.pi):
        values["mean_precession"] = VERTICAL
    elif motion.periodic or motion.still:
        values["mean_precession"] = motion.mean_precession
    else:
        values["mean_precession"] = values["nutation_period"]  # it is missing for the same reason
    return values | {"steady_precession": steady(top)}


def about_other_motions(top: Top) -> list[str]:
    """With its centre of mass below the pivot, an upright top is stable at any spin."""
    return ["critical_spin"] if top.distance < 0 else []


def launches(top: Top) -> Launches:
    """The initial conditions for slow and fast steady precession, and for a release from rest."""
    rates = steady(top)

    def launch(index: int, reason: str) -> dict[str, float] | Missing:
        if isinstance(rates, Missing):
            return rates
        return {"theta_dot0": 0.0, "phi_dot0": rates[index]} if index < len(rates) else Missing(reason)

    too_slow = tr("the spin is too slow for steady precession at this tilt")
    return {
        "slow-precession": launch(0, too_slow),
        "fast-precession": launch(1, tr("this top has only one steady rate at this tilt") if rates else too_slow),
        "cusps": {"theta_dot0": 0.0, "phi_dot0": 0.0},
    }


def effective_potential(top: Top, p_phi: float, p_psi: float, theta: Any) -> Any:
    """The effective potential of the tilt (J). It leaves out the spin's energy p_ψ² / 2I₃, which is constant."""
    sideways = (p_phi - p_psi * np.cos(theta)) / np.maximum(np.sin(theta), 1e-6)
    return sideways**2 / (2 * moments(top)[0]) + top.mass * top.gravity * top.distance * np.cos(theta)


def tilt_error(top: Top, rows: Rows) -> Array:
    """How far the computed axis is below that of the closed form (rad)."""
    return rows["theta"] - exact(top).theta(rows["t"])


def sideways_error(top: Top, rows: Rows) -> Array:
    """How far the computed axis is ahead of that of the closed form (rad)."""
    turn = (rows["phi"] - exact(top).phi(rows["t"]) + math.pi) % math.tau - math.pi
    return np.sin(rows["theta"]) * turn
