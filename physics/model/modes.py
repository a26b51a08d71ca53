"""A mode is the discrete part of a system's state: one set of smooth equations, and the events that end them.

The integrator's error estimate holds only for smooth equations, so no step spans two modes. A mode is left in one of
two ways. An event's `jump` may name the next mode, as when a bouncing bob comes to rest. Or a switch flips: a force
written with `step`, `sign`, `abs`, `min` or `max` changes its formula where an argument passes zero. A switch
may also stand for a comparison in the condition of an event, and then its flip can have a `Sequel`.
"""

import math
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..numerics import Array
from ..translation import tr
from .capabilities import HasEvents, TracksAngles
from .events import Event
from .outcome import Stopped
from .state import Samples


class Sequel(NamedTuple):
    """How a motion, or each of several copies, goes on after a switch that has set off events."""

    state: Array
    mode: "Mode"
    has_jumped: Any  # for each copy
    stops: dict[int, Stopped]  # keyed by the number of each copy that stops there; a single motion is number 0
    between: tuple[Array, ...] = ()  # the states in which further events were set off, if some set off others
    is_progress: Any = False  # for each copy, whether this is no chatter, however soon it has come after the last


class Mode:
    """The system's own `rhs`, `slopes`, `events` and `tabulate`. A subclass replaces those that differ in its mode."""

    # The side of each switch: +1, −1, or 0 for one that starts at zero and has not left it yet.
    sides: Array = np.zeros(0)
    # Whether `rhs` raises an error by design outside its domain. Otherwise an error that persists is a mistake in it.
    raises_outside_domain: bool = False
    has_constraints: bool = False  # whether the state must be `projected` after each step
    most_jumps: int = 4000  # in one radian of the fastest motion, after which the solver gives up

    def __init__(self, system: Any) -> None:
        self.system = system
        if type(self).rhs is Mode.rhs:  # the stepper calls it fifteen times a step, so spare it one call each time
            vars(self)["rhs"] = system.rhs

    def rhs(self, t: float, state: Array) -> Sequence[float]:
        """The state's rate of change in this mode."""
        slopes: Sequence[float] = self.system.rhs(t, state)
        return slopes

    def slopes(self, t: Any, state: Any) -> Sequence[Any]:
        """`rhs` for many copies, as in `Vectorised`."""
        slopes: Sequence[Any] = self.system.slopes(t, state)
        return slopes

    def events(self) -> Sequence[Event]:
        """The events that can happen in this mode."""
        return self.system.events() if isinstance(self.system, HasEvents) else ()

    def tabulate(self, samples: Samples) -> dict[str, Array]:
        """The columns that are not simply in the state, at moments when this mode holds."""
        if isinstance(self.system, TracksAngles):
            return self.system.tabulate_with_angles(samples)
        columns: dict[str, Array] = self.system.tabulate(samples.t, samples.states)
        return columns

    # The rest is for the solver.

    @cached_property
    def key(self) -> Any:
        """This mode as an array of whole numbers, which the solver stores and `System.mode` turns back into it."""
        classes = self.system.modes
        return np.array([classes.index(type(self))] if len(classes) > 1 else [], dtype=int)

    def members(self) -> list[tuple[Any, "Mode"]]:
        """For many copies: each different mode that they are in, after a mask of the copies that are in it."""
        return [(True, self)]

    def longest_step(self, t: Any, state: Array) -> Any:
        """The longest step from this state (s), if a longer one could leap over a brief force."""
        return math.inf

    def rounding(self, t: Any, state: Array) -> Array:
        """A bound on the rounding error in each component of `rhs`, or zero where none is known."""
        return np.zeros_like(state)

    def rhs_at_each(self, t: Array, states: Array) -> Array:
        """`rhs` at each of these times, with the state in the same column. It is NaN wherever `rhs` fails."""
        slopes = np.full(states.shape, np.nan)
        for column, time in enumerate(t.tolist()):
            with suppress(ValueError, ArithmeticError):
                slopes[:, column] = self.rhs(time, states[:, column].copy())
        return slopes

    def switches(self, t: Any, state: Array) -> tuple[Array, Array]:
        """The argument of each switch, and a bound on its rounding error. Both have a row for each switch."""
        none = np.empty((0, *np.shape(t)))
        return none, none

    def with_sides(self, sides: Array) -> "Mode":
        """The same mode with its switches on other sides."""
        return self

    def sequel(self, earlier_sides: Array, t: Any, state: Array, is_start: Any) -> Sequel | None:
        """What happens as this mode takes over from one with the earlier sides; or None if the motion simply goes on.

        `is_start` says that the motion has only just begun.
        """
        return None

    def projected(self, t: Any, state: Array) -> tuple[Array, Any]:
        """The nearest state that meets the constraints, and whether they are so singular that the motion must stop."""
        return state, False

    def why_chatter(self, switch: int) -> str:
        """The cause, and its fix, if the motion is caught on the switch with this number."""
        return tr("a force switches back and forth without end; smooth it")


class MixedModes(Mode):
    """Stands for many moments, or many copies, that are not all in the same mode.

    Each mode is evaluated for all of them, and each of them then takes the result of its own mode.
    """

    def __init__(self, system: Any, numbers: Any) -> None:
        """`numbers` has the index in `system.modes` for each moment or copy."""
        super().__init__(system)
        self._members = [(numbers == number, system.modes[number](system)) for number in np.unique(numbers)]

    def members(self) -> list[tuple[Any, Mode]]:
        return self._members

    def _chosen(self, candidates: Sequence[Any]) -> Any:
        return np.select([mask for mask, _ in self._members], candidates, default=np.nan)

    @np.errstate(all="ignore")
    def slopes(self, t: Any, state: Any) -> Sequence[Any]:
        of_each_mode = [mode.slopes(t, state) for _, mode in self._members]
        return [self._chosen(candidates) for candidates in zip(*of_each_mode, strict=True)]

    @np.errstate(all="ignore")
    def tabulate(self, samples: Samples) -> dict[str, Array]:
        tables = [mode.tabulate(samples) for _, mode in self._members]
        return {name: self._chosen([table[name] for table in tables]) for name in tables[0]}
