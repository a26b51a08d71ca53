"""Matrices of terms, and the solution of linear equations whose coefficients are terms.

Most entries of a chain's matrices are zero, so nothing here does any work for a zero.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from .terms import Term

Matrix = list[list[Term]]  # a list of rows
Row = dict[int, Term]  # the entries that are not zero, keyed by their columns


class Sparse(NamedTuple):
    """The entries of a matrix that are not the number zero."""

    shape: tuple[int, int]
    rows: list[int]
    columns: list[int]
    entries: list[Term]


def sparse(matrix: Sequence[Sequence[Term]], column_count: int) -> Sparse:
    found = [(i, j, entry) for i, row in enumerate(matrix) for j, entry in enumerate(row) if entry.number != 0]
    rows, columns = [i for i, _, _ in found], [j for _, j, _ in found]
    return Sparse((len(matrix), column_count), rows, columns, [entry for _, _, entry in found])


def jacobian(terms: Iterable[Term], derivatives: Sequence[Callable[[Term], Term]]) -> Matrix:
    """A row for each term, with a column for each of these differential operators."""
    return [[derivative(term) for derivative in derivatives] for term in terms]


class Factorisation:
    """A square matrix in LU form, found by Gaussian elimination.

    The sizes of the entries are not known yet, so rows are exchanged only where a pivot is the number zero. A positive
    definite matrix, as a mass matrix usually is, needs no pivoting. It raises ZeroDivisionError if no pivot is left.
    """

    def __init__(self, matrix: Iterable[Iterable[Term]]) -> None:
        rows: list[Row] = [{j: entry for j, entry in enumerate(row) if entry.number != 0} for row in matrix]
        self._order = list(range(len(rows)))  # the original number of the row that is in each place
        self._eliminated: list[Row] = [{} for _ in rows]  # the entries that elimination took from each row
        self.inverse_pivots: list[Term] = []
        for k in range(len(rows)):
            with_entry = [i for i in range(k, len(rows)) if k in rows[i]]
            if not with_entry:
                raise ZeroDivisionError
            lists: tuple[list[Any], ...] = rows, self._order, self._eliminated
            for items in lists:
                items[k], items[with_entry[0]] = items[with_entry[0]], items[k]
            self.inverse_pivots.append(1 / rows[k].pop(k))
            for i in with_entry[1:]:
                self._eliminated[i][k] = rows[i].pop(k)
                self._subtract(rows[i], self._eliminated[i][k], rows[k])
        self._upper = rows

    def _subtract(self, row: Row, leading: Term, pivot_row: Row) -> None:
        for j, above in pivot_row.items():
            # With the products in this order a symmetric matrix stays symmetric term for term, which halves the work.
            row[j] = row.get(j, above.graph.zero) - leading * above * self.inverse_pivots[-1]
            if row[j].number == 0:
                del row[j]

    def solve(self, right_side: Sequence[Term]) -> list[Term]:
        """The x for which matrix · x = right_side."""
        x = [right_side[i] for i in self._order]
        for i, eliminated in enumerate(self._eliminated):
            for k, leading in eliminated.items():
                if x[k].number != 0:
                    x[i] -= leading * x[k] * self.inverse_pivots[k]
        for k, row in reversed(list(enumerate(self._upper))):
            rest = x[k] - x[k].graph.dot(row.values(), [x[j] for j in row]) if row else x[k]
            x[k] = rest if rest.number == 0 else rest * self.inverse_pivots[k]
        return x


class SparsestFirst(Factorisation):
    """For a positive definite matrix. It eliminates first the rows with the fewest entries, which fill in the least."""

    def __init__(self, matrix: Matrix) -> None:
        counts = [sum(entry.number != 0 for entry in row) for row in matrix]
        self._sorted = sorted(range(len(matrix)), key=counts.__getitem__)
        super().__init__([matrix[i][j] for j in self._sorted] for i in self._sorted)

    def solve(self, right_side: Sequence[Term]) -> list[Term]:
        x = dict(zip(self._sorted, super().solve([right_side[i] for i in self._sorted]), strict=True))
        return [x[i] for i in range(len(x))]


def solve_linear(matrix: Iterable[Iterable[Term]], right_side: Sequence[Term]) -> list[Term]:
    """The x for which matrix · x = right_side."""
    return Factorisation(matrix).solve(right_side)


def products(left: Matrix, right: Matrix) -> Matrix:
    """The scalar product of each row of `left` with each row of `right`, for a result that is known to be symmetric."""
    rows = [{j: entry for j, entry in enumerate(row) if entry.number != 0} for row in left]
    result = [list(right[0][:1] * len(left)) for _ in left]
    for i, row in enumerate(rows):
        for j in range(i + 1):
            result[i][j] = result[j][i] = right[j][0].graph.dot(row.values(), [right[j][k] for k in row])
    return result
