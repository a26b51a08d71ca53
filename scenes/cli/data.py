"""The subcommand that shows what is read in a file of measured data, and the flags of every command that reads one."""

import shlex
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

import numpy as np

from physics.model.doubts import doubt
from physics.model.names import shown
from physics.model.recording import Recording
from physics.reading.data import Ambiguous, read_data
from physics.translation import joined, tr
from scenes.cli.terminal import alternatives, print_message
from scenes.files.export import csv_header, csv_lines

ROWS_AT_ONCE = 10_000
READING_FLAGS = "--time", "--run", "--unit", "--time-unit", "--rate", "--decimal"


def add_data_options(parser: ArgumentParser, needs_file: bool = True) -> None:
    """Add the argument FILE, and the flags that say how to read it."""
    text = tr("measured data: CSV or other text, .xlsx, .xls or .zip")
    parser.add_argument("file", metavar="FILE", nargs=None if needs_file else "?", help=text)
    parser.add_argument("--time", metavar="COLUMN", help=tr("the column of the time, by its name or its number from 1"))
    parser.add_argument("--run", metavar="N", help=tr("which run, sheet or sensor, from 1; default: the first"))
    parser.add_argument(
        "--unit", action="append", default=[], metavar="COLUMN=UNIT", help=tr("e.g. angle=deg; repeatable")
    )
    parser.add_argument("--time-unit", metavar="UNIT", help=tr("e.g. ms, if the file does not say"))
    parser.add_argument("--rate", metavar="PER_SECOND", help=tr("for a file with frame numbers, or with no time"))
    parser.add_argument("--decimal", metavar="MARK", help=tr("point or comma, if numbers such as 1,250 leave it open"))


def _units(items: Sequence[str]) -> dict[str, str]:
    units: dict[str, str] = {}
    for item in items:
        column, _, unit = (text.strip() for text in item.rpartition("="))
        if not (column and unit):
            raise ValueError(tr("--unit {text} must look like COLUMN=UNIT, such as angle=deg", text=shown(item)))
        if units.get(column, unit) != unit:
            doubt(
                tr(
                    "--unit {text} has no effect: a later --unit gives it again",
                    text=shown(f"{column}={units[column]}"),
                )
            )
        units[column] = unit
    return units


def read_recording(options: Namespace) -> Recording:
    """The recording that FILE and its flags give. Its notes are printed to standard error by `print_notes`."""
    try:
        return read_data(
            options.file,
            time=options.time,
            run=options.run,
            units=_units(options.unit),
            time_unit=options.time_unit,
            rate=options.rate,
            decimal=options.decimal,
        )
    except Ambiguous as error:
        flag = "--" + error.option.replace("_", "-")
        examples = alternatives([f"{flag} {shlex.quote(choice)}" for choice in error.choices[:4]])
        advice = tr("Answer with a flag, such as {examples}", examples=examples)
        raise ValueError(error.question + " " + advice) from None


def print_notes(recording: Recording) -> None:
    """Say on standard error what was taken for the time, the units and the runs, and what was left out."""
    for note in recording.notes:
        print_message(note)
    if len(titles := recording.runs) > 1:
        # Translators: This is an item of a list of the numbers that can be given with --run.
        numbered = [
            tr("{number} for {title}", number=number, title=shown(title)) for number, title in enumerate(titles[:12], 1)
        ]
        choices = joined(", ", numbered) + (", …" if titles[12:] else ".")
        print_message(tr("Choose another run with --run N: {choices}", choices=choices))


def data(options: Namespace) -> None:
    """`precess data`: write the recording as CSV with one header row, in SI units, with the time first."""
    recording = read_recording(options)
    print_notes(recording)
    sys.stdout.write(csv_header([("t", "s"), *((column.name, column.unit) for column in recording.columns)]))
    columns = [recording.t, *(column.values for column in recording.columns)]
    for start in range(0, len(recording.t), ROWS_AT_ONCE):
        rows = np.column_stack([values[start : start + ROWS_AT_ONCE] for values in columns])
        sys.stdout.write(csv_lines(rows.tolist(), european=False))
