"""What a typed system does not depend on, found by trying it at random points.

The hoop's t cancels only by sin² + cos² = 1, so the form of a term cannot tell.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...model import Array
from ...numerics import scattered
from ...solver.scales import scales
from ...symbolic.algebra.calculus import partial_derivative
from ...symbolic.algebra.error_bounds import magnitudes
from ...symbolic.algebra.switches import active_everywhere
from ...symbolic.algebra.terms import Term
from .base import TypedBase

POINTS = 96
ROUNDING = 1e-13  # of what a term would be if nothing in it cancelled


class Symmetry(NamedTuple):
    """Each list has one entry for each coordinate."""

    cyclic: list[bool]  # L does not depend on it
    held: list[bool]  # its momentum is conserved
    ignorable: list[bool]  # it would be but for drag and drives, and no force depends on it
    driven: list[bool]  # the force on it changes with time
    steady: bool  # L does not depend on t
    workless: bool  # the forces Q do no work
    hamiltonian_conserved: bool


def random_points(system: TypedBase) -> tuple[Array, Array, Array]:
    """Times, coordinates and rates, from very near the start to very far, and the same each time."""
    found, count = scales(system), len(system.equations.names)
    spread, (q, rates) = np.geomspace(1e-3, 300, POINTS), system.start_point
    sizes = system.equations.layout.view(found.sizes)
    reach = np.maximum(sizes.coordinates, system.typical)
    speed = np.maximum(sizes.rates, system.typical * found.rate)
    of_q, of_rates, (of_t,) = np.split(2 * scattered(2 * count + 1, POINTS) - 1, [count, 2 * count])
    q = q[:, None] + reach[:, None] * spread * of_q
    rates = rates[:, None] + speed[:, None] * spread * of_rates
    return spread[np.argsort(of_t)] * 30 / found.rate, q, rates


@lru_cache(maxsize=8)
def _with_magnitudes(terms: tuple[Term, ...]) -> list[Term]:
    exposed = active_everywhere(terms)
    return [*exposed, *magnitudes(exposed)]


def vanish(system: TypedBase, terms: Sequence[Term], constants: Mapping[str, Array] = {}) -> list[bool]:
    """Whether each is zero everywhere. `constants` may replace the system's own, with a value for each point."""
    valued = system.with_arrays(constants) if constants else system
    both = valued.at(_with_magnitudes(tuple(terms)), *random_points(system))
    values, sizes = both[: len(terms)], both[len(terms) :]
    return [
        bool(np.isfinite(row).any() and not (abs(row) > ROUNDING * size).any())
        for row, size in zip(values, sizes, strict=True)
    ]


@lru_cache(maxsize=16)
def symmetry(system: TypedBase) -> Symmetry:
    equations, count = system.equations, len(system.equations.names)
    forces, by_time = equations.forces, partial_derivative(equations.scope.t)
    totals = [slope + force - drag for slope, force, drag in zip(equations.dL_dq, forces, equations.drags, strict=True)]
    work = equations.graph.dot(forces, equations.scope.rates)
    pulls = [by_coordinate(force) for force in forces for by_coordinate in equations.by_coordinate]
    wholes = [equations.dL_dt, work, equations.power_in - equations.power_lost]
    *each, steady, workless, conserved = vanish(
        system, [*equations.dL_dq, *totals, *forces, *map(by_time, forces), *pulls, *wholes]
    )
    cyclic, held, unforced, timeless, *independent = np.reshape(each, (-1, count))
    felt = (~np.array(independent) & timeless[:, None]).any(axis=0)
    ignorable = cyclic & (unforced | ~timeless) & ~felt
    lists = (flags.tolist() for flags in (cyclic, held, ignorable, ~timeless))
    return Symmetry(*lists, steady, workless, conserved)  # type: ignore[call-arg]


@lru_cache(maxsize=16)
def goes_round(system: TypedBase) -> list[bool]:
    """Whether each coordinate is an angle whose whole turns change neither the motion nor the points."""
    equations, (t, q, rates) = system.equations, random_points(system)
    terms = [*equations.accelerations, *(equations.columns[name].term for name in equations.definition.parts)]
    near = slice(POINTS // 3, 2 * POINTS // 3)
    t, q, rates = t[near], q[:, near], rates[:, near]
    before, found = system.at(terms, t, q, rates), []
    tolerance = 1e-7 * np.nan_to_num(abs(before)).max(axis=1, keepdims=True)
    noise = 1e-10 * np.nan_to_num(system.at(equations.noise[: len(q)], t, q, rates))
    tolerance = tolerance + np.vstack([noise, np.zeros((len(terms) - len(q), len(t)))])
    for turn, name in zip(2 * np.pi * np.eye(len(q)), equations.names, strict=True):
        is_angle = system.declared[name].unit == "rad"
        with np.errstate(invalid="ignore"):
            found.append(
                is_angle and not (abs(system.at(terms, t, q + turn[:, None], rates) - before) > tolerance).any()
            )
    return found
