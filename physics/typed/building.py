"""Builds the class of a typed system from its [system] table.

Such a class is called a kind. It holds the equations, which are derived once, and each of its instances holds one set
of values. So moving a slider makes a new instance, and derives nothing.
"""

import json
import re
from functools import lru_cache
from typing import Any

import numpy as np

from ..analysis.theory import register
from ..model.doubts import collected
from ..model.parameters import SMALLEST, Parameter
from ..model.values import read_value
from ..solver.block import BLOCK_ROWS
from ..symbolic.algebra.terms import subterms
from ..symbolic.entries import hyphenated
from . import columns, sliders
from .definition.system_table import Definition
from .dynamics import sizes
from .dynamics.equations import Equations
from .dynamics.system import Typed
from .frequency_warnings import warn_of_frequency_units
from .mass_warnings import warn_of_changing_masses, warn_of_wrong_inertia

UNTITLED = "Typed system"
MAX_PRESETS = 30
MAX_TITLE = 100  # characters


def _read_presets(kind: type[Typed]) -> dict[str, dict[str, Any]]:
    """The file's presets, each of which must be able to start. If none has the file's own values, one is added."""
    table = kind.equations.definition.entry("presets").table("preset", lambda key: hyphenated(key).lower(), MAX_PRESETS)
    presets: dict[str, dict[str, Any]] = {}
    for name, entry in table.items():
        presets[name] = {}
        for key, value in entry.table("parameter", kind.proper, len(kind.declared)).items():
            with value.place():
                presets[name][key] = read_value(key, value.value, kind.declared[key])
        with entry.place():
            try:
                kind(**presets[name])
            except ValueError as error:
                raise ValueError(str(error)) from None  # so that the preset is marked, and not the formula that failed
    if presets and not any(kind(**values) == kind() for values in presets.values()):
        return {"as-typed": {}, **presets}
    return presets


def _read_pace(definition: Definition) -> float:
    if "pace" not in definition.table:
        return 0.0
    with definition.entry("pace").place():
        return float(read_value("pace", definition.table["pace"], Parameter("Pace", "s", low=SMALLEST)))


def _short_name(definition: Definition, title: str) -> str:
    """The system's name in messages and file names, such as kapitzas-pendulum."""
    name = definition.entry("name").label() if "name" in definition.table else title
    without_apostrophes = re.sub("['’]", "", name.lower())
    return re.sub(r"[\W_]+", "-", without_apostrophes).strip("-")[:40] or "system"


def _patience(equations: Equations) -> int:
    """The number of steps that take about a third of a second to compute. See `ExplainsFailures`."""
    operations = len(subterms(equations.mass_matrix_and_forcing))
    return max(800_000 // (operations + 300), 2 * BLOCK_ROWS)


def kind_of(table: object, title: str = "") -> type[Typed]:
    """The class of systems that a [system] table defines. Calling it gives the system with the file's own values."""
    from .theory import theory_for  # the theory is large, and a built-in system need not wait for its import

    definition = Definition(table)
    equations = Equations(definition)
    title = " ".join(title.split())[:MAX_TITLE] or UNTITLED
    declared = sliders.declared_values(definition)
    extras, extra_terms = columns.extra_columns(equations)
    attributes = {
        "name": _short_name(definition, title),
        "pace": _read_pace(definition),
        "title": title,
        "equations": equations,
        "source": json.dumps([title, definition.table]),
        "declared": sliders.labelled_parameters(definition),
        "defaults": {name: one.value for name, one in declared.items()},
        "file_sizes": np.array([size or 1.0 for size in sizes.sizes_in_file(definition)]),
        "state_names": equations.layout.names,
        "columns": columns.main_columns(equations),
        "angle_columns": columns.angle_columns(equations),
        "extras": extras,
        "extra_terms": extra_terms,
        "patience": _patience(equations),
        "__reduce__": _pickled,
    }
    kind: type[Typed] = type("Typed", (Typed,), attributes)
    # The rest needs a system that can be evaluated and run.
    system = kind()
    warn_of_wrong_inertia(system)
    warn_of_changing_masses(system)
    warn_of_frequency_units(equations)
    kind.declared = sliders.with_slider_ranges(kind)
    kind.presets = _read_presets(kind)
    register(kind, theory_for(kind))
    return kind


def _pickled(system: Typed) -> tuple[Any, ...]:
    """The class was made at run time, so a pickle holds its definition, from which it is derived again."""
    return _unpickled, (system.source, dict(system.values))


def _unpickled(source: str, values: dict[str, float]) -> Typed:
    with collected():  # any warnings were given when the system was first made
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
