"""Reads the values in a [system] table. Each keeps its place in the file, so that a mistake in it can be marked."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from ..model.mistakes import Key, Mistake, within
from ..model.names import choose, keyed, shown
from ..translation import from_file
from .text.spelling import new_name

MAX_LABEL = 60  # characters

# The message for a table that is too long, keyed by the kind of thing that it lists.
_TOO_MANY = {
    "body": "there are {count} bodies, and the limit is {limit}; use fewer",
    "constant": "there are {count} constants, and the limit is {limit}; use fewer",
    "constraint": "there are {count} constraints, and the limit is {limit}; use fewer",
    "contact": "there are {count} contacts, and the limit is {limit}; use fewer",
    "coordinate": "there are {count} coordinates, and the limit is {limit}; use fewer",
    "definition": "there are {count} definitions, and the limit is {limit}; use fewer",
    "event": "there are {count} events, and the limit is {limit}; use fewer",
    "force": "there are {count} forces, and the limit is {limit}; use fewer",
    "index": "there are {count} indices, and the limit is {limit}; use fewer",
    "key": "there are {count} keys, and the limit is {limit}; use fewer",
    "parameter": "there are {count} parameters, and the limit is {limit}; use fewer",
    "part": "there are {count} parts, and the limit is {limit}; use fewer",
    "plot": "there are {count} plots, and the limit is {limit}; use fewer",
    "point": "there are {count} points, and the limit is {limit}; use fewer",
    "prediction": "there are {count} predictions, and the limit is {limit}; use fewer",
    "preset": "there are {count} presets, and the limit is {limit}; use fewer",
    "range": "there are {count} ranges, and the limit is {limit}; use fewer",
    "variable": "there are {count} variables, and the limit is {limit}; use fewer",
}
_TOO_MANY_OF_ANY_KIND = "there are {count} entries, and the limit is {limit}; use fewer"


def too_many(kind: str, count: int, limit: int) -> ValueError:
    """The error for a table that lists too many things of a kind, such as "point"."""
    return ValueError(_TOO_MANY.get(kind, _TOO_MANY_OF_ANY_KIND).format(count=count, limit=limit))


class Entry(NamedTuple):
    """A value in the [system] table, and the keys that lead to it."""

    value: Any
    keys: tuple[Key, ...] = ()
    indices: Mapping[str, int] = {}  # the value of each index, if one of the keys is like "x[i]"

    def place(self) -> AbstractContextManager[None]:
        """A context in which any error or warning is marked as being about this entry."""
        heading = ".".join(key[:40] for key in self.keys if isinstance(key, str))
        return within(heading or "system", "system", *self.keys)

    def under(self, index: int) -> "Entry":
        """The item at this index, if the value is a list."""
        return Entry(self.value[index], (*self.keys, index), self.indices)

    def part(self, start: int, end: int | None = None) -> "Entry":
        """A part of the text. What comes before it is blanked out, so that a mistake is marked in the right place."""
        return self._replace(value=" " * start + self.text()[start:end])

    def mistake(self, message: str) -> Mistake:
        """An error that marks this entry, for a message that says by itself what it is about."""
        return Mistake(message, keys=("system", *self.keys))

    def table(self, kind: str, proper: Callable[[str], str], limit: int = 100) -> dict[str, "Entry"]:
        """The entries of a table. `proper` gives the proper spelling of each key, or refuses it."""
        with self.place():
            if isinstance(self.value, dict) and len(self.value) > limit:
                raise too_many(kind, len(self.value), limit)
            table = keyed(self.value, kind, proper)
        return {name: Entry(value, (*self.keys, name), self.indices) for name, value in table.items()}

    def fields(self, valid: Iterable[str], aliases: Mapping[str, str] = {}) -> dict[str, "Entry"]:
        """The entries of a table whose keys are fixed by the file format."""
        return self.table("key", lambda key: aliases.get(key.strip().lower()) or choose("key", key, valid))

    def named(self, kind: str, limit: int) -> dict[str, "Entry"]:
        """The entries of a table whose keys are names that the user declares."""
        return self.table(kind, new_name, limit)

    def items(self, count: int, example: str) -> list["Entry"]:
        """The items of a list that must have this length. The example is for the message if it has not."""
        with self.place():
            if not isinstance(self.value, list) or len(self.value) != count:
                raise ValueError(f"{shown(self.value)} must be a list of {count}, like {example}")
        return [self.under(index) for index in range(count)]

    def label(self) -> str:
        """The value as a label or a title, which has a translation if it is one of the course's."""
        return from_file(self.short_text())

    def short_text(self) -> str:
        """The value as a short text on one line."""
        with self.place():
            text = " ".join(str(self.value).split()) if isinstance(self.value, str | Real) else ""
            if not 0 < len(text) <= MAX_LABEL or not text.isprintable():
                raise ValueError(f"{shown(self.value)} must be text in quotes, of up to {MAX_LABEL} characters")
        return text

    def flag(self) -> bool:
        """The value as true or false."""
        with self.place():
            return choose("value", self.value, ("true", "false")) == "true"

    def text(self) -> str:
        """The value as the text of an expression. A number is an expression too."""
        if isinstance(self.value, str):
            return self.value
        if isinstance(self.value, int | float) and not isinstance(self.value, bool) and abs(self.value) < 1e300:
            return repr(self.value)
        raise ValueError(f'{shown(self.value)} is not an expression; write one in quotes, like "m g l"')


def hyphenated(typed: str) -> str:
    """A preset's or a plot's name, with hyphens between its words."""
    if not re.fullmatch(r"[^\W_][\w -]{0,39}", typed.strip()):
        raise ValueError(f"{shown(typed)} cannot be a name; use up to 40 letters, digits and hyphens")
    return re.sub(r"[\s_-]+", "-", typed.strip())


def as_toml_types(value: object, depth: int = 0) -> Any:
    """A copy in only the types that a TOML file has. A Python program may also give tuples and NumPy's numbers."""
    if depth > 8:
        raise ValueError("the system's tables are nested too deeply")
    if isinstance(value, Mapping):
        return {str(key): as_toml_types(item, depth + 1) for key, item in value.items() if item is not None}
    if isinstance(value, list | tuple):
        return [as_toml_types(item, depth + 1) for item in value]
    if isinstance(value, np.ndarray | np.generic):
        return as_toml_types(value.tolist(), depth + 1)
    if isinstance(value, str | int):
        return value
    if isinstance(value, Real) and math.isfinite(value):
        return float(value)
    raise ValueError(f"{shown(value)} cannot be part of a system; give a finite number, or text in quotes")


def strings_in(value: object) -> Iterator[str]:
    """Every string among a table's values, at any depth."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings_in(item)
