"""Scenario and lesson files: what their keys mean, and writing them."""

import json
import math
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from physics.doubts import collected, doubt
from physics.parameters import Auto, Parameter, shown
from physics.run import DT, DURATION
from physics.system import System
from scenes import toml
from scenes.braces import fill
from scenes.recipe import Recipe, parameter_name
from scenes.registry import SCENES
from scenes.stage.scene import Setup, View
from scenes.toml import MAX_BYTES
from scenes.values import choose, read_value, spelling

FORMAT = 2  # the newest that can be read
NEEDS_FORMAT_2 = {("shape", "sphere")}
MAX_STEPS = 200
SETUP_KEYS = "system", "preset", "launch", "parameters", "view"
LESSONS = Path(__file__).parent / "lessons"
PANELS = "main", "all", "show", "theory", "compare", "file"

VIEW_NUMBERS = {
    "speed": Parameter("Speed", "", (0.01, 100), low=0.01, high=100, log=True),
    "trail": Parameter("Trail length", "s", (0.2, 60), low=0.01, high=600, log=True, auto="the motion"),
    "twin_offset": Parameter("Twin's offset (SI)", "", (1e-12, 1e-2), low=1e-14, high=0.1, log=True),
}
CAMERA_NUMBERS = {
    "azimuth": Parameter("Azimuth", "rad"),
    "elevation": Parameter("Elevation", "rad", low=-math.pi / 2, high=math.pi / 2),
    "zoom": Parameter("Zoom", "", (0.4, 5), low=0.4, high=5, log=True),
}
VIEW_KEYS = "layers", "plots", "camera", "twin", *VIEW_NUMBERS, *CAMERA_NUMBERS


class Output(NamedTuple):
    """What `precess run` writes."""

    duration: float = 10.0
    dt: float = 0.01
    columns: tuple[str, ...] = ()  # none means all
    european: bool = False


class LessonStep(NamedTuple):
    setup: Setup
    question: str
    answer: str
    keep: bool  # the step before stays as a ghost
    panel: str  # the tab that opens with the answer
    cited: tuple[str, ...]  # the names in the answer's braces, so that the Theory tab can scroll to their formulas


class Scenario(NamedTuple):
    setup: Setup
    title: str = ""
    output: Output = Output()
    steps: tuple[LessonStep, ...] = ()
    recipe: Recipe | None = None  # of the set-up's system, for `--set` and sweeps to add to


class Plan(NamedTuple):
    """A set-up that later values may still add to."""

    recipe: Recipe
    view: View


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


def _home(key: str, kind: str) -> str:
    """Where a key belongs that is right in itself, but stands under the wrong heading."""
    if kind != "key" and key in ("format", "title", "system", "preset", "launch"):
        return "above the first [heading], or straight after [[steps]]" if kind != "step key" else "to the top"
    if not kind.endswith("parameter") and any(key in scene.kind.parameters() for scene in SCENES.values()):
        return "under [parameters]"
    return "under [view]" if kind != "view key" and key in VIEW_KEYS else ""


def _table(value: object, kind: str, valid: Iterable[str] | type[System]) -> dict[str, Any]:
    """A table under its keys' proper spellings."""
    if not isinstance(value, dict):
        raise ValueError(f"expected a table of {kind}s, not {shown(value)}")
    table: dict[str, Any] = {}
    for key, item in value.items():
        try:
            name = parameter_name(valid, key) if isinstance(valid, type) else choose(kind, key, valid)
        except ValueError:
            if home := _home(key.strip().lower(), kind):
                raise ValueError(f"{shown(key)} is in the wrong place; move it {home}") from None
            raise
        if name in table:
            raise ValueError(f"{name} is given twice; remove one")
        table[name] = item
    return table


def names(value: object, kind: str, valid: Iterable[str]) -> tuple[str, ...]:
    """Valid names, from a list or from text with commas."""
    items = [item for item in value.split(",") if item.strip()] if isinstance(value, str) else value
    if not isinstance(items, list):
        raise ValueError(f"expected a list of {kind}s, not {shown(value)}")
    return tuple(choose(kind, item, valid) for item in items)


def _flag(table: dict[str, Any], key: str) -> bool:
    return choose(f"value for {key}", table.get(key, False), ("true", "false")) == "true"


def _text(table: dict[str, Any], key: str) -> str:
    if not isinstance(table.get(key, ""), str | int | float):
        raise ValueError(f"{key} must be text in quotes")
    return str(table.get(key, "")).strip()


def view_number(name: str, value: object) -> float | None:
    if name == "speed" and (value == math.inf or str(value).strip().lower() == "max"):
        return math.inf
    number = read_value(name, value.rstrip("xX× ") if isinstance(value, str) else value, VIEW_NUMBERS[name])
    return None if isinstance(number, Auto) else number


def _view(given: object, view: View, kind: type[System]) -> View:
    scene = SCENES[kind.name]
    table = _table(given, "view key", VIEW_KEYS)
    values: dict[str, Any] = {name: view_number(name, table[name]) for name in VIEW_NUMBERS if name in table}
    if "layers" in table:
        values["layers"] = frozenset(names(table["layers"], "layer", scene.layers))
    if "plots" in table:
        plots = names(table["plots"], "plot", scene.plots)
        if len(plots) > 2:
            raise ValueError(f"there are two graph panes, but plots names {len(plots)}")
        values["plots"] = plots + view.plots[len(plots) :]
    if "twin" in table:
        values["twin"] = choose("initial condition", table["twin"], scene.starts())
    camera = scene.cameras()[choose("camera", table["camera"], scene.cameras())] if "camera" in table else view.camera
    moves = {name: read_value(name, table[name], number) for name, number in CAMERA_NUMBERS.items() if name in table}
    return replace(view, camera=camera._replace(**moves), **values)


def _opening(name: str) -> Plan:
    return Plan(Recipe(SCENES[name].kind), SCENES[name].opening().view)


def _plan(table: Mapping[str, Any], inherited: Plan) -> Plan:
    recipe, kind = inherited.recipe, inherited.recipe.kind
    if "preset" in table:
        recipe = recipe.from_preset(table["preset"])
    # A step that gives its own push means it, whatever launch the file names.
    recipe = recipe.then(_table(table.get("parameters", {}), f"{kind.name} parameter", kind), over_launch=True)
    if "launch" in table:
        recipe = recipe.launching(table["launch"])
    return Plan(recipe, _view(table.get("view", {}), inherited.view, kind))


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


def _step(step: dict[str, Any], inherited: Plan, may_do_without: bool) -> tuple[LessonStep, Recipe]:
    plan = _plan(step, inherited)
    try:
        system = plan.recipe.build()
    except ValueError as error:
        if not may_do_without:
            raise
        plan = _plan(step, inherited._replace(recipe=Recipe(inherited.recipe.kind)))
        system = plan.recipe.build()
        doubt(f"the file's own values are left out, since with them {error}")
    question, answer = (fill(_text(step, key), system) for key in ("question", "answer"))
    panel = choose("panel", step["panel"], PANELS) if "panel" in step else ""
    setup = Setup(system, plan.view)
    return LessonStep(setup, question.text, answer.text, _flag(step, "keep"), panel, answer.names), plan.recipe


def _steps(table: Mapping[str, Any], plan: Plan | None, told: list[str]) -> list[tuple[LessonStep, Recipe]]:
    """`told` holds the doubts about the file's own values, which each step would raise again."""
    tables = []
    for number, given in enumerate(table.get("steps", []), start=1):
        with _within(f"step {number}"):
            step = _table(given, "step key", ["question", "answer", "keep", "panel", *SETUP_KEYS])
            tables.append((plan.recipe.kind.name if plan and "system" not in step else _system_name(step), step))
    plans = {plan.recipe.kind.name: plan} if plan else _shared_plans(table, dict(tables))
    steps = []
    places: dict[str, list[str]] = {}  # the steps that raise each doubt
    for number, (name, step) in enumerate(tables, start=1):
        with _within(f"step {number}"), collected() as doubts:
            steps.append(_step(step, plans.get(name) or _opening(name), "preset" in step or not plan))
        for message in doubts:
            places.setdefault(message, []).append(str(number))
    for message, numbers in places.items():
        if message not in told:
            doubt(f"step{'s' * (len(numbers) > 1)} {', '.join(numbers)}: {message}")
    return steps


def _output(given: object, system: System) -> Output:
    table, default = _table(given, "run key", Output._fields), Output()
    return Output(
        read_value("duration", table.get("duration", default.duration), DURATION),
        read_value("dt", table.get("dt", default.dt), DT),
        names(table.get("columns", []), f"{system.name} column", system.columns),
        _flag(table, "european"),
    )


def loads(data: bytes, name: str, preset: str | None = None) -> Scenario:
    """A file's scenario. `name` heads any message, and `preset` takes the place of the file's own."""
    with _within(name):
        raw = toml.tables(data)
        # The version comes first: a newer format may have keys that this one would call unknown.
        version = next((value for key, value in raw.items() if spelling(key, ["format"])), 1)
        if read_value("format", version, Parameter("Format", low=1)) > FORMAT:
            raise ValueError(f"format {version} is newer than this Precess reads (format {FORMAT}); update Precess")
        table = _table(raw, "key", ["format", "title", *SETUP_KEYS, "run", "steps"])
        if preset:
            table["preset"] = preset
        listed = table.get("steps", [])
        if not isinstance(listed, list) or len(listed) > MAX_STEPS:
            raise ValueError(f"steps must be at most {MAX_STEPS} sections, each headed [[steps]]")
        if "system" in table or not listed:
            plan = _plan(table, _opening(_system_name(table)))
            with collected() as doubts:
                setup, recipe = Setup(plan.recipe.build(), plan.view), plan.recipe
            for message in doubts:
                doubt(message)
            steps = _steps(table, plan, doubts)
        else:
            steps = _steps(table, None, [])
            first, recipe = steps[0]
            setup = first.setup
        output = _output(table.get("run", {}), setup.system)
        return Scenario(setup, _text(table, "title"), output, tuple(step for step, _ in steps), recipe)


def load(path: Path, preset: str | None = None) -> Scenario:
    try:
        with path.open("rb") as file:
            return loads(file.read(MAX_BYTES + 1), path.name, preset)
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror}; give the path of a scenario file") from None


def lessons() -> dict[str, Path]:
    """The lessons that ship with Precess, in the systems' order."""
    return {name: path for name in SCENES if (path := LESSONS / f"{name}.toml").exists()}


def _line(key: str, value: object, unit: str = "") -> str:
    if isinstance(value, Auto) or value is None:
        return f'{key} = "auto"'
    note = f"rad, or {math.degrees(value):.4g} deg" if unit == "rad" and isinstance(value, float) else unit
    return f"{key} = {json.dumps('max' if value == math.inf else value)}" + (f"  # {note}" if note else "")


def dumps(setup: Setup, output: Output | None = None) -> str:
    """The set-up as TOML. Every parameter is written, so the file never depends on a release's defaults."""
    system, view = setup
    version = 2 if any(getattr(system, name, None) == value for name, value in NEEDS_FORMAT_2) else 1
    lines = [_line("format", version), _line("system", system.name), "", "[parameters]"]
    lines += [_line(name, getattr(system, name), parameter.unit) for name, parameter in system.parameters().items()]
    lines += ["", "[view]", _line("layers", sorted(view.layers)), _line("plots", view.plots), _line("twin", view.twin)]
    lines += [_line(name, getattr(view, name), number.unit) for name, number in VIEW_NUMBERS.items()]
    lines += [_line(name, getattr(view.camera, name), number.unit) for name, number in CAMERA_NUMBERS.items()]
    if output:
        lines += ["", "[run]", *(_line(key, value) for key, value in output._asdict().items())]
    return "\n".join(lines) + "\n"
