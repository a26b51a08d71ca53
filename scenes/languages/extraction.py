"""Finds every message in the project's code, its page and its course, for the catalogues' template."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import tomlkit
from babel.messages import Catalog
from babel.messages.extract import extract_from_file

from physics.translation import COURSE
from scenes.languages.catalogues import PAGE

ROOT = Path(__file__).parents[2]
KEYWORDS: dict[str, Any] = {"tr": None, "tr_context": ((1, "c"), 2), "tr_plural": (1, 2)}
TEXT_KEYS = {"title", "label", "rate_label", "question", "choices", "answer", "notes"}  # in a scenario, at any depth


class Found(NamedTuple):
    """One use of a message."""

    english: str | tuple[str, ...]  # A tuple is a singular and a plural.
    context: str | None = None
    comments: tuple[str, ...] = ()


def _in_code(path: Path, language: str) -> Iterator[Found]:
    for _, english, comments, context in extract_from_file(language, path, KEYWORDS, ["Translators:"], None, True):
        yield Found(english, PAGE if language == "javascript" else context, tuple(comments))


def _in_table(value: object, keys: tuple[str, ...] = ()) -> Iterator[Found]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _in_table(inner, (*keys, key))
    elif isinstance(value, list):
        for inner in value:
            yield from _in_table(inner, keys)
    elif isinstance(value, str) and value and (keys[-1] in TEXT_KEYS or keys == ("data", "name")):
        yield Found(value, COURSE, (keys[-1],))


def _in_file(path: Path) -> Iterator[Found]:
    match path.suffix:
        case ".py":
            yield from _in_code(path, "python")
        case ".js":
            yield from _in_code(path, "javascript")
        case ".toml":
            yield from _in_table(tomlkit.parse(path.read_text("utf-8")).unwrap())


def template() -> Catalog:
    """All the messages, file by file. A message names its files but not its lines, which would change too often."""
    catalogue = Catalog(project="Precess", header_comment="# The messages of Precess.", fuzzy=False)
    for path in sorted(path for package in ("physics", "scenes") for path in (ROOT / package).rglob("*.*")):
        place = [(path.relative_to(ROOT).as_posix(), 0)]
        for english, context, comments in _in_file(path):
            message = catalogue.add(english, locations=place, auto_comments=comments, context=context)
            message.flags.clear()  # Babel would take "5 % of" for a format of the older kind.
    return catalogue
