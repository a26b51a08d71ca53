"""Chooses the most natural of several solutions that fit the data equally well."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

import numpy as np

from ..model import Array
from ..numerics.work import Work
from .least_squares import Solution
from .objective import Objective, Refused
from .overlay import rms, within_half_turn
from .problem import Guess, Problem

AS_GOOD = 0.5  # rows' worth by which an rms may rise, as it would if a value moved by one standard deviation


def _without_whole_turns(problem: Problem, x: Array) -> Iterator[Array]:
    """Changes that take whole turns off the angles among the starts and the zeros: off all, or else off one."""
    is_wound = problem.is_angle & ~problem.is_constant & (abs(x) > 1.05 * math.pi)
    groups = [is_wound, *(np.eye(len(x), dtype=bool)[is_wound] if is_wound.sum() > 1 else ())]
    return (np.where(group, within_half_turn(x) - x, 0) for group in groups if group.any())


def _towards_given(idle: Array, problem: Problem, x: Array) -> Iterator[Array]:
    """Changes along the `idle` directions that bring values back to the user's own: the zeros first of all."""
    given, sizes = problem.vector(problem.system, problem.overlay.zeros), problem.sizes(x)
    for direction in idle.T:
        last = int(np.flatnonzero(abs(direction / sizes) > 0.01 * abs(direction / sizes).max())[-1])
        if abs(change := given[last] - x[last]) > 1e-9 * sizes[last]:
            yield change / direction[last] * direction


def tidied(objective: Objective, solution: Solution, idle: Array) -> Work[Guess]:
    """Each change is kept only if the model stays as it is. `idle` has a column for each harmless change."""
    problem, guess = objective.problem, solution.guess
    allowed = (1 + AS_GOOD / objective.count) * rms(solution.residuals) + objective.tolerance * problem.spreads
    kinds: list[Callable[[Problem, Array], Iterator[Array]]] = [partial(_towards_given, idle), _without_whole_turns]
    for changes in kinds:
        for change in changes(problem, guess.x):
            trial = guess._replace(x=guess.x + change)
            with suppress(Refused):
                if (rms(objective.residuals((yield from objective.model(trial)))) <= allowed).all():
                    guess = trial
    return guess
