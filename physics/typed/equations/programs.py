"""Turns terms into programs: generated code that first solves for any unknowns that the terms hold.

The unknowns obey M x = f + Aᵀ λ with A x + b = 0. Usually that is solved on the terms themselves, once for the whole
kind of system, so that a program is straight-line code:

    (A M⁻¹ Aᵀ) λ = −b − A M⁻¹ f,    x = M⁻¹ (f + Aᵀ λ).

For a system whose `Geometry` is not regular, a program has two parts, with a numerical solution between them.

The contacts' forces are found first, by `dynamics/contacts`, and a program that needs them takes them as inputs.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ...symbolic.algebra.calculus import substituted
from ...symbolic.algebra.code import BoundCode, Code
from ...symbolic.algebra.matrices import Factorisation, Matrix, SparsestFirst, products, sparse
from ...symbolic.algebra.shortening import shortened, with_half_angle_tangents
from ...symbolic.algebra.terms import Term, Variables, mask_of
from . import numerical
from .equations import Equations
from .numerical import Geometry


class Problem(NamedTuple):
    """One pair of right-hand sides, with the variables that stand for its solution."""

    x: Sequence[Term]
    multipliers: Sequence[Term]  # none, if they are not wanted
    forcing: Sequence[Term]  # f
    bias: Sequence[Term]  # b


class LinearSystem:
    """The matrices M and A, and the problems that are solved with them."""

    def __init__(self, mass: Matrix, rows: Matrix, problems: list[Problem]) -> None:
        self.mass, self.rows, self.problems = mass, rows, problems
        self._solutions: dict[int, dict[Term, Term]] = {}

    def rewritten(self, rewrite: Callable[[list[Term]], list[Term]]) -> "LinearSystem":
        """The same system with all its terms passed together through a function."""
        lists = [
            *self.mass,
            *self.rows,
            *(side for problem in self.problems for side in (problem.forcing, problem.bias)),
        ]
        terms = list(dict.fromkeys(term for items in lists for term in items))
        new = dict(zip(terms, rewrite(terms), strict=True)).__getitem__
        mass, rows = ([list(map(new, row)) for row in matrix] for matrix in (self.mass, self.rows))
        problems = [one._replace(forcing=[*map(new, one.forcing)], bias=[*map(new, one.bias)]) for one in self.problems]
        return LinearSystem(mass, rows, problems)

    def needed_for(self, terms: Sequence[Term]) -> list[Problem]:
        used = mask_of(terms)
        return [problem for problem in self.problems if used & mask_of([*problem.x, *problem.multipliers])]

    @cached_property
    def _mass_factors(self) -> Factorisation:
        """A system with constraints has a positive definite M, so it may be eliminated in the cheapest order."""
        return SparsestFirst(self.mass) if self.rows else Factorisation(self.mass)

    @cached_property
    def _responses(self) -> Matrix:
        """M⁻¹ Aᵀ, with a row for each constraint."""
        return [self._mass_factors.solve(row) for row in self.rows]

    @cached_property
    def _constraint_factors(self) -> Factorisation:
        return Factorisation(products(self.rows, self._responses))

    def solve(self, forcing: Sequence[Term], bias: Sequence[Term]) -> tuple[list[Term], list[Term]]:
        """x and λ for these f and b."""
        x = self._mass_factors.solve(forcing)
        if not self.rows:
            return x, []
        dot = x[0].graph.dot
        misses = [-(own + dot(row, x)) for row, own in zip(self.rows, bias, strict=True)]
        multipliers, columns = self._constraint_factors.solve(misses), zip(*self._responses, strict=True)
        return [free + dot(column, multipliers) for free, column in zip(x, columns, strict=True)], multipliers

    def solution(self, problem: Problem) -> dict[Term, Term]:
        """The term for each of the problem's variables."""
        number = self.problems.index(problem)
        if number not in self._solutions:
            x, multipliers = self.solve(problem.forcing, problem.bias)
            self._solutions[number] = dict(zip([*problem.x, *problem.multipliers], [*x, *multipliers], strict=False))
        return self._solutions[number]


class Programs:
    """Makes the programs of one kind of system. Each is made only once."""

    def __init__(self, equations: Equations) -> None:
        self.equations, scope = equations, equations.scope
        self.constants = [*scope.constants, *scope.fixed_constants]
        constraints, zero = equations.constraints, equations.graph.zero
        mass, forcing = equations.linear_equations
        problems = [Problem(scope.accelerations, scope.multipliers, forcing, equations.constraint_bias)]
        if constraints:
            no_force = [zero] * len(forcing)
            gaps = [one.miss if one.is_holonomic else zero for one in constraints]
            problems.append(Problem(equations.displacements, (), no_force, gaps))
            problems.append(Problem(equations.rate_changes, (), no_force, [one.on_velocities for one in constraints]))
        self._systems = {(False, False): LinearSystem(mass, equations.constraint_matrix, problems)}
        self._programs: dict[tuple[Term, ...], Program] = {}

    def shortened(self, terms: list[Term]) -> list[Term]:
        scope = self.equations.scope
        return shortened(terms, Variables([*scope.coordinates, *scope.auxiliary]), scope.changing)

    def linear_system(self, is_held: bool, is_short: bool) -> LinearSystem:
        """The system, perhaps in fewer operations, and perhaps with each switch held on a side."""
        if (is_held, is_short) not in self._systems:
            if is_held:
                motion = self.linear_system(False, is_short)
                only_motion = LinearSystem(motion.mass, motion.rows, motion.problems[:1])
                system = only_motion.rewritten(self.equations.switches.held)
            else:
                system = self.linear_system(False, False).rewritten(self.shortened)
            self._systems[is_held, is_short] = system
        return self._systems[is_held, is_short]

    def program(self, terms: Sequence[Term], other_inputs: Sequence[Term] = ()) -> "Program":
        """The program that computes these terms from t, the state without its totals, and any other inputs."""
        key = *terms, *other_inputs
        if key not in self._programs:
            self._programs[key] = Program(self, terms, other_inputs)
        return self._programs[key]


class Program:
    """Computes some outputs from the system's inputs and then `other_inputs`.

    It fails wherever one of the `checks` has no value. If it `is_held`, it serves a mode: each switch keeps its side,
    except in the further outputs that are `unheld`. If it `is_short`, more work goes into making its equations quick.
    If it `is_for_arrays`, it is quicker still, but all its inputs must be arrays of one shape.
    """

    def __init__(
        self,
        programs: Programs,
        outputs: Sequence[Term],
        other_inputs: Sequence[Term] = (),
        *,
        unheld: Sequence[Term] = (),
        checks: Sequence[Term] = (),
        is_held: bool = False,
        is_short: bool = False,
        is_for_arrays: bool = False,
    ) -> None:
        self._programs, equations = programs, programs.equations
        self.is_held, self._is_for_arrays = is_held and bool(equations.switches.sides), is_for_arrays
        self._outputs = [*(equations.switches.held(outputs) if self.is_held else outputs), *unheld]
        self._checks, self._inputs = checks, [*equations.inputs, *other_inputs]
        terms = [*self._outputs, *checks]
        solved = Variables([*equations.scope.unknowns, *equations.contacts.unknowns])
        self.needs_contacts = bool(equations.contacts) and any(term.depends_on(solved) for term in terms)
        self._inputs += equations.contacts.unknowns if self.needs_contacts else ()
        has_unknowns = bool(programs.linear_system(False, False).needed_for(terms))
        self._system = programs.linear_system(self.is_held and has_unknowns, is_short and has_unknowns)
        self._problems = self._system.needed_for(terms)
        scales = Variables([*equations.row_scales, *equations.column_scales])
        self._needs_geometry = bool(scales) and (has_unknowns or any(term.depends_on(scales) for term in terms))
        self._constants = [*programs.constants, *(scales if self._needs_geometry else ())]
        self._constants += equations.switches.sides if self.is_held else ()

    @cached_property
    def code(self) -> Code:
        """The straight-line form."""
        solution = {key: term for problem in self._problems for key, term in self._system.solution(problem).items()}
        outputs, checks = substituted(self._outputs, solution), substituted(self._checks, solution)
        if self._is_for_arrays:
            outputs = with_half_angle_tangents(outputs, self._programs.equations.inputs)
        return Code(outputs, self._inputs, self._constants, checks, in_place=self._is_for_arrays)

    @cached_property
    def _parts(self) -> "_NumericalCode":
        return _NumericalCode(self._system, self._problems, self._outputs, self._checks, self._inputs, self._constants)

    def bind(self, constants: list[Any], geometry: Callable[[], Geometry], sides: Any = ()) -> BoundCode:
        """The functions for one system. Its geometry is asked for only if needed, since programs work that out too."""
        found = geometry() if self._needs_geometry else None
        values = [*constants, *found.row_scales, *found.column_scales] if found else list(constants)
        if self.is_held:
            values += list(sides[: len(self._programs.equations.switches.sides)])
        if found and self._problems and not found.is_regular:
            return self._parts.bind(values, found)
        return self.code.bind(values)


class _NumericalCode:
    """Code for the entries of the linear equations, and code for the outputs once those are solved."""

    def __init__(
        self,
        system: LinearSystem,
        problems: list[Problem],
        outputs: Sequence[Term],
        checks: Sequence[Term],
        inputs: list[Term],
        constants: list[Term],
    ) -> None:
        forcing, bias = (
            [list(row) for row in zip(*side, strict=True)] for side in zip(*(p[2:] for p in problems), strict=True)
        )
        count = len(system.mass)
        self._matrices = [sparse(system.mass, count), sparse(system.rows, count)]
        self._matrices += [sparse(forcing, len(problems)), sparse(bias, len(problems))]
        unknowns = {  # each with its row and its column in the solution
            term: (row, column)
            for column, problem in enumerate(problems)
            for row, term in enumerate([*problem.x, *problem.multipliers])
        }
        self._places = np.array(list(unknowns.values())).T
        self._before = Code([entry for matrix in self._matrices for entry in matrix.entries], inputs, constants)
        self._after = Code(outputs, [*inputs, *unknowns], constants, checks)

    def bind(self, constants: list[Any], geometry: Geometry) -> BoundCode:
        before, after = self._before.bind(constants), self._after.bind(constants)
        solve, (rows, columns) = numerical.Solver(self._matrices, geometry), self._places

        def on_floats(*inputs: float) -> tuple[Any, ...]:
            return after.on_floats(*inputs, *solve(np.array(before.on_floats(*inputs)))[rows, columns].tolist())

        def on_arrays(*inputs: Any) -> tuple[Any, ...]:
            entries = before.on_arrays(*inputs)
            shape = np.broadcast_shapes(*{np.shape(value) for value in (*inputs, *entries)})
            return after.on_arrays(*inputs, *solve(numerical.stacked(entries, shape).T)[..., rows, columns].T)

        is_for_copies = before.on_floats is before.on_arrays
        return BoundCode(on_arrays if is_for_copies else on_floats, on_arrays)
