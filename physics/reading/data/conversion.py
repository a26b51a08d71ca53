"""Converts a column from the unit that a file or a user gives to SI."""

import re
from typing import NamedTuple

from ...model.units import parse_unit
from ...numerics import Array
from ...symbolic.text.dimensions import dimension_of, is_si
from .vocabulary import ACCELERATION_NAME, COMMON_UNIT, MASS_NAME, UNIT_SPELLINGS

STANDARD_GRAVITY = 9.80665  # m/s²
_SAME = "s", "m", "rad", "m/s", "rad/s", "m/s²", "rad/s²", "N"  # These are understood without starting Pint.
_NO_UNIT = "", "1", "-", "none"
_ALSO_MEASURED = {"hectopascal", "millibar", "bar", "standard_gravity", "mile", "mile_per_hour", "force_pound"}


class Conversion(NamedTuple):
    """The value in SI is `factor` times that in the file, plus `offset`."""

    unit: str  # SI
    factor: float = 1.0
    offset: float = 0.0

    def apply(self, values: Array) -> Array:
        # 9 / 1000 is the float that a file in metres would have, while 9 × 0.001 is not.
        divisor = round(1 / self.factor)
        is_fraction = divisor > 1 and abs(divisor * self.factor - 1) < 1e-14
        return (values / divisor if is_fraction else values * self.factor) + self.offset


def _usual_spelling(unit: str) -> str:
    if unit.isupper() and unit not in ("G", "H") and re.fullmatch(COMMON_UNIT, unit.lower()):  # not gauss or henry
        unit = unit.lower()
    unit = UNIT_SPELLINGS.get(unit.lower(), unit)
    unit = re.sub(r"/sec$", "/s", unit)
    # In a school's ms⁻¹, the m is the metre. Pint would take it for a prefix.
    unit = re.sub(r"^([mck]?m|rad|deg|°)[ .·]?s(?:⁻¹|\^?-1)$", r"\1/s", unit)
    return re.sub(r"(?:/s(?:ec)?(?:\^?2|²|/s(?:ec)?)|(?<=[mdg°])[ .·]?s(?:⁻²|\^?-2))$", "/s²", unit)


def conversion(unit: str, name: str = "") -> Conversion | None:
    """How to convert from a unit, or None if it is not one that an instrument would give.

    The column's name tells whether g is the gram or the acceleration of gravity.
    """
    unit = _usual_spelling(unit)
    if unit in _SAME:
        return Conversion(unit)
    if unit in _NO_UNIT:
        return Conversion("")
    is_acceleration = bool(ACCELERATION_NAME.search(name))
    if (unit == "g" and not MASS_NAME.search(name)) or (unit in ("g", "G", "mg") and is_acceleration):
        return Conversion("m/s²", STANDARD_GRAVITY / (1000 if unit == "mg" else 1))
    try:
        parsed = parse_unit(unit)
    except ValueError:
        return None
    if not is_si(parsed.powers) or set(parsed.unusual) - _ALSO_MEASURED:
        return None
    kilograms = 1000 ** parsed.powers.get("gram", 0)  # Pint's root unit is the gram.
    si_unit = dimension_of(parsed.powers).unit
    if si_unit == "J" and any("meter" in factor for factor in parsed.names):
        si_unit = "N m"
    factor = parsed.size / kilograms
    return Conversion(si_unit, 1.0 if abs(factor - 1) < 1e-14 else factor, parsed.zero)
