"""Measured data, the model over them and the residuals, as lists of series for the page and the figures to draw.

A match's own graphs are against the file's clock. On a scene's plots, the time is the model's.
"""

from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from physics.fitting.overlay import Overlay
from physics.model import Array, Rows, System
from physics.model.parameters import Unit
from physics.translation import tr, tr_context
from scenes.declare import Plot, Quantity
from scenes.declare.line_styles import CROSS, DIAMOND, LineStyle
from scenes.lab_columns import differentiated, measured_columns
from scenes.lab_motion import ModelOverData
from scenes.series import DOT, LARGE_DOT, SMALL_DOT, Mark, Provenance, Series
from scenes.thinning import thinned_curve, thinned_dots

DATA_COLOR, UNUSED_COLOR, MODEL_COLOR, RESTART_COLOR = "sky", "ghost", "orange", "pink"
STRIPS = 2000  # across a graph; a curve with many more points keeps only its extremes in each
ROUNDING = 1e-14  # of a time that has gone to the model's clock and back
PHASE_CELLS = 180, 180

Span = tuple[float, float]  # the times that a graph shows (s)


def _dots(key: str, label: str, unit: str, color: str, points: Array, radius: float = DOT) -> Series:
    return Series(key, Quantity(label, "", unit, color), Provenance.RECORDED, Mark.DOTS, points, dot_radius=radius)


def data_series(overlay: Overlay, index: int, unit: Unit, time: Unit, span: Span | None = None) -> list[Series]:
    """One match's column: the rows that are used, and faintly any others. `span` limits the file's time (s)."""
    t, values = overlay.recording.t, overlay.channels[index].column.values
    is_shown = (t >= span[0]) & (t <= span[1]) if span else np.full(len(t), True)

    def points(rows: NDArray[np.bool]) -> Array:
        return thinned_dots(t[rows], values[rows]) * [time.factor, unit.factor]

    series = [_dots("data", tr("Data"), unit.name, DATA_COLOR, points(is_shown & overlay.is_used), LARGE_DOT)]
    if len(unused := points(is_shown & ~overlay.is_used)):
        dots = _dots("unused", tr("Not used"), unit.name, UNUSED_COLOR, unused, SMALL_DOT)
        series.append(dots._replace(style=LineStyle(marker=CROSS)))
    return series


def model_series(model: ModelOverData, index: int, unit: Unit, time: Unit, span: Span | None = None) -> list[Series]:
    """The model's curve for one match, with a dot wherever a fit by multiple shooting has started it afresh."""
    curve = model.curve(index)
    first, last = curve[:, 0].searchsorted(np.subtract(span or model.span, model.overlay.origin))
    t, values = curve[max(first - 1, 0) : last + 1].T

    def shown(points: Array) -> Array:
        return (points + np.array([model.overlay.origin, 0])) * [time.factor, unit.factor]

    series = [
        Series(
            "model",
            Quantity(tr("Model"), "", unit.name, MODEL_COLOR),
            Provenance.SIMULATED,
            Mark.LINE,
            shown(thinned_curve(t, values, len(t) // STRIPS)),
        )
    ]
    if len(model.restart_times):
        known = curve[np.isfinite(curve[:, 1])]
        places = known[:, 0].searchsorted(model.restart_times)
        quantity = Quantity(
            tr_context("a point where a fit starts its motion afresh", "Restart"), "", unit.name, RESTART_COLOR
        )
        points = shown(known[places[places < len(known)]])
        style = LineStyle(marker=DIAMOND)
        series.append(Series("restarts", quantity, Provenance.SIMULATED, Mark.DOTS, points, style=style))
    return series


def match_series(model: ModelOverData, index: int, unit: Unit, time: Unit) -> list[Series]:
    """The data of one match and the model over them, in these units."""
    return [*data_series(model.overlay, index, unit, time, model.span), *model_series(model, index, unit, time)]


def residual_series(model: ModelOverData, index: int, unit: Unit, time: Unit, span: Span | None = None) -> list[Series]:
    """The data less the model for one match, and a line at zero."""
    t, (since, until) = model.overlay.t[: model.rows_done] + model.overlay.origin, span or model.span
    rows = slice(t.searchsorted(since - ROUNDING * abs(since)), t.searchsorted(until + ROUNDING * abs(until), "right"))
    points = thinned_dots(t[rows], model.residuals[index, rows]) * [time.factor, unit.factor]
    zero = np.array([[since * time.factor, 0], [until * time.factor, 0]])
    return [
        _dots("residuals", tr("Data − model"), unit.name, DATA_COLOR, points),
        Series("zero", Quantity("", "", unit.name, MODEL_COLOR), Provenance.PREDICTED, Mark.LINE, zero),
    ]


def column_series(t: Array, values: Array, unit: Unit, time: Unit) -> list[Series]:
    """A column that is matched to nothing yet."""
    return [_dots("data", tr("Data"), unit.name, DATA_COLOR, thinned_dots(t, values) * [time.factor, unit.factor])]


class _MeasuredRows(Mapping[str, Array]):
    """Rows of a system's columns, as far as the data give them. It notes which of them a quantity has read."""

    def __init__(self, columns: Rows) -> None:
        self._columns = columns
        self.read: set[str] = set()

    def __getitem__(self, name: str) -> Array:
        self.read.add(name)
        return self._columns[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)

    def values_of(self, quantity: Quantity, system: System) -> Array | None:
        """A quantity's values in these rows, or None if the data do not give it."""
        self.read = set()
        try:
            with np.errstate(all="ignore"):
                values: Array = quantity.value(system, self)
        except KeyError:
            return None
        is_of_data = quantity.is_time or self.read - {"t"}
        return values if is_of_data and np.shape(values) == self._columns["t"].shape else None


def scene_plot_series(overlay: Overlay, system: System, plot: Plot, span: Span | None = None) -> list[Series]:
    """The data on one of a scene's plots, for each curve whose quantities they give.

    `span` limits the time, on the model's clock (s). On a phase plot, a rate that was not measured is a slope.
    """
    if plot.well or plot.twin or not plot.ys:
        return []
    columns = measured_columns(overlay, system)
    slopes = {} if plot.against_time else differentiated(columns, system)
    rows = _MeasuredRows(columns | slopes)
    if (x := rows.values_of(plot.x, system)) is None:
        return []
    shown, read = slice(*overlay.t.searchsorted(span)) if span else slice(None), set(rows.read)
    curves: list[tuple[int, Quantity, Array]] = []
    for number, quantity in enumerate(plot.ys):
        if (y := rows.values_of(quantity, system)) is None:
            continue
        read |= rows.read
        if plot.against_time:
            points = thinned_dots(x[shown], y[shown])
        else:
            points = thinned_dots(plot.x.wrapped(x[shown]), quantity.wrapped(y[shown]), PHASE_CELLS)
        curves.append((number, quantity, points))
    label = tr("Data") if read.isdisjoint(slopes) else tr("Data, differentiated")
    series = []
    for k, (number, quantity, points) in enumerate(curves):
        color = quantity.color if len(plot.ys) > 1 else "muted"
        dots = _dots(f"data {number}", "" if k else label, quantity.unit, color, points)
        series.append(dots._replace(repeats=f"curve {number}"))
    return series
