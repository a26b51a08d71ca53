"""The residuals of a guess in some rows of the data, and their derivatives.

The rows fall into pieces. The first sets off from the system's own start, and each later one from a restart, whose
state is unknown too. Without restarts this is single shooting, and with them multiple shooting.

Derivatives are differences between two runs that take just the same steps, which is Bock's internal numerical
differentiation. If each run chose its own steps, the difference of their errors would drown the derivative.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from ..model import Array, System, capabilities
from ..model.outcome import is_mistake_in_equations
from ..model.state import Restart
from ..numerics import Indices, Mask
from ..numerics.work import Work
from ..solver.scales import distance_sizes
from ..solver.trajectory import StepPlan, Trajectory
from ..translation import tr
from .problem import Guess, Problem
from .shots import chunks, held_at_end, prepared

TOLERANCE = 1e-8  # per step; the model is then right to about 1e-7 of its size after fifty swings
LOOSER = 1e3  # the factor on that tolerance for a run that follows a plan, so that it refuses none of its steps
RESPONSE = 1e-7  # of the data's spread: the change in the model from which a derivative is best taken
FIRST_STEP, LONGEST_STEP = 1e-8, 1e-3  # of an unknown's size, for a derivative
DEAD = 1e3  # tolerances: an unknown whose whole size changes the model by less than this has no effect
FIRST_STEPS_PER_RADIAN = 300  # of the data; the first trial is given up after so many of the solver's steps
MORE_WORK = 8  # a later trial is given up after so many times the steps of the first


class Refused(ValueError):
    """The model cannot start, or cannot be followed, with a trial's values."""


class Piece(NamedTuple):
    """The rows that follow one start."""

    restart: int | None  # its number among the guess's restarts, or None for the system's own start
    rows: slice  # among the objective's rows


class Model(NamedTuple):
    """What a guess gives."""

    guess: Guess
    values: Array  # the matched quantities with their zeros; it has a row for each match
    plans: list[StepPlan]  # the steps that each piece took


class Slopes(NamedTuple):
    """How the weighted model changes with each unknown, per unit of its size. A row stands for one measurement."""

    model: Model
    shared: Array  # a column for each entry of a guess's `x`
    local: list[tuple[slice, Array]]  # for each restart, its rows and a column for each free part of its state


def state_sizes(system: System) -> Array:
    """A typical size for each part of the state, or zero for one that is the same in all neighbouring motions."""
    return distance_sizes(system) * capabilities.free_starts(system)


class Objective:
    """Its sizes, its scales and its limit on work come from the first guess, and then stay as they are."""

    def __init__(
        self, problem: Problem, guess: Guess, rows: Indices, errors: Array, tolerance: float = TOLERANCE
    ) -> None:
        """`errors` has the typical residual of each match, by which its rows are divided."""
        self.problem, self.tolerance, self.sizes = problem, tolerance, problem.sizes(guess.x)
        self.t, self._measured = problem.overlay.t[rows], problem.overlay.measured[:, rows]
        self._weights = np.isfinite(self._measured) / errors[:, None]
        self.count = int(np.count_nonzero(self._weights))
        system = self._system(guess.x)
        try:
            self._first_motion = Trajectory(system)
        except ValueError as error:
            raise Refused(str(error)) from None
        self._state_sizes = state_sizes(system) if guess.restarts else np.zeros(0)
        edges = [0, *self.t.searchsorted([restart.t for restart in guess.restarts]).tolist(), len(self.t)]
        pieces = (Piece(k - 1 if k else None, slice(edges[k], edges[k + 1])) for k in range(len(edges) - 1))
        self.pieces = [piece for piece in pieces if piece.rows.start < piece.rows.stop]
        self._most_steps = 2000 + FIRST_STEPS_PER_RADIAN * float(np.ptp(self.t)) / problem.time_scale
        self._steps_seen = 0
        self._steps = np.full(len(guess.x), FIRST_STEP)

    # The model

    def _system(self, x: Array) -> System:
        try:
            return self.problem.system_at(x)
        except (ValueError, ArithmeticError) as error:
            raise Refused(str(error)) from None

    def _shot(self, system: System, restart: Restart | None, rows: slice, plan: StepPlan) -> Work[Array]:
        """The matched quantities in the rows of one piece. It follows the plan of steps, or fills an empty one."""
        parts, reached = [], restart.t if restart else 0.0
        tolerance = self.tolerance * (LOOSER if plan else 1)
        try:
            if restart and capabilities.is_beyond_wall(system, restart.t, np.array(restart.state)):
                raise ValueError(tr("it would restart inside a contact"))
            trajectory = Trajectory(system, tolerance, like=self._first_motion, start=restart, plan=plan.copy() or plan)
            for times in chunks(self.t[rows], trajectory.rate):
                yield from prepared(trajectory, reached, float(times[-1]), self._most_steps)
                parts.append(self.problem.overlay.predicted(system, held_at_end(trajectory, times)))
                reached = float(times[-1])
                yield 0.0
        except (ValueError, ArithmeticError) as error:
            if is_mistake_in_equations(error):
                raise
            raise Refused(str(error)) from None
        if not np.isfinite(values := np.concatenate(parts, axis=1)).all():
            raise Refused(tr("a matched quantity has no value"))
        self._steps_seen = max(self._steps_seen, trajectory.steps)
        return values

    def _values(self, guess: Guess, plans: list[StepPlan], before: Array | None = None) -> Work[Array]:
        """If the values `before` a change of the starts are given, only the first piece is computed anew."""
        system, zeros = self._system(guess.x), self.problem.zeros_at(guess.x)[:, None]
        values = np.empty(self._measured.shape) if before is None else before.copy()
        for (number, rows), plan in zip(self.pieces, plans, strict=True):
            if before is None or number is None:
                restart = None if number is None else guess.restarts[number]
                values[:, rows] = (yield from self._shot(system, restart, rows, plan)) + zeros
        return values

    def model(self, guess: Guess) -> Work[Model]:
        is_first, plans = not self._steps_seen, [StepPlan() for _ in self.pieces]
        values = yield from self._values(guess, plans)
        if is_first:
            self._most_steps = 500 + MORE_WORK * self._steps_seen
        return Model(guess, values, plans)

    def residuals(self, model: Model) -> Array:
        """The data less the model, with a row for each match and NaN for a gap."""
        return self.problem.overlay.differences(self._measured, model.values)

    def weighted(self, values: Array, rows: slice = slice(None)) -> Array:
        """Residuals or changes as one vector, row after row, in units of their errors and with zero for a gap."""
        weights = self._weights[:, rows]
        return np.where(weights > 0, values * weights, 0).T.ravel()

    def moved(self, guess: Guess, shared: Array, local: list[Array]) -> Guess:
        """The guess after a step, which is laid out like the columns of `Slopes`."""
        restarts, numbers = list(guess.restarts), [piece.restart for piece in self.pieces if piece.restart is not None]
        for number, step in zip(numbers, local, strict=False):
            restarts[number] = self._moved_restart(restarts[number], step)
        return Guess(guess.x + shared * self.sizes, tuple(restarts))

    def _moved_restart(self, restart: Restart, step: Array) -> Restart:
        state, is_free = np.array(restart.state), self._state_sizes > 0
        state[is_free] += step * self._state_sizes[is_free]
        return restart._replace(state=tuple(state.tolist()))

    # Derivatives

    def _change(self, before: Array, after: Array) -> tuple[Array, float]:
        """The change in the model, and its typical size as a share of the data's spread."""
        change = self.problem.overlay.differences(after, before)
        return change, float(np.sqrt((change**2).mean(axis=1) / self.problem.spreads**2).max())

    def _derivative(self, at: Callable[[float], Work[Array]], values: Array, step: float) -> Work[tuple[Array, float]]:
        """A forward difference, and the step to use next time. Nothing is assumed of how sensitive the model is."""
        for attempt in range(4):
            try:
                change, response = self._change(values, (yield from at(step)))
            except Refused:
                step = -step if attempt % 2 == 0 else step / 100  # The unknown may be at a limit.
                continue
            better = math.copysign(min(abs(step) * RESPONSE / (response or 1e-300), LONGEST_STEP), step)
            if 0.1 < better / step < 100 or attempt == 3:
                return change / step * (response > DEAD * self.tolerance * abs(step)), better
            step = better
        return 0 * values, FIRST_STEP

    def _along(self, model: Model, direction: Array, step: float) -> Work[Array]:
        before = None if direction[~self.problem.is_start].any() else model.values
        return self._values(self.moved(model.guess, step * direction, []), model.plans, before)

    def slopes(self, model: Model, varied: Mask) -> Work[Slopes]:
        """The derivatives of a model. Those by the unknowns that are not `varied` are zero."""
        problem, directions = self.problem, np.eye(len(varied))
        shared = np.zeros((model.values.size, len(varied)))
        for index in np.flatnonzero(varied).tolist():
            if index < len(problem.parameters):
                at = partial(self._along, model, directions[index])
                change, self._steps[index] = yield from self._derivative(at, model.values, self._steps[index])
            else:
                change = np.zeros(model.values.shape)
                change[problem.free_zeros[index - len(problem.parameters)]] = self.sizes[index]
            shared[:, index] = self.weighted(change)
        local = []
        for (number, rows), plan in zip(self.pieces, model.plans, strict=True):
            if number is not None:
                local.append((yield from self._local_slopes(model, model.guess.restarts[number], rows, plan)))
        return Slopes(model, shared, local)

    def _local_slopes(self, model: Model, restart: Restart, rows: slice, plan: StepPlan) -> Work[tuple[slice, Array]]:
        system = self._system(model.guess.x)
        without_zeros = model.values[:, rows] - self.problem.zeros_at(model.guess.x)[:, None]

        def at(direction: Array, step: float) -> Work[Array]:
            return self._shot(system, self._moved_restart(restart, step * direction), rows, plan)

        columns, matches = [], len(without_zeros)
        for direction in np.eye(int(np.count_nonzero(self._state_sizes))):
            change, _ = yield from self._derivative(partial(at, direction), without_zeros, FIRST_STEP)
            columns.append(self.weighted(change, rows))
        return slice(rows.start * matches, rows.stop * matches), np.column_stack(columns)

    def central_slope(self, model: Model, direction: Array, step: float) -> Work[Array]:
        """The derivative along a direction among the shared unknowns, by a central difference."""
        ahead = yield from self._along(model, direction, step)
        behind = yield from self._along(model, direction, -step)
        return self.weighted(self._change(behind, ahead)[0]) / (2 * step)
