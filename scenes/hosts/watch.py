"""Notices that a file has been saved again."""

import asyncio
from collections.abc import Callable
from pathlib import Path

POLL_INTERVAL = 0.25  # s


def stamp(path: Path) -> tuple[int, int, int] | None:
    """Return numbers that change whenever the file is saved, or None if it is missing."""
    try:
        status = path.stat()
    except OSError:  # Some editors remove a file before they write it.
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


async def watch(path: Path, known: object, changed: Callable[[], None]) -> None:
    """Call `changed` whenever the file's stamp moves on from `known`.

    A change counts only once it has stood for one interval, so that the file has been written completely.
    """
    last = known
    while True:
        await asyncio.sleep(POLL_INTERVAL)
        now = stamp(path)
        if now and now == last and now != known:
            known = now
            changed()
        last = now
