"""One browser tab: messages in, frames out. It knows nothing of what carries them, and drawing changes nothing."""

import json
from typing import Any

from physics.model import System
from scenes.declare.view import BARS
from scenes.display.adapter import Space
from scenes.display.commands import Commands
from scenes.display.document import Document
from scenes.display.outbox import Outbox
from scenes.display.panel import controls
from scenes.display.panel.form import Action, Form
from scenes.display.stage import status
from scenes.display.stage.derivation import show_derivation
from scenes.display.stage.feeds import Feeds
from scenes.display.stage.findings import show_findings
from scenes.display.stage.graphs import Pane
from scenes.display.stage.lesson_text import LessonText
from scenes.display.stage.picture import Picture
from scenes.display.system_parts import SystemParts
from scenes.session.session import Session

READOUTS_EVERY = 0.08  # s; faster digits cannot be read
MAX_EVENTS = 200  # in one message
QUIET = "camera", "card", "release", "draft"  # commands that leave a message standing
CLICKER = "run", "click"  # and those that leave a new one, since they may have come with what caused it


class Tab:
    def __init__(self, session: Session) -> None:
        self.session, self.space, self.page = session, Space(), Document()
        self._outbox = Outbox(self.page)
        self._commands = Commands(session, self.page, self._outbox)
        self._build()

    def _build(self) -> None:
        session, self._feeds = self.session, Feeds(self.page)
        self._shared, self._timeline = Form(self.page), Form(self.page)
        self._systems: dict[type[System], SystemParts] = {}
        self._built_for = self._offered()
        self._version, self._t = -1, -1.0  # the session's, as last shown
        self._readouts_at = 0.0
        with self.space:
            self._lesson = LessonText(self.page)
            controls.shared(self._shared, session)
            controls.timeline(self._timeline, session.experiment)
            self._picture = Picture(self.space, self.page, self._feeds)
            self._panes = [Pane(self.page, self._feeds, number) for number in (0, 1)]

    def _offered(self) -> object:
        """What the menus are made from."""
        handout = self.session.handout
        return self.session.experiment.typed, handout and len(handout.items)

    # Frames out

    @property
    def stale(self) -> bool:
        """Whether a frame would say anything new."""
        session = self.session
        changed = (self._version, self._t) != (session.version, session.experiment.playback.t)
        return changed or session.moving or self._feeds.unfinished or bool(self._outbox)

    def next_frame(self, now: float) -> str:
        """For a host: bring the session up to this wall time (s), and give the frame as JSON."""
        if self._outbox.publishing and self._outbox.publishing.done:
            self.session.attempt(self._outbox.take_published, quiet=True)
        self.session.advance(now)
        return json.dumps(self.frame(now), allow_nan=False, separators=(",", ":"))

    def frame(self, now: float) -> dict[str, Any]:
        """What has changed since the last. `now` (s) only paces the readouts. An error pauses the session."""
        session, experiment = self.session, self.session.experiment
        if self._built_for != self._offered():  # VPython frees nothing, so the old objects go with all the rest
            self.space = Space(after=self.space)
            self.page.restart()
            self._build()
        running = experiment.playback.running
        with_numbers = now >= self._readouts_at or self._version != session.version or not running
        if with_numbers:
            self._readouts_at = now + READOUTS_EVERY
        with self.space:
            if experiment.kind not in self._systems:
                self._systems[experiment.kind] = SystemParts(self.page, session)
            try:
                self._feeds.begin()
                if self._version != session.version:
                    self._systems[experiment.kind].arrange()
                self._outbox.send()
                if not experiment.failure:
                    self._draw(with_numbers)
            except Exception as error:  # whatever it is, it must not end the lecture
                session.fail(error)
            if self._version != session.version:
                self._show_settings()
            self.page.tell("camera", experiment.view.camera)
        self._version, self._t = session.version, experiment.playback.t
        return {**self.page.changes(), "vpython": self.space.changes()}

    def _draw(self, with_numbers: bool) -> None:
        experiment, room = self.session.experiment, self.session.room
        playback, motion, parts = experiment.playback, experiment.motion, self._systems[experiment.kind]
        self._picture.send_trails(experiment)
        panes = self._panes[: experiment.view.panes]
        for pane in panes:
            pane.draw(experiment, room.theme)
        now = self._feeds.now(motion, playback.t)
        self._picture.draw(experiment, now, room.theme, self.session.teacher.asking)
        if BARS in experiment.view.layers:
            parts.bars.update(motion, now, with_numbers)
        self.page.tell("t", playback.t)
        if with_numbers:
            status.show_clock(self.page, experiment)
            show_findings(self.page, experiment)
            self._lesson.show_pause(self.session.teacher)
            parts.readouts.update(motion, now)
            self._timeline.refresh()
            if room.panel == "theory":
                parts.blackboard.update(motion, room.all_digits)

    def _show_settings(self) -> None:
        shown = self._systems[self.session.experiment.kind]
        for parts in self._systems.values():
            for box in parts.boxes:
                self.page.set(box, "hidden", parts is not shown)
        self._shared.refresh()
        shown.form.refresh()
        status.show_settings(self.page, self.session)
        status.show_editor(self.page, self.session.editor)
        show_derivation(self.page, self.session)
        self._lesson.show(self.session.teacher)

    # Messages in

    def receive(self, events: object) -> None:
        """Act on a list of [what, value] pairs. Anything that our own page would not send is ignored."""
        for event in events[:MAX_EVENTS] if isinstance(events, list) else ():
            try:
                what, value = event
                action = self._widget(what, value) if isinstance(what, int) else self._commands.action(what, value)
            except (TypeError, ValueError, LookupError, ArithmeticError):
                continue
            if action:
                quiet = what in QUIET or (what in CLICKER and self.session.just_said)
                continuous = what == "drag" or any(what in form.sliders for form in self._forms())
                self.session.attempt(action, quiet, gesture=(id(self), what) if continuous else None)

    def _forms(self) -> list[Form]:
        """Another system's widgets are left out: another tab has just left it."""
        own = self._systems.get(self.session.experiment.kind)
        return [self._shared, self._timeline, *([own.form] if own else [])]

    def _widget(self, index: int, value: object) -> Action | None:
        return next((form.handlers[index](value) for form in self._forms() if index in form.handlers), None)
