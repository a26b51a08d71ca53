"""`ensemble`: many runs at once, as one table."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ...model import Array, System
from ...model.doubts import doubt
from ...model.names import unknown
from ...model.outcome import Outcome, Status, Stopped
from ...model.state import Samples
from ...numerics.work import Work, finish
from ...translation import BETWEEN_NUMBERS, joined, numeral, tr
from ..run import MAX_ROWS_IN_MEMORY, Schedule, UnknownColumn
from .batch import TOLERANCE, Batch
from .copies import Copies, checked_values, demand_copies


class Stop(NamedTuple):
    """How a copy stopped before its time."""

    status: Status
    has_started: bool
    explained: Callable[[], Stopped]  # the cause is slow to find, so it is worked out only for those who ask


class Ensemble(dict[str, Array]):
    """Columns from several copies. `failed` says, for each copy, whether it could not be followed to the end."""

    def __init__(self, columns: dict[str, Array], copies: Copies, stops: dict[int, Stop], duration: float) -> None:
        super().__init__(columns)
        self.system, self._values, self._stops, self._duration = copies.system, copies.values, stops, duration
        failures = [number for number, stop in stops.items() if stop.status == Status.FAILED]
        self.failed = np.isin(np.arange(copies.count), failures)

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds the causes themselves, and not the batch from which they are found."""
        stops = {number: known_stop(stop.explained(), stop.has_started) for number, stop in self._stops.items()}
        return vars(self) | {"_stops": stops}

    def __missing__(self, name: str) -> Array:
        raise UnknownColumn(str(unknown(tr("column"), name, self, owner=self.system.name)))

    def outcome(self, copy: int) -> Outcome:
        """How one copy's run ended."""
        stop = self._stops.get(range(len(self.failed))[copy])
        return stop.explained().outcome if stop else Outcome(Status.COMPLETED, self._duration)

    def why(self, copy: int) -> str:
        """When and why a copy failed, or nothing if it did not."""
        if not self.failed[copy]:
            return ""
        stop = self._stops[range(len(self.failed))[copy]]
        if stop.has_started:
            return str(stop.explained())
        return tr("it cannot start: {cause}", cause=stop.explained().cause)

    def report(self) -> None:
        """Give one warning for all the copies that have failed."""
        failures, count = np.flatnonzero(self.failed).tolist(), len(self.failed)
        if not failures:
            return
        why = self.why(failures[0])
        if count == 1:
            doubt(why)
        else:
            values = (numeral(f"{name} = {array[failures[0]]:.8g}") for name, array in self._values.items())
            # Translators: {values} is like "mass = 2", and {why} is a main clause.
            doubt(
                tr(
                    "{failed:,} of {count:,} copies failed; the first has {values}, and {why}",
                    failed=len(failures),
                    count=count,
                    values=joined(BETWEEN_NUMBERS, values),
                    why=why,
                )
            )


def known_stop(stop: Stopped, has_started: bool = True) -> Stop:
    """For a stop whose cause is known already."""
    return Stop(stop.status, has_started, partial(type(stop), stop.t, stop.cause))


def stops_of(batch: Batch, end: Array | float) -> dict[int, Stop]:
    """Keyed by the numbers of the copies that have stopped before this time (s)."""
    numbers = np.flatnonzero(batch.stopped & ((batch.t < end) | (batch.t == 0))).tolist()
    have_started: Any = np.isfinite(batch.states).all(axis=0).tolist()
    return {
        n: Stop(Status.ENDED if batch.ended[n] else Status.FAILED, have_started[n], partial(batch.stop_of, n))
        for n in numbers
    }


def _without_value(copies: Copies, number: int, t: float, state: Array) -> Stopped:
    return Stopped(
        t, copies.why_stopped(number, t, state) or tr("a column has no finite value there; change the start")
    )


def sampled(copies: Copies, times: Array, tolerance: float = TOLERANCE) -> Work[Ensemble]:
    """Run all the copies, and tabulate each at these times (s)."""
    batch, shape, start = Batch(copies, tolerance), (copies.count, len(times)), copies.at_start
    states, angles, modes = (np.repeat(array[..., None], len(times), axis=-1) for array in start[1:])
    states[..., 1:] = np.nan
    while (which := batch.behind(times[-1])).size:
        steps = yield from batch.step(which)
        first, after = (times.searchsorted(bound, side="right") for bound in (steps.since, steps.until))
        pieces, rows = steps.repeated(first, after - 1)
        for whole, found in zip((states, angles, modes), pieces.at(times[rows])[1:], strict=True):
            if len(whole):
                whole[:, pieces.copy, rows] = found
    numbers, t = np.repeat(np.arange(copies.count), len(times)), np.tile(times, copies.count)
    table = copies.table(numbers, Samples(t, *(whole.reshape(len(whole), len(t)) for whole in (states, angles, modes))))
    columns, stops = {name: column.reshape(shape) for name, column in table.items()}, stops_of(batch, times[-1])
    # A column can also lose its value in a motion that goes on.
    lost = np.logical_or.accumulate(~np.all([np.isfinite(column) for column in columns.values()], axis=0), axis=1)
    for number in np.flatnonzero(lost[:, -1]).tolist():
        last = max(int(lost[number].argmax()) - 1, 0)
        state = states[:, number, last].copy()
        explained = partial(_without_value, copies, number, float(times[last]), state)
        stops.setdefault(number, Stop(Status.FAILED, bool(np.isfinite(state).all()), explained))
    for name in columns.keys() - {"t"}:
        columns[name][lost] = np.nan
    return Ensemble(columns, copies, stops, float(times[-1]))


def ensemble(system: System, duration: float = 10.0, dt: float = 0.01, **arrays: ArrayLike) -> Ensemble:
    """As `simulate`, for copies that take their values from lists. Each column has the shape (copies, times).

    A copy that stops is NaN from there on. One that has failed is marked in `failed`, and reported in one warning.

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
    result = finish(sampled(copies, next(schedule.chunks(schedule.rows))))
    result.report()
    return result
