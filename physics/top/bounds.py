"""How far the top's motion can go."""

import math
from typing import NamedTuple

from .equations import Top
from .theory import exact


class Bounds(NamedTuple):
    least_tilt: float  # rad
    greatest_tilt: float
    momentum: float  # the greatest |L| (J s)
    angular_speed: float  # the greatest |ω| (rad/s)
    lean: float  # the greatest angle between the line of the axis and either of those two (rad)


def bounds(top: Top) -> Bounds:
    """With drag the top may end up at any tilt. The rest follows from the kinetic energy at the lowest point."""
    least, greatest = (0.0, math.pi) if top.drag else (exact(top).theta_min, exact(top).theta_max)
    (i1, i3), axial = top.moments, abs(top.start["p_psi"])
    kinetic = top.start["kinetic"] + top.torque * (math.cos(top.theta0) - math.cos(greatest))
    across = math.sqrt(max(2 * i1 * (kinetic - axial**2 / (2 * i3)), 0))
    lean = max(math.atan2(across, axial), math.atan2(across / i1, axial / i3))
    return Bounds(least, greatest, math.hypot(axial, across), math.hypot(axial / i3, across / i1), lean)
