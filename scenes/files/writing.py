"""Writes files whole or not at all.

Beside a data file goes its sidecar, which is the scenario that reproduces it. A sidecar's first two lines say that
Precess wrote it, and for which data file.
"""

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
from physics.translation import tr

HEADING = "# Written by `precess run --out`, which may replace it. Run this file to get the same data again.\n"
DATA_LINE = "# The data is in "  # the start of the second line, which ends in the data file's name
_FIXES = {
    errno.ENOSPC: tr("free some space, or choose another disk"),
    errno.EDQUOT: tr("free some space, or choose another disk"),
    errno.EFBIG: tr("ask for fewer rows"),
    errno.EACCES: tr("close it if another program has it open, or choose a place that you can write to"),
    errno.ENOENT: tr("make its folder first"),
}


def is_same(path: Path, other: Path | None) -> bool:
    """Whether both paths exist and lead to the same file."""
    return other is not None and os.path.exists(path) and os.path.exists(other) and path.samefile(other)


def _temporary_name(target: Path) -> Path:
    return target.with_name(f".precess-{secrets.token_hex(6)}.tmp")


@contextmanager
def _explaining_errors(path: Path) -> Iterator[None]:
    """Turn an OSError in the block into a message that names the path and suggests a fix."""
    try:
        yield
    except OSError as error:
        fix = _FIXES.get(error.errno or 0, tr("choose a file in a folder that you can write to"))
        raise ValueError(
            tr("cannot write {path}: {reason}; {fix}", path=path, reason=error.strerror, fix=fix)
        ) from None


@contextmanager
def _draft(path: Path) -> Iterator[tuple[BinaryIO, Path]]:
    """Yield a temporary file beside the path's real target, and that target. The file is removed unless it is moved."""
    target = Path(os.path.realpath(path))
    with _explaining_errors(path):
        if target.exists():
            if not (target.is_file() and os.access(target, os.W_OK)):
                raise OSError(0, tr("it is read-only or not a file"))
            target.open("ab").close()  # on Windows this fails at once if Excel has the file open
        temporary = _temporary_name(target)
        try:
            with temporary.open("xb") as file:
                if target.exists():
                    temporary.chmod(target.stat().st_mode)
                yield file, target
        finally:
            temporary.unlink(missing_ok=True)


def _flush_and_close(file: BinaryIO) -> Path:
    file.flush()
    os.fsync(file.fileno())
    file.close()
    return Path(file.name)


@contextmanager
def atomic(path: Path) -> Iterator[BinaryIO]:
    """Yield a file that replaces the one at the path, but only if the block completes."""
    with _draft(path) as (file, target):
        yield file
        _flush_and_close(file).replace(target)


@contextmanager
def with_scenario(path: Path, scenario: str, source: Path | None) -> Iterator[BinaryIO]:
    """Like `atomic`, but the scenario is written beside the data. Either both files are replaced, or neither is."""
    content = f"{HEADING}{DATA_LINE}{json.dumps(path.name)}\n{scenario}".encode()
    with ExitStack() as stack:
        file, target = stack.enter_context(_draft(path))
        sidecar_path = _choose_sidecar(path, content, source)
        sidecar, sidecar_target = stack.enter_context(_draft(sidecar_path))
        sidecar.write(content)
        new_sidecar = _flush_and_close(sidecar)
        with _explaining_errors(path):
            yield file
            data = _flush_and_close(file)
        old_sidecar = _temporary_name(sidecar_target)
        try:
            with _explaining_errors(sidecar_path):
                with suppress(FileNotFoundError):
                    sidecar_target.replace(old_sidecar)
                new_sidecar.replace(sidecar_target)
            with _explaining_errors(path):
                data.replace(target)
        finally:
            # If the data's temporary file is still there, it was not moved, so the sidecar's move is undone.
            if data.exists() and old_sidecar.exists():
                old_sidecar.replace(sidecar_target)
            elif data.exists() and not new_sidecar.exists():
                sidecar_target.unlink()
            old_sidecar.unlink(missing_ok=True)


def _sidecar_names(data: Path) -> Iterator[Path]:
    """The names that a data file's sidecar may have, the preferred one first."""
    stem = data.stem if re.fullmatch(r"\.[A-Za-z]\w*", data.suffix) else data.name  # spin0.5 has no extension
    names = [f"{stem}.toml", f"{stem}.run.toml", f"{data.name}.toml", *(f"{stem}.run{n}.toml" for n in range(2, 10))]
    return (data.with_name(name) for name in dict.fromkeys(names) if name.casefold() != data.name.casefold())


def _data_file_of(sidecar: Path) -> Path | None:
    """The data file that a sidecar was written for, or None if Precess did not write the sidecar."""
    try:
        with sidecar.open(encoding="utf-8") as file:
            heading, second = file.readline(len(HEADING)), file.readline(2000)
        name = json.loads(second.removeprefix(DATA_LINE)) if second.startswith(DATA_LINE) else f"{sidecar.stem}.csv"
        return sidecar.with_name(name) if heading == HEADING else None
    except (OSError, ValueError, TypeError):
        return None


def _choose_sidecar(data: Path, content: bytes, source: Path | None) -> Path:
    """A free name for the sidecar. It never replaces a user's own file, the input, or another data file's sidecar."""
    for candidate in _sidecar_names(data):
        owner = _data_file_of(candidate)
        free = not candidate.exists() or (owner and (not owner.exists() or is_same(owner, data)))
        if free and not (is_same(candidate, source) and candidate.read_bytes() != content):
            warn_of_stale(data, fresh=candidate)
            return candidate
    raise ValueError(tr("every name for the scenario beside {data} is taken; choose another name", data=data))


def warn_of_stale(data: Path, fresh: Path | None = None) -> None:
    """Warn of each sidecar that was written for what the data file held before. `fresh` is the new sidecar, if any."""
    for sidecar in _sidecar_names(data):
        if sidecar != fresh and is_same(data, _data_file_of(sidecar)):
            if fresh:
                doubt(
                    tr(
                        "{sidecar} is kept, but was written for the old {data}; "
                        "the scenario that reproduces {data} is {fresh}",
                        sidecar=sidecar,
                        data=data,
                        fresh=fresh,
                    )
                )
            else:
                doubt(tr("{sidecar} is kept, but was written for the old {data}", sidecar=sidecar, data=data))
