"""A few hundred consecutive steps of one motion, which can always be computed again from their checkpoint."""

import cmath
import math
from operator import add
from typing import Any, NamedTuple

import numpy as np

from ..model import Array, System
from ..model.step import Step, change
from ..model.stopped import TOO_FAST, Stopped
from . import balance
from .integration import Chatter, Integration, Place, patience
from .pieces import Pieces
from .scales import Scales

BLOCK_ROWS = 256
MAX_SPLITS = 40  # halvings of a step near a pole; the last piece lasts 1e-12 of it
MAX_UNCHECKED = 32  # steps whose balances are checked together, which takes about as long as one step


class Balances(NamedTuple):
    """What is watched in a motion. Each array has an entry for each name."""

    names: list[str]
    at_start: Array
    scales: Array
    drifts: Array


class Checkpoint(NamedTuple):
    place: Place
    number: int
    angles: list[float]
    balances: Balances
    mark: tuple[float, int] = (0.0, 0)  # the time and number of the last that came a radian after the one before it

    @property
    def t(self) -> float:
        return self.place.t


class _Reached(NamedTuple):
    """The end of a step."""

    place: Place
    angles: list[float]
    rows: int  # that are stored up to here
    has_jumped: bool = False


class Block:
    """A row holds one piece of the motion, and covers the times in (its start, the next start].

    Steps are taken a little ahead. They count among `rows`, and move `end`, only once their balances are checked.
    """

    def __init__(self, system: System, scales: Scales, checkpoint: Checkpoint, tolerance: float) -> None:
        self.system, self.checkpoint = system, checkpoint
        self.end, self.rows = checkpoint.t, 0
        capacity = BLOCK_ROWS + 4 * MAX_SPLITS
        self.starts = np.empty(capacity)
        self.clocks = np.empty((capacity, 2 + len(checkpoint.angles)))  # the step's start and length, then the angles
        self.terms = np.empty((capacity, 8, len(checkpoint.place.state)))  # the first state, then the polynomial
        self.jumps: list[float] = []

        self._rate, self._events, self._balances = scales.rate, system.events(), checkpoint.balances
        self._clock = scales.clock
        self._tolerances = tolerance, tolerance * scales.for_errors(system)
        self._checked = _Reached(checkpoint.place, checkpoint.angles, 0)
        self._unchecked: list[_Reached] = []
        # A system with little patience has slow steps, and must not keep a frame waiting for many of them.
        self._most_unchecked = min(MAX_UNCHECKED, system.patience // 80) if self._balances.names else 1
        self._longest = math.inf  # s; a step that fails its check lowers this
        self._integration = Integration(checkpoint.place, self._clock, self._tolerances, self._events)
        self._stop: Stopped | None = None

    @property
    def full(self) -> bool:
        return self.rows >= BLOCK_ROWS

    def successor(self) -> Checkpoint:
        if self.jumps and self.end - self.checkpoint.t < BLOCK_ROWS * math.ulp(self.end) * 4:
            raise ValueError(f"events pile up without end at t = {self.end:g} s; the system must come to rest there")
        number, (marked_at, marked) = self.checkpoint.number + 1, self.checkpoint.mark
        if (self.end - marked_at) * self._rate > 1:
            marked_at, marked = self.end, number
        elif (number - marked) * BLOCK_ROWS > patience(self.system.patience, self._checked.place.mode):
            raise self._stopped()
        return Checkpoint(self._checked.place, number, self._checked.angles, self._balances, (marked_at, marked))

    def _stopped(self, otherwise: str = TOO_FAST) -> Stopped:
        """`otherwise` is the cause to give if the system knows of none."""
        state = self._checked.place.state
        stop = Stopped(self.end, self.system.why_stopped(self.end, state) or otherwise)
        stop.state = state
        return stop

    def grow(self) -> None:
        """Take one step. Once the motion has been followed as far as it can be, this raises `Stopped`."""
        if self._stop:
            raise self._stop.with_traceback(None)
        last = self._unchecked[-1] if self._unchecked else self._checked
        try:
            step, fraction, state, has_jumped = self._integration.advance(self._longest)
        except Stopped as stop:
            if self._check():
                self._stop = stop if isinstance(stop, Chatter) else self._stopped()
                self._stop.state = self._checked.place.state
            return
        rows, angles = self._record(step, 0.0, fraction, state, last.rows, last.angles)
        self._unchecked.append(_Reached(self._integration.place, angles, rows, has_jumped))
        if len(self._unchecked) >= self._most_unchecked or rows >= BLOCK_ROWS:
            self._check()

    def _check(self) -> bool:
        """Accept the unchecked steps up to any that fails, and go back to take that one again. True if none fails."""
        steps, self._unchecked = self._unchecked, []
        sound, failing = self._sound_steps(steps) if steps and self._balances.names else (len(steps), "")
        if sound:
            self._checked = steps[sound - 1]
            self.end, self.rows = self._checked.place.t, self._checked.rows
            self.jumps += [step.place.t for step in steps[:sound] if step.has_jumped]
        if failing:
            self._longest = balance.SHORTER * min(self._longest, steps[sound].place.t - self.end)
            self._integration = Integration(self._checked.place, self._clock, self._tolerances, self._events)
            if balance.is_finest(self._longest, self.end, self._rate):
                self._stop = self._stopped(balance.why_lost(failing))
        return not failing

    @np.errstate(all="ignore")
    def _sound_steps(self, steps: list[_Reached]) -> tuple[int, str]:
        """How many of these steps keep the balances, and the name of a balance that the next one loses."""
        names, at_start, scales, before = self._balances
        t = np.array([step.place.t for step in steps])
        ends = np.array([step.place.state for step in steps]).T
        if self.checkpoint.angles:
            ends = np.concatenate([ends, np.array([step.angles for step in steps]).T])
        pieces = self._pieces(np.array([step.rows - 1 for step in steps]), np.concatenate([[self.end], t[:-1]]), t)
        middles, in_middles = balance.middles(pieces)
        values = self.system.balances(names, np.concatenate([t, middles]), np.hstack([ends, in_middles]))
        values = values - at_start[:, None]
        drifts = np.concatenate([before[:, None], values[:, : len(t)]], axis=1)
        worst = np.fmax(abs(values[:, : len(t)]), abs(values[:, len(t) :]))
        shares = balance.allowance(t, self._rate, self._tolerances[0])
        failures = balance.fails(drifts[:, :-1], worst, scales[:, None] * shares)
        if failures.any():  # the motion may only have outgrown its scales
            found = balance.scales_within(self.system, names, pieces)
            grown = np.maximum.accumulate(np.column_stack([scales, found]), axis=1)
            failures = balance.fails(drifts[:, :-1], worst, grown[:, 1:] * shares)
            sound = int(np.append(failures.any(axis=0), True).argmax())
            self._balances = Balances(names, at_start, grown[:, sound], drifts[:, sound])
            return sound, names[failures[:, sound].argmax()] if sound < len(steps) else ""
        self._balances = Balances(names, at_start, scales, drifts[:, -1])
        return len(steps), ""

    def _record(
        self, step: Step, low: float, high: float, last: Array, row: int, angles: list[float]
    ) -> tuple[int, list[float]]:
        """Store part of a step from this row on. Returns the next free row, and the angles at the end of that part.

        The part is halved until no phasor turns so far in one piece that its direction is in doubt.
        """
        new_angles = angles
        if angles:
            pairs = zip(self.system.phasors(last.tolist()), angles, strict=True)
            turns = [math.remainder(cmath.phase(z) - angle, math.tau) if z else 0.0 for z, angle in pairs]
            has_room = row < 2 * MAX_SPLITS + BLOCK_ROWS
            if max(map(abs, turns)) > 1.5 and has_room and high - low > 2.0**-MAX_SPLITS:
                middle = (low + high) / 2
                row, angles = self._record(step, low, middle, step.state(middle), row, angles)
                return self._record(step, middle, high, last, row, angles)
            new_angles = list(map(add, angles, turns))
        self.starts[row] = step.time(low)
        self.clocks[row] = step.start, step.length, *angles
        self.terms[row, 0], self.terms[row, 1:] = step.first, step.terms
        return row + 1, new_angles

    def evaluate(self, times: Array) -> Array:
        """One column for each time: the state, then the angles."""
        rows = np.maximum(self.starts[: self.rows].searchsorted(times) - 1, 0)
        clocks, terms = self.clocks[rows].T, self.terms[rows].transpose(1, 2, 0)
        return np.concatenate([terms[0] + change(terms[1:], (times - clocks[0]) / clocks[1]), clocks[2:]])

    def pieces(self, since: float, until: float) -> Pieces:
        starts = self.starts[: self.rows]
        bounds = np.maximum(starts, since), np.minimum(np.append(starts[1:], self.end), until)
        every = self._pieces(np.arange(self.rows), *bounds)
        return every.only(every.since < every.until)

    def _pieces(self, rows: Any, since: Array, until: Array) -> Pieces:
        clocks, terms = self.clocks[rows].T, self.terms[rows].transpose(1, 2, 0)
        return Pieces(np.zeros(len(rows), dtype=int), since, until, clocks[0], clocks[1], terms, clocks[2:])
