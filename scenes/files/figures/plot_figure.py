"""One of the page's plots as a figure: of one run, of several overlaid, or of several in panels."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from physics.solver.run import check_work
from physics.translation import numeral, tr, tr_context, translated
from scenes.declare import Plot
from scenes.declare.line_styles import MARKERS, line_style
from scenes.declare.picture.drawing import moment
from scenes.declare.text.wording import in_sentence
from scenes.files.figures import sheet
from scenes.files.figures.series_drawing import draw_series, sampled, series_name
from scenes.files.figures.sheet import INK, Style
from scenes.motion import Motion, Window
from scenes.series import Mark, Series, axis_units, event_series, plot_series, styled

MAX_PANELS, MAX_RUNS = 12, len(MARKERS)
RUN_COLORS = "text", "sky", "red", "green", "pink", "orange", "violet", "teal"
LONG_NAME = 18  # characters, beyond which an axis has its unit on a second line

Row = list[Series]  # the series that share one of a panel's axes, which are stacked one above another


class Panel(NamedTuple):
    """The runs that are overlaid on one set of axes."""

    title: str  # empty if it is the only panel
    runs: list[Motion]


class Request(NamedTuple):
    """What the user has asked to be drawn of each run."""

    plot: str  # its name in the scene
    duration: float  # s
    dt: float | None  # s between samples, or None to choose it
    style: Style
    varied: str = ""  # the parameter in which a panel's runs differ


def _grid(count: int) -> tuple[int, int]:
    """How many panels go down and how many across."""
    down = math.ceil(count / 3) if count != 4 else 2
    return down, math.ceil(count / down)


def size_for(count: int) -> tuple[float, float]:
    """The width and height of a figure with so many panels (inches)."""
    down, across = _grid(count)
    return max(sheet.SIZE[0], 3.3 * across), sheet.SIZE[1] + 3.4 * (down - 1)


def _series_of(motion: Motion, request: Request) -> list[Series]:
    if obstacle := motion.obstacle(motion.plots[request.plot]):
        raise ValueError(tr("cannot draw this plot. {obstacle}", obstacle=obstacle))
    whole_run = Window(request.duration, request.duration)
    series = plot_series(motion, request.plot, whole_run, lambda: moment(motion.system, motion.trajectory.sample(0)))
    if motion.event_labels and motion.plots[request.plot].against_time:
        motion.prepare(0, request.duration, math.inf)
    return styled(series + event_series(motion, motion.plots[request.plot], whole_run))


def _one_of_each(series: dict[Motion, list[Series]], name: str) -> list[Series]:
    """One series for each key that any run has. The runs must agree in their units."""
    first: dict[str, Series] = {}
    for own in series.values():
        for one in own:
            first.setdefault(one.key, one)
    differs_in_x = len({run.plots[name].x.unit for run in series}) > 1
    if differs_in_x or any(one.quantity.unit != first[one.key].quantity.unit for own in series.values() for one in own):
        raise ValueError(tr("these runs are on such different scales that they cannot share axes; plot each by itself"))
    return list(first.values())


def _rows(series: list[Series], is_overlaid: bool) -> list[Row]:
    """The series in one unit share their axes. But if the dashes must tell runs apart, each curve has its own axes."""
    rows: list[Row] = []
    for unit in axis_units(series):
        same_unit = [one for one in series if one.quantity.unit == unit and one.mark is not Mark.VERTICAL]
        curves = [one for one in same_unit if one.mark is Mark.LINE]
        further = curves[1:] if is_overlaid else []
        rows.append([one for one in same_unit if not any(one is curve for curve in further)])
        rows += [[curve] for curve in further]
    order = [one.key for one in series]
    rows.sort(key=lambda row: order.index(row[0].key))
    rows[0] += [one for one in series if one.mark is Mark.VERTICAL]
    return rows


def _distinct(row: Row) -> Row:
    """The series that a reader must tell apart. One with no name is another branch of the curve before it."""
    return [one for one in row if one.is_named or one is row[0]]


def _draw_run(axes: Any, row: Row, own: list[Series], plot: Plot, style: Style, run_number: int | None) -> list[Any]:
    """Draw those of a run's series that belong in a row, and return the lines of the distinct ones.

    `run_number` is the run's place among those that are overlaid, or None if it is alone.
    """
    by_key, lines = {one.key: one for one in own}, []
    distinct = [one.key for one in _distinct(row)]
    curves = {one.style for one in row if one.mark is Mark.LINE}
    for series in (by_key[one.key] for one in row if one.key in by_key):
        if not np.isfinite(np.asarray(series.points)[:, 1]).any():
            continue
        if run_number is None:
            if series.mark is Mark.LINE and len(curves) == 1:  # it has these axes to itself
                series = series._replace(style=line_style(0))
            line = draw_series(axes, series, plot.x, style, len(curves) > 1)
        else:
            look = {"color": INK[RUN_COLORS[run_number]]} | ({} if series.mark is Mark.LINE else {"linewidth": 0.7})
            line = draw_series(axes, series._replace(style=line_style(run_number)), plot.x, style, True, **look)
        if series.key in distinct:
            lines.append(line)
    return lines


def _y_label(row: Row, plot: Plot, style: Style) -> str:
    """The name of the row's one series, or else a name for them all, with the unit."""
    first = row[0].quantity
    if sum(one.mark is not Mark.VERTICAL for one in _distinct(row)) == 1 and first.name:
        name = series_name(row[0])
    else:
        name = sheet.literal(tr("Energy") if first.si_unit == "J" else plot.title)
    return sheet.axis_label(name, style.unit(first.unit).name, two_lines=len(name) > LONG_NAME)


def _set_range(axes: Any, plot: Plot) -> None:
    shared = axes.get_shared_y_axes().get_siblings(axes)
    values = np.concatenate(
        [[np.nan], *(line.get_ydata() for one in shared for line in one.lines if line.get_transform() is one.transData)]
    )
    values = values[np.isfinite(values)]
    # A constant must look constant, and not like its rounding errors.
    if values.size and np.ptp(values) < 1e-6 * abs(values.max()):
        axes.set_ylim(sorted([0, 1.25 * values.max()]))
    if plot.y_includes:
        axes.update_datalim([(0, value) for value in plot.y_includes], updatex=False)
        axes.autoscale_view()
    if plot.against_time:
        axes.margins(x=0)
    if plot.equal:
        axes.set_aspect("equal", adjustable="box" if len(shared) > 1 else "datalim")


def _add_axes(body: Any, count: int, plot: Plot, rows: list[Row], style: Style) -> list[list[Any]]:
    """Make a stack of labelled axes for each of `count` panels, with one for each row. All have the same ranges."""
    down, across = _grid(count)
    grid = body.add_gridspec(down * len(rows), across)
    stacks: list[list[Any]] = [[] for _ in range(count)]
    first = stacks[0]
    for number, stack in enumerate(stacks):
        grid_row, grid_column = divmod(number, across)
        for level, row in enumerate(rows):
            shared = {"sharex": first[0] if first else None, "sharey": first[level] if number else None}
            axes = body.add_subplot(grid[grid_row * len(rows) + level, grid_column], **shared)
            axes.tick_params(labelbottom=row is rows[-1], labelleft=grid_column == 0)
            sheet.add_grid(axes)
            if grid_column == 0:
                axes.set_ylabel(_y_label(row, plot, style))
            stack.append(axes)
        stack[-1].set_xlabel(style.label(plot.x))
    return stacks


def _title_panels(panels: list[Panel], stacks: list[list[Any]], varied: str, width: float, style: Style) -> None:
    """Write over each panel its title and the parameters that set it apart, in lines of at most `width` inches."""
    names = [name for name in sheet.differing([panel.runs[0].system for panel in panels]) if name != varied]
    for panel, (top, *_) in zip(panels, stacks, strict=True):
        own = sheet.wrapped(sheet.settings(panel.runs[0].system, names, style), width, 9)
        top.set_title(f"{translated(panel.title)}\n{own}".strip(), fontsize=9, parse_math=False)


def _note(plot: Plot, runs: Sequence[Motion]) -> str:
    """A sentence for the caption, if the plot of these overlaid runs needs one."""
    first = runs[0]
    if plot.twin and first.twin:
        parameter = first.system.parameter(sheet.differing([first.system, first.twin.system])[0])
        offset = numeral(f"{first.twin_offset:g} {parameter.unit}".strip())
        # Translators: {parameter} is a label of any gender, such as "tilt". It could go in brackets or after a colon.
        return tr("The twin's {parameter} differs by {offset}.", parameter=in_sentence(parameter.label), offset=offset)
    if plot.well and len(runs) > 1:
        return tr("Each level line is a run's energy, and each dot its start.")
    return ""


def draw_plot(figure: Any, panels: list[Panel], request: Request) -> None:
    """Fill a blank figure. Every panel must have the same number of runs."""
    runs = [run for panel in panels for run in panel.runs]
    systems, style, is_overlaid = [run.system for run in runs], request.style, len(panels[0].runs) > 1
    for system in systems:
        check_work(system, request.duration)
    plot, series = runs[0].plots[request.plot], {run: _series_of(run, request) for run in runs}
    rows = _rows(_one_of_each(series, request.plot), is_overlaid)
    body = sheet.frame(figure, runs[0].scene.title + ": " + plot.title, systems, style, _note(plot, panels[0].runs))
    stacks = _add_axes(body, len(panels), plot, rows, style)
    _, across = _grid(len(panels))
    _title_panels(panels, stacks, request.varied, 0.8 * figure.get_figwidth() / across, style)
    # Other parameters may follow the one that is varied, but several panels must share one legend.
    in_legend = sheet.differing(systems) if len(panels) == 1 else [request.varied]
    legend: dict[str, Any] = {}  # a line for each entry
    for panel, stack in zip(panels, stacks, strict=True):
        for number, run in enumerate(panel.runs):
            own = sampled(series[run], request.dt)
            for axes, row in zip(stack, rows, strict=True):
                lines = _draw_run(axes, row, own, plot, style, number if is_overlaid else None)
                if is_overlaid and lines:
                    numbered = tr_context("a run of the simulation", "run {number}", number=number + 1)
                    label = sheet.literal(sheet.settings(run.system, in_legend, style) or numbered)
                    lines[0].set_label(label)
                    legend[label] = lines[0]
                elif len(_distinct(row)) > 1:
                    legend |= {line.get_label(): line for line in lines}
    for axes in body.axes:
        _set_range(axes, plot)
    if legend:
        sheet.add_legend(body, list(legend.values()))
