"""Finds when a system's contacts have made their last change, if the motion then rests or only travels on.

The interest of such a motion lies before that time: a block stops, a ladder leaves its wall, a ball begins to roll. The
page frames that stretch, which may be far shorter or far longer than a few cycles of the fastest motion.
"""

import math
from contextlib import suppress
from functools import lru_cache

import numpy as np

from ...model.outcome import Stopped
from ...solver.scales import PREVIEW_PHASE, PREVIEW_TOLERANCE, scales
from ...solver.trajectory import Trajectory
from .base import TypedBase
from .contacts.status import SLIDING

MOST_CHANGES = 40  # after so many, the contacts are taken to go on changing
MOST_DOUBLINGS = 4  # of the time for which the motion is followed, while friction is still at work
LEAST_PHASE = 0.3  # rad of the fastest motion; an earlier change is only a part of the start
STILL = 1e-7  # of its size; a coordinate that changes by less between two samples has not moved


def _loses_too_little(system: TypedBase, trajectory: Trajectory, until: float, changes: int) -> bool:
    """Whether a motion that cannot travel is far from losing its energy within the changes that are followed."""
    if changes < 2 or not system.equations.is_angle.all():
        return False
    rows = trajectory.sample(np.linspace(0, until, 30))
    return bool(rows["dissipated"][-1] < 0.2 * changes / MOST_CHANGES * np.ptp(rows.get("kinetic", 0)))


def _last_change(system: TypedBase, trajectory: Trajectory) -> tuple[float, float]:
    """The time of the last change (s), or infinity if there are too many; and how far the motion was followed."""
    rough = [f"{contact.name}_state" for contact in system.equations.contacts.every if contact.slip_rows]
    times, reached, span = list[float](), 0.0, PREVIEW_PHASE / scales(system).rate
    for _ in range(MOST_DOUBLINGS + 1):
        for end in np.linspace(reached, span, 9)[1:].tolist():
            times, reached = times + trajectory.jump_times(reached, end), end
            if len(times) > MOST_CHANGES or _loses_too_little(system, trajectory, reached, len(times)):
                return math.inf, reached
        rows = trajectory.sample(span)
        if not any(rows[name][0] == SLIDING for name in rough):
            break
        span *= 2
    return max(times, default=math.inf), reached


def _rests_or_travels(system: TypedBase, trajectory: Trajectory, start: float, end: float) -> bool:
    rows = trajectory.sample(np.linspace(start, end, 50)[1:])
    steps = np.diff(system.phase_point(rows).coordinates) / system.typical_sizes[:, None]
    travels = any((own > STILL).all() or (own < -STILL).all() for own in steps[~system.equations.is_angle])
    return travels or bool((abs(steps) < STILL).all())


@lru_cache(maxsize=16)
def settling_time(system: TypedBase) -> float:
    """When the contacts change for the last time (s); or infinity if they go on changing, or an oscillation follows."""
    contacts = system.equations.contacts.every
    is_lossless = all(one.restitution.number == 1 and not one.slip_rows for one in contacts)
    if not contacts or (is_lossless and system.equations.is_angle.all()):  # it can neither rest nor travel
        return math.inf
    trajectory = Trajectory(system, PREVIEW_TOLERANCE)
    with suppress(Stopped):
        last, reached = _last_change(system, trajectory)
        if LEAST_PHASE / scales(system).rate < last < math.inf and _rests_or_travels(system, trajectory, last, reached):
            end = max(reached, 4 * last)  # a ball that has bounced once is back within that time
            if not trajectory.jump_times(reached, end) and _rests_or_travels(system, trajectory, last, end):
                return last
    return math.inf
