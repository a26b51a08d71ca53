"""Reads the options that the subcommands share: the source, --set, --out, --vary and a figure's style."""

from argparse import Namespace
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from physics.model import System
from physics.model.doubts import collected, doubt, without
from physics.model.names import choose, listed, shown
from physics.model.values import read_value
from physics.reading.recipe import Recipe, parameter_name
from physics.solver.run import DT, DURATION
from physics.translation import tr
from scenes.declare.text.wording import phrase
from scenes.files import sweep, writing
from scenes.files.export import Output
from scenes.files.figures import sheet
from scenes.files.scenarios import scenario
from scenes.files.scenarios.carrying import with_system
from scenes.files.scenarios.keys import column_names
from scenes.files.scenarios.naming import file_named
from scenes.files.scenarios.scenario import Scenario
from scenes.files.scenarios.sheets.ranges import ranges_in
from scenes.systems.catalogue import lessons, named, sheets


def source_file(options: Namespace) -> Path | None:
    """The file that the source argument names, or None if the argument is the name of a system or a lesson."""
    return file_named(getattr(options, "source", ""))


def read_scenario(options: Namespace) -> Scenario:
    """The scenario that the source names, with --preset and --set applied."""
    source = getattr(options, "source", options.command)
    opening = options.command == "open"
    with collected() as doubts:
        if path := source_file(options):
            values_follow = bool(options.set) or options.command == "sweep"
            found = scenario.load(path, options.preset, values_follow)
        elif opening:
            found = scenario.load(lessons()[choose(tr("lesson or file"), source, [*lessons(), *sheets()])])
        else:
            scene = named(source)
            recipe = Recipe(scene.kind) if options.preset is None else Recipe(scene.kind).from_preset(options.preset)
            found = Scenario(scene.opening(), recipe=recipe)
    if opening and found.steps and (options.set or options.preset):
        raise ValueError(tr("a lesson's steps set their own values; leave out --set and --preset, or edit the file"))
    assert found.recipe
    with collected() as before:
        system = found.recipe.build()
    recipe, after = found.recipe, before
    if options.set:
        recipe = recipe.then(_set_values(options.set, recipe.sized_kind))
        with collected() as after:
            system = recipe.build()
    settled = without(before, after)  # A later value may give an earlier one its effect.
    for message in without(doubts, settled) + without(after, before):
        doubt(message)
    if not opening:
        _say_drawn_values(found, recipe.layers[-1] if options.set else ())
    return found._replace(setup=with_system(found.setup, system), recipe=recipe)


def _say_drawn_values(found: Scenario, replaced: Collection[str]) -> None:
    """Say which values of a sheet's ranges a command uses, since they are nowhere in the file."""
    assert found.recipe
    system, given = found.setup.system, {name for layer in found.recipe.layers for name in layer}
    ranges = {name: one for step in found.steps for name, one in ranges_in(step.recipe).items()}
    names = [name for name in ranges if name in given and name not in replaced]
    if values := [f"{name} = " + phrase(system.values[name], ranges[name].unit, 6) for name in names]:
        doubt(
            tr(
                "{sheet} has other values for each student, and this uses {values}; --set chooses others",
                sheet=found.name,
                values=listed(values),
            )
        )


def _set_values(items: Sequence[str], kind: type[System]) -> dict[str, str]:
    """The text that each --set gives, keyed by the parameter's name."""
    values: dict[str, str] = {}
    kind = kind.kind_for(dict(item.split("=", 1) for item in items if "=" in item))
    for item in items:
        key, equals, value = item.partition("=")
        if not equals:
            raise ValueError(tr("--set {text} must look like NAME=VALUE, such as theta0=30deg", text=shown(item)))
        name = parameter_name(kind, key)
        if values.get(name, value) != value:
            doubt(
                tr("{name} = {value} has no effect: a later --set gives it again", name=name, value=shown(values[name]))
            )
        values[name] = value
    return values


def out_path(options: Namespace) -> Path:
    """The path that --out gives, which must not be the input file."""
    path = Path(options.out)
    if writing.is_same(path, source_file(options)):
        raise ValueError(tr("--out {path} is the input file, which would be lost; choose another name", path=path))
    return path


def read_output(options: Namespace, found: Scenario) -> Output:
    """The scenario's output settings, with --duration, --dt, --columns and --european applied."""
    system, output = found.setup.system, found.output
    for name, limits in (("duration", DURATION), ("dt", DT)):
        if getattr(options, name) is not None:
            output = output._replace(**{name: read_value(f"--{name}", getattr(options, name), limits)})
    if getattr(options, "columns", None) is not None:
        output = output._replace(columns=column_names(options.columns, system))
    return output._replace(european=output.european or getattr(options, "european", False))


def figure_style(options: Namespace) -> sheet.Style:
    """The style that --title, --size and --radians give."""
    size = None if options.size is None else sheet.read_size(options.size)
    return sheet.Style(options.title, size, options.radians)


def blank_figure_unless_table(options: Namespace, path: Path | None) -> Any:
    """An empty figure if the path is a figure's, or else None. Flags that suit only the other kind give a warning."""
    style = figure_style(options)
    if path and path.suffix[1:].lower() in sheet.FORMATS:
        if options.european:
            doubt(tr("--european has no effect on a figure"))
        return sheet.blank(path, style.size or sheet.SIZE)
    if style != sheet.Style():
        doubt(tr("--title, --size and --radians have no effect on a table, which is always in radians"))
    return None


def read_sweep(options: Namespace, recipe: Recipe, most: int) -> sweep.Sweep:
    """The sweep that --vary asks for, which may have at most so many values."""
    plan = sweep.plan(recipe, options.vary, most)
    if plan.name in _set_values(options.set, recipe.sized_kind):
        doubt(tr("--set {name} has no effect: it is what --vary varies", name=plan.name))
    return plan
