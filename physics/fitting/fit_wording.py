"""The result of a fit as it is written for people: on the page, in a terminal, a figure or a notebook.

Each function takes `shown`, which gives the unit to show in place of an SI unit. By default angles are in degrees.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from ..model.numerals import shown_unit, significant, spaced
from ..model.parameters import Unit
from ..translation import derived, tr
from .overlay import Overlay
from .report import NOT_DETERMINED, with_uncertainty
from .result import Estimate, Fit
from .settings import zero_name

Shown = Callable[[str], Unit]

RMS_FIGURES = 3
_TAKES_PREFIX = re.compile(r"(m|s|rad|N|J|V|A|T)(/s²?)?")
_SMALL_PREFIXES = {"m": 1e3, "µ": 1e6, "n": 1e9, "p": 1e12}


class Line(NamedTuple):
    """One line of a result. Its label may hold a user's own text."""

    name: str
    label: str
    text: str  # the number with its uncertainty and its unit, or else `NOT_DETERMINED`
    is_determined: bool = True


def unit_for_size(size: float, si: str, shown: Shown = shown_unit) -> Unit:
    """The unit in which a small value, such as a residual, is a handy number: millimetres for 0.004 m."""
    unit, smallest = shown(si), 0.1 if si == "m" else 0.01
    if unit.name != si or not _TAKES_PREFIX.fullmatch(si) or not 1e-12 <= size < smallest:
        return unit
    return next(Unit(prefix + si, factor) for prefix, factor in _SMALL_PREFIXES.items() if size * factor >= 0.9995)


def rms_phrase(rms: float, si: str, shown: Shown = shown_unit) -> str:
    """The root mean square of some residuals, with a unit that suits it."""
    name, factor = unit_for_size(rms, si, shown)
    return significant(rms * factor, RMS_FIGURES, zeros=True) + spaced(name)


def estimate_phrase(estimate: Estimate, unit: Unit) -> str:
    """A value with its uncertainty in this unit. One that the data cannot determine gets no number."""
    if estimate.uncertainty is None:
        return NOT_DETERMINED
    numbers = with_uncertainty(estimate.value * unit.factor, estimate.uncertainty * unit.factor)
    if unit.name == "°":
        return (numbers if numbers[0] == "(" else derived(_with_first_degree_sign, numbers)) + "°"
    if unit.name.startswith("1/"):  # 0.0129 ± 0.0002 1/s would run two numbers together.
        return numbers + spaced(unit.name[1:])
    return numbers + spaced(unit.name)


def _with_first_degree_sign(numbers: str) -> str:
    return numbers.replace(" ±", "° ±")


def _line(name: str, estimate: Estimate, unit: Unit) -> Line:
    return Line(name, estimate.label, estimate_phrase(estimate, unit), estimate.uncertainty is not None)


def value_lines(fit: Fit, shown: Shown = shown_unit) -> list[Line]:
    """A line for each fitted value. A parameter is in the unit of its slider."""
    lines, parameters = [], fit.system.parameters()
    rms_by_zero = {zero_name(index): rms for index, rms in enumerate(fit.rms)}
    for name, estimate in fit.estimates.items():
        if name not in parameters:  # It is the zero of a match.
            unit = unit_for_size(max(abs(estimate.value), rms_by_zero.get(name, 0)), estimate.unit, shown)
        elif estimate.unit == "rad" and shown("rad").name == "rad":
            unit = shown("rad")
        else:
            unit = parameters[name].shown_in
        lines.append(_line(name, estimate, unit))
    return lines


def prediction_lines(fit: Fit, shown: Shown = shown_unit) -> list[Line]:
    """A line for each prediction that follows from the fitted values."""
    return [_line(name, estimate, shown(estimate.unit)) for name, estimate in fit.predictions.items()]


def rms_lines(fit: Fit, shown: Shown = shown_unit) -> list[Line]:
    """A line for the rms of each match, which is named by its column."""
    lines = []
    for channel, rms in zip(Overlay(type(fit.system), fit.recording, fit.settings).channels, fit.rms, strict=True):
        column = channel.column.name
        label = tr("Residual rms of {column}", column=column) if len(fit.rms) > 1 else tr("Residual rms")
        lines.append(Line(column, label, rms_phrase(rms, channel.unit, shown)))
    return lines
