"""One run of a scene: its trajectory and its twin's, and the numbers that its plots and readouts take from them."""

import math
import time
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Set
from functools import cached_property, lru_cache
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from physics.analysis.chaos.lyapunov import LONGEST_LAG
from physics.analysis.comparison import WAITING, measure
from physics.analysis.theory import Value
from physics.analysis.twin import log_separation, twin_of
from physics.model import ENERGIES, Array, Rows, System
from physics.model.capabilities import event_counts, records
from physics.model.outcome import Ended, Status, Stopped
from physics.solver.event_log import Happening, happenings, named_events
from physics.solver.scales import scales
from physics.solver.trajectory import Trajectory
from physics.translation import tr
from scenes.declare import Drawing, Durations, Plot, Quantity, Scene
from scenes.declare.display_units import Units
from scenes.declare.timing import pace_of, pilot
from scenes.declare.view import TWIN, ViewSettings

# These three are in radians of the fastest motion.
REMEMBERED_SPAN = 1500.0  # so much of the past fits in a trajectory's memory; more is computed again after a rewind
LONGEST_SPAN = 10_000.0  # no trail or graph shows more
MARGIN_BEFORE_STOP = 2e-3  # a failed motion is shown until this before its stop, where some values are all but infinite

FORMULA_POINTS = 601  # on the curve of a formula
MARKS_KEPT = 5000  # of the latest events
MOST_MARKS = 60  # of one event, on a graph or on the Time slider; more would only be a blur


class Window(NamedTuple):
    """The stretch of a run that a trail or a graph shows (s)."""

    end: float
    span: float

    @property
    def start(self) -> float:
        return max(self.end - self.span, 0)


class EventMark(NamedTuple):
    """One time that a named event has happened."""

    t: float  # s
    event: str


@lru_cache(maxsize=16)
def _usual_span(scene: Scene) -> float:
    """How much of the past the scene may show (rad). It suits the defaults, so a faster motion shows a shorter time."""
    usual = scene.kind()
    needed = max(scene.durations(usual)) * scales(usual).rate
    return min(max(needed, REMEMBERED_SPAN), LONGEST_SPAN)


def _within_a_turn(quantity: Quantity, values: Array) -> Array:
    """An angle's values within one turn, with a gap where it leaves by one side of the plot and enters by the other."""
    if quantity.wraps is None:
        return values
    wrapped = quantity.wrapped(values)
    return np.where(abs(np.diff(wrapped, append=wrapped[-1])) > 180, np.nan, wrapped)


def _same_results(old: dict[str, Value], new: dict[str, Value]) -> bool:
    """Whether two rounds of measurements found the same numbers, with none still awaited."""
    pairs = [(old.get(name), value) for name, value in new.items() if isinstance(value, float)]
    same = (isinstance(before, float) and math.isclose(before, value, rel_tol=1e-7) for before, value in pairs)
    return bool(pairs) and all(same) and WAITING not in new.values()


class Motion:
    """The run of one system in a scene, with a twin if the view asks for one."""

    def __init__(self, scene: Scene, system: System, view: ViewSettings | None = None) -> None:
        self.scene, self.system = scene, system
        self.trajectory = Trajectory(system)
        self._drawing: Drawing[Any] | None = scene.drawing(system)
        self.pace = pace_of(system)
        self.twin: Motion | None = None
        self.twin_offset = 0.0
        self._stop: Stopped | None = None
        if view and TWIN in view.layers:
            twin = twin_of(system, view.twin, view.twin_offset)
            self.twin, self.twin_offset = Motion(scene, twin.system), twin.offset
        self.measure_until = 0.0  # the time up to which to measure (s); the session moves it on a few times a second
        self.measuring_cost = 0.0  # how long the last measurements took to make (s)
        self.repeats = 0  # how many times in a row they have found nothing new
        self._measured_until = -1.0
        self._measured: dict[str, Value] = {}
        self._formula_points: dict[Plot, list[Array]] = {}
        self.event_labels = {name: count.label for name, count in event_counts(system).items() if scene.marks_events}
        self._marks: list[EventMark] = []
        self._marked = Counter[str]()
        self._marked_until = 0.0  # s
        self._latest: Happening | None = None  # the last result of `latest_event`

    @property
    def drawing(self) -> Drawing[Any]:
        if self._drawing is None:
            self._drawing = self.scene.drawing(self.system)
        return self._drawing

    def forget(self) -> None:
        """Give up the steps and the drawing of a run that is out of sight. Both are made again exactly when needed."""
        self.trajectory.forget()
        self._drawing = None

    def prepare(self, start: float, end: float, deadline: float) -> float:
        """As `Trajectory.prepare`, for the twin too. The two take turns, so neither runs far ahead."""
        own_deadline = (time.perf_counter() + deadline) / 2 if self.twin else deadline
        try:
            reached = self.trajectory.prepare(min(start, self.end), min(end, self.end), own_deadline)
        except Stopped as stop:
            self._stop = stop.detached()
            reached = min(end, self.end)
        self._mark_events(reached)
        if not self.twin:
            return reached
        of_twin = self.twin.prepare(min(start, reached), reached, deadline)
        return reached if self.twin.has_ended_by(of_twin) else of_twin

    def has_ended_by(self, t: float) -> bool:
        """Whether an event has ended the motion, as a result, at this time (s) or before."""
        return isinstance(self._stop, Ended) and t >= self._stop.t

    def _mark_events(self, reached: float) -> None:
        """Note the events up to this time, while their steps are still in memory."""
        if self.event_labels and reached > self._marked_until:
            for jump in self.trajectory.jumps(math.nextafter(self._marked_until, math.inf), reached):
                names = self.scene.marked_events([name for name, _ in named_events(self.system, jump)], self._marked)
                self._marks += [EventMark(jump.t, name) for name in names]
                self._marked.update(names)
            self._marks, self._marked_until = self._marks[-MARKS_KEPT:], reached

    def event_times(self, start: float, end: float) -> dict[str, list[float]]:
        """When each event has happened between two times (s). One that happens too often to be marked has none."""
        first, last = (
            search(self._marks, t, key=itemgetter(0)) for search, t in ((bisect_left, start), (bisect_right, end))
        )
        times: dict[str, list[float]] = {name: [] for name in self.event_labels}
        for t, name in self._marks[first:last]:
            times[name].append(t)
        return {name: own if len(own) <= MOST_MARKS else [] for name, own in times.items()}

    def latest_event(self, names: Set[str], window: Window) -> Happening | None:
        """The last time in a window that one of these events has happened."""
        for jump in reversed(self.trajectory.jumps(window.start, min(window.end, self.end))):
            if any(name in names for name, _ in named_events(self.system, jump)):
                if not (self._latest and self._latest.t == jump.t and self._latest.name in names):
                    self._latest = next(one for one in happenings(self.system, [jump]) if one.name in names)
                return self._latest
        return None

    def work_ahead(self, t: float, deadline: float) -> None:
        """As `Trajectory.work_ahead`, for the twin too."""
        self.trajectory.work_ahead(t, deadline)
        if self.twin:
            self.twin.work_ahead(t, deadline)

    def sample(self, times: ArrayLike) -> Rows:
        """The rows at these times. A time after the motion's end gives the row at its end."""
        while True:
            try:
                return self.trajectory.sample(np.minimum(times, self.end) if self._stop else times)
            except Stopped as stop:
                if self._stop and stop.t >= self._stop.t:
                    raise
                self._stop = stop.detached()

    @property
    def stop(self) -> Stopped | None:
        """Why and when the motion ends or its twin fails, if that is known yet."""
        of_twin = self.twin.stop if self.twin else None
        stops = [self._stop, None if isinstance(of_twin, Ended) else of_twin]  # a twin that ends first simply rests
        return min((stop for stop in stops if stop), key=lambda stop: stop.t, default=None)

    @property
    def end(self) -> float:
        """The last moment that is shown (s), as far as is known."""
        stop = self.stop
        if not stop:
            return math.inf
        if stop.status == Status.ENDED:
            return stop.t
        return max(stop.t - MARGIN_BEFORE_STOP / self.trajectory.rate, 0.9 * stop.t)

    @property
    def measured(self) -> dict[str, Value]:
        """The latest measurements. They cost as much as several frames, so they are made only when asked for."""
        if self._measured_until != self.measure_until:
            began, before = time.perf_counter(), self._measured
            self._measured, self._measured_until = measure(self.trajectory, self.measure_until), self.measure_until
            self.repeats = self.repeats + 1 if _same_results(before, self._measured) else 0
            self.measuring_cost = time.perf_counter() - began
        return self._measured

    # How much of the past is shown (s)

    @cached_property
    def _durations(self) -> Durations:
        return self.scene.durations(self.system)

    def limited(self, span: float) -> float:
        """This span, or as much of it as can be drawn in every frame."""
        return min(span, _usual_span(self.scene) / self.trajectory.rate)

    def trail_span(self, asked: float | None) -> float:
        """The span of the trails: what the user has asked for, or else the scene's choice."""
        return min(asked, LONGEST_SPAN / self.trajectory.rate) if asked else self.limited(self._durations.trails)

    @cached_property
    def strobe_interval(self) -> float:
        """The time between two flashes of the strobe (s)."""
        return self.scene.strobe(self.system)

    def plot_span(self, plot: Plot) -> float:
        if plot.span:
            return self.limited(plot.span(self.system))
        return self.limited(2 * self._durations.graphs if plot.twin else self._durations.graphs)  # twins part slowly

    # The numbers on the plots

    @cached_property
    def units(self) -> Units:
        return Units(self.system, self.drawing.size)

    @cached_property
    def plots(self) -> dict[str, Plot]:
        """The scene's plots, in units that suit this motion."""
        return {name: self.units.plot(plot) for name, plot in self.scene.plots.items()}

    def obstacle(self, plot: Plot) -> str:
        """Why this motion cannot show a plot, or "" if it can."""
        if plot.twin and not self.twin:
            return tr("To see this, tick “Run a twin” on the Compare tab.")
        return plot.obstacle(self.system)

    def plot_values(self, plot: Plot, rows: Rows) -> list[Array]:
        """The values of the plot's x for these rows, and then those of each of its ys."""
        if plot.twin and self.twin:
            rows = {**rows, "log_separation": self._log_separation(rows, self.twin)}
        values = [quantity.value(self.system, rows) for quantity in (plot.x, *plot.ys)]
        return values if plot.against_time else list(map(_within_a_turn, (plot.x, *plot.ys), values))

    def formula_points(self, plot: Plot) -> list[Array]:
        """The points (n × 2) of each of a plot's formulas, with this system's values."""
        if not plot.over:
            return []
        if plot not in self._formula_points:
            grid = np.linspace(plot.over.low, plot.over.high, FORMULA_POINTS)
            x = plot.x.value(self.system, {plot.over.name: grid})
            ys = (formula.values(self.system, grid) * formula.shown_in.factor for formula in plot.formulas)
            self._formula_points[plot] = [np.column_stack([x, y]) for y in ys]
        return self._formula_points[plot]

    def well(self, name: str, now: Rows) -> list[Array]:
        """The points (n × 2) of each part of the effective potential that this plot shows, at one moment."""
        plot = self.scene.plots[name]
        assert plot.well
        factors = [self.units.of_quantity(quantity).factor for quantity in (plot.x, plot.ys[0])]
        return [points * factors for points in plot.well(self.system, now)]

    def _log_separation(self, rows: Rows, twin: "Motion") -> Array:
        """An impact comes an instant sooner for one of the two, which is no true separation and is passed over."""
        other, weights = twin.sample(rows["t"]), self._separation_weights
        found = log_separation(rows, other, weights)
        counts = [name for name in records(self.system).discrete if name in rows]
        if np.any(differ := np.any([rows[name] != other[name] for name in counts], axis=0)):
            earlier = np.maximum(rows["t"] - LONGEST_LAG / self.trajectory.rate, 0)
            before = log_separation(self.sample(earlier), twin.sample(earlier), weights)
            return np.where(differ, np.minimum(found, before), found)
        return found

    @cached_property
    def _separation_weights(self) -> dict[str, float]:
        """The columns in which the twin's separation is measured, each with the weight that makes it of order 1."""
        if self.scene.separation and self.units.everyday:
            return self.scene.separation
        rows = pilot(self.system)
        left_out = {*ENERGIES, "work"}.union(*records(self.system))
        state = [name for name in self.system.state_names if name in rows and name not in left_out]
        state = [name for name in state if not self.system.columns[name].whole] or state
        names = self.scene.separation or state or list(rows)
        return {name: 1 / (float(np.abs(rows[name]).max()) or 1) for name in names}
