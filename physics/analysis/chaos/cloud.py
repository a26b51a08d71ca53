"""A cloud: many copies of a system that can be shown at any moment, in bounded memory.

Each copy keeps its last few steps, and may run ahead of the slowest copy as far as those steps reach. Nearly every step
of the batch therefore advances all the copies. To go back in time, the cloud resumes from a snapshot. Old snapshots are
kept more sparsely than recent ones.
"""

import time
from typing import Any, NamedTuple

import numpy as np

from ...model import Rows, System
from ...numerics.work import Work
from ...solver.many.batch import Batch
from ...solver.many.copies import Copies
from ...solver.stepping.pieces import Pieces

TOLERANCE = 1e-10
PATIENCE = 400  # steps for one radian; it is low, because all the other copies wait for one that is in trouble
STEPS_KEPT = 16  # for each copy
SNAPSHOTS = 40  # the most that are kept
SNAPSHOT_EVERY = 8.0  # rad of the fastest motion
SLACK = 1e-4  # rad, by which a rounded clock may lie outside what has been computed


class CloudSample(NamedTuple):
    """A cloud at one moment."""

    system: System  # one object that stands for all the copies
    rows: Rows  # a row for each copy, with NaN for a copy that has failed


class _Snapshot(NamedTuple):
    t: float  # s; any time from this one onward can be computed from the snapshot
    batch: Batch


class Cloud:
    """Call `prepare` until the cloud `covers` a time, and then `at` gives its copies at that time."""

    def __init__(self, copies: Copies) -> None:
        """`copies.build()` must have been run."""
        self.copies, self._radian = copies, 1 / float(copies.rates.max())  # s
        self._snapshots = [_Snapshot(0.0, Batch(copies, TOLERANCE, PATIENCE))]
        shape, zeros = (STEPS_KEPT, copies.count), np.zeros((STEPS_KEPT, copies.count))
        _, states, angles, modes = copies.at_start
        terms, angles = np.zeros((8, len(states), *shape)), np.zeros((len(angles), *shape))
        modes = np.zeros((len(modes), *shape), dtype=int)
        self._kept = Pieces(zeros.astype(int), zeros.copy(), zeros.copy(), zeros.copy(), zeros, terms, angles, modes)
        self._resume(self._snapshots[0])

    def _resume(self, snapshot: _Snapshot) -> None:
        """Go on from a snapshot, and forget the steps that were kept."""
        self.batch, self._earliest = snapshot.batch.snapshot(), snapshot.t
        self._kept.until[:] = -1
        self._next = np.zeros(self.copies.count, dtype=int)  # the place of each copy's oldest step
        # The unfinished step must not refer back to the cloud, or a dropped cloud would keep its arrays in memory.
        self._stepping: Work[Pieces] | None = None

    @property
    def reached(self) -> float:
        """The time (s) that the slowest copy has reached."""
        return float(self.batch.t[~self.batch.stopped].min(initial=np.inf))

    def covers(self, t: float) -> bool:
        """Whether every copy has a kept step that holds this time (s)."""
        return self._earliest - SLACK * self._radian <= t <= self.reached + SLACK * self._radian

    def prepare(self, t: float, deadline: float) -> float:
        """Compute toward the time t (s) until `time.perf_counter()` passes the deadline. Return the time reached."""
        latest = [snapshot for snapshot in self._snapshots if snapshot.t <= t][-1]
        if not self.covers(t) and (t < self._earliest or latest.t > self.batch.t.max()):
            self._resume(latest)
        while not self.covers(t):
            self._stepping = self._stepping or self.batch.step(self._copies_with_room())
            try:
                next(self._stepping)
            except StopIteration as done:
                self._stepping = None
                self._keep(done.value)
            if time.perf_counter() > deadline:
                break
        return t if self.covers(t) else self.reached

    def _copies_with_room(self) -> Any:
        """The numbers of the copies that can take a step, because their oldest kept step is no longer needed."""
        oldest = self._kept.until[self._next, np.arange(self.copies.count)]
        return np.flatnonzero((oldest < self.reached) & ~self.batch.stopped)

    def _keep(self, steps: Pieces) -> None:
        """Put each new step in the place of its copy's oldest, and take a snapshot if one is due."""
        steps, batch = steps.only(steps.since < steps.until), self.batch
        places = self._next[steps.copy]
        self._earliest = float(self._kept.until[places, steps.copy].max(initial=self._earliest))
        for kept, new in zip(self._kept, steps, strict=True):
            kept[..., places, steps.copy] = new
        self._next[steps.copy] = (places + 1) % STEPS_KEPT
        if (t := float(batch.t.max())) > self._snapshots[-1].t + SNAPSHOT_EVERY * self._radian:
            self._remember(_Snapshot(t, batch.snapshot()))

    def _remember(self, snapshot: _Snapshot) -> None:
        """Keep a snapshot. If there are too many, drop the one that leaves the smallest gap for its age."""
        self._snapshots.append(snapshot)
        if len(self._snapshots) > SNAPSHOTS:
            times = np.array([one.t for one in self._snapshots])
            gap_over_age = (times[2:] - times[:-2]) / (snapshot.t - times[1:-1])
            del self._snapshots[1 + gap_over_age.argmin()]

    @np.errstate(all="ignore")
    def at(self, t: float) -> CloudSample:
        """The copies at a time (s) that the cloud covers."""
        every_copy, batch, until = np.arange(self.copies.count), self.batch, self._kept.until
        wanted = np.minimum(t, batch.t)
        places = np.where(until >= wanted, until, np.inf).argmin(axis=0)
        samples = Pieces(*(kept[..., places, every_copy] for kept in self._kept)).at(np.full(len(every_copy), t))
        has_no_step = until[places, every_copy] < 0
        for sampled, now in zip(samples[1:], batch.now[1:], strict=True):
            np.copyto(sampled, now, where=has_no_step)
        samples.states[:, batch.failed & (batch.t <= t)] = np.nan
        has_ended = batch.ended & (batch.t <= t)  # such a copy rests where it ended, as a landed ball does
        samples.states[:, has_ended], samples.t[has_ended] = batch.states[:, has_ended], batch.t[has_ended]
        return CloudSample(self.copies.these(every_copy), self.copies.table(every_copy, samples))
