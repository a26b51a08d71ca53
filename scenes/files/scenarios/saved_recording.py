"""Reads and writes the recording in a scenario's [data] table.

Save lists the `columns`, and writes the `rows` as bare numbers in SI units, which read back to the last digit. Without
`columns`, the rows are read as any data file is, so a table can be pasted there with its header.
"""

import math
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from physics.model import Array
from physics.model.mistakes import within
from physics.model.names import shown
from physics.model.recording import MeasuredColumn, Recording
from physics.model.units import Unreadable, parse_unit
from physics.reading.data import read_contents
from physics.reading.data_table import Block
from physics.translation import from_file, tr
from scenes.files.export import Piece
from scenes.files.scenarios import data_keys

READER_KEYS = "time", "run", "units", "time_unit", "rate", "decimal"  # the options of `read_data`
KEYS = "name", "notes", "columns", "rows", *READER_KEYS
CELLS_AT_ONCE = 10_000  # Writing this many numbers takes about 10 ms.
_SOME_LINES = re.compile(r"(?:[^\n]*+\n){1,10000}+|.+")


def recording_table(recording: Recording) -> dict[str, Any]:
    """The keys that describe a recording, other than its rows."""
    columns = [
        {key: value for key, value in column._asdict().items() if key != "values" and (value or key == "name")}
        for column in recording.columns
    ]
    return {"name": recording.name, "notes": list(recording.notes), "columns": columns}


def row_pieces(recording: Recording) -> Iterator[Piece]:
    """The rows as lines of text. Each has the time and then the columns, with nan for a gap."""
    arrays, count = [recording.t, *(column.values for column in recording.columns)], len(recording.t)
    step = max(CELLS_AT_ONCE // len(arrays), 1)
    for start in range(0, count, step):
        rows = np.column_stack([values[start : start + step] for values in arrays]).tolist()
        yield Piece(min(start + step, count) / count, "".join(",".join(map(repr, row)) + "\n" for row in rows))


def _parsed(lines: list[str], width: int) -> Array | None:
    """Some lines as an array, or None unless each has `width` numbers, of which only a measured value may be nan."""
    with suppress(ValueError):
        rows: Array = np.loadtxt(lines, delimiter=",", comments=None, ndmin=2)
        if rows.shape[1] == width and np.isfinite(rows[:, 0]).all():
            return rows
    return None


def _rows(block: Block, width: int) -> Array:
    """The numbers of a block, with the times in the first row of the array. The lines are taken a few at a time."""
    parts, first_line, latest = [], block.line, -math.inf
    for some in _SOME_LINES.finditer(block.text):
        lines = {number: line for number, line in enumerate(some[0].split("\n"), first_line) if line.strip()}
        first_line += some[0].count("\n")
        if not lines:
            continue
        if (rows := _parsed(list(lines.values()), width)) is None:
            number = next(number for number, line in lines.items() if _parsed([line], width) is None)
            raise ValueError(
                tr(
                    "the row {row} on line {number} must have {width} numbers with commas between them: the time, "
                    "and then one for each of the columns, with nan for a gap",
                    row=shown(lines[number]),
                    number=number,
                    width=width,
                )
            )
        if (is_early := np.diff(rows[:, 0], prepend=latest) <= 0).any():
            number = list(lines)[int(is_early.argmax())]
            raise ValueError(
                tr(
                    "the time on line {number} is no later than the one before it; mend or remove that row",
                    number=number,
                )
            )
        parts.append(rows)
        latest = rows[-1, 0]
    if not parts:
        raise ValueError(tr("the data have no rows; add some, or remove the [data] table"))
    return np.ascontiguousarray(np.concatenate(parts).T)


def _refuse_unless_si(unit: str) -> None:
    with suppress(Unreadable):  # A unit that nobody can convert, such as a sensor's counts, stays as it is.
        if unit not in ("", "rad"):
            parsed = parse_unit(unit)
            if parsed.zero or not math.isclose(parsed.size, 1000 ** parsed.powers.get("gram", 0)):
                raise ValueError(
                    tr(
                        "{unit} is no SI unit; to use it, remove `columns`, "
                        "and begin the rows with a header like t (s), angle (deg)",
                        unit=shown(unit),
                    )
                )


def _column(given: object, number: int) -> MeasuredColumn:
    """A column as yet without its values. `number` is its place in the rows."""
    table = data_keys.table(given, [key for key in MeasuredColumn._fields if key != "values"], required=["name"])
    texts = {key: data_keys.text(table, key) for key in table if key != "number"}
    with within("", "unit"):
        _refuse_unless_si(texts.get("unit", ""))
    number = int(data_keys.number(table, "number", number, is_whole=True))
    return MeasuredColumn(number=number, values=np.empty(0), **texts)


def _as_data_file(table: Mapping[str, Any], block: Block, name: str) -> Recording:
    options: dict[str, Any] = {
        key: data_keys.text(table, key) for key in READER_KEYS if key in table.keys() - {"units"}
    }
    with within("", "rows"):
        return read_contents(block.text.lstrip("\n"), name, units=data_keys.texts_by_key(table, "units"), **options)


def read_recording(table: Mapping[str, Any], file_name: str) -> Recording:
    """The recording in a [data] table whose keys are properly spelt. By default it has the file's name."""
    name = from_file(data_keys.text(table, "name")) if "name" in table else file_name
    notes, block = tuple(map(from_file, data_keys.texts(table, "notes"))), data_keys.block(table, "rows")
    if "columns" not in table:
        read = _as_data_file(table, block, name)
        return Recording(read.t, read.columns, name, notes + read.notes)
    for key in READER_KEYS:
        with within("", key):
            if key in table:
                raise ValueError(
                    tr("{key} is only for rows that have a header; remove either it or `columns`", key=key)
                )
    columns: dict[str, MeasuredColumn] = {}
    for index, given in enumerate(data_keys.items(table, "columns")):
        with within("", "columns", index):
            column = _column(given, index + 2)
            if column.name in columns:
                raise ValueError(tr("two columns are named {name}; rename one", name=shown(column.name)))
        columns[column.name] = column
    if not columns:
        raise ValueError(tr("columns must list at least one measured column; add one, or remove `columns`"))
    with within("", "rows"):
        t, *arrays = _rows(block, 1 + len(columns))
    filled = (column._replace(values=values) for column, values in zip(columns.values(), arrays, strict=True))
    return Recording(t, tuple(filled), name, notes)
