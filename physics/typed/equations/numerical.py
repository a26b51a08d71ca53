"""Solves M x = f + Aᵀ λ with A x + b = 0 numerically, for systems that `programs.py` cannot solve once and for all.

Those are the ones with redundant constraints, or with a coordinate that has little or no inertia of its own. The two
equations are solved together, as a saddle-point system with pivoting, so M alone may be singular.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ...model import Array
from ...symbolic.algebra.matrices import Sparse

MAX_ENTRIES = 1_000_000  # in all the tables that are solved at once, which bounds the memory


class Geometry(NamedTuple):
    """What one system's values say about its constraints."""

    # With its rows and its columns multiplied by these, A has entries of about 1, whatever the units.
    row_scales: Array
    column_scales: Array
    rank: int  # the number of constraints that are independent
    is_regular: bool  # whether the multipliers can be found accurately from A M⁻¹ Aᵀ

    @property
    def is_redundant(self) -> bool:
        return self.rank < len(self.row_scales)

    def scaled(self, constraint_matrix: Array) -> Array:
        return constraint_matrix * self.column_scales * self.row_scales[:, None]


def dense(matrix: Sparse, values: Array) -> Array:
    """The matrix from a row of values for each of its entries. Its own two axes are the last."""
    result = np.zeros((*values.shape[1:], *matrix.shape))
    result[..., matrix.rows, matrix.columns] = np.moveaxis(values, 0, -1)
    return result


def stacked(values: Sequence[Any], shape: tuple[int, ...]) -> Array:
    """One array from the outputs of generated code, among which a constant one is a single number."""
    result = np.empty((len(values), *shape))
    if not shape:
        result[:] = values
    else:
        for row, value in zip(result, values, strict=True):
            row[...] = value
    return result


def _solved(matrix: Array, right_sides: Array) -> Array:
    """NaN stands for the solution of any singular matrix in the stack."""
    try:
        return np.asarray(np.linalg.solve(matrix, right_sides), dtype=float)
    except np.linalg.LinAlgError:
        is_singular = (np.linalg.slogdet(matrix).sign == 0)[..., None, None]
        solution = np.linalg.solve(np.where(is_singular, np.eye(matrix.shape[-1]), matrix), right_sides)
        return np.where(is_singular, np.nan, solution)


def _saddle_point(table: Array, count: int) -> Array:
    """x and then λ, from the table [[M, −Aᵀ, f], [A, 0, −b]] for so many unknowns x. The table is overwritten."""
    size = table.shape[-2]
    unit = abs(table[..., :count, :count]).max(axis=(-2, -1), keepdims=True)  # so that M is about as large as A
    table[..., :count, :] /= unit
    table[..., :count, count:size] = -table[..., count:, :count].mT
    solution = _solved(table[..., :size], table[..., size:])
    solution[..., count:, :] *= unit
    return solution


class Solver:
    """Solves the equations of one system, whose entries are given in the order of M, A, f and b.

    f and b have a column for each of several problems.
    """

    def __init__(self, matrices: Sequence[Sparse], geometry: Geometry) -> None:
        self._geometry, self._count = geometry, len(geometry.column_scales)
        size, problems = self._count + len(geometry.row_scales), matrices[-1].shape[1]
        self._shape = size, size + problems
        corners = (0, 0), (self._count, 0), (0, size), (self._count, size)  # of the four matrices in the table
        places = [np.add([one.rows, one.columns], np.c_[[*at]]) for one, at in zip(matrices, corners, strict=True)]
        self._rows, self._columns = np.hstack(places).astype(int)
        self._scales = np.append(geometry.column_scales, geometry.row_scales)  # of the table's rows, and of x and λ
        self._factors = self._scales[self._rows] * np.append(self._scales, np.ones(problems))[self._columns]
        self._factors[(self._rows >= self._count) & (self._columns >= size)] *= -1

    @np.errstate(all="ignore")
    def __call__(self, entries: Array) -> Array:
        """x and then λ, with a column for each problem. Any axes before the last of `entries` run over many states."""
        at_once = MAX_ENTRIES // math.prod(self._shape)
        if entries.ndim > 1 and len(entries) > at_once:
            return np.concatenate([self(entries[first : first + at_once]) for first in range(0, len(entries), at_once)])
        table = np.zeros((*entries.shape[:-1], *self._shape))
        table[..., self._rows, self._columns] = entries * self._factors
        if self._geometry.is_redundant:
            return self._with_least_multipliers(table)
        return _saddle_point(table, self._count) * self._scales[:, None]

    def _with_least_multipliers(self, table: Array) -> Array:
        """Of all the multipliers that redundant constraints allow, this gives those with the least sum of squares.

        The rank is that which the system has on its constraints. A stage of a step lies a little off them, where it
        may seem higher.
        """
        (row_scales, column_scales, rank, _), count, size = self._geometry, self._count, self._shape[0]
        rows = table[..., count:, :count]
        is_known = np.isfinite(rows).all(axis=(-2, -1), keepdims=True)
        left, values, _ = np.linalg.svd(np.where(is_known, rows, 0), full_matrices=False)
        left, values = left[..., :rank], np.where(is_known, values[..., :rank, None], np.nan)
        independent = np.concatenate([table[..., :count, :], left.mT @ table[..., count:, :] / values], axis=-2)
        solution = _saddle_point(np.concatenate([independent[..., : count + rank], independent[..., size:]], -1), count)
        # The constraints may differ greatly in scale. With the largest rows first, Householder's QR loses none of them.
        order = row_scales.argsort()
        basis, triangle = np.linalg.qr((left / row_scales[:, None])[..., order, :])
        multipliers = (basis @ _solved(triangle.mT, solution[..., count:, :] / values))[..., order.argsort(), :]
        return np.concatenate([solution[..., :count, :] * column_scales[:, None], multipliers], axis=-2)
