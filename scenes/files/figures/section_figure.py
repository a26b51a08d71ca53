"""A Poincaré section or a bifurcation diagram as a figure."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from physics.model import Array, System
from scenes.declare.chaos import DotPlot
from scenes.declare.text.wording import with_unit
from scenes.files.figures import sheet
from scenes.files.figures.plot_figure import axis_name
from scenes.files.figures.sheet import INK, Style

MAX_SHAPES = 20_000  # dots in a PDF or an SVG; more are drawn as a picture within it


def draw_dots(
    figure: Any, plane: DotPlot, points: Array, words: tuple[str, str], systems: Sequence[System], style: Style
) -> None:
    """`words` are the title, and a sentence for the caption."""
    quantities = plane.plot.x, plane.plot.ys[0]
    (x_unit, x_factor), (y_unit, y_factor) = (style.unit(quantity.unit) for quantity in quantities)
    axes = sheet.frame(figure, words[0], systems, style, words[1]).subplots()
    size = float(np.clip(70 / max(len(points), 1) ** 0.5, 0.5, 4))
    look = {"markersize": size, "markeredgewidth": 0, "rasterized": len(points) > MAX_SHAPES}
    axes.plot(*(points * [x_factor, y_factor]).T, "o", color=INK["text"], **look)
    for ends, factor, limit in zip(plane.ends, (x_factor, y_factor), (axes.set_xlim, axes.set_ylim), strict=True):
        if ends:
            limit(*(end * factor for end in ends))
    axes.set_xlabel(with_unit(axis_name(quantities[0]), x_unit))
    axes.set_ylabel(with_unit(axis_name(quantities[1]), y_unit))
    sheet.rule(axes)
