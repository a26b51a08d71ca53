"""The sizes of a typed system's coordinates, from its file and from what its pilot run has seen."""

import numpy as np

from ...model import Array
from ...solver.scales import scales
from ..definition.declared_values import Given
from ..definition.system_table import Definition
from .base import TypedBase

STILL_SHARE = 1e-3  # of its typical size: the size of a component that does not move
NOISE_SHARE = 0.03  # of a rounding bound: with the solver's tolerance, such a size stands for the rounding itself
ALIKE = 100.0  # two sizes within this factor serve equally well


def of_file(definition: Definition) -> Array:
    """For each coordinate: a radian, or the greatest start in its unit, or the least such constant, or 0."""

    def size(start: Given) -> float:
        starts, constants = (
            [abs(given.value) for given in group.values() if given.dimension == start.dimension and given.value]
            for group in (definition.starts, definition.constants)
        )
        return 1.0 if start.parameter.unit == "rad" else max([*starts, min(constants, default=0.0)])

    return np.array([size(start) for start in definition.starts.values()])


def typical(system: TypedBase) -> Array:
    """For each coordinate, a distance over which it matters.

    A file's sizes are believed if their units show that they are the coordinate's. Plain numbers may be anything, such
    as a mass, so the motion has the last word on them.
    """
    definition, found = system.equations.definition, scales(system)
    is_angle = np.array([start.parameter.unit == "rad" for start in definition.starts.values()])
    is_sure = is_angle | (definition.has_units & (of_file(definition) > 0))
    if is_sure.all() or found.is_scale_free:
        return system.file_sizes
    usual, travel = type(system)(), system.equations.layout.view(found.sizes).coordinates
    expected = system.file_sizes if system == usual else usual.typical
    is_still = (system.start_point[0] == 0) & (travel < ALIKE * STILL_SHARE * _shares(system, found.sizes) / found.rate)
    travel = np.where(is_still, travel / STILL_SHARE, travel)
    is_alike = (expected < ALIKE * travel) & (travel < ALIKE * expected)
    return np.where(is_sure, system.file_sizes, np.where(is_alike, expected, travel))


def _inertias(system: TypedBase) -> Array:
    return abs(system.mass_matrix(0.0, *system.start_point).diagonal())


@np.errstate(all="ignore")
def _shares(system: TypedBase, sizes: Array) -> Array:
    """The speed at which each coordinate would have the kinetic energy of the liveliest one, or 0 if none moves."""
    inertias = _inertias(system)
    energy = (inertias * system.equations.layout.view(sizes).rates ** 2).max()
    return np.nan_to_num(np.sqrt(energy / inertias), posinf=0)


@np.errstate(all="ignore")
def above_noise(system: TypedBase, sizes: Array, rate: float) -> Array:
    """No size is so small that rounding would pass for an error, and whatever is still has a share of the motion."""
    layout, shares = system.equations.layout, _shares(system, sizes)
    # The bounds are for the rates of change of the rates and of the totals. A coordinate is a rate's integral.
    bounds = NOISE_SHARE * np.nan_to_num(system.at_start(system.equations.rounding), posinf=0) / rate
    of_rates, of_totals = np.split(bounds, [len(shares)])
    least = layout.build(coordinates=0.1 * of_rates / rate, rates=of_rates, totals=of_totals)
    raised = layout.view(np.maximum(sizes, least))
    reach, speed = raised.coordinates, raised.rates
    is_angle = np.array([system.declared[name].unit == "rad" for name in system.equations.names])
    usual = np.where(shares > 0, np.where(is_angle, np.minimum(shares / rate, 1), shares / rate), system.file_sizes)
    reach = np.where(reach > 0, reach, STILL_SHARE * usual)
    speed = np.where(speed > 0, speed, STILL_SHARE * reach * rate)
    energy = _inertias(system) @ np.minimum(speed, reach * rate) ** 2
    return layout.build(coordinates=reach, rates=speed, totals=np.maximum(raised.totals, energy))
