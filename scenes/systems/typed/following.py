"""A view that travels with one body, for a body such as a coin that would be a speck in a picture of its whole path."""

import copy
from collections.abc import Callable, Sequence, Set
from typing import Any, Self

import numpy as np

from physics.model import Array, Rows
from physics.solver.event_log import Happening
from physics.typed import Typed
from physics.typed.interface import position
from scenes.declare import Drawing, Grip, Pen
from scenes.declare.picture.drawing import Landmarks
from scenes.declare.picture.outline import around
from scenes.declare.picture.pen import ORIGIN, Placing, Vector

FOLLOW = "follow"  # the name of its layer
SIZE_IN_REACHES = 4.5  # the drawing's size, as a multiple of how far the body extends from its centre


class _ShiftedPen(Pen):
    """Draws with another pen, with everything moved by `shift`. The floor stays under the body, and its grid slides."""

    def __init__(self, pen: Pen, shift: Array) -> None:
        self._pen, self._shift = pen, shift
        self.theme, self.size, self.fastest_spin = pen.theme, pen.size, pen.fastest_spin

    def put(self, key: str, kind: str, points: Callable[[], Array] | None = None, **values: Any) -> None:
        moved = {name: tuple((self._shift + values[name]).tolist()) for name in ("pos", "origin") if name in values}
        self._pen.put(key, kind, points, **values | moved)

    def slowed(self, spin: float, shown: float = 0) -> None:
        self._pen.slowed(spin, shown)

    def reshape(self, kind: str, points: Array) -> None:
        self._pen.reshape(kind, points)

    def cloud(self, dots: Sequence[Array], links: Sequence[tuple[Array, Array]] = ()) -> None:
        shift = self._shift[:, None]
        self._pen.cloud([points + shift for points in dots], [(a + shift, b + shift) for a, b in links])

    def floor(self, height: float, radius: float, shade: float = 0, shift: Vector | None = None) -> None:
        self._pen.floor(height + self._shift[2], 1.6 * self.size, shade, self._shift * [1, 1, 0])


class Following(Drawing[Typed]):
    """Another drawing, at the scale of one of its bodies, with that body kept in the middle."""

    def __init__(self, whole: Drawing[Typed], body: str, reach: float, heights: tuple[float, float]) -> None:
        """The body extends so far from its centre (m), and that centre keeps between these heights."""
        super().__init__(whole.system)
        self._whole, self._body, self._reach = whole, body, reach
        self.size, self.rate = SIZE_IN_REACHES * reach, whole.rate
        rises_far = heights[1] - heights[0] > 4 * reach  # otherwise the body is seen to rise and fall
        self._followed_axes = np.array([1, 1, rises_far])
        self._heights = (0.0, 0.0) if rises_far else heights
        self._shift = ORIGIN

    # The drawings for all moments are equal, since the camera need not frame each one anew.

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Following) and other._whole is self._whole

    def __hash__(self) -> int:
        return id(self._whole)

    def room(self, now: Rows) -> Placing:
        """Where the room is in this view."""
        return Placing(-position(now, self._body) * self._followed_axes, np.eye(3))

    def at(self, now: Rows) -> Self:
        shifted = copy.copy(self)
        shifted._shift = self.room(now).origin
        return shifted

    def draw(self, pen: Pen, now: Rows, layers: Set[str]) -> None:
        self._whole.draw(_ShiftedPen(pen, self._shift), now, layers)

    def shown_events(self, layers: Set[str]) -> Set[str]:
        return self._whole.shown_events(layers)

    def draw_event(self, pen: Pen, event: Happening, layers: Set[str]) -> None:
        self._whole.draw_event(_ShiftedPen(pen, self._shift), event, layers)

    def draw_twin(self, pen: Pen, now: Rows) -> None:
        self._whole.draw_twin(_ShiftedPen(pen, self._shift), now)

    def draw_flash(self, pen: Pen, now: Rows) -> None:
        self._whole.draw_flash(_ShiftedPen(pen, self._shift), now)

    def draw_cloud(self, pen: Pen, copies: Typed, rows: Rows) -> None:
        self._whole.draw_cloud(_ShiftedPen(pen, self._shift), copies, rows)

    def outline(self, layers: Set[str]) -> Array:
        return around(np.array([[0, 0, height] for height in self._heights]), 2.6 * self._reach)

    def landmarks(self, now: Rows) -> Landmarks:
        return Landmarks(*(points + self.room(now).origin for points in self._whole.landmarks(now)))

    def grips(self, now: Rows) -> list[Grip]:
        return []  # the view would move with the drag


def room_of(drawing: Drawing[Typed], now: Rows) -> Placing:
    """The carrier of a trail that is marked in the room, in either view."""
    return drawing.room(now) if isinstance(drawing, Following) else Placing(ORIGIN, np.eye(3))
