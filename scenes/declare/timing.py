"""A system's own time scale: how fast it is played, the unit of its clock, and a pilot run of its first few cycles."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from physics.model import Rows, System, capabilities
from physics.model.outcome import Ended, Stopped
from physics.solver.scales import PREVIEW_PHASE, PREVIEW_TOLERANCE, scales
from physics.solver.trajectory import Trajectory
from physics.translation import tr
from scenes.declare.text.wording import round_below

YEAR = 365.25 * 86400  # s
TIME_UNITS = {"zs": 1e-21, "as": 1e-18, "fs": 1e-15, "ps": 1e-12, "ns": 1e-9, "µs": 1e-6, "ms": 1e-3, "s": 1.0}
# Translators: This unit follows a number, or stands in brackets on an axis.
DAYS = tr("days")
# Translators: This unit follows a number, or stands in brackets on an axis.
YEARS = tr("years")
TIME_UNITS |= {"min": 60.0, "h": 3600.0, DAYS: 86400.0, YEARS: YEAR, "Myr": 1e6 * YEAR}
WATCHABLE_RATE = 5.0  # rad of the fastest motion in a second on the screen
AFTER_SETTLING = 1.5  # a motion that settles is framed for this multiple of the time that it takes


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
        return self.amount * TIME_UNITS[self.unit]


REAL_TIME = Pace()


def _rate_to_watch(system: System) -> float:
    """The rate that the pace must suit (rad/s). A motion that runs away should take a few seconds to leave."""
    leaves = capabilities.leaves_at(system)
    if leaves < math.inf and capabilities.settles_at(system) < math.inf:
        leaves = max(leaves, AFTER_SETTLING * capabilities.settles_at(system))
    return max(scales(system).rate, 3 * WATCHABLE_RATE / leaves)


def _largest_unit_within(seconds: float) -> str:
    return next((unit for unit in reversed(TIME_UNITS) if TIME_UNITS[unit] <= seconds), "zs")


def _pace_for(rate: float) -> Pace:
    """Real time if a motion of this rate (rad/s) can be watched so, and else a round pace at which it can."""
    if 0.3 <= rate <= 100:
        return REAL_TIME
    ideal = WATCHABLE_RATE / rate
    unit = _largest_unit_within(2 * ideal)
    return Pace(10.0 ** round(math.log10(ideal / TIME_UNITS[unit])), unit)


@lru_cache(maxsize=16)
def usual_pace(kind: type[System]) -> Pace:
    """The pace that a kind of system declares, or else one that suits its defaults."""
    if not kind.pace:
        return _pace_for(_rate_to_watch(kind()))
    unit = "s" if is_everyday(kind.pace) else _largest_unit_within(kind.pace)
    return Pace(kind.pace / TIME_UNITS[unit], unit)


def is_everyday(pace: float) -> bool:
    """Whether the clock of a motion that is shown at this pace (s) is still best read in seconds."""
    return 0.01 <= pace < 60


def pace_of(system: System) -> Pace:
    """The pace of a system's defaults, so that a slider visibly speeds it up, unless it is now on another scale."""
    usual, rate = usual_pace(type(system)), _rate_to_watch(system)
    return usual if 0.01 <= rate * usual.seconds <= 1e5 else _pace_for(rate)


def on_screen(shown: Durations) -> Callable[[System], Durations]:
    """Durations that take so many seconds to watch, whatever the system's pace."""
    return lambda system: Durations(*(span * pace_of(system).seconds for span in shown))


def few_cycles(system: System) -> Durations:
    """Durations that show about six cycles on the graphs, or the whole of a motion that ends, settles or leaves."""
    if (end := capabilities.ends_at(system)) < math.inf:
        return Durations(trails=1.03 * end, graphs=1.03 * end)
    span = AFTER_SETTLING * capabilities.settles_at(system)
    if span == math.inf:
        span = min(PREVIEW_PHASE / scales(system).rate, capabilities.leaves_at(system))
    span = float(f"{span:.2g}")
    return Durations(trails=span / 3, graphs=span)


def usual_strobe(system: System) -> float:
    """A round time between flashes (s): a dozen or so in a motion that ends, and else a few in each second shown."""
    pace, end = pace_of(system), capabilities.ends_at(system)
    unit = TIME_UNITS[pace.unit]
    return unit * round_below((end / 9 if end < math.inf else 0.21 * pace.seconds) / unit)


@lru_cache(maxsize=4)
def pilot(system: System) -> Rows:
    """The rows of a rough run through the first few cycles, or through as much of them as can be followed."""
    trajectory, span = Trajectory(system, PREVIEW_TOLERANCE), few_cycles(system).graphs
    for _ in range(4):
        try:
            return trajectory.sample(np.linspace(0, span, 200))
        except ValueError as error:
            if isinstance(error, Ended):
                return trajectory.sample(np.linspace(0, error.t, 200))
            span = 0.98 * error.t if isinstance(error, Stopped) else span / 5
    return trajectory.sample(0)


def magnitude(system: System, unit: str) -> float:
    """The greatest value in the pilot run of any column in this SI unit, or 0."""
    names = [name for name, column in system.columns.items() if column.unit == unit and name != "t"]
    return max((float(np.abs(pilot(system)[name]).max()) for name in names), default=0.0)
