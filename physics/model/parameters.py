"""A parameter's unit, label, valid range and slider range, declared once."""

import math
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, NamedTuple

from ..translation import numeral, tr, tr_context
from .names import shown

# From a nucleon's moment of inertia to a galaxy's mass. A product of five such values is still a float.
SMALLEST, LARGEST = 1e-60, 1e60
MAX_ANGLE = 1e12  # rad; beyond this a float cannot tell one direction from the next

# Groups of parameters that several systems have
START, SURROUNDINGS = tr_context("initial conditions", "Start"), tr("Surroundings")


class Auto(float):
    """A value that the user did not give. It follows the other parameters when they change."""


AUTO = Auto()


class Unit(NamedTuple):
    """A unit in which numbers are shown."""

    name: str
    factor: float = 1.0  # by which an SI value is multiplied


DEGREES = Unit("°", 180 / math.pi)


@dataclass(frozen=True)
class Parameter:
    """All that is declared about one parameter or initial condition. Its numbers are in SI units."""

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
    start: bool = False  # it is an initial condition, though its name does not end in 0
    typed_in: Unit | None = None  # the unit that its file gave
    is_whole: bool = False  # it is a whole number
    is_size: bool = False  # it is a whole number that shapes the equations, as a chain's length does
    has_slider: bool = True
    symbol: str = ""  # TeX, as the formulas write it

    @property
    def shown_in(self) -> Unit:
        """The unit in which the page shows the value: that of its file, or else SI with angles in degrees."""
        return self.typed_in or (DEGREES if self.unit == "rad" else Unit(self.unit))

    def checked(self, name: str, value: object, typed: str = "") -> float | str:
        """The value as a system stores it, or a ValueError that says what is allowed.

        `typed` is the user's own text, if the message should quote that and not the value in SI.
        """
        if self.auto and (value is None or isinstance(value, Auto)):
            return AUTO
        if self.choices:
            if isinstance(value, str) and value in self.choices:
                return value
        elif isinstance(value, Real) and not isinstance(value, bool):
            number: Any = value
            if self.low <= number <= self.high and not (self.is_whole and number % 1):
                return float(number)
        elif isinstance(value, str):
            message = tr("{given} is a text; it must be a plain number, in SI units and radians")
            raise ValueError(message.format(given=name + " = " + shown(value)))
        raise ValueError(self._refusal(name + " = " + shown(typed or value)))

    def _refusal(self, given: str) -> str:
        if self.choices:
            return tr("{given} is not allowed; it must be one of {names}", given=given, names=", ".join(self.choices))
        if self.is_whole and self.low == SMALLEST:
            return tr("{given} is not allowed; it must be above zero: a whole number", given=given)
        if self.is_whole:
            return tr("{given} is not allowed; it must be a whole number", given=given)
        if self.low == SMALLEST:
            message = tr("{given} is not allowed; it must be above zero: a number from {low:.10g} to {high}")
        else:
            message = tr("{given} is not allowed; it must be a number from {low:.10g} to {high}")
        return message.format(given=given, low=self.low, high=numeral(f"{self.high:.10g} {self.unit}".rstrip()))


def declare(default: float | str, label: str, unit: str = "", slider: tuple[float, float] = (0, 1), **more: Any) -> Any:
    """A dataclass field that carries its Parameter. With `log=True` the value must be above zero."""
    lowest = 0 if more.get("log") else -math.inf
    if not lowest < slider[0] < slider[1]:
        raise ValueError(f"the slider of {label!r} must run upward, and with log=True from above zero")
    if unit == "rad":
        more = {"low": -MAX_ANGLE, "high": MAX_ANGLE, **more}
    elif more.get("log"):
        more = {"low": SMALLEST, **more}
    return field(default=default, metadata={"parameter": Parameter(label, unit, slider, **more)})
