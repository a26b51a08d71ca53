"""One run of a scene: its trajectory and its twin's, and the numbers that its plots and readouts take from them."""

import math
import time
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import ArrayLike

from physics.analysis.comparison import WAITING, measure
from physics.analysis.theory import Value
from physics.analysis.twin import log_separation, twin_of
from physics.model import ENERGIES, Array, Rows, System
from physics.model.outcome import Status, Stopped
from physics.solver.scales import scales
from physics.solver.trajectory import Trajectory
from scenes.declare import Durations, Plot, Quantity, Scene
from scenes.declare.display_units import Units
from scenes.declare.timing import pace_of, pilot
from scenes.declare.view import TWIN, ViewSettings

# In rad of the fastest motion. The first fits in a trajectory's memory; more is computed again after a rewind.
REMEMBERED, LONGEST_SPAN = 1500.0, 10_000.0
LAW_POINTS = 601
BEFORE_STOP = 2e-3  # rad; at a stop itself, some values are all but infinite


@lru_cache(maxsize=16)
def _usual_span(scene: Scene) -> float:
    """As much of the past as the scene's defaults need (rad). Faster settings show a shorter time."""
    usual = scene.kind()
    return min(max(max(scene.durations(usual)) * scales(usual).rate, REMEMBERED), LONGEST_SPAN)


def _within_a_turn(quantity: Quantity, values: Array) -> Array:
    """With a gap where an angle leaves by one side of the plot and comes in by the other."""
    if quantity.wraps is None:
        return values
    wrapped = quantity.wrapped(values)
    return np.where(abs(np.diff(wrapped, append=wrapped[-1])) > 180, np.nan, wrapped)


def _alike(old: dict[str, Value], new: dict[str, Value]) -> bool:
    """Whether two measurements found the same numbers, and wait for none."""
    pairs = [(old.get(name), value) for name, value in new.items() if isinstance(value, float)]
    same = (isinstance(before, float) and math.isclose(before, value, rel_tol=1e-7) for before, value in pairs)
    return bool(pairs) and all(same) and WAITING not in new.values()


class Motion:
    def __init__(self, scene: Scene, system: System, view: ViewSettings | None = None) -> None:
        self.scene, self.system = scene, system
        self.trajectory, self.drawing, self.pace = Trajectory(system), scene.drawing(system), pace_of(system)
        self.twin: Motion | None = None
        self.twin_offset = 0.0
        self._stop: Stopped | None = None
        if view and TWIN in view.layers:
            twin = twin_of(system, view.twin, view.twin_offset)
            self.twin, self.twin_offset = Motion(scene, twin.system), twin.offset
        self.measure_until = 0.0  # s; the session moves it on a few times a second
        self.measuring_cost = 0.0  # s that the last measurement took
        self.repeats = 0  # measurements in a row that have found nothing new
        self._measured_until = -1.0
        self._laws: dict[Plot, list[Array]] = {}
        self._measured: dict[str, Value] = {}

    def prepare(self, start: float, end: float, deadline: float) -> float:
        """As `Trajectory.prepare`, for the twin too. The two take turns, so neither runs far ahead."""
        own_deadline = (time.perf_counter() + deadline) / 2 if self.twin else deadline
        try:
            reached = self.trajectory.prepare(min(start, self.end), min(end, self.end), own_deadline)
        except Stopped as stop:
            self._stop = stop
            reached = min(end, self.end)
        return self.twin.prepare(min(start, reached), reached, deadline) if self.twin else reached

    def sample(self, times: ArrayLike) -> Rows:
        """A time after the end gives the end."""
        while True:
            try:
                return self.trajectory.sample(np.minimum(times, self.end) if self._stop else times)
            except Stopped as stop:
                if self._stop and stop.t >= self._stop.t:
                    raise
                self._stop = stop

    @property
    def stop(self) -> Stopped | None:
        """Why the motion, or its twin's, is known to end."""
        stops = [self._stop, self.twin.stop if self.twin else None]
        return min((stop for stop in stops if stop), key=lambda stop: stop.t, default=None)

    @property
    def end(self) -> float:
        """The last moment that is shown (s), as far as is known."""
        stop = self.stop
        if stop and stop.status == Status.ENDED:
            return stop.t
        return max(stop.t - BEFORE_STOP / self.trajectory.rate, 0.9 * stop.t) if stop else math.inf

    @property
    def measured(self) -> dict[str, Value]:
        """It costs as much as several frames, so it is worked out only when something shows it."""
        if self._measured_until != self.measure_until:
            began, before = time.perf_counter(), self._measured
            self._measured, self._measured_until = measure(self.trajectory, self.measure_until), self.measure_until
            self.repeats = self.repeats + 1 if _alike(before, self._measured) else 0
            self.measuring_cost = time.perf_counter() - began
        return self._measured

    # How much of the past is shown (s)

    @cached_property
    def _durations(self) -> Durations:
        return self.scene.durations(self.system)

    def limited(self, span: float) -> float:
        return min(span, _usual_span(self.scene) / self.trajectory.rate)

    def trail_span(self, asked: float | None) -> float:
        return min(asked, LONGEST_SPAN / self.trajectory.rate) if asked else self.limited(self._durations.trails)

    def plot_span(self, plot: Plot) -> float:
        return self.limited(plot.span(self.system) if plot.span else self._durations.graphs * (2 if plot.twin else 1))

    # Plots

    @cached_property
    def units(self) -> Units:
        return Units(self.system, self.drawing.size)

    @cached_property
    def plots(self) -> dict[str, Plot]:
        """The scene's, in units that fit."""
        return {name: self.units.plot(plot) for name, plot in self.scene.plots.items()}

    def obstacle(self, plot: Plot) -> str:
        if plot.twin and not self.twin:
            return "To see this, tick “Run a twin” on the Compare tab."
        return plot.obstacle(self.system)

    def values(self, plot: Plot, rows: Rows) -> list[Array]:
        """The plot's x, and then each of its curves."""
        if plot.twin and self.twin:
            other = self.twin.sample(rows["t"])
            rows = {**rows, "log_separation": log_separation(rows, other, self._weights)}
        values = [quantity.value(self.system, rows) for quantity in (plot.x, *plot.ys)]
        return values if plot.against_time else list(map(_within_a_turn, (plot.x, *plot.ys), values))

    def laws(self, plot: Plot) -> list[Array]:
        """The points of each of a plot's formulas."""
        if plot not in self._laws:
            name, low, high = plot.over
            grid = np.linspace(low, high, LAW_POINTS)
            x = plot.x.value(self.system, {name: grid})
            self._laws[plot] = [np.column_stack([x, law.values(self.system, grid) * law.factor]) for law in plot.laws]
        return self._laws[plot]

    def well(self, name: str, now: Rows) -> list[Array]:
        """The points of each part of an effective potential's plot."""
        plot = self.scene.plots[name]
        assert plot.well
        factors = [self.units.unit(quantity.unit).factor for quantity in (plot.x, plot.ys[0])]
        return [points * factors for points in plot.well(self.system, now)]

    @cached_property
    def _weights(self) -> dict[str, float]:
        if self.scene.separation and self.units.everyday:
            return self.scene.separation
        rows = pilot(self.system)
        state = [name for name in self.system.state_names if name in rows and name not in (*ENERGIES, "work")]
        names = self.scene.separation or state or list(rows)
        return {name: 1 / (float(np.abs(rows[name]).max()) or 1) for name in names}
