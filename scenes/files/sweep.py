"""Predicted and measured quantities against one parameter."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from physics.analysis.comparison import WAITING, percent_off
from physics.analysis.settling import measure_run
from physics.analysis.theory import Unsettled, Value, applicable, formulas, predictions
from physics.model import System
from physics.model.doubts import collected, doubt
from physics.model.names import shown
from physics.model.units import read_value
from physics.reading.recipe import Recipe, parameter_name

MAX_POINTS = 1000
MOST_LISTED = 8  # values in a warning
CURVE_POINTS = 241  # at which a figure works out the formula


class Sweep(NamedTuple):
    name: str
    systems: list[System]
    recipe: Recipe  # for any other value


def _system_at(recipe: Recipe, name: str, value: float) -> System:
    try:
        return recipe.then({name: value}, over_launch=True).build()
    except ValueError as error:
        raise ValueError(f"--vary reaches {name} = {value:.8g}, where {error}") from None


def plan(recipe: Recipe, vary: str, most: int = MAX_POINTS) -> Sweep:
    """Read NAME=FIRST:LAST:COUNT. Every point is checked before any is run."""
    key, _, span = vary.partition("=")
    parts, kind = span.split(":"), recipe.kind
    if len(parts) != 3:
        raise ValueError(f"--vary {shown(vary)} must look like spin=50:500:20 (name=first:last:count)")
    name = parameter_name(kind, key)
    if kind.parameter(name).choices:
        raise ValueError(f"--vary needs a parameter that is a number, and {name} is not; choose it with --set")
    if not (parts[2].strip().isdecimal() and 2 <= float(parts[2]) <= most):
        raise ValueError(f"the count {shown(parts[2])} in --vary must be a whole number from 2 to {most}")
    first, last = (read_value(name, part, kind.parameter(name)) for part in parts[:2])
    has_unit = [bool(re.search(r"\d\W*(?!e[-+\d]|pi\b)[a-z°]", part, re.IGNORECASE)) for part in parts[:2]]
    if has_unit in ([True, False], [False, True]) and first and last:
        doubt(f"--vary runs from {first:.4g} to {last:.4g} {kind.parameter(name).unit}, since only one end has a unit")
    values = np.linspace(first, last, round(float(parts[2]))).tolist()
    with collected() as doubts:  # a launch may set what is varied, and then the sweep's value stands
        systems = [_system_at(recipe, name, value) for value in values]
    # One warning of each kind is enough. Values that the sweep makes are never degrees mistaken for radians.
    kinds = {re.sub(r"-?\d[\d.e+-]*", "", message): message for message in reversed(doubts)}
    for message in reversed(kinds.values()):
        if "is read as" not in message:
            doubt(message)
    return Sweep(name, systems, recipe)


def _cell(value: Value | None) -> float | str | None:
    if isinstance(value, bool | tuple):
        return " ".join(value) if isinstance(value, tuple) else str(value).lower()
    return value if isinstance(value, float | str) else None


def _row(system: System, measured: Mapping[str, Value]) -> dict[str, Any]:
    """Each prediction under its own name, then NAME_measured and NAME_percent. A list gives NAME_1, NAME_2…"""
    row: dict[str, Any] = {}
    predicted = predictions(system)
    for name, formula in formulas(system).items():
        value, seen = predicted[name], measured.get(name)
        if formula.most or formula.items:
            several, most = value if isinstance(value, list) else [], len(formula.items) or formula.most
            row |= {f"{name}_{k + 1}": several[k] if k < len(several) else None for k in range(most)}
        else:
            row[name] = _cell(value)
        if name in measured and formula.each_measured:
            row |= {
                f"{name}_{k + 1}_measured": seen[k] if isinstance(seen, list) else None for k in range(formula.most)
            }
        elif name in measured:
            row[f"{name}_measured"] = _cell(seen)
            if formula.is_number:
                row[f"{name}_percent"] = percent_off(system, name, seen)
    return row


def _tell_of_unsettled(sweep: Sweep, measurements: list[dict[str, Value]]) -> None:
    """Say why a cell is empty that has a prediction beside it: one warning for each reason."""
    names: dict[str, dict[str, None]] = defaultdict(dict)
    places: dict[str, dict[str, None]] = defaultdict(dict)
    for system, measured in zip(sweep.systems, measurements, strict=True):
        for name, value in measured.items():
            if isinstance(value, Unsettled) and name in applicable(system):
                reason = "the longest run had too few cycles" if value == WAITING else value.reason
                names[reason][name] = places[reason][f"{system.values[sweep.name]:.6g}"] = None
    for reason, values in places.items():
        where = ", ".join(list(values)[:MOST_LISTED]) + "…" * (len(values) > MOST_LISTED)
        doubt(f"at {sweep.name} = {where} there is no measurement of {' or '.join(names[reason])}: {reason}")


def tabulate(sweep: Sweep, progress: Callable[[float], None]) -> list[dict[str, Any]]:
    measurements = []
    for system in sweep.systems:
        measurements.append(measure_run(system))
        progress(len(measurements) / len(sweep.systems))
    _tell_of_unsettled(sweep, measurements)
    unmeasured = {name: WAITING for measured in measurements for name in measured}  # so that all rows have its columns
    pairs = zip(sweep.systems, measurements, strict=True)
    rows = [{sweep.name: system.values[sweep.name], **_row(system, unmeasured | seen)} for system, seen in pairs]
    if _all_alike(sweep) and not any(sweep.name in system.unused() | system.idle() for system in sweep.systems):
        doubt(f"{sweep.name} has no effect on any prediction in this range")
    return rows


def formula_rows(sweep: Sweep) -> list[dict[str, Any]]:
    """The predictions alone, at values close enough for a smooth curve."""
    own = [system.values[sweep.name] for system in sweep.systems]
    rows: list[dict[str, Any]] = []
    for value in np.union1d(own, np.linspace(own[0], own[-1], CURVE_POINTS)).tolist():
        rows.append({sweep.name: value})
        with collected(), suppress(ValueError):  # the sweep's own points have raised any doubts
            rows[-1] |= _row(_system_at(sweep.recipe, sweep.name, value), {})
    return rows


def _all_alike(sweep: Sweep) -> bool:
    first = predictions(sweep.systems[0])
    return all(predictions(system) == first for system in sweep.systems[1:])
