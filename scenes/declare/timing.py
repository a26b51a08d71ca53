"""A system's own time: how fast it is played, in what unit it is told, and what its first few cycles hold."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from physics.model import Rows, System, capabilities
from physics.model.outcome import Stopped
from physics.solver.scales import scales
from physics.solver.trajectory import Trajectory

YEAR = 365.25 * 86400
UNITS = {"zs": 1e-21, "as": 1e-18, "fs": 1e-15, "ps": 1e-12, "ns": 1e-9, "µs": 1e-6, "ms": 1e-3, "s": 1.0}
UNITS |= {"min": 60.0, "h": 3600.0, "days": 86400.0, "years": YEAR, "Myr": 1e6 * YEAR}
WATCHABLE = 5.0  # rad of the fastest motion in a second on the screen
PILOT_PHASE = 40.0  # rad of the fastest motion: about six cycles
ROUGH = 1e-9  # the tolerance of a run that only finds sizes; each move of a slider waits for one


class Durations(NamedTuple):
    """How much of the past to show (s)."""

    trails: float
    graphs: float


class Pace(NamedTuple):
    """What a second on the screen stands for, at a speed of 1."""

    amount: float = 1.0
    unit: str = "s"

    @property
    def seconds(self) -> float:
        return self.amount * UNITS[self.unit]


REAL_TIME = Pace()


def _rate(system: System) -> float:
    """To watch (rad/s). A motion that runs away should take a few seconds to leave."""
    return max(scales(system).rate, 3 * WATCHABLE / capabilities.leaves_at(system))


def _watchable(rate: float) -> Pace:
    if 0.3 <= rate <= 100:
        return REAL_TIME
    ideal = WATCHABLE / rate
    unit = next((unit for unit in reversed(UNITS) if UNITS[unit] <= 2 * ideal), "zs")
    return Pace(10.0 ** round(math.log10(ideal / UNITS[unit])), unit)


@lru_cache(maxsize=16)
def usual_pace(kind: type[System]) -> Pace:
    if not kind.pace:
        return _watchable(_rate(kind()))
    unit = "s" if is_everyday(kind.pace) else next((unit for unit in reversed(UNITS) if UNITS[unit] <= kind.pace), "zs")
    return Pace(kind.pace / UNITS[unit], unit)


def is_everyday(pace: float) -> bool:
    """Whether a motion that is shown at this pace (s) is still best told in seconds."""
    return 0.01 <= pace < 60


def pace_of(system: System) -> Pace:
    """That of its defaults, so that a slider visibly speeds it up, unless it is on another scale altogether."""
    usual, rate = usual_pace(type(system)), _rate(system)
    return usual if 0.01 <= rate * usual.seconds <= 1e5 else _watchable(rate)


def on_screen(shown: Durations) -> Callable[[System], Durations]:
    """Durations that take so many seconds to watch, whatever the system's pace."""
    return lambda system: Durations(*(span * pace_of(system).seconds for span in shown))


def few_cycles(system: System) -> Durations:
    span = float(f"{min(PILOT_PHASE / scales(system).rate, capabilities.leaves_at(system)):.2g}")
    return Durations(trails=span / 3, graphs=span)


@lru_cache(maxsize=4)
def pilot(system: System) -> Rows:
    """The first few cycles, or as much of them as can be followed."""
    trajectory, span = Trajectory(system, ROUGH), few_cycles(system).graphs
    for _ in range(4):
        try:
            return trajectory.sample(np.linspace(0, span, 200))
        except ValueError as error:
            span = 0.98 * error.t if isinstance(error, Stopped) else span / 5
    return trajectory.sample(0)


def magnitude(system: System, unit: str) -> float:
    """The greatest value in the pilot run of any column in this SI unit, or 0."""
    names = [name for name, column in system.columns.items() if column.unit == unit and name != "t"]
    return max((float(np.abs(pilot(system)[name]).max()) for name in names), default=0.0)
