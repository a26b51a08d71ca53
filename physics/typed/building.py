"""Builds the class of a typed system from its [system] table.

Such a class is called a kind. It holds the equations, which are derived once, and each of its instances holds one set
of values. So moving a slider makes a new instance, and derives nothing. The exception is a size, such as the
length N of a chain: each of its values has a kind of its own, which is derived when it is first needed.
"""

import json
import re
from collections.abc import Mapping
from functools import lru_cache
from importlib import import_module
from typing import Any

import numpy as np

from ..analysis.theory import register
from ..model import Array
from ..model.doubts import collected
from ..model.names import listed
from ..model.parameters import SMALLEST, Parameter
from ..model.values import read_value
from ..solver.block import BLOCK_ROWS
from ..symbolic.algebra.terms import subterms
from ..symbolic.entries import hyphenated
from ..translation import from_file, tr
from . import columns, sliders
from .definition.system_table import Definition
from .dynamics.scaling.sizes import sizes_in
from .dynamics.system import Typed
from .equations import Equations, derive
from .equations.programs import Programs
from .frequency_warnings import warn_of_frequency_units
from .mass_warnings import warn_of_changing_masses, warn_of_wrong_inertia
from .weight_warnings import warn_of_doubled_weights, warn_of_missing_weights

UNTITLED = tr("Typed system")
MAX_PRESETS = 30
MAX_TITLE = 100  # characters


def _read_presets(kind: type[Typed]) -> dict[str, dict[str, Any]]:
    """The file's presets, each of which must be able to start. If none has the file's own values, one is added."""
    table = kind.equations.definition.entry("presets").table("preset", lambda key: hyphenated(key).lower(), MAX_PRESETS)
    presets: dict[str, dict[str, Any]] = {}
    for name, entry in table.items():
        presets[name] = {}
        with entry.place():
            sized = kind.kind_for(entry.value) if isinstance(entry.value, dict) else kind
        for key, value in entry.table("parameter", sized.proper, len(sized.declared)).items():
            with value.place():
                presets[name][key] = read_value(key, value.value, sized.declared[key])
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
        return float(read_value("pace", definition.table["pace"], Parameter(tr("Pace"), "s", low=SMALLEST)))


def _short_name(definition: Definition, title: str) -> str:
    """The system's name in messages and file names, such as kapitzas-pendulum."""
    name = definition.entry("name").short_text() if "name" in definition.table else title
    without_apostrophes = re.sub("['’]", "", name.lower())
    return re.sub(r"[\W_]+", "-", without_apostrophes).strip("-")[:40] or "system"


def _patience(equations: Equations) -> int:
    """The number of steps that take about a third of a second to compute. See `ExplainsFailures`."""
    operations = len(subterms(equations.dynamic_terms))
    return max(800_000 // (operations + 300), 2 * BLOCK_ROWS)


def _sizes_of(definition: Definition, values: Mapping[str, float]) -> Array:
    sizes = sizes_in(definition, values)
    return np.where(sizes > 0, sizes, 1.0)


def _kind_for(kind: type[Typed], values: Mapping[str, Any]) -> type[Typed]:
    """The kind that has the sizes among these values. See `Parametrised.kind_for`."""
    own = kind.equations.definition.indexing.sizes
    sizes = dict(own)
    for typed, value in values.items() if own else ():
        if name := kind.spelling(typed, own):
            sizes[name] = int(read_value(name, value, kind.declared[name]))
    return kind if sizes == own else _resized(kind.file_kind, tuple(sizes.items()))


@lru_cache(maxsize=16)
def _resized(file_kind: type[Typed], sizes: tuple[tuple[str, int], ...]) -> type[Typed]:
    definition = file_kind.equations.definition
    if dict(sizes) == definition.indexing.sizes:
        return file_kind
    with collected():  # any warnings were given for the file's own sizes
        try:
            return _new_kind(Definition(definition.table, dict(sizes)), file_kind.title, file_kind)
        except ValueError as error:  # it is not the file's text that is wrong, so the error has no place in it
            values = listed([f"{name} = {size}" for name, size in sizes])
            # Translators: {values} is like "N = 3", and {error} is a whole message, which could follow a colon.
            raise ValueError(tr("with {values}, {error}", values=values, error=error)) from None


def kind_of(table: object, title: str = "") -> type[Typed]:
    """The class of systems that a [system] table defines. Calling it gives the system with the file's own values."""
    return _new_kind(Definition(table), from_file(" ".join(title.split())[:MAX_TITLE]) or UNTITLED)


def _new_kind(definition: Definition, title: str, file_kind: type[Typed] | None = None) -> type[Typed]:
    from .theory import theory_for  # the theory is large, and a built-in system need not wait for its import

    equations = derive(definition)
    values, main_columns = sliders.first_values(definition), columns.main_columns(equations)
    extras, extra_terms = columns.extra_columns(equations)
    attributes = {
        "name": _short_name(definition, title),
        "pace": _read_pace(definition),
        "title": title,
        "equations": equations,
        "source": json.dumps([title, definition.table]),
        "programs": Programs(equations),
        "declared": sliders.labelled_parameters(definition, main_columns),
        "defaults": values,
        "file_sizes": _sizes_of(definition, values),
        "state_names": equations.layout.names,
        "columns": main_columns,
        "angle_columns": columns.angle_columns(equations),
        "extras": extras,
        "extra_terms": extra_terms,
        "patience": _patience(equations),
        "__reduce__": _pickled,
        "kind_for": classmethod(_kind_for),
        "symbolic": _symbolic,
    }
    kind: type[Typed] = type("Typed", (Typed,), attributes)
    # The rest needs a system that can be evaluated and run.
    kind.file_kind = file_kind or kind
    system = kind()
    kind.defaults, kind.file_sizes = dict(system.values), _sizes_of(definition, system.values)
    kind.as_typed = system = kind.restored(system.values)  # the first one has judged its start by the guesses' sizes
    warn_of_doubled_weights(system)
    warn_of_missing_weights(system)
    warn_of_wrong_inertia(system)
    warn_of_changing_masses(system)
    warn_of_frequency_units(equations)
    kind.declared = sliders.with_slider_ranges(kind)
    if file_kind:  # the sliders that both have keep their ranges, so that moving N does not move the others
        kind.declared |= {
            name: one for name, one in file_kind.declared.items() if name in kind.declared and not one.start
        }
        kind.presets = {
            name: file_kind.equations.definition.indexing.sizes | own for name, own in file_kind.presets.items()
        }
    else:
        kind.presets = _read_presets(kind)
    register(kind, theory_for(kind))
    return kind


def _symbolic(system: Typed) -> Any:
    """The system's `coordinates`, `lagrangian`, `equations` and `constraints` as SymPy's expressions.

    They follow the conventions of SymPy's `LagrangesMethod`. Call `help` on the result to see all that it holds.
    """
    # A published page has no SymPy, and would pack every module that an import statement reaches.
    return import_module(".derivation.export", __package__).exported(system)


def _pickled(system: Typed) -> tuple[Any, ...]:
    """The class was made at run time, so a pickle holds its definition, from which it is derived again."""
    return _unpickled, (system.source, dict(system.values))


def _unpickled(source: str, values: dict[str, float]) -> Typed:
    with collected():  # any warnings were given when the system was first made
        return _kind_from_source(source).kind_for(values).restored(values)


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
    system = kind_of(keys, str(title))()
    system.review_start()
    return system
