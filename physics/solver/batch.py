"""The stepper's method for many copies at once. Each has its own clock and its own step size.

So a copy takes the steps that it would take alone, and one that is in trouble costs the others nothing.
"""

import copy
import math
from typing import Any, Self

import numpy as np

from ..model import Array, System
from ..model.work import Work
from .copies import Copies
from .pieces import Pieces
from .stepper import END, HUGE, LEAP, RESULTS, STAGES, TIMES, WEIGHTS
from .trajectory import BRIEFEST, MAX_SPLITS

TOLERANCE = 1e-12  # per step, of each component's scale
PATIENCE = 2500  # tries for one radian of the fastest motion, after which a copy is given up
SAFETY = 0.75  # of the step that would just do; it keeps refused tries few
SHORTEST = 8 * np.finfo(float).eps  # of the time
FROM_STATE = np.column_stack([np.ones(STAGES), WEIGHTS])
MOST = 2048  # copies in one step, since more would not fit in the processor's cache


class Batch:
    def __init__(self, copies: Copies, tolerance: float = TOLERANCE, patience: int = PATIENCE) -> None:
        self.copies, self._tolerance, self._patience = copies, tolerance, patience
        self.t, self.states, self._angles = np.zeros(copies.count), copies.states.copy(), copies.angles.copy()
        self.failed: Any = ~np.isfinite(self.states).all(axis=0)  # such a copy keeps the time and state that it reached
        self._sizes = 0.05 / copies.rates  # s: the step to try next
        self._growth = np.full(copies.count, 10.0)
        self._marks, self._tries = np.zeros(copies.count), np.zeros(copies.count)  # since the last whole radian
        with np.errstate(all="ignore"):
            slopes = copies.these(slice(None)).slopes(self.t, self.states)
        # Totals at the end of the state, such as the energy lost, often cannot change.
        self._moving = max((k + 1 for k, slope in enumerate(slopes) if np.ndim(slope) or slope), default=1)
        self._slopes = np.array(np.broadcast_arrays(self.t, *slopes[: self._moving])[1:])

    def snapshot(self) -> Self:
        """Another that goes on from here."""
        other = copy.copy(self)
        vars(other).update({name: part.copy() for name, part in vars(self).items() if isinstance(part, np.ndarray)})
        return other

    def rows(self, which: Any) -> Array:
        """Where these copies have come to, as `System.table` takes it."""
        return np.concatenate([self.states[:, which], self._angles[:, which]])

    def behind(self, end: Array | float) -> Any:
        """The numbers of the copies to step next, on the way to this time (s)."""
        return np.flatnonzero((self.t < end) & ~self.failed)[:MOST]

    def share(self, end: Array | float) -> float:
        """Of the way there that has been covered."""
        return float(np.where(self.failed, 1, np.minimum(self.t / end, 1)).mean())

    def step(self, which: Any, share: float = 0.0) -> Work[Pieces]:
        """Try one step for each of these copies. One that was not accurate enough covers no time. It yields `share`."""
        at = slice(None) if len(which) == self.copies.count else which  # a slice is quicker
        many, t, state, moving = self.copies.these(at), self.t[at].copy(), self.states[:, at], self._moving
        size, is_last_try = self._size_to_try(many, at)
        table = np.empty((1 + STAGES, moving, len(t)))  # the state, and then each stage's change over the step
        table[0], table[1], flat = state[:moving], size * self._slopes[:, at], table.reshape(1 + STAGES, -1)
        point, times = np.array(state, order="C"), t + np.multiply.outer(TIMES, size)
        for stage in range(1, STAGES):
            with np.errstate(all="ignore"):  # a try that overflows is simply refused
                FROM_STATE[stage, : stage + 1].dot(flat[: stage + 1], out=point[:moving].reshape(-1))
                for row, slope in zip(table[stage + 1], many.slopes(times[stage], point), strict=False):
                    np.multiply(slope, size, out=row)
            yield share
        with np.errstate(all="ignore"):
            results = RESULTS.dot(flat[1:]).reshape(-1, moving, len(t))
            terms, angles = np.zeros((8, *state.shape)), self._angles[:, at].copy()
            terms[0], terms[1:, :moving] = state, results[:7]
            last = state + terms[1]
            turns = _turns(many, last, angles)
            error = self._error(at, table[0], last[:moving], results[7:])
            # A phasor that turns too far in one step leaves its direction in doubt.
            error += 100 * ((abs(turns) > 1.5).any(axis=0) & (size * self.copies.rates[at] > 2.0**-MAX_SPLITS))
            good: Any = error < np.where(is_last_try, LEAP, 1)
            self._sizes[at] = size * np.minimum(np.fmax(SAFETY * error**-0.125, 0.2), self._growth[at])
            self._slopes[:, at] = np.where(good, table[1 + END] / size, self._slopes[:, at])
        until, self._growth[at] = np.where(good, t + size, t), np.where(good, 10, 1)
        self.t[at], self.states[:, at] = until, np.where(good, last, state)
        self._angles[:, at] = np.where(good, angles + turns, angles)
        self.failed[at] = self._is_stuck(at) | (is_last_try & ~good)
        return Pieces(which, t, until, t, size, terms, angles)

    def _size_to_try(self, many: System, at: Any) -> tuple[Array, Any]:
        t, longest = self.t[at], 1 / self.copies.rates[at]
        most = np.minimum(np.maximum(many.longest_step(t, self.states[:, at]), BRIEFEST * longest), longest)
        size, shortest = np.minimum(self._sizes[at], most), SHORTEST * np.maximum(t, 1e-3 * longest)
        return t + np.maximum(size, shortest) - t, size <= shortest  # exactly what the clock can add

    def _error(self, at: Any, state: Array, last: Array, estimates: Array) -> Array:
        """In tolerances, and NaN if the try has failed."""
        largest = np.maximum(abs(state), abs(last))
        allowed = self._tolerance * (self.copies.sizes[: len(state), at] + largest) + 1e-150
        fifth, third = ((estimates / allowed) ** 2).sum(axis=1)
        error = fifth / np.sqrt((fifth + 0.01 * third + 1e-300) * len(state))
        return np.where(largest.max(axis=0) < HUGE, error, np.nan)

    def _is_stuck(self, which: Any) -> Any:
        t, marks = self.t[which], self._marks[which]
        has_moved = (t - marks) * self.copies.rates[which] >= 1
        self._marks[which] = np.where(has_moved, t, marks)
        self._tries[which] = np.where(has_moved, 0, self._tries[which] + 1)
        return self._tries[which] > self._patience


def _turns(many: System, state: Array, angles: Array) -> Array:
    """From these angles to the phasors' arguments, the short way round."""
    phasors = np.reshape(many.phasors(state), angles.shape)
    return np.where(phasors == 0, 0, (np.angle(phasors) - angles + math.pi) % math.tau - math.pi)
