"""Finds how fast and how large a motion is: as its system declares, or else from a short pilot run.

Nothing here assumes a size or depends on the units, so a molecule and a comet are solved alike.
"""

import math
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..model import Array, Rate, System
from ..model.capabilities import GuidesPilotRun, WeighsDistances, declared_rates, declared_sizes
from ..translation import tr_context
from . import integration, linear
from .integration import Integration, TimeScale

STILL = 1e-65  # rad/s; no values within the limits make a slower motion
PILOT_STEPS = 80  # from the moment at which something moves
WAITING_STEPS = 300  # before that moment
PILOT_SPAN = 12.0  # rad of the fastest motion, from that moment
LONGEST_WAIT = 1e7  # rad, which is as long as a run may last
PILOT_TOLERANCE = 1e-8
PILOT_PHASE = 0.25  # rad; at that tolerance, a little less than a step covers of a sine wave
PILOT_ROUNDS = 4
OVERSIZED = 1e3  # a size that is so many times what was seen would switch off the control of the error
LEAST_SIZE = 1e-280
FIRST_PHASE = 0.05  # rad, in the first step
HASTY = 1e4  # a motion that first changes so many times faster than its rate begins with shorter steps
EARLY_STEPS = 5  # of the pilot run: about the first radian of the motion
ORDINARY_GROWTH = 100.0  # the factor by which a free fall grows after the pilot run's early steps, roughly
LEAST_SHARE = 1e-9  # of a component's size, to which its early errors are held

# A preview is the short run from which the page frames its picture and its plots.
PREVIEW_PHASE = 40.0  # rad of the fastest motion: about six cycles
PREVIEW_TOLERANCE = 1e-9  # it is loose, since a preview only finds sizes, and each move of a slider waits for one


class Growth(NamedTuple):
    """How much smaller a motion is at first than it soon becomes, as when it leaves an unstable equilibrium.

    An early error grows with such a motion, so it must be judged against the early size.
    """

    shares: Array | float = 1.0  # of each component's size
    until: float = 0.0  # s, by when the motion has reached its full size


class Scales(NamedTuple):
    """The scales from which a motion's steps, tolerances and sampling follow."""

    fastest: Rate
    sizes: Array  # of the state's components
    is_scale_free: bool = False  # as a free fall from the origin is; its rate and sizes then only serve to show it
    growth: Growth = Growth()
    haste: float = 1.0  # how many times faster than at that rate the motion first changes, if that is very many

    @property
    def first_step(self) -> float:
        """The step to try first (s)."""
        return FIRST_PHASE / (self.rate * self.haste)

    @property
    def rate(self) -> float:
        """The fastest natural frequency (rad/s). It limits the steps, and sets how finely the motion is sampled."""
        return self.fastest.value

    @property
    def time_scale(self) -> TimeScale:
        return TimeScale(self.rate, self.is_scale_free)

    def for_errors(self, system: System, t: float = math.inf) -> Array:
        """What each component's error is judged against at the time t (s), while the component itself is smaller."""
        sizes = system.error_scales(self.sizes) if isinstance(system, GuidesPilotRun) else self.sizes
        if t < self.growth.until:
            sizes = np.minimum(sizes, self.growth.shares * self.sizes)
        return np.maximum(sizes * (1e-100 if self.is_scale_free else 1), LEAST_SIZE)


class _Trial(NamedTuple):
    """What one pilot run has found."""

    greatest: Array  # the greatest magnitude of each component
    early: Array  # the same, in only the early steps
    short_step: float  # s, the length of the shorter steps
    end: float  # s


@lru_cache(maxsize=64)
def scales(system: System) -> Scales:
    rates, sizes = declared_rates(system), np.array(declared_sizes(system), dtype=float)
    growth = Growth()
    if not (rates and sizes.size):
        found = _pilot(system)
        if not sizes.size:
            sizes, growth = found.sizes, found.growth
        if not rates:
            return found._replace(sizes=sizes, growth=growth)
    fastest = max(rates)
    if fastest.value < STILL:  # nothing moves, so any rate is right, and a slow one is the least work
        fastest = Rate(
            min(_usual_rate(system) or 1, 1.0), tr_context("what has a rate", "the sampling of a system at rest")
        )
    return Scales(fastest, sizes, growth=growth)


def distance_sizes(system: System) -> Array:
    """The size in which each component counts towards the distance between two motions. None is zero."""
    sizes = system.distance_sizes() if isinstance(system, WeighsDistances) else scales(system).sizes
    return np.where(sizes > 0, sizes, 1)


def _usual_rate(system: System) -> float | None:
    """The rate of the system with its default values (rad/s), or None if these are its values."""
    usual = type(system)()
    return None if system == usual else scales(usual).rate


@np.errstate(all="ignore")
def _pilot(system: System) -> Scales:
    """Find the scales from the equations' response at the start and a short run."""
    state, count = np.array(system.initial_state(), dtype=float), len(system.state_names)
    slope = np.array(system.rhs(0.0, state), dtype=float) if state.shape == (count,) else state
    if slope.shape != (count,) or not np.isfinite(slope).all():
        raise ValueError(f"the {system.name}'s initial_state and rhs must each give {count} finite numbers")
    progress = integration.start(system.mode(), 0.0, state, 0.0)
    response = linear.jacobian(progress.mode, state)
    rate, is_scale_free = linear.fastest_rate(response), False
    if isinstance(system, GuidesPilotRun):
        rate, is_scale_free = system.first_rate(rate)
    if rate < STILL:
        rate = _rate_of_change(state, slope, response, _usual_rate(system))

    # A component that starts at zero takes its size from those that drive it, and from the passing of time.
    sizes = np.maximum(abs(state), abs(slope) / rate)
    for _ in state:
        sizes = np.maximum(sizes, 0.01 * abs(response) @ np.append(sizes, 1 / rate) / rate)

    # The sizes set the pilot run's tolerances, so it is run again until it bears them out.
    for _ in range(PILOT_ROUNDS):
        tried = _above_noise(system, sizes, rate) if sizes.any() else sizes
        trial = _try_out(progress._replace(size=0.1 / rate), rate, tried)
        seen = trial.greatest
        found = _above_noise(system, seen, rate) if seen.any() else seen
        is_wrong = (found > 0) & ((tried == 0) | (tried > OVERSIZED * found))
        sizes = np.where(is_wrong, seen, np.maximum(sizes, seen))
        if not is_wrong.any():
            break
    if not is_scale_free:
        rate = max(rate, PILOT_PHASE / trial.short_step)
    sizes = _above_noise(system, sizes, rate)
    # A motion that starts in equilibrium grows only because something pushes it, and that does not magnify an error.
    growth = _growth(system, trial, sizes, rate) if slope.any() else Growth()
    return Scales(
        Rate(rate, tr_context("what has a rate", "the motion")),
        sizes,
        is_scale_free,
        growth,
        _haste(state, slope, response, rate),
    )


def _haste(state: Array, slope: Array, response: Array, rate: float) -> float:
    """A fall with all but no drag has the slow rate of that drag, yet leaves its start behind long before a radian.

    Rounding would spoil the early part of so long a step. So the steps start short, and grow with the motion's age.
    """
    bend, known = response @ np.append(slope, 1), state != 0
    rates = np.maximum(abs(slope[known] / state[known]), np.sqrt(abs(bend[known] / state[known])))
    haste = float(np.nan_to_num(rates).max(initial=0) if known.any() else slope.any()) / rate
    return min(haste, 1e30) if haste > HASTY else 1.0


def _growth(system: System, trial: _Trial, sizes: Array, rate: float) -> Growth:
    """How much the motion grew in a pilot run. Growth by less than `ORDINARY_GROWTH` times does not count.

    A component that starts at zero may be small at first only because the motion has not reached it yet, as at the
    far end of a chain. So its growth counts only as far as the whole motion grows, or a component that starts off zero.
    """
    is_moving = trial.early > 0
    if not is_moving.any():
        return Growth()
    shares = ORDINARY_GROWTH * _above_noise(system, trial.early, rate) / sizes
    least = shares[np.array(system.initial_state()) != 0].min(initial=shares[is_moving].max())
    if least >= 1:
        return Growth()
    return Growth(np.clip(np.where(is_moving, shares, 1), max(least, LEAST_SHARE), 1), trial.end)


def _above_noise(system: System, sizes: Array, rate: float) -> Array:
    return system.sizes_above_noise(sizes, rate) if isinstance(system, GuidesPilotRun) else sizes


def _try_out(start: integration.Progress, rate: float, sizes: Array) -> _Trial:
    """Follow the motion for about two cycles.

    The error of a component that has no size yet is not judged. If nothing moves at first, the cycles are counted
    from the moment at which something does, since a kick may come late.
    """
    tolerances = PILOT_TOLERANCE, np.where(sizes > 0, PILOT_TOLERANCE * sizes, math.inf)
    seen, lengths, reached = [abs(start.state)], [0.5 / rate], 0.0
    with suppress(ValueError, ArithmeticError):  # the run itself will say so, if it gets that far
        progress = _first_movement(start, rate)
        motion = Integration(progress, TimeScale(2 * rate), tolerances, ignores_events=True)
        end = progress.t + PILOT_SPAN / rate
        steps = PILOT_STEPS + WAITING_STEPS * (progress.t > 0)  # a smooth kick has a long tail to climb
        while len(lengths) < steps and motion.progress.t < end:
            lengths.append(motion.advance().step.length)
            seen.append(abs(motion.progress.state))
            reached = motion.progress.t
    # Weighted by time, so that the many tiny steps of a brief force do not count.
    ordered = np.sort(lengths)
    short_step = float(ordered[np.searchsorted(ordered.cumsum(), 0.2 * ordered.sum())])
    return _Trial(np.max(seen, axis=0), np.max(seen[: 1 + EARLY_STEPS], axis=0), short_step, reached)


def _first_movement(start: integration.Progress, rate: float) -> integration.Progress:
    """The start of the first step in which the state changes; or the start itself, if it never does."""
    if np.any(start.mode.rhs(0.0, start.state)):
        return start
    unjudged = PILOT_TOLERANCE, np.full(len(start.state), math.inf)
    motion = Integration(start, TimeScale(rate), unjudged, longest=math.inf, ignores_events=True)
    for _ in range(WAITING_STEPS):
        progress = motion.progress
        if progress.t * rate > LONGEST_WAIT:
            break
        motion.advance(max(0.5 / rate, progress.t))
        if (motion.progress.state != start.state).any():
            return progress._replace(size=min(progress.size, start.size))
    return start


def _rate_of_change(state: Array, slope: Array, response: Array, usual: float | None) -> float:
    """A rate (rad/s) for a motion with no oscillation or decay, such as a free fall.

    It is how soon a component changes by its own size. A component that happens to start near zero would give too high
    a rate, so this takes the median one, or the one nearest to the `usual` rate of the defaults.
    """
    bend, known = response @ np.append(slope, 1), state != 0
    rates = np.maximum(abs(slope[known] / state[known]), np.sqrt(abs(bend[known] / state[known])))
    rates = np.sort(rates[rates > STILL])
    if not rates.size:
        return usual or 1.0
    if not usual:
        return float(rates[(len(rates) - 1) // 2])
    return float(np.clip(rates[abs(np.log(rates / usual)).argmin()], usual / 100, usual * 10))
