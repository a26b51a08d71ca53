"""Describes a graph from its list of series: a summary, tables of its values, and its curves as tones."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from physics.model import Array
from physics.translation import BETWEEN_NUMBERS, capitalised, joined, tr, tr_plural, translated
from scenes.declare import Plot
from scenes.display.narration.curves import Curve, Scale, sampling_times, spoken_name
from scenes.display.narration.sentences import FIGURES, Detail, describe_angle, describe_curve
from scenes.display.narration.tables import Table, table_of_points, table_of_run
from scenes.display.narration.tones import tone_of
from scenes.display.stage.graphs import Graph
from scenes.series import Mark, Provenance, RunPoints, Series

MOST_LISTED = 5  # Only so many times of an event, or places of dots, are listed in a summary.
MOST_CLUSTERS = 16  # Dots that lie in no more places than this are counted, since that is the period of an orbit.
CLUSTER = 0.005  # Dots lie in one place if they differ by less than this share of their size.
TABLE_FIGURES = 4


def _kept(name: str) -> str:
    # Translators: {name} is the label of a quantity. The kept run is an earlier run that is shown for comparison.
    return tr("{name} of the kept run", name=name)


def _places(points: Array) -> int | None:
    """In how many places the later half of some dots lie, if those are few and each has been visited again."""
    left, reach = points[len(points) // 2 :], CLUSTER * abs(points).max(axis=0)
    for count in range(1, MOST_CLUSTERS + 1):
        is_near = (abs(left - left[0]) <= reach).all(axis=1)
        if is_near.sum() < 2:
            return None
        if not len(left := left[~is_near]):
            return count
    return None


class _Description:
    """Gathers the description of one graph, series by series."""

    def __init__(self, plot: Plot, detail: Detail, table_figures: int) -> None:
        self._plot, self._detail, self._table_figures = plot, detail, table_figures
        self._figures = FIGURES if detail is Detail.FULL else 0
        self.summary: list[str] = []
        self.tables: list[Table] = []
        self.curves: list[Curve] = []

    def add_run(self, run: RunPoints, is_kept: bool) -> None:
        """Add the curves along one run. A path, such as a phase portrait, is told as each of its axes against time."""
        motion, plot = run.motion, run.plot
        if len(times := sampling_times(motion, run.window)) < 2:
            return
        rows, (unit, factor) = motion.sample(times), motion.units.time
        quantities = plot.ys if plot.against_time else (plot.x, *plot.ys)
        columns = run.columns(rows)[1:] if plot.against_time else [one.value(motion.system, rows) for one in quantities]
        curves = []
        for quantity, values in zip(quantities, columns, strict=True):
            name = spoken_name(quantity)
            curves.append(Curve(_kept(name) if is_kept else name, times * factor, values, unit, quantity))
        if known := [curve for curve in curves if np.isfinite(curve.y).any()]:
            for curve in known:
                is_wrapped = curve.quantity.wraps is not None and not plot.against_time
                self.summary.append(
                    (describe_angle if is_wrapped else describe_curve)(curve.without_gaps(), self._detail)
                )
            self.tables.append(table_of_run(run, known, self._table_figures))
            self.curves += known

    def add_points(self, series: Series, earlier: Sequence[Series]) -> None:
        """Add a series that is given by its points. `earlier` are the series before it."""
        assert isinstance(series.points, np.ndarray)
        x, y = series.points.T
        curve = Curve(self._name(series, earlier), x, y, self._plot.x.unit, series.quantity)
        known = curve.without_gaps()
        if not len(known.x) or (series.provenance is Provenance.PREDICTED and not curve.name):
            return
        across, up = Scale.of(known.x, curve.x_unit, self._figures), known.scale(self._figures)
        if series.mark is Mark.VERTICAL:
            self.summary.append(self._vertical_lines(known, across))
        elif series.mark is Mark.LEVEL:
            values = {"value": up(known.y[0]), "left": across(known.x.min()), "right": across(known.x.max())}
            self.summary.append(
                tr("{name} is a level line at {value}, from {left} to {right}.", name=curve.name, **values)
            )
        elif series.mark is Mark.POSITION:
            self.summary.append(tr("The motion is now at {place}.", place=across(known.x[0])))
        else:
            is_line = series.mark is Mark.LINE
            self.summary.append(
                describe_curve(curve, self._detail) if is_line else self._dots(series, known, across, up)
            )
            if is_line or len(known.x) > MOST_LISTED:
                self.tables.append(table_of_points(curve, self._plot.x, self._table_figures, is_line))
                self.curves.append(curve)

    def _name(self, series: Series, earlier: Sequence[Series]) -> str:
        plot, name = self._plot, spoken_name(series.quantity)
        if plot.dots and series.mark is Mark.DOTS:
            name = spoken_name(plot.ys[0])
        elif series.is_formula and not name:
            is_branch = any(one.is_formula and one.provenance is series.provenance for one in earlier)
            name = tr("Another branch") if is_branch else plot.title
        if series.provenance is Provenance.CLOUD:
            # Translators: {name} is the label of a quantity. The copies are those of a cloud or of a diagram.
            return tr("{name} of the copies", name=name)
        return _kept(name) if series.provenance is Provenance.KEPT else name

    def _vertical_lines(self, lines: Curve, across: Scale) -> str:
        places = joined(BETWEEN_NUMBERS, (across(x) for x in lines.x[-MOST_LISTED:]))
        if not lines.name:
            return tr("A line marks the present setting, {place}.", place=places)
        count, name = len(lines.x), capitalised(lines.name)
        if count > MOST_LISTED:
            return tr("{name}: {number} times, most lately at {places}.", name=name, number=count, places=places)
        return tr("{name}: at {places}.", name=name, places=places)

    def _dots(self, series: Series, dots: Curve, across: Scale, up: Scale) -> str:
        x, y = dots.x, dots.y
        if len(x) <= MOST_LISTED:
            points = (tr("{value} at {place}", value=up(b), place=across(a)) for a, b in zip(x, y, strict=True))
            return tr("{name}: {points}.", name=dots.name, points=joined(BETWEEN_NUMBERS, points))
        ranges = {"least": up(y.min()), "greatest": up(y.max()), "left": across(x.min()), "right": across(x.max())}
        sentence = tr(
            "{name}: {number} dots between {least} and {greatest}, and from {left} to {right} across.",
            name=dots.name,
            number=len(x),
            **ranges,
        )
        if series.times is not None and (count := _places(np.column_stack([x, y]))):
            later = tr_plural("The later dots lie in {count} place.", "The later dots lie in {count} places.", count)
            return joined(" ", (sentence, later))
        return sentence


def _axes(plot: Plot, series: Sequence[Series]) -> str:
    runs = [one.points for one in series if isinstance(one.points, RunPoints)]
    if runs and not plot.against_time:
        up = joined(", ", map(spoken_name, plot.ys))
        return tr("The motion draws a path, with {x} across and {y} upward.", x=spoken_name(plot.x), y=up)
    return tr("The horizontal axis is {x}.", x=spoken_name(plot.x))


def describe_graph(graph: Graph, plot: Plot, detail: Detail, has_cursor: bool) -> dict[str, Any]:
    """What `page/narration/description.js` shows of a graph. Only the cursor reads finer than the eye."""
    found = _Description(plot, detail, TABLE_FIGURES if has_cursor else 0)
    runs: set[str] = set()
    for number, series in enumerate(graph.series):
        if not isinstance(series.points, RunPoints):
            found.add_points(series, graph.series[:number])
        elif series.points.key not in runs:
            runs.add(series.points.key)
            found.add_run(series.points, is_kept=series.provenance is Provenance.KEPT)
    if found.summary:
        summary = [_axes(plot, graph.series), *found.summary]
    else:
        summary = [graph.obstacle or tr("Nothing has been drawn yet.")]
    return {
        "title": translated(plot.title),
        "summary": list(map(translated, summary)),
        "tables": [table._asdict() for table in found.tables],
        "tones": [tone_of(curve, found.curves)._asdict() for curve in found.curves],
    }
