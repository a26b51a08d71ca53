"""A system without its cyclic coordinates, by Routh's method: their momenta are held, and their rates follow."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from ...model import Array
from ...numerics import scattered
from ...symbolic.algebra.calculus import solve_linear
from ...symbolic.algebra.error_bounds import magnitudes
from ...symbolic.algebra.terms import Term, subterms
from ..dynamics.base import TypedBase
from ..dynamics.equations import Equations
from ..dynamics.symmetry import symmetry
from .rounding import without_rounding

CONVERGED = 1e-14  # the relative error of a point of rest that a search has found


class Linear(NamedTuple):
    """The equations near a point of rest: M ẍ + G ẋ + K x = F. G includes drag only where that is stated."""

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


def without_drive(force: Term, t: Term) -> Term:
    """The force without those terms of its sums that change with time."""
    if not force.depends_on([t]):
        return force
    parts, operation = force.operands, force.operation
    timed = [part.depends_on([t]) for part in parts]
    if (
        operation in ("+", "-", "negative")
        or (operation == "*" and not all(timed))
        or (operation == "/" and not timed[1])
    ):
        return force.graph.apply(operation, *(without_drive(part, t) for part in parts))
    return force.graph.zero


def _drag_at_rest(equations: Equations, drag: Term) -> Term:
    """It is not zero on a moving belt or in a wind."""
    try:
        return equations.at_rest([drag])[0]
    except (ArithmeticError, ValueError):  # 0/0, from the direction of a velocity of zero
        return equations.graph.zero


class _Terms:
    """For one choice of the coordinates that are ignored and of the forces that are left out."""

    def __init__(self, equations: Equations, ignored: tuple[int, ...], driven: tuple[bool, ...]) -> None:
        self._equations, graph = equations, equations.graph
        self.kept = [i for i in range(len(driven)) if i not in ignored]
        self.held = [graph.variable("momentum") for _ in ignored]
        self.shortfalls = [held - equations.momenta[i] for held, i in zip(self.held, ignored, strict=True)]
        self._ignored = ignored
        self._drags = [without_drive(drag, equations.scope.t) for drag in equations.drags]
        self._steady_forces = [
            without_drive(force, equations.scope.t) if is_driven else force
            for force, is_driven in zip(equations.forces, driven, strict=True)
        ]
        self._applied = [self._steady_forces[i] - _drag_at_rest(equations, self._drags[i]) for i in self.kept]
        self.forces = [equations.dL_dq[i] + force for i, force in zip(self.kept, self._applied, strict=True)]
        self.forces_and_sizes = [*self.forces, *magnitudes(self.forces)]
        self.energy_and_size = [equations.hamiltonian, *magnitudes([equations.hamiltonian])]
        self.is_quadratic = not any(entry.depends_on(equations.scope.rates) for entry in equations.mass_entries)

    @cached_property
    def corrections(self) -> list[Term]:
        """Newton's, to the cyclic rates; then the shortfalls of their momenta."""
        mass = self._equations.mass
        return [
            *solve_linear([[mass[i][j] for j in self._ignored] for i in self._ignored], self.shortfalls),
            *self.shortfalls,
        ]

    @cached_property
    def lightness(self) -> list[Term]:
        """The inverse of the first kept coordinate's inertia."""
        graph, mass = self._equations.graph, self._equations.mass
        return [solve_linear(mass, [graph.number(i == self.kept[0]) for i in range(len(mass))])[self.kept[0]]]

    @cached_property
    def second(self) -> list[Term]:
        """The derivatives of each kept force and then of each momentum, by the kept coordinates and by every rate."""
        equations = self._equations
        ways = [*(equations.by_coordinate[i] for i in self.kept), *equations.by_rate]
        of_momenta = [
            [way(p) for way in ways[: len(self.kept)]] + equations.mass[i] for i, p in enumerate(equations.momenta)
        ]
        of_forces = [
            [ways[max(k, j)](equations.dL_dq[self.kept[min(k, j)]]) for j in range(len(self.kept))]
            + [row[k] for row in of_momenta]
            for k in range(len(self.kept))
        ]
        for row, force in zip(of_forces, self._applied, strict=True):
            row[:] = [entry + way(force) for entry, way in zip(row, ways, strict=True)]
        return [entry for row in (*of_forces, *of_momenta) for entry in row]

    @cached_property
    def switches(self) -> dict[Term, list[Term]]:
        """Each sign in the forces or their derivatives, with its argument's gradient in the kept coordinates."""
        signs = (term for term in subterms([*self.forces, *self.second]) if term.operation == "sign")
        return {sign: [self._equations.by_coordinate[i](sign.operands[0]) for i in self.kept] for sign in signs}

    @cached_property
    def losses(self) -> list[Term]:
        """What `second` lacks. For each coordinate: that force, and its derivatives in the order of `second`."""
        equations = self._equations
        ways = [*(equations.by_coordinate[i] for i in self.kept), *equations.by_rate]
        forces = [
            _drag_at_rest(equations, drag) - drag if i in self.kept else force - drag
            for i, (force, drag) in enumerate(zip(self._steady_forces, self._drags, strict=True))
        ]
        return [entry for force in forces for entry in (force, *(way(force) for way in ways))]


_terms = lru_cache(maxsize=8)(_Terms)


class Reduced:
    """`x` and `v` are the kept coordinates and their rates: one row each, of floats or arrays. L must be steady."""

    def __init__(self, system: TypedBase, momenta: Array | None = None) -> None:
        """The momenta, one for each coordinate, are the start's unless they are given."""
        found, self.system = symmetry(system), system
        self.ignored = np.flatnonzero(found.ignorable).tolist()
        self._terms = _terms(system.equations, tuple(self.ignored), tuple(found.driven))
        self.kept, self.is_quadratic = self._terms.kept, self._terms.is_quadratic
        held = system.at_start(system.equations.momenta) if momenta is None else momenta
        self._held = dict(zip(self._terms.held, held[self.ignored].tolist(), strict=True))

    def point(self, x: Array, v: Array | float = 0.0) -> tuple[Array, Array]:
        """All the coordinates and all the rates."""
        q, rates = np.zeros((2, len(self.system.equations.names), *x.shape[1:]))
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

    def force_size(self, x: Array) -> Array:
        """How large the force at rest would be if nothing in it cancelled."""
        return self.system.at(self._terms.forces_and_sizes, 0.0, *self.point(x))[len(self.kept) :]

    @np.errstate(all="ignore")
    def inertia(self, x: Array, v: Array | float = 0.0) -> Array:
        return 1 / self.system.at(self._terms.lightness, 0.0, *self.point(x, v))[0]

    def is_balanced(self, x: Array) -> bool:
        """Whether the force at rest is zero, as far as rounding lets that be known."""
        return not without_rounding(self.system, self._terms.forces, self.point(x), CONVERGED).any()

    def linear(self, x: Array) -> Linear | None:
        """None if the equations have no value there."""
        return self._linear(self.system.at(self._terms.second, 0.0, *self.point(x)))

    def _exact_table(self, x: Array, signs: dict[Term, float]) -> Array:
        return without_rounding(self.system, self._terms.second, self.point(x), CONVERGED, signs)

    def _sides(self, x: Array) -> list[dict[Term, float]]:
        """If x is on any switch, the signs that those switches have just to either side of it."""
        switches, point = self._terms.switches, self.point(x)
        if not switches:
            return [{}]
        arguments = without_rounding(self.system, [sign.operands[0] for sign in switches], point, CONVERGED)
        gradients = self.system.at([term for gradient in switches.values() for term in gradient], 0.0, *point)
        slopes = np.sign(gradients.reshape(len(switches), -1) @ (0.5 + scattered(len(x))))
        signs = {sign: float(slope) for sign, at, slope in zip(switches, arguments, slopes, strict=True) if at == 0}
        return [signs, {sign: -slope for sign, slope in signs.items()}] if signs else [{}]

    def linear_at_rest(self, x: Array) -> list[Linear]:
        """The equations about an equilibrium, free of rounding.

        At a kink there is one set for each side. There is none if they have no value, or if the force itself jumps.
        """
        sides = self._sides(x)
        forces = (without_rounding(self.system, self._terms.forces, self.point(x), CONVERGED, side) for side in sides)
        if len(sides) > 1 and np.ptp(list(forces), axis=0).any():
            return []
        tables = [self._exact_table(x, side) for side in sides]
        is_smooth = np.allclose(tables[0], tables[-1], rtol=1e-9, atol=0)
        found = [self._linear(table) for table in tables[: 1 if is_smooth else 2]]
        return [linear for linear in found if linear] if all(found) else []

    def linear_with_drag(self, x: Array) -> tuple[list[int], Linear] | None:
        """The coordinates that have inertia here, and the whole equations for their rates. None if nothing drags.

        The stiffness has a column only for each kept coordinate.
        """
        system, kept, count = self.system, self.kept, len(self.kept)
        q, rates = self.point(x)
        if symmetry(system).hamiltonian_conserved:
            return None
        losses = system.at(self._terms.losses, 0.0, q, rates)
        if not np.isfinite(losses).all():  # 0/0, from the direction of a velocity of zero
            losses = system.at(self._terms.losses, 0.0, q, np.where(rates, rates, 1e-90))
        losses = np.nan_to_num(losses).reshape(len(q), -1)
        table = self._exact_table(x, self._sides(x)[0]).reshape(count + len(q), -1)
        # While drag drains a cyclic momentum there is no steady motion to disturb, so that momentum is held.
        forces = np.where([[i in self.ignored and losses[i, 0] != 0] for i in range(len(q))], 0.0, losses[:, 1:])
        forces[kept] += table[:count]
        mass, damping = table[count:, count:], -forces[:, count:]
        damping[:, kept] += table[count:, :count]
        moving = [i for i in range(len(q)) if i in kept or mass[i, i]]
        block = np.ix_(moving, moving)
        return moving, Linear(mass[block], damping[block], -forces[moving, :count])

    def _linear(self, entries: Array) -> Linear | None:
        count = len(self.kept)
        table = entries.reshape(count + len(self.system.equations.names), -1)
        if not np.isfinite(table).all():
            return None
        own, cyclic = [*range(count), *(count + i for i in self.kept)], [count + i for i in self.ignored]
        reduced = table[np.ix_(own, own)]
        if cyclic:
            block = table[np.ix_(cyclic, cyclic)]
            sizes = np.sqrt(abs(block.diagonal())) + 1e-100
            inverse = np.linalg.pinv(block / sizes / sizes[:, None]) / sizes / sizes[:, None]
            correction = table[np.ix_(own, cyclic)] @ inverse @ table[np.ix_(cyclic, own)]
            reduced = np.where(abs(reduced - correction) > CONVERGED * abs(reduced), reduced - correction, 0.0)
        turning = reduced[count:, :count] - reduced[:count, count:]
        return Linear(reduced[count:, count:], (turning - turning.T) / 2, -reduced[:count, :count])
