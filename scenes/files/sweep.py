"""A sweep tabulates the predicted and measured quantities against one parameter."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from physics.analysis.comparison import WAITING, percent_off
from physics.analysis.predict import predict
from physics.analysis.settling import measure_run
from physics.analysis.theory import NO_FORMULA, Unsettled, Value, applicable, formulas, predictions
from physics.model import System
from physics.model.doubts import collected, doubt
from physics.model.names import shown
from physics.model.values import read_value
from physics.reading.recipe import Recipe, parameter_name
from physics.translation import BETWEEN_NUMBERS, joined, numeral, tr

MAX_POINTS = 1000
MOST_LISTED = 8  # the most values that one warning names
CURVE_POINTS = 241  # how many values of the parameter a figure's curve of a formula has


class Sweep(NamedTuple):
    """A system at each of several values of one parameter."""

    name: str  # of the parameter
    systems: list[System]
    recipe: Recipe  # builds the system at any other value


def _system_at(recipe: Recipe, name: str, value: float) -> System:
    try:
        return recipe.then({name: value}, over_launch=True).build()
    except ValueError as error:
        raise ValueError(
            tr("--vary reaches {name} = {value:.8g}, where {reason}", name=name, value=value, reason=error)
        ) from None


def plan(recipe: Recipe, vary: str, most: int = MAX_POINTS) -> Sweep:
    """The sweep that the text NAME=FIRST:LAST:COUNT asks for. Every point is checked before any is run."""
    key, _, span = vary.partition("=")
    parts, kind = span.split(":"), recipe.sized_kind
    if len(parts) != 3:
        raise ValueError(tr("--vary {text} must look like spin=50:500:20 (name=first:last:count)", text=shown(vary)))
    name = parameter_name(kind, key)
    if kind.parameter(name).choices:
        raise ValueError(
            tr("--vary needs a parameter that is a number, and {name} is not; choose it with --set", name=name)
        )
    if not (parts[2].strip().isdecimal() and 2 <= float(parts[2]) <= most):
        raise ValueError(
            tr("the count {count} in --vary must be a whole number from 2 to {most}", count=shown(parts[2]), most=most)
        )
    first, last = (read_value(name, part, kind.parameter(name)) for part in parts[:2])
    has_unit = [bool(re.search(r"\d\W*(?!e[-+\d]|pi\b)[a-z°]", part, re.IGNORECASE)) for part in parts[:2]]
    if has_unit in ([True, False], [False, True]) and first and last:
        doubt(
            tr(
                "--vary runs from {first:.4g} to {last:.4g} {unit}, since only one end has a unit",
                first=first,
                last=last,
                unit=kind.parameter(name).unit,
            )
        )
    values = np.linspace(first, last, round(float(parts[2]))).tolist()
    if kind.parameter(name).is_whole and any(value % 1 for value in values):
        raise ValueError(
            tr(
                "{name} must be a whole number at every point; to have each one, give the count {count:g}",
                name=name,
                count=abs(last - first) + 1,
            )
        )
    systems = []
    warned: set[tuple[str, int]] = set()  # Each check warns only at the first value that fails it.
    for value in values:
        with collected() as doubts:
            systems.append(_system_at(recipe, name, value))
        for message in doubts:
            # Nobody typed the sweep's own values, and the notation of the others has been warned of already.
            if message.check not in warned and not message.is_about_notation:
                doubt(message)
        warned.update(message.check for message in doubts)
    return Sweep(name, systems, recipe)


def _cell(value: Value | None) -> float | str | None:
    """A value as it stands in a table. A missing one, or a list, leaves its cell empty."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, tuple):
        return " ".join(value)
    return value if isinstance(value, float | str) else None


def _row(system: System, measured: Mapping[str, Value]) -> dict[str, Any]:
    """One row of the table. A prediction has the columns NAME, NAME_measured and NAME_percent.

    A prediction that is a list has NAME_1, NAME_2 and so on in place of NAME.
    """
    row: dict[str, Any] = {}
    predicted = predictions(system)
    for name, formula in formulas(system).items():
        if formula.is_table:
            continue
        value, measurement = predicted[name], measured.get(name)
        if value is NO_FORMULA and measurement is not None:
            value = measurement
        if formula.max_items or formula.items:
            several = value if isinstance(value, list) else []
            most = len(formula.items) or formula.max_items
            row |= {f"{name}_{k + 1}": several[k] if k < len(several) else None for k in range(most)}
        else:
            row[name] = _cell(value)
        if name in measured and formula.each_measured:
            for k in range(formula.max_items):
                row[f"{name}_{k + 1}_measured"] = measurement[k] if isinstance(measurement, list) else None
        elif name in measured:
            row[f"{name}_measured"] = _cell(measurement)
            if formula.is_number and predicted[name] is not NO_FORMULA:
                row[f"{name}_percent"] = percent_off(system, name, measurement)
    return row


def _warn_of_unsettled(sweep: Sweep, measurements: list[dict[str, Value]]) -> None:
    """Say why a measurement's cell is empty though there is a prediction beside it. Each cause gives one warning."""
    # For each cause, the measurements and the parameter's values that it affects. The inner dicts are ordered sets.
    names: dict[Unsettled, dict[str, None]] = defaultdict(dict)
    places: dict[Unsettled, dict[str, None]] = defaultdict(dict)
    for system, measured in zip(sweep.systems, measurements, strict=True):
        for name, value in measured.items():
            if isinstance(value, Unsettled) and name in applicable(system):
                names[value][name] = None
                places[value][f"{system.values[sweep.name]:.6g}"] = None
    for cause, values in places.items():
        where = joined(BETWEEN_NUMBERS, map(numeral, list(values)[:MOST_LISTED]))
        if len(values) > MOST_LISTED:
            where += "…"
        reason = tr("the longest run had too few cycles") if cause == WAITING else cause.reason
        quantities = reduce(lambda first, second: tr("{first} or {second}", first=first, second=second), names[cause])
        doubt(
            tr(
                "at {name} = {values} there is no measurement of {quantities}: {reason}",
                name=sweep.name,
                values=where,
                quantities=quantities,
                reason=reason,
            )
        )


def tabulate(sweep: Sweep, progress: Callable[[float], None]) -> list[dict[str, Any]]:
    """Run and measure every system of the sweep, and return a row for each. `progress` is told the fraction done."""
    measurements = []
    for system in sweep.systems:
        measurements.append(measure_run(system))
        progress(len(measurements) / len(sweep.systems))
    _warn_of_unsettled(sweep, measurements)
    # Every row needs the same columns, even if only some of the runs have a measurement.
    unmeasured = {name: WAITING for measured in measurements for name in measured}
    rows = []
    for system, measured in zip(sweep.systems, measurements, strict=True):
        rows.append({sweep.name: system.values[sweep.name], **_row(system, unmeasured | measured)})
    columns = dict.fromkeys(
        name for row in sorted(rows, key=len, reverse=True) for name in row
    )  # N changes their number
    rows = [columns | row for row in rows]
    is_known_to_be_idle = any(sweep.name in system.unused() | system.idle() for system in sweep.systems)
    if _predictions_are_alike(sweep) and not is_known_to_be_idle:  # an idle parameter has had its own warning
        doubt(tr("{name} has no effect on any prediction in this range", name=sweep.name))
    return rows


def formula_rows(sweep: Sweep) -> list[dict[str, Any]]:
    """Rows with the predictions alone, at values that are close enough together for a smooth curve."""
    own = [system.values[sweep.name] for system in sweep.systems]
    rows: list[dict[str, Any]] = []
    between = np.linspace(own[0], own[-1], 0 if sweep.systems[0].parameter(sweep.name).is_whole else CURVE_POINTS)
    for value in np.union1d(own, between).tolist():
        rows.append({sweep.name: value})
        with collected(), suppress(ValueError):  # any warnings were given for the sweep's own points
            rows[-1] |= _row(_system_at(sweep.recipe, sweep.name, value), {})
    return rows


def _predictions_are_alike(sweep: Sweep) -> bool:
    first = predict(sweep.systems[0])
    return all(predict(system) == first for system in sweep.systems[1:])
