"""The paths that points leave behind them, in the room or on something that moves."""

from collections.abc import Callable
from typing import Any, NamedTuple

from physics.model import Array, Rows
from scenes.declare.picture.pen import Placing


class Trail(NamedTuple):
    """The path that one point has lately taken."""

    label: str
    color: str
    points: Callable[[Any, Rows], Array]  # from the drawing and rows: the points (3 × n)
    # From the drawing and a moment: where the thing is on which the points are marked. By default that is the room.
    carrier: Callable[[Any, Rows], Placing] | None = None
    span: Callable[[Any], float] | None = None  # from the drawing: how much of the past to show (s), by default
    swept: bool = False  # whether the cone between it and its origin is shaded
