"""The sentences about one answer: what it is worth, how it was understood, and whether it is right."""

from physics.model import System
from physics.model.numerals import digits_as_given, significant
from physics.model.parameters import Unit
from scenes.declare.sheet import Ask, Task
from scenes.declare.text.wording import phrase, setting
from scenes.files.homework.checking import Verdict
from scenes.files.homework.hand_in import Response
from scenes.files.scenarios.steps import LessonStep
from scenes.session.homework.progress import Reading

RIGHT_DIGITS = 4  # The right value has at least this many figures, and more if its tolerance is fine.
RECORDED = "Your answer is recorded. You can still change it."


def terms(task: Task) -> str:
    """Say what a step is worth, and how close a number must be."""
    sentences = ["1 mark." if task.marks == 1 else f"{significant(task.marks, 4)} marks."] if task.marks else []
    if task.ask is Ask.NUMBER:
        share, size = task.tolerance
        allowed = phrase(size, task.unit, 3) if size else f"{significant(100 * share, 3)}\xa0%"
        sentences.append(f"Answer to within {allowed}." if size or share else "Answer exactly.")
    return " ".join(sentences)


def as_read(reading: Reading, unit: Unit) -> str:
    if reading.value is None:
        return f"This cannot be read: {reading.remark.removeprefix('answer = ')}."
    return f"Read as {phrase(reading.value, unit, digits_as_given(reading.value, unit))}. {reading.remark}".strip()


def set_up(system: System, response: Response) -> str:
    """List the values that answer a goal. The system is the one that has them."""
    return f"Your set-up: {', '.join(setting(system, name) for name in response.values or ())}."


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
            sentences.append("✓ It meets the goal." if verdict.is_right else "✗ It misses the goal.")
        else:
            sentences.append("✓ Right." if verdict.is_right else "✗ Not right.")
    elif response.is_final and step.answer:
        sentences.append("Compare your answer with the one above.")
    if verdict.right is not None:
        sentences.append(f"The answer is {_right_value(step.task, verdict.right)}.")
    if verdict.remark and response.is_final:
        sentences.append(f"The reason is: {verdict.remark}.")
    return " ".join(sentences)
