"""The entry to the shared state. Every action and every tick of the clock passes through here."""

import math
import time
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from physics.model.doubts import collected, doubt
from physics.model.outcome import Status, Stopped, is_mistake_in_equations
from physics.translation import joined, tr, tr_plural
from scenes.files.scenarios.items import Item
from scenes.files.scenarios.scenario import Scenario
from scenes.session import links
from scenes.session.editing.editor import Editor
from scenes.session.experiment import Experiment
from scenes.session.handout import Handout
from scenes.session.history import History
from scenes.session.limits import Limits
from scenes.session.messages import without_full_stop
from scenes.session.origin import Origin
from scenes.session.room import Room
from scenes.session.teaching.board import Board
from scenes.session.teaching.lesson import Lesson, Teacher
from scenes.session.tools.switches import Switches
from scenes.session.tour import Tour

if TYPE_CHECKING:
    from physics.fitting.result import Fit
    from scenes.session.homework.homework import Homework
    from scenes.session.homework.reopening import Reopening
    from scenes.session.lab.bench import Bench
    from scenes.session.tools.kit import Kit

MAX_NOTICES = 4  # Any further warnings from one action are only counted.
READING_TIME = 5.0  # s


class Session:
    """Everything that the tabs share. It turns any error into a message, so that nothing can end a lecture."""

    def __init__(
        self, found: Scenario, tour: bool = False, handout: Handout | None = None, stored: Mapping[str, Any] = {}
    ) -> None:
        self.handout = handout  # Only a published page has one.
        self._stored = stored  # These are the answers that a published page had kept, as `Shelf` takes them.
        self.has_homework = False  # This is true from when a lesson that takes answers is first shown.
        self._waiting_link = ""  # This fragment cannot be followed until the student has given a name.
        # This turns items into a page's HTML. The command supplies it, since publishing is in a higher layer.
        self.publish: Callable[[Sequence[Item]], str] | None = None
        # This draws a fit as a PNG. The command supplies it, so a published page has none.
        self.draw_fit: Callable[[Fit], bytes] | None = None
        self.experiment, self.room = Experiment(found.setup), Room()
        self.teacher = Teacher(self.experiment, self.room, self._admit)
        self.limits = Limits(self.experiment, self.teacher, self.room, is_published=bool(handout))
        self.history = History(self.experiment, self.teacher)
        if found.steps:
            self.teacher.enter(Lesson(found))
        else:
            self.teacher.origins[self.experiment.family] = Origin(found)
        self.teacher.take_data(found)
        self.limits.conform()
        self.editor, self.board = Editor(self.experiment, self.teacher, self.room), Board()
        self._bench: Bench | None = None
        self.tools = Switches(self.experiment, self.teacher)
        self._kit: Kit | None = None
        self._tour = Tour(self.experiment, self._clear_up) if tour else None
        self.refusal = ""  # This says why the last action was refused.
        self.notice = ""  # This holds the warnings about an action that was carried out.
        self._said_at = -math.inf
        self.ended = False
        self.version = 0  # This rises with every change except the passing of time, so a tab knows when it is stale.

    @property
    def error(self) -> str:
        """The error to show, or an empty text if there is none."""
        return self.refusal or self.experiment.failure

    @property
    def just_said(self) -> bool:
        """Whether a message has come too recently to have been read."""
        return time.perf_counter() - self._said_at < READING_TIME

    @property
    def bench(self) -> "Bench":
        """The lab's tools, whose code is imported only when they are first needed."""
        if not self._bench:
            from scenes.session.lab.bench import Bench

            self._bench = Bench(self.experiment, self.room)
        return self._bench

    @property
    def kit(self) -> "Kit":
        """The stopwatch, the ruler and the cursor, whose code is imported only when one is first needed."""
        if not self._kit:
            from scenes.session.tools.kit import Kit

            self._kit = Kit(self.experiment)
        self._kit.follow()
        return self._kit

    @property
    def _bench_in_use(self) -> "Bench | None":
        return self.bench if self.experiment.lab else self._bench

    @property
    def has_lab(self) -> bool:
        """Whether there are data, or a question about a file of them."""
        return bool(self.experiment.lab or (self._bench and self._bench.reader.question))

    @property
    def data_read(self) -> float | None:
        """The share that has been read of a file of data, or None if none is being read."""
        task = self._bench.reader.task if self._bench else None
        return task.share if task else None

    @cached_property
    def homework(self) -> "Homework":
        """The students' answers, whose code is imported only when it is first needed."""
        from scenes.session.homework.homework import Homework
        from scenes.session.homework.shelf import Shelf

        self.has_homework = True
        return Homework(self.experiment, self.teacher, self.history, Shelf(self._stored), bool(self.handout))

    @cached_property
    def reopening(self) -> "Reopening":
        from scenes.session.homework.reopening import Reopening

        return Reopening(self.homework, self.teacher, self.handout)

    def _admit(self, lesson: Lesson) -> Lesson:
        is_asking = self.handout and any(step.task for step in lesson.steps)
        return self.homework.admit(lesson) if is_asking or lesson.scenario.sheet.has_limits else lesson

    def open_hand_in(self, text: str) -> None:
        """Go on with the name, the values and the answers in the text of a hand-in. A ValueError refuses it."""
        self.reopening.open(text)
        self._waiting_link = ""
        self.editor.cancel()

    def turn(self, direction: int, is_clicker: bool = False) -> None:
        """Go on (1) or back (−1). A sheet goes by whole steps, except that a lecturer's clicker also reveals them."""
        lesson = self.teacher.lesson
        if lesson and lesson.scenario.sheet.has_limits and (self.handout or not is_clicker):
            self.homework.go_to(lesson.number + direction)
        else:
            self.teacher.click(direction)

    def reduce_motion(self) -> None:
        """Have scenes wait to be run, as a browser asks. A tour goes on, and so does a run that a page has shown."""
        playback = self.experiment.playback
        if not (self._tour or playback.furthest):
            self.room.reduces_motion = True
            playback.run(False)
            self.version += 1

    def show_lab(self) -> None:
        """Open the Lab tab, with its graphs."""
        self.teacher.data.take_up()
        self.room.show_panel("lab")
        self.experiment.lab_graph = self.experiment.lab_graph or 0

    def cancel_reading(self) -> None:
        """Stop reading a text, a scenario or a file of data."""
        self.editor.cancel()
        if self._bench:
            self._bench.reader.cancel()

    @property
    def moving(self) -> bool:
        """Whether the next frame may differ though nobody does anything."""
        playback = self.experiment.playback
        working = bool(self._tour) or self.editor.busy or self.board.busy or self._is_computing
        return working or playback.goal is not None or (playback.running and not self.room.blank)

    @property
    def _is_computing(self) -> bool:
        bench = self._bench_in_use
        return self.experiment.studies.busy or bool(bench and bench.busy)

    def attempt(self, action: Callable[[], object], quiet: bool = False, gesture: Hashable = None) -> None:
        """Do what a user asked, or say why not.

        A quiet action, like turning the view, leaves the last message on the screen. Actions in a row that have the
        same `gesture`, like the moves of one slider, are undone together.
        """
        self.version += 1
        if self._tour:
            self._tour.wait()
        if not quiet:
            self.refusal = self.notice = ""
        before = self.history.now()
        undoable = action != self.history.undo and not self.experiment.failure
        try:
            with collected() as doubts:
                with self.limits.enforced():
                    action()
                if self.has_homework:
                    self.homework.follow()
                self._note_file()
                if bench := self._bench_in_use:
                    bench.follow()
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
        """Tell the editor and the handout what is shown now, since they bring a file back as it was left."""
        self.editor.follow()
        if self.handout:
            self.handout.note(self.teacher.visit, self.experiment.lab)

    def advance(self, now: float) -> None:
        """Bring everything up to this wall time, in seconds. It is called once for each frame."""
        if self.editor.ready:
            self.attempt(self.editor.finish)
        if self._bench and self._bench.ready:
            self.attempt(self._bench.finish)
        try:
            if self.board.follow(self.experiment.typed if self.experiment.view.derivation else None):
                self.version += 1
            if self._tour and self._tour.advance(now):
                self.version += 1
            if self.room.blank:
                self.experiment.playback.rest()
            activity = self._activity()
            if stop := self.experiment.advance(now, self.teacher.pause):
                self._tell_of_stop(stop)
            if bench := self._bench_in_use:
                bench.advance()
            if self._activity() != activity:
                self.version += 1
        except Exception as error:
            self.fail(error)

    def _tell_of_stop(self, stop: Stopped) -> None:
        """An end at an event is a result, which the stage shows. Any other stop needs a message."""
        if stop.status == Status.FAILED:
            cause = self.limits.cause_of(stop)
            # Translators: {cause} is a main clause. It also stands alone, so use a colon.
            message = tr("The motion stops at t = {t:.6g} s, since {cause}.", t=stop.t, cause=cause)
            self.refuse(ValueError(message))

    def _activity(self) -> tuple[bool, bool]:
        """Return whether the motion is running and whether a study is busy, which the page's controls show."""
        return self.experiment.playback.running, self._is_computing

    def follow(self, fragment: str) -> None:
        """Show what a published page's link holds. An empty one is the page as it opens."""
        if not self.handout:
            return
        is_whole = links.follow(fragment, self.handout, self.experiment, self.teacher, self.limits)
        self.editor.cancel()
        lesson = self.homework.lesson if self.has_homework else None
        self._waiting_link = fragment if lesson and self.homework.needs_name(lesson.scenario) else ""
        if not is_whole and not self._waiting_link:
            doubt(tr("The link was made with other values or other answers than yours, so only its step is opened."))
        elif lesson and not fragment and self.homework.work_on(lesson.scenario).responses:
            doubt(tr("The page has started over. Your answers are kept."))

    def follow_waiting_link(self) -> None:
        """Follow the link with which the page was opened, now that the student's values are known."""
        if self._waiting_link:
            self.follow(self._waiting_link)

    def warn(self, doubts: Sequence[str]) -> None:
        """Show an action's warnings."""
        if (more := len(doubts) - MAX_NOTICES) > 1:
            doubts = [
                *doubts[:MAX_NOTICES],
                tr_plural("There is {count} more warning.", "There are {count} more warnings.", more),
            ]
        if doubts:
            self.notice, self._said_at = joined("\n", doubts), time.perf_counter()

    def refuse(self, error: ValueError) -> None:
        """Show why an action was refused. The motion goes on."""
        self.refusal, self._said_at = str(error), time.perf_counter()
        self.version += 1

    def fail(self, error: Exception) -> None:
        """Pause after an unexpected error. Its traceback is logged unless it is only about bad input."""
        if not isinstance(error, ValueError) or is_mistake_in_equations(error):
            import logging  # Importing it earlier would slow a published page's start.

            logging.getLogger(__name__).error("Precess has paused after this error:", exc_info=error)
        if isinstance(error, KeyError):
            self.experiment.fail(
                tr("Paused after an error: there is nothing named {name}. Press Reset to go on.", name=error)
            )
        else:
            cause = self.limits.discreet(without_full_stop(str(error)), "") or type(error).__name__
            self.experiment.fail(tr("Paused after an error: {cause}. Press Reset to go on.", cause=cause))
        self.refusal = ""
        self.version += 1

    def _clear_up(self) -> None:
        """Undo what a visitor to the tour has done. The theme and the like stay, since they suit the room."""
        self.teacher.leave()
        self.teacher.origins.clear()
        self.teacher.data.clear_up()
        self.history.clear()
        self._kit = None
        self.room.show_panel("main")
        self.refusal = self.notice = ""
        self.room.blank = self.room.all_readouts = False
