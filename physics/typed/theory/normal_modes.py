"""The equilibrium that a motion belongs to, its stability, and the small oscillations about it."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ...analysis.theory import Missing
from ...model import Array
from ...symbolic.algebra.terms import TooLarge
from ..dynamics.base import TypedBase
from ..dynamics.symmetry import symmetry
from .equilibrium_search import Search
from .reduced import Linear, Reduced
from .stability import NEUTRAL, Stability, eigensystem, growth_rates, stability

NONLINEAR = 0.01  # the share by which a launch's restoring force may differ from a linear one
NO_MINIMUM = Missing("there is no smooth minimum downhill from the start")
AT_A_KINK = Missing("the stiffness is not the same on both sides of the equilibrium")
UNSTABLE = Missing("the equilibrium is unstable")


class Modes(NamedTuple):
    """They leave out drag."""

    reduced: Reduced
    rest: Array  # the kept coordinates
    linear: Linear
    frequencies: Array  # rad/s, ascending
    shapes: Array  # complex, one column for each mode
    left_shapes: Array  # one row for each mode, which picks it out of a mixture


class Equilibrium(NamedTuple):
    reduced: Reduced
    rest: Array  # the kept coordinates
    stability: Stability | Missing  # missing at a kink, where there are no linear equations
    modes: Modes | Missing

    @property
    def is_unstable(self) -> bool:
        return isinstance(self.stability, Stability) and self.stability.growth_rate > 0


def _left_shapes(linear: Linear, frequencies: Array, shapes: Array) -> Array:
    """The left eigenvectors. They are the shapes' conjugates, unless a follower force makes K asymmetric."""
    mass, gyroscopic, stiffness = linear
    left = shapes.conj().T
    if abs(stiffness - stiffness.T).max() > 1e-9 * abs(stiffness).max():
        for number, (frequency, shape) in enumerate(zip(frequencies, shapes.T, strict=True)):
            null = np.linalg.svd(stiffness + 1j * frequency * gyroscopic - frequency**2 * mass)[0][:, -1].conj()
            left[number] = null * (left[number] @ mass @ shape) / (null @ mass @ shape)
    return left


def _modes(reduced: Reduced, x: Array, linear: Linear, search: Search) -> Modes | Missing:
    count, roots = len(x), search.roots
    values, vectors, _ = eigensystem(linear, list(range(count)), roots)
    if growth_rates(values).max() > 0:
        return Missing("without drag, small motions would grow")
    order = values.imag.argsort()[count:]
    frequencies = np.where(values.imag[order] > NEUTRAL * abs(values).max(), values.imag[order], 0.0)
    shapes = vectors[:count, order]
    shapes = shapes / shapes[(abs(shapes) > 0.999 * abs(shapes).max(axis=0)).argmax(axis=0), range(count)]
    real, imaginary = (np.where(abs(part) < 1e-10, 0, part) for part in (shapes.real, shapes.imag))
    cleaned: Any = real + 1j * imaginary
    left = _left_shapes(Linear(*map(search.weighted, linear)), frequencies, cleaned)
    return Modes(reduced, x, linear, frequencies, cleaned / roots[:, None], left / roots)


def _about(reduced: Reduced, search: Search, x: Array | None) -> Equilibrium | None:
    if x is None or not (sides := reduced.linear_at_rest(x)):
        return None
    linear = sides[0]
    if np.linalg.cond(search.weighted(linear.mass)) > 1e14:
        return None
    if len(sides) > 1:
        are_wells = all(
            growth_rates(eigensystem(side, list(range(len(x))), search.roots)[0]).max() <= 0 for side in sides
        )
        return Equilibrium(reduced, x, AT_A_KINK, AT_A_KINK) if are_wells else None
    return Equilibrium(reduced, x, stability(reduced, x, linear), _modes(reduced, x, linear, search))


@np.errstate(all="ignore")
def _find(system: TypedBase) -> Equilibrium | Missing:
    found = symmetry(system)
    if not found.steady:
        return Missing("L changes with time")
    if all(found.ignorable):
        return Missing("every coordinate is cyclic")
    reduced = Reduced(system)
    search = Search(reduced)
    if downhill := _about(reduced, search, search.downhill()):
        return downhill
    hilltop = _about(reduced, search, search.nearest())
    if not hilltop or isinstance(hilltop.stability, Missing):
        return NO_MINIMUM
    linear = reduced.linear(hilltop.rest)
    if hilltop.is_unstable:
        return hilltop if linear and search.starts_near(hilltop.rest, linear) else NO_MINIMUM
    is_held = isinstance(hilltop.modes, Modes) and hilltop.modes.linear.gyroscopic.any()
    return hilltop if is_held or hilltop.stability.growth_rate < 0 else NO_MINIMUM


@lru_cache(maxsize=16)
def equilibrium(system: TypedBase) -> Equilibrium | Missing:
    """The one downhill from the start, or else a hilltop near the start."""
    try:
        return _find(system)
    except (TooLarge, np.linalg.LinAlgError, ArithmeticError):
        return Missing("the equations are too large or too extreme to solve for it")


def modes(system: TypedBase) -> Modes | Missing:
    found = equilibrium(system)
    return found if isinstance(found, Missing) else found.modes


@np.errstate(all="ignore")
def launch(found: Modes, number: int) -> tuple[Array, Array]:
    """The coordinates and rates that start one mode, as large as leaves it nearly linear."""
    reduced, frequency, shape = found.reduced, found.frequencies[number], found.shapes[:, number]
    system = reduced.system
    shares = shape / np.maximum(system.typical, abs(system.start_point[0]))[reduced.kept]
    shape = shape / shares[(abs(shares) > 0.999 * abs(shares).max()).argmax()]
    shift, speed = shape.real + 0.0, -frequency * shape.imag + 0.0
    terms = [system.equations.free_accelerations[i] for i in reduced.kept]
    mass, restoring = found.linear.mass, -(frequency**2) * shift
    for size in 0.3 * 0.8 ** np.arange(60):
        ends = [reduced.point(found.rest + side * shift, side * speed) for side in (size, -size)]
        there, opposite = (system.at(terms, 0.0, *end) / size for end in ends)
        odd, even, linear = (there - opposite) / 2, (there + opposite) / 2, restoring @ mass @ restoring
        # What is odd in the shift changes the frequency. What is even does so less, but stirs the other modes.
        if abs(restoring @ mass @ odd / linear - 1) < NONLINEAR and abs(even @ mass @ even / linear) < NONLINEAR:
            break
    else:  # the forces Q are not among those accelerations
        size = 0.05
    return reduced.point(found.rest + size * shift, size * speed)
