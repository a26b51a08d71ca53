"""The sentences about one answer: what it is worth, how it was understood, and whether it is right."""

from physics.model import System
from physics.model.numerals import digits_as_given, significant
from physics.model.parameters import Unit
from physics.translation import BETWEEN_NUMBERS, derived, joined, tr, tr_plural
from scenes.declare.sheet import Ask, Task
from scenes.declare.text.wording import phrase, setting
from scenes.files.homework.checking import Verdict
from scenes.files.homework.hand_in import Response
from scenes.files.scenarios.steps import LessonStep
from scenes.session.homework.progress import Reading

RIGHT_DIGITS = 4  # The right value has at least this many figures, and more if its tolerance is fine.
RECORDED = tr("Your answer is recorded. You can still change it.")


def _worth(marks: float) -> str:
    if marks == int(marks):
        # Translators: These are the points that a question is worth.
        return tr_plural("{count} mark.", "{count} marks.", int(marks))
    # Translators: These are the points that a question is worth, when they are not a whole number.
    return tr("{number} marks.", number=significant(marks, 4))


def terms(task: Task) -> str:
    """Say what a step is worth, and how close a number must be."""
    sentences = [_worth(task.marks)] if task.marks else []
    if task.ask is Ask.NUMBER:
        share, size = task.tolerance
        allowed = phrase(size, task.unit, 3) if size else significant(100 * share, 3) + "\xa0%"
        sentences.append(
            tr("Answer to within {tolerance}.", tolerance=allowed) if size or share else tr("Answer exactly.")
        )
    return joined(" ", sentences)


def _without_name(remark: str, name: str) -> str:
    """The reader of values begins its refusal with the name that it was given, which a student does not need."""
    return remark.removeprefix(f"{name} = ")


def as_read(reading: Reading, unit: Unit) -> str:
    if reading.value is None:
        return tr("This cannot be read: {reason}.", reason=derived(_without_name, reading.remark, tr("answer")))
    sentence = tr("Read as {value}.", value=phrase(reading.value, unit, digits_as_given(reading.value, unit)))
    return sentence + " " + reading.remark if reading.remark else sentence


def set_up(system: System, response: Response) -> str:
    """List the values that answer a goal. The system is the one that has them."""
    settings = joined(BETWEEN_NUMBERS, (setting(system, name) for name in response.values or ()))
    return tr("Your set-up: {settings}.", settings=settings)


def _right_value(task: Task, right: float) -> str:
    allowed = task.tolerance.around(right)
    enough = (n for n in range(RIGHT_DIGITS, 12) if abs(right) * 10.0 ** (1 - n) <= allowed)
    return phrase(right, task.unit, next(enough, 12))


def verdict_on(step: LessonStep, response: Response, verdict: Verdict) -> str:
    """Say whether a final answer is right. If the lecturer has revealed the step instead, only give its value."""
    assert step.task
    sentences = []
    if response.is_final and verdict.is_right is not None:
        if step.task.ask is Ask.GOAL:
            sentences.append(tr("✓ It meets the goal.") if verdict.is_right else tr("✗ It misses the goal."))
        else:
            sentences.append(tr("✓ Right.") if verdict.is_right else tr("✗ Not right."))
    elif response.is_final and step.answer:
        sentences.append(tr("Compare your answer with the one above."))
    if verdict.right is not None:
        sentences.append(tr("The answer is {value}.", value=_right_value(step.task, verdict.right)))
    if verdict.remark and response.is_final:
        sentences.append(tr("The reason is: {reason}.", reason=verdict.remark))
    return joined(" ", sentences)
