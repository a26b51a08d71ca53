"""The one door to the shared state. Actions and time come in through it, so that nothing can end a lecture."""

import math
import time
from collections.abc import Callable, Hashable, Sequence

from physics.model.doubts import collected
from physics.model.outcome import Status, Stopped, is_mistake_in_equations
from scenes.files.scenarios.items import Item
from scenes.files.scenarios.scenario import Scenario
from scenes.session import links
from scenes.session.editing.editor import Editor
from scenes.session.experiment import Experiment
from scenes.session.handout import Handout
from scenes.session.history import History
from scenes.session.origin import Origin
from scenes.session.room import Room
from scenes.session.teaching.board import Board
from scenes.session.teaching.lesson import Lesson, Teacher
from scenes.session.tour import Tour

MAX_NOTICES = 4
READING_TIME = 5.0  # s


class Session:
    def __init__(self, found: Scenario, tour: bool = False, handout: Handout | None = None) -> None:
        self.handout = handout  # only a published page has one
        self.publish: Callable[[Sequence[Item]], str] | None = None  # from items to a page's HTML; a command gives it
        self.experiment, self.room = Experiment(found.setup), Room()
        self.teacher = Teacher(self.experiment, self.room)
        self.history = History(self.experiment, self.teacher)
        if found.steps:
            self.teacher.enter(Lesson(found))
        else:
            self.teacher.origins[self.experiment.kind] = Origin(found)
        self.editor, self.board = Editor(self.experiment, self.teacher, self.room), Board()
        self._tour = Tour(self.experiment, self._clear_up) if tour else None
        self.refusal = self.notice = ""  # why the last action was refused, and doubts about one that was not
        self._said_at = -math.inf
        self.ended = False
        self.version = 0  # rises with every change but the passing of time

    @property
    def error(self) -> str:
        return self.refusal or self.experiment.failure

    @property
    def just_said(self) -> bool:
        """Whether a message has come too recently to have been read."""
        return time.perf_counter() - self._said_at < READING_TIME

    @property
    def moving(self) -> bool:
        """Whether the next frame may differ though nobody does anything."""
        playback = self.experiment.playback
        working = bool(self._tour) or self.editor.busy or self.board.busy or self.experiment.studies.busy
        return working or playback.goal is not None or (playback.running and not self.room.blank)

    def attempt(self, action: Callable[[], object], quiet: bool = False, gesture: Hashable = None) -> None:
        """Do what a user asked, or say why not. A quiet action, like turning the view, leaves a message standing."""
        self.version += 1
        if self._tour:
            self._tour.wait()
        if not quiet:
            self.refusal = self.notice = ""
        before, undoable = self.history.now(), action != self.history.undo and not self.experiment.failure
        try:
            with collected() as doubts:
                action()
                self._note_file()
            self.warn(doubts)
        except ValueError as error:
            if is_mistake_in_equations(error):
                self.fail(error)
            else:
                self.refuse(error)
        except Exception as error:
            self.fail(error)
        if undoable:
            self.history.record(before, gesture)

    def _note_file(self) -> None:
        """Tell those who keep a file as it was left what is shown now."""
        self.editor.follow()
        if self.handout:
            self.handout.note(self.teacher.visit)

    def advance(self, now: float) -> None:
        """Bring everything up to this wall time (s). Only a host calls it."""
        if self.editor.ready:
            self.attempt(self.editor.finish)
        try:
            self.version += self.board.follow(self.experiment.typed if self.experiment.view.derivation else None)
            if self._tour and self._tour.advance(now):
                self.version += 1
            if self.room.blank:
                self.experiment.playback.rest()
            was = self._activity()
            if stop := self.experiment.advance(now, self.teacher.pause):
                self._tell_of_stop(stop)
            self.version += was != self._activity()
        except Exception as error:
            self.fail(error)

    def _tell_of_stop(self, stop: Stopped) -> None:
        if stop.status == Status.ENDED:
            self.warn([f"The motion ends at t = {stop.t:.6g} s, when {stop.cause}."])
        else:
            self.refuse(ValueError(f"The motion stops at t = {stop.t:.6g} s, since {stop.cause}."))

    def _activity(self) -> tuple[bool, bool]:
        return self.experiment.playback.running, self.experiment.studies.busy

    def follow(self, fragment: str) -> None:
        """Show what a published page's link holds. An empty one is the page as it opens."""
        if self.handout:
            links.follow(fragment, self.handout, self.experiment, self.teacher)
            self.editor.cancel()

    def warn(self, doubts: Sequence[str]) -> None:
        if len(doubts) > MAX_NOTICES + 1:
            doubts = [*doubts[:MAX_NOTICES], f"There are {len(doubts) - MAX_NOTICES} more warnings."]
        if doubts:
            self.notice, self._said_at = "\n".join(doubts), time.perf_counter()

    def refuse(self, error: ValueError) -> None:
        self.refusal, self._said_at = str(error), time.perf_counter()
        self.version += 1

    def fail(self, error: Exception) -> None:
        if not isinstance(error, ValueError) or is_mistake_in_equations(error):
            import logging  # it would slow a published page's start

            logging.getLogger(__name__).error("Precess has paused after this error:", exc_info=error)
        cause = f"there is nothing named {error}" if isinstance(error, KeyError) else str(error) or type(error).__name__
        self.experiment.fail(f"Paused after an error: {cause}. Press Reset to go on.")
        self.refusal = ""
        self.version += 1

    def _clear_up(self) -> None:
        """The theme and the like stay, since they suit the room."""
        self.teacher.leave()
        self.teacher.origins.clear()
        self.history.clear()
        self.room.show_panel("main")
        self.refusal, self.notice, self.room.blank, self.room.all_readouts = "", "", False, False
