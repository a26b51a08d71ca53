"""Reads a typed system's events.

An event's condition is made of comparisons, and the solver follows the side of each just as it does that of a switch.
A periodic event has the one comparison t ≥ (count + 1) · period, which its own count makes false again.
"""

from functools import reduce
from operator import and_, or_
from typing import Any, NamedTuple

from ...model.names import unknown
from ...symbolic.algebra.terms import Term
from ...symbolic.entries import Entry
from ...symbolic.text.conditions import Combination, Inequality, split_condition
from ...symbolic.text.dimensions import TIME
from ...symbolic.text.spelling import canonical, pretty
from ...translation import from_file, tr, tr_context
from ..definition.names import count_name
from ..definition.scope import Scope
from ..definition.system_table import LIMITS
from .constraints import read_difference

KEYS = "when", "every", "set", "stop", "label"
MAX_COMPARISONS = 256  # in all the events


class Comparison(NamedTuple):
    margin: Term  # it is positive while the comparison is true
    is_strict: bool  # whether it is false when the margin is zero
    event: int  # the number of its event


class Condition(NamedTuple):
    """Comparisons, given by their numbers, and other conditions, joined by "and" or by "or"."""

    word: str
    parts: list["int | Condition"]

    def holds(self, truths: Any) -> Any:
        """`truths` has a row of flags for each comparison of the system."""
        values = (truths[part] if isinstance(part, int) else part.holds(truths) for part in self.parts)
        return reduce(and_ if self.word == "and" else or_, values)


class TypedEvent(NamedTuple):
    name: str
    label: str
    entry: Entry
    counter: Term  # the part of the state that counts it
    condition: Condition
    period: Term | None
    new_values: dict[Term, Term]  # keyed by the part of the state that each is for
    stops: bool


class Events:
    """The events of one kind of system, in the file's order, and the comparisons in all their conditions."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self.comparisons: list[Comparison] = []
        self.every: list[TypedEvent] = []
        for (name, entry), count in zip(scope.definition.events.items(), scope.counts, strict=True):
            self.every.append(self._read(name, entry, count))
            with entry.place():
                if len(self.comparisons) > MAX_COMPARISONS:
                    raise ValueError(
                        tr("the events have over {limit} comparisons in all; use fewer", limit=MAX_COMPARISONS)
                    )

    @property
    def with_jumps(self) -> list[TypedEvent]:
        """Those that change the state while the motion goes on."""
        return [event for event in self.every if event.new_values and not event.stops]

    def _compare(self, margin: Term, is_strict: bool) -> int:
        self.comparisons.append(Comparison(margin, is_strict, len(self.every)))
        return len(self.comparisons) - 1

    def _read_part(self, entry: Entry, part: Inequality | Combination) -> int | Condition:
        if isinstance(part, Combination):
            return Condition(part.word, [self._read_part(entry, inner) for inner in part.parts])
        left, right = sorted([part.greater, part.lesser])
        difference, _ = read_difference(self._scope, entry.part(*left), entry.part(*right))
        return self._compare(difference if left == part.greater else -difference, part.is_strict)

    def _read_condition(self, entry: Entry) -> Condition:
        with entry.place():
            if (name := canonical(entry.text().strip())) in self._scope.definition.event_names:
                raise ValueError(
                    tr(
                        '{name} is an event, and this must be an inequality; write "{counter} > 0"',
                        name=name,
                        counter=count_name(name),
                    )
                )
            whole = split_condition(entry.text())
        first = len(self.comparisons)
        condition = Condition("and", [self._read_part(entry, whole)])
        with entry.place():
            if not any(one.margin.depends_on(self._scope.changing) for one in self.comparisons[first:]):
                raise ValueError(
                    tr("nothing in it changes, so it can never become true; compare a coordinate, a rate or t")
                )
        return condition

    def _read_period(self, entry: Entry) -> Term:
        period = self._scope.read(entry, TIME, tr_context("the subject of a message", "the period")).term
        with entry.place():
            if period.depends_on(self._scope.changing):
                raise ValueError(tr("the period must be constant; for one that changes, use when with a variable"))
        return period

    def _read_new_values(self, entry: Entry) -> dict[Term, Term]:
        scope = self._scope
        settable = {term.name: term for term in (*scope.coordinates, *scope.rates, *scope.variables)}

        def proper(typed: str) -> str:
            name = canonical(typed)
            if name in scope.definition.constants:
                raise ValueError(
                    tr("{name} is a constant; to let an event change it, move it to [system.variables]", name=name)
                )
            if name not in settable:
                raise unknown(tr_context("a kind of entry", "coordinate, rate or variable"), name, settable)
            return name

        entries = scope.definition.indexing.table(entry, "value", LIMITS["force"], proper)
        return {
            settable[name]: scope.read(
                value,
                scope.meanings[name].dimension,
                tr_context("the subject of a message", "the new {name}", name=name),
            ).term
            for name, value in entries.items()
        }

    def _read(self, name: str, entry: Entry, count: Term) -> TypedEvent:
        fields = entry.fields(KEYS) if isinstance(entry.value, dict) else {"when": entry}
        with entry.place():
            if ("when" in fields) == ("every" in fields):
                raise ValueError(tr('it needs just one of when and every, like when = "z < 0" or every = "T"'))
        if "when" in fields:
            period, condition = None, self._read_condition(fields["when"])
        else:
            period = self._read_period(fields["every"])
            condition = Condition("and", [self._compare(self._scope.t - (count + 1) * period, is_strict=False)])
        new_values = self._read_new_values(fields["set"]) if "set" in fields else {}
        label = fields["label"].label() if "label" in fields else from_file(pretty(name).replace("_", " "))
        stops = "stop" in fields and fields["stop"].flag()
        return TypedEvent(name, label, entry, count, condition, period, new_values, stops)
