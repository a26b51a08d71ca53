"""One motion, integrated on demand, which can give its columns at any times.

The interpolant of every step is kept, so sampling never alters a step. The steps are held in blocks, each begun by a
fresh stepper from a checkpoint. A block that was dropped to save memory therefore comes back bit for bit, and any
moment of a run of any length can be revisited.
"""

import math
import time
from bisect import bisect_left, bisect_right
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..model import Array, System
from ..model.capabilities import initial_angles
from ..model.outcome import Ended, Stopped
from ..model.state import Restart, Samples
from . import balance, integration
from .block import BLOCK_ROWS, Balances, Block, Checkpoint, Jump
from .planned_steps import PlannedSteps
from .scales import Scales, scales
from .stepping.pieces import Pieces

TOLERANCE = 5e-14  # per step, of each component's scale; an hour's drift stays under 1e-8
STRETCH_ROWS = 16  # steps that a search for crossings takes together: about three radians of a sine wave
MAX_BLOCKS = 64  # about 10 MB
RECENT_BLOCKS = 48  # those that a search of the past may use, which leaves room for the present
MAX_CHECKPOINTS = 2048  # beyond this every other one goes
MAX_WOUND = 1000.0  # rad

StepPlan = dict[int, Array]  # the `steps` of each block, keyed by the block's number


def _balances_at_start(
    system: System, watched: dict[str, float], progress: integration.Progress, angles: list[float]
) -> Balances:
    t = np.array([progress.t])
    start = Samples(t, progress.state[:, None], np.array(angles)[:, None], progress.mode.key[:, None])
    values = balance.values(system, list(watched), start)[:, 0] if watched else np.empty(0)
    return Balances(list(watched), values, np.array(list(watched.values())), np.zeros(len(watched)))


class Trajectory:
    """A system's motion from t = 0, in bounded memory."""

    def __init__(
        self,
        system: System,
        tolerance: float = TOLERANCE,
        *,
        memory: int = 1,
        like: "Trajectory | None" = None,
        start: Restart | None = None,
        plan: StepPlan | None = None,
    ) -> None:
        """`memory` multiplies the usual bound. A motion that it is `like` lends its scales, and spares a pilot run.

        With a `start`, the motion begins there and not at the system's own start, and has no earlier moments.
        An empty `plan` is filled with the lengths of the steps. A motion that is given it later takes no longer ones.
        """
        self.system, self._tolerance, self._memory, self._start = system, tolerance, memory, start
        self._scales: Scales = like._scales if like else scales(system)
        watched = like._watched if like else balance.watched(system)
        self._watched: dict[str, float] = {name: scale for name, scale in watched.items() if scale > 0}
        self._plan = plan
        self._planned = PlannedSteps(plan.values()) if plan else None
        self.rate = self._scales.rate  # rad/s
        state = np.array(start.state if start else system.initial_state(), dtype=float)
        self._wound: dict[str, float] = {}  # whole turns that are set aside, or rounding would make the steps tiny
        for name in system.periodic:
            index = system.state_names.index(name)
            if abs(angle := state[index]) > MAX_WOUND:
                state[index] = math.atan2(math.sin(angle), math.cos(angle))
                self._wound[name] = angle - state[index]
        if start:
            t, mode, angles = start.t, system.mode(np.array(start.mode, dtype=int)), list(start.angles)
            state, _ = mode.projected(t, state) if mode.has_constraints else (state, False)
        else:
            t, mode, angles = 0.0, system.mode(), initial_angles(system)
        first = integration.start(mode, t, state, self._scales.first_step)
        balances = _balances_at_start(system, self._watched, first, angles)
        self._checkpoints = [Checkpoint(first, 0, angles, balances, (t, 0))]
        self._stride = 1
        self._blocks: OrderedDict[int, Block] = OrderedDict()  # least recently used first

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds only the system, since every step can be computed again."""
        return partial(Trajectory, memory=self._memory, start=self._start), (self.system, self._tolerance)

    @property
    def steps(self) -> int:
        """About how many steps it takes to reach the latest moment that is in memory."""
        return max((number * BLOCK_ROWS + block.rows for number, block in self._blocks.items()), default=0)

    def restart_at(self, t: float) -> Restart:
        """All that another trajectory needs, to go on from this time (s)."""
        _, state, angles, mode = self._samples(np.array([t])).only(0)
        for name, turns in self._wound.items():
            state[self.system.state_names.index(name)] += turns
        return Restart(t, tuple(state.tolist()), tuple(angles.tolist()), tuple(mode.tolist()))

    def sample(self, times: ArrayLike) -> dict[str, Array]:
        """Every column at these times (s), which may come in any order."""
        table = self.system.table(self._samples(np.array(times, dtype=float, ndmin=1)))
        return table | {name: table[name] + turns for name, turns in self._wound.items() if name in table}

    def _samples(self, t: Array) -> Samples:
        order = t.argsort(kind="stable")
        ascending = t[order]
        if t.ndim != 1 or (t.size and not (ascending[0] >= 0 and ascending[-1] < math.inf)):
            raise ValueError("times must be a list of finite numbers, zero or above")
        # With no times, an empty sample gives the columns their shapes.
        parts, done = [] if t.size else [self._load(self._checkpoints[0]).sample(t)], 0
        while done < t.size:
            block = self._block_at(ascending[done])
            while block.end < ascending[-1] and not block.full:
                block.grow()
            stop = int(ascending.searchsorted(block.end, side="right"))
            parts.append(block.sample(ascending[done:stop]))
            done = stop
        samples = Samples.joined(parts) if len(parts) > 1 else parts[0]
        return samples.only(order.argsort()) if (t != ascending).any() else samples

    def prepare(self, start: float, end: float, deadline: float) -> float:
        """Compute from start toward end until `time.perf_counter()` passes the deadline. Returns the time reached."""
        while True:
            block = self._block_at(start, deadline)
            while block.end < end and not block.full and time.perf_counter() < deadline:
                block.grow()
            if block.end >= end or time.perf_counter() >= deadline:
                return min(block.end, end)
            start = math.nextafter(block.end, math.inf)

    def work_ahead(self, t: float, deadline: float) -> None:
        """Take steps beyond a time that has been prepared, so that the next check of the balances needs only one more.

        Steps can be used only once a few dozen of them have been checked together. Without this, one frame of a scene
        would take them all, and the next twenty frames none.
        """
        with suppress(Stopped):  # It is raised again when the motion is needed that far.
            block = self._block_at(t, deadline)
            missing = block.steps_per_check - 1 - block.steps_after(t)
            if missing > 0 and block.full:
                block = self._load(self._remember(block.successor()))
                missing -= block.steps_after(t)
            while missing > 0 and not block.full and time.perf_counter() < deadline:
                block.grow()
                missing -= 1

    def pieces(self, since: float, until: float) -> Pieces:
        """The first few pieces from one time to a later one. Only a few steps are taken for them, if any."""
        block = self._block_at(math.nextafter(since, math.inf))
        return block.pieces(since, until)

    def jumps(self, start: float, end: float) -> list[Jump]:
        """What the system's own events have done from one time to another (s), both included."""
        return [jump for block in self._blocks_between(start, end) for jump in block.jumps if start <= jump.t <= end]

    def jump_times(self, start: float, end: float) -> list[float]:
        """The times of the system's own events in [start, end)."""
        return [jump.t for jump in self.jumps(start, end) if jump.t < end]

    def jumps_towards(self, index: int, level: float, until: float) -> Iterator[list[Jump]]:
        """The jumps of each step in turn, from shortly before a count in the state reaches a level.

        They stop at the time `until` (s), or where an event ends the motion. A motion that fails raises `Stopped`.
        """
        number = bisect_left(self._checkpoints, level, key=lambda checkpoint: checkpoint.progress.state[index])
        block, seen = self._load(self._checkpoints[max(number - 1, 0)]), 0
        with suppress(Ended):
            while True:
                yield [jump for jump in block.jumps[seen:] if jump.t <= until]
                seen = len(block.jumps)
                if block.end >= until:
                    return
                if block.full:
                    block, seen = self._load(self._remember(block.successor())), 0
                else:
                    block.grow()

    def stretches(self, start: float, end: float) -> Array:
        """Times from start to end that divide the motion into stretches of a few steps, in which little can happen."""
        marks = [block.starts[: block.rows : STRETCH_ROWS].copy() for block in self._blocks_between(start, end)]
        even = np.linspace(start, end, 2 + int((end - start) * self.rate / STRETCH_ROWS))  # for very long steps
        return np.unique(np.clip(np.concatenate([even, *marks]), start, end))

    def recent_since(self, end: float) -> float:
        """The start (s) of the stretch before `end` that fits in memory, so that searching it computes it only once.

        It is counted in steps, and so does not depend on what happens to be in memory now.
        """
        number = max(self._block_at(end).checkpoint.number - RECENT_BLOCKS * self._memory, 0)
        checkpoint = self._checkpoints[bisect_right(self._checkpoints, number, key=lambda known: known.number) - 1]
        while checkpoint.number < number:
            block = self._load(checkpoint)
            while not block.full:
                block.grow()
            checkpoint = self._remember(block.successor())
        return checkpoint.t

    def _blocks_between(self, start: float, end: float) -> Iterator[Block]:
        """The blocks that cover these times in turn, each computed as far as it is needed."""
        cursor = start
        while cursor <= end:
            block = self._block_at(cursor)
            while block.end < end and not block.full:
                block.grow()
            yield block
            cursor = math.nextafter(block.end, math.inf)

    def forget(self) -> None:
        """Give up all memory but the checkpoints. Every moment can still be revisited."""
        self._blocks.clear()

    def _block_at(self, t: float, deadline: float = math.inf) -> Block:
        """The block that covers t, or the nearest to it that the deadline allows."""
        index = max(bisect_left(self._checkpoints, t, key=lambda checkpoint: checkpoint.t) - 1, 0)
        block = self._load(self._checkpoints[index])
        while not block.rows or (block.end < t and time.perf_counter() < deadline):
            if block.full:
                block = self._load(self._remember(block.successor()))
            else:
                block.grow()
        return block

    def _load(self, checkpoint: Checkpoint) -> Block:
        """The block that starts at a checkpoint, from memory or anew. The one that was used least recently may go."""
        block = self._blocks.pop(checkpoint.number, None) or Block(
            self.system, self._scales, checkpoint, self._tolerance, self._planned
        )
        if self._plan is not None:
            self._plan.setdefault(checkpoint.number, block.steps)
        self._blocks[checkpoint.number] = block
        if len(self._blocks) > MAX_BLOCKS * self._memory:
            self._blocks.popitem(last=False)
        return block

    def _remember(self, checkpoint: Checkpoint) -> Checkpoint:
        """Add a checkpoint to the list, and return it. A list that has grown too long is first thinned to half."""
        if len(self._checkpoints) >= MAX_CHECKPOINTS:
            if self._checkpoints[-1].number > self._stride * MAX_CHECKPOINTS // 2:
                self._stride *= 2
            self._checkpoints = [
                c for c in self._checkpoints if c.number % self._stride == 0 or c.number in self._blocks
            ]
        index = bisect_left(self._checkpoints, checkpoint.number, key=lambda known: known.number)
        if index == len(self._checkpoints) or self._checkpoints[index].number != checkpoint.number:
            self._checkpoints.insert(index, checkpoint)
        return checkpoint
