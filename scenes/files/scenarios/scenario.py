"""Scenario and lesson files: from their tables to set-ups and steps."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from physics.model import System
from physics.model.doubts import collected, doubt
from physics.model.mistakes import within
from physics.model.names import under
from physics.model.units import read_value
from physics.reading import course, systems, toml
from physics.reading.recipe import Recipe
from physics.reading.systems import defines_system, read_bytes, reading, typed_kind, version, with_values
from physics.solver.run import DT, DURATION
from physics.typed import Typed
from scenes.declare.view import Setup, ViewSettings
from scenes.files.export import Output
from scenes.files.scenarios.keys import NEW_VIEW_KEYS, column_names, flag, table_of, text, view_settings
from scenes.files.scenarios.steps import KEYS, NEW_KEYS, LessonStep, read_step
from scenes.systems.catalogue import named, scene_of

MAX_STEPS = 200
SETUP_KEYS = "system", "preset", "launch", "parameters", "view"


class Scenario(NamedTuple):
    setup: Setup
    title: str = ""
    output: Output = Output()
    steps: tuple[LessonStep, ...] = ()
    recipe: Recipe | None = None  # of the set-up's system, for `--set` and sweeps to add to
    text: str = ""  # the file's
    name: str = ""  # the file's, as messages give it

    @property
    def source(self) -> str:
        """The text, if it is a typed system's and the user's own."""
        kind = type(self.setup.system)
        is_own = issubclass(kind, Typed) and not (course.has(kind) and self.text == course.text(kind.name))
        return self.text * is_own


class Plan(NamedTuple):
    """A set-up that later values may still add to."""

    recipe: Recipe
    view: ViewSettings


def _opening(kind: type[System]) -> Plan:
    return Plan(Recipe(kind), scene_of(kind).opening().view)


def _plan(table: Mapping[str, Any], inherited: Plan) -> Plan:
    kind = inherited.recipe.kind
    with within("", "parameters"):
        parameters = table_of(table.get("parameters", {}), f"{kind.name} parameter", kind)
    recipe = with_values(inherited.recipe, table, parameters)
    with within("", "view"):
        return Plan(recipe, view_settings(table.get("view", {}), inherited.view, kind))


def _named_kind(table: Mapping[str, Any]) -> type[System]:
    if "system" not in table:
        raise ValueError('no system is named; add a line like system = "top" at the start; `precess list` has all')
    if defines_system(table):
        raise ValueError("a step cannot define a system; define it under [system], above the steps")
    return named(table["system"]).kind


def _shared_plans(table: Mapping[str, Any], kinds: Iterable[type[System]]) -> dict[type[System], Plan]:
    """When only the steps name systems, each takes those of the file's settings that it knows."""
    settings: list[dict[str, Any]] = []
    for key in ("preset", "parameters", "launch", "view"):
        given = table.get(key, {})
        settings += [{key: {name: given[name]}} for name in given] if isinstance(given, dict) else [{key: given}]
    plans = {kind: _opening(kind) for kind in kinds}
    for setting in settings:
        errors = []
        for kind, plan in plans.items():
            try:
                plans[kind] = _plan(setting, plan)
            except ValueError as error:
                errors.append(error)
        if len(errors) == len(plans):
            doubt(f"no step can use this, so it is left out: {errors[0]}")
    # The values apply together, since one may be valid only beside another.
    for kind, (recipe, view) in plans.items():
        merged = {key: value for layer in recipe.layers for key, value in layer.items()}
        layers = (merged,) if merged else ()
        plans[kind] = Plan(replace(recipe, layers=layers, launch_is_last=True, own=frozenset()), view)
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
        with within(f"step {number}", "steps", number - 1):
            step = table_of(given, "step key", [*KEYS, *NEW_KEYS, *SETUP_KEYS])
            tables.append((plan.recipe.kind if plan and "system" not in step else _named_kind(step), step))
    plans = {plan.recipe.kind: plan} if plan else _shared_plans(table, dict(tables))
    steps = []
    places: dict[str, list[str]] = {}  # the steps that raise each doubt
    for number, (kind, step) in enumerate(tables, start=1):
        with within(f"step {number}", "steps", number - 1), collected() as doubts:
            steps.append(_step(step, plans.get(kind) or _opening(kind), "preset" in step or not plan, has_math))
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


def format_of(raw: dict[str, Any]) -> float:
    steps = listed if isinstance(listed := under(raw, "steps"), list) else []
    views = [under(table, "view") for table in (raw, *steps)]
    places = [(table, key) for table in steps for key in NEW_KEYS]
    places += [(table, key) for table in views for key in NEW_VIEW_KEYS]
    return version(raw, next((key for table, key in places if under(table, key) is not None), None))


def loads(
    data: bytes, name: str, preset: str | None = None, more: bool = False, defined: type[System] | None = None
) -> Scenario:
    """A file's scenario. `name` heads any message, and `preset` takes the place of the file's own.

    With `more`, further values are to come, so a launch that is impossible as yet is only a doubt.
    `defined` is the system that the file's [system] table gives, if that has been derived already.
    """
    with reading(data, name) as raw:
        # The version comes first: a newer format may have keys that this one would call unknown.
        has_math = format_of(raw) >= 2
        table = table_of(raw, "key", systems.KEYS)
        if preset:
            table["preset"] = preset
        listed = table.get("steps", [])
        if not isinstance(listed, list) or len(listed) > MAX_STEPS:
            raise ValueError(f"steps must be at most {MAX_STEPS} sections, each headed [[steps]]")
        if "system" in table or not listed:
            kind = (defined or typed_kind(table)) if defines_system(table) else _named_kind(table)
            plan = _plan(table, _opening(kind))
            recipe = replace(plan.recipe, launch_is_last=False) if more else plan.recipe
            with collected() as doubts:
                setup = Setup(recipe.build(), plan.view)
            for message in doubts:
                doubt(message)
            steps = _steps(table, plan, doubts, has_math)
        else:
            steps = _steps(table, None, [], has_math)
            first, recipe = steps[0]
            setup = first.setup
        with within("", "run"):
            output = _output(table.get("run", {}), setup.system)
        lesson = tuple(step for step, _ in steps)
        return Scenario(setup, text(table, "title"), output, lesson, recipe, toml.decode(data), name)


def reread(found: Scenario, text: str) -> Scenario:
    """A text that has the same [system] table as a file that has been read. Its doubts are not raised again."""
    with collected():
        return loads(text.encode(), found.name, more=True, defined=type(found.setup.system))


def load(path: Path, preset: str | None = None, more: bool = False) -> Scenario:
    return loads(read_bytes(path), path.name, preset, more)
