"""A first estimate of a typed system's rate, from its equations alone. The pilot run then improves on it.

The linear equations at the start can say too little: a ball that falls toward a floor has none, and the far tail of
a force has a very slow one. So the motion is also continued with its first accelerations, over every time scale, to
find the onset: the time at which the true forces would have changed it.
"""

from functools import lru_cache
from typing import Any

import numpy as np

from ...model import Array
from ...symbolic.algebra.terms import Term, subterms
from . import brief_forces
from .base import TypedBase
from .equations import Equations

TIMES = np.geomspace(1e-70, 1e70, 561)  # s: four in each decade
CLEAR = 1e-12  # of what a rounding bound is given in: a smaller change in an acceleration is noise
FAR_SLOWER = 0.01  # a linear rate below this share of the onset's says nothing of the motion


@np.errstate(all="ignore")
def first_rate(system: TypedBase, linear: float) -> tuple[float, bool]:
    """As in `GuidesPilotRun`."""
    equations, (q, rates) = system.equations, system.start_point
    pull = system.at_start(equations.accelerations)
    noise = CLEAR * np.nan_to_num(system.at_start(equations.rounding)[: len(q)], posinf=0)
    push = np.where(abs(pull) > noise, pull, 0)
    places = q[:, None] + rates[:, None] * TIMES + push[:, None] * TIMES**2 / 2
    path = TIMES, places, rates[:, None] + push[:, None] * TIMES

    # Weighted by the roots of their inertias, coordinates with different units can be added.
    weights = np.sqrt(abs(system.mass_matrix(0.0, q, rates).diagonal()))
    differences = abs(system.at(equations.accelerations, *path) - pull[:, None])
    changes = weights @ np.where(differences <= noise[:, None], 0, differences)
    speeds = weights @ abs(rates) + weights @ abs(push) * TIMES
    onset = _first(~(changes * TIMES < speeds)) if speeds.any() else _first_bend(changes)
    onset = min(onset, _first_approach(system, path))
    if onset == np.inf:
        onset = _first_landmark(system, path)
    if linear > FAR_SLOWER / onset:
        return linear, False
    if onset < np.inf:
        return 1 / onset, False
    reach = np.maximum(system.file_sizes, abs(q))
    return float(max((abs(rates) / reach).max(), np.sqrt(abs(push) / reach).max())) or 1.0, True


def _first(flags: Any) -> float:
    """The first of the `TIMES` at which a flag is set (s), or infinity."""
    return float(TIMES[flags.argmax()]) if flags.any() else np.inf


def _first_bend(changes: Array) -> float:
    """For a motion that starts from rest with no force: when the force stops growing as a power of the time (s)."""
    is_clear = changes > 1e-280
    powers = np.diff(np.log(changes), append=np.nan) / np.log(TIMES[1] / TIMES[0])
    return _first(is_clear & (abs(powers - powers[is_clear.argmax()]) > 0.5))


@lru_cache(maxsize=8)
def _angles(equations: Equations) -> list[Term]:
    """The angular coordinates, and whatever has its sine or cosine taken in the equations or the columns."""
    every = subterms([*equations.forcing, *(value.term for value in equations.columns.values())])
    starts = zip(equations.scope.coordinates, equations.definition.starts.values(), strict=True)
    coordinates = [coordinate for coordinate, start in starts if start.dimension.radians]
    return [*coordinates, *(term.operands[0] for term in every if term.operation in ("sin", "cos", "tan"))]


def _first_approach(system: TypedBase, path: tuple[Array, Array, Array]) -> float:
    """When half the way to a peak or a pole has gone (s). It may be so narrow that no sample of the force shows it."""
    terms, widths = brief_forces.peaks(system.equations)
    at_start = system.at_start(terms)
    left = np.sign(at_start)[:, None] * system.at(terms, *path)
    return _first((left < abs(at_start)[:, None] / 2)[abs(at_start) > widths].any(axis=0))


def _first_landmark(system: TypedBase, path: tuple[Array, Array, Array]) -> float:
    """When an angle has turned by a radian, or the way to a switch, a peak or a pole has changed by half (s)."""
    angles, gaps = _angles(system.equations), brief_forces.arguments(system.equations)
    at_start = system.at_start([*angles, *gaps])
    enough = np.append(np.ones(len(angles)), abs(at_start[len(angles) :]) / 2)
    changes = abs(system.at([*angles, *gaps], *path) - at_start[:, None])
    return _first((changes > enough[:, None])[enough > 0].any(axis=0))
