"""Finds where a signal crosses zero. Events, walls, switches, sections and measurements all search with this.

Comparing signs at a few times would miss a graze, in which the signal crosses and comes back between two of them.
So each stretch of time is sampled at nine nodes, and the polynomial through those samples gives bounds on the signal
in the eight parts between the nodes. A part is settled if the signal stays clear of zero there, or only rises, or
only falls. Any other part is searched again in the same way.

A crossing goes from a value that is not zero to zero or beyond. A start at zero is therefore no crossing.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.polynomial.chebyshev import chebvander

from ..model import Array

DEGREE = 8
NODES = (1 - np.cos(np.linspace(0, math.pi, DEGREE + 1))) / 2  # Chebyshev's points, as fractions of a stretch
MAX_DEPTH = 12  # each search narrows a graze at least fivefold, so its depth is then known to rounding
SPARE_PARTS = 64  # with four for each stretch, the most that are searched again; only rounding noise asks for more
MAX_REFINEMENTS = 200

# A signal takes the numbers of some stretches and a time in each, and gives its value at each of those times.
Signal = Callable[[Any, Array], Array]


def _to_bernstein() -> Array:
    """The matrix that turns the samples into the Bernstein coefficients of each part.

    A polynomial lies between its least and greatest such coefficient, and it only rises if they do.
    """
    orders = np.arange(DEGREE + 1)
    choices = np.array([math.comb(DEGREE, order) for order in orders])
    basis = choices * NODES[:, None] ** orders * (1 - NODES[:, None]) ** (DEGREE - orders)
    within_parts = NODES[:-1, None] + np.diff(NODES)[:, None] * NODES
    return np.linalg.solve(basis, chebvander(2 * within_parts - 1, DEGREE) @ _TO_CHEBYSHEV)


_TO_CHEBYSHEV = np.linalg.inv(chebvander(2 * NODES - 1, DEGREE))
_TO_BERNSTEIN = _to_bernstein()


class Brackets(NamedTuple):
    """Spans of time that hold one crossing each, in the order of their stretches and then of time."""

    stretch: Any  # the number of the stretch that each lies in
    since: Array
    until: Array
    before: Array  # the signal at `since`, which is never zero
    after: Array  # the signal at `until`

    def only(self, which: Any) -> Self:
        return type(self)(*(array[which] for array in self))

    def going(self, direction: int) -> Self:
        """Those that rise if the direction is +1, those that fall if it is −1, and all if it is 0."""
        return self.only(direction * self.before <= 0)

    def earliest(self) -> Self:
        """The first of each stretch."""
        return self.only(np.diff(self.stretch, prepend=-1) != 0)


def stays_clear(samples: Array) -> Any:
    """Whether a signal surely has no crossing in each stretch. `samples` has a row for each of the `NODES`."""
    sizes = abs(_TO_CHEBYSHEV @ samples.reshape(len(NODES), -1)).reshape(samples.shape)
    return sizes[0] > sizes[1:].sum(axis=0) + sizes[-2] + sizes[-1]


def _unsettled(samples: Array) -> Any:
    """Whether each part of each stretch might hold more crossings than the signs at its two ends show."""
    changes = samples - samples[0]  # so that the rounding of a large constant does not hide a small slope
    doubt = abs(_TO_CHEBYSHEV[-2:] @ changes).sum(axis=0)  # how far the polynomial may be from the signal
    bounds = _TO_BERNSTEIN @ changes
    rises = bounds[:, 1:] - bounds[:, :-1]
    may_be_zero = (bounds.min(axis=1) + samples[0] <= doubt) & (bounds.max(axis=1) + samples[0] >= -doubt)
    may_turn = (rises.min(axis=1) < doubt / 2) & (rises.max(axis=1) > -doubt / 2)
    return may_be_zero & may_turn & ((samples[:-1] != 0) | (samples[1:] != 0))


@np.errstate(all="ignore")
def bracket(signal: Signal, since: Array, until: Array, known: Array | None = None) -> Brackets:
    """Every crossing in the stretches that run from each of `since` to each of `until`.

    `known` has the signal at the `NODES` of each stretch, if it has been sampled there already.
    """
    stretch, found = np.arange(len(since)), []
    most = SPARE_PARTS + 4 * len(stretch)
    for depth in range(MAX_DEPTH + 1):
        times = since + (until - since) * NODES[:, None]
        times[-1] = until
        if depth or known is None:
            samples = signal(np.tile(stretch, len(NODES)), times.ravel()).reshape(times.shape)
        else:
            samples = known
        again = _unsettled(samples) & (times[1:] - times[:-1] > 16 * np.spacing(until))
        if depth == MAX_DEPTH or np.count_nonzero(again) > most:
            again[:] = False
        part, column = np.nonzero((samples[:-1] != 0) & (np.sign(samples[:-1]) * samples[1:] <= 0) & ~again)
        ends = (part, column), (part + 1, column)
        found.append((stretch[column], *(times[end] for end in ends), *(samples[end] for end in ends)))
        part, column = np.nonzero(again)
        if not part.size:
            break
        stretch, since, until = stretch[column], times[part, column], times[part + 1, column]
    every = Brackets(*(map(np.concatenate, zip(*found, strict=True)) if depth else found[0]))
    return every.only(np.lexsort((every.since, every.stretch))) if len(every.since) > 1 else every


@np.errstate(all="ignore")
def locate(signal: Signal, brackets: Brackets, precision: Array | float = 1e-13) -> tuple[Array, Any]:
    """The time just past each crossing, to this share of its bracket; and whether the signal jumps across zero there.

    All the brackets are narrowed together, by the Illinois form of the rule of false position.
    """
    stretch, low, high, before, after = (array.copy() for array in brackets)
    side = np.sign(before)
    before, after = side * before, side * after  # so that every signal falls
    fall, finest = before - after, np.maximum(precision * (high - low), 2 * np.spacing(high))
    weights, moved_low = np.array([before, -after]), np.zeros(len(low))
    for attempt in range(MAX_REFINEMENTS):
        if not (at := np.flatnonzero(high - low > finest)).size:
            break
        share = weights[0, at] / weights[:, at].sum(axis=0)
        if attempt > 8 and attempt % 2:  # false position is slow at a jump or a graze, so bisect in between
            share = np.full(len(at), 0.5)
        t = low[at] + np.nan_to_num(share, nan=0.5) * (high[at] - low[at])
        t = np.clip(t, low[at] + finest[at] / 2, high[at] - finest[at] / 2)
        values = side[at] * signal(stretch[at], t)
        is_early = values > 0
        early, late = at[is_early], at[~is_early]
        weights[1, early[moved_low[early] > 0]] /= 2  # an end that has stayed twice running counts for half
        weights[0, late[moved_low[late] < 0]] /= 2
        low[early], before[early], weights[0, early] = t[is_early], values[is_early], values[is_early]
        high[late], after[late], weights[1, late] = t[~is_early], values[~is_early], -values[~is_early]
        moved_low[at] = np.where(is_early, 1, -1)
    return high, ~(before - after < 1e-3 * fall)


def just_past(signal: Callable[[float], float], low: float, high: float, finest: float) -> float:
    """As `locate`, for one signal on floats that falls through zero. It narrows the bracket to `finest`.

    This is Anderson and Björck's form of the rule of false position.
    """
    before, after = signal(low), signal(high)
    was_early, finest = None, max(finest, 2 * math.ulp(high))
    for attempt in range(MAX_REFINEMENTS):
        if high - low <= finest or not after:
            break
        is_slow = attempt > 8 and attempt % 2  # as it is at a jump or a graze, so bisect in between
        share = before / (before - after) if before > 0 > after and not is_slow else 0.5
        t = min(max(low + share * (high - low), low + finest / 2), high - finest / 2)
        is_early = (value := signal(t)) > 0
        gain = 1 - value / ((before if is_early else after) or math.inf) if is_early == was_early else 1.0
        if is_early:
            low, before, after = t, value, after * (gain if gain > 0 else 0.5)
        else:
            high, after, before = t, value, before * (gain if gain > 0 else 0.5)
        was_early = is_early
    return high
