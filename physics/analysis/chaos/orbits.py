"""Sections that are drawn while they are computed: of a motion as it runs, and of many orbits at once."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...model import Array
from ...numerics.work import Work
from ...solver.many.batch import Batch
from ...solver.many.copies import Copies
from ...solver.trajectory import Trajectory
from .cut import Crossings, Cut, Cutter
from .section import follow_many, follow_one

TOLERANCE = 1e-8  # enough for a picture
PATIENCE = 400
MAX_POINTS = 20_000  # of one motion; the oldest go
SHORTEST_PERIOD, LONGEST_WAIT, LONGEST = 0.05, 60.0, 1e5  # rad: between points, and for all of them


def _cutter(cut: Cut, copies: Copies) -> Cutter:
    cutter = Cutter(cut, copies)
    if cutter.periods is not None and (cutter.periods * copies.rates).min() < SHORTEST_PERIOD:
        least = SHORTEST_PERIOD / copies.rates.min()
        raise ValueError(f"the period is too short for this motion; choose {1.06 * least:.2g} s or more")
    return cutter


class Trace:
    """One motion's points."""

    def __init__(self, trajectory: Trajectory, alone: Copies, cut: Cut, axes: Sequence[str], from_start: bool) -> None:
        self._trajectory, self._alone, self._cutter, self._names = trajectory, alone, _cutter(cut, alone), ["t", *axes]
        self.reached, self.earliest = 0.0, 0.0  # s: it has all the points between these
        start = [[trajectory.system.start[name] for name in self._names]]
        self.points: Array = np.reshape(start * from_start, (-1, 3))  # the time, and the two axes

    def follow(self, until: float) -> Work[None]:
        while self.reached < until:
            self.reached = yield from follow_one(self._trajectory, self._cutter, self.reached, until, self._take)

    def _take(self, crossings: Crossings) -> None:
        if crossings.t.size:
            rows = self._alone.table(*crossings.only(crossings.t.argsort()))
            points = np.vstack([self.points, np.transpose([rows[name] for name in self._names])])
            self.points = points[-MAX_POINTS:]
            self.earliest = self.points.item(0) if len(points) > MAX_POINTS else self.earliest


class Orbits:
    """Each copy is followed for `length` points. With `last`, only so many are kept, and none of the first half."""

    def __init__(self, copies: Copies, cut: Cut, length: int, last: int = 0) -> None:
        self.copies, self._cutter, self._length, self._last = copies, _cutter(cut, copies), length, last
        self.batch, self._names = Batch(copies, TOLERANCE, PATIENCE), list(copies.system.columns)
        self.counts = np.zeros(copies.count, dtype=int)
        self._points = np.full((len(self._names), copies.count, last or length), np.nan)
        waits = LONGEST_WAIT / copies.rates if self._cutter.periods is None else self._cutter.periods
        self._until = np.minimum(waits * (length + 0.5), LONGEST / copies.rates)

    def follow(self) -> Work[None]:
        share, counted = 0.0, None
        for by_time in follow_many(self.batch, self._cutter, 0.0, self._until, self._take):
            if by_time != counted:
                done = np.maximum(self.counts / self._length, self.batch.t / self._until).clip(0, 1)
                share, counted = float(np.where(self.batch.stopped, 1, done).mean()), by_time
            yield share

    def _take(self, crossings: Crossings) -> None:
        crossings = crossings.only(np.lexsort((crossings.t, crossings.copy)))
        numbers = (
            self.counts[crossings.copy] + np.arange(len(crossings.t)) - crossings.copy.searchsorted(crossings.copy)
        )
        crossings, numbers = crossings.only(numbers < self._length), numbers[numbers < self._length]
        rows = self.copies.table(*crossings)
        self._points[:, crossings.copy, numbers % self._points.shape[2]] = [rows[name] for name in self._names]
        self.counts += np.bincount(crossings.copy, minlength=self.copies.count)
        np.copyto(self._until, np.minimum(self._until, self.batch.t), where=self.counts == self._length)

    @property
    def changes(self) -> int:
        """It grows whenever `points` may differ: with each point found, and with each copy that fails."""
        return int(self.counts.sum() + self.batch.failed.sum())

    def points(self, names: Sequence[str]) -> tuple[Any, Array]:
        """The number of each point's copy, and these columns. A copy that ran away would dwarf the rest."""
        has_failed = self.batch.failed & (self.counts < self._length)
        room, counts = self._points.shape[2], np.where(has_failed, 0, self.counts)[:, None]
        ages = (counts - 1 - np.arange(room)) % room
        copy, place = np.nonzero(ages < (counts // 2 if self._last else counts))
        return copy, np.array([self._points[self._names.index(name), copy, place] for name in names])
