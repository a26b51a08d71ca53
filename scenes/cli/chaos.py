"""The subcommands `section` and `lyapunov`."""

import json
import math
import sys
from argparse import Namespace
from contextlib import ExitStack
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np

from physics.analysis.chaos.cut import Cut
from physics.analysis.chaos.lyapunov import USUAL_PHASE, ExponentEstimator
from physics.analysis.chaos.section import SKIP, compute_section, varied_column
from physics.model import System
from physics.model.capabilities import event_counts
from physics.model.doubts import doubt
from physics.model.outcome import Ended, Status
from physics.model.values import read_value
from physics.numerics.work import finish
from physics.solver.many.copies import demand_copies
from physics.solver.many.ensemble import Ensemble
from physics.solver.run import DURATION
from physics.solver.scales import scales
from physics.translation import numeral, tr
from scenes.cli.options import blank_figure_unless_table, figure_style, out_path, read_scenario, read_sweep
from scenes.cli.terminal import print_table, progress_bar
from scenes.declare.chaos import axes_of, crossing_words, cut_of, dot_plot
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

DEFAULT_VALUES = 400  # how many values a bifurcation diagram has, unless --vary says
MAX_VALUES = 2000  # the most that --vary may ask for
TRANSIENT_SHARE = 0.8  # the part of the duration that `precess plot` leaves out of a bifurcation diagram
ROWS_AT_ONCE = 10_000


def _duration_and_skip(options: Namespace, system: System) -> tuple[float, float]:
    """The duration and the transient to skip (s). A file's duration is ignored, since it is seldom long enough."""
    skip = 0.0 if options.skip is None else read_value("--skip", options.skip, SKIP)
    default = skip + float(f"{USUAL_PHASE / scales(system).rate:.1g}")
    duration = default if options.duration is None else read_value("--duration", options.duration, DURATION)
    return duration, skip


def lyapunov(options: Namespace) -> None:
    """`precess lyapunov`: print the greatest Lyapunov exponent."""
    system = read_scenario(options).setup.system
    demand_copies(system, tr("Lyapunov exponent"))
    with progress_bar(beside_output=False) as progress:
        found = finish(ExponentEstimator(system, *_duration_and_skip(options, system)).work(), progress)
    if found.is_merging:
        doubt(tr("the exponent is minus infinity, since neighbouring motions merge, as they do when a contact sticks"))
    if options.json:
        numbers = {name: value if math.isfinite(value) else None for name, value in found._asdict().items()}
        print(json.dumps({**numbers, "lyapunov_time": found.time}, indent=2))
        return
    time = numeral(f"{found.time:.3g} s") if found.time else tr("none: the exponent is not clearly above zero")
    rows = ("lyapunov", numeral(f"{found.lyapunov:.4g} 1/s")), ("uncertainty", numeral(f"{found.uncertainty:.2g} 1/s"))
    print_table([*rows, ("lyapunov_time", time)])


def _chosen_cut(options: Namespace, setup: Setup) -> Cut:
    """The cut that --when or --every gives, or else the one that the page would use."""
    if options.when is not None and options.every is not None:
        raise ValueError(tr("--when and --every are two ways to cut; leave one out"))
    if options.when is not None:
        return Cut.when(setup.system, options.when)
    return cut_of(scene_of(type(setup.system)), setup) if options.every is None else Cut.every(options.every)


def _with_figure_axes(setup: Setup, columns: tuple[str, ...], sweep: Sweep | None) -> Setup:
    """The set-up, with the axes that --columns and --vary choose in its view."""
    system, view = setup
    if columns and (len(columns) != (1 if sweep else 2) or not set(columns) <= system.columns.keys()):
        if sweep:
            raise ValueError(
                tr("for a figure, --columns must name one column, to go up, and none that is only given on request")
            )
        raise ValueError(
            tr(
                "for a figure, --columns must name two columns, to go across and up, and none that is only given "
                "on request"
            )
        )
    if not sweep:
        return Setup(system, replace(view, section_axes=(Axis(columns[0]), Axis(columns[1])))) if columns else setup
    low, high = sorted(sweep.systems[k].values[sweep.name] for k in (0, -1))
    across, up = axes_of(scene_of(type(system)), setup, BIFURCATION)
    if columns:
        up = Axis(columns[0])
    elif across != Axis(sweep.name, (low, high)):  # the view's vertical range was chosen for another diagram
        up = Axis(up.name)
    return Setup(system, replace(view, bifurcation_axes=(Axis(sweep.name, (low, high) if low < high else None), up)))


def _caption(system: System, cut: Cut, duration: float, skip: float) -> str:
    """The sentence under a figure that says when its points were taken."""
    start, end = phrase(skip, "s", 6), phrase(duration, "s", 6)
    if cut.event:
        return tr(
            "A point is taken just before each “{event}”, from {start} to {end}.",
            event=event_counts(system)[cut.event].label,
            start=start,
            end=end,
        )
    if cut.column:
        name, level = crossing_words(scene_of(type(system)), system, cut)
        return tr(
            "A point is taken as {name} rises through {level}, from {start} to {end}.",
            name=name,
            level=level,
            start=start,
            end=end,
        )
    if cut.period:
        return tr(
            "A point is taken every {period}, from {start} to {end}.",
            period=phrase(cut.period, "s", 6),
            start=start,
            end=end,
        )
    return tr("A point is taken once each drive period, from {start} to {end}.", start=start, end=end)


def _draw(figure: Any, setup: Setup, cut: Cut, found: Ensemble, sweep: Sweep | None, options: Namespace) -> None:
    """Draw the points of a section, or of a bifurcation diagram if there is a sweep."""
    system, scene = setup.system, scene_of(type(setup.system))
    plane = dot_plot(scene, setup, Motion(scene, system).units, BIFURCATION if sweep else SECTION)
    across, up = (axis.name for axis in plane.axes)
    x = found[varied_column(system, across) if sweep else across]
    failed = [one.values[across] for one in compress(sweep.systems, found.failed)] if sweep else []
    points = plane.shown(x, found[up])[~np.isin(x, failed)]  # a copy that ran away would dwarf the rest
    words = scene.title + ": " + plane.plot.title, _caption(system, cut, *_duration_and_skip(options, system))
    draw_dots(figure, plane, points, words, sweep.systems if sweep else [system], figure_style(options))


def _write_table(file: Any, found: Ensemble, columns: list[str], european: bool) -> None:
    """Write CSV to a binary file, or to standard output if `file` is None."""
    table = np.column_stack([found[name] for name in columns])
    chunks = [table[start : start + ROWS_AT_ONCE] for start in range(0, len(table), ROWS_AT_ONCE)]
    for rows in ([columns], *chunks):
        text = export.csv_lines(np.asarray(rows).tolist(), european)
        if file:
            file.write(text.encode())
        else:
            sys.stdout.write(text)


def plot(options: Namespace, scenario: Scenario, name: str) -> None:
    """Draw a section or a bifurcation diagram for `precess plot`, with the settings that the page would use."""
    if options.compare or options.dt or (options.vary and name == SECTION):
        raise ValueError(tr("--compare, --vary and --dt do not suit a section; see `precess section --help`"))
    system, path = scenario.setup.system, out_path(options)
    sheet.blank(path, sheet.SIZE)  # refuses a path that is not a figure's
    options = Namespace(**vars(options), when=None, every=None, skip=None, columns=None, european=False)
    if name == BIFURCATION:
        across, _ = axes_of(scene_of(type(system)), scenario.setup, name)
        options.vary = options.vary or f"{across}:{DEFAULT_VALUES}"
        options.duration, _ = _duration_and_skip(options, system)
        options.skip = TRANSIENT_SHARE * options.duration
    _write_section(options, scenario)


def section(options: Namespace) -> None:
    """`precess section`: write a Poincaré section or a bifurcation diagram, as a table or a figure."""
    _write_section(options, read_scenario(options))


def _write_section(options: Namespace, scenario: Scenario) -> None:
    path = None if options.out is None else out_path(options)
    setup, system = scenario.setup, scenario.setup.system
    assert scenario.recipe
    demand_copies(system, tr("section"))
    cut = _chosen_cut(options, setup)
    times = _duration_and_skip(options, system)
    figure = blank_figure_unless_table(options, path)
    sweep = None if options.vary is None else read_sweep(options, scenario.recipe, MAX_VALUES)
    columns = () if options.columns is None else column_names(options.columns, system)
    if figure:
        setup = _with_figure_axes(Setup(system, replace(setup.view, section=cut)), columns, sweep)
    # Other values may change with the one that is varied, as they do under a launch.
    systems = sweep.systems if sweep else [system]
    names = [*([sweep.name] if sweep else []), *sheet.differing(systems)]
    values = {name: np.array([one.values[name] for one in systems]) for name in names}
    with ExitStack() as stack:
        file = stack.enter_context(writing.atomic(path)) if path else None
        with progress_bar(beside_output=False) as progress:
            extras = bool(system.extras.keys() & columns)
            found = finish(compute_section(systems[0], cut, *times, values, extras), progress)
        if figure and file and path:
            _draw(figure, setup, cut, found, sweep, options)
            sheet.save(figure, file, path)
        else:
            varied = [varied_column(system, sweep.name)] if sweep else []
            european = options.european or scenario.output.european
            _write_table(file, found, [*varied, *(columns or system.columns)], european)
    if path:
        writing.warn_of_stale(path)
    if found.failed.all():
        sys.stdout.flush()
        raise ValueError(tr("{reason}. The rows up to there are written", reason=found.why(0)))
    found.report()
    if not sweep and (outcome := found.outcome(0)).status == Status.ENDED:
        doubt(tr("the section ends early: {reason}", reason=Ended(outcome.t, outcome.cause)))
