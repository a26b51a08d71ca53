"""Derives a typed system's equations again in SymPy.

Only the energies, the forces, the constraints and the contacts are converted from terms. SymPy does its own
differentiating, so each of the two derivations checks the other. The energies are tidied here, and the rest when they
are written.
"""

from functools import cached_property

import sympy

from ..definition import kinematics, names
from ..equations import Equations
from ..equations.constraints import Constraint
from . import legendre
from .symbols import Expression, Symbols, derivative
from .tidying import tidy, tidy_energy

MAX_OPERATIONS = 45  # in one of Hamilton's equations; a longer one is left in the velocities


class SympyEquations:
    """The energies, the momenta and the equations of motion of one kind of system, as SymPy expressions.

    A velocity u is the symbol of a coordinate's rate, or of one component of a free body's ω.
    """

    def __init__(self, equations: Equations, make_symbols: type[Symbols] = Symbols) -> None:
        self.symbols = symbols = make_symbols(equations)
        self.equations, self._convert = symbols.equations, symbols.convert
        self._has_momenta = equations.definition.has_momenta
        self._places = {name: place for place, name in enumerate(equations.coordinate_names)}
        self.variables = list(map(self._convert, self.equations.scope.variables))
        # For each velocity, the positions that it moves and how fast.
        self._moved = {u: {q: sympy.S.One} for q, u in zip(symbols.coordinates, symbols.velocities, strict=True)}
        for spin in symbols.spins.values():
            for u in spin.omega:
                self._moved[u] = {e: symbols.rates[e].diff(u) for axis in spin.axes for e in axis}

    def velocity(self, coordinate: str) -> Expression:
        return self.symbols.velocities[self._places[coordinate]]

    def slope(self, expression: Expression, u: Expression) -> Expression:
        """∂/∂q for the velocity of a coordinate, or the derivative by a small turn for a component of ω."""
        return sympy.Add(*(derivative(expression, position) * rate for position, rate in self._moved[u].items()))

    def row(self, limit: Expression, u: Expression) -> Expression:
        """∂ḟ/∂u for a holonomic constraint or a gap f. It is ∂f/∂q, unless f holds a variable that u drives."""
        variables = limit.free_symbols.intersection(self.variables)
        driven = (derivative(limit, v) * derivative(self.symbols.rates[v], u) for v in variables)
        return sympy.Add(self.slope(limit, u), *driven)

    # Energies

    @cached_property
    def kinetic(self) -> Expression:
        return tidy(self.symbols, self._convert(self.equations.kinetic))

    @cached_property
    def potential(self) -> Expression:
        return tidy_energy(self.symbols, self._convert(self.equations.potential))

    @cached_property
    def lagrangian(self) -> Expression:
        """L, unless the file gives H."""
        if "lagrangian" in self.equations.definition.energies:
            return tidy_energy(self.symbols, self._convert(self.equations.lagrangian))
        return self.kinetic - self.potential

    @cached_property
    def hamiltonian(self) -> Expression:
        """H, if the file gives it."""
        return tidy_energy(self.symbols, self._convert(self.equations.hamiltonian))

    @cached_property
    def transformed(self) -> Expression | legendre.Unsolved:
        """The Legendre transform of the function that the file gives: H from L, or L from H."""
        velocities, momenta = self.symbols.velocities, self.symbols.momenta
        if self._has_momenta:
            return legendre.transform(self.symbols, self.hamiltonian, dict(zip(momenta, velocities, strict=True)))
        return legendre.transform(self.symbols, self.lagrangian, dict(zip(velocities, momenta, strict=True)))

    @cached_property
    def energy_function(self) -> Expression:
        """Σ p q̇ − L in the velocities."""
        return tidy_energy(self.symbols, sympy.Add(*(u * self.momentum(u) for u in self._moved)) - self.lagrangian)

    def momentum(self, u: Expression) -> Expression:
        return derivative(self.lagrangian, u)

    # Forces

    @cached_property
    def _loads(self) -> list[tuple[Expression, Expression]]:
        """Each component of a force or a torque, with the velocity at which it works."""
        equations, convert, loads = self.equations, self._convert, []
        for name, force in equations.cartesian_forces.items():
            velocity = [self.symbols.d_dt(convert(x)) for x in equations.scope.position(name)]
            loads += list(zip(map(convert, force), velocity, strict=True))
        for name, torque in equations.torques:
            omega = equations.scope.vector(names.spin_names(name))
            loads += list(zip(map(convert, torque), map(convert, omega), strict=True))
        return loads

    def generalised_force(self, u: Expression) -> Expression:
        """Q, with the virtual work of the forces and the torques."""
        place = self.symbols.velocities.index(u) if u in self.symbols.velocities else None
        if self._has_momenta and place is not None:  # its terms have ∂H/∂p in place of the velocities already
            return self._convert(self.equations.generalised_forces[place])
        typed = 0 if place is None else self._convert(self.equations.typed_forces[place])
        return sympy.Add(typed, *(load * velocity.diff(u) for load, velocity in self._loads if velocity.has(u)))

    def drag(self, u: Expression) -> Expression:
        """∂D/∂u."""
        if self._has_momenta:
            return self._convert(self.equations.dD_dq_dot[self.symbols.velocities.index(u)])
        return derivative(self._convert(self.equations.dissipation), u)

    @cached_property
    def _constraints(self) -> list[tuple[Constraint, Expression, set[Expression]]]:
        differences = [self._convert(one.difference) for one in self.equations.constraints]
        return [(one, f, f.free_symbols) for one, f in zip(self.equations.constraints, differences, strict=True)]

    def constraint_forces(self, u: Expression) -> dict[str, Expression]:
        """The generalised force of each constraint that exerts one, keyed by the constraint's name."""
        forces = {}
        for one, difference, present in self._constraints:
            if self._has_momenta:
                slope = self._convert(one.row[self.symbols.velocities.index(u)])
            elif present.isdisjoint([u, *self._moved[u], *self.variables]):
                continue
            else:
                slope = self.row(difference, u) if one.is_holonomic else difference.diff(u)
            if slope != 0:
                forces[one.name] = self._convert(one.multiplier) * slope
        return forces

    def contact_forces(self, u: Expression) -> dict[tuple[str, str], Expression]:
        """Each generalised force of the contacts, keyed by the contact's name and "gap", "slip", "slip1" or "slip2"."""
        contacts, forces = self.equations.contacts, {}
        for contact in contacts.every:
            columns = [f"{contact.name}_gap"] * bool(contact.gap) + contact.table.slip_names
            for column, number in zip(columns, contact.rows, strict=True):
                row = contacts.rows[number]
                if self._has_momenta:
                    slope = self._convert(row.gradient[self.symbols.velocities.index(u)])
                elif number == contact.normal_row and contact.gap:
                    slope = self.row(self._convert(contact.gap), u)
                else:
                    slope = derivative(self._convert(row.velocity), u)
                if slope != 0:
                    forces[contact.name, column.rsplit("_", 1)[1]] = self._convert(row.force) * slope
        return forces

    def applied(self, u: Expression) -> Expression:
        """Q − ∂D/∂u + Σ λ A, and the forces of the contacts."""
        reactions = *self.constraint_forces(u).values(), *self.contact_forces(u).values()
        return self.generalised_force(u) - self.drag(u) + sympy.Add(*reactions)

    # Equations of motion

    def equation(self, coordinate: str) -> tuple[Expression, Expression]:
        """The two sides of a coordinate's Euler–Lagrange equation."""
        u = self.velocity(coordinate)
        return self.symbols.d_dt(self.momentum(u)) - self.slope(self.lagrangian, u), self.applied(u)

    def turning_term(self, body: str) -> list[Expression]:
        """ω × ∂L/∂ω along a free body's own axes, or its opposite along the room's."""
        spin = self.symbols.spins[body]
        turning = kinematics.cross(spin.omega, [self.momentum(u) for u in spin.omega])
        return [-one if spin.is_in_room else one for one in turning]

    def euler_equations(self, body: str) -> list[tuple[Expression, Expression]]:
        """The two sides of each of a free body's three equations. The right one is the torque."""
        return [
            (self.symbols.d_dt(self.momentum(u)) + turning, self.slope(self.lagrangian, u) + self.applied(u))
            for u, turning in zip(self.symbols.spins[body].omega, self.turning_term(body), strict=True)
        ]

    def hamiltons_equations(self, coordinate: str) -> tuple[Expression | None, Expression]:
        """q̇ and ṗ for one coordinate. If H is not known in the momenta there is no q̇, and ṗ is in the velocities."""
        symbols, u = self.symbols, self.velocity(coordinate)
        hamiltonian = self.hamiltonian if self._has_momenta else self.transformed
        if isinstance(hamiltonian, legendre.Unsolved):
            return None, self.slope(self.lagrangian, u) + self.applied(u)
        applied, conjugate = self.applied(u), dict(zip(symbols.velocities, symbols.momenta, strict=True))
        velocities = {v: derivative(hamiltonian, conjugate[v]) for v in {u} | applied.free_symbols & conjugate.keys()}
        slope = self.slope(hamiltonian, u)
        in_momenta = [term for term in sympy.Add.make_args(slope) if term.free_symbols.intersection(symbols.momenta)]
        if not self._has_momenta and sum(map(sympy.count_ops, in_momenta)) > MAX_OPERATIONS:
            return velocities[u], self.slope(self.lagrangian, u) + applied  # since −∂H/∂q = ∂L/∂q
        return velocities[u], applied.xreplace(velocities) - slope
