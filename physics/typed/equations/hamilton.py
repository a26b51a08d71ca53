"""Derives Hamilton's equations for a typed system whose file gives H(q, p, t).

    q̇ᵢ = ∂H/∂pᵢ,    ṗᵢ = −∂H/∂qᵢ + Qᵢ − ∂D/∂q̇ᵢ + Σ λₖ Aₖᵢ

H need not have a Lagrangian, so the state holds the momenta. The theory is written for L = Σ p q̇ − H, and wherever
∂²H/∂p² has an inverse, L's derivatives follow from H's without solving for p.
"""

from functools import cached_property

from ...symbolic.algebra.calculus import Derivative, substituted, without_summands_in
from ...symbolic.algebra.matrices import Factorisation, Matrix
from ...symbolic.algebra.terms import Term
from ...translation import tr
from .equations import Equations


class HamiltonsEquations(Equations):
    def _read_physics(self) -> None:
        super()._read_physics()
        with self.definition.energies["hamiltonian"].place():
            if self._typed["hamiltonian"].depends_on(self.scope.velocity_variables):
                momentum = self.rate_names[0]
                raise ValueError(
                    tr(
                        "H cannot hold a velocity; write it in the coordinates and momenta, such as {momentum}",
                        momentum=momentum,
                    )
                )

    def _eliminate_velocities(self) -> None:
        """Put ∂H/∂p for each q̇ in all that has been read."""
        replacements = self.scope.eliminate(dict(zip(self.scope.velocity_variables, self.velocities, strict=True)))
        self.generalised_forces = substituted(self.generalised_forces, replacements)
        self.dD_dq_dot = substituted(self.dD_dq_dot, replacements)
        (self.dissipation,) = substituted([self.dissipation], replacements)
        for k, one in enumerate(self.constraints):
            difference, miss, on_velocities = substituted([one.difference, one.miss, one.on_velocities], replacements)
            self.constraints[k] = one._replace(difference=difference, miss=miss, on_velocities=on_velocities)
        self.contacts.rewrite(lambda term: substituted([term], replacements)[0])
        for name, body in self.masses.bodies.items():
            omega, momentum = (substituted(vector, replacements) for vector in (body.omega, body.angular_momentum))
            self.masses.bodies[name] = body._replace(omega=omega, angular_momentum=momentum)

    def _derive(self) -> None:
        indices = range(len(self.scope.rates))
        self.hamiltonian = self._typed["hamiltonian"] + self.weights
        self.momenta = list(self.scope.rates)
        self.velocities = [d_dp(self.hamiltonian) for d_dp in self.d_du]
        self._eliminate_velocities()
        self.potential = without_summands_in(self.hamiltonian, self.scope.rates)
        self.kinetic = self.hamiltonian - self.potential
        self.lagrangian = self.graph.dot(self.momenta, self.velocities) - self.hamiltonian
        self.dL_dq = [-d_dq(self.hamiltonian) for d_dq in self.d_dq]
        self.dL_dt = -self.explicit_time_derivative(self.hamiltonian)
        self.metric = [[self.d_du[max(i, j)](self.velocities[min(i, j)]) for j in indices] for i in indices]
        self.forcing = [self.dL_dq[i] + self.generalised_forces[i] - self.dD_dq_dot[i] for i in indices]

    @cached_property
    def _identity(self) -> Matrix:
        zero, one, indices = self.graph.zero, self.graph.one, range(len(self.metric))
        return [[one if i == j else zero for j in indices] for i in indices]

    @cached_property
    def linear_equations(self) -> tuple[Matrix, list[Term]]:
        """With constraints the equations are multiplied by ∂²H/∂p², which gives them the same form as Lagrange's."""
        if not self.constraints:
            return self._identity, self.forcing_with_contacts
        return self.metric, [self.graph.dot(row, self.forcing_with_contacts) for row in self.metric]

    @cached_property
    def mass_matrix(self) -> Matrix:
        return list(map(Factorisation(self.metric).solve, self._identity))

    @cached_property
    def lagrangian_derivatives(self) -> tuple[list[Derivative], list[Derivative]]:
        """To hold the velocities while a coordinate changes, the momenta must change by −M ∂²H/∂p∂q."""
        momenta, mass, dot = self.scope.rates, self.mass_matrix, self.graph.dot
        by_coordinates = []
        for coordinate, d_dq in zip(self.scope.coordinates, self.d_dq, strict=True):
            mixed = list(map(d_dq, self.velocities))
            changes = {p: -dot(row, mixed) for p, row in zip(momenta, mass, strict=True)}
            by_coordinates.append(Derivative({coordinate: self.graph.one, **changes}))
        return by_coordinates, [Derivative(dict(zip(momenta, column, strict=True))) for column in mass]

    @cached_property
    def unforced_accelerations(self) -> list[Term]:
        accelerations = list(map(self.scope.d_dt, self.velocities))
        return substituted(accelerations, dict(zip(self.scope.accelerations, self.dL_dq, strict=True)))
