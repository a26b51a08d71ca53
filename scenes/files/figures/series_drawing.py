"""Draws one series of a plot with Matplotlib, in a way that can still be told from the others on a photocopy."""

import math
from typing import Any

import numpy as np

from physics.model import Array
from physics.model.doubts import doubt
from physics.model.outcome import Status
from physics.translation import tr, tr_context
from scenes.declare import Quantity
from scenes.declare.line_styles import MARKERS, Marker
from scenes.files.figures import sheet
from scenes.files.figures.sheet import INK, Style
from scenes.series import Mark, RunPoints, Series

MARKER_SIZE = 4.6  # points
MAX_POINTS = 200_000  # along one run
MAX_VECTOR_DOTS = 20_000  # in a PDF or an SVG, more dots than this are drawn as a picture within it


def sampled(series: list[Series], dt: float | None) -> list[Series]:
    """The same series, with an array of points in place of any `RunPoints`. `dt` is the time between samples (s)."""
    runs = dict.fromkeys(one.points for one in series if isinstance(one.points, RunPoints))
    columns = {run: run.columns(run.motion.sample(_times(run, dt))) for run in runs}
    found = []
    for one in series:
        if isinstance(one.points, RunPoints):
            values = columns[one.points]
            one = one._replace(points=np.column_stack([values[0], values[one.column]]))
        found.append(one)
    return found


def _times(run: RunPoints, dt: float | None) -> Array:
    motion, start, end = run.motion, run.window.start, run.window.end
    count = (end - start) / dt if dt else max(10 * (end - start) * motion.trajectory.rate, 1000)
    motion.prepare(start, end, math.inf)
    if motion.stop and motion.stop.status == Status.FAILED:
        doubt(tr("the figure ends early: {reason}", reason=motion.stop))
    return np.linspace(start, min(end, motion.end), round(min(count, MAX_POINTS)) + 1)


def series_name(series: Series) -> str:
    """Its name for Matplotlib. A figure has no present moment, so the position that it marks is the start."""
    if series.mark is Mark.POSITION:
        return sheet.literal(tr_context("the place where a motion begins", "Start"))
    return sheet.axis_name(series.quantity)


def _linestyle(series: Series, stretch: float = 1) -> Any:
    return (0, tuple(stretch * length for length in series.style.dashes)) if series.style.dashes else "-"


def _marker(marker: Marker, size: float) -> dict[str, Any]:
    """Matplotlib scales a shape to fit the size, so one that reaches further than a circle needs a larger size."""
    reach = max((abs(part) for corner in marker for part in corner), default=1)
    return {"marker": (*marker, marker[0]) if marker else "o", "markersize": size * reach}


def _look(series: Series, count: int, has_markers: bool) -> dict[str, Any]:
    """Matplotlib's keywords for a series of `count` points."""
    marker = series.style.marker
    if series.mark is Mark.DOTS:
        size = float(np.clip(70 / max(count, 1) ** 0.5, 0.5, 4))  # the more dots there are, the smaller
        return {"linestyle": "", "markeredgewidth": 0, "rasterized": count > MAX_VECTOR_DOTS} | _marker(marker, size)
    if series.mark is Mark.POSITION:
        return {"linestyle": ""} | _marker(marker, MARKER_SIZE)
    look = {"linestyle": _linestyle(series), "markerfacecolor": "white"}
    if series.mark is Mark.LEVEL:
        return look
    if count < 3:  # so few points would hardly show
        return look | _marker(marker, MARKER_SIZE)
    spacing = {"markevery": (0.03 * (MARKERS.index(marker) + 1), 0.17)}
    return look | _marker(marker, MARKER_SIZE) | spacing if has_markers else look


def draw_series(
    axes: Any, series: Series, x: Quantity, style: Style, has_markers: bool = False, **overrides: Any
) -> Any:
    """Draw a series that has been `styled` and `sampled` against the quantity x, and return Matplotlib's line.

    A curve that is one of several `has_markers` along it.
    """
    assert not isinstance(series.points, RunPoints)
    points = series.points * [style.unit(quantity.unit).factor for quantity in (x, series.quantity)]
    look: dict[str, Any] = {"color": INK[series.quantity.color], "label": series_name(series)}
    if series.mark is Mark.VERTICAL:
        look |= {"linewidth": 0.7, "linestyle": _linestyle(series, 2)} | overrides
        first, *others = points[:, 0]
        for place in others:
            axes.axvline(place, **look | {"label": None})
        return axes.axvline(first, **look)
    look |= _look(series, len(points), has_markers)
    if series.style.is_thin:
        look |= {"alpha": 0.6, "linewidth": 0.7}
    (line,) = axes.plot(*points.T, **look | overrides)
    return line
