"""Finds the steady motions of a system that has constraints or free bodies, and linearises it about them.

In a steady motion every coordinate that the equations depend on is at rest. Any other may drift, as a rolling coin's
place does. An ignorable coordinate keeps its momentum, which is one more constraint on the rates.

Near such a motion some coordinates ξ are independent, and the others follow: δq = N ξ and δu = N ξ̇ + S ξ. With the
whole force F = f + Aᵀ λ, the equations along the allowed directions are M ξ̈ + G ξ̇ + K ξ = 0, where

    M = Nᵀ M N,    G = Nᵀ (M S − ∂F/∂u N),    K = −Nᵀ (∂F/∂q N + ∂F/∂u S).

The term in λ is what makes a pendulum in x and z stiff. The rolling of a wheel is never put into L.
"""

from typing import Any, NamedTuple

import numpy as np

from ...model import Array
from ..dynamics.base import PhasePoint, TypedBase
from .constraint_surface import ConstraintSurface
from .routhian import LinearEquations

ROUNDING = 1e-12  # an entry of M, G or K that is below this share of its terms' sizes is zero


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
        self.system, self.sizes = system, system.typical_sizes
        self._surface = surface = ConstraintSurface(system)
        self._terms, self._scales, self.ignored = surface.terms, surface.scales, surface.ignored
        self.is_absent, self.is_in_a_sine = surface.is_absent, surface.terms.is_in_a_sine

    def _steady_point(self, q: Array, dependent: list[int]) -> PhasePoint | None:
        """The absent coordinates drift as at the start, unless that would move another. It is None if one must move."""
        drifts = np.delete(self.system.start_point.rates * self.is_absent, dependent)
        for independent_rates in (drifts, 0 * drifts):
            point = self._surface.with_rates(q, dependent, independent_rates)
            speeds = abs(point.rates) / self._scales
            if np.isfinite(speeds).all() and not (speeds[~self.is_absent] > 1e-9 * speeds.max()).any():
                return point._replace(rates=np.where(speeds > 1e-14 * speeds.max(), point.rates, 0.0))
        return None

    def _projected(self, basis: Array, matrix: Array, right: Array, sizes: Array | None = None) -> Array:
        """Nᵀ · matrix · right, with zero for what is only rounding."""
        result = basis.T @ matrix @ right
        bound = abs(basis.T) @ (abs(matrix) if sizes is None else sizes) @ abs(right)
        return np.where(abs(result) > ROUNDING * bound, result, 0.0)

    def chart(self, q: Array) -> Chart | None:
        """The equations about the steady motion at these coordinates, or None if there can be none."""
        system, terms, dependent = self.system, self._terms, self._surface.dependent(q)
        point = None if dependent is None else self._steady_point(q, dependent)
        if dependent is None or point is None:
            return None
        basis, correction = self._surface.solver(point, dependent)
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
        independent = [i for i in range(len(self._scales)) if i not in dependent]
        with_drag = linear(by_inertia + by_applied - by_drag) if by_drag.any() or by_applied.any() else without_drag
        return Chart(point, independent, basis, force, without_drag, with_drag, is_second_order)

    def _dependent_in(self, chart: Chart) -> list[int]:
        return sorted(set(range(len(self._scales))).difference(chart.independent))

    def moved(self, chart: Chart, displacement: Array) -> Array | None:
        """The coordinates after a move of the independent ones along the constraints, or None if it leaves them."""
        return self._surface.moved(chart.point, self._dependent_in(chart), chart.basis, displacement)

    def point_near(self, chart: Chart, displacement: Array, velocity: Array) -> PhasePoint:
        """The state at which the independent coordinates and rates differ so much from those of a steady motion."""
        q = self.moved(chart, displacement) if displacement.any() else chart.point.coordinates
        if q is None:
            return chart.point._replace(coordinates=np.nan * chart.point.coordinates)
        return self._surface.with_rates(q, self._dependent_in(chart), chart.point.rates[chart.independent] + velocity)
