"""Finds the weights in a potential, however it is written and whatever gravity is called.

The weights are the terms of V that add up to g Σ m z, for a g that depends on neither the masses nor the geometry.
The search splits V into summands, finds by least squares at random points which of them make up a multiple of Σ m z,
and then checks the answer with generic constants. It compares gradients, since V may have any constant added.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ....model import Array
from ....symbolic.algebra.calculus import substituted
from ....symbolic.algebra.terms import Term, mask_of
from ...equations.masses import Particle, RigidBody
from ..base import TypedBase
from ..random_points import (
    NEAR_COUNT,
    POINT_COUNT,
    generic_constants,
    generic_values,
    random_points,
    vanish_for_any_constants,
)

MAX_SUMMANDS = 200  # a potential with more is not multiplied out any further

Masses = Iterable[Particle | RigidBody]


class Weights(NamedTuple):
    """The weights of all the masses."""

    potential: Term  # the part of V that they make up
    gravity: Term  # m/s², downward


def _summands(potential: Term, moves: Callable[[Term], bool]) -> list[Term]:
    """Terms that add up to the potential, with constant factors multiplied out. Those that do not move are left out."""
    summands: list[Term] = []
    waiting = [(potential.graph.one, potential)]  # each is a constant factor, and the term that it multiplies
    while waiting:
        factor, term = waiting.pop()
        if not moves(term):
            continue
        if len(summands) + len(waiting) >= MAX_SUMMANDS:
            summands.append(factor * term)
            continue
        match term.operation, term.operands:
            case "+", (a, b):
                waiting += [(factor, a), (factor, b)]
            case "-", (a, b):
                waiting += [(factor, a), (-factor, b)]
            case "negative", (a,):
                waiting.append((-factor, a))
            case "*", (constant, other) if not moves(constant):
                waiting.append((factor * constant, other))
            case "*", (other, constant) if not moves(constant):
                waiting.append((factor * constant, other))
            case "/", (other, constant) if not moves(constant):
                waiting.append((factor / constant, other))
            case _:
                summands.append(factor * term)
    return summands


def _columns_in_best_fit(columns: Array, wanted: Array) -> Array:
    """Whether each column takes part in the linear combination that comes nearest to the wanted one."""
    with np.errstate(all="ignore"):
        table = np.column_stack([columns, wanted]) / abs(columns).max(axis=1, keepdims=True)
        table = table[np.isfinite(table).all(axis=1)]
        table = np.nan_to_num(table / np.linalg.norm(table, axis=0))
    scaled_columns, scaled_wanted = table[:, :-1], table[:, -1]
    coefficients, *_ = np.linalg.lstsq(scaled_columns, scaled_wanted, rcond=1e-10)
    return abs(coefficients) > 1e-6


class _WeightSearch:
    """Compares parts of the potential with the moment Σ m z."""

    def __init__(self, system: TypedBase, in_coordinates: Callable[[Term], Term], masses: Masses) -> None:
        self._system, self._in_coordinates, equations = system, in_coordinates, system.equations
        moment = equations.graph.total(one.mass * one.position[2] for one in masses)
        self._moment_gradient = self._gradient(moment)
        self.masses_and_lengths = [
            constant
            for constant in equations.scope.constants
            if any(slope.depends_on([constant]) for slope in self._moment_gradient)
        ]
        self._points = random_points(system)

    def _gradient(self, term: Term) -> list[Term]:
        return [d_dq(self._in_coordinates(term)) for d_dq in self._system.equations.d_dq]

    def _values(self, terms: Sequence[Term]) -> Array:
        """The terms at the random points, but all at one time, since in a shaken frame gravity changes with time."""
        times = np.full(POINT_COUNT, np.median(self._points.t))
        return generic_values(self._system, terms, self.masses_and_lengths, times)

    def among(self, summands: Sequence[Term]) -> Weights | None:
        """The weights, if some of these summands of V make them up."""
        gradients = self._values([slope for summand in summands for slope in self._gradient(summand)])
        moment_gradients = self._values(self._moment_gradient)
        is_needed = _columns_in_best_fit(gradients.reshape(len(summands), -1).T, moment_gradients.ravel())
        if not is_needed.any():
            return None
        potential = self._system.equations.graph.total(summands[index] for index in np.flatnonzero(is_needed).tolist())
        gradient = self._gradient(potential)
        try:
            gravity = self._gravity(gradient, moment_gradients)
        except (ArithmeticError, ValueError):
            return None
        excess = [slope - gravity * of_moment for slope, of_moment in zip(gradient, self._moment_gradient, strict=True)]
        return Weights(potential, gravity) if all(vanish_for_any_constants(self._system, excess)) else None

    def _gravity(self, gradient: Sequence[Term], moment_gradients: Array) -> Term:
        """The term for g: a slope of the potential over that of Σ m z.

        The coordinates, masses and lengths take the values of the random point at which Σ m z is steepest. The other
        constants and the time stay as variables.
        """
        scope = self._system.equations.scope
        steepness = np.nan_to_num(abs(moment_gradients[:, :NEAR_COUNT]), posinf=0)
        coordinate, point = divmod(int(steepness.argmax()), NEAR_COUNT)
        constants = generic_constants(self._system, self.masses_and_lengths)
        numbers = {constant: constants[constant.name][point] for constant in self.masses_and_lengths}
        numbers |= dict(zip(scope.coordinates, self._points.coordinates[:, point], strict=True))
        replacements = {variable: scope.graph.number(number) for variable, number in numbers.items()}
        slope, slope_of_moment = substituted([gradient[coordinate], self._moment_gradient[coordinate]], replacements)
        return slope / slope_of_moment


def find_weights(
    system: TypedBase, potential: Term, in_coordinates: Callable[[Term], Term], masses: Masses
) -> Weights | None:
    """The weights of these masses in this potential, or None if they cannot be told from its other terms.

    The potential may be written in other variables, whose formulas `in_coordinates` puts in.
    """
    scope, search = system.equations.scope, _WeightSearch(system, in_coordinates, masses)
    moving = ~mask_of([scope.t, *scope.constants, *scope.fixed_constants])
    other_constants = mask_of(constant for constant in scope.constants if constant not in search.masses_and_lengths)
    # Apart from masses and lengths, all the weights hold the same constants: those that make up g.
    groups: dict[int, list[Term]] = {}
    for summand in _summands(potential, lambda term: bool(term.variable_mask & moving)):
        groups.setdefault(in_coordinates(summand).variable_mask & other_constants, []).append(summand)
    candidates = [weights for weights in map(search.among, groups.values()) if weights]
    return candidates[0] if len(candidates) == 1 else None
