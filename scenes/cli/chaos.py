"""The subcommands `section` and `lyapunov`."""

import json
import sys
from argparse import Namespace
from contextlib import ExitStack
from dataclasses import replace
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np

from physics.analysis.chaos.cut import Cut
from physics.analysis.chaos.lyapunov import USUAL_PHASE, Growth
from physics.analysis.chaos.section import SKIP, cut_through, heading
from physics.model import System
from physics.model.doubts import doubt
from physics.model.units import read_value
from physics.numerics.work import finish
from physics.solver.many.copies import demand_copies, why_no_neighbours
from physics.solver.many.ensemble import Ensemble
from physics.solver.run import DURATION
from physics.solver.scales import scales
from scenes.cli.options import figure_style, out_path, read_scenario, varied
from scenes.cli.terminal import print_table, progress_bar
from scenes.declare.chaos import axes_of, cut_of, dot_plot, when
from scenes.declare.plots import BIFURCATION, SECTION
from scenes.declare.sections import Axis
from scenes.declare.text.wording import phrase
from scenes.declare.view import Setup
from scenes.files import export, writing
from scenes.files.figures import sheet
from scenes.files.figures.section_figure import draw_dots
from scenes.files.scenarios.keys import column_names
from scenes.files.scenarios.scenario import Scenario
from scenes.files.sweep import Sweep
from scenes.motion import Motion
from scenes.systems.catalogue import scene_of

USUAL_VALUES, MAX_VALUES = 400, 2000  # of --vary
ROWS_AT_ONCE = 10_000


def _times(options: Namespace, system: System) -> tuple[float, float]:
    """The duration and the transient. A file's own duration is for `run`, and seldom long enough."""
    skip = 0.0 if options.skip is None else read_value("--skip", options.skip, SKIP)
    usual = skip + float(f"{USUAL_PHASE / scales(system).rate:.1g}")
    return usual if options.duration is None else read_value("--duration", options.duration, DURATION), skip


def lyapunov(options: Namespace) -> None:
    system = read_scenario(options).setup.system
    demand_copies(system, "Lyapunov exponent", why_no_neighbours)
    with progress_bar(beside_output=False) as progress:
        found = finish(Growth(system, *_times(options, system)).work(), progress)
    if options.json:
        print(json.dumps({**found._asdict(), "lyapunov_time": found.time}, indent=2))
        return
    time = f"{found.time:.3g} s" if found.time else "none: the exponent is not clearly above zero"
    rows = ("lyapunov", f"{found.lyapunov:.4g} 1/s"), ("uncertainty", f"{found.uncertainty:.2g} 1/s")
    print_table([*rows, ("lyapunov_time", time)])


def _cut(options: Namespace, setup: Setup) -> Cut:
    if options.when is not None and options.every is not None:
        raise ValueError("--when and --every are two ways to cut; leave one out")
    if options.when is not None:
        return Cut.when(setup.system, options.when)
    return cut_of(scene_of(type(setup.system)), setup) if options.every is None else Cut.every(options.every)


def _figure_axes(setup: Setup, columns: tuple[str, ...], sweep: Sweep | None) -> Setup:
    """With the axes that the options choose in its view."""
    system, view = setup
    if columns and (len(columns) != (1 if sweep else 2) or not set(columns) <= system.columns.keys()):
        wanted = "one column, to go up" if sweep else "two columns, to go across and up"
        raise ValueError(f"for a figure, --columns must name {wanted}, and none that is only given on request")
    if not sweep:
        return Setup(system, replace(view, section_axes=(Axis(columns[0]), Axis(columns[1])))) if columns else setup
    low, high = sorted(sweep.systems[k].values[sweep.name] for k in (0, -1))
    across, up = axes_of(scene_of(type(system)), setup, BIFURCATION)
    up = Axis(columns[0]) if columns else up if across == Axis(sweep.name, (low, high)) else Axis(up.name)
    return Setup(system, replace(view, bifurcation_axes=(Axis(sweep.name, (low, high) if low < high else None), up)))


def _draw(figure: Any, setup: Setup, cut: Cut, found: Ensemble, sweep: Sweep | None, options: Namespace) -> None:
    system, scene = setup.system, scene_of(type(setup.system))
    plane = dot_plot(scene, setup, Motion(scene, system).units, BIFURCATION if sweep else SECTION)
    across, up = (axis.name for axis in plane.axes)
    x = found[heading(system, across) if sweep else across]
    failed = [one.values[across] for one in compress(sweep.systems, found.failed)] if sweep else []
    points = plane.shown(x, found[up])[~np.isin(x, failed)]  # a copy that ran away would dwarf the rest
    duration, skip = (phrase(time, "s", 6) for time in _times(options, system))
    words = (
        f"{scene.title}: {plane.plot.title}",
        f"A point is taken {when(scene, system, cut)}, from {skip} to {duration}.",
    )
    draw_dots(figure, plane, points, words, sweep.systems if sweep else [system], figure_style(options))


def _write(file: Any, found: Ensemble, columns: list[str], european: bool) -> None:
    table = np.column_stack([found[name] for name in columns])
    for rows in ([columns], *(table[k : k + ROWS_AT_ONCE] for k in range(0, len(table), ROWS_AT_ONCE))):
        text = export.csv_lines(np.asarray(rows).tolist(), european)
        file.write(text.encode()) if file else sys.stdout.write(text)


def _figure(options: Namespace, path: Path | None) -> Any:
    """An empty one, unless a table is wanted."""
    style = figure_style(options)
    if path and path.suffix[1:].lower() in sheet.FORMATS:
        if options.european:
            doubt("--european has no effect on a figure")
        return sheet.blank(path, style.size or sheet.SIZE)
    if style != sheet.Style():
        doubt("--title, --size and --radians have no effect on a table, which is always in radians")
    return None


def plot(options: Namespace, scenario: Scenario, name: str) -> None:
    """`precess plot` of a section or a diagram, as the page has it. A diagram leaves out most of its run."""
    if options.compare or options.dt or (options.vary and name == SECTION):
        raise ValueError("--compare, --vary and --dt do not suit a section; see `precess section --help`")
    system, path = scenario.setup.system, out_path(options)
    sheet.blank(path, sheet.SIZE)
    usual = {"when": None, "every": None, "skip": None, "columns": None, "european": False}
    options = Namespace(**vars(options), **usual)
    if name == BIFURCATION:
        across, duration = axes_of(scene_of(type(system)), scenario.setup, name)[0], _times(options, system)[0]
        options.vary, options.duration, options.skip = (
            options.vary or f"{across}:{USUAL_VALUES}",
            duration,
            0.8 * duration,
        )
    _section(options, scenario)


def section(options: Namespace) -> None:
    _section(options, read_scenario(options))


def _section(options: Namespace, scenario: Scenario) -> None:
    path, setup, system = None if options.out is None else out_path(options), scenario.setup, scenario.setup.system
    assert scenario.recipe
    demand_copies(system, "section")
    cut, times, figure = _cut(options, setup), _times(options, system), _figure(options, path)
    sweep = None if options.vary is None else varied(options, scenario.recipe, MAX_VALUES)
    columns = () if options.columns is None else column_names(options.columns, system)
    if figure:
        setup = _figure_axes(Setup(system, replace(setup.view, section=cut)), columns, sweep)
    # Other values may follow the one that is varied, as under a launch.
    systems = sweep.systems if sweep else [system]
    names = [*([sweep.name] if sweep else []), *sheet.differing(systems)]
    values = {name: np.array([one.values[name] for one in systems]) for name in names}
    with ExitStack() as stack:
        file = stack.enter_context(writing.atomic(path)) if path else None
        with progress_bar(beside_output=False) as progress:
            extras = bool(system.extras.keys() & columns)
            found = finish(cut_through(systems[0], cut, *times, values, extras), progress)
        if figure and file and path:
            _draw(figure, setup, cut, found, sweep, options)
            sheet.save(figure, file, path)
        else:
            first = [heading(system, name) for name in names[:1]]
            _write(file, found, [*first, *(columns or system.columns)], options.european or scenario.output.european)
    if path:
        writing.warn_of_stale(path)
    if found.failed.all():
        sys.stdout.flush()
        raise ValueError(f"{found.why(0)}. The rows up to there are written")
    found.report()
