"""A lesson's words on the page: the question, the choices, the answer and the lecturer's notes."""

from html import escape
from string import ascii_uppercase

from scenes.declare.text.typeset import prose
from scenes.display.document import Document
from scenes.files.scenarios.steps import LessonStep
from scenes.session.teaching.lesson import ANSWER, QUESTION, Lesson, Teacher


def _markup(step: LessonStep, text: str) -> str:
    return prose(text) if step.has_math else escape(text)


def _parts(step: LessonStep, answered: bool) -> dict[str, str]:
    """The HTML of each, by its element."""
    choices = []
    for letter, choice in zip(ascii_uppercase, step.choices, strict=False):
        css = "" if not (answered and step.correct) else "right" if letter in step.correct else "wrong"
        mark = " ✓" * (css == "right")
        choices.append(f'<li class="{css}"><b>{letter}</b><span>{_markup(step, choice)}{mark}</span></li>')
    answer = _markup(step, step.answer) if answered else ""
    return {"question": _markup(step, step.question), "choices": "".join(choices), "answer": answer}


def _hint(lesson: Lesson) -> str:
    """For a student who has no lecturer."""
    if lesson.phase == QUESTION:
        return "Decide first, then press › to run it."
    if not (following := lesson.moved(1)):
        return "That was the last step."
    return "Press › for the answer." if following.phase == ANSWER else "Press › for the next step."


class LessonText:
    def __init__(self, page: Document) -> None:
        self._page = page
        self._steps: tuple[LessonStep, ...] | None = None

    def show_pause(self, teacher: Teacher) -> None:
        """Say how to go on, for as long as the motion stands where the step has paused it."""
        self._page.set("lesson-paused", "hidden", not teacher.is_at_pause)

    def show(self, teacher: Teacher) -> None:
        page, lesson = self._page, teacher.lesson
        for element in ("lesson", "teaching"):
            page.set(element, "hidden", not lesson)
        page.set("presets", "hidden", bool(lesson and lesson.phase != ANSWER))  # a preset's name gives the answer away
        if (steps := lesson.steps if lesson else ()) is not self._steps:
            self._steps = steps
            page.tell("steps", [_parts(step, answered) for step in steps for answered in (False, True)])
        if not lesson:
            return
        page.set("lesson-changed", "hidden", not teacher.may_not_hold)
        page.text("lesson-place", f"Step {lesson.number + 1} of {len(lesson.steps)}")
        page.set("lesson-place", "title", lesson.scenario.title)
        page.text("lesson-hint", _hint(lesson))
        page.set("notes", "innerHTML", _markup(lesson.step, lesson.step.notes))
        for element, markup in _parts(lesson.step, lesson.phase == ANSWER).items():
            page.set(element, "innerHTML", markup)
