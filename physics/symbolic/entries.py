"""The pieces that a [system] table is made of: keys, names, labels and expressions, each with its place in the file."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from ..model.mistakes import Key, within
from ..model.names import choose, keyed, shown
from .text.spelling import new_name

MAX_LABEL = 60  # characters


class Entry(NamedTuple):
    """A value in the [system] table, and the keys that lead to it."""

    value: Any
    keys: tuple[Key, ...] = ()

    def place(self) -> AbstractContextManager[None]:
        heading = ".".join(key[:40] for key in self.keys if isinstance(key, str))
        return within(heading or "system", "system", *self.keys)

    def under(self, index: int) -> "Entry":
        return Entry(self.value[index], (*self.keys, index))

    def table(self, kind: str, proper: Callable[[str], str], most: int = 100) -> dict[str, "Entry"]:
        """Its entries under their proper names, which `proper` gives or refuses."""
        with self.place():
            if isinstance(self.value, dict) and len(self.value) > most:
                raise ValueError(f"there are {len(self.value)} {kind}s, and the limit is {most}; use fewer")
            table = keyed(self.value, kind, proper)
        return {name: Entry(value, (*self.keys, name)) for name, value in table.items()}

    def fields(self, valid: Iterable[str], aliases: Mapping[str, str] = {}) -> dict[str, "Entry"]:
        """A table whose keys are the format's own."""
        return self.table("key", lambda key: aliases.get(key.strip().lower()) or choose("key", key, valid))

    def named(self, kind: str, most: int) -> dict[str, "Entry"]:
        """A table whose keys are the user's names."""
        return self.table(kind, new_name, most)

    def items(self, count: int, form: str) -> list["Entry"]:
        with self.place():
            if not isinstance(self.value, list) or len(self.value) != count:
                raise ValueError(f"{shown(self.value)} must be a list of {count}, like {form}")
        return [self.under(index) for index in range(count)]

    def label(self) -> str:
        with self.place():
            text = " ".join(str(self.value).split()) if isinstance(self.value, str | Real) else ""
            if not 0 < len(text) <= MAX_LABEL or not text.isprintable():
                raise ValueError(f"{shown(self.value)} must be text in quotes, of up to {MAX_LABEL} characters")
        return text

    def flag(self) -> bool:
        with self.place():
            return choose("value", self.value, ("true", "false")) == "true"

    def text(self) -> str:
        """As an expression."""
        if isinstance(self.value, str):
            return self.value
        if isinstance(self.value, int | float) and not isinstance(self.value, bool) and abs(self.value) < 1e300:
            return repr(self.value)
        raise ValueError(f'{shown(self.value)} is not an expression; write one in quotes, like "m g l"')


def hyphenated(typed: str) -> str:
    """The name of a preset or a plot."""
    if not re.fullmatch(r"[^\W_][\w -]{0,39}", typed.strip()):
        raise ValueError(f"{shown(typed)} cannot be a name; use up to 40 letters, digits and hyphens")
    return re.sub(r"[\s_-]+", "-", typed.strip())


def plain(value: object, depth: int = 0) -> Any:
    """A copy in only the types that a TOML file has, since Python's callers give tuples and NumPy's numbers too."""
    if depth > 8:
        raise ValueError("the system's tables are nested too deeply")
    if isinstance(value, Mapping):
        return {str(key): plain(item, depth + 1) for key, item in value.items() if item is not None}
    if isinstance(value, list | tuple):
        return [plain(item, depth + 1) for item in value]
    if isinstance(value, np.ndarray | np.generic):
        return plain(value.tolist(), depth + 1)
    if isinstance(value, str | int):
        return value
    if isinstance(value, Real) and math.isfinite(value):
        return float(value)
    raise ValueError(f"{shown(value)} cannot be part of a system; give a finite number, or text in quotes")


def texts(value: object) -> Iterator[str]:
    """Every string among a table's values."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from texts(item)
