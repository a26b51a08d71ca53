"""Gives a typed system's parameters their labels, and chooses the range of each slider that its file leaves open."""

import math
from collections.abc import Mapping
from dataclasses import replace

from ..model import Column
from ..model.parameters import Auto, Parameter
from ..solver.scales import scales
from ..symbolic.text.dimensions import NUMBER
from ..symbolic.text.spelling import pretty, tex
from ..translation import tr, tr_context
from .columns import coordinate_dimension
from .definition.declared_values import DeclaredValue, Origin
from .definition.system_table import LIMITS, Definition
from .dynamics.base import TypedBase

CONSTANTS_GROUP, START_GROUP = tr("Constants"), tr_context("the initial conditions", "Start")


def declared_values(definition: Definition) -> dict[str, DeclaredValue]:
    """What the file declares for each parameter: first the constants, and then the starts."""
    declared = definition.constants | definition.starts
    for name, rate in definition.rates.items() if not definition.has_momenta else ():
        declared[rate.name] = rate._replace(dimension=coordinate_dimension(definition, name, 1) or NUMBER)
    return declared


def _follows(definition: Definition, start: DeclaredValue) -> str:
    """What a start follows until the user gives it a value, or "" if it follows nothing."""
    if start.origin is Origin.FORMULA:
        return " ".join(start.entry.text().split())
    # Translators: This is what a starting value follows, until the user sets it.
    return tr("the constraints") if definition.constraints and start.origin is not Origin.VALUE else ""


def first_values(definition: Definition) -> dict[str, float]:
    """The file's own value for each parameter, before its formulas and constraints have been worked out."""
    declared = declared_values(definition)
    return {name: Auto(one.value) if _follows(definition, one) else one.value for name, one in declared.items()}


def labelled_parameters(definition: Definition, columns: Mapping[str, Column]) -> dict[str, Parameter]:
    """Each parameter with its label and its group, but not yet the range of its slider."""
    parameters = {}
    for name, one in declared_values(definition).items():
        if name in definition.constants:
            is_size = name in definition.indexing.sizes
            parameters[name] = replace(
                one.parameter,
                label=one.label or pretty(name),
                symbol=tex(name),
                group=CONSTANTS_GROUP,
                is_size=is_size,
                is_whole=is_size or one.is_whole,
            )
        else:
            parameters[name] = replace(
                one.parameter,
                # Translators: {label} is a symbol such as θ, or a label such as "Angle".
                label=tr("{label} at the start", label=one.label or columns[name].label),
                symbol=f"{tex(name)}(0)",
                group=START_GROUP,
                start=True,
                auto=_follows(definition, one),
                has_slider=one.origin is not Origin.GUESS,
            )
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


def _size_range(kind: type[TypedBase], name: str) -> tuple[float, float]:
    """From 2 to four times a size such as N, but no further than the limit on coordinates is likely to allow."""
    value, count = kind.defaults[name], len(kind.equations.coordinate_names)
    return min(value, 2.0), max(min(4 * value, value * LIMITS["coordinate"] // max(count, 1)), value, 3.0)


def _with_range(kind: type[TypedBase], declared: DeclaredValue, excursion: float) -> Parameter:
    """A parameter whose slider covers this excursion. It stops short of zero if the system could not start there."""
    parameter, value = kind.declared[declared.name], kind.defaults[declared.name]
    if declared.slider:
        return replace(parameter, slider=declared.slider)
    is_angle_within_a_turn = declared.dimension.is_angle and abs(value) <= math.pi
    if parameter.is_size:
        return replace(parameter, slider=_size_range(kind, declared.name))
    # In a family, or where constraints tie the starts together, zero is rarely special and is slow to try.
    is_tied = parameter.start and (kind.equations.constraints or parameter.auto or declared.entry.indices)
    if value > 0 and not is_tied and not _can_be_zero(kind, declared.name):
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
    equations = kind.equations
    for name, rate, typical, per_rate in zip(
        equations.coordinate_names,
        equations.rate_names,
        system.typical_sizes.tolist(),
        system.speeds_per_rate.tolist(),
        strict=False,
    ):
        runs_away = seen[name] > 1e3 * typical
        excursions[name] = typical if runs_away else max(seen[name], typical)
        speed = excursions[name] * pilot.rate / per_rate
        excursions[rate] = min(max(seen[rate], 0.1 * speed), 1e3 * speed)
    excursions |= {name: max(seen[name], pilot.rate) for name in equations.definition.spins}
    return excursions


def with_slider_ranges(kind: type[TypedBase]) -> dict[str, Parameter]:
    """The kind's parameters, each with the range of its slider."""
    excursions, declared = _excursions(kind), declared_values(kind.equations.definition)
    return {name: _with_range(kind, one, excursions.get(name, 0.0)) for name, one in declared.items()}
