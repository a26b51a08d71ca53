"""Finds how far a motion can be followed from one start, before small differences grow too large to fit."""

import math

import numpy as np

from ..model import System, capabilities
from ..model.state import Restart
from ..numerics import seeded_random
from ..numerics.work import Work
from ..solver.trajectory import Trajectory
from .objective import TOLERANCE, state_sizes
from .shots import prepared

GAP = 1e-9  # between the motion and its neighbour at first, in units of the state's sizes
SPACING = 2.0  # rad of the data's motion between two looks at their distance
LOOKS = 6  # Later they are further apart, by the time that has passed over this number.


def horizon(
    system: System, start: Restart | None, end: float, time_scale: float, growth: float, growth_per_radian: float
) -> Work[float]:
    """The time (s) by which a neighbouring motion has parted from this one, or infinity if that is after `end`.

    It has parted when its distance has grown by the factor `growth`, and by `growth_per_radian` more for each
    `time_scale` (s) that has passed. The second allows for a regular motion, whose neighbours fall behind steadily.
    """
    sizes = state_sizes(system)
    offset = GAP * (seeded_random(len(sizes)) + 0.5) * (sizes > 0)
    try:
        own = Trajectory(system, TOLERANCE, start=start)
        # The neighbour sets off a moment later, when any impact at the start is over.
        t = first = min((start.t if start else 0.0) + 0.01 * time_scale, end)
        point = own.restart_at(first)
        state = np.array(point.state)
        if capabilities.is_beyond_wall(system, first, state + offset * sizes):
            offset = -offset
        moved = point._replace(state=tuple((state + offset * sizes).tolist()))
        pair = Trajectory(system, TOLERANCE, start=point), Trajectory(system, TOLERANCE, start=moved)
        while t < end:
            before, t = t, min(t + max(SPACING * time_scale, (t - first) / LOOKS), end)
            for trajectory in pair:
                yield from prepared(trajectory, before, t)
            one, other = (np.array(trajectory.restart_at(t).state) for trajectory in pair)
            distance = np.linalg.norm((other - one)[sizes > 0] / sizes[sizes > 0]) / np.linalg.norm(offset)
            if distance > growth + growth_per_radian * (t - first) / time_scale:
                return t
    except ValueError:  # The motion ends or fails, which the fit itself will meet.
        pass
    return math.inf
