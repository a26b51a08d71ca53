"""Says how far a student has come: which steps are answered, and what the answers are worth."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from physics.model.doubts import collected
from physics.translation import joined
from scenes.declare.sheet import Ask, Task
from scenes.files.homework.checking import Verdict, check, read_number
from scenes.files.homework.hand_in import Response
from scenes.files.scenarios.steps import LessonStep


class Standing(StrEnum):
    """What a step has by way of an answer."""

    NOT_ASKED = "not-asked"
    UNANSWERED = "unanswered"
    UNREADABLE = "unreadable"
    ANSWERED = "answered"


class Reading(NamedTuple):
    """How a typed number was understood."""

    value: float | None  # This is in SI units. It is None if the text cannot be read.
    remark: str  # This says why it cannot, or else holds any warnings.


def reading(typed: str, task: Task) -> Reading:
    try:
        with collected() as doubts:
            return Reading(read_number(typed, task), joined(" ", doubts))
    except ValueError as error:
        return Reading(None, str(error))


def standing(step: LessonStep, response: Response, is_being_typed: bool = False) -> Standing:
    """A number is not read while it is being typed, since half of a unit would start the slow reader of rare units."""
    if not step.task:
        return Standing.NOT_ASKED
    if not response.is_given:
        return Standing.UNANSWERED
    if step.task.ask is Ask.NUMBER and not is_being_typed and reading(response.text, step.task).value is None:
        return Standing.UNREADABLE
    return Standing.ANSWERED


class Score(NamedTuple):
    """The marks for those steps whose right answers the page has."""

    earned: float
    most: float


class Marker:
    """Checks each answer only once, since a goal or a measurement needs a whole motion."""

    def __init__(self) -> None:
        self._latest: dict[int, tuple[LessonStep, Response, Verdict]] = {}  # These are keyed by the index of the step.

    def verdict(self, index: int, step: LessonStep, response: Response) -> Verdict:
        latest = self._latest.get(index)
        if not latest or latest[0] is not step or latest[1] != response:
            latest = self._latest[index] = step, response, check(step, response)
        return latest[2]

    def score(self, steps: tuple[LessonStep, ...], responses: Mapping[int, Response]) -> Score | None:
        """Return what these answers have earned, or None if no step can be checked."""
        marks = {index: step.task.marks for index, step in enumerate(steps) if step.task and step.has_right_answer}
        answered = marks.keys() & responses.keys()
        right = [index for index in answered if self.verdict(index, steps[index], responses[index]).is_right]
        return Score(sum(marks[index] for index in right), sum(marks.values())) if marks else None
