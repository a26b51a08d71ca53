"""Where a Poincaré section cuts a motion: as a column rises through a level, at an event, or once in each period."""

import math
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile
from typing import Any, NamedTuple, Self

import numpy as np

from ...model import Array, System
from ...model.capabilities import drive_period, event_counts, warn_if_empty, whole_turns
from ...model.names import choose, shown
from ...model.parameters import SMALLEST, Parameter
from ...model.state import Samples
from ...model.values import read_value
from ...solver.crossings import bracket, locate
from ...solver.event_log import find
from ...solver.many.copies import Copies
from ...solver.scales import PREVIEW_TOLERANCE, scales
from ...solver.stepping.pieces import Pieces
from ...solver.trajectory import Trajectory
from ...translation import tr

DRIVE = "drive"
PERIOD = Parameter(tr("Period"), "s", low=SMALLEST)
NEAR = 0.25  # turns; within one step, an angle goes no further than this beyond its values at the step's ends
AT_ONCE = 4096  # times that are sampled together; each needs a copy of its step, so all of them would take 40 MB
SLACK = 1e-12  # the relative error allowed in a time, so that 3 × 0.1 counts as 0.3
# An event that keeps time with a periodic cut is looked for over so many of its periods, or radians of the motion.
SURVEYED_PERIODS, SURVEYED_PHASE = 13, 300.0


@dataclass(frozen=True)
class Cut:
    """The moments of a section: when `column` rises through `level`, at each `event`, or once in each `period`.

    With none of those, there is one moment in each period of the system's drive.
    """

    column: str = ""
    level: float = 0.0
    period: float = 0.0  # s
    event: str = ""

    def as_text(self, system: System) -> str:
        """The text from which `read` gives this cut again. The level is in its column's SI unit."""
        if self.event:
            return f"at {self.event}"
        if not self.column:
            return f"{self.period!r} s" if self.period else DRIVE
        level = repr(float(self.level)).removesuffix(".0")
        unit = (system.columns | system.extras)[self.column].unit
        return f"{self.column} = {level} {unit}".rstrip()

    @classmethod
    def when(cls, system: System, text: object, as_shown: bool = False) -> Self:
        """A cut at a crossing, from text such as "theta = 90 deg"; or at an event, from its name.

        With `as_shown`, a bare number is in the unit that the page shows.
        """
        name, equals, level = str(text)[:200].partition("=")
        if isinstance(text, str) and not equals and (events := event_counts(system)):
            typed = name.strip().removeprefix("at ").strip()
            if not system.spelling(typed, system.columns) or system.spelling(typed, events):
                return cls(event=choose(tr("event"), typed, events, system.spelling))
        if not (isinstance(text, str) and equals and level.strip("= ")):
            raise ValueError(tr("the crossing {text} must be a column and a level, like 'theta = 0'", text=shown(text)))
        columns = system.columns | system.extras
        column = choose(tr("column"), name.strip(), columns, system.spelling, owner=system.name)
        warn_if_empty(system, column)
        return cls(column, read_value(column, level.lstrip("= "), Parameter(column, columns[column].unit), as_shown))

    @classmethod
    def every(cls, period: object) -> Self:
        """A cut that comes once in each period, from a time or from the word "drive"."""
        is_drive = isinstance(period, str) and period.strip().lower() == DRIVE
        return cls() if is_drive else cls(period=read_value(tr("the period"), period, PERIOD))

    @classmethod
    def read(cls, system: System, text: object) -> Self:
        """A cut of any kind, from the text that a user or a file gives."""
        words = str(text).strip()
        is_event = event_counts(system) and words[:1].isalpha() and words.lower() != DRIVE
        if is_event:
            with suppress(ValueError):  # a period may begin with a letter too, as "pi / 2" does
                return cls.every(text)
        return cls.when(system, text) if is_event or "=" in words else cls.every(text)

    def may_hold_start(self, system: System) -> bool:
        """Whether t = 0 can be one of its moments.

        It cannot if the cut is at an event, or keeps time with one. The other points are then from just before that
        event, but the start is like the moment just after it.
        """
        if self.event:
            return False
        if self.column or not event_counts(system):
            return True
        period = self.period or (of_drive(system) if (of_drive := drive_period(system)) else 0.0)
        return not (0 < period < math.inf and _keeps_time_with_event(system, float(period)))


def _keeps_time_with_event(system: System, period: float) -> bool:
    """Whether an event changes the state at T, 2T and 3T, where T is a multiple or a whole fraction of the period."""
    trajectory, counts = Trajectory(system, PREVIEW_TOLERANCE), event_counts(system)
    until = min(SURVEYED_PERIODS * period, SURVEYED_PHASE / scales(system).rate)
    moved = [name for name in system.state_names if name in system.columns]
    moved = [name for name in moved if name not in {count.component for count in counts.values()}]
    for event in counts:
        found = list(takewhile(bool, (find(trajectory, event, number, until) for number in (1, 2, 3))))
        intervals = [one.t / one.number for one in found if one and one.t > 0]
        if len(intervals) == 3 and any(one.before[name] != one.after[name] for one in found if one for name in moved):
            ratio = max(intervals[0] / period, period / intervals[0])
            if np.allclose([*intervals, round(ratio) * intervals[0] / ratio], intervals[0], rtol=1e-5, atol=0):
                return True
    return False


class Crossings(NamedTuple):
    """The moments at which some copies' motions meet a cut."""

    copy: Any  # the number of the copy that each belongs to
    samples: Samples

    @property
    def t(self) -> Array:
        return self.samples.t

    @classmethod
    def joined(cls, several: "list[Crossings]") -> Self:
        return cls(np.concatenate([one.copy for one in several]), Samples.joined([one.samples for one in several]))

    def only(self, which: Any) -> Self:
        return type(self)(self.copy[which], self.samples.only(which))


class CrossingFinder:
    """Finds the moments at which the motions of some copies meet a cut."""

    def __init__(self, cut: Cut, copies: Copies) -> None:
        self._cut, self._copies = cut, copies
        self._is_angle = cut.column in whole_turns(copies.system)
        # Each copy's time (s) from one moment to the next, or None for a cut at a crossing or an event.
        is_periodic, system = not (cut.column or cut.event), copies.system
        self.periods = np.broadcast_to(cut.period or _drive_periods(copies), copies.count) if is_periodic else None
        # For a cut at an event, the place of that event's count in the state.
        self.counter = system.state_names.index(event_counts(system)[cut.event].component) if cut.event else None

    def at_start(self) -> Crossings:
        """The starts that are on the section. A periodic cut may include t = 0, but a start is not a crossing."""
        copies = self._copies
        every = Crossings(np.arange(copies.count), copies.at_start)
        is_on_section = self.periods is not None and self._cut.may_hold_start(copies.system)
        return every.only(np.isfinite(copies.at_start.states).all(axis=0) & is_on_section)

    def at_ends(self, pieces: Pieces, before: Array, after: Array) -> Crossings:
        """For a cut at an event, the ends of those pieces after which its count has risen.

        `before` and `after` are the states on the two sides of each piece's end.
        """
        rises = np.nan_to_num(after[self.counter] - before[self.counter]).round().clip(0).astype(int)
        ends = Crossings(pieces.copy, Samples(pieces.until, before, pieces.angles, pieces.modes))
        return ends.only(np.repeat(np.arange(len(rises)), rises))

    @np.errstate(all="ignore")
    def within(self, pieces: Pieces) -> Crossings:
        """The moments that fall in these pieces of the motions, for any cut that is not at an event."""
        if self.periods is None:
            pieces, t = self._crossings(pieces)
        else:
            before, last = (np.floor(t / self.periods[pieces.copy] * (1 + SLACK)) for t in (pieces.since, pieces.until))
            pieces, numbers = pieces.repeated(before + 1, last)
            t = numbers * self.periods[pieces.copy]
        return Crossings(pieces.copy, pieces.at(t))

    def _excess(self, pieces: Pieces, t: Array) -> Array:
        """How far the column is above the level, at a time in each piece."""
        name, system = self._cut.column, self._copies.system
        if name in system.state_names:
            return pieces.component(system.state_names.index(name), t) - self._cut.level
        return self._copies.table(pieces.copy, pieces.at(t), name in system.extras)[name] - self._cut.level

    def _crossings(self, pieces: Pieces) -> tuple[Pieces, Array]:
        """The times (s) at which the column rises smoothly through the level, each with its piece."""
        levels = np.zeros(len(pieces.copy))
        if self._is_angle:  # an angle has a level in every turn, so a piece is searched once for each that is near
            ends = np.array([self._excess(pieces, t) for t in (pieces.since, pieces.until)]) / math.tau
            first, last = np.nan_to_num([np.ceil(ends.min(axis=0) - NEAR), np.floor(ends.max(axis=0) + NEAR)])
            pieces, turns = pieces.repeated(first, last)
            levels = math.tau * turns

        def signal(which: Any, t: Array) -> Array:
            parts = (slice(first, first + AT_ONCE) for first in range(0, len(t) or 1, AT_ONCE))
            return np.concatenate([self._excess(pieces.only(which[part]), t[part]) for part in parts]) - levels[which]

        rising = bracket(signal, pieces.since, pieces.until).going(1)
        t, is_jump = locate(signal, rising)
        return pieces.only(rising.stretch[~is_jump]), t[~is_jump]


def _drive_periods(copies: Copies) -> Array:
    """The period (s) of each copy's drive."""
    system = copies.system
    period = next(filter(None, (drive_period(one) for one in (*copies.probes, system))), None)
    if not period:
        raise ValueError(
            tr("the {system} has no drive that repeats; give a period, or cut at a crossing", system=system.name)
        )
    with np.errstate(divide="ignore"):
        return np.minimum(period(copies.these(np.arange(copies.count))), 1e100)
