"""Figures for handouts, drawn by Matplotlib from the page's own plot declarations."""

import re
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from physics.run import check_work
from physics.system import System
from physics.theory import formulas
from scenes.stage.plots import TIME, Plot, shown_unit, with_unit
from scenes.stage.scene import Scene
from scenes.stage.theme import THEMES

FORMATS = "pdf", "png", "svg"
MAX_POINTS = 200_000
INK = THEMES["light"]


def blank(path: Path) -> Any:
    """An empty figure. The path's format and Matplotlib are checked here, before any work is done."""
    if path.suffix[1:].lower() not in FORMATS:
        raise ValueError(f"cannot draw {path}: its name must end in .pdf, .png or .svg")
    try:
        from matplotlib.figure import Figure
    except ImportError:
        raise ValueError('figures need Matplotlib; in the Precess folder, run: pip install ".[plot]"') from None
    return Figure(figsize=(7, 4.2), dpi=200, layout="constrained")


def save(figure: Any, file: BinaryIO, path: Path) -> None:
    figure.savefig(file, format=path.suffix[1:].lower())


def _typeset(text: str) -> str:
    text = re.sub("(.)\u0307", r"$\\dot{\1}$", text)
    return re.sub(r"(\w)_(\{\w+\})", r"$\1_\2$", text)


def _dress(axes: Any, x: str, y: str) -> None:
    axes.set(xlabel=_typeset(x), ylabel=_typeset(y))
    axes.grid(color=INK["grid"], linewidth=0.6)


def draw_plot(figure: Any, scene: Scene[Any], plot: Plot, duration: float, dt: float | None) -> None:
    if obstacle := plot.obstacle(scene):
        raise ValueError(f"cannot draw this plot. {obstacle}")
    check_work(scene.system, duration)
    if plot.well:
        series = list(scene.well(scene.system.start))
    else:
        count = duration / dt if dt else max(10 * duration * scene.system.rate, 1000)
        rows = scene.trajectory.sample(np.linspace(0, duration, round(min(count, MAX_POINTS)) + 1))
        series = [np.column_stack([plot.x.value(scene, rows), y.value(scene, rows)]) for y in plot.ys]
    first, lines = figure.subplots(), []
    for number, unit in enumerate(dict.fromkeys(y.unit for y in plot.ys)):
        axes = first.twinx() if number else first
        own = [(y, points) for y, points in zip(plot.ys, series, strict=True) if y.unit == unit]
        for y, points in own:
            marker = "o" if len(points) < 3 else ""
            if np.isfinite(points[:, 1]).any():
                lines += axes.plot(*points.T, color=INK[y.color], marker=marker, label=_typeset(y.title))
        values = np.concatenate([points[:, 1] for _, points in own])
        low, high = np.nanmin(values), np.nanmax(values)
        if high - low < 1e-6 * abs(high):  # a constant must look constant, not like its rounding
            axes.set_ylim(sorted([0, 1.25 * high]))
        if plot.holds:
            axes.update_datalim([(0, value) for value in plot.holds], updatex=False)
            axes.autoscale_view()
        name = own[0][0].title if len(own) == 1 else plot.title
        axes.set_ylabel(_typeset(with_unit(name, unit)), color=INK[own[0][0].color if len(own) == 1 else "text"])
        if number > 1:
            axes.spines.right.set_position(("outward", 48))
    _dress(first, with_unit(plot.x.title, plot.x.unit), first.get_ylabel())
    first.set_title(f"{scene.title}: {plot.title}")
    if plot.x is TIME:
        first.margins(x=0)
    if plot.equal:
        first.set_aspect("equal", adjustable="datalim")
    if len(lines) > 1:
        figure.legend(handles=lines, loc="outside lower center", ncols=4, frameon=False)


def draw_sweep(figure: Any, system: System, varied: str, quantity: str, rows: list[dict[str, Any]]) -> None:
    """The formula as a line and the measurements as dots, with the percentage between them below."""
    parameter, formula = system.parameter(varied), formulas(system)[quantity]
    (x_unit, x_factor), (unit, factor) = shown_unit(parameter.unit), shown_unit(formula.unit)

    def column(name: str) -> Any:
        return np.array([row.get(name) for row in rows], dtype=float)

    x = column(varied) * x_factor
    upper, lower = figure.subplots(2, sharex=True, height_ratios=[2, 1])
    for k, name in enumerate(name for name in rows[0] if re.fullmatch(rf"{quantity}(_\d)?", name)):
        upper.plot(x, column(name) * factor, color=INK["sky"], label=None if k else "Predicted")
    upper.plot(x, column(f"{quantity}_measured") * factor, "o", color=INK["orange"], label="Measured")
    upper.legend(frameon=False)
    upper.set_title(formula.label)
    lower.plot(x, column(f"{quantity}_percent"), "o-", color=INK["text"], markersize=3)
    _dress(upper, "", with_unit(formula.label, unit))
    _dress(lower, with_unit(parameter.label, x_unit), "Difference (%)")
