"""A drawing that is fitted to a short run, and grows when the motion goes further."""

import copy
from abc import abstractmethod
from typing import Any, Self

import numpy as np

from physics.model import Array, Rows
from physics.typed import Typed
from scenes.declare import Drawing
from scenes.declare.picture.outline import around

SLACK, GROWTH = 0.03, 0.3  # of the extent: how far a point may stray, and how much room it then gets


class Fitted(Drawing[Typed]):
    has_floor = True

    def fit(self, cloud: Array) -> None:
        """To these points (n × 3)."""
        cloud = cloud[np.isfinite(cloud).all(axis=1)]
        self.cloud = around(cloud, 0) if len(cloud) else np.zeros((1, 3))
        self.low, self.high = self.cloud.min(axis=0), self.cloud.max(axis=0)
        self.extent = float((self.high - self.low).max())
        self._latest: Any = self

    @abstractmethod
    def places(self, rows: Rows) -> Array:
        """Of the things that move, as n × 3, for one moment or for many."""

    def at(self, now: Rows) -> Self:
        latest, places = self._latest, self.places(now)
        slack = SLACK * latest.size
        beyond = np.sign(places - np.clip(places, latest.low - slack, latest.high + slack))
        if np.nan_to_num(beyond).any():
            grown = copy.copy(latest)
            grown.fit(np.vstack([latest.cloud, places + GROWTH * latest.size * beyond]))
            self._latest = grown
        return self._latest
