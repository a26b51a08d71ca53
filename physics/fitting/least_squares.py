"""Minimises the sum of the squared residuals, by the Levenberg–Marquardt method with a trust region and bounds.

SciPy's `least_squares` would do for single shooting, but a published page has no SciPy, and a page must be able to
draw a frame between any two steps. The restarts are eliminated by a Schur complement, so their work grows linearly.
"""

import math
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ..model import Array
from ..numerics import Mask
from ..numerics.work import Work
from .objective import Model, Objective, Refused, Slopes
from .problem import Guess

NULL = 3e-6  # of the largest singular value: the differences cannot tell a direction that is weaker from no effect
FIRST_RADIUS, GREATEST_RADIUS = 1.0, 2.0  # the longest step of any unknown, in units of its size
MOST_TRIALS = 10  # of one iteration


class Effort(NamedTuple):
    """How hard a minimum is sought."""

    iterations: int
    gain: float  # it stops when a step could lower the sum by less than this share
    # The data count as so many independent measurements, against a prior of one size about the first guess. That
    # keeps an unknown in place until a stretch of data is long enough to say something about it.
    evidence: float
    is_rough: bool = False  # whether it may stop after a step that did just what was expected, with no new derivatives


class Solution(NamedTuple):
    """Where a minimisation has ended."""

    guess: Guess
    residuals: Array  # a row for each match, in its own unit
    slopes: Slopes  # at the start of the last iteration
    has_converged: bool


class _Step(NamedTuple):
    shared: Array
    local: list[Array]
    damping: float

    @property
    def length(self) -> float:
        return max(float(abs(part).max(initial=0)) for part in (self.shared, *self.local))


class _NormalEquations:
    """The linearised problem at one guess, in units of the unknowns' sizes."""

    def __init__(self, slopes: Slopes, residuals: Array, prior: float, offset: Array) -> None:
        """`offset` is how far the shared unknowns have come from the centre of the prior, which has this weight."""
        shared = slopes.shared
        self._matrix, self._prior = shared.T @ shared, prior
        self.descent = shared.T @ residuals - prior * offset
        self._local = [(own.T @ own, own.T @ shared[rows], own.T @ residuals[rows]) for rows, own in slopes.local]

    def step(self, damping: float, is_active: Mask) -> _Step:
        matrix, descent, eliminated = self._matrix.copy(), self.descent.copy(), []
        for own, mixed, own_descent in self._local:
            ridge = damping + self._prior + NULL**2 * own.diagonal().max() + 1e-300
            solved = np.linalg.solve(own + ridge * np.eye(len(own)), np.column_stack([mixed, own_descent]))
            matrix, descent = matrix - mixed.T @ solved[:, :-1], descent - mixed.T @ solved[:, -1]
            eliminated.append(solved)
        shared, lengths = np.zeros(len(descent)), np.sqrt(self._matrix.diagonal())
        if (which := np.flatnonzero(is_active & (lengths > 0))).size:
            matrix, lengths = matrix[np.ix_(which, which)], lengths[which]
            strengths, directions = np.linalg.eigh(matrix / np.outer(lengths, lengths))
            # The step is kept at right angles to every direction that has no effect.
            idle = directions[:, strengths < NULL**2 * strengths[-1]] / lengths[:, None]
            basis = np.linalg.qr(idle, mode="complete").Q[:, idle.shape[1] :] if idle.size else np.eye(len(which))
            damped = basis.T @ matrix @ basis + (damping + self._prior) * np.eye(basis.shape[1])
            shared[which] = basis @ np.linalg.solve(damped, basis.T @ descent[which])
        return _Step(shared, [solved[:, -1] - solved[:, :-1] @ shared for solved in eliminated], damping)

    def within(self, radius: float, is_active: Mask) -> _Step:
        """The Gauss–Newton step, or a damped one that is about as long as the radius allows."""
        if (step := self.step(0.0, is_active)).length <= radius:
            return step
        steepest = max(float(np.linalg.norm(part)) for part in (self.descent, *(one[2] for one in self._local)))
        high = np.log(steepest * (1 + len(self._local)) / radius)
        low = high - 50
        for _ in range(10):
            middle = (low + high) / 2
            low, high = (low, middle) if self.step(np.exp(middle), is_active).length <= radius else (middle, high)
        return self.step(np.exp(high), is_active)

    def gain(self, step: _Step) -> float:
        """By how much the linearised sum falls in a step."""
        shared = step.shared
        gain = shared @ (2 * self.descent - self._matrix @ shared - self._prior * shared)
        for (own, mixed, own_descent), local in zip(self._local, step.local, strict=True):
            gain += local @ (2 * own_descent - 2 * mixed @ shared - own @ local)
        return float(gain)


class _Bounds:
    """The limits of the shared unknowns. Some are found only when the system refuses a value, as a restitution of 2."""

    def __init__(self, objective: Objective) -> None:
        self._problem, self._sizes = objective.problem, objective.sizes
        self._lows, self._highs = self._problem.lows.copy(), self._problem.highs.copy()

    def step(self, equations: _NormalEquations, x: Array, radius: float, varied: Mask) -> _Step:
        """A step in which an unknown that is pressed against its limit takes no part."""
        below, above = (self._lows - x) / self._sizes, (self._highs - x) / self._sizes
        is_active = varied.copy()
        while True:
            step = equations.within(radius, is_active)
            is_pressed = ((below > -1e-9) & (step.shared < 0)) | ((above < 1e-9) & (step.shared > 0))
            if not is_pressed.any():
                return step
            is_active &= ~is_pressed

    def shortened(self, step: _Step, x: Array) -> _Step:
        """The part of a step that comes before any unknown reaches its limit."""
        is_moved = step.shared != 0
        room = (np.where(step.shared < 0, self._lows, self._highs) - x) / self._sizes
        share = float((room[is_moved] / step.shared[is_moved]).min(initial=1))
        return _Step(share * step.shared, [share * local for local in step.local], step.damping)

    def clipped(self, guess: Guess) -> Guess:
        return guess._replace(x=np.clip(guess.x, self._lows, self._highs))

    def _is_allowed(self, x: Array) -> bool:
        with suppress(ValueError, ArithmeticError):
            self._problem.system_at(x)
            return True
        return False

    def learn(self, x: Array, refused: Array) -> Work[bool]:
        """Find the limit of each unknown that the system refuses by itself. Returns whether there is any."""
        has_found = False
        for index in () if self._is_allowed(refused) else range(len(self._problem.parameters)):
            trial, inside, outside = x.copy(), x[index], refused[index]
            trial[index] = outside
            if self._is_allowed(trial):
                continue
            for _ in range(24):
                trial[index] = middle = (inside + outside) / 2
                inside, outside = (middle, outside) if self._is_allowed(trial) else (inside, middle)
                yield 0.0
            (self._highs if refused[index] > x[index] else self._lows)[index], has_found = inside, True
        return has_found


class _Point(NamedTuple):
    """A guess that has been tried."""

    model: Model
    residuals: Array  # weighted

    @property
    def guess(self) -> Guess:
        return self.model.guess


class _Minimiser:
    """The state of one minimisation."""

    def __init__(self, objective: Objective, centre: Array, varied: Mask, effort: Effort) -> None:
        self._objective, self._centre, self._varied, self._effort = objective, centre, varied, effort
        self._bounds, self._radius, self._prior = _Bounds(objective), FIRST_RADIUS, 0.0

    def tried(self, guess: Guess) -> Work[_Point]:
        model = yield from self._objective.model(guess)
        return _Point(model, self._objective.weighted(self._objective.residuals(model)))

    def _offset(self, guess: Guess) -> Array:
        return (guess.x - self._centre) / self._objective.sizes

    def _sum(self, point: _Point) -> float:
        return float(point.residuals @ point.residuals + self._prior * np.sum(self._offset(point.guess) ** 2))

    def _after(self, point: _Point, step: _Step) -> Guess:
        return self._bounds.clipped(self._objective.moved(point.guess, step.shared, step.local))

    def _corrected(self, point: _Point, slopes: Slopes, step: _Step, trial: _Point) -> Work[_Point]:
        """Bend a step back into a curved valley, as geodesic acceleration does. That needs no new derivatives."""
        curvature = trial.residuals - point.residuals + slopes.shared @ step.shared
        for (rows, own), local in zip(slopes.local, step.local, strict=True):
            curvature[rows] += own @ local
        equations = _NormalEquations(slopes, curvature, self._prior, 0 * step.shared)
        correction = equations.step(step.damping, step.shared != 0)
        if correction.length < step.length:
            with suppress(Refused):
                return min(trial, (yield from self.tried(self._after(trial, correction))), key=self._sum)
        return trial

    def iterated(self, point: _Point, slopes: Slopes) -> Work[tuple[_Point, bool]]:
        """A better point, and whether it is as good as the effort asks for."""
        squares = float(point.residuals @ point.residuals)
        self._prior, enough = squares / self._effort.evidence, self._effort.gain * squares
        equations = _NormalEquations(slopes, point.residuals, self._prior, self._offset(point.guess))
        possible = equations.gain(self._bounds.step(equations, point.guess.x, math.inf, self._varied))
        for _ in range(MOST_TRIALS):
            step = self._bounds.step(equations, point.guess.x, self._radius, self._varied)
            step = self._bounds.shortened(step, point.guess.x)
            guess, expected = self._after(point, step), equations.gain(step)
            try:
                trial = yield from self.tried(guess)
            except Refused:
                if not (yield from self._bounds.learn(point.guess.x, guess.x)):
                    self._radius = step.length / 4
                continue
            if self._sum(point) - self._sum(trial) < 0.75 * expected and possible > enough:
                trial = yield from self._corrected(point, slopes, step, trial)
            gain = self._sum(point) - self._sum(trial)
            if gain < 0.25 * expected:
                self._radius = step.length / 3
            elif gain > 0.75 * expected:
                self._radius = min(max(self._radius, 3 * step.length), GREATEST_RADIUS)
            if gain > 0:
                has_arrived = self._effort.is_rough and abs(possible - gain) < self._effort.gain * self._sum(trial)
                return trial, possible <= enough or has_arrived
            if possible <= enough or expected <= 1e-3 * enough:
                break
        return point, True  # No step helps, as at a corner of the sum, or where only the solver's own error is left.


def minimised(objective: Objective, guess: Guess, varied: Mask, effort: Effort) -> Work[Solution]:
    """The nearest minimum. It raises `Refused` only if the model cannot be followed with the first guess."""
    minimiser = _Minimiser(objective, guess.x, varied, effort)
    point, has_converged = (yield from minimiser.tried(guess)), False
    for _ in range(effort.iterations):
        slopes = yield from objective.slopes(point.model, varied)
        point, has_converged = yield from minimiser.iterated(point, slopes)
        if has_converged:
            break
    return Solution(point.guess, objective.residuals(point.model), slopes, has_converged)
