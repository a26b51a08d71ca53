"""What each subcommand of `precess` does."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from physics.parameters import Auto, shown
from physics.run import DT, DURATION
from physics.theory import formulas, launches, predict, predictions
from physics.theory.formula import Missing
from scenes import export, figures, scenario
from scenes import sweep as sweeps
from scenes.registry import SCENES
from scenes.scenario import Output, Scenario
from scenes.stage.scene import TWIN, Setup
from scenes.values import apply, choose, read_value
from scenes.wording import NO_STEADY_RATE


def _scenario(options: Namespace) -> Scenario:
    """Values apply in the order defaults, preset, file, --set."""
    source, opening = getattr(options, "source", options.command), options.command == "open"
    name = source.strip().lower()
    if name not in SCENES and (Path(source).suffix or Path(source).exists()):
        found = scenario.load(Path(source), options.preset)
    elif opening:
        found = scenario.load(scenario.lessons()[choose("lesson or file", source, scenario.lessons())])
    else:
        system, view = SCENES[choose("system", source, SCENES)].opening()
        if options.preset is not None:
            system = system.preset(choose(f"{system.name} preset", options.preset, system.presets))
        found = Scenario(Setup(system, view))
    if opening and found.steps and (options.set or options.preset):
        raise ValueError("a lesson's steps set their own values; leave out --set and --preset, or edit the file")
    values = {}
    for item in options.set:
        key, equals, value = item.partition("=")
        if not equals:
            raise ValueError(f"--set {shown(item)} must look like NAME=VALUE, for one theta0=30deg")
        values[key] = value
    return found._replace(setup=found.setup._replace(system=apply(found.setup.system, values)))


def _output(options: Namespace, found: Scenario) -> Output:
    system, output = found.setup.system, found.output
    for name, limits in (("duration", DURATION), ("dt", DT)):
        if getattr(options, name) is not None:
            output = output._replace(**{name: read_value(f"--{name}", getattr(options, name), limits)})
    if getattr(options, "columns", None) is not None:
        output = output._replace(columns=scenario.names(options.columns, f"{system.name} column", system.columns))
    return output._replace(european=output.european or getattr(options, "european", False))


@contextmanager
def _progress(beside_output: bool) -> Iterator[Callable[[float], None]]:
    """A bar on a terminal's standard error, unless the data would be printed through it."""
    visible = sys.stderr.isatty() and not (beside_output and sys.stdout.isatty())

    def show(fraction: float) -> None:
        if visible:
            print(f"\r[{'#' * round(40 * fraction):<40}] {fraction:4.0%}", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if visible:
            print("\r" + " " * 48 + "\r", end="", file=sys.stderr, flush=True)


def _print_table(rows: Sequence[Sequence[str]], indent: str = "") -> None:
    widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
    for row in rows:
        print(indent + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def show(options: Namespace) -> None:
    found = _scenario(options)
    from scenes.stage.launch import launch

    launch(found, options.port, not options.no_browser, options.tour)


def run(options: Namespace) -> None:
    found = _scenario(options)
    output = _output(options, found)
    pieces = export.csv_stream(found.setup.system, output)
    with ExitStack() as stack:
        file = None
        if options.out is not None:
            file = stack.enter_context(export.atomic(Path(options.out)))
            beside = stack.enter_context(export.atomic(export.sidecar(Path(options.out))))
            beside.write((export.SIDECAR_HEADING + scenario.dumps(found.setup, output)).encode())
        progress = stack.enter_context(_progress(beside_output=not file))
        for reached, text in pieces:
            if file:
                file.write(text.encode())
            else:
                sys.stdout.write(text)
            progress(reached / (output.duration or 1))


def theory(options: Namespace) -> None:
    system = _scenario(options).setup.system
    if options.json:
        print(json.dumps(predict(system), indent=2))
        return
    rows = [("quantity", "prediction")]
    for name, value in predictions(system).items():
        if isinstance(value, Missing | str):
            rows.append((name, value if isinstance(value, str) else f"does not apply: {value.reason}"))
        else:
            numbers = ", ".join(f"{number:.10g}" for number in (value if isinstance(value, list) else [value]))
            rows.append((name, f"{numbers} {formulas(system)[name].unit}" if numbers else NO_STEADY_RATE))
    _print_table(rows)


def plot(options: Namespace) -> None:
    found = _scenario(options)
    (system, view), output = found.setup, _output(options, found)
    scene = SCENES[system.name]
    name = choose(f"{system.name} plot", options.plot or view.plots[0], scene.plots)
    figure = figures.blank(Path(options.out))
    with export.atomic(Path(options.out)) as file:
        shown_scene = scene(system, replace(view, layers=frozenset({TWIN} if name == "separation" else ())))
        figures.draw_plot(figure, shown_scene, scene.plots[name], output.duration, output.dt if options.dt else None)
        figures.save(figure, file, Path(options.out))


def sweep(options: Namespace) -> None:
    system = _scenario(options).setup.system
    plan = sweeps.plan(system, options.vary)
    numeric = [name for name, formula in formulas(system).items() if formula.unit]
    quantity = choose(f"{system.name} prediction", options.quantity or numeric[0], numeric)
    path = None if options.out is None else Path(options.out)
    figure = figures.blank(path) if path and path.suffix[1:].lower() in figures.FORMATS else None
    with ExitStack() as stack:
        file = stack.enter_context(export.atomic(path)) if path else None
        with _progress(beside_output=False) as progress:
            rows = sweeps.tabulate(plan, progress)
        text = export.csv_lines([rows[0], *(row.values() for row in rows)], options.european)
        if not (file and path):
            sys.stdout.write(text)
        elif figure:
            figures.draw_sweep(figure, system, plan.name, quantity, rows)
            figures.save(figure, file, path)
        else:
            file.write(text.encode())


def listing(options: Namespace) -> None:
    for name in [choose("system", options.system, SCENES)] if options.system else SCENES:
        scene, system = SCENES[name], SCENES[name].kind()
        print(f"{name}: {scene.title}\n\n  presets: {', '.join(system.presets)}\n")
        rows: list[tuple[str, ...]] = [("parameter", "meaning", "unit", "default", "slider", "allowed")]
        for key, p in system.parameters().items():
            value = getattr(system, key)
            default = p.auto if isinstance(value, Auto) else value if p.choices else f"{value:.6g}"
            ranges = (
                ("", ", ".join(p.choices))
                if p.choices
                else (f"{a:.6g} to {b:.6g}" for a, b in (p.slider, (p.low, p.high)))
            )
            rows.append((key, p.label, p.unit, default, *ranges))
        _print_table(rows, "  ")
        print()
        _print_table([("column", "meaning", "unit"), *((key, *c) for key, c in system.columns.items())], "  ")
        print(f"\n  plots: {', '.join(scene.plots)}\n  layers: {', '.join(scene.layers)}")
        print(f"  launches: {', '.join(launches(system))}\n")
