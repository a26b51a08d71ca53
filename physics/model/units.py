"""Values as people type them, with units: one parser for files, `--set` and the page's boxes. Nothing is evaluated."""

import math
import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from .doubts import doubt
from .names import choose, shown
from .parameters import AUTO, Parameter

_DECIMAL = r"(?:\d[\d.,]*|[.,]\d+)(?:e[-+]?\d+)?"
_NUMBER = re.compile(
    rf"(?P<sign>[-+]?) ?(?P<top>{_DECIMAL})?(?P<pi> ?[*×]? ?(?:pi\b|π))?"
    rf"(?: ?/ ?(?P<bottom>{_DECIMAL}))?[ *×]*(?P<unit>.*)",
    re.IGNORECASE | re.ASCII,
)
_POWER = r"(?<=[\^*])-?\d(?:[.,]\d+)?|-?\d"  # a fractional one needs its ^, since a point can also be a product
_UNIT = re.compile(rf"(?P<over>/?) ?(?P<name>[^\W\d]+|%)(?:(?:\^|\*\*)?(?P<power>{_POWER}))?[ *·⋅.]*")
_BRACKETED_POWER = re.compile(r"(?:\^|\*\*)[({] ?(-?\d{1,3}(?:\.\d+)?)(?: ?/ ?([1-9]\d{0,2}))? ?[)}]")
_DASHES = str.maketrans({"−": "-", "–": "-", "‐": "-", "⁄": "/"})
_TIMES_TEN = re.compile(r"(?<=\d) ?[×x*·] ?10(?:\^([-+−]?\d+)|(⁻?[⁰¹²³⁴-⁹]+))")
_DEGREES = re.compile("[°º˚]")
_TEMPERATURE = re.compile(r"\bdeg(?:rees?)? ?(?:(c)(?:elsius)?|(f)(?:ahrenheit)?|(k)(?:elvin)?)\b", re.IGNORECASE)
GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}\.\d\d0")  # 3.000 is three thousand in much of the world

# Pint knows a thousand units, so a slip is often one of them. Any but these gets a word on how it was read.
_EVERYDAY = re.compile(
    r"(kilo|deci|centi|milli|micro|nano)?(meter|gram|second|newton|joule|radian|hertz|watt|coulomb|volt|tesla)"
    r"|minute|hour|day|year|degree|turn|revolutions_per_\w+|inch|foot|pound|percent"
    r"|(pico|femto)(meter|second)|(mega|giga)(hertz|pascal)|(kilo)?pascal|(kilo|mega)?electron_volt|angstrom"
    r"|(milli|micro|nano|pico)?(ampere|farad|henry)|kelvin|astronomical_unit|solar_mass|unified_atomic_mass_unit"
    r"|degree_(Celsius|Fahrenheit)"
)
_TIPS = {"grain": "for grams write g", "grade": "for degrees write deg"}
_COMMONEST = "m,cm,mm,km,kg,g,s,ms,min,h,rad,deg,rad/s,deg/s,rev/s,rpm,Hz,m/s,cm/s,km/h,m/s²,m/s^2,N,N/m,kg/s,J"
_COUNTS_TURNS = re.compile(r"\w*hertz|minute|hour|day|year")  # nobody gives radians a minute without saying so


class _Unit(NamedTuple):
    size: float  # in root units
    powers: dict[str, float]  # of the root units; the radian is one
    names: list[str]  # Pint's, of its parts
    odd: list[str]  # those that are neither everyday nor spelt out
    zero: float = 0.0  # in root units, where its scale begins: 273.15 K for °C


_known: dict[str, _Unit] = {}  # as typed


def _decimal(text: str) -> float:
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        raise ValueError(f"is ambiguous; write {text.replace(',', '')} or {text.replace(',', '.')}")
    if text.count(",") + text.count(".") > 1:
        raise ValueError("has more than one separator; write it without thousands separators")
    return float(text.replace(",", "."))


@cache
def _registry() -> Any:
    import pint  # half a second, so only when a unit appears

    registry: Any = pint.UnitRegistry()
    registry.define("@alias turn = rev = revs")
    registry.define("solar_mass = 1.98841e30 kg = M_sun = Msun")  # the IAU's nominal GM, over CODATA's G
    return registry


def _is_unit(name: str) -> bool:
    try:
        return not name.startswith("_") and name in _registry()
    except TypeError:  # a prefix on a unit with an offset
        return False


def _without_brackets(text: str) -> str:
    """N m/(rad/s) as N m /rad s."""

    def inverted(group: re.Match[str]) -> str:
        return " " + _UNIT.sub(lambda part: (part[0][1:] if part["over"] else f"/{part[0]}") + " ", group[1])

    return re.sub(r" ?/ ?\(([^()]+)\)", inverted, text).strip()


def _read_unit(text: str) -> _Unit:
    if text not in _known:
        _known[text] = _ask_pint(text)
    return _known[text]


def known_units() -> dict[str, _Unit]:
    """Those that have been read, and the commonest. A published page is given them, since Pint takes it seconds."""
    for text in _COMMONEST.split(","):
        _read_unit(text)
    return dict(sorted(_known.items()))


def learn_units(known: Mapping[str, Sequence[Any]]) -> None:
    _known.update({text: _Unit(*fields) for text, fields in known.items()})


def _ask_pint(text: str) -> _Unit:
    text = unicodedata.normalize("NFKC", text).translate(_DASHES)
    text = _TEMPERATURE.sub(lambda found: "deg" + "".join(found.groups("")).upper(), text.replace("°", "deg"))
    text = _BRACKETED_POWER.sub(lambda found: f"^{float(found[1]) / int(found[2] or 1)}", text)
    text = re.sub(r"(^| )per ", "/", text)
    text = re.sub(r"^(r|U|tr)(?= ?/)", "turn", text)  # r/min, and its German and French forms
    text = re.sub(r"\brads\b", "rad", text, flags=re.IGNORECASE)  # to Pint, a dose of radiation
    text = re.sub(r"\bAU\b", "au", text)  # to Pint, an absorbance
    text = re.sub(r"\bN([ms]+)\b", lambda joined: " ".join("N" + joined[1]), text)
    text = _without_brackets(re.sub(r"^1 ?/", "/", text))
    parts, registry = list(_UNIT.finditer(text)), _registry()
    if "".join(part[0] for part in parts) != text or len(parts) > 6:
        raise ValueError("has a unit that cannot be read")
    names, powers, odd = [], [], []
    for part in parts:
        typed = part["name"]
        if typed in ("pi", "π"):
            raise ValueError("is ambiguous; put π before the slash, as in pi/6")
        cases = (typed, typed.lower(), typed.capitalize())
        known = next((case for case in cases if _is_unit(case)), None)
        if known is None:
            raise ValueError(f"has the unknown unit {typed!r}")
        name = registry.get_name(known)
        names.append(name)
        if not (_EVERYDAY.fullmatch(name) or (typed.lower() in (name, name + "s") and name != "grade")):
            odd.append(name)
        powers.append(float((part["power"] or "1").replace(",", ".")) * (-1 if part["over"] else 1))
    size, zero, root = 1.0, 0.0, registry.dimensionless
    try:
        for name, power in zip(names, powers, strict=True):
            step, zero, its_root = _scale(name)
            size, root = size * step**power, root * its_root**power
    except (TypeError, AttributeError, ArithmeticError) as error:
        raise ValueError("has a unit that cannot be read") from error
    rounded = {name: round(power, 9) for name, power in registry.Quantity(1, root).unit_items() if round(power, 9)}
    # Alone, a degree Celsius is a temperature. In J/°C it is a difference of two, which is a kelvin.
    return _Unit(size, rounded, names, odd, zero if powers == [1] else 0.0)


def _scale(name: str) -> tuple[float, float, Any]:
    """The size of one step of a unit and the place of its zero, both in root units; and those root units."""
    registry = _registry()
    zero, one, two = (registry.Quantity(number, name).to_root_units() for number in (0.0, 1.0, 2.0))
    if not zero.magnitude:
        return one.magnitude, 0.0, one.units
    if not math.isclose(two.magnitude - one.magnitude, one.magnitude - zero.magnitude):
        raise ValueError(f"is in a logarithmic unit, the {name}; give the ratio or the quantity itself")
    return registry.Quantity(1.0, f"delta_{name}").to_root_units().magnitude, zero.magnitude, one.units


def root_powers(typed: str) -> dict[str, float]:
    """Of the gram, meter, second, radian and so on, in a unit."""
    if typed in ("", "rad", "deg", "degrees"):
        return {"radian": 1} if typed else {}
    return _read_unit(typed).powers


def has_offset(typed: str) -> bool:
    """Whether the unit's zero is not SI's, as with °C."""
    return typed not in ("", "rad", "deg", "degrees") and _read_unit(typed).zero != 0


def is_everyday(typed: str) -> bool:
    try:
        return not _read_unit(typed).odd
    except ValueError:
        return False


def _in_si(number: float, typed: str, si: str) -> tuple[float, list[str]]:
    """The value, and a remark on each part of the unit that may have been misread."""
    if typed == si:
        return number, []
    if si == "rad" and typed in ("deg", "degrees"):  # the commonest unit by far, and lessons open without a wait
        return math.radians(number), []
    given, wanted = _read_unit(typed), _read_unit(si)
    remarks = [", ".join(filter(None, [f"the unit is the {name}", _TIPS.get(name)])) for name in given.odd]
    if si == "rad/s" and given.powers == {"second": -1}:
        if any(map(_COUNTS_TURNS.fullmatch, given.names)):
            return number * given.size * math.tau, remarks
        return number * given.size, [*remarks, "for turns a second write Hz"]
    rotational = wanted.powers.get("meter") == 2  # a torque's coefficients are often given for each radian
    if given.powers != wanted.powers and not (rotational and given.powers == wanted.powers | {"radian": -1}):
        raise ValueError(f"has the wrong dimension; it must be {f'in a unit like {si}' if si else 'a pure number'}")
    return (number * given.size + given.zero) / wanted.size, remarks


def _split(text: str, unit: str) -> re.Match[str]:
    text = re.sub(r"(?<=\d)\s(?=\d{3}(?!\d))", "", text) if len(text) < 200 else ""  # 3 000
    text = _TIMES_TEN.sub(lambda found: "e" + unicodedata.normalize("NFKC", found[1] or found[2]), text)
    match = _NUMBER.fullmatch(" ".join(_DEGREES.sub(" deg", text.translate(_DASHES)).split()))
    if not match or not (match["top"] or match["pi"]):
        raise ValueError(f"is not a finite number; write it like 2.5, 1e-3 or {f'0.5 {unit}' if unit else '1/3'}")
    return match


def typed_unit(value: object) -> str:
    """What follows the number in a value."""
    return _split(value, "kg")["unit"] if isinstance(value, str) else ""


def _parse(text: str, unit: str, bare_unit: str) -> tuple[float, list[str]]:
    match = _split(text, unit)
    top, bottom = (_decimal(match[part] or "1") for part in ("top", "bottom"))
    if not bottom:
        raise ValueError("divides by zero")
    number = (-1 if match["sign"] == "-" else 1) * top * (math.pi if match["pi"] else 1) / bottom
    # Nobody means π/6 degrees, even in a box that shows them.
    value, remarks = _in_si(number, match["unit"] or (unit if match["pi"] else bare_unit), unit)
    digits = match["top"] or ""
    by_the_minute = re.search("rpm|min", match["unit"], re.IGNORECASE) and re.fullmatch(r"[1-9]\d?\.\d{3}", digits)
    if GROUPED.fullmatch(digits) or by_the_minute:
        remarks.append(f"{digits} is taken as {top:g}, so if you mean {digits.replace('.', '')}, leave out the point")
    return value, remarks


def _check_angle(name: str, value: float, parameter: Parameter, bare: bool) -> None:
    """Radians where degrees were meant is the commonest slip of all."""
    if not parameter.low <= value <= parameter.high:
        limits = f"from {math.degrees(parameter.low):.0f}° to {math.degrees(parameter.high):.0f}°"
        if bare and abs(value) <= 720 and parameter.low <= math.radians(value) <= parameter.high:
            raise ValueError(f"{name} = {value:g} is read as radians, but must be {limits}; did you mean {value:g}deg?")
        if parameter.high <= math.tau:
            raise ValueError(f"{name} = {math.degrees(value):g}° is not allowed; it must be {limits}")
    elif bare and 10 <= abs(value) <= 720 and value == round(value):
        doubt(
            f"{name} = {value:g} is read as radians, {math.degrees(value):.0f}°; for degrees write {value:g}deg",
            is_about_notation=True,
        )


def read_value(name: str, value: object, parameter: Parameter, as_shown: bool = False) -> Any:
    """A checked SI value from a number or from text. With `as_shown`, a bare number is in the unit that is shown."""
    bare = True
    typed = value if as_shown and isinstance(value, str) and parameter.shown_in.factor != 1 else ""  # SI would puzzle
    if isinstance(value, str):
        if parameter.choices:
            return choose(name, value, parameter.choices)
        if parameter.auto and value.strip().casefold() in ("auto", ""):
            return AUTO
        bare_unit = parameter.shown_in.name.replace("°", "deg") if as_shown else parameter.unit
        try:
            number, remarks = _parse(value, parameter.unit, bare_unit)
        except ValueError as error:
            raise ValueError(f"{name} = {shown(value)} {error}") from None
        if remarks:
            reading = f"{number:.4g} {parameter.unit}".rstrip()
            doubt(f"{name} = {shown(value)} is read as {reading}: {'; '.join(remarks)}", is_about_notation=True)
        bare, value = not as_shown and value.strip()[-1].isdigit(), number
    if parameter.unit == "rad" and isinstance(value, int | float) and abs(value) < 1e12:
        _check_angle(name, value, parameter, bare)
    return parameter.checked(name, value, typed)
