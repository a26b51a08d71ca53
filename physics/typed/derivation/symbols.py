"""Gives each variable of a typed system a SymPy symbol, and converts terms into expressions in those symbols."""

import copy
import math
import operator
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from enum import IntEnum
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

import sympy

from ...model.doubts import collected
from ...symbolic.algebra.terms import Term, subterms
from ...symbolic.entries import Entry
from ...symbolic.text import spelling
from ...symbolic.text.dimensions import MASS, NUMBER, Dimension
from ...symbolic.text.grammar import Node
from ..definition import kinematics, names
from ..definition.system_table import Definition
from ..equations import Equations, derive
from .families import Member, body_groups, constraint_groups, contact_groups, groups
from .notation import CONTACT_SYMBOLS, Label, Notation

Expression = Any  # SymPy has no type annotations

INDEX = "index []"  # the family whose member k stands for an index that has the value k
INDEX_VALUES = range(-64, 260)  # if an index has any other, all are turned into numbers
# The operations of terms that SymPy does not have under the same name.
_OPERATIONS: dict[str, Any] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "pow": operator.pow,
    "negative": operator.neg,
    "abs": sympy.Abs,
    "min": sympy.Min,
    "max": sympy.Max,
    "logistic": lambda x: 1 / (1 + sympy.exp(-x)),
}


class Role(IntEnum):
    """How a symbol is treated when an expression is tidied and printed."""

    COEFFICIENT = 0  # a constant, a multiplier, the force of a contact or a first-order variable
    POSITION = 1  # the time, a coordinate, or a component of a free body's axis
    RATE = 2  # a velocity or a momentum
    ACCELERATION = 3


class Meaning(NamedTuple):
    member: Member
    role: Role
    tex: str


class Spin(NamedTuple):
    """The symbols of a free body. Its ω is along its own axes, or along the room's if its three moments are equal."""

    omega: list[Expression]
    axes: list[list[Expression]]  # each of its axes in the room
    is_in_room: bool


def _number(value: float) -> Expression:
    """A number as a simple fraction if it is one, and otherwise as a float."""
    fraction = Fraction(value).limit_denominator(360)
    is_exact = abs(value) < 1e6 and math.isclose(fraction, value, rel_tol=1e-15)
    return sympy.Rational(fraction) if is_exact else sympy.Float(value)


def _order_in_products(name: str, dimension: Dimension | None) -> int:
    """Where a constant stands in a product, as in G M m or m g l: G, the masses, g, and then all the others."""
    if name == "G":
        return 0
    if name == "g":
        return 2
    is_mass = dimension == MASS or (not dimension and re.fullmatch(r"[mM]\d*", name))
    return 1 if is_mass else 3


def _with_indices_as_constants(equations: Equations) -> Equations:
    """The same equations, but an index that stands outside a subscript, as in `k i`, is not turned into a number.

    It becomes a member of the family `INDEX`, so that a formula for x₃ can be turned back into one for xᵢ.
    """
    plain, indexing = equations.definition, equations.definition.indexing
    if not indexing.entries:
        return equations

    def marked(node: Node) -> Node:
        if node.kind == "name" and node.name in indexing.entries:
            return Node("indexed", node.span, (node,), INDEX)
        return node if node.kind == "indexed" else node._replace(children=tuple(map(marked, node.children)))

    def written_out(entry: Entry, local: Collection[str] = ()) -> Node:
        return indexing.indices.written_out(marked(plain.parse(entry, local)), entry.indices)

    definition: Any = copy.copy(plain)
    definition.written_out = written_out
    number = next(iter(plain.starts.values()))._replace(dimension=NUMBER)  # only its dimension is read
    definition.constants = plain.constants | {member.name: number for member in _index_values(plain)}
    try:
        with collected():
            return derive(definition)
    except ValueError:  # an index that is the power of a length, say, has to be a number
        return equations


def _index_values(definition: Definition) -> list[Member]:
    return [Member(INDEX, (value,)) for value in INDEX_VALUES if definition.indexing.entries]


class Symbols:
    """The symbols of one kind of system. SymPy sorts by name, so they are numbered in the order that is wanted."""

    def __init__(self, equations: Equations) -> None:
        self.equations = equations = _with_indices_as_constants(equations)
        self.notation, scope = Notation(equations.definition), equations.scope
        self.meanings: dict[Expression, Meaning] = {}
        self.terms: dict[Expression, Term] = {}  # what each symbol stands for in the equations that are solved
        self.letters: dict[Expression, tuple[str, ...]] = {}  # the indices of each `general` symbol
        self._members = self._declared_members(equations.definition)
        self._converted: dict[Term, Expression] = {scope.pi: sympy.pi}
        self._by_name: dict[str, Expression] = {}
        self._first_of_family: dict[str, Expression] = {}
        self._masses = {one.mass for one in equations.masses.every.values()}.intersection(scope.constants)

        self.multipliers = self._for_terms(scope.multipliers, Role.COEFFICIENT)
        self._for_terms(scope.contact_forces.values(), Role.COEFFICIENT)
        coefficients = [*scope.constants, *scope.variables, *scope.counts]
        coefficients.sort(key=lambda term: _order_in_products(term.name, scope.meanings[term.name].dimension))
        self._for_terms(coefficients, Role.COEFFICIENT)
        (self.t,) = self._for_terms([scope.t], Role.POSITION)
        self.coordinates = self._for_terms(scope.coordinates, Role.POSITION)
        members = [self.meanings[q].member for q in self.coordinates]
        self.velocities = self._for_terms(scope.velocity_variables[: len(members)], Role.RATE)
        self.momenta = [
            self._new(member.part("p_{}"), Role.RATE, term)
            for member, term in zip(members, equations.momenta, strict=False)
        ]
        if equations.definition.has_momenta:
            self._converted |= dict(zip(scope.rates, self.momenta, strict=True))
            self.terms |= dict(zip(self.velocities, equations.velocities, strict=True))
        # The time derivative of each symbol that has one.
        self.rates = {self.t: sympy.S.One, **dict(zip(self.coordinates, self.velocities, strict=True))}
        self.spins = {name: self._declare_spin(name) for name in scope.quaternions}
        for rate in (*self.velocities, *(omega for spin in self.spins.values() for omega in spin.omega)):
            member = self.meanings[rate].member
            term = scope.d_dt(self.terms[rate])
            self.rates[rate] = self._new(
                member._replace(pattern=spelling.rate_of(member.pattern)), Role.ACCELERATION, term
            )
        self.rates |= {self.convert(variable): self.convert(scope.d_dt(variable)) for variable in scope.variables}

    @staticmethod
    def _declared_members(definition: Definition) -> dict[str, Member]:
        """The family and the subscripts of each name that a variable can have."""
        members = _index_values(definition)
        for table in (definition.constants, definition.variables, definition.coordinates):
            found = groups(definition, {name: one.entry for name, one in table.items() if " " not in name})
            members += [one.part(part) for group in found for one in group.members for part in ("{}", "{}_dot")]
        for found, part in (
            (constraint_groups(definition), names.multiplier_name("{}")),
            (body_groups(definition), "{}"),
            *((contact_groups(definition), f"{{}}_{word}") for word in CONTACT_SYMBOLS),
        ):
            members += [one.part(part) for group in found for one in group.members]
        return {member.name: member for member in members}

    def _new(self, member: Member, role: Role, term: Term) -> Expression:
        is_mass = term in self._masses  # so that √(1/m²) is not 1/|m|
        symbol = sympy.Symbol(f"s{len(self.meanings):04}", **{"positive" if is_mass else "real": True})
        self.meanings[symbol] = Meaning(member, role, self.notation.name(Label.of(member)))
        self.terms[symbol] = term
        self._by_name.setdefault(member.name, symbol)
        self._first_of_family.setdefault(member.pattern, symbol)
        return symbol

    def _for_terms(self, variables: Iterable[Term], role: Role) -> list[Expression]:
        symbols = {term: self._new(self._members.get(term.name, Member(term.name)), role, term) for term in variables}
        self._converted |= symbols
        return list(symbols.values())

    def _declare_spin(self, name: str) -> Spin:
        """The solver has a quaternion, which the blackboard replaces by the components of the body's axes."""
        scope, body, member = self.equations.scope, self.equations.masses.bodies[name], self._members[name]
        axes = [
            [
                self._new(member.part(f"{{}} axis {k}{x}"), Role.POSITION, term)
                for x, term in zip("xyz", axis, strict=True)
            ]
            for k, axis in zip("123", body.attitude, strict=True)
        ]
        is_in_room = len(set(body.moments)) == 1
        components = names.spin_names if is_in_room else names.own_spin_names
        omega = [
            self._new(member.part(part), Role.RATE, term)
            for part, term in zip(components("{}"), scope.vector(components(name)), strict=True)
        ]
        attitude = sympy.Matrix(axes)
        in_room = omega if is_in_room else list(attitude.T * sympy.Matrix(omega))
        self._converted |= {self.terms[symbol]: symbol for symbol in omega}
        self._converted |= dict(zip(body.omega, in_room, strict=True))
        changes = [kinematics.cross(omega, axis) for axis in axes]
        if not is_in_room:
            changes = [
                [axes[k - 1][x] * -omega[k - 2] + axes[k - 2][x] * omega[k - 1] for x in range(3)] for k in range(3)
            ]
        for symbol, change in zip(attitude, sympy.Matrix(changes), strict=True):
            self.rates[symbol], rate = change, scope.d_dt(self.terms[symbol])
            self._converted |= {self.terms[symbol]: symbol, rate: change, -rate: -change}
        return Spin(omega, axes, is_in_room)

    def convert(self, expression: Term) -> Expression:
        """A term as a SymPy expression."""
        converted = self._converted
        for term in subterms([expression], lambda term: term not in converted):
            if term.operation == "variable":
                self._for_terms([term], Role.POSITION)
            else:
                converted[term] = self._translated(term, [converted[part] for part in term.operands])
        return converted[expression]

    def _translated(self, term: Term, operands: Sequence[Expression]) -> Expression:
        """A number, or an operation whose operands have been converted."""
        if term.number is not None:
            return _number(term.number)
        return (_OPERATIONS.get(term.operation) or getattr(sympy, term.operation))(*operands)

    def with_role(self, expression: Expression, *roles: Role) -> list[Expression]:
        """The symbols in an expression that have one of these roles, in their order."""
        found = (one for one in expression.free_symbols if one in self.meanings and self.meanings[one].role in roles)
        return sorted(found, key=lambda symbol: symbol.name)

    def moves(self, expression: Expression) -> bool:
        """Whether it is more than a coefficient."""
        return bool(self.with_role(expression, Role.POSITION, Role.RATE, Role.ACCELERATION))

    # Families

    def value_of(self, member: Member) -> Expression | None:
        """What a name stands for, even if it is a definition such as x[0] or the rate of one; or None if nothing."""
        if member.pattern == INDEX:
            return sympy.Integer(member.subscripts[0])
        if member.name in self._by_name:
            return self._by_name[member.name]
        scope, (stem, order) = self.equations.scope, spelling.split_rate(member.name)
        if stem not in self.equations.definition.definitions:
            return None
        term = scope.meanings[stem].term
        if order and term.depends_on(scope.motion_variables):
            return None
        value = self.convert(term)
        for _ in range(order):
            value = self.d_dt(value)
        return value

    def general(self, pattern: str, letters: Sequence[str], offsets: Sequence[int]) -> Expression:
        """The symbol for a member such as xᵢ₊₁. In its `Meaning`, the subscripts are the offsets from the letters."""
        first, pairs = self._first_of_family[pattern], list(zip(letters, offsets, strict=True))
        if pattern == INDEX and offsets[0]:
            return self.general(pattern, letters, [0]) + offsets[0]
        symbol = sympy.Symbol(
            " ".join([first.name, *(f"{letter}{5000 + k}" for letter, k in pairs)]), **first.assumptions0
        )
        subscript = ", ".join(spelling.tex(letter) + (f" {k:+}" if k else "") for letter, k in pairs)
        text = subscript if pattern == INDEX else self.notation.name(Label(pattern, subscript))
        self.meanings[symbol] = Meaning(Member(pattern, tuple(offsets)), self.meanings[first].role, text)
        self.letters[symbol] = tuple(letters)
        return symbol

    def with_numbers(self, expression: Expression) -> Expression:
        """The expression with its number in place of each member of `INDEX`."""
        members = {one: self.meanings[one].member for one in expression.free_symbols if one in self.terms}
        return expression.xreplace(
            {one: self.value_of(member) for one, member in members.items() if member.pattern == INDEX}
        )

    def with_sizes(self, expression: Expression) -> Expression:
        """As `with_numbers`, and with its number in place of each size, for a formula that is about one member."""
        sizes = self.equations.definition.indexing.sizes.items()
        return self.with_numbers(expression).xreplace({self._by_name[name]: sympy.Integer(n) for name, n in sizes})

    # Calculus

    def d_dt(self, expression: Expression) -> Expression:
        """The total time derivative."""
        moving = expression.free_symbols & self.rates.keys()
        return sympy.Add(*(derivative(expression, symbol) * self.rates[symbol] for symbol in moving))


@lru_cache(maxsize=64)
def _terms_by_symbol(expression: Expression) -> dict[Expression, list[Expression]]:
    found = defaultdict(list)
    for term in sympy.Add.make_args(expression):
        for symbol in term.free_symbols:
            found[symbol].append(term)
    return dict(found)


@lru_cache(maxsize=8192)
def _derivative_of_term(term: Expression, symbol: Expression) -> Expression:
    result = term.diff(symbol)
    return result.replace(sympy.DiracDelta, lambda *_: 0) if result.has(sympy.DiracDelta) else result


def derivative(expression: Expression, symbol: Expression) -> Expression:
    """A partial derivative, which looks only at the terms that hold the symbol. That of a jump is taken to be zero."""
    return sympy.Add(*(_derivative_of_term(term, symbol) for term in _terms_by_symbol(expression).get(symbol, ())))
