"""The tippe top's theory.

Friction drains the energy and keeps Jellett's integral J. With α = ε / R and γ = I₁ / I₃, the least energy at a tilt is

    E(θ) = J² / 2 I₃ R² D + m g R (1 − α cos θ),        D = γ sin² θ + (cos θ − α)²

The top then rolls without slipping, and it ends in a minimum of E.
"""

import math
from typing import Any

import numpy as np

from ..analysis.theory import Formula, Launches, Missing, Value
from ..model.tex_words import tex_words
from ..numerics import find_boundary
from ..translation import tr, tr_context
from .equations import TippeTop

FORMULAS = {
    "outcome": Formula(
        tr("How it ends"),
        "",
        # Translators: The fields are the symbols E(θ) and J.
        tex_words(tr("at a minimum of {energy} for this {integral}"), energy="E(θ)", integral="J"),
    ),
    "jellett": Formula(tr("Jellett’s integral"), "J s m", r"J = −L · a = R L_z − ε L₃"),
    "threshold": Formula(
        tr("Threshold for standing inverted"),
        "J s m",
        r"\left| J \right| > \frac{\sqrt{m g R³ I₃ α} \, (1 + α)²}{\sqrt{1 + α − γ}}",
    ),
    "rising_threshold": Formula(
        tr("Threshold for leaving upright"),
        "J s m",
        r"\left| J \right| > \frac{\sqrt{m g R³ I₃ α} \, (1 − α)²}{\sqrt{γ − 1 + α}}",
    ),
    "critical_spin": Formula(
        tr("Least spin that turns it over"),
        "rad/s",
        r"ω_c = \frac{" + tex_words(tr("greater threshold")) + "}{I₃ R (1 − α)}",
        launches=("just-above", "just-below"),
    ),
    "final_spin": Formula(
        tr("Final spin about its axis"), "rad/s", r"ω₃ = \frac{J (\cos θ − α) / I₃ R}{γ \sin^2 θ + (\cos θ − α)²}"
    ),
    "final_tilt": Formula(tr("Final tilt"), "rad", r"dE / dθ = 0", resolution=1e-3),
    "can_turn_over": Formula(tr("Whether any spin turns it over"), "", r"1 − α < γ < 1 + α"),
    "offset_ratio": Formula(tr("Offset over radius"), "", r"α = ε / R", dimensionless=True),
    "inertia_ratio": Formula(tr("Ratio of the moments"), "", r"γ = I₁ / I₃", dimensionless=True),
}
FINAL = "outcome", "final_spin", "final_tilt"


def ratios(top: TippeTop) -> tuple[float, float]:
    """The ratios α = ε / R and γ = I₁ / I₃."""
    return top.offset / top.radius, top.transverse_inertia / top.axial_inertia


def jellett(top: TippeTop) -> float:
    """Jellett's integral J (J s m), from the initial conditions."""
    (alpha, gamma), sin, cos = ratios(top), math.sin(top.theta0), math.cos(top.theta0)
    axial = top.spin + top.phi_dot0 * cos
    return top.axial_inertia * top.radius * (gamma * top.phi_dot0 * sin**2 + axial * (cos - alpha))


def _denominator(top: TippeTop, theta: Any) -> Any:
    """D(θ), as defined above."""
    alpha, gamma = ratios(top)
    return gamma * np.sin(theta) ** 2 + (np.cos(theta) - alpha) ** 2


def least_energy(top: TippeTop, theta: Any) -> Any:
    """E(θ), the least energy (J) that the top can have at this tilt."""
    rolling = (jellett(top) / top.radius) ** 2 / (2 * top.axial_inertia * _denominator(top, theta))
    return rolling + top.mass * top.gravity * (top.radius - top.offset * np.cos(theta))


def final_tilt(top: TippeTop) -> float:
    """The minimum of E(θ) that lies downhill from the start (rad). A top exactly on its axis stays there."""
    (alpha, gamma), momentum = ratios(top), jellett(top) / top.radius

    def slope(theta: Any) -> Any:
        """dE/dθ, over sin θ."""
        widening = (gamma - 1) * np.cos(theta) + alpha
        return (
            top.mass * top.gravity * top.offset
            - (momentum / _denominator(top, theta)) ** 2 * widening / top.axial_inertia
        )

    side = np.sign(slope(top.theta0))
    if not side or (top.theta0 in (0, math.pi) and not top.theta_dot0):
        return top.theta0
    return find_boundary(lambda theta: side * slope(theta) > 0, top.theta0, 0.0 if side > 0 else math.pi)[1]


def outcome(tilt: float, within: float = 0) -> str:
    """The name of the final state at this tilt (rad). A tilt `within` so much of the vertical counts as vertical."""
    if tilt <= within:
        return tr_context("how a tippe top ends", "upright")
    return (
        tr_context("how a tippe top ends", "turned over")
        if tilt >= math.pi - within
        else tr_context("how a tippe top ends", "on its side")
    )


def _final(top: TippeTop) -> dict[str, Value]:
    """The predictions about the state in which the top ends."""
    if not top.friction:
        return dict.fromkeys(FINAL, Missing(tr("without friction it never settles")))
    if not top.offset:
        return dict.fromkeys(FINAL, Missing(tr("with no offset it may roll for ever")))
    tilt = final_tilt(top)
    spin = (
        jellett(top)
        * (math.cos(tilt) - ratios(top)[0])
        / (top.axial_inertia * top.radius * float(_denominator(top, tilt)))
    )
    return {"outcome": outcome(tilt), "final_spin": spin, "final_tilt": tilt}


def predictions(top: TippeTop) -> dict[str, Value]:
    alpha, gamma = ratios(top)
    size = top.radius * math.sqrt(top.mass * top.gravity * top.offset * top.axial_inertia)
    tall = Missing(tr("with γ ≥ 1 + α it can never stand inverted"))
    flat = Missing(tr("with γ ≤ 1 − α it never leaves upright"))
    standing = size * (1 + alpha) ** 2 / math.sqrt(1 + alpha - gamma) if gamma < 1 + alpha else tall
    rising = size * (1 - alpha) ** 2 / math.sqrt(gamma - 1 + alpha) if gamma - 1 + alpha > 0 else flat
    critical: Value = tall if standing is tall else flat
    if isinstance(standing, float) and isinstance(rising, float):
        critical = max(standing, rising) / (top.axial_inertia * top.radius * (1 - alpha))
    return _final(top) | {
        "jellett": jellett(top),
        "threshold": standing,
        "rising_threshold": rising,
        "critical_spin": critical,
        "can_turn_over": isinstance(critical, float),
        "offset_ratio": alpha,
        "inertia_ratio": gamma,
    }


def launches(top: TippeTop) -> Launches:
    """Starts from nearly upright, a tenth above and a tenth below the least spin that turns the top over."""
    critical = predictions(top)["critical_spin"]

    def launch(share: float) -> dict[str, float] | Missing:
        if not (isinstance(critical, float) and critical):
            return critical if isinstance(critical, Missing) else Missing(tr("with no offset there is no threshold"))
        return {"spin": share * critical, "theta0": 0.1, "theta_dot0": 0.0, "phi_dot0": 0.0}

    return {"just-above": launch(1.1), "just-below": launch(0.9)}
