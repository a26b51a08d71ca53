"""Chooses among forces that the equations leave undetermined, as those on the four legs of a table are.

The choice is the set with the least sum of squares among those that no contact has to pull for, and that stay within
the cones of friction. If there is no such set, the contacts cannot stay as they are.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ....model import Array

EASE = 1e-3  # the weight of the forces beside the slack, when the slack is to be greatest
MAX_CUTS = 40  # planes that are laid against a round cone; each quarters the error
CUT_PRECISION = 2e-14


class Cone(NamedTuple):
    """The forces that one closed contact can bear. The indices are those of its rows."""

    normal: int | None
    given_normal: float  # if it has no normal row
    slips: list[int]  # none, unless it is stuck
    static: float
    scale: float  # of its forces

    def normal_force(self, forces: Array) -> float:
        return self.given_normal if self.normal is None else float(forces[self.normal])

    def slacks(self, forces: Array) -> tuple[float, float]:
        """By what share of its scale the normal force is above zero, and friction below its limit."""
        normal = self.normal_force(forces)
        spare = self.static * normal - float(np.hypot.reduce(abs(forces[self.slips]))) if self.slips else np.inf
        return (np.inf if self.normal is None else normal / self.scale), spare / self.scale

    def plane(self, size: int, way: Sequence[float] | Array | None) -> Array:
        """The slack of friction in one direction, or of the normal force, as coefficients of the forces and of 1."""
        plane, factor = np.zeros(size + 1), 1.0 if way is None else self.static
        plane[-1 if self.normal is None else self.normal] = factor * (self.given_normal if self.normal is None else 1)
        if way is not None:
            plane[self.slips] = np.negative(way)
        return plane / self.scale


def least_slack(cones: Sequence[Cone], forces: Array) -> float:
    return min((slack for cone in cones for slack in cone.slacks(forces)), default=np.inf)


def _active_bounds(matrix: Array, target: Array, guess: Any) -> Any:
    """Which u are above zero where |matrix u − target| is least for u ≥ 0: Lawson and Hanson's method."""
    u, is_free, is_refused, newest = np.zeros(len(guess)), guess.copy(), np.zeros(len(guess), dtype=bool), None
    for _ in range(5 * len(u)):
        while True:
            trial = np.zeros(len(u))
            trial[is_free] = np.linalg.lstsq(matrix[:, is_free], target)[0]
            if not (is_lost := is_free & (trial <= 0)).any():
                break
            shares = u[is_lost] / (u - trial + 1e-300)[is_lost]
            u += shares.min() * (trial - u)
            is_free[np.flatnonzero(is_lost)[shares.argmin()]] = False
        if newest is not None:  # one that only rounding has called for would be tried for ever
            is_refused[newest] = not is_free[newest]
        u, rest = trial, target - matrix @ trial
        gains = np.where(is_free | is_refused, 0, rest @ matrix)
        if not gains.max() > 1e-16 * np.linalg.norm(rest):
            break
        is_free[newest := gains.argmax()] = True
    return is_free


def _shortest(rows: Array, bounds: Array, guess: Any) -> tuple[Array, Any]:
    """The shortest x for which rows · x ≥ bounds, and which rows it just meets. `guess` has some of those flags."""
    lengths = np.linalg.norm(rows, axis=1)
    weights = np.where(lengths > 1e-10 * lengths.max(), 1 / (lengths + 1e-300), 0)  # x cannot change the others
    rows, bounds, guess = rows * weights[:, None], bounds * weights, np.pad(guess, (0, len(rows) - len(guess)))
    if not bounds.max() > 0:
        return np.zeros(rows.shape[1]), guess
    is_active = _active_bounds(np.vstack([rows.T, bounds / bounds.max()]), np.append(np.zeros(rows.shape[1]), 1), guess)
    return np.asarray(np.linalg.lstsq(rows[is_active], bounds[is_active], rcond=1e-13)[0], dtype=float), is_active


class Undetermined:
    """The forces `least + freedom · x` for any x. `least` is the shortest, and `freedom` is orthonormal."""

    def __init__(self, least: Array, freedom: Array, cones: Sequence[Cone]) -> None:
        self._least, self._cones = least, cones
        self._freedom = freedom * max(cone.scale for cone in cones)
        self._is_active = np.zeros(0, dtype=bool)  # for each plane, in the last solution
        self._planes = [cone.plane(len(least), None) for cone in cones if cone.normal is not None]
        for cone in cones:
            ways = np.eye(len(cone.slips))
            self._planes += [cone.plane(len(least), way) for way in (*ways, *-ways)]

    def _within_planes(self, slack: float | None) -> tuple[Array, float]:
        planes = np.array(self._planes)
        rows, at_least = planes[:, :-1] @ self._freedom, planes[:, :-1] @ self._least + planes[:, -1]
        if slack is not None:
            x, self._is_active = _shortest(rows, slack - at_least, self._is_active)
            return self._least + self._freedom @ x, slack
        # The slack is a further unknown, which is to come as near to 1 as it can.
        x, self._is_active = _shortest(
            np.column_stack([rows / EASE, -np.ones(len(rows))]), 1 - at_least, self._is_active
        )
        x = x[:-1] / EASE
        return self._least + self._freedom @ x, float((rows @ x + at_least).min())

    def _within_cones(self, slack: float | None) -> Array:
        """The least forces with this slack, or by default those with the most. A round cone is cut out of planes."""
        for _ in range(MAX_CUTS):
            forces, reached = self._within_planes(slack)
            allowed = reached - CUT_PRECISION - 0.1 * abs(reached)
            outside = [cone for cone in self._cones if len(cone.slips) == 2 and cone.slacks(forces)[1] < allowed]
            if not (outside := [cone for cone in outside if forces[cone.slips].any()]):
                break
            for cone in outside:
                self._planes.append(cone.plane(len(forces), forces[cone.slips] / np.hypot(*forces[cone.slips])))
        return forces

    def chosen(self) -> tuple[Array, float]:
        """The least set that the contacts can bear, or else the nearest to that; and the most slack of any set."""
        safest = self._within_cones(None)
        if (slack := least_slack(self._cones, safest)) <= 0:
            return safest, slack
        least = self._within_cones(0.0)
        # What rounding has left outside the cones is taken back by going a hair towards the safest set.
        excess = max(-least_slack(self._cones, least), 0)
        return least + excess / (excess + slack) * (safest - least), slack
