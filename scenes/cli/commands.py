"""What the subcommands do, but for the two that draw figures."""

import json
import sys
from argparse import Namespace
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from physics.analysis.theory import Missing, formulas, launches, predict, predictions
from physics.model import System
from physics.model.doubts import collected
from physics.model.outcome import Status, Stopped
from physics.model.parameters import Auto
from scenes.cli.options import out_path, read_output, read_scenario, source_file
from scenes.cli.publishing import publish_items
from scenes.cli.terminal import print_table, progress_bar, warn
from scenes.declare.text.wording import told
from scenes.files import export, writing
from scenes.files.scenarios import scenario
from scenes.files.scenarios.saving import dumps
from scenes.session.session import Session
from scenes.systems.catalogue import named, names, scene_of, title, topics


def show(options: Namespace) -> None:
    from scenes.hosts.launch import Watched, launch  # the other commands need not wait for it

    with collected() as doubts:
        session = Session(read_scenario(options), options.tour)
    session.publish = publish_items
    warn(doubts)
    session.warn(doubts)
    path = source_file(options)
    launch(
        session, options.port, not options.no_browser, Watched(path, partial(read_scenario, options)) if path else None
    )


def run(options: Namespace) -> None:
    found = read_scenario(options)
    output = read_output(options, found)
    duration, dt = output.times(found.setup.system)
    pieces = export.csv_stream(found.setup.system, output)
    stop = None
    with ExitStack() as stack:
        file = None
        if options.out is not None:
            text = dumps(found.setup, output._replace(duration=duration, dt=dt))
            file = stack.enter_context(writing.with_scenario(out_path(options), text, source_file(options)))
        progress = stack.enter_context(progress_bar(beside_output=not file))
        try:
            for piece in pieces:
                if file:
                    file.write(piece.text.encode())
                else:
                    sys.stdout.write(piece.text)
                progress(piece.done)
        except Stopped as error:  # the file takes its place all the same
            stop = error
    if stop and stop.status == Status.FAILED:
        sys.stdout.flush()
        raise ValueError(f"{stop}. The rows up to there are written")


def need_theory(system: System) -> None:
    if not formulas(system):
        raise ValueError(f"the {system.name} has no predictions; use `run` or `plot` to see its motion")


def theory(options: Namespace) -> None:
    system = read_scenario(options).setup.system
    if options.json:
        print(json.dumps(predict(system), indent=2))
        return
    need_theory(system)
    rows = [("quantity", "prediction")]
    for name, value in predictions(system).items():
        formula = formulas(system)[name]
        if isinstance(value, Missing | str):
            text = value if isinstance(value, str) else f"does not apply: {value.reason}"
        elif isinstance(value, bool | tuple):
            text = ", ".join(value) or formula.if_empty if isinstance(value, tuple) else told(formula, value, 10)
        elif isinstance(value, list) and formula.items:
            text = ", ".join(
                f"{item} = {x:.10g} {unit}".rstrip() for (item, unit), x in zip(formula.items, value, strict=True)
            )
        else:
            numbers = ", ".join(f"{number:.10g}" for number in (value if isinstance(value, list) else [value]))
            text = f"{numbers} {formula.unit}" if numbers else formula.if_empty
        if not (formula.occasional and isinstance(value, Missing)):
            rows.append((name, text))
    print_table(rows)


def _parameter_row(system: System, name: str) -> tuple[str, ...]:
    parameter, value = system.parameter(name), system.values[name]
    if parameter.choices:
        return name, parameter.label, parameter.unit, value, "", ", ".join(parameter.choices)
    default = parameter.auto if isinstance(value, Auto) else f"{value:.6g}"
    slider, allowed = (f"{a:.6g} to {b:.6g}" for a, b in (parameter.slider, (parameter.low, parameter.high)))
    return name, parameter.label, parameter.unit, default, slider, allowed


def listing(options: Namespace) -> None:
    if options.source == "course" and not Path(options.source).is_file():
        print_table([(topic * (name == own[0]), name, title(name)) for topic, own in topics().items() for name in own])
        return
    if not options.source:
        scenes = map(named, names())
    elif path := source_file(options):
        scenes = map(scene_of, [type(scenario.load(path).setup.system)])
    else:
        scenes = map(named, [options.source])
    for scene in scenes:
        system = scene.kind()
        print(f"{system.name}: {scene.title}\n\n  presets: {', '.join(system.presets) or 'none'}\n")
        heading = "parameter", "meaning", "unit", "default", "slider", "allowed"
        print_table([heading, *(_parameter_row(system, key) for key in system.parameters())], "  ")
        for kind, columns in (("column", system.columns), ("column on request", system.extras)):
            if columns:
                print()
                print_table([(kind, "meaning", "unit"), *((key, c.label, c.unit) for key, c in columns.items())], "  ")
        print(f"\n  plots: {', '.join(scene.plots)}\n  layers: {', '.join(scene.layers) or 'none'}")
        print(f"  readouts: {', '.join(scene.readouts)}\n  formulas: {', '.join(formulas(system)) or 'none'}")
        print(f"  launches: {', '.join(launches(system)) or 'none'}")
        print(f"  derivation: {', '.join(scene.derivation)}\n" * bool(scene.derivation))
