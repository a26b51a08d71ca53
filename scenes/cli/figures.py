"""The subcommands that can draw a figure: `plot` and `sweep`."""

import sys
from argparse import Namespace
from contextlib import ExitStack
from dataclasses import replace

from physics.analysis.predict import predict
from physics.analysis.theory import formulas
from physics.model import System
from physics.model.doubts import doubt
from physics.model.names import choose
from physics.reading.recipe import Recipe
from physics.translation import tr
from physics.typed import Typed
from scenes.cli import chaos
from scenes.cli.commands import demand_theory
from scenes.cli.options import blank_figure_unless_table, figure_style, out_path, read_output, read_scenario, read_sweep
from scenes.cli.terminal import progress_bar
from scenes.declare.text.wording import title
from scenes.declare.view import TWIN
from scenes.declare.view_readers import names
from scenes.files import export, writing
from scenes.files import sweep as sweeps
from scenes.files.figures import plot_figure, sheet
from scenes.files.figures.plot_figure import MAX_PANELS, MAX_RUNS, Panel, Request
from scenes.files.figures.sweep_figure import draw_sweep
from scenes.motion import Motion
from scenes.systems.catalogue import scene_of


def _panel_recipes(options: Namespace, recipe: Recipe) -> dict[str, Recipe]:
    """The recipe of each panel of the figure, keyed by the panel's title. A single panel has no title."""
    if options.compare is None:
        return {"": recipe}
    presets = names(options.compare, tr("{system} preset", system=recipe.kind.name), recipe.kind.presets)
    if not 2 <= len(set(presets)) == len(presets) <= MAX_PANELS:
        raise ValueError(tr("--compare needs 2 to {most} different presets, with commas between them", most=MAX_PANELS))
    if options.preset:
        doubt(tr("--preset has no effect: --compare names the presets"))
    return {title(preset): recipe.from_preset(preset) for preset in presets}


def plot(options: Namespace) -> None:
    """`precess plot`: draw one of the page's plots as a figure."""
    scenario = read_scenario(options)
    path = out_path(options)
    style = figure_style(options)
    assert scenario.recipe
    system, view = scenario.setup
    output = read_output(options, scenario)
    scene = scene_of(type(system))
    varied_name = ""
    name = choose(tr("plot"), options.plot or view.plots[0], scene.plots, owner=system.name)
    if scene.plots[name].dots:
        return chaos.plot(options, scenario, name)
    systems: dict[str, list[System]] = {}  # the runs of each panel
    for heading, recipe in _panel_recipes(options, scenario.recipe).items():
        if options.vary is None:
            systems[heading] = [recipe.build() if heading else system]
        else:
            plan = read_sweep(options, recipe, MAX_RUNS)
            varied_name, systems[heading] = plan.name, plan.systems
    if len({runs[0] for runs in systems.values()}) < len(systems):
        doubt(tr("some panels are alike, since the other values that are given stand over their presets"))
    figure = sheet.blank(path, style.size or plot_figure.size_for(len(systems)))
    view = replace(view, layers=frozenset({TWIN} if scene.plots[name].twin else ()))
    panels = [Panel(heading, [Motion(scene, one, view) for one in runs]) for heading, runs in systems.items()]
    motions = [motion for panel in panels for motion in panel.runs]
    duration, _ = output.times(system)
    # Several runs, or a typed system, cover the same time as on the page. Many long runs would be a tangle, and a
    # typed file may give its own span.
    if output.duration is None and (len(motions) > 1 or isinstance(system, Typed)):
        duration = max(motion.plot_span(motion.plots[name]) for motion in motions)
    with writing.atomic(path) as file:
        plot_figure.draw_plot(
            figure, panels, Request(name, duration, output.dt if options.dt else None, style, varied_name)
        )
        sheet.save(figure, file, path)


def sweep(options: Namespace) -> None:
    """`precess sweep`: tabulate or draw the predictions and measurements against one parameter."""
    scenario = read_scenario(options)
    assert scenario.recipe
    system = scenario.setup.system
    demand_theory(system)
    plan = read_sweep(options, scenario.recipe, sweeps.MAX_POINTS)
    numeric = [name for name, formula in formulas(system).items() if formula.is_number]
    first = next((name for name in numeric if any(predict(one)[name] is not None for one in plan.systems)), numeric[0])
    quantity = choose(tr("prediction"), options.quantity or first, numeric, system.spelling, owner=system.name)
    path = None if options.out is None else out_path(options)
    figure = blank_figure_unless_table(options, path)
    if options.quantity and not figure:
        doubt(tr("--quantity has no effect: it chooses what a figure shows, and a table has every prediction"))
    with ExitStack() as stack:
        file = stack.enter_context(writing.atomic(path)) if path else None
        with progress_bar(beside_output=False) as progress:
            rows = sweeps.tabulate(plan, progress)
        headings, european = rows[0].keys(), options.european or scenario.output.european
        text = export.csv_lines([headings, *(row.values() for row in rows)], european)
        if not (file and path):
            sys.stdout.write(text)
        elif figure:
            draw_sweep(figure, plan, quantity, rows, figure_style(options))
            sheet.save(figure, file, path)
        else:
            file.write(text.encode())
            writing.warn_of_stale(path)
