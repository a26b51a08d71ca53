"""`predict`, and the table in which a notebook shows its result."""

from collections.abc import Mapping
from typing import Any

from ..model import System
from ..model.numerals import shown_unit, spaced
from ..model.tables import (
    VALUE_HEADINGS,
    Heading,
    code,
    document,
    folded,
    joined,
    math,
    number,
    stacked,
    table,
    unbroken,
)
from .theory import NO_FORMULA, Formula, answers, applicable, formulas, plain_predictions, predictions

HEADINGS = (*map(Heading, ("Prediction", "Formula", "Key")), *VALUE_HEADINGS)


class Predictions(dict[str, Any]):
    """A dict that a notebook shows as a table. A copy or a pickle of it is a plain dict."""

    _system: System | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)

    def _repr_markdown_(self) -> str | None:
        """Once it has been changed it is no longer the theory's, and is shown as any other dict."""
        if self._system is None or self != plain_predictions(self._system):
            return None
        return _prediction_table(self._system, self)


def predict(system: System) -> dict[str, Any]:
    """The theory's predictions by name, in SI units, with None where one does not apply.

    A measurement at an event is there too, as NAME_measured. If it has no formula, it is also the value of NAME.
    """
    predicted = Predictions(plain_predictions(system))
    predicted._system = system
    return predicted


def _value_cells(formula: Formula, value: Any) -> list[str]:
    """The value in SI, its unit, and for an angle the same in degrees."""
    if isinstance(value, bool):
        return ["yes" if value else "no", "", ""]
    if isinstance(value, str):
        return [value, "", ""]
    values = value if isinstance(value, list) else [value]
    if not values:
        return [formula.if_empty, "", ""]
    if isinstance(values[0], str):
        return [stacked([code(name) for name in values]), "", ""]
    items = formula.items or [("", formula.unit)] * len(values)
    has_one_unit = len({unit for _, unit in items}) == 1
    in_si, converted = [], []
    for (name, unit), one in zip(items, values, strict=True):
        start, other = f"{name} = " if name else "", shown_unit(unit)
        in_si.append(unbroken(start + number(one) + ("" if has_one_unit else spaced(unit))))
        converted.append(number(one * other.factor) + spaced(other.name) if one and other.factor != 1 else "")
    common_unit = items[0][1] if has_one_unit else ""
    return [
        stacked(in_si),
        unbroken(common_unit),
        stacked([one or "\xa0" for one in converted]) if any(converted) else "",
    ]


def _prediction_table(system: System, values: Mapping[str, Any]) -> str:
    """The cards of the Theory tab, each followed by its measurement at an event, and then the keys of the rest."""
    rows, shown = {}, applicable(system)
    others = []
    for name, formula in formulas(system).items():
        if values[name] is not None and name in shown and formula.has_card:
            rows[name] = [formula.label, math(formula.text), code(name), *_value_cells(formula, values[name])]
        elif values[name] is not None:
            others.append(name)
        key = f"{name}_measured"
        if name in answers(system) and values[key] is not None and predictions(system)[name] is not NO_FORMULA:
            rows[key] = [f"{formula.label}, as measured", "", code(key), *_value_cells(formula, values[key])]
    names = [row[0] for row in folded({name: [code(name)] for name in others})]
    return document(
        f"{system.display_title()}: predictions",
        table(HEADINGS, folded(rows)) or "No prediction applies to this motion.",
        joined(["Other keys that have a value:", joined(names)], " ") if others else "",
    )
