"""The picture of an effective potential: its curve, the energy line, and where the motion is now."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from physics.model import Array

Potential = Callable[[Any], Any]


class Well(NamedTuple):
    """The three parts of the picture. Each is an n × 2 array of points."""

    curve: Array
    level: Array  # the energy line, from one turning point to the other
    now: Array


def well(potential: Potential, domain: tuple[float, float], x: float, kinetic: float, factor: float = 1) -> Well:
    """The picture of the part of a potential that a motion can reach, with the walls on either side.

    The motion is now at `x`, with this `kinetic` energy along x. `factor` converts x to the unit that is shown.
    """
    here = float(potential(x))
    level = here + kinetic
    xs = _shown_range(potential, domain, x, level)
    heights = _without_pit(potential(xs), level, here)
    ends = [_turning_point(potential, np.append(x, side), level) for side in (xs[xs < x][::-1], xs[xs > x])]
    # A wall can be a million times higher than the well is deep, so the curve is cut off at a ceiling.
    depth, allowed = level - np.nanmin(heights), np.flatnonzero(heights <= level)
    hump = float(np.nanmax(heights[allowed[0] : allowed[-1] + 1])) - level if allowed.size else 0.0  # between two wells
    room_for_hump = 1.2 * hump if hump < 10 * depth else 0
    ceiling = level + max(2 * depth, float(np.nanmedian(heights)) - level, room_for_hump)
    curve = np.column_stack([xs * factor, np.where(heights <= ceiling, heights, np.nan)])
    return Well(curve, np.array([[end * factor, level] for end in ends]), np.array([[x * factor, here]]))


def whole_well(potential: Potential, domain: tuple[float, float], x: float, energy: float, factor: float = 1) -> Well:
    """The picture of a whole potential, for a motion that slides down it as its energy drains."""
    xs, ends = np.linspace(*domain, 161), np.array(domain)
    curve, level = np.column_stack([xs * factor, potential(xs)]), np.column_stack([ends * factor, [energy] * 2])
    return Well(curve, level, np.array([[x * factor, potential(x)]]))


def _without_pit(heights: Array, level: float, here: float) -> Array:
    """The heights, without the depths of a bottomless pit at an end of the range, which would flatten all the rest."""
    middle = float(np.median(heights))
    is_open = heights.argmin() in (0, len(heights) - 1) and middle < level
    return np.where(is_open & (heights < min(here, middle - 6 * (level - middle))), np.nan, heights)


def _shown_range(potential: Potential, domain: tuple[float, float], x: float, level: float) -> Array:
    """The values of x at which to draw the potential: those that the motion can reach, and a margin."""
    low, high = domain
    grid = np.linspace(low, high, 721)
    reach = np.append(grid[potential(grid) <= level], x)
    beside = np.clip(x + 5e-7 * (high - low) * np.array([-1, 1]), low, high)
    at_rest = min(potential(beside)) >= level - 1e-14 * abs(level)
    margin = max(0.3 * np.ptp(reach), (0.2 if at_rest else 0.02) * (high - low))
    return np.linspace(max(reach.min() - margin, low), min(reach.max() + margin, high), 161)


def _turning_point(potential: Potential, path: Array, level: float) -> float:
    """The first place along an outward path at which the potential rises above the energy, or else the path's end."""
    excess = potential(path) - level
    wall = int(np.argmax(excess > 0))
    crossing = slice(wall - 1, wall + 1)
    return float(np.interp(0, excess[crossing], path[crossing]) if wall else path[-1])
