"""A system's parameters as a table for a notebook."""

from .numerals import digits_as_given, spaced
from .parameters import Parameter, Unit
from .parametrised import Parametrised
from .tables import DIGITS, VALUE_HEADINGS, Heading, code, document, folded, math, number, table, unbroken

HEADINGS = (*map(Heading, ("Parameter", "Symbol", "Name")), *VALUE_HEADINGS)


def _as_given(value: float, unit: Unit) -> str:
    return number(value * unit.factor, digits_as_given(value, unit, DIGITS))


def _row(name: str, parameter: Parameter, value: float | str) -> list[str]:
    names = [parameter.label, math(parameter.symbol), code(name)]
    if isinstance(value, str):
        return [*names, value, "", ""]
    unit = parameter.shown_in
    converted = _as_given(value, unit) + spaced(unit.name) if value and unit.factor != 1 else ""
    return [*names, _as_given(value, Unit(parameter.unit)), unbroken(parameter.unit), unbroken(converted)]


def parameter_table(system: Parametrised) -> str:
    """The system's title, and each parameter that affects its motion."""
    without_effect = system.unused() | system.idle()
    rows = {
        name: _row(name, parameter, system.values[name])
        for name, parameter in system.parameters().items()
        if name not in without_effect
    }
    return document(system.display_title(), table(HEADINGS, folded(rows)))
