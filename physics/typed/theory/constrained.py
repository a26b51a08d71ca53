"""Finds the steady motions of a system that has constraints or free bodies, and linearises it about them.

In a steady motion every coordinate that the equations depend on is at rest. Any other may drift, as a rolling coin's
place does. An ignorable coordinate keeps its momentum, which is one more constraint on the rates.

Near such a motion some coordinates ξ are independent, and the others follow: δq = N ξ and δu = N ξ̇ + S ξ. With the
whole force F = f + Aᵀ λ, the equations along the allowed directions are M ξ̈ + G ξ̇ + K ξ = 0, where

    M = Nᵀ M N,    G = Nᵀ (M S − ∂F/∂u N),    K = −Nᵀ (∂F/∂q N + ∂F/∂u S).

The term in λ is what makes a pendulum in x and z stiff. The rolling of a wheel is never put into L.
"""

import math
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from ...model import Array
from ...model.parameters import Auto
from ...symbolic.algebra.calculus import without_summands_in
from ...symbolic.algebra.error_bounds import magnitudes
from ...symbolic.algebra.matrices import jacobian, sparse
from ...symbolic.algebra.terms import angles_in
from ..dynamics.base import PhasePoint, TypedBase
from ..dynamics.constraints.meeting import Meeting
from ..dynamics.random_points import vanish
from ..dynamics.symmetry import symmetry
from ..equations import Equations
from .routhian import LinearEquations

ROUNDING = 1e-12  # an entry of M, G or K that is below this share of its terms' sizes is zero
SUBSTEP = 0.01  # of a coordinate's size: the longest step along a constraint on the rates


class _Terms:
    """The terms for one choice of ignorable coordinates. Any drive is left out."""

    def __init__(self, equations: Equations, ignored: tuple[int, ...]) -> None:
        scope, dot, count = equations.scope, equations.graph.dot, len(equations.d_du)
        self.multipliers = [equations.graph.variable("multiplier") for _ in equations.constraints]
        applied = [without_summands_in(force, [scope.t]) for force in equations.generalised_forces]
        drags = [without_summands_in(drag, [scope.t]) for drag in equations.dD_dq_dot]
        drags_at_rest = [without_summands_in(drag, [scope.t]) for drag in equations.drags_at_rest]
        inertial = [
            slope - equations.d_dt_without_accelerations(momentum)
            for slope, momentum in zip(equations.dL_dq, equations.momenta, strict=True)
        ]
        applied = [force - drag for force, drag in zip(applied, drags_at_rest, strict=True)]
        self.forces = [equations.graph.zero if i in ignored else inertial[i] + applied[i] for i in range(count)]
        self.forces_and_magnitudes = [*self.forces, *magnitudes(self.forces)]
        self.on_rates = [
            *(one.on_velocities for one in equations.constraints),
            *(equations.momenta[i] for i in ignored),
        ]
        self.rows = sparse(jacobian(self.on_rates, equations.d_du), count)
        self.row_slopes = sparse(jacobian(self.on_rates, equations.d_dq), count)
        whole = [
            force + dot(self.multipliers, [row[i] for row in equations.constraint_matrix])
            for i, force in enumerate(self.forces)
        ]
        self.force_slopes = sparse(jacobian(whole, equations.d_dq), count)
        self.slope_magnitudes = self.force_slopes._replace(entries=magnitudes(self.force_slopes.entries))
        self.by_rates = [sparse(jacobian(forces, equations.d_du), count) for forces in (inertial, applied, drags)]
        self.dependencies = [
            [d_dq(term) for term in (*inertial, *applied, *drags, *self.on_rates, equations.lagrangian)]
            for d_dq in equations.d_dq
        ]
        angles = angles_in(equations.dynamic_terms)
        self.is_in_a_sine = np.array(
            [any(angle.depends_on([q]) for angle in angles) for q in scope.coordinates], dtype=bool
        )


_terms_of = lru_cache(maxsize=8)(_Terms)


class Chart(NamedTuple):
    """The independent coordinates at a steady point, and the equations in them."""

    point: PhasePoint
    independent: list[int]  # among the rates
    basis: Array  # N
    force: Array  # along each independent coordinate; one that is only rounding is zero
    linear: LinearEquations  # without drag
    with_drag: LinearEquations
    is_second_order: bool  # whether the linear equations are complete


class ConstrainedSystem:
    """A system's steady motions."""

    def __init__(self, system: TypedBase) -> None:
        self.system, equations = system, system.equations
        self.ignored = np.flatnonzero(symmetry(system).ignorable).tolist()
        self._terms = terms = _terms_of(equations, tuple(self.ignored))
        self._count = len(equations.coordinate_names)
        slopes = list({slope: None for row in terms.dependencies for slope in row if slope.number != 0})
        is_zero = dict(zip(slopes, vanish(system, slopes), strict=True))
        # A coordinate is absent if nothing depends on it. One that a holonomic constraint holds cannot drift.
        self.is_absent = np.array([all(is_zero.get(slope, True) for slope in row) for row in terms.dependencies])
        self._held = np.append(
            np.zeros(len(equations.constraints)), system.evaluate_at_start(equations.momenta)[self.ignored]
        )
        self._rank = (system.geometry.rank if equations.constraints else 0) + len(self.ignored)
        self._scales = system.geometry.column_scales if equations.constraints else system.rate_weights
        self.sizes = np.maximum(system.typical_sizes, 0)
        self.is_in_a_sine = terms.is_in_a_sine
        self._meeting = (
            Meeting(system, on_rates=False) if any(one.is_holonomic for one in equations.constraints) else None
        )

    @cached_property
    def _preferences(self) -> Array:
        """How readily each coordinate is taken as dependent: an ignorable one first, and one that is given last."""
        values, names = self.system.values, self.system.equations
        is_guess = [isinstance(values[name], Auto) for name in names.coordinate_names]
        preferences = np.where(self.is_absent, 1e3, 1.0) * [
            3 if isinstance(values[name], Auto) else 1 for name in names.rate_names
        ]
        preferences[: self._count] *= np.where(is_guess, 2, 1) * np.linspace(1, 1.01, self._count)
        preferences[self.ignored] = 1e6
        return preferences

    def _dependent(self, rows: Array) -> list[int]:
        """The coordinates that the constraints fix best, by Gram–Schmidt with pivoting."""
        rest, chosen = rows.copy(), []
        for _ in range(self._rank):
            lengths = np.linalg.norm(rest, axis=0)
            chosen.append(int((lengths * (lengths > 1e-7) * self._preferences).argmax()))
            direction = rest[:, chosen[-1]] / lengths[chosen[-1]]
            rest = rest - np.outer(direction, direction @ rest)
        return chosen

    def _rows(self, point: PhasePoint) -> tuple[Array, Array]:
        """The constraints' rows, with their columns and then themselves scaled; and the factor for each row."""
        rows = self.system.evaluate_matrix(self._terms.rows, 0.0, point) * self._scales
        factors = 1 / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-300)
        return rows * factors, factors

    def _solver(self, point: PhasePoint, dependent: list[int]) -> tuple[Array, Array]:
        """N, and the matrix that turns a miss of the constraints into a change of the dependent rates."""
        rows, factors = self._rows(point)
        inverse = np.zeros(rows.T.shape)
        inverse[dependent] = np.linalg.pinv(rows[:, dependent], 1e-12) if dependent else 0
        basis = np.delete(np.eye(len(self._scales)) - inverse @ rows, dependent, axis=1)
        basis[abs(basis) < 1e-14] = 0
        scales = self._scales[:, None]
        return basis * scales / np.delete(self._scales, dependent), -scales * inverse * factors.T

    def _with_rates(self, q: Array, dependent: list[int], independent_rates: Array) -> PhasePoint:
        rates = np.zeros(len(self._scales))
        rates[np.delete(np.arange(len(rates)), dependent)] = independent_rates
        point = self.system.start_point._replace(coordinates=q, rates=rates)
        for _ in range(30):  # once is enough, unless a held momentum is not linear in its rate
            misses = self.system.evaluate(self._terms.on_rates, 0.0, *point) - self._held
            change = self._solver(point, dependent)[1] @ misses
            point = point._replace(rates=point.rates + change)
            if not self.ignored or not (abs(change) > 1e-12 * abs(point.rates)).any():
                break
        return point

    def _projected(self, basis: Array, matrix: Array, right: Array, sizes: Array | None = None) -> Array:
        """Nᵀ · matrix · right, with zero for what is only rounding."""
        result = basis.T @ matrix @ right
        bound = abs(basis.T) @ (abs(matrix) if sizes is None else sizes) @ abs(right)
        return np.where(abs(result) > ROUNDING * bound, result, 0.0)

    def chart(self, q: Array) -> Chart | None:
        """The equations about the steady motion at these coordinates, or None if there can be none."""
        system, terms, start = self.system, self._terms, self.system.start_point
        rows, _ = self._rows(start._replace(coordinates=q))
        if not np.isfinite(rows).all():
            return None
        dependent = self._dependent(rows)
        independent = [i for i in range(len(self._scales)) if i not in dependent]
        point = self._with_rates(q, dependent, (start.rates * self.is_absent)[independent])
        speeds = abs(point.rates) / self._scales
        if not np.isfinite(speeds).all() or (speeds[~self.is_absent] > 1e-9 * speeds.max()).any():
            # The drift of one coordinate would move another that matters, so there is none.
            point = self._with_rates(q, dependent, np.zeros(len(independent)))
            speeds = abs(point.rates) / self._scales
            if not np.isfinite(speeds).all() or (speeds[~self.is_absent] > 1e-9 * speeds.max()).any():
                return None
        point = point._replace(rates=np.where(speeds > 1e-14 * speeds.max(), point.rates, 0.0))

        basis, correction = self._solver(point, dependent)
        forces, sizes = np.split(system.evaluate(terms.forces_and_magnitudes, 0.0, *point), 2)
        multipliers = dict(zip(terms.multipliers, (correction.T @ forces).tolist(), strict=False))
        force = self._projected(basis, forces[:, None], np.ones((1, 1)), 3e-3 * sizes[:, None])[:, 0]

        def matrix(entries: Any) -> Array:
            return np.nan_to_num(system.evaluate_matrix(entries, 0.0, point, multipliers))

        following = correction @ matrix(terms.row_slopes) @ basis  # S
        mass, by_inertia, by_applied, by_drag = system.metric(0.0, point), *map(matrix, terms.by_rates)
        by_drag[self.ignored] = by_applied[self.ignored] = 0
        slopes, slope_sizes = matrix(terms.force_slopes), matrix(terms.slope_magnitudes)

        def linear(by_rates: Array) -> LinearEquations:
            both = np.vstack([basis, following])
            return LinearEquations(
                self._projected(basis, mass, basis),
                self._projected(basis, np.hstack([-by_rates, mass]), both),
                self._projected(basis, -np.hstack([slopes, by_rates]), both, np.hstack([slope_sizes, abs(by_rates)])),
            )

        without_drag = linear(by_inertia + (by_applied - by_applied.T) / 2)
        drift = abs(following) / self._scales[:, None]
        is_second_order = not (drift[~self.is_absent] > 1e-9 * drift.max(initial=0)).any()
        if not (np.isfinite(force).all() and np.isfinite(without_drag.mass).all()):
            return None
        return Chart(
            point, independent, basis, force, without_drag, linear(by_inertia + by_applied - by_drag), is_second_order
        )

    def moved(self, chart: Chart, displacement: Array) -> Array | None:
        """The coordinates after a move of the independent ones along the constraints, or None if it leaves them."""
        dependent = [i for i in range(len(self._scales)) if i not in chart.independent]
        is_kept = np.array([i not in self.ignored for i in range(self._count)], dtype=bool)

        def slope(q: Array) -> Array:
            basis, _ = self._solver(chart.point._replace(coordinates=q), dependent)
            return (basis @ displacement)[: self._count] * is_kept

        q, equations = chart.point.coordinates, self.system.equations
        change = slope(q)
        bends = any(
            entry.depends_on(equations.inputs)
            for one in equations.constraints
            if not one.is_holonomic
            for entry in one.row
        )
        count = min(math.ceil(abs(change / self.sizes).max(initial=0) / SUBSTEP), 100) if bends else 0
        for _ in range(
            count
        ):  # only a path can follow a constraint on the rates; this is the classical Runge–Kutta rule
            first = slope(q) / count
            second = slope(q + first / 2) / count
            third = slope(q + second / 2) / count
            q = q + (first + 2 * second + 2 * third + slope(q + third) / count) / 6
        q = q if count else q + change
        if not self._meeting:
            return q
        phase = np.concatenate(chart.point._replace(coordinates=q))[:, None]
        freedom = np.array([float(i in dependent and i < self._count) for i in range(len(phase))])
        phase, (is_met,) = self._meeting.met(phase, freedom)
        return phase[: self._count, 0] if is_met else None

    def point_near(self, chart: Chart, displacement: Array, velocity: Array) -> PhasePoint:
        """The state at which the independent coordinates and rates differ so much from those of a steady motion."""
        q = self.moved(chart, displacement) if displacement.any() else chart.point.coordinates
        if q is None:
            return chart.point._replace(coordinates=np.nan * chart.point.coordinates)
        dependent = [i for i in range(len(self._scales)) if i not in chart.independent]
        return self._with_rates(q, dependent, chart.point.rates[chart.independent] + velocity)
