"""The pendulum's theory: its formulas, their values, and its normal modes."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..analysis.theory import Formula, Launches, Missing, Value
from ..model.tex_words import tex_words
from ..numerics import Array, root
from ..translation import tr
from .equations import Pendulum

FORMULAS = {
    "bounce_period": Formula(tr("Bounce, by Rayleigh"), "s", r"T = 2π \sqrt{\frac{m + M/3}{k₁}}"),
    "bounce_period_massless": Formula(tr("Bounce, massless spring"), "s", r"T = 2π \sqrt{m / k₁}"),
    "bounce_period_continuous": Formula(
        tr("Bounce, continuous spring"), "s", r"T = \frac{2π}{β} \sqrt{\frac{M}{k₁}}, \; β \tan β = \frac{M}{m}"
    ),
    "static_stretch": Formula(tr("Static stretch"), "m", r"e = \frac{(m + M/2) g}{k₁}", resolution=1e-12),
    "normal_frequencies": Formula(
        tr("Normal frequencies"), "rad/s", r"\det (K − ω² A) = 0", max_items=3, launches=("mode-1", "mode-2", "mode-3")
    ),
    "critical_lower_stiffness": Formula(tr("Least k₂ to hang straight"), "N/m", r"k_c = \frac{m² g}{(m + M/2) ℓ}"),
    "equilibrium_tilt": Formula(
        tr("Tilt at rest"),
        "rad",
        # Translators: This follows a formula for a cosine, and {one} is the number 1.
        r"\cos θ = \frac{(m + M/2) ℓ k₂}{m² g}, \ " + tex_words(tr("or {one}"), one="1"),
    ),
}
PERIODS = "bounce_period", "bounce_period_massless", "bounce_period_continuous"


class SmallOscillations(NamedTuple):
    """The small oscillations about the stable equilibrium."""

    rest: Array  # stretch, slide and angle at the stable equilibrium (tilted to positive θ, if at all)
    frequencies: Array  # rad/s, ascending
    shapes: Array  # one column for each mode


def spring_load(pendulum: Pendulum) -> float:
    """The load that stretches the upper spring (N): the bob's weight and half its own."""
    return (pendulum.bob_mass + pendulum.upper_mass / 2) * pendulum.gravity


def static_stretch(pendulum: Pendulum) -> float:
    """The upper spring's stretch (m) when the pendulum hangs straight down at rest."""
    return spring_load(pendulum) / pendulum.upper_stiffness


def _critical_stiffness(pendulum: Pendulum) -> float:
    """The least stiffness of the lower spring (N/m) at which hanging straight down is stable."""
    length = pendulum.upper_length + static_stretch(pendulum)
    return pendulum.bob_mass**2 * pendulum.gravity / ((pendulum.bob_mass + pendulum.upper_mass / 2) * length)


def modes(pendulum: Pendulum) -> SmallOscillations:
    """Solve det(K − ω² A) = 0, with the stiffness matrix K and the mass matrix A at the stable equilibrium."""
    m, k1, k2, weight, bob = (
        pendulum.bob_mass,
        pendulum.upper_stiffness,
        pendulum.lower_stiffness,
        spring_load(pendulum),
        pendulum.bob_mass * pendulum.gravity,
    )
    cos = (
        min(weight * pendulum.upper_length / (bob**2 / k2 - weight**2 / k1), 1)
        if k2 < _critical_stiffness(pendulum)
        else 1.0
    )
    sin = math.sqrt(1 - cos * cos)
    e, s = weight * cos / k1, -bob * sin / k2
    length, third = pendulum.upper_length + e, pendulum.upper_mass / 3
    stiffness = [
        [k1, 0, weight * sin],
        [0, k2, bob * cos],
        [weight * sin, bob * cos, weight * length * cos - bob * s * sin],
    ]
    mass_matrix = [
        [m + third, 0, -m * s],
        [0, m, m * length],
        [-m * s, m * length, (m + third) * length**2 + m * s * s],
    ]
    unscale = np.linalg.inv(np.linalg.cholesky(np.array(mass_matrix))).T
    squares, vectors = np.linalg.eigh(unscale.T @ np.array(stiffness) @ unscale)
    squares[squares < 1e-14 * squares[-1]] = 0  # the swing is free without gravity
    return SmallOscillations(np.array([e, s, math.acos(cos)]), np.sqrt(squares), unscale @ vectors)


def predictions(pendulum: Pendulum) -> dict[str, Value]:
    m, spring_mass, k1, normal = pendulum.bob_mass, pendulum.upper_mass, pendulum.upper_stiffness, modes(pendulum)
    values: dict[str, Value] = {
        "static_stretch": static_stretch(pendulum),
        "critical_lower_stiffness": _critical_stiffness(pendulum),
        "equilibrium_tilt": float(normal.rest[2])
        if pendulum.gravity
        else Missing(tr("without gravity it rests at any angle")),
    }
    if pendulum.drag:
        return values | dict.fromkeys((*PERIODS, "normal_frequencies"), Missing(tr("drag slows and damps the motion")))
    beta = root(lambda beta: m * beta * math.sin(beta) - spring_mass * math.cos(beta), 0, math.pi / 2)
    return values | {
        "bounce_period": math.tau * math.sqrt((m + spring_mass / 3) / k1),
        "bounce_period_massless": math.tau * math.sqrt(m / k1),
        "bounce_period_continuous": math.tau / beta * math.sqrt(spring_mass / k1),
        "normal_frequencies": normal.frequencies.tolist(),
    }


def _released_at(position: Array) -> dict[str, float]:
    """The initial conditions for a release from rest at this stretch, slide and angle."""
    e, s, theta = position.tolist()
    return {"stretch0": e, "slide0": s, "theta0": theta, "stretch_dot0": 0.0, "slide_dot0": 0.0, "theta_dot0": 0.0}


def at_rest(pendulum: Pendulum) -> dict[str, float]:
    """The initial conditions of its stable equilibrium."""
    return _released_at(modes(pendulum).rest)


@lru_cache(maxsize=8)
def least_energy(pendulum: Pendulum) -> float:
    """The energy (J) at the stable equilibrium."""
    return pendulum.changed(**at_rest(pendulum)).start["potential"]


def launches(pendulum: Pendulum) -> Launches:
    """A release from rest in each normal mode."""
    normal = modes(pendulum)
    metres = np.array([1, 1, pendulum.upper_length + normal.rest[0]])
    # The largest displacement (m) is big enough to see from the back row, and small enough to be nearly linear.
    size = min(max(0.06, 0.01 * pendulum.upper_length), 0.2 * pendulum.upper_length)
    found: Launches = {}
    for number, shape in enumerate(normal.shapes.T, start=1):
        found[f"mode-{number}"] = _released_at(normal.rest + size * shape / max(shape * metres, key=abs))
    return found
