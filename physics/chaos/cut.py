"""Where a Poincaré section cuts a motion: as a column rises through a level, or once in each period."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.polynomial.polynomial import polyder, polyval

from ..model import Array, System
from ..model.names import choose, shown
from ..model.parameters import SMALLEST, Parameter
from ..model.units import read_value
from ..solver.copies import Copies
from ..solver.pieces import Pieces

DRIVE = "drive"
PERIOD = Parameter("Period", "s", low=SMALLEST)
PARTS = 4  # of a step, in each of which one turn can be told
NODES = np.linspace(0, 1, PARTS + 1)
TO_POLYNOMIAL = np.linalg.inv(np.vander(NODES, increasing=True))  # its coefficients, from its values at the nodes
SLACK = 1e-12  # of a time: 3 × 0.1 counts as 0.3


@dataclass(frozen=True)
class Cut:
    """With neither a column nor a period, it comes once in each period of the drive."""

    column: str = ""
    level: float = 0.0
    period: float = 0.0  # s

    def as_text(self, system: System) -> str:
        """The text from which `read` gives this cut again. The level is in its column's SI unit."""
        if not self.column:
            return f"{self.period!r} s" if self.period else DRIVE
        level = repr(float(self.level)).removesuffix(".0")
        unit = (system.columns | system.extras)[self.column].unit
        return f"{self.column} = {level} {unit}".rstrip()

    @classmethod
    def when(cls, system: System, text: object, as_shown: bool = False) -> Self:
        """From the likes of "theta = 90 deg"."""
        name, equals, level = str(text)[:200].partition("=")
        if not (isinstance(text, str) and equals and level.strip("= ")):
            raise ValueError(f"the crossing {shown(text)} must be a column and a level, like 'theta = 0'")
        columns = system.columns | system.extras
        column = choose(f"{system.name} column", name.strip(), columns, system.spelling)
        return cls(column, read_value(column, level.lstrip("= "), Parameter(column, columns[column].unit), as_shown))

    @classmethod
    def every(cls, period: object) -> Self:
        is_drive = isinstance(period, str) and period.strip().lower() == DRIVE
        return cls() if is_drive else cls(period=read_value("the period", period, PERIOD))

    @classmethod
    def read(cls, system: System, text: object) -> Self:
        """Either kind."""
        return cls.when(system, text) if "=" in str(text) else cls.every(text)


class Crossings(NamedTuple):
    copy: Any
    t: Array
    states: Array

    @classmethod
    def joined(cls, several: "list[Crossings]") -> Self:
        return cls(*(np.concatenate(arrays, axis=-1) for arrays in zip(*several, strict=True)))

    def only(self, which: Any) -> Self:
        return type(self)(*(array[..., which] for array in self))


class Cutter:
    """Finds a cut's moments in the pieces of some copies' motions."""

    def __init__(self, cut: Cut, copies: Copies) -> None:
        self._cut, self._copies = cut, copies
        self._turns = cut.column in copies.system.whole_turns()
        self.periods = None if cut.column else np.broadcast_to(cut.period or _drive_periods(copies), copies.count)

    def at_start(self) -> Crossings:
        """A start is on a period's section. It is not a crossing."""
        copies = self._copies
        every = Crossings(np.arange(copies.count), np.zeros(copies.count), np.vstack([copies.states, copies.angles]))
        return every.only(np.isfinite(copies.states).all(axis=0) & (self.periods is not None))

    @np.errstate(all="ignore")
    def within(self, pieces: Pieces) -> Crossings:
        if self.periods is None:
            pieces, t = self._crossings(pieces)
        else:
            before, last = (np.floor(t / self.periods[pieces.copy] * (1 + SLACK)) for t in (pieces.since, pieces.until))
            pieces, numbers = pieces.repeated(before + 1, last)
            t = numbers * self.periods[pieces.copy]
        return Crossings(pieces.copy, t, pieces.states(t))

    def _excess(self, pieces: Pieces, t: Array) -> Array:
        """Over the level; of an angle, in turns."""
        name, system, states = self._cut.column, self._copies.system, pieces.states(t)
        if name in system.state_names:
            values = states[system.state_names.index(name)]
        else:
            values = self._copies.table(pieces.copy, t, states, extras=name in system.extras)[name]
        return (values - self._cut.level) / (math.tau if self._turns else 1)

    def _crossings(self, pieces: Pieces) -> tuple[Pieces, Array]:
        piece, times, excess = self._stretches(pieces)
        # The number of the last level that was passed, at each end.
        before, after = np.floor(excess) if self._turns else np.where(excess < 0, -1.0, 0 * excess)
        rising = np.flatnonzero(after > before)
        brackets = pieces.only(piece[rising])._replace(since=times[0, rising], until=times[1, rising])
        brackets, levels = brackets.repeated(before[rising] + 1, after[rising])
        t, is_smooth = _roots(lambda t: self._excess(brackets, t) - levels, brackets.since, brackets.until)
        return brackets.only(is_smooth), t[is_smooth]

    def _stretches(self, pieces: Pieces) -> tuple[Any, Array, Array]:
        """Those in which the column only rises or only falls: each one's piece, and the time and excess at its ends.

        A part in which it turns is split there, or a level that is barely passed would be missed.
        """
        times = np.linspace(pieces.since, pieces.until, PARTS + 1)
        excess = np.array([self._excess(pieces, t) for t in times])
        part, piece, share = _extremes(excess)
        t = times[0, piece] + share * (times[-1, piece] - times[0, piece])
        at_turn = self._excess(pieces.only(piece), t) if t.size else t

        def ends(values: Array, middles: Array) -> Array:
            first, last = values[:-1].copy(), values[1:]
            first[part, piece] = middles
            return np.array([np.append(first, values[part, piece]), np.append(last, middles)])

        return np.append(np.tile(np.arange(times.shape[1]), PARTS), piece), ends(times, t), ends(excess, at_turn)


def _extremes(values: Array) -> tuple[Any, Any, Array]:
    """Where the polynomial through each column of values turns: the part, the column, and the share of the whole."""
    slope = polyder(TO_POLYNOMIAL @ values)
    rises = polyval(NODES, slope).T > 0
    part, column = np.nonzero(rises[1:] != rises[:-1])
    sign = np.where(rises[part, column], -1, 1)
    shares, _ = _roots(lambda at: sign * polyval(at, slope[:, column], tensor=False), NODES[part], NODES[part + 1])
    return part, column, np.nan_to_num(shares).clip(NODES[part], NODES[part + 1])


def _drive_periods(copies: Copies) -> Array:
    system = copies.system
    period = next(filter(None, (one.drive_period() for one in (*copies.probes, system))), None)
    if not period:
        raise ValueError(f"the {system.name} has no drive that repeats; give a period, or cut at a crossing")
    with np.errstate(divide="ignore"):
        return np.minimum(period(copies.these(np.arange(copies.count))), 1e100)


def _roots(function: Callable[[Array], Array], a: Array, b: Array) -> tuple[Array, Any]:
    """All at once, by the Illinois method. The flags tell a true root from a jump across zero."""
    if not a.size:
        return a, np.zeros(0, dtype=bool)
    at_a, at_b = function(a), function(b)
    rise, fine = at_b - at_a, np.maximum(1e-13 * (b - a), 2 * np.spacing(b))
    for _ in range(60):
        is_open = (abs(b - a) > fine) & (abs(at_b) > 1e-13 * rise)
        if not is_open.any():
            break
        middle = np.where(is_open, b - at_b * (b - a) / (at_b - at_a), b)
        at_middle = function(middle)
        same_side = (at_middle > 0) == (at_b > 0)
        a, at_a, b, at_b = np.where(same_side, a, b), np.where(same_side, at_a / 2, at_b), middle, at_middle
    return b, abs(at_b) < 1e-3 * rise
