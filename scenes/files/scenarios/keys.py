"""Reads the keys of a file's tables: their proper spellings, their proper places, and their values."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from enum import Enum, auto
from typing import Any

from physics.model import System, capabilities
from physics.model.names import choose, keyed, shown
from physics.model.values import read_value
from physics.reading.recipe import parameter_name
from physics.reading.systems import top_level_key
from physics.solver.many.copies import why_no_copies
from physics.translation import derived, from_file, tr
from scenes.declare.scene import NEED_COPIES
from scenes.declare.view import CLOUD, ViewSettings
from scenes.declare.view_readers import Context, names
from scenes.systems.catalogue import SCENES, scene_of

KEYS_ABOVE_HEADINGS = "format", "title", "system", "preset", "launch", "hidden", "vary", "allow"
KEYS_OF_QUESTION = "question", "answer", "choices", "correct", "ask", "goal", "unit", "tolerance", "marks"


class Table(Enum):
    """The tables that a file can have."""

    TOP = auto()
    PARAMETERS = auto()
    VIEW = auto()
    RUN = auto()
    STEP = auto()


def _misplaced(key: str, table: Table) -> str | None:
    """If a key that this table refuses would be right in another, return the message that says where to move it."""
    name, typed = key.strip().lower(), shown(key)
    if name in KEYS_ABOVE_HEADINGS and table is Table.STEP:
        return tr("{text} is in the wrong place; move it to the top", text=typed)
    if name in KEYS_ABOVE_HEADINGS and table is not Table.TOP:
        return tr(
            "{text} is in the wrong place; move it above the first [heading], or straight after [[steps]]", text=typed
        )
    if name in KEYS_OF_QUESTION:
        return tr("{text} is in the wrong place; move it straight after the [[steps]] of its question", text=typed)
    if name in ("sliders", "tabs"):
        return tr("{text} is in the wrong place; write it as allow.{name}", text=typed, name=name)
    if table is not Table.PARAMETERS and any(name in scene.kind.parameters() for scene in SCENES.values()):
        return tr("{text} is in the wrong place; move it under [parameters]", text=typed)
    if name in ViewSettings.file_keys() and table is Table.STEP:
        return tr(
            "{text} is in the wrong place; move it into the step's own view, as in view = {{ {name} = … }}",
            text=typed,
            name=name,
        )
    if name in ViewSettings.file_keys() and table is not Table.VIEW:
        return tr("{text} is in the wrong place; move it under [view]", text=typed)
    return None


def _properly_spelt(given: object, table: Table, noun: str, spell: Callable[[str], str]) -> dict[str, Any]:
    """Return a table with its keys as `spell` gives them. `noun` is what messages call one of those keys."""

    def proper(key: str) -> str:
        try:
            return spell(key)
        except ValueError:
            if message := _misplaced(key, table):
                raise ValueError(message) from None
            raise

    return keyed(given, noun, proper)


def top_table(given: object) -> dict[str, Any]:
    """Return a whole file's table, with its keys properly spelt."""
    return _properly_spelt(given, Table.TOP, tr("key"), top_level_key)


def parameters_table(given: object, kind: type[System]) -> dict[str, Any]:
    """Return a table of this system's parameters, with their names properly spelt."""
    kind = kind.kind_for(given if isinstance(given, dict) else {})  # A size such as N says which others there are.
    return _properly_spelt(
        given, Table.PARAMETERS, tr("{system} parameter", system=kind.name), lambda key: parameter_name(kind, key)
    )


def table_of(given: object, table: Table, valid: Iterable[str]) -> dict[str, Any]:
    """Return a view, a run or a step, with its keys spelt as in `valid`."""
    noun = {Table.VIEW: tr("view key"), Table.RUN: tr("run key"), Table.STEP: tr("step key")}[table]
    return _properly_spelt(given, table, noun, lambda key: choose(noun, key, valid))


def column_names(value: object, system: System) -> tuple[str, ...]:
    """Read a list of a system's columns, and warn of any that will be empty."""
    chosen = names(value, tr("{system} column", system=system.name), [*system.columns, *system.extras], system.spelling)
    for column in chosen:
        capabilities.warn_if_empty(system, column)
    return chosen


def read_flag(table: Mapping[str, Any], key: str) -> bool:
    """Read a key that is true or false. One that is left out is false."""
    return choose(tr("value for {key}", key=key), table.get(key, False), ("true", "false")) == "true"


def read_text(table: Mapping[str, Any], key: str) -> str:
    """Read a key whose value is text. One that is left out is empty."""
    value = table.get(key, "")
    if not isinstance(value, str | int | float):
        raise ValueError(tr("{key} must be text in quotes", key=key))
    return str(value).strip()


def read_words(table: Mapping[str, Any], key: str) -> str:
    """As `read_text`, for words that are shown to people. Those of the course have translations."""
    return read_text(table, key) and derived(str.strip, from_file(str(table[key])))


def _refuse_without_copies(table: Mapping[str, Any], kind: type[System]) -> None:
    """Say why a system can have no cloud or section, where the name alone would only be called unknown."""
    asked = [name for name, setting in ViewSettings.settings().items() if setting.needs_copies and name in table]
    layers_and_plots = re.findall(r"[\w-]+", f"{table.get('layers', '')} {table.get('plots', '')}".lower())
    asked += [name for name in layers_and_plots if name in NEED_COPIES]
    if asked and CLOUD not in scene_of(kind).layers and (reason := why_no_copies(kind())):
        raise ValueError(tr("{name} cannot be had, since {reason}; remove it", name=asked[0], reason=reason))


def view_settings(given: object, view: ViewSettings, kind: type[System]) -> ViewSettings:
    """Return the view with the settings that a [view] table gives. Each is read as `ViewSettings` declares."""
    table = table_of(given, Table.VIEW, ViewSettings.file_keys())
    _refuse_without_copies(table, kind)
    for name, setting in ViewSettings.settings().items():
        value = getattr(view, name)
        if name in table:
            value = setting.value_of(table[name], Context(name, scene_of(kind), view))
        elif setting.reset_by in table:
            value = None
        for part, limits in setting.parts.items():
            if part in table:
                value = value._replace(**{part: read_value(part, table[part], limits)})
        if value is not getattr(view, name):
            view = replace(view, **{name: value})
    return view
