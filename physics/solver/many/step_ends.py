"""Finds where each step of a batch really ends: at its full length, at a switch, or at an event.

Events are first screened for all the copies at once. The few copies that may meet one are then searched one by one,
by the same code that serves a single motion.
"""

from typing import Any, NamedTuple

import numpy as np

from ...model import Array, Mode
from ...model.outcome import Stopped
from ...model.state import Samples
from .. import events, switching
from ..stepping.pieces import Pieces
from ..stepping.step import change
from .copies import Copies


class StepEnds(NamedTuple):
    """Where each step of a batch ends, and why."""

    reached: Samples  # after any jump, but with the angles and the switches of the steps' starts
    at_switch: Any  # whether each step ends at a switch
    at_event: Any
    stops: dict[int, Stopped]  # keyed by the step's index, for the events that stop their copies


def step_ends(copies: Copies, mode: Mode, steps: Pieces, is_accurate: Any, has_events: bool) -> StepEnds:
    """`mode` stands for the modes of all the steps. Only the accurate steps are searched."""
    reached = Samples(steps.until.copy(), steps.terms[0] + steps.terms[1], steps.angles, steps.modes.copy())
    at_switch, at_event = np.zeros((2, len(reached.t)), dtype=bool)
    ends = StepEnds(reached, at_switch, at_event, {})
    flips = np.full(len(reached.t), np.inf)
    if mode.sides.size and is_accurate.any():
        flips[is_accurate] = _first_flips(copies, steps.only(is_accurate))
        at_switch[:] = flips <= 1
        fractions, terms = flips[at_switch], steps.terms[..., at_switch]
        reached.t[at_switch] = steps.start[at_switch] + fractions * steps.length[at_switch]
        reached.states[:, at_switch] = terms[0] + change(terms[1:], fractions)
    if has_events:
        for index in np.flatnonzero(is_accurate & _may_meet_event(mode, steps)).tolist():
            _end_at_event(copies, steps, index, float(flips[index]), ends)
    return ends


def _first_flips(copies: Copies, steps: Pieces) -> Array:
    def mode_of(which: Any) -> Mode:
        return copies.these(steps.copy[which]).mode(steps.modes[:, which])

    return switching.first_flips(mode_of, steps.start, steps.length, steps.terms)


def _may_meet_event(mode: Mode, steps: Pieces) -> Any:
    suspects = np.zeros(len(steps.copy), dtype=bool)
    for is_in_mode, member in mode.members():
        suspects |= is_in_mode & events.may_happen(member.events(), steps, mode.system.state_names)
    return suspects


def _end_at_event(copies: Copies, steps: Pieces, index: int, first_flip: float, ends: StepEnds) -> None:
    """Cut one step short at its first event, if it has one before its first switch."""
    mode, step = copies.one(int(steps.copy[index])).mode(steps.modes[:, index]), steps.step(index)
    occurrence = events.first(mode.events(), step, mode.system.state_names)
    if not occurrence or occurrence.fraction > first_flip:
        return
    t, (state, next_mode) = step.time(occurrence.fraction), occurrence.sequel(mode)
    ends.reached.t[index], ends.reached.states[:, index], ends.reached.modes[:, index] = t, state, next_mode.key
    ends.at_switch[index], ends.at_event[index] = False, True
    if stop := occurrence.event.stop_at(t):
        ends.stops[index] = stop
