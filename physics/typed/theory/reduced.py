"""A system without its cyclic coordinates, by Routh's method: their momenta are held, and their rates follow."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from ...model import Array
from ..algebra.calculus import magnitudes, solved
from ..algebra.terms import Term
from ..base import Valued
from ..equations import Equations
from ..symmetry import symmetry


class Linear(NamedTuple):
    """The equations near a point of rest: M ẍ + G ẋ + K x = F."""

    mass: Array
    gyroscopic: Array
    stiffness: Array


@np.errstate(all="ignore")
def newton(correction: Callable[[Array], Array], start: Array) -> Array:
    """Each column is a problem of its own. One that leaves its domain, where `correction` is NaN, goes halfway back."""
    good, x = np.zeros_like(start), start
    for _ in range(80):
        change = correction(x)
        inside = np.isfinite(change).all(axis=0)
        good, before, x = np.where(inside, x, good), x, np.where(inside, x + change, (good + x) / 2)
        if not (abs(x - before) > 1e-11 * abs(x)).any():
            break
    return x


class _Terms:
    """For one choice of the coordinates that are ignored and of the forces that are left out."""

    def __init__(self, equations: Equations, ignored: tuple[int, ...], driven: tuple[bool, ...]) -> None:
        self._equations, graph = equations, equations.graph
        self.kept = [i for i in range(len(driven)) if i not in ignored]
        self.held = [graph.variable("momentum") for _ in ignored]
        self.shortfalls = [held - equations.momenta[i] for held, i in zip(self.held, ignored, strict=True)]
        self._ignored = ignored
        self._applied = [graph.zero if driven[i] else equations.forces[i] for i in self.kept]
        self.forces = [equations.slopes[i] + force for i, force in zip(self.kept, self._applied, strict=True)]
        self.forces_and_sizes = [*self.forces, *magnitudes(self.forces)]
        self.energy_and_size = [equations.hamiltonian, *magnitudes([equations.hamiltonian])]
        self.is_quadratic = not any(entry.depends_on(equations.scope.rates) for entry in equations.mass_entries)

    @cached_property
    def corrections(self) -> list[Term]:
        """Newton's, to the cyclic rates; then the shortfalls of their momenta."""
        mass = self._equations.mass
        return [
            *solved([[mass[i][j] for j in self._ignored] for i in self._ignored], self.shortfalls),
            *self.shortfalls,
        ]

    @cached_property
    def lightness(self) -> list[Term]:
        """The inverse of the first kept coordinate's inertia."""
        graph, mass = self._equations.graph, self._equations.mass
        return [solved(mass, [graph.number(i == self.kept[0]) for i in range(len(mass))])[self.kept[0]]]

    @cached_property
    def second(self) -> list[Term]:
        """The derivatives of each kept force and then of each momentum, by the kept coordinates and by every rate."""
        equations = self._equations
        ways = [*(equations.by_coordinate[i] for i in self.kept), *equations.by_rate]
        of_momenta = [
            [way(p) for way in ways[: len(self.kept)]] + equations.mass[i] for i, p in enumerate(equations.momenta)
        ]
        of_forces = [
            [ways[max(k, j)](equations.slopes[self.kept[min(k, j)]]) for j in range(len(self.kept))]
            + [row[k] for row in of_momenta]
            for k in range(len(self.kept))
        ]
        for row, force in zip(of_forces, self._applied, strict=True):
            row[:] = [entry + way(force) for entry, way in zip(row, ways, strict=True)]
        return [entry for row in (*of_forces, *of_momenta) for entry in row]


_terms = lru_cache(maxsize=8)(_Terms)


class Reduced:
    """`x` and `v` are the kept coordinates and their rates: one row each, of floats or arrays. L must be steady."""

    def __init__(self, system: Valued, momenta: Array | None = None) -> None:
        """The momenta, one for each coordinate, are the start's unless they are given."""
        found, self.system = symmetry(system), system
        self.ignored = np.flatnonzero(found.ignorable).tolist()
        self._terms = _terms(system.equations, tuple(self.ignored), tuple(found.driven))
        self.kept, self.is_quadratic = self._terms.kept, self._terms.is_quadratic
        held = system.at_start(system.equations.momenta) if momenta is None else momenta
        self._held = dict(zip(self._terms.held, held[self.ignored].tolist(), strict=True))

    def point(self, x: Array, v: Array | float = 0.0) -> tuple[Array, Array]:
        """All the coordinates and all the rates."""
        q, rates = np.zeros((2, len(self.system.typical), *x.shape[1:]))
        q.T[:] = self.system.start_point[0]
        q[self.kept], rates[self.kept] = x, v

        def correction(cyclic_rates: Array) -> Array:
            rates[self.ignored] = cyclic_rates
            changes, shortfalls = np.split(self.system.at(self._terms.corrections, 0.0, q, rates, self._held), 2)
            return np.where(shortfalls.any(axis=0), changes, 0)  # on the axis, a rate with no momentum is 0, not 0/0

        if self.ignored:
            still = rates[self.ignored]
            rates[self.ignored] = correction(still) if self.is_quadratic else newton(correction, still)
        return q, rates

    def energy(self, x: Array, v: Array | float = 0.0) -> Array:
        """H, which at rest is the effective potential; and its size if nothing in it cancelled."""
        return self.system.at(self._terms.energy_and_size, 0.0, *self.point(x, v))

    def force(self, x: Array) -> Array:
        """At rest. What is only rounding is zero."""
        force, size = np.split(self.system.at(self._terms.forces_and_sizes, 0.0, *self.point(x)), 2)
        return np.where(abs(force) < 4e-16 * size, 0, force)

    @np.errstate(all="ignore")
    def inertia(self, x: Array, v: Array | float = 0.0) -> Array:
        return 1 / self.system.at(self._terms.lightness, 0.0, *self.point(x, v))[0]

    def linear(self, x: Array) -> Linear | None:
        """None if the equations have no value there."""
        count = len(self.kept)
        table = self.system.at(self._terms.second, 0.0, *self.point(x)).reshape(count + len(self.system.typical), -1)
        if not np.isfinite(table).all():
            return None
        own, cyclic = [*range(count), *(count + i for i in self.kept)], [count + i for i in self.ignored]
        reduced = table[np.ix_(own, own)]
        if cyclic:
            block = table[np.ix_(cyclic, cyclic)]
            sizes = np.sqrt(abs(block.diagonal())) + 1e-100
            inverse = np.linalg.pinv(block / sizes / sizes[:, None]) / sizes / sizes[:, None]
            reduced = reduced - table[np.ix_(own, cyclic)] @ inverse @ table[np.ix_(cyclic, own)]
        turning = reduced[count:, :count] - reduced[:count, count:]
        return Linear(reduced[count:, count:], (turning - turning.T) / 2, -reduced[:count, :count])
