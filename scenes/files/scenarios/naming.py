"""Tells the name of a file from the name of a system or a lesson."""

from pathlib import Path

from physics.model.names import spelling
from scenes.systems.catalogue import SCENES, names, sheets


def file_named(source: str) -> Path | None:
    """The file that a user means by this text, or None if it is the name of a system or a lesson.

    A name such as `top` always means the built-in system. A name from the course gives way to a file of that name.
    So does the name of a sheet, which otherwise means the sheet's own file.
    """
    if not source or source.strip().lower() in SCENES:
        return None
    path = Path(source)
    if not path.is_file() and (sheet := spelling(source, sheets())):
        return sheets()[sheet]
    if path.suffix or path.is_file() or (path.exists() and not spelling(source, names())):
        return path
    return None
