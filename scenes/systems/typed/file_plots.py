"""Reads the `plots` table of a typed system's file."""

import re
from collections.abc import Mapping
from itertools import cycle

import numpy as np

from physics.model import Array, Rows
from physics.model.numerals import shown_unit
from physics.symbolic.entries import Entry, hyphenated
from physics.symbolic.text.spelling import canonical, pretty
from physics.translation import from_file, tr
from physics.typed import Typed
from physics.typed.interface import describe, evaluate
from scenes.declare import TIME, Plot, Quantity
from scenes.declare.defaults import COLORS
from scenes.declare.plots import COMPARING_PLOTS
from scenes.systems.typed.formula_curves import parameter_axis, with_formulas

MAX_PLOTS, MAX_CURVES = 20, 8
KEYS = "x", "y", "formula", "over", "title", "equal"


def _read_quantity(kind: type[Typed], columns: Mapping[str, Quantity], entry: Entry, color: str = "") -> Quantity:
    """Read the name of a column, which has its own colour, or else an expression, which gets `color`."""
    with entry.place():
        text = " ".join(entry.text().split())
    name = canonical(text[:100])
    if name == "t":
        return TIME
    if name in columns:
        return columns[name]
    expression = describe(kind).read(entry)
    unit, factor = shown_unit(expression.unit)

    def value(system: Typed, rows: Rows) -> Array:
        values = evaluate(system, [expression], rows)[0] * factor
        return np.where(np.isfinite(values), values, np.nan)

    label = re.sub(r"[^\W\d]\w*", lambda found: pretty(found[0]), text).replace("-", "−")
    return Quantity(label if len(label) < 32 else f"{label[:30]}…", "", unit, color, value)


def _one_or_several(entry: Entry) -> list[Entry]:
    entries = [entry.under(k) for k in range(len(entry.value))] if isinstance(entry.value, list) else [entry]
    with entry.place():
        if not 1 <= len(entries) <= MAX_CURVES:
            example = '{ x = "theta", y = ["kinetic", "potential"] }'
            raise ValueError(tr("it needs 1 to {most} curves, like {example}", most=MAX_CURVES, example=example))
    return entries


def _read_ys(kind: type[Typed], columns: Mapping[str, Quantity], entry: Entry) -> tuple[Quantity, ...]:
    """Read a plot's curves. One that has no colour, or the colour of an earlier one, gets a spare colour."""
    ys = [_read_quantity(kind, columns, one) for one in _one_or_several(entry)]
    with entry.place():
        if len({y.si_unit for y in ys}) > 2:
            raise ValueError(tr("its curves are in more than two units; split it in two"))
    colors = [y.color for y in ys]
    spare = cycle([color for color in COLORS if color not in colors] or COLORS)
    return tuple(
        y if y.color and y.color not in colors[:k] else y._replace(color=next(spare)) for k, y in enumerate(ys)
    )


def _read_plot(kind: type[Typed], columns: Mapping[str, Quantity], name: str, entry: Entry) -> Plot:
    with entry.place():
        if name in COMPARING_PLOTS:
            raise ValueError(tr("every system has a plot named {name}; give this one another name", name=name))
    fields = entry.fields(KEYS) if isinstance(entry.value, dict) else {"y": entry}
    x_entry, formulas = fields.get("x"), fields.get("formula")
    with entry.place():
        if (formulas and not x_entry) or ("over" in fields and not formulas):
            example = '{ x = "w", formula = "amplitude" }'
            raise ValueError(tr("a formula needs a constant or a start as x, like {example}", example=example))
    has_only_formulas = formulas and "y" not in fields
    ys = () if has_only_formulas else _read_ys(kind, columns, fields.get("y", Entry([], entry.keys)))
    if not x_entry:
        x = TIME
    elif has_only_formulas:
        x = parameter_axis(kind, x_entry)
    else:
        x = _read_quantity(kind, columns, x_entry, "text")
    title = fields["title"].label() if "title" in fields else from_file(name[0].upper() + name[1:].replace("-", " "))
    is_map = bool(ys) and all(quantity.si_unit == "m" for quantity in (x, *ys))
    plot = Plot(title, x, ys, equal=fields["equal"].flag() if "equal" in fields else is_map)
    if not (formulas and x_entry):
        return plot
    with x_entry.place():
        if ys and canonical(x_entry.text().strip()) not in kind.starts():
            raise ValueError(tr("beside a y, a formula needs a coordinate or a rate as x"))
    return with_formulas(kind, plot, x_entry, _one_or_several(formulas), fields.get("over"))


def read_plots(kind: type[Typed], columns: Mapping[str, Quantity]) -> dict[str, Plot]:
    """The plots that the file asks for, by their names. `columns` has a quantity for each of the system's columns."""
    table = describe(kind).entry("plots").table(tr("plot"), hyphenated, MAX_PLOTS)
    return {name: _read_plot(kind, columns, name, entry) for name, entry in table.items()}
