"""Estimates the sizes of a typed system's coordinates, from its file and from what its pilot run has seen."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from ....model import Array
from ....solver.scales import scales
from ...definition.system_table import Definition
from ...equations.rounding import rounding_of
from ..base import TypedBase

STILL_SHARE = 1e-3  # a component that does not move is given this share of the size that it would typically have
NOISE_SHARE = 0.03  # this share of a rounding bound, times the solver's tolerance, is about the rounding itself
LINKED_SHARE = 0.1  # of the rates in its constraints, from whose rounding a rate can never be free
PROJECTION_SHARE = 1e-14  # of the liveliest motion; projecting onto constraints spreads so much of it by rounding
IMPACT_SHARE = 0.3  # of the speed at which a part would have the energy of the liveliest one
ALIKE = 100.0  # two sizes within this factor of each other serve equally well


@lru_cache(maxsize=16)
def _alike(definition: Definition) -> list[tuple[list[int], list[str], list[str]]]:
    """For each dimension that is no angle: its coordinates' numbers, and the names of its starts and its constants."""
    coordinates = list(definition.coordinates.values())
    constants = [one for name, one in definition.constants.items() if name not in definition.indexing.sizes]
    return [
        (
            [k for k, one in enumerate(coordinates) if one.dimension == dimension and not one.dimension.is_angle],
            [one.name for one in coordinates if one.dimension == dimension],
            [one.name for one in constants if one.dimension == dimension],
        )
        for dimension in {one.dimension for one in coordinates}
    ]


def sizes_in(definition: Definition, values: Mapping[str, float]) -> Array:
    """A size for each coordinate from these values of the parameters alone, or 0 if they suggest none.

    An angle has one radian. Any other has the greatest start of its dimension, or the least such constant if larger.
    """
    sizes = np.ones(len(definition.coordinates))
    for numbers, *groups in _alike(definition):
        starts, constants = ([abs(values[name]) for name in names if values[name]] for names in groups)
        sizes[numbers] = max([*starts, min(constants, default=0.0)])
    return sizes


def typical_sizes(system: TypedBase) -> Array:
    """For each coordinate, a distance over which it matters.

    A size from the file is believed if its unit shows that it suits the coordinate. A plain number may be anything,
    such as a mass, so it is believed only if the motion is of about that size.
    """
    equations, pilot = system.equations, scales(system)
    is_believed = equations.is_angle | (
        equations.definition.has_units & (sizes_in(equations.definition, system.defaults) > 0)
    )
    if is_believed.all() or pilot.is_scale_free:
        return system.file_sizes
    default_system = type(system)()
    expected = system.file_sizes if system == default_system else default_system.typical_sizes
    # A coordinate that stays at zero was given only a share of a typical size by `sizes_above_noise`.
    seen = equations.layout.view(pilot.sizes).coordinates
    barely_moves = seen < ALIKE * STILL_SHARE * _equipartition_speeds(system, pilot.sizes)[: len(seen)] / pilot.rate
    seen = np.where((system.start_point.coordinates == 0) & barely_moves, seen / STILL_SHARE, seen)
    is_as_expected = (expected < ALIKE * seen) & (seen < ALIKE * expected)
    return np.where(is_believed, system.file_sizes, np.where(is_as_expected, expected, seen))


@np.errstate(all="ignore")
def _equipartition_speeds(system: TypedBase, sizes: Array) -> Array:
    """The speed at which each coordinate would have the kinetic energy of the liveliest one, or 0 if none moves."""
    inertias = system.start_inertias
    twice_energy = (inertias * system.equations.layout.view(sizes).rates ** 2).max()
    return np.nan_to_num(np.sqrt(twice_energy / inertias), posinf=0) * system.speeds_per_rate


def sizes_after_impacts(system: TypedBase) -> Array:
    """The sizes of the state's components, raised where an impact could set going one that has hardly moved."""
    equations, found = system.equations, scales(system)
    sizes, speeds = equations.layout.view(found.sizes.copy()), IMPACT_SHARE * _equipartition_speeds(system, found.sizes)
    amplitudes = speeds[: len(sizes.coordinates)] / found.rate
    sizes.coordinates = np.maximum(sizes.coordinates, np.where(equations.is_angle, amplitudes.clip(max=1), amplitudes))
    sizes.rates = np.maximum(sizes.rates, speeds / system.speeds_per_rate)
    raised: Array = sizes.array
    return raised


def _linked_rates(system: TypedBase, rates: Array) -> Array:
    """For each rate, the greatest of those that share a constraint with it, in its own unit."""
    matrix, scales = system.equations.sparse_constraint_matrix, system.geometry.column_scales
    of_rows, linked = np.zeros(matrix.shape[0]), np.zeros(len(rates))
    np.maximum.at(of_rows, matrix.rows, (rates / scales)[matrix.columns])
    np.maximum.at(linked, matrix.columns, of_rows[matrix.rows])
    return linked * scales


def _without_projection_noise(system: TypedBase, sizes: Array, rate: float) -> Array:
    """The sizes, with zero for each coordinate and rate that only the rounding of the projection has moved."""
    seen, least = system.equations.layout.view(sizes.copy()), PROJECTION_SHARE * _equipartition_speeds(system, sizes)
    seen.coordinates = np.where(seen.coordinates < least[: len(seen.coordinates)] / rate, 0, seen.coordinates)
    seen.rates = np.where(seen.rates < least / system.speeds_per_rate, 0, seen.rates)
    cleaned: Array = seen.array
    return cleaned


@np.errstate(all="ignore")
def sizes_above_noise(system: TypedBase, sizes: Array, rate: float) -> Array:
    """The sizes that a pilot run has found at this rate (rad/s), raised where they are too small to judge errors by.

    None is left so small that rounding would pass for an error, and a component that is still gets a share of the
    motion of the others.
    """
    equations, layout = system.equations, system.equations.layout
    count, per_rate = len(equations.coordinate_names), system.speeds_per_rate
    if equations.constraints:
        sizes = _without_projection_noise(system, sizes, rate)
    errors = np.nan_to_num(system.evaluate_at_start(rounding_of(equations).state_derivative_errors), posinf=0)
    noise = layout.view(NOISE_SHARE * errors / rate)  # what the errors of the derivatives add up to in a radian
    noise.coordinates += 0.1 * (noise.rates * per_rate)[:count] / rate  # a coordinate is the integral of its rate
    raised = layout.view(np.maximum(sizes, noise.array))
    if equations.constraints:
        least_rates = LINKED_SHARE * _linked_rates(system, layout.view(sizes).rates)
        raised.rates = np.maximum(raised.rates, least_rates)
        raised.coordinates = np.maximum(raised.coordinates, (least_rates * per_rate)[:count] / rate)

    speeds = _equipartition_speeds(system, sizes)[:count]
    amplitudes = np.where(equations.is_angle, np.minimum(speeds / rate, 1), speeds / rate)
    amplitudes = np.where(speeds > 0, amplitudes, system.file_sizes)
    reach = np.where(raised.coordinates > 0, raised.coordinates, STILL_SHARE * amplitudes)
    swinging = np.append(reach, np.ones(len(per_rate) - count)) * rate / per_rate  # a free body turns by a radian
    speed = np.where(raised.rates > 0, raised.rates, STILL_SHARE * swinging)
    energy = system.start_inertias @ np.minimum(speed, swinging) ** 2
    auxiliary = np.where([name in equations.fixed_starts for name in equations.auxiliary_names], 1, raised.auxiliary)
    return layout.build(coordinates=reach, rates=speed, auxiliary=auxiliary, totals=np.maximum(raised.totals, energy))
