"""Cuts a grid into tables, each of which has its own header."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np

from ...model.names import shown
from ...numerics import Array
from ...numerics.work import Work
from ...translation import tr
from .dialect import NO_TABLE, SPACES, split
from .grid import Caption, Grid, Integers
from .headers import Header, Heading, find_header, has_time, printable
from .limits import MAX_RUNS, TOO_MANY_RUNS
from .notes import on_lines, some_of
from .options import NoTable
from .vocabulary import RUN_TITLE, TIME_NAME, names_time

LEAST_ROWS = 2
ROWS_SAMPLED = 200  # below a header, to find which columns it must name


@dataclass
class Table:
    grid: Grid
    rows: Integers  # the indices of its rows in the grid
    headings: tuple[Heading, ...]  # one for each of the grid's columns
    titles: dict[int, str]  # such as "Run 2", keyed by the index of the row that follows
    notes: list[str]


def _header_at(grid: Grid, captions: Sequence[Caption], row: int, end: int) -> Header:
    """The header among some captions, for the rows of the grid from `row` to `end`."""
    rows = slice(row, min(end, row + ROWS_SAMPLED))
    counts = np.isfinite(grid.values[rows]).sum(axis=0)
    columns = np.flatnonzero(2 * counts >= counts.max()).tolist()
    width = grid.values.shape[1]
    if grid.dialect.delimiter == SPACES:
        width = min(int(np.bincount(grid.widths[rows]).argmax()), width)
    delimiter, columns = grid.dialect.delimiter, [column for column in columns if column < width] or [0]
    header = find_header(captions, delimiter, columns, width)
    if header.headings and header.headings[-1].text:
        return header
    return _header_after_row_numbers(grid.values[rows, :width], captions, delimiter) or header


def _header_after_row_numbers(values: Array, captions: Sequence[Caption], delimiter: str) -> Header | None:
    """R numbers the rows in a first column, for which its header has no cell. So every name is one place too early."""
    count, width = values.shape
    if width < 3 or not np.array_equal(values[:, 0], np.arange(1, count + 1)) or np.isnan(values[:, -1]).all():
        return None
    headings, lines = find_header(captions, delimiter, range(width - 1), width - 1)
    times = [values[:, index] for index, heading in enumerate(headings, 1) if names_time(heading.name)]
    if times and (np.diff(times[0]) > 0).all() and all(heading.text for heading in headings):
        return Header((Heading("row", "row"), *headings), lines)
    return None


def _starts_table(grid: Grid, row: int, header: Header, current: Header) -> bool:
    """Whether a header between two rows starts a new table. It may be only a remark, or the same header again."""
    if not header.headings or header.headings == current.headings:
        return False
    before, after = grid.values[row - 1 : row + 1, min(grid.dialect.numeric[0], grid.values.shape[1] - 1)]
    return has_time(header) or grid.widths[row - 1] != grid.widths[row] or not after > before


def _well_formed(grid: Grid, rows: Integers, header: Header, named: int) -> Integers:
    """The rows whose cells can be told apart. `named` is the number of cells in the header's line."""
    widths = grid.widths[rows]
    usual = int(np.bincount(widths).argmax())
    if grid.dialect.delimiter == SPACES:  # Nothing shows which cell a short line lacks.
        is_sound = (widths >= usual) & np.isnan(grid.values[rows, usual:]).all(axis=1)
        return rows[is_sound]
    beyond = np.isfinite(grid.values[rows, named:]).any(axis=1) if header.headings else np.zeros(len(rows), bool)
    if grid.dialect.delimiter == "," and beyond.mean() > 0.5:
        sample = grid.values[rows[:ROWS_SAMPLED]]
        if not (sample % 1 > 0).any():
            raise ValueError(
                tr(
                    "line {line} has more cells than the header has names, "
                    "so its commas seem to be both decimal marks and delimiters; "
                    "export the data with semicolons or tabs, or with decimal points",
                    line=grid.lines[rows[beyond][0]],
                )
            )
    width = max(usual, named)
    if width >= grid.values.shape[1]:
        return rows
    return rows[np.isnan(grid.values[rows, width])]  # A number beyond an empty cell is a sum on the side.


def _refuse_transposed(grid: Grid) -> None:
    rows, columns = grid.values.shape
    if columns > max(rows, 4) and grid.words[:, 0].all():
        words = list(grid.codes)
        if any(TIME_NAME.fullmatch(words[code].split("(")[0].strip()) for code in grid.words[:, 0]):
            raise ValueError(tr("the times run along a row; transpose the table, so that each quantity has a column"))


def _table(grid: Grid, start: int, end: int, header: Header, captions: Sequence[Caption], strays: list[int]) -> Table:
    """The table of the rows from `start` to `end`. `strays` are the lines of numbers that belong to no table."""
    texts = {caption.line: caption.text for caption in captions}
    names = split(texts[header.lines[0]], grid.dialect.delimiter) if header.lines else []
    named = max([len(names), *(index + 1 for index, heading in enumerate(header.headings) if heading.text)])
    every = np.arange(start, end)
    rows = _well_formed(grid, every, header, named)
    notes = []
    if others := sorted([*strays, *(texts.keys() - set(header.lines))]):
        notes.append(on_lines(tr("Lines that are not rows of the table were left out"), others))
    if len(rows) < len(every):
        lines = grid.lines[np.setdiff1d(every, rows, assume_unique=True)]
        notes.append(on_lines(tr("Rows with too many or too few cells were left out"), lines))
    empty = [shown(name) for name in map(printable, names[grid.values.shape[1] :]) if name]
    if empty and grid.dialect.delimiter != SPACES:
        notes.append(tr("Columns without any values were left out: {columns}.", columns=some_of(empty)))
    if not header.headings:
        notes.append(tr("No line names every column, so the columns go by their numbers."))
    headings = (*header.headings, *[Heading()] * (grid.values.shape[1] - len(header.headings)))
    titles = {
        caption.row: printable(found[0])
        for caption in captions
        if caption.line not in header.lines and (found := RUN_TITLE.match(caption.text.lstrip(' \t"#%/!')))
    }
    return Table(grid, rows, headings, titles, notes)


def finding_tables(grid: Grid) -> Work[list[Table]]:
    """The tables of a grid, or a `NoTable` error."""
    count = len(grid.values)
    if count < LEAST_ROWS:
        raise NoTable(NO_TABLE)
    _refuse_transposed(grid)
    above = {row: list(captions) for row, captions in groupby(grid.captions, key=lambda caption: caption.row)}
    headers: dict[int, Header] = {}  # keyed by the first row of its table
    seen: set[tuple[str, ...]] = set()  # captions that have been found to start no table
    current = Header(())
    for row, end in pairwise(sorted({0, *above, count})):
        texts = tuple(caption.text for caption in above.get(row, []))
        # A logger may print a remark after every row. Such lines cannot be headers, and would be slow to try.
        if texts in seen or (row and len(above) > MAX_RUNS and end - row < 10):
            continue
        header = _header_at(grid, above.get(row, []), row, end)
        if not row or _starts_table(grid, row, header, current):
            headers[row] = current = header
            seen.clear()
        elif not header.headings or header.headings == current.headings:
            seen.add(texts)
        if len(headers) > MAX_RUNS:
            raise ValueError(TOO_MANY_RUNS)
        yield row / count
    spans = list(pairwise([*headers, count]))
    longest = max(end - start for start, end in spans)
    # A few lines of numbers apart from a long table are its settings or its statistics.
    kept = [
        (start, end)
        for start, end in spans
        if end - start >= LEAST_ROWS and (end - start >= min(10, longest) or has_time(headers[start]))
    ]
    if not kept:
        raise NoTable(NO_TABLE)
    tables, done = [], 0
    for start, end in kept:
        last = count if (start, end) == kept[-1] else end
        rows = range(done, last + (last == count))
        captions = [caption for row in above if row in rows for caption in above[row]]
        strays = [*grid.lines[done:start].tolist(), *grid.lines[end:last].tolist()]
        tables.append(_table(grid, start, end, headers[start], captions, strays))
        done = end
        yield 1.0
    return tables
