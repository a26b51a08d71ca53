"""How fast and how large a motion is: as its system says, or else as a short pilot run shows.

Nothing here depends on the units, so a molecule and a comet are solved alike.
"""

from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..model import Array, Rate, System
from ..model.parameters import SMALLEST
from .stepper import Stepper

STILL = SMALLEST**0.5  # rad/s; slower than this is no motion at all
PILOT_STEPS = 80
PILOT_TOLERANCE = 1e-8
PILOT_PHASE = 0.25  # rad; at that tolerance, a little less than a step covers of a sine wave
PROBES = 10.0 ** np.arange(-60, 61, 3)


class Scales(NamedTuple):
    fastest: Rate
    sizes: Array  # of the state's components

    @property
    def rate(self) -> float:
        """The fastest natural frequency (rad/s). It limits the steps, and sets how finely the motion is sampled."""
        return self.fastest.value


@lru_cache(maxsize=64)
def scales(system: System) -> Scales:
    rates, sizes = system.rates(), np.array(system.sizes(), dtype=float)
    if not (rates and sizes.size):
        rate, seen = _pilot(system)
        rates, sizes = rates or [Rate(rate, "the motion")], sizes if sizes.size else seen
    fastest = max(rates)
    if fastest.value < STILL:  # nothing moves, so any rate is right, and a slow one is the least work
        fastest = Rate(min(_usual_rate(system) or 1, 1.0), "the sampling of a system at rest")
    return Scales(fastest, sizes)


def _usual_rate(system: System) -> float | None:
    """That of the system's defaults, unless these are they."""
    usual = type(system)()
    return None if system == usual else scales(usual).rate


@np.errstate(all="ignore")
def _pilot(system: System) -> tuple[float, Array]:
    state, count = np.array(system.initial_state(), dtype=float), len(system.state_names)
    slope = np.array(system.rhs(0.0, state), dtype=float) if state.shape == (count,) else state
    if slope.shape != (count,) or not np.isfinite(slope).all():
        raise ValueError(f"the {system.name}'s initial_state and rhs must each give {count} finite numbers")
    if known := system.response():
        (response, rate), push = known, abs(slope)
    else:
        response, push = _response(system, state, slope)
        rate = float(abs(np.linalg.eigvals(response[:, :-1])).max())
    if rate < STILL:
        rate = _rate_of_change(state, slope, response, _usual_rate(system))

    # A component that starts at zero takes its size from those that drive it, and from the passing of time.
    sizes = np.maximum(abs(state), push / rate)
    for _ in state:
        sizes = np.maximum(sizes, 0.01 * abs(response) @ np.append(sizes, 1 / rate) / rate)

    seen, length = _try_out(system, state, rate, system.widened(sizes, rate))
    if seen.any() and (sizes > 1e4 * seen).all():  # they would switch off the control of the error
        sizes = seen
        seen, length = _try_out(system, state, rate, system.widened(sizes, rate))
    rate = max(rate, PILOT_PHASE / length)
    return rate, system.widened(np.maximum(sizes, seen), rate)


def _try_out(system: System, state: Array, rate: float, sizes: Array) -> tuple[Array, float]:
    """The greatest value of each component in about two cycles, and the length of the shorter steps (s)."""
    seen, tolerances = abs(state), (PILOT_TOLERANCE, np.maximum(PILOT_TOLERANCE * sizes, 1e-200))
    stepper, lengths = Stepper(system.rhs, 0.0, state, 0.1 / rate, 0.5 / rate, tolerances), [0.5 / rate]
    with suppress(ValueError):  # the run itself will say so, if it gets that far
        while len(lengths) < PILOT_STEPS and stepper.t * rate < 12:
            lengths.append(stepper.step().length)
            seen = np.maximum(seen, abs(stepper.state))
    # Weighted by time, so that the many tiny steps across a jump in the force do not count.
    ordered = np.sort(lengths)
    return seen, float(ordered[np.searchsorted(ordered.cumsum(), 0.2 * ordered.sum())])


def _response(system: System, state: Array, slope: Array) -> tuple[Array, Array]:
    """The slope's derivatives by each component and, last, by time; and its own size, on either side of any jump.

    The size of a component is not yet known, so ever larger nudges are tried. An answer counts once it is clear of
    rounding and has grown with the nudge. One that has not grown is a jump, as of dry friction or a switch.
    """
    start, push = np.append(state, 0.0), abs(slope)
    response = np.zeros((len(state), len(start)))
    for column, value in enumerate(start):
        base, before = slope.copy(), np.zeros(len(state))
        for probe in PROBES[value + PROBES != value]:
            moved = start.copy()
            moved[column] += probe
            try:
                change = np.array(system.rhs(moved[-1], moved[:-1]), dtype=float) - base
            except (ValueError, ArithmeticError):
                break
            pending = (before > 1e-10 * abs(base)) & (response[:, column] == 0) & np.isfinite(change)
            grown = abs(change) > 300 * before
            response[pending & grown, column] = change[pending & grown] / (moved[column] - value)
            jumped = pending & (abs(change) < 2 * before)
            base[jumped] += change[jumped]
            before, push = np.where(jumped, 0, abs(change)), np.maximum(push, abs(base))
    return response, push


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
