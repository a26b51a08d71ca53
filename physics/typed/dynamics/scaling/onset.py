"""Makes a first estimate of a typed system's rate from its equations alone. The pilot run then improves on it.

The linearised equations at the start can say too little: a ball that falls towards a floor has no rate at all, and the
far tail of a force has a very slow one. So the motion is also continued with its first accelerations,

    q(t) = q₀ + q̇₀ t + ½ q̈₀ t²,

over every time scale. The onset is the time at which the true forces would have changed that path.
"""

import math
from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np

from ....model import Array
from ....solver import integration
from ....symbolic.algebra.error_bounds import magnitudes
from ....symbolic.algebra.terms import Term, angles_in
from ...equations import Equations
from ...equations.rounding import rounding_of
from .. import brief_forces
from ..base import PhasePoint, TypedBase
from ..random_points import Points

TIMES = np.geomspace(1e-70, 1e70, 561)  # s, four in each decade
JUST_AFTER = 1e-300  # s
NOISE = 1e-12  # takes the place of the machine epsilon in a bound on rounding, to leave a wide margin
FAR_SLOWER = 0.01  # a linear rate below this share of the onset's rate says nothing about the motion
EVENT_STEPS = 80  # the most steps that are taken to find how often events happen
ENOUGH_EVENTS = 8  # so many show that events go on happening
TINY_FALL_STEPS = 400  # the most that are taken to see past a tiny fall, with its bounces
TINY_MOVE, LARGE_MOVE = 0.005, 0.5  # shares of a coordinate's reach


@np.errstate(all="ignore")
def first_rate(system: TypedBase, linear: float) -> tuple[float, bool]:
    """The rate with which the pilot run begins (rad/s), and whether the motion has no time scale at all.

    `linear` is the fastest rate of the linearised equations at the start.
    """
    # The contacts are first taken as open, since one that holds the motion still would hide how fast it could be.
    rate, is_scale_free = _rate_between_events(system, linear, system.given_point)
    if is_scale_free and system.equations.contacts:
        in_contact, has_no_scale = _rate_between_events(system, linear, system.start_point)
        rate, is_scale_free = rate if has_no_scale else in_contact, False  # their rounding needs sizes to be judged by
    if not (system.equations.events.every or system.equations.contacts):
        return rate, is_scale_free
    times, is_regular = _first_events(system, rate, is_scale_free)
    if system.equations.contacts:  # bounces that die away come ever faster, and it is the first ones that set the pace
        times = times[:2] if len(times) == ENOUGH_EVENTS and times[-1] < 1.5 * times[len(times) // 2] else times
    of_events = math.tau * len(times) / times[-1] if times else 0.0
    if is_scale_free:
        return of_events or rate, not is_regular
    rate = max(rate, of_events * is_regular)
    if system.equations.contacts and (later := max(linear, _covering_rate(system))) and later < rate / 10:
        rate = later if _begins_with_tiny_fall(system, rate) else rate
    return rate, False


def _reach(system: TypedBase) -> Array:
    return np.maximum(system.file_sizes, abs(system.given_point.coordinates))


def _covering_rate(system: TypedBase) -> float:
    """The rate (rad/s) at which the first speeds and accelerations would cover the file's sizes, with no contacts."""
    start = system.given_point
    velocities, accelerations, _ = system.point_of(system.evaluate(system.equations.state_derivatives, 0.0, *start))
    bends = (accelerations * system.speeds_per_rate)[: len(velocities)]
    return _rate_to_cover(system, velocities, bends)


def _rate_to_cover(system: TypedBase, velocities: Array, bends: Array) -> float:
    reach = _reach(system)
    return float(np.maximum(abs(velocities) / reach, np.sqrt(abs(bends) / reach)).max(initial=0))


def _begins_with_tiny_fall(system: TypedBase, rate: float) -> bool:
    """Whether this rate is only that of a tiny fall or slip, after which a far larger motion follows.

    A puck that starts a hair above a dome lands at once, and it is the slide that must set the pace.
    """
    equations = system.equations
    if any(gap.depends_on([equations.scope.t]) for gap in equations.contacts.gaps):  # its own pace must be kept
        return False
    motion, start, reach = _rough_run(system, rate), system.given_point.coordinates, _reach(system)
    with suppress(ValueError, ArithmeticError):
        for _ in range(TINY_FALL_STEPS):
            is_early = motion.progress.t * rate < 1
            motion.advance(1 / rate if is_early else math.inf)
            moved = (abs(system.point_of(motion.progress.state).coordinates - start) / reach).max()
            if moved > (TINY_MOVE if is_early else LARGE_MOVE):
                return not is_early
            if motion.progress.t * rate > 1e8:
                break
    return False


def _least_errors(system: TypedBase, rate: float) -> Array:
    """The error in each part of the state that the rough run need not reduce any further.

    What contacts hold still moves only by rounding, and no step is short enough to follow that to six digits.
    """
    equations = system.equations
    errors = np.full(len(system.state_names), 1e-280)
    if equations.contacts and not equations.definition.has_momenta:
        parts = equations.layout.view(errors)
        parts.coordinates = NOISE * system.start_sizes
        parts.rates = NOISE * system.rate_weights * rate
        parts.totals = math.inf
    return errors


def _rough_run(system: TypedBase, rate: float) -> integration.Integration:
    start = integration.start(system.mode(), 0.0, system.initial_state(), 0.1 / rate)
    tolerances = 1e-6, _least_errors(system, rate)
    return integration.Integration(start, integration.TimeScale(rate), tolerances, longest=math.inf)


def _first_events(system: TypedBase, rate: float, is_scale_free: bool) -> tuple[list[float], bool]:
    """The times (s) of the first events in a rough run, and whether they pace it: they keep coming, or they end it."""
    motion = _rough_run(system, rate)
    times: list[float] = []
    with suppress(ValueError, ArithmeticError):
        for _ in range(EVENT_STEPS):
            if motion.advance().has_jumped:
                times.append(motion.progress.t)
            if len(times) == ENOUGH_EVENTS or motion.progress.t * rate > (1e30 if is_scale_free else 2 * math.tau):
                break
    return times, len(times) == ENOUGH_EVENTS or bool(times and motion.progress.stop)


def _rate_between_events(system: TypedBase, linear: float, start: PhasePoint, since: float = 0.0) -> tuple[float, bool]:
    equations, scope, (q, rates, auxiliary) = system.equations, system.equations.scope, start
    computed = system.evaluate(scope.accelerations, since, *start)
    errors = system.point_of(system.evaluate(rounding_of(equations).state_derivative_errors, 0.0, *start))
    noise = NOISE * np.nan_to_num(errors.rates, posinf=0)  # in the derivatives of the rates
    accelerations = np.where(abs(computed) > noise, computed, 0)
    velocities, _, auxiliary_rates = system.point_of(system.evaluate(equations.state_derivatives, 0.0, *start))
    bends = (accelerations * system.speeds_per_rate)[: len(q)]  # q̈
    path = Points(
        TIMES,
        q[:, None] + velocities[:, None] * TIMES + bends[:, None] * TIMES**2 / 2,
        rates[:, None] + accelerations[:, None] * TIMES,
        auxiliary[:, None] + auxiliary_rates[:, None] * TIMES,
    )

    # Weighted by the roots of their inertias, coordinates with different units can be added.
    weights = np.sqrt(system.start_inertias)
    differences = abs(system.evaluate(scope.accelerations, *path) - computed[:, None])
    acceleration_changes = weights @ np.where(differences <= noise[:, None], 0, differences)
    speeds = weights @ abs(rates) + weights @ abs(accelerations) * TIMES
    if speeds.any():
        onset, nearly = (_first_time(~(acceleration_changes * TIMES < share * speeds)) for share in (1, 0.98))
        # Past a switch both sides may grow alike, and when one at last overtakes the other says nothing.
        onset = nearly if TIMES[0] < nearly < onset / 100 < np.inf else onset
    else:
        onset = _end_of_power_law(acceleration_changes)
    if onset == TIMES[0] and not since:  # a force such as step(t) has only half its value at t = 0 itself
        return _rate_between_events(system, linear, start, JUST_AFTER)
    onset = min(onset, _halfway_to_a_peak(system, path))
    if onset == np.inf:
        onset = _first_landmark(system, path)

    if linear > FAR_SLOWER / onset:
        return linear, False
    if onset < np.inf:
        return 1 / onset, False
    # Nothing ever changes, as in free fall. The rate is then that at which the motion covers the file's sizes.
    return _rate_to_cover(system, velocities, bends) or 1.0, True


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
    """The angular coordinates, the small turns of free bodies, and whatever has its sine or cosine taken."""
    starts = zip(equations.scope.coordinates, equations.definition.coordinates.values(), strict=True)
    coordinates = [coordinate for coordinate, start in starts if start.dimension.radians]
    quaternions = [2 * part for quaternion in equations.scope.quaternions.values() for part in quaternion]
    return [*coordinates, *quaternions, *angles_in([*equations.forcing, *equations.derived_column_terms])]


def _first_landmark(system: TypedBase, path: Points) -> float:
    """When an angle has turned by a radian, or a gap, a slip or the way to a sudden force has changed by half (s)."""
    angles, distances = _angles(system.equations), brief_forces.critical_arguments(system.equations)
    contacts = system.equations.contacts
    distances += [*contacts.gaps, *(contacts.rows[row].velocity for one in contacts.every for row in one.slip_rows)]
    at_start = system.evaluate_at_start([*angles, *distances])
    thresholds = np.append(np.ones(len(angles)), abs(at_start[len(angles) :]) / 2)
    thresholds[len(angles) :] *= thresholds[len(angles) :] > NOISE * system.evaluate_at_start(magnitudes(distances))
    changes = abs(system.evaluate([*angles, *distances], *path) - at_start[:, None])
    return _first_time((changes > thresholds[:, None])[thresholds > 0].any(axis=0))
