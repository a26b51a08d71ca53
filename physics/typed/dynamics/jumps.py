"""Carries out a typed system's events: it finds those that have just become true, and sets their new values.

Every array here has a column for each copy, even if there is only one.
"""

from functools import lru_cache
from typing import Any

import numpy as np

from ...model import Array
from ...model.modes import Mode, Sequel
from ...model.outcome import Ended, Stopped
from ...solver.linear import EPSILON
from ...solver.switching import settled
from ...symbolic.algebra.terms import Term
from ..equations import Equations
from ..equations.events import TypedEvent
from .base import TypedBase
from .constraints.meeting import Meeting

MAX_ROUNDS = 300  # of events that set each other off at one instant
UNRESOLVED = 1e3  # roundings: a rebound that goes less far than this, or lasts less long, cannot be followed


def fires_without_end(event: TypedEvent) -> str:
    return (
        f"the event {event.name} happens again and again without end; add a condition under which it stops, such as a "
        "least speed"
    )


@lru_cache(maxsize=8)
def _margin_rates(equations: Equations) -> list[Term]:
    """The rate of each comparison's margin, and then the second derivative of each. One that is not known is zero."""
    scope, zero = equations.scope, equations.graph.zero

    def rate(term: Term) -> Term:
        return zero if term.depends_on(scope.unknowns) else scope.d_dt(term)

    rates = [rate(comparison.margin) for comparison in equations.events.comparisons]
    return [*rates, *map(rate, rates)]


class Jumps:
    """The events at one switch of each copy's motion."""

    def __init__(self, system: TypedBase, mode: Mode, t: Array, states: Array) -> None:
        """`mode` has the sides that hold after the switch."""
        self._system, self._mode, self._t, self._states = system, mode, t, states
        self._equations = equations = system.equations
        self._comparisons = slice(len(equations.switches.sides), None)  # among the sides
        self._is_strict = np.array([one.is_strict for one in equations.events.comparisons])[:, None]
        self._stops: dict[int, Stopped] = {}

    def _truths(self, sides: Array, taken_as_true: Any = False) -> Any:
        """Whether each event's condition holds, if the comparisons in the mask `taken_as_true` do."""
        truths = np.where(self._is_strict, sides[self._comparisons] > 0, sides[self._comparisons] >= 0) | taken_as_true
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

    def _settle(self, before: Array) -> Any:
        """Find the sides after a jump from these states. Returns which arguments the jump has left where they were."""
        (old, _), (new, rounding) = (self._mode.switches(self._t, states) for states in (before, self._states))
        has_moved = (abs(new - old) > 4 * rounding) | ((new == 0) & (old != 0))
        self._mode = settled(self._mode.with_sides(np.where(has_moved, 0, self._mode.sides)), self._t, self._states)
        return abs(new) <= 4 * rounding + 2 * abs(old)

    def _stop_if_rebound_is_lost(self, before: Array, crossed: Array, fires: Any) -> None:
        """Bounces that die away come ever faster. Once one is lost in rounding, the ball would fall through the floor.

        `crossed` has the side to which each comparison has just flipped, if the jump has left it at its level.
        """
        terms = _margin_rates(self._equations)
        rate_before, _ = np.split(self._evaluate(terms, before), 2)
        rate, acceleration = (crossed * part for part in np.split(self._evaluate(terms, self._states), 2))
        rounding = self._mode.switches(self._t, self._states)[1][self._comparisons]
        is_turned_back = rate <= UNRESOLVED * EPSILON * abs(rate_before)
        least_speed = np.maximum(
            np.sqrt(UNRESOLVED * rounding * acceleration), UNRESOLVED * np.spacing(self._t) * acceleration
        )
        is_lost = (crossed * rate_before > 0) & is_turned_back & (acceleration > 0) & (-rate < least_speed)
        if not is_lost.any():
            return
        # An event that has switched itself off, by its count or a variable, is not meant to hold the ball up.
        margins = [comparison.margin for comparison in self._equations.events.comparisons]
        scope = self._equations.scope
        moving = [part for part in scope.changing if part in scope.unknowns or scope.d_dt(part).number != 0]
        fires = fires & self._truths(self._mode.sides, np.array([[margin.depends_on(moving)] for margin in margins]))
        for comparison, row in zip(self._equations.events.comparisons, is_lost, strict=True):
            self._stop(row & fires[comparison.event], fires_without_end(self._equations.events.every[comparison.event]))

    @np.errstate(all="ignore")
    def sequel(self, earlier_sides: Array, is_start: Any) -> Sequel | None:
        """What follows from the switch, or None if it sets off no event. Events at one instant go in the file's order.

        A comparison that starts exactly at its level has not become true by leaving it.
        """
        events, first_states, first_sides = self._equations.events.every, self._states, self._mode.sides
        earlier_sides = np.where((earlier_sides == 0) & is_start, first_sides, earlier_sides)
        were_true, has_fired = self._truths(earlier_sides), np.zeros((len(events), len(self._t)), dtype=bool)
        is_at_level, before_each = np.ones(first_sides.shape, dtype=bool), []
        for round_number in range(MAX_ROUNDS + 1):
            are_true = self._truths(self._mode.sides)
            fires, were_true, before = are_true & ~were_true, are_true, self._states
            fires[:, list(self._stops)] = False
            if not fires.any():
                break
            before_each.append(before)
            for event, which in zip(events, fires, strict=True):
                if which.any():
                    self._states = self._after(event, which)
                    if event.stops:
                        self._stop(which, f"the event “{event.label}” happens", Ended)
                    elif round_number == MAX_ROUNDS:
                        self._stop(which, fires_without_end(event))
            has_fired |= fires
            is_at_level &= self._settle(before)
        if not has_fired.any():
            return None
        if self._equations.events.with_jumps:
            crossed = np.where((first_sides != earlier_sides) & is_at_level, first_sides, 0)
            self._stop_if_rebound_is_lost(first_states, crossed[self._comparisons], has_fired)
        return Sequel(self._states, self._mode, has_fired.any(axis=0), self._stops, tuple(before_each[1:]))
