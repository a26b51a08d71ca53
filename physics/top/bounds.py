"""Bounds on the top's motion, from its conserved quantities. The scene sizes its picture and graphs by them."""

import math
from typing import NamedTuple

from ..model import Rows
from .equations import Top
from .theory import exact


class Bounds(NamedTuple):
    least_tilt: float  # rad
    greatest_tilt: float
    momentum: float  # the greatest |L| (J s)
    angular_speed: float  # the greatest |ω| (rad/s)
    lean: float  # the greatest angle between the line of the axis and either of those two (rad)


def bounds(top: Top) -> Bounds:
    """The extremes of the whole motion.

    With drag, the top may end up at any tilt. The other bounds follow from the kinetic energy at the lowest point.
    """
    least, greatest = (0.0, math.pi) if top.drag else (exact(top).theta_min, exact(top).theta_max)
    (i1, i3), axial = top.moments, abs(top.start["p_psi"])
    kinetic = top.start["kinetic"] + max(
        top.torque * (math.cos(top.theta0) - math.cos(tilt)) for tilt in (least, greatest)
    )
    across = math.sqrt(max(2 * i1 * (kinetic - axial**2 / (2 * i3)), 0))
    lean = max(math.atan2(across, axial), math.atan2(across / i1, axial / i3))
    return Bounds(least, greatest, math.hypot(axial, across), math.hypot(axial / i3, across / i1), lean)


def present_tilts(top: Top, now: Rows) -> tuple[float, float]:
    """The least and greatest tilt that this moment's energy and momenta allow (rad). Drag changes them slowly."""
    i1, cos = top.moments[0], math.cos(now["theta"])
    a, b, fall = now["p_psi"] / i1, now["p_phi"] / i1, 2 * top.torque / i1
    level = now["theta_dot"] ** 2 + (now["phi_dot"] * math.sin(now["theta"])) ** 2 + fall * cos

    def turning_point(end: float) -> float:
        """Bisect toward a pole, to a thousandth of a degree. With u = cos θ, u̇² is a cubic that is negative at ±1."""
        inside = now["theta"]
        for _ in range(18):
            middle = (inside + end) / 2
            u = math.cos(middle)
            inside, end = (middle, end) if (level - fall * u) * (1 - u * u) > (b - a * u) ** 2 else (inside, middle)
        return inside

    return turning_point(0), turning_point(math.pi)


def axial_turn(top: Top, t: float, fastest: float = math.inf) -> float:
    """The angle (rad) through which the top has turned about its axis by the time t, if ω₃ is capped at `fastest`.

    Drag makes ω₃ decay exponentially, so the cap holds only until ω₃ has fallen to it.
    """
    spin, decay = top.start["p_psi"] / top.moments[1], top.drag / top.moments[1]
    rate = math.copysign(min(abs(spin), fastest), spin)
    if not decay or not rate:
        return rate * t
    capped_for = min(math.log(spin / rate) / decay, t)
    return rate * (capped_for - math.expm1(-decay * (t - capped_for)) / decay)
