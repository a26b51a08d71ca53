"""Turns the lines of a text into a grid of numbers, a few thousand cells at a time, and sets the other lines aside."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...numerics import Array
from ...numerics.work import Work
from ...translation import tr
from .cells import DAY, EITHER, LARGEST, Cell, Kind, read_cell
from .dates import day_numbers
from .dialect import COMMENT, LINE_TOO_LONG, Dialect, split
from .limits import MAX_CELLS, MAX_COLUMNS, MAX_LINE_LENGTH, TOO_MANY_CELLS, TOO_WIDE
from .options import Ambiguous

Integers = NDArray[np.integer[Any]]
CHARACTERS_AT_ONCE = 30_000
CELLS_AT_ONCE = 16
_BROKEN_CELL = re.compile(r'(?<![^\n\t,;])"[^"\n]{1,60}(?:\n[^"\n]{1,60}){1,2}"(?![^\n\t,;])')


class Caption(NamedTuple):
    """A line that is not a row of numbers: a title, a header, a comment or a footer."""

    line: int  # from 1
    text: str
    row: int  # the index of the grid's next row


@dataclass
class Grid:
    """The rows of numbers in a text. Each array has a row for each of them."""

    dialect: Dialect
    values: Array = field(init=False)  # with NaN where a cell holds no number
    words: Integers = field(init=False)  # the code of each cell's text in `codes`, or 0 if it is no text
    lines: Integers = field(init=False)  # from 1
    widths: Integers = field(init=False)  # how many cells each line has
    captions: list[Caption] = field(default_factory=list)
    codes: dict[str, int] = field(default_factory=lambda: {"": 0})
    clocks: Counter[int] = field(default_factory=Counter)  # for each column, how many clock times it holds
    units: defaultdict[int, set[str]] = field(default_factory=lambda: defaultdict(set))  # those within its cells
    # For each column, these are the dates whose year does not come first, each with the line on which it takes over.
    dates: defaultdict[int, list[tuple[int, str]]] = field(default_factory=lambda: defaultdict(list))


def chunks(text: str) -> Iterator[tuple[float, str]]:
    """Whole lines of the text, a few at a time, with the share of the text that is then done."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + CHARACTERS_AT_ONCE)
        end = len(text) if end < 0 else end
        if end - start > CHARACTERS_AT_ONCE + MAX_LINE_LENGTH:
            raise ValueError(LINE_TOO_LONG)
        yield end / len(text), text[start:end]
        start = end + 1


def _with_whole_cells(chunk: str) -> str:
    """Join a header's quoted cells that run over several lines. Blank lines in front keep the later lines' numbers."""
    joined = _BROKEN_CELL.sub(lambda cell: cell[0].replace("\n", " "), chunk)
    return "\n" * (chunk.count("\n") - joined.count("\n")) + joined


def _plain_numbers(cells: Sequence[str], mark: str | None) -> Array | None:
    """The quick way through a column that has only numbers and empty cells. Any other gives None."""
    if mark != ".":
        joined = "\n".join(cells)
        if mark != EITHER and ("." in joined or (mark is None and "," in joined)):
            return None
        cells = joined.replace(",", ".").split("\n")
    with suppress(ValueError):
        values = np.array([float(cell or "nan") for cell in cells])
        values[abs(values) >= LARGEST] = np.nan
        return values
    return None


class _Chunk:
    """Some lines, split into cells and read. Its arrays have a row for each line."""

    def __init__(self, grid: Grid, lines: list[str], first_line: int) -> None:
        self.grid, self.first_line = grid, first_line
        delimiter = grid.dialect.delimiter
        rows = [split(line, delimiter) if line[:1].isdigit() or not COMMENT.match(line) else [] for line in lines]
        self.widths = np.array(list(map(len, rows)), dtype=np.int32)
        if self.widths.max() > MAX_COLUMNS:
            if any(sum(read_cell(cell).kind == Kind.NUMBER for cell in row) > MAX_COLUMNS for row in rows):
                raise ValueError(TOO_WIDE)
            rows = [row[:MAX_COLUMNS] for row in rows]
        shape = len(rows), max(min(self.widths.max(), MAX_COLUMNS), grid.dialect.numeric[-1] + 1)
        self.values, self.words = np.full(shape, np.nan), np.zeros(shape, dtype=np.int32)
        self._details: list[tuple[int, int, Cell | Ambiguous]] = []  # a row, a column, and what is special there
        for column, cells in enumerate(zip_longest(*rows, fillvalue="")):
            self._read_column(column, cells)

    def _read_column(self, column: int, cells: Sequence[str]) -> None:
        mark = self.grid.dialect.mark(column)
        if (values := _plain_numbers(cells, mark)) is not None:
            self.values[:, column] = values
            return
        for start in range(0, len(cells), CELLS_AT_ONCE):  # One odd cell should not slow all the others.
            some = cells[start : start + CELLS_AT_ONCE]
            if (values := _plain_numbers(some, mark)) is None:
                self._read_cells(column, start, some)
            else:
                self.values[start : start + len(some), column] = values

    def _read_cells(self, column: int, start: int, cells: Sequence[str]) -> None:
        mark, codes = self.grid.dialect.mark(column), self.grid.codes
        for row, text in enumerate(cells, start):
            if not text:
                continue
            try:
                cell = read_cell(text, mark)
            except Ambiguous as question:  # It matters only if the line turns out to be a row of the table.
                self._details.append((row, column, question))
                cell = read_cell(text)
            self.values[row, column] = cell.value
            if cell.kind == Kind.TEXT:
                self.words[row, column] = codes.setdefault(text.strip(), len(codes))
            elif cell.kind == Kind.CLOCK or cell.unit:
                self._details.append((row, column, cell))

    def rows_of_numbers(self) -> NDArray[np.bool_]:
        """Whether each line is a row of the table. The grid is told of the clocks and the units in those that are."""
        numeric = list(self.grid.dialect.numeric)
        is_number, is_text = np.isfinite(self.values[:, numeric]), self.words[:, numeric] > 0
        has_numbers = np.isfinite(self.values).any(axis=1)
        is_row = has_numbers & ~is_text[:, 0] & (is_number.sum(axis=1) >= is_text.sum(axis=1))
        for row, column, detail in self._details:
            if not is_row[row]:
                continue
            if isinstance(detail, Ambiguous):
                question = tr("Line {line}: {question}", line=self.first_line + row, question=detail.question)
                raise Ambiguous(question, detail.option, detail.choices)
            if detail.unit:
                self.grid.units[column].add(detail.unit)
            else:
                self.grid.clocks[column] += 1
            if detail.date and not ((dates := self.grid.dates[column]) and dates[-1][1] == detail.date):
                dates.append((self.first_line + row, detail.date))
        return is_row


def _add_dates(grid: Grid) -> None:
    """Turn the times of day that follow such dates into seconds since 1970."""
    for column, changes in grid.dates.items():
        lines, dates = zip(*changes, strict=True)
        if days := day_numbers(set(dates)):
            latest = np.maximum(np.searchsorted(lines, grid.lines, side="right") - 1, 0)
            grid.values[:, column] += DAY * np.array([days[date] for date in dates], dtype=float)[latest]


def reading_grid(text: str, dialect: Dialect) -> Work[Grid]:
    """Read every line of a text."""
    if text.count("\n") * len(dialect.numeric) > MAX_CELLS:
        raise ValueError(TOO_MANY_CELLS)
    grid, pieces = Grid(dialect), []
    first_line, count, width = 1, 0, 0
    for done, chunk in chunks(text):
        lines = (_with_whole_cells(chunk) if first_line == 1 else chunk).split("\n")
        read = _Chunk(grid, lines, first_line)
        is_row = read.rows_of_numbers()
        rows_before = count + np.cumsum(is_row)
        for index in np.flatnonzero(~is_row).tolist():
            if lines[index].strip(' \t,;|"'):
                grid.captions.append(Caption(first_line + index, lines[index], int(rows_before[index])))
        if is_row.any():
            used = np.flatnonzero((np.isfinite(read.values) | (read.words > 0))[is_row].any(axis=0))[-1] + 1
            numbers = first_line + np.flatnonzero(is_row)
            pieces.append((read.values[is_row, :used], read.words[is_row, :used], numbers, read.widths[is_row]))
            count, width = int(rows_before[-1]), max(width, used)
        if count * width > MAX_CELLS:
            raise ValueError(TOO_MANY_CELLS)
        first_line += len(lines)
        yield done
    # Column by column in memory, since all that follows works on columns. Pages that are never written cost nothing.
    grid.values, grid.words = np.empty((count, width), order="F"), np.zeros((count, width), np.int32, order="F")
    grid.lines, grid.widths = np.empty(count, np.int32), np.empty(count, np.int32)
    while pieces:
        values, words, numbers, widths = pieces.pop()
        rows, used = slice(count - len(values), count), values.shape[1]
        grid.values[rows, :used], grid.values[rows, used:] = values, np.nan
        grid.lines[rows], grid.widths[rows] = numbers, widths
        if words.any():
            grid.words[rows, :used] = words
        count -= len(values)
        yield 1.0
    _add_dates(grid)
    return grid
