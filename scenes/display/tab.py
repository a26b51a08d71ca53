"""One browser tab, which receives messages and returns frames.

It knows nothing of how they are carried. Drawing a frame does not change the session.
"""

import json
from typing import TYPE_CHECKING, Any

from physics.translation import using
from scenes.declare.view import BARS
from scenes.display.adapter import Space
from scenes.display.commands import Commands
from scenes.display.document import Document
from scenes.display.language import follow_browser, show_language
from scenes.display.narration.announcer import Announcer
from scenes.display.outbox import Outbox
from scenes.display.panel import controls
from scenes.display.panel.form import Action, Form
from scenes.display.panel.offer import Offer, offer_of, show_limits
from scenes.display.stage import status
from scenes.display.stage.derivation import show_derivation
from scenes.display.stage.ending import show_ending
from scenes.display.stage.feeds import Feeds
from scenes.display.stage.findings import show_findings
from scenes.display.stage.graphs import Pane
from scenes.display.stage.lesson_text import LessonText
from scenes.display.stage.picture import Picture
from scenes.display.system_parts import SystemParts
from scenes.display.upload import MAX_UPLOAD
from scenes.session.session import Session

if TYPE_CHECKING:
    from scenes.display.homework.display import HomeworkDisplay
    from scenes.display.lab.display import LabDisplay
    from scenes.display.narration.narrator import Narrator
    from scenes.display.tools.display import ToolsDisplay

READOUTS_EVERY = 0.08  # s; faster digits cannot be read
MAX_EVENTS = 200  # the most that one message may hold
# Any action clears the message on the screen, apart from these commands.
QUIET_COMMANDS = "camera", "card", "release", "draft", "answer-pause", "answer-stored", "language", "narrate"
# These leave a message that has only just appeared, since the user cannot have read it yet.
CLICKER_COMMANDS = "run", "click"


class Tab:
    """Keeps one browser tab's page up to date with the session, and passes that tab's events to the session."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.space = Space()
        self.page = Document()
        self._outbox = Outbox(self.page)
        self._commands = Commands(session, self.page, self._outbox)
        self._announcer = Announcer(self.page)
        self._narrator: Narrator | None = None
        with using(session.room.language):
            self._build()

    def _build(self) -> None:
        """Build the parts that all systems share. Each system's own parts are built when it is first shown."""
        session = self.session
        self._feeds = Feeds(self.page)
        self._shared, self._timeline = Form(self.page), Form(self.page)
        self._homework: HomeworkDisplay | None = None
        self._systems: dict[Offer, SystemParts] = {}  # a sheet has parts for each set of things that it allows
        self._built_for = self._menu_contents()
        self._version, self._t = -1, -1.0  # the session's version and time in the last frame
        self._readouts_at = 0.0  # the wall time (s) when the readouts are next due
        self.page.tell("maxUpload", MAX_UPLOAD)
        show_language(self.page, session.room)
        with self.space:
            self._lesson = LessonText(self.page)
            controls.add_shared(self._shared, session)
            controls.add_timeline(self._timeline, session.experiment)
            self._picture = Picture(self.space, self.page, self._feeds)
            self._panes = [Pane(self.page, self._feeds, number) for number in (0, 1)]
            self._tools: ToolsDisplay | None = None
            self._lab: LabDisplay | None = None
            if session.has_lab:
                from scenes.display.lab import display

                self._lab = display.LabDisplay(self.page, session)

    def _measuring_tools(self) -> "ToolsDisplay":
        """The stopwatch, the ruler and the cursor, which are built when one is first used."""
        if not self._tools:
            from scenes.display.tools.display import ToolsDisplay

            self._tools = ToolsDisplay(self.page, self.session, self._panes)
        return self._tools

    def _narration(self) -> "Narrator":
        """The descriptions and the sound, which are loaded when one is first asked for."""
        if not self._narrator:
            from scenes.display.narration.narrator import Narrator

            self._narrator = Narrator(self.page, self.session, self._announcer)
        return self._narrator

    def _menu_contents(self) -> object:
        """What the menus depend on: the language, the typed system, a published page's items, and any data."""
        session, experiment, handout = self.session, self.session.experiment, self.session.handout
        recording = experiment.lab and experiment.lab.recording
        has_tab = session.limits.has_panel("lab")
        lab = session.has_lab and (experiment.kind, recording, session.bench.reader.question, has_tab)
        return session.room.language, experiment.typed, handout and len(handout.items), lab

    # Frames out

    @property
    def stale(self) -> bool:
        """Whether the next frame would hold anything new."""
        session = self.session
        changed = (self._version, self._t) != (session.version, session.experiment.playback.t)
        return changed or session.moving or self._feeds.unfinished or bool(self._outbox)

    def next_frame(self, now: float) -> str:
        """Advance the session to this wall time (s), and return the frame as JSON. This is what a host calls."""
        if self._outbox.publishing and self._outbox.publishing.done:
            self.session.attempt(self._outbox.take_published, quiet=True)
        if self._outbox.drawing and self._outbox.drawing.done:
            self.session.attempt(self._outbox.take_drawn, quiet=True)
        self.session.advance(now)
        return json.dumps(self.frame(now), allow_nan=False, separators=(",", ":"))

    def frame(self, now: float) -> dict[str, Any]:
        """All that has changed since the last frame. An error in drawing it pauses the session.

        The wall time `now` (s) only decides whether the readouts are due.
        """
        with using(self.session.room.language):
            return self._frame(now)

    def _frame(self, now: float) -> dict[str, Any]:
        session, experiment = self.session, self.session.experiment
        if self._built_for != self._menu_contents():
            # VPython cannot free single objects, so everything is built afresh.
            self.space = Space(after=self.space)
            self.page.restart()
            self._build()
        running = experiment.playback.running
        with_numbers = now >= self._readouts_at or self._version != session.version or not running
        if with_numbers:
            self._readouts_at = now + READOUTS_EVERY
        with self.space:
            offer = offer_of(session)
            if offer not in self._systems:
                self._systems[offer] = SystemParts(self.page, session, offer)
            parts = self._systems[offer]
            try:
                self._feeds.begin()
                if self._version != session.version:
                    parts.arrange()
                self._outbox.send()
                if not experiment.failure:
                    self._draw(parts, with_numbers)
                if with_numbers:
                    self._announcer.update(experiment, now)
                if self._narrator:
                    present = None if experiment.failure else self._feeds.now(experiment.motion, experiment.playback.t)
                    self._narrator.update(self._panes, present, parts.readouts.texts)
            except Exception as error:  # whatever it is, it must not end the lecture
                session.fail(error)
            if self._version != session.version:
                self._show_settings(parts)
            status.show_waiting(self.page, session)
            self.page.tell("camera", experiment.view.camera)
        self._version, self._t = session.version, experiment.playback.t
        return {**self.page.changes(), "vpython": self.space.changes()}

    def _draw(self, parts: SystemParts, with_numbers: bool) -> None:
        """Draw the present moment. The readouts and other text are updated only `with_numbers`."""
        experiment, room = self.session.experiment, self.session.room
        playback, motion, limits = experiment.playback, experiment.motion, self.session.limits
        self._picture.send_trails(experiment)
        panes = [] if experiment.shows_lab else self._panes[: experiment.view.panes]
        for pane in panes:
            pane.draw(experiment, limits, room.theme, self._lab.graphs.on_plot if self._lab else None)
        if self._lab:
            self._lab.draw(self._panes, with_numbers)
        now = self._feeds.now(motion, playback.t)
        self._picture.follow_data(experiment, self.session.bench if experiment.lab else None)
        self._picture.draw(experiment, now, room.theme, self.session.teacher.asking, limits)
        if BARS in experiment.view.layers:
            parts.bars.update(motion, now, with_numbers)
        if experiment.view.tools or self._tools:
            self._measuring_tools().draw(now, with_numbers)
        self.page.tell("t", playback.t)
        if with_numbers:
            status.show_clock(self.page, experiment)
            show_findings(self.page, experiment, limits)
            show_ending(self.page, motion, playback.t, self.session.teacher, limits)
            self._lesson.show_pause(self.session.teacher, motion.has_ended_by(playback.t))
            parts.readouts.update(motion, now)
            shown = {*parts.readouts.shown, *experiment.view.plots[: len(panes)], *experiment.view.layers}
            self.page.text("remark", experiment.scene.remark(motion.system, now, shown))
            self._timeline.refresh()
            status.show_time_marks(self.page, experiment)
            if room.panel == "theory":
                parts.blackboard.update(motion, room.all_digits, self._lab.predictions() if self._lab else {})

    def _show_settings(self, shown: SystemParts) -> None:
        """Update all that depends on the settings and not on the time."""
        for parts in self._systems.values():
            for container in parts.containers:
                self.page.set(container, "hidden", parts is not shown)
        self._shared.refresh()
        shown.form.refresh()
        if self._lab:
            self._lab.form.refresh()
        status.show_settings(self.page, self.session)
        status.show_editor(self.page, self.session)
        show_limits(self.page, self.session)
        show_derivation(self.page, self.session)
        self._lesson.show(self.session.teacher, self.session.homework if self.session.has_homework else None)
        self._show_homework()

    def _show_homework(self) -> None:
        """Show the student's answers. Their controls are built when a lesson first takes any."""
        if self.session.has_homework and not self._homework:
            from scenes.display.homework.display import HomeworkDisplay

            self._homework = HomeworkDisplay(self.page, self.session)
        if self._homework:
            self._homework.show()

    # Messages in

    def receive(self, events: object) -> None:
        """Act on a list of events. Anything that our own page would not send is ignored.

        Each event is a pair: a widget's VPython index or a command's name, and then a value.
        """
        if not isinstance(events, list):
            return
        for event in events[:MAX_EVENTS]:
            try:
                what, value = event
                if isinstance(what, int):
                    action = self._widget_action(what, value)
                elif what == "browser-languages":
                    follow_browser(self.session, value)
                    continue
                elif what == "narrate":
                    action = self._narration().action(value)
                elif what == "reduce-motion":
                    self.session.reduce_motion()
                    continue
                elif what == "measure":
                    action = self._measuring_tools().action(*value)
                elif isinstance(what, str) and what.startswith("answer-"):
                    action = self._homework.action(what, value) if self._homework else None
                else:
                    action = self._commands.action(what, value)
            except (TypeError, ValueError, LookupError, ArithmeticError):
                continue
            if action:
                quiet = what in QUIET_COMMANDS or (what in CLICKER_COMMANDS and self.session.just_said)
                # The many events of one drag make a single step for Undo.
                continuous = what == "drag" or any(what in form.sliders for form in self._forms())
                with using(self.session.room.language):
                    self.session.attempt(action, quiet, gesture=(id(self), what) if continuous else None)

    def _forms(self) -> list[Form]:
        """The forms whose events count. A late event for a system that is no longer shown is ignored."""
        own = self._systems.get(offer_of(self.session))
        lab = self._lab if self._built_for == self._menu_contents() else None
        return [self._shared, self._timeline, *(part.form for part in (own, lab, self._homework) if part)]

    def _widget_action(self, index: int, value: object) -> Action | None:
        return next((form.handlers[index](value) for form in self._forms() if index in form.handlers), None)
