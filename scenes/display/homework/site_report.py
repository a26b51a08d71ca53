"""Gives the page what it reports to a SCORM 1.2 course site, and tells the student what that site has."""

from typing import Any

import numpy as np

from physics.model.numerals import spaced
from physics.translation import tr
from scenes.declare.sheet import Ask
from scenes.declare.text.wording import one_line
from scenes.display.document import Document
from scenes.files.homework.hand_in import HandIn, Response, packed
from scenes.files.homework.suspend_data import fitted, is_cut
from scenes.files.scenarios.steps import LessonStep
from scenes.session.homework.homework import Homework
from scenes.session.homework.progress import Standing, reading
from scenes.session.homework.reopening import numbers
from scenes.session.homework.shelf import key_of
from scenes.session.teaching.lesson import Lesson

MAX_RESPONSE = 255  # The standard counts characters, but some sites count bytes, so this counts those.
MAX_WEIGHT = 100
TYPES = {Ask.CHOICE: "choice", Ask.NUMBER: "numeric", Ask.TEXT: "fill-in", Ask.GOAL: "performance"}
RESULTS = {True: "correct", False: "wrong", None: "neutral"}

HAND_IN_TOO = tr("You must still hand in your file.")
HOMEWORK = tr("The course site keeps your progress, but it cannot mark it. You must still hand in this file or text.")
SCORED = tr("The course site gets your score. An answer counts once you have checked it.")
WRITTEN = tr("Written answers are not in that score, so your lecturer may ask for this file too.")


def _decimal(value: float) -> str:
    """Write a number without an exponent, which the standard does not allow."""
    return np.format_float_positional(value + 0.0, precision=10, fractional=False, trim="-")


def _line(text: str) -> str:
    line = one_line(text)
    return line.encode()[:MAX_RESPONSE].decode(errors="ignore")


def _response(step: LessonStep, response: Response) -> str | None:
    """Write an answer as its type of interaction requires, or return None if that cannot be done."""
    assert step.task
    if step.task.ask is Ask.CHOICE:
        letter = response.text.lower()
        return letter if len(letter) == 1 and "a" <= letter <= "z" else None
    if step.task.ask is Ask.NUMBER:  # It is given in the unit that stands beside the box.
        value = reading(response.text, step.task).value
        number = None if value is None else _decimal(value * step.task.unit.factor)
        return number if number and len(number) <= MAX_RESPONSE else None
    if step.task.ask is Ask.GOAL:
        system, settings = step.setup.system, []
        for name, one in (response.values or {}).items():
            if isinstance(one, float) and name in system.values:
                unit = system.parameter(name).shown_in
                settings.append(f"{name} = {_decimal(one * unit.factor)}{spaced(unit.name)}")
            else:
                settings.append(f"{name} = {one}")
        return _line("; ".join(settings))
    return _line(response.text)


def _interactions(homework: Homework, lesson: Lesson, work: HandIn) -> list[dict[str, Any]]:
    """List the answers. Only a final one has a result, or the site's report would let a student try until right."""
    assert homework.shelf.site
    found = []
    for index, step in enumerate(lesson.steps):
        response = work.responses.get(index)
        if not (step.task and response and response.is_given) or index == homework.typing:
            continue
        if (text := _response(step, response)) is None:
            continue
        is_marked = response.is_final and step.has_right_answer
        fields = {
            "id": f"step_{index + 1}",
            "type": TYPES[step.task.ask],
            "weighting": _decimal(min(step.task.marks, MAX_WEIGHT)),
            "student_response": text,
            "result": RESULTS[homework.marker.verdict(index, step, response).is_right if is_marked else None],
        }
        found.append({"fields": fields, "isNew": response != homework.shelf.site["responses"].get(index)})
    return found


def _length_warning(work: HandIn, short: HandIn) -> str:
    if arrived_cut := [index for index, one in sorted(work.responses.items()) if is_cut(one)]:
        return tr(
            "The course site had room for only the start of your answers to these steps: {steps}. "
            "For the rest, use the device on which you wrote them, or open your saved file under “Hand in”.",
            steps=numbers(arrived_cut),
        )
    if too_long := [index for index, one in sorted(work.responses.items()) if short.responses.get(index) != one]:
        return tr(
            "The course site has no room for the whole of your answers to these steps: {steps}. "
            "Only this device has them. To go on elsewhere, save the file under “Hand in”.",
            steps=numbers(too_long),
        )
    return ""


def show_report(page: Document, homework: Homework, lesson: Lesson, standings: list[Standing]) -> None:
    """Tell the page's store what the site should have. `page/homework/site_store.js` describes the fields."""
    assert homework.shelf.site
    work, steps = homework.work_on(lesson.scenario), lesson.steps
    short, final = fitted(work), {index: one for index, one in work.responses.items() if one.is_final}
    score = homework.marker.score(steps, final)
    is_done = [
        standings[index] is Standing.ANSWERED and index != homework.typing
        if not step.has_right_answer
        else index in final
        for index, step in enumerate(steps)
        if step.task
    ]
    # Until there is an answer, the site keeps what it has, which may be the answers to an earlier edition.
    has_begun = bool(work.responses) or key_of(work.edition, work.student) in homework.shelf.changed
    report = {
        "suspendData": packed(short) if has_begun else None,
        "isShortened": short != work,
        "location": str(lesson.number + 1),
        "isComplete": all(is_done),
        "score": _decimal(round(100 * score.earned / score.most, 2)) if score and score.most and final else None,
        "interactions": _interactions(homework, lesson, work),
    }
    page.tell("siteReport", report)
    page.text("site-length", _length_warning(work, short))
    if homework.shelf.site["isRecording"]:
        has_written = any(step.task and not step.has_right_answer for step in steps)
        page.text("site-hand-in", "" if score else HAND_IN_TOO)
        page.text("hand-in-next", HOMEWORK if not score else SCORED + " " + WRITTEN if has_written else SCORED)
