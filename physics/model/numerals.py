"""Numbers and their units as they are written for people."""

import math

from ..translation import numeral
from .parameters import DEGREES, Unit


def significant(value: float, digits: int, zeros: bool = False) -> str:
    """A number to so many significant figures, with a true minus sign. `zeros` keeps any zeros at the end."""
    rounded = float(f"{value:.{digits}g}") + 0.0  # adding 0.0 turns −0 into 0
    padded = zeros and 0 < abs(rounded) < 10 ** (digits - 1)
    text = f"{rounded:#.{digits}g}" if padded else f"{rounded:.{max(digits, 7)}g}"
    return numeral(text.replace("e-0", "e-").replace("-", "−"))


def digits_as_given(value: float, unit: Unit, least: int = 4) -> int:
    """The significant figures that show a setting as it was typed, or `least` for one that was computed.

    A computed value fills all of a float's figures, so one that ends within twelve was given by somebody.
    """
    number = value * unit.factor
    exact = (n for n in range(least, 13) if math.isclose(float(f"{number:.{n}g}"), number, rel_tol=5e-16))
    return next(exact, least)


def shown_unit(unit: str | Unit) -> Unit:
    """The unit in which people read an SI unit."""
    return unit if isinstance(unit, Unit) else DEGREES if unit == "rad" else Unit(unit)


def spaced(unit: str) -> str:
    """A unit as it follows a number: after a space that does not break, if it takes a space at all."""
    if unit in ("", "°", "×"):
        return unit
    return ("\xa0×\xa0" if unit.startswith("10") else "\xa0") + unit
