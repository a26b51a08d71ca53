"""A Poincaré section or a bifurcation diagram as a figure."""

from collections.abc import Sequence
from typing import Any

from physics.model import Array, System
from scenes.declare.chaos import DotPlot
from scenes.files.figures import sheet
from scenes.files.figures.series_drawing import draw_series
from scenes.files.figures.sheet import Style
from scenes.series import Mark, Provenance, Series


def draw_dots(
    figure: Any, plane: DotPlot, points: Array, words: tuple[str, str], systems: Sequence[System], style: Style
) -> None:
    """Fill a blank figure with these points (n × 2). `words` are the title, and a sentence for the caption."""
    (title, note), x, (y,) = words, plane.plot.x, plane.plot.ys
    axes = sheet.frame(figure, title, systems, style, note).subplots()
    draw_series(axes, Series("dots", y._replace(color="text"), Provenance.SIMULATED, Mark.DOTS, points), x, style)
    for quantity, ends, set_limits in zip((x, y), plane.ends, (axes.set_xlim, axes.set_ylim), strict=True):
        if ends:
            set_limits(*(end * style.unit(quantity.unit).factor for end in ends))
    axes.set_xlabel(style.label(x))
    axes.set_ylabel(style.label(y))
    sheet.add_grid(axes)
