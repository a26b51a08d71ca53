"""The course's systems, each derived once, when it is first asked for."""

import tomllib
from collections.abc import Mapping
from functools import cache
from typing import Any

from ..course import FILES, without_lesson
from ..model import System
from ..typed import Typed, kind_of

_derived: dict[str, type[Typed]] = {}


def text(name: str) -> str:
    return FILES[name].read_text("utf-8")


def title(name: str) -> str:
    """Only the head of its file is read, since the opening page needs every title."""
    return str(tomllib.loads(text(name).partition("[system]")[0])["title"])


@cache
def _table(name: str) -> dict[str, Any]:
    return tomllib.loads(without_lesson(text(name)))


def kind(name: str) -> type[Typed]:
    if name not in _derived:
        _derived.setdefault(name, kind_of(_table(name)["system"], _table(name)["title"]))
    return _derived[name]


def has(kind: type[System]) -> bool:
    return _derived.get(kind.name) is kind


def name_in(table: Mapping[str, Any]) -> str | None:
    """Of the course's system that a file's tables define, to the letter."""
    name = str(table["system"].get("name"))
    return name if name in FILES and all(table.get(key) == _table(name)[key] for key in ("title", "system")) else None
