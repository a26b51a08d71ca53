"""Shows a lesson's words on the page: the question, the choices, the answer and the lecturer's notes."""

from string import ascii_uppercase
from typing import TYPE_CHECKING, NamedTuple

from physics.translation import tr
from scenes.declare.text.typeset import escaped, prose
from scenes.display.document import Document
from scenes.files.scenarios.steps import LessonStep
from scenes.session.teaching.lesson import ANSWER, QUESTION, Lesson, Teacher

if TYPE_CHECKING:
    from scenes.session.homework.homework import Homework

YOUR_CHOICE = tr("Your choice")


class Choosing(NamedTuple):
    """A student's part in a step whose choices are buttons."""

    number: int  # This is the index of the step.
    own: str  # This is the letter that the student has chosen, if any.
    is_open: bool  # The choice can still be made or changed.


def _button(letter: str, label: str, choosing: Choosing) -> str:
    """Put a choice in a button. One that no longer acts is not disabled, since that would take the focus from it."""
    is_own = letter == choosing.own
    states = f'aria-pressed="{str(is_own).lower()}" aria-disabled="{str(not choosing.is_open).lower()}"'
    return f'<button value="{letter}" data-step="{choosing.number}" {states}>{label}</button>'


def _choice(step: LessonStep, letter: str, text: str, answered: bool, choosing: Choosing | None) -> str:
    """Write the HTML of one choice, which is marked as right or wrong once the step is answered."""
    css_class = tick = ""
    if answered and letter in step.correct:
        css_class, tick = "right", " ✓"
    elif answered and step.correct:
        css_class = "wrong"
    if choosing and letter == choosing.own:
        tick = f"{' ✗' if css_class == 'wrong' else tick} <small>{escaped(YOUR_CHOICE)}</small>"
    label = f"<b>{letter}</b><span>{prose(text)}{tick}</span>"
    return f'<li class="{css_class}">{_button(letter, label, choosing) if choosing else label}</li>'


def _parts(step: LessonStep, answered: bool, choosing: Choosing | None) -> dict[str, str]:
    """Write the HTML of a step's question, choices and answer, keyed by the id of the element that shows each."""
    choices = (
        _choice(step, letter, text, answered, choosing)
        for letter, text in zip(ascii_uppercase, step.choices, strict=False)
    )
    answer = prose(step.answer) if answered else ""
    return {"question": prose(step.question), "choices": "".join(choices), "answer": answer}


def _reserved(lesson: Lesson | None, has_buttons: bool) -> list[dict[str, str]]:
    """Return the texts for which the page keeps room. A sheet keeps none, so that its boxes follow their questions."""
    if not lesson:
        return []
    if lesson.scenario.sheet.has_limits:
        return [{}]
    choosing = Choosing(0, "A", is_open=False) if has_buttons else None
    return [_parts(step, answered, choosing) for step in lesson.steps for answered in (False, True)]


def _hint(lesson: Lesson, choosing: Choosing | None) -> str:
    """Say what to do next, for a student who has no lecturer."""
    if lesson.scenario.sheet.has_limits:
        return ""
    if lesson.phase == QUESTION and choosing and choosing.is_open and lesson.step.choices:
        return tr("Choose an answer to see what happens.")
    if lesson.phase == QUESTION:
        return tr("Decide first, then press › to run it.")
    following = lesson.moved(1)
    if not following:
        return ""
    return tr("Press › for the answer.") if following.phase == ANSWER else tr("Press › for the next step.")


class LessonText:
    """Keeps the lesson's part of one page up to date."""

    def __init__(self, page: Document) -> None:
        self._page = page
        self._steps: tuple[LessonStep, ...] | None = None  # The page has been sent the texts of these steps.
        self._has_buttons = False  # Their choices were buttons.

    def show_pause(self, teacher: Teacher, has_ended: bool) -> None:
        """Say how to go on, for as long as the motion stands where the step has paused it, unless it ends there."""
        self._page.set("lesson-paused", "hidden", has_ended or not teacher.is_at_pause)

    def show(self, teacher: Teacher, homework: "Homework | None") -> None:
        """Show the present step, or hide the lesson's elements if no lesson is being taught."""
        page, lesson = self._page, teacher.lesson
        for element in ("lesson", "teaching"):
            page.set(element, "hidden", not lesson)
        # A preset's name would give the answer away.
        page.set("presets", "hidden", bool(lesson and lesson.phase != ANSWER))
        steps = lesson.steps if lesson else ()
        choosing = None
        if lesson and homework and homework.lesson:
            choosing = Choosing(lesson.number, homework.response(lesson).text, homework.is_open(lesson))
        if steps is not self._steps or bool(choosing) != self._has_buttons:
            self._steps, self._has_buttons = steps, bool(choosing)
            # The page measures every step's text, to leave room for the longest.
            page.tell("steps", _reserved(lesson, self._has_buttons))
        if not lesson:
            return
        page.set("lesson-changed", "hidden", not teacher.may_not_hold)
        page.text("lesson-place", tr("Step {number} of {total}", number=lesson.number + 1, total=len(lesson.steps)))
        page.tooltip("lesson-place", lesson.scenario.title)
        page.text("lesson-hint", _hint(lesson, choosing))
        page.set("lesson-over", "hidden", lesson.scenario.sheet.has_limits or lesson.moved(1) is not None)
        page.set("notes", "innerHTML", prose(lesson.step.notes))
        is_withheld = homework and homework.needs_name(lesson.scenario)
        for element, markup in _parts(lesson.step, lesson.phase == ANSWER, choosing).items():
            page.set(element, "innerHTML", "" if is_withheld else markup)
