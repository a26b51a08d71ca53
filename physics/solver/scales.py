"""How fast and how large a motion is: as its system says, or else as a short pilot run shows.

Nothing here assumes a size or depends on the units, so a molecule and a comet are solved alike.
"""

import math
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..model import Array, Rate, System
from . import integration, linear
from .integration import Clock, Integration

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


class Scales(NamedTuple):
    fastest: Rate
    sizes: Array  # of the state's components
    is_scale_free: bool = False  # as a free fall from the origin is; its rate and sizes then only serve to show it

    @property
    def rate(self) -> float:
        """The fastest natural frequency (rad/s). It limits the steps, and sets how finely the motion is sampled."""
        return self.fastest.value

    @property
    def clock(self) -> Clock:
        return Clock(self.rate, self.is_scale_free)

    def for_errors(self, system: System) -> Array:
        """What each component's error is judged against, while the component itself is smaller."""
        return np.maximum(system.error_scales(self.sizes) * (1e-100 if self.is_scale_free else 1), LEAST_SIZE)


@lru_cache(maxsize=64)
def scales(system: System) -> Scales:
    rates, sizes = system.rates(), np.array(system.sizes(), dtype=float)
    if not (rates and sizes.size):
        clock, seen = _pilot(system)
        if not rates:
            return Scales(Rate(clock.rate, "the motion"), sizes if sizes.size else seen, clock.is_scale_free)
        sizes = seen
    fastest = max(rates)
    if fastest.value < STILL:  # nothing moves, so any rate is right, and a slow one is the least work
        fastest = Rate(min(_usual_rate(system) or 1, 1.0), "the sampling of a system at rest")
    return Scales(fastest, sizes)


def _usual_rate(system: System) -> float | None:
    """That of the system's defaults, unless these are they."""
    usual = type(system)()
    return None if system == usual else scales(usual).rate


@np.errstate(all="ignore")
def _pilot(system: System) -> tuple[Clock, Array]:
    state, count = np.array(system.initial_state(), dtype=float), len(system.state_names)
    slope = np.array(system.rhs(0.0, state), dtype=float) if state.shape == (count,) else state
    if slope.shape != (count,) or not np.isfinite(slope).all():
        raise ValueError(f"the {system.name}'s initial_state and rhs must each give {count} finite numbers")
    place = integration.start(system.mode(), 0.0, state, 0.0)
    response = linear.jacobian(place.mode, state)
    rate, is_scale_free = system.first_rate(linear.fastest_rate(response))
    if rate < STILL:
        rate = _rate_of_change(state, slope, response, _usual_rate(system))

    # A component that starts at zero takes its size from those that drive it, and from the passing of time.
    sizes = np.maximum(abs(state), abs(slope) / rate)
    for _ in state:
        sizes = np.maximum(sizes, 0.01 * abs(response) @ np.append(sizes, 1 / rate) / rate)

    # The sizes set the pilot run's tolerances, so it is run again until it bears them out.
    for _ in range(PILOT_ROUNDS):
        tried = system.widened(sizes, rate) if sizes.any() else sizes
        seen, length = _try_out(place._replace(size=0.1 / rate), rate, tried)
        found = system.widened(seen, rate) if seen.any() else seen
        is_wrong = (found > 0) & ((tried == 0) | (tried > OVERSIZED * found))
        sizes = np.where(is_wrong, seen, np.maximum(sizes, seen))
        if not is_wrong.any():
            break
    if not is_scale_free:
        rate = max(rate, PILOT_PHASE / length)
    return Clock(rate, is_scale_free), system.widened(sizes, rate)


def _try_out(start: integration.Place, rate: float, sizes: Array) -> tuple[Array, float]:
    """The greatest value of each component in about two cycles, and the length of the shorter steps (s).

    The error of a component that has no size yet is not judged. If nothing moves at first, the cycles are counted
    from the moment at which something does, since a kick may come late.
    """
    tolerances = PILOT_TOLERANCE, np.where(sizes > 0, PILOT_TOLERANCE * sizes, math.inf)
    seen, lengths = abs(start.state), [0.5 / rate]
    with suppress(ValueError):  # the run itself will say so, if it gets that far
        place = _first_movement(start, rate)
        motion, end = Integration(place, Clock(2 * rate), tolerances), place.t + PILOT_SPAN / rate
        steps = PILOT_STEPS + WAITING_STEPS * (place.t > 0)  # a smooth kick has a long tail to climb
        while len(lengths) < steps and motion.place.t < end:
            lengths.append(motion.advance().step.length)
            seen = np.maximum(seen, abs(motion.place.state))
    # Weighted by time, so that the many tiny steps of a brief force do not count.
    ordered = np.sort(lengths)
    return seen, float(ordered[np.searchsorted(ordered.cumsum(), 0.2 * ordered.sum())])


def _first_movement(start: integration.Place, rate: float) -> integration.Place:
    """The start of the first step in which the state changes; or the start itself, if it never does."""
    if np.any(start.mode.rhs(0.0, start.state)):
        return start
    unjudged = PILOT_TOLERANCE, np.full(len(start.state), math.inf)
    motion = Integration(start, Clock(rate), unjudged, longest=math.inf)
    for _ in range(WAITING_STEPS):
        place = motion.place
        if place.t * rate > LONGEST_WAIT:
            break
        motion.advance(max(0.5 / rate, place.t))
        if (motion.place.state != start.state).any():
            return place._replace(size=min(place.size, start.size))
    return start


def _rate_of_change(state: Array, slope: Array, response: Array, usual: float | None) -> float:
    """Without an oscillation or a decay, as in free fall: how soon a component changes by its own size.

    One that happens to start near zero says nothing, so the answer is the middle one, or else near the defaults'.
    """
    bend, known = response @ np.append(slope, 1), state != 0
    rates = np.maximum(abs(slope[known] / state[known]), np.sqrt(abs(bend[known] / state[known])))
    rates = np.sort(rates[rates > STILL])
    if not rates.size:
        return usual or 1.0
    if not usual:
        return float(rates[(len(rates) - 1) // 2])
    return float(np.clip(rates[abs(np.log(rates / usual)).argmin()], usual / 100, usual * 10))
