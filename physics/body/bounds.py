"""How large the body's vectors can become."""

import math

from .equations import Body


def greatest_momentum(body: Body) -> float:
    """Of |L| (J s)."""
    return float(body.greatest_momenta.max()) if body.torque else math.hypot(*body.momentum)


def greatest_spin(body: Body) -> float:
    """Of |ω| (rad/s). A free body's is where it has none about the middle axis."""
    least, _, greatest = sorted(body.moments)
    spare = max(2 * body.greatest_kinetic - float(body.momentum @ body.momentum) / greatest, 0.0)
    if body.torque:
        return math.sqrt(2 * max(body.greatest_kinetic, 0) / least)
    return math.sqrt(spare / least + 2 * body.greatest_kinetic / greatest)
