"""A system with contacts at one instant, as numbers: what a change of state or a redundant set of contacts needs."""

from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from ....model import Array
from ....symbolic.algebra.code import BoundCode, Code
from ....symbolic.algebra.matrices import Sparse, sparse
from ....symbolic.algebra.terms import Term
from ...equations.numerical import Geometry
from .coulomb import REDUNDANT, Law, Problem, Solution, Trial, pseudo_inverse
from .status import OPEN, SLIDING, STUCK, places_of
from .terms import ContactTerms


class _SnapshotCode:
    def __init__(self, terms: ContactTerms) -> None:
        equations, count = terms.equations, len(terms.forcing)
        self.mass, self.constraints, self.rows = (
            sparse(matrix, count) for matrix in (terms.linear.mass, terms.linear.rows, terms.matrix)
        )
        fields = "gap", "given_normal", "restitution", "friction", "static"
        groups: dict[str, list[Term]] = {field: terms.of_each(field) for field in fields} | {
            "mass": self.mass.entries,
            "constraints": self.constraints.entries,
            "rows": self.rows.entries,
            "forcing": terms.forcing,
            "constraint_bias": terms.constraint_bias,
            "bias": terms.bias,
            "velocities": terms.velocities,
            "directions": [
                part
                for contact, direction in zip(terms.contacts.every, terms.directions, strict=True)
                for part in (*[terms.graph.zero] * (contact.normal_row is not None), *direction)
            ],
            "lengths": terms.lengths,
            "masses": terms.masses,
            "force_scales": terms.force_scales,
            "speed_scales": terms.speed_scales,
            "lead_lengths": terms.lead_lengths,
            "hamiltonian": [equations.hamiltonian],
        }
        ends = pairwise(accumulate(map(len, groups.values()), initial=0))
        self.spans = {name: slice(*span) for name, span in zip(groups, ends, strict=True)}
        self.values = terms.code([term for group in groups.values() for term in group])
        displacements = [terms.graph.variable("displacement") for _ in range(count)]
        self.displaced = terms.code(terms.displaced(displacements), displacements)


_code_of = lru_cache(maxsize=16)(_SnapshotCode)


class Setting:
    """The contacts' terms with the values of their constants, which may be arrays for many copies."""

    def __init__(self, terms: ContactTerms, constants: list[Any], geometry: Geometry | None) -> None:
        """`geometry` is that of the constraints, if there are any."""
        self.terms, self.constants, self.geometry = terms, constants, geometry
        self.equations, self.contacts = terms.equations, terms.contacts.every
        self.places, self.is_for_copies = places_of(terms.equations), any(map(np.ndim, constants))
        self._bound: dict[Code, BoundCode] = {}

    def bind(self, code: Code) -> BoundCode:
        if code not in self._bound:
            self._bound[code] = code.bind(self.constants)
        return self._bound[code]

    def of_copy(self, number: int) -> "Setting":
        if not self.is_for_copies:
            return self
        return Setting(self.terms, [one[number] if np.ndim(one) else one for one in self.constants], self.geometry)

    def evaluate(self, code: Code, *inputs: float) -> Array:
        """The outputs for one copy, with NaN for those that have no value."""
        try:
            return np.array(self.bind(code).on_floats(*inputs), dtype=float)
        except (ValueError, ArithmeticError):
            with np.errstate(all="ignore"):
                return np.array(self.bind(code).on_arrays(*map(np.float64, inputs)), dtype=float)


class Snapshot:
    """The equations of one copy at one instant. Each array has an entry for each contact, or for each of their rows."""

    def __init__(self, setting: Setting, t: float, state: Array) -> None:
        """`state` may be without its running totals."""
        self.setting, self.t, self.state = setting, t, state
        self._code, self._inputs = _code_of(setting.terms), [t, *state[setting.equations.phase].tolist()]
        self.values = setting.evaluate(self._code.values, *self._inputs)
        self.velocities, self.directions = self._group("velocities"), self._group("directions")
        self.gaps, self.given_normals, self.restitutions, self.frictions, self.statics = (
            self._group(name).tolist() for name in ("gap", "given_normal", "restitution", "friction", "static")
        )
        self.lengths, self.masses, self.force_scales, self.speed_scales, (self.hamiltonian,) = (
            self._group(name).tolist() for name in ("lengths", "masses", "force_scales", "speed_scales", "hamiltonian")
        )
        self.states = [min(max(round(state[place.state]), OPEN), STUCK) for place in setting.places]

    def _group(self, name: str) -> Array:
        return self.values[self._code.spans[name]]

    @property
    def lead_lengths(self) -> Array:
        return self._group("lead_lengths")

    def with_rates_of(self, state: Array) -> "Snapshot":
        """The same instant in a state with other rates, which leave the responses to an impulse as they are."""
        other = Snapshot(self.setting, self.t, state)
        vars(other).update(_mobility=self._mobility, rate_changes=self.rate_changes, responses=self.responses)
        return other

    def _matrix(self, matrix: Sparse, name: str) -> Array:
        result = np.zeros(matrix.shape)
        result[matrix.rows, matrix.columns] = self._group(name)
        return result

    @cached_property
    def _mobility(self) -> tuple[Array, Array, Array | None]:
        """J; the response of the rates to forces; and with constraints, their response to the constraints' bias."""
        rows, mass = self._matrix(self._code.rows, "rows"), self._matrix(self._code.mass, "mass")
        rows[~np.isfinite(rows)] = 0  # a gap that is wide open may have no gradient, as at a string's pivot
        if not (geometry := self.setting.geometry):
            return rows, np.asarray(np.linalg.inv(mass), dtype=float), None
        # The motions that the constraints allow are the null space of A, and only those need inertia.
        left, values, right = np.linalg.svd(geometry.scaled(self._matrix(self._code.constraints, "constraints")))
        independent, allowed = np.split(right * geometry.column_scales, [geometry.rank])
        mobility = allowed.T @ np.linalg.solve(allowed @ mass @ allowed.T, allowed)
        forced = -independent.T / values[: geometry.rank] @ left[:, : geometry.rank].T * geometry.row_scales
        return rows, mobility, forced - mobility @ mass @ forced

    @cached_property
    def rate_changes(self) -> Array:
        """A column for each row, with the change in the rates that a unit impulse there makes."""
        rows, mobility, _ = self._mobility
        return mobility @ rows.T

    @cached_property
    def responses(self) -> Array:
        """W, the Delassus matrix: the change in each row's velocity that a unit impulse on each row makes."""
        return self._mobility[0] @ self.rate_changes

    @cached_property
    def free_accelerations(self) -> Array:
        """Those of the rows, if no contact acts."""
        (rows, _, forced), bias = self._mobility, self._group("bias")
        found = self._group("forcing") @ self.rate_changes + np.where(np.isfinite(bias), bias, 0)
        return found if forced is None else found + rows @ forced @ self._group("constraint_bias")

    def law(self, number: int, direction: Array | None) -> Law:
        """The law for a contact's forces, if it slips in this direction or not at all."""
        contact, friction = self.setting.contacts[number], self.frictions[number]
        given = self.given_normals[number] if contact.given_normal else None
        static, scale, mass = max(self.statics[number], friction), self.force_scales[number], self.masses[number]
        return Law(contact.normal_row, contact.slip_rows, given, friction, static, direction, scale, mass)

    def present_trial(self, numbers: Iterable[int]) -> Trial:
        """What these contacts are doing now."""
        contacts = {number: self.setting.contacts[number].slip_rows for number in numbers}
        ways = (self.directions[rows] if rows and self.states[k] == SLIDING else None for k, rows in contacts.items())
        return Trial(tuple(self.states[number] for number in contacts), tuple(ways))

    @cached_property
    def closed(self) -> list[int]:
        return [number for number, state in enumerate(self.states) if state != OPEN]

    @cached_property
    def present(self) -> tuple[Problem, Solution]:
        """The problem of the closed contacts, and their forces as they are."""
        problem = Problem(self.responses, self.free_accelerations, [self.law(number, None) for number in self.closed])
        return problem, problem.forces(self.present_trial(self.closed))

    def least_impulses(self, rows: list[int], changes: Array) -> Array:
        """The impulses on all the rows, if the velocities of these rows are to change by so much."""
        impulses = np.zeros(len(self.velocities))
        masses = [mass for mass, one in zip(self.masses, self.setting.contacts, strict=True) for _ in one.rows]
        if len(rows) == 1 and (response := self.responses[rows[0], rows[0]]) * masses[rows[0]] > REDUNDANT:
            impulses[rows[0]] = changes[0] / response
            return impulses
        roots = np.sqrt(masses)[rows]
        inverse, _ = pseudo_inverse(roots[:, None] * self.responses[rows][:, rows] * roots)
        impulses[rows] = roots * (inverse @ (roots * changes))
        return impulses

    def with_gaps_changed(self, changes: dict[int, float]) -> tuple[Array, Array | None]:
        """The state, moved as little as possible for the gaps of these contacts to change by so much.

        The second result is the push on each row (kg m) that moves it, or None if nothing changes.
        """
        state, pushes = self.state.copy(), None
        if any(changes.values()):
            rows = [self.setting.contacts[number].rows[0] for number in changes]
            pushes = self.least_impulses(rows, np.array(list(changes.values())))
            displacements = self.rate_changes @ pushes
            phase = self.setting.evaluate(self._code.displaced, *self._inputs, *displacements.tolist())
            state[: len(phase)] = phase
        return state, pushes

    def projected(self) -> Array:
        """The nearest state in which the closed contacts have no gap and the stuck ones no slip."""
        contacts, rates = self.setting.contacts, self.setting.equations.layout.places["rates"]
        state, _ = self.with_gaps_changed({k: -self.gaps[k] for k in self.closed if contacts[k].gap})
        rows = [contacts[k].rows[0] for k in self.closed if contacts[k].gap]
        rows += [row for k in self.closed if self.states[k] == STUCK for row in contacts[k].slip_rows]
        if self.velocities[rows].any():
            state[rates] += self.rate_changes @ self.least_impulses(rows, -self.velocities[rows])
        return state
