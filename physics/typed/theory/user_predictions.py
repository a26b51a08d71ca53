"""The blackboard's own formulas, from the `predictions` table, each with the measurement that tests it."""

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
from ..definition.system_table import formula_fields, told_as
from .signal_statistics import MEASURES

MAX_PREDICTIONS = 20
MAX_TEX = 1000  # characters that can be typeset
_OTHER_NAMES = {"max": "greatest", "maximum": "greatest", "min": "least", "minimum": "least", "average": "mean"}
_OF_TIME = {"period": TIME, "interval": TIME, "frequency": ANGLE / TIME}
_RELATIONS: dict[str, Callable[[float, float], bool]] = {
    "<": lt,
    ">": gt,
    "=": eq,
    "<=": le,
    ">=": ge,
    "≤": le,
    "≥": ge,
}
MAX_CONDITIONS = 8


class Condition(NamedTuple):
    """A comparison that must hold at the start, for a formula to apply."""

    text: str
    difference: Term  # the left side less the right
    relation: str

    def holds(self, difference: float) -> bool:
        return _RELATIONS[self.relation](difference, 0)


class Prediction(NamedTuple):
    formula: Formula
    term: Term  # at the start
    measure: str  # a key of MEASURES, or nothing
    of: Term | None
    conditions: list[Condition]


def _measured(scope: Scope, entry: Entry) -> tuple[str, Term, Dimension | None]:
    """From the likes of "period of theta"."""
    with entry.place():
        found = re.match(r"\s*([a-zA-Z]+)(?:\s+of\b)?(?=[\s(]\s*\S)", entry.text())
        if not found:
            raise ValueError(f'{shown(entry.value)} must be like "period of theta"; choose from: {", ".join(MEASURES)}')
        word = choose("measure", _OTHER_NAMES.get(found[1].lower(), found[1]), MEASURES)
    term, dimension = scope.read(entry._replace(value=" " * found.end() + entry.text()[found.end() :]))
    if term.depends_on(scope.accelerations) and word != "value":
        with entry.place():
            raise ValueError("of an acceleration only the value can be measured; measure a coordinate or a rate")
    start = scope.definition.starts.get(term.name)
    dimension = dimension or (start.dimension if start else None)
    return word, term, dimension * TIME if dimension and word == "integral" else _OF_TIME.get(word, dimension)


def _condition(scope: Scope, entry: Entry, local: dict[str, DimensionedTerm]) -> Condition:
    with entry.place():
        text = entry.text()
        relations = list(re.finditer("[<>]=?|[=≤≥]", text))
        if len(relations) != 1:
            raise ValueError(f'{shown(text)} must be one comparison, like "e < 1"; put several in a list')
    (start, end), relation = relations[0].span(), relations[0][0]
    left = scope.read(entry._replace(value=text[:start]), local=local)
    right = scope.read(entry._replace(value=" " * end + text[end:]), left.dimension, "the right side", local)
    return Condition(" ".join(text.split()), left.term - right.term, relation)


def _conditions(scope: Scope, entry: Entry | None, local: dict[str, DimensionedTerm]) -> list[Condition]:
    if entry is None:
        return []
    entries = [entry.under(k) for k in range(len(entry.value))] if isinstance(entry.value, list) else [entry]
    if len(entries) > MAX_CONDITIONS:
        with entry.place():
            raise ValueError(f"there are {len(entries)} comparisons, and the limit is {MAX_CONDITIONS}; use fewer")
    return [_condition(scope, one, local) for one in entries]


def _prediction(scope: Scope, name: str, entry: Entry, local: dict[str, DimensionedTerm]) -> Prediction:
    fields = formula_fields(entry, "measure", "when")
    word, of, wanted = _measured(scope, fields["measure"]) if "measure" in fields else ("", None, None)
    local[name] = value = scope.read(fields["formula"], wanted, f"the {word}", dict(local))
    text, dimension = tex(scope.tree(fields["formula"], local)), told_as(fields, wanted or value.dimension)
    if len(text) > MAX_TEX:
        with fields["formula"].place():
            raise ValueError("it is too long to typeset; name some of its parts under define")
    words = spelling.symbol(name) or name[0].upper() + name[1:].replace("_", " ")
    label = fields["label"].label() if "label" in fields else words
    formula = Formula(label, dimension.unit if dimension else "", text, pure=True)
    return Prediction(formula, value.term, word, of, _conditions(scope, fields.get("when"), local))


def read_predictions(scope: Scope, taken: Collection[str]) -> dict[str, Prediction]:
    """In them a coordinate is its start, as `theta0` is too, and an earlier prediction has its name."""
    starts = [spelling.rate_of(name, order) for name in scope.definition.starts for order in (0, 1)]
    local = {alias: scope.values[name] for name in starts for alias in (f"{name}0", f"{name}_0")}
    local = {alias: value for alias, value in local.items() if alias not in scope.values}
    found = {}
    for name, entry in scope.definition.entry("predictions").named("prediction", MAX_PREDICTIONS).items():
        if name in taken or name in scope.values:
            with entry.place():
                raise Mistake(f"the name {name} is in use already; choose another, such as my_{name}")
        found[name] = _prediction(scope, name, entry, local)
    return found
