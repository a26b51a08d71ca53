"""Finds when a system's contacts have made their last change, if the motion then rests or only travels on.

The interest of such a motion lies before that time: a block stops, a ladder leaves its wall, a ball begins to roll. The
page frames that stretch, which may be far shorter or far longer than a few cycles of the fastest motion.
"""

import math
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


def _last_change(system: TypedBase, trajectory: Trajectory) -> tuple[float, float]:
    """The time of the last change (s), or infinity if there are too many; and how far the motion was followed."""
    rough = [f"{contact.name}_state" for contact in system.equations.contacts.every if contact.slip_rows]
    times, reached, span = list[float](), 0.0, PREVIEW_PHASE / scales(system).rate
    for _ in range(MOST_DOUBLINGS + 1):
        for end in np.linspace(reached, span, 9)[1:].tolist():
            times, reached = times + trajectory.jump_times(reached, end), end
            if len(times) > MOST_CHANGES:
                return math.inf, reached
        rows = trajectory.sample(span)
        if not any(rows[name][0] == SLIDING for name in rough):
            break
        span *= 2
    return max(times, default=math.inf), reached


@lru_cache(maxsize=16)
def settling_time(system: TypedBase) -> float:
    """When the contacts change for the last time (s); or infinity if they go on changing, or an oscillation follows."""
    if not system.equations.contacts:
        return math.inf
    trajectory = Trajectory(system, PREVIEW_TOLERANCE)
    try:
        last, reached = _last_change(system, trajectory)
        if not LEAST_PHASE / scales(system).rate < last < math.inf:
            return math.inf
        if trajectory.jump_times(reached, 2 * last):
            return math.inf
        rows = trajectory.sample(np.linspace(last, max(reached, 2 * last), 50)[1:])
    except Stopped:
        return math.inf
    steps = np.diff(system.phase_point(rows).coordinates) / system.typical_sizes[:, None]
    rests = (abs(steps) < 1e-7).all()
    travels = any((own > 1e-7).all() or (own < -1e-7).all() for own in steps[~system.equations.is_angle])
    return last if rests or travels else math.inf
