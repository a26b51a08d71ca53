"""Reads a scenario or lesson file into its set-up and its steps."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from physics.model import System
from physics.model.doubts import Doubt, collected, doubt, silenced, without
from physics.model.mistakes import within
from physics.model.names import shown, under
from physics.model.values import read_value
from physics.reading import course
from physics.reading.data_table import without_data
from physics.reading.decoding import read_bytes
from physics.reading.migrations import SHEET_KEYS
from physics.reading.recipe import Recipe
from physics.reading.systems import defines_system, reading, refuse_file_as_system, typed_kind, with_values
from physics.solver.run import DT, DURATION
from physics.translation import tr
from physics.typed import Typed
from scenes.declare.lab import Lab
from scenes.declare.sheet import Sheet
from scenes.declare.view import Setup, ViewSettings
from scenes.files.export import Output
from scenes.files.scenarios import keys
from scenes.files.scenarios.carrying import with_system
from scenes.files.scenarios.edition import edition
from scenes.files.scenarios.keys import Table
from scenes.files.scenarios.sheets import allowances
from scenes.files.scenarios.sheets.ranges import Draw, draw_for, drawn, ranges_in, read_ranges
from scenes.files.scenarios.steps import LESSON_KEYS, LessonStep, read_step
from scenes.systems.catalogue import named, scene_of

MAX_STEPS = 200
SETUP_KEYS = "system", "preset", "launch", "parameters", "view"


class Scenario(NamedTuple):
    """What a file holds. It is a lesson if it has steps. A set-up that came from no file has no text and no name."""

    setup: Setup
    title: str = ""
    output: Output = Output()
    steps: tuple[LessonStep, ...] = ()
    recipe: Recipe | None = None  # This builds the set-up's system, and `--set` and sweeps add their values to it.
    text: str = ""  # This is the file's text, in the present format and without its [data] table.
    name: str = ""  # Messages call the file by this name.
    lab: Lab | None = None  # This is what the [data] table holds. `lab_writing.with_lab` writes it into a text.
    sheet: Sheet = Sheet()  # With this, a lesson can be answered and handed in.

    @property
    def editable_text(self) -> str:
        """The text for the editor. It is empty unless the file defines a typed system, and is the user's own."""
        kind = type(self.setup.system)
        is_from_course = course.has(kind) and self.text == without_data(course.text(kind.name))
        return self.text if issubclass(kind, Typed) and not is_from_course else ""


class _Plan(NamedTuple):
    """A set-up that is not built yet, since later values may still add to it."""

    recipe: Recipe  # It has a range in place of each value that differs between students.
    view: ViewSettings
    allowed: Mapping[str, tuple[str, ...]] = {}  # These are the names under `allow` and `hidden`.


def _opening_plan(kind: type[System]) -> _Plan:
    return _Plan(Recipe(kind), scene_of(kind).opening().view)


def _extended(inherited: _Plan, table: Mapping[str, Any]) -> _Plan:
    """Add to a plan the preset, parameters, ranges, launch, view and limits of a file or a step."""
    before = inherited.recipe.sized_kind
    with_preset = with_values(inherited.recipe, {key: value for key, value in table.items() if key == "preset"}, {})
    with within("", "parameters"):
        parameters = keys.parameters_table(table.get("parameters", {}), with_preset.sized_kind)
    with within("", "vary"):
        ranges = read_ranges(table.get("vary", {}), with_preset.sized_kind.kind_for(parameters))
    for name, value in parameters.items():
        if isinstance(value, list) and len(value) == 2:
            with within("", "parameters", name):
                raise ValueError(
                    tr("{name} has two values; give one, or for a range of values move it under [vary]", name=name)
                )
        if name in ranges:
            doubt(
                tr(
                    "{name} = {value} has no effect, since `vary` gives it a range; remove one of the two",
                    name=name,
                    value=shown(value),
                )
            )
    recipe = with_values(inherited.recipe, table, parameters | ranges)
    kind, view = recipe.sized_kind, inherited.view
    if kind is not before:
        view = with_system(Setup(before(), view), kind()).view
    with within("", "view"):
        view = keys.view_settings(table.get("view", {}), view, kind)
    return _Plan(recipe, view, {**inherited.allowed, **allowances.read_lists(table, kind)})


def _named_kind(table: Mapping[str, Any]) -> type[System]:
    """Return the class of the system that a file or a step names."""
    if "system" not in table:
        raise ValueError(tr('no system is named; add a line like system = "top" at the start; `precess list` has all'))
    if defines_system(table):
        raise ValueError(tr("a step cannot define a system; define it under [system], above the steps"))
    refuse_file_as_system(table["system"])
    return named(table["system"]).kind


def _single_settings(table: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Split a file's own set-up into tables that each hold one setting."""
    settings: list[dict[str, Any]] = []
    for key in ("preset", "parameters", "vary", "launch", "view", "allow", "hidden"):
        given = table.get(key, {})
        if isinstance(given, dict):
            settings += [{key: {name: value}} for name, value in given.items()]
        else:
            settings.append({key: given})
    return settings


def _shared_plans(table: Mapping[str, Any], kinds: Iterable[type[System]]) -> dict[type[System], _Plan]:
    """Give each system those of the file's settings that it knows, in a file where only the steps name systems."""
    plans = {kind: _opening_plan(kind) for kind in kinds}
    for setting in _single_settings(table):
        errors = []
        for kind, plan in plans.items():
            try:
                plans[kind] = _extended(plan, setting)
            except ValueError as error:
                errors.append(error)
        if len(errors) == len(plans):
            doubt(tr("no step can use this, so it is left out: {reason}", reason=errors[0]))
    # The values apply together, since one may be valid only beside another.
    for kind, plan in plans.items():
        merged = {key: value for layer in plan.recipe.layers for key, value in layer.items()}
        layers = (merged,) if merged else ()
        recipe = replace(plan.recipe, layers=layers, launch_is_last=True, kept_by_launch=frozenset())
        plans[kind] = plan._replace(recipe=recipe)
    return plans


def _is_sheet(table: Mapping[str, Any]) -> bool:
    """Tell whether a lesson has any key that only a sheet has. Each of its steps then has its limits."""
    keys_of_sheet = *SHEET_KEYS, "ask", "goal"
    return any(under(part, key) is not None for part in (table, *table.get("steps", [])) for key in keys_of_sheet)


def _step(table: dict[str, Any], inherited: _Plan, may_drop_inherited: bool, draw: Draw, is_sheet: bool) -> LessonStep:
    """Read one step. With `may_drop_inherited`, it goes without the file's values if they make it impossible."""
    plan = _extended(inherited, table)
    try:
        system = drawn(plan.recipe, draw).build()
    except ValueError as error:
        if ranges_in(plan.recipe) or not may_drop_inherited:
            raise
        plan = _extended(inherited._replace(recipe=Recipe(inherited.recipe.kind)), table)
        system = plan.recipe.build()
        # Translators: {reason} is a whole clause, which says what would be wrong with the file's values.
        doubt(tr("the file's own values are left out, since with them {reason}", reason=error))
    setup = Setup(system, plan.view)
    if not is_sheet:
        return read_step(table, setup, plan.recipe, None)
    setup = allowances.with_allowed_readouts(setup, plan.allowed)
    return read_step(table, setup, plan.recipe, allowances.allowance(setup, plan.allowed))


def _steps(table: Mapping[str, Any], plan: _Plan | None, told: list[Doubt], draw: Draw) -> tuple[LessonStep, ...]:
    """Read a file's steps. `plan` is the file's own, or None if only its steps name systems.

    `told` holds the doubts about the file's own values, which every step would otherwise repeat.
    """
    given_steps = []
    for index, given in enumerate(table.get("steps", [])):
        with within(tr("step {number}", number=index + 1), "steps", index):
            step = keys.table_of(given, Table.STEP, [*LESSON_KEYS, *SETUP_KEYS])
            kind = plan.recipe.kind if plan and "system" not in step else _named_kind(step)
        given_steps.append((kind, step))
    plans = {plan.recipe.kind: plan} if plan else _shared_plans(table, [kind for kind, _ in given_steps])

    steps, is_sheet = [], _is_sheet(table)
    numbers_by_doubt: dict[Doubt, list[str]] = {}
    for index, (kind, step) in enumerate(given_steps):
        with within(tr("step {number}", number=index + 1), "steps", index), collected() as doubts:
            inherited = plans.get(kind) or _opening_plan(kind)
            steps.append(_step(step, inherited, "preset" in step or not plan, draw, is_sheet))
        for message in without(doubts, told):
            numbers_by_doubt.setdefault(message, []).append(str(index + 1))
    for message, numbers in numbers_by_doubt.items():
        if len(numbers) == 1:
            heading = tr("step {number}", number=numbers[0])
        else:
            heading = tr("steps {numbers}", numbers=", ".join(numbers))
        doubt(message.placed(heading + ": " + message))
    return tuple(steps)


def _output(given: object, system: System) -> Output:
    """Read the [run] table, which says what `precess run` writes."""
    table = keys.table_of(given, Table.RUN, Output._fields)
    return Output(
        read_value("duration", table["duration"], DURATION) if "duration" in table else None,
        read_value("dt", table["dt"], DT) if "dt" in table else None,
        keys.column_names(table.get("columns", []), system),
        keys.read_flag(table, "european"),
    )


def loads(
    contents: bytes | str,
    name: str,
    preset: str | None = None,
    values_follow: bool = False,
    derived: type[System] | None = None,
    draw: Draw = draw_for(""),  # noqa: B008
) -> Scenario:
    """Read a file's bytes or text. `name` heads any message, and `preset` takes the place of the file's own.

    With `values_follow`, the caller will add values, so a launch that is impossible as yet is only warned of.
    `derived` is the class that the file's [system] table defines, if that has been derived already. `draw` chooses
    the values that differ between students.
    """
    with reading(contents, name) as (text, raw):
        table = keys.top_table(raw)
        if preset:
            table["preset"] = preset
        given_steps = table.get("steps", [])
        if not isinstance(given_steps, list) or len(given_steps) > MAX_STEPS:
            raise ValueError(tr("steps must be at most {most} sections, each headed [[steps]]", most=MAX_STEPS))
        if not given_steps and _is_sheet(table):
            raise ValueError(tr("vary, hidden and allow belong to a sheet; add its questions, each headed [[steps]]"))
        if "system" in table or not given_steps:
            kind = (derived or typed_kind(table)) if defines_system(table) else _named_kind(table)
            plan = _extended(_opening_plan(kind), table)
            recipe = drawn(replace(plan.recipe, launch_is_last=False) if values_follow else plan.recipe, draw)
            with collected() as doubts:
                setup = Setup(recipe.build(), plan.view)
            for message in doubts:
                doubt(message)
            steps = _steps(table, plan, doubts, draw)
        else:
            steps = _steps(table, None, [], draw)
            setup, recipe = steps[0].setup, drawn(steps[0].recipe, draw)
        with within("", "run"):
            output = _output(table.get("run", {}), setup.system)
        lab = None
        if "data" in table:
            from scenes.files.scenarios.lab_reading import read_lab  # A file without data need not wait for this.

            with within("", "data"):
                lab = read_lab(table["data"], setup.system, name)
        elif any(step.free is not None for step in steps):
            doubt(tr("a step's `free` has no effect, since the file has no [data] table"))
        is_personal = any(ranges_in(step.recipe) for step in steps)
        sheet = Sheet(edition(given_steps, steps), "", is_personal, _is_sheet(table)) if steps else Sheet()
        return Scenario(setup, keys.read_words(table, "title"), output, steps, recipe, text, name, lab, sheet)


def reread(found: Scenario, text: str, draw: Draw | None = None) -> Scenario:
    """Read a text that has the same [system] table as a file that has been read, without repeating its warnings."""
    with silenced():
        kind = type(found.setup.system)
        return loads(text, found.name, values_follow=True, derived=kind, draw=draw or draw_for(found.sheet.student))


def for_student(found: Scenario, student: str) -> Scenario:
    """Return a sheet with the values of the student who has this name or number."""
    steps = reread(found, found.text, draw_for(student)).steps if found.sheet.is_personal else found.steps
    return found._replace(steps=steps, sheet=found.sheet._replace(student=student))


def load(path: Path, preset: str | None = None, values_follow: bool = False) -> Scenario:
    """Read the file at this path, as `loads` does."""
    return loads(read_bytes(path), path.name, preset, values_follow)
