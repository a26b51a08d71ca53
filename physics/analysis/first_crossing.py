"""Finds the first moment at which a column reaches a level or turns round, so that a lesson can pause there."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..model import Array
from ..model.outcome import Ended, until_stopped
from ..solver.crossings import bracket, locate
from ..solver.trajectory import Trajectory

CHUNK = 50.0  # rad of the fastest motion that are searched at once
CHUNKS = 40  # the search gives up after so many
LOOK_AHEAD = 1e-4  # rad of the fastest motion, over which a column is seen to rise or to fall

TimeFunction = Callable[[Array], Array]  # from times (s) to the values at those times


def horizon(trajectory: Trajectory) -> float:
    """The time (s) at which a search gives up."""
    return CHUNK * CHUNKS / trajectory.rate


def _first_crossing(trajectory: Trajectory, signal: TimeFunction, direction: int, since: float) -> float | None:
    """The first time after `since` (s) at which the signal passes zero upward (`direction` 1) or downward (−1)."""

    def along(_: Any, times: Array) -> Array:
        return signal(times)

    last = horizon(trajectory)
    while since < last:
        try:
            bounds = trajectory.stretches(since, min(since + CHUNK / trajectory.rate, last))
            found = bracket(along, bounds[:-1], bounds[1:]).going(direction)
        except Ended as ending:  # The search stops a little short of it, since the signal may look that far ahead.
            last = min(last, ending.t) - 2 * LOOK_AHEAD / trajectory.rate
            continue
        if found.since.size:
            return float(locate(along, found.only(slice(1)))[0][0])
        since = float(bounds[-1])
    return None


def _first_fall(trajectory: Trajectory, signal: TimeFunction, noise: float) -> float | None:
    """The first time (s) at which the signal comes down to zero, after it has been above the noise."""
    risen: float | None = 0.0
    if not signal(np.zeros(1))[0] > noise:
        risen = _first_crossing(trajectory, lambda times: signal(times) - (noise + 1e-300), 1, 0.0)
    return None if risen is None else _first_crossing(trajectory, signal, -1, risen)


def _column(trajectory: Trajectory, name: str) -> TimeFunction:
    """One of the motion's columns or extras, as a function of time."""

    def values(times: Array) -> Array:
        rows = trajectory.sample(times)
        return rows[name] if name in rows else trajectory.system.derive(rows)[name]

    return values


def _first_values(trajectory: Trajectory, column: TimeFunction) -> Array:
    """A column's values in the first radian of the motion, or until it ends."""
    return until_stopped(column, np.linspace(0, 1 / trajectory.rate, 6))[0]


def time_of_level(trajectory: Trajectory, name: str, level: float) -> float | None:
    """The first time (s) at which a column comes to a level. If it starts there, this is when it first returns."""
    column = _column(trajectory, name)
    excess = _first_values(trajectory, column) - level
    noise = 1e-12 * max(abs(level), float(abs(excess).max()))
    side = np.sign(excess[np.argmax(abs(excess) > noise)])
    return _first_fall(trajectory, lambda times: side * (column(times) - level), noise)


def time_of_extremum(trajectory: Trajectory, name: str, sense: int) -> float | None:
    """The first time (s) after the start at which a column has a maximum (`sense` 1) or a minimum (−1)."""
    column, gap = _column(trajectory, name), LOOK_AHEAD / trajectory.rate
    noise = 1e-12 * float(abs(_first_values(trajectory, column)).max())
    found = _first_fall(trajectory, lambda times: sense * (column(times + gap) - column(times)), noise)
    return None if found is None else found + gap / 2
