"""How fast a small disturbance of an equilibrium grows, from the whole linearisation: with drag and follower forces."""

from typing import NamedTuple

import numpy as np

from ...model import Array
from .reduced import Linear, Reduced

NEUTRAL = 1e-6  # of the greatest eigenvalue; rounding splits a repeated one by about 1e-8
SIMPLE_NEUTRAL = 1e-12  # the same, for an eigenvalue that is not repeated


class Stability(NamedTuple):
    growth_rate: float  # 1/s, of the fastest-growing disturbance; negative if all die away
    slowest_change: float  # 1/s, the least rate of growth or decay that is not zero, or else 0
    moving: list[int]  # the coordinates whose rates are in the linearised state, after the kept coordinates themselves
    projection: Array  # from that state to the complex amplitude of the fastest-growing disturbance


def eigensystem(linear: Linear, places: list[int], roots: Array) -> tuple[Array, Array, Array]:
    """The eigenvalues (1/s) and eigenvectors of the first-order equations, and the unit of each part of their state.

    The state is the coordinates that have these places among the rates, and then the rates.
    """
    mass, gyroscopic = (matrix / roots / roots[:, None] for matrix in linear[:2])
    stiffness = linear.stiffness / roots[places] / roots[:, None]
    by_position, by_rate = np.linalg.solve(mass, -stiffness), np.linalg.solve(mass, -gyroscopic)
    rate = max(abs(by_position).max() ** 0.5, abs(by_rate).max()) or 1.0
    count = len(places)
    kinematics = np.hstack([np.zeros((count, count)), np.eye(len(roots))[places]])
    values, vectors = np.linalg.eig(np.vstack([kinematics, np.hstack([by_position / rate**2, by_rate / rate])]))
    return values * rate, vectors, np.append(1 / roots[places], rate / roots)


def growth_rates(values: Array) -> Array:
    """The eigenvalues' real parts, with zero for any that is only rounding."""
    size = abs(values).max()
    is_repeated = (abs(values - values[:, None]) < 10 * NEUTRAL * size).sum(axis=0) > 1
    return np.where(abs(values.real) > size * np.where(is_repeated, NEUTRAL, SIMPLE_NEUTRAL), values.real, 0.0)


def stability(reduced: Reduced, x: Array, without_drag: Linear) -> Stability:
    moving, linear = reduced.linear_with_drag(x) or (reduced.kept, without_drag)
    inertias = abs(linear.mass)
    roots = np.sqrt(np.where(inertias.diagonal(), inertias.diagonal(), inertias.max(axis=1)))
    values, vectors, units = eigensystem(linear, [moving.index(i) for i in reduced.kept], roots)
    rates = growth_rates(values)
    changing = abs(rates[rates != 0])
    # A conserved momentum adds an eigenvalue of zero, which says nothing of the disturbances that do change.
    fastest = int(np.where(abs(values) > NEUTRAL * abs(values).max(), rates, np.where(rates, rates, -np.inf)).argmax())
    projection = np.linalg.pinv(vectors)[fastest] / units
    return Stability(float(rates[fastest]), float(changing.min()) if changing.size else 0.0, moving, projection)
