"""Physical dimensions: how they combine, their SI units, and what they are called in messages."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from ...model.names import RAISED
from ...translation import tr_context

# The symbol of each SI base unit, keyed by Pint's name for its root unit.
_BASE_UNITS = {"gram": "kg", "meter": "m", "second": "s", "ampere": "A", "kelvin": "K", "mole": "mol"}


@dataclass(frozen=True)
class Dimension:
    """A product of powers of the base units.

    Radians have no dimension, so they are ignored when two dimensions are compared. They are counted all the same, so
    that an angle can be shown as one.
    """

    powers: tuple[Fraction, ...] = (Fraction(0),) * len(_BASE_UNITS)
    radians: Fraction = field(default=Fraction(0), compare=False)

    def __mul__(self, other: "Dimension") -> "Dimension":
        powers = tuple(a + b for a, b in zip(self.powers, other.powers, strict=True))
        return Dimension(powers, self.radians + other.radians)

    def __truediv__(self, other: "Dimension") -> "Dimension":
        return self * other**-1

    def __pow__(self, exponent: Fraction | int) -> "Dimension":
        return Dimension(tuple(power * exponent for power in self.powers), self.radians * exponent)

    @property
    def is_angle(self) -> bool:
        return self.radians == 1 and self == NUMBER

    @property
    def is_plain_number(self) -> bool:
        """Whether it has no unit at all, not even radians."""
        return self.radians == 0 and self == NUMBER

    @property
    def _is_angle_or_its_rate(self) -> bool:
        return self.radians == 1 and self in _ANGULAR_UNITS

    @property
    def unit(self) -> str:
        """The SI unit to show. Only an angle and its rates keep their radians, so R θ is in metres."""
        if self._is_angle_or_its_rate:
            return _ANGULAR_UNITS[self]
        return _FAMILIAR[self].unit if self in _FAMILIAR else self._in_base_units(with_radians=False)

    @property
    def unit_with_radians(self) -> str:
        """The SI unit with all its radians, against which a typed value is checked."""
        if self.radians and not self._is_angle_or_its_rate:
            return self._in_base_units(with_radians=True)
        return self.unit

    @property
    def description(self) -> str:
        """What a quantity of this dimension is called in a message, such as "a force"."""
        if self == ENERGY and self.radians == -1:
            return tr_context("a dimension", "a torque")
        if self in _FAMILIAR:
            return _FAMILIAR[self].description
        # Translators: Like "a force", this follows "is" or "must be". It could be "a quantity in {unit}".
        return tr_context("a dimension", "in {unit}", unit=self.unit)

    def _in_base_units(self, with_radians: bool) -> str:
        """The unit written out, as in kg m²/s, or s⁻³ if it has no numerator."""
        powers = dict(zip(_BASE_UNITS.values(), self.powers, strict=True))
        if with_radians:
            powers["rad"] = self.radians
        numerator = " ".join(_to_the_power(unit, power) for unit, power in powers.items() if power > 0)
        negative = {unit: power for unit, power in powers.items() if power < 0}
        if not numerator:
            return " ".join(_to_the_power(unit, power) for unit, power in negative.items())
        return "/".join([numerator, *(_to_the_power(unit, -power) for unit, power in negative.items())])


def _to_the_power(unit: str, power: Fraction) -> str:
    if power.denominator > 1:
        return f"{unit}^({power})"
    return unit if power == 1 else unit + str(power).translate(RAISED)


def with_superscripts(unit: str) -> str:
    """A typed unit with its whole powers as superscripts, so that m/s^2 becomes m/s²."""
    return re.sub(r"(?:\^|\*\*)(-?\d)(?![.,]\d)", lambda found: found[1].translate(RAISED), unit)


def is_si(root_powers: Mapping[str, float]) -> bool:
    """Whether a unit with these powers of Pint's root units has a `Dimension`."""
    return all(name in (*_BASE_UNITS, "radian") for name in root_powers)


def dimension_of(root_powers: Mapping[str, float]) -> Dimension:
    """The dimension with these powers of Pint's root units, which must pass `is_si`."""
    *powers, radians = (Fraction(root_powers.get(name, 0)).limit_denominator(1000) for name in (*_BASE_UNITS, "radian"))
    return Dimension(tuple(powers), radians)


NUMBER, ANGLE = Dimension(), dimension_of({"radian": 1})
MASS, LENGTH, TIME, CURRENT = (dimension_of({name: 1}) for name in ("gram", "meter", "second", "ampere"))
FORCE = MASS * LENGTH / TIME**2
ENERGY = FORCE * LENGTH
POWER = ENERGY / TIME


class _Familiar(NamedTuple):
    """The usual unit and the name of a dimension that has them."""

    unit: str
    description: str


_ANGULAR_UNITS = {NUMBER: "rad", TIME**-1: "rad/s", TIME**-2: "rad/s²"}
_FAMILIAR = {
    NUMBER: _Familiar("", tr_context("a dimension", "a pure number")),
    MASS: _Familiar("kg", tr_context("a dimension", "a mass")),
    LENGTH: _Familiar("m", tr_context("a dimension", "a length")),
    LENGTH**2: _Familiar("m²", tr_context("a dimension", "an area")),
    TIME: _Familiar("s", tr_context("a dimension", "a time")),
    TIME**-1: _Familiar("s⁻¹", tr_context("a dimension", "a frequency")),
    TIME**-2: _Familiar("s⁻²", tr_context("a dimension", "a frequency squared")),
    LENGTH / TIME: _Familiar("m/s", tr_context("a dimension", "a speed")),
    (LENGTH / TIME) ** 2: _Familiar("m²/s²", tr_context("a dimension", "a speed squared")),
    LENGTH / TIME**2: _Familiar("m/s²", tr_context("a dimension", "an acceleration")),
    FORCE: _Familiar("N", tr_context("a dimension", "a force")),
    ENERGY: _Familiar("J", tr_context("a dimension", "an energy")),
    POWER: _Familiar("W", tr_context("a dimension", "a power")),
    FORCE * TIME: _Familiar("kg m/s", tr_context("a dimension", "a momentum")),
    ENERGY * TIME: _Familiar("J s", tr_context("a dimension", "an angular momentum")),
    FORCE / LENGTH: _Familiar("N/m", tr_context("a dimension", "a stiffness")),
    MASS * LENGTH**2: _Familiar("kg m²", tr_context("a dimension", "a moment of inertia")),
    CURRENT: _Familiar("A", tr_context("a dimension", "a current")),
    CURRENT * TIME: _Familiar("C", tr_context("a dimension", "a charge")),
    POWER / CURRENT: _Familiar("V", tr_context("a dimension", "a voltage")),
    FORCE / CURRENT / TIME: _Familiar("V/m", tr_context("a dimension", "an electric field")),
    FORCE / CURRENT / LENGTH: _Familiar("T", tr_context("a dimension", "a magnetic field")),
}
