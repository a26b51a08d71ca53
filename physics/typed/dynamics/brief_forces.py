"""Finds where a typed system's forces can change suddenly: at a switch, a narrow barrier or a brief kick.

The solver locates each switch. A barrier or a kick is smooth, but until it is reached its force is all but zero, so
nothing would warn a long step that it is about to leap over one. Such a peak lies where the argument of a steep
function, such as exp or sech, is nearest to zero; a pole lies where a divisor is. Steps are kept short of both.
"""

import math
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ...model import Array
from ...symbolic.algebra.calculus import partial_derivative, substituted
from ...symbolic.algebra.switches import STEEP_FUNCTIONS, SWITCHES, argument_of
from ...symbolic.algebra.terms import Term, subterms
from ...symbolic.term_builder import RiskKind
from ...translation import tr
from ..equations import Equations
from .base import TypedBase

APPROACH = 0.9  # the share of the way to a peak or a pole that one step may go
PEAK_WIDTH = 2.0  # near a peak, one step may change the steep function's argument by about this much


class Peaks(NamedTuple):
    """The peaks and poles in a system's equations."""

    arguments: list[Term]  # each has its peak or pole where it is nearest to zero
    widths: list[float]  # PEAK_WIDTH for a peak, and 0 for a pole
    with_derivatives: list[Term]  # each argument, followed by its first and second time derivatives


@lru_cache(maxsize=8)
def peaks(equations: Equations) -> Peaks:
    scope, terms = equations.scope, subterms(equations.dynamic_terms)
    widths = {term.operands[0]: PEAK_WIDTH for term in terms if term.operation in STEEP_FUNCTIONS}
    widths |= {risk.margin: 0.0 for risk in scope.risks if risk.kind is RiskKind.DIVISOR}
    arguments = [term for term in widths if term.depends_on(equations.inputs) and not term.depends_on(scope.unknowns)]
    with_derivatives = []
    for argument in arguments:
        rate = scope.d_dt(argument)
        # The rate of an acceleration is not known.
        acceleration = equations.graph.zero if rate.depends_on(scope.unknowns) else scope.d_dt(rate)
        with_derivatives += [argument, rate, acceleration]
    return Peaks(arguments, [widths[argument] for argument in arguments], with_derivatives)


def critical_arguments(equations: Equations) -> list[Term]:
    """The arguments of all the switches, peaks and poles. A force can change suddenly where one is nearest to zero."""
    terms = subterms(equations.dynamic_terms)
    switches = [term for term in terms if term.operation in SWITCHES and term.depends_on(equations.inputs)]
    return [*dict.fromkeys(map(argument_of, switches)), *peaks(equations).arguments]


def longest_step(system: TypedBase, t: Any, state: Array) -> Any:
    """The longest step (s) that stops short of every peak and pole ahead, for one state or for an array of them."""
    found = peaks(system.equations)
    if not found.arguments:
        return math.inf
    values = system.evaluate(found.with_derivatives, t, *system.point_of(state)).T
    argument, rate, acceleration = values[..., 0::3], values[..., 1::3], values[..., 2::3]
    return _time_to_approach(argument, rate, acceleration, found.widths)


@np.errstate(all="ignore")
def _time_to_approach(argument: Array, rate: Array, acceleration: Array, widths: Any) -> Any:
    """The least time (s) in which any argument, at its present acceleration, goes most of the way to zero.

    The last axis runs over the arguments. An acceleration away from zero is ignored, to be safe.
    """
    towards_zero, gap = np.copysign(1, -argument), abs(argument) + widths
    closing_speed, closing_acceleration = towards_zero * rate, np.maximum(towards_zero * acceleration, 0)
    arrival_speed = np.hypot(closing_speed, np.sqrt(2 * closing_acceleration * gap))
    mean_speed = (closing_speed + arrival_speed) / 2
    return np.where(mean_speed > 0, APPROACH * gap / mean_speed, math.inf).min(axis=-1)


class _Jump(NamedTuple):
    """A `sign` or a `step` in the Lagrangian."""

    argument: Term
    height: Term  # the change in L when it flips
    gradient: list[Term]  # of the argument, by each of the inputs


@lru_cache(maxsize=8)
def _jumps(equations: Equations) -> list[_Jump]:
    lagrangian, one, jumps = equations.lagrangian, equations.graph.one, []
    smooth = [part for part in equations.inputs if equations.scope.d_dt(part).number != 0]  # the others only jump
    for term in subterms([lagrangian]):
        if term.operation == "sign" and term.depends_on(smooth):
            try:
                (above,) = substituted([lagrangian], {term: one})
                (below,) = substituted([lagrangian], {term: -one})
            except (ArithmeticError, ValueError):
                continue
            (argument,), height = term.operands, above - below
            gradient = [partial_derivative(variable)(argument) for variable in equations.inputs]
            jumps.append(_Jump(argument, height, gradient))
    return jumps


def _is_discontinuous(system: TypedBase, jump: _Jump) -> bool:
    """Whether a jump still has a height at a point where it flips. Newton's method finds such a point."""
    _, rates, auxiliary = system.start_point
    of_rates = np.append(system.file_sizes, np.ones(len(rates)))[: len(rates)]
    sizes = np.concatenate(
        [[1.0], system.file_sizes, of_rates, np.where(auxiliary, abs(auxiliary), 1)]
    )  # of the inputs
    point = np.concatenate([[0.0], *system.start_point]) + 0.37 * sizes  # away from any special value at the start
    heights = []
    for _ in range(30):
        terms = [jump.argument, jump.height, *jump.gradient]
        argument, height, *gradient = system.evaluate(terms, point[0], *system.point_of(point[1:]))
        heights.append(abs(height))
        scaled_gradient = np.array(gradient) * sizes
        point = point - argument * scaled_gradient * sizes / (scaled_gradient @ scaled_gradient)
    has_converged = abs(argument) < 1e-9 * abs(scaled_gradient).sum()
    return bool(has_converged and heights[-1] > 1e-6 * max(heights))


@np.errstate(all="ignore")
def refuse_jumps_in_lagrangian(system: TypedBase) -> None:
    """Refuse step(x) in L, but not step(x) x². A jump in L is an impulse, which its derivatives would not show."""
    for jump in _jumps(system.equations):
        if _is_discontinuous(system, jump):
            risks = system.equations.scope.risks
            risk = next(risk for risk in risks if risk.kind is RiskKind.JUMP and risk.margin is jump.argument)
            raise risk.mistake(
                tr(
                    "L jumps where {quoted} switches, so its force or its work there is not defined; smooth it with "
                    "tanh, or give the force under [system.forces]",
                    quoted=risk.quoted,
                )
            )
