"""Finds the equilibrium that a motion belongs to, its stability, and the small oscillations about it.

A normal mode is a motion x = Re(a exp(i ω t)) of M ẍ + G ẋ + K x = 0, so its frequency ω and its shape a satisfy

    (K + i ω G − ω² M) a = 0.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ...analysis.theory import Missing
from ...model import Array
from ...symbolic.algebra.terms import TooLarge
from ..dynamics.base import PhasePoint, TypedBase
from ..dynamics.symmetry import symmetry
from .equilibrium_search import EquilibriumSearch
from .routhian import LinearEquations, ReducedSystem
from .stability import NEUTRAL, Stability, eigensystem, growth_rates, stability

NONLINEAR = 0.01  # the share by which a launch's restoring force may differ from a linear one
TIME_DEPENDENT = Missing("L changes with time")
ALL_CYCLIC = Missing("every coordinate is cyclic")
NO_MINIMUM = Missing("there is no smooth minimum downhill from the start")
AT_A_KINK = Missing("the stiffness is not the same on both sides of the equilibrium")


class NormalModes(NamedTuple):
    """The small oscillations about an equilibrium, without drag."""

    reduced: ReducedSystem
    position: Array  # of the equilibrium, in the kept coordinates
    linear: LinearEquations
    frequencies: Array  # rad/s, ascending
    shapes: Array  # complex, with a column for each mode
    left_shapes: Array  # a row for each mode, which picks that mode out of a mixture


class Equilibrium(NamedTuple):
    """A point at which the kept coordinates can rest. The ignored ones may still move, as in a circular orbit."""

    reduced: ReducedSystem
    position: Array  # in the kept coordinates
    stability: Stability | Missing  # missing at a kink, where there are no linear equations
    modes: NormalModes | Missing

    @property
    def is_unstable(self) -> bool:
        return isinstance(self.stability, Stability) and self.stability.growth_rate > 0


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


def _normal_modes(
    reduced: ReducedSystem, x: Array, linear: LinearEquations, search: EquilibriumSearch
) -> NormalModes | Missing:
    count, roots = len(x), search.roots
    values, vectors, _ = eigensystem(linear, roots)
    if growth_rates(values).max() > 0:
        return Missing("without drag, small motions would grow")
    positive = values.imag.argsort()[count:]  # the eigenvalues come in pairs ±iω
    frequencies = np.where(values.imag[positive] > NEUTRAL * abs(values).max(), values.imag[positive], 0.0)
    shapes = vectors[:count, positive]  # the rest of each eigenvector is the rates
    shapes = shapes / shapes[_largest_component(shapes), range(count)]
    real, imaginary = (np.where(abs(part) < 1e-10, 0, part) for part in (shapes.real, shapes.imag))
    weighted_shapes: Any = real + 1j * imaginary
    left = _left_shapes(LinearEquations(*map(search.weighted, linear)), frequencies, weighted_shapes)
    return NormalModes(reduced, x, linear, frequencies, weighted_shapes / roots[:, None], left / roots)


def _equilibrium_at(reduced: ReducedSystem, search: EquilibriumSearch, x: Array | None) -> Equilibrium | None:
    """The equilibrium at a point that the search has found, or None if nothing can be said about it."""
    if x is None:
        return None
    sides = reduced.linearised_at_equilibrium(x)
    if not sides or np.linalg.cond(search.weighted(sides[0].mass)) > 1e14:
        return None
    if len(sides) > 1:
        is_well = all(growth_rates(eigensystem(side, search.roots).values).max() <= 0 for side in sides)
        return Equilibrium(reduced, x, AT_A_KINK, AT_A_KINK) if is_well else None
    (linear,) = sides
    return Equilibrium(reduced, x, stability(reduced, x, linear), _normal_modes(reduced, x, linear, search))


@np.errstate(all="ignore")
def _find_equilibrium(system: TypedBase) -> Equilibrium | Missing:
    if not symmetry(system).time_independent:
        return TIME_DEPENDENT
    if all(symmetry(system).ignorable):
        return ALL_CYCLIC
    reduced = ReducedSystem(system)
    search = EquilibriumSearch(reduced)
    if downhill := _equilibrium_at(reduced, search, search.downhill()):
        return downhill
    hilltop = _equilibrium_at(reduced, search, search.nearest())
    if not hilltop or isinstance(hilltop.stability, Missing):
        return NO_MINIMUM
    if hilltop.is_unstable:  # it describes the motion only if the motion starts near it
        linear = reduced.linearised(hilltop.position)
        return hilltop if linear and search.starts_near(hilltop.position, linear) else NO_MINIMUM
    is_held_gyroscopically = isinstance(hilltop.modes, NormalModes) and hilltop.modes.linear.gyroscopic.any()
    return hilltop if is_held_gyroscopically or hilltop.stability.growth_rate < 0 else NO_MINIMUM


@lru_cache(maxsize=16)
def equilibrium(system: TypedBase) -> Equilibrium | Missing:
    """The equilibrium that is downhill from the start, or else a hilltop near the start."""
    try:
        return _find_equilibrium(system)
    except (TooLarge, np.linalg.LinAlgError, ArithmeticError):
        return Missing("the equations are too large or too extreme to solve for it")


@np.errstate(all="ignore")
def start_of_mode(modes: NormalModes, index: int) -> PhasePoint:
    """The coordinates and rates that start one mode, with the greatest amplitude at which it is still nearly linear."""
    reduced, frequency, shape = modes.reduced, modes.frequencies[index], modes.shapes[:, index]
    system, mass = reduced.system, modes.linear.mass
    # The shape is scaled so that an amplitude of 1 moves some coordinate by its whole size.
    relative = shape / np.maximum(system.typical_sizes, abs(system.start_point.coordinates))[reduced.kept]
    shape = shape / relative[_largest_component(relative)]
    displacement, velocity = shape.real + 0.0, -frequency * shape.imag + 0.0  # adding zero turns −0 into 0
    accelerations = [system.equations.unforced_accelerations[i] for i in reduced.kept]
    if_linear = -(frequency**2) * displacement
    norm = if_linear @ mass @ if_linear

    def start(amplitude: float) -> PhasePoint:
        return reduced.phase_point(modes.position + amplitude * displacement, amplitude * velocity)

    for amplitude in 0.3 * 0.8 ** np.arange(60):
        here, opposite = (system.evaluate(accelerations, 0.0, *start(a)) / amplitude for a in (amplitude, -amplitude))
        # What is odd in the amplitude changes the frequency. What is even does so less, but stirs the other modes.
        odd, even = (here - opposite) / 2, (here + opposite) / 2
        if abs(if_linear @ mass @ odd / norm - 1) < NONLINEAR and abs(even @ mass @ even / norm) < NONLINEAR:
            return start(amplitude)
    return start(0.05)  # no amplitude passes if the restoring force is a Q, which those accelerations leave out
