"""Checks one answer against the right one. A page and `precess mark` both use this, so they always agree."""

import math
import re
from collections.abc import Mapping
from contextlib import suppress
from string import ascii_uppercase
from typing import TYPE_CHECKING, NamedTuple

from physics.model import System
from physics.model.doubts import silenced
from physics.model.names import shown
from physics.model.parameters import Parameter
from physics.model.values import read_in_shown_unit, read_value, typed_unit
from physics.solver.budget import OverBudget, step_budget
from physics.translation import tr
from scenes.declare.sheet import ROUNDING, Ask, Task, is_on_slider
from scenes.declare.text.wording import one_line
from scenes.files.homework.hand_in import MAX_ANSWER, Response
from scenes.files.scenarios.sheets.allowances import slider_range
from scenes.files.scenarios.sheets.ranges import Draw, drawn, ranges_in
from scenes.files.scenarios.steps import LessonStep

if TYPE_CHECKING:
    from physics.reading.asked_values import AskedValue

MOST_STEPS = 10_000  # One set-up is followed for this many of the solver's steps, which is some hundreds of cycles.
TOO_SLOW = tr("the set-up takes too long to compute")
_WITH_RADIANS = {"s⁻¹": "rad/s", "s⁻²": "rad/s²"}
_DECIMAL_POINTS = str.maketrans("\uff0e\u066b", "..")  # These are the full-width one and the Arabic one.
_NAME_AND_SIGN = re.compile(r"^(?:[^\W\d]\w{0,30})? ?[=≈~] ?")
_WITH_UNCERTAINTY = re.compile(
    r"\(? ?(?P<value>[^±]*?[^±\s]) ?(?:±|\+/?-) ?[\d.,]+(?:e[-+]?\d+)? ?\)? ?(?P<rest>[^±]*)"
)


class Verdict(NamedTuple):
    """What an answer is worth."""

    is_right: bool | None  # This is None if the answer cannot be checked here, as a written one cannot.
    given: float | None = None  # This is the number that was typed, in SI units.
    right: float | None = None  # This is the right number, in SI units.
    remark: str = ""  # This says why an answer could not be read, or why a set-up has no result.


def step_for(step: LessonStep, draw: Draw) -> LessonStep:
    """Return a step with another student's values, for checking. Its words and its pause are not worked out again."""
    if not (step.allowance and ranges_in(step.recipe)):
        return step
    with silenced():
        system = drawn(step.recipe, draw).build()
    ranges = {name: slider_range(system, name, step.allowance.hidden) for name in step.allowance.sliders}
    allowance = step.allowance._replace(sliders=ranges)
    return step._replace(setup=step.setup._replace(system=system), allowance=allowance)


def _bare_value(typed: str) -> str:
    """Take the value out of an answer such as "T ≈ (2.5 ± 0.1) s", and write it in plain digits."""
    text = re.sub(r"\d", lambda digit: str(int(digit[0])), one_line(typed[:MAX_ANSWER]))
    text = _NAME_AND_SIGN.sub("", text.translate(_DECIMAL_POINTS))
    parts = _WITH_UNCERTAINTY.fullmatch(text)
    if not parts:
        return text
    has_own_unit = bool(typed_unit(parts["value"]))
    return parts["value"] if has_own_unit or parts["rest"] == "%" else f"{parts['value']} {parts['rest']}".strip()


def read_number(typed: str, task: Task) -> float:
    """Read a typed answer, and return it in SI units. A plain number is in the unit that stands beside the box."""
    typed = _bare_value(typed)
    parameter = Parameter("Answer", task.si_unit, typed_in=task.unit)
    try:
        return float(read_in_shown_unit(tr("answer"), typed, parameter))
    except ValueError:
        # An expression such as sqrt(g / l) has no radians, but a student is right to give it in rad/s.
        with suppress(KeyError, ValueError):
            rate = float(read_value(tr("answer"), typed, Parameter("Answer", _WITH_RADIANS[task.si_unit])))
            return rate / math.tau if task.unit.name.endswith(("Hz", "hertz")) else rate
        raise


def value_of(asked: "AskedValue | float", system: System) -> float:
    """Work out a right value in SI units, or raise a ValueError that says why there is none."""
    try:
        return asked if isinstance(asked, float) else asked.of(system)
    except ArithmeticError as error:
        raise ValueError(tr("the values are too extreme to compute with ({reason})", reason=error)) from None


def with_sliders(
    system: System, values: Mapping[str, float | str], sliders: Mapping[str, tuple[float, float]]
) -> System:
    """Return the system with a student's values. A ValueError refuses any that the sliders cannot reach."""
    for name, value in values.items():
        if name not in sliders:
            raise ValueError(tr("the sheet does not allow {name} to be changed", name=shown(name)))
        if isinstance(value, float) and not is_on_slider(value, sliders[name]):
            raise ValueError(tr("{name} = {value} is beyond the ends of its slider", name=name, value=shown(value)))
    return system.changed(**values)


def miss(task: Task, system: System) -> float:
    """Return by how much a set-up misses its goal, in tolerances. It meets the goal if that is zero or less.

    A ValueError says that the set-up has no result, and `OverBudget` that it takes too long to find out.
    """
    with step_budget(MOST_STEPS):
        sides = [(value_of(condition.left, system), value_of(condition.right, system)) for condition in task.goal]
    misses = []
    for condition, (left, right) in zip(task.goal, sides, strict=True):
        if condition.relation == "=":
            excess, scale = abs(left - right) - task.tolerance.around(right), task.tolerance.around(right)
        else:
            excess, scale = left - right if condition.relation == "<" else right - left, 0.02 * abs(right)
        misses.append(excess / (scale or 1) - ROUNDING)
    return max(misses, default=-math.inf)


def _check_number(task: Task, typed: str, system: System) -> Verdict:
    try:
        right = None if task.correct is None else value_of(task.correct, system)
    except ValueError as error:  # The fault is the sheet's, so the student is not marked down for it.
        return Verdict(None, remark=tr("the question has no answer for these values: {reason}", reason=error))
    wrong = Verdict(None if right is None else False, right=right)
    try:
        given = read_number(typed, task) if typed.strip() else None
    except ValueError as error:
        return wrong._replace(remark=str(error))
    if given is None or right is None:
        return wrong._replace(given=given)
    return Verdict(abs(given - right) <= task.tolerance.around(right) * (1 + ROUNDING), given, right)


def _check_goal(step: LessonStep, values: Mapping[str, float | str] | None, system: System) -> Verdict:
    assert step.task and step.allowance
    if values is None:
        return Verdict(False)
    try:
        return Verdict(miss(step.task, with_sliders(system, values, step.allowance.sliders)) <= 0)
    except ValueError as error:
        return Verdict(False, remark=str(error))
    except OverBudget:
        return Verdict(None, remark=TOO_SLOW)


def check(step: LessonStep, response: Response) -> Verdict:
    """Check an answer to a step, which must have the student's own values. No answer is a wrong answer."""
    task, system = step.task, step.setup.system
    with silenced():
        if task and task.ask is Ask.NUMBER:
            return _check_number(task, response.text, system)
        if task and task.goal:
            return _check_goal(step, response.values, system)
    if step.correct and response.text not in ("", *ascii_uppercase[: len(step.choices)]):
        return Verdict(False, remark=tr("{answer} is not one of the choices", answer=shown(response.text)))
    return Verdict(response.text in step.correct if step.correct else None)
