"""Finds which contacts are open, sliding or stuck, for all of them together, and what forces they exert.

The *results* W λ + r are the accelerations of the contacts' rows, if λ are their forces. The same problem gives the
velocities after an impact, if λ are impulses. For each contact,

    the normal force and the normal result are not negative, and one of them is zero;
    friction is within its cone and the slip's result is zero, or friction is at its limit and opposes the slip.

This is a complementarity problem. It is solved by trying states, beginning with all the contacts closed and stuck, and
changing first those that break their laws.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ....model import Array
from .least_set import Cone, Undetermined, least_slack
from .status import OPEN, SLIDING, STUCK

FORCE_TOLERANCE = 1e-12  # of a contact's force scale; the motion goes on until its law is broken by twice as much
SHARED_SCALE = 1e-3  # of all the closed contacts' force scales, which each takes, since their roundings reach it
RESULT_TOLERANCE = 1e-9  # of the result that a force of that scale would give
REDUNDANT = 1e-11  # a smaller singular value of the scaled W counts as zero
WELL_CONDITIONED = 1e7  # a smaller bound on its condition number shows that it has no such value
MAX_TRIALS = 800  # sets of states; that is all there are for four contacts with friction
MAX_TURNS = 30  # iterations for the directions in which contacts begin to slide on a surface


class Law(NamedTuple):
    """One contact in a problem. The indices are those of its rows."""

    normal: int | None
    slips: list[int]
    given_normal: float | None  # if its normal force is not to be found
    friction: float
    static: float
    direction: Array | None  # of its slip, if that is not zero
    scale: float  # of its forces
    mass: float  # the force that gives a result of about 1


class Trial(NamedTuple):
    """A state for each contact, and the direction in which each slides if it does."""

    states: tuple[int, ...]
    directions: tuple[Array | None, ...]

    @property
    def key(self) -> tuple[object, ...]:
        """It is the same for trials that lead to the same solution."""
        pairs = zip(self.states, self.directions, strict=True)
        return tuple(
            (state, way[0]) if state == SLIDING and way is not None and len(way) == 1 else state for state, way in pairs
        )

    def changed(self, number: int, state: int, direction: Array | None) -> "Trial":
        states, directions = list(self.states), list(self.directions)
        states[number], directions[number] = state, direction
        return Trial(tuple(states), tuple(directions))


class Solution(NamedTuple):
    trial: Trial
    forces: Array  # for every row
    results: Array
    scales: list[float]  # of each contact's forces
    spare: float  # slack that these forces lack, but which other forces with the same results would have


def unit(vector: Array) -> Array:
    length = np.hypot.reduce(abs(vector))
    return vector / length if length else np.eye(len(vector))[0]


def pseudo_inverse(matrix: Array) -> tuple[Array, Array]:
    """That of a scaled W, and the rows that span its null space. A plain inverse is far quicker, if it will do."""
    with suppress(np.linalg.LinAlgError):
        inverse = np.asarray(np.linalg.inv(matrix), dtype=float)
        if np.linalg.norm(inverse) * max(float(np.linalg.norm(matrix)), 1) < WELL_CONDITIONED:
            return inverse, inverse[:0]
    left, values, right = np.linalg.svd(matrix)
    rank = int((values > REDUNDANT * max(values[0], 1)).sum())
    return right[:rank].T / values[:rank] @ left[:, :rank].T, right[rank:]


class Problem:
    def __init__(self, responses: Array, free: Array, laws: Sequence[Law]) -> None:
        """`responses` is W, and `free` is r."""
        self._responses, self._free, self.laws = responses, free, laws

    # The forces for given states

    def _unknowns(self, trial: Trial) -> tuple[list[int], Array, Array, Array]:
        """The rows whose results must be zero, and the root of each one's mass; then T and λ₀ of λ = T y + λ₀."""
        masses: list[float] = []
        rows, pattern = [], []
        known = np.zeros(len(self._free))
        for law, state, direction in zip(self.laws, *trial, strict=True):
            if state == OPEN:
                continue
            per_normal = np.zeros(len(known))
            if law.normal is not None:
                per_normal[law.normal] = 1
            if state == SLIDING and direction is not None:
                per_normal[law.slips] = -law.friction * direction
            if law.given_normal is not None:
                known += law.given_normal * per_normal
            elif law.normal is not None:
                rows.append(law.normal)
                pattern.append(per_normal)
            for row in law.slips if state == STUCK else ():
                rows.append(row)
                pattern.append((np.arange(len(known)) == row).astype(float))
            masses += [law.mass] * (len(rows) - len(masses))
        return rows, np.sqrt(masses), np.reshape(pattern, (len(rows), len(known))).T, known

    def _cone(self, number: int, trial: Trial, scales: list[float]) -> Cone:
        law = self.laws[number]
        normal, slips = law.normal if law.given_normal is None else None, law.slips * (trial.states[number] == STUCK)
        return Cone(normal, law.given_normal or 0.0, slips, law.static, scales[number])

    def forces(self, trial: Trial) -> Solution:
        """The forces with which the contacts would keep these states, whether or not their laws allow those."""
        closed = [number for number, state in enumerate(trial.states) if state != OPEN]
        shared = SHARED_SCALE * sum(self.laws[number].scale for number in closed) + 1e-290
        scales, spare = [law.scale + shared for law in self.laws], 0.0
        rows, roots, pattern, forces = self._unknowns(trial)
        if rows:
            matrix = roots[:, None] * (self._responses[rows] @ pattern) * roots
            wanted = -roots * (self._free[rows] + self._responses[rows] @ forces)
            inverse, null_space = pseudo_inverse(matrix)
            scaled = inverse @ wanted
            found = roots * (scaled + inverse @ (wanted - matrix @ scaled))  # refined once, to get the last digits
            if not len(null_space):
                forces = forces + pattern @ found
            else:
                freedom, _ = np.linalg.qr(roots[:, None] * null_space.T)
                forces = forces + pattern @ (found - freedom @ (found @ freedom))
                cones = [self._cone(number, trial, scales) for number in closed]
                if least_slack(cones, forces) < -FORCE_TOLERANCE / 4:
                    forces, slack = Undetermined(forces, pattern @ freedom, cones).chosen()
                    spare = max(slack, 0.0)
        return Solution(trial, forces, self._responses @ forces + self._free, scales, spare)

    def disagreement(self, solution: Solution) -> float:
        """The greatest result that should be zero, in its tolerances. Only redundant contacts can leave one."""
        worst = 0.0
        for law, state, scale in zip(self.laws, solution.trial.states, solution.scales, strict=True):
            normal = [law.normal] if law.normal is not None and law.given_normal is None else []
            for row in (normal + law.slips * (state == STUCK)) * (state != OPEN):
                worst = max(worst, abs(solution.results[row]) * law.mass / scale / RESULT_TOLERANCE)
        return worst

    # The directions of slips that are only beginning

    def _turned(self, trial: Trial, numbers: list[int], angles: Array) -> tuple[Solution, Array, Array]:
        """The solution for these directions, and each result along and across its direction, in units of its scale."""
        for number, angle in zip(numbers, angles, strict=True):
            trial = trial.changed(number, SLIDING, np.array([np.cos(angle), np.sin(angle)]))
        solution = self.forces(trial)
        results = [
            solution.results[self.laws[k].slips] @ [1, 1j] * self.laws[k].mass / solution.scales[k] for k in numbers
        ]
        relative = np.array(results) * np.exp(-1j * angles)
        return solution, relative.real, relative.imag

    def _with_directions(self, trial: Trial) -> Solution:
        """The forces, with each slip that begins on a surface turned until it goes the way of its result."""
        ways = {
            number: way
            for number, (law, state, way) in enumerate(zip(self.laws, *trial, strict=True))
            if state == SLIDING and way is not None and law.direction is None and len(law.slips) == 2
        }
        if not ways:
            return self.forces(trial)
        numbers, angles = list(ways), np.array([np.arctan2(way[1], way[0]) for way in ways.values()])
        for turn in range(MAX_TURNS):
            solution, along, across = self._turned(trial, numbers, angles)
            if abs(across).max() < 1e-14:
                break
            if turn < 3:  # a safe step, as in a proximal method, since Newton's needs a good start
                limits = [np.hypot(*solution.forces[self.laws[k].slips]) / solution.scales[k] for k in numbers]
                angles = angles + np.arctan2(across, np.maximum(along, 0) + len(numbers) * np.array(limits))
            else:
                nudged = [self._turned(trial, numbers, angles + nudge)[2] for nudge in 1e-7 * np.eye(len(angles))]
                step = np.linalg.lstsq((np.transpose(nudged) - across[:, None]) / 1e-7, -across, rcond=1e-7)[0]
                if abs(step).max() < 1e-14:
                    break
                angles = angles + step / max(2 * abs(step).max(), 1)
        return solution

    # The search for the states

    def _closed(self, number: int) -> tuple[int, Array | None]:
        """The state to try first for a contact that is closed."""
        law = self.laws[number]
        return (STUCK, None) if law.slips and law.direction is None else (SLIDING, law.direction)

    def _remedy(self, number: int, solution: Solution) -> tuple[float, int, Array | None] | None:
        """If a contact breaks its law: by what share of its scale, and the state and the direction to try instead."""
        law, state, direction = self.laws[number], solution.trial.states[number], solution.trial.directions[number]
        per_result = law.mass / solution.scales[number]
        lifting = (
            0.0 if law.normal is None or law.given_normal is not None else solution.results[law.normal] * per_result
        )
        if state == OPEN:
            return (-lifting, *self._closed(number)) if lifting < -RESULT_TOLERANCE else None
        pushing, gripping = self._cone(number, solution.trial, solution.scales).slacks(solution.forces)
        if pushing < -FORCE_TOLERANCE or abs(lifting) > RESULT_TOLERANCE:
            return max(-pushing, lifting), OPEN, None
        slipping = solution.results[law.slips] * per_result
        if state == STUCK and gripping < -FORCE_TOLERANCE:
            return -gripping, SLIDING, unit(-solution.forces[law.slips])
        if state == STUCK and abs(slipping).max() > RESULT_TOLERANCE:
            return abs(slipping).max(), SLIDING, unit(slipping)
        if state == SLIDING and direction is not None and law.direction is None:
            along = float(slipping @ direction)
            if (miss := max(-along, 0.01 * abs(slipping - along * direction).max())) > RESULT_TOLERANCE:
                return miss, STUCK, None
        return None

    def _remedies(self, solution: Solution) -> dict[int, tuple[int, Array | None]]:
        """For each contact that breaks its law, the worst first."""
        found = {number: remedy for number in range(len(self.laws)) if (remedy := self._remedy(number, solution))}
        return {number: found[number][1:] for number in sorted(found, key=lambda number: -found[number][0])}

    def _neighbours(self, solution: Solution) -> Iterator[Trial]:
        """Every trial that differs from this one in one contact."""
        for number, law in enumerate(self.laws):
            options = [self._closed(number), *[(OPEN, None)] * (law.given_normal is None)]
            if law.slips and law.direction is None:
                way = unit(solution.results[law.slips] * law.mass - solution.forces[law.slips])
                options += [(SLIDING, way), (SLIDING, -way)]
            yield from (solution.trial.changed(number, *option) for option in options)

    def _allowed(self, trial: Trial) -> Solution | None:
        solution = self._with_directions(trial)
        return None if self._remedies(solution) else solution

    def _as_stuck_as_possible(self, solution: Solution, refused: object) -> Solution:
        """Static friction may exceed sliding friction, and a contact that can stay stuck then does."""
        for number, law in enumerate(self.laws):
            if solution.trial.states[number] == SLIDING and law.slips and law.direction is None:
                trial = solution.trial.changed(number, STUCK, None)
                solution = (trial.key != refused and self._allowed(trial)) or solution
        return solution

    def solve(self, refused: Trial | None = None) -> Solution | None:
        """The solution, or None if there is none. `refused` is a trial that is known to have just failed."""
        first = [self._closed(number) for number in range(len(self.laws))]
        likely = [Trial(tuple(state for state, _ in first), tuple(way for _, way in first))]
        others: deque[Iterator[Trial]] = deque()
        seen: set[object] = set()
        refused_key = refused and refused.key
        while len(seen) < MAX_TRIALS and (likely or others):
            if not (trial := likely.pop() if likely else next(others[0], None)):
                others.popleft()
            elif trial.key not in seen:
                seen.add(trial.key)
                solution = self._with_directions(trial)
                if not (remedies := self._remedies(solution)) and trial.key != refused_key:
                    return self._as_stuck_as_possible(solution, refused_key) if len(self.laws) > 1 else solution
                others.append(self._neighbours(solution))
                all_at_once = solution.trial
                for number, remedy in reversed(remedies.items()):
                    likely.append(solution.trial.changed(number, *remedy))
                    all_at_once = all_at_once.changed(number, *remedy)
                likely.append(all_at_once)
        return None

    def has_another(self, solution: Solution) -> bool:
        """Whether a contact that slips could as well be open as closed, with another motion: Painlevé's paradox."""
        for number, law in enumerate(self.laws):
            if law.direction is not None and law.friction and law.given_normal is None:
                state = SLIDING if solution.trial.states[number] == OPEN else OPEN
                other = self._allowed(solution.trial.changed(number, state, law.direction))
                assert law.normal is not None
                difference = abs(other.results - solution.results)[law.normal] if other else 0.0
                if difference * law.mass > 1e3 * RESULT_TOLERANCE * solution.scales[number]:
                    return True
        return False
