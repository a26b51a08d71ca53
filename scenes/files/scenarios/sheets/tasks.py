"""Reads what a step asks for: a choice, a number, a text, or a set-up that meets a goal."""

from collections.abc import Mapping
from typing import Any

from physics.model import System
from physics.model.mistakes import within
from physics.model.names import choose
from physics.model.parameters import Parameter
from physics.model.values import read_value
from physics.translation import tr
from scenes.declare.sheet import Ask, Task

TASK_KEYS = "ask", "goal", "unit", "tolerance", "marks"
MARKS = Parameter("Marks", low=0, high=1000)
# These keys belong only to some kinds of question.
_KINDS_WITH_KEY = {
    "choices": [Ask.CHOICE],
    "correct": [Ask.CHOICE, Ask.NUMBER],
    "goal": [Ask.GOAL],
    "unit": [Ask.NUMBER],
    "tolerance": [Ask.NUMBER, Ask.GOAL],
    "marks": list(Ask),
}


def _ask(table: Mapping[str, Any]) -> Ask | None:
    if "ask" in table:
        with within("", "ask"):
            return Ask(choose(tr("kind of question"), table["ask"], [ask.value for ask in Ask]))
    if "choices" in table:
        return Ask.CHOICE
    return Ask.GOAL if "goal" in table else None


def read_task(table: Mapping[str, Any], system: System) -> Task | None:
    """Read what a step asks for, or return None if it takes no answer."""
    ask = _ask(table)
    for key, kinds in _KINDS_WITH_KEY.items():
        if key in table and ask and ask not in kinds:
            raise ValueError(
                tr(
                    'a step with ask = "{ask}" takes no `{key}`; remove it, or ask in a step of its own',
                    ask=ask,
                    key=key,
                )
            )
        if key in TASK_KEYS and key in table and not ask:
            raise ValueError(
                tr('`{key}` needs a question that takes an answer; add a line like ask = "number"', key=key)
            )
    if not ask:
        return None
    if ask is Ask.CHOICE and "choices" not in table:
        raise ValueError(tr('ask = "choice" needs choices; add a line like choices = ["Faster", "Slower"]'))
    with within("", "marks"):
        task = Task(ask, read_value("marks", table.get("marks", 1), MARKS))
    if ask in (Ask.CHOICE, Ask.TEXT):
        return task
    from scenes.files.scenarios.sheets import numbers  # An ordinary lesson need not wait for this.

    return (numbers.with_number if ask is Ask.NUMBER else numbers.with_goal)(task, table, system)
