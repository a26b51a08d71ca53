"""A system's state: the flat array that the solver integrates, and the named parts that it is made of."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from ..numerics import Array

# Components with these names only add up what has happened, so they have no effect on the motion.
RUNNING_TOTALS = "dissipated", "work"


class StateLayout:
    """Says where each named part lies in a state. A part is one component, or a list of several.

    >>> layout = StateLayout(position=("x", "y"), speed="v")
    >>> layout.names
    ('x', 'y', 'v')
    >>> layout.view(layout.build(position=(3, 4), speed=5)).position
    array([3., 4.])
    """

    def __init__(self, **parts: str | Sequence[str]) -> None:
        names: list[str] = []
        self._spans: dict[str, slice] = {}
        self.places: dict[str, int | slice] = {}  # the index of each part
        for part, components in parts.items():
            first = len(names)
            names += [components] if isinstance(components, str) else components
            self._spans[part] = slice(first, len(names))
            self.places[part] = first if isinstance(components, str) else self._spans[part]
        self.names = tuple(names)

    def span(self, first: str, last: str) -> slice:
        """The index of all the components from the part `first` to the part `last`, both included."""
        return slice(self._spans[first].start, self._spans[last].stop)

    def view(self, state: Any) -> "StateView":
        """The parts of a state as attributes. The state may have a second axis, with a column for each moment."""
        return StateView(self, state)

    def build(self, **parts: Any) -> Array:
        """A new state with these parts, and zero in all the others."""
        state = np.zeros(len(self.names))
        for part, value in parts.items():
            state[self.places[part]] = value
        return state


class StateView:
    """Reads and writes the parts of a state by name. It makes no copy, so an assignment changes the state itself."""

    def __init__(self, layout: StateLayout, state: Any) -> None:
        vars(self).update(_places=layout.places, array=state)

    def __getattr__(self, part: str) -> Any:
        return self.array[self._place(part)]

    def __setattr__(self, part: str, value: Any) -> None:
        self.array[self._place(part)] = value

    def _place(self, part: str) -> Any:
        if part not in self._places:
            raise AttributeError(f"the state has no part {part!r}; its parts are {', '.join(self._places)}")
        return self._places[part]


class Samples(NamedTuple):
    """All that the solver knows of a motion at some moments. In every array the last axis runs over the moments."""

    t: Array  # s
    states: Array  # a row for each component
    angles: Array  # a row for each phasor of a system that `TracksAngles`: its argument, to within half a turn
    modes: Any  # whole numbers; each column is the `key` of the mode that holds at that moment

    @classmethod
    def joined(cls, several: Sequence[Self]) -> Self:
        return cls(*(np.concatenate(arrays, axis=-1) for arrays in zip(*several, strict=True)))

    def only(self, which: Any) -> Self:
        """The moments that an index, a slice or a mask selects."""
        return type(self)(*(array[..., which] for array in self))


class Restart(NamedTuple):
    """One moment of `Samples` as plain numbers, from which a motion can set off afresh."""

    t: float  # s
    state: tuple[float, ...]
    angles: tuple[float, ...]
    mode: tuple[int, ...]  # the mode's `key`


class Stack(NamedTuple):
    """The starts of many copies of a system. In every array the last axis runs over the copies."""

    states: Array  # at t = 0, and NaN for a copy that cannot start
    angles: Array  # as in `Samples`
    differing: dict[str, Array]  # the parameters and constants in which the copies are not all alike
