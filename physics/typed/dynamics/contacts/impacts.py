"""The impulses of all the impacts at one instant.

Impacts are taken one at a time, the fastest approach first, and those of equal speed together. Each follows Newton's
law of restitution, with Coulomb's law for the impulses. Where that would gain energy, Stronge's energetic law takes its
place. A contact that bears a load takes part in every impact without bouncing, unless it would have to pull.
"""

import math
from collections.abc import Collection, Mapping

import numpy as np

from ....model import Array
from .coulomb import Law, Problem, unit
from .snapshot import Snapshot

SAME_SPEED = 1e-9  # the share by which the speeds of two impacts may differ, if they are to be solved together
FAINT = 1e-7  # of the first impact's speed: a slower one at the same instant is not counted
MAX_ROUNDS = 4000  # after so many impacts, those that are left are taken as inelastic
MAX_STAGES = 20_000  # of an impact under Stronge's law
MAX_TURN = 2e-3  # rad, by which a slip may turn in one of those


class Jammed(Exception):
    """No impulses within the laws of these contacts can stop their approach."""

    def __init__(self, numbers: Collection[int]) -> None:
        self.numbers = list(numbers)


class Impacts:
    """Call `resolve`, and then read the attributes."""

    def __init__(self, snapshot: Snapshot, least_speeds: Mapping[int, float], loaded: Collection[int]) -> None:
        """`least_speeds` has the contacts that touch, each with the speed that counts as zero for it."""
        self._snapshot, self._least, self._loaded = snapshot, dict(least_speeds), loaded
        self._rows = {number: snapshot.setting.contacts[number].rows[0] for number in least_speeds}
        self.velocities = np.where(np.isfinite(snapshot.velocities), snapshot.velocities, 0)
        self.impulses = np.zeros(len(self.velocities))
        self.lost = 0.0  # J
        self.counts = dict.fromkeys(least_speeds, 0)
        self.fastest = 0.0  # the speed of the first impact

    def apply(self, impulses: Array) -> None:
        changes = self._snapshot.responses @ impulses
        self.lost -= float(impulses @ (self.velocities + changes / 2))
        self.velocities, self.impulses = self.velocities + changes, self.impulses + impulses

    def _law(self, number: int, scale: float, direction: Array | None = None) -> Law:
        law = self._snapshot.law(number, direction)
        return law._replace(static=law.friction, scale=scale * law.mass)

    def _by_newton(self, hit: Mapping[int, float], held: Collection[int]) -> Array:
        """The impulses for contacts that are hit, each with its restitution."""
        free, (first, *others) = self.velocities.copy(), [*hit, *held]
        for number, restitution in hit.items():
            free[self._rows[number]] *= 1 + restitution
        row, responses = self._rows[first], self._snapshot.responses
        is_plain = not (others or self._snapshot.setting.contacts[first].slip_rows)
        if is_plain and responses[row, row] * self._snapshot.masses[first] > 1e-9:
            return -free[row] / responses[row, row] * (np.arange(len(free)) == row)
        speed = -float(self.velocities[row])
        if not (solution := Problem(responses, free, [self._law(k, speed) for k in (first, *others)]).solve()):
            raise Jammed([first, *others])
        return solution.forces

    def _gains_energy(self, impulses: Array) -> bool:
        after = self.velocities + self._snapshot.responses @ impulses
        return bool(impulses @ (self.velocities + after) > 1e-13 * abs(impulses) @ abs(self.velocities))

    def _with_less_restitution(self, hit: Mapping[int, float], held: Collection[int]) -> Array:
        """If impacts would gain energy together, every restitution is lowered by the least factor that will do."""
        low, high = 0.0, 1.0
        for _ in range(50):
            share = (low + high) / 2
            gains = self._gains_energy(self._by_newton({k: share * e for k, e in hit.items()}, held))
            low, high = (low, share) if gains else (share, high)
        return self._by_newton({k: low * e for k, e in hit.items()}, held)

    def _impulse_rates(self, number: int, held: Collection[int], velocities: Array) -> Array:
        """The impulse on each row, for a unit of the normal impulse of the contact that is hit."""
        contacts, laws = self._snapshot.setting.contacts, []
        for k in (number, *(k for k in held if velocities[self._rows[k]] <= self._least[k])):
            slip = velocities[contacts[k].slip_rows]
            direction = unit(slip) if (abs(slip) > self._least[k]).any() else None
            laws.append(self._law(k, 1 / self._snapshot.masses[number], direction))
        laws[0] = laws[0]._replace(given_normal=1.0)
        if not (solution := Problem(self._snapshot.responses, 0 * velocities, laws).solve()):
            raise Jammed([number, *held])
        return solution.forces

    def _stage(self, number: int, held: Collection[int], slopes: Array, work_left: float) -> float:
        """The normal impulse after which a slip dies or turns too far, a contact comes back, or the impact ends."""
        ends, row = [math.inf], self._rows[number]
        for k in (number, *held):
            rows = self._snapshot.setting.contacts[k].slip_rows
            speed, slope = self.velocities[self._rows[k]], slopes[self._rows[k]]
            if speed * slope < 0 and abs(speed) > self._least[k]:
                ends.append(-speed / slope)
            if (abs(slip := self.velocities[rows]) > self._least[k]).any():
                length, along = float(slip @ unit(slip)), float(slopes[rows] @ unit(slip))
                across = abs(slopes[rows] - along * unit(slip)).max()
                ends += [-length / along] if along < 0 else []
                ends += [MAX_TURN * max(length, 1e-4 * self.fastest) / across] if across else []
        speed, slope = self.velocities[row], slopes[row]
        if speed >= -self._least[number] and (square := speed**2 + 2 * slope * work_left) > 0:
            ends.append(2 * work_left / (speed + math.sqrt(square)))
        return float(min(ends))

    def _by_stronge(self, number: int, restitution: float, held: Collection[int]) -> None:
        """Follow the impact as its normal impulse grows, as Routh does, until e² of the work of compression is back."""
        responses, row = self._snapshot.responses, self._rows[number]
        compression = work_left = 0.0
        for _ in range(MAX_STAGES):
            rates = self._impulse_rates(number, held, self.velocities)
            stage = self._stage(number, held, responses @ rates, work_left)
            if stage < math.inf:  # the midpoint rule, for a slip that turns
                rates = self._impulse_rates(number, held, self.velocities + responses @ rates * stage / 2)
                stage = min(stage, self._stage(number, held, responses @ rates, work_left))
            if stage == math.inf:
                break
            before = self.velocities[row]
            self.apply(stage * rates)
            work = stage * (before + self.velocities[row]) / 2
            compression, work_left = compression + max(-work, 0), work_left - work * (restitution**2 if work < 0 else 1)
            if work_left <= 1e-14 * compression and self.velocities[row] >= -self._least[number]:
                return
        raise Jammed([number, *held])

    def _round(self, speeds: Mapping[int, float], is_last: bool) -> None:
        fastest, restitutions = max(speeds.values()), self._snapshot.restitutions
        hit = {k: restitutions[k] * (not is_last) for k in speeds if is_last or speeds[k] >= (1 - SAME_SPEED) * fastest}
        at_rest = (k for k, row in self._rows.items() if k not in hit and abs(self.velocities[row]) <= self._least[k])
        held = [k for k in at_rest if is_last or k in self._loaded]
        for number in hit if fastest > FAINT * self.fastest else ():
            self.counts[number] += 1
        impulses = self._by_newton(hit, held)
        if not self._gains_energy(impulses):
            self.apply(impulses)
        elif len(hit) == 1:
            self._by_stronge(*next(iter(hit.items())), held)
        else:
            self.apply(self._with_less_restitution(hit, held))

    def resolve(self) -> None:
        """Carry out impacts until no contact that touches is approaching."""
        for number in range(2 * MAX_ROUNDS):
            velocities = self.velocities.tolist()
            speeds = {k: -velocities[row] for k, row in self._rows.items() if -velocities[row] > self._least[k]}
            if not speeds:
                return
            if not number:
                self.fastest = max(speeds.values())
                self._least = {k: least + 1e-13 * self.fastest for k, least in self._least.items()}
            self._round(speeds, is_last=number >= MAX_ROUNDS)
        raise Jammed(speeds)

    def least_speed(self, number: int) -> float:
        """The speed that counts as zero for a contact, now that the impacts have added their rounding."""
        return self._least[number]
