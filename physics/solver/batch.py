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
MOST = 2048  # copies in one step, since more would not fit in the processor's cache


class Batch:
    def __init__(self, copies: Copies, tolerance: float = TOLERANCE, patience: int = PATIENCE) -> None:
        self.copies, self._tolerance, self._patience = copies, tolerance, patience
        self.t, self.states, self._angles = np.zeros(copies.count), copies.states.copy(), copies.angles.copy()
        self.failed: Any = ~np.isfinite(self.states).all(axis=0)  # such a copy keeps the time and state that it reached
        self._sizes = 0.05 / copies.rates  # s: the step to try next
        self._growth = np.full(copies.count, 10.0)
        self._marks, self._tries = np.zeros(copies.count), np.zeros(copies.count)  # since the last whole radian
        self._slopes = np.full_like(self.states, np.nan)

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
        """Try one step for each of these copies, and give those that were accurate enough. It yields `share`."""
        many, t, state = self.copies.these(which), self.t[which], self.states.take(which, axis=1)
        size, is_last_try = self._size_to_try(many, which)
        table = np.empty((STAGES, *state.shape))  # each stage's slope
        table[0], flat = self._slopes.take(which, axis=1), table.reshape(STAGES, -1)
        for stage in range(0 if np.isnan(table[0, 0]).any() else 1, STAGES):
            with np.errstate(all="ignore"):  # a try that overflows is simply refused
                point = WEIGHTS[stage, :stage].dot(flat[:stage]).reshape(state.shape)
                point *= size
                point += state
                for row, slope in zip(table[stage], many.slopes(t + TIMES[stage] * size, point), strict=True):
                    row[:] = slope
            yield share
        with np.errstate(all="ignore"):
            results = size * RESULTS.dot(flat).reshape(-1, *state.shape)
            last, angles = state + results[0], self._angles[:, which]
            turns = _turns(many, last, angles)
            error = self._error(which, state, last, results[7:])
            # A phasor that turns too far in one step leaves its direction in doubt.
            error += 100 * ((abs(turns) > 1.5).any(axis=0) & (size * self.copies.rates[which] > 2.0**-MAX_SPLITS))
            good: Any = error < np.where(is_last_try, LEAP, 1)
            self._sizes[which] = size * np.minimum(np.fmax(0.9 * error**-0.125, 0.2), self._growth[which])
        self._growth[which] = np.where(good, 10, 1)
        self.t[which], self.states[:, which] = np.where(good, t + size, t), np.where(good, last, state)
        self._slopes[:, which] = np.where(good, table[END], table[0])
        self._angles[:, which] = np.where(good, angles + turns, angles)
        self.failed[which] = self._is_stuck(which) | (is_last_try & ~good)
        tried = Pieces(which, t, t + size, t, size, np.concatenate([state[None], results[:7]]), angles)
        return tried if good.all() else tried.only(good)

    def _size_to_try(self, many: System, which: Any) -> tuple[Array, Any]:
        t, longest = self.t[which], 1 / self.copies.rates[which]
        most = np.clip(many.longest_step(t, self.states[:, which]), BRIEFEST * longest, longest)
        size, shortest = np.minimum(self._sizes[which], most), 8 * np.spacing(np.maximum(t, 1e-3 * longest))
        return t + np.maximum(size, shortest) - t, size <= shortest  # exactly what the clock can add

    def _error(self, which: Any, state: Array, last: Array, estimates: Array) -> Array:
        """In tolerances, and NaN if the try has failed."""
        allowed = self._tolerance * (self.copies.sizes.take(which, axis=1) + np.maximum(abs(state), abs(last))) + 1e-150
        fifth, third = ((estimates / allowed) ** 2).sum(axis=1)
        error = fifth / np.sqrt((fifth + 0.01 * third + 1e-300) * len(state))
        return np.where(abs(last).max(axis=0) < HUGE, error, np.nan)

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
