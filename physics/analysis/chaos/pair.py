"""A motion and a neighbour that is a tiny distance away, integrated as one system.

The two share every step, so their errors all but cancel in the offset between them. Each has its own mode, and has its
events at its own moments, which carries the offset through an impact exactly.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ...model import Array, Event, Transition
from ...model.modes import Mode, Sequel
from ...solver.events import Occurrence, first
from ...solver.integration import Integration
from ...solver.stepping.step import Step

TOGETHER = 1e-13  # of a step; events of the two that are closer than this happen at one moment


class Encoding(NamedTuple):
    """How a pair's state holds two states: first the motion's, and then the offset from that to the neighbour's."""

    unit: Array  # what an offset of 1 stands for, in each component
    is_carried: Any  # false for the running totals, in which the neighbour does not differ

    def states(self, pair: Array) -> tuple[Array, Array]:
        """The states of the motion and of its neighbour."""
        state, offset = pair[: len(self.unit)], pair[len(self.unit) :]
        return state, state + (self.unit * offset.T).T

    def pair(self, state: Array, neighbour: Array) -> Array:
        return np.append(state, (neighbour - state) * self.is_carried / self.unit)

    def steps(self, step: Step) -> list[Step]:
        """One step of the pair, as a step of the motion and a step of its neighbour."""
        parts = zip(self.states(step.first), self.states(step.last), self.states(step.terms.T), strict=True)
        return [Step(step.start, step.length, begin, end, terms.T) for begin, end, terms in parts]


class PairMode(Mode):
    """The equations of a motion and its neighbour."""

    def __init__(self, own: Mode, other: Mode, encoding: Encoding, lead: int = 0) -> None:
        """`lead` is how many more of its mode's `events` the motion has had than its neighbour."""
        super().__init__(own.system)
        self.own, self.other, self.encoding, self.lead = own, other, encoding, lead
        self.sides, self._states = np.append(own.sides, other.sides), encoding.states
        self._per_unit = encoding.is_carried / encoding.unit
        self.raises_outside_domain, self.has_constraints = own.raises_outside_domain, own.has_constraints

    def with_sides(self, sides: Array) -> Mode:
        own, other = np.split(sides, 2)
        return PairMode(self.own.with_sides(own), self.other.with_sides(other), self.encoding, self.lead)

    def events(self) -> Sequence[Event]:
        return [*self.own.events(), *self.other.events()]

    def first_event(self, step: Step) -> Occurrence | None:
        """The first event of either in a step, as an event of the pair. Only the motion's own can stop the pair."""
        modes, names = [self.own, self.other], self.system.state_names
        watched = self.own.events(), [event for event in self.other.events() if event.jump]
        found = [first(some, own, names) for some, own in zip(watched, self.encoding.steps(step), strict=True)]
        if not (happening := [one for one in found if one]):
            return None
        fraction = min(one.fraction for one in happening)
        before, event, lead = step.state(fraction), Event("t"), self.lead
        states = list(self._states(before))
        for number, one in enumerate(found):
            if one and one.fraction <= fraction + TOGETHER:
                states[number], modes[number] = one.sequel(modes[number])
                event, lead = (event, lead - 1) if number else (one.event, lead + bool(one.event.jump))
        after = Transition(self.encoding.pair(*states), PairMode(modes[0], modes[1], self.encoding, lead))
        return Occurrence(fraction, before, replace(event, jump=lambda _: after))

    def projected(self, t: Any, state: Array) -> tuple[Array, Any]:
        own, neighbour = self._states(state)
        (own, must_stop), (neighbour, _) = self.own.projected(t, own), self.other.projected(t, neighbour)
        return self.encoding.pair(own, neighbour), must_stop

    def sequel(self, earlier_sides: Array, t: Any, state: Array, is_start: Any) -> Sequel | None:
        modes, states = (self.own, self.other), self._states(state)
        halves = zip(modes, np.split(earlier_sides, 2), states, strict=True)
        found = [mode.sequel(sides, t, before, is_start) for mode, sides, before in halves]
        if not any(found):
            return None
        own, other = (
            one or Sequel(before, mode, False, {}) for one, mode, before in zip(found, modes, states, strict=True)
        )
        pair, mode = (
            self.encoding.pair(own.state, other.state),
            PairMode(own.mode, other.mode, self.encoding, self.lead),
        )
        return Sequel(pair, mode, True, own.stops, is_progress=np.any(own.is_progress) or np.any(other.is_progress))

    def rhs(self, t: float, pair: Array) -> Any:
        state, neighbour = self._states(pair)
        slope = np.array(self.own.rhs(t, state))
        return np.concatenate([slope, (self.other.rhs(t, neighbour) - slope) * self._per_unit]).tolist()

    def longest_step(self, t: Any, state: Array) -> Any:
        return self.own.longest_step(t, state[: len(self._per_unit)])

    def switches(self, t: Any, state: Array) -> tuple[Array, Array]:
        own, neighbour = self._states(state)
        arguments, rounding = np.concatenate([self.own.switches(t, own), self.other.switches(t, neighbour)], axis=1)
        return arguments, rounding

    def rounding(self, t: Any, state: Array) -> Array:
        errors = self.own.rounding(t, state[: len(self._per_unit)])
        return np.concatenate([errors, 2 * errors * self._per_unit])

    def why_chatter(self, switch: int) -> str:
        return self.own.why_chatter(switch % len(self.own.sides))


class PairIntegration(Integration):
    """Steps a pair, whose `progress` is in a `PairMode`."""

    @property
    def mode(self) -> PairMode:
        mode = self.progress.mode
        assert isinstance(mode, PairMode)
        return mode

    def first_event(self, step: Step) -> Occurrence | None:
        return self.mode.first_event(step)
