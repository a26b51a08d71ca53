"""Finds the hand-ins in files, folders and archives. Students made them, so nothing is trusted and all is bounded.

An archive is read in memory and never unpacked, so the names in it are only ever text.
"""

import io
import os
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from physics.translation import tr
from scenes.files.homework import class_table
from scenes.files.homework.hand_in import HandIn, ascii_in, blocks_in, unpacked

MAX_FILES = 10_000
MAX_BYTES = 5_000_000  # of one file, and of all the files in an archive that a student has made
MAX_IN_STUDENTS_ARCHIVE = 50  # files
# A file that the lecturer names may be a course site's table of pasted texts. Any other is one student's.
MAX_IN_NAMED_FILE = 2000  # hand-ins
MAX_IN_STUDENTS_FILE = 5
MAX_NAMED = 20  # More files of one type come from a pattern such as *.zip, so each of them is one student's.
ZIP = b"PK\x03\x04"
# Programs add these files. A dot alone is no sign of one, since it stands for the first name of a student who has none.
_NOT_FROM_USER = re.compile(r"(^|/)(__MACOSX/|\._|~\$|\.[a-z]+/|(\.DS_Store|Thumbs\.db|desktop\.ini)$)")
_ATTACHMENT = re.compile(r"(.*_attempt_[\d-]+)_")  # Blackboard puts a receipt named like this beside a student's file.
_ARCHIVE_ERRORS = zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, OverflowError

# Translators: In these messages, "it" is a file, whose name stands before them.
NO_HAND_IN = tr("it holds no hand-in; the student should send the file or the text that “Hand in” gives")
TOO_LARGE = tr("it is over 5 MB, which is too large for a hand-in")
TABLE_TOO_LARGE = tr("it is over 100 MB, which is too large for a table of hand-ins; split it")
BROKEN_ARCHIVE = tr("the archive is damaged, locked or compressed in an unusual way; unpack it, and give the folder")


class Received(NamedTuple):
    """A hand-in, or the reason why a file gave none."""

    place: str  # This is the file's path, followed by any path within an archive.
    work: HandIn | None = None
    fault: str = ""


def _bounded(contents: bytes, most: int) -> bytes:
    if len(contents) > most:
        raise ValueError(TOO_LARGE if most <= MAX_BYTES else TABLE_TOO_LARGE)
    return contents


def _name_of(member: zipfile.ZipInfo) -> str:
    """Return a file's path in an archive. Many programs write it in UTF-8 without saying so."""
    with suppress(UnicodeError):
        return member.filename.encode("cp437").decode()
    return member.filename


def _members(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    return [one for one in archive.infolist() if not (one.is_dir() or _NOT_FROM_USER.search(one.filename))]


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, most: int = MAX_BYTES) -> bytes:
    # The other methods inflate a whole piece at once, however large it becomes.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError(BROKEN_ARCHIVE)
    try:
        with archive.open(member) as file:
            contents = file.read(most + 1)
    except _ARCHIVE_ERRORS:
        raise ValueError(BROKEN_ARCHIVE) from None
    return _bounded(contents, most)


def _opened(source: Path | IO[bytes]) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(source)
    except _ARCHIVE_ERRORS:
        raise ValueError(BROKEN_ARCHIVE) from None


def _blocks(contents: bytes) -> list[str]:
    """Return the blocks in one student's file. It may be an archive, as a document from a word processor is."""
    if not contents.startswith(ZIP):
        return blocks_in(ascii_in(contents))
    blocks, left = [], MAX_BYTES
    with _opened(io.BytesIO(contents)) as archive:
        if len(members := _members(archive)) > MAX_IN_STUDENTS_ARCHIVE:
            raise ValueError(tr("it is an archive of many files; if it is the course site's, give it by its own name"))
        for member in members:
            part = _read_member(archive, member, left)
            left -= len(part)
            blocks += blocks_in(ascii_in(part))
    return blocks


def _in_file(place: str, read: Callable[[], bytes], most: int) -> Iterator[Received]:
    try:
        blocks = _blocks(read())
        if not blocks:
            raise ValueError(NO_HAND_IN)
        if len(blocks) > most:
            raise ValueError(
                tr("it holds over {most} hand-ins; if it has the whole class, give it by its own name", most=most)
            )
    except ValueError as error:
        yield Received(place, fault=str(error))
        return
    for number, block in enumerate(blocks, 1):
        own_place = tr("{file} (hand-in {number})", file=place, number=number) if len(blocks) > 1 else place
        try:
            yield Received(own_place, unpacked(block))
        except ValueError as error:
            yield Received(own_place, fault=str(error))


def _read_file(path: Path, most: int = MAX_BYTES) -> bytes:
    try:
        if not path.is_file():  # Opening a pipe or a device could wait for ever.
            raise ValueError(tr("it is not an ordinary file"))
        with path.open("rb") as file:
            return _bounded(file.read(most + 1), most)
    except OSError as error:
        raise ValueError(tr("it cannot be read: {reason}", reason=error.strerror)) from None


def _refuse_too_many(count: int, path: Path) -> None:
    if count > MAX_FILES:
        raise ValueError(
            tr(
                "{path} has over {most:,} files; give only the folder or the archive with the hand-ins",
                path=path,
                most=MAX_FILES,
            )
        )


def _in_course_archive(path: Path) -> Iterator[Received]:
    try:
        archive = _opened(path)
    except ValueError as error:
        yield Received(str(path), fault=str(error))
        return
    with archive:
        members = _members(archive)
        _refuse_too_many(len(members), path)
        for member in sorted(members, key=_name_of):
            read = partial(_read_member, archive, member)
            yield from _in_file(f"{path}/{_name_of(member)}", read, MAX_IN_STUDENTS_FILE)


def _in_class_table(path: Path) -> Iterator[Received]:
    """Read each row by itself, so that what one student has pasted cannot spoil another's."""
    try:
        rows = list(class_table.rows_in(_read_file(path, class_table.MAX_BYTES)))
        if len(rows) > MAX_FILES:
            raise ValueError(tr("it has over {most:,} rows; keep only those with hand-ins", most=MAX_FILES))
    except ValueError as error:
        yield Received(str(path), fault=str(error))
        return
    for index, (label, cells) in enumerate(rows):
        if text := "\n".join(cells).strip():
            read = partial(_bounded, text.encode(errors="replace"), MAX_BYTES)
            received = _in_file(f"{path} (" + label + ")", read, MAX_IN_STUDENTS_FILE)
            yield from (one for one in received if index or one.fault != NO_HAND_IN)  # A header holds none.


def _in_folder(folder: Path, skipped: Collection[str]) -> Iterator[Received]:
    paths: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not _NOT_FROM_USER.search(f"{name}/")]
        paths += [Path(parent, name) for name in names if not _NOT_FROM_USER.search(name)]
        _refuse_too_many(len(paths), folder)
    for path in sorted(paths):
        if os.path.realpath(path) not in skipped:
            yield from _in_file(str(path), partial(_read_file, path), MAX_IN_STUDENTS_FILE)


def _in_places(paths: Sequence[Path], skipped: Collection[str]) -> Iterator[Received]:
    counts = Counter(path.suffix.lower() for path in paths)
    for path in paths:
        suffix = path.suffix.lower()
        if path.is_dir():
            yield from _in_folder(path, skipped)
        elif os.path.realpath(path) in skipped:
            continue
        elif counts[suffix] > MAX_NAMED or not path.is_file():
            yield from _in_file(str(path), partial(_read_file, path), MAX_IN_STUDENTS_FILE)
        elif suffix == ".zip":
            yield from _in_course_archive(path)
        elif suffix in class_table.SUFFIXES:
            yield from _in_class_table(path)
        else:
            yield from _in_file(str(path), partial(_read_file, path), MAX_IN_NAMED_FILE)


def _receipts(received: Iterable[Received]) -> set[str]:
    return {f"{found[1]}.txt" for one in received if (found := _ATTACHMENT.match(one.place))}


def collect(paths: Sequence[Path], own_files: Sequence[Path] = ()) -> list[Received]:
    """Return every hand-in and every fault in these places. The `own_files`, such as the sheet, are passed over."""
    received = list(_in_places(paths, {os.path.realpath(path) for path in own_files}))
    receipts = _receipts(received)
    return [one for one in received if not (one.fault == NO_HAND_IN and one.place in receipts)]
