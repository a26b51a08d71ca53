"""Shows a lesson's words on the page: the question, the choices, the answer and the lecturer's notes."""

from string import ascii_uppercase

from scenes.declare.text.typeset import prose
from scenes.display.document import Document
from scenes.files.scenarios.steps import LessonStep
from scenes.session.teaching.lesson import ANSWER, QUESTION, Lesson, Teacher


def _choice(step: LessonStep, letter: str, text: str, answered: bool) -> str:
    """Write the HTML of one choice, which is marked as right or wrong once the step is answered."""
    css_class = tick = ""
    if answered and letter in step.correct:
        css_class, tick = "right", " ✓"
    elif answered and step.correct:
        css_class = "wrong"
    return f'<li class="{css_class}"><b>{letter}</b><span>{prose(text)}{tick}</span></li>'


def _parts(step: LessonStep, answered: bool) -> dict[str, str]:
    """Write the HTML of a step's question, choices and answer, keyed by the id of the element that shows each."""
    choices = (
        _choice(step, letter, text, answered) for letter, text in zip(ascii_uppercase, step.choices, strict=False)
    )
    answer = prose(step.answer) if answered else ""
    return {"question": prose(step.question), "choices": "".join(choices), "answer": answer}


def _hint(lesson: Lesson) -> str:
    """Say what to do next, for a student who has no lecturer."""
    if lesson.phase == QUESTION:
        return "Decide first, then press › to run it."
    following = lesson.moved(1)
    if not following:
        return "That was the last step."
    return "Press › for the answer." if following.phase == ANSWER else "Press › for the next step."


class LessonText:
    """Keeps the lesson's part of one page up to date."""

    def __init__(self, page: Document) -> None:
        self._page = page
        self._steps: tuple[LessonStep, ...] | None = None  # The page has been sent the texts of these steps.

    def show_pause(self, teacher: Teacher, has_ended: bool) -> None:
        """Say how to go on, for as long as the motion stands where the step has paused it, unless it ends there."""
        self._page.set("lesson-paused", "hidden", has_ended or not teacher.is_at_pause)

    def show(self, teacher: Teacher) -> None:
        """Show the present step, or hide the lesson's elements if no lesson is being taught."""
        page, lesson = self._page, teacher.lesson
        for element in ("lesson", "teaching"):
            page.set(element, "hidden", not lesson)
        # A preset's name would give the answer away.
        page.set("presets", "hidden", bool(lesson and lesson.phase != ANSWER))
        steps = lesson.steps if lesson else ()
        if steps is not self._steps:  # The page measures every step's text, to leave room for the longest.
            self._steps = steps
            page.tell("steps", [_parts(step, answered) for step in steps for answered in (False, True)])
        if not lesson:
            return
        page.set("lesson-changed", "hidden", not teacher.may_not_hold)
        page.text("lesson-place", f"Step {lesson.number + 1} of {len(lesson.steps)}")
        page.set("lesson-place", "title", lesson.scenario.title)
        page.text("lesson-hint", _hint(lesson))
        page.set("notes", "innerHTML", prose(lesson.step.notes))
        for element, markup in _parts(lesson.step, lesson.phase == ANSWER).items():
            page.set(element, "innerHTML", markup)
