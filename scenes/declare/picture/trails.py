"""The paths that points leave behind them, in the room or on something that moves."""

from collections.abc import Callable
from typing import Any, NamedTuple

from physics.model import Array, Rows
from scenes.declare.picture.pen import Placing


class Trail(NamedTuple):
    label: str
    color: str
    points: Callable[[Any, Rows], Array]  # from the drawing and rows: 3 × n
    # From the drawing and a moment: what the points are marked on.
    carrier: Callable[[Any, Rows], Placing] | None = None
    span: Callable[[Any], float] | None = None  # from the drawing: s of the past to show, unless the user chooses
    swept: bool = False  # the cone between it and its origin is shaded
