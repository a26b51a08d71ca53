"""Bounds on the pendulum's motion, from its energy. The scene sizes its picture and graphs by them."""

import math
from typing import NamedTuple

import numpy as np

from ..model import Array
from .equations import Pendulum
from .theory import spring_load


class Reach(NamedTuple):
    """The extremes that the pendulum's energy allows."""

    angles: Array  # the angles that it can reach (rad)
    shortest: Array  # the arm's length at each of those angles (m)
    longest: Array
    slide: float  # the greatest slide (m)
    speed: float  # the bob's greatest speed (m/s)
    force: float  # roughly the greatest force on the bob (N)


def reach(pendulum: Pendulum) -> Reach:
    """The extremes of the motion.

    At each angle, the potential is quadratic in the stretch and the slide about their point of balance. The energy that
    is spare at that point sets how far each can go from it.
    """
    k1, k2, weight, bob = (
        pendulum.upper_stiffness,
        pendulum.lower_stiffness,
        spring_load(pendulum),
        pendulum.bob_mass * pendulum.gravity,
    )
    angles = np.append(np.linspace(-math.pi, math.pi, 181), [pendulum.theta0, -pendulum.theta0])
    e, s = weight * np.cos(angles) / k1, bob * np.sin(angles) / k2
    spare = pendulum.start["energy"] + weight * pendulum.upper_length * np.cos(angles) + (k1 * e**2 + k2 * s**2) / 2
    spare[-2:] = np.maximum(spare[-2:], 0)  # the start is reachable, whatever the rounding
    angles, e, s, spare = (values[spare >= 0] for values in (angles, e, s, spare))
    length, bounce = pendulum.upper_length + e, np.sqrt(2 * spare / k1)
    slide, speed = float(np.max(abs(s) + np.sqrt(2 * spare / k2))), math.sqrt(2 * spare.max() / pendulum.bob_mass)
    force = max(bob + k1 * float(bounce.max()) * 0.6, k2 * slide)
    return Reach(angles, np.maximum(length - bounce, 0), length + bounce, slide, speed, force)
