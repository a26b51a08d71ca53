"""Writes a typed system's equations in the conventions of `sympy.physics.mechanics`.

They are derived in the real symbols of `symbols.py`, which is quick. At the end each of those is replaced by the plain
symbol or the function of time that a user would make. Each equation is an expression that equals zero:

    d/dt ∂L/∂q̇ − ∂L/∂q − Q + Σ lam ∂f/∂q

SymPy's multipliers `lam` therefore have the opposite sign to the λ of our columns and of the blackboard.
"""

import math
from collections.abc import Iterable, Mapping
from functools import cached_property

import sympy
from sympy.physics.vector import dynamicsymbols

from ...symbolic.algebra.terms import Term
from ..dynamics.system import Typed
from ..equations.constraints import Constraint
from ..tex_words import with_words
from .exact_symbols import ExactSymbols, in_pieces, with_absolute_values
from .legendre import Unsolved
from .symbolic_system import SymbolicSystem
from .symbols import Expression, derivative
from .sympy_equations import SympyEquations
from .tidying import collected, compact

PHASE_SPACE = "H has no Lagrangian in closed form, so this L is that of phase space, and the momenta are coordinates."
FREE_BODY = "A free body has no angles, so it has Euler's equations, in which e1, e2 and e3 are its axes."
CONTACTS = "Each force of a contact is an unknown. It is listed with the gap or the slip along which it acts."
EVENTS = "The equations hold between any events or impacts."


class _Export:
    """The work for one system. A velocity u is the symbol of a coordinate's rate, or of a component of a free ω."""

    def __init__(self, system: Typed) -> None:
        self._system = system
        self._derived = derived = SympyEquations(system.equations, ExactSymbols)
        self._symbols, self._equations = symbols, equations = derived.symbols, derived.equations
        self._convert, self._has_momenta = symbols.convert, equations.definition.has_momenta
        self._spins = [u for spin in symbols.spins.values() for u in spin.omega]
        self._velocities = [*symbols.velocities, *self._spins]
        self._axes = [part for spin in symbols.spins.values() for axis in spin.axes for part in axis]
        # A variable that only events change is a constant between them.
        self._variables = [one for one in derived.variables if symbols.rates[one] != 0]
        self._rate_symbols = {one: sympy.Dummy(real=True) for one in self._variables}
        self._changing = {*symbols.rates, *symbols.momenta} - set(derived.variables) | set(self._variables)
        holonomic = list(filter(self._is_holonomic, equations.constraints))
        self._holonomic_count = len(holonomic)
        self._constraints = [*holonomic, *(one for one in equations.constraints if one not in holonomic)]
        self._multipliers = [self._convert(one.multiplier) for one in self._constraints]
        self._public = self._public_symbols()

    # The user's symbols

    def _name(self, symbol: Expression) -> str:
        return self._symbols.meanings[symbol].member.name.replace(" axis ", "_e")

    def _public_symbols(self) -> dict[Expression, Expression]:
        """What stands for each symbol that changes with time."""
        symbols, t = self._symbols, dynamicsymbols._t
        momenta = symbols.momenta if self._has_momenta else []
        forces = map(self._convert, self._equations.scope.contact_forces.values())
        moving = *symbols.coordinates, *momenta, *self._spins, *self._axes, *self._variables, *forces
        names = {one: self._name(one) for one in moving}
        names |= {one: f"lam{number}" for number, one in enumerate(self._multipliers, 1)}
        every = list(names.values())
        if twice := next((name for name in every if every.count(name) > 1), None):
            raise ValueError(f"in SymPy's equations {twice} is a multiplier or a body's axis; rename your own {twice}")
        public = {one: sympy.Function(name)(t) for one, name in names.items()}
        for one in (*symbols.coordinates, *self._velocities):  # a rate is named before its own rate
            public[symbols.rates[one]] = public[one].diff(t)
        return public | {rate: public[one].diff(t) for one, rate in self._rate_symbols.items()} | {symbols.t: t}

    def _given(self, expression: Expression) -> Expression:
        """The expression in the user's symbols."""
        expression = self._symbols.with_numbers(sympy.S.Zero + expression)
        for symbol in expression.free_symbols - self._public.keys():
            name = self._name(symbol)
            if self._symbols.terms[symbol].depends_on(self._quaternions):
                raise ValueError(
                    f"SymPy's equations have a free body's axes, and not {name}; write the formula with points that "
                    "are on the body"
                )
            self._public[symbol] = sympy.Symbol(name)
        return expression.xreplace(self._public)

    def _tex_names(self) -> dict[str, str]:
        """The blackboard's TeX for each name that has been given out. A multiplier's column is set as code."""
        meanings = self._symbols.meanings
        names = {self._name(one): with_words(meanings[one].tex) for one in self._public if one in meanings}
        for number, one in enumerate(self._constraints, 1):
            names[f"lam{number}"] = rf"\lambda_{{{number}}}"
            names[one.multiplier.name] = r"\_".join(rf"\texttt{{{word}}}" for word in one.multiplier.name.split("_"))
        return names

    def _all_given(self, expressions: Iterable[Expression]) -> list[Expression]:
        return list(map(self._given, expressions))

    @cached_property
    def _quaternions(self) -> list[Term]:
        return [part for parts in self._equations.scope.quaternions.values() for part in parts]

    # Constraints and contacts

    def _is_holonomic(self, constraint: Constraint) -> bool:
        """One that holds a variable which a velocity drives is really a constraint on the velocities."""
        scope = self._equations.scope
        driven = [one for one in scope.variables if scope.d_dt(one).depends_on(scope.motion_variables)]
        return constraint.is_holonomic and not constraint.difference.depends_on(driven)

    def _linear(self, row: Iterable[Term], at_rest: Term) -> Expression:
        """A u + a. With a Hamiltonian, the term for the whole has momenta in place of the velocities."""
        products = (self._convert(entry) * u for entry, u in zip(row, self._velocities, strict=True))
        return sympy.Add(*products, self._convert(at_rest))

    def _constraint(self, one: Constraint) -> Expression:
        if self._is_holonomic(one):
            function = self._convert(one.difference)
        else:
            function = self._linear(one.row, one.at_rest) if self._has_momenta else self._convert(one.on_velocities)
        return in_pieces(compact(self._symbols, function), self._changing)

    def _reactions(self, constraints: list[Expression]) -> dict[Expression, Expression]:
        """Σ lam A for each velocity."""
        reactions = dict.fromkeys(self._velocities, sympy.S.Zero)
        for number, (function, multiplier) in enumerate(zip(constraints, self._multipliers, strict=True)):
            slope = self._derived.slope if number < self._holonomic_count else derivative
            for u in self._velocities:
                if (entry := slope(function, u)) != 0:
                    reactions[u] += multiplier * compact(self._symbols, entry)
        return reactions

    def _contacts(self) -> dict[Expression, Expression]:
        """The gap of each normal force, and the slip of each friction force."""
        contacts, found = self._equations.contacts, {}
        for contact in contacts.every:
            if contact.gap:
                found[self._convert(contact.normal_force)] = self._convert(contact.gap)
            for row in (contacts.rows[number] for number in contact.slip_rows):
                slip = self._linear(row.gradient, row.at_rest) if self._has_momenta else self._convert(row.velocity)
                found[self._convert(row.force)] = slip
        return {force: compact(self._symbols, limit) for force, limit in found.items()}

    def _force(self, u: Expression) -> Expression:
        derived = self._derived
        force = derived.generalised_force(u) - derived.drag(u) + sympy.Add(*derived.contact_forces(u).values())
        return compact(self._symbols, with_absolute_values(force))

    # Lagrange's equations

    def _d_dt(self, expression: Expression) -> Expression:
        """The rate of a variable is left as a derivative, as `LagrangesMethod` leaves it."""
        rates = self._symbols.rates | self._rate_symbols
        return sympy.Add(*(derivative(expression, one) * rates[one] for one in expression.free_symbols & rates.keys()))

    def _left_sides(self, lagrangian: Expression) -> list[Expression]:
        """d/dt ∂L/∂u − ∂L/∂q, with the turning term of Euler's equations for a free body."""
        derived = self._derived
        derived.lagrangian = lagrangian
        sides = {u: self._d_dt(derived.momentum(u)) - derived.slope(lagrangian, u) for u in self._velocities}
        for body, spin in self._symbols.spins.items():
            for u, turning in zip(spin.omega, derived.turning_term(body), strict=True):
                sides[u] += turning
        return [collected(self._symbols, side) for side in sides.values()]

    # Hamiltonians

    def _lagrangian_of_hamiltonian(self) -> Expression | None:
        """The Legendre transform of a root takes the constants in it to be positive, so it is checked at the start."""
        lagrangian, system = self._derived.transformed, self._system
        if isinstance(lagrangian, Unsolved):
            return None
        if lagrangian.is_polynomial(*self._velocities):
            return lagrangian
        start, plain = {**system.start, **system.values}, self._symbols.with_numbers(lagrangian)
        found = plain.xreplace({one: sympy.Float(start[self._name(one)]) for one in plain.free_symbols})
        (wanted,) = system.evaluate_at_start([system.equations.lagrangian])
        return lagrangian if found.is_real and math.isclose(found, wanted, rel_tol=1e-9) else None

    def _without_momenta(self, expression: Expression, lagrangian: Expression) -> Expression:
        """The expression in the velocities. Each ∂H/∂p that can be recognised becomes its velocity directly."""
        symbols = self._symbols
        present = {p: u for p, u in zip(symbols.momenta, symbols.velocities, strict=True) if expression.has(p)}
        if not present:
            return expression
        expression = expression.subs([(compact(symbols, self._convert(symbols.terms[u])), u) for u in present.values()])
        return compact(symbols, expression.xreplace({p: derivative(lagrangian, u) for p, u in present.items()}))

    def _hamiltons_equations(
        self, hamiltonian: Expression, pushes: Mapping[Expression, Expression]
    ) -> list[Expression]:
        """q̇ − ∂H/∂p for each coordinate, and then ṗ + ∂H/∂q less its push. They are in the user's symbols."""
        symbols, of_coordinates, of_momenta = self._symbols, [], []
        for u, p in zip(symbols.velocities, symbols.momenta, strict=True):
            of_coordinates.append(self._given(u - collected(symbols, derivative(hamiltonian, p))))
            rest = collected(symbols, self._derived.slope(hamiltonian, u)) - pushes[u]
            of_momenta.append(self._given(p).diff(dynamicsymbols._t) + self._given(rest))
        return [*of_coordinates, *of_momenta]

    # The whole

    def result(self) -> SymbolicSystem:
        symbols, derived, given, all_given = self._symbols, self._derived, self._given, self._all_given
        constraints = list(map(self._constraint, self._constraints))
        reactions, forces = self._reactions(constraints), {u: self._force(u) for u in self._velocities}
        rates = {one: symbols.rates[one] for one in (*self._variables, *self._axes)}
        coordinates, hamiltons_equations = symbols.coordinates, []

        lagrangian = self._lagrangian_of_hamiltonian() if self._has_momenta else derived.lagrangian
        if self._has_momenta:
            hamiltonian = in_pieces(derived.hamiltonian, self._changing)
            hamiltons_equations = self._hamiltons_equations(hamiltonian, {u: forces[u] - reactions[u] for u in forces})
        is_in_phase_space = lagrangian is None
        if lagrangian is None:
            count, coordinates = len(coordinates), [*coordinates, *symbols.momenta]
            products = (p * u for p, u in zip(symbols.momenta, symbols.velocities, strict=True))
            lagrangian = sympy.Add(*products) - hamiltonian
            equations = [*hamiltons_equations[count:], *(-one for one in hamiltons_equations[:count])]
            forces |= dict.fromkeys(symbols.momenta, sympy.S.Zero)
        else:
            lagrangian = in_pieces(lagrangian, self._changing)
            if self._has_momenta:
                forces, rates = (
                    {key: self._without_momenta(value, lagrangian) for key, value in table.items()}
                    for table in (forces, rates)
                )
            sides = zip(self._velocities, self._left_sides(lagrangian), strict=True)
            equations = [given(left - forces[u] + reactions[u]) for u, left in sides]

        definition, values = self._system.equations.definition, self._system.values
        notes = {
            PHASE_SPACE: is_in_phase_space,
            FREE_BODY: self._spins,
            CONTACTS: definition.contacts,
            EVENTS: definition.events or self._equations.contacts.gaps,
        }
        return SymbolicSystem(
            title=self._system.title,
            coordinates=all_given(coordinates),
            lagrangian=given(lagrangian),
            equations=equations,
            forces=all_given(forces.values()),
            holonomic=all_given(constraints[: self._holonomic_count]),
            nonholonomic=all_given(constraints[self._holonomic_count :]),
            multipliers=all_given(self._multipliers),
            multiplier_columns=[one.multiplier.name for one in self._constraints],
            values={sympy.Symbol(name): _plain(values[name]) for name in definition.constants},
            rates={given(one).diff(dynamicsymbols._t): given(rate) for one, rate in rates.items()},
            angular_velocities=all_given(self._spins),
            contacts={given(force): given(limit) for force, limit in self._contacts().items()},
            hamiltons_equations=hamiltons_equations,
            notes=[note for note, applies in notes.items() if applies],
            _tex_names=self._tex_names(),
        )


def _plain(value: float) -> float:
    """A small whole number as an int, so that it stays exact in a power or a sine."""
    return int(value) if float(value).is_integer() and abs(value) < 1e6 else float(value)


def exported(system: Typed) -> SymbolicSystem:
    """What `system.symbolic()` returns."""
    return _Export(system).result()
