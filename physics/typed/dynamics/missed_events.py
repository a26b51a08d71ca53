"""Warns of an event that is missed because its condition holds from the start.

That is often meant: a pendulum that is let go and stops when `theta_dot < 0` is timed over one whole swing. So only
an event that stops the motion or sets something is doubted, and only in three cases. Its condition never becomes false,
so it can never happen. Or it waits for a constraint's force to pass a limit, which the start has passed already. Or it
is a bounce, and the motion is heading on through the wall.
"""

from functools import lru_cache
from typing import Any

import numpy as np

from ...model import Array, Rows
from ...model.doubts import doubt
from ...model.outcome import until_stopped
from ...model.state import RUNNING_TOTALS
from ...solver.scales import PREVIEW_TOLERANCE, scales
from ...solver.trajectory import Trajectory
from ...symbolic.algebra.error_bounds import magnitudes
from ...symbolic.algebra.terms import Term
from ...translation import tr
from ..equations import Equations
from ..equations.events import TypedEvent
from .base import TypedBase
from .jumps import Jumps
from .point_positions import ENDING_PHASE

AT_ONCE = 1e-3  # rad of the fastest motion
FIRST_LOOK = 8.0  # rad; most conditions that will become false have done so by then
AT_LEVEL = 1e-12  # a margin or its rate that is below this share of its magnitude is only rounding


@lru_cache(maxsize=8)
def _margins_and_rates(equations: Equations) -> list[Term]:
    """The margin of every comparison, and then its rate. A rate that is not known is zero."""
    scope, margins = equations.scope, [comparison.margin for comparison in equations.events.comparisons]
    rates = [equations.graph.zero if term.depends_on(scope.unknowns) else scope.d_dt(term) for term in margins]
    return [*margins, *rates]


def _may_hold_at_once(system: TypedBase) -> Any:
    """For each comparison, whether it could be true just after the start. It needs no run, so it is quick."""
    terms = _margins_and_rates(system.equations)
    values, sizes = np.split(system.evaluate_at_start([*terms, *magnitudes(terms)]), 2)
    margins, rates = np.split(np.where(abs(values) > AT_LEVEL * sizes, values, 0), 2)
    return np.where(margins, margins, rates) >= 0


def _truths(system: TypedBase, rows: Rows) -> Any:
    comparisons = system.equations.events.comparisons
    margins = system.evaluate_rows([one.margin for one in comparisons], rows)
    return np.where([[one.is_strict] for one in comparisons], margins > 0, margins >= 0)


def _rates_of_margins(system: TypedBase, t: Array, state: Array) -> Array:
    return np.split(system.evaluate(_margins_and_rates(system.equations), t, *system.point_of(state))[:, 0], 2)[1]


def _is_missed(system: TypedBase, event: TypedEvent, trajectory: Trajectory) -> bool:
    equations = system.equations

    def rows_while_it_holds(phases: Array) -> Rows | None:
        rows, _ = until_stopped(trajectory.sample, phases / scales(system).rate)
        holds = event.condition.holds(_truths(system, rows)) & (rows[event.counter.name] == 0)
        return rows if holds.size and holds.all() else None

    if not (first := rows_while_it_holds(np.array([AT_ONCE]))):
        return False
    is_own = [equations.events.every[one.event] is event for one in equations.events.comparisons]
    is_true = _truths(system, first)[:, 0] & is_own
    margins = [one.margin for one, counts in zip(equations.events.comparisons, is_true, strict=True) if counts]
    if not event.stops:
        t, before = first["t"], np.vstack([*system.phase_point(first), *(first[name] for name in RUNNING_TOTALS)])
        after, _ = Jumps(system, system.mode(), t, before).tried(event)
        places = [equations.layout.names.index(part.name) for part in event.new_values]
        if (after[places] == before[places]).all():  # the start has what it would set, as a heater that is on has
            return False
        if (is_true & (_rates_of_margins(system, t, before) > 0) & (_rates_of_margins(system, t, after) <= 0)).any():
            return True
    if any(margin.depends_on([*equations.scope.multipliers, *equations.scope.contact_unknowns]) for margin in margins):
        return True
    return all(rows_while_it_holds(np.linspace(AT_ONCE, last, 400)) for last in (FIRST_LOOK, ENDING_PHASE))


@lru_cache(maxsize=16)
@np.errstate(all="ignore")
def _missed_events(system: TypedBase) -> list[TypedEvent]:
    events = [one for one in system.equations.events.every if not one.period and (one.stops or one.new_values)]
    if not events:
        return []
    may_hold = _may_hold_at_once(system)
    suspects = [event for event in events if event.condition.holds(may_hold)]
    try:
        trajectory = Trajectory(system, PREVIEW_TOLERANCE) if suspects else None
        return [event for event in suspects if trajectory and _is_missed(system, event, trajectory)]
    except ValueError:  # a motion that cannot begin has a message of its own
        return []


def warn_of_missed_events(system: TypedBase) -> None:
    """Give one warning, for the first such event, since the members of a family would all say the same."""
    for event in _missed_events(system)[:1]:
        doubt(
            tr(
                "the event {name} is missed, since its condition holds from the start and an event happens only when "
                "its condition becomes true; change the start or the condition",
                name=event.name,
            )
        )
