"""A typed system with nothing to draw: its path in configuration space, or for one coordinate in phase space."""

from collections.abc import Sequence, Set
from typing import ClassVar

import numpy as np

from physics.model import Array, Rows
from physics.typed import Typed
from physics.typed.dynamics.symmetry import goes_round
from scenes.declare import Grip, Pen
from scenes.declare.display_units import Units
from scenes.declare.picture.drawing import on_plane
from scenes.declare.picture.outline import around
from scenes.declare.text.wording import phrase, shown_unit
from scenes.declare.timing import pilot
from scenes.systems.typed.fitted import Fitted

WIDTH = 1.5  # of a flat chart, over its height


class Chart(Fitted):
    """A subclass for each kind of system gives the two or three columns on its axes, each with its label and colour."""

    axes: ClassVar[Sequence[tuple[str, str, str]]]

    def __init__(self, system: Typed) -> None:
        super().__init__(system)
        rows, self._names = pilot(system), [name for name, _, _ in self.axes]
        self._slots = [0, 2] if len(self._names) == 2 else [0, 1, 2]  # of x, y and z
        turning = dict(zip(system.equations.names, goes_round(system), strict=True))
        self._wraps = np.array([turning.get(name, False) for name in self._names])
        values = self._values(rows)
        low, high = values.min(axis=1), values.max(axis=1)
        goes_past = self._wraps & (high - low > 1.5 * np.pi)
        low, high = np.where(goes_past, -np.pi, low), np.where(goes_past, np.pi, high)
        usual = np.array([np.ptp(system.declared[name].slider) for name in self._names])
        half = np.where(high - low > 1e-9 * usual, (high - low) / 2, usual / 4)
        is_space = len(system.equations.names) > 1 and len({system.columns[name].unit for name in self._names}) == 1
        stretch = 1.0 if is_space or len(half) > 2 else np.array([WIDTH, 1])
        self._middle, self._scale = (low + high) / 2, stretch / (half.max() if is_space else half) * np.ones(len(half))
        reach = np.zeros(3)
        reach[self._slots] = np.maximum(half * self._scale, 0.4)
        self.fit(np.array([-reach, reach]))
        units = [system.columns[name].unit for name in self._names]
        self._units = [shown_unit(unit) if unit == "rad" else Units(system, 1).unit(unit) for unit in units]

    def fit(self, cloud: Array) -> None:
        super().fit(cloud)
        self.size = 0.5 * self.extent

    def _values(self, rows: Rows) -> Array:
        values = np.array([rows[name] for name in self._names]).reshape(len(self._names), -1)
        return np.where(self._wraps[:, None], (values + np.pi) % (2 * np.pi) - np.pi, values)

    def places(self, rows: Rows) -> Array:
        values = self._values(rows)
        places = np.zeros((values.shape[1], 3))
        places[:, self._slots] = (values.T - self._middle) * self._scale
        return places

    def trail(self, rows: Rows) -> Array:
        """With a gap where an angle leaves by one side and comes in by the other."""
        values = self._values(rows)[self._wraps]
        leaves = (abs(np.diff(values, append=values[:, -1:])) > np.pi).any(axis=0)
        return np.where(leaves, np.nan, self.places(rows).T)

    @property
    def _corner(self) -> Array:
        corner = self.low.copy()
        corner[self._slots] -= 0.12 * self.size
        return corner

    def draw(self, pen: Pen, now: Rows, layers: Set[str]) -> None:
        (place,), corner = self.places(now), self._corner
        if len(self._slots) > 2 and self.has_floor:
            pen.floor(corner[2], 1.2 * self.extent)
            pen.drop_line("drop line", place, corner[2], "muted")
        for k, (slot, (name, label, color)) in enumerate(zip(self._slots, self.axes, strict=True)):
            along, outward = np.eye(3)[slot], -np.eye(3)[0 if slot == 2 else 2]
            tip = corner + along * (self.high[slot] - corner[slot] + 0.2 * self.size)
            pen.line(f"axis {name}", corner, tip, 0.005 * self.size, "edge")
            pen.label(f"axis {name}", tip, label, color, along)
            for end, level in enumerate((self.low[slot], self.high[slot])):
                mark = corner + along * (level - corner[slot])
                value = float(self._middle[k] + level / self._scale[k])
                value *= abs(value) * self._scale[k] > 0.005
                pen.guide(f"mark {name} {end}", mark, mark + 0.04 * self.size * outward, "edge")
                text = phrase(value, self._units[k], 3)
                pen.label(f"mark {name} {end}", mark + 0.04 * self.size * outward, text, "muted", outward)
        pen.ball("state", place, 0.052 * self.size, "sky")

    def draw_twin(self, pen: Pen, now: Rows) -> None:
        pen.ball("twin", self.places(now)[0], 0.046 * self.size, "red")

    def draw_cloud(self, pen: Pen, copies: Typed, rows: Rows) -> None:
        pen.cloud([self.places(rows).T])

    def outline(self, layers: Set[str]) -> Array:
        low, high = (
            self._corner - 0.36 * self.size * (self.high > self.low),
            self.high + 0.25 * self.size * (self.high > self.low),
        )
        return around(np.array(np.meshgrid(*zip(low, high, strict=True))).reshape(3, -1).T, 0)

    def grips(self, now: Rows) -> list[Grip]:
        (place,) = self.places(now)
        return [Grip(place, place)]

    def dragged(self, now: Rows, eye: Array, ray: Array, grip: int) -> dict[str, float]:
        (place,) = self.places(now)
        target = on_plane(eye, ray, 1) if len(self._slots) == 2 else eye + ray * (ray @ (place - eye))
        values = self._middle + target[self._slots] / self._scale
        places = 3 + np.ceil(np.log10(self._scale)).astype(int)
        return {name: round(v, n) for name, v, n in zip(self._names, values.tolist(), places.tolist(), strict=True)}
