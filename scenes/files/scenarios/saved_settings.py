"""Reads and writes the matches, the free and fixed names and the stretch, which both [data] and [data.fit] have."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from physics.fitting.observables import observable
from physics.fitting.settings import FitSettings, Match
from physics.model import System
from physics.model.mistakes import within
from physics.model.parameters import Parameter
from physics.model.values import read_value
from scenes.files.scenarios import data_keys

KEYS = "matches", "free", "fixed", "from", "to"


def settings_table(settings: FitSettings) -> dict[str, Any]:
    """The settings under their keys. Those that are empty are left out."""
    matches = [
        {"column": match.column, "expression": match.expression} | ({"zero": float(match.zero)} if match.zero else {})
        for match in settings.matches
    ]
    lists = {"matches": matches, "free": list(settings.free), "fixed": list(settings.fixed)}
    times = {"from": settings.since, "to": settings.until}
    return {key: value for key, value in lists.items() if value} | {
        key: float(value) for key, value in times.items() if value is not None
    }


def _quantity(table: Mapping[str, Any], key: str, unit: str) -> float:
    """A bare number in SI units, or a text with its own unit."""
    if not isinstance(table[key], str):
        return data_keys.number(table, key)
    with within("", key):
        return float(read_value(key, table[key], Parameter(key, unit)))


def _match(given: object, kind: type[System]) -> Match:
    table = data_keys.table(given, Match._fields, required=["column", "expression"])
    column, expression, unit = data_keys.text(table, "column"), data_keys.text(table, "expression"), ""
    if isinstance(table.get("zero"), str):
        with suppress(ValueError):  # Whoever reads the whole table reports an expression that does not suit.
            unit = observable(kind, expression).unit
    return Match(column, expression, _quantity(table, "zero", unit) if "zero" in table else 0.0)


def read_settings(table: Mapping[str, Any], kind: type[System]) -> FitSettings:
    """The settings in a table whose keys are properly spelt. The names in them are not checked."""
    matches = []
    if isinstance(table.get("matches"), dict) and "expression" not in table["matches"]:  # { angle = "theta" }
        matches = [Match(column, expression) for column, expression in data_keys.texts_by_key(table, "matches").items()]
    else:
        for index, given in enumerate(data_keys.items(table, "matches")):
            with within("", "matches", index):
                matches.append(_match(given, kind))
    since, until = (_quantity(table, key, "s") if key in table else None for key in ("from", "to"))
    return FitSettings(tuple(matches), data_keys.texts(table, "free"), data_keys.texts(table, "fixed"), since, until)
