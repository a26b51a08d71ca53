"""Watches the balances of many copies, as `balance.py` describes. Each step is checked before it is accepted."""

import copy
from typing import Any, Self

import numpy as np

from ...model import Array, System
from ...model.state import Samples
from .. import balance
from ..stepping.pieces import Pieces
from .copies import Copies


class BatchWatch:
    """Its arrays have a row for each balance, and a column for each copy."""

    @np.errstate(all="ignore")
    def __init__(self, copies: Copies, tolerance: float) -> None:
        self._copies, self._tolerance = copies, tolerance
        watched = [balance.watched(probe) for probe in copies.probes]
        self._names = [name for name in watched[0] if all(name in one for one in watched)]
        self._scales = copies.spread([[one[name] or np.inf for name in self._names] for one in watched])
        self._scales *= copies.shares**2
        self._drifts = np.zeros_like(self._scales)
        self._at_start = self._values(copies.these(slice(None)), copies.at_start)
        self.longest = np.full(copies.count, np.inf)  # s; a step that fails lowers this for its copy
        self.lost = np.full(copies.count, -1)  # the number of the balance that each copy has lost for good

    def snapshot(self) -> Self:
        other = copy.copy(self)
        vars(other).update({name: part.copy() for name, part in vars(self).items() if isinstance(part, np.ndarray)})
        return other

    def why_lost(self, number: int) -> str:
        """Why this copy was given up, or "" if it was not for its balances."""
        return balance.why_lost(self._names[self.lost[number]]) if self.lost[number] >= 0 else ""

    def _values(self, many: System, samples: Samples) -> Array:
        return balance.values(many, self._names, samples) if self._names else np.empty((0, len(samples.t)))

    def passes(self, many: System, at: Any, steps: Pieces, ends: Samples) -> Any:
        """Whether each of these steps keeps its balances. `ends` is the motion where they end."""
        if not self._names:
            return np.ones(len(steps.copy), dtype=bool)
        before, after = self._drifts[:, at], self._values(many, ends) - self._at_start[:, at]
        inside = self._values(many, steps.middles()) - self._at_start[:, at]
        worst = np.fmax(abs(inside), abs(after))
        shares = balance.allowance(steps.until, self._copies.rates[at], self._tolerance)
        failures = balance.fails(before, worst, self._scales[:, at] * shares)
        if (suspect := failures.any(axis=0)).any():  # the motion may only have outgrown its scales
            numbers = steps.copy[suspect]
            found = balance.scales_within(self._copies.these(numbers), self._names, steps.only(suspect))
            self._scales[:, numbers] = np.maximum(self._scales[:, numbers], found)
            failures = balance.fails(before, worst, self._scales[:, at] * shares)
            suspect = failures.any(axis=0)
            self._shorten(steps.only(suspect), failures[:, suspect].argmax(axis=0))
        self._drifts[:, at] = np.where(suspect, before, after)
        return ~suspect

    def _shorten(self, steps: Pieces, balances: Any) -> None:
        """Shorten the next steps of the copies that have failed in these steps, each on the balance in `balances`."""
        numbers = steps.copy
        self.longest[numbers] = balance.SHORTER * np.minimum(self.longest[numbers], steps.until - steps.since)
        hopeless = balance.is_finest(self.longest[numbers], steps.since, self._copies.rates[numbers])
        for number, row in zip(numbers[hopeless].tolist(), balances[hopeless].tolist(), strict=True):
            if self._names[row] in balance.watched(self._copies.one(number)):
                self.lost[number] = row
            else:  # this copy's values break a symmetry that all the probes have
                self._scales[row, number], self.longest[number] = np.inf, np.inf
