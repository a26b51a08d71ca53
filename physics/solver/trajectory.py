"""Integrates on demand, and answers "the state at these times".

One stepper goes forward and its interpolants are kept, so sampling never alters a step. The steps are held in
blocks, each begun by a fresh stepper from a checkpoint. A block that was dropped to save memory therefore comes back
bit for bit, and any moment of a run of any length can be revisited.
"""

import cmath
import math
import time
from bisect import bisect_left
from collections import OrderedDict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..model import Array, System
from ..model.step import Step, change
from ..model.stopped import Stopped
from . import events
from .pieces import Pieces
from .scales import Scales, scales
from .stepper import Stepper

TOLERANCE = 5e-14  # per step, of each component's scale; an hour's drift stays under 1e-8
BLOCK_ROWS = 256
STRETCH_ROWS = 16  # steps that a search for crossings takes together: about three radians of a sine wave
MAX_BLOCKS = 64  # about 10 MB
MAX_CHECKPOINTS = 2048  # beyond this every other one goes
BRIEFEST = 1e-7  # rad of the fastest motion: a force that acts for less may be missed
MAX_WOUND = 1000.0  # rad
MAX_SPLITS = 40  # halvings of a step near a pole; the last piece lasts 1e-12 of it


class Checkpoint(NamedTuple):
    t: float
    number: int
    state: Array
    step: float  # s, the size to try first
    angles: list[float]
    mark: tuple[float, int] = (0.0, 0)  # the time and number of the last that came a radian after the one before it


class Block:
    """Consecutive pieces of the motion. A row holds one piece, and covers the times in (its start, the next start]."""

    def __init__(self, system: System, scales: Scales, checkpoint: Checkpoint, tolerance: float) -> None:
        self.system, self.checkpoint = system, checkpoint
        self.end, _, self.state, self.step, self.angles, _ = checkpoint
        capacity = BLOCK_ROWS + 4 * MAX_SPLITS
        self.rows = 0
        self.starts = np.empty(capacity)
        self.clocks = np.empty((capacity, 2 + len(self.angles)))  # the step's start and length, then the angles
        self.terms = np.empty((capacity, 8, len(self.state)))  # the first state, then the polynomial's terms
        self.jumps: list[float] = []
        self._events, self._longest = system.events(), 1 / scales.rate
        self._stepper: Stepper | None = None
        self._tolerances = tolerance, np.maximum(tolerance * system.error_scales(scales.sizes), 1e-150)

    @property
    def full(self) -> bool:
        return self.rows >= BLOCK_ROWS

    def successor(self) -> Checkpoint:
        if self.jumps and self.end - self.checkpoint.t < BLOCK_ROWS * math.ulp(self.end) * 4:
            raise ValueError(f"events pile up without end at t = {self.end:g} s; the system must come to rest there")
        number, (marked_at, marked) = self.checkpoint.number + 1, self.checkpoint.mark
        if self.end - marked_at > self._longest:
            marked_at, marked = self.end, number
        elif (number - marked) * BLOCK_ROWS > self.system.patience:
            raise self._stopped()
        return Checkpoint(self.end, number, self.state, self.step, self.angles, (marked_at, marked))

    def _stopped(self) -> Stopped:
        stop = Stopped(self.end, self.system.why_stopped(self.end, self.state))
        stop.state = self.state
        return stop

    def grow(self) -> None:
        """Take one step, and cut it short at an event."""
        try:
            if not self._stepper:  # without a longest step, one at equilibrium would never end
                limits = self.step, self._longest, self._tolerances
                self._stepper = Stepper(self.system.rhs, self.end, self.state, *limits)
            most = float(self.system.longest_step(self.end, self.state))
            step = self._stepper.step(max(most, BRIEFEST * self._longest))
        except Stopped:
            raise self._stopped() from None
        self.end, self.state, self.step = self._stepper.t, step.last, step.length
        self._record(step, 0.0, 1.0, step.last)
        event = events.first(self._events, step, self.system.state_names) if self._events else None
        if event:
            self.end, self.state = step.time(event.fraction), np.array(event.event.jump(event.state), dtype=float)
            self.jumps.append(self.end)
        if event or self.full:
            self._stepper = None  # its slope belongs to the old state

    def _record(self, step: Step, low: float, high: float, last: Array) -> None:
        """Store part of a step, halved until no phasor turns so far in one piece that its direction is in doubt."""
        phasors = self.system.phasors(last.tolist())
        turns = [
            math.remainder(cmath.phase(z) - a, math.tau) if z else 0.0
            for z, a in zip(phasors, self.angles, strict=True)
        ]
        in_doubt = max(map(abs, turns), default=0) > 1.5
        has_room = self.rows < 2 * MAX_SPLITS + BLOCK_ROWS
        if in_doubt and has_room and high - low > 2.0**-MAX_SPLITS:
            middle = (low + high) / 2
            self._record(step, low, middle, step.state(middle))
            self._record(step, middle, high, last)
            return
        row = self.rows
        self.starts[row] = step.time(low)
        self.clocks[row] = step.start, step.length, *self.angles
        self.terms[row, 0], self.terms[row, 1:] = step.first, step.terms
        self.rows += 1
        self.angles = [angle + turn for angle, turn in zip(self.angles, turns, strict=True)]

    def evaluate(self, times: Array) -> Array:
        """One column for each time: the state, then the angles."""
        rows = np.maximum(self.starts[: self.rows].searchsorted(times) - 1, 0)
        clocks, terms = self.clocks[rows].T, self.terms[rows].transpose(1, 2, 0)
        return np.concatenate([terms[0] + change(terms[1:], (times - clocks[0]) / clocks[1]), clocks[2:]])

    def pieces(self, since: float, until: float) -> Pieces:
        starts, clocks = self.starts[: self.rows], self.clocks[: self.rows].T
        bounds = np.maximum(starts, since), np.minimum(np.append(starts[1:], self.end), until)
        terms = self.terms[: self.rows].transpose(1, 2, 0)
        every = Pieces(np.zeros(self.rows, dtype=int), *bounds, clocks[0], clocks[1], terms, clocks[2:])
        return every.only(every.since < every.until)


class Trajectory:
    """A system's motion from t = 0, in bounded memory."""

    def __init__(self, system: System, tolerance: float = TOLERANCE) -> None:
        self.system, self._tolerance = system, tolerance
        self._scales = scales(system)
        self.rate = self._scales.rate  # rad/s
        state = np.array(system.initial_state(), dtype=float)
        self._wound: dict[str, float] = {}  # whole turns that are set aside, or rounding would make the steps tiny
        for name in system.periodic:
            index = system.state_names.index(name)
            if abs(angle := state[index]) > MAX_WOUND:
                state[index] = math.atan2(math.sin(angle), math.cos(angle))
                self._wound[name] = angle - state[index]
        self._checkpoints = [Checkpoint(0.0, 0, state, 0.05 / self.rate, system.initial_angles())]
        self._stride = 1
        self._blocks: OrderedDict[int, Block] = OrderedDict()  # least recently used first

    def sample(self, times: ArrayLike) -> dict[str, Array]:
        """Every column at these times (s), which may come in any order."""
        t = np.array(times, dtype=float, ndmin=1)
        order = t.argsort(kind="stable")
        ascending = t[order]
        if t.ndim != 1 or (t.size and not (ascending[0] >= 0 and ascending[-1] < math.inf)):
            raise ValueError("times must be a list of finite numbers, zero or above")
        size = len(self.system.state_names)
        values = np.empty((size + len(self._checkpoints[0].angles), t.size))
        done = 0
        while done < t.size:
            block = self._block_at(ascending[done])
            while block.end < ascending[-1] and not block.full:
                block.grow()
            stop = int(ascending.searchsorted(block.end, side="right"))
            values[:, order[done:stop]] = block.evaluate(ascending[done:stop])
            done = stop
        table = self.system.table(t, values)
        return table | {name: table[name] + turns for name, turns in self._wound.items() if name in table}

    def prepare(self, start: float, end: float, deadline: float) -> float:
        """Compute from start toward end until `time.perf_counter()` passes the deadline. Returns the time reached."""
        while True:
            block = self._block_at(start, deadline)
            while block.end < end and not block.full and time.perf_counter() < deadline:
                block.grow()
            if block.end >= end or time.perf_counter() >= deadline:
                return min(block.end, end)
            start = math.nextafter(block.end, math.inf)

    def pieces(self, since: float, until: float) -> Pieces:
        """The first few of those from one time to a later. Only one step is taken for them, if any."""
        block = self._block_at(math.nextafter(since, math.inf))
        return block.pieces(since, until)

    def jumps(self, start: float, end: float) -> list[float]:
        """The times of the system's own events in [start, end)."""
        return [t for block in self._blocks_between(start, end) for t in block.jumps if start <= t < end]

    def stretches(self, start: float, end: float) -> Array:
        """Times from start to end that divide the motion into stretches of a few steps, in which little can happen."""
        marks = [block.starts[: block.rows : STRETCH_ROWS].copy() for block in self._blocks_between(start, end)]
        return np.unique(np.clip(np.concatenate([[start, end], *marks]), start, end))

    def _blocks_between(self, start: float, end: float) -> Iterator[Block]:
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
        block = self._blocks.pop(checkpoint.number, None) or Block(
            self.system, self._scales, checkpoint, self._tolerance
        )
        self._blocks[checkpoint.number] = block
        if len(self._blocks) > MAX_BLOCKS:
            self._blocks.popitem(last=False)
        return block

    def _remember(self, checkpoint: Checkpoint) -> Checkpoint:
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
