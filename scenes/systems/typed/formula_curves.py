"""The formulas that a typed plot draws as curves: a resonance curve, a separatrix, a period against the amplitude."""

import numpy as np

from physics.model import Array
from physics.model.values import read_value
from physics.symbolic.entries import Entry
from physics.symbolic.text.spelling import canonical
from physics.translation import tr
from physics.typed import Typed
from physics.typed.interface import describe, evaluate_against, measured_against
from scenes.declare import Plot, Quantity
from scenes.declare.plots import FormulaCurve, ParameterRange
from scenes.declare.quantities import of_parameter
from scenes.systems.typed.colors import chosen_colors

FORMULA_COLORS = "yellow", "violet", "green", "orange"
RUNS = 21  # along the curve of a prediction that is only measured
_WITHOUT_RADIANS = {"rad": "", "rad/s": "s⁻¹", "rad/s²": "s⁻²"}  # SI units that are the same but for the radian


def parameter_axis(kind: type[Typed], entry: Entry) -> Quantity:
    """The x of a plot that has only formulas, which is a parameter and not a column."""
    with entry.place():
        return of_parameter(kind, kind.proper(entry.text()))


def _read_formula(kind: type[Typed], varied: str, entry: Entry, earlier: list[FormulaCurve]) -> FormulaCurve:
    """Read the name of a prediction, or else an expression. An expression has no name in the legend."""
    description = describe(kind)
    with entry.place():
        name = canonical(entry.text().strip()[:100])
    if prediction := description.predictions.get(name):
        expression, label, unit = prediction.expression, prediction.label, prediction.unit
    else:
        expression = description.read(entry)
        label, unit = "", expression.unit
    if earlier and not prediction:  # it is another branch of the curve before it
        color = earlier[-1].color
    else:
        color = FORMULA_COLORS[sum(1 for curve in earlier if curve.label) % len(FORMULA_COLORS)]
    color = chosen_colors(kind).get(name, color)

    def values(system: Typed, x: Array) -> Array:
        if not expression:
            runs = np.linspace(x[0], x[-1], RUNS)
            return np.interp(x, runs, measured_against(system, name, varied, runs))
        found = evaluate_against(system, expression, varied, x)
        return np.where(np.isfinite(found), found, np.nan)

    return FormulaCurve(label, unit, color, values, name if prediction and prediction.is_measured else "")


def _read_range(kind: type[Typed], x: Entry, over: Entry | None) -> ParameterRange:
    """The parameter that `x` names, over the range that the file gives, or else over that of its slider."""
    with x.place():
        name = kind.proper(x.text())
    parameter = kind.parameter(name)
    if not over:
        return ParameterRange(name, *parameter.slider)
    with over.place():
        low, high = (read_value("over", end.value, parameter) for end in over.items(2, "[0, 2]"))
        if not low < high:
            raise ValueError(tr("it must run from a lower value to a higher one"))
    return ParameterRange(name, low, high)


def with_formulas(kind: type[Typed], plot: Plot, x: Entry, entries: list[Entry], over: Entry | None) -> Plot:
    """The plot, with a curve for each of these entries. `x` and `over` are the plot's keys of those names."""
    varied = _read_range(kind, x, over)
    curves: list[FormulaCurve] = []
    for entry in entries:
        curves.append(_read_formula(kind, varied.name, entry, curves))
    unit = plot.ys[0].si_unit if plot.ys else curves[0].si_unit
    if len({_WITHOUT_RADIANS.get(one, one) for one in (unit, *(curve.si_unit for curve in curves))}) > 1:
        with entries[0].place():
            raise ValueError(tr("its formulas must all be in one unit, and in that of its first y; split it in two"))
    return plot._replace(formulas=tuple(curve._replace(si_unit=unit) for curve in curves), over=varied)
