"""Tells whether a motion has come to rest for good, so that nobody need wait any longer for an event in it."""

import numpy as np

from ...model.outcome import Stopped
from ...solver.trajectory import Trajectory
from ..equations import Equations
from .base import TypedBase

UNMOVED = 1e-30  # of its size; only a coordinate that rests at zero can change by so little


def _uses_time(equations: Equations) -> bool:
    """Whether the time itself enters the motion, as it does in a push that grows or in an event that is yet to come."""
    terms = [equations.hamiltonian, *equations.forcing, *equations.state_derivatives, *equations.contacts.gaps]
    terms += [one.difference for one in equations.constraints]
    terms += [one.margin for one in equations.events.comparisons]
    terms += [row.velocity for row in equations.contacts.rows]
    for one in equations.contacts.every:
        terms += [one.friction, one.static, one.given_normal or equations.graph.zero]
    return any(term.depends_on([equations.scope.t]) for term in terms)


def rests_for_good(trajectory: Trajectory, t: float) -> bool:
    """Whether nothing has changed in the last half of the time up to t (s), and nothing ever can."""
    system = trajectory.system
    assert isinstance(system, TypedBase)
    if _uses_time(system.equations):
        return False
    try:
        q, rates, auxiliary = system.phase_point(trajectory.sample(np.linspace(t / 2, t, 9)))
    except Stopped:
        return False
    sizes = system.typical_sizes
    is_still = (np.ptp(q, axis=1) <= UNMOVED * sizes).all() and not np.ptp(auxiliary, axis=1).any()
    return bool(is_still and (abs(rates) <= UNMOVED * trajectory.rate * sizes.min(initial=np.inf)).all())
