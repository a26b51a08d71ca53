"""From the options that the subcommands share to a scenario, an output and a path."""

from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from physics.model import System
from physics.model.doubts import collected, doubt
from physics.model.names import choose, shown, spelling
from physics.model.units import read_value
from physics.reading.recipe import Recipe, parameter_name
from physics.solver.run import DT, DURATION
from scenes.files import sweep, writing
from scenes.files.export import Output
from scenes.files.figures import sheet
from scenes.files.scenarios import scenario
from scenes.files.scenarios.keys import column_names
from scenes.files.scenarios.scenario import Scenario
from scenes.systems.catalogue import SCENES, lessons, named, names


def source_file(options: Namespace) -> Path | None:
    """A file with no extension stands over a name of the course."""
    source = getattr(options, "source", "")
    if not source or source.strip().lower() in SCENES:
        return None
    path = Path(source)
    return path if path.suffix or path.is_file() or (path.exists() and not spelling(source, names())) else None


def read_scenario(options: Namespace) -> Scenario:
    source, opening = getattr(options, "source", options.command), options.command == "open"
    with collected() as doubts:
        if path := source_file(options):
            found = scenario.load(path, options.preset, more=bool(options.set) or options.command == "sweep")
        elif opening:
            found = scenario.load(lessons()[choose("lesson or file", source, lessons())])
        else:
            scene = named(source)
            recipe = Recipe(scene.kind) if options.preset is None else Recipe(scene.kind).from_preset(options.preset)
            found = Scenario(scene.opening(), recipe=recipe)
    if opening and found.steps and (options.set or options.preset):
        raise ValueError("a lesson's steps set their own values; leave out --set and --preset, or edit the file")
    assert found.recipe
    with collected() as before:
        system = found.recipe.build()
    recipe, after = found.recipe, before
    if options.set:
        recipe = recipe.then(settings(options.set, recipe.kind))
        with collected() as after:
            system = recipe.build()
    settled = tuple(set(before) - set(after))  # a later value may give an earlier one its effect
    for message in [m for m in doubts if not m.endswith(settled)] + [m for m in after if m not in before]:
        doubt(message)
    return found._replace(setup=found.setup._replace(system=system), recipe=recipe)


def settings(items: Sequence[str], kind: type[System]) -> dict[str, str]:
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


def out_path(options: Namespace) -> Path:
    path = Path(options.out)
    if writing.is_same(path, source_file(options)):
        raise ValueError(f"--out {path} is the input file, which would be lost; choose another name")
    return path


def read_output(options: Namespace, found: Scenario) -> Output:
    system, output = found.setup.system, found.output
    for name, limits in (("duration", DURATION), ("dt", DT)):
        if getattr(options, name) is not None:
            output = output._replace(**{name: read_value(f"--{name}", getattr(options, name), limits)})
    if getattr(options, "columns", None) is not None:
        output = output._replace(columns=column_names(options.columns, system))
    return output._replace(european=output.european or getattr(options, "european", False))


def figure_style(options: Namespace) -> sheet.Style:
    size = None if options.size is None else sheet.read_size(options.size)
    return sheet.Style(options.title, size, options.radians)


def varied(options: Namespace, recipe: Recipe, most: int) -> sweep.Sweep:
    plan = sweep.plan(recipe, options.vary, most)
    if plan.name in settings(options.set, recipe.kind):
        doubt(f"--set {plan.name} has no effect: it is what --vary varies")
    return plan
