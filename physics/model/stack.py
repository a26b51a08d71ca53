"""Copies of a system as arrays, in which the last axis runs over the copies."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ..numerics import Array
from ..numerics.work import Work
from .doubts import collected


class Stack(NamedTuple):
    states: Array  # at t = 0, and NaN for a copy that cannot start
    angles: Array  # of the phasors
    differing: dict[str, Array]  # the parameters and constants in which the copies are not all alike


def one_by_one(system: Any, values: Mapping[str, Array]) -> Work[Stack]:
    """By making each copy as a system of its own."""
    count = max(map(len, values.values()), default=1)
    copies, refused = [], []
    for number in range(count):
        try:
            with collected():
                copies.append(system.changed(**{name: array.item(number) for name, array in values.items()}))
        except ValueError:
            copies.append(system)
            refused.append(number)
        yield 0.0

    def across(items: list[Any]) -> Array:
        return np.moveaxis(np.array(items, dtype=float), 0, -1)

    states, differing = across([copy.initial_state() for copy in copies]), {}
    states[:, refused] = np.nan
    numbers = [name for name, parameter in system.parameters().items() if not parameter.choices]
    for name in (*numbers, *system.copied):
        yield 0.0
        array = across([getattr(copy, name) for copy in copies])
        if (array != across([getattr(system, name)])).any():
            differing[name] = array
    return Stack(states, across([copy.initial_angles() for copy in copies]), differing)
