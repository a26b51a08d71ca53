"""Writes what a tool reads. The decimal places are fixed, so that readings line up and can be subtracted."""

import math

from physics.model.numerals import significant, spaced
from physics.translation import numeral
from scenes.display.stage.readouts import NOT_AVAILABLE

FIGURES = 4


def places_for(size: float) -> int:
    """The decimal places that give a number of this size four figures."""
    return FIGURES - 1 - math.floor(math.log10(size) + 1e-6) if 0 < size < math.inf else FIGURES - 1


def fixed(value: float, places: int, unit: str) -> str:
    """A number with its unit. One that would be too long to read has an exponent."""
    if not math.isfinite(value):
        return NOT_AVAILABLE
    rounded = round(value, max(places, 0)) + 0.0  # adding 0.0 turns −0 into 0
    text = f"{rounded:.{max(places, 0)}f}" if -3 < places < 8 else significant(rounded, FIGURES)
    return numeral(text.replace("-", "−")) + spaced(unit)
