"""The object that `system.symbolic()` returns."""

from dataclasses import dataclass

import sympy

from . import listing
from .listing import Row, Section
from .symbols import Expression


@dataclass(frozen=True, repr=False)
class SymbolicSystem:
    """A typed system as SymPy's expressions, in the conventions of `sympy.physics.mechanics.LagrangesMethod`.

    A constant is `symbols(name)`, and whatever changes with time is `dynamicsymbols(name)`. Each equation and each
    constraint is an expression that equals zero.

    coordinates          The generalised coordinates q.
    lagrangian           L.
    equations            d/dt ∂L/∂q̇ − ∂L/∂q − Q + Σ lam ∂f/∂q for each coordinate, and then Euler's three equations
                         for each free body.
    forces               The generalised force Q in each equation. It includes the drag and the forces of the contacts.
    constraints          The left side less the right of each constraint: the `holonomic`, and then the `nonholonomic`.
    multipliers          lam1, lam2 and so on, one for each constraint.
    multiplier_columns   For each multiplier, the name of the column that holds its negative.
    values               The system's value of each constant, in SI units, for `subs`.
    rates                The time derivative of each variable, and of each component of a free body's axes, for `subs`.
    angular_velocities   The three components of each free body's ω.
    contacts             The gap that belongs to each normal force, and the slip that belongs to each friction force.
    hamiltons_equations  If the file gives H, the equation for each q̇, and then for each ṗ.
    notes                Sentences on how to read this system's equations.
    """

    title: str
    coordinates: list[Expression]
    lagrangian: Expression
    equations: list[Expression]
    forces: list[Expression]
    holonomic: list[Expression]
    nonholonomic: list[Expression]
    multipliers: list[Expression]
    multiplier_columns: list[str]
    values: dict[Expression, float]
    rates: dict[Expression, Expression]
    angular_velocities: list[Expression]
    contacts: dict[Expression, Expression]
    hamiltons_equations: list[Expression]
    notes: list[str]
    _tex_names: dict[str, str]  # how each name is typeset

    @property
    def constraints(self) -> list[Expression]:
        """The holonomic constraints, and then the nonholonomic ones."""
        return [*self.holonomic, *self.nonholonomic]

    def _sections(self) -> list[Section]:
        def zeros(expressions: list[Expression]) -> list[Row]:
            return [Row(one, "=", sympy.S.Zero) for one in expressions]

        columns = zip(self.multipliers, self.multiplier_columns, strict=True)
        sections = [
            Section("coordinates", [Row(one) for one in self.coordinates], is_one_line=True),
            Section("lagrangian", [Row(self.lagrangian)]),
            Section("equations", zeros(self.equations)),
            Section("forces", [Row(one) for one in self.forces if any(force != 0 for force in self.forces)]),
            Section("constraints", zeros(self.constraints)),
            Section("multipliers", [Row(one, "=", -sympy.Symbol(name)) for one, name in columns], is_one_line=True),
            Section("contacts", [Row(force, ":", limit) for force, limit in self.contacts.items()]),
            Section("rates", [Row(rate, "=", value) for rate, value in self.rates.items()]),
            Section("hamiltons_equations", zeros(self.hamiltons_equations)),
        ]
        return [section for section in sections if section.rows]

    def __repr__(self) -> str:
        return listing.as_text(self.title, self._sections(), self.notes)

    def _repr_latex_(self) -> str:
        return listing.as_tex(self._sections(), self.notes, self._tex_names)
