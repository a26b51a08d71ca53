"""A sweep as a figure: the formula as a curve, the simulations as dots, and the percentage between them below."""

import re
from typing import Any

import numpy as np

from physics.analysis.theory import NO_FORMULA, formulas, predictions
from physics.model import Array
from physics.translation import joined, tr
from scenes.declare.text.wording import in_sentence
from scenes.files.figures import sheet
from scenes.files.figures.sheet import INK, Style
from scenes.files.sweep import Sweep, formula_rows

Table = list[dict[str, Any]]


def _column(rows: Table, name: str) -> Array:
    return np.array([row.get(name) for row in rows], dtype=float)


def _without_poles(curve: Array, at_points: Array) -> Array:
    """The curve with a gap wherever it strays far from its values at the swept points, as it does at a pole."""
    known = at_points[np.isfinite(at_points)]
    if not known.size:
        return curve
    slack = np.ptp(known) or abs(known[0])
    return np.where((known.min() - slack <= curve) & (curve <= known.max() + slack), curve, np.nan)


def _note(sweep: Sweep) -> str:
    """A sentence for the caption, if other parameters follow the one that is varied."""
    following = [name for name in sheet.differing(sweep.systems) if name != sweep.name]
    labels = joined(", ", (in_sentence(sweep.systems[0].parameter(name).label) for name in following))
    return tr("These follow the parameter that is varied: {parameters}.", parameters=labels) if following else ""


def draw_sweep(figure: Any, sweep: Sweep, quantity: str, rows: Table, style: Style) -> None:
    """Fill a blank figure. `quantity` is the name of the formula, and `rows` is the table of the sweep."""
    system = sweep.systems[0]
    has_formula = all(predictions(one)[quantity] is not NO_FORMULA for one in sweep.systems)
    fine = formula_rows(sweep) if has_formula else rows  # with no formula, the curve simply joins the dots
    parameter, formula = system.parameter(sweep.name), formulas(system)[quantity]
    (x_unit, x_factor), (unit, factor) = style.unit(parameter.unit), style.unit(formula.unit)
    x, fine_x = (_column(table, sweep.name) * x_factor for table in (rows, fine))
    simulated, percent = (_column(rows, f"{quantity}_{suffix}") for suffix in ("measured", "percent"))
    body = sheet.frame(figure, formula.label, sweep.systems, style, _note(sweep))
    ratios = [2, 1] if np.isfinite(percent).any() else [1]
    stack = body.subplots(len(ratios), sharex=True, height_ratios=ratios, squeeze=False)[:, 0]
    branches = [name for name in rows[0] if re.fullmatch(rf"{quantity}(_\d+)?", name)]  # one for each of its values
    for k, name in enumerate(branches):
        curve = _without_poles(_column(fine, name), _column(rows, name)) * factor
        label = sheet.literal(tr("Formula")) if has_formula and not k else None
        stack[0].plot(fine_x, curve, color=INK["sky"], label=label)
    if np.isfinite(simulated).any():
        label = sheet.literal(tr("Simulated"))
        stack[0].plot(x, simulated * factor, "o", color=INK["text"], markerfacecolor="white", label=label)
    stack[0].legend(frameon=False)
    stack[0].set_ylabel(sheet.axis_label(sheet.literal(formula.label), unit, two_lines=True))
    for lower in stack[1:]:
        lower.plot(x, percent, "o", color=INK["text"], markersize=3)
        lower.set_ylabel(sheet.axis_label(sheet.literal(tr("Difference")), "%", two_lines=True))
    stack[-1].set_xlabel(sheet.axis_label(sheet.literal(parameter.label), x_unit))
    for axes in stack:
        sheet.add_grid(axes)
