"""Carries out a typed system's events: it finds those that have just become true, and sets their new values.

After them it lets the contacts change their states, which may set off further events.
Every array here has a column for each copy, even if there is only one.
"""

from typing import Any

import numpy as np

from ...model import Array
from ...model.modes import Mode, Sequel
from ...model.outcome import Ended, Stopped
from ...solver.switching import settled
from ...symbolic.algebra.terms import Term, Variables
from ...translation import tr
from ..equations.contacts import Contact
from ..equations.events import TypedEvent
from .base import TypedBase
from .constraints.meeting import Meeting
from .contacts.changes import CannotGoOn, Change
from .contacts.plain_impacts import after_plain_impacts
from .contacts.smooth import contacts_of
from .contacts.status import MARGINS, margin_span
from .contacts.terms import terms_of
from .rebounds import Rebounds

MAX_ROUNDS = 300  # of events that set each other off at one instant
MAX_CHANGES = 8  # of the contacts' states at one instant, with no event between them


def fires_without_end(event: TypedEvent) -> str:
    return tr(
        "the event {name} happens again and again without end; add a condition under which it stops, such as a least "
        "speed",
        name=event.name,
    )


def never_settles(contact: Contact) -> str:
    return tr(
        "the contact {name} changes its state again and again without moving on; look for a corner in its gap, or a "
        "force that switches there",
        name=contact.name,
    )


class Jumps:
    """The events at one switch of each copy's motion."""

    def __init__(self, system: TypedBase, mode: Mode, t: Array, states: Array) -> None:
        """`mode` has the sides that hold after the switch."""
        self._system, self._mode, self._t, self._states = system, mode, t, states
        self._equations = equations = system.equations
        self._margins = margin_span(equations)  # among the sides
        self._comparisons = slice(self._margins.stop, None)
        self._has_impact = np.zeros(len(t), dtype=bool)
        self._is_strict = np.array([one.is_strict for one in equations.events.comparisons], dtype=bool)[:, None]
        self._stops: dict[int, Stopped] = {}
        self._rebounds: Rebounds | None = None  # once an event sets something

    def _truths(self, sides: Array, taken_as_true: Any = False) -> Any:
        """Whether each event's condition holds, from the sides of the comparisons. A mask may take some as true."""
        truths = np.where(self._is_strict, sides > 0, sides >= 0) | taken_as_true
        holding = [event.condition.holds(truths) for event in self._equations.events.every]
        return np.array(holding, dtype=bool).reshape(-1, len(self._t))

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
                cause = tr(
                    "the event {name} sets values that break the constraints; set fewer, and the rest follow",
                    name=event.name,
                )
                self._stop(fires & ~is_met & np.isfinite(values).all(axis=0), cause)
        after[index(event.counter.name)] += 1
        if event.new_values or equations.hamiltonian.depends_on([event.counter]):
            (energy_before,), (energy,) = (
                self._evaluate([equations.hamiltonian], states) for states in (before, after)
            )
            after[index("work")] += energy - energy_before
        has_value = np.isfinite(after).all(axis=0)
        self._stop(
            fires & ~has_value,
            tr("the event {name} sets something that has no value there; check its set", name=event.name),
        )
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
                self._stop(which, tr("the event “{event}” happens", event=event.label), Ended)
            elif is_last_round:
                self._stop(which, fires_without_end(event))
        self._settle(before)
        return self._truths(np.where(is_renewed, -1, sides))

    def _change_contacts(self, which: Any) -> None:
        """Let the contacts of the copies in this mask collide, and find their new states."""
        sides, before, states = self._mode.sides, self._states, self._states.copy()
        setting = contacts_of(self._system, sides if self._system.copied_from else sides[:, 0]).setting
        is_plain = np.zeros_like(which)
        if len(which) > 1:  # for one motion, floats are quicker
            states, is_plain = after_plain_impacts(setting, self._t, before, (sides[self._margins] < 0) & which)
            self._has_impact |= is_plain
        for number in np.flatnonzero(which & ~is_plain).tolist():
            spent = np.flatnonzero(sides[self._margins, number] < 0).tolist()
            change = Change(setting.of_copy(number), float(self._t[number]), before[:, number], spent)
            try:
                change.carry_out()
            except CannotGoOn as error:
                self._stops.setdefault(number, Stopped(float(self._t[number]), str(error)))
            else:
                states[:, number] = change.state
                self._has_impact[number] |= change.has_impact
        self._states, sides = states, sides.copy()
        sides[self._margins, which] = 1
        self._mode = self._mode.with_sides(sides)
        if len(sides) > self._margins.stop - self._margins.start:
            self._settle(before)
        else:
            self._mode = settled(self._mode, self._t, states)

    def _are_spent(self) -> Any:
        """Whether a contact of each copy can no longer keep its state."""
        return (self._mode.sides[self._margins] < 0).any(axis=0)

    def _are_disturbed(self, states: Array, sides: Array) -> Any:
        """Whether a gap, its rate or a slip may have jumped since these states and sides, as it does at a corner."""
        parts, switches = terms_of(self._system.programs, True).causes_of_jumps
        has_turned = (self._mode.sides[switches] != sides[switches]).any(axis=0)
        return has_turned | (self._states[parts] != states[parts]).any(axis=0)

    def _settle_contacts(self, is_disturbed: Any) -> Any:
        """Change the contacts' states until they hold. Returns which copies have needed that."""
        has_changed, which = np.zeros(len(self._t), dtype=bool), is_disturbed | self._are_spent()
        for _ in range(MAX_CHANGES):
            which[list(self._stops)] = False
            if not which.any():
                return has_changed
            self._change_contacts(which)
            has_changed, which = has_changed | which, self._are_spent()
        for number in np.flatnonzero(which):
            contact = self._equations.contacts.every[int(self._mode.sides[self._margins, number].argmin()) // MARGINS]
            self._stop(np.arange(len(which)) == number, never_settles(contact))
        return has_changed

    @np.errstate(all="ignore")
    def sequel(self, earlier_sides: Array, is_start: Any) -> Sequel | None:
        """What follows from the switch, or None if it sets off no event.

        A comparison that starts exactly at its level has not become true by leaving it.
        """
        as_they_were = np.where((earlier_sides == 0) & is_start, self._mode.sides, earlier_sides)
        were_true, before_each = self._truths(as_they_were[self._comparisons]), []
        has_jumped = np.zeros(len(self._t), dtype=bool)
        for round_number in range(MAX_ROUNDS + 1):
            fires, before = self._truths(self._mode.sides[self._comparisons]) & ~were_true, self._states
            fires[:, list(self._stops)] = False
            has_fired = fires.any(axis=0)
            if has_fired.any():
                before_each.append(before)
                were_true = self._carry_out(fires, round_number == MAX_ROUNDS)
            else:
                were_true = self._truths(self._mode.sides[self._comparisons])
            if self._equations.contacts:
                before_contacts = self._states
                has_changed = self._settle_contacts(self._are_disturbed(before, earlier_sides))
                earlier_sides = self._mode.sides
                before_each += [before_contacts] * bool(has_changed.any())
                has_fired |= has_changed
            has_jumped |= has_fired
            if not (has_fired.any() and len(fires)):
                break
        if not has_jumped.any():
            return None
        if self._rebounds and (is_lost := self._rebounds.are_lost()).any():
            self._stop_lost_rebounds(is_lost)
        return Sequel(self._states, self._mode, has_jumped, self._stops, tuple(before_each[1:]), self._has_impact)
