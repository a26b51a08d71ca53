"""The exact turning points and period of a motion with one coordinate that is not cyclic.

H(x, ẋ) = E gives ẋ at each x, and the period is ∮ dx / |ẋ|.
"""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...analysis.theory import Missing
from ...model import Array
from ...model.numerics import edge
from .. import switches
from ..algebra.terms import Term
from ..base import Valued
from ..symmetry import goes_round, symmetry
from .reduced import Reduced, newton

SMALL = 1e-4  # of the energies in it: a smaller difference is found by integrating, lest it drown in their rounding
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(12)
_OUTWARD = np.geomspace(1e-12, 1e9, 2400)  # of the coordinate's size, in steps of 2%


class Swing(NamedTuple):
    coordinate: int
    ends: tuple[float, float] | None  # None if it goes round
    period: float | None  # s; None at rest


def _difference(direct: Array, size: Array, slope: Callable[[Array], Array], start: Array, end: Array) -> Array:
    """Between a function's values at two places, given as a plain subtraction and by the function's slope."""
    start, end = np.broadcast_arrays(start, end)
    small = abs(direct) < SMALL * size
    middle, half = (start + end)[small] / 2, (end - start)[small] / 2
    integral = half * (_WEIGHTS @ slope(middle + np.outer(_NODES, half)))
    result = direct.copy()
    result[small] = np.where(abs(integral - direct[small]) < 1e-14 * size[small], integral, direct[small])
    return result


def _mean(function: Callable[[Array], Array]) -> float:
    """Over 0 to 1, by the midpoint rule, which is all but exact for a smooth function that repeats. Or else NaN."""
    means = [math.nan]
    for count in 256 * 4 ** np.arange(4):
        means.append(float(function((np.arange(count) + 0.5) / count).mean()))
        if abs(means[-1] - means[-2]) < 1e-11 * means[-1] or math.isnan(means[-1]):
            break
    return means[-1] if abs(means[-1] - means[-2]) < 1e-6 * means[-1] else math.nan


class _Well:
    def __init__(self, system: Valued) -> None:
        self._reduced = Reduced(system)
        (self.index,) = self._reduced.kept
        self.start, self.speed = (values[[self.index]] for values in system.start_point)
        self.size = max(float(system.typical[self.index]), abs(self.start[0]))
        self.kinetic = float(self._kinetic(self.start, self.speed)[0])

    def _force(self, x: Array) -> Array:
        return self._reduced.force(x[None])[0]

    def _drop(self, start: Array, x: Array) -> Array:
        """How far the effective potential falls on the way from one place to others."""
        (first, first_size), (last, size) = self._reduced.energy(start[None]), self._reduced.energy(x[None])
        return _difference(first - last, first_size + size, self._force, start, x)

    def _kinetic(self, x: Array, v: Array) -> Array:
        """H above the effective potential."""
        reduced = self._reduced
        if reduced.is_quadratic:
            return reduced.inertia(x[None]) * v**2 / 2
        (moving, size), (resting, _) = reduced.energy(x[None], v), reduced.energy(x[None])
        small = abs(moving - resting) < SMALL * size

        def slope(speeds: Array) -> Array:
            return speeds * reduced.inertia(np.broadcast_to(x[small], speeds.shape)[None], speeds)

        return _difference(moving - resting, size, slope, np.zeros(1), v)

    def _slowness(self, x: Array, kinetic: Array, sense: float) -> Array:
        """1 / |ẋ|, going one way."""
        reduced = self._reduced
        v = sense * np.sqrt(2 * kinetic / reduced.inertia(x[None]))
        if not reduced.is_quadratic:
            v = newton(lambda v: (kinetic - self._kinetic(x, v[0])) / (v * reduced.inertia(x[None], v)), v[None])[0]
        return 1 / abs(v)

    def _spare(self, x: Array) -> Array:
        return self.kinetic + self._drop(self.start, x)

    def _switches(self, path: Array) -> list[float]:
        """Where a narrow barrier may stand between two of these places."""
        system, found = self._reduced.system, []
        arguments = switches.arguments(system.equations)
        for term in (*arguments, *map(system.equations.by_coordinate[self.index], arguments)):

            def side(x: Array, term: Term = term) -> Array:
                return system.at([term], 0.0, *self._reduced.point(x[None]))[0] > 0

            sides = side(path)
            for k in np.flatnonzero(np.diff(sides))[:4]:
                found.append(edge(side, *path[k : k + 2][:: 1 if sides[k] else -1])[0])
        return found

    def turning_point(self, sense: float, round_: bool) -> float | None:
        start = float(self.start[0])
        if not self.kinetic and sense * self._force(self.start)[0] <= 0:
            return start
        # Walls often stand at zero, and may be thin beside their distance.
        ahead = np.concatenate([start + sense * self.size * _OUTWARD, start * _OUTWARD[_OUTWARD < 1]])
        far = sense * (ahead - start)
        path = np.append(start, ahead[(far > 0) & (far < (1.03 * math.tau if round_ else math.inf))])
        path = sense * np.unique(sense * path)
        path = sense * np.unique(sense * np.append(path, self._switches(path)))
        allowed, climbing = np.append(True, self._spare(path[1:]) > 0), sense * self._force(path) < 0
        stop = int(np.argmin(allowed)) or len(path)
        bracket = (path[stop - 1], path[stop]) if stop < len(path) else None
        for k in np.flatnonzero(climbing[: stop - 1] & ~climbing[1:stop])[:50]:  # a hilltop between two samples
            top, _ = edge(lambda x: sense * self._force(x) < 0, path[k], path[k + 1])
            if not self._spare(np.array([top]))[0] > 0:
                bracket = path[k], top
                break
        if not bracket:
            return None
        ends = np.array(edge(lambda x: self._spare(x) > 0, *bracket))
        # A true turning point is where the energy runs out, and not where the potential ends or falls away.
        return float(ends[0]) if np.isfinite(self._spare(ends)).all() and sense * self._force(ends)[0] < 0 else None

    def period(self, low: float, high: float) -> float:
        def time(share: Array) -> Array:
            """With x = middle − half · cos(π share), and the energy taken from the nearer end."""
            lower = share < 0.5
            offset = (high - low) * np.sin(math.pi / 2 * np.where(lower, share, 1 - share)) ** 2
            end = np.where(lower, low, high)
            x = end + np.where(lower, offset, -offset)
            kinetic = self._drop(end, x) * offset / abs(x - end)  # which undoes the rounding of x
            slowness = self._slowness(x, kinetic, 1) + self._slowness(x, kinetic, -1)
            return math.pi * (high - low) / 2 * np.sin(math.pi * share) * slowness

        return _mean(time)

    def time_round(self) -> float:
        def time(share: Array) -> Array:
            x = self.start + math.tau * share
            return math.tau * self._slowness(x, self._spare(x), float(np.sign(self.speed[0])))

        return _mean(time)


def obstacle(system: Valued) -> str:
    """Why it has no effective potential, if it has none."""
    found = symmetry(system)
    if not found.steady:
        return "L changes with time"
    if (count := found.ignorable.count(False)) != 1:
        return f"{count} coordinates are not cyclic" if count else "every coordinate is cyclic"
    return ""


@lru_cache(maxsize=16)
@np.errstate(all="ignore")
def swing(system: Valued) -> Swing | Missing:
    found = symmetry(system)
    if reason := obstacle(system):
        return Missing(reason)
    if not found.hamiltonian_conserved:
        return Missing("drag takes energy away" if found.workless else "a force does work")
    if any(ignored and not held for ignored, held in zip(found.ignorable, found.held, strict=True)):
        return Missing("a force changes a cyclic momentum")
    well = _Well(system)
    round_ = goes_round(system)[well.index]
    low, high = (well.turning_point(sense, round_) for sense in (-1, 1))
    if low is None or high is None:
        turn = well.time_round() if round_ and low == high else math.nan
        return Swing(well.index, None, turn) if math.isfinite(turn) else Missing("the motion does not come back")
    if high - low <= 1e-9 * max(abs(low), abs(high)):
        return Swing(well.index, (low, high), None)
    period = well.period(low, high)
    return (
        Swing(well.index, (low, high), period) if math.isfinite(period) else Missing("it only creeps up to a hilltop")
    )
