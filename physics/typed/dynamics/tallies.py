"""The parts of a typed system's state that count its events, and that keep track of its contacts."""

from functools import lru_cache

from ...model.capabilities import EventCount, Records
from ...symbolic.algebra.terms import Term
from ...translation import tr
from ..definition.names import count_name
from ..equations import Equations

_CONTACT_EVENTS = {
    # Translators: This and the next three name an event at a contact such as "floor". Here it begins to touch.
    "closes": tr("{contact} closes"),
    "opens": tr("{contact} opens"),
    "sticks": tr("{contact} sticks"),
    "slips": tr("{contact} slips"),
}


def _fixed_by(equations: Equations, conditions: list[Term]) -> str:
    """The only thing that changes in these conditions, if that is a coordinate or a rate; or else ""."""
    scope = equations.scope
    changing = [part for part in equations.inputs if any(term.depends_on([part]) for term in conditions)]
    return changing[0].name if len(changing) == 1 and changing[0] in (*scope.coordinates, *scope.rates) else ""


@lru_cache(maxsize=16)
def event_counts(equations: Equations) -> dict[str, EventCount]:
    """The file's own events, and then those of each contact."""
    counts, events = {}, equations.events
    for number, event in enumerate(events.every):
        margins = [one.margin for one in events.comparisons if one.event == number]
        counts[event.name] = EventCount(event.label, event.counter.name, _fixed_by(equations, margins))
    for contact in equations.contacts.every:
        slips = [equations.contacts.rows[row].velocity for row in contact.slip_rows]
        for verb, name in contact.table.events.items():
            conditions = [contact.gap] if contact.gap and verb in ("closes", "opens") else slips
            label = _CONTACT_EVENTS[verb].format(contact=contact.label)
            counts[name] = EventCount(label, count_name(name), _fixed_by(equations, conditions))
    return counts


def records(equations: Equations) -> Records:
    """A lead along a line is only a sign, but one on a surface turns with the slip."""
    scope = equations.scope
    continuous = [part.name for part in scope.bounce_sizes]
    continuous += [part.name for lead in scope.leads if len(lead) > 1 for part in lead]
    continuous += [f"{contact.name}_impulse" for contact in equations.contacts.every if contact.gap]
    attitudes = [part for quaternion in scope.quaternions.values() for part in quaternion]
    others = [part.name for part in scope.auxiliary if part not in (*attitudes, *scope.variables)]
    return Records([name for name in others if name not in continuous], continuous)
