"""Finds the equilibrium that a motion belongs to, with its stability and its normal modes."""

from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from ...analysis.theory import Missing
from ...model import Array
from ...symbolic.algebra.terms import TooLarge
from ...translation import tr
from ..dynamics.base import PhasePoint, TypedBase
from ..dynamics.symmetry import symmetry
from .constrained import Chart, ConstrainedSystem
from .constrained_search import ConstrainedSearch
from .equilibrium_search import EquilibriumSearch
from .normal_modes import Neighbourhood, NormalModes, normal_modes
from .reach import why_out_of_reach
from .rounding import without_rounding
from .routhian import CONVERGED, ReducedSystem
from .stability import Stability, eigensystem, growth_rates, inertia_roots, stability

TIME_DEPENDENT = Missing(tr("L changes with time"))
ALL_CYCLIC = Missing(tr("every coordinate is cyclic"))
NO_MINIMUM = Missing(tr("there is no smooth minimum downhill from the start"))
AT_A_KINK = Missing(tr("the stiffness is not the same on both sides of the equilibrium"))


class Equilibrium(NamedTuple):
    """A point at which the kept coordinates can rest. The others may still move, as in a circular orbit."""

    around: Neighbourhood
    stability: Stability | Missing  # missing at a kink, where there are no linear equations
    modes: NormalModes | Missing

    @property
    def is_unstable(self) -> bool:
        return isinstance(self.stability, Stability) and self.stability.growth_rate > 0


def _is_convex(system: TypedBase) -> bool:
    """Whether each velocity has one momentum, from zero up to the start's. Otherwise rest may mean several states."""
    start = system.start_point
    metrics = system.metric(0.0, start._replace(rates=np.outer(start.rates, np.linspace(0, 1, 17))))
    metrics = metrics[np.isfinite(metrics).all(axis=(1, 2))]
    roots = inertia_roots(system.metric(0.0, start))
    return bool((np.linalg.eigvalsh(metrics / roots / roots[:, None]) >= 0).all())


def why_no_rest(system: TypedBase) -> Missing | None:
    """Why the equations do not stay the same for long enough to have an equilibrium or a period, if they do not."""
    equations, scope = system.equations, system.equations.scope
    if equations.contacts:
        return Missing(tr("a contact can change the motion"))
    changing = [*scope.counts, *(variable for variable in scope.variables if scope.d_dt(variable).number != 0)]
    changing += [part for event in equations.events.with_jumps for part in event.new_values if part in scope.variables]
    terms = *equations.forcing, *equations.sparse_metric.entries, *(one.difference for one in equations.constraints)
    if any(term.depends_on(changing) for term in terms):
        return Missing(tr("a variable changes the equations"))
    if not symmetry(system).time_independent:
        return Missing(tr("L or a constraint changes with time")) if equations.constraints else TIME_DEPENDENT
    if any(not event.period for event in equations.events.with_jumps):
        return Missing(tr("an event changes the motion"))
    if equations.definition.has_momenta:
        metric = system.metric(0.0, system.start_point)
        roots = inertia_roots(metric)
        if equations.constraints:
            return Missing(tr("with constraints, it is found only from a Lagrangian"))
        if not roots.all() or not np.linalg.cond(metric / roots / roots[:, None]) < 1e12:
            return Missing(tr("H has no Lagrangian"))
        if not _is_convex(system):
            return Missing(tr("H is not convex in the momenta"))
    return None


# Without constraints


def _equilibrium_at(reduced: ReducedSystem, search: EquilibriumSearch, x: Array | None) -> Equilibrium | None:
    """The equilibrium at a point that the search has found, or None if nothing can be said about it."""
    if x is None:
        return None
    sides = reduced.linearised_at_equilibrium(x)
    if not sides or np.linalg.cond(search.weighted(sides[0].mass)) > 1e14:
        return None
    system, kept = reduced.system, reduced.kept

    def point_near(displacement: Array, velocity: Array) -> PhasePoint:
        return reduced.phase_point(x + displacement, velocity)

    basis = np.eye(len(system.equations.rate_names))[:, kept]
    around = Neighbourhood(system, reduced.phase_point(x), kept, basis, point_near)
    if len(sides) > 1:
        is_well = all(growth_rates(eigensystem(side, search.roots).values).max() <= 0 for side in sides)
        return Equilibrium(around, AT_A_KINK, AT_A_KINK) if is_well else None
    moving, with_drag = reduced.linearised_with_drag(x) or (kept, sides[0])
    return Equilibrium(around, stability(with_drag, moving, kept), normal_modes(around, sides[0], search.roots))


def _is_held_up(hilltop: Equilibrium) -> bool:
    """Whether a gyroscopic force or drag makes a point stable, though it is no minimum."""
    is_held_gyroscopically = isinstance(hilltop.modes, NormalModes) and hilltop.modes.linear.gyroscopic.any()
    return bool(is_held_gyroscopically) or (
        isinstance(hilltop.stability, Stability) and hilltop.stability.growth_rate < 0
    )


def _find_free(system: TypedBase) -> Equilibrium | Missing:
    reduced = ReducedSystem(system)
    search = EquilibriumSearch(reduced)
    if downhill := _equilibrium_at(reduced, search, search.downhill()):
        return downhill
    x = search.nearest()
    hilltop = _equilibrium_at(reduced, search, x)
    if x is None or not hilltop or isinstance(hilltop.stability, Missing):
        return NO_MINIMUM
    if hilltop.is_unstable:  # it describes the motion only if the motion starts near it
        linear = reduced.linearised(x)
        return hilltop if linear and search.starts_near(x, linear) else NO_MINIMUM
    return hilltop if _is_held_up(hilltop) else NO_MINIMUM


# With constraints or free bodies


def _equilibrium_on(steady: ConstrainedSystem, chart: Chart | None) -> Equilibrium | None:
    if not (chart and chart.is_second_order):
        return None
    system, kept = steady.system, chart.independent
    is_drifting = any(i >= len(chart.point.coordinates) or chart.point.rates[i] for i in kept)
    around = Neighbourhood(system, chart.point, kept, chart.basis, partial(steady.point_near, chart), is_drifting)
    switches = system.equations.switches.original_arguments
    of_places = [argument for argument in switches if not argument.depends_on(system.equations.scope.motion_variables)]
    if not without_rounding(system, of_places, chart.point, CONVERGED).all():
        return Equilibrium(around, AT_A_KINK, AT_A_KINK)
    modes = normal_modes(around, chart.linear, inertia_roots(chart.linear.mass))
    return Equilibrium(around, stability(chart.with_drag, kept, kept), modes)


def _find_constrained(system: TypedBase) -> Equilibrium | Missing:
    steady = ConstrainedSystem(system)
    if not steady.is_absent[len(system.equations.coordinate_names) :].all():
        return Missing(tr("the attitude of a free body matters"))
    if not system.equations.coordinate_names:
        return Missing(tr("there is no coordinate to swing"))
    at_start = steady.chart(system.start_point.coordinates)
    if not at_start:
        return Missing(tr("the constraints allow no steady motion"))
    if not at_start.independent:
        return Missing(tr("the constraints leave nothing free to swing"))
    search = ConstrainedSearch(steady)
    if at_start.point.rates[at_start.independent].any():  # it rolls or glides, which may hold it up on a hilltop
        return _equilibrium_on(steady, search.nearest()) or Missing(tr("there is no steady motion near the start"))
    if downhill := _equilibrium_on(steady, search.downhill()):
        return downhill
    hilltop = _equilibrium_on(steady, search.nearest())
    return hilltop if hilltop and (hilltop.is_unstable or _is_held_up(hilltop)) else NO_MINIMUM


@lru_cache(maxsize=16)
@np.errstate(all="ignore")
def equilibrium(system: TypedBase) -> Equilibrium | Missing:
    """The equilibrium that is downhill from the start, or else a hilltop near the start."""
    try:
        if reason := why_no_rest(system):
            return reason
        if system.equations.constraints or system.equations.definition.spins:
            found = _find_constrained(system)
        else:
            found = ALL_CYCLIC if all(symmetry(system).ignorable) else _find_free(system)
        return found if isinstance(found, Missing) else why_out_of_reach(system, found.around) or found
    except (TooLarge, np.linalg.LinAlgError, ArithmeticError):
        return Missing(tr("the equations are too large or too extreme to solve for it"))
