"""Saves the settings that are on the screen, writing them into the user's own text if there is one."""

from collections.abc import Callable

from physics.model.doubts import doubt
from physics.translation import tr
from scenes.files.scenarios import rewriting
from scenes.files.scenarios.saving import dumps
from scenes.files.scenarios.settings import changes_between
from scenes.session import downloads
from scenes.session.downloads import Download
from scenes.session.session import Session
from scenes.session.teaching.lesson import ANSWER, Visit


def save(session: Session, deliver: Callable[[Download], bool]) -> None:
    """Save, after applying any text that was typed since the last Apply. `deliver` says whether it took the file."""
    drafts, visit = session.editor.drafts, session.teacher.visit
    is_edited = not session.handout and (drafts.belongs_to(visit) or session.room.panel == "edit")
    typed = drafts.text if is_edited else None
    if not is_edited:  # A lecturer's own text may be saved, whatever it hides.
        session.limits.check_saving()

    def write(has_mistake: bool = False) -> None:
        visit = session.teacher.visit
        if has_mistake:
            text = _text_with_mistake(typed or "", drafts.visit)
            if session.experiment.lab:
                text = rewriting.with_data_as_comments(text)
        elif is_edited and visit.origin.scenario.steps:
            text = _lesson_text(visit)
        else:
            text = _setup_text(visit)
        _warn_of_what_is_left_out(session, is_edited)
        if not deliver(downloads.toml(session.experiment.name, text, session.experiment.lab)):
            return
        session.teacher.data.note_saved()
        if typed is not None:
            drafts.note_saved(typed)

    is_applied = drafts.visit and typed == drafts.visit.origin.scenario.text
    if typed is None or is_applied:
        write()
    else:
        session.editor.apply(then=lambda: write(has_mistake=bool(drafts.error)))


def _warn_of_what_is_left_out(session: Session, is_edited: bool) -> None:
    """Say what a saved set-up cannot hold. A lesson that is in the editor is saved whole, so it loses nothing."""
    lesson, kept = session.teacher.lesson, session.experiment.kept
    if lesson and is_edited:
        return
    if lesson and kept:
        doubt(tr("The saved file holds the present set-up only, without the kept run or the lesson."))
    elif lesson:
        doubt(tr("The saved file holds the present set-up only, without the lesson."))
    elif kept:
        doubt(tr("The saved file holds the present set-up only, without the kept run."))


def _setup_text(visit: Visit) -> str:
    """Write the set-up into its own file. If that cannot be done, write a new file with the old one as comments."""
    found = visit.origin.scenario
    if found.steps or not found.text:
        return dumps(visit.setup)
    text = rewriting.rewritten(found, visit.setup)
    return text or dumps(visit.setup) + rewriting.commented_out("The file that this set-up came from:", found.text)


def _lesson_text(visit: Visit) -> str:
    """Write the whole lesson, with the changes in the step shown last. The view counts only while it is taught."""
    found, step = visit.origin
    setup = visit.setup if visit.lesson else visit.setup._replace(view=found.steps[step].setup.view)
    changes = changes_between(visit.written(), visit.setup)
    if not changes:
        return found.text
    is_revealed = bool(visit.lesson and visit.lesson.phase == ANSWER)
    if text := rewriting.rewritten(found, setup, step, is_revealed):
        doubt(tr("The lesson is saved, with the changed settings in step {number}.", number=step + 1))
        return text
    doubt(tr("The lesson is saved, with the changed settings as comments at its end."))
    return rewriting.with_changes_as_comments(found.text, changes, setup.system)


def _text_with_mistake(typed: str, visit: Visit | None) -> str:
    """Keep a text that cannot be read as it is, with the user's changes as comments at its end."""
    doubt(tr("The text is saved with its mistake. Any changed settings are comments at its end."))
    if not visit:
        return typed
    return rewriting.with_changes_as_comments(typed, changes_between(visit.written(), visit.setup), visit.setup.system)
