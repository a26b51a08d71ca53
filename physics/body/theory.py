"""The rigid body's theory: its formulas and their values."""

import math
from functools import lru_cache
from typing import Any

import numpy as np

from ..analysis.theory import Formula, Missing, Value
from ..model import Array, Rows
from ..model.rotations import attitude
from ..model.tex_words import tex_words
from ..translation import tr, tr_context
from .equations import Body, omega
from .exact import FreeMotion

SOMETIMES: dict[str, Any] = {"occasional": True}
NEAR = 0.9  # a motion counts as a spin about an axis if this fraction of L lies along it
RANKS = "least", "middle", "greatest"


def _lines(*lines: str) -> str:
    """TeX for several lines, aligned on the left."""
    return r"\begin{array}{l}" + r" \\ ".join(lines) + r"\end{array}"


def _wobble(symbol: str, numerator: str, own: str, others: str) -> str:
    """TeX for the rate of a small wobble about one axis."""
    return rf"{symbol} = \frac{{L}}{{I_{own}}} \sqrt{{\frac{{{numerator}}}{{{others}}}}}"


FORMULAS = {
    "flip_time": Formula(tr("Time between flips"), "s", r"T / 2 = 2 K(m) / λ", **SOMETIMES),
    "body_precession": Formula(
        tr("Precession of ω in the body"), "rad/s", r"Ω = \frac{I_∥ − I_⊥}{I_⊥} ω_∥", **SOMETIMES
    ),
    "space_precession": Formula(tr("Precession of the axis about L"), "rad/s", r"φ̇ = L / I_⊥", **SOMETIMES),
    "wobbles_per_spin": Formula(
        tr("Wobbles for each spin"), "", r"φ̇ / ω_∥ ≈ I_∥ / I_⊥", dimensionless=True, **SOMETIMES
    ),
    "kovalevskaya": Formula(
        tr("Kovalevskaya’s integral"),
        "1/s²",
        r"\left| (ω₁ + i ω₂)² − \frac{m g c}{I₃} (γ₁ + i γ₂) \right|",
        **SOMETIMES,
    ),
    "final_spin": Formula(tr("Final spin"), "rad/s", r"ω = L / I_c", **SOMETIMES),
    "final_energy": Formula(tr("Final energy"), "J", r"E = L² / 2 I_c", **SOMETIMES),
    "euler": Formula(
        tr("Euler’s equations, at the start"),
        "rad/s²",
        _lines(*(f"I{a} ω̇{a} = (I{b} − I{c}) ω{b} ω{c} + τ{a}" for a, b, c in ("₁₂₃", "₂₃₁", "₃₁₂"))),
        max_items=3,
        items=tuple((f"dω{n}/dt", "rad/s²") for n in "₁₂₃"),
        each_measured=True,
    ),
    "principal_moments": Formula(
        tr("Principal moments"),
        "kg m²",
        # Translators: {moments} is I_a ≤ I_b ≤ I_c.
        tex_words(tr("in order, {moments}"), moments="I_a ≤ I_b ≤ I_c"),
        max_items=3,
        items=tuple((f"I{n}", "kg m²") for n in "₁₂₃"),
    ),
    "least_axis_frequency": Formula(
        tr("Small wobble about the least axis"),
        "rad/s",
        _wobble("Ω", "(I_b − I_a)(I_c − I_a)", "a", "I_b I_c"),
        launches=("least-axis",),
    ),
    "middle_axis_growth": Formula(
        tr("Growth about the middle axis"),
        "1/s",
        _wobble("σ", "(I_b − I_a)(I_c − I_b)", "b", "I_a I_c"),
        launches=("middle-axis",),
    ),
    "greatest_axis_frequency": Formula(
        tr("Small wobble about the greatest axis"),
        "rad/s",
        _wobble("Ω", "(I_c − I_a)(I_c − I_b)", "c", "I_a I_b"),
        launches=("greatest-axis",),
    ),
    "period": Formula(tr("Period of ω in the body"), "s", r"T = 4 K(m) / λ", launches=("separatrix",)),
    "mean_precession": Formula(
        tr("Mean precession about L"), "rad/s", r"⟨φ̇⟩ = L \left\langle \frac{2E − I_p ω_p²}{L² − L_p²} \right\rangle"
    ),
    "elliptic_parameter": Formula(
        tr("Closed form: its parameter m"),
        "",
        _lines(
            *(
                rf"ω_{axis} = A_{axis} \, \text{{{wave}}}(λt \,|\, m)"
                for axis, wave in zip("qbp", ("cn", "sn", "dn"), strict=True)
            )
        ),
        dimensionless=True,
    ),
    "closed_form_distance": Formula(
        tr("Distance from the closed form"),
        "",
        r"\frac{\left| ω − ω_" + tex_words(tr_context("subscript", "exact")) + r" \right|}{\left| ω \right|}",
        dimensionless=True,
        resolution=1e-7,
    ),
}
SYMMETRIC = "body_precession", "space_precession", "wobbles_per_spin"
PERIODIC = "flip_time", "period", "mean_precession"
WOBBLES = "least_axis_frequency", "middle_axis_growth", "greatest_axis_frequency"

exact = lru_cache(maxsize=8)(FreeMotion)


def axes_by_moment(body: Body) -> list[int]:
    """The numbers of the axes, from the least moment to the greatest."""
    return sorted(range(3), key=body.moments.__getitem__)


def symmetry_axis(body: Body) -> int | None:
    """The number of the axis whose two neighbours have equal moments, or None if there is none."""
    moments = body.moments
    return next((k for k in (2, 0, 1) if math.isclose(moments[k - 1], moments[k - 2], rel_tol=1e-13)), None)


def why_not_free(body: Body) -> str:
    """Why the closed form of a free body does not hold, or "" if it does."""
    if body.torque:
        return tr("gravity's torque changes L")
    return tr("internal friction drains the energy") if body.internal_friction else ""


def closed_form_error(body: Body, rows: Rows) -> Array:
    """The error of each component of ω against the closed form, as a fraction of |ω| at the start."""
    size = math.hypot(*omega(body.start)) or 1
    return (omega(rows) - exact(body).omega(rows["t"])) / size


def is_kovalevskayas(body: Body) -> bool:
    """Whether this is Kovalevskaya's top, with I₁ = I₂ = 2 I₃ and its centre of mass in the equatorial plane."""
    axis = symmetry_axis(body)
    if axis is None or body.internal_friction or not body.torque or body.centre[axis]:
        return False
    return math.isclose(body.moments[axis - 1], 2 * body.moments[axis], rel_tol=1e-12)


def kovalevskaya_terms(body: Body, rows: Rows) -> tuple[Any, Any]:
    """The spin's term and gravity's term in Kovalevskaya's integral, as complex numbers (1/s²)."""
    axis = symmetry_axis(body)
    axis = 2 if axis is None else axis
    spin, upward, centre = (v[axis - 2] + 1j * v[axis - 1] for v in (omega(rows), attitude(rows)[2], body.centre))
    return spin**2, body.mass * body.gravity * centre * upward / body.moments[axis]


def kovalevskaya(body: Body, rows: Rows) -> Any:
    """Kovalevskaya's integral (1/s²), which is constant for her top."""
    spin, gravity = kovalevskaya_terms(body, rows)
    return abs(spin - gravity)


def _euler(body: Body) -> Value:
    """The angular accelerations at the start (rad/s²), by Euler's equations."""
    if body.internal_friction:
        return Missing(tr("internal friction adds a term"))
    inertia, spin = body.moments, omega(body.start)
    torque = body.mass * body.gravity * np.cross(attitude(body.start)[2], body.centre)
    gains = ((inertia[k - 2] - inertia[k - 1]) * spin[k - 2] * spin[k - 1] + torque[k] for k in range(3))
    return without_noise(body, [gain / moment for gain, moment in zip(gains, inertia, strict=True)], 1e-14)


def without_noise(body: Body, accelerations: list[float], share: float) -> list[float]:
    """The angular accelerations, with zero for any that is below this fraction of their typical size."""
    size = 2 * (body.start["kinetic"] + body.torque) / min(body.moments)
    return [float(value) if abs(value) > share * size else 0.0 for value in accelerations]


def _wobbles(body: Body) -> dict[str, Value]:
    """The rates of small wobbles about a steady spin on each axis, with this body's L."""
    (a, b, c), size = sorted(body.moments), math.hypot(*body.momentum)
    rates = (
        size / a * math.sqrt((1 - a / b) * (1 - a / c)),
        size / b * math.sqrt((b / a - 1) * (1 - b / c)),
        size / c * math.sqrt((c / a - 1) * (c / b - 1)),
    )
    return dict(zip(WOBBLES, rates, strict=True))


def about_other_motions(body: Body) -> list[str]:
    """Two equal moments leave a body with no middle axis, and with only one of the other two."""
    (a, b, c), (least, middle, greatest) = sorted(body.moments), WOBBLES
    lacks_least, lacks_greatest = (math.isclose(b, other, rel_tol=1e-13) for other in (a, c))
    names = []
    if lacks_least:
        names += [least, middle]
    if lacks_greatest:
        names += [middle, greatest]
    return names


def _symmetric(body: Body) -> dict[str, Value]:
    """The predictions for a body with two equal moments."""
    if (axis := symmetry_axis(body)) is None:
        return dict.fromkeys(SYMMETRIC, Missing(tr("no two moments are equal")))
    along, across, spin = body.moments[axis], body.moments[axis - 1], float(omega(body.start)[axis])
    precession = math.hypot(*body.momentum) / across
    return {
        "body_precession": (along - across) / across * spin + 0.0,  # never −0
        "space_precession": precession,
        "wobbles_per_spin": precession / abs(spin)
        if abs(spin) > 1e-100
        else Missing(tr("it does not spin on its axis")),
    }


def _periodic(body: Body) -> dict[str, Value]:
    """The predictions from the closed form's period."""
    motion = exact(body)
    if motion.steady:
        why = tr("a steady spin has no wobble") if body.momentum.any() else tr("the body is at rest")
        return dict.fromkeys((*PERIODIC, "elliptic_parameter"), Missing(why))
    if motion.on_separatrix:
        return dict.fromkeys(PERIODIC, Missing(tr("on the separatrix, one flip takes for ever"))) | {
            "elliptic_parameter": 1.0
        }
    furthest = motion.amplitudes[motion.middle] * body.moments[motion.middle]
    flips = symmetry_axis(body) is None and furthest > NEAR * math.hypot(*body.momentum)
    return {
        "flip_time": motion.period / 2 if flips else Missing(tr("L never comes near a middle axis")),
        "period": motion.period,
        "mean_precession": motion.mean_precession,
        "elliptic_parameter": motion.parameter,
    }


def _final(body: Body) -> dict[str, Value]:
    """The spin and energy that internal friction leaves in the end."""
    if body.torque or not body.internal_friction:
        return dict.fromkeys(
            ("final_spin", "final_energy"), Missing(tr("it is for a free body with internal friction"))
        )
    size = math.hypot(*body.momentum)
    spin = math.hypot(*omega(body.start)) if exact(body).steady else size / max(body.moments)  # nothing flexes then
    return {"final_spin": spin, "final_energy": size * spin / 2}


def predictions(body: Body) -> dict[str, Value]:
    values: dict[str, Value] = {"euler": _euler(body), "principal_moments": list(body.moments), **_final(body)}
    # Translators: "Her" is Kovalevskaya.
    other = Missing(tr("her top has I₁ = I₂ = 2 I₃, no friction, and its centre off the pivot at right angles to e₃"))
    values["kovalevskaya"] = float(kovalevskaya(body, body.start)) if is_kovalevskayas(body) else other
    if reason := why_not_free(body):
        return dict.fromkeys(FORMULAS, Missing(reason)) | values
    return values | _wobbles(body) | _symmetric(body) | _periodic(body) | {"closed_form_distance": 0.0}
