"""A set-up as a scenario file."""

import json
import math
import re
from typing import Any

from physics.model.parameters import Auto
from physics.typed import Typed
from physics.typed.interface import describe
from scenes.declare.view import CAMERA_NUMBERS, VIEW_NUMBERS, Setup, ViewSettings
from scenes.files.export import Output
from scenes.files.scenarios import format_one
from scenes.files.scenarios.keys import NEW_VIEW_KEYS
from scenes.files.scenarios.settings import view_table
from scenes.systems.catalogue import scene_of


def _line(key: str, value: object, unit: str = "") -> str:
    if isinstance(value, Auto) or value in (None, "auto"):
        return f'{key} = "auto"'
    note = f"rad, or {math.degrees(value):.4g} deg" if unit == "rad" and isinstance(value, float) else unit
    name = key if re.fullmatch(r"\w+", key, re.ASCII) else f'"{key}"'
    text = json.dumps("max" if value == math.inf else value, ensure_ascii=False)
    return f"{name} = {text}" + (f"  # {note}" if note else "")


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
        for key, value in describe(type(system)).table.items()
    }
    return tomlkit.dumps({"title": system.title, "system": tables}).rstrip("\n")


def _view_lines(setup: Setup) -> list[str]:
    """A key that format 1 lacks is left out while it has its default, so that format 1 will often do."""
    view, opening = setup.view, scene_of(type(setup.system)).opening().view
    optional = *NEW_VIEW_KEYS, "twin"
    unset = {key for key in optional if getattr(view, key) == getattr(ViewSettings, key) == getattr(opening, key)}
    units = {name: number.unit for name, number in (VIEW_NUMBERS | CAMERA_NUMBERS).items()}
    return [_line(key, value, units.get(key, "")) for key, value in view_table(setup).items() if key not in unset]


def dumps(setup: Setup, output: Output | None = None) -> str:
    """The set-up as TOML. Every parameter is written, so the file never depends on a release's defaults.

    A typed system has its defaults in the file, so only the values that differ are written.
    """
    system = setup.system
    if isinstance(system, Typed):
        lines = [_line("format", 2), _definition(system)]
        values = {name: value for name, value in system.values.items() if value != system.defaults[name]}
    else:
        old = format_one.values(setup, output)
        lines, values = [_line("format", 1 if old else 2), _line("system", system.name)], old or dict(system.values)
    lines += ["", "[parameters]", *(_line(name, value, system.parameter(name).unit) for name, value in values.items())]
    lines += ["", "[view]", *_view_lines(setup)]
    if output:
        lines += ["", "[run]", *(_line(key, value) for key, value in output._asdict().items())]
    return "\n".join(lines) + "\n"
