"""Makes a `Recording` of the chosen run, with notes on all that was assumed or left out."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ...model.names import shown, spelling
from ...model.recording import MeasuredColumn, Recording
from ...numerics import Array
from ...numerics.work import Work
from ...translation import tr, tr_context
from .conversion import conversion
from .grid import Integers
from .notes import on_lines, some_of
from .options import Options
from .ordering import Order, in_order
from .runs import Run, column_meant, times_of
from .tables import LEAST_ROWS
from .time_column import Candidate, in_seconds, possible_times
from .vocabulary import ANGLE_NAME


def _first_real(runs: Sequence[Run]) -> int:
    """The index of the first run, passing over a small table without a time, such as a sheet of settings."""
    is_real = (len(run.rows) >= (10 if run.fault else LEAST_ROWS) for run in runs)
    return next((index for index, real in enumerate(is_real) if real), 0)


def _chosen(titles: Sequence[str], wanted: str) -> int:
    """The index of the run that a number from 1 or a title means."""
    numbers = {str(index + 1): index for index in range(len(titles))}
    indices = {title: index for index, title in reversed(list(enumerate(titles)))} | numbers
    if (found := spelling(wanted, indices)) is not None:
        return indices[found]
    if len(titles) == 1:
        raise ValueError(
            tr("there is no run {wanted}, since the file has only one; leave the run out", wanted=shown(wanted))
        )
    raise ValueError(
        tr("there is no run {wanted}; give a number from 1 to {count}", wanted=shown(wanted), count=len(titles))
    )


def _notes_on_order(order: Order, lines: Integers) -> list[str]:
    statements = (
        (tr("Rows that repeat an earlier time were left out"), order.repeated),
        (tr("Rows whose time is out of sequence were left out"), order.stray),
        (tr("Rows that were out of order were sorted by their time"), order.moved),
    )
    return [on_lines(statement, lines[rows]) for statement, rows in statements if len(rows)]


def _values(run: Run, column: Candidate, order: Order, t: Array) -> Array:
    """A column's values in the kept rows. A gap is filled from a row with the same time, which another sensor wrote."""
    every = run.table.grid.values[run.rows, column.place]
    values = every[order.kept]
    repeats = order.repeated[np.isfinite(every[order.repeated])]
    places, firsts = np.unique(np.searchsorted(t[order.kept], t[repeats]), return_index=True)
    values[places] = np.where(np.isnan(values[places]), every[repeats[firsts]], values[places])
    return values


def _in_si(column: Candidate, values: Array, is_unit_given: bool) -> MeasuredColumn:
    name = f"t (column {column.number})" if column.name == "t" else column.name  # A recording keeps t for its time.
    if converted := conversion(column.unit, column.name):
        return MeasuredColumn(name, column.number, converted.apply(values), converted.unit, column.unit, column.header)
    if is_unit_given:
        raise ValueError(
            tr(
                "the unit {unit} of {name} is not known; give one such as cm, deg or rpm",
                unit=shown(column.unit),
                name=shown(name),
            )
        )
    # What stands in the brackets may be no unit at all, as in "x (left)", so it stays in the name.
    name = column.header if column.unit in column.header and "(column " not in name else name
    return MeasuredColumn(name, column.number, values, "", column.unit, column.header)


def _notes_on_units(columns: Sequence[MeasuredColumn]) -> list[str]:
    by_units = defaultdict(list)
    for column in columns:
        by_units[column.file_unit, column.unit].append(shown(column.name))
    notes = []
    for (file_unit, unit), names in by_units.items():
        converted, listed = conversion(file_unit), some_of(names)
        if not file_unit:
            notes.append(tr("Columns without a unit were taken to be in SI units: {columns}.", columns=listed))
        elif not converted and not unit:
            notes.append(
                tr(
                    "The unit {file_unit} is not known, so these were left as they are: {columns}.",
                    file_unit=shown(file_unit),
                    columns=listed,
                )
            )
        elif converted and (converted.factor, converted.offset, converted.unit) == (1, 0, unit):
            # Translators: These columns were read in this unit.
            notes.append(tr("Read in {unit}: {columns}.", unit=unit or 1, columns=listed))
        else:
            notes.append(
                tr(
                    "Converted from {file_unit} to {unit}: {columns}.",
                    file_unit=file_unit,
                    unit=unit or 1,
                    columns=listed,
                )
            )
    for column in columns:
        if not column.file_unit and ANGLE_NAME.search(column.name) and not column.name.endswith("dot"):
            size = np.nanmax(abs(column.values), initial=0)
            if 7 < size <= 360:
                notes.append(
                    tr(
                        "{name} reaches {size:.3g}. If it is in degrees, give it the unit deg.",
                        name=shown(column.name),
                        size=size,
                    )
                )
    return notes


def _notes_on_gaps(run: Run, columns: Sequence[MeasuredColumn], indices: Sequence[int]) -> list[str]:
    grid, notes = run.table.grid, []
    has_text = np.zeros(len(run.rows), bool)
    for index in indices:
        has_text |= grid.words[run.rows, index] > 0
    if has_text.any():
        notes.append(on_lines(tr("Cells that are not numbers were taken as gaps"), grid.lines[run.rows[has_text]]))
    counts = {column.name: np.count_nonzero(np.isnan(column.values)) for column in columns}
    # Translators: This says how many gaps one column of the data has.
    if gaps := [
        tr("{count:,} in {column}", count=count, column=shown(name)) for name, count in counts.items() if count
    ]:
        notes.append(tr("There are gaps: {gaps}.", gaps=some_of(gaps)))
    return notes


def assembling(runs: Sequence[Run], options: Options, name: str, notes_on_file: Sequence[str]) -> Work[Recording]:
    """The recording of the run that the options choose."""
    titles = tuple(
        run.title or tr_context("a run of measurements", "Run {number}", number=index + 1)
        for index, run in enumerate(runs)
    )
    which = _first_real(runs) if options.run is None else _chosen(titles, options.run)
    run = runs[which]
    if run.fault:
        raise run.fault
    raw_times = times_of(run.table, run.time, run.rows)
    order = in_order(raw_times)
    yield 0.3
    measured = [column for column in run.columns if column is not run.time and not column.is_clock]
    if not measured:
        raise ValueError(tr("the table has a time but no other column of numbers; export the measured quantities too"))
    given = {column_meant(key, run.columns).place for key in options.units}
    if run.time and run.time.place in given and options.time_unit not in (None, run.time.unit):
        raise ValueError(tr("the time {name} is given two units; remove one", name=shown(run.time.name)))
    columns = []
    for column in measured:
        columns.append(_in_si(column, _values(run, column, order, raw_times), column.place in given))
        yield 0.3 + 0.6 * len(columns) / len(measured)
    if len(order.kept) < LEAST_ROWS:
        raise ValueError(
            tr("the run has fewer than two different times; choose another run, or another column as the time")
        )
    t, note_on_time = in_seconds(run.time, raw_times[order.kept], options)
    if not (np.isfinite(t).all() and (np.diff(t) > 0).all()):
        raise ValueError(tr("the times are too close together to tell apart in seconds; check the unit of the time"))
    notes = [note_on_time, *_notes_on_units(columns), *notes_on_file, *run.notes]
    if len(runs) > 1:
        notes.insert(
            0,
            tr(
                "The file has {count} runs, and this is number {number}, {title}.",
                count=len(runs),
                number=which + 1,
                title=shown(titles[which]),
            ),
        )
    if clocks := [shown(column.name) for column in run.columns if column.is_clock and column is not run.time]:
        notes.append(tr("Other columns of clock times were left out: {columns}.", columns=some_of(clocks)))
    notes += _notes_on_order(order, run.table.grid.lines[run.rows])
    notes += _notes_on_gaps(run, columns, [column.place for column in measured])
    return Recording(
        t,
        tuple(columns),
        name,
        tuple(notes),
        runs=titles,
        run=which + 1,
        time_column=run.time.name if run.time else "",
        time_columns=tuple(column.name for column in possible_times(run.columns)),
    )
