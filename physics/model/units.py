"""Reads a unit as people type it, such as "km/h", "N m/(rad/s)" or "°C". Pint knows the names; nothing is evaluated."""

import math
import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from ..translation import tr
from .names import shown

MAX_FACTORS = 6  # in one unit
DASHES = str.maketrans({"−": "-", "–": "-", "‐": "-", "⁄": "/"})

_POWER = r"(?<=[\^*])-?\d(?:[.,]\d+)?|-?\d"  # a fractional power needs its ^, since a point can also mean a product
_FACTOR = re.compile(rf"(?P<over>/?) ?(?P<name>[^\W\d]+|%)(?:(?:\^|\*\*)?(?P<power>{_POWER}))?[ *·⋅.]*")
_BRACKETED_POWER = re.compile(r"(?:\^|\*\*)[({] ?(-?\d{1,3}(?:\.\d+)?)(?: ?/ ?([1-9]\d{0,2}))? ?[)}]")
_TEMPERATURE = re.compile(r"\bdeg(?:rees?)? ?(?:(c)(?:elsius)?|(f)(?:ahrenheit)?|(k)(?:elvin)?)\b", re.IGNORECASE)

# Pint knows a thousand units, so a slip is often one of them. For any but these, the user is told how it was read.
_EVERYDAY = re.compile(
    r"(kilo|deci|centi|milli|micro|nano)?(meter|gram|second|newton|joule|radian|hertz|watt|coulomb|volt|tesla)"
    r"|minute|hour|day|year|degree|turn|revolutions_per_\w+|inch|foot|pound|percent"
    r"|(pico|femto)(meter|second)|(mega|giga)(hertz|pascal)|(kilo)?pascal|(kilo|mega)?electron_volt|angstrom"
    r"|(milli|micro|nano|pico)?(ampere|farad|henry)|kelvin|astronomical_unit|solar_mass|unified_atomic_mass_unit"
    r"|degree_(Celsius|Fahrenheit)"
)
_COMMONEST = "m,cm,mm,km,kg,g,s,ms,min,h,rad,deg,rad/s,deg/s,rev/s,rpm,Hz,m/s,cm/s,km/h,m/s²,m/s^2,N,N/m,kg/s,J"
_MEASURED = "µs,μs,us,ns,deg/s²,cm/s²,mm/s,µT,uT,V,mV,A,mA,N m,rev,%"  # what instruments also put in their headers
_ANGLES = "rad", "deg", "degrees"  # these are understood without starting Pint


class Unreadable(ValueError):
    """A value or its unit cannot be read.

    The message is a template, because only the caller knows whose value it is. `{given}` stands for "name = value",
    and any other field is one of the `details`.
    """

    def __init__(self, template: str, **details: str) -> None:
        # Translators: This is the subject in the likes of "{given} divides by zero". Usually {given} is "name = value".
        super().__init__(template.format(given=tr("the value"), **details))
        self._template, self._details = template, details

    def about(self, name: str, value: object) -> ValueError:
        """The error for the user, which names the value."""
        return ValueError(self._template.format(given=name + " = " + shown(value), **self._details))


class ParsedUnit(NamedTuple):
    """What a typed unit means, in terms of Pint's root units: the gram, meter, second, radian and so on."""

    size: float  # in root units
    powers: dict[str, float]  # the exponent of each root unit
    names: list[str]  # Pint's name for each factor
    unusual: list[str]  # the names that are neither everyday units nor were spelt out in full
    zero: float = 0.0  # where its scale begins, in root units: 273.15 K for °C


_parsed: dict[str, ParsedUnit] = {}  # keyed by the text as it was typed


def parse_unit(text: str) -> ParsedUnit:
    """The meaning of a unit's text, or an `Unreadable` error."""
    if text not in _parsed:
        _parsed[text] = _ask_pint(text)
    return _parsed[text]


def root_powers(text: str) -> dict[str, float]:
    """The exponent of each root unit in a unit."""
    if not text:
        return {}
    return {"radian": 1} if text in _ANGLES else parse_unit(text).powers


def has_offset(text: str) -> bool:
    """Whether the unit's zero differs from SI's, as that of °C does."""
    return text not in ("", *_ANGLES) and parse_unit(text).zero != 0


def is_everyday(text: str) -> bool:
    """Whether the text is a unit that is in everyday use."""
    try:
        return not parse_unit(text).unusual
    except ValueError:
        return False


def known_units() -> dict[str, ParsedUnit]:
    """The units that have been read, and the commonest. A published page gets them, since Pint takes it seconds."""
    for text in f"{_COMMONEST},{_MEASURED}".split(","):
        parse_unit(text)
    return dict(sorted(_parsed.items()))


def learn_units(known: Mapping[str, Sequence[Any]]) -> None:
    """Take in the result of `known_units`, after it has been through JSON."""
    _parsed.update({text: ParsedUnit(*fields) for text, fields in known.items()})


@cache
def _registry() -> Any:
    import pint  # this takes half a second, so it waits until a unit appears

    registry: Any = pint.UnitRegistry()
    registry.define("@alias turn = rev = revs")
    registry.define("solar_mass = 1.98841e30 kg = M_sun = Msun")  # the IAU's nominal GM, over CODATA's G
    return registry


def _is_unit(name: str) -> bool:
    try:
        return not name.startswith("_") and name in _registry()
    except TypeError:  # it is a prefix on a unit with an offset, such as "kilocelsius"
        return False


def _without_brackets(text: str) -> str:
    """Distribute each division over its brackets, so that "N m/(rad/s)" becomes "N m /rad s"."""

    def inverted(factor: re.Match[str]) -> str:
        return f"{factor[0][1:]} " if factor["over"] else f"/{factor[0]} "

    return re.sub(r" ?/ ?\(([^()]+)\)", lambda group: " " + _FACTOR.sub(inverted, group[1]), text).strip()


def _normalised(text: str) -> str:
    """Rewrite the many ways of typing a unit as a plain series of factors."""
    text = unicodedata.normalize("NFKC", text).translate(DASHES)
    text = _TEMPERATURE.sub(lambda found: "deg" + "".join(found.groups("")).upper(), text.replace("°", "deg"))
    text = _BRACKETED_POWER.sub(lambda found: f"^{float(found[1]) / int(found[2] or 1)}", text)
    text = re.sub(r"(^| )per ", "/", text)
    text = re.sub(r"^(r|U|tr)(?= ?/)", "turn", text)  # r/min, and its German and French forms
    text = re.sub(r"\brads\b", "rad", text, flags=re.IGNORECASE)  # Pint would take it for a dose of radiation
    text = re.sub(r"\bAU\b", "au", text)  # Pint would take it for an absorbance
    text = re.sub(r"\bN([ms]+)\b", lambda joined: " ".join("N" + joined[1]), text)  # Nm, Ns and Nms
    return _without_brackets(re.sub(r"^1 ?/", "/", text))


def _pint_name(typed: str) -> str:
    """Pint's name for one factor, which may have been typed in the wrong case."""
    if typed in ("pi", "π"):
        raise Unreadable(tr("{given} is ambiguous; put π before the slash, as in pi/6"))
    for spelling in (typed, typed.lower(), typed.capitalize()):
        if _is_unit(spelling):
            return str(_registry().get_name(spelling))
    raise Unreadable(tr("{given} has the unknown unit {unit}"), unit=repr(typed))


def _ask_pint(text: str) -> ParsedUnit:
    text = _normalised(text)
    factors, registry = list(_FACTOR.finditer(text)), _registry()
    if "".join(factor[0] for factor in factors) != text or len(factors) > MAX_FACTORS:
        raise Unreadable(tr("{given} has a unit that cannot be read"))
    names, exponents, unusual = [], [], []
    for factor in factors:
        name = _pint_name(factor["name"])
        names.append(name)
        is_spelt_out = factor["name"].lower() in (name, name + "s") and name != "grade"  # a slip for degrees
        if not (_EVERYDAY.fullmatch(name) or is_spelt_out):
            unusual.append(name)
        exponent = float((factor["power"] or "1").replace(",", "."))
        exponents.append(-exponent if factor["over"] else exponent)
    size, zero, root = 1.0, 0.0, registry.dimensionless
    try:
        for name, exponent in zip(names, exponents, strict=True):
            step, zero, its_root = _scale(name)
            size, root = size * step**exponent, root * its_root**exponent
    except (TypeError, AttributeError, ArithmeticError) as error:
        raise Unreadable(tr("{given} has a unit that cannot be read")) from error
    powers = {name: round(power, 9) for name, power in registry.Quantity(1, root).unit_items() if round(power, 9)}
    # Alone, a degree Celsius is a temperature. In J/°C it is a difference of two, which is a kelvin.
    return ParsedUnit(size, powers, names, unusual, zero if exponents == [1] else 0.0)


def _scale(name: str) -> tuple[float, float, Any]:
    """The size of one step of a unit and the place of its zero, both in root units; and those root units."""
    registry = _registry()
    zero, one, two = (registry.Quantity(number, name).to_root_units() for number in (0.0, 1.0, 2.0))
    if not zero.magnitude:
        return one.magnitude, 0.0, one.units
    if not math.isclose(two.magnitude - one.magnitude, one.magnitude - zero.magnitude):
        raise Unreadable(
            tr("{given} is in a logarithmic unit, the {unit}; give the ratio or the quantity itself"), unit=name
        )
    return registry.Quantity(1.0, f"delta_{name}").to_root_units().magnitude, zero.magnitude, one.units
