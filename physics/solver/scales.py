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
    if fastest.value < STILL:
        fastest = fastest._replace(value=_usual_rate(system))
    return Scales(fastest, sizes)


def _usual_rate(system: System) -> float:
    """A system at rest has no rate of its own, so it takes that of its defaults."""
    usual = type(system)()
    return 1.0 if system == usual else scales(usual).rate


@np.errstate(all="ignore")
def _pilot(system: System) -> tuple[float, Array]:
    state = np.array(system.initial_state(), dtype=float)
    slope = np.array(system.rhs(0.0, state), dtype=float)
    if slope.shape != state.shape or len(state) != len(system.state_names) or not np.isfinite(slope).all():
        raise ValueError(f"the {system.name}'s initial_state and rhs must each give one finite number a state name")
    response = _response(system, state, slope)
    rate = _first_rate(state, slope, response) or _usual_rate(system)

    # A component that starts at zero takes its size from those that drive it, and from the passing of time.
    sizes = np.maximum(abs(state), abs(slope) / rate)
    for _ in state:
        sizes = np.maximum(sizes, 0.01 * abs(response) @ np.append(sizes, 1 / rate) / rate)

    tolerances = PILOT_TOLERANCE, np.maximum(PILOT_TOLERANCE * sizes, 1e-200)
    stepper, lengths = Stepper(system.rhs, 0.0, state, 0.1 / rate, 0.5 / rate, tolerances), [0.5 / rate]
    with suppress(ValueError):  # the run itself will say so, if it gets that far
        while len(lengths) < PILOT_STEPS and stepper.t * rate < 12:
            lengths.append(stepper.step().length)
            sizes = np.maximum(sizes, abs(stepper.state))
    return max(rate, PILOT_PHASE / float(np.median(lengths))), sizes


def _response(system: System, state: Array, slope: Array) -> Array:
    """The slope's derivatives by each component and, last, by time.

    The size of a component is not yet known, so ever larger nudges are tried until each answer is clear of rounding.
    """
    start = np.append(state, 0.0)
    response = np.zeros((len(state), len(start)))
    for column, value in enumerate(start):
        stirred = np.zeros(len(state), dtype=bool)
        for probe in PROBES[value + PROBES != value]:
            moved = start.copy()
            moved[column] += probe
            try:
                change = np.array(system.rhs(moved[-1], moved[:-1]), dtype=float) - slope
            except (ValueError, ArithmeticError):
                break
            clear = stirred & (response[:, column] == 0) & np.isfinite(change)
            response[clear, column] = change[clear] / (moved[column] - value)
            stirred |= abs(change) > 1e-10 * abs(slope)
    return response


def _first_rate(state: Array, slope: Array, response: Array) -> float:
    """The fastest small oscillation or decay; failing that, how soon a component changes by its own size."""
    rate = float(abs(np.linalg.eigvals(response[:, :-1])).max())
    if rate > STILL:
        return rate
    bend = response @ np.append(slope, 1)
    known = state != 0
    changes = np.maximum(abs(slope[known] / state[known]), np.sqrt(abs(bend[known] / state[known])))
    return float(changes.max(initial=0))
