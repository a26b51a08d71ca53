"""Terms that estimate the rounding in a typed system's equations.

A magnitude is the size that a term would have if nothing in it cancelled.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache

from ...symbolic.algebra.error_bounds import magnitudes, rounding_errors
from ...symbolic.algebra.terms import Term
from .equations import Equations

SHARED_INERTIA = 1e-3  # of all the constrained inertia, which a constrained coordinate has even if it is massless
CONTACT_ROUNDING = 4.0  # roundings of a contact's force, which comes from solving several equations


class RoundingEstimates:
    def __init__(self, equations: Equations) -> None:
        self._equations = equations

    @cached_property
    def inertia_magnitudes(self) -> list[Term]:
        """The magnitudes of the metric's diagonal."""
        return magnitudes([row[i] for i, row in enumerate(self._equations.metric)])

    def _per_inertia(self, forces: Sequence[Term]) -> list[Term]:
        """Rough rates of change of the rates for these forces, which ignore the coupling between the coordinates."""
        equations = self._equations
        if equations.definition.has_momenta:
            return list(forces)
        inertias, scales = list(self.inertia_magnitudes), equations.column_scales
        constrained = sorted(set(equations.sparse_constraint_matrix.columns))
        whole = equations.graph.total(inertias[i] * scales[i] ** 2 for i in constrained)
        for i in constrained:
            inertias[i] += SHARED_INERTIA * whole / scales[i] ** 2
        return [
            force if inertia.number == 0 else force / inertia for force, inertia in zip(forces, inertias, strict=True)
        ]

    def _with_constraints(self, sizes: Sequence[Term]) -> list[Term]:
        """Add to each force's size those of the constraints and the contacts, which may cancel it."""
        equations, result = self._equations, list(sizes)
        for constraint in equations.constraints:
            for i, entry in enumerate(constraint.row):
                if entry.number != 0:
                    result[i] += abs(entry * constraint.multiplier)
        for contact in equations.contacts.every:  # the rounding of any of its forces reaches all its rows
            rows = [equations.contacts.rows[row] for row in contact.rows]
            size = CONTACT_ROUNDING * equations.graph.total(
                abs(force) for force in (contact.normal_force, *(row.force for row in rows))
            )
            for row in rows:
                for i, entry in enumerate(row.gradient):
                    if entry.number != 0:
                        result[i] += abs(entry) * size
        return result

    @cached_property
    def acceleration_magnitudes(self) -> list[Term]:
        return self._per_inertia(self._with_constraints(magnitudes(self._equations.forcing)))

    @cached_property
    def state_derivative_errors(self) -> list[Term]:
        """A bound on the rounding error of each of the `state_derivatives`, in units of the machine epsilon."""
        equations = self._equations
        derivatives, rates = list(equations.state_derivatives), equations.layout.places["rates"]
        assert isinstance(rates, slice)
        derivatives[rates] = equations.forcing
        errors = rounding_errors(derivatives, equations.scope.changing)
        # A derivative that is simply copied from the state is exact.
        errors = [error if term.operands else term.graph.zero for term, error in zip(derivatives, errors, strict=True)]
        errors[rates] = self._per_inertia(self._with_constraints(errors[rates]))
        return errors

    @cached_property
    def energy_scale(self) -> Term:
        """The size against which an error in the Hamiltonian is judged.

        It is |T| + |V| + |H|, with an allowance for rounding. Far from the origin, or against a stiff wall, the
        rounding of the state alone can change H by more than those would allow.
        """
        equations = self._equations
        (rounding,) = rounding_errors([equations.hamiltonian], equations.inputs)
        energies = equations.kinetic, equations.potential, equations.hamiltonian
        return equations.graph.total(map(abs, energies)) + 0.01 * rounding


rounding_of = lru_cache(maxsize=16)(RoundingEstimates)
