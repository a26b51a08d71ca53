"""What can be measured of any quantity in a motion: its period, its mean, and how far it goes."""

import math
from collections.abc import Callable
from functools import cached_property

import numpy as np

from ...analysis.measurement import WAITING
from ...analysis.past import LOOK_BACK, PHASE_STEP, STILL, Past
from ...analysis.theory import Missing, Value
from ...model import Array, Event, Rows
from ..algebra.calculus import magnitudes
from ..algebra.terms import Term
from ..base import Valued

PEAKS = 17  # enough to see a cycle of eight repeat
REPEATS = 1e-4  # of the swing: peaks that are so alike are the same peak of a cycle
NOISE = 1e-12  # of what a term would be if nothing in it cancelled
EVEN = 0.1  # the share by which the gaps between evenly spaced peaks may differ
CONSTANT = Missing("it does not oscillate")
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(8)


class Signal:
    """One term along the recent motion."""

    def __init__(self, past: Past, term: Term) -> None:
        self._past, self._system = past, past.system
        self._term, self._rate = term, self._system.equations.scope.rate_of(term)

    def _values(self, times: Array) -> Array:
        return self._system.on([self._term], self._past.sample(times))[0]

    def _turns(self, direction: int) -> tuple[Array, Array]:
        """The times and values of the last maxima (−1) or minima (1)."""
        event = Event(lambda rows: np.nan_to_num(self._system.on([self._rate], rows)[0]), direction=direction)
        times = self._past.times(event, PEAKS)
        return times, self._values(times)

    @cached_property
    def _maxima(self) -> tuple[Array, Array]:
        return self._turns(-1)

    @cached_property
    def _minima(self) -> tuple[Array, Array]:
        return self._turns(1)

    @cached_property
    def _still(self) -> float | None:
        values, sizes = self._system.on([self._term, *magnitudes([self._term])], self._past.recent(64))
        is_still = len(values) > 24 and np.ptp(values) <= max(STILL / 100 * abs(values).max(), NOISE * sizes.max())
        return float(values[-1]) if is_still else None

    @cached_property
    def _cycle(self) -> tuple[float, float] | Missing:
        """The start and end of the last: since a peak that was as high as the latest, or else since the one before."""
        if self._still is not None:
            return CONSTANT
        (times, peaks), (_, troughs) = self._maxima, self._minima
        if len(times) < 2 or not troughs.size:
            return WAITING
        tolerance = REPEATS * (peaks.max() - troughs.min())
        counts = (n for n in range(1, len(peaks) // 2 + 1) if abs(peaks[-n:] - peaks[-2 * n : -n]).max() <= tolerance)
        return float(times[-1 - next(counts, 1)]), float(times[-1])

    def period(self) -> Value:
        return self._cycle if isinstance(self._cycle, Missing) else self._cycle[1] - self._cycle[0]

    def frequency(self) -> Value:
        """Evenly spaced peaks each count, though their heights may beat."""
        if isinstance(self._cycle, Missing):
            return self._cycle
        times, (start, end) = self._maxima[0], self._cycle
        gaps = np.diff(times[times >= start])
        return math.tau * (len(gaps) if np.ptp(gaps) < EVEN * gaps.mean() else 1) / (end - start)

    def mean(self) -> Value:
        if isinstance(self._cycle, Missing):
            return self._cycle if self._still is None else self._still
        last = math.nan
        for pieces in (16, 64, 256, 1024):  # an orbit's perihelion is brief
            edges = np.linspace(*self._cycle, pieces + 1)
            times = edges[:-1, None] + np.diff(edges)[:, None] * (_NODES + 1) / 2
            values = self._values(times.ravel()).reshape(times.shape)
            mean, size = float((values @ _WEIGHTS).mean() / 2), abs(values).max()
            if abs(mean - last) < 1e-11 * size:
                break
            last = mean
        return 0.0 if abs(mean) < 1e-9 * size else mean

    def integral(self) -> Value:
        mean, period = self.mean(), self.period()
        return mean * period if isinstance(mean, float) and isinstance(period, float) else period

    def interval(self) -> Value:
        """Between its last two rises through zero. A ripple on a slow swing has many peaks, but does not spoil this."""
        if self._still is not None:
            return CONSTANT
        event = Event(lambda rows: np.nan_to_num(self._system.on([self._term], rows)[0]), direction=1)
        times, (start, rate) = self._past.times(event, 2), self._system.at_start([self._term, self._rate])
        if len(times) == 1 and start == 0 < rate and self._past.end * self._past.rate < LOOK_BACK * PHASE_STEP:
            return float(times[0])  # it began with the other
        return float(times[1] - times[0]) if len(times) == 2 else WAITING

    def _extreme(self, turns: tuple[Array, Array], pick: Callable[[Array], float]) -> Value:
        if self._still is not None:
            return self._still
        times, values = turns
        if not isinstance(self._cycle, Missing):
            values = values[times >= min(self._cycle[0], times[-1])]
        return float(pick(values)) if values.size else WAITING

    def greatest(self) -> Value:
        return self._extreme(self._maxima, np.max)

    def least(self) -> Value:
        return self._extreme(self._minima, np.min)

    def amplitude(self) -> Value:
        high, low = self.greatest(), self.least()
        return (high - low) / 2 if isinstance(high, float) and isinstance(low, float) else WAITING

    def latest(self) -> Value:
        return float(self._values(np.array([self._past.end]))[0])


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
    system: Valued = past.system

    def phase(rows: Rows) -> Array:
        return np.sin((rows[name] - system.values[name]) / 2)

    times = past.times(Event(phase), 2)
    return float(np.diff(times)[0]) if len(times) == 2 else float(times[0]) if len(times) else WAITING
