"""The paths that points leave behind them, in the room or on something that moves."""

from collections.abc import Callable, Iterator
from itertools import count
from typing import Any, NamedTuple

from physics.model import Array, Rows
from scenes.declare.line_styles import DOTTED, LineStyle, line_style
from scenes.declare.picture.pen import Placing

TWIN_STYLE, KEPT_STYLE = LineStyle(DOTTED), LineStyle(is_thin=True)


class Trail(NamedTuple):
    """The path that one point has lately taken."""

    label: str
    color: str
    points: Callable[[Any, Rows], Array]  # from the drawing and rows: the points (3 × n)
    # From the drawing and a moment: where the thing is on which the points are marked. By default that is the room.
    carrier: Callable[[Any, Rows], Placing] | None = None
    span: Callable[[Any], float] | None = None  # from the drawing: how much of the past to show (s), by default
    swept: bool = False  # whether the cone between it and its origin is shaded
    style: LineStyle = LineStyle()  # the scene chooses it, so that trails that are shown together differ

    def of_twin(self) -> "Trail":
        return self._replace(color="red", style=TWIN_STYLE)

    def of_kept_run(self) -> "Trail":
        return self._replace(color="ghost", style=KEPT_STYLE)


def _own_styles() -> Iterator[LineStyle]:
    return (style for style in map(line_style, count()) if style.dashes != TWIN_STYLE.dashes)


def styled_trails(trails: dict[str, Trail]) -> dict[str, Trail]:
    """The trails with dashes in turn, so that the first is solid. Those that shade a cone take their turns apart."""
    styles = {True: _own_styles(), False: _own_styles()}
    return {name: trail._replace(style=next(styles[trail.swept])) for name, trail in trails.items()}
