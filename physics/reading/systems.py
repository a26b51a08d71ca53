"""The part of a scenario that says which system it is, and with what values."""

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
from ..model.mistakes import Mistake, PlacedDoubt, within
from ..model.names import choose, keyed, spelling, under, unknown
from ..model.parameters import Parameter
from ..model.units import read_value
from ..pendulum import Pendulum
from ..tippe import TippeTop
from ..top import Top
from ..typed import kind_of
from ..typed.definition.system_table import KEYS as SYSTEM_KEYS
from . import course, toml
from .places import located
from .recipe import Recipe, parameter_name

FORMAT = 2  # the newest that can be read
KEYS = "format", "title", "system", "preset", "launch", "parameters", "view", "run", "steps"
KINDS: dict[str, type[System]] = {kind.name: kind for kind in (Top, Disk, Pendulum, Body, TippeTop)}
NAMES = *KINDS, *FILES


def defines_system(raw: Mapping[str, Any]) -> bool:
    return isinstance(under(raw, "system"), dict)


def version(raw: Mapping[str, Any], new_key: str | None = None) -> float:
    """A file that does not say is in the oldest format that has all its keys. `new_key` is one of format 2's."""
    new = "[system] table" if defines_system(raw) else new_key and f"key {new_key!r}"
    if (given := under(raw, "format")) is None:
        return 2 if new else 1
    with within("", "format"):
        number: float = read_value("format", given, Parameter("Format", low=1))
        if number > FORMAT:
            raise ValueError(f"format {given} is newer than this Precess reads (format {FORMAT}); update Precess")
        if new and number < 2:
            raise ValueError(f"format 1 has no {new}; change the file's format line to format = 2")
    return number


def top_key(key: str) -> str:
    if not spelling(key, KEYS) and (own := spelling(key, SYSTEM_KEYS)) and own != "plots":
        raise ValueError(f"{key!r} is in the wrong place; put it under [system], or head it [system.{own}]")
    return choose("key", key, KEYS)


def typed_kind(table: Mapping[str, Any]) -> type[System]:
    return (
        course.kind(name) if (name := course.name_in(table)) else kind_of(table["system"], str(table.get("title", "")))
    )


def named_kind(name: object) -> type[System]:
    chosen = choose("system", name, NAMES)
    return KINDS.get(chosen) or course.kind(chosen)


def with_values(recipe: Recipe, table: Mapping[str, Any], parameters: Mapping[str, Any]) -> Recipe:
    """With a table's preset, then the parameters from it, then its launch."""
    if "preset" in table:
        with within("", "preset"):
            recipe = recipe.from_preset(table["preset"])
    recipe = recipe.then(parameters, over_launch=True)  # a step that gives its own push means it, whatever the launch
    if "launch" in table:
        with within("", "launch"):
            recipe = recipe.launching(table["launch"])
    return recipe


@contextmanager
def reading(data: bytes, name: str) -> Iterator[dict[str, Any]]:
    """A file's tables. The file's name heads the block's doubts and its error, with the line if it defines a system."""
    raw: dict[str, Any] = {}
    try:
        with collected() as doubts:
            raw = toml.tables(data)
            yield raw
    except ValueError as error:
        if isinstance(error, Mistake) and (not raw or defines_system(raw)):
            raise located(error, name, toml.decode(data).replace("\xa0", " ")) from None
        raise ValueError(f"{name}: {error}") from None
    for message in doubts:
        keys = message.keys if isinstance(message, PlacedDoubt) and defines_system(raw) else ()
        doubt(str(located(Mistake(message, keys=keys), name, toml.decode(data).replace("\xa0", " "))))


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(toml.MAX_BYTES + 1)
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror}; give the path of a scenario file") from None


def load(name_or_path: str | os.PathLike[str]) -> System:
    """A built-in system by its name, or the one in a scenario file, with the file's preset, parameters and launch."""
    if not isinstance(name_or_path, str | os.PathLike):
        raise ValueError(f"load needs a system's name or a file's path, not {name_or_path!r}")
    if isinstance(name_or_path, str) and (name := spelling(name_or_path, NAMES)):
        return named_kind(name)()
    if not ((path := Path(name_or_path)).suffix or os.path.exists(path)):
        raise unknown("system or file", str(path), NAMES)
    with reading(read_bytes(path), path.name) as raw:
        version(raw)
        table = keyed(raw, "key", top_key)
        if "system" not in table:
            raise ValueError('no system is named above its steps; add a line like system = "top" at the start')
        kind = typed_kind(table) if defines_system(table) else named_kind(table["system"])
        with within("", "parameters"):
            values = keyed(table.get("parameters", {}), f"{kind.name} parameter", lambda key: parameter_name(kind, key))
        return with_values(Recipe(kind), table, values).build()
