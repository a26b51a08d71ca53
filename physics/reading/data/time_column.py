"""Chooses the column that holds the time, and converts it to seconds."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ...model.names import shown
from ...numerics import Array
from ...translation import tr
from .cells import DAY
from .conversion import conversion
from .notes import some_of
from .options import Ambiguous, Options
from .ordering import usual_step
from .vocabulary import COUNTER_NAME, TIME_NAME, names_time

RATES = "24", "25", "30", "50", "60", "100", "120", "240"
TIME_UNITS = "s", "ms", "µs"
UNIX_TIMES = 9e8, 4e9  # s since 1970: the years from 1998 to 2096
ROWS_SAMPLED = 5000
LONGEST_STEP = 4  # A time without a unit that rises faster than this is likelier to be in ms than in s.


class Candidate(NamedTuple):
    """A column of numbers in a table."""

    place: int  # its index in the grid
    number: int  # in its run, from 1
    name: str
    header: str  # It is "" if the file has none.
    unit: str  # as the file or the user spells it
    is_clock: bool
    sample: Array  # its first numbers


class _Claim(IntEnum):
    """How strongly a column claims to be the time."""

    NONE = 0
    COUNTS = 1  # It counts frames or rows.
    RISES = 2
    OUT_OF_ORDER = 3  # It is named as the time or holds clock times, but does not rise.
    CLOCK = 4  # A clock is often coarser than a count of seconds beside it.
    HINTED = 5  # It has a unit of time, or a word for the time in its name.
    NAMED = 6


def _rises(column: Candidate) -> bool:
    """Whether the column increases as a time does, apart from repeats and a few steps back."""
    steps = np.diff(column.sample)
    forward, back = int((steps > 0).sum()), int((steps < 0).sum())
    return forward > 0 and back <= 0.1 * forward + (len(steps) > 4) and forward >= 0.2 * len(steps)


def _is_even(column: Candidate) -> bool:
    step = usual_step(column.sample)
    return bool(np.mean(abs(np.diff(column.sample) - step) < 0.2 * step) > 0.8)


def _is_whole(values: Array) -> bool:
    return not (values % 1).any()


def _is_counter(column: Candidate) -> bool:
    """Whether it counts frames or rows."""
    if column.is_clock or not _is_whole(column.sample):
        return False
    if COUNTER_NAME.fullmatch(column.name) or column.unit.lower() in ("frame", "frames"):
        return True
    return not names_time(column.name) and not column.unit and usual_step(column.sample) == 1


def _claim(column: Candidate) -> _Claim:
    converted = (
        conversion(column.unit, column.name) if column.unit and (_rises(column) or names_time(column.name)) else None
    )
    if (converted and converted.unit not in ("s", "")) or not np.ptp(column.sample):
        return _Claim.NONE
    if not _rises(column):  # The table may be sorted by another column, or from the latest time to the earliest.
        return _Claim.OUT_OF_ORDER if TIME_NAME.fullmatch(column.name) or column.is_clock else _Claim.NONE
    if column.is_clock:
        return _Claim.CLOCK
    if TIME_NAME.fullmatch(column.name):
        return _Claim.NAMED
    if names_time(column.name) or (converted and converted.unit):
        return _Claim.HINTED
    return _Claim.COUNTS if _is_counter(column) else _Claim.RISES


def possible_times(columns: Sequence[Candidate]) -> list[Candidate]:
    """The columns that could be the time."""
    return [column for column in columns if _claim(column)]


def likeliest_time(columns: Sequence[Candidate], options: Options) -> Candidate | None:
    """The column of the time, or None if the rows are simply to be counted."""
    claims = [_claim(column) for column in columns]
    most = max(claims, default=_Claim.NONE)
    counters = [column for column in possible_times(columns) if _is_counter(column)]
    if options.rate is not None and (counters or most <= _Claim.RISES):
        return next(iter(counters), None)
    best = [column for column, claim in zip(columns, claims, strict=True) if claim == most]
    if not most:
        question = tr("No column increases as a time does. How many rows were recorded in a second?")
        raise Ambiguous(question, "rate", RATES)
    if most == _Claim.RISES:  # Nothing names the time, so it has to look like one.
        even = [column for column in best if _is_even(column)]
        if not even and counters:
            return counters[0]
        if best[0].number == 1 and (best[0] is next(iter(even), None) or not best[0].header):
            return best[0]
        best = even if len(even) == 1 else possible_times(columns)
        is_certain = len(even) == 1
    else:
        is_certain = all(_keeps_pace(best[0], other) for other in best[1:])
    if not is_certain:
        names = [column.name for column in best]
        raise Ambiguous(
            tr("Which column is the time? These could be: {columns}.", columns=some_of(list(map(shown, names)))),
            "time",
            names,
        )
    return max(best, key=lambda column: bool(column.unit))


def _keeps_pace(first: Candidate, second: Candidate) -> bool:
    """Whether two columns are the same time in two units."""
    if len(first.sample) != len(second.sample):
        return False
    ours, theirs = (column.sample / np.ptp(column.sample) for column in (first, second))
    return bool(np.allclose(ours, theirs, rtol=0, atol=1e-6))


def through_midnight(t: Array) -> Array:
    """Times of day that go on counting when the clock returns to 0:00."""
    is_midnight = (np.diff(t) < -0.75 * DAY) & (t[:-1] <= DAY)
    return t + DAY * np.r_[0, np.cumsum(is_midnight)]


def _assumed_unit(column: Candidate, values: Array) -> str:
    """The unit of a time that has none."""
    for unit, in_second in (("s", 1), ("ms", 1e3), ("µs", 1e6), ("ns", 1e9)):
        if UNIX_TIMES[0] < values[0] / in_second < UNIX_TIMES[1] and usual_step(values) / in_second < 100:
            return unit
    step = usual_step(values)
    if step > (1 if _is_whole(values) else LONGEST_STEP):
        question = tr(
            "The time {name} has no unit, and rises in steps of {step:g}. What is its unit?",
            name=shown(column.name),
            step=step,
        )
        raise Ambiguous(question, "time_unit", TIME_UNITS)
    return "s"


def in_seconds(column: Candidate | None, values: Array, options: Options) -> tuple[Array, str]:
    """The times of a run in seconds, from its ordered values, and a note on how they were read."""
    if column is None:
        assert options.rate
        return values / options.rate, tr(
            "The rows were counted at {rate:g} in a second, to give the time.", rate=options.rate
        )
    name = shown(column.name)
    if column.is_clock:
        if options.rate or options.time_unit:
            raise ValueError(
                tr("the column {name} holds clock times, so it takes no unit or rate; leave that out", name=name)
            )
        if values[0] < 600:  # a stopwatch
            return np.round(values, 9), tr("The time is {name}, read as hours, minutes and seconds.", name=name)
        return np.round(values - values[0], 6), tr(
            "The time is the clock {name}, counted in seconds from the first row.", name=name
        )
    unit = options.time_unit or column.unit
    if options.rate:
        if not (_is_counter(column) or (options.time and not unit)):
            raise ValueError(
                tr("the column {name} is a time already, so it needs no rate; leave the rate out", name=name)
            )
        return values / options.rate, tr(
            "The time is {name}, which counts {rate:g} frames in a second.", name=name, rate=options.rate
        )
    converted = conversion(unit) if unit else None
    if not (converted and converted.unit):
        if options.time_unit:
            raise ValueError(tr("{unit} is not a unit of time; give one such as s or ms", unit=shown(unit)))
        if _is_counter(column):
            raise Ambiguous(
                tr("The column {name} counts frames or rows. How many are there in a second?", name=name), "rate", RATES
            )
        if unit and not converted:
            raise Ambiguous(
                tr("The time {name} is in {unit}. Which unit is that?", name=name, unit=shown(unit)),
                "time_unit",
                TIME_UNITS,
            )
        unit = _assumed_unit(column, values)
        converted, note = (
            conversion(unit),
            tr("The time is {name}. It has no unit, and was taken to be in {unit}.", name=name, unit=unit),
        )
    else:
        note = tr("The time is {name}, in {unit}.", name=name, unit=unit)
    if not converted or converted.unit != "s":
        raise ValueError(
            tr(
                "the time {name} cannot be in {unit}; choose another column, or give a unit of time",
                name=name,
                unit=shown(unit),
            )
        )
    if UNIX_TIMES[0] < converted.apply(values[:1])[0] < UNIX_TIMES[1] and converted.factor <= 1:
        elapsed = np.round(converted.apply(values - values[0]), 6)
        return elapsed, tr(
            "The time is {name}, in {unit} since 1970. It was counted in seconds from the first row.",
            name=name,
            unit=unit,
        )
    return converted.apply(values), note
