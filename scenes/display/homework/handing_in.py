"""Gives the page what it stores, and what its “Hand in” dialog shows and saves."""

import re

from physics.translation import BETWEEN_NUMBERS, joined, numeral, tr, translated
from scenes.display.document import Document
from scenes.files.homework.hand_in import HandIn, Response, as_text, packed
from scenes.session.homework.homework import Homework
from scenes.session.homework.progress import Standing
from scenes.session.homework.shelf import key_of
from scenes.session.teaching.lesson import Lesson

MOST_LETTERS = 30  # of the title, and of the name, in a file's name


def _safe(text: str) -> str:
    """Keep only the letters and digits of a text, in words that hyphens join."""
    return re.sub(r"[\W_]+", "-", text)[:MOST_LETTERS].strip("-")


def file_name(work: HandIn) -> str:
    return "-".join(filter(None, (_safe(work.title) or "answers", _safe(work.student)))) + ".txt"


def _as_words(response: Response) -> str:
    if response.values is None:
        return response.text
    values = (f"{name} = " + numeral(str(value)) for name, value in response.values.items())
    return tr("{values} (in SI units)", values=joined(BETWEEN_NUMBERS, values))


def show_stored(page: Document, homework: Homework, lesson: Lesson | None, standings: list[Standing]) -> None:
    """Tell the page's store the latest state. `page/homework/store.js` describes its fields."""
    shelf, present = homework.shelf, None
    if lesson and not homework.needs_name(lesson.scenario):
        work = homework.work_on(lesson.scenario)
        present = {
            "edition": work.edition,
            "student": work.student,
            "packed": packed(work),
            "answered": standings.count(Standing.ANSWERED),
        }
        if shelf.site:
            from scenes.display.homework.site_report import show_report  # Only a SCORM package needs this.

            show_report(page, homework, lesson, standings)
    works = {key: packed(work) for key, work in shelf.changed.items()}
    page.tell("homework", {"works": works, "present": present})
    # If storage is refused, the page warns of losing any of these that has not been handed in as it is.
    own_key = key_of(work.edition, work.student) if present else ""
    page.tell("atStake", {"keys": [key for key, one in shelf.changed.items() if one.responses], "own": own_key})


def show_hand_in(page: Document, homework: Homework, lesson: Lesson, standings: list[Standing]) -> None:
    """Fill the dialog. The page has the file at hand, since a browser saves and copies only in answer to a tap."""
    work = homework.work_on(lesson.scenario)
    page.tell("handIn", {"name": file_name(work), "text": as_text(work)})
    page.text(
        "hand-in-student", tr("These are the answers of {student}.", student=work.student) if work.student else ""
    )
    lines = {
        Standing.UNANSWERED: tr("Step {number} has no answer."),
        Standing.UNREADABLE: tr("The number in step {number} cannot be read."),
    }
    missing = [
        [index, translated(lines[one].format(number=index + 1))] for index, one in enumerate(standings) if one in lines
    ]
    page.tell("missing", missing)
    page.set("hand-in-complete", "hidden", bool(missing))
    page.set("hand-in-incomplete", "hidden", not missing)
    unused = [
        [
            translated(tr("Step {number}: {answer}", number=index + 1, answer=_as_words(response)))
            for index, response in sorted(other.responses.items())
        ]
        for other in homework.shelf.unused(work)
    ]
    page.tell("unusedAnswers", unused)
    page.set("unused", "hidden", not unused)
