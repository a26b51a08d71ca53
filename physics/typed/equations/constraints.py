"""Reads a typed system's constraints.

A holonomic constraint is g(q, t) = 0, and any other is linear in the velocities u. Either way the velocities obey
A u + a = 0. By d'Alembert's principle the constraint then exerts the generalised force λ A, where λ is its multiplier,
and so it supplies the power λ A u = −λ a. No constraint is ever substituted into L.
"""

import re
from typing import NamedTuple

from ...model.mistakes import Mistake
from ...model.names import shown
from ...symbolic.algebra.calculus import Derivative, partial_derivative, substituted
from ...symbolic.algebra.switches import SWITCHES
from ...symbolic.algebra.terms import Term, subterms
from ...symbolic.entries import Entry
from ...symbolic.term_builder import DimensionedTerm
from ...symbolic.text.dimensions import ENERGY, TIME, Dimension
from ...translation import tr, tr_context
from ..definition.scope import Scope
from ..definition.typed_units import is_value


class Constraint(NamedTuple):
    name: str
    entry: Entry
    sides: tuple[Entry, Entry]  # the text to the left and to the right of its sign
    is_holonomic: bool
    difference: Term  # the left side less the right
    miss: Term  # how far the state is from meeting it: the `difference`, less any whole turns that an atan2 has lost
    on_velocities: Term  # A u + a
    row: list[Term]  # A, with an entry for each velocity
    at_rest: Term  # a, which is zero unless the constraint moves
    multiplier: Term
    force_dimension: Dimension | None  # of the multiplier


def read_difference(scope: Scope, left: Entry, right: Entry) -> DimensionedTerm:
    """One expression less another of the same dimension. A side that is only a number is taken to be in SI."""
    if not any(node.name != "pi" for node in scope.parse(left).names()) or is_value(left.text()):
        second = scope.read(right, is_integrated=True)
        first = scope.read(
            left, second.dimension, tr_context("the subject of a message", "the left side"), is_integrated=True
        )
    else:
        first = scope.read(left, is_integrated=True)
        second = scope.read(
            right, first.dimension, tr_context("the subject of a message", "the right side"), is_integrated=True
        )
    return DimensionedTerm(first.term - second.term, first.dimension or second.dimension)


def _sides(entry: Entry) -> tuple[Entry, Entry]:
    with entry.place():
        text = entry.text()
        if inequality := re.search("[<>≤≥]=?", text):
            message = tr("a constraint always holds, so it must be an equation; for a limit on one side, use a contact")
            raise Mistake(message, inequality.span())
        signs = list(re.finditer("==?", text))
        if len(signs) != 1:
            raise ValueError(tr('{value} must be one equation, like "hypot(x, z) = l"', value=shown(entry.value)))
    return entry.part(0, signs[0].start()), entry.part(signs[0].end())


def is_linear(scope: Scope, term: Term, row: list[Term]) -> bool:
    """Whether a term is linear in the velocities, given its derivatives by them. A `sign` has none, but is not."""
    velocities = scope.velocity_variables
    has_switch = any(part.operation in SWITCHES and part.depends_on(velocities) for part in subterms([term]))
    has_momenta = scope.definition.has_momenta and term.depends_on(scope.rates)
    return not (has_switch or has_momenta or any(entry.depends_on(velocities) for entry in row))


def _without_whole_turns(difference: Term) -> Term:
    """An atan2 jumps by a turn where its angle passes 180°, and "atan2(y, x) = omega t" is meant to hold there too."""
    graph = difference.graph
    for angle in (term for term in subterms([difference]) if term.operation == "atan2"):
        stand_in = graph.variable("angle")
        if partial_derivative(stand_in)(substituted([difference], {angle: stand_in})[0]).number in (1, -1):
            return graph.apply("atan2", graph.apply("sin", difference), graph.apply("cos", difference))
    return difference


def read_constraint(scope: Scope, entry: Entry, name: str, multiplier: Term, d_du: list[Derivative]) -> Constraint:
    """`d_du` has the partial derivative by each velocity."""
    sides = _sides(entry)
    difference, dimension = read_difference(scope, *sides)
    with entry.place():
        if difference.depends_on(scope.highest_derivatives):
            raise ValueError(tr("a constraint cannot hold an acceleration; write it in coordinates, rates and t"))
        is_holonomic = not difference.depends_on(scope.motion_variables)
        on_velocities = scope.d_dt(difference) if is_holonomic else difference
        row = [d(on_velocities) for d in d_du]
        if not is_linear(scope, on_velocities, row):
            raise ValueError(
                tr(
                    "it is not linear in the rates, so d'Alembert's principle gives it no force; each rate may be "
                    'multiplied only by coordinates, constants and t, as in "x_dot = R theta_dot"'
                )
            )
        if all(entry.number == 0 for entry in row):
            raise ValueError(
                tr("it holds no coordinate and no rate, so it constrains nothing; correct it, or remove it")
            )
    (at_rest,) = substituted([on_velocities], dict.fromkeys(scope.velocity_variables, scope.graph.zero))
    force = dimension and ENERGY / (dimension if is_holonomic else dimension * TIME)
    miss = _without_whole_turns(difference) if is_holonomic else difference
    return Constraint(
        name, entry, sides, is_holonomic, difference, miss, on_velocities, row, at_rest, multiplier, force
    )
