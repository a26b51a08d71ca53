"""The controls with which one step of a sheet is answered, which stand under its question."""

from physics.translation import joined, tr, tr_context
from scenes.declare.sheet import Ask
from scenes.display.homework import wording
from scenes.display.panel.form import Form
from scenes.files.homework.hand_in import MAX_ANSWER, Response
from scenes.session.homework.homework import Homework
from scenes.session.homework.progress import reading
from scenes.session.homework.shelf import key_of
from scenes.session.teaching.lesson import ANSWER, Lesson

NO_SET_UP = tr("Set the sliders and press Run. When it works, press “Use this set-up”.")
MOVED = tr("The sliders have moved since. To answer with them instead, press “Use this set-up” again.")
MOVED_AFTER_CHECK = tr("The sliders have moved since.")


class AnswerControls:
    """Shows the box or the buttons that the present step needs, and what has become of its answer."""

    def __init__(self, form: Form, homework: Homework) -> None:
        self._page, self._homework = form.page, homework
        # On a phone the sliders are far below the question, so a goal has its buttons and its words there too.
        self._set_up_buttons, self._check_buttons = [], []
        for parent, suffix in (("response-buttons", ""), ("set-up-buttons", "-here")):
            self._set_up_buttons.append(
                form.button(parent, f"use-set-up{suffix}", tr("Use this set-up"), homework.use_set_up)
            )
            self._check_buttons.append(
                form.button(
                    parent, f"check{suffix}", tr_context("a button that checks an answer", "Check"), homework.check
                )
            )
        self._reveal = form.button("response-buttons", "reveal", tr("Show the answer"), homework.reveal)
        self._page.tell("maxAnswer", MAX_ANSWER)

    def place(self, lesson: Lesson) -> list[object]:
        """Return what the page sends with a typed text, to say whose answer to which step it is."""
        work = self._homework.work_on(lesson.scenario)
        return [key_of(work.edition, work.student), lesson.number]

    def show(self, lesson: Lesson | None) -> None:
        """Show the controls for this step of a sheet, or hide them if there is none."""
        page, homework = self._page, self._homework
        task = lesson.step.task if lesson else None
        ask = task.ask if task else None
        page.set("response", "hidden", not (lesson and (task or homework.may_reveal(lesson))))
        page.set("set-up", "hidden", ask is not Ask.GOAL)
        if not lesson:
            return
        response, is_open = homework.response(lesson), homework.is_open(lesson)
        page.set("number-row", "hidden", ask is not Ask.NUMBER)
        page.set("text-row", "hidden", ask is not Ask.TEXT)
        for box in ("number-answer", "text-answer"):
            page.set(box, "readOnly", not is_open)
        page.tell("typed", [*self.place(lesson), response.text])
        page.text("number-unit", task.unit.name if task else "")
        page.text("response-terms", wording.terms(task) if task and lesson.phase != ANSWER else "")
        for button in self._set_up_buttons:
            page.set(button, "hidden", not (is_open and ask is Ask.GOAL))
        remark, needs_attention = self._remark(lesson, response)
        # A set-up is not offered for checking while the sliders show another, which the student may think is meant.
        can_check = response.is_given and not needs_attention if ask is Ask.GOAL else ask is not Ask.CHOICE
        for button in self._check_buttons:
            page.set(button, "hidden", not (is_open and lesson.step.has_reveal and can_check))
        page.set(self._reveal, "hidden", not homework.may_reveal(lesson))
        for element in ("response-remark", "set-up-remark"):
            page.text(element, remark)
            page.set(element, "className", "attention" if needs_attention else "")
        self._show_verdict(lesson, response)

    def _remark(self, lesson: Lesson, response: Response) -> tuple[str, bool]:
        """Say how the answer was understood, and return whether the student should do something about it."""
        task, is_open = lesson.step.task, self._homework.is_open(lesson)
        if task and task.ask is Ask.GOAL:
            return self._remark_on_set_up(lesson, response, is_open)
        if not (task and response.is_given) or self._homework.typing == lesson.number:
            is_one_try = task and task.ask is Ask.CHOICE and is_open and lesson.step.has_reveal
            return tr("Your first choice is final.") if is_one_try else "", False
        sentences, needs_attention = [], False
        if task.ask is Ask.NUMBER:
            read = reading(response.text, task)
            sentences, needs_attention = [wording.as_read(read, task.unit)], bool(read.remark)
        if is_open and not lesson.step.has_reveal and not needs_attention:
            sentences.append(wording.RECORDED)
        return joined(" ", sentences), needs_attention

    def _remark_on_set_up(self, lesson: Lesson, response: Response, is_open: bool) -> tuple[str, bool]:
        try:
            recorded = self._homework.recorded_system(lesson)
        except ValueError as error:
            return tr("The recorded set-up cannot be used: {reason}.", reason=error), True
        if not recorded:
            return NO_SET_UP if is_open else "", False
        if self._homework.is_showing(recorded):
            return wording.set_up(recorded, response), False
        return wording.set_up(recorded, response) + " " + (MOVED if is_open else MOVED_AFTER_CHECK), is_open

    def _show_verdict(self, lesson: Lesson, response: Response) -> None:
        text, css = "", ""
        if lesson.phase == ANSWER and lesson.step.task:
            verdict = self._homework.marker.verdict(lesson.number, lesson.step, response)
            response = response._replace(is_final=response.is_given)  # A lecturer may reveal a student's hand-in.
            text = wording.verdict_on(lesson.step, response, verdict)
            if response.is_given and verdict.is_right is not None:
                css = "right" if verdict.is_right else "wrong"
        for element in ("verdict", "set-up-verdict"):
            self._page.text(element, text)
            self._page.set(element, "className", f"verdict {css}")
