"""Gives a typed system's parameters their labels, and chooses the range of each slider that its file leaves open."""

import math
from dataclasses import replace

from ..model.parameters import Parameter
from ..solver.scales import scales
from ..symbolic.text.dimensions import NUMBER
from ..symbolic.text.spelling import pretty, rate_of
from .columns import coordinate_dimension, coordinate_label
from .definition.declared_values import DeclaredValue
from .definition.system_table import Definition
from .dynamics.base import TypedBase

CONSTANTS_GROUP, START_GROUP = "Constants", "Start"


def declared_values(definition: Definition) -> dict[str, DeclaredValue]:
    """What the file declares for each parameter: first the constants, and then each coordinate with its rate."""
    declared = dict(definition.constants)
    for name, start in definition.coordinates.items():
        rate = definition.rates[name]
        declared[name] = start
        declared[rate.name] = rate._replace(dimension=coordinate_dimension(definition, name, 1) or NUMBER)
    return declared


def labelled_parameters(definition: Definition) -> dict[str, Parameter]:
    """Each parameter with its label and its group, but not yet the range of its slider."""
    declared, parameters = declared_values(definition), {}
    for name, constant in definition.constants.items():
        parameters[name] = replace(constant.parameter, label=constant.label or pretty(name), group=CONSTANTS_GROUP)
    for coordinate in definition.coordinates:
        for order in (0, 1):
            name, label = rate_of(coordinate, order), f"{coordinate_label(definition, coordinate, order)} at the start"
            parameters[name] = replace(declared[name].parameter, label=label, group=START_GROUP, start=True)
    return parameters


def _round_up(size: float, parameter: Parameter) -> float:
    """Round an SI value up to 1, 2, 3 or 5 times a power of ten, in the unit that is shown."""
    factor = parameter.shown_in.factor
    power = 10.0 ** math.floor(math.log10(size * factor))
    return next(step for step in (1, 2, 3, 5, 10, 20) if step * power >= size * factor) * power / factor


def _can_be_zero(kind: type[TypedBase], name: str) -> bool:
    try:
        kind(**{name: 0.0})
    except ValueError:
        return False
    return True


def _with_range(kind: type[TypedBase], declared: DeclaredValue, excursion: float) -> Parameter:
    """A parameter whose slider covers this excursion. It stops short of zero if the system could not start there."""
    parameter, value = kind.declared[declared.name], declared.value
    if declared.slider:
        return replace(parameter, slider=declared.slider)
    is_angle_within_a_turn = declared.dimension.is_angle and abs(value) <= math.pi
    if value > 0 and not _can_be_zero(kind, declared.name):
        if is_angle_within_a_turn:
            return replace(parameter, slider=(math.radians(1), math.radians(179)))
        top = _round_up(4 * value, parameter)
        return replace(parameter, slider=(top / 50, top), log=True)
    if is_angle_within_a_turn:
        return replace(parameter, slider=(-math.pi, math.pi))
    headroom = 1.5 if parameter.start else 2
    one_shown_unit = 1 / parameter.shown_in.factor
    top = _round_up(max(headroom * abs(value), excursion) or one_shown_unit, parameter)
    return replace(parameter, slider=(-top if parameter.start or value < 0 else 0.0, top))


def _excursions(kind: type[TypedBase]) -> dict[str, float]:
    """How far each coordinate and each rate goes in the file's own motion. One that runs away is not followed."""
    system, excursions = kind(), {}
    pilot = scales(system)
    seen = dict(zip(kind.state_names, pilot.sizes.tolist(), strict=True))
    for name, typical in zip(kind.equations.coordinate_names, system.typical_sizes.tolist(), strict=True):
        runs_away = seen[name] > 1e3 * typical
        excursions[name] = typical if runs_away else max(seen[name], typical)
        speed = excursions[name] * pilot.rate
        excursions[rate_of(name)] = min(max(seen[rate_of(name)], 0.1 * speed), 1e3 * speed)
    return excursions


def with_slider_ranges(kind: type[TypedBase]) -> dict[str, Parameter]:
    """The kind's parameters, each with the range of its slider."""
    excursions, declared = _excursions(kind), declared_values(kind.equations.definition)
    return {name: _with_range(kind, one, excursions.get(name, 0.0)) for name, one in declared.items()}
