"""Undo: back to the run as it stood just before something restarted it."""

from collections import deque
from collections.abc import Hashable
from dataclasses import replace
from typing import NamedTuple

from scenes.declare.view import Setup, ViewSettings
from scenes.motion import Motion
from scenes.session.experiment import Experiment, Kept
from scenes.session.origin import Origin
from scenes.session.teaching.lesson import Lesson, Teacher

DEPTH = 20


class Moment(NamedTuple):
    setup: Setup
    motion: Motion
    t: float
    furthest: float
    running: bool
    kept: Kept | None
    lesson: Lesson | None
    origin: Origin


class Restart(NamedTuple):
    before: Moment
    view_changes: frozenset[str]  # the view's settings that it changed
    changed_kept: bool


class History:
    def __init__(self, experiment: Experiment, teacher: Teacher) -> None:
        self._experiment, self._teacher = experiment, teacher
        self._restarts: deque[Restart] = deque(maxlen=DEPTH)
        self._gesture: Hashable = None

    def __bool__(self) -> bool:
        return bool(self._restarts)

    def now(self) -> Moment:
        experiment, playback = self._experiment, self._experiment.playback
        clock = playback.t, playback.furthest, playback.running
        origin, setup, lesson = self._teacher.visit
        return Moment(setup, experiment.motion, *clock, experiment.kept, lesson, origin)

    def record(self, before: Moment, gesture: Hashable) -> None:
        """Call after any action. The many restarts of one gesture, such as dragging a slider, are undone together."""
        after = self.now()
        if after.motion is before.motion:
            return
        if gesture is None or gesture != self._gesture:
            changes = frozenset(before.setup.view.differences(after.setup.view))
            self._restarts.append(Restart(before, changes, after.kept is not before.kept))
            for motion in filter(None, (before.motion, before.motion.twin)):
                motion.trajectory.forget()
        self._gesture = gesture

    def end_gesture(self) -> None:
        self._gesture = None

    def clear(self) -> None:
        self._restarts.clear()

    def undo(self) -> None:
        """What has been done since that restarts nothing, such as turning the view or keeping a run, stays done."""
        if not self._restarts:
            return
        experiment, (moment, view_changes, changed_kept) = self._experiment, self._restarts.pop()
        (system, view), kept = moment.setup, moment.kept
        returns_to_lesson = moment.lesson and not self._teacher.lesson  # leaving it has put back another view
        if type(system) is experiment.kind and not returns_to_lesson:
            declared = ViewSettings.settings().items()
            stays = {
                name for name, setting in declared if not (setting.undone_with_run or setting.layer)
            } - view_changes
            view = replace(view, **{name: getattr(experiment.view, name) for name in stays})
            kept = kept if changed_kept else experiment.kept
        experiment.resume(Setup(system, view), moment.motion)
        experiment.kept, self._teacher.lesson, self._gesture = kept, moment.lesson, None
        if not moment.lesson:
            self._teacher.origins[experiment.kind] = moment.origin
        experiment.playback.t, experiment.playback.furthest = moment.t, moment.furthest
        experiment.playback.run(moment.running)
