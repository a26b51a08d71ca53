"""Deals with times that do not simply increase: a clock that restarts, and rows repeated or out of order."""

from typing import NamedTuple

import numpy as np

from ...numerics import Array
from ...numerics.work import Work
from .grid import Integers

SHUFFLED = 0.25  # If the time steps back in more than this share of the rows, the table was sorted in some other way.
LONGEST_SLIP = 50  # rows; a clock that stays behind for longer has been set back
STRAY = 20  # steps; a single time that is this far ahead of the next is a misprint


class Order(NamedTuple):
    """What becomes of each row, as indices into the times."""

    kept: Integers  # in the order of their times, which strictly increase
    repeated: Integers  # those that have the time of an earlier row
    stray: Integers  # those whose time fits nowhere
    moved: Integers  # those among the kept that were out of order


def usual_step(t: Array) -> float:
    """The median of the steps forward, or 0 if there is none."""
    steps = np.diff(t[:10_000])
    return float(np.median(steps[steps > 0])) if (steps > 0).any() else 0.0


def is_shuffled(t: Array) -> bool:
    return int(np.count_nonzero(np.diff(t) < 0)) > max(SHUFFLED * len(t), 1)


def _strays_ahead(t: Array) -> Integers:
    """The single rows whose time leaps ahead of those on both sides of it."""
    before = np.r_[-np.inf, t[:-2]]
    return np.flatnonzero((t[:-1] - t[1:] > STRAY * usual_step(t)) & (t[1:] >= before))


def finding_restarts(t: Array, values: Array, rows: Integers) -> Work[list[int]]:
    """The indices at which a clock starts again. `values[rows]` are the whole rows, to tell a copy from a new run."""
    if is_shuffled(t):
        return []
    restarts, start = [], 0
    for count, index in enumerate(np.setdiff1d(np.flatnonzero(np.diff(t) < 0), _strays_ahead(t)) + 1):
        if count % 200 == 0:
            yield float(index / len(t))
        latest, ahead = t[index - 1], t[index : index + LONGEST_SLIP + 1]
        behind = int(np.argmax(np.r_[ahead > latest, True]))
        is_from_start = t[index] - t[start] < 0.1 * (latest - t[start])
        if index - start < 2 or behind < min(3, max(index - start, 2)) or not (is_from_start or behind > LONGEST_SLIP):
            continue
        twin = start + int(np.searchsorted(t[start:index], t[index]))
        is_copy = np.array_equal(values[rows[twin : twin + 3]], values[rows[index : index + 3]], equal_nan=True)
        if is_from_start:  # Runs that begin at rest begin alike, so all the rows must be copies, with more to follow.
            end = 2 * index - start
            is_copy = is_copy and end < len(t) and t[end] > latest
            is_copy = is_copy and np.array_equal(values[rows[start:index]], values[rows[index:end]], equal_nan=True)
        if not is_copy:
            restarts.append(start := int(index))
    return restarts


def in_order(t: Array) -> Order:
    """Put the rows of one run in order. Of those with the same time, the first is kept.

    A row that comes late is moved to its place if a row is missing there. Otherwise its time is taken to be wrong.
    """
    every = np.arange(len(t))
    if (np.diff(t) > 0).all():
        return Order(every, every[:0], every[:0], every[:0])
    is_stray, is_late = np.zeros(len(t), bool), np.zeros(len(t), bool)
    if is_shuffled(t):
        is_late[1:] = np.diff(t) < 0
    else:
        is_stray[_strays_ahead(t)] = True
        is_late = t < np.maximum.accumulate(np.where(is_stray, -np.inf, t))
        punctual, step = t[~is_stray & ~is_late], usual_step(np.sort(t))
        doubtful = np.flatnonzero(is_stray | is_late)
        # Just before the first row there is room for more, and likewise just after the last.
        margin = (len(doubtful) + 1) * step
        bounds = np.r_[punctual[0] - margin, punctual, punctual[-1] + margin]
        after = np.clip(np.searchsorted(bounds, t[doubtful]), 1, len(bounds) - 1)
        low, high, time = bounds[after - 1], bounds[after], t[doubtful]
        fits = (high - low > 1.5 * step) & (np.minimum(time - low, high - time) > 0.25 * step)
        is_stray[doubtful] = ~fits & (time != high)
        is_late[doubtful] = True
    # A late row must not displace the punctual one that has its time.
    candidates = np.flatnonzero(~is_stray)
    ordered = candidates[np.lexsort((is_late[candidates], t[candidates]))]
    is_first = np.r_[True, np.diff(t[ordered]) > 0]
    kept = ordered[is_first]
    return Order(kept, ordered[~is_first], np.flatnonzero(is_stray), kept[is_late[kept]])
