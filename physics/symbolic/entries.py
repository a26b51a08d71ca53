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
from ..translation import from_file, tr, tr_context
from .text.spelling import new_name

MAX_LABEL = 60  # characters

# What a message calls each kind of thing that a table can list.
NOUNS = {
    "body": tr_context("a kind of entry", "body"),
    "constant": tr_context("a kind of entry", "constant"),
    "constraint": tr_context("a kind of entry", "constraint"),
    "contact": tr_context("a kind of entry", "contact"),
    "coordinate": tr_context("a kind of entry", "coordinate"),
    "definition": tr_context("a kind of entry", "definition"),
    "event": tr_context("a kind of entry", "event"),
    "force": tr_context("a kind of entry", "force"),
    "index": tr_context("a kind of entry", "index"),
    "key": tr_context("a kind of entry", "key"),
    "parameter": tr_context("a kind of entry", "parameter"),
    "part": tr_context("a kind of entry", "part"),
    "plot": tr_context("a kind of entry", "plot"),
    "point": tr_context("a kind of entry", "point"),
    "prediction": tr_context("a kind of entry", "prediction"),
    "preset": tr_context("a kind of entry", "preset"),
    "range": tr_context("a kind of entry", "range"),
    "value": tr_context("a kind of entry", "value"),
    "variable": tr_context("a kind of entry", "variable"),
}
# The message for a table that is too long, keyed by the kind of thing that it lists.
_TOO_MANY = {
    "body": tr("there are {count} bodies, and the limit is {limit}; use fewer"),
    "constant": tr("there are {count} constants, and the limit is {limit}; use fewer"),
    "constraint": tr("there are {count} constraints, and the limit is {limit}; use fewer"),
    "contact": tr("there are {count} contacts, and the limit is {limit}; use fewer"),
    "coordinate": tr("there are {count} coordinates, and the limit is {limit}; use fewer"),
    "definition": tr("there are {count} definitions, and the limit is {limit}; use fewer"),
    "event": tr("there are {count} events, and the limit is {limit}; use fewer"),
    "force": tr("there are {count} forces, and the limit is {limit}; use fewer"),
    "index": tr("there are {count} indices, and the limit is {limit}; use fewer"),
    "key": tr("there are {count} keys, and the limit is {limit}; use fewer"),
    "parameter": tr("there are {count} parameters, and the limit is {limit}; use fewer"),
    "part": tr("there are {count} parts, and the limit is {limit}; use fewer"),
    "plot": tr("there are {count} plots, and the limit is {limit}; use fewer"),
    "point": tr("there are {count} points, and the limit is {limit}; use fewer"),
    "prediction": tr("there are {count} predictions, and the limit is {limit}; use fewer"),
    "preset": tr("there are {count} presets, and the limit is {limit}; use fewer"),
    "range": tr("there are {count} ranges, and the limit is {limit}; use fewer"),
    "variable": tr("there are {count} variables, and the limit is {limit}; use fewer"),
}
_TOO_MANY_OF_ANY_KIND = tr("there are {count} entries, and the limit is {limit}; use fewer")


def too_many(kind: str, count: int, limit: int) -> ValueError:
    """The error for a table that lists too many things of a kind, such as "point"."""
    return ValueError(_TOO_MANY.get(kind, _TOO_MANY_OF_ANY_KIND).format(count=count, limit=limit))


class Entry(NamedTuple):
    """A value in the [system] table, and the keys that lead to it."""

    value: Any
    keys: tuple[Key, ...] = ()
    indices: Mapping[str, int] = {}  # the value of each index, if one of the keys is like "x[i]"
    subscript: str = ""  # of the member that this entry is for, if its key stands for a whole family

    def place(self) -> AbstractContextManager[None]:
        """A context in which any error or warning is marked as being about this entry."""
        heading = ".".join(key[:40] for key in self.keys if isinstance(key, str))
        return within(heading or "system", "system", *self.keys)

    def under(self, index: int) -> "Entry":
        """The item at this index, if the value is a list."""
        return self._replace(value=self.value[index], keys=(*self.keys, index))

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
            table = keyed(self.value, NOUNS.get(kind, kind), proper)
        return {name: self._replace(value=value, keys=(*self.keys, name)) for name, value in table.items()}

    def fields(self, valid: Iterable[str], aliases: Mapping[str, str] = {}) -> dict[str, "Entry"]:
        """The entries of a table whose keys are fixed by the file format."""
        return self.table("key", lambda key: aliases.get(key.strip().lower()) or choose(NOUNS["key"], key, valid))

    def named(self, kind: str, limit: int) -> dict[str, "Entry"]:
        """The entries of a table whose keys are names that the user declares."""
        return self.table(kind, new_name, limit)

    def items(self, count: int, example: str) -> list["Entry"]:
        """The items of a list that must have this length. The example is for the message if it has not."""
        with self.place():
            if not isinstance(self.value, list) or len(self.value) != count:
                raise ValueError(
                    tr(
                        "{value} must be a list of {count}, like {example}",
                        value=shown(self.value),
                        count=count,
                        example=example,
                    )
                )
        return [self.under(index) for index in range(count)]

    def label(self) -> str:
        """The value as a label or a title, which has a translation if it is one of the course's.

        The members of a family share its label, so each gets its subscript too.
        """
        label = from_file(self.short_text())
        return label + "\xa0" + self.subscript if self.subscript else label

    def short_text(self, limit: int = MAX_LABEL) -> str:
        """The value as a short text on one line."""
        with self.place():
            text = " ".join(str(self.value).split()) if isinstance(self.value, str | Real) else ""
            if not 0 < len(text) <= limit or not text.isprintable():
                raise ValueError(
                    tr(
                        "{value} must be text in quotes, of up to {limit} characters",
                        value=shown(self.value),
                        limit=limit,
                    )
                )
        return text

    def flag(self) -> bool:
        """The value as true or false."""
        with self.place():
            return choose(NOUNS["value"], self.value, ("true", "false")) == "true"

    def text(self) -> str:
        """The value as the text of an expression. A number is an expression too."""
        if isinstance(self.value, str):
            return self.value
        if isinstance(self.value, int | float) and not isinstance(self.value, bool) and abs(self.value) < 1e300:
            return repr(self.value)
        raise ValueError(tr('{value} is not an expression; write one in quotes, like "m g l"', value=shown(self.value)))


def hyphenated(typed: str) -> str:
    """A preset's or a plot's name, with hyphens between its words."""
    if not re.fullmatch(r"[^\W_][\w -]{0,39}", typed.strip()):
        raise ValueError(tr("{value} cannot be a name; use up to 40 letters, digits and hyphens", value=shown(typed)))
    return re.sub(r"[\s_-]+", "-", typed.strip())


def as_toml_types(value: object, depth: int = 0) -> Any:
    """A copy in only the types that a TOML file has. A Python program may also give tuples and NumPy's numbers."""
    if depth > 8:
        raise ValueError(tr("the system's tables are nested too deeply"))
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
    raise ValueError(
        tr("{value} cannot be part of a system; give a finite number, or text in quotes", value=shown(value))
    )


def strings_in(value: object) -> Iterator[str]:
    """Every string among a table's values, at any depth."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings_in(item)
