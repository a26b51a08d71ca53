"""Finds the runs in a file. They may be on separate sheets, side by side, or one below another."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...model.names import shown
from ...model.recording import find_column
from ...numerics import Array
from ...numerics.work import Work, part
from ...translation import tr
from .containers import Sheet
from .dialect import NO_TABLE, find_dialect
from .grid import Caption, Integers, reading_grid
from .headers import Heading, printable
from .limits import MAX_CELLS, MAX_RUNS, TOO_MANY_CELLS, TOO_MANY_RUNS
from .notes import on_lines, some_of
from .options import NoTable, Options
from .ordering import finding_restarts
from .serial_monitor import find_printout
from .tables import LEAST_ROWS, Table, finding_tables
from .time_column import ROWS_SAMPLED, Candidate, likeliest_time, through_midnight
from .vocabulary import RUN_NAME, TIME_NAME, names_time


class Run(NamedTuple):
    """Where one run is in a table."""

    title: str  # It is "" if the file gives none.
    table: Table
    rows: Integers  # in the grid
    columns: list[Candidate]  # with the time's
    time: Candidate | None
    notes: list[str]
    fault: ValueError | None = None  # why its time is not known, which matters only if it is the run that is wanted


def times_of(table: Table, time: Candidate | None, rows: Integers) -> Array:
    """The time of each row, in the file's unit. Without a column for it, the rows are counted."""
    if time is None:
        return np.arange(len(rows), dtype=float)
    values = table.grid.values[rows, time.place]
    return through_midnight(values) if time.is_clock else values


def _side_by_side(headings: Sequence[Heading], used: Sequence[int]) -> list[list[int]]:
    """The columns of each run, among those that are `used`. Runs are side by side if each has a time of its own."""
    times = [index for index in used if TIME_NAME.fullmatch(headings[index].name)]
    tags = list(dict.fromkeys(headings[index].run for index in used))
    if len(tags) > 1 and set(tags) == {headings[index].run for index in times}:
        return [[index for index in used if headings[index].run == tag] for tag in tags]
    kinds = {(headings[index].name.rstrip("0123456789 _.").casefold(), headings[index].unit) for index in times}
    if len(times) < 2 or len(kinds) > 1 or min(np.diff(times)) < 2:
        return [list(used)]
    # If the first run has columns before its time, and the runs are alike, then so do the others.
    lead = times[0] - used[0]
    is_alike = all(headings[time - lead].name == headings[used[0]].name for time in times)
    starts = [used[0], *(time - lead if is_alike else time for time in times[1:]), used[-1] + 1]
    return [[index for index in used if start <= index < end] for start, end in pairwise(starts)]


def _candidates(table: Table, indices: Sequence[int]) -> tuple[list[Candidate], dict[int, str]]:
    """A run's columns of numbers, and the names of its other columns keyed by their indices."""
    grid, headings = table.grid, {index: table.headings[index] for index in indices}
    has_several_tags = len({heading.run for heading in headings.values()}) > 1
    repeats = Counter(heading.name for heading in headings.values())
    columns, others, taken = [], {}, set()
    for index, heading in headings.items():
        number = index - indices[0] + 1
        name = heading.name or f"column {number}"
        if repeats[heading.name] > 1 and heading.name:
            name = f"{heading.name} {heading.run}".strip() if has_several_tags else heading.text
        if name in taken:
            name = f"{heading.name} (column {number})"
        taken.add(name)
        values = grid.values[table.rows, index]
        known = values[np.isfinite(values)]
        least = LEAST_ROWS if heading.name else max(LEAST_ROWS, min(len(values) / 4, 20))  # Fewer are sums on the side.
        if len(known) < least or len(known) < np.count_nonzero(grid.words[table.rows, index]) / 4:
            others[index] = name
            continue
        if len(in_cells := grid.units.get(index, set())) > 1:
            raise ValueError(
                tr(
                    "the column {name} mixes the units {units}; use only one",
                    name=shown(name),
                    units=some_of(sorted(in_cells)),
                )
            )
        unit, is_clock = next(iter(in_cells), heading.unit), 2 * grid.clocks[index] > len(known)
        columns.append(Candidate(index, number, name, heading.text, unit, is_clock, known[:ROWS_SAMPLED].copy()))
    return columns, others


def column_meant(key: str, columns: Sequence[Candidate]) -> Candidate:
    """The column that a user's name or number means."""
    return columns[find_column(key, [(column.name, column.header, column.number) for column in columns])]


def _with_given_units(columns: list[Candidate], options: Options) -> list[Candidate]:
    given: dict[int, str] = {}
    for key, unit in options.units.items():
        column = column_meant(key, columns)
        if given.setdefault(column.place, unit) != unit:
            raise ValueError(tr("the column {name} is given two units; remove one", name=shown(column.name)))
    return [column._replace(unit=given.get(column.place, column.unit)) for column in columns]


def _refuse_unreadable_time(table: Table, columns: list[Candidate], others: dict[int, str]) -> None:
    """A column of text that is named as the time must not be passed over for one that merely increases."""
    for index, name in others.items():
        rows = table.rows[table.grid.words[table.rows, index] > 0]
        if names_time(name) and len(rows) and not any(names_time(one.name) or one.is_clock for one in columns):
            text = list(table.grid.codes)[table.grid.words[rows[0], index]]
            raise ValueError(
                tr(
                    "the time {text} on line {line} cannot be read; "
                    "write times as numbers, or like 12:03:04.120 or 2025-03-17 12:03:04.120",
                    text=shown(text),
                    line=table.grid.lines[rows[0]],
                )
            )


def _run_labels(table: Table, columns: list[Candidate], others: dict[int, str], time: Candidate) -> int | None:
    """The index of the column that says which run each row belongs to, if there is one."""
    names = others | {column.place: column.name for column in columns if column is not time}
    for index, name in names.items():
        if RUN_NAME.fullmatch(name):
            return index
    first = columns[0]
    if first is time or first.header:
        return None
    # Without a header, it is a whole number before the time that steps up only now and then.
    values = table.grid.values[table.rows, first.place]
    steps = np.diff(values)
    is_label = (values % 1 == 0).all() and (steps >= 0).all() and 0 < np.count_nonzero(steps) < len(values) / 5
    return first.place if is_label else None


def _by_label(table: Table, rows: Integers, index: int, name: str) -> list[tuple[str, Integers]]:
    """The title and the rows of each run that a column of labels marks. An empty label continues the run above."""
    grid = table.grid
    is_text = np.count_nonzero(grid.words[rows, index]) > np.count_nonzero(np.isfinite(grid.values[rows, index]))
    labels = np.where(grid.words[rows, index], grid.words[rows, index], np.nan) if is_text else grid.values[rows, index]
    if not (is_known := np.isfinite(labels)).any():
        return [("", rows)]
    labels = labels[np.maximum.accumulate(np.where(is_known, np.arange(len(rows)), is_known.argmax()))]
    distinct, firsts, counts = np.unique(labels, return_index=True, return_counts=True)
    if len(distinct) > MAX_RUNS:
        raise ValueError(TOO_MANY_RUNS)
    groups, words = np.split(rows[np.argsort(labels, kind="stable")], np.cumsum(counts)[:-1]), list(grid.codes)
    titles = [printable(words[int(label)]) if is_text else f"{name} = {label:g}" for label in distinct]
    return [(titles[which], groups[which]) for which in np.argsort(firsts)]


def _stacked(table: Table, indices: list[int], options: Options) -> Work[list[Run]]:
    """The runs that stand one below another in some columns of a table."""
    grid, tag = table.grid, table.headings[indices[-1]].run
    columns, others = _candidates(table, indices)
    if not columns:
        return []
    yield 0.0
    if len({table.headings[index].run for index in indices}) > 1:
        tag = ""
    rows = table.rows
    try:
        if options.time is None and options.rate is None:
            _refuse_unreadable_time(table, columns, others)
        columns = _with_given_units(columns, options)
        time = likeliest_time(columns, options) if options.time is None else column_meant(options.time, columns)
    except ValueError as fault:
        return [Run(tag, table, rows, columns, None, [], fault)]
    notes, groups = list(table.notes), [(tag, rows)]
    if time:
        has_time = np.isfinite(grid.values[rows, time.place])
        has_values = np.zeros(len(rows), bool)
        for column in columns:
            has_values |= np.isfinite(grid.values[rows, column.place])
        if (has_values & ~has_time).any():
            notes.append(on_lines(tr("Rows without a time were left out"), grid.lines[rows[has_values & ~has_time]]))
        groups = [(tag, rows := rows[has_time])]
        if (index := _run_labels(table, columns, others, time)) is not None:
            name = others.pop(index, "") or next(column.name for column in columns if column.place == index)
            groups, columns = _by_label(table, rows, index, name), [one for one in columns if one.place != index]
            notes.append(tr("The runs are told apart by {name}.", name=shown(name)))
    if others:
        notes.append(
            tr(
                "Columns with text or hardly any numbers were left out: {columns}.",
                columns=some_of([*map(shown, others.values())]),
            )
        )
    runs = []
    for title, rows in groups:
        restarts = yield from finding_restarts(times_of(table, time, rows), grid.values, rows)
        titled = {int(np.searchsorted(rows, row)): text for row, text in table.titles.items() if row <= rows[-1]}
        for start, end in pairwise(sorted({0, *restarts, *titled, len(rows)})):
            runs.append(Run(title or titled.get(start, ""), table, rows[start:end], columns, time, notes))
        if len(runs) > MAX_RUNS:
            raise ValueError(TOO_MANY_RUNS)
    return runs


def _runs_in_sheet(sheet: Sheet, options: Options) -> Work[list[Run]]:
    text, printout = sheet.text, find_printout(sheet.text)
    if printout:
        text = yield from part(printout.rewriting(text), 0.0, 0.0)
    grid = yield from part(reading_grid(text, find_dialect(text, options.decimal)), 0.0, 0.95)
    if printout and printout.header:
        grid.captions.insert(sum(caption.row == 0 for caption in grid.captions), Caption(0, printout.header, 0))
    runs: list[Run] = []
    for table in (yield from part(finding_tables(grid), 0.95, 1.0)):
        used = [
            index
            for index, heading in enumerate(table.headings)
            if heading.text or np.isfinite(grid.values[table.rows, index]).any() or grid.words[table.rows, index].any()
        ]
        for indices in _side_by_side(table.headings, used) if used else ():
            runs += yield from part(_stacked(table, indices, options), 1.0, 1.0)
    if not runs:
        raise NoTable(NO_TABLE)
    return runs


def finding_runs(sheets: list[Sheet], options: Options) -> Work[tuple[list[Run], list[str]]]:
    """Every run in the sheets of a file, and a note on the sheets that have none."""
    runs: list[Run] = []
    skipped, done, cells, total = [], 0, 0, sum(len(sheet.text) for sheet in sheets) or 1
    for sheet in sheets:
        work = part(_runs_in_sheet(sheet, options), done / total, (done := done + len(sheet.text)) / total)
        try:
            found = yield from work
        except NoTable:
            if len(sheets) == 1:
                raise
            skipped += [shown(sheet.name)] if sheet.text.strip() else []
            continue
        name = printable(sheet.name) if len(sheets) > 1 else ""
        runs += [run._replace(title=", ".join(filter(None, [name, run.title]))) for run in found]
        if (cells := cells + found[0].table.grid.values.size) > MAX_CELLS:
            raise ValueError(TOO_MANY_CELLS)
        if len(runs) > MAX_RUNS:
            raise ValueError(TOO_MANY_RUNS)
    if not runs:
        raise NoTable(NO_TABLE)
    return runs, [
        tr("These sheets hold no table of numbers, and were left out: {sheets}.", sheets=some_of(skipped))
    ] if skipped else []
