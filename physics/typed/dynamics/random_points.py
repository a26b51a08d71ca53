"""Answers questions about the form of a typed system's terms by evaluating them at random points.

The look of a term cannot tell whether it is zero: on a turning hoop, the time cancels only by sin² + cos² = 1. The
points are seeded, so the answers are the same every time.

Some answers must not depend on the values of the constants. Atwood's machine with equal masses feels no gravity along
its string, though its masses still have weight. Such questions are tried with generic constants, which are near the
system's own but free of coincidences.
"""

from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...model import Array
from ...numerics import seeded_random
from ...solver.scales import scales
from ...symbolic.algebra.error_bounds import magnitudes
from ...symbolic.algebra.switches import active_everywhere
from ...symbolic.algebra.terms import Term
from .base import TypedBase
from .contacts.status import contact_span

POINT_COUNT = 96
NEAR_COUNT = POINT_COUNT // 2  # the first so many points are within about the size of the motion from its start
ROUNDING = 1e-13  # a value below this share of its term's magnitude counts as zero


class Points(NamedTuple):
    """Arguments for `TypedBase.evaluate`. The last axis of each array runs over the points."""

    t: Array
    coordinates: Array
    rates: Array
    auxiliary: Array


def random_points(system: TypedBase) -> Points:
    """Points that run in order from very near the start to very far from it."""
    pilot, start = scales(system), np.concatenate(system.start_point)
    distances = np.geomspace(1e-3, 300, POINT_COUNT)  # in units of the motion's size
    seen = system.point_of(pilot.sizes)
    reach = np.maximum(seen.coordinates, system.typical_sizes)
    typical = np.append(system.typical_sizes, np.ones(len(seen.rates) - len(reach)))  # a free body turns by a radian
    speed = np.maximum(seen.rates, typical * pilot.rate / system.speeds_per_rate)
    sizes = np.concatenate([reach, speed, np.where(seen.auxiliary > 0, seen.auxiliary, 1)])
    start[contact_span(system.equations)] = sizes[contact_span(system.equations)] = 0  # every contact is open
    *draws, for_t = 2 * seeded_random(len(start) + 1, POINT_COUNT) - 1
    times = distances[np.argsort(for_t)] * 30 / pilot.rate  # shuffled, so that a late time can meet a near place
    return Points(times, *system.point_of(start[:, None] + sizes[:, None] * distances * draws))


def moderate_points(system: TypedBase) -> Points:
    """The middle third of the `random_points`, which are neither very near the start nor very far from it."""
    return Points(*(array[..., POINT_COUNT // 3 : 2 * POINT_COUNT // 3] for array in random_points(system)))


@lru_cache(maxsize=8)
def _probes(terms: tuple[Term, ...]) -> list[Term]:
    """The terms with every contact and kick made to act everywhere, followed by their magnitudes."""
    active = active_everywhere(terms)
    return [*active, *magnitudes(active)]


def vanish(system: TypedBase, terms: Sequence[Term], constants: Mapping[str, Array] = {}) -> list[bool]:
    """Whether each term is zero everywhere. `constants` may replace the system's own, with a value for each point."""
    evaluator = system.with_arrays(constants) if constants else system
    values, sizes = np.split(evaluator.evaluate(_probes(tuple(terms)), *random_points(system)), 2)
    return [
        bool(np.isfinite(row).any() and not (abs(row) > ROUNDING * size).any())
        for row, size in zip(values, sizes, strict=True)
    ]


def generic_constants(system: TypedBase, varied: Collection[Term]) -> dict[str, Array]:
    """Each constant's value at each of the random points. Only the `varied` ones differ from point to point."""
    constants = system.equations.scope.constants
    # The points come from the same seed, so the first numbers of the sequence are not used again.
    factors = 0.8 + 0.4 * seeded_random(len(constants) + 1, 2 * POINT_COUNT)[1:, POINT_COUNT:]
    return {
        term.name: (system.values[term.name] or 1.0) * (row if term in varied else np.full(POINT_COUNT, row[0]))
        for term, row in zip(constants, factors, strict=True)
    }


def vanish_for_any_constants(system: TypedBase, terms: Sequence[Term]) -> list[bool]:
    """Whether each term is zero everywhere, whatever the constants are."""
    return vanish(system, terms, generic_constants(system, system.equations.scope.constants))


def generic_values(system: TypedBase, terms: Sequence[Term], varied: Collection[Term], t: Array | None = None) -> Array:
    """A row of values for each term at the random points, with generic constants. `t` may replace the points' times."""
    points = random_points(system)
    copies = system.with_arrays(generic_constants(system, varied))
    return copies.evaluate(terms, *points._replace(t=points.t if t is None else t))
