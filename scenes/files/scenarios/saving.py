"""Writes a set-up as a new scenario file, always in the present format.

TOML Kit is imported only inside functions, since a built-in system's set-up does not need it.
"""

import json
import math
import re
from typing import Any

from physics.reading.migrations import FORMAT
from physics.typed import Typed
from physics.typed.interface import describe
from scenes.declare.view import VIEW_NUMBERS, Setup, ViewSettings
from scenes.files.export import Output
from scenes.files.scenarios.settings import changed_from_file, parameter_table, view_table
from scenes.systems.catalogue import scene_of

ANGLE_NOTE = re.compile(r"# rad, or \S+ deg")  # This matches the comment that `_line` writes beside an angle.


def _line(key: str, value: object, unit: str = "") -> str:
    """Write one key and its value, with the unit as a comment."""
    if value in (None, "auto"):
        return f'{key} = "auto"'
    name = key if re.fullmatch(r"\w+", key, re.ASCII) else f'"{key}"'
    line = f"{name} = {json.dumps(value, ensure_ascii=False)}"
    if unit == "rad" and isinstance(value, float):
        return f"{line}  # rad, or {math.degrees(value):.4g} deg"
    return f"{line}  # {unit}" if unit else line


def _inline(value: Any) -> Any:
    """Turn every table within a value into one that TOML Kit writes on a single line."""
    import tomlkit

    if isinstance(value, list):
        return [_inline(item) for item in value]
    if not isinstance(value, dict):
        return value
    table = tomlkit.inline_table()
    table.update({key: _inline(item) for key, item in value.items()})
    return table


def as_toml(table: dict[str, Any]) -> str:
    """Write any table as TOML. It has no headings, so every key keeps its place in the order."""
    import tomlkit

    return tomlkit.dumps({key: _inline(value) for key, value in table.items()})


def _definition(system: Typed) -> str:
    """Write a typed system's title and [system] table, with one line for each coordinate, point and so on."""
    import tomlkit

    tables = {
        key: {name: _inline(item) for name, item in value.items()} if isinstance(value, dict) else value
        for key, value in describe(type(system)).table.items()
    }
    return tomlkit.dumps({"title": system.title, "system": tables}).rstrip("\n")


def _view_lines(setup: Setup) -> list[str]:
    """Write the view. A setting is left out if it has its default and the scene opens with that default too."""
    opening = scene_of(type(setup.system)).opening().view
    table = view_table(setup)
    for name, setting in ViewSettings.settings().items():
        if not setting.always_saved and getattr(setup.view, name) == getattr(ViewSettings, name) == getattr(
            opening, name
        ):
            del table[name]
    units = {name: number.unit for name, number in VIEW_NUMBERS.items()}
    return [_line(key, value, units.get(key, "")) for key, value in table.items()]


def dumps(setup: Setup, output: Output | None = None) -> str:
    """Write a set-up as TOML. Every parameter is written, so the file never depends on a release's defaults.

    A typed system has its defaults in the file, so only the values that differ from those are written.
    """
    system = setup.system
    values = parameter_table(system)
    lines = [_line("format", FORMAT)]
    if isinstance(system, Typed):
        lines.append(_definition(system))
        values = {name: values[name] for name in changed_from_file(system)}
    else:
        lines.append(_line("system", system.name))
    lines += ["", "[parameters]", *(_line(name, value, system.parameter(name).unit) for name, value in values.items())]
    lines += ["", "[view]", *_view_lines(setup)]
    if output:
        lines += ["", "[run]", *(_line(key, value) for key, value in output._asdict().items())]
    return "\n".join(lines) + "\n"
