"""Noticing that a file has been saved again."""

import asyncio
from collections.abc import Callable
from pathlib import Path

EVERY = 0.25  # s


def stamp(path: Path) -> tuple[int, int, int] | None:
    try:
        status = path.stat()
    except OSError:  # some editors remove a file before they write it
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


async def watch(path: Path, known: object, changed: Callable[[], None]) -> None:
    """`known` is its stamp as it was read. A change counts once it has stood for a moment, so that it is whole."""
    last = known
    while True:
        await asyncio.sleep(EVERY)
        if (now := stamp(path)) and now == last != known:
            known = now
            changed()
        last = now
