"""Reads the part of a scenario that says which system it is, and what its parameters are."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..body import Body
from ..course import FILES
from ..disk import Disk
from ..model import System
from ..model.doubts import collected, doubt
from ..model.mistakes import Mistake, within
from ..model.names import choose, keyed, shown, spelling, under, unknown
from ..pendulum import Pendulum
from ..tippe import TippeTop
from ..top import Top
from ..translation import tr
from ..typed import kind_of
from ..typed.definition.system_table import KEYS as SYSTEM_KEYS
from . import course, toml
from .data_table import Abridged, without_data
from .decoding import read_bytes, text_of
from .migrations import FORMAT, SHEET_KEYS, format_of, migrated
from .places import in_file
from .recipe import Recipe, parameter_name

TOP_LEVEL_KEYS = (
    *("format", "title", "system", "preset", "launch", "parameters", "view", "run", "steps", "data"),
    *SHEET_KEYS,
)
KINDS: dict[str, type[System]] = {kind.name: kind for kind in (Top, Disk, Pendulum, Body, TippeTop)}
NAMES = *KINDS, *FILES


def defines_system(raw: Mapping[str, Any]) -> bool:
    """Tell whether a file has a [system] table of its own, rather than the name of a built-in system."""
    return isinstance(under(raw, "system"), dict)


def file_defines_system(contents: bytes | str) -> bool:
    """As `defines_system`, for a file's contents. One that cannot be parsed defines none."""
    try:
        return defines_system(toml.tables(Abridged(text_of(contents)).text))
    except ValueError:
        return False


def top_level_key(key: str) -> str:
    """Return the proper spelling of a key that stands above every heading, or refuse it."""
    if not spelling(key, TOP_LEVEL_KEYS):
        system_key = spelling(key, SYSTEM_KEYS)
        if system_key and system_key != "plots":  # `plots` more likely belongs under [view].
            raise ValueError(
                tr(
                    "{key} is in the wrong place; put it under [system], or head it [system.{system_key}]",
                    key=repr(key),
                    system_key=system_key,
                )
            )
    return choose(tr("key"), key, TOP_LEVEL_KEYS)


def typed_kind(table: Mapping[str, Any]) -> type[System]:
    """Return the class that a file's [system] table defines. A copy of a course system gives the course's own class."""
    if name := course.name_in(table):
        return course.kind(name)
    return kind_of(table["system"], str(table.get("title", "")))


def refuse_file_as_system(name: object) -> None:
    """Raise a ValueError if the key `system` names a file, as is natural for a sheet on a system of one's own."""
    if isinstance(name, str) and name.strip().casefold().endswith(".toml"):
        message = tr("the system {name} is a file; copy its [system] tables into this file, and delete this line")
        raise ValueError(message.format(name=shown(name)))


def named_kind(name: object) -> type[System]:
    """Return the class of the built-in system or course system of this name."""
    refuse_file_as_system(name)
    chosen = choose(tr("system"), name, NAMES)
    return KINDS.get(chosen) or course.kind(chosen)


def parameters_in(table: Mapping[str, Any], recipe: Recipe) -> dict[str, Any]:
    """Return the [parameters] of a file or a step under their proper names. They follow the values in the recipe."""
    values = table.get("parameters", {})
    if "preset" in table and (preset := spelling(table["preset"], recipe.kind.presets)):
        recipe = recipe.from_preset(preset)
    kind = recipe.sized_kind.kind_for(values if isinstance(values, dict) else {})
    return keyed(values, tr("{system} parameter", system=kind.name), lambda key: parameter_name(kind, key))


def with_values(recipe: Recipe, table: Mapping[str, Any], parameters: Mapping[str, Any]) -> Recipe:
    """Add to a recipe what a file or a step asks for: first its preset, then its parameters, then its launch."""
    if "preset" in table:
        with within("", "preset"):
            recipe = recipe.from_preset(table["preset"])
    # A step that gives its own starting value means it, even if it inherits a launch from the file.
    recipe = recipe.then(parameters, over_launch=True)
    if "launch" in table:
        with within("", "launch"):
            recipe = recipe.launching(table["launch"])
    return recipe


def _needs_lines(raw: Mapping[str, Any]) -> bool:
    """Tell whether a file is of a kind so long that a mistake would be hard to find without its line."""
    return defines_system(raw) or under(raw, "data") is not None


def _text_beside_data(text: str, raw: Mapping[str, Any]) -> str:
    """Take the [data] table out of a file's text. It may have been the only sign of the format, so that is stated."""
    rest = without_data(text)
    if rest == text:
        raise Mistake(tr("the data need a heading of their own; put their keys under the line [data]"), keys=("data",))
    return f"format = {FORMAT}\n{rest}" if under(raw, "format") is None else rest


@contextmanager
def reading(contents: bytes | str, name: str, only_system: bool = False) -> Iterator[tuple[str, dict[str, Any]]]:
    """Give the block a file's text and tables, both in the present format. Only the tables have the file's data.

    The block's error and warnings are headed with the file's name, and also with their line if the file defines a
    system or has data. With `only_system`, the tables lack the view, the lesson and the data, so no fault in those is
    reported.
    """
    file = Abridged("")
    raw: dict[str, Any] = {}
    try:
        with collected() as doubts:
            file = Abridged(text_of(contents))
            raw = toml.tables(file.text, file.line_at)
            file.put_back(raw)
            if only_system:
                raw = {key: value for key, value in raw.items() if not spelling(key, ["view", "steps", "data"])}
            # The format is checked first, since a newer one may have keys that would be called unknown.
            if format_of(raw) < FORMAT and not only_system:  # The formats differ only in the text of a lesson.
                file = Abridged(migrated(file.text))
                raw = toml.tables(file.text)
            yield file.text if under(raw, "data") is None else _text_beside_data(file.text, raw), raw
    except ValueError as error:
        raise in_file(error, name, file if not raw or _needs_lines(raw) else None) from None
    for message in doubts:
        keys = message.keys if _needs_lines(raw) else ()
        doubt(message.placed(str(in_file(Mistake(message, keys=keys), name, file))))


def load(name_or_path: str | os.PathLike[str]) -> System:
    """Return a built-in system by its name, or the one in a scenario file with its preset, parameters and launch."""
    if not isinstance(name_or_path, str | os.PathLike):
        raise ValueError(
            tr("load needs a system's name or a file's path, not {name_or_path}", name_or_path=repr(name_or_path))
        )
    if isinstance(name_or_path, str) and (name := spelling(name_or_path, NAMES)):
        return named_kind(name)()
    path = Path(name_or_path)
    if not (path.suffix or os.path.exists(path)):
        raise unknown(tr("system or file"), str(path), NAMES)
    with reading(read_bytes(path), path.name, only_system=True) as (_, raw):
        table = keyed(raw, tr("key"), top_level_key)
        if "system" not in table:
            raise ValueError(tr('no system is named above its steps; add a line like system = "top" at the start'))
        kind = typed_kind(table) if defines_system(table) else named_kind(table["system"])
        if "vary" in table:
            doubt(tr("the ranges under `vary` are for a sheet's students, so they are not applied"))
        with within("", "parameters"):
            values = parameters_in(table, Recipe(kind))
        return with_values(Recipe(kind), table, values).build()
