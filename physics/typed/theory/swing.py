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
from ...numerics import edge
from ...symbolic.algebra.terms import Term
from ..dynamics import brief_forces
from ..dynamics.base import TypedBase
from ..dynamics.symmetry import goes_round, symmetry
from .reduced import Reduced, newton

SMALL = 1e-4  # of the energies in it: a smaller difference is found by integrating, lest it drown in their rounding
NOISY = 1e-11  # rounding of this share of the force or of the swing would show in the period
PARABOLIC = 1e-3  # the share by which the stiffness and the inertia may vary across a small swing
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(12)
_OUTWARD = np.geomspace(1e-12, 1e9, 2400)  # of the motion's size, in steps of 2%
_EVERY_SIZE = 4.0 ** np.arange(-200, 200)

ESCAPES = Missing("the motion does not come back")
CREEPS = Missing("it only creeps up to a hilltop")


class Swing(NamedTuple):
    coordinate: int
    ends: tuple[float, float] | None  # None if it goes round
    period: float | None  # s; None if it is at rest, and small swings there would have no period of their own


def _difference(direct: Array, size: Array, slope: Callable[[Array], Array], start: Array, end: Array) -> Array:
    """Between a function's values at two places, given as a plain subtraction and by the function's slope."""
    start, end = np.broadcast_arrays(start, end)
    small = abs(direct) < SMALL * size
    middle, half = (start + end)[small] / 2, (end - start)[small] / 2
    integral = half * (_WEIGHTS @ slope(middle + np.outer(_NODES, half)))
    result = direct.copy()
    result[small] = np.where(abs(integral - direct[small]) < 1e-14 * size[small], integral, direct[small])
    return result


def _integral(function: Callable[[Array], Array], breaks: Array) -> float:
    """Of a positive function from 0 to 1, by adaptive Gauss quadrature. NaN if rounding leaves under five figures.

    `breaks` are the places where the function may have a kink.
    """

    def gauss(lows: Array, widths: Array) -> Array:
        nodes = lows + np.outer(_NODES + 1, widths / 2)
        return widths / 2 * (_WEIGHTS @ function(nodes.ravel()).reshape(nodes.shape))

    edges = np.union1d(np.linspace(0, 1, 9), breaks)
    lows, widths, total, error = edges[:-1], np.diff(edges), 0.0, 0.0
    wholes, best = gauss(lows, widths), (math.inf, math.nan)
    for _ in range(40):
        lows, widths = np.append(lows, lows + widths / 2), np.tile(widths / 2, 2)
        halves = gauss(lows, widths)
        changes, estimate = abs(halves.reshape(2, -1).sum(axis=0) - wholes), total + halves.sum()
        if not math.isfinite(estimate):
            break
        best = min(best, (error + changes.sum(), estimate))
        is_done = changes < 1e-12 * estimate
        if is_done.all() or (~is_done).sum() > 200:
            break
        error, is_done = error + changes[is_done].sum(), np.tile(is_done, 2)
        total, lows, widths, wholes = total + halves[is_done].sum(), lows[~is_done], widths[~is_done], halves[~is_done]
    return float(best[1]) if best[0] < 1e-5 * best[1] else math.nan


class _Well:
    def __init__(self, system: TypedBase) -> None:
        self._reduced = Reduced(system)
        (self.index,) = self._reduced.kept
        self.start, self.speed = (values[[self.index]] for values in system.start_point)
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

    def _size(self, sense: float) -> float:
        """How far it can go this way before the potential has clearly changed its speed, or else its acceleration."""
        x = self.start + sense * _EVERY_SIZE
        if self.kinetic:
            is_alike = abs(self._drop(self.start, x)) < self.kinetic / 10
        else:
            is_alike = abs(self._force(x) / self._force(self.start) - 1) < 0.1
        return float(_EVERY_SIZE[is_alike.argmin()]) if not is_alike.all() else 0.0

    def _path(self, sense: float, round_: bool) -> Array:
        """The places at which to look for a turning point, from the start outward."""
        start, size = float(self.start[0]), self._size(sense)
        furthest = 1.03 * math.tau if round_ else 1e30 * max(size, abs(start)) if size else math.inf
        offsets = np.append(_EVERY_SIZE[1e-12 * size < _EVERY_SIZE], max(size, abs(start)) * _OUTWARD)
        # Walls often stand at zero, and may be thin beside their distance.
        ahead = np.append(start + sense * offsets, start * _OUTWARD[_OUTWARD < 1])
        far = sense * (ahead - start)
        path = sense * np.unique(sense * np.append(start, ahead[(far > 0) & (far < furthest)]))
        return sense * np.unique(sense * np.append(path, self._switches(path)))

    def _switches(self, path: Array) -> list[float]:
        """Where a narrow barrier may stand between two of these places."""
        system, found = self._reduced.system, []
        arguments = brief_forces.arguments(system.equations)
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
        path = self._path(sense, round_)
        spare = np.append(self.kinetic, self._spare(path[1:]))
        allowed, climbing = np.append(True, spare[1:] > 0), sense * self._force(path) < 0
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
        if not (np.isfinite(self._spare(ends)).all() and sense * self._force(ends)[0] < 0):
            return None
        # Nor is it where a tail, like that of a parabolic orbit, has sunk into the rounding of the energy.
        in_the_tail = abs(self._force(ends)[0] * (ends[0] - start)) < 1e-12 * spare[:stop].max()
        return None if in_the_tail and not self._is_hilltop(ends[0]) else float(ends[0])

    def _stiffness(self, x: float) -> float:
        linear = self._reduced.linear(np.array([x]))
        return linear.stiffness.item() if linear else math.nan

    def _is_hilltop(self, x: float) -> bool:
        """Whether the energy differs from that of a maximum of the potential here only by rounding."""
        place, stiffness = np.array([x]), self._stiffness(x)
        if not stiffness < 0:
            return False
        to_top = float(self._force(place)[0]) / stiffness
        is_near_top = abs(self._stiffness(x + 2 * to_top) / stiffness - 1) < 0.01
        return is_near_top and -stiffness * to_top**2 / 2 < 1e-15 * self._reduced.energy(place)[1]

    def _small_swing_period(self, low: float, high: float) -> float | None:
        """That of a parabolic well, for a swing so small that the well is one and rounding would spoil an integral."""
        reduced, ends, middle = self._reduced, np.array([low, high]), (low + high) / 2
        stiffness, half = self._stiffness(middle), (high - low) / 2
        rounding = 1e-16 * max(abs(middle), reduced.force_size(ends[None]).max() / (stiffness or math.inf))
        if not (stiffness > 0 and rounding >= NOISY * half):
            return None
        inertia = float(reduced.inertia(np.array([middle])))
        fastest = half * math.sqrt(abs(stiffness / inertia))
        inertias = reduced.inertia(np.array([[low, high, middle]]), np.array([0, 0, fastest])) / inertia - 1
        stiffnesses = np.array([self._stiffness(end) for end in ends]) / stiffness - 1
        if not abs(np.append(inertias, stiffnesses)).max() < PARABOLIC:
            return None
        return math.tau * math.sqrt(inertia / stiffness / (1 + stiffnesses.mean() / 4))

    def period_at_rest(self) -> float | None:
        """That of the smallest swings about the start, if it is the bottom of a parabolic well."""
        sides = self._reduced.linear_at_rest(self.start)
        ratio = sides[0].mass.item() / sides[0].stiffness.item() if len(sides) == 1 and sides[0].stiffness else 0.0
        return math.tau * math.sqrt(ratio) if ratio > 0 else None

    def is_at_rest(self) -> bool:
        return not self.kinetic and self._reduced.is_balanced(self.start)

    def period(self, low: float, high: float) -> float | Missing:
        if self._is_hilltop(low) or self._is_hilltop(high):
            return CREEPS
        if small := self._small_swing_period(low, high):
            return small

        def time(share: Array) -> Array:
            """With x = middle − half · cos(π share), and the energy taken from the nearer end."""
            lower = share < 0.5
            offset = (high - low) * np.sin(math.pi / 2 * np.where(lower, share, 1 - share)) ** 2
            end = np.where(lower, low, high)
            x = end + np.where(lower, offset, -offset)
            mean_force = np.where(x == end, abs(self._force(end)), self._drop(end, x) / abs(x - end))
            kinetic = mean_force * offset  # which undoes the rounding of x
            slowness = self._slowness(x, kinetic, 1) + self._slowness(x, kinetic, -1)
            return math.pi * (high - low) / 2 * np.sin(math.pi * share) * slowness

        kinks = np.array(self._switches(np.linspace(low, high, 257)))
        period = _integral(time, np.arccos(np.clip(1 - 2 * (kinks - low) / (high - low), -1, 1)) / math.pi)
        return period if math.isfinite(period) else Missing("rounding hides the shape of the well")

    def time_round(self) -> float:
        def time(share: Array) -> Array:
            x = self.start + math.tau * share
            return math.tau * self._slowness(x, self._spare(x), float(np.sign(self.speed[0])))

        kinks = np.array(self._switches(self.start + np.linspace(0, math.tau, 257)))
        return _integral(time, (kinks - self.start) / math.tau)


def obstacle(system: TypedBase) -> str:
    """Why it has no effective potential, if it has none."""
    found = symmetry(system)
    if not found.steady:
        return "L changes with time"
    if (count := found.ignorable.count(False)) != 1:
        return f"{count} coordinates are not cyclic" if count else "every coordinate is cyclic"
    return ""


@lru_cache(maxsize=16)
@np.errstate(all="ignore")
def swing(system: TypedBase) -> Swing | Missing:
    found = symmetry(system)
    if reason := obstacle(system):
        return Missing(reason)
    if not found.hamiltonian_conserved:
        return Missing("drag takes energy away" if found.workless else "a force does work")
    if any(ignored and not held for ignored, held in zip(found.ignorable, found.held, strict=True)):
        return Missing("a force changes a cyclic momentum")
    well = _Well(system)
    round_, start = goes_round(system)[well.index], float(well.start[0])
    if well.is_at_rest():
        return Swing(well.index, (start, start), well.period_at_rest())
    low, high = (well.turning_point(sense, round_) for sense in (-1, 1))
    if low is None or high is None:
        if not round_:
            return ESCAPES
        turn = well.time_round() if low == high else math.nan
        return Swing(well.index, None, turn) if math.isfinite(turn) else CREEPS
    period = well.period(low, high)
    return period if isinstance(period, Missing) else Swing(well.index, (low, high), period)
