"""Names and values as people type them: one parser for files, `--set` and the page's boxes. Nothing is evaluated."""

import math
import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, TypeVar

from physics.parameters import AUTO, Parameter, shown, unknown
from physics.system import System
from physics.theory import formulas, predict

S = TypeVar("S", bound=System)

_DECIMAL = r"(?:\d[\d.,]*|[.,]\d+)(?:e[-+]?\d+)?"
_NUMBER = re.compile(
    rf"(?P<sign>[-+]?) ?(?P<top>{_DECIMAL})?(?P<pi> ?[*×]? ?(?:pi\b|π))?"
    rf"(?: ?/ ?(?P<bottom>{_DECIMAL}))?[ *×]*(?P<unit>.*)",
    re.IGNORECASE | re.ASCII,
)
_UNIT = re.compile(r"(?P<over>/?) ?(?P<name>[^\W\d]+|%)(?:(?:\^|\*\*)?(?P<power>-?\d))?[ *·⋅.]*")
_DASHES = str.maketrans({"−": "-", "–": "-", "‐": "-", "⁄": "/"})
_DEGREES = re.compile("[°º˚]")


def _fold(name: object) -> str:
    return re.sub(r"[\s_-]+", "_", str(name).strip().casefold())


def choose(kind: str, name: object, valid: Iterable[str]) -> str:
    """The valid name that this one means, whatever its case, spaces, hyphens and underscores."""
    names = {_fold(option): option for option in valid}
    if _fold(name) not in names:
        raise unknown(kind, name, names.values())
    return names[_fold(name)]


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
    return registry


def _root_units(text: str) -> tuple[float, dict[str, int], bool]:
    """A unit's size in root units, their powers (the radian is one), and whether it is a frequency in hertz."""
    text = unicodedata.normalize("NFKC", text).translate(_DASHES).replace(" per ", "/")
    text = re.sub(r"^r(?= ?/)", "turn", text)  # r/min
    text = re.sub(r"^1?/", "/", re.sub(r"\bN([ms]+)\b", lambda joined: " ".join("N" + joined[1]), text))
    parts, registry = list(_UNIT.finditer(text)), _registry()
    if "".join(part[0] for part in parts) != text or len(parts) > 6:
        raise ValueError("has a unit that cannot be read")
    unit, hertz = registry.dimensionless, False
    for part in parts:
        if part["name"] in ("pi", "π"):
            raise ValueError("is ambiguous; put π before the slash, as in pi/6")
        spellings = (part["name"], part["name"].lower(), part["name"].capitalize())
        name = next((spelling for spelling in spellings if not spelling.startswith("_") and spelling in registry), None)
        if name is None:
            raise ValueError(f"has the unknown unit {part['name']!r}")
        name = registry.get_name(name)
        hertz |= name.endswith("hertz")
        unit *= registry.Unit(name) ** (int(part["power"] or 1) * (-1 if part["over"] else 1))
    root = registry.Quantity(1.0, unit).to_root_units()
    return root.magnitude, dict(root.unit_items()), hertz


def _in_si(number: float, given: str, wanted: str) -> float:
    if given == wanted:
        return number
    if wanted == "rad" and given in ("deg", "degrees"):  # the commonest unit by far, and lessons open without a wait
        return math.radians(number)
    try:
        (size, powers, hertz), (wanted_size, wanted_powers, _) = _root_units(given), _root_units(wanted)
    except (TypeError, AttributeError, ArithmeticError) as error:  # Pint's errors for units with offsets and the like
        raise ValueError("has a unit that cannot be read") from error
    if wanted == "rad/s" and powers == {"second": -1}:
        return number * size * (math.tau if hertz else 1)  # people mean turns a second; Pint would not
    if powers != wanted_powers:
        raise ValueError(
            f"has the wrong dimension; it must be {f'in a unit like {wanted}' if wanted else 'a pure number'}"
        )
    return number * size / wanted_size


def _parse(text: str, unit: str, bare_unit: str) -> float:
    text = re.sub(r"(?<=\d)\s(?=\d{3}(?!\d))", "", text)  # 3 000
    match = (
        _NUMBER.fullmatch(" ".join(_DEGREES.sub(" deg", text.translate(_DASHES)).split())) if len(text) < 200 else None
    )
    if not match or not (match["top"] or match["pi"]):
        raise ValueError(f"is not a finite number; write it like 2.5, 1e-3 or {f'0.5 {unit}' if unit else '1/3'}")
    top, bottom = (_decimal(match[part] or "1") for part in ("top", "bottom"))
    if not bottom:
        raise ValueError("divides by zero")
    number = (-1 if match["sign"] == "-" else 1) * top * (math.pi if match["pi"] else 1) / bottom
    # Nobody means π/6 degrees, even in a box that shows them.
    return _in_si(number, match["unit"] or (unit if match["pi"] else bare_unit), unit)


def read_value(name: str, value: object, parameter: Parameter, degrees: bool = False) -> Any:
    """A checked SI value from a number or from text. With `degrees`, a bare angle is in degrees."""
    if isinstance(value, str):
        if parameter.choices:
            return choose(name, value, parameter.choices)
        if parameter.auto and _fold(value) in ("auto", ""):
            return AUTO
        try:
            number = _parse(value, parameter.unit, "deg" if degrees and parameter.unit == "rad" else parameter.unit)
        except ValueError as error:
            raise ValueError(f"{name} = {shown(value)} {error}") from None
        bare, value = not degrees and value.strip()[-1].isdigit(), number
    else:
        bare = True
    if (
        parameter.unit == "rad"
        and isinstance(value, int | float)
        and abs(value) < 1e12
        and not parameter.low <= value <= parameter.high
    ):
        limits = f"from {math.degrees(parameter.low):.0f}° to {math.degrees(parameter.high):.0f}°"
        if bare and parameter.low <= math.radians(value) <= parameter.high:
            raise ValueError(f"{name} = {value:g} is read as radians, but must be {limits}; did you mean {value:g}deg?")
        raise ValueError(f"{name} = {math.degrees(value):g}° is not allowed; it must be {limits}")
    return parameter.checked(name, value)


def apply(system: S, values: Mapping[str, object]) -> S:
    """The system with these typed values. "1.1 critical_spin" is a multiple of a prediction for the others."""
    plain: dict[str, Any] = {}
    relative: dict[str, tuple[str, str]] = {}
    for key, value in values.items():
        name = choose(f"{system.name} parameter", key, system.parameters())
        multiple = (
            re.fullmatch(r"(.*?)[\s*×]*([a-z_]+)", value.strip().lower()[:200]) if isinstance(value, str) else None
        )
        if multiple and multiple[2] in formulas(system):
            relative[name] = multiple[1] or "1", multiple[2]
        else:
            plain[name] = read_value(name, value, system.parameter(name))
    system = system.changed(**plain)
    for name, (factor, prediction) in relative.items():
        base = predict(system)[prediction]
        if not isinstance(base, float) or formulas(system)[prediction].unit != system.parameter(name).unit:
            raise ValueError(
                f"{name} cannot be set from {prediction}, which is not one number in {system.parameter(name).unit} here"
            )
        system = system.changed(**{name: base * read_value(name, factor, Parameter("Factor"))})
    return system
