"""One motion, a step at a time. A step ends early at a switch or an event, and the stepper starts afresh there."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..model import Array, Event
from ..model.mode import Mode
from ..model.step import Step
from ..model.stopped import Stopped
from . import events, switching
from .stepper import Stepper, Tolerances

BRIEFEST = 1e-7  # rad of the fastest motion: a smooth force that acts for less may be missed


class Clock(NamedTuple):
    """How long a motion's steps may be. For copies, each field is an array."""

    rate: Any  # rad/s, of the fastest motion
    is_scale_free: Any = False  # whether the motion has no time scale of its own, so that the rate means nothing

    def longest_step(self, t: Any) -> Any:
        """From the time t (s): a radian, or for a motion without a time scale, a few times its age."""
        return np.where(self.is_scale_free, 4 * t + 1e-60 / self.rate, 1 / self.rate)


class Chatter(Stopped):
    """The motion is caught on a switch."""


class Place(NamedTuple):
    """All that the integrator needs to go on from a moment."""

    t: float  # s
    state: Array
    mode: Mode
    size: float  # s, of the step to try first
    chatter: int = 0  # switches in a row that each came a mere moment after the one before
    switch: int = 0  # the number of the last of those


class Advance(NamedTuple):
    step: Step
    fraction: float  # of the step that the motion followed
    state: Array  # at that fraction, before any jump
    has_jumped: bool  # whether it ended at one of the system's own events


def start(mode: Mode, t: float, state: Array, size: float) -> Place:
    """The place at this state, in whichever of the system's modes holds there."""
    return Place(t, state, switching.settled(mode, t, state), size)


class Integration:
    def __init__(
        self, place: Place, clock: Clock, tolerances: Tolerances, own_events: Sequence[Event] = (), longest: float = 0.0
    ) -> None:
        """`longest` (s) takes the place of the clock's limit on a step."""
        self.place, self._clock, self._tolerances, self._events = place, clock, tolerances, own_events
        self._longest = longest or (math.inf if clock.is_scale_free else 1 / clock.rate)
        self._stepper: Stepper | None = None

    def advance(self, most: float = math.inf) -> Advance:
        """Take a step of at most this length (s). If there can be none, it raises `Stopped`."""
        (t, state, mode, size, chatter, switch), rate = self.place, self._clock.rate
        if chatter > switching.MAX_CHATTER:
            raise Chatter(t, mode.why_chatter(switch))
        if not self._stepper:
            self._stepper = Stepper(mode.rhs, t, state, size, self._longest, self._tolerances, mode.rounding)
        if self._clock.is_scale_free:
            most = min(most, float(self._clock.longest_step(t)))
        step = self._stepper.step(min(most, max(float(mode.longest_step(t, state)), BRIEFEST / rate)))
        flip = _first_flip(mode, step) if mode.sides.size else math.inf
        event = events.first(self._events, step, mode.system.state_names) if self._events else None
        if not event and flip > 1:
            self.place = Place(self._stepper.t, step.last, mode, step.length)
            return Advance(step, 1.0, step.last, False)

        event = event if event and event.fraction <= flip else None
        fraction, before = (event.fraction, event.state) if event else (flip, step.state(flip))
        after = np.array(event.event.jump(before.copy()), dtype=float) if event else before
        end = step.time(fraction)
        chatter = chatter + 1 if not event and switching.is_moment(end - t, t, rate) else 0
        next_mode = switching.settled(mode, end, after)
        switch = int(np.argmax(next_mode.sides != mode.sides)) if chatter else 0
        self.place = Place(end, after, next_mode, step.length, chatter, switch)
        self._stepper = None  # its slope belongs to the old state and the old mode
        return Advance(step, fraction, before, bool(event))


def _first_flip(mode: Mode, step: Step) -> float:
    terms = np.concatenate([step.first[None], step.terms])[..., None]
    return float(switching.first_flips(lambda _: mode, np.array([step.start]), np.array([step.length]), terms)[0])


def patience(usual: int, mode: Mode) -> int:
    """Steps for one radian, after which the solver gives up. Contacts are stiff, and are worth ten times as many."""
    return usual * (10 if mode.sides.size else 1)
