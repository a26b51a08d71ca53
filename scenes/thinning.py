"""Drops the points of a long series that nobody could see.

Keeping every nth point would alias a fast oscillation into a slow one, and lose any outlier. Both functions here keep
all that would put ink on a graph.
"""

import numpy as np

from physics.model import Array

MOST_DOTS = 8000  # no fewer than this are thinned
CELLS = 400, 120  # across and up; a cell is about as large as a dot


def thinned_dots(x: Array, y: Array, cells: tuple[int, int] = CELLS) -> Array:
    """The points (n × 2) without their gaps. If there are many, one is kept from each cell of a grid over them."""
    is_known = np.isfinite(x) & np.isfinite(y)
    x, y = x[is_known], y[is_known]
    if len(x) > MOST_DOTS:
        column, row = (
            ((values - values.min()) * ((count - 1) / (np.ptp(values) or 1))).astype(np.intp)
            for values, count in zip((x, y), cells, strict=True)
        )
        occupants = np.full(cells, -1)
        occupants[column, row] = np.arange(len(x))
        kept = np.sort(occupants[occupants >= 0])
        x, y = x[kept], y[kept]
    return np.column_stack([x, y])


def thinned_curve(x: Array, y: Array, size: int) -> Array:
    """The points (n × 2) of a curve, with only the lowest and the highest of every `size` points in a row."""
    if min(size, len(x)) > 2:
        size = min(size, len(x))
        strips = np.minimum(np.arange(0, len(x), size)[:, None] + np.arange(size), len(x) - 1)
        lowest, highest = (np.where(np.isnan(y), bound, y)[strips] for bound in (np.inf, -np.inf))
        places = np.column_stack([lowest.argmin(axis=1), highest.argmax(axis=1)])
        kept = np.sort(np.take_along_axis(strips, places, axis=1)).ravel()
        x, y = x[kept], y[kept]
    return np.column_stack([x, y])
