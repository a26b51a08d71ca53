"""A typed system's parameters: their labels, and ranges for the sliders that its file leaves out."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..model import Array
from ..model.parameters import Parameter
from .definition import Definition
from .givens import Given
from .text.spelling import pretty

CONSTANTS, START = "Constants", "Start"


def typical_sizes(definition: Definition) -> Array:
    """For each coordinate: a radian, or the greatest start in its unit, or the least such constant, or 1."""

    def size(start: Given) -> float:
        starts, constants = (
            [abs(given.value) for given in group.values() if given.dimension == start.dimension and given.value]
            for group in (definition.starts, definition.constants)
        )
        return 1.0 if start.parameter.unit == "rad" else max([*starts, min(constants, default=0.0)]) or 1.0

    return np.array([size(start) for start in definition.starts.values()])


def _round_up(size: float, parameter: Parameter) -> float:
    """To 1, 2, 3 or 5 times a power of ten, in the unit that is shown."""
    factor = parameter.shown_in.factor
    power = 10.0 ** math.floor(math.log10(size * factor))
    return next(step for step in (1, 2, 3, 5, 10, 20) if step * power >= size * factor) * power / factor


def _ranged(given: Given, parameter: Parameter, size: float, allows: Callable[[float], bool]) -> Parameter:
    """`size` is how far it should reach. It stops short of zero if the system could not start there."""
    if given.slider:
        return replace(parameter, slider=given.slider)
    if given.value > 0 and not allows(0.0):
        top = _round_up(4 * given.value, parameter)
        is_tilt = parameter.unit == "rad" and given.value < math.pi
        return (
            replace(parameter, slider=(math.radians(1), math.radians(179)))
            if is_tilt
            else replace(parameter, slider=(top / 50, top), log=True)
        )
    if parameter.unit == "rad" and abs(given.value) <= math.pi:
        return replace(parameter, slider=(-math.pi, math.pi))
    top = _round_up(
        max((1.5 if parameter.start else 2) * abs(given.value), size) or 1 / parameter.shown_in.factor, parameter
    )
    return replace(parameter, slider=(-top if parameter.start or given.value < 0 else 0.0, top))


def labelled(definition: Definition) -> dict[str, tuple[Given, Parameter]]:
    """Without their ranges."""
    found = {
        name: (given, replace(given.parameter, label=given.label or pretty(name), group=CONSTANTS))
        for name, given in definition.constants.items()
    }
    for name, start in definition.starts.items():
        rate = definition.rates[name]
        of_rate = f"{start.label}: rate" if start.label else pretty(rate.name)
        for given, label in ((start, start.label or pretty(name)), (rate, of_rate)):
            found[given.name] = given, replace(given.parameter, label=f"{label} at the start", group=START, start=True)
    return found


def with_ranges(
    definition: Definition, sizes: dict[str, float], allows: Callable[[str, float], bool]
) -> dict[str, Parameter]:
    """`sizes` has how far each start goes in the default motion."""
    return {
        name: _ranged(given, parameter, sizes.get(name, 0.0), lambda value, name=name: allows(name, value))  # type: ignore[misc]
        for name, (given, parameter) in labelled(definition).items()
    }
