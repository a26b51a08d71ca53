"""Changes the student who is answering a sheet. Each name keeps its own answers."""

from physics.model.doubts import doubt
from physics.translation import tr
from scenes.declare.sheet import Ask
from scenes.files.homework.hand_in import Response, read_name
from scenes.files.scenarios.scenario import Scenario
from scenes.files.scenarios.sheets.ranges import student_key
from scenes.session.homework.homework import Homework
from scenes.session.homework.merging import joined

NAME_IS_FIXED = tr("Your name comes from the course site, so it cannot be changed here.")


def portable(homework: Homework, found: Scenario, old: str, new: str) -> dict[int, Response]:
    """Return the answers under one name that also hold under another: words, and answers for the same values."""
    responses = homework.shelf.work(found, old).responses
    pairs = zip(homework.steps_for(found, old), homework.steps_for(found, new), strict=True)
    return {
        index: responses[index]
        for index, (before, after) in enumerate(pairs)
        if index in responses and before.task
        if before.task.ask is Ask.TEXT or before.setup.system == after.setup.system
    }


def _carry(homework: Homework, found: Scenario, old: str, new: str) -> bool:
    """Copy answers to the steps that a new name has not answered, and return whether all of them were copied.

    Answers that had no name are moved, since nobody could come back to them.
    """
    shelf = homework.shelf
    source, target = shelf.work(found, old), shelf.work(found, new)
    copied = {index: one for index, one in portable(homework, found, old, new).items() if index not in target.responses}
    if copied:
        shelf.keep(target, joined(target.responses, copied))
    if copied and not old:
        shelf.keep(source, {index: one for index, one in source.responses.items() if index not in copied})
    return len(copied) == len(source.responses)


def change_name(homework: Homework, typed: str, copies_answers: bool = False) -> None:
    """Go on as the student with this name or number. A lecturer may give none, to see the sheet as it opens."""
    lesson, shelf = homework.lesson, homework.shelf
    if not lesson:
        return
    if shelf.fixed_name:
        raise ValueError(NAME_IS_FIXED)
    found, old = lesson.scenario, shelf.student(lesson.scenario)
    new = read_name(typed) if typed.strip() or homework.is_published else ""
    steps = homework.steps_for(found, new)  # This may refuse the name, so it comes before any change.
    response = homework.response(lesson)
    shelf.students[found.sheet.edition] = new
    if student_key(new) == student_key(old):
        return
    had_answers = bool(shelf.work(found, old).responses)
    if copies_answers or not old:
        if not _carry(homework, found, old, new):
            doubt(
                tr(
                    "Some answers have not come with you, since this name has other values or its own answers in "
                    "those steps. Look through the steps again."
                )
            )
    elif had_answers:
        doubt(tr("The answers of “{student}” are kept. Change back to that name to see them.", student=old))
    if old or steps is not lesson.steps or homework.response(lesson) != response:
        homework.show_again()
