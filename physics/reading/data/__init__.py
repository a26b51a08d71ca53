"""Reads measured data, as instruments and spreadsheets write them, into a `Recording`.

A file is unpacked into sheets of text (`containers`). Each sheet's delimiter and decimal marks are found from a sample
(`dialect`), and its lines become a grid of numbers (`grid`). The grid is cut into tables, each under its own header
(`tables`), and the tables into runs (`runs`). The chosen run is put in order of time and converted to SI (`assembly`).
"""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from ...model.recording import Recording
from ...numerics.work import Work, finish, part
from ...translation import tr
from .kinds import is_data
from .limits import MAX_BYTES, TOO_LARGE
from .options import Ambiguous, Options

__all__ = ["MAX_BYTES", "Ambiguous", "is_data", "read_contents", "read_data", "reading"]


def reading(
    contents: bytes | str,
    name: str = "",
    *,
    time: str | int | None = None,
    run: str | int | None = None,
    units: Mapping[str, str] | None = None,
    time_unit: str | None = None,
    rate: float | str | None = None,
    decimal: str | None = None,
) -> Work[Recording]:
    """As `read_contents`, a little at a time."""
    # Only a session with data needs these, so the launch does not wait for them.
    from .assembly import assembling
    from .containers import unpacking
    from .runs import finding_runs

    options = Options.checked(time, run, units, time_unit, rate, decimal)
    sheets, notes = yield from part(unpacking(contents), 0.0, 0.3)
    runs, skipped = yield from part(finding_runs(sheets, options), 0.3, 0.95)
    return (yield from part(assembling(runs, options, name, [*notes, *skipped]), 0.95, 1.0))


def read_contents(contents: bytes | str, name: str = "", **options: Any) -> Recording:
    """As `read_data`, from a file's bytes or from text, such as cells that were copied from a spreadsheet."""
    return finish(reading(contents, name, **options))


def read_data(
    path: str | PathLike[str],
    *,
    time: str | int | None = None,
    run: str | int | None = None,
    units: Mapping[str, str] | None = None,
    time_unit: str | None = None,
    rate: float | str | None = None,
    decimal: str | None = None,
) -> Recording:
    """Read one run of measured data from a table in text, an Excel workbook or a .zip, and convert it to SI units.

    The result's `notes` say what was taken for the time and the units, and what was left out. A file that could be
    read in two ways raises `Ambiguous`, which names the option that settles it. Any other fault is a ValueError.

    time: the column of the time, by its name or its number from 1.
    run: which run, sheet or sensor, by its number from 1 or its name. The default is the first.
    units: the unit of each column that has none or a wrong one, such as {"angle": "deg"}.
    time_unit: the unit of the time, such as "ms".
    rate: the frames or rows in a second, for a file with frame numbers or with no time at all.
    decimal: "point" or "comma", the decimal mark in numbers such as 1,250.
    """
    path = Path(path)
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ValueError(TOO_LARGE)
        with path.open("rb") as file:
            contents = file.read(MAX_BYTES + 1)  # A pipe has no size.
    except OSError as error:
        message = tr("cannot read {path}: {reason}; give the path of a data file", path=path, reason=error.strerror)
        raise ValueError(message) from None
    return read_contents(
        contents, path.name, time=time, run=run, units=units, time_unit=time_unit, rate=rate, decimal=decimal
    )
