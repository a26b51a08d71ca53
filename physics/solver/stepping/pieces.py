"""Pieces of motion, each with its step's interpolant. In every array the last axis runs over the pieces."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from ...model import Array
from ...model.state import Samples
from .step import HALF_WAY, Step, change


class Pieces(NamedTuple):
    """A piece is a whole step, or the part of one up to an event."""

    copy: Any  # the number of the copy that each belongs to
    since: Array  # s; a piece covers the times after this,
    until: Array  # up to and including this
    start: Array  # of its step (s)
    length: Array  # of its step (s)
    terms: Array  # the step's first state, and then the interpolant's seven terms
    angles: Array  # as in `Samples`
    modes: Any  # as in `Samples`

    @classmethod
    def joined(cls, several: Sequence[Self]) -> Self:
        return cls(*(np.concatenate(arrays, axis=-1) for arrays in zip(*several, strict=True)))

    def only(self, which: Any) -> Self:
        """The pieces that a mask or an array of numbers selects."""
        numbers = np.flatnonzero(which) if which.dtype == bool else which
        return type(self)(*(array.take(numbers, axis=-1) for array in self))

    def step(self, number: int) -> Step:
        """The whole step that one piece belongs to."""
        first, terms = self.terms[0, :, number].copy(), self.terms[1:, :, number].copy()
        return Step(float(self.start[number]), float(self.length[number]), first, first + terms[0], terms)

    def component(self, index: int, t: Array) -> Array:
        """One component of the state at a time in each piece, which is quicker to work out than all of them."""
        return self.terms[0, index] + change(self.terms[1:, index], (t - self.start) / self.length)

    def at(self, t: Array) -> Samples:
        """The motion at a time in each piece."""
        states = self.terms[0] + change(self.terms[1:], (t - self.start) / self.length)
        return Samples(t, states, self.angles, self.modes)

    def middles(self) -> Samples:
        """The motion half way through each piece."""
        t = (self.since + self.until) / 2
        states = HALF_WAY.dot(self.terms.reshape(len(HALF_WAY), -1)).reshape(self.terms.shape[1:])
        # That is quick, but is right only for a piece that is a whole step. A try that was refused covers no time.
        is_empty = self.until == self.start
        np.copyto(states, self.terms[0], where=is_empty)
        is_whole = (self.since == self.start) & (self.until == self.start + self.length)
        if (is_part := ~(is_whole | is_empty)).any():
            states[:, is_part] = self.only(is_part).at(t[is_part]).states
        return Samples(t, states, self.angles, self.modes)

    def repeated(self, first: Any, last: Any) -> tuple[Self, Any]:
        """Each piece once for every whole number from its `first` to its `last`; and those numbers."""
        counts = np.maximum(last - first + 1, 0).astype(int)
        which = np.repeat(np.arange(len(counts)), counts)
        return self.only(which), first[which] + np.arange(len(which)) - (counts.cumsum() - counts)[which]
