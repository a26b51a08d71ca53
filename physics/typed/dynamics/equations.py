"""Lagrange's equations for a typed system, as M q̈ = f, and every column as a term.

pᵢ = ∂L/∂q̇ᵢ,   Mᵢⱼ = ∂pᵢ/∂q̇ⱼ,   fᵢ = ∂L/∂qᵢ + Qᵢ − ∂D/∂q̇ᵢ − Σ q̇ⱼ ∂pᵢ/∂qⱼ − ∂pᵢ/∂t
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from ...model import StateLayout
from ...model.mistakes import within
from ...model.state import RUNNING_TOTALS
from ...symbolic.algebra.calculus import Derivative, partial_derivative, solve_linear, substituted
from ...symbolic.algebra.code import Code
from ...symbolic.algebra.error_bounds import magnitudes, rounding_errors
from ...symbolic.algebra.shortening import shortened, with_half_angle_tangents
from ...symbolic.algebra.terms import MAX_TERMS, Term, subterms
from ...symbolic.entries import Entry
from ...symbolic.term_builder import DimensionedTerm, RiskKind
from ...symbolic.text.dimensions import ENERGY, MASS, POWER, TIME, Dimension
from ...symbolic.text.spelling import rate_of
from ..definition.scope import Scope
from ..definition.system_table import Definition

MAX_EQUATION_TERMS = 30_000  # so that deriving them, or refusing to, takes a moment
FOLD = 1e-8  # of a root's argument, as it would be if nothing in it cancelled
ROLES = {"lagrangian": "the Lagrangian", "kinetic": "the kinetic energy", "potential": "the potential"}


class Particle(NamedTuple):
    mass: Term
    at: list[Term]


class Equations:
    def __init__(self, definition: Definition) -> None:
        self.definition, self.scope = definition, Scope(definition)
        scope = self.scope
        self.graph, self.names = scope.graph, list(definition.starts)
        rate_names = [rate_of(name) for name in self.names]
        self.layout = StateLayout(coordinates=self.names, rates=rate_names, totals=RUNNING_TOTALS)
        self.motion = self.layout.span("coordinates", "rates")  # the part of the state that the equations depend on
        self.graph.limit = MAX_EQUATION_TERMS
        self.inputs = [scope.t, *scope.coordinates, *scope.rates]
        self.by_coordinate, self.by_rate = (
            list(map(partial_derivative, scope.coordinates)),
            list(map(partial_derivative, scope.rates)),
        )
        self._codes: dict[tuple[Term, ...], Code] = {}
        self.particles = self._particles()
        typed = {key: self._read(definition.energies.get(key), ENERGY, role) for key, role in ROLES.items()}
        self.dissipation = self._read(definition.energies.get("dissipation"), POWER, "Rayleigh's function")
        self.forces = [
            self._read(definition.forces.get(name), ENERGY / given.dimension, f"the force on {name}")
            for name, given in definition.starts.items()
        ]
        with within("system", "system"):
            try:
                self._energies(typed)
                self._derive()
            except ArithmeticError:
                raise ValueError(
                    "a derivative of it divides by zero or overflows everywhere; check its numbers"
                ) from None
        scope.resolve()
        self.graph.limit = MAX_TERMS

    def _read(self, entry: Entry | None, wanted: Dimension, role: str) -> Term:
        if entry is None:
            return self.graph.zero
        term = self.scope.read(entry, wanted, role, is_physics=True).term
        with entry.place():
            if term.depends_on(self.scope.accelerations):
                raise ValueError(f"{role} cannot depend on an acceleration; write it in coordinates, rates and t")
        return term

    def _particles(self) -> dict[str, Particle]:
        scope, found = self.scope, {}
        moving = [*scope.rates, *scope.accelerations]
        for name, entry in self.definition.parts.items():
            with entry.place():
                if name not in scope.values or scope.values[name].term.depends_on(moving):
                    raise ValueError("a position cannot depend on a rate; write it in coordinates and t")
        for name, point in self.definition.points.items():
            if point.mass:
                at = [scope.values[f"{name}_{axis}"].term for axis in "xyz"]
                found[name] = Particle(self._read(point.mass, MASS, "a mass"), at)
        return found

    def _energies(self, typed: dict[str, Term]) -> None:
        given, total, rate_of = self.definition.energies, self.graph.total, self.scope.rate_of
        self.of_particles = total(p.mass / 2 * total(rate_of(x) ** 2 for x in p.at) for p in self.particles.values())
        if "lagrangian" in given:
            self.lagrangian = typed["lagrangian"]
            try:
                self.potential = -self.at_rest([self.lagrangian])[0]
            except (ArithmeticError, ValueError):
                raise ValueError("L has no value at zero rates; give kinetic and potential in its place") from None
            self.kinetic = self.lagrangian + self.potential
        else:
            self.kinetic, self.potential = (
                typed["kinetic"] if "kinetic" in given else self.of_particles,
                typed["potential"],
            )
            self.lagrangian = self.kinetic - self.potential

    def _derive(self) -> None:
        scope, dot, lagrangian, count = self.scope, self.graph.dot, self.lagrangian, len(self.names)
        self.momenta = [by_rate(lagrangian) for by_rate in self.by_rate]
        self.dL_dq = [by_coordinate(lagrangian) for by_coordinate in self.by_coordinate]
        self.drags = [by_rate(self.dissipation) for by_rate in self.by_rate]
        self.mass = [[self.by_rate[max(i, j)](self.momenta[min(i, j)]) for j in range(count)] for i in range(count)]
        self.mass_entries = [entry for row in self.mass for entry in row]
        d_dt_without_accelerations = Derivative(
            {scope.t: self.graph.one, **dict(zip(scope.coordinates, scope.rates, strict=True))}
        )
        parts = zip(self.dL_dq, self.momenta, self.forces, self.drags, strict=True)
        self.forcing = [
            slope - d_dt_without_accelerations(momentum) + force - drag for slope, momentum, force, drag in parts
        ]
        self.hamiltonian = dot(self.momenta, scope.rates) - lagrangian
        self.dL_dt = partial_derivative(scope.t)(lagrangian)
        self.power_lost, self.power_in = dot(self.drags, scope.rates), dot(self.forces, scope.rates) - self.dL_dt

        energy, starts = ENERGY if scope.has_units else None, self.definition.starts
        columns = {
            f"p_{name}": DimensionedTerm(momentum, energy and energy * TIME / starts[name].dimension)
            for name, momentum in zip(self.names, self.momenta, strict=True)
        }
        energies = {"kinetic": self.kinetic, "potential": self.potential, "energy": self.kinetic + self.potential}
        columns |= {
            name: DimensionedTerm(term, energy) for name, term in (energies | {"hamiltonian": self.hamiltonian}).items()
        }
        self.own_columns = columns
        scope.values = columns | scope.values  # a constant may have taken one of these names

    @property
    def is_velocity_dependent(self) -> bool:
        """Whether L may hold a force that depends on the rates, such as a magnetic one."""
        return "lagrangian" in self.definition.energies or self.potential.depends_on(self.scope.rates)

    def at_rest(self, terms: Sequence[Term]) -> list[Term]:
        return substituted(terms, dict.fromkeys(self.scope.rates, self.graph.zero))

    @cached_property
    def accelerations(self) -> list[Term]:
        """Only for a mass matrix that is known not to be singular everywhere."""
        return solve_linear(self.mass, self.forcing)

    @cached_property
    def free_accelerations(self) -> list[Term]:
        """With no drag and no forces Q."""
        parts = zip(self.forcing, self.forces, self.drags, strict=True)
        return solve_linear(self.mass, [forcing - force + drag for forcing, force, drag in parts])

    @cached_property
    def inertia_magnitudes(self) -> list[Term]:
        return magnitudes([row[i] for i, row in enumerate(self.mass)])

    @cached_property
    def noise(self) -> list[Term]:
        """The magnitudes of each coordinate's acceleration and of the two powers, of which rounding leaves 1e-16."""
        *forces, lost, given = magnitudes([*self.forcing, self.power_lost, self.power_in])
        inertias = (inertia if inertia.number != 0 else self.graph.one for inertia in self.inertia_magnitudes)
        return [*(force / inertia for force, inertia in zip(forces, inertias, strict=True)), lost, given]

    @cached_property
    def rounding(self) -> list[Term]:
        """Bounds on the rounding errors of the accelerations and the two powers, in units of the float's precision."""
        *forces, lost, given = rounding_errors([*self.forcing, self.power_lost, self.power_in], self.inputs)
        inertias = (inertia if inertia.number != 0 else self.graph.one for inertia in self.inertia_magnitudes)
        return [*(force / inertia for force, inertia in zip(forces, inertias, strict=True)), lost, given]

    @cached_property
    def energy_size(self) -> Term:
        """The size against which an error in the Hamiltonian is judged.

        Far from the origin, or against a stiff wall, the rounding of the state alone can change it by more.
        """
        (rounding,) = rounding_errors([self.hamiltonian], self.inputs)
        sizes = (self.graph.apply("abs", part) for part in (self.kinetic, self.potential, self.hamiltonian))
        return self.graph.total(sizes) + 0.01 * rounding

    @cached_property
    def columns(self) -> dict[str, DimensionedTerm]:
        """Those that are not in the state, in their order."""
        momenta = {name: value for name, value in self.own_columns.items() if name.startswith("p_")}
        named = {name: self.scope.values[name] for name in (*self.definition.defined, *self.definition.parts)}
        return momenta | named | self.own_columns

    def _closed(self, terms: Sequence[Term]) -> list[Term]:
        """With each acceleration replaced by its solution."""
        if not any(term.depends_on(self.scope.accelerations) for term in terms):
            return list(terms)
        return substituted(terms, dict(zip(self.scope.accelerations, self.accelerations, strict=True)))

    @property
    def constants(self) -> list[Term]:
        return [*self.scope.constants, *self.scope.fixed]

    def code(self, terms: Sequence[Term], more: Sequence[Term] = ()) -> Code:
        """For these terms, from t, the coordinates, the rates, and any more variables."""
        key = *terms, *more
        if key not in self._codes:
            self._codes[key] = Code(self._closed(terms), [*self.inputs, *more], self.constants)
        return self._codes[key]

    @cached_property
    def totals(self) -> list[Term]:
        """The running totals in the state, on which nothing depends."""
        return [self.graph.variable(name) for name in RUNNING_TOTALS]

    @cached_property
    def rhs(self) -> Code:
        return Code(self.changes, [*self.inputs, *self.totals], self.constants, self.checks)

    @property
    def changes(self) -> list[Term]:
        """The rate of change of each component of the state."""
        return [*self.scope.rates, *self.accelerations, self.power_lost, self.power_in]

    @cached_property
    def short_changes(self) -> list[Term]:
        """The same in fewer operations, for arrays."""
        count = len(self.names)
        short = shortened([*self.forcing, *self.mass_entries], self.scope.coordinates, self.inputs)
        mass = [short[count * (k + 1) : count * (k + 2)] for k in range(count)]
        return [*self.scope.rates, *solve_linear(mass, short[:count]), self.power_lost, self.power_in]

    @cached_property
    def watched_hamiltonian(self) -> Code:
        """H in a form that is quick on arrays, since the solver checks it twice in every step."""
        short = shortened(self._closed([self.hamiltonian]), self.scope.coordinates, self.inputs)
        return Code(with_half_angle_tangents(short, self.inputs), self.inputs, self.constants, in_place=True)

    @cached_property
    def checks(self) -> list[Term]:
        """These have no value where a column has none. The solver works them out too, so that it stops there."""
        risks = [risk for risk in self.scope.risks if risk.kind in (RiskKind.ROOT, RiskKind.LOGARITHM, RiskKind.RANGE)]
        # Where a root in T comes to zero the coordinates fold back, and the motion would bounce off the fold.
        in_kinetic = set(subterms([self.kinetic]))
        margins = [risk.margin for risk in risks if risk.margin in in_kinetic]
        folds = [(margin - FOLD * size) ** 0.5 for margin, size in zip(margins, magnitudes(margins), strict=True)]
        return self._closed([*(risk.result for risk in risks), *folds])
