"""Sections that are drawn while they are computed: that of the motion on the screen, and those of many copies."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...model import Array
from ...numerics.work import Work
from ...solver.many.batch import Batch
from ...solver.many.copies import Copies
from ...solver.trajectory import Trajectory
from ...translation import tr
from .cut import CrossingFinder, Crossings, Cut
from .section import follow_many, follow_one

TOLERANCE = 1e-8  # enough for a picture
PATIENCE = 400  # steps for one radian, after which a copy is given up
MAX_POINTS = 20_000  # for one motion; beyond this the oldest are dropped
# Times, in rad of the fastest motion.
SHORTEST_PERIOD = 0.05  # between two points
LONGEST_WAIT = 60.0  # for each point of a copy, on average
LONGEST_GAP = 600.0  # from one event of a copy to the next; a ball that has come to rest has no more
LONGEST = 1e5  # for all the points of a copy


def _checked_finder(cut: Cut, copies: Copies) -> CrossingFinder:
    """The finder for a cut, unless its points would come too close together to compute."""
    finder = CrossingFinder(cut, copies)
    if finder.periods is not None and (finder.periods * copies.rates).min() < SHORTEST_PERIOD:
        least = SHORTEST_PERIOD / copies.rates.min()
        raise ValueError(
            tr("the period is too short for this motion; choose {least:.2g} s or more", least=1.06 * least)
        )
    return finder


class SectionOfRun:
    """The section of the motion that is on the screen, which grows as the motion runs.

    `alone` holds the system as a single copy. With `from_start`, the start is the first point.
    """

    def __init__(self, trajectory: Trajectory, alone: Copies, cut: Cut, axes: Sequence[str], from_start: bool) -> None:
        self._trajectory, self._alone, self._finder, self._names = (
            trajectory,
            alone,
            _checked_finder(cut, alone),
            ["t", *axes],
        )
        self.reached, self.earliest = 0.0, 0.0  # s: it has all the points between these
        start = [[trajectory.system.start[name] for name in self._names]]
        self.points: Array = np.reshape(start * from_start, (-1, 3))  # a row for each point: the time, and the two axes

    def follow(self, until: float) -> Work[None]:
        """Add the points up to this time (s)."""
        while self.reached < until:
            self.reached = yield from follow_one(self._trajectory, self._finder, self.reached, until, self._take)

    def _take(self, crossings: Crossings) -> None:
        if crossings.t.size:
            rows = self._alone.table(*crossings.only(crossings.t.argsort()))
            points = np.vstack([self.points, np.transpose([rows[name] for name in self._names])])
            self.points = points[-MAX_POINTS:]
            self.earliest = self.points.item(0) if len(points) > MAX_POINTS else self.earliest


class SectionOfCopies:
    """The sections of many copies, each of which is followed until it has `length` points.

    A bifurcation diagram gives `last`. Only so many of each copy's points are then kept, and the first half of the
    points found so far are never shown, since they may belong to a transient.
    """

    def __init__(self, copies: Copies, cut: Cut, length: int, last: int = 0) -> None:
        self.copies, self._finder, self._length, self._last = copies, _checked_finder(cut, copies), length, last
        self.batch, self._names = Batch(copies, TOLERANCE, PATIENCE), list(copies.system.columns)
        self.counts = np.zeros(copies.count, dtype=int)
        self._points = np.full((len(self._names), copies.count, last or length), np.nan)
        waits = LONGEST_WAIT / copies.rates if self._finder.periods is None else self._finder.periods
        self._latest = np.minimum(waits * (length + 0.5), LONGEST / copies.rates)  # s
        self._longest_gaps = (LONGEST_GAP if cut.event else np.inf) / copies.rates
        self._until = np.minimum(self._latest, self._longest_gaps)

    def follow(self) -> Work[None]:
        """Compute all the points, and yield the fraction that is done."""
        share, counted = 0.0, None
        for by_time in follow_many(self.batch, self._finder, 0.0, self._until, self._take):
            if by_time != counted:
                done = np.maximum(self.counts / self._length, self.batch.t / self._latest).clip(0, 1)
                is_over = self.batch.stopped | (self.batch.t >= self._until)
                share, counted = float(np.where(is_over, 1, done).mean()), by_time
            yield share

    def _take(self, crossings: Crossings) -> None:
        """Store each copy's new points after its earlier ones, and stop the copies that have enough."""
        crossings = crossings.only(np.lexsort((crossings.t, crossings.copy)))
        numbers = (
            self.counts[crossings.copy] + np.arange(len(crossings.t)) - crossings.copy.searchsorted(crossings.copy)
        )
        crossings, numbers = crossings.only(numbers < self._length), numbers[numbers < self._length]
        rows = self.copies.table(*crossings)
        self._points[:, crossings.copy, numbers % self._points.shape[2]] = [rows[name] for name in self._names]
        self.counts += np.bincount(crossings.copy, minlength=self.copies.count)
        self._until[crossings.copy] = np.minimum(
            self._latest[crossings.copy], crossings.t + self._longest_gaps[crossings.copy]
        )
        np.copyto(self._until, np.minimum(self._until, self.batch.t), where=self.counts == self._length)

    @property
    def changes(self) -> int:
        """A count that grows whenever `points` may differ: with each point found, and each copy that fails."""
        return int(self.counts.sum() + self.batch.failed.sum())

    def points(self, names: Sequence[str]) -> tuple[Any, Array]:
        """The number of the copy that each point belongs to, and these columns at each point.

        A copy that failed is left out, because one that ran away would dwarf the rest.
        """
        has_failed = self.batch.failed & (self.counts < self._length)
        room, counts = self._points.shape[2], np.where(has_failed, 0, self.counts)[:, None]
        ages = (counts - 1 - np.arange(room)) % room
        copy, place = np.nonzero(ages < (counts // 2 if self._last else counts))
        return copy, np.array([self._points[self._names.index(name), copy, place] for name in names])
