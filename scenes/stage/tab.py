"""One browser tab: turns its messages into actions, and the session into its frames."""

import base64
import math
from collections.abc import Callable
from typing import Any

from physics.doubts import doubt
from physics.theory import formulas
from scenes import scenario
from scenes.scenario import CAMERA_NUMBERS
from scenes.stage import controls
from scenes.stage.adapter import Space
from scenes.stage.blackboard import Blackboard
from scenes.stage.document import Page
from scenes.stage.feeds import Feeds
from scenes.stage.form import Action, Form
from scenes.stage.graphs import Pane
from scenes.stage.lesson import ANSWER
from scenes.stage.pen import from_view
from scenes.stage.readouts import EnergyBars, Readouts
from scenes.stage.scene import BARS, Camera
from scenes.stage.session import Session
from scenes.stage.view import View3D
from scenes.wording import figures

READOUTS_EVERY = 0.08  # s; faster digits cannot be read
MAX_EVENTS = 200  # in one message


class SystemParts:
    """What a tab builds the first time that it shows a system."""

    def __init__(self, page: Page, session: Session) -> None:
        self.form = Form(page)
        built = controls.SystemControls(self.form, session)
        self.readouts = Readouts(page, built.box("readouts"), type(session.scene))
        self.blackboard = Blackboard(page, built.box("formulas"), session.system)
        self.boxes = built.boxes


class Tab:
    def __init__(self, session: Session) -> None:
        self.session, self.space, self.page = session, Space(), Page()
        self._feeds = Feeds(self.page)
        self._shared, self._clock = Form(self.page), Form(self.page)
        self._systems: dict[str, SystemParts] = {}
        self._shown = (-1, -1.0)  # the session's version and time
        self._last = self._readouts_at = 0.0
        self._interval = 1 / 60  # s between this tab's frames
        with self.space:
            controls.shared(self._shared, session)
            controls.clock(self._clock, session)
            self._view, self._bars = View3D(self.space, self.page, self._feeds), EnergyBars(self.page)
            self._panes = [Pane(self.page, self._feeds, number) for number in (0, 1)]

    @property
    def stale(self) -> bool:
        session = self.session
        return session.moving or self._shown != (session.version, session.playback.t) or self._feeds.unfinished

    def frame(self, now: float) -> dict[str, Any]:
        """What has changed by this wall time (s). An error pauses the session, and the frame still goes out."""
        session = self.session
        slow = now >= self._readouts_at or self._shown[0] != session.version or not session.playback.running
        if slow:
            self._readouts_at = now + READOUTS_EVERY
        if session.playback.running and now - self._last < 0.5:
            self._interval += 0.2 * (now - self._last - self._interval)
        self._last = now
        with self.space:
            if session.name not in self._systems:
                self._systems[session.name] = SystemParts(self.page, session)
            try:
                session.advance(now)
                self._feeds.begin()
                if not session.broken:
                    self._draw(slow)
            except Exception as error:  # whatever it is, it must not end the lecture
                session.fail(error)
            if self._shown[0] != session.version:
                self._show_settings()
            self.page.tell("camera", session.view.camera)
        self._shown = session.version, session.playback.t
        return {**self.page.changes(), "vpython": self.space.changes()}

    def _draw(self, slow: bool) -> None:
        session, page, parts = self.session, self.page, self._systems[self.session.name]
        playback, scene, speed = session.playback, session.scene, session.view.speed
        self._view.send_trails(session)
        for pane in self._panes:
            pane.draw(session)
        now = self._feeds.now(scene, playback.t)
        self._view.draw(session, now, self._interval * (playback.held_to or min(speed, 100)) * playback.running)
        for pane in self._panes:
            pane.draw_well(session, now)
        if BARS in session.view.layers:
            self._bars.update(scene, now, slow)
        page.tell("t", playback.t)
        if not slow:
            return
        clock, laps = playback.clock(speed)
        page.text("clock", f"{clock}\xa0s")
        page.text("laps", f"Time, lap {laps + 1}" if laps else "Time")
        page.text("pace", _pace(playback.held_to, speed))
        parts.readouts.update(scene, now)
        self._clock.refresh()
        if session.panel == "theory":
            parts.blackboard.update(scene)

    def _show_settings(self) -> None:
        session, page, lesson = self.session, self.page, self.session.lesson
        for name, parts in self._systems.items():
            for box in parts.boxes:
                page.set(box, "hidden", name != session.name)
        self._shared.refresh()
        self._systems[session.name].form.refresh()
        page.tell("look", {"theme": session.theme, "textSize": session.text_size, "bare": session.bare})
        page.tell("system", session.name)
        page.tell("panel", session.panel)
        page.tell("card", session.card)
        page.tell("running", session.playback.running)
        page.set("bars", "hidden", BARS not in session.view.layers)
        page.text("message-text", session.message or session.notice)
        page.set("message", "className", "" if session.message else "doubt")
        page.set("message", "hidden", not (session.message or session.notice))
        page.set("blank", "hidden", not session.blank)
        page.set("lesson", "hidden", not lesson)
        page.tell("cited", lesson.step.cited if lesson and lesson.phase == ANSWER else ())
        page.tell("steps", [(step.question, step.answer) for step in lesson.steps] if lesson else [])
        page.set("presets", "hidden", bool(lesson and lesson.phase != ANSWER))  # a preset's name gives the answer away
        if lesson:
            page.set("lesson-changed", "hidden", session.system == lesson.step.setup.system)
            page.text("lesson-place", f"{lesson.number + 1} of {len(lesson.steps)}")
            page.set("lesson-place", "title", lesson.title)
            page.text("question", lesson.step.question)
            page.text("answer", lesson.step.answer if lesson.phase == ANSWER else "")

    def receive(self, events: object) -> None:
        """Act on a list of [what, value] pairs. Anything that our own page would not send is ignored."""
        for event in events[:MAX_EVENTS] if isinstance(events, list) else ():
            try:
                what, value = event
                action = self._widget(what, value) if isinstance(what, int) else self._command(what, value)
            except (TypeError, ValueError, LookupError, ArithmeticError):
                continue
            if action:
                gesture = (
                    (self, what) if what == "drag" or any(what in form.sliders for form in self._forms()) else None
                )
                self.session.attempt(action, what in ("camera", "card", "release"), gesture)

    def _forms(self) -> list[Form]:
        own = [parts.form for name, parts in self._systems.items() if name == self.session.name]
        return [self._shared, self._clock, *own]

    def _widget(self, index: int, value: object) -> Action | None:
        for form in self._forms():
            if index in form.handlers:
                return form.handlers[index](value)
        return None  # it belongs to a system that another tab has just left

    def _command(self, name: str, value: Any) -> Action | None:
        """What keys, the gamepad and the pointer ask for."""
        session = self.session
        direction = -1 if value == -1 else 1
        if name == "camera":
            camera = Camera(
                *(float(CAMERA_NUMBERS[key].checked(key, x)) for key, x in zip(Camera._fields, value, strict=True))
            )
            self.page.heard("camera", camera)
            return lambda: session.look(camera=camera)
        if name == "drag":
            eye, ray = map(from_view, value)
            valid = math.isfinite(eye.sum()) and abs(math.hypot(*ray) - 1) < 1e-3 and not session.playback.running
            return (lambda: session.drag(eye, ray)) if valid else None
        if name == "open":
            title, data = str(value[0])[:80], base64.b64decode(value[1])
            return lambda: session.open(scenario.loads(data, title))
        if name == "card":
            return (lambda: setattr(session, "card", value)) if value in formulas(session.system) else None
        if name == "view":
            return (lambda: controls.point_camera(session, value)) if value in session.scene.cameras() else None
        simple: dict[str, Callable[[], object]] = {
            "run": session.toggle,
            "reset": session.reset,
            "keep": session.keep,
            "undo": session.undo,
            "release": session.history.end_gesture,
            "saving": session.note_saving,
            "no-video": lambda: doubt("This browser cannot record video. Chrome, Edge and Firefox can."),
            "empty-video": lambda: doubt("The video was too short to hold a picture, so nothing was saved."),
            "blank": lambda: setattr(session, "blank", not session.blank),
            "step": lambda: session.step(direction),
            "speed": lambda: session.next_speed(direction),
            "real-time": lambda: session.look(speed=1.0),
            "preset": lambda: session.next_preset(direction),
            "click": lambda: session.click(direction),
            "theme": lambda: setattr(session, "theme", "light" if session.theme == "dark" else "dark"),
            "bare": lambda: setattr(session, "bare", not session.bare),
            "dismiss": lambda: setattr(session, "message", ""),
            "quit": lambda: setattr(session, "ended", True),
        }
        return simple[name]


def _pace(held_to: float | None, speed: float) -> str:
    if held_to is None:
        return ""
    reached = f"{figures(held_to, 2)}×"
    return f"Running at {reached}" if speed == math.inf else f"Slowed to {reached}: the physics cannot keep up"
