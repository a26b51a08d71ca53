"""Where a typed system's forces can change suddenly: at a switch, a narrow barrier or a brief kick.

The solver locates each switch. A barrier or a kick is smooth, but until it is reached its force is all but zero, so
nothing would warn a long step that it is about to leap over one.
"""

import math
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ...model import Array
from ...model.mistakes import Mistake
from ...symbolic.algebra.calculus import partial_derivative, substituted
from ...symbolic.algebra.switches import SWITCHES, argument_of
from ...symbolic.algebra.terms import Term, subterms
from ...symbolic.term_builder import RiskKind
from .base import TypedBase
from .equations import Equations

SMOOTH = "exp", "cosh", "tanh", "sech", "logistic"
APPROACH = 0.9  # of the way to a peak or a pole that one step may go
WIDTH = 2.0  # of a smooth function's argument: one step may cover so much of its peak


class _Watch(NamedTuple):
    terms: list[Term]  # for each argument that matters near zero: itself, its rate, and its second rate
    widths: list[float]


@lru_cache(maxsize=8)
def _watch(equations: Equations) -> _Watch:
    scope, every = equations.scope, subterms([*equations.forcing, *equations.mass_entries])
    widths = {term.operands[0]: WIDTH for term in every if term.operation in SMOOTH}
    widths |= {risk.margin: 0.0 for risk in scope.risks if risk.kind == RiskKind.DIVISOR}
    moving = [term for term in widths if term.depends_on(equations.inputs) and not term.depends_on(scope.accelerations)]
    terms = []
    for argument in moving:
        rate = scope.rate_of(argument)
        terms += [argument, rate, equations.graph.zero if rate.depends_on(scope.accelerations) else scope.rate_of(rate)]
    return _Watch(terms, [widths[argument] for argument in moving])


def peaks(equations: Equations) -> tuple[list[Term], list[float]]:
    """The arguments that have a peak or a pole where they are zero, or nearest to zero; and the widths of those."""
    return _watch(equations).terms[::3], _watch(equations).widths


def arguments(equations: Equations) -> list[Term]:
    """Each matters where it is zero, or nearest to zero."""
    every = subterms([*equations.forcing, *equations.mass_entries])
    sharp = (argument_of(term) for term in every if term.operation in SWITCHES and term.depends_on(equations.inputs))
    return [*dict.fromkeys(sharp), *peaks(equations)[0]]


def longest_step(system: TypedBase, t: Any, state: Array) -> Any:
    """That stops short of every peak and pole ahead (s), for one state or for an array of them."""
    terms, widths = _watch(system.equations)
    if not widths:
        return math.inf
    parts = system.equations.layout.view(state)
    return _time_to_approach(system.at(terms, t, parts.coordinates, parts.rates).T, widths)


@np.errstate(all="ignore")
def _time_to_approach(values: Array, widths: Any) -> Any:
    """`values` has each argument, its rate and its acceleration in turn, along its last axis."""
    argument, rate, bend = values[..., 0::3], values[..., 1::3], values[..., 2::3]
    toward, gap = np.copysign(1, -argument), abs(argument) + widths
    closing, pull = toward * rate, np.maximum(toward * bend, 0)
    speed = (closing + np.hypot(closing, np.sqrt(2 * pull * gap))) / 2  # the mean, on the way there
    return np.where(speed > 0, APPROACH * gap / speed, math.inf).min(axis=-1)


@lru_cache(maxsize=8)
def _jumps(equations: Equations) -> dict[Term, list[Term]]:
    """For each sign in L: its argument, the change in L when it flips, and the argument's gradient."""
    lagrangian, one = equations.lagrangian, equations.graph.one
    found = {}
    for term in subterms([lagrangian]):
        if term.operation == "sign" and term.depends_on(equations.inputs):
            try:
                (above,), (below,) = (substituted([lagrangian], {term: side}) for side in (one, -one))
            except (ArithmeticError, ValueError):
                continue
            found[term] = [
                term.operands[0],
                above - below,
                *(partial_derivative(variable)(term.operands[0]) for variable in equations.inputs),
            ]
    return found


@np.errstate(all="ignore")
def refuse_jumps(system: TypedBase) -> None:
    """A jump in L is an impulse, which its derivatives do not show. So step(x) x² will do, and step(x) will not."""
    equations, count = system.equations, len(system.equations.names)
    sizes = np.concatenate([[1.0], system.file_sizes, system.file_sizes])
    for sign, terms in _jumps(equations).items():
        point, changes = np.concatenate([[0.0], *system.start_point]) + 0.37 * sizes, []
        for _ in range(30):  # Newton's method, to where it flips
            argument, change, *gradient = system.at(terms, point[0], point[1 : 1 + count], point[1 + count :])
            changes.append(abs(change))
            slopes = np.array(gradient) * sizes
            point = point - argument * slopes * sizes / (slopes @ slopes)
        flips = abs(argument) < 1e-9 * abs(slopes).sum()
        if flips and changes[-1] > 1e-6 * max(changes):
            risk = next(
                risk for risk in equations.scope.risks if risk.kind == RiskKind.JUMP and risk.margin is sign.operands[0]
            )
            raise Mistake(
                f"L jumps where {risk.quoted} switches, so its force or its work there is not defined; smooth it with "
                "tanh, or give the force under [system.forces]",
                risk.node.span,
                ("system", *risk.entry.keys),
            )
