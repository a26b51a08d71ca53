"""The formulas that a typed plot draws as curves: a resonance curve, a separatrix, a period against the amplitude."""

import numpy as np

from physics.model import Array
from physics.model.units import read_value
from physics.symbolic.algebra.terms import Term
from physics.symbolic.entries import Entry
from physics.symbolic.text.spelling import canonical
from physics.typed import Typed
from scenes.declare import Plot, Quantity
from scenes.declare.plots import Law

_WITHOUT_RADIANS = {"rad": "", "rad/s": "s⁻¹", "rad/s²": "s⁻²"}
COLORS = "yellow", "violet", "green", "orange"


def across(kind: type[Typed], entry: Entry) -> Quantity:
    """The parameter against which only formulas are drawn."""
    with entry.place():
        name = kind.proper(entry.text())
    unit, factor = kind.declared[name].shown_in
    return Quantity(kind.declared[name].label, "", unit, "text", lambda _, rows: rows[name] * factor)


def _law(kind: type[Typed], varied: str, entry: Entry, color: str) -> Law:
    """From a prediction's name, or else an expression, which has no name in the legend."""
    with entry.place():
        name = canonical(entry.text().strip()[:100])
    if prediction := kind.own_predictions.get(name):
        term, label, unit = prediction.term, prediction.formula.label, prediction.formula.unit
    else:
        term, dimension = kind.equations.scope.read(entry)
        label, unit = "", dimension.unit if dimension else ""

    def values(system: Typed, x: Array, term: Term = term) -> Array:
        many = system.with_arrays({varied: x})
        q, rates = np.split(np.array([many.values[name] + 0 * x for name in kind.state_names[:-2]]), 2)
        found = many.at([term], 0 * x, q, rates)[0]
        return np.where(np.isfinite(found), found, np.nan)

    return Law(
        Quantity(label, "", unit, color, lambda _, rows: None), values, name * bool(prediction and prediction.measure)
    )


def with_laws(kind: type[Typed], plot: Plot, x: Entry, entries: list[Entry], over: Entry | None) -> Plot:
    with x.place():
        parameter = kind.declared[name := kind.proper(x.text())]
    ends = parameter.slider
    if over:
        with over.place():
            low, high = (read_value("over", end.value, parameter) for end in over.items(2, "[0, 2]"))
            if not low < high:
                raise ValueError("it must run from a lower value to a higher one")
        ends = low, high
    laws: list[Law] = []
    for entry in entries:
        named = sum(bool(law.quantity.label) for law in laws)
        law = _law(kind, name, entry, COLORS[named % len(COLORS)])
        # One with no name goes with the one before it, as its other branch.
        laws.append(law if law.quantity.label or not laws else _law(kind, name, entry, laws[-1].quantity.color))
    unit = plot.ys[0].unit.replace("°", "rad") if plot.ys else laws[0].quantity.unit
    units = [unit, *(law.quantity.unit for law in laws)]
    if len({_WITHOUT_RADIANS.get(one, one) for one in units}) > 1:
        with entries[0].place():
            raise ValueError("its formulas must all be in one unit, and in that of its first y; split it in two")
    laws = [law._replace(quantity=law.quantity._replace(unit=unit)) for law in laws]
    return plot._replace(laws=tuple(laws), over=(name, *ends))
