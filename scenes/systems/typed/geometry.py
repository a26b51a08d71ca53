"""Where the parts of a typed system's drawing are, and how large, at one moment or at many."""

from collections.abc import Iterator, Sequence

import numpy as np

from physics.model import Array, Rows
from physics.typed import Typed
from physics.typed.interface import evaluate
from scenes.systems.typed.lines import field_lines, track
from scenes.systems.typed.parts import Part
from scenes.systems.typed.shapes import PartValues, mesh_fractions


class PartGeometry:
    """Evaluates the expressions of some parts, with one system's parameters."""

    def __init__(self, system: Typed, parts: Sequence[Part]) -> None:
        self._system, self.parts = system, parts
        self.paths = [part for part in parts if part.ranges]  # the curves and the surfaces
        self._simple = [part for part in parts if not part.ranges]
        self._expressions = [one for part in self._simple for group in part.expressions.values() for one in group]
        self._ends = [
            one for part in self._simple for key in ("at", "centre", "to") for one in part.expressions.get(key, ())
        ]
        self._fixed_paths: dict[str, Array] = {}  # the points of those that never move, by the part's name

    def values(self, rows: Rows) -> Iterator[tuple[Part, PartValues]]:
        """Each part but the curves and surfaces, with its values. For one moment, a part that has none is left out."""
        table, row = evaluate(self._system, self._expressions, rows), 0
        for part in self._simple:
            values, first_row = {}, row
            for key, expressions in part.expressions.items():
                values[key] = table[row : row + len(expressions)]
                row += len(expressions)
            if table.ndim > 1 or np.isfinite(table[first_row:row]).all():
                yield part, values

    def places(self, rows: Rows) -> Array:
        """Where every part but the curves and surfaces stands or ends (n × 3), at one moment or at many."""
        values = evaluate(self._system, self._ends, rows)
        return np.moveaxis(values.reshape(len(values) // 3, 3, np.size(rows["t"])), 1, -1).reshape(-1, 3)

    def ends(self, now: Rows) -> Array:
        """The two ends of each part (n × 2 × 3), if all of them are links."""
        return self.places(now).reshape(-1, 2, 3)

    def path(self, part: Part, now: Rows) -> Array:
        """The points (3 × n) of a part that has ranges, with NaN at its gaps."""
        if part.name in self._fixed_paths:
            return self._fixed_paths[part.name]
        is_field, fractions = part.kind == "field", mesh_fractions(is_surface=part.kind == "surface")
        if is_field:  # these place the seeds of its lines
            fractions = (np.arange(part.lines)[None] + 0.5) / part.lines
        points = evaluate(self._system, part.expressions["at"], now, part.ranges, fractions)
        points[:, ~np.isfinite(points).all(axis=0) | np.isnan(fractions).any(axis=0)] = np.nan
        if is_field or part.kind == "track":
            (size,) = abs(evaluate(self._system, part.expressions["length" if is_field else "width"], now)).tolist()
            points = field_lines(self._system, part, points, size) if is_field else track(points, size)
        if not any(one.changes for key in ("at", "length", "width") for one in part.expressions.get(key, ())):
            self._fixed_paths[part.name] = points
        return points
