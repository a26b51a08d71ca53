"""Finds the first of a mode's events within one step of the integrator."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ..model import Array, Event, Mode, Transition, Wall
from ..numerics import root
from .crossings import NODES, Brackets, bracket, stays_clear
from .stepping.pieces import Pieces
from .stepping.step import Step, change

THREE_POINTS = np.array([0, 0.5, 1])  # fractions of a step
FAR = 10.0  # times its change within a step: a smooth quantity that is further from its level cannot reach it

# How far a quantity is above its level, at a fraction of a step or at an array of them.
Excess = Callable[[Any], Any]


class Occurrence(NamedTuple):
    """An event that happens within a step."""

    fraction: float  # of the step
    state: Array  # just before the jump
    event: Event

    def sequel(self, mode: Mode) -> tuple[Array, Mode]:
        """The state and the mode in which the motion goes on, if the event has happened in this mode."""
        after = self.event.jump(self.state.copy()) if self.event.jump else self.state
        state, next_mode = after if isinstance(after, Transition) else (after, mode)
        return np.array(state, dtype=float), next_mode


def first(events: Sequence[Event], step: Step, names: Sequence[str]) -> Occurrence | None:
    """The earliest of these events in a step. `names` are those of the state's components."""
    outline = _outline(step, names) if any(event.is_smooth for event in events) else []
    possible = (event for event in events if _is_within_reach(event, step, names, outline))
    found = (_impact(e, step, names) if isinstance(e, Wall) else _passage(e, step, names) for e in possible)
    return min(filter(None, found), key=lambda occurrence: occurrence.fraction, default=None)


def _outline(step: Step, names: Sequence[str]) -> list[dict[str, float]]:
    """The time and the named state at the start, the middle and the end of a step."""
    states = zip(THREE_POINTS.tolist(), (step.first, step.middle, step.last), strict=True)
    return [dict(zip(names, state.tolist(), strict=False), t=step.time(fraction)) for fraction, state in states]


def _stays_far(start: Any, middle: Any, end: Any) -> Any:
    """Whether a smooth quantity's excess is much too large to come to zero in a step, given three of its values."""
    return abs(middle) > FAR * (abs(start - middle) + abs(end - middle))


def _is_within_reach(event: Event, step: Step, names: Sequence[str], outline: list[dict[str, float]]) -> bool:
    """A quick test, which spares most steps the search."""
    if event.quantity not in names:
        return not (event.is_smooth and _stays_far(*map(event.excess, outline)))
    least, greatest = step.bounds(names.index(str(event.quantity)), event.level)
    if isinstance(event, Wall):
        return max(event.direction * least, event.direction * greatest) > 0
    return least <= 0 <= greatest


def may_happen(events: Sequence[Event], steps: Pieces, names: Sequence[str]) -> Any:
    """The same quick test for the steps of many copies, whose events' levels and functions work on arrays."""
    suspects = np.zeros(len(steps.copy), dtype=bool)
    if not events:
        return suspects
    are_smooth = all(event.is_smooth for event in events)
    fractions = (THREE_POINTS if are_smooth else NODES)[:, None]
    states = steps.terms[0, :, None] + change(steps.terms[1:, :, None], fractions)
    rows = dict(zip(names, states, strict=True), t=steps.start + fractions * steps.length)
    for event in events:
        excess = event.excess(rows)
        suspects |= ~(_stays_far(*excess) if are_smooth else stays_clear(excess))
        if isinstance(event, Wall):  # a copy may start a rounding error beyond it
            suspects |= event.direction * excess[0] > 0
    return suspects


def _of_state(event: Event, step: Step, names: Sequence[str], fraction: float) -> float:
    """The excess, from the state at this fraction of the step."""
    return event.excess({"t": step.time(fraction), **dict(zip(names, step.state(fraction).tolist(), strict=False))})


def _excess(event: Event, step: Step, names: Sequence[str]) -> Excess:
    """The event's excess along a step."""
    if event.quantity in names:
        return step.excess(names.index(str(event.quantity)), event.level)
    return np.vectorize(partial(_of_state, event, step, names), [float])  # a user's function may take only floats


def _brackets(excess: Excess) -> Brackets:
    return bracket(lambda _, fractions: excess(fractions), np.zeros(1), np.ones(1))


def _passage(event: Event, step: Step, names: Sequence[str]) -> Occurrence | None:
    """The first crossing of an event's level in its direction, if the step has one."""
    excess = _excess(event, step, names)
    found = _brackets(excess).going(event.direction)
    if not found.since.size:
        return None
    since, until, side = float(found.since[0]), float(found.until[0]), float(np.sign(found.before[0]))
    fraction, nudge = root(excess, since, until), 1e-15
    # The state itself must have passed the level, or the next step would find the same crossing again.
    while fraction < 1 and side * _of_state(event, step, names, fraction) > 0:
        fraction, nudge = min(fraction + nudge, 1), 2 * nudge
    return Occurrence(fraction, step.state(fraction), event)


def _impact(wall: Wall, step: Step, names: Sequence[str]) -> Occurrence | None:
    """The first impact on a wall, if the step has one.

    The motion may start on the wall, so the step is searched piece by piece between the turns of its speed.
    """
    excess, index = _excess(wall, step, names), names.index(wall.speed)
    speed, (slowest, fastest) = step.excess(index, 0), step.bounds(index, 0)
    turns = []
    if slowest <= 0 <= fastest:
        found = _brackets(speed)
        turns = [root(speed, *ends) for ends in zip(found.since.tolist(), found.until.tolist(), strict=True)]
    for start, end in pairwise([0.0, *turns, 1.0]):
        depth = wall.direction * excess(end)
        if depth <= 0:
            continue
        if end in turns and depth < wall.touch:
            state = step.state(end)
            state[index] = 0
            return Occurrence(end, state, wall)
        fraction = start if wall.direction * excess(start) >= 0 else root(excess, start, end)
        return Occurrence(fraction, step.state(fraction), wall)
    return None
