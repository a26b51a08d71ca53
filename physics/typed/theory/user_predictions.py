"""Reads a file's own `predictions`: the lecturer's formulas, each with the measurement that tests it."""

import re
from collections.abc import Callable, Collection, Mapping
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
from ...translation import from_file, tr, tr_context
from ..definition.names import TOTAL_NAMES
from ..definition.scope import Scope
from ..definition.system_table import formula_fields, with_stated_radians
from ..tex_words import as_tex_text
from .event_measures import Occasion, running_totals, split_at_event
from .term_statistics import MEASURES

MAX_PREDICTIONS = 20
MAX_CONDITIONS = 8
_MEASURE_SYNONYMS = {"max": "greatest", "maximum": "greatest", "min": "least", "minimum": "least", "average": "mean"}
# These measures have the same dimension whatever they are taken of.
_FIXED_DIMENSIONS = {"period": TIME, "interval": TIME, "frequency": ANGLE / TIME}
# What the result of each measure is called in a message.
_MEASURE_ROLES = {
    "period": tr_context("the subject of a message", "the period"),
    "frequency": tr_context("the subject of a message", "the frequency"),
    "interval": tr_context("the subject of a message", "the interval"),
    "mean": tr_context("the subject of a message", "the mean"),
    "integral": tr_context("the subject of a message", "the integral"),
    "least": tr_context("the subject of a message", "the least"),
    "greatest": tr_context("the subject of a message", "the greatest"),
    "amplitude": tr_context("the subject of a message", "the amplitude"),
    "value": tr_context("the subject of a message", "the value"),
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
    term: Term | None  # its value is that of this term at the start; with none, it is only measured
    measure: str  # the key in MEASURES of the measurement that tests it, or "" if none does
    measured_term: Term | None
    conditions: list[Condition]
    occasion: Occasion | None = None  # the event at which the term is measured, if it is measured at one


def _read_measured(scope: Scope, entry: Entry, local: Mapping[str, DimensionedTerm] = {}) -> DimensionedTerm:
    term, dimension = scope.read(entry, local=local)
    if dimension is None and term.name in scope.definition.coordinates:  # without units it may still be an angle
        dimension = scope.definition.coordinates[term.name].dimension
    if dimension is None and term is scope.t:  # and the time is always shown in s
        dimension = TIME
    return DimensionedTerm(term, dimension)


def _tex_at_event(scope: Scope, expression: Entry, occasion: Occasion) -> str:
    number = f" {occasion.number}" if occasion.number > 1 else ""
    tree = scope.definition.parse(expression, running_totals(scope))
    event = from_file(occasion.event.replace("_", " ")) + number
    # Translators: These follow a formula, as in "x after bounce 2" and "x at lands". The event's name is the user's.
    when = tr("after {event}", event=event) if occasion.is_after else tr("at {event}", event=event)
    return tex(tree) + " " + as_tex_text(" " + when)


def _read_measure(scope: Scope, entry: Entry) -> tuple[str, Term, Dimension | None]:
    """From a text such as "period of theta": the measure, the term that is measured, and the result's dimension."""
    with entry.place():
        found = re.match(r"\s*(?P<measure>[a-zA-Z]+)(?:\s+of\b)?(?=[\s(]\s*\S)", entry.text())
        if not found:
            raise ValueError(
                tr(
                    '{value} must be like "period of theta"; choose from: {choices}',
                    value=shown(entry.value),
                    choices=", ".join(MEASURES),
                )
            )
        typed = found["measure"]
        measure = choose(
            tr_context("a kind of entry", "measure"), _MEASURE_SYNONYMS.get(typed.lower(), typed), MEASURES
        )
    term, dimension = _read_measured(scope, entry.part(found.end()))
    if term.depends_on(scope.unknowns) and measure != "value":
        with entry.place():
            raise ValueError(
                tr(
                    "of an acceleration or a constraint's force, only the value can be measured; measure a coordinate "
                    "or a rate"
                )
            )
    if dimension and measure == "integral":
        dimension *= TIME
    return measure, term, _FIXED_DIMENSIONS.get(measure, dimension)


def read_condition(scope: Scope, entry: Entry, local: dict[str, DimensionedTerm]) -> Condition:
    """Read one comparison, which may use the `local` names too."""
    with entry.place():
        text = entry.text()
        relations = list(re.finditer("[<>]=?|[=≤≥]", text))
        if len(relations) != 1:
            raise ValueError(
                tr('{value} must be one comparison, like "e < 1"; put several in a list', value=shown(text))
            )
    (start, end), relation = relations[0].span(), relations[0][0]
    left = scope.read(entry._replace(value=text[:start]), local=local)
    right = scope.read(entry.part(end), left.dimension, tr_context("the subject of a message", "the right side"), local)
    return Condition(" ".join(text.split()), left.term - right.term, relation)


def _read_conditions(scope: Scope, entry: Entry | None, local: dict[str, DimensionedTerm]) -> list[Condition]:
    """Read a prediction's `when`, which is one comparison or a list of them."""
    if entry is None:
        return []
    entries = [entry.under(k) for k in range(len(entry.value))] if isinstance(entry.value, list) else [entry]
    if len(entries) > MAX_CONDITIONS:
        with entry.place():
            raise ValueError(
                tr(
                    "there are {count} comparisons, and the limit is {limit}; use fewer",
                    count=len(entries),
                    limit=MAX_CONDITIONS,
                )
            )
    return [read_condition(scope, one, local) for one in entries]


def _read_prediction(scope: Scope, name: str, entry: Entry, local: dict[str, DimensionedTerm]) -> UserPrediction:
    """Read one prediction, and add it to the `local` names so that later ones can use it."""
    given = entry.fields(["formula", "label", "angular", "measure", "when"]) if isinstance(entry.value, dict) else {}
    at_event = split_at_event(scope, given["measure"]) if "measure" in given else None
    fields = given if at_event else formula_fields(entry, "angular", "measure", "when")
    measure, measured_term, wanted, occasion = "", None, None, None
    if at_event:
        measure, (expression, occasion) = "value", at_event
        measured_term, wanted = _read_measured(scope, expression, running_totals(scope))
    elif "measure" in fields:
        measure, measured_term, wanted = _read_measure(scope, fields["measure"])
    if "formula" in fields:
        local[name] = scope.read(fields["formula"], wanted, _MEASURE_ROLES.get(measure, ""), local)
        (term, dimension), text = local[name], tex(scope.definition.parse(fields["formula"], local))
    else:
        assert at_event
        term, dimension, text = None, None, _tex_at_event(scope, *at_event)
    dimension = with_stated_radians(wanted or dimension, fields)
    if len(text) > spelling.MAX_TEX_LENGTH:
        with fields.get("formula", entry).place():
            raise ValueError(tr("it is too long to typeset; name some of its parts under define"))
    in_words = name[0].upper() + name[1:].replace("_", " ")
    default_label = name if spelling.has_subscript_word(name) else spelling.symbol(name) or in_words
    label = fields["label"].label() if "label" in fields else default_label
    formula = Formula(label, dimension.unit if dimension else "", text, dimensionless=True, is_at_event=bool(at_event))
    conditions = _read_conditions(scope, fields.get("when"), local)
    return UserPrediction(formula, term, measure, measured_term, conditions, occasion)


def read_predictions(scope: Scope, taken: Collection[str]) -> dict[str, UserPrediction]:
    """The file's predictions, none of which may have a name that is `taken`.

    In a prediction, `theta` and `theta0` both stand for the start of that coordinate. A prediction may use an earlier
    one by its name.
    """
    starts = [*scope.definition.starts, *map(spelling.rate_of, scope.definition.coordinates)]
    local = {alias: scope.meanings[name] for name in starts for alias in (f"{name}0", f"{name}_0")}
    local = {alias: value for alias, value in local.items() if alias not in scope.meanings}
    predictions = {}
    for name, entry in scope.definition.entry("predictions").named("prediction", MAX_PREDICTIONS).items():
        if name in taken or (name in scope.meanings and name not in TOTAL_NAMES):
            with entry.place():
                raise Mistake(tr("the name {name} is in use already; choose another, such as my_{name}", name=name))
        predictions[name] = _read_prediction(scope, name, entry, local)
    return predictions
