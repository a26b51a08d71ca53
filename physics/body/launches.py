"""Other motions of a free body that have the same L in the room. Each is a point on the sphere of L in the body."""

import math

import numpy as np

from ..analysis.theory import Launches, Missing
from ..model import Array, rotations
from ..translation import tr
from .equations import Body
from .presets import OMEGAS
from .theory import RANKS, axes_by_moment, symmetry_axis

NUDGE = 0.02  # rad between L and the axis of a launch


def starting_at(body: Body, direction: Array) -> dict[str, float]:
    """The initial conditions for which L has this direction in the body. The body is turned as little as possible."""
    momentum = math.hypot(*body.momentum) * direction / np.linalg.norm(direction)
    spin = dict(zip(OMEGAS, (momentum / body.moments).tolist(), strict=True))
    return spin | starting_angles(rotations.attitude(body.start) @ rotations.between(direction, body.momentum))


def starting_angles(attitude: Array) -> dict[str, float]:
    """The initial Euler angles for an attitude matrix."""
    return dict(zip(("theta0", "phi0", "psi0"), rotations.angles_of(attitude), strict=True))


def separatrix(body: Body) -> Array:
    """The direction of L half way through a flip. The separatrix is the great circle through it and the middle axis."""
    (least, _, greatest), (a, b, c) = axes_by_moment(body), sorted(body.moments)
    direction = np.zeros(3)
    direction[[least, greatest]] = math.sqrt(a * (c - b) / (b * (c - a))), math.sqrt(c * (b - a) / (b * (c - a)))
    return direction


def polhode(body: Body, axis: int, share: float, points: int) -> Array:
    """The path of L's direction in the body (3 × points) round the least or the greatest axis.

    `share` runs from 0 on the axis to 1 on the separatrix.
    """
    _, middle, _ = axes_by_moment(body)
    third, inverse = 3 - axis - middle, 1 / np.array(body.moments)
    angles, reach = np.linspace(0, math.tau, points), math.sin(share * math.pi / 2)
    narrowing = math.sqrt((inverse[middle] - inverse[axis]) / (inverse[third] - inverse[axis]))
    directions = np.zeros((3, points))
    directions[middle], directions[third] = reach * np.sin(angles), reach * narrowing * np.cos(angles)
    directions[axis] = np.sqrt(np.maximum(1 - (directions**2).sum(axis=0), 0))
    return directions


def launches(body: Body) -> Launches:
    """A spin near each principal axis, and the motion along the separatrix."""
    names = [*(f"{rank}-axis" for rank in RANKS), "separatrix"]
    if body.torque or not body.momentum.any():
        return dict.fromkeys(names, Missing(tr("it needs a free body that is turning")))
    least, middle, greatest = np.eye(3)[axes_by_moment(body)]
    directions = least + NUDGE * middle, middle + NUDGE * least, greatest + NUDGE * middle
    found: Launches = {name: starting_at(body, way) for name, way in zip(names, directions, strict=False)}
    if symmetry_axis(body) is not None:
        return found | {"separatrix": Missing(tr("with two equal moments there is no separatrix"))}
    return found | {"separatrix": starting_at(body, NUDGE * separatrix(body) - middle)}
