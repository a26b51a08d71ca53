"""Marks a class. Each student's values and right answers are worked out anew from the sheet and the student's name."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from physics.model import System
from physics.model.names import shown
from physics.translation import joined, tr
from scenes.files.homework.checking import Verdict, check, step_for
from scenes.files.homework.collecting import Received
from scenes.files.homework.hand_in import HandIn, Response
from scenes.files.scenarios.items import title_of
from scenes.files.scenarios.scenario import Scenario
from scenes.files.scenarios.sheets.ranges import draw_for, student_key
from scenes.files.scenarios.steps import LessonStep

PLACES_SHOWN = 5  # A remark names this many of the other files that have a student's name.


class MarkedAnswer(NamedTuple):
    """One student's answer to one step, and what it is worth."""

    response: Response
    verdict: Verdict
    marks: float | None  # This is None if the answer is left for the lecturer to mark.
    system: System  # It has the student's own values.


class MarkedWork(NamedTuple):
    """One student's row of the marks."""

    place: str
    work: HandIn
    answers: dict[int, MarkedAnswer]  # These are keyed by the index of the step.
    remarks: list[str]

    @property
    def total(self) -> float:
        return sum(answer.marks or 0.0 for answer in self.answers.values())


class Marks(NamedTuple):
    """The marks of a class, and the files that were not marked."""

    students: list[MarkedWork]
    set_aside: list[Received]


def questions(found: Scenario) -> dict[int, LessonStep]:
    """Return the steps that take an answer, keyed by their indices."""
    return {index: step for index, step in enumerate(found.steps) if step.task}


def _mark_answer(written: LessonStep, work: HandIn, response: Response) -> MarkedAnswer:
    assert written.task
    try:
        step = step_for(written, draw_for(work.student))
        verdict = check(step, response)
    except ValueError as error:
        step, verdict = written, Verdict(None, remark=tr("the student's values are impossible: {reason}", reason=error))
    if verdict.is_right is None:
        marks = None if response.is_given or verdict.remark else 0.0
    else:
        marks = written.task.marks * verdict.is_right
    return MarkedAnswer(response, verdict, marks, step.setup.system)


def _mark_work(found: Scenario, place: str, work: HandIn) -> MarkedWork:
    answers = {
        index: _mark_answer(step, work, work.responses.get(index, Response()))
        for index, step in questions(found).items()
    }
    remarks = [f"Step {index + 1}: {one.verdict.remark}." for index, one in answers.items() if one.verdict.remark]
    return MarkedWork(place, work, answers, remarks)


def why_not_for(found: Scenario, work: HandIn) -> str:
    """Say why a hand-in does not belong to this sheet, or return an empty text if it does."""
    if work.edition == found.sheet.edition:
        return "" if work.responses.keys() <= questions(found).keys() else tr("it answers steps that the sheet lacks")
    if work.title != title_of(found):
        return tr("it is for another sheet, {title}", title=shown(work.title))
    return tr("it is for another edition of the sheet, with other questions or values; use the file that was published")


def _some_of(places: list[str]) -> str:
    return joined("; ", places[:PLACES_SHOWN] + ["…"] * (len(places) > PLACES_SHOWN))


def _latest(found: Scenario, of_one_name: list[tuple[str, HandIn]], set_aside: list[Received]) -> MarkedWork:
    """Mark the latest of the hand-ins that have one name, and set the others aside."""
    (place, work), *others = sorted(of_one_name, key=lambda one: -one[1].saved)
    marked = _mark_work(found, place, work)
    for other_place, other in others:
        if other.responses == work.responses:
            fault = tr("it repeats the answers of {student} in {file}", student=shown(work.student), file=place)
        else:
            fault = tr(
                "{student} also handed in {file}, which is later and is the one that is marked; "
                "if these are two students, mark this file by itself",
                student=shown(work.student),
                file=place,
            )
        set_aside.append(Received(other_place, other, fault))
    differing = [other_place for other_place, other in others if other.responses != work.responses]
    copies = [other_place for other_place, other in others if other.responses == work.responses]
    if differing:
        marked.remarks.append(f"This name has other answers, which are not marked, in {_some_of(differing)}.")
    if copies:
        marked.remarks.append(f"The same answers are also in {_some_of(copies)}.")
    return marked


def mark(found: Scenario, received: Iterable[Received], progress: Callable[[float], object] = lambda _: None) -> Marks:
    """Mark every hand-in that belongs to a sheet, once for each student."""
    set_aside: list[Received] = []
    by_student: dict[tuple[str, str], list[tuple[str, HandIn]]] = {}
    for one in received:
        if fault := one.fault or (one.work and why_not_for(found, one.work)):
            set_aside.append(one._replace(fault=fault))
        elif one.work:
            key = student_key(one.work.student), "" if one.work.student else one.place  # The nameless stay apart.
            by_student.setdefault(key, []).append((one.place, one.work))
    students: list[MarkedWork] = []
    for key in sorted(by_student):
        progress(len(students) / len(by_student))
        students.append(_latest(found, by_student[key], set_aside))
    return Marks(students, set_aside)
