"""The top's exact motion without drag, in elliptic functions.

With u = cos θ, a = p_ψ / I₁, b = p_φ / I₁, β = 2 m g d / I₁ and α from the energy,

    u̇² = (1 − u²)(α − β u) − (b − a u)² = (u − u₁)(u₂ − u)(γ − β u)
    u  = u₁ + (u₂ − u₁) sn²(λ t + τ₀ | m),    λ² = (γ − β u₁) / 4,    m = β (u₂ − u₁) / (γ − β u₁)
    φ̇  = (b − a) / 2(1 − u) + (b + a) / 2(1 + u),    two elliptic integrals of the third kind

Steady, sleeping and near-vertical tops make these roots nearly coincide with each other or with ±1, so they are found
in 100-digit arithmetic, and only their differences are rounded to floats.
"""

import math
from decimal import Decimal, localcontext
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..model.doubts import collected
from ..numerics import Array, ellipkm1, elliprc, elliprf, elliprj, jacobi
from ..translation import tr
from .equations import Top

JUMP = 1e-7  # if φ makes a half turn within this fraction of a nutation, that is a jump through the vertical
NOTHING = 1e-70  # a difference of roots below this is the bisection's own error
ROUNDING = Decimal("1e-12")  # a start this near to the one that rises to sleep differs from it only by rounding


def moments(top: Top) -> tuple[float, float]:
    """I₁ about the pivot and I₃ (kg m²), by the parallel-axis theorem, independently of `Top.moments`."""
    if top.shape == "custom":
        return top.transverse_inertia, top.axial_inertia
    r, height = top.radius, 4 * top.distance / 3
    axial = {"disk": r * r / 2, "ring": r * r, "cone": 3 * r * r / 10, "sphere": 2 * r * r / 5}[top.shape]
    central = {"cone": axial / 2 + 3 * height**2 / 80, "sphere": axial}.get(top.shape, axial / 2)
    return top.mass * (central + top.distance**2), top.mass * axial


class ExactTop:
    """θ(t) and φ(t) of a top without drag, in closed form."""

    def __init__(self, top: Top) -> None:
        if top.drag:
            raise ValueError(tr("the closed form needs drag = 0, not {drag:g}", drag=top.drag))
        self._mirrored = top.distance < 0
        if self._mirrored:  # with θ → π − θ, it is a top whose centre of mass is ahead of the pivot
            opposite = {name: -top.values[name] for name in ("distance", "spin", "theta_dot0")}
            with collected():
                top = top.changed(**opposite, theta0=math.pi - top.theta0)
        self._top = top
        with localcontext(prec=100):
            self._solve(top)

    def _solve(self, top: Top) -> None:
        """Find the roots u₁ and u₂ of the cubic, and the constants of the solution that follow from them."""
        i1, i3 = map(Decimal, moments(top))
        if top.theta0 < math.pi / 2:
            u0 = 1 - 2 * Decimal(math.sin(top.theta0 / 2)) ** 2
        else:
            u0 = 2 * Decimal(math.cos(top.theta0 / 2) if top.theta0 < math.pi else 0) ** 2 - 1
        sin2, precession = 1 - u0 * u0, Decimal(top.phi_dot0)
        a = i3 / i1 * (Decimal(top.spin) + precession * u0)
        b = a * u0 + precession * sin2
        beta = 2 * Decimal(top.mass * top.gravity * top.distance) / i1
        speed2 = Decimal(top.theta_dot0) ** 2 + precession**2 * sin2
        alpha = speed2 + beta * u0
        has_sleeping_energy = abs(alpha - beta) < ROUNDING * speed2
        has_sleeping_momentum = abs(b - a) <= ROUNDING * abs(precession) * sin2
        self.rises_to_sleep = has_sleeping_energy and has_sleeping_momentum and a * a < 2 * beta
        if self.rises_to_sleep:
            alpha, b = beta, a
        square, linear = alpha + a * a, 2 * a * b - beta

        def bisect_root(inside: Decimal, outside: Decimal) -> Decimal:
            for _ in range(280):
                u = (inside + outside) / 2
                if (1 - u * u) * (alpha - beta * u) > (b - a * u) ** 2:
                    inside = u
                else:
                    outside = u
            return inside

        self.still = speed2 == 0 and (sin2 == 0 or beta == 0)
        if self.still:
            u1 = u2 = u0
        else:
            radical = max(square * square - 3 * beta * linear, Decimal(0)).sqrt()
            peak = linear / (square + radical) if square > 0 else (square - radical) / (3 * beta)  # of the cubic
            u1, u2 = min(bisect_root(peak, Decimal(-1)), u0), max(bisect_root(peak, Decimal(1)), u0)
            if self.rises_to_sleep:
                u1, u2 = u1 if top.theta_dot0 else u0, Decimal(1)
        gamma = square - beta * (u1 + u2)

        def gap(value: Decimal) -> float:
            return float(value) if value > NOTHING else 0.0

        # The distances from u₂ up to 1, from u₁ to u₂, and from −1 up to u₁.
        self._above, self._span, self._below = gap(1 - u2), gap(u2 - u1), gap(1 + u1)
        self._north, self._south = float(b - a) / 2, float(b + a) / 2
        self._pole_speeds = math.sqrt(gap(alpha - beta)), math.sqrt(gap(alpha + beta))
        self._rate = math.sqrt(gap(gamma - beta * u1)) / 2  # λ
        self._m1 = gap((gamma - beta * u2) / (gamma - beta * u1)) if self._rate else 0.0  # 1 − m
        # φ̇ sin θ, the sideways speed of the axis, with the centre of mass at its highest and lowest points
        self.sideways_speeds = [float(b - a * u) / math.sqrt(gap(1 - u * u) or math.inf) for u in (u2, u1)]
        self._m1 = 0.0 if self.rises_to_sleep else self._m1
        self.periodic = self._m1 > 1e-45  # otherwise the top is balanced upright, or takes for ever to get there
        self._m1 = min(max(self._m1, 1e-45), 1.0)
        self._start = 0.0  # τ₀
        if self._span:
            sn2, cn2 = float((u0 - u1) / (u2 - u1)), float((u2 - u0) / (u2 - u1))
            self._start = -math.copysign(math.sqrt(sn2) * elliprf(cn2, cn2 + self._m1 * sn2, 1), top.theta_dot0)

    def _tilt(self, above: Any, below: Any) -> Any:
        """The tilt (rad), from 1 − u and 1 + u."""
        return 2 * np.arctan2(*np.sqrt([below, above] if self._mirrored else [above, below]))

    @property
    def _tilts(self) -> list[float]:
        """The tilts (rad) with the centre of mass at its highest and at its lowest."""
        highest = self._tilt(self._above, self._below + self._span)
        return [float(highest), float(self._tilt(self._above + self._span, self._below))]

    @property
    def theta_min(self) -> float:
        """The least tilt (rad)."""
        return min(self._tilts)

    @property
    def theta_max(self) -> float:
        """The greatest tilt (rad)."""
        return max(self._tilts)

    @property
    def _quarter(self) -> float:
        """The quarter period K of the elliptic functions."""
        return float(ellipkm1(self._m1))

    @property
    def nutation_period(self) -> float:
        """The period of the tilt (s), which is infinite for a top that never nods back."""
        return 2 * self._quarter / self._rate if self.periodic else math.inf

    @property
    def through_poles(self) -> list[bool]:
        """Whether the centre of mass passes through the vertical above the pivot, and below it."""
        misses = [self.theta_min, math.pi - self.theta_max]  # rad, by which the axis misses each pole
        if self._mirrored:
            misses.reverse()
        period = self.nutation_period if self.periodic else 0
        return [miss < JUMP * period * speed for miss, speed in zip(misses, self._pole_speeds, strict=True)]

    @property
    def mean_precession(self) -> float:
        """The time average of φ̇ (rad/s). The jumps of a path through the vertical are left out."""
        if not self._span:
            return self._top.phi_dot0 if self._above and self._below else 0.0
        turn = 0.0
        for part, through in zip(self._complete(), self.through_poles, strict=True):
            turn += part - math.copysign(math.pi, part) if through else part
        return turn / self.nutation_period

    def theta(self, t: ArrayLike) -> Array:
        """The tilt (rad) at these times (s)."""
        _, _, sn, cn = self._jacobi(t)
        return self._tilt(self._above + self._span * cn**2, self._below + self._span * sn**2)

    def phi(self, t: ArrayLike) -> Array:
        """The precession angle (rad) at these times (s). Through the vertical it jumps by half a turn, either way."""
        times = np.asarray(t, dtype=float)
        if not self._span:
            return self._top.phi0 + self.mean_precession * times
        laps, phase, sn, cn = self._jacobi(np.append(times, 0.0))
        angle = laps * sum(self._complete()) + sum(self._parts(phase, sn, cn))
        if not self.periodic:  # it has arrived at the top, and goes on turning there
            angle += self._south / 2 * (np.append(times, 0.0) + (self._start - phase) / self._rate)
        start, theta0, tipping = angle[-1], self._top.theta0, self._top.theta_dot0
        # A start on the vertical is in mid-jump. Skip the rest of it, and turn about if the axis leaves backward.
        if theta0 == 0:
            start += math.pi * (int(phase[-1] > 0) + (tipping < 0))
        elif theta0 == math.pi:
            start += math.pi * (0.5 + (tipping > 0))
        return np.where(times == 0, 0, (angle[:-1] - start).reshape(times.shape)) + self._top.phi0

    def _jacobi(self, t: ArrayLike) -> tuple[Array, Array, Array, Array]:
        """At these times (s): the number of whole nutations, the phase τ in [−K, K], sn τ and cn τ."""
        quarter, tau = self._quarter, self._start + self._rate * np.asarray(t, dtype=float)
        return jacobi(tau if self.periodic else np.clip(tau, -quarter, quarter), self._m1)

    def _complete(self) -> list[float]:
        """The change of φ in one nutation (rad), as the terms of the north pole (u = 1) and the south pole."""
        north, south = self._parts(self._quarter, 1.0, 0.0)
        return [2 * float(north) if self._above else math.pi, 2 * float(south)]

    def _parts(self, phase: Any, sn: Any, cn: Any) -> tuple[Any, Any]:
        """The two poles' terms of φ, from τ = 0, in Carlson's forms (DLMF §19.25(i), and 19.7.8 where n < −1)."""
        sn2, cn2 = sn * sn, cn * cn
        dn2 = cn2 + self._m1 * sn2

        def excess(n: float, p: Any) -> Any:  # Π(n) − F
            return n / 3 * sn * sn2 * elliprj(cn2, dn2, 1, p)

        north, south = 0 * phase, math.pi / 2 * np.sign(phase)
        if self._above:
            lowest = self._above + self._span  # 1 − u₁
            third = phase + excess(self._span / lowest, cn2 + self._above / lowest * sn2)
            north = self._north / (self._rate * lowest) * third
        if self._below:
            n = -self._span / self._below
            if n > -1:
                third = phase + excess(n, 1 - n * sn2)
            else:
                mirror = (1 - self._m1) / n
                third = sn * elliprc(cn2 * dn2, (1 - n * sn2) * (1 - mirror * sn2)) - excess(mirror, 1 - mirror * sn2)
            south = self._south / (self._rate * self._below) * third
        return north, south
