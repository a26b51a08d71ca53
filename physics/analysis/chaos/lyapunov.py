"""The greatest Lyapunov exponent, by Benettin's method.

A neighbouring motion starts a tiny gap away. Whenever the gap has grown or shrunk too far, it is renormalised: the
neighbour is pulled back to its usual distance, along the same direction. The exponent is the least-squares slope of the
logarithm of the gap's total growth against time.

The uncertainty comes from the scatter of that slope among the tenths of the run. It is never less than the rate that
would give one e-fold of growth in the whole run.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...model import Array, Event, System, capabilities
from ...model.modes import Mode, Sequel
from ...model.outcome import TOO_FAST, StepFailed, Stopped
from ...model.state import RUNNING_TOTALS
from ...numerics import seeded_random
from ...numerics.work import Work, finish
from ...solver import integration
from ...solver.balance_watch import BalanceWatch
from ...solver.integration import Integration, Progress
from ...solver.many.copies import demand_copies, why_no_neighbours
from ...solver.run import check_work
from ...solver.scales import scales
from .section import checked_times

GAP = 1e-7  # the usual distance to the neighbour, with each component of the state in units of its typical size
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

    lyapunov: float  # 1/s
    uncertainty: float  # one standard error

    @property
    def time(self) -> float | None:
        """The Lyapunov time (s), in which an error grows e-fold. It is None unless the exponent is surely positive."""
        return 1 / self.lyapunov if self.lyapunov > SURE * self.uncertainty else None


class _PairProgress(NamedTuple):
    """How far a motion and its neighbour have come."""

    pair: Progress
    pulled_at: float = 0.0  # s, when the neighbour was last pulled back
    near_at: float = 0.0  # s, when it was last near its usual distance
    removed: float = 0.0  # the logarithm of the growth that pulling it back has taken out
    mark: float = 0.0  # s, at which the last whole radian ended
    steps: int = 0  # taken since that radian ended

    @property
    def state(self) -> Array:
        return self.pair.state[: len(self.pair.state) // 2]

    @property
    def offset(self) -> Array:
        """The vector from the motion to its neighbour, in units of the usual gap."""
        return self.pair.state[len(self.pair.state) // 2 :]

    @property
    def gap(self) -> float:
        """The distance to the neighbour, as a multiple of the usual gap."""
        return float(np.linalg.norm(self.offset))

    @property
    def has_strayed(self) -> bool:
        """Whether to pull the neighbour back now.

        A gap that swells only for a moment, as in a bounce, is left alone. Pulling it back then would make an error
        that the rest of the bounce magnifies, and that would look like chaos.
        """
        t = self.pair.t
        return t - self.near_at > (t - self.pulled_at) / 4 or not 1 / LOST < self.gap < LOST


class _PairMode(Mode):
    """The equations of a motion and its neighbour, each of which has its own switches.

    The pair's state is the motion's state, followed by the offset to the neighbour as a vector of about unit length.
    """

    def __init__(self, system: System, sides: Array, unit: Array, counted: Array) -> None:
        """An offset of 1 in each component stands for `unit` in the state. `counted` is false for running totals."""
        super().__init__(system)
        self.sides, self._unit, self._counted = sides, unit, counted
        self._own, self._other = (system.mode().with_sides(half) for half in np.split(sides, 2))
        self.raises_outside_domain, self.has_constraints = self._own.raises_outside_domain, self._own.has_constraints

    def with_sides(self, sides: Array) -> Mode:
        return _PairMode(self.system, sides, self._unit, self._counted)

    def events(self) -> Sequence[Event]:
        """Only events that end the motion can be here. They see the motion's own state, which comes first."""
        return self._own.events()

    def _states(self, pair: Array) -> tuple[Array, Array]:
        """The states of the motion and of its neighbour."""
        state, offset = pair[: len(self._unit)], pair[len(self._unit) :]
        return state, state + (self._unit * offset.T).T

    def _pair(self, state: Array, neighbour: Array) -> Array:
        return np.append(state, (neighbour - state) * self._counted / self._unit)

    def projected(self, t: Any, state: Array) -> tuple[Array, Any]:
        own, neighbour = self._states(state)
        (own, must_stop), (neighbour, _) = self._own.projected(t, own), self._other.projected(t, neighbour)
        return self._pair(own, neighbour), must_stop

    def sequel(self, earlier_sides: Array, t: Any, state: Array, is_start: Any) -> Sequel | None:
        """Each of the two has its events at its own moments, which carries the gap through a jump exactly."""
        modes, states = (self._own, self._other), self._states(state)
        halves = zip(modes, np.split(earlier_sides, 2), states, strict=True)
        found = [mode.sequel(sides, t, before, is_start) for mode, sides, before in halves]
        if not any(found):
            return None
        own, other = (
            one or Sequel(before, mode, False, {}) for one, mode, before in zip(found, modes, states, strict=True)
        )
        sides = np.append(own.mode.sides, other.mode.sides)
        return Sequel(self._pair(own.state, other.state), self.with_sides(sides), True, own.stops)

    def rhs(self, t: float, pair: Array) -> Any:
        state, neighbour = self._states(pair)
        slope = np.array(self._own.rhs(t, state))
        return np.concatenate([slope, (self._other.rhs(t, neighbour) - slope) * (self._counted / self._unit)]).tolist()

    def longest_step(self, t: Any, state: Array) -> Any:
        return self._own.longest_step(t, state[: len(self._unit)])

    def switches(self, t: Any, state: Array) -> tuple[Array, Array]:
        own, neighbour = self._states(state)
        arguments, rounding = np.concatenate([self._own.switches(t, own), self._other.switches(t, neighbour)], axis=1)
        return arguments, rounding

    def rounding(self, t: Any, state: Array) -> Array:
        errors = self._own.rounding(t, state[: len(self._unit)])
        return np.concatenate([errors, 2 * errors * self._counted / self._unit])

    def why_chatter(self, switch: int) -> str:
        return self._own.why_chatter(switch % len(self._own.sides))


class ExponentEstimator:
    """Follows the gap between a motion and its neighbour from `skip` to `duration` (s), to estimate the exponent."""

    def __init__(self, system: System, duration: float, skip: float) -> None:
        self._system, (self._duration, self._skip) = system, checked_times(duration, skip)
        check_work(system, self._duration)
        self._rate, sizes = scales(system).rate, scales(system).sizes
        self._counted = np.array([name not in RUNNING_TOTALS for name in system.state_names])
        counts = [count.component for count in capabilities.event_counts(system).values()]
        self._counts = [system.state_names.index(name) for name in counts]
        self._sizes = np.where(sizes > 0, sizes, 1)
        self._samples: list[tuple[float, float]] = []  # the time, and the logarithm of the growth

    def _pulled_back(self, t: float, state: Array, offset: Array, size: float) -> Progress:
        """The pair at this state, with the neighbour at its usual distance."""
        system = self._system
        gap = max(GAP, 1e-10 * float(abs(self._counted * state / self._sizes).max()))  # clear of the rounding
        mode = _PairMode(system, np.tile(system.mode().sides, 2), gap * self._sizes, self._counted)
        return integration.start(mode, t, np.append(state, offset / np.linalg.norm(offset)), size)

    def _integration(self, pair: Progress) -> Integration:
        found = scales(self._system)
        absolute = np.append(TOLERANCE * found.for_errors(self._system), np.full(len(self._sizes), GAP_TOLERANCE))
        return Integration(pair, found.time_scale, (TOLERANCE, absolute))

    def work(self) -> Work[Exponent]:
        """Compute the whole run. A stretch that spoils a conserved quantity is redone in shorter steps."""
        system, count, span = self._system, len(self._sizes), self._duration - self._skip
        state, offset = (
            np.array(system.initial_state(), dtype=float),
            (seeded_random(count) - 0.5) * capabilities.free_starts(system),
        )
        watch = BalanceWatch(system, TOLERANCE)
        passed = _PairProgress(self._pulled_back(0, state, offset, 0.05 / self._rate))  # as of the last good check
        while passed.pair.t < self._duration:
            samples: list[tuple[float, float]] = []
            due = self._samples[-1][0] + span / SAMPLES if self._samples else self._skip
            for reached in self._stretch(passed, watch.longest):
                if (t := reached.pair.t) >= due:
                    samples.append((t, reached.removed + math.log(reached.gap)))
                    due = t + span / SAMPLES
                yield min(passed.pair.t / self._duration, 1)
            if watch.passes(t, reached.state):
                passed = reached
                self._samples += samples
        found = self.so_far()
        assert found
        return found

    def _stretch(self, now: _PairProgress, longest_step: float) -> Iterator[_PairProgress]:
        """The pair after each step, up to the next check of the conserved quantities. `longest_step` is in s."""
        system, motion = self._system, self._integration(now.pair)
        longest = min(1 / self._rate, (self._duration - self._skip) / (10 * BLOCKS))
        is_clear = not self._counts  # of any event, which pulling the neighbour back could make it miss or repeat
        for _ in range(STEPS_PER_CHECK):
            t = now.pair.t
            if now.has_strayed and is_clear:
                pair = self._pulled_back(t, now.state, now.offset, now.pair.size)
                now = now._replace(pair=pair, pulled_at=t, near_at=t, removed=now.removed + math.log(now.gap))
                motion = self._integration(pair)
            try:
                is_clear = motion.advance(min(longest_step, longest + max(self._skip - t, 0))).fraction == 1
                is_clear |= not self._counts
                if self._counts and not self._catch_up(motion):
                    pair = motion.progress
                    motion = self._integration(
                        self._pulled_back(pair.t, np.split(pair.state, 2)[0], now.offset, pair.size)
                    )
                mark, steps = (t, 0) if t > now.mark + 1 / self._rate else (now.mark, now.steps + 1)
                if steps > integration.patience(capabilities.patience(system), motion.progress.mode):
                    raise StepFailed(t)
            except StepFailed:
                raise Stopped(t, capabilities.why_stopped(system, t, now.state) or TOO_FAST) from None
            now = now._replace(pair=motion.progress, mark=mark, steps=steps)
            if 1 / STRAYED < now.gap < STRAYED:
                now = now._replace(near_at=now.pair.t)
            yield now
            if now.pair.t >= self._duration:
                return

    def _catch_up(self, motion: Integration) -> bool:
        """Step on while one of the two has had an event and the other has not. Returns whether both then have."""
        give_up = motion.progress.t + LONGEST_LAG / self._rate
        while np.split(motion.progress.state, 2)[1][self._counts].any():
            if motion.progress.t >= give_up:
                return False
            motion.advance(LONGEST_LAG / self._rate)
        return True

    def so_far(self) -> Exponent | None:
        """The estimate from the part of the run that has been computed, or None if that is too short."""
        if len(self._samples) < 5 * BLOCKS:
            return None
        t, growth = np.transpose(self._samples)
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
    """The greatest Lyapunov exponent and its uncertainty (1/s). `skip` leaves out the first seconds of the duration."""
    demand_copies(system, "Lyapunov exponent", why_no_neighbours)
    return finish(ExponentEstimator(system, duration, skip).work())
