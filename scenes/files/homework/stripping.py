"""Makes the text of a sheet for students, which lacks the answers and all that was written about them."""

import re
from typing import Any

from physics.model.doubts import collected
from physics.model.names import spelling, under
from scenes.declare.sheet import Ask
from scenes.declare.text.typeset import DOLLARS
from scenes.files.scenarios import items, saving, scenario
from scenes.files.scenarios.items import Item
from scenes.files.scenarios.scenario import Scenario
from scenes.files.scenarios.steps import LessonStep
from scenes.systems.catalogue import is_ours

# The formulas, the tab and the view that come with an answer would hint at it.
ANSWER_KEYS = "correct", "goal", "answer", "reveal", "formulas", "panel"


def _without_answer(table: dict[str, Any], step: LessonStep) -> dict[str, Any]:
    """Return a step's table without its answer. It then states what only the answer had implied."""
    stated: dict[str, Any] = {"ask": step.task.ask.value} if step.task else {}
    dropped = [*ANSWER_KEYS]
    if step.task and step.task.ask is Ask.NUMBER and under(table, "unit") is None:
        stated["unit"] = step.task.unit.name
    if step.task and step.task.ask is Ask.GOAL:
        dropped.append("tolerance")
    return {key: value for key, value in table.items() if not spelling(key, [*dropped, *stated])} | stated


def _as_students_see_it(table: dict[str, Any]) -> object:
    """Read a sheet, and return all that its steps show, with its warnings. Return None if it cannot be read."""
    try:
        with collected() as doubts:
            steps = scenario.loads(saving.as_toml(table), "").steps
    except ValueError:
        return None
    seen = [(step.question, step.choices, step.setup.system.values, step.pause, step.allowance) for step in steps]
    return seen, {one.plain for one in doubts}


def _drop_unused_theory(table: dict[str, Any]) -> None:
    """Remove each of a typed system's own predictions and plots that no step needs, since it may be a worked answer.

    A name such as `range` is also a word of the questions, so only reading the sheet without it shows if it is needed.
    """
    system = under(table, "system")
    plots, predictions = (under(system, key) or {} for key in ("plots", "predictions"))
    if not predictions:
        return
    words = (str(under(step, key)) for step in under(table, "steps") for key in ("question", "choices"))
    # If a quoted one were removed, a built-in prediction of the same name could take its place unnoticed.
    quoted = {name for text in words for name in re.findall(r"\{\s*(\w+)", DOLLARS.sub("", text))}
    whole, count = _as_students_see_it(table), -1
    while count != (count := len(plots) + len(predictions)):  # One may have been needed only by another.
        for entries in (plots, predictions):
            for name in [name for name in reversed(entries) if name not in quoted]:
                before = dict(entries)
                del entries[name]
                if _as_students_see_it(table) != whole:
                    entries.clear()
                    entries.update(before)


def as_sheet(found: Scenario, name: str, is_homework: bool) -> Item:
    """Make an item of a lesson that is to be marked, so that it has a sheet's limits. Homework has no answers."""
    table = items.lesson_table(found)
    if not found.sheet.has_limits:
        table["allow"] = {}
    if is_homework:
        tables = under(table, "steps")
        tables[:] = map(_without_answer, tables, found.steps)
        has_theory = any(step.allowance and "theory" in step.allowance.tabs for step in found.steps)
        if not (has_theory or is_ours(type(found.setup.system))):  # Every page has the course's own systems.
            _drop_unused_theory(table)
        found = found._replace(lab=found.lab and found.lab._replace(fit=None, kept=None))
    return items.of_lesson_table(table, found, name)
