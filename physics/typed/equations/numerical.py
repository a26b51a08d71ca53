"""Solves M x = f + Aᵀ λ with A x + b = 0 numerically, for systems that `programs.py` cannot solve once and for all.

Those are the ones with redundant constraints, or with a coordinate that has little or no inertia of its own. The two
equations are solved together, as a saddle-point system with pivoting, so M alone may be singular.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ...model import Array
from ...symbolic.algebra.matrices import Sparse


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


def _saddle_point(mass: Array, rows: Array, forcing: Array, bias: Array) -> tuple[Array, Array]:
    count = mass.shape[-1]
    unit = abs(mass).max(axis=(-2, -1), keepdims=True)  # so that M is about as large as the scaled A
    matrix = np.zeros((*mass.shape[:-2], count + rows.shape[-2], count + rows.shape[-2]))
    matrix[..., :count, :count], matrix[..., count:, :count], matrix[..., :count, count:] = mass / unit, rows, -rows.mT
    solution = _solved(matrix, np.concatenate([forcing / unit, -bias], axis=-2))
    return solution[..., :count, :], unit * solution[..., count:, :]


@np.errstate(all="ignore")
def solve(mass: Array, rows: Array, forcing: Array, bias: Array, geometry: Geometry) -> tuple[Array, Array]:
    """x and λ, with a column for each column of f and b. Any earlier axes run over many such problems.

    Of all the multipliers that redundant constraints allow, it gives those with the least sum of squares. The rank is
    that which the system has on its constraints. A stage of a step lies a little off them, where it may seem higher.
    """
    row_scales, column_scales, rank = geometry.row_scales[:, None], geometry.column_scales[:, None], geometry.rank
    mass, rows = mass * column_scales * column_scales.T, geometry.scaled(rows)
    forcing, bias = forcing * column_scales, bias * row_scales
    if not geometry.is_redundant:
        x, multipliers = _saddle_point(mass, rows, forcing, bias)
        return x * column_scales, multipliers * row_scales

    is_known = np.isfinite(rows).all(axis=(-2, -1), keepdims=True)
    left, values, right = np.linalg.svd(np.where(is_known, rows, 0))
    to_independent = left[..., :rank] / np.where(is_known, values[..., None, :rank], np.nan)
    x, independent = _saddle_point(mass, right[..., :rank, :], forcing, to_independent.mT @ bias)
    # The constraints may differ greatly in scale. With the largest rows first, Householder's QR loses none of them.
    order = geometry.row_scales.argsort()
    basis, triangle = np.linalg.qr((left[..., :rank] / row_scales)[..., order, :])
    multipliers = basis @ _solved(triangle.mT, independent / values[..., :rank, None])
    return x * column_scales, multipliers[..., order.argsort(), :]
