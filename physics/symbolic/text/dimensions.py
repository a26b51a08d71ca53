"""Dimensions: how they combine, their SI units, and what they are called."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from ...model.names import RAISED

_BASE = {"gram": "kg", "meter": "m", "second": "s", "ampere": "A", "kelvin": "K", "mole": "mol"}


@dataclass(frozen=True)
class Dimension:
    powers: tuple[Fraction, ...] = (Fraction(0),) * len(_BASE)
    radians: Fraction = field(default=Fraction(0), compare=False)  # no dimension, but an angle is shown as one

    def __mul__(self, other: "Dimension") -> "Dimension":
        powers = tuple(a + b for a, b in zip(self.powers, other.powers, strict=True))
        return Dimension(powers, self.radians + other.radians)

    def __truediv__(self, other: "Dimension") -> "Dimension":
        return self * other**-1

    def __pow__(self, exponent: Fraction | int) -> "Dimension":
        return Dimension(tuple(power * exponent for power in self.powers), self.radians * exponent)

    @property
    def unit(self) -> str:
        """In SI, for a column: a length is in metres, though it came from R θ."""
        if self.radians == 1 and self in _ANGULAR:
            return _ANGULAR[self]
        return _NAMED[self][0] if self in _NAMED else self._composed(radians=False)

    @property
    def exact_unit(self) -> str:
        """In SI with its radians, as a typed value is checked against it."""
        return self._composed(radians=True) if self.radians and self.unit not in _ANGULAR.values() else self.unit

    @property
    def called(self) -> str:
        if self == ENERGY and self.radians == -1:
            return "a torque"
        return _NAMED[self][1] if self in _NAMED else f"in {self.unit}"

    def _composed(self, radians: bool) -> str:
        def raised(unit: str, power: Fraction) -> str:
            if power.denominator > 1:
                return f"{unit}^({power})"
            return unit + ("" if power == 1 else str(power).translate(RAISED))

        parts = dict(zip(_BASE.values(), self.powers, strict=True)) | ({"rad": self.radians} if radians else {})
        above = [raised(unit, power) for unit, power in parts.items() if power > 0]
        below = [raised(unit, -power if above else power) for unit, power in parts.items() if power < 0]
        return "/".join([" ".join(above), *below]) if above else " ".join(below)


def with_raised_powers(unit: str) -> str:
    return re.sub(r"(?:\^|\*\*)(-?\d)(?![.,]\d)", lambda found: found[1].translate(RAISED), unit)


def dimension_of(root_powers: Mapping[str, float]) -> Dimension:
    if any(name not in (*_BASE, "radian") for name in root_powers):
        raise ValueError("has a unit that is no product of SI's; use those, such as kg, m, s, N and T")
    *powers, radians = (Fraction(root_powers.get(name, 0)).limit_denominator(1000) for name in (*_BASE, "radian"))
    return Dimension(tuple(powers), radians)


NUMBER, ANGLE = Dimension(), dimension_of({"radian": 1})
MASS, LENGTH, TIME, CURRENT = (dimension_of({name: 1}) for name in ("gram", "meter", "second", "ampere"))
FORCE = MASS * LENGTH / TIME**2
ENERGY = FORCE * LENGTH
POWER = ENERGY / TIME

_ANGULAR = {NUMBER: "rad", TIME**-1: "rad/s", TIME**-2: "rad/s²"}
_NAMED = {
    NUMBER: ("", "a pure number"),
    MASS: ("kg", "a mass"),
    LENGTH: ("m", "a length"),
    LENGTH**2: ("m²", "an area"),
    TIME: ("s", "a time"),
    TIME**-1: ("s⁻¹", "a frequency"),
    TIME**-2: ("s⁻²", "a frequency squared"),
    LENGTH / TIME: ("m/s", "a speed"),
    (LENGTH / TIME) ** 2: ("m²/s²", "a speed squared"),
    LENGTH / TIME**2: ("m/s²", "an acceleration"),
    FORCE: ("N", "a force"),
    ENERGY: ("J", "an energy"),
    POWER: ("W", "a power"),
    FORCE * TIME: ("kg m/s", "a momentum"),
    ENERGY * TIME: ("J s", "an angular momentum"),
    FORCE / LENGTH: ("N/m", "a stiffness"),
    MASS * LENGTH**2: ("kg m²", "a moment of inertia"),
    CURRENT: ("A", "a current"),
    CURRENT * TIME: ("C", "a charge"),
    POWER / CURRENT: ("V", "a voltage"),
    FORCE / CURRENT / TIME: ("V/m", "an electric field"),
    FORCE / CURRENT / LENGTH: ("T", "a magnetic field"),
}
