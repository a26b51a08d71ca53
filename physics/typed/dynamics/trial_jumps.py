"""Finds what a typed system's events do to a quantity, by carrying them out at random points.

The form of an event's `set` is not enough to judge by. With constraints, whatever is not set jumps too. And a bounce
may keep the energy only at the level where it happens, as one from a round wall does.
"""

from enum import IntEnum
from typing import Any

import numpy as np

from ...model import Array
from ...symbolic.algebra.error_bounds import magnitudes
from ...symbolic.algebra.terms import Term, Variables
from ..equations.events import TypedEvent
from .base import TypedBase
from .constraints.meeting import Meeting
from .jumps import Jumps
from .random_points import random_points

HALVINGS = 46  # of the way between a point at which a condition is false and one at which it is true
ENOUGH = 8  # points; fewer than this prove nothing
UNCHANGED = 1e-9  # a change below this share of the quantity's magnitude is only rounding


class Effect(IntEnum):
    """What events do to a quantity. That of several events is the greatest of their own."""

    KEEPS = 0
    UNKNOWN = 1
    CHANGES = 2


def on_constraints(system: TypedBase, points: Array) -> Array:
    """Each column of `points` is a time followed by a phase. One that cannot meet the constraints becomes NaN."""
    equations, scope = system.equations, system.equations.scope
    t, phase = points[0], points[1:].copy()
    for parts in scope.quaternions.values():
        rows = [equations.layout.names.index(part.name) for part in parts]
        phase[rows] /= np.linalg.norm(phase[rows], axis=0)
    for on_rates, moved in ((False, scope.coordinates), (True, scope.rates)) if equations.constraints else ():
        freedom = np.array([part.depends_on(moved) for part in equations.phase_variables], dtype=float)
        phase, is_met = Meeting(system, on_rates, t).met(phase, freedom)
        phase = np.where(is_met, phase, np.nan)
    return np.vstack([t, phase])


def _holds(system: TypedBase, event: TypedEvent, points: Array) -> Any:
    margins = [comparison.margin for comparison in system.equations.events.comparisons]
    return event.condition.holds(system.evaluate(margins, points[0], *system.point_of(points[1:])) > 0)


def _at_level(system: TypedBase, event: TypedEvent, points: Array) -> Array:
    """Points at which the event's condition has just become true, found between those that are given."""
    holds = _holds(system, event, points)
    if holds.all() or not holds.any():
        return points[:, :0]
    outside, inside = (points[:, np.resize(np.flatnonzero(which), 4 * ENOUGH)] for which in (~holds, holds))
    for _ in range(HALVINGS):
        middle = on_constraints(system, (outside + inside) / 2)
        holds = _holds(system, event, middle)
        outside, inside = np.where(holds, outside, middle), np.where(holds, middle, inside)
    sizes = np.median(abs(points), axis=1, keepdims=True) + abs(inside)
    return inside[:, (abs(inside - outside) <= 1e-10 * sizes).all(axis=0)]


def _may_be_set_off(system: TypedBase, event: TypedEvent) -> bool:
    """Whether another event's jump could make its condition true, so that it would happen away from its level."""
    events, scope = system.equations.events, system.equations.scope
    parts = Variables(part for other in events.with_jumps if other is not event for part in other.new_values)
    if not parts:
        return False
    moved = [*parts, *scope.unknowns]
    if system.equations.constraints:
        moved += scope.rates
        if any(part.depends_on([*scope.coordinates, *scope.auxiliary]) for part in parts):
            moved += scope.coordinates
    return any(one.margin.depends_on(moved) for one in events.comparisons if events.every[one.event] is event)


def _changes(system: TypedBase, event: TypedEvent, quantity: Term, points: Array) -> Any:
    """Whether the event changes the quantity, at each of the points from which the motion could go on."""
    if points.shape[1] < ENOUGH:
        return np.zeros(0, dtype=bool)
    t, before = points[0], np.vstack([points[1:], np.zeros((len(system.equations.running_totals), points.shape[1]))])
    after, goes_on = Jumps(system, system.mode(), t, before).tried(event)
    terms = [quantity, *magnitudes([quantity])]
    (old, old_size), (new, new_size) = (system.evaluate(terms, t, *system.point_of(one)) for one in (before, after))
    return (abs(new - old) > UNCHANGED * (old_size + new_size))[goes_on & np.isfinite(new - old)]


@np.errstate(all="ignore")
def effect_on(system: TypedBase, quantity: Term) -> Effect:
    """What the events that let the motion go on do to a quantity."""
    points = on_constraints(system, np.vstack(random_points(system)))
    points = points[:, np.isfinite(points).all(axis=0)]

    def effect_of(event: TypedEvent) -> Effect:
        changes = _changes(system, event, quantity, points)
        if len(changes) >= ENOUGH and not changes.any():
            return Effect.KEEPS
        if not event.period:
            changes = _changes(system, event, quantity, _at_level(system, event, points))
        if len(changes) < ENOUGH:
            return Effect.UNKNOWN
        if not (changes.any() or _may_be_set_off(system, event)):
            return Effect.KEEPS
        # A variable may never take the values that it has at these points.
        return Effect.CHANGES if changes.all() and not system.equations.scope.variables else Effect.UNKNOWN

    events = system.equations.events.every
    acting = [one for one in events if not one.stops and (one.new_values or quantity.depends_on([one.counter]))]
    return max(map(effect_of, acting), default=Effect.KEEPS)
