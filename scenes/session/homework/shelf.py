"""Holds every student's answers to every sheet: those that the page had stored, and those given since."""

import time
from collections.abc import Mapping
from typing import Any

from scenes.files.homework.hand_in import HandIn, Response, read_name, unpacked
from scenes.files.scenarios.items import title_of
from scenes.files.scenarios.scenario import Scenario
from scenes.files.scenarios.sheets.ranges import student_key


def key_of(edition: str, student: str) -> str:
    """Return the key under which one student's answers to one sheet are kept."""
    return f"{edition} {student_key(student)}"


class Shelf:
    """The answers, and who is answering each sheet. `stored` is what `page/homework/store.js` opens with."""

    def __init__(self, stored: Mapping[str, Any]) -> None:
        self.fixed_name = read_name(stored["fixedName"]) if stored.get("fixedName") else ""  # A course site gives it.
        self.may_start_afresh: bool = stored.get("mayStartAfresh", True)
        self.is_read_only: bool = stored.get("isReadOnly", False)  # A course site has opened the answers for review.
        self.site: Mapping[str, Any] | None = stored.get("site")  # `course_site.opening_state` gives this.
        self.students: dict[str, str] = dict(stored.get("students", {}))  # These names are keyed by the edition.
        self.changed: dict[str, HandIn] = {}  # The page must store these, since they have changed in this session.
        self.has_damaged = False  # Something that was stored could not be read.
        self._works: dict[str, HandIn] = {}
        for block in stored.get("works", []):
            try:
                self.note(unpacked(block))
            except ValueError:
                self.has_damaged = True

    def student(self, found: Scenario) -> str:
        """Return the name of the student who is answering this sheet, or an empty text if none has been given."""
        return self.fixed_name or self.students.get(found.sheet.edition, "")

    def work(self, found: Scenario, student: str) -> HandIn:
        """Return a student's answers to a sheet, under the name as it is spelt here."""
        blank = HandIn(found.sheet.edition, title_of(found), student)
        kept = self.like(blank)
        return blank._replace(responses=kept.responses, saved=kept.saved)

    def like(self, work: HandIn) -> HandIn:
        """Return what is kept for the same sheet and the same student as this work."""
        return self._works.get(key_of(work.edition, work.student)) or work._replace(responses={}, saved=0.0)

    def note(self, work: HandIn) -> None:
        """Take work that is in the page's storage already."""
        key = key_of(work.edition, work.student)
        self._works[key] = work
        self.changed.pop(key, None)

    def keep(self, work: HandIn, responses: Mapping[int, Response], saved: float | None = None) -> None:
        """Give some work these answers. They were changed just now, unless a time is given in seconds since 1970."""
        given = {index: response for index, response in responses.items() if response.text or response.is_given}
        key = key_of(work.edition, work.student)
        work = work._replace(responses=given, saved=time.time() if saved is None else saved)
        self._works[key] = self.changed[key] = work

    def unused(self, work: HandIn) -> list[HandIn]:
        """Return this student's answers to other editions of the same sheet, and any that have no name."""
        names, key = {"", student_key(work.student)}, key_of(work.edition, work.student)
        return [
            other
            for other_key, other in self._works.items()
            if other_key != key and other.title == work.title and student_key(other.student) in names
            if other.responses
        ]
