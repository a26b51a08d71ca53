"""Writes the code for one set of contact states: the forces, and how near each contact is to a change.

The code is straight-line, and solves W λ + r = 0 for the closed contacts. A second version takes λ as its inputs, for
use where W is ill-conditioned.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import NamedTuple

from ....solver.linear import EPSILON
from ....symbolic.algebra.calculus import substituted
from ....symbolic.algebra.code import Code
from ....symbolic.algebra.matrices import Factorisation
from ....symbolic.algebra.terms import MAX_TERMS, Term
from .coulomb import FORCE_TOLERANCE, SHARED_SCALE
from .status import OPEN, SLIDING, STUCK
from .terms import ContactTerms

MAX_STRAIGHT_ROWS = 16
LEAST_SLIP = 1e-14  # of a contact's speed scale: a slip has died once it has gone back by this much
HIGHEST_TINY_BOUNCE = 1e-5  # of a contact's length
OUTGROWN = 6.0  # leads; one has no effect on a slip that is longer


class _Codes(NamedTuple):
    straight: Code | None  # its last output says how ill-conditioned it was
    numerical: Code  # it takes the forces of the closed contacts' rows, and the spare slack


class Status:
    """The terms for one set of states and bounce flags."""

    def __init__(self, terms: ContactTerms, status: tuple[int, ...]) -> None:
        self._terms, self._graph, self._contacts = terms, terms.graph, terms.contacts.every
        self._states, self._flags = status[: len(self._contacts)], status[len(self._contacts) :]
        self._closed = [k for k, state in enumerate(self._states) if state != OPEN]
        self._owners = {  # of the rows whose velocities stay zero
            row: k
            for k in self._closed
            for row in self._contacts[k].rows
            if self._states[k] == STUCK or row == self._contacts[k].normal_row
        }
        self.rows = list(self._owners)
        self._unknowns, self._spare = _variables(terms)[: len(self.rows)], _variables(terms)[-1]
        self._normals, self._forces = self._pattern(self._unknowns, with_given=True)

    def _pattern(self, unknowns: Sequence[Term], with_given: bool) -> tuple[dict[int, Term], dict[int, Term]]:
        """The normal force of each closed contact and the force of each row, if those of `rows` are as given."""
        terms, zero, normals = self._terms, self._graph.zero, {}
        forces = dict(zip(self.rows, unknowns, strict=True))
        given, frictions = terms.of_each("given_normal"), terms.of_each("friction")
        for k in self._closed:
            row = self._contacts[k].normal_row
            normals[k] = forces[row] if row is not None else given[k] if with_given else zero
            if self._states[k] == SLIDING:
                sliding = (-frictions[k] * normals[k] * part for part in terms.directions[k])
                forces |= dict(zip(self._contacts[k].slip_rows, sliding, strict=True))
        return normals, forces

    # Solving on the terms

    def _rate_changes(self, forces: dict[int, Term]) -> list[Term]:
        changes = [_response(self._terms, row) for row in forces]
        return [
            self._graph.dot([change[i] for change in changes], forces.values()) for i in range(len(self._terms.forcing))
        ]

    def _results(self, forces: dict[int, Term]) -> list[Term]:
        """W λ, for the `rows`."""
        acting = {row: force for row, force in forces.items() if force.number != 0}
        return [self._graph.dot([_delassus(self._terms, row, k) for k in acting], acting.values()) for row in self.rows]

    def _factors(self, columns: list[dict[int, Term]]) -> tuple[Factorisation, Term]:
        """The factors of W for these unit sets of forces, and a measure of how ill-conditioned it is."""
        factors = Factorisation(zip(*map(self._results, columns), strict=True))
        masses = (self._terms.masses[k] for k in self._owners.values())
        return factors, self._graph.total(abs(x) / mass for x, mass in zip(factors.inverse_pivots, masses, strict=True))

    def _can_be_straight(self, is_regular: bool) -> bool:
        return not self.rows or (
            is_regular and len(self.rows) <= MAX_STRAIGHT_ROWS and len(self._graph.terms) < MAX_TERMS // 2
        )

    @cached_property
    def _solution(self) -> tuple[dict[Term, Term], Term]:
        terms, graph = self._terms, self._graph
        if not self.rows:
            return {self._spare: graph.zero}, graph.zero
        units = ([graph.number(row == other) for other in self.rows] for row in self.rows)
        factors, conditioning = self._factors([self._pattern(one, with_given=False)[1] for one in units])
        free, known = _free_accelerations(terms), self._results(self._pattern([graph.zero] * len(self.rows), True)[1])
        wanted = [
            -(graph.dot(terms.matrix[row], free) + terms.bias[row] + own)
            for row, own in zip(self.rows, known, strict=True)
        ]
        return {**dict(zip(self._unknowns, factors.solve(wanted), strict=True)), self._spare: graph.zero}, conditioning

    def codes(self, outputs: list[Term], is_regular: bool) -> _Codes:
        straight = None
        if self._can_be_straight(is_regular):
            with suppress(ZeroDivisionError):  # the contacts are redundant for any values
                solution, conditioning = self._solution
                straight = self._terms.code([*substituted(outputs, solution), conditioning])
        return _Codes(straight, self._terms.code(outputs, [*self._unknowns, self._spare]))

    def projection(self, is_regular: bool) -> Code | None:
        """Code for the projected phase, as in `Snapshot.projected`, and how ill-conditioned that was."""
        terms, graph = self._terms, self._graph
        if not self._can_be_straight(is_regular):
            return None
        try:
            factors, conditioning = self._factors([{row: graph.one} for row in self.rows])
        except ZeroDivisionError:
            return None
        gaps = terms.of_each("gap")
        misses = [-gaps[k] if row == self._contacts[k].normal_row else graph.zero for row, k in self._owners.items()]
        displacements, changes = (
            self._rate_changes(dict(zip(self.rows, factors.solve(wanted), strict=True)))
            for wanted in (misses, [-terms.velocities[row] for row in self.rows])
        )
        of_rates = dict(zip(terms.equations.scope.rates, changes, strict=True))
        phase = zip(terms.equations.phase_variables, terms.displaced(displacements), strict=True)
        return terms.code([*(new + of_rates.get(part, graph.zero) for part, new in phase), conditioning])

    # The outputs

    def _generalised_force(self, number: int, forcing: Term) -> Term:
        """If it cancels the other forces but for rounding, it is made to do so exactly, so that nothing creeps."""
        graph, rows = self._graph, self._terms.contacts.rows
        gradient = self._terms.held([rows[row].gradient[number] for row in self._forces])
        force = graph.dot(gradient, self._forces.values())
        if force.number == 0 or not self.rows:
            return force
        rounding = 64 * EPSILON * graph.dot(map(abs, gradient), map(abs, self._forces.values()))
        return force - (force + forcing) * ((1 + graph.apply("sign", rounding - abs(force + forcing))) / 2)

    def _bounce_rate(self, number: int) -> Term:
        """Bounces that die away lose speed steadily, at (1 − e) / 2 of the acceleration that presses them."""
        terms, row = self._terms, self._contacts[number].normal_row
        if row is None or not self._flags[number]:
            return self._graph.zero
        if self._states[number] == OPEN:
            return terms.velocities[row]
        return (terms.of_each("restitution")[number] - 1) / 2 * self._normals[number] / terms.masses[number]

    def unknowns(self) -> list[Term]:
        """The term for each of the contacts' `unknowns`."""
        terms, graph, contacts = self._terms, self._graph, self._terms.contacts
        found = {self._contacts[k].normal_force: normal for k, normal in self._normals.items()}
        found |= {contacts.rows[row].force: force for row, force in self._forces.items()}
        found |= {rate: self._bounce_rate(k) for k, rate in enumerate(terms.equations.scope.bounce_rates)}
        for number, forcing in enumerate(terms.held(terms.equations.forcing)):
            found[contacts.generalised_forces[number]] = self._generalised_force(number, forcing)
        sliding = {row: force for row, force in self._forces.items() if row not in self._owners}
        found[contacts.power_lost] = -graph.dot(sliding.values(), [terms.velocities[row] for row in sliding])
        at_rest = terms.held([contacts.rows[row].at_rest for row in self._forces])
        found[contacts.power_supplied] = -graph.dot(self._forces.values(), at_rest)
        return [found.get(unknown, graph.zero) for unknown in contacts.unknowns]

    def _friction_margin(self, number: int, tolerance: Term) -> Term:
        terms, graph, rows = self._terms, self._graph, self._contacts[number].slip_rows
        if self._states[number] == STUCK:
            friction, static = [self._forces[row] for row in rows], terms.of_each("static")[number]
            limit = graph.apply("max", static, terms.of_each("friction")[number]) * self._normals[number]
            return limit - (abs(friction[0]) if len(rows) == 1 else graph.dot(friction, friction) ** 0.5) + tolerance
        lead, slip = terms.equations.scope.leads[number], [terms.velocities[row] for row in rows]
        length = (graph.dot(lead, lead) + 1e-300) ** 0.5
        doubt = 1e-4 * length if len(rows) == 2 else graph.zero  # of the direction in which it began
        return graph.dot(slip, lead) / length + LEAST_SLIP * terms.speed_scales[number] + doubt

    def margins(self) -> list[Term]:
        """For each contact, three numbers that are positive for as long as it can keep its state."""
        terms, one, found = self._terms, self._graph.one, []
        shared = SHARED_SCALE * self._graph.total(terms.force_scales[k] for k in self._closed)
        for k, (gap, size) in enumerate(zip(terms.of_each("gap"), terms.equations.scope.bounce_sizes, strict=True)):
            if self._states[k] != OPEN:
                scale = terms.force_scales[k] + shared
                tolerance = (2 * FORCE_TOLERANCE + self._spare) * scale + 1e-13 * abs(self._normals[k])
                of_friction = self._friction_margin(k, tolerance) if self._contacts[k].slip_rows else one
                found += [self._normals[k] + tolerance, of_friction, size if self._flags[k] else one]
            elif self._flags[k]:
                found += [size, one, HIGHEST_TINY_BOUNCE * terms.lengths[k] - size]
            else:
                found += [gap + terms.gap_roundings[k] if self._contacts[k].gap else one, one, one]
        return [margin + 1e-280 if margin.number is None else margin for margin in found]


@lru_cache(maxsize=16)
def _variables(terms: ContactTerms) -> list[Term]:
    """A variable for the force of each row, and one for the spare slack."""
    return [terms.graph.variable("force") for _ in range(len(terms.velocities) + 1)]


@lru_cache(maxsize=16)
def _free_accelerations(terms: ContactTerms) -> list[Term]:
    return terms.linear.solve(terms.forcing, terms.constraint_bias)[0]


@lru_cache(maxsize=1024)
def _response(terms: ContactTerms, row: int) -> list[Term]:
    """The change in the rates that a unit impulse on one row makes."""
    return terms.linear.solve(terms.matrix[row], [terms.graph.zero] * len(terms.constraint_bias))[0]


def _delassus(terms: ContactTerms, row: int, column: int) -> Term:
    return terms.graph.dot(terms.matrix[min(row, column)], _response(terms, max(row, column)))


status_of = lru_cache(maxsize=256)(Status)


@lru_cache(maxsize=512)
def codes_of(status: Status, outputs: Callable[[Status], list[Term]], is_regular: bool) -> _Codes:
    return status.codes(outputs(status), is_regular)


projection_of = lru_cache(maxsize=256)(Status.projection)


@lru_cache(maxsize=16)
def lead_code(terms: ContactTerms) -> Code | None:
    """Code for the phase with each lead on a surface turned to its slip, once the slip has outgrown it."""
    graph = terms.graph
    new: dict[Term, Term] = {}
    for contact, lead, length in zip(
        terms.contacts.every, terms.equations.scope.leads, terms.lead_lengths, strict=True
    ):
        if len(lead) == 2:
            slip = [terms.velocities[row] for row in contact.slip_rows]
            excess = graph.dot(slip, lead) - OUTGROWN * graph.dot(lead, lead)
            is_ahead, per_slip = (
                graph.apply("max", graph.apply("sign", excess), 0),
                length / (graph.dot(slip, slip) + 1e-300) ** 0.5,
            )
            new |= {old: old * (1 - is_ahead) + is_ahead * per_slip * own for old, own in zip(lead, slip, strict=True)}
    return terms.code([new.get(part, part) for part in terms.equations.phase_variables]) if new else None
