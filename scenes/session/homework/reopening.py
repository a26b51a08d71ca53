"""Takes in answers from elsewhere: from a hand-in that is opened again, or from another tab of the browser."""

from collections.abc import Iterator
from typing import NamedTuple

from physics.model.doubts import doubt
from physics.translation import tr
from scenes.files.homework.hand_in import HandIn, blocks_in, unpacked
from scenes.files.scenarios.items import title_of
from scenes.files.scenarios.scenario import Scenario
from scenes.files.scenarios.sheets.ranges import student_key
from scenes.session.handout import Handout
from scenes.session.homework.homework import Homework
from scenes.session.homework.merging import differing, joined, merged
from scenes.session.homework.naming import change_name
from scenes.session.teaching.lesson import Teacher

MAX_HAND_INS = 10  # in one text, where a reply may quote the same one several times


class Clash(NamedTuple):
    """A hand-in whose answers differ from those on this device, and which waits for the student to choose."""

    work: HandIn
    steps: list[int]  # These are the indices of the steps in question.
    is_newer: bool  # It was changed after the answers on this device were.
    student_before: str  # This student was answering when the hand-in was opened.


def numbers(indices: list[int]) -> str:
    """List steps by their numbers, which count from 1."""
    return ", ".join(str(index + 1) for index in indices)


def _read(text: str) -> HandIn:
    blocks = blocks_in(text)
    if not blocks:
        raise ValueError(tr("it is not a hand-in; give the whole of the file or the text that “Hand in” made"))
    first, *others = (unpacked(block) for block in blocks[:MAX_HAND_INS])
    if len(blocks) > MAX_HAND_INS or any(other != first for other in others):
        raise ValueError(tr("it holds several hand-ins; open one at a time"))
    return first


class Reopening:
    """Opens hand-ins, without losing any answer that this device has."""

    def __init__(self, homework: Homework, teacher: Teacher, handout: Handout | None) -> None:
        self._homework, self._teacher, self._handout = homework, teacher, handout
        self.clash: Clash | None = None
        self.count = 0  # of the hand-ins that have been opened

    def _sheets(self, title: str) -> Iterator[Scenario]:
        """Yield the file that is shown, and then each lesson of a published page that may have this title."""
        yield self._teacher.visit.origin.scenario
        if handout := self._handout:
            lessons = [item for item in handout.items if item.is_lesson]
            yield from (handout.scenario(item) for item in lessons if item.listed or item.title == title)

    def _sheet_of(self, work: HandIn) -> Scenario:
        has_same_title = False
        for found in self._sheets(work.title):
            if found.steps and found.sheet.edition == work.edition:
                return found
            has_same_title |= bool(found.steps) and title_of(found) == work.title
        if has_same_title:
            raise ValueError(
                tr(
                    "it answers another edition of this sheet, which has other questions or values; open it in "
                    "the edition that it came from"
                )
            )
        raise ValueError(tr("it answers another sheet, “{title}”; open that sheet first", title=work.title[:100]))

    def open(self, text: str) -> None:
        """Go on with the name, the values and the answers in a hand-in. If it is refused, nothing changes."""
        homework, shelf = self._homework, self._homework.shelf
        try:
            if shelf.is_read_only:
                raise ValueError(tr("this is a review, in which no answer can be changed"))
            work = _read(text)
            found = self._sheet_of(work)
            if shelf.fixed_name and student_key(work.student) != student_key(shelf.fixed_name):
                raise ValueError(
                    tr("it has the name “{student}”, and the course site knows you by another", student=work.student)
                )
            if found.sheet.is_personal and homework.is_published and not work.student:
                raise ValueError(tr("it has no name, so its values are not known"))
            homework.steps_for(found, work.student)
        except ValueError as error:
            raise ValueError(tr("This cannot be opened: {reason}.", reason=error)) from None
        if not (self._teacher.lesson and self._teacher.lesson.scenario is found):
            self._teacher.open(found)
        student_before = shelf.student(found)
        self._take_name(found, work.student)
        here = homework.work_on(found)
        disputed = differing(here.responses, work.responses)
        open_steps = [
            index for index in disputed if not (here.responses[index].is_final or work.responses[index].is_final)
        ]
        self.count += 1
        self.clash = Clash(work, open_steps, work.saved > here.saved, student_before) if open_steps else None
        if not self.clash:
            self._join(work, prefers_file=False)
        homework.show_again()

    def _take_name(self, found: Scenario, name: str) -> None:
        """A student's nameless answers take the name, but those that a lecturer has tried do not."""
        homework, shelf = self._homework, self._homework.shelf
        if homework.is_published and name and not shelf.fixed_name:
            change_name(homework, name)
        else:
            shelf.students[found.sheet.edition] = name

    def settle(self, prefers_file: bool) -> None:
        """Take the student's choice between the answers of the hand-in and those on this device."""
        clash, self.clash = self.clash, None
        if clash:
            self._join(clash.work, prefers_file)
            self._homework.show_again()

    def cancel(self) -> None:
        """Leave the hand-in unopened, if the student has made no choice. Its name is then not taken either."""
        clash, self.clash = self.clash, None
        if not clash:
            return
        if clash.student_before and clash.student_before != clash.work.student:
            self._homework.shelf.students[clash.work.edition] = clash.student_before
            self._homework.show_again()
        doubt(tr("No answers were taken from the hand-in."))

    def _join(self, work: HandIn, prefers_file: bool) -> None:
        shelf = self._homework.shelf
        kept = shelf.like(work)
        here, given = kept.responses, work.responses
        responses = joined(given, here) if prefers_file else joined(here, given)
        responses |= {index: one for index, one in here.items() if one.is_final}
        shelf.keep(work, responses, max(kept.saved, work.saved))
        doubt(
            tr("The answers of “{student}” are open.", student=work.student)
            if work.student
            else tr("The answers are open.")
        )
        if final := [index for index in differing(here, given) if responses[index].is_final]:
            doubt(
                tr(
                    "In these steps the two versions differed, and the answer that was final stays: {numbers}.",
                    numbers=numbers(final),
                )
            )
        if extra := sorted(here.keys() - given.keys()):
            doubt(
                tr(
                    "The hand-in has no answer to these steps, so those given here are kept: {numbers}.",
                    numbers=numbers(extra),
                )
            )

    def merge(self, before: str, after: str) -> None:
        """Take the change that another tab has made to stored work. Both are packed, but `before` may be empty."""
        homework, shelf = self._homework, self._homework.shelf
        base, theirs = unpacked(before).responses if before else {}, unpacked(after)
        lesson, ours = homework.lesson, shelf.like(theirs)
        shown = homework.response(lesson) if lesson else None
        responses = merged(base, ours.responses, theirs.responses)
        if responses == theirs.responses:
            shelf.note(theirs)
        else:  # A later time than either's makes this a new version, which the page is then sure to store.
            shelf.keep(theirs, responses, max(ours.saved, theirs.saved) + 1)
        if lesson and shown and shown._replace(text="") != homework.response(lesson)._replace(text=""):
            homework.show_again()
