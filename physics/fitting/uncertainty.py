"""Works out how far fitted values can be trusted, and which of them the data cannot determine at all.

The error of a fitted value is a weighted sum of the errors of the rows. Its variance is first taken from a model of
the noise. That model is then checked where it matters: the weighted residuals are projected on the slowest cosines,
and if those sums are larger than the model expects, the variance is raised to match. This is the equal-weighted cosine
estimator (Müller, 2007; Lazarus, Lewis, Stock and Watson, 2018), with prewhitening and a correction for leverage.
"""

import math
from typing import NamedTuple

import numpy as np

from ..model import Array
from ..numerics.work import Work
from .least_squares import NULL, Solution
from .noise import noise_of
from .objective import DEAD, Objective, Refused, Slopes

WEAK = 1e-2  # of the largest singular value: the derivative along a weaker direction is taken again, more carefully
MOST_ROWS = 8000  # beyond this, neighbouring rows are summed
COSINES = 32


class Band(NamedTuple):
    """Correlated noise may be strongest just at the motion's own frequency, which only the slowest few cosines see."""

    cosines: int
    widening: float  # of the variance, as by Student's t, so that two standard deviations still cover 95%
    # They are used if they have so many times the power of the others. For white noise that happens once in fifty.
    excess_if_white: float
    excess_if_correlated: float


BANDS = Band(8, 1.4, 2.9, 0.0), Band(4, 2.06, 3.5, 2.0)


class Covariance(NamedTuple):
    """Its vectors are changes of the unknowns, in units of the objective's sizes."""

    determined: Array  # a column for each direction that the data determine
    idle: Array  # a column for each direction in which the model does not change; its largest entry is 1
    leeways: Array  # for each unknown, the change that alone would move the model by about the data's whole spread
    modelled: Array  # the covariance of the amounts of the `determined` directions, under the model of the noise
    sums: Array  # for each cosine, the weighted residuals' sum for each of those directions
    expected: Array  # for each cosine, the covariance of those sums under the model of the noise
    is_correlated: bool  # whether the residuals of any match are

    def deviation(self, slopes: Array) -> float:
        """The standard deviation of a quantity that has these derivatives along the `determined` directions."""
        found, expected = (self.sums @ slopes) ** 2, self.expected @ slopes @ slopes
        if not expected.sum() > 0:
            return 0.0
        ratios = [1.0, found.sum() / expected.sum()]
        for count, widening, *excesses in BANDS:
            if len(found) >= 2 * count and expected[:count].sum() > 0:
                slow, rest = (found[part].sum() / expected[part].sum() for part in (slice(count), slice(count, None)))
                if slow > excesses[self.is_correlated] * rest:
                    ratios.append(widening * slow)
        return math.sqrt(max(float(slopes @ self.modelled @ slopes), 0) * max(ratios))


def _span(columns: Array) -> Array:
    """An orthonormal basis for some columns, without the directions that are only the noise of their differences."""
    basis, strengths, _ = np.linalg.svd(columns, full_matrices=False)
    return basis[:, strengths > NULL * strengths.max(initial=0)]


def _without(vectors: Array, bases: list[tuple[slice, Array]]) -> Array:
    """What is left of each column, once all that these bases can explain in their rows has been taken away."""
    left = vectors.copy()
    for rows, basis in bases:
        left[rows] -= basis @ (basis.T @ left[rows])
    return left


class _Summing:
    """Sums neighbouring rows of a very long recording, within each piece. The sums are scaled to keep white noise."""

    def __init__(self, objective: Objective) -> None:
        self._matches, rows = len(objective.problem.signals), len(objective.t)
        most = max(MOST_ROWS, 4 * objective.problem.duration / objective.problem.time_scale)
        stride = max(int(rows / most), 1)
        self._firsts = np.concatenate([np.arange(one.rows.start, one.rows.stop, stride) for one in objective.pieces])
        self._roots = np.sqrt(np.diff(self._firsts, append=rows))

    def __call__(self, vectors: Array, rows: slice = slice(0, None)) -> Array:
        """`vectors` has a column for each vector, which covers these rows of the measurements."""
        part = self.rows_of(rows, 1)
        by_row = vectors.reshape(-1, self._matches, vectors.shape[1])
        sums = np.add.reduceat(by_row, self._firsts[part] - rows.start // self._matches)
        return (sums / self._roots[part, None, None]).reshape(-1, vectors.shape[1])

    def rows_of(self, rows: slice, per_sum: int) -> slice:
        ends = [rows.start // self._matches, math.inf if rows.stop is None else rows.stop // self._matches]
        return slice(*(per_sum * self._firsts.searchsorted(ends)).tolist())


def _in_echelon_form(directions: Array) -> Array:
    """Other directions that span the same space, of which each involves as few unknowns as elimination leaves."""
    rows = directions.T.copy()
    for index, row in enumerate(rows):
        row /= row[pivot := int(abs(row).argmax())]
        others = np.arange(len(rows)) != index
        rows[others] -= np.outer(rows[others, pivot], row)
    return rows.T


def _whole(objective: Objective) -> float:
    """The length of a weighted change of the model by the data's whole spread."""
    return float(np.linalg.norm(objective.weighted(objective.problem.spreads[:, None])))


def _directions(
    objective: Objective, solution: Solution, summed: _Summing, bases: list[tuple[slice, Array]]
) -> Work[tuple[Array, Array, Array]]:
    """An orthonormal basis for what the shared unknowns can explain, the change that gives each, and the idle ones."""
    shared = summed(solution.slopes.shared)
    slopes = _without(shared, bases)
    lengths = np.linalg.norm(slopes, axis=0)
    is_alive = lengths > NULL * np.linalg.norm(shared, axis=0)
    _, strengths, turn = np.linalg.svd(slopes[:, is_alive] / lengths[is_alive], full_matrices=False)
    directions = np.zeros((len(lengths), len(strengths)))
    directions[is_alive] = turn.T / lengths[is_alive, None]
    columns = slopes @ directions
    whole = _whole(objective)
    for index in np.flatnonzero(strengths < WEAK * strengths.max(initial=0)).tolist():
        step = min(1e-3 / abs(directions[:, index]).max(), 1e-4 * whole / (strengths[index] or 1e-300))
        try:
            column = yield from objective.central_slope(solution.slopes.model, directions[:, index], step)
        except Refused:  # An unknown is at its limit, so the first derivative must do.
            continue
        columns[:, index] = _without(summed(column[:, None]), bases)[:, 0]
    basis, strengths, turn = np.linalg.svd(columns, full_matrices=False)
    directions = directions @ turn.T
    is_idle = strengths < NULL / 10 * strengths.max(initial=0)
    is_idle |= strengths < 10 * DEAD * objective.tolerance * whole * abs(directions).max(axis=0, initial=0)
    idle = np.column_stack([directions[:, is_idle], np.eye(len(lengths))[:, ~is_alive]])
    return basis[:, ~is_idle], directions[:, ~is_idle] / strengths[~is_idle], _in_echelon_form(idle)


def _local_bases(slopes: Slopes, summed: _Summing, matches: int) -> list[tuple[slice, Array]]:
    return [(summed.rows_of(rows, matches), _span(summed(own, rows))) for rows, own in slopes.local]


def covariance_of(objective: Objective, solution: Solution) -> Work[Covariance]:
    """The uncertainties of a minimum of this objective."""
    matches, summed = len(solution.residuals), _Summing(objective)
    bases = _local_bases(solution.slopes, summed, matches)
    basis, determined, idle = yield from _directions(objective, solution, summed, bases)
    bases.append((slice(None), basis))
    residuals = summed(objective.weighted(solution.residuals)[:, None])[:, 0]
    is_known = summed(objective.weighted(np.ones(solution.residuals.shape))[:, None])[:, 0] > 0
    count = int(is_known.sum())
    unbiased = count / max(count - sum(own.shape[1] for _, own in bases), 1)
    rows = [np.flatnonzero(is_known[match::matches]) * matches + match for match in range(matches)]
    noises = [noise_of(residuals[own], unbiased * float(np.mean(residuals[own] ** 2))) for own in rows]

    def modelled(vectors: Array) -> Array:
        return np.sum(
            [vectors[own].T @ noise.covariance_times(vectors[own]) for own, noise in zip(rows, noises, strict=True)],
            axis=0,
        )

    places = (np.arange(len(residuals)) // matches + 0.5) * matches / len(residuals)
    sums, expected = [], []
    for number in range(1, min(COSINES, len(residuals) // matches - 1) + 1):
        weights = _without(basis * np.cos(math.pi * number * places)[:, None], bases)
        sums.append(residuals @ weights)
        expected.append(modelled(weights))
        yield 0.0
    leeways = _whole(objective) * np.linalg.norm(determined, axis=1)
    return Covariance(
        determined,
        idle,
        leeways,
        modelled(basis),
        np.array(sums),
        np.array(expected),
        any(noise.share for noise in noises),
    )
