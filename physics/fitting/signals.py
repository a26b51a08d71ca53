"""Measures how large, how noisy and how quick a column of data is, before any model is fitted to it."""

import math
from typing import NamedTuple

import numpy as np

from ..model import Array

MOST_ROWS = 50_000  # that are looked at
ONE_RADIAN = 2 * (1 - math.cos(1))  # the mean square change of a sine wave over one radian, in units of its variance
LEAST_DETAIL = 0.02  # of the spread


class Signal(NamedTuple):
    """What is known of one column, in its own SI unit."""

    t: Array  # s, of the rows that have a value
    values: Array  # in those rows; an angle that wraps has been unwrapped
    spread: float  # the standard deviation; for an angle at most one radian, since whole turns add no detail
    detail: float  # the same without any steady drift, which every model can follow
    noise: float  # the standard deviation of the part that is independent from row to row
    time_scale: float  # s, in which it goes through about one radian of its motion

    def start(self) -> tuple[float, float]:
        """The value and its rate of change at t = 0, from a parabola through the first half radian."""
        count = max(int(self.t.searchsorted(self.t[0] + self.time_scale / 2)), min(4, len(self.t)))
        x = self.t[:count] / self.t[count - 1]
        (value, slope, _), *_ = np.linalg.lstsq(np.vander(x, 3, increasing=True), self.values[:count])
        return float(value), float(slope / self.t[count - 1])


def _noise(values: Array) -> float:
    """High differences remove whatever is smooth. Their median is not misled by gaps or impacts."""
    orders = [order for order in (2, 4, 8) if 3 * order < len(values)]
    sizes = (np.median(abs(np.diff(values, order))) / math.sqrt(math.comb(2 * order, order)) for order in orders)
    return float(min(sizes, default=0.0)) / 0.6745  # the median size of a standard normal deviate


def _time_to_change(t: Array, values: Array, variance: float, noise: float) -> float:
    """The lag (s) over which the values change as much as a sine wave of this variance does in a radian."""
    wanted, step = ONE_RADIAN * variance, float(np.median(np.diff(t)))
    for lag in np.unique(np.geomspace(1, max(len(t) // 2, 1), 60).astype(int)).tolist():
        change = float(np.mean((values[lag:] - values[:-lag]) ** 2)) - 2 * noise**2
        if change >= wanted > 0:
            return lag * step * math.sqrt(wanted / change)
    return float(t[-1] - t[0]) / 2


def signal_of(t: Array, values: Array, is_angle: bool, wraps: bool) -> Signal:
    """`values` may have gaps, as NaN."""
    is_known = np.isfinite(values)
    t, values = t[is_known], np.unwrap(values[is_known]) if wraps else values[is_known]
    noise, stride = _noise(values[:MOST_ROWS]), math.ceil(len(t) / MOST_ROWS)
    few_t, few = t[::stride], values[::stride]
    centred_t, centred = few_t - few_t.mean(), few - few.mean()
    without_drift = centred - centred_t * (centred_t @ centred) / (centred_t @ centred_t)
    spread = min(float(centred.std()), 1.0 if is_angle else math.inf)
    detail = min(max(float(without_drift.std()), 3 * noise, LEAST_DETAIL * spread), spread)
    times = [
        _time_to_change(few_t, part, min(float(part.var()) - noise**2, spread**2), noise)
        for part in (centred, without_drift)
        if part.std() > max(1.5 * noise, LEAST_DETAIL * spread) or part is centred
    ]
    return Signal(t, values, spread, detail, noise, min(times))
