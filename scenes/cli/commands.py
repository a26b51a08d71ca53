"""What each subcommand of `precess` does."""

import json
import sys
from argparse import Namespace
from contextlib import ExitStack
from dataclasses import replace

from physics.analysis.theory import Missing, formulas, launches, predict, predictions
from physics.model import System
from physics.model.doubts import collected, doubt
from physics.model.names import choose
from physics.model.parameters import Auto
from scenes.cli.options import out_path, read_output, read_scenario, settings, source_file
from scenes.cli.terminal import print_table, progress_bar, warn
from scenes.declare.view import TWIN
from scenes.files import export, figures, writing
from scenes.files import sweep as sweeps
from scenes.files.saving import dumps
from scenes.motion import Motion
from scenes.session.session import Session
from scenes.systems.catalogue import SCENES


def show(options: Namespace) -> None:
    from scenes.hosts.launch import launch  # the other commands need not wait for it

    with collected() as doubts:
        session = Session(read_scenario(options), options.tour)
    warn(doubts)
    session.warn(doubts)
    launch(session, options.port, not options.no_browser)


def run(options: Namespace) -> None:
    found = read_scenario(options)
    output = read_output(options, found)
    duration, dt = output.times(found.setup.system)
    pieces = export.csv_stream(found.setup.system, output)
    with ExitStack() as stack:
        file = None
        if options.out is not None:
            text = dumps(found.setup, output._replace(duration=duration, dt=dt))
            file = stack.enter_context(writing.with_scenario(out_path(options), text, source_file(options)))
        progress = stack.enter_context(progress_bar(beside_output=not file))
        for piece in pieces:
            if file:
                file.write(piece.text.encode())
            else:
                sys.stdout.write(piece.text)
            progress(piece.done)


def _need_theory(system: System) -> None:
    if not formulas(system):
        raise ValueError(f"the {system.name} has no predictions; use `run` or `plot` to see its motion")


def theory(options: Namespace) -> None:
    system = read_scenario(options).setup.system
    if options.json:
        print(json.dumps(predict(system), indent=2))
        return
    _need_theory(system)
    rows = [("quantity", "prediction")]
    for name, value in predictions(system).items():
        formula = formulas(system)[name]
        if isinstance(value, Missing | str):
            rows.append((name, value if isinstance(value, str) else f"does not apply: {value.reason}"))
        else:
            numbers = ", ".join(f"{number:.10g}" for number in (value if isinstance(value, list) else [value]))
            rows.append((name, f"{numbers} {formula.unit}" if numbers else formula.if_empty))
    print_table(rows)


def plot(options: Namespace) -> None:
    found, path = read_scenario(options), out_path(options)
    (system, view), output = found.setup, read_output(options, found)
    scene, (duration, _) = SCENES[system.name], output.times(system)
    name = choose(f"{system.name} plot", options.plot or view.plots[0], scene.plots)
    figure = figures.blank(path)
    with writing.atomic(path) as file:
        motion = Motion(scene, system, replace(view, layers=frozenset({TWIN} if scene.plots[name].twin else ())))
        figures.draw_plot(figure, motion, name, duration, output.dt if options.dt else None)
        figures.save(figure, file, path)


def sweep(options: Namespace) -> None:
    found = read_scenario(options)
    assert found.recipe
    system = found.setup.system
    _need_theory(system)
    plan = sweeps.plan(found.recipe, options.vary)
    if plan.name in settings(options.set, type(system)):
        doubt(f"--set {plan.name} has no effect: it is what --vary varies")
    numeric = [name for name, formula in formulas(system).items() if formula.unit]
    quantity = choose(f"{system.name} prediction", options.quantity or numeric[0], numeric)
    path = None if options.out is None else out_path(options)
    figure = figures.blank(path) if path and path.suffix[1:].lower() in figures.FORMATS else None
    if options.quantity and not figure:
        doubt("--quantity has no effect: it chooses what a figure shows, and a table has every prediction")
    if options.european and figure:
        doubt("--european has no effect on a figure")
    with ExitStack() as stack:
        file = stack.enter_context(writing.atomic(path)) if path else None
        with progress_bar(beside_output=False) as progress:
            rows = sweeps.tabulate(plan, progress)
        text = export.csv_lines([rows[0], *(row.values() for row in rows)], options.european or found.output.european)
        if not (file and path):
            sys.stdout.write(text)
        elif figure:
            figures.draw_sweep(figure, system, plan.name, quantity, rows)
            figures.save(figure, file, path)
        else:
            file.write(text.encode())
            writing.warn_of_stale(path)


def _parameter_row(system: System, name: str) -> tuple[str, ...]:
    parameter, value = system.parameter(name), getattr(system, name)
    if parameter.choices:
        return name, parameter.label, parameter.unit, value, "", ", ".join(parameter.choices)
    default = parameter.auto if isinstance(value, Auto) else f"{value:.6g}"
    slider, allowed = (f"{a:.6g} to {b:.6g}" for a, b in (parameter.slider, (parameter.low, parameter.high)))
    return name, parameter.label, parameter.unit, default, slider, allowed


def listing(options: Namespace) -> None:
    for name in [choose("system", options.system, SCENES)] if options.system else SCENES:
        scene, system = SCENES[name], SCENES[name].kind()
        print(f"{name}: {scene.title}\n\n  presets: {', '.join(system.presets) or 'none'}\n")
        heading = "parameter", "meaning", "unit", "default", "slider", "allowed"
        print_table([heading, *(_parameter_row(system, key) for key in system.parameters())], "  ")
        for kind, columns in (("column", system.columns), ("column on request", system.extras)):
            if columns:
                print()
                print_table([(kind, "meaning", "unit"), *((key, c.label, c.unit) for key, c in columns.items())], "  ")
        print(f"\n  plots: {', '.join(scene.plots)}\n  layers: {', '.join(scene.layers) or 'none'}")
        print(f"  launches: {', '.join(launches(system)) or 'none'}\n")
