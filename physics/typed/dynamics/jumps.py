"""Carries out a typed system's events: it finds those that have just become true, and sets their new values.

Every array here has a column for each copy, even if there is only one.
"""

from typing import Any

import numpy as np

from ...model import Array
from ...model.modes import Mode, Sequel
from ...model.outcome import Ended, Stopped
from ...solver.switching import settled
from ...symbolic.algebra.terms import Term, Variables
from ..equations.events import TypedEvent
from .base import TypedBase
from .constraints.meeting import Meeting
from .rebounds import Rebounds

MAX_ROUNDS = 300  # of events that set each other off at one instant


def fires_without_end(event: TypedEvent) -> str:
    return (
        f"the event {event.name} happens again and again without end; add a condition under which it stops, such as a "
        "least speed"
    )


class Jumps:
    """The events at one switch of each copy's motion."""

    def __init__(self, system: TypedBase, mode: Mode, t: Array, states: Array) -> None:
        """`mode` has the sides that hold after the switch."""
        self._system, self._mode, self._t, self._states = system, mode, t, states
        self._equations = equations = system.equations
        self._comparisons = slice(len(equations.switches.sides), None)  # among the sides
        self._is_strict = np.array([one.is_strict for one in equations.events.comparisons])[:, None]
        self._stops: dict[int, Stopped] = {}
        self._rebounds: Rebounds | None = None  # once an event sets something

    def _truths(self, sides: Array, taken_as_true: Any = False) -> Any:
        """Whether each event's condition holds, from the sides of the comparisons. A mask may take some as true."""
        truths = np.where(self._is_strict, sides > 0, sides >= 0) | taken_as_true
        return np.array([event.condition.holds(truths) for event in self._equations.events.every])

    def _evaluate(self, terms: list[Term], states: Array) -> Array:
        return self._system.evaluate(terms, self._t, *self._system.point_of(states))

    def _stop(self, which: Any, cause: str, kind: type[Stopped] = Stopped) -> None:
        for number in np.flatnonzero(which).tolist():
            self._stops.setdefault(number, kind(float(self._t[number]), cause))

    def _on_constraints(self, states: Array, event: TypedEvent) -> tuple[Array, Any]:
        """The states with the parts that an event has not set moved to suit those that it has; and which could be."""
        equations, scope = self._equations, self._equations.scope
        phase, is_met = states[equations.phase], np.ones(len(self._t), dtype=bool)
        for on_rates, parts in ((False, scope.coordinates), (True, scope.rates)):
            is_free = np.array(
                [part.depends_on(parts) and part not in event.new_values for part in equations.phase_variables]
            )
            meeting, before = Meeting(self._system, on_rates, self._t), phase
            phase, is_met_now = meeting.met(before, is_free.astype(float))
            is_met &= is_met_now
        return np.vstack([meeting.of_least_energy(phase, is_free, about=before), states[len(phase) :]]), is_met

    def _after(self, event: TypedEvent, fires: Any) -> Array:
        """The states after one event, which the copies in the mask `fires` have."""
        equations, before = self._equations, self._states
        index, after = equations.layout.names.index, before.copy()
        if event.new_values:
            values = self._evaluate(list(event.new_values.values()), before)
            after[[index(part.name) for part in event.new_values]] = values
            if equations.constraints:
                after, is_met = self._on_constraints(after, event)
                cause = f"the event {event.name} sets values that break the constraints; set fewer, and the rest follow"
                self._stop(fires & ~is_met & np.isfinite(values).all(axis=0), cause)
        after[index(event.counter.name)] += 1
        if event.new_values or equations.hamiltonian.depends_on([event.counter]):
            (energy_before,), (energy,) = (
                self._evaluate([equations.hamiltonian], states) for states in (before, after)
            )
            after[index("work")] += energy - energy_before
        has_value = np.isfinite(after).all(axis=0)
        self._stop(fires & ~has_value, f"the event {event.name} sets something that has no value there; check its set")
        return np.where(fires & has_value, after, before)

    def tried(self, event: TypedEvent) -> tuple[Array, Any]:
        """The states if this event alone happened to every copy, and whether each copy could go on from there."""
        after = self._after(event, np.ones(len(self._t), dtype=bool))
        return after, np.array([number not in self._stops for number in range(len(self._t))])

    def _settle(self, before: Array) -> None:
        """Find the sides after a jump from these states."""
        (old, _), (new, rounding) = (self._mode.switches(self._t, states) for states in (before, self._states))
        has_moved = (abs(new - old) > 4 * rounding) | ((new == 0) & (old != 0))
        self._mode = settled(self._mode.with_sides(np.where(has_moved, 0, self._mode.sides)), self._t, self._states)

    def _stop_lost_rebounds(self, is_lost: Any) -> None:
        """An event that has switched itself off, by its count or a variable, is not meant to hold its ball up."""
        events, scope = self._equations.events, self._equations.scope
        moving = Variables(part for part in scope.changing if part in scope.unknowns or scope.d_dt(part).number != 0)
        can_change = np.array([[comparison.margin.depends_on(moving)] for comparison in events.comparisons])
        would_fire = self._truths(self._mode.sides[self._comparisons], can_change)
        for comparison, row in zip(events.comparisons, is_lost, strict=True):
            event = events.every[comparison.event]
            has_happened = self._states[self._equations.layout.names.index(event.counter.name)] > 0
            if event in events.with_jumps:
                self._stop(row & has_happened & would_fire[comparison.event], fires_without_end(event))

    def _carry_out(self, fires: Any, is_last_round: bool) -> Any:
        """Carry out one round of events, in the file's order. Returns which conditions count as having held before."""
        sides, before = self._mode.sides[self._comparisons], self._states
        is_renewed = np.zeros(sides.shape, dtype=bool)
        for event, which in zip(self._equations.events.every, fires, strict=True):
            if not which.any():
                continue
            may_rebound = bool(event.new_values) and not event.stops
            if may_rebound:
                self._rebounds = self._rebounds or Rebounds(self._mode, self._t, self._states)
            self._states = self._after(event, which)
            if may_rebound and self._rebounds:
                is_renewed |= self._rebounds.after_jump(self._states, sides) & which
            if event.stops:
                self._stop(which, f"the event “{event.label}” happens", Ended)
            elif is_last_round:
                self._stop(which, fires_without_end(event))
        self._settle(before)
        return self._truths(np.where(is_renewed, -1, sides))

    @np.errstate(all="ignore")
    def sequel(self, earlier_sides: Array, is_start: Any) -> Sequel | None:
        """What follows from the switch, or None if it sets off no event.

        A comparison that starts exactly at its level has not become true by leaving it.
        """
        earlier_sides = np.where((earlier_sides == 0) & is_start, self._mode.sides, earlier_sides)
        were_true, before_each = self._truths(earlier_sides[self._comparisons]), []
        has_fired = np.zeros_like(were_true)
        for round_number in range(MAX_ROUNDS + 1):
            fires = self._truths(self._mode.sides[self._comparisons]) & ~were_true
            fires[:, list(self._stops)] = False
            if not fires.any():
                break
            before_each.append(self._states)
            were_true, has_fired = self._carry_out(fires, round_number == MAX_ROUNDS), has_fired | fires
        if not has_fired.any():
            return None
        if self._rebounds and (is_lost := self._rebounds.are_lost()).any():
            self._stop_lost_rebounds(is_lost)
        return Sequel(self._states, self._mode, has_fired.any(axis=0), self._stops, tuple(before_each[1:]))
