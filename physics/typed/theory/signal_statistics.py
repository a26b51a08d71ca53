"""What can be measured of any quantity in a motion: its period, its mean, and how far it goes."""

import math
from collections.abc import Callable
from functools import cached_property

import numpy as np

from ...analysis.carrier import LEAST_CYCLES, carrier_frequency
from ...analysis.comparison import NOT_REPEATING, WAITING
from ...analysis.cycles import EXACT, LEAST_POINTS, Cycle, TurningPoints, find_cycle
from ...analysis.history_window import STILL, Past
from ...analysis.theory import AtRest, Missing, Value
from ...model import Array, Event, Rows
from ...symbolic.algebra.error_bounds import magnitudes
from ...symbolic.algebra.terms import Term
from ..dynamics.base import TypedBase
from ..dynamics.symmetry import goes_round, symmetry

FEW_POINTS, MOST_POINTS = 24, 640  # turning points that are looked at first, and if those leave a doubt
RECENT = 0.2  # of the time so far: where transients can die away, only this much of the motion must repeat
NOISE = 1e-12  # of what a term would be if nothing in it cancelled
WELL_RESOLVED = 1e5  # times the noise: rounding does not disturb the timing of so large a swing
CONSTANT = AtRest("it does not oscillate")
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(8)


def settled_since(past: Past, end: float) -> float:
    """From when (s) a motion must be regular, to be measured at `end`. A conservative one has no transient."""
    return 0.0 if symmetry(past.system).hamiltonian_conserved else (1 - RECENT) * end


def mean_frequency(past: Past, signal: Callable[[Array], Array], guess: float) -> Value:
    """Of a function of time that may be modulated, and oscillates at about `guess` (rad/s)."""
    shortest = (LEAST_CYCLES + 1) * math.tau / guess
    if past.end < shortest:
        return WAITING
    start = max(settled_since(past, past.end), past.earliest)
    return carrier_frequency(signal, guess, min(start, past.end - shortest), past.end) or NOT_REPEATING


class Signal:
    """One term along the recent motion."""

    def __init__(self, past: Past, term: Term) -> None:
        self._past, self._system = past, past.system
        self._term, self._rate = term, self._system.equations.scope.rate_of(term)
        self._turning_points: dict[int, TurningPoints] = {}

    def _values(self, times: Array) -> Array:
        return self._system.on([self._term], self._past.sample(times))[0]

    @cached_property
    def _recent(self) -> tuple[Array, float]:
        """The values over the last few cycles, and the greatest change in them that could be only rounding."""
        values, sizes = self._system.on([self._term, *magnitudes([self._term])], self._past.recent(64))
        return values, float(max(STILL / 100 * abs(values).max(), NOISE * sizes.max()))

    @cached_property
    def _still(self) -> float | None:
        """Its value, if that is constant."""
        values, noise = self._recent
        if len(values) <= 24 or not np.ptp(values) <= noise:
            return None
        return float(values[-1]) if abs(values[-1]) > noise else 0.0

    def _last_turns(self, count: int) -> TurningPoints:
        if count not in self._turning_points:
            event = Event(lambda rows: np.nan_to_num(self._system.on([self._rate], rows)[0]))
            times = self._past.times(event, count)
            self._turning_points[count] = TurningPoints(times, self._values(times))
        return self._turning_points[count]

    def _clear_turns(self, count: int) -> TurningPoints:
        return self._last_turns(count).above_noise(self._recent[1])

    def _cycle_in(self, count: int) -> Cycle | None:
        points = self._clear_turns(count)
        if not points.times.size:
            return None
        since = settled_since(self._past, points.times[-1])
        return find_cycle(points, since, may_decay=since > 0 or self._term.depends_on([self._system.equations.scope.t]))

    @cached_property
    def _plain_cycle(self) -> Cycle | None:
        """The cycle, if the last few turning points leave no doubt of it."""
        cycle = self._cycle_in(FEW_POINTS)
        are_all = len(self._last_turns(FEW_POINTS).times) < FEW_POINTS
        if cycle and (are_all or cycle.mismatch < EXACT or len(cycle.compared.times) < FEW_POINTS - 4):
            return cycle
        return None

    @cached_property
    def _cycle(self) -> Cycle | Missing:
        if self._still is not None:
            return CONSTANT
        count = MOST_POINTS if len(self._last_turns(FEW_POINTS).times) == FEW_POINTS else FEW_POINTS
        if cycle := self._plain_cycle or self._cycle_in(count):
            return cycle
        return WAITING if len(self._clear_turns(count).times) < LEAST_POINTS else NOT_REPEATING

    def _period_of(self, cycle: Cycle) -> float:
        return cycle.period(WELL_RESOLVED * self._recent[1])

    def period(self) -> Value:
        if not isinstance(self._cycle, Missing):
            return self._period_of(self._cycle)
        coordinates = self._system.equations.scope.coordinates
        is_angle = self._term in coordinates and goes_round(self._system)[coordinates.index(self._term)]
        if is_angle and self._cycle == NOT_REPEATING:  # it may repeat but for whole turns
            return Signal(self._past, self._rate).period()
        return self._cycle

    def frequency(self) -> Value:
        """Each full swing of a cycle counts. A modulated oscillation has no cycle, but has a mean frequency."""
        if self._still is not None:
            return CONSTANT
        cycle: Cycle | Missing | None = self._plain_cycle
        if not cycle:
            times = self._clear_turns(FEW_POINTS).times
            if len(times) < LEAST_POINTS:
                return WAITING
            mean = mean_frequency(self._past, self._values, math.tau / float(np.median(times[2:] - times[:-2])))
            if mean != NOT_REPEATING:
                return mean
            cycle = self._cycle
        return cycle if isinstance(cycle, Missing) else math.tau * cycle.full_swings / self._period_of(cycle)

    def mean(self) -> Value:
        if isinstance(self._cycle, Missing):
            return self._cycle if self._still is None else self._still
        last, times = math.nan, self._cycle.latest.times
        for pieces in (16, 64, 256, 1024):  # an orbit's perihelion is brief
            edges = np.linspace(times[0], times[-1], pieces + 1)
            nodes = edges[:-1, None] + np.diff(edges)[:, None] * (_NODES + 1) / 2
            values = self._values(nodes.ravel()).reshape(nodes.shape)
            mean, size = float((values @ _WEIGHTS).mean() / 2), abs(values).max()
            if abs(mean - last) < 1e-11 * size:
                break
            last = mean
        return 0.0 if abs(mean) < 1e-9 * size else mean

    def integral(self) -> Value:
        if isinstance(self._cycle, Missing):
            return self._cycle
        mean = self.mean()
        return mean * float(np.ptp(self._cycle.latest.times)) if isinstance(mean, float) else mean

    def interval(self) -> Value:
        """Between its last two rises through zero. A ripple on a slow swing has many peaks, but does not spoil this."""
        if self._still is not None:
            return CONSTANT
        event = Event(lambda rows: np.nan_to_num(self._system.on([self._term], rows)[0]), direction=1)
        times, (start, rate) = self._past.times(event, 2), self._system.at_start([self._term, self._rate])
        if len(times) == 1 and start == 0 < rate and not self._past.earliest:
            return float(times[0])  # it began with the other
        return float(times[1] - times[0]) if len(times) == 2 else WAITING

    def _extreme(self, sign: int) -> Value:
        """The greatest value (sign 1) or the least (−1)."""
        if self._still is not None:
            return self._still
        if not isinstance(self._cycle, Missing):
            extreme = sign * float((sign * self._cycle.latest.values[1:]).max())
            return extreme if abs(extreme) > NOISE * np.ptp(self._cycle.latest.values) else 0.0
        times, values = self._clear_turns(FEW_POINTS)
        if self._cycle != WAITING or not 0 < len(times) <= 2:
            return self._cycle
        # A motion with one peak and one trough at most, such as a scattering, needs no cycle to have an extreme.
        others = np.append(values, self._values(np.array([0.0, self._past.end])))
        best = (sign * values).max()
        is_extreme = best >= (sign * others).max() - 100 * EXACT * np.ptp(others)
        return sign * float(best) if is_extreme else WAITING

    def greatest(self) -> Value:
        return self._extreme(1)

    def least(self) -> Value:
        return self._extreme(-1)

    def amplitude(self) -> Value:
        high, low = self.greatest(), self.least()
        if isinstance(high, float) and isinstance(low, float):
            return (high - low) / 2
        return low if isinstance(high, float) else high

    def latest(self) -> Value:
        rows = self._past.sample(np.array([self._past.end]))
        value, size = self._system.on([self._term, *magnitudes([self._term])], rows)[:, 0]
        return 0.0 if abs(value) <= NOISE / 100 * size < math.inf else float(value)


MEASURES: dict[str, Callable[[Signal], Value]] = {
    "period": Signal.period,
    "frequency": Signal.frequency,
    "interval": Signal.interval,
    "mean": Signal.mean,
    "integral": Signal.integral,
    "least": Signal.least,
    "greatest": Signal.greatest,
    "amplitude": Signal.amplitude,
    "value": Signal.latest,
}


def time_round(past: Past, name: str) -> Value:
    """Of an angle that goes round."""
    system: TypedBase = past.system

    def phase(rows: Rows) -> Array:
        return np.sin((rows[name] - system.values[name]) / 2)

    times = past.times(Event(phase), 2)
    return float(np.diff(times)[0]) if len(times) == 2 else float(times[0]) if len(times) else WAITING
