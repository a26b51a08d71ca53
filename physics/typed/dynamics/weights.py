"""Finds the weights in a potential, however it is written and whatever gravity is called.

The weights are the terms of V that add up to g Σ m z, for a g that depends on neither the masses nor the geometry.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ...model import Array
from ...symbolic.algebra.calculus import substituted
from ...symbolic.algebra.terms import Term
from .base import TypedBase
from .generic_constants import always_vanish, generic_constants, sampled
from .symmetry import POINTS, random_points

MAX_SUMMANDS = 200  # a potential with more is not multiplied out any further


class Weights(NamedTuple):
    potential: Term  # the part of V that they make up
    gravity: Term  # m/s², downward


def _summands(whole: Term, moves: Callable[[Term], bool]) -> list[Term]:
    """Terms that add up to the whole, with constant factors multiplied out. Those that do not move are left out."""
    found: list[Term] = []
    waiting = [(whole.graph.one, whole)]
    while waiting:
        factor, term = waiting.pop()
        if not moves(term):
            continue
        match term.operation if len(found) + len(waiting) < MAX_SUMMANDS else "", term.operands:
            case "+" | "-", (a, b):
                waiting += [(factor, a), (factor if term.operation == "+" else -factor, b)]
            case "negative", (a,):
                waiting.append((-factor, a))
            case "*", (constant, other) if not moves(constant):
                waiting.append((factor * constant, other))
            case "*", (other, constant) if not moves(constant):
                waiting.append((factor * constant, other))
            case "/", (other, constant) if not moves(constant):
                waiting.append((factor / constant, other))
            case _:
                found.append(factor * term)
    return found


def _needed(columns: Array, wanted: Array) -> Array:
    """Which columns take part in the sum of their multiples that comes nearest to the wanted one."""
    with np.errstate(all="ignore"):
        table = np.column_stack([columns, wanted]) / abs(columns).max(axis=1, keepdims=True)
        table = table[np.isfinite(table).all(axis=1)]
        table = np.nan_to_num(table / np.linalg.norm(table, axis=0))
    return abs(np.linalg.lstsq(table[:, :-1], table[:, -1], rcond=1e-10)[0]) > 1e-6


class _Search:
    def __init__(self, system: TypedBase, in_coordinates: Callable[[Term], Term]) -> None:
        self._system, self._in_coordinates, equations = system, in_coordinates, system.equations
        self._lifts = self._gradient(equations.graph.total(p.mass * p.at[2] for p in equations.particles.values()))
        self.geometry = [term for term in equations.scope.constants if any(x.depends_on([term]) for x in self._lifts)]
        self._times, self._q, _ = random_points(system)

    def _gradient(self, term: Term) -> list[Term]:
        return [by_coordinate(self._in_coordinates(term)) for by_coordinate in self._system.equations.by_coordinate]

    def _at_one_time(self, terms: Sequence[Term]) -> Array:
        """One time for all the points, since gravity may change with time, as it does in a shaken frame."""
        return sampled(self._system, terms, self.geometry, np.full(POINTS, np.median(self._times)))

    def among(self, summands: Sequence[Term]) -> Weights | None:
        """The weights, if some of these terms of V are just that."""
        graph = self._system.equations.graph
        slopes = self._at_one_time([slope for term in summands for slope in self._gradient(term)])
        lifts = self._at_one_time(self._lifts)
        needed = _needed(slopes.reshape(len(summands), -1).T, lifts.ravel())
        if not needed.any():
            return None
        potential = graph.total(term for term, is_needed in zip(summands, needed, strict=True) if is_needed)
        pulls = self._gradient(potential)
        try:
            gravity = self._ratio(pulls, lifts)
        except (ArithmeticError, ValueError):
            return None
        excess = [pull - gravity * lift for pull, lift in zip(pulls, self._lifts, strict=True)]
        return Weights(potential, gravity) if all(always_vanish(self._system, excess)) else None

    def _ratio(self, pulls: Sequence[Term], lifts: Array) -> Term:
        """A slope of the potential over that of Σ m z, in the geometry of the random point where that is steepest."""
        scope, near = self._system.equations.scope, np.nan_to_num(abs(lifts[:, : POINTS // 2]), posinf=0)
        coordinate, point = divmod(int(near.argmax()), near.shape[1])
        constants = generic_constants(self._system, self.geometry)
        numbers = {term: constants[term.name][point] for term in self.geometry}
        numbers |= dict(zip(scope.coordinates, self._q[:, point], strict=True))
        values = {term: scope.graph.number(number) for term, number in numbers.items()}
        pull, lift = substituted([pulls[coordinate], self._lifts[coordinate]], values)
        return pull / lift


def find(system: TypedBase, potential: Term, in_coordinates: Callable[[Term], Term]) -> Weights | None:
    """The weights in this potential, or None if they cannot be told from its other terms.

    The potential may be written in other variables, for which `in_coordinates` puts in their formulas.
    """
    scope, search = system.equations.scope, _Search(system, in_coordinates)
    steady = [scope.t, *scope.constants, *scope.fixed]
    moving = ~sum(variable.variable_mask for variable in steady)
    others = sum(term.variable_mask for term in scope.constants if term not in search.geometry)
    alike: dict[int, list[Term]] = {}  # all the weights hold the same constants: those that make up g
    for term in _summands(potential, lambda term: bool(term.variable_mask & moving)):
        alike.setdefault(in_coordinates(term).variable_mask & others, []).append(term)
    found = list(filter(None, map(search.among, alike.values())))
    return found[0] if len(found) == 1 else None
