"""Figures for handouts, drawn by Matplotlib from the page's own plot declarations."""

import re
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from physics.analysis.theory import formulas
from physics.model import Array, System
from physics.solver.run import check_work
from scenes.declare import Plot, Quantity
from scenes.declare.drawing import moment
from scenes.declare.palette import THEMES
from scenes.declare.wording import shown_unit, with_unit
from scenes.motion import Motion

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


def _series(motion: Motion, name: str, duration: float, dt: float | None) -> list[Array]:
    """The points of each curve."""
    plot, trajectory = motion.plots[name], motion.trajectory
    if plot.well:
        return motion.well(name, moment(motion.system, trajectory.sample(0)))
    count = duration / dt if dt else max(10 * duration * trajectory.rate, 1000)
    x, *ys = motion.values(plot, trajectory.sample(np.linspace(0, duration, round(min(count, MAX_POINTS)) + 1)))
    return [np.column_stack([x, y]) for y in ys]


def _draw_curves(axes: Any, plot: Plot, curves: list[tuple[Quantity, Array]]) -> list[Any]:
    """Curves that share a unit, on their own vertical axis. Returns their lines."""
    lines = []
    for y, points in curves:
        if np.isfinite(points[:, 1]).any():
            lines += axes.plot(*points.T, color=INK[y.color], marker="o" * (len(points) < 3), label=_typeset(y.title))
    values = np.concatenate([points[:, 1] for _, points in curves])
    low, high = np.nanmin(values), np.nanmax(values)
    if high - low < 1e-6 * abs(high):  # a constant must look constant, not like its rounding
        axes.set_ylim(sorted([0, 1.25 * high]))
    if plot.holds:
        axes.update_datalim([(0, value) for value in plot.holds], updatex=False)
        axes.autoscale_view()
    (first, _), *others = curves
    title, color = (plot.title, "text") if others else (first.title, first.color)
    axes.set_ylabel(_typeset(with_unit(title, first.unit)), color=INK[color])
    return lines


def draw_plot(figure: Any, motion: Motion, name: str, duration: float, dt: float | None) -> None:
    plot = motion.plots[name]
    if obstacle := motion.obstacle(plot):
        raise ValueError(f"cannot draw this plot. {obstacle}")
    check_work(motion.system, duration)
    curves = list(zip(plot.ys, _series(motion, name, duration, dt), strict=True))
    main, lines = figure.subplots(), []
    for number, unit in enumerate(dict.fromkeys(y.unit for y in plot.ys)):
        axes = main.twinx() if number else main
        lines += _draw_curves(axes, plot, [(y, points) for y, points in curves if y.unit == unit])
        if number > 1:
            axes.spines.right.set_position(("outward", 48))
    _dress(main, with_unit(plot.x.title, plot.x.unit), main.get_ylabel())
    main.set_title(f"{motion.scene.title}: {plot.title}")
    if plot.against_time:
        main.margins(x=0)
    if plot.equal:
        main.set_aspect("equal", adjustable="datalim")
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
