"""The one Save. It writes the user's own text, where there is one, with the settings that are on the screen."""

from collections.abc import Callable

from physics.model.doubts import doubt
from scenes.files.scenarios import rewriting
from scenes.files.scenarios.saving import dumps
from scenes.files.scenarios.settings import changes_between
from scenes.session import downloads
from scenes.session.downloads import Download
from scenes.session.session import Session
from scenes.session.teaching.lesson import ANSWER, Visit


def save(session: Session, deliver: Callable[[Download], bool]) -> None:
    """Text that has been typed since the last Apply is applied first. `deliver` says whether it took the file."""
    drafts, visit = session.editor.drafts, session.teacher.visit
    is_edited = not session.handout and (drafts.belongs_to(visit) or session.room.panel == "edit")
    typed = drafts.text if is_edited else None

    def write(has_mistake: bool = False) -> None:
        visit = session.teacher.visit
        if has_mistake:
            text = _with_mistake(typed or "", drafts.visit)
        elif is_edited and visit.origin.scenario.steps:
            text = _lesson(visit)
        else:
            text = _setup(visit)
        has_lesson_out = visit.lesson and not is_edited
        unsaved = {
            "the kept run": session.experiment.kept and not (visit.lesson and is_edited),
            "the lesson": has_lesson_out,
        }
        if left_out := " or ".join(name for name, present in unsaved.items() if present):
            doubt(f"The saved file holds the present set-up only, without {left_out}.")
        if deliver(downloads.toml(session.experiment.name, text)) and typed is not None:
            drafts.note_saved(typed)

    if typed is None or (drafts.visit and typed == drafts.visit.origin.scenario.text):
        write()
    else:
        session.editor.apply(then=lambda: write(has_mistake=bool(drafts.error)))


def _setup(visit: Visit) -> str:
    found = visit.origin.scenario
    if found.steps or not found.text:
        return dumps(visit.setup)
    text = rewriting.rewritten(found, visit.setup)
    return text or dumps(visit.setup) + rewriting.commented_out("The file that this set-up came from:", found.text)


def _lesson(visit: Visit) -> str:
    """The whole lesson, with the changes in the step that was shown last. The view counts only while it is taught."""
    (found, step), written = visit.origin, visit.written()
    setup = visit.setup if visit.lesson else visit.setup._replace(view=found.steps[step].setup.view)
    if not (changes := changes_between(written, visit.setup)):
        return found.text
    if text := rewriting.rewritten(found, setup, step, is_revealed=bool(visit.lesson and visit.lesson.phase == ANSWER)):
        doubt(f"The lesson is saved, with the changed settings in step {step + 1}.")
        return text
    doubt("The lesson is saved, with the changed settings as comments at its end.")
    return rewriting.with_changes_as_comments(found.text, changes, setup.system)


def _with_mistake(typed: str, visit: Visit | None) -> str:
    doubt("The text is saved with its mistake. Any changed settings are comments at its end.")
    if not visit:
        return typed
    return rewriting.with_changes_as_comments(typed, changes_between(visit.written(), visit.setup), visit.setup.system)
