"""The routines that `routines.py` takes from SciPy, written in NumPy alone for published pages.

Tests check that the two modules agree.
"""

import heapq
import math
from collections.abc import Callable
from typing import Any

import numpy as np

MAX_ROUNDS = 200
CLOSE = 1e-3  # the relative spread of Carlson's arguments; his series then have an error of its sixth power


def bracketed_root(function: Callable[[float], float], low: float, high: float, absolute: float) -> float:
    """A zero between two points at which the function has opposite signs. `absolute` is the tolerance in x.

    This is Chandrupatla's method, which uses inverse quadratic interpolation where that is safe, and bisection
    elsewhere.
    """
    new, other, share = low, high, 0.5
    at_new, at_other = function(new), function(other)
    best = new if abs(at_new) < abs(at_other) else other
    for _ in range(MAX_ROUNDS):
        if at_new == 0 or at_other == 0:
            break
        tried = new + share * (other - new)
        at_tried = function(tried)
        if (at_tried > 0) == (at_new > 0):
            dropped, at_dropped = new, at_new
        else:
            dropped, at_dropped, other, at_other = other, at_other, new, at_new
        new, at_new = tried, at_tried
        best = new if abs(at_new) < abs(at_other) else other
        tolerance = (absolute + 1e-15 * abs(best)) / 2
        if abs(other - new) <= 2 * tolerance:
            break
        along, up = (new - other) / (dropped - other), (at_new - at_other) / (at_dropped - at_other)
        share, least = 0.5, tolerance / abs(other - new)
        if up * up < along and (1 - up) * (1 - up) < 1 - along:
            share = at_new / (at_other - at_new) * at_dropped / (at_other - at_dropped)
            share += (
                (dropped - new) / (other - new) * at_new / (at_dropped - at_new) * at_other / (at_dropped - at_other)
            )
        share = min(max(share, least), 1 - least)
    return float(best)


def integral(function: Callable[[float], float], low: float, high: float, relative: float) -> float:
    """The integral from `low` to `high`, by adaptive Gauss–Legendre quadrature.

    The error of each interval is the difference between the rule on the whole of it and on its two halves. The interval
    with the greatest error is always the next to be halved.
    """
    nodes, weights = np.polynomial.legendre.leggauss(10)

    def gauss(start: float, end: float) -> float:
        half = (end - start) / 2
        return half * float(weights @ [function(x) for x in (start + half * (1 + nodes)).tolist()])

    def stretch(start: float, end: float) -> tuple[float, float, float, float]:
        value = gauss(start, (start + end) / 2) + gauss((start + end) / 2, end)
        return -abs(value - gauss(start, end)), value, start, end

    stretches = [stretch(low, high)]
    while True:
        error, total = (math.fsum(part[index] for part in stretches) for index in (0, 1))
        if -error <= relative * abs(total) or len(stretches) == MAX_ROUNDS:
            return total
        *_, start, end = heapq.heappop(stretches)
        heapq.heappush(stretches, stretch(start, (start + end) / 2))
        heapq.heappush(stretches, stretch((start + end) / 2, end))


def ellipj(u: Any, m: float) -> tuple[Any, Any, Any]:
    """Jacobi's elliptic functions sn, cn and dn of u, for the parameter m.

    This uses the descending Landen transformation (DLMF §22.7(i)), written with no differences that could cancel.
    """
    if m == 1:
        return np.tanh(u), 1 / np.cosh(u), 1 / np.cosh(u)
    complements = [math.sqrt(1 - m)]  # the complementary modulus, which each transformation brings nearer to 1
    while 1 - complements[-1] > 1e-8:
        complements.append(2 * math.sqrt(complements[-1]) / (1 + complements[-1]))
    angle = np.asarray(u) * math.prod((1 + complement) / 2 for complement in complements)
    sn, cn, dn = np.sin(angle), np.cos(angle), np.ones_like(angle)
    for complement in reversed(complements):
        modulus = (1 - complement) / (1 + complement)
        below = 1 + modulus * sn * sn
        above = 2 * complement / (1 + complement) + modulus * cn * cn
        sn, cn, dn = (1 + modulus) * sn / below, cn * dn / below, above / below
    return sn, cn, dn


def ellipkm1(m1: Any) -> Any:
    """The complete elliptic integral K, for the parameter m = 1 − `m1`."""
    return elliprf(0.0, m1, 1.0)


@np.errstate(all="ignore")
def elliprc(x: Any, y: Any) -> Any:
    """Carlson's integral R_C, for y > 0 (DLMF §19.2(iv))."""
    gap = np.sqrt(np.abs(y - x))
    angle = np.where(y > x, np.arctan2(gap, np.sqrt(x)), np.arcsinh(gap / np.sqrt(y)))
    return np.where(gap > 0, angle / gap, 1 / np.sqrt(x))[()]


def _are_close(values: Any, mean: Any) -> bool:
    return not (np.abs(values - mean) > CLOSE * mean).any()


def elliprf(x: Any, y: Any, z: Any) -> Any:
    """Carlson's integral R_F, by his duplication theorem and then his series (DLMF §19.36(i))."""
    values = np.array(np.broadcast_arrays(x, y, z), dtype=float)
    for _ in range(MAX_ROUNDS):
        if _are_close(values, mean := values.mean(axis=0)):
            break
        a, b, c = np.sqrt(values)
        values = (values + a * b + b * c + c * a) / 4
    dx, dy, dz = 1 - values / mean
    e2, e3 = dx * dy - dz * dz, dx * dy * dz
    return (1 - e2 / 10 + e3 / 14 + e2 * e2 / 24 - 3 * e2 * e3 / 44) / np.sqrt(mean)


def elliprj(x: Any, y: Any, z: Any, p: Any) -> Any:
    """Carlson's integral R_J, for p > 0, by the same method as `elliprf`."""
    values, total, weight = np.array(np.broadcast_arrays(x, y, z, p), dtype=float), 0.0, 1.0
    for _ in range(MAX_ROUNDS):
        if _are_close(values, mean := (values.sum(axis=0) + values[3]) / 5):
            break
        (a, b, c), p = np.sqrt(values[:3]), values[3]
        shift = a * b + b * c + c * a
        total += weight * elliprc((p * (a + b + c) + a * b * c) ** 2, p * (p + shift) ** 2)
        values, weight = (values + shift) / 4, weight / 4
    dx, dy, dz, dp = 1 - values / mean
    product = dx * dy * dz
    e2 = dx * dy + dy * dz + dz * dx - 3 * dp**2
    e3, e4, e5 = product + 2 * e2 * dp + 4 * dp**3, (2 * product + e2 * dp + 3 * dp**3) * dp, product * dp**2
    series = 1 - 3 * e2 / 14 + e3 / 6 + 9 * e2 * e2 / 88 - 3 * e4 / 22 - 9 * e2 * e3 / 52 + 3 * e5 / 26
    return 3 * total + weight * series / mean**1.5
