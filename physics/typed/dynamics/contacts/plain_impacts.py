"""Carries out the commonest impact for many copies at once: a clear bounce on one contact, while no other touches.

The contact must have no friction, and the system no constraints. The result is the one that `Change` gives, and that
takes over every copy for which there is any doubt.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ....model import Array
from ....symbolic.algebra.code import Code
from ....symbolic.algebra.terms import MAX_TERMS
from ...equations.numerical import stacked
from .changes import TOUCHING
from .snapshot import Setting
from .status import MARGINS, status_span
from .status_code import HIGHEST_TINY_BOUNCE
from .terms import ContactTerms

CLEAR_SPEED = 1e-6  # of a contact's speed scale; a slower rebound may be near one of the limits in `Change`


class _Codes(NamedTuple):
    """Each takes t and the phase."""

    bounce: Code  # it gives the phase after the impact, the impulse, and the energy lost
    survey: Code  # it gives the numbers of a `_Survey`, and then every contact's gap as a share of its length


class _Survey(NamedTuple):
    """One contact, on one side of its impact."""

    speed: Array  # the rate of its gap
    acceleration: Array  # of its gap
    response: Array  # of its speed to an impulse, in units of the usual one
    restitution: Array
    length: Array
    speed_scale: Array
    hamiltonian: Array


@lru_cache(maxsize=256)
def _codes(terms: ContactTerms, number: int) -> _Codes | None:
    """The code for one contact, or None if its impacts are never plain."""
    graph, equations, contacts = terms.graph, terms.equations, terms.contacts.every
    if equations.constraints or contacts[number].slip_rows or not all(contact.gap for contact in contacts):
        return None
    if len(graph.terms) > MAX_TERMS // 2:
        return None
    (row,), gaps = contacts[number].rows, terms.of_each("gap")
    changes, speed, restitution = (
        terms.linear.solve(terms.matrix[row], [])[0],
        terms.velocities[row],
        terms.of_each("restitution")[number],
    )
    response = graph.dot(terms.matrix[row], changes)
    impulse, depth = -(1 + restitution) * speed / response, graph.apply("max", -gaps[number], 0)
    of_rates = {rate: change * impulse for rate, change in zip(equations.scope.rates, changes, strict=True)}
    moved = zip(
        equations.phase_variables, terms.displaced([change * depth / response for change in changes]), strict=True
    )
    phase = [new + of_rates.get(part, graph.zero) for part, new in moved]
    acceleration = graph.dot(changes, terms.forcing) + terms.bias[row]
    gain = graph.apply("max", -acceleration * depth / response, 0)  # in being lifted out of the surface
    lost = graph.apply("max", -impulse * (1 - restitution) * speed / 2 - gain, 0)
    survey = [speed, acceleration, response * terms.masses[number], restitution]
    survey += [terms.lengths[number], terms.speed_scales[number], equations.hamiltonian]
    shares = [gap / length for gap, length in zip(gaps, terms.lengths, strict=True)]
    return _Codes(terms.code([*phase, impulse, lost]), terms.code([*survey, *shares]))


def _is_clear(survey: _Survey, t: Array, way: int) -> Any:
    """Whether the gap closes (−1) or opens (+1) so fast that it is no graze, and no tiny bounce."""
    speed, acceleration = way * survey.speed, abs(survey.acceleration)
    is_fast = (speed > CLEAR_SPEED * survey.speed_scale) & (speed > 1e3 * acceleration * np.spacing(t))
    return is_fast & (speed**2 > 0.25 * acceleration * HIGHEST_TINY_BOUNCE * survey.length)


def _bounced(setting: Setting, codes: _Codes, number: int, t: Array, states: Array) -> tuple[Array, Any]:
    """The states if every copy bounced on this contact, and whether that would be plain for each."""
    equations, tallies, count = setting.equations, setting.places[number].tallies, len(_Survey._fields)

    def evaluated(code: Code, at: Array) -> Array:
        return stacked(setting.bind(code).on_arrays(t, *at[equations.phase]), t.shape)

    after, bounce = states.copy(), evaluated(codes.bounce, states)
    after[equations.phase], (after[tallies["impulse"]], lost) = bounce[:-2], bounce[-2:]
    after[[tallies[word] for word in ("impacts", "closes", "opens")]] += 1
    surveyed = evaluated(codes.survey, states)
    coming, leaving, shares = (
        _Survey(*surveyed[:count]),
        _Survey(*evaluated(codes.survey, after)[:count]),
        surveyed[count:],
    )
    work = (leaving.hamiltonian - coming.hamiltonian + lost) * equations.contacts.is_moving
    equations.layout.view(after).totals += lost, work
    is_alone = (abs(shares[number]) <= TOUCHING) & (np.delete(shares, number, axis=0) > 2 * TOUCHING).all(axis=0)
    is_lawful = (coming.response > 1e-6) & (coming.restitution <= 1) & np.isfinite(after).all(axis=0)
    return after, is_alone & is_lawful & _is_clear(coming, t, -1) & _is_clear(leaving, t, 1)


@np.errstate(all="ignore")
def after_plain_impacts(setting: Setting, t: Array, states: Array, spent: Any) -> tuple[Array, Any]:
    """The states after the impacts that are plain, and which copies have had one.

    `spent` has a row for each margin, which says for each copy whether it has just run out.
    """
    is_free = ~states[status_span(setting.equations)].any(axis=0) & (spent.sum(axis=0) == 1)
    result, is_done = states.copy(), np.zeros(len(t), dtype=bool)
    for number, hits in enumerate(spent[::MARGINS] & is_free):
        if hits.any() and (codes := _codes(setting.terms, number)):
            after, is_plain = _bounced(setting, codes, number, t, states)
            np.copyto(result, after, where=hits & is_plain)
            is_done |= hits & is_plain
    return result, is_done
