"""Measures any term along a motion: its period, its frequency, its mean, and how far it goes."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...analysis.carrier import LEAST_CYCLES, carrier_frequency
from ...analysis.comparison import NOT_REPEATING, WAITING
from ...analysis.cycles import EXACT, LEAST_POINTS, Cycle, TurningPoints, find_cycle
from ...analysis.history_window import STILL, HistoryWindow
from ...analysis.theory import AtRest, Missing, Value
from ...model import Array, Event, Rows
from ...symbolic.algebra.error_bounds import magnitudes
from ...symbolic.algebra.terms import Term
from ...translation import tr
from ..dynamics.base import TypedBase
from ..dynamics.symmetry import revolves, symmetry

FEW_POINTS = 24  # the turning points that are looked at first
MOST_POINTS = 640  # the turning points that are looked at if those leave a doubt
RECENT = 0.2  # where transients can die away, only this last share of the motion has to repeat
NOISE = 1e-12  # a change below this share of a term's magnitude may be only rounding
WELL_RESOLVED = 1e5  # rounding does not disturb the timing of a swing that is this many times the noise
CONSTANT = AtRest(tr("it does not oscillate"))
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(8)


def _settled_since(window: HistoryWindow, end: float) -> float:
    """From when (s) a motion must be regular if it is to be measured at `end`. A conservative one has no transient."""
    return 0.0 if symmetry(window.system).hamiltonian_conserved else (1 - RECENT) * end


def _mean_frequency(window: HistoryWindow, values_at: Callable[[Array], Array], guess: float) -> Value:
    """The mean frequency of a function of time that may be modulated, and oscillates at about `guess` (rad/s)."""
    shortest = (LEAST_CYCLES + 1) * math.tau / guess
    if window.end < shortest:
        return WAITING
    start = max(_settled_since(window, window.end), window.earliest)
    return carrier_frequency(values_at, guess, min(start, window.end - shortest), window.end) or NOT_REPEATING


class _RecentValues(NamedTuple):
    """A term's values over the last few cycles of the motion."""

    values: Array
    noise: float  # the greatest change in them that could be only rounding


class TermStatistics:
    """Measures one term in the recent motion. Most measures are taken over its last cycle, found from its extrema."""

    def __init__(self, window: HistoryWindow, term: Term) -> None:
        self._window, self._term = window, term
        self._system: TypedBase = window.system
        self._rate = self._system.equations.scope.d_dt(term)
        self._turning_points: dict[int, TurningPoints] = {}  # keyed by how many were asked for

    def _values_at(self, times: Array) -> Array:
        return self._system.evaluate_rows([self._term], self._window.sample(times))[0]

    def _zeros_of(self, term: Term, count: int, direction: int = 0) -> Array:
        """The last so many times (s) at which a term passed zero."""
        event = Event(lambda rows: np.nan_to_num(self._system.evaluate_rows([term], rows)[0]), direction=direction)
        return self._window.event_times(event, count)

    @cached_property
    def _recent(self) -> _RecentValues:
        values, sizes = self._system.evaluate_rows(
            [self._term, *magnitudes([self._term])], self._window.recent_rows(64)
        )
        return _RecentValues(values, float(max(STILL / 100 * abs(values).max(), NOISE * sizes.max())))

    @cached_property
    def _constant_value(self) -> float | None:
        """The term's value, if it has been constant for long enough to tell."""
        values, noise = self._recent
        if len(values) <= 24 or not np.ptp(values) <= noise:
            return None
        return float(values[-1]) if abs(values[-1]) > noise else 0.0

    # Finding the cycle

    def _last_turning_points(self, count: int) -> TurningPoints:
        if count not in self._turning_points:
            times = self._zeros_of(self._rate, count)
            self._turning_points[count] = TurningPoints(times, self._values_at(times))
        return self._turning_points[count]

    def _clear_turning_points(self, count: int) -> TurningPoints:
        """Those of the last turning points that are more than rounding."""
        return self._last_turning_points(count).above_noise(self._recent.noise)

    def _cycle_in_last(self, count: int) -> Cycle | None:
        points = self._clear_turning_points(count)
        if not points.times.size:
            return None
        since = _settled_since(self._window, points.times[-1])
        return find_cycle(points, since, may_decay=since > 0 or self._term.depends_on([self._system.equations.scope.t]))

    @cached_property
    def _obvious_cycle(self) -> Cycle | None:
        """The cycle, if the last few turning points leave no doubt of it."""
        cycle = self._cycle_in_last(FEW_POINTS)
        has_no_earlier_points = len(self._last_turning_points(FEW_POINTS).times) < FEW_POINTS
        if cycle and (has_no_earlier_points or cycle.mismatch < EXACT or len(cycle.compared.times) < FEW_POINTS - 4):
            return cycle
        return None

    @cached_property
    def _cycle(self) -> Cycle | Missing:
        if self._constant_value is not None:
            return CONSTANT
        count = MOST_POINTS if len(self._last_turning_points(FEW_POINTS).times) == FEW_POINTS else FEW_POINTS
        if cycle := self._obvious_cycle or self._cycle_in_last(count):
            return cycle
        return WAITING if len(self._clear_turning_points(count).times) < LEAST_POINTS else NOT_REPEATING

    def _period_of(self, cycle: Cycle) -> float:
        return cycle.period(WELL_RESOLVED * self._recent.noise)

    # The measures

    def period(self) -> Value:
        """The time (s) after which the term repeats. An angle may repeat but for whole turns."""
        if not isinstance(self._cycle, Missing):
            return self._period_of(self._cycle)
        coordinates = self._system.equations.scope.coordinates
        is_revolving = self._term in coordinates and revolves(self._system)[coordinates.index(self._term)]
        if is_revolving and self._cycle is NOT_REPEATING:
            return TermStatistics(self._window, self._rate).period()
        return self._cycle

    def frequency(self) -> Value:
        """In rad/s, counting each full swing of a cycle. A modulated oscillation has no cycle, but a mean frequency."""
        if self._constant_value is not None:
            return CONSTANT
        cycle: Cycle | Missing | None = self._obvious_cycle
        if not cycle:
            times = self._clear_turning_points(FEW_POINTS).times
            if len(times) < LEAST_POINTS:
                return WAITING
            peak_to_peak = float(np.median(times[2:] - times[:-2]))
            mean = _mean_frequency(self._window, self._values_at, math.tau / peak_to_peak)
            if mean is not NOT_REPEATING:
                return mean
            cycle = self._cycle
        return cycle if isinstance(cycle, Missing) else math.tau * cycle.full_swings / self._period_of(cycle)

    def mean(self) -> Value:
        """The time average over the last cycle, by Gauss–Legendre quadrature."""
        if isinstance(self._cycle, Missing):
            return self._cycle if self._constant_value is None else self._constant_value
        previous, times = math.nan, self._cycle.latest.times
        for pieces in (16, 64, 256, 1024):  # a brief peak, such as an orbit's perihelion, takes many
            edges = np.linspace(times[0], times[-1], pieces + 1)
            nodes = edges[:-1, None] + np.diff(edges)[:, None] * (_NODES + 1) / 2
            values = self._values_at(nodes.ravel()).reshape(nodes.shape)
            mean, size = float((values @ _WEIGHTS).mean() / 2), abs(values).max()
            if abs(mean - previous) < 1e-11 * size:
                break
            previous = mean
        return 0.0 if abs(mean) < 1e-9 * size else mean

    def integral(self) -> Value:
        """The integral over the time of the last cycle."""
        if isinstance(self._cycle, Missing):
            return self._cycle
        mean = self.mean()
        return mean * float(np.ptp(self._cycle.latest.times)) if isinstance(mean, float) else mean

    def interval(self) -> Value:
        """The time between the last two rises through zero. A ripple on a slow swing does not spoil this measure."""
        if self._constant_value is not None:
            return CONSTANT
        rises = self._zeros_of(self._term, 2, direction=1)
        start, start_rate = self._system.evaluate_at_start([self._term, self._rate])
        began_with_a_rise = start == 0 and start_rate > 0
        if len(rises) == 1 and began_with_a_rise and not self._window.earliest:
            return float(rises[0])
        return float(rises[1] - rises[0]) if len(rises) == 2 else WAITING

    def _extreme(self, sign: int) -> Value:
        """The greatest value if the sign is 1, or the least if it is −1."""
        if self._constant_value is not None:
            return self._constant_value
        if not isinstance(self._cycle, Missing):
            extreme = sign * float((sign * self._cycle.latest.values[1:]).max())
            return extreme if abs(extreme) > NOISE * np.ptp(self._cycle.latest.values) else 0.0
        times, values = self._clear_turning_points(FEW_POINTS)
        if self._cycle is not WAITING or not 0 < len(times) <= 2:
            return self._cycle
        # A motion with one peak and one trough at most, such as a scattering, needs no cycle to have an extreme.
        with_ends = np.append(values, self._values_at(np.array([0.0, self._window.end])))
        best = (sign * values).max()
        is_extreme = best >= (sign * with_ends).max() - 100 * EXACT * np.ptp(with_ends)
        return sign * float(best) if is_extreme else WAITING

    def greatest(self) -> Value:
        return self._extreme(1)

    def least(self) -> Value:
        return self._extreme(-1)

    def amplitude(self) -> Value:
        """Half the distance from the least value to the greatest."""
        high, low = self.greatest(), self.least()
        if not isinstance(high, float):
            return high
        return (high - low) / 2 if isinstance(low, float) else low

    def latest(self) -> Value:
        """The value at the end of the window, or zero if that is only rounding."""
        rows = self._window.sample(np.array([self._window.end]))
        value, size = self._system.evaluate_rows([self._term, *magnitudes([self._term])], rows)[:, 0]
        return 0.0 if abs(value) <= NOISE / 100 * size < math.inf else float(value)


# The measures that a file can ask for, keyed by the word that it uses.
MEASURES: dict[str, Callable[[TermStatistics], Value]] = {
    "period": TermStatistics.period,
    "frequency": TermStatistics.frequency,
    "interval": TermStatistics.interval,
    "mean": TermStatistics.mean,
    "integral": TermStatistics.integral,
    "least": TermStatistics.least,
    "greatest": TermStatistics.greatest,
    "amplitude": TermStatistics.amplitude,
    "value": TermStatistics.latest,
}


def time_to_go_round(window: HistoryWindow, angle: str) -> Value:
    """The time (s) that an angular coordinate took for its last whole turn."""
    start = window.system.values[angle]

    def zero_at_whole_turns(rows: Rows) -> Array:
        return np.sin((rows[angle] - start) / 2)

    times = window.event_times(Event(zero_at_whole_turns), 2)
    if len(times) == 2:
        return float(times[1] - times[0])
    return float(times[0]) if len(times) else WAITING  # the first turn began at t = 0
