"""Many runs at once, as a table."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..model import Array, System
from ..model.doubts import doubt
from ..model.names import unknown
from ..model.stopped import Stopped
from ..numerics.work import Work, finish
from .batch import TOLERANCE, Batch
from .copies import Copies, checked_values, demand_copies
from .run import MAX_ROWS_IN_MEMORY, Schedule, UnknownColumn


class Stop(NamedTuple):
    """Where a copy ended."""

    t: float  # s
    state: Array
    cause: Callable[[], str]  # worked out only for those who ask


class Outcome(dict[str, Array]):
    """Columns from several copies. `failed` says, for each copy, whether it could not be followed to the end."""

    def __init__(self, columns: dict[str, Array], copies: Copies, stops: dict[int, Stop]) -> None:
        super().__init__(columns)
        self.system, self._copies, self._stops = copies.system, copies, stops
        self.failed = np.isin(np.arange(copies.count), list(stops))

    def __missing__(self, name: str) -> Array:
        raise UnknownColumn(str(unknown(f"{self.system.name} column", name, self)))

    def why(self, copy: int) -> str:
        """When and why a copy failed, or nothing if it did not."""
        if not self.failed[copy]:
            return ""
        t, state, cause = self._stops[range(self._copies.count)[copy]]
        return str(Stopped(t, cause())) if np.isfinite(state).all() else f"it cannot start: {cause()}"

    def report(self) -> None:
        if self._stops:
            first, count = min(self._stops), self._copies.count
            values = ", ".join(f"{name} = {array[first]:.8g}" for name, array in self._copies.values.items())
            which = f"{len(self._stops):,} of {count:,} copies failed; the first has {values}, and " * (count > 1)
            doubt(f"{which}{self.why(first)}")


def stops_of(batch: Batch, end: Array | float) -> dict[int, Stop]:
    numbers = np.flatnonzero(batch.failed & ((batch.t < end) | (batch.t == 0))).tolist()
    return {n: Stop(float(batch.t[n]), batch.states[:, n], partial(batch.why_failed, n)) for n in numbers}


def _why_no_value(copies: Copies, number: int, t: float, state: Array) -> str:
    return copies.why_stopped(number, t, state) or "a column has no finite value there; change the start"


def sampled(copies: Copies, times: Array, tolerance: float = TOLERANCE) -> Work[Outcome]:
    batch, shape = Batch(copies, tolerance), (copies.count, len(times))
    states = np.full((len(copies.states) + len(copies.angles), *shape), np.nan)
    states[..., 0] = copies.rows_at_start
    while (which := batch.behind(times[-1])).size:
        steps = yield from batch.step(which)
        first, after = (times.searchsorted(bound, side="right") for bound in (steps.since, steps.until))
        pieces, rows = steps.repeated(first, after - 1)
        states[:, pieces.copy, rows] = pieces.states(times[rows])
    numbers, t = np.repeat(np.arange(copies.count), len(times)), np.tile(times, copies.count)
    table = copies.table(numbers, t, states.reshape(len(states), -1))
    columns, stops = {name: column.reshape(shape) for name, column in table.items()}, stops_of(batch, times[-1])
    # A column can also lose its value in a motion that goes on.
    lost = np.logical_or.accumulate(~np.all([np.isfinite(column) for column in columns.values()], axis=0), axis=1)
    for number in np.flatnonzero(lost[:, -1]).tolist():
        last = max(int(lost[number].argmax()) - 1, 0)
        end = float(times[last]), states[:, number, last].copy()
        stops.setdefault(number, Stop(*end, partial(_why_no_value, copies, number, *end)))
    for name in columns.keys() - {"t"}:
        columns[name][lost] = np.nan
    return Outcome(columns, copies, stops)


def ensemble(system: System, duration: float = 10.0, dt: float = 0.01, **arrays: ArrayLike) -> Outcome:
    """As `simulate`, for copies that take their values from lists. Each column has the shape (copies, times).

    A copy that fails is NaN from there on, is marked in `failed`, and is reported in one warning.

    >>> from physics import Pendulum
    >>> ensemble(Pendulum(), 1, 0.1, theta0=[0.1, 0.2, 0.3])["theta"].shape
    (3, 11)
    """
    demand_copies(system, "ensemble")
    copies, schedule = Copies(system, checked_values(system, arrays)), Schedule(system, duration, dt)
    if (rows := copies.count * schedule.rows) > MAX_ROWS_IN_MEMORY:
        raise ValueError(
            f"{copies.count:,} copies at {schedule.rows:,} times make {rows:.3g} rows, and the limit is "
            f"{MAX_ROWS_IN_MEMORY:,}; raise dt, or use fewer copies"
        )
    finish(copies.survey())
    copies.check_work(schedule.duration)
    finish(copies.build())
    outcome = finish(sampled(copies, next(schedule.chunks(schedule.rows))))
    outcome.report()
    return outcome
