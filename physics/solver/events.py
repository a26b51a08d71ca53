"""Finds the first of a system's own events within one step of the integrator."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ..model import Array, Event, Wall
from ..model.step import Step
from ..numerics import root
from .crossings import Brackets, bracket

# How far a quantity is above its level, at a fraction of a step or at an array of them.
Excess = Callable[[Any], Any]


class Occurrence(NamedTuple):
    fraction: float  # of the step
    state: Array  # just before the jump
    event: Event


def first(events: Sequence[Event], step: Step, names: Sequence[str]) -> Occurrence | None:
    """The earliest of these events in a step. `names` are those of the state's components."""
    possible = (event for event in events if event.armed(step.first) and _is_within_reach(event, step, names))
    found = (_impact(e, step, names) if isinstance(e, Wall) else _passage(e, step, names) for e in possible)
    return min(filter(None, found), key=lambda occurrence: occurrence.fraction, default=None)


def _is_within_reach(event: Event, step: Step, names: Sequence[str]) -> bool:
    """A quick test, which spares most steps the search."""
    if event.quantity not in names:
        return True
    least, greatest = step.bounds(names.index(str(event.quantity)), event.level)
    if isinstance(event, Wall):
        return max(event.direction * least, event.direction * greatest) > 0
    return least <= 0 <= greatest


def _of_state(event: Event, step: Step, names: Sequence[str], fraction: float) -> float:
    """The excess, from the state at this fraction of the step."""
    return event.excess({"t": step.time(fraction), **dict(zip(names, step.state(fraction).tolist(), strict=True))})


def _excess(event: Event, step: Step, names: Sequence[str]) -> Excess:
    if event.quantity in names:
        return step.excess(names.index(str(event.quantity)), event.level)
    return np.vectorize(partial(_of_state, event, step, names), [float])  # a user's function may take only floats


def _brackets(excess: Excess) -> Brackets:
    return bracket(lambda _, fractions: excess(fractions), np.zeros(1), np.ones(1))


def _passage(event: Event, step: Step, names: Sequence[str]) -> Occurrence | None:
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
    """The motion may start on the wall, so the step is searched piece by piece between the turns of its speed."""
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
