"""Follows one motion, a step at a time. A step ends early at a switch or an event, and the stepper starts afresh."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..model import Array, Event, Mode
from ..model.outcome import StepFailed, Stopped
from . import events, switching
from .stepping.step import Step
from .stepping.step_control import Tolerances
from .stepping.stepper import Stepper

BRIEFEST = 1e-7  # rad of the fastest motion: a smooth force that acts for less may be missed


class TimeScale(NamedTuple):
    """Sets how long a motion's steps may be. For copies, each field is an array."""

    rate: Any  # rad/s, of the fastest motion
    is_scale_free: Any = False  # whether the motion has no time scale of its own, so that the rate means nothing

    def longest_step(self, t: Any) -> Any:
        """From the time t (s): a radian, or for a motion without a time scale, a few times its age."""
        return np.where(self.is_scale_free, 4 * t + 1e-60 / self.rate, 1 / self.rate)


class Progress(NamedTuple):
    """How far a motion has come, with all that the integrator needs to go on from there."""

    t: float  # s
    state: Array
    mode: Mode
    size: float  # s, of the step to try first
    chatter: int = 0  # switches in a row that each came a mere moment after the one before
    switch: int = 0  # the number of the switch that has just flipped
    stop: Stopped | None = None  # if an event has ended the motion here
    follows_impact: bool = False


class Advance(NamedTuple):
    """What one call of `Integration.advance` has done."""

    step: Step
    fraction: float  # of the step that the motion followed
    state: Array  # at that fraction, before any jump
    has_jumped: bool  # whether it ended at an event
    between: tuple[Array, ...] = ()  # as in `Sequel`


def start(mode: Mode, t: float, state: Array, size: float) -> Progress:
    """A start from this state, with the mode's switches on the sides that hold there."""
    return Progress(t, state, switching.settled(mode, t, state), size)


class Integration:
    """Steps a motion on from its `progress`, and keeps that up to date."""

    def __init__(
        self,
        progress: Progress,
        time_scale: TimeScale,
        tolerances: Tolerances,
        *,
        longest: float = 0.0,
        ignores_events: bool = False,
    ) -> None:
        """`longest` (s), if it is given, takes the place of the time scale's limit on a step."""
        self.progress, self._time_scale, self._tolerances = progress, time_scale, tolerances
        self._longest = longest or (math.inf if time_scale.is_scale_free else 1 / time_scale.rate)
        self._ignores_events = ignores_events
        self._stepper: Stepper | None = None
        self._events: Sequence[Event] = ()

    def advance(self, most: float = math.inf) -> Advance:
        """Take a step of at most this length (s). If there can be none, it raises `Stopped`."""
        t, state, mode, size, chatter, switch, stop, _ = self.progress
        if stop:
            raise stop.detached()
        if switching.is_caught(chatter, len(mode.sides)):
            raise Stopped(t, mode.why_chatter(switch))
        if not self._stepper:
            self._stepper = Stepper(mode, t, state, size, self._longest, self._tolerances)
            self._events = () if self._ignores_events else mode.events()
        if self._time_scale.is_scale_free:
            most = min(most, float(self._time_scale.longest_step(t)))
        step = self._stepper.step(min(most, max(float(mode.longest_step(t, state)), BRIEFEST / self._time_scale.rate)))
        flip = switching.first_flip(mode, step) if mode.sides.size else math.inf
        occurrence = self.first_event(step) if self._events else None
        if occurrence and occurrence.fraction <= flip:
            return self._end_at_event(step, occurrence)
        if flip <= 1:
            return self._end_at_switch(step, flip)
        self.progress = Progress(self._stepper.t, step.last, mode, step.length)
        if mode.has_constraints:
            self.progress = _projected(self.progress)
            self._stepper.state = self.progress.state  # the change is far too small to alter its slope
        return Advance(step, 1.0, step.last, False)

    def first_event(self, step: Step) -> events.Occurrence | None:
        """The first of the present mode's events in a step."""
        return events.first(self._events, step, self.progress.mode.system.state_names)

    def _end_at_event(self, step: Step, occurrence: events.Occurrence) -> Advance:
        end = step.time(occurrence.fraction)
        state, mode = occurrence.sequel(self.progress.mode)
        self.progress = start(mode, end, state, step.length)._replace(stop=occurrence.event.stop_at(end))
        self._stepper = None  # its slope belongs to the old state and the old mode
        return Advance(step, occurrence.fraction, occurrence.state, True)

    def _end_at_switch(self, step: Step, fraction: float) -> Advance:
        before, end, state = self.progress, step.time(fraction), step.state(fraction)
        reached, rate = Progress(end, state, before.mode, step.length), self._time_scale.rate
        if before.mode.has_constraints and (end - before.t) * rate > switching.BRIEF:
            reached = _projected(reached)  # first, since it could take an argument back across its zero
        reached = reached._replace(mode=switching.settled(before.mode, end, reached.state))
        reached = reached._replace(switch=int(np.argmax(reached.mode.sides != before.mode.sides)))
        if switching.is_moment(end - before.t, before.t, rate):
            reached = reached._replace(chatter=before.chatter + 1)
        if sequel := reached.mode.sequel(before.mode.sides, end, reached.state, end * rate < switching.START):
            reached = reached._replace(state=sequel.state, mode=sequel.mode, stop=sequel.stops.get(0, reached.stop))
            if np.any(sequel.is_progress):  # after two impacts in a row, the next flight is about as long as the last
                size = min(step.length, 2 * (end - before.t)) if before.follows_impact else step.length
                reached = reached._replace(chatter=0, size=size or step.length, follows_impact=True)
        self.progress, self._stepper = reached, None
        return Advance(step, fraction, state, sequel is not None, sequel.between if sequel else ())


def _projected(progress: Progress) -> Progress:
    state, must_stop = progress.mode.projected(progress.t, progress.state)
    return progress._replace(state=state, stop=StepFailed(progress.t) if must_stop else None)


def patience(usual: int, mode: Mode) -> int:
    """Steps for one radian, after which the solver gives up. Contacts are stiff, and are worth ten times as many."""
    return usual * (10 if mode.sides.size else 1)
