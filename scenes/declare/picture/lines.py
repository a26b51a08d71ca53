"""Points for `Pen.cage` and `Pen.path`: 3 × n, with a NaN between one line and the next."""

import math
from collections.abc import Iterable

import numpy as np

from physics.model import Array


def joined(lines: Iterable[Array]) -> Array:
    """Several lines as one array."""
    return np.hstack([np.column_stack([line, np.full(3, np.nan)]) for line in lines])


def circle(points: int = 49) -> Array:
    """A circle of radius 1 about the z axis."""
    angles = np.linspace(0, math.tau, points)
    return np.array([np.cos(angles), np.sin(angles), 0 * angles])


def ball_of_lines() -> Array:
    """A sphere of radius 1, as its parallels and meridians every 30°."""
    x, y, _ = circle()
    sixths = np.arange(6) * math.pi / 6
    parallels = [np.array([x * math.sin(tilt), y * math.sin(tilt), 0 * x + math.cos(tilt)]) for tilt in sixths[1:]]
    return joined([*parallels, *(np.array([y * math.cos(turn), y * math.sin(turn), x]) for turn in sixths)])
