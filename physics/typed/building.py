"""From a [system] table to a kind of system."""

import json
import re
from functools import lru_cache
from typing import Any

import numpy as np

from ..analysis.theory import register
from ..model import ENERGIES, Column
from ..model.doubts import collected, doubt
from ..model.parameters import SMALLEST, Parameter
from ..model.units import read_value
from ..solver.block import BLOCK_ROWS
from ..symbolic.algebra.terms import Term, subterms
from ..symbolic.entries import hyphenated
from ..symbolic.text.dimensions import FORCE, LENGTH, TIME, Dimension
from ..symbolic.text.spelling import pretty, rate_of
from . import sliders
from .definition.system_table import Definition, told_as
from .dynamics import constraint_forces, sizes
from .dynamics.equations import Equations
from .dynamics.system import Typed
from .frequency_warnings import doubt_frequencies
from .mass_warnings import doubt_changing_masses

UNTITLED = "Typed system"
MAX_PRESETS = 30
MAX_TITLE = 100
ENERGY_LABELS = {
    **{name: column.label for name, column in ENERGIES.items()},
    "hamiltonian": "Hamiltonian",
    "work": "Work done",
}


def _unit(dimension: Dimension | None) -> str:
    return dimension.unit if dimension else ""


def _of_coordinates(equations: Equations, order: int) -> dict[str, Column]:
    found = {}
    for name, start in equations.definition.starts.items():
        has_unit = equations.scope.has_units or start.dimension.radians
        label = start.label and f"{start.label}{('', ': rate', ': acceleration')[order]}"
        label = equations.definition.rates[name].label or label if order == 1 else label
        unit = _unit(start.dimension / TIME**order if has_unit else None)
        found[rate_of(name, order)] = Column(label or pretty(rate_of(name, order)), unit)
    return found


def _columns(equations: Equations) -> dict[str, Column]:
    labels = {f"p_{name}": f"Momentum of {pretty(name)}" for name in equations.names} | ENERGY_LABELS
    labels |= {name: f"{name[-1]} of {pretty(name[:-2])}" for name in equations.definition.parts}
    described = equations.definition.described
    labels |= {name: fields["label"].label() for name, fields in described.items() if "label" in fields}
    derived = {
        name: Column(labels.get(name, pretty(name)), _unit(told_as(described.get(name, {}), value.dimension)))
        for name, value in equations.columns.items()
    }
    totals = {name: Column(labels[name], derived["energy"].unit) for name in ("dissipated", "work")}
    return _of_coordinates(equations, 0) | _of_coordinates(equations, 1) | derived | totals


def _extras(equations: Equations) -> tuple[dict[str, Column], dict[str, Term]]:
    """The accelerations, the points' velocities and then the constraint forces; and the terms of all but the last."""
    scope, columns = equations.scope, _of_coordinates(equations, 2)
    terms = dict(zip(columns, scope.accelerations, strict=True))
    speed, force = (_unit(dimension if scope.has_units else None) for dimension in (LENGTH / TIME, FORCE))
    for name in equations.definition.parts:
        columns[rate_of(name)] = Column(f"Velocity {name[-1]} of {pretty(name[:-2])}", speed)
        terms[rate_of(name)] = scope.rate_of(scope.values[name].term)
    for name in constraint_forces.names(equations):
        columns[name] = Column(f"Constraint force {name[-1]} on {pretty(name[len('constraint_') : -2])}", force)
    return columns, terms


def _presets(kind: type[Typed]) -> dict[str, dict[str, Any]]:
    table = kind.equations.definition.entry("presets").table("preset", lambda key: hyphenated(key).lower(), MAX_PRESETS)
    found: dict[str, dict[str, Any]] = {}
    for name, entry in table.items():
        found[name] = {}
        for key, value in entry.table("parameter", kind.proper, len(kind.declared)).items():
            with value.place():
                found[name][key] = read_value(key, value.value, kind.declared[key])
        with entry.place():
            try:
                kind(**found[name])
            except ValueError as error:
                raise ValueError(str(error)) from None  # the preset is at fault, and not the formula that it names
    has_own = not found or any(kind(**values) == kind() for values in found.values())
    return found if has_own else {"as-typed": {}, **found}


def _doubt_kinetic(system: Typed) -> None:
    equations = system.equations
    own = system.mass_matrix(0.0, *system.start_point).diagonal()
    of_points = system.at_start([by_rate(by_rate(equations.of_particles)) for by_rate in equations.by_rate])
    if (negative := np.flatnonzero(own < 0)).size:
        doubt(f"the inertia of {equations.names[negative[0]]} is negative; check the sign of the kinetic energy")
    elif (own < 0.999 * of_points).any():
        doubt("the kinetic energy that is given is the whole of T, but is less than the points' own; add theirs to it")


def _pace(definition: Definition) -> float:
    if "pace" not in definition.table:
        return 0.0
    with definition.entry("pace").place():
        return float(read_value("pace", definition.table["pace"], Parameter("Pace", "s", low=SMALLEST)))


def kind_of(table: object, title: str = "") -> type[Typed]:
    from .theory import theory_for  # the largest part of this package, which a built-in system need not wait for

    definition = Definition(table)
    equations, title = Equations(definition), " ".join(title.split())[:MAX_TITLE] or UNTITLED
    givens, (extras, extra_terms) = sliders.labelled(definition), _extras(equations)
    name = definition.entry("name").label() if "name" in definition.table else title
    effort = len(subterms([*equations.forcing, *equations.mass_entries]))
    attributes = {
        "name": re.sub(r"[\W_]+", "-", re.sub("['’]", "", name.lower())).strip("-")[:40] or "system",
        "pace": _pace(definition),
        "title": title,
        "equations": equations,
        "source": json.dumps([title, definition.table]),
        "declared": {name: parameter for name, (_, parameter) in givens.items()},
        "defaults": {name: given.value for name, (given, _) in givens.items()},
        "file_sizes": np.array([size or 1.0 for size in sizes.of_file(definition)]),
        "state_names": equations.layout.names,
        "columns": _columns(equations),
        "__reduce__": _reduced,
        "extras": extras,
        "extra_terms": extra_terms,
        "patience": max(800_000 // (effort + 300), 2 * BLOCK_ROWS),  # about a third of a second's computing
    }
    kind: type[Typed] = type("Typed", (Typed,), attributes)
    system = kind()
    _doubt_kinetic(system)
    doubt_changing_masses(system)
    doubt_frequencies(equations)
    kind.declared = sliders.with_ranges(kind)
    kind.presets = _presets(kind)
    register(kind, theory_for(kind))
    return kind


def _reduced(system: Typed) -> tuple[Any, ...]:
    """For `pickle`. The class was made at run time, so the pickle holds its definition and it is derived again."""
    return _unpickled, (system.source, dict(system.values))


def _unpickled(source: str, values: dict[str, float]) -> Typed:
    with collected():  # any warnings were given when it was first made
        return _kind_from_source(source)(**values)


@lru_cache(maxsize=16)
def _kind_from_source(source: str) -> type[Typed]:
    title, table = json.loads(source)
    return kind_of(table, title)


def define(*, title: str = "", **keys: Any) -> Typed:
    """The system that these keys of a [system] table define.

    >>> spring = define(coordinates={"x": 1}, constants={"k": 4}, kinetic="x_dot^2 / 2", potential="k x^2 / 2")
    >>> spring.changed(k=9).k
    9.0
    """
    return kind_of(keys, str(title))()
