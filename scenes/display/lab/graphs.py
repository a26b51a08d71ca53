"""The lab's two graphs, which are a match and its residuals, and the data on the scene's own plots."""

import math
import time
from functools import lru_cache
from typing import Any

import numpy as np

from physics.fitting.fit_wording import unit_for_size
from physics.model import Array
from physics.model.parameters import Unit
from physics.translation import tr
from scenes.declare import Plot
from scenes.declare.text.typeset import escaped
from scenes.declare.text.wording import with_unit
from scenes.display.stage.graphs import Graph
from scenes.display.stage.legend import inked, sample
from scenes.lab_series import UNUSED_COLOR, column_series, data_series, model_series, residual_series, scene_plot_series
from scenes.motion import MOST_MARKS, Window
from scenes.series import Mark, Series, styled
from scenes.session.experiment import Experiment
from scenes.session.lab.bench import Bench

MODEL_REACH = 2.0  # the axis follows a model this many times the data's range beyond them, and no further
LONG_CLOCK = 1e5  # in the unit that is shown; a clock that starts later would need too many figures on the axis
REST = 8  # while the model is being computed, its series are made for one part in this many of the time at most
NOT_MATCHED = tr("To see the residuals, match this column to a quantity of the model.")


def clock_offset(experiment: Experiment) -> float:
    """What the lab's graphs take off the file's clock, in the unit that is shown. It is 0 unless that reads a date."""
    assert experiment.lab
    first = experiment.lab.recording.t.item(0) * experiment.motion.units.time.factor
    return math.floor(first) if abs(first) > LONG_CLOCK else 0


def time_at(experiment: Experiment, place: float) -> float:
    """The time on the file's clock (s) of a place on the lab's axis."""
    return (place + clock_offset(experiment)) / experiment.motion.units.time.factor


def dragged_times(experiment: Experiment, places: tuple[float, float]) -> list[float]:
    """The times on the file's clock (s) of two places on the lab's axis, in order and to a hundredth of their gap."""
    digits = 2 - math.floor(math.log10(abs(places[1] - places[0])))
    return sorted(time_at(experiment, round(place, digits)) for place in places)


def _points(series: Series) -> Array:
    assert isinstance(series.points, np.ndarray)
    return series.points


def _marked(series: Series) -> Series:
    """Restarts are vertical lines, as events are, unless they are so many that these would be a blur."""
    is_few = series.mark is Mark.DOTS and len(_points(series)) <= MOST_MARKS
    return series._replace(mark=Mark.VERTICAL) if is_few else series


def _legend_entry(series: Series) -> str:
    label, color = escaped(series.quantity.label), series.quantity.color
    ink = "muted" if color == UNUSED_COLOR else color  # that colour is too faint for text
    return inked(ink, inked(color, sample(series)) + label)


def _legend(series: list[Series]) -> str:
    """The name of each series beside its mark, and then their unit, as HTML."""
    entries = [_legend_entry(one) for one in styled(series) if one.is_named]
    unit = series[0].quantity.unit
    return " ".join([*entries, f"<span>({escaped(unit)})</span>"] if unit else entries)


def _reach(data: list[Series], model: Series) -> list[float] | None:
    """The limits of the vertical axis. They hold the model's start, but keep a runaway from flattening the data."""
    curve = _points(model)[:, 1]
    values = np.concatenate([*(_points(one)[:, 1] for one in data), curve[np.isfinite(curve)][:1]])
    if not values.size or not (spare := MODEL_REACH * np.ptp(values)):
        return None
    return [values.min() - spare, values.max() + spare]


class LabGraphs:
    """Makes one tab's series, and keeps them for as long as they hold, so that nothing is sent to the page twice."""

    def __init__(self, experiment: Experiment, bench: Bench) -> None:
        self._experiment, self._bench = experiment, bench
        self._data_series = lru_cache(maxsize=1)(data_series)
        self._scene_plot_series = lru_cache(maxsize=2)(scene_plot_series)
        self._graphs: list[Graph] = []
        self._subject: object = None  # what the graphs show
        self._is_complete = False
        self._due = 0.0  # the wall time (s) after which graphs that are not complete are made again

    def on_plot(self, plot: Plot, window: Window) -> list[Series]:
        """The data for one of the scene's plots. Against time, they come a few windows' worth at a time."""
        if not (overlay := self._bench.overlay):
            return []
        passed = math.floor(window.start / window.span)
        span = (passed * window.span, (passed + 2) * window.span) if plot.against_time else None
        return self._scene_plot_series(overlay, self._experiment.system, plot, span)

    @property
    def present(self) -> float | None:
        """Where the present moment is on the lab's time axis, or None if there is no model."""
        experiment, overlay = self._experiment, self._bench.overlay
        if not overlay:
            return None
        return (overlay.origin + experiment.playback.t) * experiment.motion.units.time.factor - clock_offset(experiment)

    def graphs(self) -> list[Graph]:
        """The graph of the chosen match, and that of its residuals."""
        bench, began = self._bench, time.perf_counter()
        index, model = bench.choices.graphed, bench.model
        subject = model and model[0], bench.zoom.span, index, bench.choices.rows[index]
        is_complete = not (model and model[1].busy)
        if subject != self._subject or (not self._is_complete and (is_complete or began > self._due)):
            graphs = self._matched(index) if bench.choices.rows[index].expression else self._unmatched(index)
            self._graphs = [self._on_short_clock(graph) for graph in graphs]
            self._subject, self._is_complete = subject, is_complete
            self._due = began + REST * (time.perf_counter() - began)
        return self._graphs

    def _layout(self, **more: Any) -> dict[str, Any]:
        offset, (name, factor) = clock_offset(self._experiment), self._experiment.motion.units.time
        ends = [end * factor - offset for end in self._bench.zoom.span]
        title = with_unit(tr("Time") + f" − {offset}" if offset else tr("Time"), name)
        return {"x": title, "ends": [ends, None], "takesPointer": True, "ofLab": True, **more}

    def _on_short_clock(self, graph: Graph) -> Graph:
        if not (offset := clock_offset(self._experiment)):
            return graph
        return graph._replace(series=[one._replace(points=_points(one) - [offset, 0]) for one in graph.series])

    def _matched(self, index: int) -> list[Graph]:
        assert self._bench.model
        model, units = self._bench.model[0], self._experiment.motion.units
        unit = units.of_column(model.overlay.channels[index].unit)
        span, si = self._bench.zoom.span, model.overlay.channels[index].unit
        data = self._data_series(model.overlay, index, unit, units.time, span)
        small_unit = unit_for_size(model.rms.item(index), si, units.of_column)
        curve, *restarts = model_series(model, index, unit, units.time, span)
        above = [*data, curve, *map(_marked, restarts)]
        below = residual_series(model, index, small_unit, units.time, span)
        return [
            Graph(above, self._layout(yWithin=_reach(data, curve)), _legend(above)),
            Graph(below, self._layout(), _legend(below)),
        ]

    def _unmatched(self, index: int) -> list[Graph]:
        assert self._experiment.lab
        column, units = self._bench.choices.column(index), self._experiment.motion.units
        unit = units.of_column(column.unit) if column.unit else Unit("")
        series = column_series(self._experiment.lab.recording.t, column.values, unit, units.time)
        return [Graph(series, self._layout(), _legend(series)), Graph([], {}, obstacle=NOT_MATCHED)]
