"""Moments at which a quantity passes a level.

The solver watches a system's own events, and makes the state jump at them: an impact, a kick, a switch of mode. A
measurement looks for events in a motion that is already computed.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from .columns import Rows
from .numerics import Array, root
from .step import Step

Excess = Callable[[float], float]  # how far the quantity is above the level, at a fraction of a step


class Occurrence(NamedTuple):
    fraction: float  # of the step
    state: Array  # after the jump


@dataclass(frozen=True)
class Event:
    """`quantity` is a name, or a function of the named values and "t". The solver knows the state's names only."""

    quantity: str | Callable[[Rows], Any]
    level: float = 0.0
    direction: int = 0  # +1 for rising only, −1 for falling only
    jump: Callable[[Array], Array] = lambda state: state  # from the state before, which it may alter, to that after
    armed: Callable[[Array], bool] = lambda state: True  # whether it can happen in a step from this state

    def excess(self, rows: Rows) -> Any:
        value = rows[self.quantity] if isinstance(self.quantity, str) else self.quantity(rows)
        return value - self.level

    def counts(self, before: Any) -> Any:
        """Whether a crossing goes the right way, given the excess before it."""
        return self.direction * before <= 0

    def within(self, step: Step, names: Sequence[str]) -> Occurrence | None:
        excess = self._along(step, names)
        before = excess(0)
        if not before or not self.counts(before) or _same_side(before, excess(1)):
            return None
        x, nudge = root(excess, 0, 1), 1e-15
        while x < 1 and _same_side(before, self._at(step, names, x)):  # or the next step would find it again
            x, nudge = min(x + nudge, 1), 2 * nudge
        return Occurrence(x, self.jump(step.state(x)))

    def _at(self, step: Step, names: Sequence[str], x: float) -> float:
        return self.excess({"t": step.time(x), **dict(zip(names, step.state(x).tolist(), strict=True))})

    def _along(self, step: Step, names: Sequence[str]) -> Excess:
        if self.quantity in names:
            return step.excess(names.index(str(self.quantity)), self.level)
        return lambda x: self._at(step, names, x)


@dataclass(frozen=True, kw_only=True)
class Wall(Event):
    """A level that is never passed in its direction: an impact. The jump must turn the motion back, or hold it."""

    speed: str  # the quantity's rate of change, by its name in the state
    touch: float = 0.0  # turning back this little beyond the wall is the solver's own error, and arrives with no speed

    def within(self, step: Step, names: Sequence[str]) -> Occurrence | None:
        excess, speed = self._along(step, names), names.index(self.speed)
        # A graze enters and leaves within a step, so look where the speed turns as well as at the end.
        turning = min(step.first[speed], step.last[speed]) < 0 < max(step.first[speed], step.last[speed])
        turn = [root(step.excess(speed, 0), 0, 1)] if turning else []
        for start, end in pairwise([0.0, *turn, 1.0]):
            depth = self.direction * excess(end)
            if depth <= 0:
                continue
            if end in turn and depth < self.touch:
                state = step.state(end)
                state[speed] = 0
                return Occurrence(end, self.jump(state))
            x = start if self.direction * excess(start) >= 0 else root(excess, start, end)
            return Occurrence(x, self.jump(step.state(x)))
        return None


def _same_side(a: float, b: float) -> bool:
    return b != 0 and (a > 0) == (b > 0)


def first(events: Sequence[Event], step: Step, names: Sequence[str]) -> Occurrence | None:
    """The earliest of these events in a step."""
    found = (event.within(step, names) for event in events if event.armed(step.first))
    return min(filter(None, found), key=lambda occurrence: occurrence.fraction, default=None)
