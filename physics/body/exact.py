"""A free body's exact motion, in Jacobi's elliptic functions.

L circles one axis p, that of the least or the greatest moment. With b the middle axis and q the third,

    ω_q = A_q cn τ,    ω_b = A_b sn τ,    ω_p = A_p dn τ,    τ = τ₀ ± λ t
    λ² = (I_p − I_b)(L² − 2E I_q) / I₁I₂I₃,    1 − m = (I_p − I_q)(L² − 2E I_b) / (I_p − I_b)(L² − 2E I_q)

Each L² − 2E I is worked out as a sum over the other two axes, so that nothing cancels near a steady spin.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from ..numerics import Array, ellipkm1, elliprf, elliprj, jacobi
from .equations import Body

ROUNDING = 1e-13  # a start this near to the separatrix differs from it only by rounding
SEPARATRIX_M1 = 1e-45  # stands for 1 − m = 0 on the separatrix


class FreeMotion:
    """The angular velocity of a free body without friction, in closed form."""

    def __init__(self, body: Body) -> None:
        self._omega = np.array([body.omega1_0, body.omega2_0, body.omega3_0])
        self._unit = float(abs(self._omega).max()) or 1.0  # rad/s; with I in units of the greatest, nothing overflows
        inertia, spin = [moment / max(body.moments) for moment in body.moments], (self._omega / self._unit).tolist()

        def excess(axis: int) -> list[float]:
            """The terms of L² − 2E I."""
            return [i * w * w * (i - inertia[axis]) for i, w in zip(inertia, spin, strict=True)]

        least, b, greatest = sorted(range(3), key=inertia.__getitem__)
        side = sum(excess(b))
        p, q = (greatest, least) if side > 0 else (least, greatest)
        self.circled, self.middle, self.third = p, b, q  # the axes, numbered from 0
        self.steady = not (any(excess(b)) and any(excess(p)))  # ω is along L
        self.on_separatrix = not self.steady and abs(side) <= ROUNDING * sum(map(abs, excess(b)))
        if self.steady:
            return
        from_p, from_q = abs(sum(excess(p))), abs(sum(excess(q)))
        wide, narrow = abs(inertia[p] - inertia[q]), abs(inertia[p] - inertia[b])
        self._m1 = SEPARATRIX_M1 if self.on_separatrix else min(wide * abs(side) / (narrow * from_q), 1.0)
        self.parameter = min(abs(inertia[b] - inertia[q]) * from_p / (narrow * from_q), 1.0)  # m
        self._quarter = float(ellipkm1(self._m1))
        amplitudes = np.zeros(3)
        amplitudes[q] = math.copysign(math.sqrt(from_p / (inertia[q] * wide)), spin[q])
        amplitudes[b] = math.sqrt(from_p / (inertia[b] * narrow))
        amplitudes[p] = math.copysign(math.sqrt(from_q / (inertia[p] * wide)), spin[p])
        self.amplitudes = self._unit * amplitudes  # rad/s
        sense = (inertia[(b + 1) % 3] - inertia[(b + 2) % 3]) * amplitudes[p] * amplitudes[q]  # from Euler's equation
        self._rate = math.copysign(self._unit * math.sqrt(narrow * from_q / math.prod(inertia)), sense)
        sn, cn, dn = (spin[axis] / amplitudes[axis] for axis in (b, q, p))
        self._start = sn * float(elliprf(cn * cn, dn * dn, 1))
        self._inertia, self._narrowing = inertia, wide / narrow

    @property
    def period(self) -> float:
        """The period of ω in the body (s)."""
        return 4 * self._quarter / abs(self._rate)

    @property
    def mean_precession(self) -> float:
        """The mean rate (rad/s) at which the circled axis goes round L.

        It needs the mean of sn² / (1 − n sn²), which is Carlson's R_J divided by 3K.
        """
        middle, third = self._inertia[self.middle], self._inertia[self.third]
        size = math.hypot(*(self._omega * self._inertia))
        ratio = self._narrowing * middle / third  # 1 − n
        mean = float(elliprj(0, self._m1, 1, ratio)) / (3 * self._quarter)
        return size / third + size * (1 / middle - 1 / third) * ratio * mean

    def orbit(self, points: int) -> Array:
        """The polhode: ω at even angles round its whole path in the body, as an array of 3 × points.

        On the separatrix, all four arcs are included.
        """
        if self.steady:
            return self._omega[:, None]
        angles = np.linspace(0, math.tau, points, endpoint=False)
        waves = {self.third: np.cos(angles), self.middle: np.sin(angles)}
        waves[self.circled] = np.sqrt(np.cos(angles) ** 2 + self._m1 * np.sin(angles) ** 2)
        one_side = np.array([self.amplitudes[axis] * waves[axis] for axis in range(3)])
        return np.hstack([one_side, -one_side]) if self.on_separatrix else one_side

    def omega(self, t: ArrayLike) -> Array:
        """The angular velocity on the body's axes (rad/s), with a column for each time (s)."""
        times = np.asarray(t, dtype=float)
        if self.steady:
            return np.multiply.outer(self._omega, np.ones_like(times))
        tau = self._start + self._rate * times
        laps, _, sn, cn = jacobi(np.clip(tau, -self._quarter, self._quarter) if self.on_separatrix else tau, self._m1)
        sign = 1 - 2 * (laps % 2)
        waves = {self.third: sign * cn, self.middle: sign * sn, self.circled: np.sqrt(cn * cn + self._m1 * sn * sn)}
        return np.array([self.amplitudes[axis] * waves[axis] for axis in range(3)])
