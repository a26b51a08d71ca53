"""The twin: a second copy of a system that starts a tiny distance away, to show sensitivity to the start."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ..model import Array, Rows, System
from ..model.doubts import collected, doubt
from ..translation import tr


class Twin(NamedTuple):
    system: System
    offset: float  # the difference in the initial condition, in SI units


def start_size(kind: type[System], start: str) -> float:
    """The typical size of an initial condition: the power of ten that its slider spans, or 1 at everyday scales."""
    low, high = kind.parameter(start).slider
    return 1.0 if 0.01 <= high - low <= 1e4 else 10.0 ** round(math.log10(high - low))


def twin_of(system: System, start: str, asked: float) -> Twin:
    """The twin whose initial condition `start` differs by `asked`.

    An offset that would be lost in rounding is raised tenfold until it counts, with a warning.
    """
    value, offset = system.values[start], asked
    largest_offset = 0.01 * max(abs(value), start_size(type(system), start))
    while True:
        with collected():
            try:
                twin = system.changed(**{start: value + offset})
            except ValueError:  # the start is at the end of its range
                twin = system.changed(**{start: value - offset})
        is_represented = abs(abs(twin.values[start] - value) - offset) < 0.05 * offset
        if (
            is_represented and not np.array_equal(twin.initial_state(), system.initial_state())
        ) or offset > largest_offset:
            break
        offset *= 10
    if offset != asked:
        doubt(
            tr(
                "twin_offset = {asked:g} is lost in rounding {start}, so {offset:g} is used",
                asked=asked,
                start=start,
                offset=offset,
            )
        )
    return Twin(twin, offset)


def log_separation(rows: Rows, other: Rows, weights: Mapping[str, float]) -> Array:
    """The base-10 logarithm of the distance between two motions.

    `weights` names the columns that count. Each weight makes its column a pure number of order 1.
    """
    squares = sum((weight * (rows[name] - other[name])) ** 2 for name, weight in weights.items())
    return 0.5 * np.log10(squares + 1e-32)
