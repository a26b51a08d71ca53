"""Checks the keys of a line in `contacts`, and names what each contact brings with it."""

import re
from typing import NamedTuple

from ...model.mistakes import Mistake
from ...symbolic.entries import Entry
from ...translation import tr
from .names import count_name

KEYS = "gap", "normal", "restitution", "slip", "friction", "static", "at", "label"
_OTHER_WORDS = {"mu": "friction", "kinetic": "friction", "e": "restitution"}
# The first key of each pair means nothing without the second, of which there is an example.
_NEEDS = {
    ("restitution", "gap"): '"z - R"',
    ("normal", "slip"): '"x_dot"',
    ("friction", "slip"): '"x_dot"',
    ("static", "friction"): "0.3",
    ("slip", "friction"): "0.3",
}


class ContactTable(NamedTuple):
    """One contact as it was typed. It has either a `gap` or a `normal`."""

    name: str
    entry: Entry
    fields: dict[str, Entry]
    slips: list[Entry]  # none, one, or two for a surface

    @property
    def has_gap(self) -> bool:
        return "gap" in self.fields

    def _numbered(self, word: str) -> list[str]:
        return [f"{self.name}_{word}{number}" for number in ((), ("",), "12")[len(self.slips)]]

    @property
    def friction_names(self) -> list[str]:
        return self._numbered("friction")

    @property
    def slip_names(self) -> list[str]:
        return self._numbered("slip")

    @property
    def events(self) -> dict[str, str]:
        """The name of each event that it brings, keyed by its verb."""
        verbs = ("closes", "opens") * self.has_gap + ("sticks", "slips") * bool(self.slips)
        return {verb: f"{self.name}_{verb}" for verb in verbs}

    @property
    def tally_names(self) -> list[str]:
        """Its columns that are parts of the state, and say what has happened so far."""
        of_impacts = [f"{self.name}_impacts", f"{self.name}_impulse"] * self.has_gap
        return [*of_impacts, *map(count_name, self.events.values())]

    @property
    def result_names(self) -> list[str]:
        """Its columns that come from the equations."""
        return [*[f"{self.name}_gap"] * self.has_gap, f"{self.name}_normal", *self.friction_names, *self.slip_names]

    @property
    def column_names(self) -> list[str]:
        return [*self.result_names, f"{self.name}_state", *self.tally_names]


def read_contact_table(name: str, entry: Entry) -> ContactTable:
    """A line that is only an expression is a gap."""
    fields = entry.fields(KEYS, _OTHER_WORDS) if isinstance(entry.value, dict) else {"gap": entry}
    with entry.place():
        if ("gap" in fields) == ("normal" in fields):
            raise ValueError(tr('it needs just one of gap and normal, like gap = "z - R" or normal = "m g"'))
    if "gap" in fields:
        with fields["gap"].place():
            if relation := re.search("[<>≤≥]=?|=", fields["gap"].text()):
                message = tr('a gap is just the expression that may not go below zero, so write "z - R" for z > R')
                raise Mistake(message, relation.span())
    for (key, needed), example in _NEEDS.items():
        if key in fields and needed not in fields:
            with fields[key].place():
                raise ValueError(
                    tr(
                        "{key} has no effect without {needed}; add that, like {needed} = {example}",
                        key=key,
                        needed=needed,
                        example=example,
                    )
                )
    slips = [fields["slip"]] if "slip" in fields else []
    if slips and isinstance(slips[0].value, list):
        slips = slips[0].items(1 if len(slips[0].value) == 1 else 2, '["x_dot", "y_dot"]')
    return ContactTable(name, entry, fields, slips)
