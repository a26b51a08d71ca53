"""The steps that one motion took, for a neighbouring motion to take too."""

import math
from bisect import bisect_left
from collections.abc import Iterable

import numpy as np

from ..model import Array

SAME_INSTANT = 1e-9  # of a step's length


class PlannedSteps:
    """A step is found by its time, and not by counting.

    Two events may fall at one instant, as when a quadratic drag and a dry friction both reverse. Rounding then decides
    whether a tiny step lies between them, so two motions that are all but the same may differ in their counts.
    """

    def __init__(self, blocks: Iterable[Array]) -> None:
        """Each array has a row for every step, with its start and its length (s), and infinities in its spare rows."""
        steps = np.concatenate(list(blocks))
        steps = steps[np.isfinite(steps[:, 0])]
        starts, lengths = steps[steps[:, 0].argsort(kind="stable")].T
        is_kept = np.diff(starts, append=math.inf) > SAME_INSTANT * lengths
        self._starts: list[float] = starts[is_kept].tolist()
        self._lengths: list[float] = lengths[is_kept].tolist()

    def length_at(self, t: float) -> float:
        """The length (s) of the step that began nearest to this time."""
        starts, later = self._starts, bisect_left(self._starts, t)
        if not starts:
            return math.inf
        is_earlier_nearer = later == len(starts) or (later > 0 and t - starts[later - 1] < starts[later] - t)
        return self._lengths[later - 1 if is_earlier_nearer else later]
