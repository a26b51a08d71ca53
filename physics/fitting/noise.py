"""Models the noise in a column's residuals, as white noise plus noise that is correlated from row to row."""

import math
from typing import NamedTuple

import numpy as np

from ..model import Array

SHORT_SERIES = 6.0  # over the number of rows: by so much a fitted series' decay is underestimated
SIGNIFICANT = 3.0  # standard errors, below which a correlation is taken for chance


def autocorrelation(values: Array, lag: int) -> float:
    """The correlation of values that are `lag` rows apart. No mean is taken off, since residuals have none."""
    return float(values[lag:] @ values[:-lag]) / (float(values @ values) or 1)


class Noise(NamedTuple):
    """The covariance of two rows that are k apart is variance × share × decay^k, for any k above zero."""

    variance: float
    share: float = 0.0  # of the variance that is correlated
    decay: float = 0.0

    def covariance_times(self, vectors: Array) -> Array:
        """The covariance matrix times each column. The sums over earlier and later rows are built by doubling."""
        earlier, later, lag, weight = vectors.copy(), vectors.copy(), 1, self.decay
        while weight > 1e-6 and lag < len(vectors):
            earlier[lag:] += weight * earlier[:-lag]
            later[:-lag] += weight * later[lag:]
            lag, weight = 2 * lag, weight**2
        return self.variance * (vectors + self.share * (earlier + later - 2 * vectors))


def noise_of(residuals: Array, variance: float) -> Noise:
    """The model that has the residuals' correlation between neighbours, and loses half of it over the same lag."""
    first = autocorrelation(residuals, 1)
    if first < SIGNIFICANT / math.sqrt(len(residuals)):
        return Noise(variance)
    for lag in np.unique(np.geomspace(2, max(len(residuals) // 2, 2), 80).astype(int)).tolist():
        if (later := autocorrelation(residuals, lag)) < first / 2:
            break
    decay = max((max(later / first, 0.05) if later < first else 0.5) ** (1 / (lag - 1)), first)
    # A short series seems to forget sooner than it does, by about 4 / n a row (Kendall, 1954), and more once fitted.
    return Noise(variance, first / decay, 1 - max(1 - decay - SHORT_SERIES / len(residuals), (1 - decay) / 4))
