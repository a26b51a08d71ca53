"""Chooses independent coordinates on a system's constraints, and makes the others follow them.

An ignorable coordinate keeps its momentum, which counts as one more constraint on the rates.
"""

import math
from functools import cached_property

import numpy as np

from ...model import Array
from ...model.parameters import Auto
from ..dynamics.base import PhasePoint, TypedBase
from ..dynamics.constraints.meeting import Meeting
from ..dynamics.random_points import vanish
from ..dynamics.symmetry import symmetry
from .constrained_terms import constrained_terms

SUBSTEP = 0.01  # of a coordinate's size: the longest step along a constraint on the rates
MAX_SUBSTEPS = 40


class ConstraintSurface:
    def __init__(self, system: TypedBase) -> None:
        self.system, equations = system, system.equations
        self.ignored = np.flatnonzero(symmetry(system).ignorable).tolist()
        self.terms = terms = constrained_terms(equations, tuple(self.ignored))
        self.scales = system.geometry.column_scales if equations.constraints else system.rate_weights  # of the rates
        slopes = list({slope: None for row in terms.dependencies for slope in row})
        is_zero = dict(zip(slopes, vanish(system, slopes), strict=True))
        # A coordinate is absent if nothing depends on it. One that a holonomic constraint holds cannot drift.
        self.is_absent = np.array([all(is_zero[slope] for slope in row) for row in terms.dependencies])
        self._count = len(equations.coordinate_names)
        held_momenta = system.evaluate_at_start(equations.momenta)[self.ignored]
        self._held = np.append(np.zeros(len(equations.constraints)), held_momenta)
        self._rank = (system.geometry.rank if equations.constraints else 0) + len(self.ignored)
        is_holonomic = any(one.is_holonomic for one in equations.constraints)
        self._meeting = Meeting(system, on_rates=False) if is_holonomic else None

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

    def dependent(self, q: Array) -> list[int] | None:
        """The coordinates that the constraints fix best here, by Gram–Schmidt with pivoting; or None if none can be."""
        rest, chosen = self._rows(self.system.start_point._replace(coordinates=q))[0], []
        if not np.isfinite(rest).all():
            return None
        for _ in range(self._rank):
            lengths = np.linalg.norm(rest, axis=0)
            chosen.append(int((lengths * (lengths > 1e-7) * self._preferences).argmax()))
            direction = rest[:, chosen[-1]] / lengths[chosen[-1]]
            rest = rest - np.outer(direction, direction @ rest)
        return chosen

    def _rows(self, point: PhasePoint) -> tuple[Array, Array]:
        """The constraints' rows, with their columns and then themselves scaled; and the factor for each row."""
        rows = self.system.evaluate_matrix(self.terms.rows, 0.0, point) * self.scales
        factors = 1 / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-300)
        return rows * factors, factors

    def solver(self, point: PhasePoint, dependent: list[int]) -> tuple[Array, Array]:
        """N, and the matrix that turns a miss of the constraints into a change of the dependent rates."""
        rows, factors = self._rows(point)
        inverse = np.zeros(rows.T.shape)
        inverse[dependent] = np.linalg.pinv(rows[:, dependent], 1e-12) if dependent else 0
        basis = np.delete(np.eye(len(self.scales)) - inverse @ rows, dependent, axis=1)
        basis[abs(basis) < 1e-14] = 0
        scales = self.scales[:, None]
        return basis * scales / np.delete(self.scales, dependent), -scales * inverse * factors.T

    def with_rates(self, q: Array, dependent: list[int], independent_rates: Array) -> PhasePoint:
        """The point at which the dependent rates suit the others."""
        rates = np.zeros(len(self.scales))
        rates[np.delete(np.arange(len(rates)), dependent)] = independent_rates
        point = self.system.start_point._replace(coordinates=q, rates=rates)
        for _ in range(30):  # once is enough, unless a held momentum is not linear in its rate
            misses = self.system.evaluate(self.terms.on_rates, 0.0, *point) - self._held
            if not misses.any():
                break
            change = self.solver(point, dependent)[1] @ misses
            point = point._replace(rates=point.rates + change)
            if not self.ignored or not (abs(change) > 1e-12 * abs(point.rates)).any():
                break
        return point

    def moved(self, point: PhasePoint, dependent: list[int], basis: Array, displacement: Array) -> Array | None:
        """The coordinates after a move of the independent ones, or None if it leaves the constraints."""
        is_kept = np.array([i not in self.ignored for i in range(self._count)], dtype=bool)

        def slope(q: Array) -> Array:
            basis_there, _ = self.solver(point._replace(coordinates=q), dependent)
            return (basis_there @ displacement)[: self._count] * is_kept

        q, change = point.coordinates, (basis @ displacement)[: self._count] * is_kept
        bend = abs(change / self.system.typical_sizes)[self.terms.bends].max(initial=0)
        count = math.ceil(min(bend / SUBSTEP, MAX_SUBSTEPS))
        # Only a path can follow a constraint on the rates. This is the classical Runge–Kutta rule.
        for _ in range(count):
            first = slope(q) / count
            second = slope(q + first / 2) / count
            third = slope(q + second / 2) / count
            q = q + (first + 2 * second + 2 * third + slope(q + third) / count) / 6
        q = q if count else q + change
        if not self._meeting:
            return q
        phase = np.concatenate(point._replace(coordinates=q))[:, None]
        freedom = np.zeros(len(phase))
        freedom[[i for i in dependent if i < self._count]] = 1
        phase, (is_met,) = self._meeting.met(phase, freedom)
        return phase[: self._count, 0] if is_met else None
