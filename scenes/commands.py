"""What each subcommand of `precess` does."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from physics.doubts import collected, doubt
from physics.parameters import Auto, shown
from physics.run import DT, DURATION
from physics.system import System
from physics.theory import formulas, launches, predict, predictions
from physics.theory.formula import Missing
from scenes import export, figures, scenario, terminal, writing
from scenes import sweep as sweeps
from scenes.recipe import Recipe, parameter_name
from scenes.registry import SCENES
from scenes.scenario import Output, Scenario
from scenes.stage.scene import TWIN
from scenes.stage.session import Session
from scenes.values import choose, read_value
from scenes.wording import NO_STEADY_RATE


def _source_file(options: Namespace) -> Path | None:
    source = getattr(options, "source", options.command)
    is_file = source.strip().lower() not in SCENES and (Path(source).suffix or Path(source).exists())
    return Path(source) if is_file else None


def _scenario(options: Namespace) -> Scenario:
    source, opening = getattr(options, "source", options.command), options.command == "open"
    with collected() as doubts:
        if path := _source_file(options):
            found = scenario.load(path, options.preset)
        elif opening:
            found = scenario.load(scenario.lessons()[choose("lesson or file", source, scenario.lessons())])
        else:
            scene = SCENES[choose("system", source, SCENES)]
            recipe = Recipe(scene.kind) if options.preset is None else Recipe(scene.kind).from_preset(options.preset)
            found = Scenario(scene.opening(), recipe=recipe)
    if opening and found.steps and (options.set or options.preset):
        raise ValueError("a lesson's steps set their own values; leave out --set and --preset, or edit the file")
    assert found.recipe
    with collected() as before:
        found.recipe.build()
    recipe = found.recipe.then(_settings(options.set, found.recipe.kind))
    with collected() as after:
        system = recipe.build()
    settled = tuple(set(before) - set(after))  # a later value may give an earlier one its effect
    for message in [m for m in doubts if not m.endswith(settled)] + [m for m in after if m not in before]:
        doubt(message)
    return found._replace(setup=found.setup._replace(system=system), recipe=recipe)


def _settings(items: Sequence[str], kind: type[System]) -> dict[str, str]:
    values: dict[str, str] = {}
    for item in items:
        key, equals, value = item.partition("=")
        if not equals:
            raise ValueError(f"--set {shown(item)} must look like NAME=VALUE, for one theta0=30deg")
        name = parameter_name(kind, key)
        if values.get(name, value) != value:
            doubt(f"{name} = {shown(values[name])} has no effect: a later --set gives it again")
        values[name] = value
    return values


def _out(options: Namespace) -> Path:
    path = Path(options.out)
    if writing.is_same(path, _source_file(options)):
        raise ValueError(f"--out {path} is the input file, which would be lost; choose another name")
    return path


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
    from scenes.stage.launch import launch

    with collected() as doubts:
        session = Session(_scenario(options), options.tour)
    terminal.warn(doubts)
    session.warn(doubts)
    launch(session, options.port, not options.no_browser)


def run(options: Namespace) -> None:
    found = _scenario(options)
    output = _output(options, found)
    pieces = export.csv_stream(found.setup.system, output)
    with ExitStack() as stack:
        file = None
        if options.out is not None:
            text = scenario.dumps(found.setup, output)
            file = stack.enter_context(writing.with_scenario(_out(options), text, _source_file(options)))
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
    with writing.atomic(_out(options)) as file:
        shown_scene = scene(system, replace(view, layers=frozenset({TWIN} if name == "separation" else ())))
        figures.draw_plot(figure, shown_scene, scene.plots[name], output.duration, output.dt if options.dt else None)
        figures.save(figure, file, Path(options.out))


def sweep(options: Namespace) -> None:
    found = _scenario(options)
    assert found.recipe
    system, plan = found.setup.system, sweeps.plan(found.recipe, options.vary)
    numeric = [name for name, formula in formulas(system).items() if formula.unit]
    quantity = choose(f"{system.name} prediction", options.quantity or numeric[0], numeric)
    path = None if options.out is None else _out(options)
    figure = figures.blank(path) if path and path.suffix[1:].lower() in figures.FORMATS else None
    if options.quantity and not figure:
        doubt("--quantity has no effect: it chooses what a figure shows, and a table has every prediction")
    if options.european and figure:
        doubt("--european has no effect on a figure")
    with ExitStack() as stack:
        file = stack.enter_context(writing.atomic(path)) if path else None
        with _progress(beside_output=False) as progress:
            rows = sweeps.tabulate(plan, progress)
        text = export.csv_lines([rows[0], *(row.values() for row in rows)], options.european or found.output.european)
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
