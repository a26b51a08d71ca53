"""Makes a first estimate of a typed system's rate from its equations alone. The pilot run then improves on it.

The linearised equations at the start can say too little: a ball that falls towards a floor has no rate at all, and the
far tail of a force has a very slow one. So the motion is also continued with its first accelerations,

    q(t) = q₀ + q̇₀ t + ½ q̈₀ t²,

over every time scale. The onset is the time at which the true forces would have changed that path.
"""

from functools import lru_cache
from typing import Any

import numpy as np

from ...model import Array
from ...symbolic.algebra.terms import Term, angles_in
from . import brief_forces
from .base import TypedBase
from .equations import Equations
from .random_points import Points

TIMES = np.geomspace(1e-70, 1e70, 561)  # s, four in each decade
NOISE = 1e-12  # takes the place of the machine epsilon in a bound on rounding, to leave a wide margin
FAR_SLOWER = 0.01  # a linear rate below this share of the onset's rate says nothing about the motion


@np.errstate(all="ignore")
def first_rate(system: TypedBase, linear: float) -> tuple[float, bool]:
    """The rate with which the pilot run begins (rad/s), and whether the motion has no time scale at all.

    `linear` is the fastest rate of the linearised equations at the start.
    """
    equations, (q, rates) = system.equations, system.start_point
    computed = system.evaluate_at_start(equations.accelerations)
    errors = equations.layout.view(system.evaluate_at_start(equations.state_derivative_errors))
    noise = NOISE * np.nan_to_num(errors.rates, posinf=0)  # in the derivatives of the rates
    accelerations = np.where(abs(computed) > noise, computed, 0)
    path = Points(
        TIMES,
        q[:, None] + rates[:, None] * TIMES + accelerations[:, None] * TIMES**2 / 2,
        rates[:, None] + accelerations[:, None] * TIMES,
    )

    # Weighted by the roots of their inertias, coordinates with different units can be added.
    weights = np.sqrt(system.start_inertias())
    differences = abs(system.evaluate(equations.accelerations, *path) - computed[:, None])
    acceleration_changes = weights @ np.where(differences <= noise[:, None], 0, differences)
    speeds = weights @ abs(rates) + weights @ abs(accelerations) * TIMES
    if speeds.any():
        onset = _first_time(~(acceleration_changes * TIMES < speeds))
    else:
        onset = _end_of_power_law(acceleration_changes)
    onset = min(onset, _halfway_to_a_peak(system, path))
    if onset == np.inf:
        onset = _first_landmark(system, path)

    if linear > FAR_SLOWER / onset:
        return linear, False
    if onset < np.inf:
        return 1 / onset, False
    # Nothing ever changes, as in free fall. The rate is then that at which the motion covers the file's sizes.
    reach = np.maximum(system.file_sizes, abs(q))
    rate = float(max((abs(rates) / reach).max(), np.sqrt(abs(accelerations) / reach).max()))
    return rate or 1.0, True


def _first_time(flags: Any) -> float:
    """The first of the `TIMES` (s) whose flag is set, or infinity."""
    return float(TIMES[flags.argmax()]) if flags.any() else np.inf


def _end_of_power_law(acceleration_changes: Array) -> float:
    """For a motion that starts from rest with no force, the time (s) when the force stops growing as a power of t."""
    is_clear = acceleration_changes > 1e-280
    exponents = np.diff(np.log(acceleration_changes), append=np.nan) / np.log(TIMES[1] / TIMES[0])
    first_exponent = exponents[is_clear.argmax()]
    return _first_time(is_clear & (abs(exponents - first_exponent) > 0.5))


def _halfway_to_a_peak(system: TypedBase, path: Points) -> float:
    """When the path has gone half the way to a peak or a pole (s). That may be too narrow for any sample to show."""
    peaks = brief_forces.peaks(system.equations)
    at_start = system.evaluate_at_start(peaks.arguments)
    distances_left = np.sign(at_start)[:, None] * system.evaluate(peaks.arguments, *path)
    is_past_halfway = distances_left < abs(at_start)[:, None] / 2
    starts_outside = abs(at_start) > peaks.widths
    return _first_time(is_past_halfway[starts_outside].any(axis=0))


@lru_cache(maxsize=8)
def _angles(equations: Equations) -> list[Term]:
    """The angular coordinates, and whatever has its sine or cosine taken in the equations or the columns."""
    starts = zip(equations.scope.coordinates, equations.definition.coordinates.values(), strict=True)
    coordinates = [coordinate for coordinate, start in starts if start.dimension.radians]
    return [*coordinates, *angles_in([*equations.forcing, *equations.derived_column_terms])]


def _first_landmark(system: TypedBase, path: Points) -> float:
    """When an angle has turned by a radian, or the distance to a switch, a peak or a pole has changed by half (s)."""
    angles, distances = _angles(system.equations), brief_forces.critical_arguments(system.equations)
    at_start = system.evaluate_at_start([*angles, *distances])
    thresholds = np.append(np.ones(len(angles)), abs(at_start[len(angles) :]) / 2)
    changes = abs(system.evaluate([*angles, *distances], *path) - at_start[:, None])
    return _first_time((changes > thresholds[:, None])[thresholds > 0].any(axis=0))
