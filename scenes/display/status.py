"""The words around the motion: the clock, messages, the lesson's text, and the room's settings."""

import math

from scenes.declare.timing import REAL_TIME
from scenes.declare.view import BARS
from scenes.declare.wording import significant
from scenes.display.controls import open_panel
from scenes.display.document import Document
from scenes.session.experiment import Experiment
from scenes.session.lesson import ANSWER
from scenes.session.session import Session


def show_clock(page: Document, experiment: Experiment) -> None:
    clock, laps = experiment.playback.clock(experiment.view.speed)
    page.text("clock", f"{clock}\xa0{experiment.playback.pace.unit}")
    page.text("laps", f"Time, lap {laps + 1}" if laps else "Time")
    page.text("pace", _pace(experiment))


def _pace(experiment: Experiment) -> str:
    held_to, pace, speed = experiment.playback.held_to, experiment.playback.pace, experiment.view.speed
    if held_to is not None:
        reached = f"{significant(held_to, 2)}×"
        return f"Running at {reached}" if speed == math.inf else f"Slowed to {reached}: the physics cannot keep up"
    if pace == REAL_TIME or speed == math.inf:
        return ""
    amount = significant(pace.amount * speed, 3)
    unit = pace.unit.removesuffix("s") if amount == "1" and pace.unit in ("days", "years") else pace.unit
    return f"Each second shows {amount}\xa0{unit}"


def show_settings(page: Document, session: Session) -> None:
    experiment, room = session.experiment, session.room
    page.tell("look", {"theme": room.theme, "textSize": room.text_size, "bare": room.bare})
    page.tell("system", experiment.name)
    page.tell("panel", open_panel(session))
    page.tell("card", room.card)
    page.tell("running", experiment.playback.running)
    page.set("blank", "hidden", not room.blank)
    page.set("bars", "hidden", BARS not in experiment.view.layers)
    page.text("message-text", session.error or session.notice)
    page.set("message", "className", "" if session.error else "doubt")
    page.set("message", "hidden", not (session.error or session.notice))
    _show_lesson(page, session)


def _show_lesson(page: Document, session: Session) -> None:
    lesson = session.teacher.lesson
    answered = lesson is not None and lesson.phase == ANSWER
    page.set("lesson", "hidden", not lesson)
    page.set("presets", "hidden", bool(lesson) and not answered)  # a preset's name gives the answer away
    page.tell("cited", lesson.step.cited if lesson and answered else ())
    page.tell("steps", [(step.question, step.answer) for step in lesson.steps] if lesson else [])
    if lesson:
        page.set("lesson-changed", "hidden", session.experiment.system == lesson.step.setup.system)
        page.text("lesson-place", f"{lesson.number + 1} of {len(lesson.steps)}")
        page.set("lesson-place", "title", lesson.title)
        page.text("question", lesson.step.question)
        page.text("answer", lesson.step.answer if answered else "")
