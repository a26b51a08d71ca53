"""Tries a sheet's ranges before it is published, and refuses a question that has no answer for some of them."""

import math
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import islice, product
from typing import NamedTuple

from physics.model.capabilities import ends_at
from physics.model.doubts import doubt, silenced
from physics.model.mistakes import within
from physics.model.names import listed
from physics.reading.asked_values import AskedValue
from physics.solver.budget import OverBudget
from physics.translation import BETWEEN_NUMBERS, joined, tr
from scenes.declare.sheet import Ask, Task
from scenes.declare.text.wording import phrase
from scenes.files.homework.checking import TOO_SLOW, miss, step_for, value_of
from scenes.files.homework.goal_search import Point, even_points, find_setup
from scenes.files.scenarios import scenario
from scenes.files.scenarios.scenario import Scenario
from scenes.files.scenarios.sheets.ranges import Range, ranges_in
from scenes.files.scenarios.steps import LessonStep

MOST_CORNERS = 64
# Besides the corners of the ranges, this many points are tried within them.
POINTS_FOR_FORMULA = 256
POINTS_FOR_MOTION = 32
POINTS_FOR_WORDS = 8
NEGLIGIBLE = 1e-8  # A right value below this share of its greatest is only the rounding error of a zero.

Fractions = Mapping[str, float]  # This says how far along its range each value is.


class Tried(NamedTuple):
    """What the trial of one step has found."""

    cases: int  # This many different sets of values were tried.
    least: float = math.nan  # These are the extremes of the right number, in SI units.
    greatest: float = math.nan


def _draws(ranges: Mapping[str, Range], inner_points: int) -> Iterator[Fractions]:
    """Yield the corners of some ranges, and then points within them. No two give the same values."""
    corners = islice(product((0.0, 1.0), repeat=len(ranges)), MOST_CORNERS - 1)
    seen = set()
    for point in (*corners, (1.0,) * len(ranges), *even_points(len(ranges), inner_points)):
        values = tuple(one.value(fraction) for one, fraction in zip(ranges.values(), point, strict=True))
        if values not in seen:
            seen.add(values)
            yield dict(zip(ranges, point, strict=True))


def _refusal(cause: object, ranges: Mapping[str, Range], fractions: Fractions) -> ValueError:
    if not ranges:
        return ValueError(str(cause))
    values = [f"{name} = " + phrase(one.value(fractions[name]), one.unit, 6) for name, one in ranges.items()]
    return ValueError(
        tr(
            "{cause}. That is for a student who gets {values}; mend it, or narrow the ranges",
            cause=cause,
            values=listed(values),
        )
    )


def _try_words(found: Scenario) -> None:
    """Read the whole sheet as a student's page would, with its pauses and the values that its texts quote."""
    ranges = {name: one for step in found.steps for name, one in ranges_in(step.recipe).items()}
    for fractions in _draws(ranges, POINTS_FOR_WORDS) if ranges else ():
        try:
            steps = scenario.reread(found, found.text, lambda name: fractions.get(name, 0.0)).steps  # noqa: B023
            for number, step in enumerate(steps, 1):
                if step.lacks_value:
                    raise ValueError(
                        tr(
                            "{file}: step {number}: its question quotes something that has no value",
                            file=found.name,
                            number=number,
                        )
                    )
        except ValueError as error:
            raise _refusal(error, ranges, fractions) from None


def _right_number(task: Task, step: LessonStep, greatest: float) -> float:
    assert task.correct is not None
    try:
        right = value_of(task.correct, step.setup.system)
        if not greatest and isinstance(task.correct, AskedValue):  # There are no other students' values to judge by.
            greatest = task.correct.size_before(step.setup.system)
    except ValueError as error:
        raise ValueError(tr("the question has no answer, since {reason}", reason=error)) from None
    if abs(right) <= NEGLIGIBLE * greatest and not task.tolerance.size:
        raise ValueError(
            tr("the answer is zero, which no percentage allows for, so the tolerance needs to have a unit")
        )
    return right


def _is_time_of_end(task: Task, step: LessonStep, right: float) -> bool:
    return task.si_unit == "s" and abs(ends_at(step.setup.system) - right) <= task.tolerance.around(right)


def _meets_goal_untouched(task: Task, step: LessonStep) -> bool:
    try:
        return miss(task, step.setup.system) <= 0
    except (ValueError, OverBudget):
        return False


def _nearest(solved: Mapping[Point, Point], place: Point) -> list[Point]:
    """Return the set-up that met the goal for the most similar values, if there is one yet."""
    return [solved[min(solved, key=partial(math.dist, place))]] if solved else []


def _try_step(written: LessonStep, progress: Callable[[float], object]) -> Tried:
    task, ranges = written.task, ranges_in(written.recipe)
    correct = task and task.correct
    needs_motion = (task and task.goal) or (
        isinstance(correct, AskedValue) and correct.needs_motion(written.setup.system)
    )
    rights: list[float] = []
    solved: dict[Point, Point] = {}  # From a place within the ranges, this gives the sliders' places.
    draws = list(_draws(ranges, POINTS_FOR_MOTION if needs_motion else POINTS_FOR_FORMULA))
    is_met_untouched = is_on_the_clock = False
    for index, fractions in enumerate(draws):
        progress(index / len(draws))
        try:
            step = step_for(written, lambda name: fractions.get(name, 0.0))  # noqa: B023
            if task and task.correct is not None:
                rights.append(_right_number(task, step, max(map(abs, rights), default=0.0)))
                is_on_the_clock = is_on_the_clock or (not index and _is_time_of_end(task, step, rights[0]))
            elif task and task.goal:
                is_met_untouched = is_met_untouched or _meets_goal_untouched(task, step)
                place = tuple(fractions.values())
                if not (setup := find_setup(step, _nearest(solved, place))):
                    raise ValueError(_why_no_setup(task, step))
                solved[place] = setup
        except ValueError as error:
            raise _refusal(error, ranges, fractions) from None
    if is_met_untouched:
        doubt(tr("some students meet the goal without moving a slider; start them from other values"))
    if is_on_the_clock:
        doubt(tr("the answer is the time at which the motion ends, so students can read it off the clock"))
    if task and not task.si_unit and NEGLIGIBLE < max(map(abs, rights), default=0.0) <= task.tolerance.size:
        doubt(tr('the tolerance is greater than the answer, so even zero is right; for a share, write it like "2 %"'))
    return Tried(len(draws), min(rights, default=math.nan), max(rights, default=math.nan))


def _ends_of_sliders(step: LessonStep) -> str:
    assert step.allowance
    parts = []
    for name, ends in step.allowance.sliders.items():
        parameter = step.setup.system.parameter(name)
        low, high = (phrase(end, parameter.shown_in, 4) for end in ends)
        parts.append(name if parameter.choices else tr("{name} from {low} to {high}", name=name, low=low, high=high))
    return joined(BETWEEN_NUMBERS, parts)


def _why_no_setup(task: Task, step: LessonStep) -> str:
    if not task.tolerance.size and any(one.relation == "=" and one.right == 0 for one in task.goal):
        return tr("the goal is zero, which no percentage allows for, so the tolerance needs to have a unit")
    sliders = _ends_of_sliders(step)
    try:
        miss(task, step.setup.system)
    except ValueError as error:
        # Translators: {reason} is a whole clause, which says what goes wrong in the step's own set-up.
        return tr(
            "no set-up within the sliders ({sliders}) was found to meet the goal, and in the step's own, {reason}",
            sliders=sliders,
            reason=error,
        )
    except OverBudget:
        return TOO_SLOW
    return tr("no set-up within the sliders ({sliders}) was found to meet the goal", sliders=sliders)


def try_sheet(found: Scenario, progress: Callable[[float], object] = lambda share: None) -> list[Tried]:
    """Try every step of a sheet, or raise a ValueError that names a step and the values for which it fails."""
    results: list[Tried] = []
    for number, step in enumerate(found.steps, 1):
        if step.task and step.task.ask in (Ask.NUMBER, Ask.GOAL) and not step.has_right_answer:
            doubt(
                tr(
                    "{file}: step {number} has no `correct` or `goal`, so its answers will not be marked",
                    file=found.name,
                    number=number,
                )
            )
        with within(found.name + ": " + tr("step {number}", number=number)):
            results.append(_try_step(step, lambda share: progress((len(results) + share) / len(found.steps))))
    with silenced():
        _try_words(found)
    return results
