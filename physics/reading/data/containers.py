"""Unpacks a file into sheets of text, or says what it is if it is no table."""

import io
import re
import zipfile
import zlib
from pathlib import PurePosixPath
from typing import NamedTuple

from ...model.names import shown
from ...numerics.work import Work, part
from ...translation import tr
from ..decoding import decode
from . import workbooks
from .kinds import HEAD, OLD_EXCEL, SCENARIO, TABLE_SUFFIXES, ZIP, with_unix_line_ends
from .limits import MAX_BYTES, MAX_LINES, MAX_RUNS, TOO_LARGE, TOO_LONG, TOO_MANY_RUNS
from .notes import some_of
from .options import DAMAGED, NoTable

NOT_A_TABLE = tr("the file is not a table of numbers; export the data as CSV or as an Excel workbook")
NOT_TEXT = tr(
    "the file is not a table of numbers, or its text is in an unusual encoding; save the data as CSV in UTF-8"
)

_OTHER_KINDS = {
    rb"%PDF": tr("the file is a PDF document, not a table; export the data as CSV or as an Excel workbook"),
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP": tr("the file is a picture, not a table; export the data as CSV"),
    rb"....ftyp|RIFF....AVI|\x1aE\xdf\xa3": (
        tr(
            "the file is a video or a photograph, not a table; "
            "track the motion in a program such as Tracker, and export its table"
        )
    ),
    rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a|\xfd7zXZ": tr(
        "the file is an archive, but not a .zip; unpack it and open its table"
    ),
}
_NOT_MEASUREMENTS = re.compile(r"(.*/)?(meta/|__MACOSX/|\.)|Metadata (Device|Time)$")  # phyphox's and macOS's extras


class Sheet(NamedTuple):
    """A text file, a sheet of a workbook, or a file in an archive."""

    name: str  # It is "" for a text file.
    text: str  # with Unix line ends


def unpacking(contents: bytes | str) -> Work[tuple[list[Sheet], list[str]]]:
    """The sheets of a file, and notes on the parts of it that are left out."""
    if len(contents) > MAX_BYTES:
        raise ValueError(TOO_LARGE)
    if isinstance(contents, str) or not contents.startswith((*ZIP, OLD_EXCEL)):
        return [Sheet("", _text_of(contents))], []
    notes: list[str] = []
    if contents.startswith(OLD_EXCEL):
        texts = yield from workbooks.reading_xls(contents)
    else:
        files = yield from part(_unzipping(contents), 0.0, 0.1)
        if "xl/workbook.xml" in files:
            texts = yield from part(workbooks.reading_xlsx(files), 0.1, 1.0)
        else:
            texts, notes = yield from part(_reading_archive(files), 0.1, 1.0)
    sheets = [Sheet(name, text) for name, text in texts.items() if not _NOT_MEASUREMENTS.match(name)]
    if sum(sheet.text.count("\n") for sheet in sheets) > MAX_LINES:
        raise ValueError(TOO_LONG)
    return sheets, notes


def _text_of(contents: bytes | str) -> str:
    if isinstance(contents, bytes):
        for start, message in _OTHER_KINDS.items():
            if re.match(start, contents, re.DOTALL):
                raise NoTable(message)
        if contents.count(b"\n") > MAX_LINES:
            raise ValueError(TOO_LONG)
        # Random bytes are slow to rule out as text in every encoding, but their control codes give them away.
        if len(re.findall(rb"[\x05-\x08\x0e-\x19]", contents[:HEAD])) > 0.02 * len(contents[:HEAD]) + 1:
            raise NoTable(NOT_A_TABLE)
        try:
            contents = decode(contents)
        except ValueError:
            raise NoTable(NOT_TEXT) from None
    text = with_unix_line_ends(contents)
    if not text or text.isspace():
        raise NoTable(tr("the file is empty; export the data again"))
    if text.count("\0", 0, HEAD) > 0.1 * len(text[:HEAD]):  # A logger that loses power can leave a few.
        raise NoTable(NOT_A_TABLE)
    if SCENARIO.search(text[:HEAD]):
        raise NoTable(tr("the file is a scenario, not measured data; give the table that your instrument exported"))
    if text.count("\n") > MAX_LINES:
        raise ValueError(TOO_LONG)
    return text.replace("\0", "")


def _unzipping(contents: bytes) -> Work[dict[str, bytes]]:
    """The files of a .zip. Each is inflated in small pieces, and never beyond the size that it states."""
    files = {}
    try:
        with zipfile.ZipFile(io.BytesIO(contents)) as archive:
            members = [member for member in archive.infolist() if not member.is_dir()]
            if len(members) > MAX_RUNS:
                raise ValueError(TOO_MANY_RUNS)
            if (total := sum(member.file_size for member in members)) > MAX_BYTES:
                raise ValueError(TOO_LARGE)
            # The other methods inflate a whole piece at once, however large it becomes.
            if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
                raise ValueError(tr("the archive is compressed in an unusual way; unpack it and open its table"))
            done = 0
            for member in members:
                pieces = []
                with archive.open(member) as file:
                    while piece := file.read(500_000):
                        pieces.append(piece)
                        done += len(piece)
                        yield done / total
                files[member.filename.replace("\\", "/")] = b"".join(pieces)
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, UnicodeError):
        raise ValueError(DAMAGED) from None
    return files


def _reading_archive(files: dict[str, bytes]) -> Work[tuple[dict[str, str], list[str]]]:
    """The text of each table in an archive, keyed by its file's name, and notes on the other files."""
    if "content.xml" in files or "[Content_Types].xml" in files:
        raise NoTable(tr("the file is a document, but not an .xlsx workbook; save its table as .xlsx or as CSV"))
    texts, others = {}, []
    for index, (name, contents) in enumerate(files.items()):
        yield index / len(files)
        path = PurePosixPath(name)
        if _NOT_MEASUREMENTS.match(name):
            continue
        try:
            if path.suffix.lower() not in (*TABLE_SUFFIXES, ".txt"):
                raise NoTable(NOT_A_TABLE)
            texts[name if path.stem in texts else path.stem] = _text_of(contents)
        except NoTable:
            others.append(shown(name))
    if not texts:
        raise NoTable(tr("the archive holds no table in CSV or text; unpack it and open the file that has the data"))
    return texts, [tr("These files of the archive were left out: {files}.", files=some_of(others))] if others else []
