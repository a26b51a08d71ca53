"""Files that are written whole or not at all, and where the scenario goes that reproduces a data file."""

import errno
import json
import os
import re
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from physics.model.doubts import doubt

HEADING = "# Written by `precess run --out`, which may replace it. Run this file to get the same data again.\n"
OWNER = "# The data is in "
_FIXES = {
    errno.ENOSPC: "free some space, or choose another disk",
    errno.EDQUOT: "free some space, or choose another disk",
    errno.EFBIG: "ask for fewer rows",
    errno.EACCES: "close it if another program has it open, or choose a place that you can write to",
    errno.ENOENT: "make its folder first",
}


def is_same(path: Path, other: Path | None) -> bool:
    return other is not None and os.path.exists(path) and os.path.exists(other) and path.samefile(other)


def _scratch(target: Path) -> Path:
    return target.with_name(f".precess-{secrets.token_hex(6)}.tmp")


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        fix = _FIXES.get(error.errno or 0, "choose a file in a folder that you can write to")
        raise ValueError(f"cannot write {path}: {error.strerror}; {fix}") from None


@contextmanager
def _draft(path: Path) -> Iterator[tuple[BinaryIO, Path]]:
    """A temporary file beside the path's real place, and that place. It is removed unless it has been moved."""
    target = Path(os.path.realpath(path))
    with _writing(path):
        if target.exists():
            if not (target.is_file() and os.access(target, os.W_OK)):
                raise OSError(0, "it is read-only or not a file")
            target.open("ab").close()  # on Windows, this tells now that Excel has it open
        temporary = _scratch(target)
        try:
            with temporary.open("xb") as file:
                if target.exists():
                    temporary.chmod(target.stat().st_mode)
                yield file, target
        finally:
            temporary.unlink(missing_ok=True)


def _finish(file: BinaryIO) -> Path:
    file.flush()
    os.fsync(file.fileno())
    file.close()
    return Path(file.name)


@contextmanager
def atomic(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the path's place only if the block completes."""
    with _draft(path) as (file, target):
        yield file
        _finish(file).replace(target)


@contextmanager
def with_scenario(path: Path, scenario: str, source: Path | None) -> Iterator[BinaryIO]:
    """As `atomic`, with the scenario beside the data. Both take their places, or neither does."""
    content = f"{HEADING}{OWNER}{json.dumps(path.name)}\n{scenario}".encode()
    with ExitStack() as stack:
        file, target = stack.enter_context(_draft(path))
        beside = _sidecar(path, content, source)
        note, note_target = stack.enter_context(_draft(beside))
        note.write(content)
        new_note = _finish(note)
        with _writing(path):
            yield file
            data = _finish(file)
        old_note = _scratch(note_target)
        try:
            with _writing(beside):
                with suppress(FileNotFoundError):
                    note_target.replace(old_note)
                new_note.replace(note_target)
            with _writing(path):
                data.replace(target)
        finally:
            if data.exists() and old_note.exists():
                old_note.replace(note_target)
            elif data.exists() and not new_note.exists():
                note_target.unlink()
            old_note.unlink(missing_ok=True)


def _sidecar_names(data: Path) -> Iterator[Path]:
    stem = data.stem if re.fullmatch(r"\.[A-Za-z]\w*", data.suffix) else data.name  # spin0.5 has no extension
    names = [f"{stem}.toml", f"{stem}.run.toml", f"{data.name}.toml", *(f"{stem}.run{n}.toml" for n in range(2, 10))]
    return (data.with_name(name) for name in dict.fromkeys(names) if name.casefold() != data.name.casefold())


def _owner(sidecar: Path) -> Path | None:
    """The data file that a scenario was written for, or None if it is not one of ours."""
    try:
        with sidecar.open(encoding="utf-8") as file:
            heading, second = file.readline(len(HEADING)), file.readline(2000)
        name = json.loads(second.removeprefix(OWNER)) if second.startswith(OWNER) else f"{sidecar.stem}.csv"
        return sidecar.with_name(name) if heading == HEADING else None
    except (OSError, ValueError, TypeError):
        return None


def _sidecar(data: Path, content: bytes, source: Path | None) -> Path:
    """It never takes the place of a person's file, of the input, or of another data file's scenario."""
    for candidate in _sidecar_names(data):
        owner = _owner(candidate)
        free = not candidate.exists() or (owner and (not owner.exists() or is_same(owner, data)))
        if free and not (is_same(candidate, source) and candidate.read_bytes() != content):
            warn_of_stale(data, fresh=candidate)
            return candidate
    raise ValueError(f"every name for the scenario beside {data} is taken; choose another name")


def warn_of_stale(data: Path, fresh: Path | None = None) -> None:
    """Name the scenarios that were written for what this file held before."""
    for sidecar in _sidecar_names(data):
        if sidecar != fresh and is_same(data, _owner(sidecar)):
            now = f"; the scenario that reproduces {data} is {fresh}" if fresh else ""
            doubt(f"{sidecar} is kept, but was written for the old {data}{now}")
