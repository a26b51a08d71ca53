"""A typed system's parameters: their labels, and ranges for the sliders that its file leaves out."""

import math
from dataclasses import replace

from ..model.parameters import Parameter
from ..solver.scales import scales
from ..symbolic.text.dimensions import NUMBER
from ..symbolic.text.spelling import pretty, rate_of
from .definition.declared_values import Given
from .definition.system_table import Definition
from .dynamics.base import TypedBase

CONSTANTS, START = "Constants", "Start"


def _round_up(size: float, parameter: Parameter) -> float:
    """To 1, 2, 3 or 5 times a power of ten, in the unit that is shown."""
    factor = parameter.shown_in.factor
    power = 10.0 ** math.floor(math.log10(size * factor))
    return next(step for step in (1, 2, 3, 5, 10, 20) if step * power >= size * factor) * power / factor


def _can_be_zero(kind: type[TypedBase], name: str) -> bool:
    try:
        kind(**{name: 0.0})
    except ValueError:
        return False
    return True


def _ranged(kind: type[TypedBase], given: Given, parameter: Parameter, size: float) -> Parameter:
    """`size` is how far it should reach. It stops short of zero if the system could not start there."""
    is_angle = parameter.unit == "rad" and abs(given.value) <= math.pi
    if given.slider:
        return replace(parameter, slider=given.slider)
    if given.value > 0 and not _can_be_zero(kind, given.name):
        if is_angle:
            return replace(parameter, slider=(math.radians(1), math.radians(179)))
        top = _round_up(4 * given.value, parameter)
        return replace(parameter, slider=(top / 50, top), log=True)
    if is_angle:
        return replace(parameter, slider=(-math.pi, math.pi))
    size = max((1.5 if parameter.start else 2) * abs(given.value), size) or 1 / parameter.shown_in.factor
    top = _round_up(size, parameter)
    return replace(parameter, slider=(-top if parameter.start or given.value < 0 else 0.0, top))


def labelled(definition: Definition) -> dict[str, tuple[Given, Parameter]]:
    """Without their ranges."""
    found = {
        name: (given, replace(given.parameter, label=given.label or pretty(name), group=CONSTANTS))
        for name, given in definition.constants.items()
    }
    for name, start in definition.starts.items():
        rate = definition.rates[name]
        if not (definition.has_units or start.dimension.radians):
            rate = rate._replace(dimension=NUMBER)
        of_rate = rate.label or (f"{start.label}: rate" if start.label else pretty(rate.name))
        for given, label in ((start, start.label or pretty(name)), (rate, of_rate)):
            found[given.name] = given, replace(given.parameter, label=f"{label} at the start", group=START, start=True)
    return found


def _travels(kind: type[TypedBase]) -> dict[str, float]:
    """How far each coordinate and each rate goes in the file's own motion, unless it runs away."""
    usual, travels = kind(), {}
    found = scales(usual)
    seen = dict(zip(kind.state_names, found.sizes.tolist(), strict=True))
    for name, typical in zip(kind.equations.names, usual.typical.tolist(), strict=True):
        travels[name] = typical if seen[name] > 1e3 * typical else max(seen[name], typical)
        speed = travels[name] * found.rate
        travels[rate_of(name)] = min(max(seen[rate_of(name)], 0.1 * speed), 1e3 * speed)
    return travels


def with_ranges(kind: type[TypedBase]) -> dict[str, Parameter]:
    travels, givens = _travels(kind), labelled(kind.equations.definition)
    return {name: _ranged(kind, *pair, travels.get(name, 0.0)) for name, pair in givens.items()}
