"""Reads a table that has a row for each student: a course site's table of pasted texts, or the marks."""

import csv
import io
from collections.abc import Iterator

from physics.reading.decoding import decode
from physics.translation import joined, tr

SUFFIXES = ".csv", ".tsv"
MAX_BYTES = 100_000_000  # A picture that one student has pasted must not make the whole table too large.
HAND_IN_COLUMN = "hand-in"  # The marks have this column. Their other cells quote students, and are not searched.
LABEL_CELLS = 3  # A course site says whose row it is in the first few cells.
LONGEST_LABEL = 60  # characters in one of those cells


def _label(number: int, row: list[str]) -> str:
    cells = [cell.strip() for cell in row[:LABEL_CELLS] if len(cell) <= LONGEST_LABEL]
    return joined(", ", [tr("row {number}", number=number), *filter(None, cells)])


def rows_in(contents: bytes) -> Iterator[tuple[str, list[str]]]:
    """Yield each row's label, and the cells that may hold its hand-in. The first row may be a header."""
    text = decode(contents)
    csv.field_size_limit(MAX_BYTES)
    delimiter = max(",;\t", key=text.partition("\n")[0].count)
    header: list[str] = []
    for number, row in enumerate(csv.reader(io.StringIO(text, newline=None), delimiter=delimiter), 1):
        header = header or row
        if HAND_IN_COLUMN in header:
            yield _label(number, row[:1]), row[header.index(HAND_IN_COLUMN) :][:1]
        else:
            yield _label(number, row), row
