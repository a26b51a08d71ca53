"""Writes a run as CSV, a piece at a time, so that a longer run needs no more memory."""

import csv
import io
import math
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Literal, NamedTuple

import numpy as np

from physics.model import Array, System
from physics.model.outcome import Stopped, until_stopped
from physics.solver.run import MAX_ROWS, Run, Schedule
from physics.solver.scales import scales
from physics.solver.trajectory import Trajectory
from scenes.declare.timing import is_everyday, pace_of

SPREADSHEET_ROWS = 1_000_000  # about the most that a spreadsheet opens
_EUROPEAN = str.maketrans(",.", ";,")


def _time_unit(system: System) -> float:
    """The simulated time (s) that passes in one second on the screen.

    If a system has chosen an everyday pace, such as half speed, that is only for watching and counts as real time.
    """
    pace = pace_of(system).seconds
    return 1.0 if pace == system.pace and is_everyday(pace) else pace


class Output(NamedTuple):
    """What `precess run` writes."""

    duration: float | None = None
    dt: float | None = None
    columns: tuple[str, ...] = ()  # if it is empty, every column but the extras is written
    european: bool = False

    def times(self, system: System) -> tuple[float, float]:
        """The duration and the sampling step (s).

        By default they are 10 and 0.01 times the time unit of the system's defaults, or of a preset with the same
        pace as this system. The step follows this system's own unit if it would be too coarse or give too many rows.
        """
        kind = type(system)
        own_unit, unit = _time_unit(system), _time_unit(kind())
        if own_unit != unit and any(_time_unit(kind.preset(name)) == own_unit for name in kind.presets):
            unit = own_unit
        duration = 10 * unit if self.duration is None else self.duration
        if self.dt is not None:
            return duration, self.dt
        if own_unit < unit or duration > MAX_ROWS * 0.01 * unit:
            unit = own_unit
        return duration, float(f"{0.01 * unit:.3g}")


class Piece(NamedTuple):
    """A part of a file's text."""

    done: float  # the fraction of the file that is written once this piece is
    text: str


def csv_lines(rows: Iterable[Iterable[object]], european: bool) -> str:
    """Rows as CSV, with floats in full precision, and None and NaN as empty cells.

    No cell is quoted, since the only text that comes from a user is a name.
    """
    text = "".join(",".join("" if cell is None or cell != cell else str(cell) for cell in row) + "\n" for row in rows)
    return text.translate(_EUROPEAN) if european else text


def csv_header(columns: Iterable[tuple[str, str]], european: bool = False) -> str:
    """The header row for measured columns, each given as its name and its unit. A name is a user's own text."""
    texts = [f"{name} ({unit})" if unit else name for name, unit in columns]
    # An apostrophe keeps a spreadsheet from running a header as a formula.
    headers = [f"'{text}" if text.startswith(("=", "+", "-", "@")) else text for text in texts]
    # A spreadsheet may split at the other delimiter, and only quotation marks keep such a header whole.
    delimiter, other = (";", ",") if european else (",", ";")
    line = io.StringIO()
    needs_quotes = any(other in header for header in headers)
    quoting: Literal[0, 1] = csv.QUOTE_ALL if needs_quotes else csv.QUOTE_MINIMAL
    csv.writer(line, delimiter=delimiter, lineterminator="\n", quoting=quoting).writerow(headers)
    return line.getvalue()


def csv_stream(system: System, output: Output, pause: float = 0.1, rows: int = 2000) -> Iterator[Piece]:
    """The run as pieces of CSV, each of at most `rows` rows. The limits on its size are checked before this returns.

    A piece comes at least every `pause` seconds of computing, even if it is empty. A motion that ends or fails gives
    its rows so far, and then raises `Stopped`.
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
            with suppress(Stopped):  # `until_stopped` meets it again below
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
    """The output for the motion so far. Its step is a power of ten that resolves the fastest motion.

    The step is larger if the rows would otherwise be too many for a spreadsheet.
    """
    needed = min(0.5 / scales(system).rate, 0.01 * pace_of(system).seconds)
    power = math.floor(math.log10(needed))
    if duration:
        power = max(power, math.ceil(math.log10(duration / SPREADSHEET_ROWS)))
    return Output(duration, float(f"1e{power}"))
