"""The stepper's method for many copies at once. Each has its own clock and its own step size.

So a copy takes the steps that it would take alone, and one that is in trouble costs the others nothing.
"""

import copy
import math
from typing import Any, Self

import numpy as np

from ..model import Array, System
from ..model.mode import Mode
from ..model.step import change
from ..model.stopped import TOO_FAST
from ..numerics.work import Work
from . import switching
from .batch_watch import BatchWatch
from .block import MAX_SPLITS
from .copies import Copies
from .integration import BRIEFEST, Clock, patience
from .pieces import Pieces
from .stepper import END, HUGE, LEAP, NOISE, RESULTS, SHORT, STAGES, TIMES, WEIGHTS

TOLERANCE = 1e-12  # per step, of each component's scale
PATIENCE = 2500  # tries for one radian of the fastest motion, after which a copy is given up
SAFETY = 0.75  # of the step that would just do; it keeps refused tries few
SHORTEST = 8 * np.finfo(float).eps  # of the time
FROM_STATE = np.column_stack([np.ones(STAGES), WEIGHTS])
MOST = 2048  # copies in one step, since more would not fit in the processor's cache


class Batch:
    def __init__(self, copies: Copies, tolerance: float = TOLERANCE, tries: int = PATIENCE) -> None:
        self.copies, self._tolerance, self._patience = copies, tolerance, patience(tries, copies.system.mode())
        self.t, self.states, self._angles = np.zeros(copies.count), copies.states.copy(), copies.angles.copy()
        self.failed: Any = ~np.isfinite(self.states).all(axis=0)  # such a copy keeps the time and state that it reached
        self._sizes = 0.05 / copies.rates  # s: the step to try next
        self._growth = np.full(copies.count, 10.0)
        self._marks, self._tries = np.zeros(copies.count), np.zeros(copies.count)  # since the last whole radian
        self._is_noisy = np.zeros(copies.count, dtype=bool)  # whether rounding seems to limit its accuracy
        self._chatter, self._switches = np.zeros((2, copies.count), dtype=int)  # as in `Place`
        self.watch = BatchWatch(copies, tolerance)
        with np.errstate(all="ignore"):
            at_zero = np.zeros((len(copies.system.mode().sides), copies.count))
            mode = switching.settled(copies.these(slice(None)).mode(at_zero), self.t, self.states)
            self._sides, slopes = mode.sides, mode.slopes(self.t, self.states)
        # Totals at the end of the state, such as the energy lost, often cannot change.
        self._moving = max((k + 1 for k, slope in enumerate(slopes) if np.ndim(slope) or slope), default=1)
        self._slopes = np.array(np.broadcast_arrays(self.t, *slopes[: self._moving])[1:])

    def snapshot(self) -> Self:
        """Another that goes on from here."""
        other = copy.copy(self)
        vars(other).update({name: part.copy() for name, part in vars(self).items() if isinstance(part, np.ndarray)})
        other.watch = self.watch.snapshot()
        return other

    def rows(self, which: Any) -> Array:
        """Where these copies have come to, as `System.table` takes it."""
        return np.concatenate([self.states[:, which], self._angles[:, which]])

    def why_failed(self, number: int) -> str:
        t, state = float(self.t[number]), self.states[:, number]
        if self._chatter[number] > switching.MAX_CHATTER:
            return self.copies.system.mode().why_chatter(self._switches[number])
        return self.copies.why_stopped(number, t, state) or self.watch.why_lost(number) or TOO_FAST

    def behind(self, end: Array | float) -> Any:
        """The numbers of the copies to step next, on the way to this time (s)."""
        return np.flatnonzero((self.t < end) & ~self.failed)[:MOST]

    def share(self, end: Array | float) -> float:
        """Of the way there that has been covered."""
        return float(np.where(self.failed, 1, np.minimum(self.t / end, 1)).mean())

    def step(self, which: Any, share: float = 0.0) -> Work[Pieces]:
        """Try one step for each of these copies. One that was not accurate enough covers no time. It yields `share`."""
        at = slice(None) if len(which) == self.copies.count else which  # a slice is quicker
        mode, t, state, moving = self._mode(at), self.t[at].copy(), self.states[:, at], self._moving
        size, is_last_try = self._size_to_try(mode, at)
        table = np.empty((1 + STAGES, moving, len(t)))  # the state, and then each stage's change over the step
        table[0], table[1], flat = state[:moving], size * self._slopes[:, at], table.reshape(1 + STAGES, -1)
        point, times = np.array(state, order="C"), t + np.multiply.outer(TIMES, size)
        moving_part = point[:moving].reshape(-1)
        for stage in range(1, STAGES):
            with np.errstate(all="ignore"):  # a try that overflows is simply refused
                FROM_STATE[stage, : stage + 1].dot(flat[: stage + 1], out=moving_part)
                for row, slope in zip(table[stage + 1], mode.slopes(times[stage], point), strict=False):
                    np.multiply(slope, size, out=row)
            yield share
        with np.errstate(all="ignore"):
            results = RESULTS.dot(flat[1:]).reshape(-1, moving, len(t))
            terms = np.empty((8, *state.shape))
            terms[0], terms[1:, :moving], terms[1:, moving:] = state, results[:7], 0
            steps = Pieces(which, t, t + size, t, size, terms, self._angles[:, at].copy())
            error = self._error(mode, at, steps, results[7:])
            good = self._accept(mode, at, steps, error, is_last_try, table[1 + END] / size)
        self.failed[at] = self._is_stuck(at) | (is_last_try & ~good)
        return steps._replace(until=self.t[at].copy())

    def _mode(self, which: Any) -> Mode:
        return self.copies.these(which).mode(self._sides[:, which])

    def _size_to_try(self, mode: Mode, at: Any) -> tuple[Array, Any]:
        t, clock = self.t[at], Clock(self.copies.rates[at], self.copies.are_scale_free[at])
        longest = clock.longest_step(t)
        most = np.minimum(np.maximum(mode.longest_step(t, self.states[:, at]), BRIEFEST / clock.rate), longest)
        size = np.minimum(np.minimum(self._sizes[at], self.watch.longest[at]), most)
        shortest = SHORTEST * np.maximum(t, 1e-3 * longest)
        return t + np.maximum(size, shortest) - t, size <= shortest  # exactly what the clock can add

    def _error(self, mode: Mode, at: Any, steps: Pieces, estimates: Array) -> Array:
        """In tolerances, and NaN if the try has failed. Rounding is allowed for as it is in `Stepper`."""
        moving, state = self._moving, steps.terms[0]
        largest = np.maximum(abs(state[:moving]), abs(state[:moving] + steps.terms[1, :moving]))
        allowed = self._tolerance * (self.copies.sizes[:moving, at] + largest)
        if (is_noisy := self._is_noisy[at]).any():
            noise = NOISE * steps.length * mode.rounding(steps.start, state)[:moving] * is_noisy
            self._is_noisy[at] = (noise > 0.1 * allowed).any(axis=0)
            allowed += noise
        estimates /= allowed
        estimates *= estimates
        fifth, third = estimates.sum(axis=1)
        error = fifth / np.sqrt((fifth + 0.01 * third + 1e-300) * moving)
        is_refused_again = (error >= 1) & (self._growth[at] == 1)
        self._is_noisy[at] |= is_refused_again & (steps.length * self.copies.rates[at] < SHORT)
        return np.where(largest.max(axis=0) < HUGE, error, np.nan)

    def _accept(self, mode: Mode, at: Any, steps: Pieces, error: Array, is_last_try: Any, slopes: Array) -> Any:
        """Move each copy whose step is good to its end, or to a switch within it. Returns which were good."""
        state, t, size = steps.terms[0], steps.start, steps.length
        last, until, most_error = state + steps.terms[1], steps.until, np.where(is_last_try, LEAP, 1)
        flips = self._first_flips(steps, error < most_error) if self._sides.size else np.empty(0)
        if (flipped := flips <= 1).any():
            until = np.where(flipped, t + flips * size, until)
            last[:, flipped] = state[:, flipped] + change(steps.terms[1:, :, flipped], flips[flipped])
        turns = steps.angles
        if turns.size:  # a phasor that turns too far in one step leaves its direction in doubt
            turns = _turns(mode.system, last, steps.angles)
            error = error + 100 * ((abs(turns) > 1.5).any(axis=0) & (size * self.copies.rates[at] > 2.0**-MAX_SPLITS))
        good: Any = error < most_error
        if not good.all():
            np.copyto(last, state, where=~good)
            until, turns = np.where(good, until, t), np.where(good, turns, 0)
        angles = steps.angles + turns
        rows = np.concatenate([last, angles]) if angles.size else last
        if not (passes := self.watch.passes(mode.system, at, steps._replace(until=until), rows)).all():
            good &= passes
            last, until, angles = np.where(good, last, state), np.where(good, until, t), steps.angles + good * turns

        self._sizes[at] = size * np.minimum(np.fmax(SAFETY * error**-0.125, 0.2), self._growth[at])
        np.copyto(slopes, self._slopes[:, at], where=~good)
        self._growth[at], self._slopes[:, at] = 1 + 9 * good, slopes
        self.t[at], self.states[:, at], self._angles[:, at] = until, last, angles
        if self._sides.size:
            is_chatter = flipped & switching.is_moment(until - t, t, self.copies.rates[at])
            self._chatter[at] = np.where(good, (self._chatter[at] + 1) * is_chatter, self._chatter[at])
            self._switch(steps.copy[good & flipped])
        return good

    def _first_flips(self, steps: Pieces, is_accurate: Any) -> Array:
        """The fraction of each step at which a switch flips, or infinity."""
        flips = np.full(len(is_accurate), np.inf)
        if is_accurate.any():
            own = steps.only(is_accurate)
            flips[is_accurate] = switching.first_flips(
                lambda which: self._mode(own.copy[which]), own.start, own.length, own.terms
            )
        return flips

    def _switch(self, which: Any) -> None:
        """Start these copies afresh, in the modes that hold where they now are."""
        if which.size:
            t, states = self.t[which], self.states[:, which]
            mode = switching.settled(self._mode(which), t, states)
            self._switches[which] = (mode.sides != self._sides[:, which]).argmax(axis=0)
            self._sides[:, which] = mode.sides
            self._slopes[:, which] = np.broadcast_arrays(t, *mode.slopes(t, states)[: self._moving])[1:]

    def _is_stuck(self, which: Any) -> Any:
        t, marks = self.t[which], self._marks[which]
        has_moved = (t - marks) * self.copies.rates[which] >= 1
        self._marks[which] = np.where(has_moved, t, marks)
        self._tries[which] = np.where(has_moved, 0, self._tries[which] + 1)
        self.watch.longest[which] = np.where(has_moved, np.inf, self.watch.longest[which])
        is_caught = (self._chatter[which] > switching.MAX_CHATTER) | (self.watch.lost[which] >= 0)
        return is_caught | (self._tries[which] > self._patience)


def _turns(many: System, state: Array, angles: Array) -> Array:
    """From these angles to the phasors' arguments, the short way round."""
    phasors = np.reshape(many.phasors(state), angles.shape)
    return np.where(phasors == 0, 0, (np.angle(phasors) - angles + math.pi) % math.tau - math.pi)
