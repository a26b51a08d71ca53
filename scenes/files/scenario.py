"""Scenario and lesson files: from their tables to set-ups and steps."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from physics.model import System
from physics.model.doubts import collected, doubt
from physics.model.names import choose, spelling
from physics.model.parameters import Parameter
from physics.model.units import read_value
from physics.solver.run import DT, DURATION
from scenes.declare.view import Setup, ViewSettings
from scenes.files import toml
from scenes.files.export import Output
from scenes.files.keys import NEW_VIEW_KEYS, column_names, flag, table_of, text, view_settings
from scenes.files.recipe import Recipe
from scenes.files.steps import KEYS, NEW_KEYS, LessonStep, read_step
from scenes.systems.catalogue import SCENES

FORMAT = 2  # the newest that can be read
MAX_STEPS = 200
SETUP_KEYS = "system", "preset", "launch", "parameters", "view"


class Scenario(NamedTuple):
    setup: Setup
    title: str = ""
    output: Output = Output()
    steps: tuple[LessonStep, ...] = ()
    recipe: Recipe | None = None  # of the set-up's system, for `--set` and sweeps to add to


class Plan(NamedTuple):
    """A set-up that later values may still add to."""

    recipe: Recipe
    view: ViewSettings


@contextmanager
def _within(place: str) -> Iterator[None]:
    """Head the block's error, or its doubts, with this place."""
    try:
        with collected() as doubts:
            yield
    except ValueError as error:
        raise ValueError(f"{place}: {error}") from None
    for message in doubts:
        doubt(f"{place}: {message}")


def _opening(name: str) -> Plan:
    return Plan(Recipe(SCENES[name].kind), SCENES[name].opening().view)


def _plan(table: Mapping[str, Any], inherited: Plan) -> Plan:
    recipe, kind = inherited.recipe, inherited.recipe.kind
    if "preset" in table:
        recipe = recipe.from_preset(table["preset"])
    # A step that gives its own push means it, whatever launch the file names.
    recipe = recipe.then(table_of(table.get("parameters", {}), f"{kind.name} parameter", kind), over_launch=True)
    if "launch" in table:
        recipe = recipe.launching(table["launch"])
    return Plan(recipe, view_settings(table.get("view", {}), inherited.view, kind))


def _system_name(table: Mapping[str, Any]) -> str:
    if "system" not in table:
        raise ValueError(f'no system is named; add a line like system = "top" at the start ({", ".join(SCENES)})')
    return choose("system", table["system"], SCENES)


def _shared_plans(table: Mapping[str, Any], systems: Iterable[str]) -> dict[str, Plan]:
    """When only the steps name systems, each takes those of the file's settings that it knows."""
    settings: list[dict[str, Any]] = []
    for key in ("preset", "parameters", "launch", "view"):
        given = table.get(key, {})
        settings += [{key: {name: given[name]}} for name in given] if isinstance(given, dict) else [{key: given}]
    plans = {name: _opening(name) for name in systems}
    for setting in settings:
        errors = []
        for name, plan in plans.items():
            try:
                plans[name] = _plan(setting, plan)
            except ValueError as error:
                errors.append(error)
        if len(errors) == len(plans):
            doubt(f"no step can use this, so it is left out: {errors[0]}")
    # The values apply together, since one may be valid only beside another.
    for name, (recipe, view) in plans.items():
        merged = {key: value for layer in recipe.layers for key, value in layer.items()}
        layers = (merged,) if merged else ()
        plans[name] = Plan(replace(recipe, layers=layers, launch_at=len(layers), own=frozenset()), view)
    return plans


def _step(step: dict[str, Any], inherited: Plan, may_do_without: bool, has_math: bool) -> tuple[LessonStep, Recipe]:
    plan = _plan(step, inherited)
    try:
        system = plan.recipe.build()
    except ValueError as error:
        if not may_do_without:
            raise
        plan = _plan(step, inherited._replace(recipe=Recipe(inherited.recipe.kind)))
        system = plan.recipe.build()
        doubt(f"the file's own values are left out, since with them {error}")
    return read_step(step, Setup(system, plan.view), has_math), plan.recipe


def _steps(
    table: Mapping[str, Any], plan: Plan | None, told: list[str], has_math: bool
) -> list[tuple[LessonStep, Recipe]]:
    """`told` holds the doubts about the file's own values, which each step would raise again."""
    tables = []
    for number, given in enumerate(table.get("steps", []), start=1):
        with _within(f"step {number}"):
            step = table_of(given, "step key", [*KEYS, *NEW_KEYS, *SETUP_KEYS])
            tables.append((plan.recipe.kind.name if plan and "system" not in step else _system_name(step), step))
    plans = {plan.recipe.kind.name: plan} if plan else _shared_plans(table, dict(tables))
    steps = []
    places: dict[str, list[str]] = {}  # the steps that raise each doubt
    for number, (name, step) in enumerate(tables, start=1):
        with _within(f"step {number}"), collected() as doubts:
            steps.append(_step(step, plans.get(name) or _opening(name), "preset" in step or not plan, has_math))
        for message in doubts:
            places.setdefault(message, []).append(str(number))
    for message, numbers in places.items():
        if message not in told:
            doubt(f"step{'s' * (len(numbers) > 1)} {', '.join(numbers)}: {message}")
    return steps


def _output(given: object, system: System) -> Output:
    table = table_of(given, "run key", Output._fields)
    return Output(
        read_value("duration", table["duration"], DURATION) if "duration" in table else None,
        read_value("dt", table["dt"], DT) if "dt" in table else None,
        column_names(table.get("columns", []), system),
        flag(table, "european"),
    )


def _under(table: object, key: str) -> Any:
    """A key's value, however it is spelt, before the table has been checked."""
    return next((table[name] for name in table if spelling(name, [key])), None) if isinstance(table, dict) else None


def _version(raw: dict[str, Any]) -> float:
    """A file that does not say is in the oldest format that has all its keys."""
    steps = listed if isinstance(listed := _under(raw, "steps"), list) else []
    views = [_under(table, "view") for table in (raw, *steps)]
    places = [(table, key) for table in steps for key in NEW_KEYS]
    places += [(table, key) for table in views for key in NEW_VIEW_KEYS]
    new_key = next((key for table, key in places if _under(table, key) is not None), None)
    if (given := _under(raw, "format")) is None:
        return 2 if new_key else 1
    version: float = read_value("format", given, Parameter("Format", low=1))
    if version > FORMAT:
        raise ValueError(f"format {given} is newer than this Precess reads (format {FORMAT}); update Precess")
    if new_key and version < 2:
        raise ValueError(f"format 1 has no key {new_key!r}; change the file's format line to format = 2")
    return version


def loads(data: bytes, name: str, preset: str | None = None, more: bool = False) -> Scenario:
    """A file's scenario. `name` heads any message, and `preset` takes the place of the file's own.

    With `more`, further values are to come, so a launch that is impossible as yet is only a doubt.
    """
    with _within(name):
        raw = toml.tables(data)
        # The version comes first: a newer format may have keys that this one would call unknown.
        has_math = _version(raw) >= 2
        table = table_of(raw, "key", ["format", "title", *SETUP_KEYS, "run", "steps"])
        if preset:
            table["preset"] = preset
        listed = table.get("steps", [])
        if not isinstance(listed, list) or len(listed) > MAX_STEPS:
            raise ValueError(f"steps must be at most {MAX_STEPS} sections, each headed [[steps]]")
        if "system" in table or not listed:
            plan = _plan(table, _opening(_system_name(table)))
            recipe = replace(plan.recipe, launch_at=-1) if more else plan.recipe
            with collected() as doubts:
                setup = Setup(recipe.build(), plan.view)
            for message in doubts:
                doubt(message)
            steps = _steps(table, plan, doubts, has_math)
        else:
            steps = _steps(table, None, [], has_math)
            first, recipe = steps[0]
            setup = first.setup
        output = _output(table.get("run", {}), setup.system)
        return Scenario(setup, text(table, "title"), output, tuple(step for step, _ in steps), recipe)


def load(path: Path, preset: str | None = None, more: bool = False) -> Scenario:
    try:
        with path.open("rb") as file:
            return loads(file.read(toml.MAX_BYTES + 1), path.name, preset, more)
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror}; give the path of a scenario file") from None
