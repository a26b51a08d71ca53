"""Runs as CSV, streamed in flat memory, and files that are written whole or not at all."""

import math
import os
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import numpy as np

from physics.run import Schedule
from physics.system import System
from physics.trajectory import Trajectory
from scenes.scenario import Output

SIDECAR_HEADING = "# Written by `precess run --out`, which may replace it. Run this file to get the same data again.\n"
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


@contextmanager
def atomic(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the path's place only if the block completes."""
    target = Path(os.path.realpath(path))
    temporary = target.parent / f".precess-{os.getpid()}-{time.monotonic_ns()}.tmp"
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise OSError(0, "it is read-only or not a file")
        file = temporary.open("xb")
        try:
            with file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                temporary.chmod(target.stat().st_mode)
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise ValueError(
            f"cannot write {path}: {error.strerror}; choose a file in a folder that you can write to"
        ) from None


def sidecar(path: Path) -> Path:
    """Where the scenario goes that reproduces a data file. A scenario that a person wrote is never replaced."""
    for suffix in (".toml", ".run.toml"):
        candidate = path.with_suffix(suffix)
        if candidate != path and (not candidate.exists() or _is_ours(candidate)):
            return candidate
    raise ValueError(f"the scenario beside {path} would replace your {candidate}; choose another name")


def _is_ours(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(len(SIDECAR_HEADING)) == SIDECAR_HEADING.encode()
    except OSError:
        return False
