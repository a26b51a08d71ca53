"""One tab's part in answering: the student's name, the list of steps, the dialogs, and the commands that they send."""

from functools import partial
from typing import Any

from physics.translation import tr, tr_context, translated
from scenes.display.document import Document
from scenes.display.homework import handing_in
from scenes.display.homework.answer_controls import AnswerControls
from scenes.display.panel.form import Action, Form
from scenes.files.homework.hand_in import MAX_BYTES, blocks_in
from scenes.session.homework.naming import NAME_IS_FIXED, change_name
from scenes.session.homework.progress import Standing
from scenes.session.homework.reopening import numbers
from scenes.session.session import Session
from scenes.session.teaching.lesson import Lesson

# The page has a dialog with each of these ids. A tab may ask for the first four, and the session needs the others.
HAND_IN, NAME, REOPEN, AFRESH = ASKED_FOR = "handing-in", "naming", "reopening", "starting-afresh"
CLASH = "clashing"
STEP_LABELS = {
    Standing.NOT_ASKED: tr("Step {number}"),
    Standing.UNANSWERED: tr("Step {number}, not answered"),
    Standing.UNREADABLE: tr("Step {number}, whose number cannot be read"),
    Standing.ANSWERED: tr("Step {number}, answered"),
}
# Each has a class and a label.
CHECKED = {True: ("right", tr("Step {number}, right")), False: ("wrong", tr("Step {number}, not right"))}


class HomeworkDisplay:
    """Keeps the page's homework up to date. Each tab has its own open dialog."""

    def __init__(self, page: Document, session: Session) -> None:
        self.form = form = Form(page)
        self._page, self._session, self._homework = page, session, session.homework
        self._dialog = ""
        self._requests = 0  # This counts them, so that a dialog that is closed and at once asked for opens again.
        self._hands_in_next = False  # The name is being asked for on the way to “Hand in”.
        self._opened = session.reopening.count  # This many hand-ins had been opened at the last frame.
        self._controls = AnswerControls(form, self._homework)
        self._name_button = form.button("student", "student", self._name_on_button, partial(self._ask_for, NAME))
        for parent, name in (("student", "hand-in"), ("file-hand-in", "hand-in-from-file")):
            form.button(
                parent,
                name,
                tr_context("a button that hands in the answers", "Hand in"),
                partial(self._ask_for, HAND_IN),
            )

    @property
    def _student(self) -> str:
        lesson = self._homework.lesson
        return self._homework.shelf.student(lesson.scenario) if lesson else ""

    def _name_on_button(self) -> str:
        if self._student:
            return self._student
        return tr("Your name…") if self._homework.is_published else tr("A student’s name…")

    # Frames out

    def show(self) -> None:
        page, homework, lesson = self._page, self._homework, self._homework.lesson
        is_sheet = bool(lesson and lesson.scenario.sheet.has_limits)
        needs_name = bool(lesson and homework.needs_name(lesson.scenario))
        standings = homework.standings(lesson) if lesson else []
        self.form.refresh()
        self._controls.show(lesson if is_sheet and not needs_name else None)
        page.set("sheet-progress", "hidden", not is_sheet)
        page.set("file-answers", "hidden", not lesson)
        for button in ("ask-afresh", "ask-afresh-from-file"):
            page.set(button, "hidden", not (lesson and homework.may_start_afresh(lesson)))
        page.set("quitting-answers", "hidden", not any(work.responses for work in homework.shelf.changed.values()))
        handing_in.show_stored(page, homework, lesson, standings)
        dialog = self._open_dialog(lesson, needs_name)
        if lesson:
            steps = [self._in_list(lesson, index, one) for index, one in enumerate(standings)]
            page.tell("standings", {"steps": steps, "present": lesson.number})
            self._fill(dialog, lesson, standings)
        page.tell("dialog", {"id": dialog, "isRequired": needs_name, "student": self._student, "count": self._requests})

    def _in_list(self, lesson: Lesson, index: int, standing: Standing) -> list[str]:
        """Return the class and the label of a step's button. Only a final answer shows whether it is right."""
        step, response = lesson.steps[index], self._homework.work_on(lesson.scenario).responses.get(index)
        css, label = standing.value, STEP_LABELS[standing]
        if response and response.is_final and step.has_right_answer:
            is_right = self._homework.marker.verdict(index, step, response).is_right
            css, label = (css, label) if is_right is None else CHECKED[is_right]
        return [css, translated(label.format(number=index + 1))]

    def _open_dialog(self, lesson: Lesson | None, needs_name: bool) -> str:
        reopening = self._session.reopening
        if not lesson or self._opened != reopening.count:
            self._dialog, self._opened = "", reopening.count
        if lesson and reopening.clash:
            return CLASH
        return NAME if needs_name and self._dialog != REOPEN else self._dialog

    def _fill(self, dialog: str, lesson: Lesson, standings: list[Standing]) -> None:
        """Write those parts of a dialog that vary. A dialog covers the page's message, so it has its own."""
        page, homework, clash = self._page, self._homework, self._session.reopening.clash
        if dialog:
            page.text(f"{dialog}-error", self._session.refusal or self._session.notice)
        if dialog == HAND_IN:
            handing_in.show_hand_in(page, homework, lesson, standings)
            page.set("change-name", "hidden", bool(homework.shelf.fixed_name))
        elif dialog == NAME:
            work = homework.work_on(lesson.scenario)
            page.text("naming-sheet", work.title)
            page.set("naming-personal", "hidden", not lesson.scenario.sheet.is_personal)
            page.set("naming-change", "hidden", not work.student)
            page.set("naming-copy", "hidden", not (work.student and work.responses))
            page.set("naming-cancel", "hidden", homework.needs_name(lesson.scenario))
        elif dialog == CLASH and clash:
            page.text(
                "clashing-steps",
                tr("The hand-in and this device differ in these steps: {steps}.", steps=numbers(clash.steps)),
            )
            page.set("clashing-newer", "hidden", not clash.is_newer)
            page.set("clashing-older", "hidden", clash.is_newer)

    # Commands in

    def action(self, name: str, value: Any) -> Action | None:
        """The action for a command of `page/homework/`. A malformed one raises an error at once."""
        homework, reopening = self._homework, self._session.reopening
        match name, value:
            case "answer-choice", [int(number), str(letter)]:
                return partial(homework.choose, number, letter)
            case "answer-text", [str(key), int(number), str(text), int(count)]:
                return partial(self._take_text, key, number, text, count)
            case "answer-pause", _:
                return homework.stop_typing
            case "answer-step", int(number):
                return partial(self._go_to, number)
            case "answer-dialog", str(dialog) if dialog in ("", *ASKED_FOR):
                return partial(self._ask_for, dialog)
            case "answer-name", [str(typed), bool(copies_answers)]:
                return partial(self._take_name, typed, copies_answers)
            case "answer-reopen", str(text):
                return partial(self._session.open_hand_in, text[:MAX_BYTES])
            case "answer-clash", bool(prefers_file):
                return partial(reopening.settle, prefers_file)
            case "answer-afresh", _ if self._dialog == AFRESH:
                return self._start_afresh
            case "answer-stored", [str(before), str(after)]:
                return partial(reopening.merge, before, after)
        return None

    def _take_text(self, key: str, number: int, text: str, count: int) -> None:
        """Take what a box holds, unless it was typed for another student or sheet. The page counts its texts."""
        self._page.tell("textsTaken", count)
        lesson = self._homework.lesson
        if lesson and key == self._controls.place(lesson)[0]:
            kept = self._homework.as_kept(number, text)
            self._page.heard("typed", [key, number, kept])  # So the box is left as it was typed.
            self._homework.write(number, kept)

    def _ask_for(self, dialog: str) -> None:
        """Open a dialog, or with an empty text close the one that is open."""
        homework = self._homework
        if dialog == NAME and homework.shelf.fixed_name:
            raise ValueError(NAME_IS_FIXED)
        self._requests += 1
        homework.stop_typing()
        self._session.reopening.cancel()
        lacks_name = dialog == HAND_IN and not self._student
        self._hands_in_next = lacks_name or (dialog, self._dialog) == (NAME, HAND_IN)
        self._dialog = NAME if lacks_name else dialog

    def _take_name(self, typed: str, copies_answers: bool) -> None:
        if blocks_in(typed[:MAX_BYTES]):  # The text of a hand-in has been pasted into the only box in sight.
            self._session.open_hand_in(typed[:MAX_BYTES])
            return
        change_name(self._homework, typed, copies_answers)
        self._dialog = HAND_IN if self._hands_in_next and self._student else ""
        self._session.follow_waiting_link()

    def _go_to(self, number: int) -> None:
        self._dialog = ""
        self._homework.go_to(number)

    def _start_afresh(self) -> None:
        self._dialog = ""
        self._homework.start_afresh()
