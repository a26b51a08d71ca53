"""Where a typed system's points can go, and the coordinates that bring one to a given place."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ...model import Array, Rows
from ...model.outcome import until_stopped
from ...numerics import scattered
from ...solver.scales import scales
from ...solver.trajectory import Trajectory
from ...symbolic.algebra.terms import Term
from .base import TypedBase
from .symmetry import goes_round, symmetry

TRIES = 2000
# Further from its start than this, a coordinate is out of the picture.
FAR = 3.0  # of its typical size
TURNS = 2  # of an angle that does not repeat
WATCHED = 40.0  # rad of the fastest motion


@lru_cache(maxsize=16)
def leaving_time(system: TypedBase) -> float:
    """When a coordinate that does not come back has gone far from its start (s), as in a fall or a scattering."""
    found, names, (start, _) = scales(system), system.equations.names, system.start_point
    is_angle = np.array([system.declared[name].unit == "rad" for name in names])
    limits = np.where(is_angle, TURNS * math.tau, FAR * np.maximum(system.typical, abs(start)))
    may_leave = system.equations.layout.view(found.sizes).coordinates > limits / 2
    if not (may_leave.any() and (may_leave := may_leave & ~np.array(goes_round(system))).any()):
        return math.inf
    times = WATCHED / found.rate * np.append(0, np.geomspace(1e-5, 1, 300))
    rows, _ = until_stopped(Trajectory(system, 1e-9).sample, times)
    distances = abs(np.array([rows[name] for name in names]) - start[:, None])
    stays_away = may_leave & (distances[:, -1] > 2 * limits) & (distances[:, -1] > 0.95 * distances.max(axis=1))
    is_out = (distances[stays_away] > limits[stays_away, None]).any(axis=0)
    return float(rows["t"][is_out.argmax()]) if is_out.any() else math.inf


def within_reach(system: TypedBase, rows: Rows) -> Rows:
    """Other moments than these that the energy allows. Two or more angles can go far beyond what a short run shows."""
    equations = system.equations
    flags = zip(equations.names, goes_round(system), symmetry(system).cyclic, strict=True)
    angles = [name for name, round_, cyclic in flags if round_ and not cyclic]
    if len(angles) < 2 or not symmetry(system).hamiltonian_conserved:
        return {name: column[:0] for name, column in rows.items()}
    moments, *turns = scattered(1 + len(angles), TRIES)
    chosen = (moments * len(rows["t"])).astype(int)
    others = {name: column[chosen] for name, column in rows.items()}
    others |= {name: np.pi * (2 * turn - 1) for name, turn in zip(angles, turns, strict=True)}
    allowed = system.on([equations.potential], others)[0] <= rows["energy"].max()
    return {name: column[allowed] for name, column in others.items()}


@np.errstate(all="ignore")
def turning_rate(system: TypedBase, rows: Rows) -> float:
    """How quickly any point's velocity changes (rad/s). A hoop's spin may not show in the equations at all."""
    scope = system.equations.scope
    velocities = [scope.rate_of(scope.values[name].term) for name in scope.definition.parts]
    values = system.on([*velocities, *map(scope.rate_of, velocities)], rows).reshape(
        2, len(scope.definition.points), 3, len(rows["t"])
    )
    speeds, accelerations = np.linalg.norm(np.nan_to_num(values), axis=2).max(axis=2)
    moving = speeds > 1e-3 * speeds.max(initial=0)
    return 1.5 * float((accelerations[moving] / speeds[moving]).max(initial=0))


@np.errstate(all="ignore")
def pulled(system: TypedBase, point: Sequence[Term], q: Array, eye: Array, ray: Array) -> Array:
    """The coordinates, near q, that bring a point at t = 0 closest to a line of sight. `ray` is a unit vector."""
    terms = [*point, *(by_coordinate(part) for part in point for by_coordinate in system.equations.by_coordinate)]
    across, rates = np.eye(3) - np.outer(ray, ray), system.start_point[1]

    def miss(q: Array) -> tuple[Array, Array]:
        values = system.at(terms, 0.0, q, rates)
        return across @ (values[:3] - eye), across @ values[3:].reshape(3, -1) * system.typical

    (gap, slopes), longest = miss(q), 0.2
    for _ in range(100):
        if not np.isfinite(slopes).all() or longest < 1e-9:
            break
        damping = 1e-3 * np.linalg.norm(slopes) ** 2 * np.eye(len(q))
        step = -np.linalg.lstsq(slopes.T @ slopes + damping, slopes.T @ gap)[0]
        length = float(abs(step).max())
        trial = q + step * system.typical * min(1, longest / (length or 1))
        new_gap, new_slopes = miss(trial)
        if np.linalg.norm(new_gap) < np.linalg.norm(gap):
            q, gap, slopes = trial, new_gap, new_slopes
        else:
            longest = min(longest, length) / 4
    return q
