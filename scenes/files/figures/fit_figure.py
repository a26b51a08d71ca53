"""A fit as a figure for a lab report: the data under the model, the residuals below them, and the fitted values."""

from dataclasses import replace
from typing import Any

import numpy as np

from physics.fitting.fit_wording import unit_for_size
from physics.fitting.fitted_motion import FittedMotion
from physics.fitting.overlay import LEAST_ROWS, Overlay
from physics.fitting.result import Fit
from physics.model.parameters import Unit
from physics.numerics.work import finish
from physics.translation import tr
from scenes.files.figures import fit_summary, sheet
from scenes.files.figures.series_drawing import draw_series
from scenes.files.figures.sheet import INK, Style
from scenes.lab_motion import ModelOverData
from scenes.lab_series import match_series, residual_series
from scenes.series import Mark, Series
from scenes.systems.catalogue import scene_of

MATCH_HEIGHT = 2.5  # inches, for a match and its residuals
MARGINS = 1.2  # inches, for the title, the legend and the time axis
MOST_SWINGS = 30  # Beyond this many, one swing cannot be told from the next, so a close-up is added.
CLOSE_UP_SWINGS = 3
SEPARATE_DOTS = 80  # More dots than this run together along a curve.


def _model(fit: Fit) -> ModelOverData:
    """The fitted motion over the rows that the fit's settings use."""
    overlay = Overlay(type(fit.system), fit.recording, fit.settings)
    span = overlay.origin, fit.recording.t[overlay.is_used].item(-1)
    model = ModelOverData(overlay, fit.system, FittedMotion(fit) if fit.restarts else None, fit.restarts, span)
    finish(model.work())
    return model


def _swings(model: ModelOverData) -> float:
    """How often the busiest of the model's curves goes up and down."""
    steps = (np.diff(model.curve(index)[:, 1]) for index in range(len(model.overlay.channels)))
    return max(np.count_nonzero(np.diff(np.sign(one[abs(one) > 0]))) for one in steps) / 2


def _close_up(fit: Fit, whole: ModelOverData) -> ModelOverData | None:
    """The first few swings, if there are too many to see."""
    if (swings := _swings(whole)) <= MOST_SWINGS:
        return None
    t = fit.recording.t[whole.overlay.is_used]
    enough_rows = max(t[np.isfinite(values)][LEAST_ROWS - 1] for values in whole.overlay.measured)
    until = max(t[0] + (t[-1] - t[0]) * CLOSE_UP_SWINGS / swings, enough_rows)
    return _model(replace(fit, settings=fit.settings._replace(until=float(until))))


def _look(series: Series, dots: int, is_crowded: bool) -> dict[str, Any]:
    """Matplotlib's keywords. Of the data and the model, whichever would hide the other is pale and lies beneath."""
    are_dots_beneath = dots > SEPARATE_DOTS and not is_crowded
    if series.key == "restarts":
        return {"marker": "|", "markersize": 9, "markeredgewidth": 0.9, "color": INK["text"], "zorder": 5}
    if series.key == "zero":
        return {"color": INK["text"], "linewidth": 0.6, "marker": "", "zorder": 4}
    if series.mark is Mark.LINE:
        if is_crowded:
            return {"color": sheet.paler(INK[series.quantity.color]), "linewidth": 0.6, "zorder": 2}
        return {"linewidth": 0.9, "zorder": 4 if are_dots_beneath else 2}
    if series.key == "data" and are_dots_beneath:
        return {"color": sheet.paler(INK[series.quantity.color]), "markersize": 3.6, "zorder": 3}
    return {"markersize": float(np.clip(40 / max(dots, 1) ** 0.5, 1.0, 3.6)), "zorder": 3}


def _draw(axes: Any, series: list[Series], time: Unit, is_crowded: bool) -> dict[str, Any]:
    """Draw some series whose points are in the units that are shown, and return their lines by their keys."""
    dots = len(np.asarray(series[0].points))
    x = series[0].quantity._replace(unit=time.name)
    sheet.add_grid(axes)
    axes.margins(x=0.01)
    axes.tick_params(labelsize=9)
    for label in (axes.xaxis.label, axes.yaxis.label):  # Larger ones would run into each other beside the low graphs.
        label.set_fontsize(9)
    # The default style converts only radians, so series that are to stay in radians go without their unit.
    bare = [one._replace(quantity=one.quantity._replace(unit="")) for one in series if one.key != "unused"]
    return {one.key: draw_series(axes, one, x, Style(), **_look(one, dots, is_crowded)) for one in bare}


def _draw_graphs(body: Any, fit: Fit, style: Style) -> None:
    whole, time, count = _model(fit), Unit("s"), len(fit.rms)
    models = [whole, close_up] if (close_up := _close_up(fit, whole)) else [whole]
    ratios = {"height_ratios": [2.2, 1] * count, "width_ratios": [2.3, 1][: len(models)]}
    grid = body.subplots(2 * count, len(models), sharex="col", sharey="row", squeeze=False, **ratios)
    legend: dict[str, Any] = {}
    for index, channel in enumerate(whole.overlay.channels):
        uppers, lowers = grid[2 * index : 2 * index + 2]
        unit = unit_for_size(10 * float(np.nanmax(abs(whole.overlay.measured[index]))), channel.unit, style.unit)
        small_unit = unit_for_size(fit.rms[index], channel.unit, style.unit)
        for model, upper, lower in zip(models, uppers, lowers, strict=True):
            is_crowded = model is whole and close_up is not None
            legend |= _draw(upper, match_series(model, index, unit, time), time, is_crowded)
            _draw(lower, residual_series(model, index, small_unit, time), time, is_crowded)
        name = fit_summary.shortened(channel.column.name, 24)
        uppers[0].set_ylabel(sheet.axis_label(name, unit.name, two_lines=len(name) > 12), parse_math=False)
        lowers[0].set_ylabel(sheet.axis_label(tr("Residual"), small_unit.name, two_lines=True), parse_math=False)
    for axes in grid[-1]:
        axes.set_xlabel(sheet.axis_label(sheet.literal(tr("Time")), time.name))
    if close_up:
        grid[0, 0].set_title(sheet.literal(tr("All the fitted rows")), fontsize=9)
        grid[0, 1].set_title(sheet.literal(tr("The first swings")), fontsize=9)
    body.align_ylabels(grid[:, 0])
    lines = list(legend.values())
    body.legend(handles=lines, loc="outside upper center", ncols=len(lines), frameon=False, fontsize=9)


def draw_fit(figure: Any, fit: Fit, style: Style) -> None:
    """Fill a blank figure. Unless the style gives a size, it is made as tall as its contents need."""
    width = figure.get_figwidth()
    summary = fit_summary.Summary(fit, style, width)
    if not style.size:
        figure.set_figheight(MARGINS + MATCH_HEIGHT * len(fit.rms) + summary.height)
    if summary.height > 0.7 * figure.get_figheight():
        raise ValueError(
            tr(
                "the fitted values alone need {height:.1f} cm of the figure's height; "
                "give a larger --size, or leave it out",
                height=2.54 * summary.height,
            )
        )
    system, name = scene_of(type(fit.system)).title, fit.recording.name
    title = tr("{system}, fitted to {file}") if name else tr("{system}, fitted to the data")
    title = title.format(system=system, file=name)
    if heading := title if style.title is None else style.title:
        figure.suptitle(sheet.wrapped(heading, width, 12), fontsize=12, parse_math=False)
    graphs_height = figure.get_figheight() - summary.height - 0.35 * bool(heading)
    figure.get_layout_engine().set(w_pad=0.08)
    body, foot = figure.subfigures(2, height_ratios=[graphs_height, summary.height])
    _draw_graphs(body, fit, style)
    summary.draw(foot)
