"""`simulate` and the `Run` that it gives, with the limits on a run's size."""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..model import Array, System
from ..model.capabilities import warn_if_empty
from ..model.column_table import frame
from ..model.names import unknown
from ..model.outcome import Outcome, Status, until_stopped
from ..model.parameters import SMALLEST, Parameter
from ..translation import tr
from . import run_display
from .event_log import Happening, happenings
from .scales import scales
from .trajectory import Trajectory

MAX_ROWS = 100_000_000  # when streamed
MAX_ROWS_IN_MEMORY = 10_000_000  # about 2 GB while it is computed
MAX_WORK = 1e7  # rad: the fastest natural frequency times the duration; about an hour's computing

DURATION = Parameter(tr("Duration"), "s", low=0)
DT = Parameter(tr("Sampling step"), "s", low=SMALLEST)


class UnknownColumn(KeyError, ValueError):
    """A KeyError, as from any dict, and a ValueError, as from all bad input."""

    __str__ = ValueError.__str__


class Run(dict[str, Array]):
    """A dict from column names to NumPy arrays, one entry for each time. A system's extras come on request.

    `outcome` says how the run ended: its `status`, the time `t` that it reached, and the `cause`.
    """

    def __init__(self, trajectory: Trajectory, times: ArrayLike) -> None:
        super().__init__(trajectory.sample(times))
        self.system = trajectory.system
        self.outcome = Outcome(Status.COMPLETED, float(self["t"].max(initial=0)))
        self._trajectory = trajectory

    @cached_property
    def events(self) -> list[Happening]:
        """Each time that a named event has happened, from t = 0 to the last row, in order."""
        return happenings(self.system, self._trajectory.jumps(0, float(self["t"].max(initial=0))))

    def __missing__(self, name: str) -> Array:
        if name in self.system.extras:
            warn_if_empty(self.system, name)
            return self.system.derive(self)[name]
        raise UnknownColumn(str(unknown(tr("column"), name, [*self, *self.system.extras], owner=self.system.name)))

    def __repr__(self) -> str:
        return run_display.text_table(self.system, self)

    def _repr_markdown_(self) -> str:
        return run_display.notebook_table(self.system, self)

    def to_pandas(self, *extras: str) -> Any:
        """A pandas frame of the columns, and of any extras that are named. Its `attrs["units"]` has their units."""
        if not all(isinstance(name, str) for name in extras):
            raise ValueError('to_pandas takes each name by itself, as in run.to_pandas("torque_x", "torque_y")')
        columns = {name: self[name] for name in (*self, *extras)}
        return frame(columns, run_display.units(self.system, columns))

    def plot(self, *columns: str, x: str = "t") -> Any:
        """Draw columns against another, by default the first three against time. Returns Matplotlib's axes."""
        return run_display.plot(self.system, self, columns or [name for name in self if name not in ("t", x)][:3], x)

    def at(self, times: ArrayLike) -> "Run":
        """The same motion at any other times (s), in any order, also past the end."""
        t = np.asarray(times, dtype=float)
        check_work(self.system, float(t[np.isfinite(t)].max(initial=0)))
        return Run(self._trajectory, t)


def check_work(system: System, duration: float) -> None:
    """Refuse a duration (s) that would take over about an hour to compute."""
    fastest = scales(system).fastest
    if fastest.value * duration > MAX_WORK and not scales(system).is_scale_free:
        raise ValueError(
            tr(
                "duration = {duration:g} s is too much work: {fastest}, and frequency times duration may be {limit:g} "
                "at most; use {longest:.3g} s or less",
                duration=duration,
                fastest=fastest.describe(system.values),
                limit=MAX_WORK,
                longest=0.995 * MAX_WORK / fastest.value,
            )
        )


class Schedule:
    """The times 0, dt, 2 dt, … duration. The last step is shorter if dt does not divide the duration."""

    def __init__(self, system: System, duration: float, dt: float, max_rows: int = MAX_ROWS) -> None:
        self.duration, self.dt = float(DURATION.checked("duration", duration)), float(DT.checked("dt", dt))
        check_work(system, self.duration)
        self.rows = math.ceil(self.duration / self.dt * (1 - 1e-12)) + 1
        if self.rows > max_rows:
            raise ValueError(
                tr(
                    "duration = {duration:g} s at dt = {dt:g} s makes {rows:.3g} rows, and the limit is {limit:,}; "
                    "raise dt or shorten the duration",
                    duration=duration,
                    dt=dt,
                    rows=self.rows,
                    limit=max_rows,
                )
            )

    def chunks(self, size: int) -> Iterator[Array]:
        """The times in turn, in arrays of at most this length."""
        # As a decimal fraction, 3 × 0.1 is 0.3, so runs with different steps meet at exactly the same times.
        step = Fraction(repr(self.dt))
        top, bottom = (step.numerator, step.denominator) if step.numerator < 10**6 else (self.dt, 1)
        for first in range(0, self.rows, size):
            times = np.arange(first, min(first + size, self.rows), dtype=float) * top / float(bottom)
            if first + size >= self.rows:
                times[-1] = self.duration
            yield times


def simulate(system: System, duration: float = 10.0, dt: float = 0.01) -> Run:
    """The motion from t = 0 to `duration`, sampled every `dt` (s). `dt` has no effect on the accuracy.

    If an event ends the motion sooner, the last row is at that moment, and the run's `outcome` says so.
    If the motion cannot be followed so far, the ValueError has the time reached as `t`, and the rows so far as `run`.
    """
    if not isinstance(system, System):
        raise ValueError(f"simulate needs a system such as Top(), Disk() or Pendulum(), not {system!r}")
    schedule = Schedule(system, duration, dt, MAX_ROWS_IN_MEMORY)
    run, stop = until_stopped(partial(Run, Trajectory(system)), next(schedule.chunks(schedule.rows)))
    if stop:
        run.outcome = stop.outcome
        if stop.status == Status.FAILED:
            stop.run = run
            raise stop
    return run
