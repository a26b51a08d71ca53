"""The cursor on one graph: where its marks are, and the table of what they read."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from physics.model import Array
from physics.model.numerals import spaced
from physics.translation import BETWEEN_NUMBERS, joined, tr, translated
from scenes.declare import Plot, Quantity
from scenes.declare.quantities import TIME
from scenes.declare.timing import pilot
from scenes.display.document import Document
from scenes.display.stage.graphs import Pane
from scenes.display.stage.legend import name_with_unit
from scenes.display.stage.shown_graphs import graph_in_sight, plot_in_pane
from scenes.display.tools.figures import fixed, places_for
from scenes.motion import Motion
from scenes.session.experiment import Experiment
from scenes.session.tools.cursor import Cursor, Plotted
from scenes.session.tools.curves import LEAST_VARIATION, PointCurve, RunCurve, curves_of

MARKS = 0, 1
FINEST_RANGE = 1e-3  # of a value; the graph magnifies no further, so more figures would be only noise
CLICK_HINT = tr("Click or tap a curve to set mark\xa0A, and again to set mark\xa0B.")
DRAG_HINT = tr("Drag A and B onto the graph.")  # for a graph on which a click has another meaning


class Row(NamedTuple):
    """One quantity at the two marks."""

    quantity: Quantity
    values: Sequence[float | None]  # None for a mark that is not set
    places: int

    @property
    def texts(self) -> list[str]:
        """The value at each mark, and then their difference. The unit stands beside the row's name."""
        a, b = self.values
        values = a, b, None if a is None or b is None else b - a
        places = 0 if self.quantity.whole else self.places
        return ["–" if value is None else fixed(value, places, "") for value in values]

    def spoken(self, mark: int) -> str:
        """The reading at one mark, for a screen reader."""
        return (self.quantity.label or self.quantity.symbol) + " " + self.texts[mark] + spaced(self.quantity.unit)


def _drawable(x: float | None, y: float | None) -> list[float | None] | None:
    """A mark as the page takes it. It is None if it has no place, and has no y where its curve has a gap."""
    if x is None or y is None or not math.isfinite(x):
        return None
    return [x, y if math.isfinite(y) else None]


def _row(quantity: Quantity, values: Sequence[float | None], usual: Array) -> Row:
    """A row with four figures of the range over which the quantity varies. `usual` has some of its values."""
    seen = np.append(usual, [value for value in values if value is not None])
    seen = seen[np.isfinite(seen)]
    size = float(max(np.ptp(seen) / 2, FINEST_RANGE * abs(seen).max())) if len(seen) else 0.0
    return Row(quantity, values, places_for(size if size > LEAST_VARIATION else 1))


@lru_cache(maxsize=4)
def _rows_of_run(motion: Motion, plot: Plot, column: int, moments: tuple[float | None, ...]) -> list[Row]:
    """The time, and then any other x, and y. They are kept, since a moment long past may have to be computed again."""
    time = motion.units.quantity(TIME)
    times = [None if t is None else t * motion.units.time.factor for t in moments]
    rows = [Row(time, times, places_for(motion.plot_span(plot) / 3 * motion.units.time.factor))]
    values = [None if t is None else motion.plot_values(plot, motion.sample(t)) for t in moments]
    usual = [np.zeros(1)] * 2 if plot.twin else motion.plot_values(plot, pilot(motion.system))
    for k in [column] if plot.against_time else [0, column]:
        rows.append(_row((plot.x, *plot.ys)[k], [one[k].item() if one else None for one in values], usual[k]))
    return rows


def _rows_of_points(x: Quantity, curve: PointCurve, places: Sequence[Array | None]) -> list[Row]:
    return [
        _row(quantity, [None if place is None else place.item(k) for place in places], curve.points[:, k])
        for k, quantity in enumerate((x, curve.quantity))
    ]


class CursorOnPane:
    """Shows the cursor on one of a tab's two graphs."""

    def __init__(self, page: Document, experiment: Experiment, pane: Pane, number: int) -> None:
        self._page, self._experiment, self._pane, self._number = page, experiment, pane, number
        self._box = page.add(f"cursor-{number}", "cursor-box")
        table = page.add(self._box, "cursor-table", "<span></span><b>A</b><b>B</b><b>B − A</b>")
        self._rows = [page.add(table, "cursor-row") for _ in range(3)]
        self._cells = [[page.add(row, "", tag="span") for _ in range(4)] for row in self._rows]
        self._hint = page.add(self._box, "cursor-hint", tag="p")

    def plotted(self) -> Plotted | None:
        """The curves that the cursor can follow here, if there are any."""
        experiment, number = self._experiment, self._number
        graph = graph_in_sight(experiment, self._pane, number)
        if not (graph and graph.series and (curves := curves_of(graph.series, plot_in_pane(experiment, number)))):
            return None
        subject = (experiment.lab_graph, self._number) if experiment.shows_lab else experiment.view.plots[self._number]
        return Plotted((subject, graph.layout["x"]), curves)

    def show(self, cursor: Cursor | None) -> None:
        """Send what `page/tools/cursor.js` draws, and fill in the table. There is no `cursor` while that is off."""
        page, graph = self._page, graph_in_sight(self._experiment, self._pane, self._number) if cursor else None
        page.set(f"cursor-{self._number}", "hidden", not (graph and not graph.obstacle))
        if not (cursor and graph and (plotted := self.plotted())):
            page.tell(f"cursor{self._number}", None)
            self._fill([], tr("There is no point to read yet."))
            return
        curve = cursor.curve(plotted)
        if isinstance(curve, RunCurve):
            moments = tuple(map(cursor.moments.get, MARKS))
            rows = _rows_of_run(curve.run.motion, curve.run.plot, curve.column, moments)
        else:
            across = plot_in_pane(self._experiment, self._number).x
            rows = _rows_of_points(across, curve, [cursor.place(plotted, mark) for mark in MARKS])
        points = [[row.values[mark] for row in rows[-2:]] for mark in MARKS]
        drawn = {
            "marks": [_drawable(x, y) for x, y in points],
            "axis": curve.axis,
            "color": curve.quantity.color,
            "againstTime": bool(graph.time_range or self._experiment.shows_lab),
            "spoken": [translated(joined(BETWEEN_NUMBERS, (row.spoken(mark) for row in rows))) for mark in MARKS],
        }
        page.tell(f"cursor{self._number}", drawn)
        hint = DRAG_HINT if graph.layout.get("takesPointer") else CLICK_HINT
        self._fill(rows, hint if all(x is None for x, _ in points) else "")

    def _fill(self, rows: Sequence[Row], hint: str) -> None:
        """Write the table. A hint hides it, but takes the same room, so that the graph stays still."""
        page = self._page
        page.text(self._hint, hint)
        for index, element in enumerate(self._rows):
            page.set(element, "hidden", index >= max(len(rows), 2))
        for row, (name, *cells) in zip(rows, self._cells, strict=False):
            page.set(name, "innerHTML", name_with_unit(row.quantity))
            page.set(name, "className", f"{row.quantity.color}-ink")
            for cell, text in zip(cells, row.texts, strict=True):
                page.text(cell, text)
