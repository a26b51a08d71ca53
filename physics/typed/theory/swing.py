"""Finds the exact turning points and period of a motion in which all the coordinates but one are ignorable.

The energy is conserved, so H(x, ẋ) = E gives the speed at each x. With the effective potential U(x) = H(x, 0),

    the turning points are where U(x) = E,    and the period is ∮ dx / |ẋ|.

Much of this file guards against rounding, since E − U(x) loses its digits near a turning point and in a small swing.
"""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...analysis.theory import Missing
from ...model import Array
from ...model.capabilities import ends_at
from ...numerics import find_boundary
from ...symbolic.algebra.terms import Term
from ...translation import tr, tr_plural
from ..dynamics import brief_forces
from ..dynamics.base import PhasePoint, TypedBase
from ..dynamics.symmetry import revolves, symmetry
from .equilibria import ALL_CYCLIC, why_no_rest
from .routhian import ReducedSystem, newton

SMALL = 1e-4  # a difference below this share of the energies in it is found by integrating, and not by subtracting
NOISY = 1e-11  # rounding of this share of the force or of the swing would show in the period
PARABOLIC = 1e-3  # the share by which the stiffness and the inertia may vary across a small swing
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(12)
_FINE_STEPS = np.geomspace(1e-12, 1e9, 2400)  # multiples of the motion's size, in steps of 2%
_EVERY_SIZE = 4.0 ** np.arange(-200, 200)

ESCAPES = Missing(tr("the motion does not come back"))
CREEPS = Missing(tr("it only creeps up to a hilltop"))


class Swing(NamedTuple):
    """The periodic motion of the one coordinate that is not ignorable."""

    coordinate: int  # its index
    turning_points: tuple[float, float] | None  # its least and greatest values, or None if it goes right round
    period: float | None  # s; None if it is at rest where small swings would have no period of their own


def _accurate_difference(
    subtracted: Array, magnitude: Array, slope: Callable[[Array], Array], start: Array, end: Array
) -> Array:
    """The change in a function from `start` to `end`, given the result of a plain subtraction and the function's slope.

    Where the subtraction has lost digits, the integral of the slope takes its place, provided that the two agree.
    """
    start, end = np.broadcast_arrays(start, end)
    small = abs(subtracted) < SMALL * magnitude
    middle, half = (start + end)[small] / 2, (end - start)[small] / 2
    integral = half * (_WEIGHTS @ slope(middle + np.outer(_NODES, half)))
    result = subtracted.copy()
    result[small] = np.where(abs(integral - subtracted[small]) < 1e-14 * magnitude[small], integral, subtracted[small])
    return result


def _integral(function: Callable[[Array], Array], kinks: Array) -> float:
    """The integral from 0 to 1 of a positive function that may have these kinks, by adaptive Gauss quadrature.

    It is NaN if rounding leaves fewer than five figures.
    """

    def gauss(starts: Array, widths: Array) -> Array:
        nodes = starts + np.outer(_NODES + 1, widths / 2)
        return widths / 2 * (_WEIGHTS @ function(nodes.ravel()).reshape(nodes.shape))

    edges = np.union1d(np.linspace(0, 1, 9), kinks)
    starts, widths = edges[:-1], np.diff(edges)  # of the intervals that have not converged yet
    coarse = gauss(starts, widths)
    converged_sum, converged_error = 0.0, 0.0
    best_error, best_estimate = math.inf, math.nan  # once rounding sets in, halving makes the estimate worse
    for _ in range(40):
        starts, widths = np.append(starts, starts + widths / 2), np.tile(widths / 2, 2)
        halves = gauss(starts, widths)
        changes, estimate = abs(halves.reshape(2, -1).sum(axis=0) - coarse), converged_sum + halves.sum()
        if not math.isfinite(estimate):
            break
        best_error, best_estimate = min((best_error, best_estimate), (converged_error + changes.sum(), estimate))
        has_converged = changes < 1e-12 * estimate
        if has_converged.all() or (~has_converged).sum() > 200:
            break
        is_done = np.tile(has_converged, 2)  # for each half
        converged_error += changes[has_converged].sum()
        converged_sum += halves[is_done].sum()
        starts, widths, coarse = starts[~is_done], widths[~is_done], halves[~is_done]
    return float(best_estimate) if best_error < 1e-5 * best_estimate else math.nan


class _Well:
    """The motion of the one kept coordinate in its effective potential.

    In its methods `x` and `v` are arrays of places and of rates, and a `direction` is +1 or −1.
    """

    def __init__(self, system: TypedBase) -> None:
        self._reduced = ReducedSystem(system)
        (self.index,) = self._reduced.kept
        start = system.start_point.coordinates, system.velocities(system.start_point)
        self.start, self._start_rate = (values[[self.index]] for values in start)  # arrays of one
        self._in_momentum = system.equations.definition.has_momenta and not self._reduced.is_quadratic
        if self._in_momentum:
            rest = self._reduced.phase_point(self.start[None])
            excess = system.start_point.rates[self.index] - rest.rates[self.index]
            self.start_kinetic = float(self._kinetic_and_velocity(rest, excess)[0][0])
        else:
            self.start_kinetic = float(self._kinetic(self.start, self._start_rate)[0])

    def _force(self, x: Array) -> Array:
        return self._reduced.force(x[None])[0]

    def _stiffness(self, x: float) -> float:
        linear = self._reduced.linearised(np.array([x]))
        return linear.stiffness.item() if linear else math.nan

    def _potential_drop(self, start: Array, x: Array) -> Array:
        """U(start) − U(x)."""
        at_start, start_magnitude = self._reduced.energy_and_magnitude(start[None])
        at_x, magnitude = self._reduced.energy_and_magnitude(x[None])
        return _accurate_difference(at_start - at_x, start_magnitude + magnitude, self._force, start, x)

    def _kinetic(self, x: Array, v: Array) -> Array:
        """H(x, v) − U(x)."""
        reduced = self._reduced
        if reduced.is_quadratic:
            return reduced.inertia(x[None]) * v**2 / 2
        moving, magnitude = reduced.energy_and_magnitude(x[None], v)
        resting, _ = reduced.energy_and_magnitude(x[None])
        small = abs(moving - resting) < SMALL * magnitude  # the places at which the slope will be asked for

        def dH_dv(speeds: Array) -> Array:
            return speeds * reduced.inertia(np.broadcast_to(x[small], speeds.shape)[None], speeds)

        return _accurate_difference(moving - resting, magnitude, dH_dv, np.zeros(1), v)

    def _kinetic_and_velocity(self, rest: PhasePoint, excess: Array) -> tuple[Array, Array]:
        """H − U and ẋ, where the momentum exceeds that at rest by so much. The first is NaN if H falls on the way."""
        system = self._reduced.system
        terms = [system.equations.velocities[self.index], system.equations.hamiltonian]
        rates = list(rest.rates)
        rates[self.index] = rates[self.index] + np.outer([0, 1, *(_NODES + 1) / 2], excess)
        velocities, energies = system.evaluate(terms, 0.0, rest.coordinates, rates, rest.auxiliary)
        subtracted, integral = energies[1] - energies[0], excess / 2 * (_WEIGHTS @ velocities[2:])
        magnitude = self._reduced.energy_and_magnitude(rest.coordinates[[self.index]])[1]
        kinetic = np.where(abs(integral - subtracted) < 1e-14 * magnitude, integral, subtracted)
        return np.where((excess * velocities[1:] >= 0).all(axis=0), kinetic, np.nan), velocities[1]

    def _speed_by_momentum(self, x: Array, kinetic: Array, direction: float) -> Array:
        """With a Hamiltonian the momentum is solved for, since near a limiting speed ẋ hardly tells the energy."""
        rest = self._reduced.phase_point(x[None])

        def correction(excess: Array) -> Array:
            found, velocity = self._kinetic_and_velocity(rest, excess[0])
            return ((kinetic - found) / velocity)[None]

        (excess,) = newton(correction, direction * np.sqrt(2 * kinetic * self._reduced.inertia(x[None]))[None])
        found, velocity = self._kinetic_and_velocity(rest, excess)
        return np.where(abs(found - kinetic) < 1e-6 * kinetic, abs(velocity), np.nan)

    def _kinetic_at(self, x: Array) -> Array:
        """E − U(x), which is negative where the motion cannot go."""
        return self.start_kinetic + self._potential_drop(self.start, x)

    def _inverse_speed(self, x: Array, kinetic: Array, direction: float) -> Array:
        """1 / |ẋ| for a motion that has these kinetic energies at these places."""
        reduced = self._reduced
        if self._in_momentum:
            return 1 / self._speed_by_momentum(x, kinetic, direction)

        def correction(v: Array) -> Array:
            return (kinetic - self._kinetic(x, v[0])) / (v * reduced.inertia(x[None], v))

        v = direction * np.sqrt(2 * kinetic / reduced.inertia(x[None]))
        if not reduced.is_quadratic:
            v = newton(correction, v[None])[0]
        return 1 / abs(v)

    # The turning points

    def _length_scale(self, direction: float) -> float:
        """How far the motion can go before its speed, or from rest its acceleration, has clearly changed; or 0."""
        x = self.start + direction * _EVERY_SIZE
        if self.start_kinetic:
            is_unchanged = abs(self._potential_drop(self.start, x)) < self.start_kinetic / 10
        else:
            is_unchanged = abs(self._force(x) / self._force(self.start) - 1) < 0.1
        return 0.0 if is_unchanged.all() else float(_EVERY_SIZE[is_unchanged.argmin()])

    def _search_path(self, direction: float, is_revolving: bool) -> Array:
        """The places at which to look for a turning point, in order from the start outward."""
        start, scale = float(self.start[0]), self._length_scale(direction)
        size = max(scale, abs(start))
        if is_revolving:
            furthest = 1.03 * math.tau
        elif scale:
            furthest = 1e30 * size
        else:
            furthest = math.inf

        def in_order(places: Array) -> Array:
            return direction * np.unique(direction * places)

        offsets = np.append(_EVERY_SIZE[1e-12 * scale < _EVERY_SIZE], size * _FINE_STEPS)
        near_zero = start * _FINE_STEPS[_FINE_STEPS < 1]  # a wall often stands at zero, and may be very thin
        places = np.append(start + direction * offsets, near_zero)
        distances = direction * (places - start)
        path = in_order(np.append(start, places[(distances > 0) & (distances < furthest)]))
        return in_order(np.append(path, self._sudden_changes(path)))

    def _sudden_changes(self, path: Array) -> list[float]:
        """The places along a path where the force may have a kink or a narrow barrier, which samples would miss."""
        system, places = self._reduced.system, []
        arguments = brief_forces.critical_arguments(system.equations)
        slopes = map(system.equations.d_dq[self.index], arguments)  # an argument may come near zero and turn back
        for term in (*arguments, *slopes):

            def is_positive(x: Array, term: Term = term) -> Array:
                return system.evaluate([term], 0.0, *self._reduced.phase_point(x[None]))[0] > 0

            signs = is_positive(path)
            for k in np.flatnonzero(np.diff(signs))[:4]:
                inside, outside = (path[k], path[k + 1]) if signs[k] else (path[k + 1], path[k])
                place, _ = find_boundary(is_positive, inside, outside)
                places.append(place)
        return places

    def turning_point(self, direction: float, is_revolving: bool) -> float | None:
        """The first place in this direction where the kinetic energy runs out, or None if it never does."""
        start = float(self.start[0])
        if not self.start_kinetic and direction * self._force(self.start)[0] <= 0:
            return start
        path = self._search_path(direction, is_revolving)
        kinetic = np.append(self.start_kinetic, self._kinetic_at(path[1:]))
        is_allowed, is_climbing = np.append(True, kinetic[1:] > 0), direction * self._force(path) < 0
        stop = int(np.argmin(is_allowed)) or len(path)  # the index of the first place that the motion cannot reach
        bracket = (path[stop - 1], path[stop]) if stop < len(path) else None
        # A hilltop between two places that are allowed may still be too high.
        for k in np.flatnonzero(is_climbing[: stop - 1] & ~is_climbing[1:stop])[:50]:
            top, _ = find_boundary(lambda x: direction * self._force(x) < 0, path[k], path[k + 1])
            if not self._kinetic_at(np.array([top]))[0] > 0:
                bracket = path[k], top
                break
        if not bracket:
            return None
        either_side = np.array(find_boundary(lambda x: self._kinetic_at(x) > 0, *bracket))
        place, force = float(either_side[0]), self._force(either_side)[0]
        # A true turning point is where the energy runs out, and not where the potential ends or falls away.
        if not (np.isfinite(self._kinetic_at(either_side)).all() and direction * force < 0):
            return None
        # Nor is it where a tail, like that of a parabolic orbit, has sunk into the rounding of the energy.
        is_in_a_tail = abs(force * (place - start)) < 1e-12 * kinetic[:stop].max()
        return None if is_in_a_tail and not self._is_hilltop(place) else place

    def _is_hilltop(self, x: float) -> bool:
        """Whether the potential at x differs only by rounding from that at a maximum beside it."""
        place, stiffness = np.array([x]), self._stiffness(x)
        if not stiffness < 0:
            return False
        to_top = float(self._force(place)[0]) / stiffness
        is_parabolic = abs(self._stiffness(x + 2 * to_top) / stiffness - 1) < 0.01
        _, magnitude = self._reduced.energy_and_magnitude(place)
        return is_parabolic and -stiffness * to_top**2 / 2 < 1e-15 * magnitude

    # The period

    def is_at_rest(self) -> bool:
        return not self.start_kinetic and self._reduced.is_balanced(self.start)

    def period_at_rest(self) -> float | None:
        """The period (s) of the smallest swings about the start, if it is the bottom of a parabolic well."""
        sides = self._reduced.linearised_at_equilibrium(self.start)
        if len(sides) != 1 or not sides[0].stiffness:
            return None
        ratio = sides[0].mass.item() / sides[0].stiffness.item()
        return math.tau * math.sqrt(ratio) if ratio > 0 else None

    def _small_swing_period(self, low: float, high: float) -> float | None:
        """The period from the stiffness, if the swing is so small that rounding would spoil the integral; or None."""
        reduced, ends, middle = self._reduced, np.array([low, high]), (low + high) / 2
        stiffness, amplitude = self._stiffness(middle), (high - low) / 2
        rounding = 1e-16 * max(abs(middle), reduced.force_magnitude(ends[None]).max() / (stiffness or math.inf))
        if not (stiffness > 0 and rounding >= NOISY * amplitude):
            return None
        inertia = float(reduced.inertia(np.array([middle])))
        top_speed = amplitude * math.sqrt(abs(stiffness / inertia))
        inertia_changes = reduced.inertia(np.array([[low, high, middle]]), np.array([0, 0, top_speed])) / inertia - 1
        stiffness_changes = np.array([self._stiffness(end) for end in ends]) / stiffness - 1
        if not abs(np.append(inertia_changes, stiffness_changes)).max() < PARABOLIC:
            return None
        # The last factor is Duffing's first correction for the amplitude.
        return math.tau * math.sqrt(inertia / stiffness / (1 + stiffness_changes.mean() / 4))

    def period(self, low: float, high: float) -> float | Missing:
        """The period (s) of the swing between these turning points."""
        if self._is_hilltop(low) or self._is_hilltop(high):
            return CREEPS
        if small := self._small_swing_period(low, high):
            return small

        def dt_du(u: Array) -> Array:
            """The substitution x = middle − amplitude · cos(π u) removes the singularities at the turning points."""
            is_lower_half = u < 0.5
            nearer_end = np.where(is_lower_half, low, high)
            offset = (high - low) * np.sin(math.pi / 2 * np.where(is_lower_half, u, 1 - u)) ** 2
            x = nearer_end + np.where(is_lower_half, offset, -offset)
            # x has been rounded, but the offset has not. So the energy is taken as the mean force times the offset.
            drop = self._potential_drop(nearer_end, x)
            mean_force = np.where(x == nearer_end, abs(self._force(nearer_end)), drop / abs(x - nearer_end))
            kinetic = mean_force * offset
            there_and_back = self._inverse_speed(x, kinetic, 1) + self._inverse_speed(x, kinetic, -1)
            return math.pi * (high - low) / 2 * np.sin(math.pi * u) * there_and_back

        kinks = np.array(self._sudden_changes(np.linspace(low, high, 257)))
        period = _integral(dt_du, np.arccos(np.clip(1 - 2 * (kinks - low) / (high - low), -1, 1)) / math.pi)
        return period if math.isfinite(period) else Missing(tr("rounding hides the shape of the well"))

    def time_to_go_round(self) -> float:
        """The time (s) for one whole turn of an angle that has no turning points."""
        direction = float(np.sign(self._start_rate[0]))

        def dt_du(u: Array) -> Array:
            x = self.start + math.tau * u
            return math.tau * self._inverse_speed(x, self._kinetic_at(x), direction)

        kinks = np.array(self._sudden_changes(self.start + np.linspace(0, math.tau, 257)))
        return _integral(dt_du, (kinks - self.start) / math.tau)


def _why_no_swing(system: TypedBase) -> Missing | None:
    """Why the motion is not that of one coordinate in a fixed well, if it is not."""
    found = symmetry(system)
    kept_count = found.ignorable.count(False)
    if reason := why_no_rest(system):
        return reason
    if system.equations.events.with_jumps:
        return Missing(tr("an event changes the motion"))
    if ends_at(system) < math.inf:
        return Missing(tr("an event ends the motion"))
    if system.equations.constraints or system.equations.definition.spins:
        return Missing(tr("it is found only for coordinates without constraints"))
    if kept_count == 0:
        return ALL_CYCLIC
    if kept_count > 1:
        return Missing(tr_plural("{count} coordinate is not cyclic", "{count} coordinates are not cyclic", kept_count))
    if not found.hamiltonian_conserved:
        return Missing(tr("drag takes energy away") if found.forces_do_no_work else tr("a force does work"))
    if any(
        ignored and not conserved for ignored, conserved in zip(found.ignorable, found.momentum_conserved, strict=True)
    ):
        return Missing(tr("a force changes a cyclic momentum"))
    return None


@lru_cache(maxsize=16)
@np.errstate(all="ignore")
def swing(system: TypedBase) -> Swing | Missing:
    """The turning points and the period of the motion from the start, or the reason why it has none."""
    if reason := _why_no_swing(system):
        return reason
    well = _Well(system)
    is_revolving, start = revolves(system)[well.index], float(well.start[0])
    if math.isnan(well.start_kinetic):
        return Missing(tr("H is not convex in the momenta"))
    if well.is_at_rest():
        return Swing(well.index, (start, start), well.period_at_rest())
    low, high = (well.turning_point(direction, is_revolving) for direction in (-1, 1))
    if low is not None and high is not None:
        period = well.period(low, high)
        return period if isinstance(period, Missing) else Swing(well.index, (low, high), period)
    if not is_revolving:
        return ESCAPES
    if low is not None or high is not None:  # with a turning point on one side only, it just reaches the top
        return CREEPS
    turn_time = well.time_to_go_round()
    return Swing(well.index, None, turn_time) if math.isfinite(turn_time) else CREEPS
