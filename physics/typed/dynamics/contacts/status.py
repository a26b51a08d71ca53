"""The parts of a typed system's state that say what each contact is doing. Only a bounce's size changes between events.

A contact's *state* is open, sliding or stuck. A closed contact without friction counts as sliding.

Its *bounce flag* is set while its bounces are tiny. If it is open, the *bounce size* is then the gap, integrated from
the last impact, which resolves bounces that are far lower than the rounding of the coordinates. A nearly elastic
contact would need millions of those, so it is closed instead, and the bounce size is the speed of the bounces that are
left.

Its *lead* has a component for each of its slip, and points the way in which it slides. Friction on a surface opposes
the slip, but a slip that is starting or dying has next to no direction. There the lead is a very small velocity, which
is added to the slip for as long as that is as small.
"""

from functools import lru_cache
from typing import NamedTuple

from ...equations import Equations

OPEN, SLIDING, STUCK = range(3)
# A contact keeps its state while its margins are positive: of its gap or normal force, of its slip or friction, and of
# its tiny bounces.
MARGINS = 3


class Places(NamedTuple):
    """The indices of one contact's parts in a state."""

    state: int
    bounce_flag: int
    bounce_size: int
    lead: list[int]
    tallies: dict[str, int]  # keyed by "impacts", "impulse" and the verbs of its events


@lru_cache(maxsize=16)
def places_of(equations: Equations) -> list[Places]:
    scope, index = equations.scope, {name: k for k, name in enumerate(equations.layout.names)}
    found = []
    for k, contact in enumerate(equations.definition.contacts.values()):
        words = [*("impacts", "impulse") * contact.has_gap, *contact.events]
        tallies = {word: index[name] for word, name in zip(words, contact.tally_names, strict=True)}
        own = (index[parts[k].name] for parts in (scope.contact_states, scope.bounce_flags, scope.bounce_sizes))
        found.append(Places(next(own), next(own), next(own), [index[lead.name] for lead in scope.leads[k]], tallies))
    return found


def status_span(equations: Equations) -> slice:
    """The index of all the states and then all the bounce flags, which together select a set of smooth equations."""
    places = places_of(equations)
    return slice(places[0].state, places[-1].bounce_flag + 1)


def contact_span(equations: Equations) -> slice:
    """The index of all the contacts' parts, which come last before the running totals."""
    count = len(equations.phase_variables)
    return slice(places_of(equations)[0].state if equations.contacts else count, count)


def margin_span(equations: Equations) -> slice:
    """The index of the contacts' margins among a mode's sides."""
    first = len(equations.switches.sides)
    return slice(first, first + MARGINS * len(equations.contacts.every))
