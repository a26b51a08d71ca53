"""A chain with nothing to draw: its coordinates side by side, each as the height of a bead."""

from collections.abc import Set

import numpy as np

from physics.model import Array, Rows
from physics.symbolic.text.spelling import pretty
from physics.typed import Typed
from physics.typed.interface import describe, typical_sizes
from scenes.declare import UP, Grip, Pen
from scenes.declare.display_units import Units
from scenes.declare.picture.drawing import on_plane
from scenes.declare.picture.outline import around
from scenes.declare.text.wording import phrase
from scenes.declare.timing import pilot
from scenes.systems.typed.growing import GrowingDrawing

HALF_WIDTH = 2.4  # for a greatest height of 1
FINEST_BEAD = 0.012  # radius


class Profile(GrowingDrawing):
    is_to_scale = False

    def __init__(self, system: Typed) -> None:
        super().__init__(system)
        self._names = describe(type(system)).coordinates
        self._places = np.linspace(-HALF_WIDTH, HALF_WIDTH, len(self._names))
        self._unit = Units(system, 1).of_column(system.columns[self._names[0]].unit)
        greatest = float(abs(self._values(pilot(system))).max()) or max(typical_sizes(system).values())
        self._tick = float(f"{greatest:.2g}")
        self._scale = 1 / greatest
        self._radius = float(np.clip(0.7 * HALF_WIDTH / len(self._names), FINEST_BEAD, 0.1))
        self.enclose(np.array([[-HALF_WIDTH, 0, -1], [HALF_WIDTH, 0, 1]]))

    def enclose(self, points: Array) -> None:
        super().enclose(points)
        self.size = 0.5 * self.extent

    def _values(self, rows: Rows) -> Array:
        return np.array([rows[name] for name in self._names]).reshape(len(self._names), -1)

    def positions(self, rows: Rows) -> Array:
        heights = self._values(rows).T * self._scale
        return np.stack(np.broadcast_arrays(self._places, 0.0, heights), axis=-1).reshape(-1, 3)

    def draw(self, pen: Pen, now: Rows, layers: Set[str]) -> None:
        places, left = self.positions(now), np.array([-HALF_WIDTH - 0.25, 0, 0])
        pen.guide("zero", left, -left, "edge")
        pen.line("axis", left - UP, left + UP, 0.005 * self.size, "edge")
        for key, value in (("lowest", -self._tick), ("highest", self._tick)):
            pen.label(key, left + value * self._scale * UP, phrase(value, self._unit, 3), "muted", (-1, 0, 0))
        for index in (0, -1):
            pen.label(f"name {index}", (self._places[index], 0, -1.1), pretty(self._names[index]), "text", -UP)
        pen.path("profile", places.T, 0.004 * self.size, "steel")
        for name, place in zip(self._names, places, strict=True):
            pen.ball(name, place, self._radius, "sky")

    def draw_twin(self, pen: Pen, now: Rows) -> None:
        pen.path("twin", self.positions(now).T, 0.004 * self.size, "red")

    def draw_cloud(self, pen: Pen, copies: Typed, rows: Rows) -> None:
        """A few of the beads are enough to show how the copies part."""
        places = self.positions(rows).reshape(-1, len(self._names), 3)
        pen.cloud(list(places[:, :: -(-len(self._names) // 8)].transpose(1, 2, 0)))

    def outline(self, layers: Set[str]) -> Array:
        return around(np.array([self.low - [0.9, 0, 0.35], self.high + np.array([0.3, 0, 0.15])]), 0)

    def grips(self, now: Rows) -> list[Grip]:
        return [Grip.at(place) for place in self.positions(now)]

    def dragged(self, now: Rows, eye: Array, ray: Array, grip: int) -> dict[str, float]:
        decimals = 3 + int(np.ceil(np.log10(self._scale)))
        return {self._names[grip]: round(float(on_plane(eye, ray, 1)[2]) / self._scale, decimals)}
