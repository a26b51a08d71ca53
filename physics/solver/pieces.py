"""Stretches of motion, each with its step's interpolant. In every array the last axis runs over the stretches."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from ..model import Array
from ..model.step import change


class Pieces(NamedTuple):
    copy: Any  # whose each is
    since: Array  # s; it covers the times after this,
    until: Array  # up to and with this
    start: Array  # of its step (s)
    length: Array
    terms: Array  # the step's first state, and then the polynomial's seven terms
    angles: Array  # of the phasors

    @classmethod
    def joined(cls, several: Sequence[Self]) -> Self:
        return cls(*(np.concatenate(arrays, axis=-1) for arrays in zip(*several, strict=True)))

    def only(self, which: Any) -> Self:
        numbers = np.flatnonzero(which) if which.dtype == bool else which
        return type(self)(*(array.take(numbers, axis=-1) for array in self))

    def component(self, index: int) -> Self:
        """With only this one of the state's components, which is quicker to work out than all of them."""
        return self._replace(terms=self.terms[:, index : index + 1], angles=self.angles[:0])

    def states(self, t: Array | float) -> Array:
        """At a time in each, as `System.table` takes them."""
        return np.concatenate([self.terms[0] + change(self.terms[1:], (t - self.start) / self.length), self.angles])

    def repeated(self, first: Any, last: Any) -> tuple[Self, Any]:
        """Each once for every whole number from its `first` to its `last`; and those numbers."""
        counts = np.maximum(last - first + 1, 0).astype(int)
        which = np.repeat(np.arange(len(counts)), counts)
        return self.only(which), first[which] + np.arange(len(which)) - (counts.cumsum() - counts)[which]
