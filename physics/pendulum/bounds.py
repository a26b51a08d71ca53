"""How far the pendulum's motion can go."""

import math
from typing import NamedTuple

import numpy as np

from ..model import Array
from .equations import Pendulum
from .theory import load


class Reach(NamedTuple):
    """What the energy allows."""

    angles: Array  # rad
    shortest: Array  # the arm's length at each of those angles (m)
    longest: Array
    slide: float  # m
    speed: float  # of the bob, m/s
    force: float  # roughly the greatest on the bob, N


def reach(p: Pendulum) -> Reach:
    """At each angle the springs form a bowl about their balance point, and the spare energy fills it."""
    k1, k2, weight, bob = p.upper_stiffness, p.lower_stiffness, load(p), p.bob_mass * p.gravity
    angles = np.append(np.linspace(-math.pi, math.pi, 181), [p.theta0, -p.theta0])
    e, s = weight * np.cos(angles) / k1, bob * np.sin(angles) / k2
    spare = p.start["energy"] + weight * p.upper_length * np.cos(angles) + (k1 * e**2 + k2 * s**2) / 2
    spare[-2:] = np.maximum(spare[-2:], 0)  # the start is reachable, whatever the rounding
    angles, e, s, spare = (values[spare >= 0] for values in (angles, e, s, spare))
    length, bounce = p.upper_length + e, np.sqrt(2 * spare / k1)
    slide, speed = float(np.max(abs(s) + np.sqrt(2 * spare / k2))), math.sqrt(2 * spare.max() / p.bob_mass)
    force = max(bob + k1 * float(bounce.max()) * 0.6, k2 * slide)
    return Reach(angles, np.maximum(length - bounce, 0), length + bounce, slide, speed, force)
