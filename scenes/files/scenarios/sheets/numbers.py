"""Reads the numbers of a question: its right value or its goal, its unit and its tolerance."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from physics.model import System
from physics.model.doubts import collected
from physics.model.mistakes import within
from physics.model.names import shown
from physics.model.numerals import shown_unit
from physics.model.parameters import DEGREES, SMALLEST, Parameter, Unit
from physics.model.units import is_everyday
from physics.model.values import read_in_shown_unit, read_value, typed_unit
from physics.reading.asked_values import AskedValue, have_same_dimension, read_asked_value, si_unit
from physics.translation import tr
from physics.typed import Typed
from scenes.declare.sheet import Condition, Task, Tolerance
from scenes.files.scenarios.keys import read_text

MAX_CONDITIONS = 8
PERCENTAGE = Parameter("Tolerance", low=SMALLEST, high=100)
# The last sign is the comparison, since a moment such as "at theta = 0" has a sign of its own.
_COMPARISON = re.compile(r"(?P<left>.*[^<>=\s])\s*(?P<relation><=|>=|==|[<>=≤≥])\s*(?P<right>[^<>=≤≥]+)", re.DOTALL)
_SECOND_COMPARISON = re.compile(r"[<>≤≥]|=.*(,|\band\b)")
_PERCENT = re.compile(r"(%|per ?cent)$", re.IGNORECASE)
_EITHER_WAY = re.compile(r"^(±|\+/?-)")
_RELATIONS = {"≤": "<", "≥": ">"}


def _read_unit(text: str) -> tuple[str, Unit]:
    """Return the SI unit that goes with a typed unit, and the typed one with its factor."""
    si = si_unit(text)
    if text in ("deg", "degrees", "°"):
        return si, DEGREES
    with collected():  # The unit stands beside the box, so the student need not be told how it is read.
        zero, one = (read_value("unit", f"{number} {text}", Parameter("Unit", si)) for number in (0, 1))
    if zero:
        raise ValueError(
            tr("unit = {text} does not start from zero; ask for the answer in {unit}", text=shown(text), unit=si)
        )
    return si, Unit(re.sub(r"\^([23])\b", lambda power: "²³"[int(power[1]) - 2], text), 1 / one)


def _read_tolerance(table: Mapping[str, Any], si: str) -> Tolerance:
    given = table.get("tolerance")
    if given is None:
        return Tolerance()
    with within("", "tolerance"):
        if isinstance(given, str):
            given, is_share = _PERCENT.subn("", _EITHER_WAY.sub("", given.strip()))
            if is_share:
                return Tolerance(share=read_value("tolerance", given, PERCENTAGE) / 100)
        if si and not typed_unit(given):
            raise ValueError(
                tr(
                    'tolerance = {value} could be a share or a size; write it like "2 %" or "0.1 {unit}"',
                    value=shown(given),
                    unit=si,
                )
            )
        return Tolerance(0.0, read_value("tolerance", given, Parameter("Tolerance", si, low=SMALLEST)))


def _has_units(system: System) -> bool:
    """Tell whether expressions have dimensions. They have none in a typed system whose values are all plain numbers."""
    return not isinstance(system, Typed) or any(one.unit not in ("", "rad") for one in system.parameters().values())


def _check_dimension(value: AskedValue, si: str, system: System) -> None:
    if _has_units(system) and not have_same_dimension(value.unit, si):
        if not value.unit:
            message = tr("{value} has the wrong dimension: it has no unit, where {wanted} is needed")
        elif not si:
            message = tr("{value} has the wrong dimension: it has {unit}, where no unit is needed")
        else:
            message = tr("{value} has the wrong dimension: it has {unit}, where {wanted} is needed")
        raise ValueError(message.format(value=shown(value.text), unit=value.unit, wanted=si))
    if value.unit == "rad/s" and si != "rad/s" and not re.search(r"\bpi\b|π", value.text):
        raise ValueError(
            tr("{text} is in radians a second; use rad/s or rpm, or divide it by 2 pi", text=shown(value.text))
        )


def _value_or_expression(
    text: str, si: str, system: System, pause: object, plain: Unit | None = None
) -> AskedValue | float:
    """Read what must have the dimension of an SI unit. It is a value like "2 m" if it can be, or else an expression.

    A plain number is in the unit `plain`, or else in SI.
    """
    with suppress(ValueError):
        unit = typed_unit(text)
        if not (unit in system.parameters() and have_same_dimension(system.parameter(unit).unit, si)):
            read = read_in_shown_unit if plain else read_value
            return float(read("value", text, Parameter("Value", si, typed_in=plain)))
    try:
        expression = read_asked_value(text, system, pause)
    except ValueError:
        if re.fullmatch(r"[-+−\d.,\s]+[^\d\s]\S*", text):  # It was meant as a value, so that is the fault to report.
            read_value("value", text, Parameter("Value", si))
        raise
    _check_dimension(expression, si, system)
    return expression


def with_number(task: Task, table: Mapping[str, Any], system: System) -> Task:
    """Add to a task the right value, the unit and the tolerance of the number that it asks for."""
    text, pause = read_text(table, "correct"), table.get("pause")
    correct: AskedValue | float | None = None
    if "unit" in table:
        with within("", "unit"):
            si, unit = _read_unit(read_text(table, "unit"))
        with within("correct", "correct"):
            correct = _value_or_expression(text, si, system, pause, unit) if text else None
    elif text:
        with within("correct", "correct"):
            correct = _expression_without_unit(text, system, pause)
        si, unit = correct.unit, shown_unit(correct.unit)
    else:
        raise ValueError(tr('ask = "number" needs its right value; add a line like correct = "2 pi sqrt(l / g)"'))
    if unit == DEGREES and re.search(r"\b180\s*/\s*(pi|π)", text):
        raise ValueError(
            tr("correct = {text} would be turned into degrees twice; leave out the 180 / pi", text=shown(text))
        )
    return task._replace(si_unit=si, unit=unit, tolerance=_read_tolerance(table, si), correct=correct)


def _expression_without_unit(text: str, system: System, pause: object) -> AskedValue:
    """Read the right value of a step that gives no unit. "2 m" could then be a length, or twice the mass."""
    unit = ""
    with suppress(ValueError):
        unit = typed_unit(text)
    if unit and is_everyday(unit):
        raise ValueError(
            tr(
                '{text} may be a value or a product; say what it measures, like unit = "{unit}"',
                text=shown(text),
                unit=unit,
            )
        )
    return read_asked_value(text, system, pause)


def _condition(text: object, system: System, pause: object) -> Condition:
    parts = _COMPARISON.fullmatch(text[:1000]) if isinstance(text, str) else None
    if not parts:
        raise ValueError(
            tr('{text} is not a comparison; write one like "x at lands = 40 m", or with < or >', text=shown(text))
        )
    if _SECOND_COMPARISON.search(parts["left"]):
        raise ValueError(tr('{text} has several comparisons; list them, like ["x > 1 m", "x < 2 m"]', text=shown(text)))
    left = read_asked_value(parts["left"], system, pause)
    relation = _RELATIONS.get(parts["relation"], parts["relation"][0])
    return Condition(left, relation, _value_or_expression(parts["right"].strip(), left.unit, system, pause))


def with_goal(task: Task, table: Mapping[str, Any], system: System) -> Task:
    """Add to a task the conditions that a set-up must meet, and the tolerance of those that are equations."""
    given = table.get("goal", [])
    texts = given if isinstance(given, list) else [given]
    with within("goal", "goal"):
        if len(texts) > MAX_CONDITIONS:
            raise ValueError(
                tr(
                    "there are {count} conditions, and the limit is {most}; use fewer",
                    count=len(texts),
                    most=MAX_CONDITIONS,
                )
            )
        goal = tuple(_condition(text, system, table.get("pause")) for text in texts)
    units = [condition.left.unit for condition in goal if condition.relation == "="]
    if "tolerance" in table and not units:
        raise ValueError(tr("the tolerance has no effect, since the goal has no equation; remove it"))
    tolerance = _read_tolerance(table, units[0]) if units else Tolerance()
    if tolerance.size and not all(have_same_dimension(unit, units[0]) for unit in units):
        raise ValueError(
            tr('the equations of the goal have different units; give the tolerance as a share, like "2 %"')
        )
    return task._replace(tolerance=tolerance, goal=goal)
