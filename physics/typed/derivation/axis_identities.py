"""Shortens a sum by the identities that a free body's axes obey, since they are orthonormal and right-handed."""

from collections.abc import Iterator
from itertools import combinations_with_replacement, product

import sympy

from .symbols import Expression, Spin

Identity = tuple[list[Expression], Expression]  # some terms, and what they add up to


def _identities(spin: Spin) -> Iterator[Identity]:
    """The dot products of the rows and of the columns of its rotation matrix, and the cross products of its axes."""
    e = spin.axes
    for vectors in (e, list(zip(*e, strict=True))):
        for i, j in combinations_with_replacement(range(3), 2):
            yield [a * b for a, b in zip(vectors[i], vectors[j], strict=True)], sympy.Integer(int(i == j))
    for i, x in product(range(3), repeat=2):
        yield [e[i - 2][x - 2] * e[i - 1][x - 1], -e[i - 2][x - 1] * e[i - 1][x - 2]], e[i][x]


def _shortened_once(total: Expression, identities: list[Identity]) -> Expression:
    terms, results = set(sympy.Add.make_args(total)), []
    for term in sympy.Add.make_args(total):
        present = term.free_symbols
        for parts, result in identities:
            if term in terms and parts[0].free_symbols <= present:
                factor = term / parts[0]
                if terms.issuperset(matching := [factor * part for part in parts]):
                    terms.difference_update(matching)
                    results.append(factor * result)
    return sympy.Add(*terms, *results)


def shortened(total: Expression, spin: Spin) -> Expression:
    """A sum that has been multiplied out, with each group of terms that makes up an identity replaced by its total."""
    identities = list(_identities(spin))
    while (shorter := _shortened_once(total, identities)) != total:
        total = shorter
    return total
