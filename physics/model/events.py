"""Moments at which a quantity passes a level.

The solver watches a system's own events, and makes the state jump at them: an impact, a kick, a switch of mode. A
measurement looks for events in a motion that is already computed.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..numerics import Array
from .columns import Rows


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


@dataclass(frozen=True, kw_only=True)
class Wall(Event):
    """A level that is never passed in its direction: an impact. The jump must turn the motion back, or hold it."""

    speed: str  # the quantity's rate of change, by its name in the state
    touch: float = 0.0  # turning back this little beyond the wall is the solver's own error, and arrives with no speed
