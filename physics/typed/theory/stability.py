"""Finds how fast a small disturbance of an equilibrium grows, with drag and follower forces included.

A disturbance of M ẍ + C ẋ + K x = 0 goes as exp(s t), where det(s² M + s C + K) = 0. The roots s are the eigenvalues of

    d/dt (x, ẋ) = (ẋ, −M⁻¹ K x − M⁻¹ C ẋ).
"""

from typing import NamedTuple

import numpy as np

from ...model import Array
from .routhian import LinearEquations

# A real part below this share of the greatest eigenvalue counts as zero.
NEUTRAL = 1e-6  # for a repeated eigenvalue, which rounding splits by about 1e-8
NEUTRAL_IF_SIMPLE = 1e-12


class Stability(NamedTuple):
    """How small disturbances of an equilibrium grow or die away."""

    growth_rate: float  # 1/s, of the fastest-growing disturbance; negative if all die away
    slowest_change: float  # 1/s, the least rate of growth or decay that is not zero, or else 0
    moving: list[int]  # the linearised state is the kept coordinates, followed by the rates of these coordinates
    projection: Array  # takes that state to the complex amplitude of the fastest-growing disturbance


class Eigensystem(NamedTuple):
    """The solutions exp(s t) of some linear equations."""

    values: Array  # s, in 1/s
    vectors: Array  # a column for each value, with each component measured in its `units`
    units: Array


def inertia_roots(mass_matrix: Array) -> Array:
    """The root of each coordinate's inertia. Coordinates that are multiplied by these all have the same unit."""
    sizes = abs(mass_matrix)
    return np.sqrt(np.where(sizes.diagonal(), sizes.diagonal(), sizes.max(axis=1)))


def eigensystem(linear: LinearEquations, roots: Array, positions: list[int] | None = None) -> Eigensystem:
    """Solve the first-order equations, whose state is some coordinates and then all the rates.

    `positions` says which rate belongs to each of those coordinates; by default there is a coordinate for every rate.
    The state is scaled by the `inertia_roots` and the fastest rate, so that the result does not depend on the units.
    """
    if positions is None:
        positions = list(range(len(roots)))
    mass, damping = (matrix / roots / roots[:, None] for matrix in (linear.mass, linear.gyroscopic))
    stiffness = linear.stiffness / roots[positions] / roots[:, None]
    from_coordinates, from_rates = np.linalg.solve(mass, -stiffness), np.linalg.solve(mass, -damping)
    rate = max(abs(from_coordinates).max() ** 0.5, abs(from_rates).max()) or 1.0
    count = len(positions)
    kinematics = np.hstack([np.zeros((count, count)), np.eye(len(roots))[positions]])
    dynamics = np.hstack([from_coordinates / rate**2, from_rates / rate])
    values, vectors = np.linalg.eig(np.vstack([kinematics, dynamics]))
    return Eigensystem(values * rate, vectors, np.append(1 / roots[positions], rate / roots))


def growth_rates(eigenvalues: Array) -> Array:
    """The eigenvalues' real parts, with zero for any that is only rounding."""
    size = abs(eigenvalues).max()
    is_repeated = (abs(eigenvalues - eigenvalues[:, None]) < 10 * NEUTRAL * size).sum(axis=0) > 1
    threshold = size * np.where(is_repeated, NEUTRAL, NEUTRAL_IF_SIMPLE)
    return np.where(abs(eigenvalues.real) > threshold, eigenvalues.real, 0.0)


def stability(linear: LinearEquations, moving: list[int], kept: list[int]) -> Stability:
    """The stability of linear equations with a rate for each `moving` coordinate, and a place for each kept one."""
    values, vectors, units = eigensystem(linear, inertia_roots(linear.mass), [moving.index(i) for i in kept])
    rates = growth_rates(values)
    # A conserved momentum adds an eigenvalue of zero, which says nothing about the disturbances that do change.
    is_zero = ~(abs(values) > NEUTRAL * abs(values).max()) & (rates == 0)
    fastest = int(np.where(is_zero, -np.inf, rates).argmax())
    changing = abs(rates[rates != 0])
    slowest_change = float(changing.min()) if changing.size else 0.0
    return Stability(float(rates[fastest]), slowest_change, moving, np.linalg.pinv(vectors)[fastest] / units)
