"""A system's equations between two switches.

A force written with `step`, `sign`, `abs`, `min` or `max` changes its formula where an argument passes zero. The
integrator's error estimate holds only for smooth equations, so it never steps across such a switch. It follows one
mode, in which every switch is held on one side, finds the moment at which an argument passes zero, and starts afresh
there in the next mode.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from ..numerics import Array


class Mode:
    """This class is the only mode of a system that has no switches. A system with switches gives a subclass."""

    def __init__(self, system: Any, sides: Array) -> None:
        """`sides` has +1 or −1 for each switch, or 0 for one that starts at zero and has not left it yet.

        If the system stands for several copies, `sides` has a column for each.
        """
        self.system, self.sides = system, sides
        self.rhs = system.rhs  # looked up once, since the stepper calls it fifteen times a step

    def changed(self, sides: Array) -> "Mode":
        """The mode of the same system with its switches on these sides."""
        return self.system.mode(sides)

    def rhs_at_each(self, t: Array, states: Array) -> Array:
        """`rhs` at each of these times, with the state in the same column. It is NaN wherever `rhs` fails."""
        slopes = np.full(states.shape, np.nan)
        for column, time in enumerate(t.tolist()):
            with suppress(ValueError, ArithmeticError):
                slopes[:, column] = self.rhs(time, states[:, column].copy())
        return slopes

    def slopes(self, t: Any, state: Any) -> Sequence[Any]:
        """As `System.slopes`."""
        return self.system.slopes(t, state)

    def longest_step(self, t: Any, state: Array) -> Any:
        """As `System.longest_step`."""
        return self.system.longest_step(t, state)

    def switches(self, t: Any, state: Array) -> tuple[Array, Array]:
        """The argument of each switch, and a bound on its rounding error. Both have a row for each switch."""
        none = np.empty((0, *np.shape(t)))
        return none, none

    def rounding(self, t: Any, state: Array) -> Array:
        """A bound on the rounding error in each component of `rhs`, or zero where none is known."""
        return np.zeros_like(state)

    def why_chatter(self, switch: int) -> str:
        """The cause, and its fix, if the motion is caught on the switch with this number."""
        return "a force switches back and forth without end; smooth it"
