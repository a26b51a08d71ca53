"""Derives Lagrange's equations for a typed system.

With the Lagrangian L(q, q̇, t), Rayleigh's dissipation function D and the generalised forces Q, they are

    d/dt ∂L/∂q̇ᵢ − ∂L/∂qᵢ = Qᵢ − ∂D/∂q̇ᵢ + Σ λₖ Aₖᵢ.

Written out, they are linear in the accelerations, with

    the momenta        pᵢ  = ∂L/∂q̇ᵢ
    the mass matrix    Mᵢⱼ = ∂pᵢ/∂q̇ⱼ
    the forcing        fᵢ  = ∂L/∂qᵢ − (Σ q̇ⱼ ∂pᵢ/∂qⱼ + ∂pᵢ/∂t) + Qᵢ − ∂D/∂q̇ᵢ.

A free body has its ω in place of three q̇, and small turns in place of three q. Turns do not commute, so its forcing
gains the term ω × p. These are the Euler–Poincaré equations.
"""

from functools import cached_property

from ...symbolic.algebra.calculus import Derivative
from ...symbolic.algebra.matrices import Matrix, solve_linear
from ...symbolic.algebra.terms import Term
from ...translation import tr
from ..definition import kinematics
from .equations import Equations


class LagrangesEquations(Equations):
    def _complete_energies(self) -> None:
        """Set L, T and V from those that the file gives. If it gives L, then V = −L(q̇ = 0)."""
        given = self.definition.energies
        if "lagrangian" in given:
            self.lagrangian = self._typed["lagrangian"] - self.weights
            try:
                self.potential = -self.at_rest([self.lagrangian])[0]
            except (ArithmeticError, ValueError):
                raise ValueError(tr("L has no value at zero rates; give kinetic and potential in its place")) from None
            self.kinetic = self.lagrangian + self.potential
        else:
            self.kinetic = self._typed["kinetic"] if "kinetic" in given else self.masses.kinetic_energy
            self.potential = self._typed["potential"] + self.weights
            self.lagrangian = self.kinetic - self.potential

    def _derive(self) -> None:
        self._complete_energies()
        lagrangian, indices = self.lagrangian, range(len(self.scope.rates))
        self.velocities = list(self.scope.rates)
        self.momenta = [d_du(lagrangian) for d_du in self.d_du]
        self.dL_dq = [d_dq(lagrangian) for d_dq in self.d_dq]
        for first in indices[len(self.coordinate_names) :: 3]:
            spin = slice(first, first + 3)
            turning = kinematics.cross(self.velocities[spin], self.momenta[spin])
            self.dL_dq[spin] = [a + b for a, b in zip(self.dL_dq[spin], turning, strict=True)]
        # Mᵢⱼ and Mⱼᵢ are differentiated in the same order, so that they are the same term.
        self.metric = [[self.d_du[max(i, j)](self.momenta[min(i, j)]) for j in indices] for i in indices]
        self.forcing = [
            self.dL_dq[i]
            - self.d_dt_without_accelerations(self.momenta[i])
            + self.generalised_forces[i]
            - self.dD_dq_dot[i]
            for i in indices
        ]
        self.hamiltonian = self.graph.dot(self.momenta, self.velocities) - lagrangian
        self.dL_dt = self.explicit_time_derivative(lagrangian)

    @property
    def linear_equations(self) -> tuple[Matrix, list[Term]]:
        return self.metric, self.forcing_with_contacts

    @property
    def mass_matrix(self) -> Matrix:
        return self.metric

    @property
    def lagrangian_derivatives(self) -> tuple[list[Derivative], list[Derivative]]:
        return self.d_dq, self.d_du

    @cached_property
    def unforced_accelerations(self) -> list[Term]:
        terms = zip(self.forcing, self.generalised_forces, self.dD_dq_dot, strict=True)
        return solve_linear(self.metric, [forcing - force + drag for forcing, force, drag in terms])
