"""A parameter's unit, label, valid range and slider range, declared once."""

import difflib
import math
import re
import reprlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

# Products of a few values in this range can neither overflow nor vanish.
SMALLEST, LARGEST = 1e-15, 1e12
GREEK = "theta", "phi", "psi"


class Auto(float):
    """A value that the user did not give. It follows the other parameters when they change."""


AUTO = Auto()


@dataclass(frozen=True)
class Parameter:
    label: str
    unit: str = ""
    slider: tuple[float, float] = (0.0, 1.0)
    group: str = ""
    low: float = -LARGEST
    high: float = LARGEST
    log: bool = False  # the slider moves by ratios
    choices: tuple[str, ...] = ()
    auto: str = ""  # what the value follows unless it is given
    known_as: tuple[str, ...] = ()  # its names in textbooks, for a hint

    @property
    def allowed(self) -> str:
        if self.choices:
            return "one of " + ", ".join(self.choices)
        return f"a number from {self.low:.10g} to {self.high:.10g} {self.unit}".rstrip()

    def checked(self, name: str, value: object) -> float | str:
        """The value as a system stores it, or a ValueError that says what is allowed."""
        if self.auto and (value is None or isinstance(value, Auto)):
            return AUTO
        if self.choices:
            if isinstance(value, str) and value in self.choices:
                return value
        elif isinstance(value, Real) and not isinstance(value, bool):
            number: Any = value
            if self.low <= number <= self.high:
                return float(number)
        positive = "above zero: " if self.low == SMALLEST else ""
        raise ValueError(f"{name} = {shown(value)} is not allowed; it must be {positive}{self.allowed}")


def declare(default: float | str, label: str, unit: str = "", slider: tuple[float, float] = (0, 1), **more: Any) -> Any:
    """A dataclass field that carries its Parameter."""
    return field(default=default, metadata={"parameter": Parameter(label, unit, slider, **more)})


def shown(value: object) -> str:
    """A user's value, short and on one line, for a message."""
    if isinstance(value, int) and abs(value) >= 10**60:
        return "a huge number"
    if isinstance(value, float) and math.isfinite(value):
        return f"{value:.12g}"
    text = repr(value) if isinstance(value, str) else reprlib.repr(value)
    return text if len(text) <= 60 else text[:57] + "..."


def nearest(name: object, valid: Iterable[str]) -> str:
    """The valid name of which this may be a slip, if any. One Greek letter is never a slip for another."""
    typed = str(name)[:60].lower()

    def letter(text: str) -> str:
        return re.split("[^a-z]", text)[0]

    if letter(typed) in GREEK:
        valid = [option for option in valid if letter(option) == letter(typed) or letter(option) not in GREEK]
    return next(iter(difflib.get_close_matches(typed, list(valid), n=1, cutoff=0.4)), "")


def unknown(kind: str, name: object, valid: Iterable[str], meant: str = "") -> ValueError:
    """The error for a name that is not on a list, with the one that was probably meant."""
    names = list(valid)
    meant = meant or nearest(name, names)
    hint = f"; did you mean {meant!r}?" if meant else "."
    return ValueError(f"unknown {kind} {shown(name)}{hint} Choose from: {', '.join(names)}")
