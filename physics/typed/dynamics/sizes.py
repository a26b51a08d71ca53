"""Estimates the sizes of a typed system's coordinates, from its file and from what its pilot run has seen."""

import numpy as np

from ...model import Array
from ...solver.scales import scales
from ..definition.declared_values import DeclaredValue
from ..definition.system_table import Definition
from .base import TypedBase

STILL_SHARE = 1e-3  # a component that does not move is given this share of the size that it would typically have
NOISE_SHARE = 0.03  # this share of a rounding bound, times the solver's tolerance, is about the rounding itself
ALIKE = 100.0  # two sizes within this factor of each other serve equally well


def sizes_in_file(definition: Definition) -> Array:
    """A size for each coordinate from the file's numbers alone, or 0 if they suggest none.

    An angle has one radian. Any other has the greatest start of its dimension, or the least such constant if larger.
    """

    def size(coordinate: DeclaredValue) -> float:
        if coordinate.dimension.is_angle:
            return 1.0
        starts, constants = (
            [abs(one.value) for one in group.values() if one.dimension == coordinate.dimension and one.value]
            for group in (definition.coordinates, definition.constants)
        )
        return max([*starts, min(constants, default=0.0)])

    return np.array([size(coordinate) for coordinate in definition.coordinates.values()])


def typical_sizes(system: TypedBase) -> Array:
    """For each coordinate, a distance over which it matters.

    A size from the file is believed if its unit shows that it suits the coordinate. A plain number may be anything,
    such as a mass, so it is believed only if the motion is of about that size.
    """
    equations, pilot = system.equations, scales(system)
    is_believed = equations.is_angle | (equations.definition.has_units & (sizes_in_file(equations.definition) > 0))
    if is_believed.all() or pilot.is_scale_free:
        return system.file_sizes
    default_system = type(system)()
    expected = system.file_sizes if system == default_system else default_system.typical_sizes
    # A coordinate that stays at zero was given only a share of a typical size by `sizes_above_noise`.
    seen = equations.layout.view(pilot.sizes).coordinates
    barely_moves = seen < ALIKE * STILL_SHARE * _equipartition_speeds(system, pilot.sizes) / pilot.rate
    seen = np.where((system.start_point.coordinates == 0) & barely_moves, seen / STILL_SHARE, seen)
    is_as_expected = (expected < ALIKE * seen) & (seen < ALIKE * expected)
    return np.where(is_believed, system.file_sizes, np.where(is_as_expected, expected, seen))


@np.errstate(all="ignore")
def _equipartition_speeds(system: TypedBase, sizes: Array) -> Array:
    """The speed at which each coordinate would have the kinetic energy of the liveliest one, or 0 if none moves."""
    inertias = system.start_inertias()
    twice_energy = (inertias * system.equations.layout.view(sizes).rates ** 2).max()
    return np.nan_to_num(np.sqrt(twice_energy / inertias), posinf=0)


@np.errstate(all="ignore")
def sizes_above_noise(system: TypedBase, sizes: Array, rate: float) -> Array:
    """The sizes that a pilot run has found at this rate (rad/s), raised where they are too small to judge errors by.

    None is left so small that rounding would pass for an error, and a component that is still gets a share of the
    motion of the others.
    """
    equations, layout = system.equations, system.equations.layout
    errors = np.nan_to_num(system.evaluate_at_start(equations.state_derivative_errors), posinf=0)
    noise = layout.view(NOISE_SHARE * errors / rate)  # what the errors of the derivatives add up to in a radian
    noise.coordinates = 0.1 * noise.rates / rate  # a coordinate is the integral of its rate
    raised = layout.view(np.maximum(sizes, noise.array))

    speeds = _equipartition_speeds(system, sizes)
    amplitudes = np.where(equations.is_angle, np.minimum(speeds / rate, 1), speeds / rate)
    amplitudes = np.where(speeds > 0, amplitudes, system.file_sizes)
    reach = np.where(raised.coordinates > 0, raised.coordinates, STILL_SHARE * amplitudes)
    speed = np.where(raised.rates > 0, raised.rates, STILL_SHARE * reach * rate)
    energy = system.start_inertias() @ np.minimum(speed, reach * rate) ** 2
    return layout.build(coordinates=reach, rates=speed, totals=np.maximum(raised.totals, energy))
