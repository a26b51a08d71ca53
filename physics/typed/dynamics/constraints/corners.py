"""Finds a corner in a constraint, such as the bottom of `z = abs(x)`.

The rates would have to jump there, and nothing says how, so the motion stops. Pieces that join smoothly are followed.
"""

from functools import lru_cache
from typing import Any

import numpy as np

from ....model import Array
from ....symbolic.algebra.terms import Term
from ....translation import tr
from ...equations import Equations
from ..base import TypedBase

JUST_PAST = 1e-9  # the share of the time by which a motion may have overshot a switch
SHARP = 1e-6  # the share of its size by which a constraint may change at a switch


@lru_cache(maxsize=8)
def _changes(equations: Equations) -> list[Term]:
    """How much each constraint, and then its form for the velocities, differs from that on the held sides.

    The rate of each of those follows, with the velocities held.
    """
    terms = [one.miss for one in equations.constraints] + [one.on_velocities for one in equations.constraints]
    if not equations.switches.sides:
        return []
    changes = [held - term for held, term in zip(equations.switches.held(terms), terms, strict=True)]
    if all(change.number == 0 for change in changes):
        return []
    return [*changes, *map(equations.d_dt_without_accelerations, changes)]


@lru_cache(maxsize=8)
def _sizes(equations: Equations) -> list[Term]:
    """Every entry of A, row by row; then each a, and each velocity."""
    constraints = equations.constraints
    return [*(x for one in constraints for x in one.row), *(one.at_rest for one in constraints), *equations.velocities]


def may_have_corners(equations: Equations) -> bool:
    return bool(_changes(equations))


@np.errstate(all="ignore")
def turned_corners(system: TypedBase, t: Any, state: Array, sides: Array) -> Any:
    """Whether each constraint has just turned a corner, for a motion that has kept its switches on these sides."""
    equations, point = system.equations, system.point_of(state)
    count, held = len(equations.constraints), dict(zip(equations.switches.sides, sides, strict=False))
    changes, growth = np.split(abs(system.evaluate(_changes(equations), t, *point, held)), 2)
    of_places, of_rates = np.split(np.where(changes > JUST_PAST * t * growth, changes, 0), 2)
    sizes = np.append(system.start_sizes, np.ones(len(equations.definition.spins)))
    values = abs(system.evaluate(_sizes(equations), t, *point))
    entries, at_rest, velocities = np.split(values, [count * len(sizes), count * (len(sizes) + 1)])
    lengths = np.tensordot(sizes, entries.reshape(count, len(sizes), *state.shape[1:]), (0, 1))
    is_holonomic = np.array([one.is_holonomic for one in equations.constraints])
    has_stepped = ((of_places > SHARP * lengths).T & is_holonomic).T
    return has_stepped | (of_rates > SHARP * (lengths * (velocities.T / sizes).T.max(axis=0) + at_rest))


def why_stopped(system: TypedBase, t: float, state: Array) -> str:
    """The cause and its fix, if a motion has stopped just past a corner; or else ""."""
    equations, point = system.equations, system.point_of(state)
    if not may_have_corners(equations):
        return ""
    arguments = equations.switches.original_arguments
    known = [equations.graph.zero if term.depends_on(equations.scope.unknowns) else term for term in arguments]
    values, rates = np.split(system.evaluate([*known, *map(equations.scope.d_dt, known)], t, *point), 2)
    is_just_past = abs(values) <= abs(rates) * JUST_PAST * t
    corners = turned_corners(system, t, state, np.sign(np.where(is_just_past, -rates, values)))
    if not corners.any():
        return ""
    return tr(
        "the constraint {name} has a corner there, where the rates would have to jump; round it off, as with hypot(x, "
        "r) in place of abs(x)",
        name=equations.constraints[int(corners.argmax())].name,
    )


@np.errstate(all="ignore")
def refuse_start_on_corner(system: TypedBase) -> None:
    """A start may rest on a corner, or slide along a crease, but it cannot leave one."""
    equations, state = system.equations, system.initial_state()
    if not may_have_corners(equations):
        return
    sides = np.sign(system.evaluate_at_start(equations.switches.original_arguments))
    if sides.all():
        return
    rates = system.point_of(state).rates
    if not rates.any():  # it sets off in the direction of its acceleration
        rates[:] = system.evaluate_at_start(equations.scope.accelerations)
    for side in (1, -1):
        if (corners := turned_corners(system, 0.0, state, np.where(sides, sides, side))).any():
            constraint = equations.constraints[int(corners.argmax())]
            raise constraint.entry.mistake(
                tr(
                    "the constraint {name} has a corner at the start, where the rates would have to jump; move the "
                    "start a little, or round it off, as with hypot(x, r) in place of abs(x)",
                    name=constraint.name,
                )
            )
