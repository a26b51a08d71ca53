"""One of the page's plots as a figure: of one run, of several overlaid, or of several in panels."""

import math
from typing import Any, NamedTuple

import numpy as np

from physics.model import Array
from physics.model.doubts import doubt
from physics.solver.run import check_work
from scenes.declare import Plot, Quantity
from scenes.declare.picture.drawing import moment
from scenes.declare.plots import NOW
from scenes.declare.text.tex_spelling import tex
from scenes.declare.text.wording import in_sentence, with_unit
from scenes.files.figures import sheet
from scenes.files.figures.sheet import INK, Style
from scenes.motion import Motion

MAX_POINTS = 200_000
MAX_PANELS, MAX_RUNS = 12, len(sheet.MARKERS)
RUN_COLORS = "text", "sky", "red", "green", "pink", "orange", "violet", "teal"
WELL_PARTS: tuple[dict[str, Any], ...] = {}, {"linestyle": "--"}, {"linestyle": "", "marker": "o"}


class Panel(NamedTuple):
    title: str  # empty if it is the only one
    runs: list[Motion]


class Request(NamedTuple):
    plot: str
    duration: float  # s
    dt: float | None
    style: Style
    varied: str = ""  # the parameter in which a panel's runs differ


def _grid(count: int) -> tuple[int, int]:
    rows = math.ceil(count / 3) if count != 4 else 2
    return rows, math.ceil(count / rows)


def size_for(count: int) -> tuple[float, float]:
    """For so many panels (inches)."""
    rows, columns = _grid(count)
    return max(sheet.SIZE[0], 3.3 * columns), sheet.SIZE[1] + 3.4 * (rows - 1)


def axis_name(quantity: Quantity) -> str:
    words = "Start" if quantity.label == NOW else sheet.literal(quantity.words)
    return f"{words} ${tex(quantity.symbol)}$".strip() if quantity.symbol else words


def _series(motion: Motion, plot: Plot, request: Request) -> list[Array]:
    """The points of each curve, in the units of `plot`."""
    own, trajectory = motion.plots[request.plot], motion.trajectory
    if obstacle := motion.obstacle(own):
        raise ValueError(f"cannot draw this plot. {obstacle}")
    if [quantity.unit for quantity in (own.x, *own.curves)] != [quantity.unit for quantity in (plot.x, *plot.ys)]:
        raise ValueError("these runs are on such different scales that they cannot share axes; plot each by itself")
    if own.well:
        curves = motion.well(request.plot, moment(motion.system, trajectory.sample(0)))
    elif not own.ys:
        curves = []
    else:
        count = request.duration / request.dt if request.dt else max(10 * request.duration * trajectory.rate, 1000)
        times = np.linspace(0, request.duration, round(min(count, MAX_POINTS)) + 1)
        motion.prepare(0, request.duration, math.inf)
        if motion.stop:
            doubt(f"the figure ends early: {motion.stop}")
            times *= min(motion.end / request.duration, 1)
        x, *ys = motion.values(own, motion.sample(times))
        curves = [np.column_stack([x, y]) for y in ys]
    curves = [*curves, *(motion.laws(own) if own.laws else ())]
    factors = [[request.style.unit(quantity.unit)[1] for quantity in (plot.x, y)] for y in plot.ys]
    return [points * pair for points, pair in zip(curves, factors, strict=True)]


def _rows(plot: Plot, overlaid: bool) -> list[list[int]]:
    """The curves on each of a panel's axes: those in one unit, or each alone if that is needed to tell runs apart."""
    numbers = range(len(plot.ys))
    if overlaid and not plot.well:
        return [[number] for number in numbers]
    return [[n for n in numbers if plot.ys[n].unit == unit] for unit in dict.fromkeys(y.unit for y in plot.ys)]


def _named(plot: Plot, row: list[int]) -> list[int]:
    """A formula with no name is another branch of the curve before it."""
    return [number for number in row if axis_name(plot.ys[number]) or number == row[0]]


def _draw_run(axes: Any, plot: Plot, row: list[int], curves: list[Array], run: int | None) -> list[Any]:
    """`run` is its number among those overlaid, if any are. Returns the lines that have names."""
    lines, named = [], _named(plot, row)
    for number in row:
        y, points = plot.ys[number], curves[number]
        place = sum(other <= number for other in named) - 1
        look = sheet.line(place, len(named)) if run is None else sheet.line(run, MAX_RUNS)
        if plot.well and (run is None or number):
            look = WELL_PARTS[number] | ({} if run is None else {"linewidth": 0.7})
        elif len(points) < 3:
            look |= {"marker": "o", "markevery": None}
        if np.isfinite(points[:, 1]).any():
            color = INK[y.color if run is None else RUN_COLORS[run]]
            drawn = axes.plot(*points.T, color=color, label=axis_name(y), markersize=5, **look)
            lines += drawn * (number in named)
    return lines


def _label(axes: Any, plot: Plot, row: list[int], style: Style) -> None:
    first = plot.ys[row[0]]
    together = "Energy" if first.unit.endswith("J") else sheet.literal(plot.title)
    name = (axis_name(first) if len(_named(plot, row)) == 1 else "") or together
    axes.set_ylabel(with_unit(name, style.unit(first.unit)[0]).replace(" (", "\n(" if len(name) > 18 else " ("))


def _set_range(axes: Any, plot: Plot) -> None:
    shared = axes.get_shared_y_axes().get_siblings(axes)
    values = np.concatenate([[np.nan], *(line.get_ydata() for one in shared for line in one.lines)])
    values = values[np.isfinite(values)]
    # A constant must look constant, not like its rounding.
    if values.size and np.ptp(values) < 1e-6 * abs(values.max()):
        axes.set_ylim(sorted([0, 1.25 * values.max()]))
    if plot.holds:
        axes.update_datalim([(0, value) for value in plot.holds], updatex=False)
        axes.autoscale_view()
    if plot.against_time:
        axes.margins(x=0)
    if plot.equal:
        axes.set_aspect("equal", adjustable="box" if len(shared) > 1 else "datalim")


def _stacks(room: Any, count: int, plot: Plot, rows: list[list[int]], style: Style) -> list[list[Any]]:
    """Each panel's labelled axes, from the top down. All panels have the same ranges."""
    down, across = _grid(count)
    grid = room.add_gridspec(down * len(rows), across)
    stacks: list[list[Any]] = [[] for _ in range(count)]
    first = stacks[0]
    for place, stack in enumerate(stacks):
        for level, row in enumerate(rows):
            shared = {"sharex": first[0] if first else None, "sharey": first[level] if place else None}
            axes = room.add_subplot(grid[place // across * len(rows) + level, place % across], **shared)
            axes.tick_params(labelbottom=row is rows[-1], labelleft=place % across == 0)
            sheet.rule(axes)
            if place % across == 0:
                _label(axes, plot, row, style)
            stack.append(axes)
        stack[-1].set_xlabel(with_unit(axis_name(plot.x), style.unit(plot.x.unit)[0]))
    return stacks


def _title_panels(panels: list[Panel], stacks: list[list[Any]], varied: str, width: float, style: Style) -> None:
    """Each with its own parameters, in lines of at most `width` inches."""
    names = [name for name in sheet.differing([panel.runs[0].system for panel in panels]) if name != varied]
    for panel, (top, *_) in zip(panels, stacks, strict=True):
        own = sheet.wrapped(sheet.settings(panel.runs[0].system, names, style), width, 9)
        top.set_title(f"{panel.title}\n{own}".strip(), fontsize=9, parse_math=False)


def draw_plot(figure: Any, panels: list[Panel], request: Request) -> None:
    first, style, overlaid = panels[0].runs[0], request.style, len(panels[0].runs) > 1
    plot, systems = first.plots[request.plot], [run.system for panel in panels for run in panel.runs]
    plot = plot._replace(ys=plot.curves, laws=())
    for system in systems:
        check_work(system, request.duration)
    more = "Each level line is a run's energy, and each dot its start." if overlaid and plot.well else ""
    if plot.twin and first.twin:
        start = sheet.differing([first.system, first.twin.system])[0]
        parameter = first.system.parameter(start)
        more = (
            f"The twin's {in_sentence(parameter.label)} differs by {first.twin_offset:g} {parameter.unit}".strip() + "."
        )
    room = sheet.frame(figure, f"{first.scene.title}: {plot.title}", systems, style, more)
    rows = _rows(plot, overlaid)
    stacks = _stacks(room, len(panels), plot, rows, style)
    _title_panels(panels, stacks, request.varied, 0.8 * figure.get_figwidth() / _grid(len(panels))[1], style)
    # Other parameters may follow the one that is varied, but several panels must share one legend.
    in_legend = sheet.differing(systems) if len(panels) == 1 else [request.varied]
    named: dict[str, Any] = {}
    for panel, stack in zip(panels, stacks, strict=True):
        for number, run in enumerate(panel.runs):
            curves = _series(run, plot, request)
            for axes, row in zip(stack, rows, strict=True):
                lines = _draw_run(axes, plot, row, curves, number if overlaid else None)
                if overlaid and lines:
                    label = sheet.literal(sheet.settings(run.system, in_legend, style))
                    lines[0].set_label(label or f"run {number + 1}")
                has_several = len(_named(plot, row)) > 1
                named |= {line.get_label(): line for line in (lines[:1] if overlaid else lines * has_several)}
    for axes in room.axes:
        _set_range(axes, plot)
    if named:
        sheet.legend(room, list(named.values()))
