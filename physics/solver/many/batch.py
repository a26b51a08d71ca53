"""The stepper's method for many copies at once. Each copy has its own clock, step size and mode.

So a copy takes the steps that it would take alone, and one that is in trouble costs the others nothing.
"""

import copy
import math
from typing import Any, Self

import numpy as np

from ...model import Array, Mode, System, capabilities
from ...model.outcome import TOO_FAST, Ended, Stopped
from ...model.state import Samples
from ...numerics.work import Work
from .. import switching
from ..block import MAX_SPLITS, MAX_TURN
from ..integration import BRIEFEST, TimeScale, patience
from ..scales import scales
from ..stepping import step_control
from ..stepping.dop853 import END_STAGE, INTERPOLANT_TERMS, RESULTS, STAGES, TIMES, WEIGHTS
from ..stepping.pieces import Pieces
from ..stepping.step_control import FOR_MANY
from .batch_watch import BatchWatch
from .copies import Copies
from .step_ends import StepEnds, step_ends

TOLERANCE = 1e-12  # per step, of each component's scale
PATIENCE = 2500  # tries for one radian of the fastest motion, after which a copy is given up
SHORTEST = 2e-18  # of the longest step; near t = 0 the clock itself would allow hundreds of ever shorter tries
MOST = 2048  # copies in one step, since more would not fit in the processor's cache
_FROM_STATE = np.column_stack([np.ones(STAGES), WEIGHTS])


class Batch:
    """A copy that has stopped keeps the time and the state that it reached."""

    def __init__(self, copies: Copies, tolerance: float = TOLERANCE, tries: int = PATIENCE) -> None:
        self.copies, self._tolerance, self._patience = copies, tolerance, patience(tries, copies.system.mode())
        self.t, self.states, self._angles, self._modes = (array.copy() for array in copies.at_start)
        self.failed: Any = ~np.isfinite(self.states).all(axis=0)
        self.ended = np.zeros(copies.count, dtype=bool)  # by an event, as a result
        self._event_stops: dict[int, Stopped] = {}  # for each copy that an event has stopped
        self._sizes = copies.spread([scales(probe).first_step for probe in copies.probes])  # s: the step to try next
        self._was_refused, self._rounding_matters = np.zeros((2, copies.count), dtype=bool)
        self._marks, self._tries = np.zeros((2, copies.count))  # the end of the last whole radian, and the tries since
        self._chatter, self._switches = np.zeros((2, copies.count), dtype=int)  # as in `Progress`
        self._watch = BatchWatch(copies, tolerance)
        with np.errstate(all="ignore"):
            slopes = self._mode(slice(None)).slopes(self.t, self.states)
        self._has_events = any(kind(copies.system).events() for kind in copies.system.modes)
        self._moving = len(slopes) if self._has_events else _count_moving(slopes)
        self._slopes = np.array(np.broadcast_arrays(self.t, *slopes[: self._moving])[1:])

    def snapshot(self) -> Self:
        """Another batch, which goes on from here by itself."""
        other = copy.copy(self)
        parts = vars(self).items()
        vars(other).update({name: part.copy() for name, part in parts if isinstance(part, np.ndarray | dict)})
        other._watch = self._watch.snapshot()
        return other

    @property
    def stopped(self) -> Any:
        """Whether each copy has failed or ended."""
        return self.failed | self.ended

    @property
    def now(self) -> Samples:
        """Where each copy has come to."""
        return Samples(self.t, self.states, self._angles, self._modes)

    def stop_of(self, number: int) -> Stopped:
        """When and why a copy has stopped."""
        if number in self._event_stops:
            return self._event_stops[number]
        t = float(self.t[number])
        if switching.is_caught(self._chatter[number], len(self._modes)):
            return Stopped(t, self.copies.system.mode().why_chatter(self._switches[number]))
        cause = self.copies.why_stopped(number, t, self.states[:, number])
        return Stopped(t, cause or self._watch.why_lost(number) or TOO_FAST)

    def behind(self, end: Array | float) -> Any:
        """The numbers of the copies to step next, on the way to this time (s)."""
        return np.flatnonzero((self.t < end) & ~self.stopped)[:MOST]

    def share(self, end: Array | float) -> float:
        """The share of the way to this time (s) that has been covered."""
        return float(np.where(self.stopped, 1, np.minimum(self.t / end, 1)).mean())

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
                _FROM_STATE[stage, : stage + 1].dot(flat[: stage + 1], out=moving_part)
                for row, slope in zip(table[stage + 1], mode.slopes(times[stage], point), strict=False):
                    np.multiply(slope, size, out=row)
            yield share
        with np.errstate(all="ignore"):
            # One product for each component of the state. A single large one would be shared among NumPy's threads,
            # and on a busy machine each step would then wait for them.
            results = np.empty((len(RESULTS), moving, len(t)))
            np.matmul(RESULTS, table[1:].swapaxes(0, 1), out=results.swapaxes(0, 1))
            terms = np.empty((1 + INTERPOLANT_TERMS, *state.shape))
            terms[0], terms[1:, :moving], terms[1:, moving:] = state, results[:INTERPOLANT_TERMS], 0
            steps = Pieces(which, t, t + size, t, size, terms, self._angles[:, at].copy(), self._modes[:, at].copy())
            error = self._error(mode, at, steps, results[INTERPOLANT_TERMS:])
            good = self._accept(mode, at, steps, error, is_last_try, table[1 + END_STAGE] / size)
        self.failed[at] |= self._is_stuck(at) | (is_last_try & ~good)
        return steps._replace(until=self.t[at].copy())

    def _mode(self, which: Any) -> Mode:
        return self.copies.these(which).mode(self._modes[:, which])

    def _size_to_try(self, mode: Mode, at: Any) -> tuple[Array, Any]:
        t, time_scale = self.t[at], TimeScale(self.copies.rates[at], self.copies.are_scale_free[at])
        longest = time_scale.longest_step(t)
        before_forces = np.maximum(mode.longest_step(t, self.states[:, at]), BRIEFEST / time_scale.rate)
        wanted = np.minimum(np.minimum(self._sizes[at], self._watch.longest[at]), np.minimum(before_forces, longest))
        return FOR_MANY.size_to_try(t, wanted, SHORTEST * longest)

    def _error(self, mode: Mode, at: Any, steps: Pieces, estimates: Array) -> Array:
        """Each try's error in tolerances. It is NaN if the try has blown up."""
        moving, state = self._moving, steps.terms[0]
        magnitudes = abs(state[:moving] + steps.terms[1, :moving])
        tolerances = self._tolerance, self._tolerance * self.copies.error_scales(at, steps.start)[:moving]
        allowed = step_control.allowed_errors(tolerances, abs(state[:moving]), magnitudes)
        if (matters := self._rounding_matters[at]).any():
            rounding = mode.rounding(steps.start, state)[:moving] * matters
            allowed, self._rounding_matters[at] = step_control.allow_for_rounding(allowed, steps.length, rounding)
        estimates /= allowed
        estimates *= estimates
        fifth, third = estimates.sum(axis=1)
        error = step_control.error_norm(fifth, third, moving)
        is_suspect = step_control.may_be_rounding(steps.length, 1 / self.copies.rates[at], self._was_refused[at])
        self._rounding_matters[at] |= is_suspect & (error >= 1)
        return np.where(magnitudes.max(axis=0) < step_control.HUGE, error, np.nan)

    def _accept(self, mode: Mode, at: Any, steps: Pieces, error: Array, is_last_try: Any, slopes: Array) -> Any:
        """Move each copy whose try is good to its end, or to a switch or an event in it. Returns which were good."""
        good = step_control.is_accurate(error, is_last_try)
        ends = step_ends(self.copies, mode, steps, good, self._has_events)
        reached = ends.reached
        if steps.angles.size:
            turns = _turns(mode.system, reached.states, steps.angles)
            can_split = steps.length * self.copies.rates[at] > 2.0**-MAX_SPLITS
            error = error + 100 * ((abs(turns) > MAX_TURN).any(axis=0) & can_split)
            good, reached = step_control.is_accurate(error, is_last_try), reached._replace(angles=steps.angles + turns)
        _undo(reached, steps, ~good)
        if not (passes := self._watch.passes(mode.system, at, steps._replace(until=reached.t), reached)).all():
            good &= passes
            _undo(reached, steps, ~good)

        self._sizes[at] = FOR_MANY.next_size(steps.length, error, self._was_refused[at])
        np.copyto(slopes, self._slopes[:, at], where=~good)
        self._was_refused[at], self._slopes[:, at] = ~good, slopes
        self.t[at], self.states[:, at], self._angles[:, at], self._modes[:, at] = reached
        if mode.has_constraints:
            self._project(
                mode, at, good & ((self.t[at] - steps.start) * self.copies.rates[at] > switching.BRIEF * ends.at_switch)
            )
        if self._has_events or mode.sides.size:
            self._go_on_after(ends, at, steps, good)
        return good

    def _project(self, mode: Mode, at: Any, has_moved: Any) -> None:
        """Put the copies that have moved back on their constraints."""
        states, must_stop = mode.projected(self.t[at], self.states[:, at])
        self.states[:, at] = np.where(has_moved, states, self.states[:, at])
        self.failed[at] |= has_moved & must_stop

    def _stop(self, number: int, stop: Stopped) -> None:
        self._event_stops[number] = stop
        (self.ended if isinstance(stop, Ended) else self.failed)[number] = True

    def _go_on_after(self, ends: StepEnds, at: Any, steps: Pieces, good: Any) -> None:
        """Start afresh, or stop, each copy whose good step was cut short."""
        is_moment = switching.is_moment(self.t[at] - steps.start, steps.start, self.copies.rates[at])
        self._chatter[at] = np.where(good, (self._chatter[at] + 1) * (ends.at_switch & is_moment), self._chatter[at])
        for index, stop in ends.stops.items():
            if good[index]:
                self._stop(int(steps.copy[index]), stop)
        if (which := steps.copy[good & (ends.at_switch | ends.at_event)]).size:
            t, states, before = self.t[which], self.states[:, which], self._mode(which)
            mode = switching.settled(before, t, states)
            if mode.sides.size:
                self._switches[which] = (mode.sides != before.sides).argmax(axis=0)
                if sequel := mode.sequel(before.sides, t, states, t * self.copies.rates[which] < switching.START):
                    self.states[:, which] = states = sequel.state
                    mode = sequel.mode
                    self._chatter[which] *= np.logical_not(sequel.is_progress)
                    for index, stop in sequel.stops.items():
                        self._stop(int(which[index]), stop)
                self._modes[:, which] = mode.key
            self._slopes[:, which] = np.broadcast_arrays(t, *mode.slopes(t, states)[: self._moving])[1:]

    def _is_stuck(self, which: Any) -> Any:
        """Count a try for each of these copies. Returns which have had too many, chatter, or have lost a balance."""
        t, marks = self.t[which], self._marks[which]
        has_moved = (t - marks) * self.copies.rates[which] >= 1
        self._marks[which] = np.where(has_moved, t, marks)
        self._tries[which] = np.where(has_moved, 0, self._tries[which] + 1)
        self._watch.longest[which] = np.where(has_moved, np.inf, self._watch.longest[which])
        is_caught = switching.is_caught(self._chatter[which], len(self._modes)) | (self._watch.lost[which] >= 0)
        return is_caught | (self._tries[which] > self._patience)


def _count_moving(slopes: Any) -> int:
    """How many components must be integrated. Those at the end, such as the energy lost, often have a constant zero."""
    return max((k + 1 for k, slope in enumerate(slopes) if np.ndim(slope) or slope), default=1)


def _undo(reached: Samples, steps: Pieces, is_refused: Any) -> None:
    """Put the copies whose tries were refused back at the starts of their steps."""
    if is_refused.any():
        for now, before in zip(reached, (steps.start, steps.terms[0], steps.angles, steps.modes), strict=True):
            np.copyto(now, before, where=is_refused)


def _turns(many: System, states: Array, angles: Array) -> Array:
    """From these angles to the phasors' arguments, the short way round."""
    phasors = np.reshape(capabilities.phasors(many, states), angles.shape)
    return np.where(phasors == 0, 0, (np.angle(phasors) - angles + math.pi) % math.tau - math.pi)
