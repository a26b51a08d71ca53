"""Finds where a typed system's points can go, and the coordinates that bring one to a given place.

The page needs these to frame its picture, and to let the user drag a point.
"""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ...model import Array, Rows
from ...model.outcome import Ended, until_stopped
from ...numerics import seeded_random
from ...solver.scales import PREVIEW_PHASE, PREVIEW_TOLERANCE, scales
from ...solver.trajectory import Trajectory
from ...symbolic.algebra.terms import Term
from .base import TypedBase
from .constraints.meeting import Meeting
from .symmetry import revolves, symmetry

TRIES = 2000  # random configurations that are tested against the energy
# A coordinate is out of the picture when it is further from its start than this.
FAR_IN_SIZES = 3.0
FAR_IN_TURNS = 2  # for an angle that does not revolve
ENDING_PHASE = 200.0  # rad of the fastest motion, for which a motion is followed to see if it ends


@lru_cache(maxsize=16)
def ending_time(system: TypedBase) -> float:
    """When an event ends the motion (s), to about nine figures; or infinity if none does so soon."""
    if not any(event.stops for event in system.equations.events.every):
        return math.inf
    _, stop = until_stopped(
        Trajectory(system, PREVIEW_TOLERANCE).sample, np.array([0, ENDING_PHASE / scales(system).rate])
    )
    return stop.t if isinstance(stop, Ended) else math.inf


@lru_cache(maxsize=16)
def leaving_time(system: TypedBase) -> float:
    """When a coordinate has gone far from its start for good (s), as in a fall or a scattering; or infinity."""
    if ending_time(system) < math.inf:
        return math.inf
    equations, pilot, start = system.equations, scales(system), system.start_point.coordinates
    far = np.where(
        equations.is_angle, FAR_IN_TURNS * math.tau, FAR_IN_SIZES * np.maximum(system.typical_sizes, abs(start))
    )
    may_leave = equations.layout.view(pilot.sizes).coordinates > far / 2
    if may_leave.any():  # `revolves` takes some time, so it is asked only if it matters
        may_leave &= ~np.array(revolves(system))
    if not may_leave.any():
        return math.inf
    times = PREVIEW_PHASE / pilot.rate * np.append(0, np.geomspace(1e-5, 1, 300))
    rows, _ = until_stopped(Trajectory(system, PREVIEW_TOLERANCE).sample, times)
    distances = abs(system.phase_point(rows).coordinates - start[:, None])
    last_distances = distances[:, -1]
    stays_away = may_leave & (last_distances > 2 * far) & (last_distances > 0.95 * distances.max(axis=1))
    has_left = (distances[stays_away] > far[stays_away, None]).any(axis=0)
    return float(rows["t"][has_left.argmax()]) if has_left.any() else math.inf


def reachable_moments(system: TypedBase, rows: Rows) -> Rows:
    """Moments like those in the rows, but with other angles that the energy allows.

    A system with two or more revolving angles, such as a double pendulum, can go far beyond what a short run shows.
    For any other system there are none.
    """
    equations = system.equations
    flags = zip(equations.coordinate_names, revolves(system), symmetry(system).cyclic, strict=True)
    angles = [name for name, is_revolving, is_cyclic in flags if is_revolving and not is_cyclic]
    if len(angles) < 2 or equations.constraints or equations.contacts or not symmetry(system).hamiltonian_conserved:
        return {name: column[:0] for name, column in rows.items()}
    for_moments, *for_angles = seeded_random(1 + len(angles), TRIES)
    chosen = (for_moments * len(rows["t"])).astype(int)
    tries = {name: column[chosen] for name, column in rows.items()}
    tries |= {name: np.pi * (2 * draws - 1) for name, draws in zip(angles, for_angles, strict=True)}
    (potential,) = system.evaluate_rows([equations.potential], tries)
    is_allowed = potential <= rows["energy"].max()
    return {name: column[is_allowed] for name, column in tries.items()}


@np.errstate(all="ignore")
def turning_rate(system: TypedBase, rows: Rows) -> float:
    """How quickly any point's velocity changes (rad/s). A hoop's spin may not show in the equations at all."""
    scope = system.equations.scope
    velocities = [scope.d_dt(scope.meanings[name].term) for name in scope.definition.components]
    values = system.evaluate_rows([*velocities, *map(scope.d_dt, velocities)], rows)
    vectors = np.nan_to_num(values).reshape(2, len(velocities) // 3, 3, len(rows["t"]))
    speeds, accelerations = np.linalg.norm(vectors, axis=2).max(axis=2)  # the greatest of each, for each point
    is_moving = speeds > 1e-3 * speeds.max(initial=0)
    return 1.5 * float((accelerations[is_moving] / speeds[is_moving]).max(initial=0))


@np.errstate(all="ignore")
def coordinates_towards(system: TypedBase, position: Sequence[Term], q: Array, eye: Array, ray: Array) -> Array:
    """The coordinates near q that bring a point, at t = 0, closest to the line from `eye` along the unit vector `ray`.

    It uses the Levenberg–Marquardt method, with steps that are measured in the coordinates' typical sizes. Each step
    runs along the holonomic constraints, and ends on them and outside the contacts.
    """
    equations, sizes = system.equations, system.typical_sizes
    terms = [*position, *(d_dq(x) for x in position for d_dq in equations.d_dq[: len(q)])]
    across_ray = np.eye(3) - np.outer(ray, ray)
    holonomic = sum(one.is_holonomic for one in equations.constraints)
    meeting = Meeting(system, on_rates=False) if holonomic or equations.contacts.gaps else None

    def phase(q: Array) -> Array:
        return np.concatenate(system.start_point._replace(coordinates=q))[:, None]

    def on_constraints(q: Array) -> Array:
        if not meeting:
            return q
        found, (is_met,) = meeting.met(phase(q), (np.arange(len(meeting.sizes)) < len(q)).astype(float))
        return found[: len(q), 0] if is_met else np.nan * q

    def miss_and_jacobian(q: Array) -> tuple[Array, Array]:
        place, derivatives = np.split(system.evaluate(terms, 0.0, *system.start_point._replace(coordinates=q)), [3])
        jacobian = across_ray @ derivatives.reshape(3, -1) * sizes
        if meeting and holonomic:
            normals = np.nan_to_num(meeting.residuals(phase(q)).gradients[0, :holonomic, : len(q)]) * sizes
            normals /= np.linalg.norm(normals, axis=1, keepdims=True) + 1e-300
            jacobian = jacobian - jacobian @ np.linalg.pinv(normals, 1e-6) @ normals
        return across_ray @ (place - eye), jacobian

    q = on_constraints(q)  # a constraint that moves was elsewhere at t = 0
    if not np.isfinite(q).all():
        q = system.start_point.coordinates
    miss, jacobian = miss_and_jacobian(q)
    longest_step, last_step = 0.2, np.zeros(len(q))
    for _ in range(100):
        if not np.isfinite(jacobian).all() or longest_step < 1e-9:
            break
        damping = 1e-3 * np.linalg.norm(jacobian) ** 2 * np.eye(len(q))
        step = -np.linalg.lstsq(jacobian.T @ jacobian + damping, jacobian.T @ miss)[0]
        length = float(abs(step).max())
        if step @ last_step < 0:  # it has overshot, as it does if the line of sight is well outside a curved path
            longest_step = min(longest_step, length) / 2
        last_step = step
        trial = on_constraints(q + step * sizes * min(1, longest_step / (length or 1)))
        trial_miss, trial_jacobian = miss_and_jacobian(trial)
        if np.linalg.norm(trial_miss) < np.linalg.norm(miss):
            q, miss, jacobian = trial, trial_miss, trial_jacobian
        else:
            longest_step = min(longest_step, length) / 4
    return q
