"""A few hundred consecutive steps of one motion, which can always be computed again from their checkpoint."""

import cmath
import math
from operator import add
from typing import Any, NamedTuple

import numpy as np

from ..model import Array, Mode, System, capabilities
from ..model.outcome import TOO_FAST, Ended, StepFailed, Stopped
from ..model.state import Samples
from ..translation import tr
from . import balance
from .budget import count_step
from .integration import Integration, Progress, patience
from .planned_steps import PlannedSteps
from .scales import Scales
from .stepping.pieces import Pieces
from .stepping.step import Step

BLOCK_ROWS = 256
MAX_TURN = 1.5  # rad: a phasor that turns further within one piece leaves the direction of its turn in doubt
MAX_SPLITS = 40  # halvings of a step near a pole; the last piece lasts 1e-12 of it
MAX_UNCHECKED = 32  # steps whose balances are checked together, which takes about as long as one step


class Balances(NamedTuple):
    """The conserved quantities that are watched in a motion. Each array has an entry for each name."""

    names: list[str]
    at_start: Array
    scales: Array
    drifts: Array


class Checkpoint(NamedTuple):
    """Where a block begins."""

    progress: Progress
    number: int  # of the block
    angles: list[float]  # of the phasors
    balances: Balances
    # The time and the number of the last checkpoint that came a whole radian after the one marked before it.
    mark: tuple[float, int] = (0.0, 0)

    @property
    def t(self) -> float:
        return self.progress.t


class Jump(NamedTuple):
    """What one or more events have done at one instant."""

    before: Array  # the state
    after: Progress
    earlier_mode: Mode
    between: tuple[Array, ...] = ()  # the states in which further events were set off, if some set off others

    @property
    def t(self) -> float:
        return self.after.t


class _StepEnd(NamedTuple):
    progress: Progress
    angles: list[float]
    rows: int  # that are stored up to here
    jump: Jump | None = None  # if the step ends in one


class Block:
    """A row holds one piece of the motion, and covers the times in (its start, the next start].

    Steps are taken a little ahead. They count among `rows`, and move `end`, only once their balances are checked.
    """

    def __init__(
        self,
        system: System,
        scales: Scales,
        checkpoint: Checkpoint,
        tolerance: float,
        planned: PlannedSteps | None = None,
    ) -> None:
        """`planned` has the steps of another motion, which then limit those of this one."""
        self.system, self.checkpoint, self._planned = system, checkpoint, planned
        self.end, self.rows = checkpoint.t, 0
        self.jumps: list[Jump] = []
        capacity, start = BLOCK_ROWS + 4 * MAX_SPLITS, checkpoint.progress
        self.starts = np.empty(capacity)
        self.steps = np.full((capacity, 2), math.inf)  # the start and the length of each row's step
        self._terms = np.empty((capacity, 8, len(start.state)))
        self._angles = np.empty((capacity, len(checkpoint.angles)))
        self._modes = np.empty((capacity, len(start.mode.key)), dtype=np.int16)

        self._time_scale, self._balances = scales.time_scale, checkpoint.balances
        self._tolerance, self._absolute_tolerances = tolerance, tolerance * scales.for_errors(system, checkpoint.t)
        self._checked = _StepEnd(start, checkpoint.angles, 0)
        self._unchecked: list[_StepEnd] = []
        # A system with little patience has slow steps, and must not keep a frame waiting for many of them.
        self.steps_per_check = min(MAX_UNCHECKED, capabilities.patience(system) // 80) if self._balances.names else 1
        self._longest = math.inf  # s; a step that fails its check lowers this
        self._integration = self._integration_from(start)
        self._stop: Stopped | None = None

    def _integration_from(self, progress: Progress) -> Integration:
        return Integration(progress, self._time_scale, (self._tolerance, self._absolute_tolerances))

    @property
    def full(self) -> bool:
        return self.rows >= BLOCK_ROWS

    def steps_after(self, t: float) -> int:
        """How many steps have been taken that begin at this time or later, whether or not they are checked."""
        return self.rows - int(self.starts[: self.rows].searchsorted(t)) + len(self._unchecked)

    def successor(self) -> Checkpoint:
        """The checkpoint of the next block, once this one is full."""
        if self.jumps and self.end - self.checkpoint.t < BLOCK_ROWS * math.ulp(self.end) * 4:
            raise ValueError(
                tr("events pile up without end at t = {t:g} s; the system must come to rest there", t=self.end)
            )
        number, (marked_at, marked) = self.checkpoint.number + 1, self.checkpoint.mark
        progress = self._checked.progress
        if (self.end - marked_at) * self._time_scale.rate > 1:
            marked_at, marked = self.end, number
        elif self._is_hopeless(number - marked):
            raise self._failure()
        return Checkpoint(progress, number, self._checked.angles, self._balances, (marked_at, marked))

    def _is_hopeless(self, blocks: int) -> bool:
        """Whether so many blocks like this one are too much work for less than a radian of the motion."""
        mode = self._checked.progress.mode
        most_steps = max(patience(capabilities.patience(self.system), mode), 2 * mode.most_jumps * bool(self.jumps))
        return blocks * BLOCK_ROWS > most_steps or blocks * len(self.jumps) > mode.most_jumps

    def _failure(self, otherwise: str = TOO_FAST) -> Stopped:
        """A stop at the block's end. `otherwise` is the cause to give if the system knows of none."""
        state = self._checked.progress.state
        stop = Stopped(self.end, capabilities.why_stopped(self.system, self.end, state) or otherwise)
        stop.state = state
        return stop

    def grow(self) -> None:
        """Take one step. Once the motion has been followed as far as it goes, this raises `Stopped`."""
        if self._stop:
            raise self._stop.detached()
        count_step()
        last = self._unchecked[-1] if self._unchecked else self._checked
        longest = min(self._longest, self._planned.length_at(last.progress.t)) if self._planned else self._longest
        try:
            step, fraction, state, has_jumped, between = self._integration.advance(longest)
        except Stopped as stop:
            if self._check():
                self._stop = self._failure() if isinstance(stop, StepFailed) else stop.detached()
                self._stop.state = self._checked.progress.state
            return
        rows, angles = self._record(step, 0.0, fraction, state, last.rows, last.angles)
        if self._modes.size:
            self._modes[last.rows : rows] = last.progress.mode.key
        progress = self._integration.progress
        jump = Jump(state, progress, last.progress.mode, between) if has_jumped else None
        self._unchecked.append(_StepEnd(progress, angles, rows, jump))
        if len(self._unchecked) >= self.steps_per_check or rows >= BLOCK_ROWS:
            self._check()

    def _check(self) -> bool:
        """Accept the unchecked steps up to any that fails, and go back to take that one again. True if none fails."""
        steps, self._unchecked = self._unchecked, []
        sound, failing = self._sound_steps(steps) if steps and self._balances.names else (len(steps), "")
        if sound:
            self._checked = steps[sound - 1]
            self.end, self.rows = self._checked.progress.t, self._checked.rows
            self.jumps += [step.jump for step in steps[:sound] if step.jump]
        if failing:
            self._longest = balance.SHORTER * min(self._longest, steps[sound].progress.t - self.end)
            self._integration = self._integration_from(self._checked.progress)
            if balance.is_finest(self._longest, self.end, self._time_scale.rate):
                self._stop = self._failure(balance.why_lost(failing))
        return not failing

    @np.errstate(all="ignore")
    def _sound_steps(self, steps: list[_StepEnd]) -> tuple[int, str]:
        """How many of these steps keep the balances, and the name of a balance that the next one loses."""
        (names, at_start, scales, before), ends = self._balances, self._samples_at(steps)
        last_rows, since = np.array([step.rows - 1 for step in steps]), np.concatenate([[self.end], ends.t[:-1]])
        pieces = self._pieces(last_rows, since, ends.t)
        values = balance.values(self.system, names, Samples.joined([ends, pieces.middles()])) - at_start[:, None]
        at_ends, in_middles = values[:, : len(steps)], values[:, len(steps) :]
        drifts = np.concatenate([before[:, None], at_ends], axis=1)
        worst = np.fmax(abs(at_ends), abs(in_middles))
        shares = balance.allowance(ends.t, self._time_scale.rate, self._tolerance)
        if not balance.fails(drifts[:, :-1], worst, scales[:, None] * shares).any():
            self._balances = Balances(names, at_start, scales, drifts[:, -1])
            return len(steps), ""
        # The motion may only have outgrown its scales.
        found = balance.scales_within(self.system, names, pieces)
        if any(step.jump for step in steps):  # the pieces do not show what a kick has added
            found = np.fmax(found, balance.sizes(self.system, names, ends))
        grown = np.maximum.accumulate(np.column_stack([scales, found]), axis=1)
        failures = balance.fails(drifts[:, :-1], worst, grown[:, 1:] * shares)
        sound = int(np.append(failures.any(axis=0), True).argmax())
        self._balances = Balances(names, at_start, grown[:, sound], drifts[:, sound])
        return sound, names[failures[:, sound].argmax()] if sound < len(steps) else ""

    def _samples_at(self, steps: list[_StepEnd]) -> Samples:
        """The motion at the ends of these steps, after any jump."""
        t, states = np.array([step.progress.t for step in steps]), np.array([step.progress.state for step in steps])
        none = np.empty((0, len(steps)), dtype=int)
        angles = np.array([step.angles for step in steps]).T if self._angles.size else none
        modes = np.array([step.progress.mode.key for step in steps]).T if self._modes.size else none
        return Samples(t, states.T, angles, modes)

    def _record(
        self, step: Step, low: float, high: float, last: Array, row: int, angles: list[float]
    ) -> tuple[int, list[float]]:
        """Store the part of a step between the fractions `low` and `high`, where its state is `last`, from this row on.

        The part is halved until no phasor turns too far in one piece. Returns the next free row, and the angles at the
        end of the part.
        """
        new_angles = angles
        if angles:
            pairs = zip(capabilities.phasors(self.system, last.tolist()), angles, strict=True)
            turns = [math.remainder(cmath.phase(z) - angle, math.tau) if z else 0.0 for z, angle in pairs]
            has_room = row < 2 * MAX_SPLITS + BLOCK_ROWS
            if max(map(abs, turns)) > MAX_TURN and has_room and high - low > 2.0**-MAX_SPLITS:
                middle = (low + high) / 2
                row, angles = self._record(step, low, middle, step.state(middle), row, angles)
                return self._record(step, middle, high, last, row, angles)
            self._angles[row], new_angles = angles, list(map(add, angles, turns))
        self.starts[row] = step.time(low)
        self.steps[row, 0], self.steps[row, 1] = step.start, step.length
        self._terms[row, 0], self._terms[row, 1:] = step.first, step.terms
        return row + 1, new_angles

    def sample(self, times: Array) -> Samples:
        """The motion at these times, which the block must cover."""
        rows = np.maximum(self.starts[: self.rows].searchsorted(times) - 1, 0)
        samples, last = self._pieces(rows, times, times).at(times), self._checked.progress
        if isinstance(last.stop, Ended):  # the last moment shows what its event has done, such as its count
            samples.states[:, times >= self.end] = last.state[:, None]
        return samples

    def pieces(self, since: float, until: float) -> Pieces:
        """The pieces between two times, as far as the block covers them."""
        starts = self.starts[: self.rows]
        bounds = np.maximum(starts, since), np.minimum(np.append(starts[1:], self.end), until)
        every = self._pieces(np.arange(self.rows), *bounds)
        return every.only(every.since < every.until)

    def _pieces(self, rows: Any, since: Array, until: Array) -> Pieces:
        (start, length), terms = self.steps[rows].T, self._terms[rows].transpose(1, 2, 0)
        copy = np.zeros(len(rows), dtype=int)
        return Pieces(copy, since, until, start, length, terms, self._angles[rows].T, self._modes[rows].T)
