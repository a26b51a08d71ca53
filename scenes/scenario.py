"""Scenario and lesson files: reading them however they were saved, and writing them."""

import codecs
import json
import math
import re
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from physics.parameters import Auto, Parameter, shown
from physics.run import DT, DURATION
from physics.system import System
from physics.theory import launches
from physics.theory.formula import Missing
from scenes.registry import SCENES
from scenes.stage.scene import Setup, View
from scenes.values import apply, choose, read_value
from scenes.wording import BRACES, fill

FORMAT = 1
MAX_BYTES = 1_000_000
MAX_STEPS = 200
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


@contextmanager
def _within(place: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{place}: {error}") from None


def _decode(data: bytes) -> str:
    if len(data) > MAX_BYTES:
        raise ValueError("the file is over 1 MB, which is too large for a scenario")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encodings = ["utf-16"]
    elif b"\0" in data[:2]:
        encodings = ["utf-16-be" if data[0] == 0 else "utf-16-le"]
    else:
        encodings = ["utf-8-sig", "cp1252"]  # the second is Notepad's "ANSI"
    for encoding in encodings:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return re.sub(r"\r+\n?", "\n", text.strip("\ufeff\x1a"))
    raise ValueError("the file is not text; save it as UTF-8")


def _toml(text: str) -> dict[str, Any]:
    try:
        # Pasted text brings no-break spaces, which TOML does not count as spaces.
        return tomllib.loads(text if _is_toml(text) else text.replace("\xa0", " ").replace("\u200b", ""))
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"line (\d+)", str(error))
        lines = text.rstrip("\n").split("\n")
        number = min(int(place[1]), len(lines)) if place else len(lines)
        cause = re.sub(r" \(at .*", "", str(error))[:80]
        hint = 'text and values with units go in straight quotes, like "30 deg"'
        raise ValueError(f"line {number}, {shown(lines[number - 1].strip())}: {cause}; {hint}") from None
    except RecursionError:
        raise ValueError("the file is nested too deeply to be a scenario") from None


def _is_toml(text: str) -> bool:
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return False
    return True


def _home(key: str, kind: str) -> str:
    """Where a key belongs that is right in itself, but stands under the wrong heading."""
    if kind != "key" and key in ("format", "title", "system", "preset", "launch"):
        return "above the first [heading], or straight after [[steps]]" if kind != "step key" else "to the top"
    if not kind.endswith("parameter") and any(key in scene.kind.parameters() for scene in SCENES.values()):
        return "under [parameters]"
    return "under [view]" if kind != "view key" and key in VIEW_KEYS else ""


def _table(value: object, kind: str, valid: Iterable[str]) -> dict[str, Any]:
    """A table under its keys' proper spellings."""
    if not isinstance(value, dict):
        raise ValueError(f"expected a table of {kind}s, not {shown(value)}")
    table: dict[str, Any] = {}
    for key, item in value.items():
        try:
            name = choose(kind, key, valid)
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


def _view(given: object, view: View, system: System) -> View:
    scene = SCENES[system.name]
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


def launched(system: System, name: object) -> System:
    options = launches(system)
    start = options[choose(f"{system.name} launch", name, options)]
    if isinstance(start, Missing):
        raise ValueError(f"cannot launch {name}: {start.reason}")
    return system.changed(**start)


def _setup(table: dict[str, Any], inherited: Setup | None) -> Setup:
    if "system" in table:
        name = choose("system", table["system"], SCENES)
        if not inherited or inherited.system.name != name:
            inherited = SCENES[name].opening()
    if not inherited:
        raise ValueError(f'no system is named; add a line like system = "top" at the start ({", ".join(SCENES)})')
    system, view = inherited
    if "preset" in table:
        system = system.preset(choose(f"{system.name} preset", table["preset"], system.presets))
    system = apply(system, _table(table.get("parameters", {}), f"{system.name} parameter", system.parameters()))
    if "launch" in table:
        system = launched(system, table["launch"])
    return Setup(system, _view(table.get("view", {}), view, system))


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
    setup_keys = ["system", "preset", "launch", "parameters", "view"]
    with _within(name):
        raw = _toml(_decode(data))
        # The version comes first: a newer format may have keys that this one would call unknown.
        version = next((value for key, value in raw.items() if key.strip().lower() == "format"), FORMAT)
        if read_value("format", version, Parameter("Format", low=1)) > FORMAT:
            raise ValueError(f"format {version} is newer than this Precess reads (format {FORMAT}); update Precess")
        table = _table(raw, "key", ["format", "title", *setup_keys, "run", "steps"]) | (
            {"preset": preset} if preset else {}
        )
        listed = table.get("steps", [])
        if not isinstance(listed, list) or len(listed) > MAX_STEPS:
            raise ValueError(f"steps must be at most {MAX_STEPS} sections, each headed [[steps]]")
        setup = _setup(table, None) if "system" in table or not listed else None
        steps = []
        for number, given in enumerate(listed, start=1):
            with _within(f"step {number}"):
                step = _table(given, "step key", ["question", "answer", "keep", "panel", *setup_keys])
                own = _setup(step, setup)
                texts = (fill(_text(step, key), own.system) for key in ("question", "answer"))
                panel = choose("panel", step["panel"], PANELS) if "panel" in step else ""
                cited = tuple(match[1].lower() for match in BRACES.finditer(_text(step, "answer")))
                steps.append(LessonStep(own, next(texts), next(texts), _flag(step, "keep"), panel, cited))
        setup = setup or steps[0].setup
        return Scenario(setup, _text(table, "title"), _output(table.get("run", {}), setup.system), tuple(steps))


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
    lines = [_line("format", FORMAT), _line("system", system.name), "", "[parameters]"]
    lines += [_line(name, getattr(system, name), parameter.unit) for name, parameter in system.parameters().items()]
    lines += ["", "[view]", _line("layers", sorted(view.layers)), _line("plots", view.plots), _line("twin", view.twin)]
    lines += [_line(name, getattr(view, name), number.unit) for name, number in VIEW_NUMBERS.items()]
    lines += [_line(name, getattr(view.camera, name), number.unit) for name, number in CAMERA_NUMBERS.items()]
    if output:
        lines += ["", "[run]", *(_line(key, value) for key, value in output._asdict().items())]
    return "\n".join(lines) + "\n"
