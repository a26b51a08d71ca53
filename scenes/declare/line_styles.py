"""The dashes and markers that tell curves, trails and arrows apart without their colours.

The page, the figures and the still picture all take their shapes from here.
"""

import math
from functools import cache
from typing import NamedTuple

Dashes = tuple[float, ...]  # the lengths of a dash, a gap, a dash and so on, in widths of the line; empty if solid
Marker = tuple[tuple[float, float], ...]  # the corners of a shape about as large as a unit circle, with y up


def _polygon(radii: list[float], first_angle: float) -> Marker:
    """Corners at these distances from the centre, and at equal angles from the first (°)."""
    angles = (math.radians(first_angle) + k * math.tau / len(radii) for k in range(len(radii)))
    return tuple((round(r * math.cos(a), 2), round(r * math.sin(a), 2)) for r, a in zip(radii, angles, strict=True))


def _cross(angle: float) -> Marker:
    """Four arms, of which the first points in this direction (°)."""
    turns = (complex(math.cos(a), math.sin(a)) for a in (math.radians(angle + 90 * k) for k in range(4)))
    corners = (turn * corner for turn in turns for corner in (1.35 - 0.36j, 1.35 + 0.36j, 0.36 + 0.36j))
    return tuple((round(corner.real, 2), round(corner.imag, 2)) for corner in corners)


CIRCLE: Marker = ()
SQUARE, DIAMOND = _polygon([1.3] * 4, 45), _polygon([1.45, 1.05] * 2, 90)
TRIANGLE, NABLA = _polygon([1.45] * 3, 90), _polygon([1.45] * 3, -90)
PLUS, CROSS, STAR = _cross(0), _cross(45), _polygon([1.6, 0.68] * 5, 90)
MARKERS = CIRCLE, SQUARE, TRIANGLE, DIAMOND, PLUS, NABLA, STAR, CROSS

SOLID: Dashes = ()
DASHED, DOTTED, DASH_DOT, LONG_DASHED = (3.6, 1.8), (1.1, 1.2), (5.0, 1.4, 1.1, 1.4), (9.0, 2.2)


class LineStyle(NamedTuple):
    """What tells one curve or one set of dots from another, apart from its colour."""

    dashes: Dashes = SOLID
    marker: Marker = CIRCLE
    is_thin: bool = False  # as a kept run is


@cache
def line_style(number: int) -> LineStyle:
    """The style of one among several curves. The first is solid, and no two numbers have the same dashes."""
    common = SOLID, DASHED, DOTTED, DASH_DOT, LONG_DASHED
    dashes = common[number] if number < len(common) else (4.0, 1.3, *(1.0, 1.3) * (number - len(common) + 2))
    return LineStyle(dashes, MARKERS[number % len(MARKERS)])
