"""Routh's reduction: removes the ignorable coordinates by holding their momenta constant.

The coordinates split into the kept ones x and the ignorable ones c. The rates ċ follow from ∂L/∂ċ = p, and x moves as
if its Lagrangian were the Routhian

    R(x, ẋ) = L − Σ p ċ.

At ẋ = 0 the Hamiltonian is the effective potential, and the force on x is ∂L/∂x + Q. Near an equilibrium,

    M ẍ + G ẋ + K x = 0,    with  M = ∂²R/∂ẋ²,  G = ∂²R/∂ẋ∂x − ∂²R/∂x∂ẋ,  K = −∂²R/∂x² − ∂Q/∂x.

R itself is never formed. Its Hessian is that of L, with the rows and columns of ċ eliminated: a Schur complement.
L must not depend on the time, and any drive is left out of Q. With a Hamiltonian it is the other way about:
the ignorable momenta are simply held, and the kept ones follow from ∂H/∂p = ẋ.
"""

from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from ...model import Array
from ...numerics import seeded_random
from ...symbolic.algebra.calculus import Derivative, without_summands_in
from ...symbolic.algebra.error_bounds import magnitudes
from ...symbolic.algebra.matrices import solve_linear
from ...symbolic.algebra.terms import Term, subterms
from ..dynamics.base import PhasePoint, TypedBase
from ..dynamics.symmetry import symmetry
from ..equations import Equations
from .rounding import without_rounding

CONVERGED = 1e-14  # the relative error of an equilibrium that a search has found

Signs = dict[Term, float]  # the value at which each of some `sign` terms is held


class LinearEquations(NamedTuple):
    """The matrices of M ẍ + G ẋ + K x = 0."""

    mass: Array
    gyroscopic: Array  # it includes drag only in the result of `linearised_with_drag`
    stiffness: Array


@np.errstate(all="ignore")
def newton(correction: Callable[[Array], Array], start: Array) -> Array:
    """Newton's method, given the function that computes its step. Each column of `start` is a problem of its own.

    A problem that leaves its domain, where the correction is NaN, goes halfway back to its last good value.
    """
    last_good, x = np.zeros_like(start), start
    for _ in range(80):
        step, before = correction(x), x
        is_inside = np.isfinite(step).all(axis=0)
        x = np.where(is_inside, before + step, (last_good + before) / 2)
        last_good = np.where(is_inside, before, last_good)
        if not (abs(x - before) > 1e-11 * abs(x)).any():
            break
    return x


class _ReductionTerms:
    """The terms that a reduction needs, for one choice of ignored and driven coordinates. Systems share them."""

    def __init__(self, equations: Equations, ignored: tuple[int, ...], driven: tuple[bool, ...]) -> None:
        self._equations, self._ignored, t = equations, ignored, equations.scope.t
        self.kept = [i for i in range(len(driven)) if i not in ignored]
        # The rates that have to be solved for, each so that a momentum or a velocity has the value of a target.
        self.has_momenta = equations.definition.has_momenta
        self.solved = self.kept if self.has_momenta else list(ignored)
        self.targets = [equations.graph.variable("target") for _ in self.solved]
        aims = equations.velocities if self.has_momenta else equations.momenta
        self._errors = [target - aims[i] for target, i in zip(self.targets, self.solved, strict=True)]

        self._drags = [without_summands_in(drag, [t]) for drag in equations.dD_dq_dot]
        self._drags_at_rest = [without_summands_in(drag, [t]) for drag in equations.drags_at_rest]
        self._steady_forces = [
            without_summands_in(force, [t]) if is_driven else force
            for force, is_driven in zip(equations.generalised_forces, driven, strict=True)
        ]
        self._applied = [self._steady_forces[i] - self._drags_at_rest[i] for i in self.kept]
        self.forces = [equations.dL_dq[i] + force for i, force in zip(self.kept, self._applied, strict=True)]
        self.forces_and_magnitudes = [*self.forces, *magnitudes(self.forces)]
        self.hamiltonian_and_magnitude = [equations.hamiltonian, *magnitudes([equations.hamiltonian])]
        # L is quadratic in the rates unless it is relativistic, or the like.
        self.is_quadratic = not any(
            entry.depends_on(equations.scope.rates) for entry in equations.sparse_metric.entries
        )

    @cached_property
    def rate_steps_and_errors(self) -> list[Term]:
        """Newton's step for each of the `solved` rates, and then how far each target is missed."""
        block = [[self._equations.metric[i][j] for j in self.solved] for i in self.solved]
        return [*solve_linear(block, self._errors), *self._errors]

    @cached_property
    def inverse_inertia(self) -> Term:
        """The diagonal entry of M⁻¹ for the first kept coordinate."""
        graph, mass_matrix, first = self._equations.graph, self._equations.metric, self.kept[0]
        if self.has_momenta:
            return mass_matrix[first][first]
        unit_vector = [graph.number(i == first) for i in range(len(mass_matrix))]
        return solve_linear(mass_matrix, unit_vector)[first]

    @property
    def _d_dx(self) -> list[Derivative]:
        return [self._equations.lagrangian_derivatives[0][i] for i in self.kept]

    @cached_property
    def hessian(self) -> list[Term]:
        """The Hessian of L, row by row, with the derivatives of the applied forces added to the rows of x.

        Its rows and its columns run first over the kept coordinates, and then over all the rates.
        """
        equations, d_dx, count = self._equations, self._d_dx, len(self.kept)
        momentum_rows = [[d(p) for d in d_dx] + equations.mass_matrix[i] for i, p in enumerate(equations.momenta)]
        # Each mixed derivative is taken in one order only, so that symmetric entries are the same term.
        force_rows = [
            [d_dx[max(k, j)](equations.dL_dq[self.kept[min(k, j)]]) for j in range(count)]
            + [row[k] for row in momentum_rows]
            for k in range(count)
        ]
        force_rows = [
            [entry + d(force) for entry, d in zip(row, [*d_dx, *equations.lagrangian_derivatives[1]], strict=True)]
            for row, force in zip(force_rows, self._applied, strict=True)
        ]
        return [entry for row in (*force_rows, *momentum_rows) for entry in row]

    @cached_property
    def switch_gradients(self) -> dict[Term, list[Term]]:
        """For each `sign` in the forces or the Hessian, the gradient of its argument by the kept coordinates."""
        signs = [term for term in subterms([*self.forces, *self.hessian]) if term.operation == "sign"]
        return {sign: [d(sign.operands[0]) for d in self._d_dx] for sign in signs}

    @cached_property
    def omitted_forces(self) -> list[Term]:
        """A row for each coordinate: the force that the `hessian` leaves out, and its derivatives in the same order.

        On a kept coordinate that is the drag. On an ignored one it is both the drag and the applied force.
        """
        equations = self._equations
        forces = [
            self._drags_at_rest[i] - drag if i in self.kept else force - drag
            for i, (force, drag) in enumerate(zip(self._steady_forces, self._drags, strict=True))
        ]
        operators = [*self._d_dx, *equations.lagrangian_derivatives[1]]
        return [entry for force in forces for entry in (force, *(d(force) for d in operators))]


_reduction_terms = lru_cache(maxsize=8)(_ReductionTerms)


class ReducedSystem:
    """A system with its ignorable coordinates removed.

    In its methods `x` and `v` are the kept coordinates and their rates. Each has a row for every kept coordinate, and
    may have further axes for many points. `momenta` has one for every coordinate, and by default is the start's.
    """

    def __init__(self, system: TypedBase, momenta: Array | None = None) -> None:
        self.system = system
        self.ignored = np.flatnonzero(symmetry(system).ignorable).tolist()  # indices among all the coordinates
        self._terms = _reduction_terms(system.equations, tuple(self.ignored), tuple(symmetry(system).driven))
        self.kept, self.is_quadratic = self._terms.kept, self._terms.is_quadratic
        if momenta is None:
            momenta = system.evaluate_at_start(system.equations.momenta)
        self._held_momenta = momenta[self.ignored]

    def phase_point(self, x: Array, v: Array | float = 0.0) -> PhasePoint:
        """All the coordinates and rates. An ignored coordinate is at its start, and its momentum gives its rate."""
        q, rates = np.zeros((2, len(self.system.equations.coordinate_names), *x.shape[1:]))
        start, terms = self.system.start_point, self._terms
        q.T[:] = start.coordinates
        q[self.kept], rates[self.kept] = x, v
        auxiliary = np.empty((len(start.auxiliary), *x.shape[1:]))
        auxiliary.T[:] = start.auxiliary
        point = PhasePoint(q, rates, auxiliary)
        targets: Any = self._held_momenta.tolist()
        if terms.has_momenta:
            targets = rates[self.kept]
            rates.T[..., self.ignored] = self._held_momenta
        wanted = dict(zip(terms.targets, targets, strict=True))

        def correction(solved_rates: Array) -> Array:
            rates[terms.solved] = solved_rates
            steps, errors = np.split(self.system.evaluate(terms.rate_steps_and_errors, 0.0, *point, wanted), 2)
            return np.where(errors.any(axis=0), steps, 0)  # on the axis, a rate with no momentum is 0 and not 0/0

        if terms.solved:
            zeros = 0 * rates[terms.solved]
            # If L is quadratic, the momenta are linear in the rates and one step is exact.
            rates[terms.solved] = correction(zeros) if self.is_quadratic else newton(correction, zeros)
        return point

    def _evaluate(self, terms: list[Term], x: Array, v: Array | float = 0.0) -> Array:
        return self.system.evaluate(terms, 0.0, *self.phase_point(x, v))

    def _without_rounding(self, terms: list[Term], x: Array, signs: Mapping[Term, float] = {}) -> Array:
        return without_rounding(self.system, terms, self.phase_point(x), CONVERGED, signs)

    def energy_and_magnitude(self, x: Array, v: Array | float = 0.0) -> Array:
        """H, which at rest is the effective potential; and the size that it would have if nothing in it cancelled."""
        return self._evaluate(self._terms.hamiltonian_and_magnitude, x, v)

    def force(self, x: Array) -> Array:
        """The force at rest on each kept coordinate. One that is only rounding error is zero."""
        force, magnitude = np.split(self._evaluate(self._terms.forces_and_magnitudes, x), 2)
        return np.where(abs(force) < 4e-16 * magnitude, 0, force)

    def force_magnitude(self, x: Array) -> Array:
        """How large the force at rest would be if nothing in it cancelled."""
        _, magnitude = np.split(self._evaluate(self._terms.forces_and_magnitudes, x), 2)
        return magnitude

    @np.errstate(all="ignore")
    def inertia(self, x: Array, v: Array | float = 0.0) -> Array:
        """∂²R/∂ẋ², for a system that has only one kept coordinate."""
        return 1 / self._evaluate([self._terms.inverse_inertia], x, v)[0]

    def is_balanced(self, x: Array) -> bool:
        """Whether the force at rest is zero, as far as rounding lets that be known."""
        return not self._without_rounding(self._terms.forces, x).any()

    # Linearising

    def linearised(self, x: Array) -> LinearEquations | None:
        """The linear equations about rest at any point, or None if they have no value there."""
        return self._from_hessian(self._evaluate(self._terms.hessian, x))

    def _sides(self, x: Array) -> list[Signs]:
        """The signs of any switches that x lies on, just to either side of it. With none, there is one empty set."""
        switches = self._terms.switch_gradients
        if not switches:
            return [{}]
        arguments = self._without_rounding([sign.operands[0] for sign in switches], x)
        gradients = self._evaluate([term for gradient in switches.values() for term in gradient], x)
        direction = 0.5 + seeded_random(len(x))  # a random direction runs along none of the switches
        slopes = np.sign(gradients.reshape(len(switches), -1) @ direction)
        ahead = {
            sign: float(slope) for sign, value, slope in zip(switches, arguments, slopes, strict=True) if value == 0
        }
        behind = {sign: -value for sign, value in ahead.items()}
        return [ahead, behind] if ahead else [{}]

    def linearised_at_equilibrium(self, x: Array) -> list[LinearEquations]:
        """The linear equations about an equilibrium, free of rounding.

        At a kink there is one set for each side. There is none if they have no value, or if the force itself jumps.
        """
        sides = self._sides(x)
        if len(sides) > 1:
            forces = [self._without_rounding(self._terms.forces, x, signs) for signs in sides]
            if np.ptp(forces, axis=0).any():
                return []
        hessians = [self._without_rounding(self._terms.hessian, x, signs) for signs in sides]
        if np.allclose(hessians[0], hessians[-1], rtol=1e-9, atol=0):
            hessians = hessians[:1]
        equations = [self._from_hessian(hessian) for hessian in hessians]
        return [one for one in equations if one] if all(equations) else []

    def linearised_with_drag(self, x: Array) -> tuple[list[int], LinearEquations] | None:
        """The coordinates that have inertia at an equilibrium, and their linear equations; or None if H is conserved.

        Drag changes the ignored momenta, so here the ignored rates are variables too. Every matrix has a row for each
        of those coordinates, but the stiffness has columns only for the kept ones.
        """
        system, kept, count = self.system, self.kept, len(self.kept)
        q, rates, auxiliary = self.phase_point(x)
        if symmetry(system).hamiltonian_conserved:
            return None
        omitted = system.evaluate(self._terms.omitted_forces, 0.0, q, rates, auxiliary)
        if not np.isfinite(omitted).all():  # the direction of a velocity of zero is 0/0
            omitted = system.evaluate(self._terms.omitted_forces, 0.0, q, np.where(rates, rates, 1e-90), auxiliary)
        omitted = np.nan_to_num(omitted).reshape(len(q), -1)
        omitted_force, omitted_derivatives = omitted[:, 0], omitted[:, 1:]
        hessian = self._without_rounding(self._terms.hessian, x, self._sides(x)[0]).reshape(count + len(q), -1)
        of_x, of_rates = slice(count), slice(count, None)

        # While drag drains an ignored momentum there is no steady motion to disturb, so that momentum is held.
        is_drained = np.array([i in self.ignored and omitted_force[i] != 0 for i in range(len(q))])
        force_derivatives = np.where(is_drained[:, None], 0.0, omitted_derivatives)
        force_derivatives[kept] += hessian[of_x]
        mass, damping = hessian[of_rates, of_rates], -force_derivatives[:, of_rates]
        damping[:, kept] += hessian[of_rates, of_x]
        moving = [i for i in range(len(q)) if i in kept or mass[i, i]]
        block = np.ix_(moving, moving)
        return moving, LinearEquations(mass[block], damping[block], -force_derivatives[moving, of_x])

    def _from_hessian(self, entries: Array) -> LinearEquations | None:
        """M, G and K from the values of L's Hessian, by the Schur complement."""
        count = len(self.kept)
        hessian = entries.reshape(count + len(self.system.equations.coordinate_names), -1)
        if not np.isfinite(hessian).all():
            return None
        remaining = [*range(count), *(count + i for i in self.kept)]
        eliminated = [count + i for i in self.ignored]
        routhian = hessian[np.ix_(remaining, remaining)]
        if eliminated:
            block = hessian[np.ix_(eliminated, eliminated)]
            scale = np.sqrt(abs(block.diagonal())) + 1e-100  # the rates may have very different units
            inverse = np.linalg.pinv(block / scale / scale[:, None]) / scale / scale[:, None]
            correction = hessian[np.ix_(remaining, eliminated)] @ inverse @ hessian[np.ix_(eliminated, remaining)]
            routhian = np.where(abs(routhian - correction) > CONVERGED * abs(routhian), routhian - correction, 0.0)
        of_x, of_v = slice(count), slice(count, None)
        mixed = routhian[of_v, of_x] - routhian[of_x, of_v]
        return LinearEquations(routhian[of_v, of_v], (mixed - mixed.T) / 2, -routhian[of_x, of_x])
