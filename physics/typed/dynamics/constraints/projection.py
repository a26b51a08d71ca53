"""Keeps a motion on its constraints, and stops it before a dead point.

The equations hold only the constraints' second derivatives, so errors would add up. After each step the state is
therefore projected back, by the change of least kinetic energy. That is a change of about the solver's tolerance.

At a dead point the constraints stop being independent, and the mechanism locks or could go on in several ways. The
clearance says how far off that is: it is about the least singular value of the scaled A. No step may close more than
half of it, so none can leap over a dead point.
"""

import math
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from ....model import Array
from ....model.names import listed
from ....symbolic.algebra.error_bounds import magnitudes
from ....symbolic.algebra.matrices import Factorisation, Sparse, products
from ....symbolic.algebra.terms import Term
from ....translation import tr
from ...equations.numerical import stacked
from ...equations.programs import Program, Programs
from ..base import PhasePoint, TypedBase
from .geometry import dependent_constraints

LEAST_CLEARANCE = 3e-4  # nearer than this, rounding alone would spoil the ninth digit of the rates
NEAR = 0.02  # a motion that fails with less clearance than this has failed for that reason
FADING = 0.02  # a clearance that takes over this share of the time so far to halve is not heading for a dead point
CONTRADICTION = 1e-6  # the share of their size by which redundant constraints may disagree


class _ProjectionTerms:
    def __init__(self, programs: Programs) -> None:
        self._programs, self._equations = programs, programs.equations
        self.is_constant = not any(entry.depends_on(programs.equations.inputs) for entry in self._matrix.entries)

    @property
    def _matrix(self) -> Sparse:
        return self._equations.sparse_constraint_matrix

    @cached_property
    def projection(self) -> Program:
        """From t and the state to the projected state. A displacement moves each position as those rates would."""
        equations, scope = self._equations, self._equations.scope
        changes = dict(zip(scope.rates, equations.rate_changes, strict=True))
        for part in (*scope.coordinates, *scope.auxiliary):
            changes[part] = equations.graph.dot([d(scope.d_dt(part)) for d in equations.d_du], equations.displacements)
        outputs = [*(part + changes[part] for part in equations.phase_variables), *equations.running_totals]
        return Program(self._programs, outputs, equations.running_totals, is_short=True)

    @cached_property
    def clearance(self) -> Program:
        """The square of the clearance and its rate, from the pivots of A Aᵀ. The constraints must be independent."""
        equations = self._equations
        rows = [
            [
                entry * (row_scale * scale) if entry.number != 0 else entry
                for entry, scale in zip(row, equations.column_scales, strict=True)
            ]
            for row, row_scale in zip(equations.constraint_matrix, equations.row_scales, strict=True)
        ]
        square = 1 / equations.graph.total(Factorisation(products(rows, rows)).inverse_pivots)
        return Program(self._programs, [square, equations.d_dt_without_accelerations(square)], equations.running_totals)

    @cached_property
    def matrix_rate(self) -> Sparse:
        return self._matrix._replace(
            entries=list(map(self._equations.d_dt_without_accelerations, self._matrix.entries))
        )

    @cached_property
    def residuals(self) -> list[Term]:
        """Each constraint on the velocities, followed by the magnitude of each."""
        terms = [constraint.on_velocities for constraint in self._equations.constraints]
        return [*terms, *magnitudes(terms)]


_terms_of = lru_cache(maxsize=8)(_ProjectionTerms)


class Projector:
    """Serves one system, or an object that stands for its copies. Each method takes one state, or an array of them."""

    def __init__(self, system: TypedBase) -> None:
        self._system, self._terms = system, _terms_of(system.programs)
        self._is_redundant = system.geometry.is_redundant
        self._projection = system.bind(self._terms.projection)
        self._clearance = None if self._is_redundant or self._terms.is_constant else system.bind(self._terms.clearance)

    def _singular_values(self, t: Any, point: PhasePoint) -> tuple[Array, Array, Array]:
        matrix = self._system.evaluate_matrix(self._system.equations.sparse_constraint_matrix, t, point)
        return np.linalg.svd(np.nan_to_num(self._system.geometry.scaled(matrix), posinf=0, neginf=0))

    def _disagree(self, t: Any, point: PhasePoint) -> Any:
        """Whether constraints that were redundant at the start now ask for different things."""
        geometry, (left, values, _) = self._system.geometry, self._singular_values(t, point)
        misses, sizes = (
            part.T * geometry.row_scales
            for part in np.split(self._system.evaluate(self._terms.residuals, t, *point), 2)
        )
        unmet = abs(misses[..., None, :] @ left[..., geometry.rank :]).max(axis=(-2, -1))
        return (unmet > CONTRADICTION * sizes.max(axis=-1)) | (values[..., geometry.rank :] > LEAST_CLEARANCE).any(
            axis=-1
        )

    def clearance(self, t: Any, state: Array) -> tuple[Any, Any]:
        """The square of the clearance, and the rate at which that changes (1/s)."""
        if self._clearance and state.ndim == 1:
            try:
                square, rate = self._clearance.on_floats(float(t), *state.tolist())
            except (ValueError, ArithmeticError):
                return 0.0, 0.0
            return square, rate
        if self._clearance:
            square, rate = stacked(self._clearance.on_arrays(t, *state), state.shape[1:])
            return square, rate
        if self._terms.is_constant:
            return 1.0, 0.0
        system, point = self._system, self._system.point_of(state)
        (left, values, right), last = self._singular_values(t, point), system.geometry.rank - 1
        change = system.geometry.scaled(system.evaluate_matrix(self._terms.matrix_rate, t, point))
        rate = np.einsum("...i,...ij,...j", left[..., last], change, right[..., last, :])
        return values[..., last] ** 2, 2 * values[..., last] * rate

    def longest_step(self, t: Any, state: Array) -> Any:
        """The time (s) in which half of the clearance would be gone."""
        square, rate = self.clearance(t, state)
        if state.ndim == 1:
            return -square / rate if rate < 0 else math.inf
        with np.errstate(all="ignore"):
            return np.where(rate < 0, -square / np.asarray(rate), np.inf)

    def projected(self, t: Any, state: Array) -> tuple[Array, Any]:
        """The state on the constraints, and whether the motion must stop there."""
        must_stop = self.clearance(t, state)[0] < LEAST_CLEARANCE**2
        if self._is_redundant:
            must_stop = must_stop | self._disagree(t, self._system.point_of(state))
        if state.ndim > 1:
            projected = stacked(self._projection.on_arrays(t, *state), state.shape[1:])
            return np.where(must_stop, state, projected), must_stop | np.zeros(state.shape[1:], dtype=bool)
        try:
            return (
                (state, True) if must_stop else (np.array(self._projection.on_floats(float(t), *state.tolist())), False)
            )
        except (ValueError, ArithmeticError):
            return state, True

    @np.errstate(all="ignore")
    def why_stopped(self, t: float, state: Array) -> str:
        """The cause and its fix, if the constraints are what has stopped a motion here; or else ""."""
        system, point = self._system, self._system.point_of(state)
        if self.clearance(t, state)[0] < NEAR**2:
            weakest = dependent_constraints(system, t, point, system.geometry.rank - 1)
            names = listed(weakest[:6])
            if len(weakest) == 1 and FADING * t < self.longest_step(t, state) < math.inf:
                return tr(
                    "the gradient of the constraint {names} has faded to a tiny share of its size at the start; "
                    "divide the constraint by the factor that shrinks, or write it as a distance",
                    names=names,
                )
            return tr(
                "the mechanism comes to a dead point of {names}, where it locks or could go on in more than one way; "
                "change its lengths or its start",
                names=names,
            )
        if self._is_redundant and self._disagree(t, point):
            names = listed(dependent_constraints(system, t, point, system.geometry.rank)[:6])
            return tr(
                "the constraints {names} agreed at the start, but now contradict each other; check them", names=names
            )
        return ""
