"""Finds a text's delimiter, its columns of numbers and its decimal marks, from a sample of its lines."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...translation import tr
from .cells import EITHER, GROUPED, Kind, decimal_mark, read_cell
from .limits import MAX_COLUMNS, MAX_LINE_LENGTH, TOO_WIDE
from .options import NoTable

SPACES = " "  # as a delimiter, any run of white space
DELIMITERS = "\t", ";", ",", "|", SPACES  # Of two that do equally well, the earlier is taken.
NO_TABLE = tr(
    "the file holds no table of numbers; export the data with a column for the time and one for each quantity"
)
LINE_TOO_LONG = tr(
    "the file has a line of over {most:,} characters; export a table with one row for each time", most=MAX_LINE_LENGTH
)
COMMENT = re.compile(r"""\s*"?(?!#[A-Z/0]+[!?]?(?:[\s,;"]|$))(?:#+|%+|//|!)""")  # but not a spreadsheet's #N/A
SAMPLE_LINES = 60  # from the start, and as many again spread over the rest
SAMPLE_CHARACTERS = 15_000  # Long lines make the sample smaller.


class Dialect(NamedTuple):
    delimiter: str
    numeric: tuple[int, ...]  # the columns that usually hold numbers
    marks: tuple[str | None, ...]  # the decimal mark of each column, or None if nothing shows it

    def mark(self, column: int) -> str | None:
        """The last of the marks is the whole file's, which serves for any column beyond the sample."""
        return self.marks[min(column, len(self.marks) - 1)]


def split(line: str, delimiter: str) -> list[str]:
    """The cells of one line. A quotation mark that is never closed affects no other line."""
    if '"' not in line:
        return line.split(None if delimiter == SPACES else delimiter)
    line = " ".join(line.split()) if delimiter == SPACES else line
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))


def _sample(text: str) -> list[str]:
    """The first lines that have a digit, and others from all through the text."""
    lines = text[:MAX_LINE_LENGTH].split("\n", 3 * SAMPLE_LINES)
    if len(lines[0]) == MAX_LINE_LENGTH:
        raise NoTable(LINE_TOO_LONG)
    start = sum(len(line) + 1 for line in lines[:-1])
    first = [line for line in lines[:-1] if re.search(r"\d", line)]
    # Steps of the golden ratio spread the lines evenly, however soon the sample is cut short.
    places = (start + int((len(text) - start) * (index * 0.618034 % 1)) for index in range(SAMPLE_LINES))
    starts = dict.fromkeys(text.rfind("\n", max(place - MAX_LINE_LENGTH, 0), place) + 1 for place in places)
    later = [text[place : place + MAX_LINE_LENGTH // 5].partition("\n")[0] for place in starts if place >= start]
    return _cut_short(first[: 3 * SAMPLE_LINES - 2 * len(later)]) + _cut_short(later)


def _cut_short(lines: Iterable[str]) -> list[str]:
    kept: list[str] = []
    size = 0
    for line in lines:
        if not COMMENT.match(line) and (size < SAMPLE_CHARACTERS or len(kept) < 3):
            kept.append(line)
            size += len(line)
    return kept


def _rows_of_numbers(lines: Sequence[str], delimiter: str, least: int) -> tuple[float, list[list[str]]]:
    """The lines that this delimiter splits into at least so many numbers, and a score for how cleanly it does so."""
    score, rows = 0.0, []
    for line in lines:
        cells = split(line, delimiter)
        kinds = Counter(read_cell(cell).kind for cell in cells[: MAX_COLUMNS + 1])
        numbers, texts = kinds[Kind.NUMBER] + kinds[Kind.CLOCK], kinds[Kind.TEXT]
        if least == 1 and texts:
            continue
        # Prose also splits at spaces and commas, but into far more words than numbers.
        if numbers >= least and texts <= numbers + (1 if delimiter == SPACES else 6):
            score += 1 + numbers / (numbers + texts)
            rows.append(cells)
    return score, rows


def _marks(columns: Sequence[Sequence[str]], delimiter: str) -> tuple[str | None, ...]:
    """The decimal mark of each column, and then that of the file. A column that shows none follows the others."""
    shown = [{mark for cell in column if (mark := decimal_mark(cell))} for column in columns]
    in_file = set().union(*shown)
    if not in_file and delimiter != ";":
        # A point is the rule outside a European CSV, unless a column passes from numbers like 990 to those like 1.010.
        has_hundreds = (any(re.fullmatch(r"-?\d{3}", cell.strip()) for cell in column) for column in columns)
        has_groups = [any(GROUPED.fullmatch(cell.strip()) for cell in column) for column in columns]
        has_commas = any("," in cell and GROUPED.fullmatch(cell.strip()) for column in columns for cell in column)
        if not has_commas and not any(a and b for a, b in zip(has_hundreds, has_groups, strict=True)):
            in_file = {"."}
    return tuple(
        EITHER if len(marks) > 1 else next(iter(marks), None) for marks in (*(own or in_file for own in shown), in_file)
    )


def _refuse_lost_points(columns: Sequence[Sequence[str]]) -> None:
    """A spreadsheet that expects decimal commas takes 1.399300 for a whole number, and saves it as 1.399.300."""
    for column in columns:
        cells = [cell.strip('" ') for cell in column]
        spoilt = [cell for cell in cells if re.fullmatch(r"-?\d{1,3}(\.\d{3}){2,}", cell)]
        sound = [cell for cell in cells if re.fullmatch(r"-?0\.\d+", cell)]
        if len(spoilt) >= 3 and len(sound) >= 3:
            raise ValueError(
                tr(
                    "a column has both {spoilt} and {sound}, "
                    "so a spreadsheet seems to have taken some decimal points for thousands separators; "
                    "open the instrument's own file instead",
                    spoilt=spoilt[0],
                    sound=sound[0],
                )
            )


def find_dialect(text: str, decimal: str | None) -> Dialect:
    """The dialect of a text, or a `NoTable` error. `decimal` is the decimal mark, if the user has given it."""
    lines = _sample(text)
    tried = {mark: _rows_of_numbers(lines, mark, 2) for mark in DELIMITERS}
    delimiter = max(tried, key=lambda mark: tried[mark][0])
    if len(rows := tried[delimiter][1]) < 2 or len(rows) < len(lines) / 4:
        # There may be only one column of numbers, or the others may be nearly all gaps.
        alone = {mark: _rows_of_numbers(lines, mark, 1)[1] for mark in DELIMITERS}
        best = max(alone, key=lambda mark: len(alone[mark]))
        if len(alone[best]) > len(rows):
            delimiter, rows = best, alone[best]
    if len(rows) < 2:
        raise NoTable(NO_TABLE)
    if (width := max(map(len, rows))) > MAX_COLUMNS:
        raise ValueError(TOO_WIDE)
    columns = [[row[index] for row in rows if index < len(row)] for index in range(width)]
    kinds = [Counter(read_cell(cell).kind for cell in column) for column in columns]
    numbers = [count[Kind.NUMBER] + count[Kind.CLOCK] for count in kinds]
    numeric = [index for index in range(width) if numbers[index] > kinds[index][Kind.TEXT]]
    if not numeric:
        raise NoTable(NO_TABLE)
    _refuse_lost_points(columns)
    usual = tuple(index for index in numeric if 4 * numbers[index] >= max(numbers)) or tuple(numeric)
    return Dialect(delimiter, usual, (decimal,) if decimal else _marks(columns, delimiter))
