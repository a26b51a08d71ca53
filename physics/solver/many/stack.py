"""Turns copies of a system into arrays, in which the last axis runs over the copies."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...model import Array, System
from ...model.capabilities import StacksItself, initial_angles
from ...model.doubts import collected
from ...model.state import Stack
from ...numerics.work import Work


def _cached_constants(system: System) -> tuple[str, ...]:
    return getattr(type(system), "copied", ())


def with_arrays(system: System, differing: Mapping[str, Array]) -> System:
    """One object that stands for several copies. It serves only for their modes, `table` and `derive`."""
    if isinstance(system, StacksItself):
        return system.with_arrays(differing)
    many = object.__new__(type(system))
    vars(many).update(system.values, **{name: getattr(system, name) for name in _cached_constants(system)})
    vars(many).update(differing)
    return many


def stacked(system: System, values: Mapping[str, Array]) -> Work[Stack]:
    """The starts of the copies that have these values."""
    return system.stacked(values) if isinstance(system, StacksItself) else _one_by_one(system, values)


def _one_by_one(system: System, values: Mapping[str, Array]) -> Work[Stack]:
    """Make each copy as a system of its own, and gather their starts and constants."""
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
    for name in (*numbers, *_cached_constants(system)):
        yield 0.0
        array = across([getattr(copy, name) for copy in copies])
        if (array != across([getattr(system, name)])).any():
            differing[name] = array
    return Stack(states, across([initial_angles(copy) for copy in copies]), differing)
