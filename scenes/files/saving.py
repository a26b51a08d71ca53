"""A set-up as a scenario file."""

import json
import math
import re
from typing import Any

from physics.chaos.cut import Cut
from physics.model import System
from physics.model.parameters import Auto
from physics.typed import Typed
from scenes.declare.view import CAMERA_NUMBERS, CHAOS_SETTINGS, VIEW_NUMBERS, Setup, ViewSettings
from scenes.files import format_one
from scenes.files.export import Output


def _line(key: str, value: object, unit: str = "") -> str:
    if isinstance(value, Auto) or value is None:
        return f'{key} = "auto"'
    note = f"rad, or {math.degrees(value):.4g} deg" if unit == "rad" and isinstance(value, float) else unit
    name = key if re.fullmatch(r"\w+", key, re.ASCII) else f'"{key}"'
    text = json.dumps("max" if value == math.inf else value, ensure_ascii=False)
    return f"{name} = {text}" + (f"  # {note}" if note else "")


def _plain(value: object, system: System) -> object:
    """A cut or a pair of axes as it is typed."""
    if isinstance(value, Cut):
        return value.as_text(system)
    return list(map(str, value)) if isinstance(value, tuple) else value


def _in_line(value: Any) -> Any:
    import tomlkit  # a built-in system's set-up does not need it

    if isinstance(value, list):
        return [_in_line(item) for item in value]
    if not isinstance(value, dict):
        return value
    table = tomlkit.inline_table()
    table.update({key: _in_line(item) for key, item in value.items()})
    return table


def in_lines(table: dict[str, Any]) -> str:
    """Any table as TOML, with every key in its order."""
    import tomlkit

    return tomlkit.dumps({key: _in_line(value) for key, value in table.items()})


def _definition(system: Typed) -> str:
    """Its title and its [system] table, with one line for each coordinate, point and so on."""
    import tomlkit

    tables = {
        key: {name: _in_line(item) for name, item in value.items()} if isinstance(value, dict) else value
        for key, value in system.equations.definition.table.items()
    }
    return tomlkit.dumps({"title": system.title, "system": tables}).rstrip("\n")


def dumps(setup: Setup, output: Output | None = None) -> str:
    """The set-up as TOML. Every parameter is written, so the file never depends on a release's defaults.

    A typed system has its defaults in the file, so only the values that differ are written.
    """
    system, view = setup
    newer = [_line("readouts", view.readouts)] * (view.readouts is not None)
    newer += [_line("layout", view.layout)] * (view.layout != ViewSettings.layout)
    newer += [_line("derivation", view.derivation)] * bool(view.derivation)
    newer += [_line(name, _plain(value, system)) for name in CHAOS_SETTINGS if (value := getattr(view, name))]
    if isinstance(system, Typed):
        lines = [_line("format", 2), _definition(system)]
        values = {name: value for name, value in system.values.items() if value != system.defaults[name]}
    else:
        old = format_one.values(setup, output)
        lines, values = [_line("format", 1 if old else 2), _line("system", system.name)], old or dict(system.values)
    lines += ["", "[parameters]", *(_line(name, value, system.parameter(name).unit) for name, value in values.items())]
    lines += ["", "[view]", _line("layers", sorted(view.layers)), _line("plots", view.plots), *newer]
    lines += [_line("twin", view.twin)] if view.twin else []
    lines += [_line(name, getattr(view, name), number.unit) for name, number in VIEW_NUMBERS.items()]
    lines += [_line(name, getattr(view.camera, name), number.unit) for name, number in CAMERA_NUMBERS.items()]
    if output:
        lines += ["", "[run]", *(_line(key, value) for key, value in output._asdict().items())]
    return "\n".join(lines) + "\n"
