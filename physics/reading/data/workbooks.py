"""Turns the sheets of an Excel workbook into text with tabs. Each library is imported only when its format appears."""

import datetime
import io
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from ...numerics.work import Work, part
from ...translation import tr
from .cells import GROUPED
from .limits import MAX_BYTES, MAX_CELLS, MAX_COLUMNS, MAX_LINES, TOO_LARGE, TOO_LONG, TOO_MANY_CELLS, TOO_WIDE
from .options import DAMAGED

MAX_PART = 20_000_000  # bytes in a part other than a sheet, such as the styles, which openpyxl parses in one go
CELLS_AT_ONCE = 500


@contextmanager
def _reading_foreign_file() -> Iterator[None]:
    """The libraries raise errors of any kind for a damaged file, and warn of features that have no bearing on data."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except MemoryError:
        raise ValueError(TOO_LARGE) from None
    except Exception as error:
        raise ValueError(DAMAGED) from error


def _cell_text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, float):
        text = repr(value).removesuffix(".0")
        return text + "e0" if GROUPED.fullmatch(text) else text  # The exponent shows that the point is a decimal one.
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(value.total_seconds(), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:09.6f}"
    return " ".join(str(value).split())


class _Writer:
    """Writes the sheets of one workbook as text, and holds them together to the limits."""

    def __init__(self) -> None:
        self._lines = self._cells = self._characters = 0

    def writing(self, rows: Iterable[Sequence[object]], expected: int) -> Work[str]:
        """The text of a sheet that has about `expected` rows. Every line gets the same number of cells."""
        lines: list[str] = []
        remaining, width, next_pause = iter(rows), 0, self._cells
        while True:
            with _reading_foreign_file():
                row = next(remaining, None)
            if row is None:
                break
            lines.append("\t".join(map(_cell_text, row)).rstrip("\t"))
            width = max(width, lines[-1].count("\t") + 1)
            self._count(len(row) + 1, len(lines[-1]))
            if width > MAX_COLUMNS:
                raise ValueError(TOO_WIDE)
            if self._cells > next_pause:
                next_pause = self._cells + CELLS_AT_ONCE
                yield min(len(lines) / (expected + 1), 1.0)
        if width * sum(map(bool, lines)) > MAX_CELLS:
            raise ValueError(TOO_MANY_CELLS)
        return "\n".join(line and line + "\t" * (width - 1 - line.count("\t")) for line in lines)

    def _count(self, cells: int, characters: int) -> None:
        self._lines, self._cells, self._characters = self._lines + 1, self._cells + cells, self._characters + characters
        if self._lines > MAX_LINES:
            raise ValueError(TOO_LONG)
        if self._cells > MAX_CELLS:
            raise ValueError(TOO_MANY_CELLS)
        if self._characters > MAX_BYTES:  # Many cells can share one long text.
            raise ValueError(TOO_LARGE)


def reading_xlsx(files: dict[str, bytes]) -> Work[dict[str, str]]:
    """The text of each sheet, keyed by its name, from the unzipped parts of an .xlsx. Formulas give their values."""
    # The library gets an archive that is not compressed, so it cannot be led to inflate more than has been checked.
    packed, most_rows = io.BytesIO(), 0
    with zipfile.ZipFile(packed, "w") as archive:
        while files:
            name, contents = files.popitem()
            if len(contents) > MAX_PART and not name.startswith(("xl/worksheets/", "xl/media/", "xl/calcChain")):
                raise ValueError(
                    tr("the workbook holds too much besides its numbers; save the sheet with the data as CSV")
                )
            if name.startswith("xl/worksheets/"):
                most_rows = max(most_rows, contents.count(b"</row>"))
                if b"dimension " not in contents[:10_000]:  # The library would parse the whole sheet to find its size.
                    contents = contents.replace(b"<sheetData>", b'<dimension ref="A1"/><sheetData>', 1)
            archive.writestr(name, contents)
            yield 0.0
    if most_rows > MAX_LINES:
        raise ValueError(TOO_LONG)
    import openpyxl

    yield 0.0
    with _reading_foreign_file():
        sheets: list[Any] = openpyxl.load_workbook(packed, read_only=True, data_only=True, keep_links=False).worksheets
    writer, texts = _Writer(), {}
    for index, sheet in enumerate(sheets):
        sheet.reset_dimensions()  # Some programs state them wrongly, and rows would be lost.
        work = writer.writing(sheet.iter_rows(values_only=True), most_rows)
        texts[sheet.title] = yield from part(work, index / len(sheets), (index + 1) / len(sheets))
    return texts


def reading_xls(contents: bytes) -> Work[dict[str, str]]:
    """The text of each sheet of an .xls, keyed by its name."""
    import xlrd

    def value(kind: int, raw: Any) -> object:
        if kind == xlrd.XL_CELL_DATE:
            return xlrd.xldate_as_datetime(raw, book.datemode) if raw >= 1 else datetime.timedelta(days=raw)
        if kind == xlrd.XL_CELL_BOOLEAN:
            return bool(raw)
        return "#N/A" if kind == xlrd.XL_CELL_ERROR else raw

    yield 0.0
    with _reading_foreign_file():
        book = xlrd.open_workbook(file_contents=contents, on_demand=True, ragged_rows=True, logfile=io.StringIO())
    writer, texts = _Writer(), {}
    for index in range(book.nsheets):
        with _reading_foreign_file():
            sheet = book.sheet_by_index(index)
        rows = (list(map(value, sheet.row_types(row), sheet.row_values(row))) for row in range(sheet.nrows))
        work = writer.writing(rows, sheet.nrows)
        texts[sheet.name] = yield from part(work, index / book.nsheets, (index + 1) / book.nsheets)
        book.unload_sheet(index)
    return texts
