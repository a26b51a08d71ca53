"""Numbers and names as they are written for people."""

from physics.system import System
from physics.theory.formula import Missing, Value
from scenes.stage.plots import shown_unit

NO_STEADY_RATE = "none at this spin and tilt"


def title(name: str) -> str:
    """A hyphenated name as a menu shows it."""
    return name.replace("-", " ").capitalize()


def figures(value: float, digits: int) -> str:
    """To so many significant figures, with a true minus sign."""
    rounded = float(f"{value:.{digits}g}") + 0.0  # adding 0.0 turns −0 into 0
    return f"{rounded:.{max(digits, 7)}g}".replace("e-0", "e-").replace("-", "−")


def spaced(unit: str) -> str:
    """A unit as it follows a number."""
    return unit if unit in ("", "°", "×") else f"\xa0{unit}"


def phrase(value: Value, unit: str, digits: int) -> str:
    """An SI value with its unit, angles in degrees; or the reason why there is none."""
    if isinstance(value, str | Missing):
        return value if isinstance(value, str) else value.reason
    unit, factor = shown_unit(unit)
    numbers = [figures(number * factor, digits) for number in (value if isinstance(value, list) else [value])]
    if not numbers:
        return NO_STEADY_RATE
    return " and ".join(filter(None, [", ".join(numbers[:-1]), numbers[-1]])) + spaced(unit)


def difference(before: System, after: System) -> str:
    """What a kept run had where the present one has something else."""
    changes = []
    for name, parameter in before.parameters().items():
        if getattr(before, name) != getattr(after, name):
            old = phrase(getattr(before, name), parameter.unit, 4)
            changes.append(f"{parameter.label[0].lower()}{parameter.label[1:]} {old}")
    more = f", and {len(changes) - 2} more" if len(changes) > 2 else ""
    return ", ".join(changes[:2]) + more or "the same settings"
