"""Questions about the form of a typed system, which must have the same answer whatever its constants are.

Atwood's machine with equal masses feels no gravity along its string, though its masses still have weight. So these
questions are tried with constants that are near the system's own, but free of such coincidences.
"""

from collections.abc import Collection, Sequence

import numpy as np

from ...model import Array
from ...numerics import scattered
from ...symbolic.algebra.terms import Term
from .base import TypedBase
from .symmetry import POINTS, random_points, vanish


def generic_constants(system: TypedBase, varied: Collection[Term]) -> dict[str, Array]:
    """Each constant's value at each of the random points. Only the `varied` ones differ from point to point."""
    constants = system.equations.scope.constants
    factors = 0.8 + 0.4 * scattered(len(constants) + 1, 2 * POINTS)[1:, POINTS:]
    return {
        term.name: (system.values[term.name] or 1.0) * (row if term in varied else np.full(POINTS, row[0]))
        for term, row in zip(constants, factors, strict=True)
    }


def always_vanish(system: TypedBase, terms: Sequence[Term]) -> list[bool]:
    """Whether each is zero everywhere, with any constants."""
    return vanish(system, terms, generic_constants(system, system.equations.scope.constants))


def sampled(system: TypedBase, terms: Sequence[Term], varied: Collection[Term], t: Array | None = None) -> Array:
    """A row for each term, with its values at the random points; and at these times, if they are given."""
    times, q, rates = random_points(system)
    return system.with_arrays(generic_constants(system, varied)).at(terms, times if t is None else t, q, rates)
