"""Draws the twin so that it differs from the run by more than its colour: its balls are striped, and it has a name."""

import math
from collections.abc import Callable
from typing import Any

from physics.model import Array, Rows
from physics.translation import tr
from scenes.declare.picture.drawing import Drawing
from scenes.declare.picture.pen import Pen, Triple

NAME, COLOR = tr("Twin"), "red"
PARTED = 0.08  # of the drawing's size; a twin that is nearer than this to the run is not named


class _TwinPen(Pen):
    """Notes where a twin's masses are, and passes its parts on to another pen if it has one."""

    def __init__(self, like: Pen, pen: Pen | None) -> None:
        self._pen, self.theme, self.size = pen, like.theme, like.size
        self.masses: list[tuple[Triple, float]] = []  # the centre and the radius of each

    def reshape(self, kind: str, points: Array) -> None:
        self.masses.append((tuple(points[:, points.shape[1] // 3].tolist()), 0))
        if self._pen:
            self._pen.reshape(kind, points)

    def put(self, key: str, kind: str, points: Callable[[], Array] | None = None, **values: Any) -> None:
        if kind in ("ball", "bead", "box"):
            self.masses.append((values["pos"], max(values["size"]) / 2))
        if self._pen:
            self._pen.put(key, "twin ball" if kind in ("ball", "bead") else kind, points, **values)


def draw_named_twin(pen: Pen, drawing: Drawing[Any], twin: Rows, run: Rows) -> None:
    """Draw the twin at one moment. Its name is beside the last of its masses that has parted from the run's."""
    drawn, original = _TwinPen(pen, pen), _TwinPen(pen, None)
    drawing.draw_twin(drawn, twin)
    drawing.draw_twin(original, run)
    for (centre, radius), (other, _) in reversed(list(zip(drawn.masses, original.masses, strict=False))):
        if (distance := math.dist(centre, other)) > PARTED * pen.size:
            away = [(own - its) / distance * radius for own, its in zip(centre, other, strict=True)]
            pen.label("twin's name", centre, NAME, COLOR, away, clear=radius)
            return
