"""Reads a value as people type it: a number, perhaps with a unit. Files, `--set` and the page's boxes all use this."""

import math
import re
import unicodedata
from typing import Any

from ..translation import joined, numeral, present_language, tr
from .doubts import doubt
from .names import choose, shown
from .parameters import AUTO, MAX_ANGLE, Parameter
from .units import DASHES, Unreadable, parse_unit

MAX_LENGTH = 200  # characters in one value
GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}\.\d\d0")  # 3.000 is three thousand in much of the world

_DECIMAL = r"(?:\d[\d.,]*|[.,]\d+)(?:e[-+]?\d+)?"
_VALUE = re.compile(
    rf"(?P<sign>[-+]?) ?(?P<top>{_DECIMAL})?(?P<pi> ?[*×]? ?(?:pi\b|π))?"
    rf"(?: ?/ ?(?P<bottom>{_DECIMAL}))?[ *×]*(?P<unit>.*)",
    re.IGNORECASE | re.ASCII,
)
_TIMES_TEN = re.compile(r"(?<=\d) ?[×x*·] ?10(?:\^([-+−]?\d+)|(⁻?[⁰¹²³⁴-⁹]+))")
_THOUSANDS_SPACE = re.compile(r"(?<=\d)\s(?=\d{3}(?!\d))")  # as in 3 000
_DOUBTFUL_COMMA = re.compile(r"(?<![\d.,])([1-9]\d{0,2}),(?=\d{3}(?![\d.,]|[eE][-+]?\d))")  # as in 1,234
_DEGREE_SIGNS = re.compile("[°º˚]")
_COUNTS_TURNS = re.compile(r"\w*hertz|minute|hour|day|year")  # nobody gives radians a minute without saying so

# What to say about the units that are most often typed by mistake.
_LIKELY_SLIPS = {
    "grain": tr("the unit is the grain, for grams write g"),
    "grade": tr("the unit is the grade, for degrees write deg"),
}


def read_value(name: str, value: object, parameter: Parameter, as_shown: bool = False) -> Any:
    """A parameter's checked value in SI units, from a number or from text.

    A number without a unit is in SI. `as_shown` is for a box on the page, and reads a value as the box shows it: in
    the page's unit, and with the present language's decimal mark. A decimal point is always accepted.
    """
    return _read(name, value, parameter, as_shown, as_shown and present_language().decimal_mark == ",")


def read_in_shown_unit(name: str, value: object, parameter: Parameter) -> Any:
    """As `read_value`, but a number without a unit is in the unit that the page shows.

    This is for files and for students' answers, which must mean the same in every language.
    """
    return _read(name, value, parameter, as_shown=True, has_decimal_comma=False)


def without_doubtful_comma(text: str) -> str:
    """Write a number such as 1,234 with a point, if the present language makes its comma a decimal one."""
    return _DOUBTFUL_COMMA.sub(r"\1.", text) if present_language().decimal_mark == "," else text


def _read(name: str, value: object, parameter: Parameter, as_shown: bool, has_decimal_comma: bool) -> Any:
    if not isinstance(value, str):
        return _checked(name, value, parameter, has_no_unit=True)
    if parameter.choices:
        return choose(name, value, parameter.choices)
    if parameter.auto and value.strip().casefold() in ("auto", ""):
        return AUTO
    default_unit = parameter.shown_in.name.replace("°", "deg") if as_shown else parameter.unit
    try:
        number, remarks = _parse(value, parameter.unit, default_unit, has_decimal_comma)
    except Unreadable as error:
        raise error.about(name, value) from None
    if remarks:
        given, reading = name + " = " + shown(value), numeral(f"{number:.4g} {parameter.unit}".rstrip())
        message = tr("{given} is read as {reading}: {why}", given=given, reading=reading, why=joined("; ", remarks))
        doubt(message, is_about_notation=True)
    has_no_unit = not as_shown and value.strip()[-1].isdigit()
    # If the box is not in SI, a refusal quotes the user's own text, since the value in SI would puzzle them.
    quoted = value if as_shown and parameter.shown_in.factor != 1 else ""
    return _checked(name, number, parameter, has_no_unit, quoted)


def typed_unit(value: object) -> str:
    """The text that follows the number in a value."""
    return _split(value, "kg")["unit"] if isinstance(value, str) else ""


def _split(text: str, si_unit: str) -> re.Match[str]:
    """Split a value into the groups of `_VALUE`. The unit is only for the example in an error."""
    text = _THOUSANDS_SPACE.sub("", text) if len(text) < MAX_LENGTH else ""
    text = _TIMES_TEN.sub(lambda found: "e" + unicodedata.normalize("NFKC", found[1] or found[2]), text)
    match = _VALUE.fullmatch(" ".join(_DEGREE_SIGNS.sub(" deg", text.translate(DASHES)).split()))
    if not match or not (match["top"] or match["pi"]):
        example = f"0.5 {si_unit}" if si_unit else "1/3"
        if re.match(r"\s*[-+]?\s*(√|[a-z]*\s*\()", text):
            raise Unreadable(tr("{given} is a formula; work it out, and write it like {example}"), example=example)
        raise Unreadable(tr("{given} is not a finite number; write it like 2.5, 1e-3 or {example}"), example=example)
    return match


def _decimal(text: str, has_decimal_comma: bool) -> float:
    """A number with a decimal point or a decimal comma. Unless the comma is known to be one, 1,234 is refused."""
    if not has_decimal_comma and _DOUBTFUL_COMMA.match(text):
        whole, fraction = text.replace(",", ""), text.replace(",", ".")
        raise Unreadable(tr("{given} is ambiguous; write {whole} or {fraction}"), whole=whole, fraction=fraction)
    if text.count(",") + text.count(".") > 1:
        raise Unreadable(tr("{given} has more than one separator; write it without thousands separators"))
    return float(text.replace(",", "."))


def _parse(text: str, si_unit: str, default_unit: str, has_decimal_comma: bool) -> tuple[float, list[str]]:
    """The value in SI, and a remark on each part of the text that may have been misread."""
    match = _split(text, si_unit)
    top, bottom = (_decimal(match[part] or "1", has_decimal_comma) for part in ("top", "bottom"))
    if not bottom:
        raise Unreadable(tr("{given} divides by zero"))
    sign = -1 if match["sign"] == "-" else 1
    number = sign * top * (math.pi if match["pi"] else 1) / bottom
    if match["pi"]:  # nobody means π/6 degrees, even in a box that shows degrees
        default_unit = si_unit
    value, remarks = _in_si(number, match["unit"] or default_unit, si_unit)
    digits = match["top"] or ""
    # Speeds of rotation are often in the thousands, so there 1.234 is doubtful too.
    is_per_minute = re.search("rpm|min", match["unit"], re.IGNORECASE)
    if GROUPED.fullmatch(digits) or (is_per_minute and re.fullmatch(r"[1-9]\d?\.\d{3}", digits)):
        remark = tr("{typed} is taken as {number:g}, so if you mean {whole}, leave out the point")
        remarks.append(remark.format(typed=digits, number=top, whole=digits.replace(".", "")))
    return value, remarks


def _in_si(number: float, unit: str, si_unit: str) -> tuple[float, list[str]]:
    """Convert a number to SI. Also give a remark on each part of the unit that may have been misread."""
    if unit == si_unit:
        return number, []
    if si_unit == "rad" and unit in ("deg", "degrees"):  # the commonest by far, so lessons need not wait for Pint
        return math.radians(number), []
    given, wanted = parse_unit(unit), parse_unit(si_unit)
    # Translators: {unit} is the English name of a rare unit, such as "furlong".
    remarks = [_LIKELY_SLIPS.get(name) or tr("the unit is the {unit}", unit=name) for name in given.unusual]
    if si_unit == "rad/s" and given.powers == {"second": -1}:
        if any(map(_COUNTS_TURNS.fullmatch, given.names)):
            return number * given.size * math.tau, remarks
        return number * given.size, [*remarks, tr("for turns a second write Hz")]
    # The coefficients of a torque are often given for each radian, as in N m/rad.
    is_per_radian = wanted.powers.get("meter") == 2 and given.powers == wanted.powers | {"radian": -1}
    if given.powers != wanted.powers and not is_per_radian:
        if si_unit:
            raise Unreadable(tr("{given} has the wrong dimension; it must be in a unit like {unit}"), unit=si_unit)
        raise Unreadable(tr("{given} has the wrong dimension; it must be a pure number"))
    return (number * given.size + given.zero) / wanted.size, remarks


def _checked(name: str, value: object, parameter: Parameter, has_no_unit: bool, quoted: str = "") -> float | str:
    if parameter.unit == "rad" and isinstance(value, int | float) and abs(value) < MAX_ANGLE:
        _check_angle(name, value, parameter, has_no_unit)
    return parameter.checked(name, value, quoted)


def _check_angle(name: str, value: float, parameter: Parameter, has_no_unit: bool) -> None:
    """Refuse an angle that is out of range, and catch the commonest slip of all: radians where degrees were meant."""
    may_be_degrees = has_no_unit and abs(value) <= 720
    if not parameter.low <= value <= parameter.high:
        low, high = f"{math.degrees(parameter.low):.0f}°", f"{math.degrees(parameter.high):.0f}°"
        if may_be_degrees and parameter.low <= math.radians(value) <= parameter.high:
            message = tr("{name} = {value} is read as radians, but must be from {low} to {high}; did you mean {fix}?")
            raise ValueError(message.format(name=name, value=f"{value:g}", low=low, high=high, fix=f"{value:g}deg"))
        if parameter.high <= math.tau:
            message = tr("{name} = {degrees:g}° is not allowed; it must be from {low} to {high}")
            raise ValueError(message.format(name=name, degrees=math.degrees(value), low=low, high=high))
    elif may_be_degrees and abs(value) >= 10 and value == round(value):
        message = tr("{name} = {value:g} is read as radians, {degrees:.0f}°; for degrees write {fix}")
        doubt(
            message.format(name=name, value=value, degrees=math.degrees(value), fix=f"{value:g}deg"),
            is_about_notation=True,
        )
