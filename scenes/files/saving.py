"""A set-up as a scenario file."""

import json
import math

from physics.model.parameters import Auto
from scenes.declare.view import CAMERA_NUMBERS, VIEW_NUMBERS, Setup, ViewSettings
from scenes.files.export import Output
from scenes.systems.catalogue import SCENES


def _line(key: str, value: object, unit: str = "") -> str:
    if isinstance(value, Auto) or value is None:
        return f'{key} = "auto"'
    note = f"rad, or {math.degrees(value):.4g} deg" if unit == "rad" and isinstance(value, float) else unit
    return f"{key} = {json.dumps('max' if value == math.inf else value)}" + (f"  # {note}" if note else "")


def _has_new_names(setup: Setup) -> bool:
    system, view = setup
    new_choice = any(getattr(system, name) in p.new_choices for name, p in system.parameters().items())
    return new_choice or any(SCENES[system.name].layers[name].new for name in view.layers)


def dumps(setup: Setup, output: Output | None = None) -> str:
    """The set-up as TOML. Every parameter is written, so the file never depends on a release's defaults."""
    system, view = setup
    newer = [_line("readouts", view.readouts)] * (view.readouts is not None)
    newer += [_line("layout", view.layout)] * (view.layout != ViewSettings.layout)
    lines = [
        _line("format", 2 if newer or _has_new_names(setup) else 1),
        _line("system", system.name),
        "",
        "[parameters]",
    ]
    lines += [_line(name, getattr(system, name), parameter.unit) for name, parameter in system.parameters().items()]
    lines += ["", "[view]", _line("layers", sorted(view.layers)), _line("plots", view.plots), *newer]
    lines += [_line("twin", view.twin)] if view.twin else []
    lines += [_line(name, getattr(view, name), number.unit) for name, number in VIEW_NUMBERS.items()]
    lines += [_line(name, getattr(view.camera, name), number.unit) for name, number in CAMERA_NUMBERS.items()]
    if output:
        lines += ["", "[run]", *(_line(key, value) for key, value in output._asdict().items())]
    return "\n".join(lines) + "\n"
