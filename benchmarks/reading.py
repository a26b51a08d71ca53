"""How the time and the memory to read measured data grow with the rows."""

import io
import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import openpyxl

from benchmarks.rig import Row, best_time
from physics.reading.data import read_contents, reading

SIZES = 10_000, 100_000, 1_000_000  # rows


def _rows(count: int) -> list[list[float]]:
    t = np.arange(count) / 1000
    return np.column_stack([t, np.cos(4 * t), np.sin(4 * t), np.cos(7 * t)]).tolist()


def _phyphox(count: int) -> bytes:
    header = '"Time (s)","Gyroscope x (rad/s)","Gyroscope y (rad/s)","Gyroscope z (rad/s)"\n'
    return (header + "".join("{:.9E},{:.9E},{:.9E},{:.9E}\n".format(*row) for row in _rows(count))).encode()


def _untidy(count: int) -> bytes:
    """Decimal commas and milliseconds, with a gap, a repeated row and a comment in every hundred rows."""
    lines = [f"{1000 * t:.0f};{x:.4f};{y:.4f};{z:.4f}".replace(".", ",") for t, x, y, z in _rows(count)]
    for index in range(50, count, 100):
        lines[index] = f"{lines[index].rpartition(';')[0]};#N/A\n{lines[index - 2]}\n# checked"
    return "\n".join(["Pendel", "Zeit;x;y;z", "ms;cm;cm;cm", *lines]).encode()


def _timestamps(count: int) -> bytes:
    stamps = np.datetime64("2025-03-17T09:00") + np.arange(count).astype("timedelta64[ms]")
    lines = (f"{stamp},{x:.4f},{y:.4f},{z:.4f}\n" for stamp, (_, x, y, z) in zip(stamps, _rows(count), strict=True))
    return ("time,x,y,z\n" + "".join(lines)).encode()


def _workbook(count: int) -> bytes:
    book, packed = openpyxl.Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet()
    for row in (["t", "x", "y", "z"], *_rows(count)):
        sheet.append(row)
    book.save(packed)
    return packed.getvalue()


FILES: dict[str, tuple[Callable[[int], bytes], tuple[int, ...]]] = {
    "phyphox's CSV": (_phyphox, SIZES),
    "Untidy European CSV": (_untidy, SIZES),
    "Timestamps": (_timestamps, SIZES),
    ".xlsx": (_workbook, SIZES[:2]),
}


def _longest_step(contents: bytes) -> float:
    """The most processor time (s) between two pauses, in which a page cannot draw."""
    clock = [time.process_time()]
    clock += [time.process_time() for _ in reading(contents)]
    return float(np.diff([*clock, time.process_time()]).max())


def _peak_memory(contents: bytes) -> int:
    tracemalloc.start()
    read_contents(contents)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def scaling() -> Iterator[Row]:
    """Read files of four columns. The cost of a row should not grow with their number."""
    for name, (make, sizes) in FILES.items():
        for count in sizes:
            contents = make(count)
            assert len(read_contents(contents).t) == count
            seconds = best_time(partial(read_contents, contents))
            yield {
                "File": name,
                "Rows": f"{count:,}",
                "Time": f"{seconds:.2f} s",
                "Time for a row": f"{1e6 * seconds / count:.1f} µs",
                "Memory for a row": f"{_peak_memory(contents) / count:.0f} bytes",
                "Longest step": f"{1000 * _longest_step(contents):.0f} ms",
            }
