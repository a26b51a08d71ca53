"""Reads the course's typed systems. Each is derived once, when it is first asked for."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

from ..course import FILES, without_lesson
from ..model import System
from ..translation import from_file
from ..typed import Typed, kind_of
from . import toml

_TITLE_LINE = re.compile(r'^title = "(.*)"$', re.MULTILINE)

_derived: dict[str, type[Typed]] = {}  # The class of each system that has been derived, keyed by its name.


def text(name: str) -> str:
    """Return the whole file of the course's system of this name."""
    return FILES[name].read_text("utf-8")


def title(name: str) -> str:
    """Return a system's title without parsing its file, since every launch needs all the titles for the gallery."""
    line = _TITLE_LINE.search(text(name))
    assert line, f"{name}.toml has no title line"
    return from_file(line[1])


@cache
def _tables(name: str) -> dict[str, Any]:
    return toml.tables(without_lesson(text(name)))


def kind(name: str) -> type[Typed]:
    """Return the class of the course's system of this name."""
    if name not in _derived:
        # If two threads derive it at once, both get the class that was finished first.
        _derived.setdefault(name, kind_of(_tables(name)["system"], _tables(name)["title"]))
    return _derived[name]


def has(kind: type[System]) -> bool:
    """Tell whether this class is one of the course's systems, and not merely a user's system with the same name."""
    return issubclass(kind, Typed) and _derived.get(kind.name) is kind.file_kind


def name_in(table: Mapping[str, Any]) -> str | None:
    """Return the name of the course's system whose title and [system] table this file repeats exactly, if any."""
    name = str(table["system"].get("name"))
    if name in FILES and all(table.get(key) == _tables(name)[key] for key in ("title", "system")):
        return name
    return None
