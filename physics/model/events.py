"""Events: the moments at which a quantity passes a level.

The solver watches the events of the mode that a system is in. At one of them the state may jump, the mode may change,
or the motion may end. A measurement uses the same class to look for moments in a motion that is already computed.
"""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any, NamedTuple

from ..numerics import Array
from .columns import Rows
from .outcome import Ended, Stopped


class Transition(NamedTuple):
    """What an event's `jump` returns if the motion goes on in another mode."""

    state: Array
    mode: Any  # the new `Mode`


@dataclass(frozen=True)
class Event:
    """`quantity` is the name of a component of the state, or a function of a dict of those components and "t"."""

    quantity: str | Callable[[Rows], Any]
    level: float = 0.0
    direction: int = 0  # +1 for rising only, −1 for falling only
    jump: Callable[[Array], Array | Transition] | None = None  # it takes the state before, and may alter that array
    _: KW_ONLY
    ends: str = ""  # if the motion ends here as a result, what has happened: "the ball lands"
    fails: str = ""  # if the model is not valid beyond here, the cause and the fix
    # True promises that a function varies no faster than the state does, which lets most steps skip the search.
    is_smooth: bool = False

    def excess(self, rows: Rows) -> Any:
        """How far the quantity is above its level."""
        value = rows[self.quantity] if isinstance(self.quantity, str) else self.quantity(rows)
        return value - self.level

    def stop_at(self, t: float) -> Stopped | None:
        """The end of the motion, if this event is one that ends it and it happens at the time t (s)."""
        if self.fails:
            return Stopped(t, self.fails)
        return Ended(t, self.ends) if self.ends else None


@dataclass(frozen=True, kw_only=True)
class Wall(Event):
    """A level that is never passed in its direction: an impact. The jump must turn the motion back, or hold it."""

    speed: str  # the quantity's rate of change, by its name in the state
    touch: float = 0.0  # a motion that turns back this little beyond the wall has only touched it, with no speed
