"""Predicted and measured quantities against one parameter."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from physics.measurement import compare, measure_run
from physics.parameters import shown
from physics.system import System
from physics.theory import formulas, predictions
from scenes.values import choose, read_value

MAX_POINTS = 1000
LISTS = {"steady_precession": 2, "normal_frequencies": 3}  # predictions with several values, and how many at most


class Sweep(NamedTuple):
    name: str
    systems: list[System]


def plan(system: System, vary: str) -> Sweep:
    """Read NAME=FIRST:LAST:COUNT. Every point is checked before any is run."""
    key, _, span = vary.partition("=")
    parts = span.split(":")
    if len(parts) != 3:
        raise ValueError(f"--vary {shown(vary)} must look like spin=50:500:20 (name=first:last:count)")
    name = choose(f"{system.name} parameter", key, [n for n, p in system.parameters().items() if not p.choices])
    if not (parts[2].strip().isdecimal() and 2 <= int(parts[2][:9]) <= MAX_POINTS):
        raise ValueError(f"the count {shown(parts[2])} in --vary must be a whole number from 2 to {MAX_POINTS}")
    first, last = (read_value(name, part, system.parameter(name)) for part in parts[:2])
    return Sweep(name, [system.changed(**{name: value}) for value in np.linspace(first, last, int(parts[2])).tolist()])


def tabulate(sweep: Sweep, progress: Callable[[float], None]) -> list[dict[str, Any]]:
    """One row for each point: each prediction under its own name, then NAME_measured and NAME_percent."""
    rows: list[dict[str, Any]] = []
    for system in sweep.systems:
        row, predicted, measured = {sweep.name: getattr(system, sweep.name)}, predictions(system), measure_run(system)
        for name in formulas(system):
            value, seen = predicted[name], measured.get(name)
            if name in LISTS:
                several = value if isinstance(value, list) else []
                row |= {f"{name}_{k + 1}": several[k] if k < len(several) else None for k in range(LISTS[name])}
            else:
                row[name] = value if isinstance(value, float | str) else None
            if name in measured:
                row[f"{name}_measured"] = seen if isinstance(seen, float | str) else None
                if formulas(system)[name].unit:
                    row[f"{name}_percent"] = (compare(value, seen) or (None, None))[1]
        rows.append(row)
        progress(len(rows) / len(sweep.systems))
    return rows
