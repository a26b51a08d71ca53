"""Finds whether an equilibrium lies beyond an event that ends the motion, as a ladder's does under its floor."""

import math
from typing import Any

import numpy as np

from ...analysis.theory import Missing
from ...model import Array
from ...model.capabilities import ends_at
from ...symbolic.algebra.error_bounds import magnitudes
from ...translation import tr
from ..dynamics.base import TypedBase
from ..dynamics.trial_jumps import on_constraints
from ..equations.events import TypedEvent
from .normal_modes import Neighbourhood

PLACES = 65  # on the way from the start to the equilibrium
AT_LEVEL = 1e-7  # a margin below this share of its size nearby is zero, as far as the equilibrium is known


def _margins_on_the_way(system: TypedBase, around: Neighbourhood) -> Array:
    """Each comparison's margin, if the system is carried slowly from its start. The last column is the equilibrium."""
    start, rest = system.start_point.coordinates, around.rest
    end = np.append(0.0, np.concatenate(rest))[:, None]
    way = np.repeat(end, PLACES, axis=1)
    way[1 : 1 + len(start)] = np.linspace(start, rest.coordinates, PLACES, axis=1)
    way = on_constraints(system, way)
    way = np.hstack([way[:, np.isfinite(way).all(axis=0)], end])
    terms = [comparison.margin for comparison in system.equations.events.comparisons]
    margins, sizes = np.split(system.evaluate([*terms, *magnitudes(terms)], 0.0, *system.point_of(way[1:])), 2)
    nearby = system.evaluate(terms, 0.0, *rest._replace(coordinates=rest.coordinates + 0.1 * system.typical_sizes))
    scales = np.fmax(sizes[:, -1], abs(nearby))[:, None]
    return np.where(abs(margins) > AT_LEVEL * scales, margins, 0.0)


def _holds(system: TypedBase, event: TypedEvent, margins: Array) -> Any:
    """Whether the condition holds at each place. A level that only passes through an equilibrium does not hide it.

    In `z < 0 and z_dot < 0` the least motion makes the rate's part true, so the place decides.
    """
    scope = system.equations.scope
    is_of_rates = np.array([[one.margin.depends_on(scope.rates)] for one in system.equations.events.comparisons])
    is_true, is_stirred, holds = margins > 0, is_of_rates & (margins == 0), event.condition.holds
    return holds(is_true) | (holds(is_true | is_stirred) & ~holds(is_stirred))


def why_out_of_reach(system: TypedBase, around: Neighbourhood) -> Missing | None:
    """The event that would end the motion at this equilibrium or on the way there, if one would."""
    stopping = [event for event in system.equations.events.every if event.stops and not event.period]
    if not stopping:
        return None
    margins = _margins_on_the_way(system, around)
    for event in stopping:
        holds = _holds(system, event, margins)
        is_on_the_way = (holds[1:] & ~holds[:-1]).any()
        # With several coordinates there may be a way round, so the motion itself must end too.
        if holds[-1] or (is_on_the_way and (len(around.kept) == 1 or ends_at(system) < math.inf)):
            return Missing(
                tr("the equilibrium lies beyond the event “{event}”, which ends the motion", event=event.label)
            )
    return None
