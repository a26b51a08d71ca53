"""Runs as CSV, streamed in flat memory."""

import math
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from physics.model import Array, System
from physics.model.outcome import Stopped, until_stopped
from physics.solver.run import MAX_ROWS, Run, Schedule
from physics.solver.scales import scales
from physics.solver.trajectory import Trajectory
from scenes.declare.timing import is_everyday, pace_of

SPREADSHEET_ROWS = 1_000_000
_EUROPEAN = str.maketrans(",.", ";,")


def _second(system: System) -> float:
    """What a second on the screen stands for. An everyday pace that a system has chosen is only for the eye."""
    pace = pace_of(system).seconds
    return 1.0 if pace == system.pace and is_everyday(pace) else pace


class Output(NamedTuple):
    """What `precess run` writes."""

    duration: float | None = None
    dt: float | None = None
    columns: tuple[str, ...] = ()  # none means all but the extras
    european: bool = False

    def times(self, system: System) -> tuple[float, float]:
        """The duration and the step. By default they are 10 and 0.01 of the second of this system's presets."""
        kind, own = type(system), _second(system)
        second = _second(kind())
        if own != second and any(_second(kind.preset(name)) == own for name in kind.presets):
            second = own
        duration = 10 * second if self.duration is None else self.duration
        if self.dt is not None:
            return duration, self.dt
        unsuited = own < second or duration > MAX_ROWS * 0.01 * second
        return duration, float(f"{0.01 * (own if unsuited else second):.3g}")


class Piece(NamedTuple):
    done: float  # the share of the whole
    text: str


def csv_lines(rows: Iterable[Iterable[object]], european: bool) -> str:
    """Floats in full precision; None and NaN as empty cells. A user's text is only a name, which needs no quotes."""
    text = "".join(",".join("" if cell is None or cell != cell else str(cell) for cell in row) + "\n" for row in rows)
    return text.translate(_EUROPEAN) if european else text


def csv_stream(system: System, output: Output, pause: float = 0.1, rows: int = 2000) -> Iterator[Piece]:
    """A piece comes at least every `pause` seconds, if only an empty one. The limits are checked at once.

    A motion that stops gives its rows so far, and then raises `Stopped`.
    """
    schedule, trajectory = Schedule(system, *output.times(system)), Trajectory(system)
    columns = output.columns or tuple(system.columns)
    # A chunk must fit in the trajectory's memory, or its steps would be computed twice.
    chunk = int(np.clip(200 / (trajectory.rate * schedule.dt), 1, rows))

    def rows_at(times: Array) -> Array:
        run = Run(trajectory, times)
        extras = system.derive(run) if set(columns) - set(run) else {}
        return np.column_stack([run[name] if name in run else extras[name] for name in columns])

    def pieces() -> Iterator[Piece]:
        yield Piece(0.0, csv_lines([columns], output.european))
        for times in schedule.chunks(chunk):
            first, last = times[0], times[-1]
            with suppress(Stopped):  # it comes again when the rows are taken
                reached = trajectory.prepare(first, last, time.perf_counter() + pause)
                while reached < last:
                    yield Piece(reached / schedule.duration, "")
                    reached = trajectory.prepare(max(reached, first), last, time.perf_counter() + pause)
            table, stop = until_stopped(rows_at, times)
            yield Piece(last / (schedule.duration or 1), csv_lines(table.tolist(), output.european))
            if stop:
                raise stop

    return pieces()


def so_far(system: System, duration: float) -> Output:
    """A round step that resolves the fastest motion, unless that would give a spreadsheet too many rows."""
    needed = min(0.5 / scales(system).rate, 0.01 * pace_of(system).seconds)
    power = math.floor(math.log10(needed))
    if duration:
        power = max(power, math.ceil(math.log10(duration / SPREADSHEET_ROWS)))
    return Output(duration, float(f"1e{power}"))
