"""Uniform solids. Each function gives the principal moments about the centre of mass, for unit mass (m²)."""

import math
from collections.abc import Callable
from typing import NamedTuple

Moments = tuple[float, float, float]


def _rod(length: float, radius: float) -> tuple[float, float]:
    """A round rod's moments across its axis and about it, for unit mass (m²)."""
    return length**2 / 12 + radius**2 / 4, radius**2 / 2


def box(length: float, width: float, thickness: float) -> Moments:
    return (width**2 + thickness**2) / 12, (length**2 + thickness**2) / 12, (length**2 + width**2) / 12


def ellipsoid(length: float, width: float, thickness: float) -> Moments:
    first, second, third = box(length, width, thickness)
    return 0.6 * first, 0.6 * second, 0.6 * third


def cylinder(length: float, radius: float) -> Moments:
    across, about = _rod(length, radius)
    return across, across, about


def plate(radius: float) -> Moments:
    return cylinder(0, radius)


def bar_offset(length: float, stem: float, thickness: float) -> float:
    """The distance (m) from a T-handle's centre of mass to the middle of its bar, at whose surface the stem starts."""
    return stem / (length + stem) * (stem + thickness) / 2


def t_handle(length: float, stem: float, thickness: float) -> Moments:
    """A T-handle is two round rods: the bar along e₁, and the stem along e₂."""
    bar_share, stem_share = length / (length + stem), stem / (length + stem)
    (across_bar, about_bar), (across_stem, about_stem) = _rod(length, thickness / 2), _rod(stem, thickness / 2)
    apart = bar_share * stem_share * ((stem + thickness) / 2) ** 2
    return (
        bar_share * about_bar + stem_share * across_stem + apart,
        bar_share * across_bar + stem_share * about_stem,
        bar_share * across_bar + stem_share * across_stem + apart,
    )


class Solid(NamedTuple):
    dimensions: tuple[str, ...]
    moments: Callable[..., Moments]  # from the dimensions, for unit mass (m²)


SOLIDS = {
    "t-handle": Solid(("length", "stem", "thickness"), t_handle),
    "book": Solid(("length", "width", "thickness"), box),
    "plate": Solid(("radius",), plate),
    "cylinder": Solid(("length", "radius"), cylinder),
    "ellipsoid": Solid(("length", "width", "thickness"), ellipsoid),
}


def upright(momentum: Moments) -> dict[str, float]:
    """The initial angles at which this vector, given on the body's axes, points straight up."""
    first, second, third = momentum
    across = math.hypot(first, second)
    return {"theta0": math.atan2(across, third), "psi0": math.atan2(second, -first) if across else 0.0}
