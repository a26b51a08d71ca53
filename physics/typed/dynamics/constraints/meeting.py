"""Moves some parts of a state, by as little as possible, until it meets the constraints.

A `phase` here is a state without its running totals, with a column for each of several copies. The positions are put
right first, by the Gauss–Newton method, and then the rates.
"""

from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from ....model import Array
from ....solver.linear import EPSILON
from ....symbolic.algebra.calculus import partial_derivative
from ....symbolic.algebra.error_bounds import magnitudes
from ....symbolic.algebra.matrices import Sparse, jacobian, sparse
from ....symbolic.algebra.terms import Term
from ...equations import Equations
from ..base import TypedBase

MAX_ITERATIONS = 80  # at a double root, each one only halves the distance
LONGEST_TURN = 0.4  # rad in one iteration, so that a linkage stays on the branch of its guess
LONGEST_MOVE = 10.0  # times its size, for any other coordinate
MET = 1e-11  # of a residual's scale, if the iterations cannot bring it down to rounding


class Conditions:
    """Equations that a state must meet: some constraints, that no gap is negative, and the formulas for some starts."""

    def __init__(self, equations: Equations, on_rates: bool) -> None:
        self._equations, self.on_rates = equations, on_rates
        self.constraints = [one for one in equations.constraints if on_rates or one.is_holonomic]
        formulas = equations.start_formulas.items()
        formulas_here = {part: term for part, term in formulas if part.depends_on(equations.scope.rates) == on_rates}
        self.formula_names = [part.name for part in formulas_here]
        self.terms = [one.on_velocities if on_rates else one.miss for one in self.constraints]
        self.contacts = [one for one in equations.contacts.every if one.gap and not on_rates]
        self.terms += [] if on_rates else equations.contacts.gaps
        self.gap_rows = slice(len(self.constraints), len(self.terms))
        self.terms += [part - term for part, term in formulas_here.items()]

    @cached_property
    def with_magnitudes(self) -> list[Term]:
        return [*self.terms, *magnitudes(self.terms)]

    @cached_property
    def gradients(self) -> Sparse:
        parts = self._equations.phase_variables
        return sparse(jacobian(self.terms, list(map(partial_derivative, parts))), len(parts))

    def rows(self, following: Any = ()) -> Any:
        """A mask of the constraints, the gaps, and the formulas for the starts that have these names."""
        always = [True] * (len(self.constraints) + len(self.contacts))
        return np.array(always + [name in following for name in self.formula_names], dtype=bool)


conditions_of = lru_cache(maxsize=16)(Conditions)


class Residuals(NamedTuple):
    """The conditions at a phase. The first axis of each array runs over the copies, and the second over the rows."""

    values: Array
    scales: Array  # the size against which the rounding of each is judged
    gradients: Array  # by each part of the phase

    def are_within(self, share: float) -> Any:
        return (abs(self.values) <= share * self.scales).all(axis=1)


class Meeting:
    """Meets one set of conditions at the time t (s), for a system or for an object that stands for its copies."""

    def __init__(self, system: TypedBase, on_rates: bool, t: Any = 0.0, following: Any = ()) -> None:
        self._system, self._t, equations = system, t, system.equations
        self.conditions = conditions_of(equations, on_rates)
        self._rows = self.conditions.rows(following)
        self._rates = equations.layout.span("rates", "rates")
        self.sizes = np.ones(len(equations.phase_variables))  # of a change in each part of the phase
        self.sizes[: len(equations.coordinate_names)] = system.start_sizes
        self.sizes[self._rates] = system.rate_weights
        self._is_angle = np.append(equations.is_angle, np.zeros(len(self.sizes) - len(equations.is_angle), dtype=bool))

    def _floors(self, phase: Array) -> Array:
        """For each part, a size below which its own size says nothing about the rounding."""
        floors = np.outer(self.sizes, np.full(phase.shape[1], 0.01))
        floors[self._rates] *= 100 * np.nan_to_num(abs(phase[self._rates]) / self.sizes[self._rates, None]).max(axis=0)
        return floors

    def residuals(self, phase: Array, must_close: Any = False) -> Residuals:
        """An open gap counts as met, unless it is in the mask `must_close`, which has a row for each copy."""
        point = self._system.point_of(phase)
        values, sizes = np.split(self._system.evaluate(self.conditions.with_magnitudes, self._t, *point), 2)
        gradients = self._system.evaluate_matrix(self.conditions.gradients, self._t, point)[:, self._rows]
        values, gaps = values[self._rows].T, self.conditions.gap_rows
        if self.conditions.contacts:
            shares = np.where(must_close, 1, np.heaviside(-values[:, gaps], 0.5))
            values[:, gaps] = np.where(shares, values[:, gaps], 0)
            gradients[:, gaps] *= shares[..., None]
        through_parts = abs(np.nan_to_num(gradients)) @ np.maximum(abs(phase), self._floors(phase)).T[..., None]
        return Residuals(values, sizes[self._rows].T + through_parts[..., 0], gradients)

    def _normalised(self, found: Residuals, freedom: Array) -> tuple[Array, Array]:
        """The length of each row's gradient, and the gradients by the free parts in units of that length."""
        gradients = np.nan_to_num(found.gradients, posinf=0, neginf=0) * self.sizes
        lengths = np.linalg.norm(gradients[..., self._rates] if self.conditions.on_rates else gradients, axis=-1)
        lengths = np.where(lengths > 0, lengths, 1)
        return lengths, gradients[..., freedom > 0] * freedom[freedom > 0] / lengths[..., None]

    @np.errstate(all="ignore")
    def met(self, phase: Array, freedom: Array) -> tuple[Array, Any]:
        """The nearest phase that meets the conditions, or else comes closest; and whether each copy meets them.

        `freedom` says how readily each part moves, in units of its size. A part with none keeps its value.
        """
        found, is_met = self._iterated(phase, freedom)
        if self.conditions.contacts and (found != phase).any():
            # The iterations overshoot a convex surface, and a body that was inside it must end on it, not above it.
            was_inside = self.residuals(phase).values[:, self.conditions.gap_rows] < 0
            touching, does_touch = self._iterated(found, freedom, was_inside)
            found = np.where(is_met & does_touch, touching, found)
        return found, is_met

    def _iterated(self, phase: Array, freedom: Array, must_close: Any = False) -> tuple[Array, Any]:
        given, found, is_free = phase, self.residuals(phase, must_close), freedom > 0
        damping = np.ones(phase.shape[1])
        for _ in range(MAX_ITERATIONS if is_free.any() else 0):
            is_active = ~found.are_within(2 * EPSILON) & (damping > 1e-6) & np.isfinite(found.values).all(axis=1)
            if not is_active.any():
                break
            lengths, slopes = self._normalised(found, freedom)
            misses, step = np.nan_to_num(found.values / lengths), np.zeros_like(phase)
            step[is_free] = -(np.linalg.pinv(slopes, 1e-10) @ misses[..., None])[..., 0].T
            step *= (freedom * self.sizes)[:, None]
            trial = phase + step * (is_active * damping / self._overreach(phase, step))
            at_trial = self.residuals(trial, must_close)
            is_better = np.linalg.norm(at_trial.values / lengths, axis=1) < np.linalg.norm(misses, axis=1)
            phase = np.where(is_better, trial, phase)
            found = Residuals(*(np.where(is_better, new.T, old.T).T for new, old in zip(at_trial, found, strict=True)))
            damping = np.where(is_better, np.minimum(2 * damping, 1), damping / 8 * ~found.are_within(MET))
        return self._without_specks(phase, given), found.are_within(MET)

    def _overreach(self, phase: Array, step: Array) -> Any:
        """By what factor a step is longer than its linearisation can be trusted for, or else 1."""
        if self.conditions.on_rates:
            return 1.0
        longest = LONGEST_MOVE * np.maximum(abs(phase), self.sizes[:, None])
        return (abs(step) / np.where(self._is_angle[:, None], LONGEST_TURN, longest)).max(axis=0, initial=1)

    def _without_specks(self, phase: Array, before: Array) -> Array:
        """A part that has been moved to within rounding of zero is zero."""
        return np.where((phase != before) & (abs(phase) < 4 * EPSILON * self._floors(phase)), 0.0, phase)

    @np.errstate(all="ignore")
    def of_least_energy(self, phase: Array, is_free: Any, about: Array | None = None) -> Array:
        """Among the phases that differ only in these rates and still meet the conditions, that of least kinetic energy.

        If `about` is given, it is the kinetic energy of the difference from that phase, as after an ideal impulse.
        """
        system, equations, rates = self._system, self._system.equations, self._rates
        free, weights = np.flatnonzero(is_free[rates]), self.sizes[is_free]
        if not free.size:
            return phase
        _, slopes = self._normalised(self.residuals(phase), is_free.astype(float))
        along = np.eye(len(free)) - np.linalg.pinv(slopes, 1e-10) @ slopes  # projects onto the changes that are allowed
        along[abs(along) < 1e-12] = 0
        given, phase = phase, phase.copy()
        for _ in range(30):  # one round is exact, unless T is not quadratic
            point = system.point_of(phase)
            metric = np.nan_to_num(system.evaluate_matrix(equations.sparse_metric, self._t, point))
            if about is None and (terms := _kinetic_gradient(equations)):
                gradient = np.nan_to_num(system.evaluate(terms, self._t, *point)).T[..., None]
            else:
                gradient = metric @ (phase if about is None else phase - about)[rates].T[..., None]
            hessian = along @ (metric[:, free][:, :, free] * weights * weights[:, None]) @ along
            step = -(along @ np.linalg.pinv(hessian, 1e-14) @ along @ (gradient[:, free] * weights[:, None]))[..., 0]
            phase[is_free] += (step * weights).T
            if not (1e-13 * self._floors(phase)[is_free] < abs(step * weights).T).any():
                break
        return self._without_specks(phase, given)


@lru_cache(maxsize=8)
def _kinetic_gradient(equations: Equations) -> list[Term]:
    """∂T/∂u; or none for a typed L, whose T may take in a magnetic term. Only its quadratic part counts then."""
    return [] if "lagrangian" in equations.definition.energies else [d(equations.kinetic) for d in equations.d_du]
