"""The keys in a file's tables: their proper spellings, their places, and their values."""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from physics.model import System, capabilities
from physics.model.names import Spelling, choose, keyed, shown, spelling
from physics.model.parameters import Auto
from physics.model.units import read_value
from physics.reading.recipe import parameter_name
from physics.reading.systems import top_key
from scenes.declare.view import CAMERA_NUMBERS, CHAOS_SETTINGS, LAYOUTS, VIEW_NUMBERS, ViewSettings
from scenes.files.scenarios.chaos_keys import chaos_settings, refuse_without_copies
from scenes.systems.catalogue import SCENES, scene_of

NEW_VIEW_KEYS = "readouts", "layout", "derivation", *CHAOS_SETTINGS  # of format 2
VIEW_KEYS = "layers", "plots", "camera", "twin", *VIEW_NUMBERS, *CAMERA_NUMBERS, *NEW_VIEW_KEYS


def _home(key: str, kind: str) -> str:
    """Where a key belongs that is right in itself, but stands under the wrong heading."""
    if kind != "key" and key in ("format", "title", "system", "preset", "launch"):
        return "above the first [heading], or straight after [[steps]]" if kind != "step key" else "to the top"
    if not kind.endswith("parameter") and any(key in scene.kind.parameters() for scene in SCENES.values()):
        return "under [parameters]"
    if kind == "step key" and key in VIEW_KEYS:
        return f"into the step's own view, as in view = {{ {key} = … }}"
    return "under [view]" if kind != "view key" and key in VIEW_KEYS else ""


def table_of(value: object, kind: str, valid: Iterable[str] | type[System]) -> dict[str, Any]:
    """A table under its keys' proper spellings."""

    def proper(key: str) -> str:
        try:
            if isinstance(valid, type):
                return parameter_name(valid, key)
            return top_key(key) if kind == "key" else choose(kind, key, valid)
        except ValueError:
            if home := _home(key.strip().lower(), kind):
                raise ValueError(f"{shown(key)} is in the wrong place; move it {home}") from None
            raise

    return keyed(value, kind, proper)


def names(value: object, kind: str, valid: Iterable[str], spell: Spelling = spelling) -> tuple[str, ...]:
    """Valid names, from a list or from text with commas."""
    items = [item for item in value.split(",") if item.strip()] if isinstance(value, str) else value
    if not isinstance(items, list):
        raise ValueError(f"expected a list of {kind}s, not {shown(value)}")
    return tuple(choose(kind, item, valid, spell) for item in items)


def column_names(value: object, system: System) -> tuple[str, ...]:
    chosen = names(value, f"{system.name} column", [*system.columns, *system.extras], system.spelling)
    for column in chosen:
        capabilities.warn_if_empty(system, column)
    return tuple(chosen)


def flag(table: dict[str, Any], key: str) -> bool:
    return choose(f"value for {key}", table.get(key, False), ("true", "false")) == "true"


def text(table: dict[str, Any], key: str) -> str:
    if not isinstance(table.get(key, ""), str | int | float):
        raise ValueError(f"{key} must be text in quotes")
    return str(table.get(key, "")).strip()


def view_number(name: str, value: object) -> float | None:
    if name == "speed" and (value == math.inf or str(value).strip().lower() == "max"):
        return math.inf
    number = read_value(name, value.rstrip("xX× ") if isinstance(value, str) else value, VIEW_NUMBERS[name])
    return None if isinstance(number, Auto) else number


def view_settings(given: object, view: ViewSettings, kind: type[System]) -> ViewSettings:
    scene = scene_of(kind)
    table = table_of(given, "view key", VIEW_KEYS)
    refuse_without_copies(table, kind)
    values: dict[str, Any] = {name: view_number(name, table[name]) for name in VIEW_NUMBERS if name in table}
    if "layers" in table:
        values["layers"] = frozenset(names(table["layers"], "layer", scene.layers))
    if "plots" in table:
        plots = names(table["plots"], "plot", scene.plots)
        if len(plots) > 2:
            raise ValueError(f"there are two graph panes, but plots names {len(plots)}")
        values["plots"] = plots + view.plots[len(plots) :]
    if table.get("readouts") == "auto":
        values["readouts"] = None
    elif "readouts" in table:
        valid = "time", "t", *scene.readouts  # the time always shows
        chosen = names(table["readouts"], "readout", valid, kind.spelling)
        values["readouts"] = tuple(name for name in dict.fromkeys(chosen) if name in scene.readouts)
    if "layout" in table:
        values["layout"] = choose("layout", table["layout"], LAYOUTS)
    if "derivation" in table:
        if not scene.derivation:
            raise ValueError("only a typed system has a derivation to show; remove the key")
        step = choose("step of the derivation", table["derivation"], [*scene.derivation, "all", "none"])
        values["derivation"] = {"all": list(scene.derivation)[-1], "none": ""}.get(step, step)
    if "twin" in table:
        values["twin"] = choose("initial condition", table["twin"], kind.starts(), kind.spelling)
    camera = scene.cameras[choose("camera", table["camera"], scene.cameras)] if "camera" in table else view.camera
    moves = {name: read_value(name, table[name], number) for name, number in CAMERA_NUMBERS.items() if name in table}
    return replace(chaos_settings(table, view, kind), camera=camera._replace(**moves), **values)
