"""The greatest Lyapunov exponent, by Benettin's method.

A neighbouring motion starts a tiny gap away. Whenever the gap has grown or shrunk too far, it is renormalised: the
neighbour is pulled back to its usual distance, along the same direction. The exponent is the least-squares slope of the
logarithm of the gap's total growth against time.

The uncertainty comes from the scatter of that slope among the tenths of the run. It is never less than the rate that
would give one e-fold of growth in the whole run.

An impact comes a little sooner for one of the two than for the other, and the gap is neither measured nor renormalised
in between. A contact that sticks can close the gap altogether. The growth is then measured afresh, from a new
neighbour. If that happens in the second half of the run, the exponent is minus infinity.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...model import Array, System, capabilities
from ...model.outcome import TOO_FAST, StepFailed, Stopped
from ...numerics.work import Work, finish
from ...solver import integration
from ...solver.balance_watch import BalanceWatch
from ...solver.integration import Progress
from ...solver.many.copies import demand_copies
from ...solver.run import check_work
from ...solver.scales import scales
from ...translation import tr
from .neighbour import Neighbours
from .pair import PairIntegration, PairMode
from .section import checked_times

TOLERANCE = 1e-10
GAP_TOLERANCE = 1e-6  # the error allowed in the gap, relative to its own length
USUAL_PHASE = 4000.0  # rad of the fastest motion, which is a long enough run for two significant figures
BLOCKS = 10  # the run is divided into so many parts, to estimate the uncertainty
STRAYED = 4.0  # the factor by which the gap may grow or shrink before the neighbour is pulled back
LOST = 1e5  # the factor at which it is pulled back at once, even in the middle of a bounce
SAMPLES = 2000  # the growth is recorded at about so many times
STEPS_PER_CHECK = 32  # the conserved quantities are checked after so many steps
LONGEST_LAG = 0.01  # rad; a neighbour that has not had an event so long after the motion did has only just missed it
SURE = 3  # an exponent counts as positive when it is this many uncertainties above zero


class Exponent(NamedTuple):
    """A Lyapunov exponent and its uncertainty."""

    lyapunov: float  # 1/s; it is minus infinity if neighbouring motions merge
    uncertainty: float  # one standard error

    @property
    def time(self) -> float | None:
        """The Lyapunov time (s), in which an error grows e-fold. It is None unless the exponent is surely positive."""
        return 1 / self.lyapunov if self.lyapunov > SURE * self.uncertainty else None

    @property
    def is_merging(self) -> bool:
        """Whether neighbouring motions become exactly the same, as they do when a ball comes to rest."""
        return self.lyapunov == -math.inf


class _PairProgress(NamedTuple):
    """How far a motion and its neighbour have come."""

    pair: Progress
    gap: float = 0.0  # the distance to the neighbour, as a multiple of the usual one; or 0 while there is no neighbour
    growth: float = 0.0  # the logarithm of the gap's total growth
    pulled_at: float = 0.0  # s, when the neighbour was last pulled back
    near_at: float = 0.0  # s, when it was last near its usual distance
    merged_at: float = -math.inf  # s, when it last merged with the motion
    is_clear: bool = True  # of any event, which pulling the neighbour back could make it miss or repeat
    has_jumped: bool = False  # since the neighbour was last pulled back
    mark: float = 0.0  # s, at which the last whole radian ended
    steps: int = 0  # taken since that radian ended

    @property
    def motion(self) -> Progress:
        """The motion without its neighbour."""
        pair = self.pair
        assert isinstance(pair.mode, PairMode)
        return Progress(pair.t, pair.state[: len(pair.state) // 2], pair.mode.own, pair.size)

    @property
    def offset(self) -> Array:
        """The vector from the motion to its neighbour, in units of the usual gap."""
        return self.pair.state[len(self.pair.state) // 2 :]

    @property
    def has_strayed(self) -> bool:
        """Whether to pull the neighbour back now.

        A gap that swells only for a moment, as in a bounce, is left alone. Pulling it back then would make an error
        that the rest of the bounce magnifies, and that would look like chaos.
        """
        t = self.pair.t
        return t - self.near_at > (t - self.pulled_at) / 4 or not 1 / LOST < self.gap < LOST


class ExponentEstimator:
    """Follows the gap between a motion and its neighbour from `skip` to `duration` (s), to estimate the exponent."""

    def __init__(self, system: System, duration: float, skip: float) -> None:
        self._system, (self._duration, self._skip) = system, checked_times(duration, skip)
        check_work(system, self._duration)
        self._rate, self._neighbours = scales(system).rate, Neighbours(system)
        self._has_events = bool(capabilities.event_counts(system))
        self._samples: list[tuple[float, float]] = []  # the time, and the logarithm of the growth
        self._reached, self._merged_at = 0.0, -math.inf  # s

    def _with_pair(self, now: _PairProgress, pair: Progress) -> _PairProgress:
        """The same progress, with a neighbour that has just been placed."""
        now = now._replace(pair=pair, pulled_at=pair.t, near_at=pair.t, has_jumped=False)
        if self._neighbours.have_merged(pair):  # the contacts leave it no other place
            return now._replace(gap=0.0, merged_at=pair.t)
        return now._replace(gap=self._neighbours.distance(now.offset))

    def _with_new_neighbour(self, now: _PairProgress, motion: Progress) -> _PairProgress:
        """The same progress, with a neighbour in a random direction, or with none if a wall is in the way."""
        if pair := self._neighbours.placed_anywhere(motion):
            return self._with_pair(now, pair)
        return now._replace(pair=self._neighbours.alone(motion), gap=0.0)

    def _renormalised(self, now: _PairProgress) -> _PairProgress:
        """The same progress, with the neighbour pulled back if that is due and can be done."""
        neighbours, motion = self._neighbours, now.motion
        if not now.gap:  # each start repeats the last step's length, which must be able to grow
            return self._with_new_neighbour(now, motion._replace(size=4 * motion.size))
        offset = neighbours.with_trace(now.offset) if now.has_jumped else now.offset
        is_due = now.has_strayed or not (neighbours.are_in_step(now.pair) and np.array_equal(offset, now.offset))
        pair = neighbours.placed(motion, offset) if is_due else None
        return self._with_pair(now, pair) if pair else now

    def _integration(self, pair: Progress) -> PairIntegration:
        found = scales(self._system)
        absolute = np.append(TOLERANCE * found.for_errors(self._system), np.full(len(found.sizes), GAP_TOLERANCE))
        return PairIntegration(pair, found.time_scale, (TOLERANCE, absolute))

    def work(self) -> Work[Exponent]:
        """Compute the whole run. A stretch that spoils a conserved quantity is redone in shorter steps."""
        system, span = self._system, self._duration - self._skip
        start = integration.start(system.mode(), 0, np.array(system.initial_state(), dtype=float), 0.05 / self._rate)
        watch = BalanceWatch(system, TOLERANCE)
        passed = self._with_new_neighbour(_PairProgress(start), start)  # as of the last good check
        while passed.pair.t < self._duration:
            samples: list[tuple[float, float]] = []
            due = self._samples[-1][0] + span / SAMPLES if self._samples else self._skip
            for reached in self._stretch(passed, watch.longest):
                if (t := reached.pair.t) >= due and reached.gap:
                    samples.append((t, reached.growth))
                    due = t + span / SAMPLES
                yield min(passed.pair.t / self._duration, 1)
            if watch.passes(t, reached.motion.state, reached.motion.mode):
                passed, self._reached, self._merged_at = reached, t, reached.merged_at
                self._samples += samples
        if not (found := self.so_far()):
            raise ValueError(
                tr("no neighbouring motion fits between the contacts; start with a little room between them")
            )
        return found

    def _stretch(self, now: _PairProgress, longest_step: float) -> Iterator[_PairProgress]:
        """The pair after each step, up to the next check of the conserved quantities. `longest_step` is in s."""
        system, stepping = self._system, self._integration(now.pair)
        longest = min(1 / self._rate, (self._duration - self._skip) / (10 * BLOCKS))
        for _ in range(STEPS_PER_CHECK):
            t = now.pair.t
            if now.is_clear:
                now = self._renormalised(now)
            if stepping.progress is not now.pair:
                stepping = self._integration(now.pair)
            try:
                now = self._after_step(now, stepping, min(longest_step, longest + max(self._skip - t, 0)))
                mark, steps = (t, 0) if t > now.mark + 1 / self._rate else (now.mark, now.steps + 1)
                if steps > integration.patience(capabilities.patience(system), now.pair.mode):
                    raise StepFailed(t)
            except StepFailed:
                raise Stopped(t, capabilities.why_stopped(system, t, now.motion.state) or TOO_FAST) from None
            now = now._replace(mark=mark, steps=steps)
            yield now
            if now.pair.t >= self._duration:
                return

    def _after_step(self, before: _PairProgress, stepping: PairIntegration, longest: float) -> _PairProgress:
        """Take a step of at most this length (s), and step on while only one of the two has had an event."""
        neighbours, taken = self._neighbours, stepping.advance(longest)
        give_up = stepping.progress.t + LONGEST_LAG / self._rate
        while taken.has_jumped and not neighbours.are_in_step(stepping.progress) and stepping.progress.t < give_up:
            stepping.advance(LONGEST_LAG / self._rate)
        is_clear = not (taken.has_jumped or (self._has_events and taken.fraction < 1))
        now = before._replace(
            pair=stepping.progress, is_clear=is_clear, has_jumped=before.has_jumped or taken.has_jumped
        )
        t, gap = now.pair.t, neighbours.distance(now.offset)
        if not before.gap:
            return now
        if gap >= LOST and not neighbours.are_in_step(now.pair):  # one of them has only just missed the event
            pair = neighbours.placed(now.motion, before.offset)
            return self._with_pair(now, pair) if pair else self._with_new_neighbour(now, now.motion)
        if neighbours.have_merged(now.pair):
            return now._replace(gap=0.0, merged_at=t)
        now = now._replace(gap=gap, growth=now.growth + math.log(gap / before.gap))
        return now._replace(near_at=t) if 1 / STRAYED < gap < STRAYED else now

    def so_far(self) -> Exponent | None:
        """The estimate from the part of the run that has been computed, or None if that is too short."""
        if self._merged_at > (self._skip + self._reached) / 2:
            return Exponent(-math.inf, 0.0)
        samples = [sample for sample in self._samples if sample[0] >= self._merged_at]
        if len(samples) < 4 * BLOCKS:
            return None
        t, growth = np.transpose(samples)
        even = np.linspace(t[0], t[-1], SAMPLES)
        growth, span = np.interp(even, t, growth), t[-1] - t[0]
        blocks = _slopes(even.reshape(BLOCKS, -1), growth.reshape(BLOCKS, -1))
        scatter = 1.2 * blocks.var(ddof=1) / BLOCKS  # a fitted slope of a random walk has 6/5 of its mean's variance
        return Exponent(float(_slopes(even, growth)), math.sqrt(scatter + 1 / span**2))


def _slopes(x: Array, y: Array) -> Array:
    """The least-squares slope of y against x, along the last axis."""
    x = x - x.mean(axis=-1, keepdims=True)
    return (x * y).sum(axis=-1) / (x * x).sum(axis=-1)


def lyapunov(system: System, duration: float, skip: float = 0.0) -> Exponent:
    """The greatest Lyapunov exponent and its uncertainty (1/s). `skip` leaves out the first seconds of the duration.

    The exponent is minus infinity if neighbouring motions merge, as they do when a bouncing ball comes to rest.
    """
    demand_copies(system, tr("Lyapunov exponent"))
    return finish(ExponentEstimator(system, duration, skip).work())
