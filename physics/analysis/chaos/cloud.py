"""Copies of a system that can be shown at any moment, in bounded memory.

Each keeps its last few steps, and runs ahead of the slowest as far as those allow. So nearly every step of the batch is
a full one. For going back there are snapshots, which are thinned as they grow old.
"""

import time
from typing import NamedTuple

import numpy as np

from ...model import Rows, System
from ...numerics.work import Work
from ...solver.many.batch import Batch
from ...solver.many.copies import Copies
from ...solver.stepping.pieces import Pieces

TOLERANCE = 1e-10
PATIENCE = 400  # tries for a radian; the others wait for a copy that is in trouble
STEPS_KEPT, SNAPSHOTS = 16, 40
SNAPSHOT_EVERY = 8.0  # rad of the fastest motion
SLACK = 1e-4  # rad, by which a rounded clock may be off what has been computed


class Swarm(NamedTuple):
    """A cloud at one moment."""

    system: System  # which stands for all the copies
    rows: Rows  # one for each, with NaN for any that has failed


class _Snapshot(NamedTuple):
    t: float  # s, from which on it serves
    batch: Batch


class Cloud:
    def __init__(self, copies: Copies) -> None:
        """They must have been built."""
        self.copies, self._radian = copies, 1 / float(copies.rates.max())  # s
        self._snapshots = [_Snapshot(0.0, Batch(copies, TOLERANCE, PATIENCE))]
        shape, zeros = (STEPS_KEPT, copies.count), np.zeros((STEPS_KEPT, copies.count))
        _, states, angles, modes = copies.at_start
        terms, angles = np.zeros((8, len(states), *shape)), np.zeros((len(angles), *shape))
        modes = np.zeros((len(modes), *shape), dtype=int)
        self._kept = Pieces(zeros.astype(int), zeros.copy(), zeros.copy(), zeros.copy(), zeros, terms, angles, modes)
        self._resume(self._snapshots[0])

    def _resume(self, snapshot: _Snapshot) -> None:
        self.batch, self._earliest = snapshot.batch.snapshot(), snapshot.t
        self._kept.until[:] = -1
        self._next = np.zeros(self.copies.count, dtype=int)  # the place of each copy's oldest step
        self._stepping: Work[None] | None = None

    @property
    def reached(self) -> float:
        """By the slowest copy (s)."""
        return float(self.batch.t[~self.batch.stopped].min(initial=np.inf))

    def covers(self, t: float) -> bool:
        return self._earliest - SLACK * self._radian <= t <= self.reached + SLACK * self._radian

    def prepare(self, t: float, deadline: float) -> float:
        """Compute toward a moment until `time.perf_counter()` passes the deadline. Returns the time reached."""
        latest = [snapshot for snapshot in self._snapshots if snapshot.t <= t][-1]
        if not self.covers(t) and (t < self._earliest or latest.t > self.batch.t.max()):
            self._resume(latest)
        while not self.covers(t):
            self._stepping = self._stepping or self._step()
            if next(self._stepping, None) is None:
                self._stepping = None
            if time.perf_counter() > deadline:
                break
        return t if self.covers(t) else self.reached

    def _step(self) -> Work[None]:
        every, batch = np.arange(self.copies.count), self.batch
        oldest = self._kept.until[self._next, every]
        steps = yield from batch.step(every[(oldest < self.reached) & ~batch.stopped])
        steps = steps.only(steps.since < steps.until)
        places = self._next[steps.copy]
        self._earliest = float(oldest[steps.copy].max(initial=self._earliest))
        for kept, new in zip(self._kept, steps, strict=True):
            kept[..., places, steps.copy] = new
        self._next[steps.copy] = (places + 1) % STEPS_KEPT
        if (t := float(batch.t.max())) > self._snapshots[-1].t + SNAPSHOT_EVERY * self._radian:
            self._remember(_Snapshot(t, batch.snapshot()))

    def _remember(self, snapshot: _Snapshot) -> None:
        self._snapshots.append(snapshot)
        if len(self._snapshots) > SNAPSHOTS:
            times = np.array([one.t for one in self._snapshots])
            gaps_for_their_age = (times[2:] - times[:-2]) / (snapshot.t - times[1:-1])
            del self._snapshots[1 + gaps_for_their_age.argmin()]

    @np.errstate(all="ignore")
    def at(self, t: float) -> Swarm:
        """A moment that it covers."""
        every, batch, until = np.arange(self.copies.count), self.batch, self._kept.until
        wanted = np.minimum(t, batch.t)
        places = np.where(until >= wanted, until, np.inf).argmin(axis=0)
        samples = Pieces(*(kept[..., places, every] for kept in self._kept)).at(np.full(len(every), t))
        has_no_step = until[places, every] < 0
        for sampled, now in zip(samples[1:], batch.now[1:], strict=True):
            np.copyto(sampled, now, where=has_no_step)
        samples.states[:, batch.stopped & (batch.t <= t)] = np.nan
        return Swarm(self.copies.these(every), self.copies.table(every, samples))
