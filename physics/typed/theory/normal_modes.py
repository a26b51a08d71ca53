"""Finds the small oscillations about an equilibrium, and how much of each there is in a motion.

A normal mode is a motion x = Re(a exp(i ω t)) of M ẍ + G ẋ + K x = 0, so its frequency ω and its shape a satisfy

    (K + i ω G − ω² M) a = 0.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ...analysis.theory import Missing
from ...model import Array, Rows
from ...translation import tr
from ..dynamics.base import PhasePoint, TypedBase
from ..dynamics.symmetry import revolves, symmetry
from .routhian import LinearEquations
from .stability import NEUTRAL, eigensystem, growth_rates

NONLINEAR = 0.01  # the share by which a launch's restoring force may differ from a linear one


class Neighbourhood(NamedTuple):
    """An equilibrium, and the coordinates in which small motions about it are written."""

    system: TypedBase
    rest: PhasePoint
    kept: list[int]  # those coordinates: they are independent, and none is ignorable
    basis: Array  # how every coordinate follows them, with a column for each
    point_near: Callable[[Array, Array], PhasePoint]  # the state for a displacement and a velocity of the kept ones
    is_drifting: bool = False  # whether a kept coordinate moves steadily, as a rolling wheel's does

    def departure(self, rows: Rows) -> tuple[Array, Array]:
        """How far the kept coordinates are from the equilibrium in some rows, and the same for all the velocities."""
        system, point = self.system, self.system.phase_point(rows)
        x = (point.coordinates.T - self.rest.coordinates).T[self.kept]
        # An angle may have gone round some times before it settled.
        x = x - math.tau * (np.round(x / math.tau).T * np.array(revolves(system))[self.kept]).T
        return x, (system.velocities(point).T - system.velocities(self.rest)).T


class NormalModes(NamedTuple):
    """The small oscillations about an equilibrium, without drag."""

    around: Neighbourhood
    linear: LinearEquations
    frequencies: Array  # rad/s, ascending
    shapes: Array  # complex, with a column for each mode
    left_shapes: Array  # a row for each mode, which picks that mode out of a mixture

    @property
    def whole_shapes(self) -> Array:
        """The shapes in all the coordinates, each with 1 as its largest component."""
        around = self.around
        basis = around.basis[: len(around.rest.coordinates)].copy()
        basis[np.array(symmetry(around.system).ignorable, dtype=bool)] = 0
        shapes = basis @ self.shapes
        largest = shapes[_largest_component(shapes), range(shapes.shape[1])]
        return _without_specks(shapes / np.where(largest, largest, 1), 1e-13)

    def amplitudes(self, rows: Rows) -> Array:
        """Each mode's complex amplitude, which turns at its frequency. Half its square is the mode's energy.

        With the left eigenvector b, it is in proportion to b · (M ẋ + G x + i ω M x).
        """
        (mass, gyroscopic, _), left, omega = self.linear, self.left_shapes, self.frequencies
        x, velocities = self.around.departure(rows)
        inertias, turning = ((left @ matrix * self.shapes.T).sum(axis=1) for matrix in (mass, gyroscopic))
        norms = np.sqrt(abs(inertias - 0.5j * turning / np.where(omega, omega, np.inf)))
        momenta = left @ (mass @ velocities[self.around.kept] + gyroscopic @ x)
        return ((momenta.T + 1j * omega * (left @ mass @ x).T) / norms).T


def _without_specks(shapes: Array, least: float) -> Any:
    real, imaginary = (np.where(abs(part) < least, 0.0, part) for part in (shapes.real, shapes.imag))
    return real + 1j * imaginary


def _largest_component(shapes: Array) -> Any:
    """The index of the largest component of each column. Of several that are nearly equal, it is the first."""
    return (abs(shapes) > 0.999 * abs(shapes).max(axis=0)).argmax(axis=0)


def _left_shapes(linear: LinearEquations, frequencies: Array, shapes: Array) -> Array:
    """The left eigenvectors. They are the shapes' conjugates, unless a follower force makes K asymmetric."""
    mass, gyroscopic, stiffness = linear
    left = shapes.conj().T
    if abs(stiffness - stiffness.T).max() > 1e-9 * abs(stiffness).max():
        for index, (frequency, shape) in enumerate(zip(frequencies, shapes.T, strict=True)):
            left_singular_vectors, _, _ = np.linalg.svd(stiffness + 1j * frequency * gyroscopic - frequency**2 * mass)
            null_vector = left_singular_vectors[:, -1].conj()
            left[index] = null_vector * (left[index] @ mass @ shape) / (null_vector @ mass @ shape)
    return left


def _solutions(linear: LinearEquations) -> tuple[Array, Array]:
    """The exponent s of each mode exp(s t), and its shape, for equations whose coordinates all have about unit inertia.

    Where it can, it solves the symmetric problem, so that modes of one frequency come out real and orthogonal.
    """
    mass, gyroscopic, stiffness = linear
    is_symmetric = abs(stiffness - stiffness.T).max() <= 1e-12 * abs(stiffness).max()
    if is_symmetric and not gyroscopic.any() and np.linalg.eigvalsh(mass).min() > 0:
        inverse_root = np.linalg.inv(np.linalg.cholesky(mass))
        squares, vectors = np.linalg.eigh(inverse_root @ stiffness @ inverse_root.T)
        squares[abs(squares) < NEUTRAL**2 * abs(squares).max()] = 0
        return np.sqrt(-squares + 0j), inverse_root.T @ vectors
    values, vectors, _ = eigensystem(linear, np.ones(len(mass)))
    positive = values.imag.argsort()[len(mass) :]  # the eigenvalues come in pairs ±iω
    exponents = growth_rates(values).max() + 1j * np.where(values.imag > NEUTRAL * abs(values).max(), values.imag, 0.0)
    return exponents[positive], vectors[: len(mass), positive]  # the rest of each eigenvector is the rates


def normal_modes(around: Neighbourhood, linear: LinearEquations, roots: Array) -> NormalModes | Missing:
    """`roots` are those of the coordinates' inertias, which make the result independent of the units."""
    weighted = LinearEquations(*(matrix / roots / roots[:, None] for matrix in linear))
    exponents, shapes = _solutions(weighted)
    if exponents.real.max() > 0:
        return Missing(tr("without drag, small motions would grow"))
    frequencies = abs(exponents.imag)
    shapes = _without_specks(shapes / shapes[_largest_component(shapes), range(len(roots))], 1e-10)
    left = _left_shapes(weighted, frequencies, shapes)
    return NormalModes(around, linear, frequencies, shapes / roots[:, None], left / roots)


@np.errstate(all="ignore")
def start_of_mode(modes: NormalModes, index: int) -> PhasePoint:
    """The coordinates and rates that start one mode, with the greatest amplitude at which it is still nearly linear."""
    around, frequency, shape = modes.around, modes.frequencies[index], modes.shapes[:, index]
    system, mass = around.system, modes.linear.mass
    # The shape is scaled so that an amplitude of 1 moves some coordinate by its whole size.
    sizes = np.maximum(system.typical_sizes, abs(system.start_point.coordinates))
    relative = shape / np.append(sizes, np.ones(len(around.basis) - len(sizes)))[around.kept]
    shape = shape / relative[_largest_component(relative)]
    displacement, velocity = shape.real + 0.0, -frequency * shape.imag + 0.0  # adding zero turns −0 into 0
    equations = system.equations
    every = equations.scope.accelerations if equations.constraints else equations.unforced_accelerations
    accelerations = [every[i] for i in around.kept]
    if_linear = -(frequency**2) * displacement
    norm = if_linear @ mass @ if_linear

    def start(amplitude: float) -> PhasePoint:
        return around.point_near(amplitude * displacement, amplitude * velocity)

    for amplitude in 0.3 * 0.8 ** np.arange(60):
        here, opposite = (system.evaluate(accelerations, 0.0, *start(a)) / amplitude for a in (amplitude, -amplitude))
        # What is odd in the amplitude changes the frequency. What is even does so less, but stirs the other modes.
        odd, even = (here - opposite) / 2, (here + opposite) / 2
        if abs(if_linear @ mass @ odd / norm - 1) < NONLINEAR and abs(even @ mass @ even / norm) < NONLINEAR:
            return start(amplitude)
    return start(0.05)  # no amplitude passes if the restoring force is a Q, which those accelerations leave out
