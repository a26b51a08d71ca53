"""A typed system with nothing to draw: its path in configuration space, or for one coordinate in phase space."""

from collections.abc import Sequence, Set
from typing import ClassVar, NamedTuple

import numpy as np

from physics.model import Array, Rows
from physics.typed import Typed
from physics.typed.interface import describe, revolving_coordinates
from scenes.declare import Grip, Pen
from scenes.declare.display_units import Units
from scenes.declare.picture.drawing import on_plane
from scenes.declare.picture.outline import around
from scenes.declare.text.wording import phrase
from scenes.declare.timing import pilot
from scenes.systems.typed.growing import GrowingDrawing

ASPECT_RATIO = 1.5  # the width of a flat chart, over its height


class ChartAxis(NamedTuple):
    column: str
    label: str
    color: str


class Chart(GrowingDrawing):
    """Each kind of system has a subclass, which gives the two or three `axes`."""

    is_to_scale = False
    axes: ClassVar[Sequence[ChartAxis]]

    def __init__(self, system: Typed) -> None:
        super().__init__(system)
        self._columns = [axis.column for axis in self.axes]
        self._is_flat = len(self.axes) == 2
        self._directions = [0, 2] if self._is_flat else [0, 1, 2]  # which of x, y and z each axis lies along
        self._wraps = np.array([name in revolving_coordinates(system) for name in self._columns])
        units = [system.columns[name].unit for name in self._columns]
        self._units = [Units(system, 1).of_column(unit) for unit in units]
        self._middle, half_range = self._ranges(pilot(system))
        if len(describe(type(system)).coordinates) > 1 and len(set(units)) == 1:  # like axes get the same scale
            self._scale = np.full(len(units), 1 / half_range.max())
        else:
            self._scale = (np.array([ASPECT_RATIO, 1]) if self._is_flat else 1.0) / half_range
        reach = np.zeros(3)
        reach[self._directions] = np.maximum(half_range * self._scale, 0.4)
        self.enclose(np.array([-reach, reach]))

    def _ranges(self, rows: Rows) -> tuple[Array, Array]:
        """The middle of each axis and half its range, in SI. An axis on which nothing moves follows its slider."""
        values = self._values(rows)
        low, high = values.min(axis=1), values.max(axis=1)
        whole_turn = self._wraps & (high - low > 1.5 * np.pi)
        low, high = np.where(whole_turn, -np.pi, low), np.where(whole_turn, np.pi, high)
        of_slider = np.array([np.ptp(self.system.parameter(name).slider) for name in self._columns])
        return (low + high) / 2, np.where(high - low > 1e-9 * of_slider, (high - low) / 2, of_slider / 4)

    def enclose(self, points: Array) -> None:
        super().enclose(points)
        self.size = 0.5 * self.extent

    def _values(self, rows: Rows) -> Array:
        """A row of SI values for each axis, with an angle that goes round brought within ±π."""
        values = np.array([rows[name] for name in self._columns]).reshape(len(self._columns), -1)
        return np.where(self._wraps[:, None], (values + np.pi) % (2 * np.pi) - np.pi, values)

    def positions(self, rows: Rows) -> Array:
        values = self._values(rows)
        positions = np.zeros((values.shape[1], 3))
        positions[:, self._directions] = (values.T - self._middle) * self._scale
        return positions

    def trail(self, rows: Rows) -> Array:
        """The path (3 × n), with a gap where an angle leaves by one side and comes in by the other."""
        angles = self._values(rows)[self._wraps]
        leaves = (abs(np.diff(angles, append=angles[:, -1:])) > np.pi).any(axis=0)
        return np.where(leaves, np.nan, self.positions(rows).T)

    @property
    def _corner(self) -> Array:
        """Where the axes meet."""
        corner = self.low.copy()
        corner[self._directions] -= 0.12 * self.size
        return corner

    def draw(self, pen: Pen, now: Rows, layers: Set[str]) -> None:
        (place,), corner = self.positions(now), self._corner
        if not self._is_flat and self.has_floor:
            pen.floor(corner[2], 1.2 * self.extent)
            pen.drop_line("drop line", place, corner[2], "muted")
        for index in range(len(self.axes)):
            self._draw_axis(pen, index, corner)
        pen.ball("state", place, 0.052 * self.size, "sky")

    def _draw_axis(self, pen: Pen, index: int, corner: Array) -> None:
        """Draw one axis with its name, and a labelled tick at each end of its range."""
        axis, direction, scale = self.axes[index], self._directions[index], self._scale[index]
        along, outward = np.eye(3)[direction], -np.eye(3)[0 if direction == 2 else 2]
        tip = corner + along * (self.high[direction] - corner[direction] + 0.2 * self.size)
        pen.line(f"axis {axis.column}", corner, tip, 0.005 * self.size, "edge")
        pen.label(f"axis {axis.column}", tip, axis.label, axis.color, along)
        for end, level in enumerate((self.low[direction], self.high[direction])):
            key, foot = f"mark {axis.column} {end}", corner + along * (level - corner[direction])
            value = float(self._middle[index] + level / scale)
            if abs(value) * scale <= 0.005:  # it is too near zero to be told from it on the chart
                value = 0.0
            tick_end = foot + 0.04 * self.size * outward
            pen.guide(key, foot, tick_end, "edge")
            pen.label(key, tick_end, phrase(value, self._units[index], 3), "muted", outward)

    def draw_twin(self, pen: Pen, now: Rows) -> None:
        pen.ball("twin", self.positions(now)[0], 0.046 * self.size, "red")

    def draw_cloud(self, pen: Pen, copies: Typed, rows: Rows) -> None:
        pen.cloud([self.positions(rows).T])

    def outline(self, layers: Set[str]) -> Array:
        has_axis = self.high > self.low  # only those directions need room for labels
        low = self._corner - np.where(has_axis, 0.36 * self.size, 0)
        high = self.high + np.where(has_axis, 0.25 * self.size, 0)
        return around(np.array(np.meshgrid(*zip(low, high, strict=True))).reshape(3, -1).T, 0)

    def grips(self, now: Rows) -> list[Grip]:
        (place,) = self.positions(now)
        return [Grip.at(place)]

    def dragged(self, now: Rows, eye: Array, ray: Array, grip: int) -> dict[str, float]:
        (place,) = self.positions(now)
        target = on_plane(eye, ray, 1) if self._is_flat else eye + ray * (ray @ (place - eye))
        values = self._middle + target[self._directions] / self._scale
        decimals = 3 + np.ceil(np.log10(self._scale)).astype(int)
        start = dict(zip(self._columns, map(round, values.tolist(), decimals.tolist()), strict=True))
        if not describe(type(self.system)).constraints:
            return start
        # Only the coordinate that has been dragged furthest is set, and the constraints move the others.
        furthest = self._columns[abs(target - place)[self._directions].argmax()]
        return {furthest: start[furthest]}
