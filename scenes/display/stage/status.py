"""The words around the motion: the clock, the messages, the room's settings and the editor's state."""

import math

from physics.model import System
from physics.model.numerals import significant, spaced
from physics.translation import BETWEEN_NUMBERS, joined, numeral, tr, tr_context, translated
from physics.typed import Typed
from scenes.declare.palette import RAMP, rgb
from scenes.declare.text.wording import setting
from scenes.declare.timing import REAL_TIME, TIME_UNITS
from scenes.declare.view import BARS
from scenes.display.document import Document
from scenes.display.panel.tabs import open_panel
from scenes.display.stage.ending import expected_ending
from scenes.files.scenarios.settings import changed_from_file
from scenes.motion import MOST_MARKS
from scenes.session.experiment import Experiment
from scenes.session.links import link
from scenes.session.session import Session

# The other units of time are symbols, which have no plural.
SINGULARS = {"days": tr_context("after 1 or per", "day"), "years": tr_context("after 1 or per", "year")}
DERIVING = tr("Deriving…")


def singular(unit: str) -> str:
    """The name of one of `timing.TIME_UNITS`, as it follows "1" or "per"."""
    return SINGULARS.get(unit, unit)


def show_clock(page: Document, experiment: Experiment) -> None:
    """Show the simulated time, and the pace at which it passes."""
    clock, laps = experiment.playback.clock(experiment.view.speed)
    page.text("clock", numeral(clock) + spaced(experiment.playback.pace.unit))
    page.text("laps", tr("Time, lap {number}", number=laps + 1) if laps else tr("Time"))
    page.text("pace", _pace(experiment))


def show_time_marks(page: Document, experiment: Experiment) -> None:
    """Mark each event on the Time slider."""
    motion, furthest = experiment.motion, experiment.playback.furthest
    found = motion.event_times(0, furthest).items()
    marks = [(round(t / furthest, 3), motion.event_labels[name]) for name, times in found for t in times]
    page.tell("timeMarks", [[share, translated(label)] for share, label in marks[:MOST_MARKS]])


def _pace(experiment: Experiment) -> str:
    """A remark on how fast the motion is played, or nothing if that is as the speed control says."""
    held_to, pace, speed = experiment.playback.held_to, experiment.playback.pace, experiment.view.speed
    if (progress := experiment.playback.progress) is not None:
        goal = significant(experiment.playback.wanted / TIME_UNITS[pace.unit], 4)
        return tr("Going to {time}… {percent:.0f}\xa0%", time=goal + spaced(pace.unit), percent=100 * progress)
    if held_to is not None:
        if speed == math.inf:
            return tr("Running at {speed}×", speed=significant(held_to, 2))
        return tr("Slowed to {speed}×: the physics cannot keep up", speed=significant(held_to, 2))
    if pace == REAL_TIME or speed == math.inf:
        return ""
    amount = significant(pace.amount * speed, 3)
    unit = singular(pace.unit) if float(f"{pace.amount * speed:.3g}") == 1 else pace.unit
    return tr("Each second shows {time}", time=amount + spaced(unit))


def _expected_notices(session: Session) -> dict[str, str | bool]:
    """The notices for which the picture must leave room. The pace has a stand-in, so that Speed moves nothing."""
    experiment, step = session.experiment, session.teacher.step
    pace = experiment.playback.pace
    remark = tr("Each second shows {time}", time=significant(0.888, 3) + spaced(pace.unit))
    return {
        "pace": "" if pace == REAL_TIME else translated(remark),
        "ending": expected_ending(experiment.motion, session.teacher, session.limits),
        "pauses": bool(step and step.pause is not None),
    }


def show_settings(page: Document, session: Session) -> None:
    """Send the page the room's settings, the layout, and the latest message."""
    experiment, room = session.experiment, session.room
    page.tell("look", {"theme": room.theme, "textSize": room.text_size, "bare": room.bare})
    page.tell("ramp", [rgb(room.theme, name) for name in RAMP])
    page.tell("system", experiment.name)
    # The page arranges its stage afresh for another file, another step of a lesson, or another preset.
    lesson, origin = session.teacher.lesson, session.teacher.origins.get(experiment.family)
    opened = lesson or origin
    page.tell("setUp", [experiment.name, opened and opened.scenario.name, lesson and lesson.number])
    page.tell("preset", experiment.preset if session.limits.has_presets else None)
    page.tell("panel", open_panel(session))
    layout = "graph" if experiment.shows_lab else experiment.view.layout
    page.tell("layout", "derivation" if experiment.view.derivation else layout)
    page.tell("notices", _expected_notices(session))
    page.tell("showsLab", experiment.shows_lab)
    page.tell("card", room.card)
    page.tell("cited", {"names": room.cited, "count": room.citations})
    page.set("panel-theory", "className", "chosen" if session.teacher.formulas else "")
    page.tell("running", experiment.playback.running)
    if session.handout:
        page.tell("link", link(session.handout, experiment, session.teacher.visit))
        is_published_lab = experiment.lab is session.teacher.data.as_opened and session.handout.has_published(
            session.teacher.visit
        )
        page.tell("linkLacksLab", bool(experiment.lab) and not is_published_lab)
        page.tell("labIsUnsaved", session.teacher.data.is_unsaved)
    page.set("lab-figures", "hidden", not (session.draw_fit and experiment.lab and experiment.lab.fit))
    page.set("quitting-lab", "hidden", not session.teacher.data.is_unsaved)
    page.text("publish", tr("Publish this lesson") if session.teacher.lesson else tr("Publish this set-up"))
    page.set("blank", "hidden", not room.blank)
    page.set("bars", "hidden", BARS not in experiment.view.layers)
    page.text("message-text", session.error or session.notice)
    page.set("message", "className", "" if session.error else "doubt")
    page.set("message", "hidden", not (session.error or session.notice))


def show_waiting(page: Document, session: Session) -> None:
    """Say what is being read, beside a button that cancels it."""
    share = session.data_read
    text = DERIVING if share is None else tr("Reading the data… {percent:.0f}\xa0%", percent=100 * share)
    page.text("waiting-for", text)
    page.set("deriving", "hidden", not session.editor.busy and share is None)


def _overrides(system: System, hidden: frozenset[str]) -> str:
    """A sentence that lists the values which differ from those in the editor's text, or nothing if none does."""
    names = changed_from_file(system) if isinstance(system, Typed) else ()
    changed = [setting(system, name) for name in names if name not in hidden]
    return (
        tr("It runs with these changed values: {values}.", values=joined(BETWEEN_NUMBERS, changed)) if changed else ""
    )


def show_editor(page: Document, session: Session) -> None:
    """Send the page the editor's text, any mistake in it, and the drafts that have been set aside."""
    if session.handout:  # A published page has no editor, and the text may hold a hidden value.
        return
    drafts = session.editor.drafts
    page.tell("draft", drafts.text)
    page.tell("draftIsUnsaved", drafts.is_unsaved)
    page.tell("mark", drafts.mark)
    page.text("editor-error", drafts.error)
    overrides = _overrides(drafts.visit.setup.system, session.limits.hidden) if drafts.visit else ""
    page.text("editor-values", "" if drafts.error else overrides)
    count = len(drafts.set_aside)
    page.tell(
        "setAside", [f"{count - index}. {translated(draft.title)}" for index, draft in enumerate(drafts.set_aside)]
    )
    page.set("bring-back", "hidden", not count)
    page.set("quitting-unsaved", "hidden", not drafts.unsaved)
