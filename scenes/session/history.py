"""Undo, which goes back to the run as it stood just before something restarted it or changed the lab."""

from collections import deque
from collections.abc import Hashable
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from physics.typed import Typed
from scenes.declare.view import Setup, ViewSettings
from scenes.motion import Motion
from scenes.session.experiment import Experiment, Kept
from scenes.session.origin import Origin
from scenes.session.teaching.lesson import Lesson, Teacher

if TYPE_CHECKING:
    from scenes.declare.lab import Lab

MAX_RESTARTS = 20  # This many can be undone.


class Snapshot(NamedTuple):
    """Everything that Undo can put back."""

    setup: Setup
    motion: Motion
    t: float
    furthest: float
    running: bool
    kept: Kept | None
    lesson: Lesson | None
    origin: Origin
    lab: "Lab | None"
    clearings: int  # The history had been cleared this many times.


class Restart(NamedTuple):
    """An action that restarted the motion, or changed the lab."""

    before: Snapshot
    changed_settings: frozenset[str]  # It also changed these settings of the view.
    changed_kept: bool  # It also changed the kept run.


def _in_sight(snapshot: Snapshot) -> set[Motion]:
    motions = snapshot.motion, snapshot.motion.twin, snapshot.kept and snapshot.kept.motion
    return {motion for motion in motions if motion}


def _free_memory(before: Snapshot, after: Snapshot) -> None:
    """Of the runs that have gone out of sight, keep only what cannot be computed again."""
    staying = _in_sight(after)
    for motion in _in_sight(before) - staying:
        motion.forget()
        if isinstance(motion.system, Typed) and not any(other.system is motion.system for other in staying):
            motion.system.empty_cache()


def _undone_view(restart: Restart, present: ViewSettings) -> ViewSettings:
    """Return the view from before a restart, but with the present value of each setting that has no part in the run."""
    unaffected = {}
    for name, setting in ViewSettings.settings().items():
        if not (setting.undone_with_run or setting.layer or name in restart.changed_settings):
            unaffected[name] = getattr(present, name)
    return replace(restart.before.setup.view, **unaffected)


class History:
    """The restarts that can be undone. It is true if there are any."""

    def __init__(self, experiment: Experiment, teacher: Teacher) -> None:
        self._experiment, self._teacher = experiment, teacher
        self._restarts: deque[Restart] = deque(maxlen=MAX_RESTARTS)
        self._gesture: Hashable = None  # This identifies the drag that caused the last restart, while it lasts.
        self._clearings = 0

    def __bool__(self) -> bool:
        return bool(self._restarts)

    def now(self) -> Snapshot:
        """Take a snapshot, to be given to `record` after an action."""
        experiment, playback = self._experiment, self._experiment.playback
        origin, setup, lesson = self._teacher.visit
        clock = playback.t, playback.furthest, playback.running
        return Snapshot(
            setup, experiment.motion, *clock, experiment.kept, lesson, origin, experiment.lab, self._clearings
        )

    def record(self, before: Snapshot, gesture: Hashable) -> None:
        """Note an action if it restarted the motion or changed the lab. Those of one gesture are undone together."""
        after = self.now()
        restarted = after.motion is not before.motion
        _free_memory(before, after)
        if (not restarted and after.lab is before.lab) or before.clearings != after.clearings:
            return
        if gesture is None or gesture != self._gesture:
            changed_settings = frozenset(before.setup.view.differences(after.setup.view))
            self._restarts.append(Restart(before, changed_settings, changed_kept=after.kept is not before.kept))
        self._gesture = gesture

    def end_gesture(self) -> None:
        """Note that a slider or a grip has been let go, so that the next restart is undone separately."""
        self._gesture = None

    def clear(self) -> None:
        """Forget every restart, including any that the present action makes."""
        self._restarts.clear()
        self._clearings += 1

    def undo(self) -> None:
        """Undo the last restart. Later changes that restart nothing, such as turning the view, stay as they are."""
        if not self._restarts:
            return
        experiment, teacher = self._experiment, self._teacher
        restart = self._restarts.pop()
        before = restart.before
        self.end_gesture()
        if before.lab and not before.lab.aside and (not experiment.lab or experiment.lab.aside):
            experiment.lab_graph = 0
        if before.motion is experiment.motion:
            experiment.lab = before.lab
            return
        system, view = before.setup
        kept = before.kept
        returns_to_lesson = before.lesson and not teacher.lesson  # Leaving the lesson has put back another view.
        if type(system) is experiment.kind and not returns_to_lesson:
            view = _undone_view(restart, experiment.view)
            if not restart.changed_kept:
                kept = experiment.kept
        experiment.resume(Setup(system, view), before.motion)
        experiment.kept, experiment.lab = kept, before.lab
        teacher.lesson = before.lesson
        if not before.lesson:
            teacher.origins[experiment.family] = before.origin
        experiment.playback.t, experiment.playback.furthest = before.t, before.furthest
        experiment.playback.run(before.running)
