"""The cursor's two marks, A and B, and the curve that they follow on each graph."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from physics.model import Array
from scenes.session.tools.curves import PointCurve, Pointer, RunCurve

LOYALTY = 15  # Another curve must be nearer by this many pixels to take a mark that is set away from its own curve.


class Plotted(NamedTuple):
    """A graph that has at least one curve to follow."""

    key: Hashable  # This tells it from other graphs.
    curves: Sequence[RunCurve | PointCurve]


class Cursor:
    """The marks are numbered 0 and 1. A mark on the motion is a moment, so every graph of the motion shows it."""

    def __init__(self) -> None:
        self.moments: dict[int, float] = {}  # Each time (s) is keyed by its mark.
        self._places: dict[tuple[Hashable, int], Array] = {}  # Each point is keyed by its graph and its mark.
        self._followed: dict[Hashable, int] = {}  # Each index of a curve is keyed by its graph.

    def clear(self) -> None:
        """Lift the marks."""
        self.moments.clear()
        self._places.clear()

    def curve(self, graph: Plotted) -> RunCurve | PointCurve:
        """Return the curve that the marks follow on a graph."""
        return graph.curves[self._index(graph)]

    def _index(self, graph: Plotted) -> int:
        return self._followed.get(graph.key, 0) % len(graph.curves)

    def _is_set(self, graph: Plotted, mark: int) -> bool:
        return mark in self.moments if isinstance(self.curve(graph), RunCurve) else (graph.key, mark) in self._places

    def place(self, graph: Plotted, mark: int) -> Array | None:
        """Return a mark's point on a graph that does not show the motion, or None if it has not been set."""
        curve, place = self.curve(graph), self._places.get((graph.key, mark))
        return curve.at(place) if isinstance(curve, PointCurve) and place is not None else None

    def next_curve(self, graph: Plotted, direction: int) -> None:
        self._followed[graph.key] = self._followed.get(graph.key, 0) + direction

    def point(self, graph: Plotted, mark: int, pointer: Pointer, choose_curve: bool) -> None:
        """Move a mark to the pointer. With `choose_curve`, both marks first go over to the curve that is nearest."""
        near = self.moments.get(mark)
        if choose_curve and len(graph.curves) > 1:
            distances = [
                (one.nearest(pointer, near) if isinstance(one, RunCurve) else one.nearest(pointer))[1]
                for one in graph.curves
            ]
            if self._is_set(graph, 1 - mark):
                distances[self._index(graph)] -= LOYALTY
            self._followed[graph.key] = int(np.argmin(distances))
        curve = self.curve(graph)
        if isinstance(curve, RunCurve):
            self.moments[mark], _ = curve.nearest(pointer, near)
        else:
            self._places[graph.key, mark], _ = curve.nearest(pointer)

    def step(self, graph: Plotted, mark: int, direction: int, fine: bool) -> None:
        """Move a mark on (1) or back (−1). If it has not been set, A goes to the curve's start and B to its end."""
        curve = self.curve(graph)
        if isinstance(curve, RunCurve):
            t = self.moments.get(mark)
            self.moments[mark] = curve.shown[mark] if t is None else curve.stepped(t, direction, fine)
        elif (place := self._places.get((graph.key, mark))) is not None:
            self._places[graph.key, mark] = curve.stepped(place, direction, fine)
        else:
            self._places[graph.key, mark] = curve.points[(np.argmax if mark else np.argmin)(curve.points[:, 0])]
