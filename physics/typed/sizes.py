"""What the pilot run needs to know of a typed system, whose equations hold terms that cancel only to rounding."""

import numpy as np

from ..model import Array
from .base import Valued

NUDGE = 1e-5  # of a typical size


def _noise(system: Valued, t: float, shift: Array, push: Array) -> Array:
    """The magnitudes of the accelerations and the powers: the greater of those at the start and a little way off."""
    terms, (q, rates) = system.equations.noise, system.start_point
    return np.nan_to_num(np.fmax(system.at_start(terms), system.at(terms, t, q + shift, rates + push)), posinf=0)


@np.errstate(all="ignore")
def response(system: Valued) -> Array:
    """By small nudges. A change that does not double with its nudge is noise or a jump, and is left out."""
    count, (q, rates), equations = len(system.typical), system.start_point, system.equations
    reach = np.where(abs(q) > 1e-4 * system.typical, np.minimum(abs(q), system.typical), system.typical)
    noise = _noise(system, 0.0, 0.1 * reach, 0 * rates)[:count]
    rate = float(max((abs(rates) / system.typical).max(), np.sqrt(noise / system.typical).max())) or 1.0
    nudges = NUDGE * np.concatenate([reach, np.maximum(abs(rates), system.typical * rate), [1 / rate]])
    noise = _noise(system, 0.0, NUDGE * reach, nudges[count:-1])[:count]
    start, found = np.concatenate([q, rates, [0.0]]), np.zeros((2 * count + 2, 2 * count + 3))

    def accelerations(x: Array) -> Array:
        return system.at(equations.accelerations, x[-1], x[:count], x[count:-1])

    at_start = accelerations(start)
    found[:count, count : 2 * count] = np.eye(count)
    for column, nudge in zip([*range(2 * count), -1], np.diag(nudges), strict=True):
        near, far = accelerations(start + nudge) - at_start, accelerations(start + 2 * nudge) - at_start
        is_slope = (abs(far - 2 * near) < 0.2 * abs(near)) & (abs(near) > 1e-13 * noise)
        found[count : 2 * count, column] = np.where(is_slope, near / nudge.sum(), 0)
    return found


@np.errstate(all="ignore")
def first_rate(system: Valued, slopes: Array) -> float:
    """That of the linear equations (rad/s), unless they are only a far force's tail, which says nothing of the motion.

    The rate at which the coordinates cross their own sizes then stands in for it.
    """
    count, (q, rates), terms = len(system.typical), system.start_point, system.equations.accelerations
    linear, reach = float(abs(np.linalg.eigvals(slopes[:, :-1])).max()), np.maximum(system.typical, abs(q))
    at_start = system.at_start(terms)
    push = np.where(abs(at_start) > 1e-13 * _noise(system, 0.0, 0 * q, 0 * q)[:count], abs(at_start), 0)
    crossing = float(max((abs(rates) / reach).max(), np.sqrt(push / reach).max()))
    if linear > 0.01 * crossing or not linear:
        return linear or crossing
    shift = 0.3 * (rates + at_start / linear) / linear
    expected = abs(slopes[count : 2 * count, :count] @ shift / reach).max()
    found = abs((system.at(terms, 0.0, q + shift, rates) - at_start) / reach).max()
    return linear if 0.3 * expected <= found <= 3 * expected else crossing


@np.errstate(all="ignore")
def least(system: Valued, sizes: Array, rate: float) -> Array:
    """Sizes of the state below which noise would pass for an error."""
    count, typical = len(system.typical), system.typical
    reach, speed = np.minimum(sizes[:count], typical), np.minimum(sizes[count:-2], typical * rate)
    noise = _noise(system, 0.7 / rate, 0.1 * reach, 0.1 * speed) * 0.03 / rate
    return np.concatenate([0.1 * noise[:count] / rate, noise])


@np.errstate(all="ignore")
def widened(system: Valued, sizes: Array, rate: float) -> Array:
    """Whatever is still has a share of its typical size."""
    count = len(system.typical)
    reach, speed, totals = np.split(np.maximum(sizes, least(system, sizes, rate)), [count, 2 * count])
    reach = np.where(reach > 0, reach, 1e-3 * system.typical)
    speed = np.where(speed > 0, speed, 1e-3 * reach * rate)
    energy = abs(system.mass_matrix(0.0, *system.start_point).diagonal()) @ np.minimum(speed, reach * rate) ** 2
    return np.concatenate([reach, speed, np.maximum(totals, energy)])
