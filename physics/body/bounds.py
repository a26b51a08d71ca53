"""Bounds on the body's vectors. The scene sizes its arrows and graphs by them."""

import math

from .equations import Body


def greatest_momentum(body: Body) -> float:
    """The greatest size of the angular momentum (J s)."""
    return float(body.greatest_momenta.max()) if body.torque else math.hypot(*body.momentum)


def greatest_spin(body: Body) -> float:
    """The greatest size of the angular velocity (rad/s). A free body has it when it has none about the middle axis."""
    least, _, greatest = sorted(body.moments)
    spare = max(2 * body.greatest_kinetic - float(body.momentum @ body.momentum) / greatest, 0.0)
    if body.torque:
        return math.sqrt(2 * max(body.greatest_kinetic, 0) / least)
    return math.sqrt(spare / least + 2 * body.greatest_kinetic / greatest)
