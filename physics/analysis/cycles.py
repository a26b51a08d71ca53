"""Whether a quantity repeats, judged from its turning points.

A cycle is a pattern of turning points that comes again, with the same heights and the same gaps. The whole pattern may
shrink or grow steadily about a fixed level, as a damped swing does. A ripple on a slower swing is not a cycle, because
its level moves.
"""

from typing import NamedTuple

import numpy as np

from ..model import Array

# How far cycles may differ, as a fraction of the swing. A cycle with one peak is allowed more, because a real normal
# mode has a little of the other modes in it. There are so many cycles with several peaks that one may match by chance.
SIMPLE_TOLERANCE = 0.02
PATTERN_TOLERANCE = 1e-3
EXACT = 1e-6  # a mismatch below this is the solver's own error
CLEARLY_BETTER = 0.02  # a longer cycle is preferred to a part of it only if its mismatch is smaller by this factor
# At least so many turning points and cycles are compared, if the motion has had them. Two cycles are not enough,
# because a chaotic motion often follows a periodic orbit twice round.
LEAST_POINTS = 8
LEAST_CYCLES = 3


class TurningPoints(NamedTuple):
    """The maxima and minima of a quantity, which alternate, with the oldest first."""

    times: Array  # s
    values: Array

    def last(self, count: int) -> "TurningPoints":
        first = max(len(self.times) - count, 0)
        return TurningPoints(self.times[first:], self.values[first:])

    def above_noise(self, noise: float) -> "TurningPoints":
        """These turning points, without the pairs that differ by no more than the noise."""
        clear_swings = np.flatnonzero(abs(np.diff(self.values)) > noise)
        if not clear_swings.size:
            return self if len(self.times) == 1 else self.last(0)
        kept: list[int] = []
        for index in range(clear_swings[0], clear_swings[-1] + 2):
            if kept and abs(self.values[index] - self.values[kept[-1]]) <= noise:
                kept.pop()
            else:
                kept.append(index)
        return TurningPoints(self.times[kept], self.values[kept])


class Cycle(NamedTuple):
    """A pattern of turning points that was found to repeat."""

    length: int  # the number of turning points in one cycle
    compared: TurningPoints  # the turning points that were found to repeat
    mismatch: float  # the greatest difference between cycles, as a share of the swing or of the time between peaks

    @property
    def latest(self) -> TurningPoints:
        """The last cycle, with both of its ends."""
        return self.compared.last(self.length + 1)

    def period(self, well_resolved: float) -> float:
        """The mean period (s).

        If the swing is changing, the period may be changing too, so the last cycle's period is given. A swing that is
        dying away is timed at the last cycle that was larger than `well_resolved`.
        """
        times, values = self.compared
        ends = np.arange(len(times) - 1, self.length - 1, -self.length)
        swings = np.array([np.ptp(values[end - self.length : end + 1]) for end in ends])
        if np.ptp(swings) <= 2 * SIMPLE_TOLERANCE * swings.max() and not _goes_one_way(swings):
            return float(times[-1] - times[ends[-1] - self.length]) / len(ends)
        end = ends[np.argmax(swings > well_resolved)]
        return float(times[end] - times[end - self.length])

    @property
    def full_swings(self) -> int:
        """How many times in a cycle the quantity rises from the lowest quarter of its range to the highest.

        This is 1 unless those rises come at even intervals.
        """
        times, values = self.latest
        heights = (values - values.min()) / np.ptp(values)
        outer = np.flatnonzero(abs(heights[1:] - 0.5) > 0.25) + 1
        is_high = heights[outer] > 0.5
        rises = times[outer[is_high & ~np.roll(is_high, 1)]]
        if len(rises) < 2:
            return 1
        gaps = np.diff(rises, append=rises[0] + times[-1] - times[0])
        return len(gaps) if np.ptp(gaps) < 0.1 * gaps.mean() else 1


def _goes_one_way(values: Array) -> bool:
    """Whether the values rise throughout, or fall throughout."""
    changes = np.diff(values)
    return bool((changes > 0).all() or (changes < 0).all())


def _height_mismatch(cycles: Array, may_decay: bool) -> float:
    """How far the cycles' heights differ, as a fraction of the swing. Each row has one cycle's turning points."""
    swings = np.ptp(cycles, axis=1)
    steady = float(np.ptp(cycles, axis=0).max() / swings.min())
    if not may_decay or len(cycles) < 3 or not np.ptp(swings):
        return steady
    # In a steady decay each height is a fixed level plus a fixed share of the swing, and the swing never recovers.
    weights = (swings.min() / swings) ** 2
    swing_changes = swings - np.average(swings, weights=weights)
    height_changes = cycles - np.average(cycles, axis=0, weights=weights)
    shares = np.clip((weights * swing_changes) @ height_changes / (weights @ swing_changes**2), -1.1, 1.1)
    residual = (abs(height_changes - np.outer(swing_changes, shares)).max(axis=1) / swings).max()
    recovery = (swings / np.minimum.accumulate(swings) - 1).max()
    relapse = (np.maximum.accumulate(swings) / swings - 1).max()
    return min(steady, float(max(residual, min(recovery, relapse))))


def _first_swings_mismatch(values: Array, may_decay: bool) -> float:
    """The mismatch of heights among only three to five turning points, as a heavily damped swing has."""
    swings = abs(np.diff(values))
    steady = float(max(np.ptp(values[::2]), np.ptp(values[1::2])) / swings.min())
    if not may_decay or len(swings) < 3:
        return steady
    ratios = swings[1:] / swings[:-1]
    return min(steady, float(np.ptp(ratios) / ratios.mean()))


def _compare(points: TurningPoints, length: int, since: float, may_decay: bool) -> Cycle:
    """Measure how well the turning points since a time (s) repeat, in cycles of `length` turning points."""
    recent = int((points.times >= since).sum())
    times, values = compared = points.last(max(recent, LEAST_CYCLES * length + 1, LEAST_POINTS))
    if length == 2 and len(times) < 6:
        heights = _first_swings_mismatch(values, may_decay)
    else:
        heights = _height_mismatch(values[len(values) % length :].reshape(-1, length), may_decay)
    periods = times[length:] - times[:-length]
    timing = abs(np.diff(periods)).max(initial=0) / periods.mean() * length / 2
    # Two peaks are all the evidence in three turning points, so they must be as good as equal.
    mismatch = np.inf if len(times) == 3 and heights > 100 * EXACT else max(heights, float(timing))
    return Cycle(length, compared, mismatch)


def _likely_lengths(points: TurningPoints) -> list[int]:
    """The lengths of cycle that are worth trying: those for which the last gap between turning points recurs."""
    gaps = np.diff(points.times)
    lengths = np.arange(4, len(points.times) // 2 + 1, 2)
    return [2, *lengths[abs(gaps[-1 - lengths] - gaps[-1]) < 4 * PATTERN_TOLERANCE * gaps.max()].tolist()]


def find_cycle(points: TurningPoints, since: float, may_decay: bool) -> Cycle | None:
    """The shortest cycle that all the turning points since a time (s) repeat, or None if there is none.

    With `may_decay`, the cycles may shrink or grow steadily.
    """
    if len(points.times) < 3:
        return None

    def mismatch(length: int) -> float:
        return _compare(points, length, since, may_decay).mismatch

    lengths = _likely_lengths(points)
    for length in lengths:
        if mismatch(length) > (SIMPLE_TOLERANCE if length == 2 else PATTERN_TOLERANCE):
            continue
        # A transient that alternates in sign looks like a doubled period, but hardly better than like the true one.
        if length % 4 == 0 and mismatch(length) > CLEARLY_BETTER * mismatch(length // 2):
            continue
        # Just after a true doubling, the two halves of the cycle are nearly alike.
        while 2 * length in lengths and max(mismatch(2 * length), EXACT) < CLEARLY_BETTER * mismatch(length):
            length *= 2
        return _compare(points, length, since, may_decay)
    return None
