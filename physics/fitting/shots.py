"""Follows a model through the times of the data, a few milliseconds of work at a time."""

import math
import time
from collections.abc import Iterator

import numpy as np

from ..model import Array, Rows
from ..model.outcome import Ended
from ..numerics.work import Work
from ..solver.trajectory import Trajectory
from ..translation import tr

SLICE = 0.004  # s of computing between two yields
CHUNK_ROWS = 8192  # that are sampled at once
CHUNK_PHASE = 1000.0  # rad that are sampled at once, so that their steps are still in the trajectory's memory


class TooMuchWork(ValueError):
    """A trial's values make the motion far faster or stiffer than the data's."""

    def __init__(self) -> None:
        super().__init__(tr("the model moves far faster than the data"))


def prepared(trajectory: Trajectory, start: float, end: float, most_steps: float = math.inf) -> Work[None]:
    """Compute a motion between two times (s), or as far as it goes if an event ends it."""
    try:
        while (start := trajectory.prepare(start, end, time.perf_counter() + SLICE)) < end:
            if trajectory.steps > most_steps:
                break
            yield 0.0
    except Ended:
        pass
    if trajectory.steps > most_steps:
        raise TooMuchWork


def held_at_end(trajectory: Trajectory, times: Array) -> Rows:
    """The rows at these times. A motion that an event has ended stays as it was then."""
    try:
        return trajectory.sample(times)
    except Ended as end:
        return trajectory.sample(np.minimum(times, end.t))


def chunks(times: Array, rate: float) -> Iterator[Array]:
    """Ascending times in turn, in pieces that are quick to sample for a motion of this rate (rad/s)."""
    first = 0
    while first < len(times):
        last = min(first + CHUNK_ROWS, int(times.searchsorted(times[first] + CHUNK_PHASE / rate, side="right")))
        yield times[first:last]
        first = last
