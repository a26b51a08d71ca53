"""The terms from which `constrained.py` finds a steady motion, and the linear equations about it."""

from functools import lru_cache

import numpy as np

from ...symbolic.algebra.calculus import without_summands_in
from ...symbolic.algebra.error_bounds import magnitudes
from ...symbolic.algebra.matrices import jacobian, sparse
from ...symbolic.algebra.terms import angles_in
from ..equations import Equations


class ConstrainedTerms:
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
        every = dict.fromkeys([*inertial, *applied, *drags, *self.on_rates, equations.lagrangian])
        # For each coordinate, the slopes that must all be zero if nothing is to depend on it.
        self.dependencies = [[slope for slope in map(d_dq, every) if slope.number != 0] for d_dq in equations.d_dq]
        entries = [entry for one in equations.constraints if not one.is_holonomic for entry in one.row]
        # Whether a move of each coordinate turns the directions that the constraints on the rates allow.
        self.bends = np.array([any(entry.depends_on([q]) for entry in entries) for q in scope.coordinates], dtype=bool)
        angles = angles_in(equations.dynamic_terms)
        self.is_in_a_sine = np.array(
            [any(angle.depends_on([q]) for angle in angles) for q in scope.coordinates], dtype=bool
        )


constrained_terms = lru_cache(maxsize=8)(ConstrainedTerms)
