"""Finds single values that are plainly wrong, as when a tracker jumps to a reflection for one frame.

One such value can outweigh all the others in a sum of squares. The test is strict, so that no real peak passes it.
"""

import numpy as np

from ..model import Array
from ..numerics import Mask

NEIGHBOURS = 4  # changes from row to row on each side, against which a jump is judged
ABRUPT = 10.0  # times the largest of those changes
LARGE = 0.25  # of the range of the values, without its extreme hundredths


def strays(values: Array, period: float | None = None) -> Mask:
    """Whether each value leaps far from its neighbours and straight back. A `period` is that of an angle that wraps."""
    is_stray, rows = np.zeros(len(values), dtype=bool), np.flatnonzero(np.isfinite(values))
    if len(rows) < 4 * NEIGHBOURS:
        return is_stray
    changes = np.diff(values[rows])
    if period:
        changes = (changes + period / 2) % period - period / 2
    least = LARGE * float(np.ptp(np.percentile(values[rows[:: 1 + len(rows) // 20_000]], [1, 99], method="nearest")))
    leaps = np.minimum(abs(changes[:-1]), abs(changes[1:]))
    places = np.flatnonzero((changes[:-1] * changes[1:] < 0) & (leaps > least))
    padded = np.pad(abs(changes), NEIGHBOURS)
    offsets = [*range(NEIGHBOURS), *range(NEIGHBOURS + 2, 2 * NEIGHBOURS + 2)]
    nearby = padded[places[:, None] + offsets].max(axis=1, initial=0)
    is_stray[rows[1 + places[leaps[places] > ABRUPT * nearby]]] = least > 0
    return is_stray
