"""Makes the text of a sheet for students, which lacks the answers and all that was written about them."""

import json
import re
from typing import Any

from physics.model.names import spelling, under
from scenes.declare.sheet import Ask
from scenes.files.scenarios import items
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


def _spaced(text: str) -> str:
    """Return a text's words in small letters, each between spaces of its own."""
    return "".join(f" {word} " for word in re.findall(r"[^\W_]+", text.casefold()))


def _drop_unused_predictions(table: dict[str, Any]) -> None:
    """Remove each of a typed system's own predictions that nothing else names, since it may be a worked answer."""
    predictions = under(under(table, "system"), "predictions") or {}
    while True:
        text = _spaced(json.dumps(table, ensure_ascii=False, default=str))
        unused = [name for name in predictions if text.count(_spaced(name)) == 1]
        if not unused:
            return
        for name in unused:
            del predictions[name]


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
            _drop_unused_predictions(table)
        found = found._replace(lab=found.lab and found.lab._replace(fit=None, kept=None))
    return items.of_lesson_table(table, found, name)
