"""Numbers and names as they are written for people."""

import math

from physics.analysis.theory import Missing, Value
from physics.model import System


def title(name: str) -> str:
    """A hyphenated name as a menu shows it."""
    return name.replace("-", " ").capitalize()


def significant(value: float, digits: int, zeros: bool = False) -> str:
    """To so many significant figures, with a true minus sign. `zeros` keeps those at the end."""
    rounded = float(f"{value:.{digits}g}") + 0.0  # adding 0.0 turns −0 into 0
    padded = zeros and 0 < abs(rounded) < 10 ** (digits - 1)
    text = f"{rounded:#.{digits}g}" if padded else f"{rounded:.{max(digits, 7)}g}"
    return text.replace("e-0", "e-").replace("-", "−")


def with_unit(name: str, unit: str) -> str:
    return f"{name} ({unit})" if unit else name


def shown_unit(unit: str) -> tuple[str, float]:
    """The unit in which people read an SI unit, and the factor that converts to it."""
    return ("°", 180 / math.pi) if unit == "rad" else (unit, 1.0)


def spaced(unit: str) -> str:
    """A unit as it follows a number."""
    if unit in ("", "°", "×"):
        return unit
    return f"\xa0×\xa0{unit}" if unit.startswith("10") else f"\xa0{unit}"


def phrase(value: Value, unit: str, digits: int, if_empty: str = "none", zeros: bool = False) -> str:
    """An SI value with its unit, angles in degrees; or the reason why there is none."""
    if isinstance(value, str | Missing):
        return value if isinstance(value, str) else value.reason
    unit, factor = shown_unit(unit)
    values = value if isinstance(value, list) else [value]
    numbers = [significant(number * factor, digits, zeros) for number in values]
    if not numbers:
        return if_empty
    return " and ".join(filter(None, [", ".join(numbers[:-1]), numbers[-1]])) + spaced(unit)


def setting(system: System, name: str, radians: bool = False) -> str:
    """A parameter's label and value, as they stand in a sentence."""
    parameter, value = system.parameter(name), getattr(system, name)
    in_radians = radians and parameter.unit == "rad"
    told = significant(value, 4) + spaced("rad") if in_radians else phrase(value, parameter.unit, 4)
    is_word = parameter.label[1:2].islower()  # and not a symbol, whose case matters
    return f"{parameter.label[0].lower() if is_word else parameter.label[0]}{parameter.label[1:]} {told}"


def difference(before: System, after: System) -> str:
    """What a kept run had where the present one has something else."""
    changes = [setting(before, name) for name in before.parameters() if getattr(before, name) != getattr(after, name)]
    more = f", and {len(changes) - 2} more" if len(changes) > 2 else ""
    return ", ".join(changes[:2]) + more or "the same settings"
