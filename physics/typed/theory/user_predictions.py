"""Reads a file's own `predictions`: the lecturer's formulas, each with the measurement that tests it."""

import re
from collections.abc import Callable, Collection
from operator import eq, ge, gt, le, lt
from typing import NamedTuple

from ...analysis.theory import Formula
from ...model.mistakes import Mistake
from ...model.names import choose, shown
from ...symbolic.algebra.terms import Term
from ...symbolic.entries import Entry
from ...symbolic.term_builder import DimensionedTerm
from ...symbolic.text import spelling
from ...symbolic.text.dimensions import ANGLE, TIME, Dimension
from ...symbolic.text.tex import tex
from ..definition.scope import Scope
from ..definition.system_table import formula_fields, with_stated_radians
from .term_statistics import MEASURES

MAX_PREDICTIONS = 20
MAX_CONDITIONS = 8
_MEASURE_SYNONYMS = {"max": "greatest", "maximum": "greatest", "min": "least", "minimum": "least", "average": "mean"}
# These measures have the same dimension whatever they are taken of.
_FIXED_DIMENSIONS = {"period": TIME, "interval": TIME, "frequency": ANGLE / TIME}
# What the result of each measure is called in a message.
_MEASURE_ROLES = {
    "period": "the period",
    "frequency": "the frequency",
    "interval": "the interval",
    "mean": "the mean",
    "integral": "the integral",
    "least": "the least",
    "greatest": "the greatest",
    "amplitude": "the amplitude",
    "value": "the value",
}
_RELATIONS: dict[str, Callable[[float, float], bool]] = {
    "<": lt,
    ">": gt,
    "=": eq,
    "<=": le,
    ">=": ge,
    "≤": le,
    "≥": ge,
}


class Condition(NamedTuple):
    """A comparison that must hold at the start, for a formula to apply."""

    text: str
    difference: Term  # the left side less the right
    relation: str

    def holds(self, difference: float) -> bool:
        """Whether the comparison is true, given the value of its `difference`."""
        return _RELATIONS[self.relation](difference, 0)


class UserPrediction(NamedTuple):
    """One line of [system.predictions]."""

    formula: Formula
    term: Term  # its value is that of this term at the start
    measure: str  # the key in MEASURES of the measurement that tests it, or "" if none does
    measured_term: Term | None
    conditions: list[Condition]


def _from_position(entry: Entry, start: int) -> Entry:
    """The entry with the start of its text blanked out, so that a mistake in the rest is marked in the right place."""
    return entry._replace(value=" " * start + entry.text()[start:])


def _read_measure(scope: Scope, entry: Entry) -> tuple[str, Term, Dimension | None]:
    """From a text such as "period of theta": the measure, the term that is measured, and the result's dimension."""
    with entry.place():
        found = re.match(r"\s*(?P<measure>[a-zA-Z]+)(?:\s+of\b)?(?=[\s(]\s*\S)", entry.text())
        if not found:
            raise ValueError(f'{shown(entry.value)} must be like "period of theta"; choose from: {", ".join(MEASURES)}')
        typed = found["measure"]
        measure = choose("measure", _MEASURE_SYNONYMS.get(typed.lower(), typed), MEASURES)
    term, dimension = scope.read(_from_position(entry, found.end()))
    if term.depends_on(scope.accelerations) and measure != "value":
        with entry.place():
            raise ValueError("of an acceleration only the value can be measured; measure a coordinate or a rate")
    if dimension is None and term.name in scope.definition.coordinates:  # without units it may still be an angle
        dimension = scope.definition.coordinates[term.name].dimension
    if dimension and measure == "integral":
        dimension *= TIME
    return measure, term, _FIXED_DIMENSIONS.get(measure, dimension)


def _read_condition(scope: Scope, entry: Entry, local: dict[str, DimensionedTerm]) -> Condition:
    with entry.place():
        text = entry.text()
        relations = list(re.finditer("[<>]=?|[=≤≥]", text))
        if len(relations) != 1:
            raise ValueError(f'{shown(text)} must be one comparison, like "e < 1"; put several in a list')
    (start, end), relation = relations[0].span(), relations[0][0]
    left = scope.read(entry._replace(value=text[:start]), local=local)
    right = scope.read(_from_position(entry, end), left.dimension, "the right side", local)
    return Condition(" ".join(text.split()), left.term - right.term, relation)


def _read_conditions(scope: Scope, entry: Entry | None, local: dict[str, DimensionedTerm]) -> list[Condition]:
    """Read a prediction's `when`, which is one comparison or a list of them."""
    if entry is None:
        return []
    entries = [entry.under(k) for k in range(len(entry.value))] if isinstance(entry.value, list) else [entry]
    if len(entries) > MAX_CONDITIONS:
        with entry.place():
            raise ValueError(f"there are {len(entries)} comparisons, and the limit is {MAX_CONDITIONS}; use fewer")
    return [_read_condition(scope, one, local) for one in entries]


def _read_prediction(scope: Scope, name: str, entry: Entry, local: dict[str, DimensionedTerm]) -> UserPrediction:
    """Read one prediction, and add it to the `local` names so that later ones can use it."""
    fields = formula_fields(entry, "measure", "when")
    measure, measured_term, wanted = "", None, None
    if "measure" in fields:
        measure, measured_term, wanted = _read_measure(scope, fields["measure"])
    predicted = scope.read(fields["formula"], wanted, _MEASURE_ROLES.get(measure, ""), local)
    local[name] = predicted
    text = tex(scope.parse(fields["formula"], local))
    dimension = with_stated_radians(wanted or predicted.dimension, fields)
    if len(text) > spelling.MAX_TEX_LENGTH:
        with fields["formula"].place():
            raise ValueError("it is too long to typeset; name some of its parts under define")
    default_label = spelling.symbol(name) or name[0].upper() + name[1:].replace("_", " ")
    label = fields["label"].label() if "label" in fields else default_label
    formula = Formula(label, dimension.unit if dimension else "", text, dimensionless=True)
    conditions = _read_conditions(scope, fields.get("when"), local)
    return UserPrediction(formula, predicted.term, measure, measured_term, conditions)


def read_predictions(scope: Scope, taken: Collection[str]) -> dict[str, UserPrediction]:
    """The file's predictions, none of which may have a name that is `taken`.

    In a prediction, `theta` and `theta0` both stand for the start of that coordinate. A prediction may use an earlier
    one by its name.
    """
    starts = [spelling.rate_of(name, order) for name in scope.definition.coordinates for order in (0, 1)]
    local = {alias: scope.meanings[name] for name in starts for alias in (f"{name}0", f"{name}_0")}
    local = {alias: value for alias, value in local.items() if alias not in scope.meanings}
    predictions = {}
    for name, entry in scope.definition.entry("predictions").named("prediction", MAX_PREDICTIONS).items():
        if name in taken or name in scope.meanings:
            with entry.place():
                raise Mistake(f"the name {name} is in use already; choose another, such as my_{name}")
        predictions[name] = _read_prediction(scope, name, entry, local)
    return predictions
