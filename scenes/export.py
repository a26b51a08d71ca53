"""Runs as CSV, streamed in flat memory."""

import math
import time
from collections.abc import Iterable, Iterator

import numpy as np

from physics.run import Schedule
from physics.system import System
from physics.trajectory import Trajectory
from scenes.scenario import Output

SPREADSHEET_ROWS = 1_000_000
_EUROPEAN = str.maketrans(",.", ";,")


def csv_lines(rows: Iterable[Iterable[object]], european: bool) -> str:
    """Floats in full precision; None as an empty cell. No cell holds a user's text, so none needs quoting."""
    text = "".join(",".join("" if cell is None else str(cell) for cell in row) + "\n" for row in rows)
    return text.translate(_EUROPEAN) if european else text


def csv_stream(system: System, output: Output, pause: float = 0.1, rows: int = 2000) -> Iterator[tuple[float, str]]:
    """Pieces of the CSV, each with the time reached. One comes at least every `pause` seconds, if only an empty one.

    The limits are checked at once, not at the first piece.
    """
    schedule, trajectory = Schedule(system, output.duration, output.dt), Trajectory(system)
    columns = output.columns or tuple(system.columns)

    def pieces() -> Iterator[tuple[float, str]]:
        yield 0.0, csv_lines([columns], output.european)
        # A chunk must fit in the trajectory's memory, or its steps would be computed twice.
        for times in schedule.chunks(int(np.clip(200 / (system.rate * output.dt), 1, rows))):
            reached = times[0]
            while (
                reached := trajectory.prepare(max(reached, times[0]), times[-1], time.perf_counter() + pause)
            ) < times[-1]:
                yield reached, ""
            table = trajectory.sample(times)
            yield reached, csv_lines(np.column_stack([table[name] for name in columns]).tolist(), output.european)

    return pieces()


def so_far(system: System, duration: float) -> Output:
    """A round step that resolves the fastest motion, unless that would give a spreadsheet too many rows."""
    fine = 10.0 ** min(math.floor(math.log10(0.5 / system.rate)), -2)
    return Output(duration, max(fine, 10.0 ** math.ceil(math.log10(duration / SPREADSHEET_ROWS or fine))))
