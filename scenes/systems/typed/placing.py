"""Where the parts of a typed system's drawing are, at one moment or at many."""

from collections.abc import Iterator, Sequence

import numpy as np

from physics.model import Array, Rows
from physics.typed import Typed
from scenes.systems.typed.parts import Part
from scenes.systems.typed.shapes import Numbers, mesh_shares


def position(rows: Rows, point: str, column: str = "{}_{}") -> Array:
    """`column` makes a column's name from the point's and the axis's."""
    return np.array([rows[column.format(point, axis)] for axis in "xyz"])


class Placing:
    def __init__(self, system: Typed, parts: Sequence[Part]) -> None:
        self._system = system
        self._rigid, self.paths = (
            [part for part in parts if bool(part.shares) == is_path] for is_path in (False, True)
        )
        self._terms = [term for part in self._rigid for terms in part.terms.values() for term in terms]
        self._still: dict[str, Array] = {}

    def values(self, rows: Rows) -> Iterator[tuple[Part, Numbers]]:
        """Of all but the curves and surfaces. For one moment, a part that has no value is left out."""
        table, first = self._system.on(self._terms, rows), 0
        for part in self._rigid:
            values, start = {}, first
            for key, terms in part.terms.items():
                values[key], first = table[first : first + len(terms)], first + len(terms)
            if table.ndim > 1 or np.isfinite(table[start:first]).all():
                yield part, values

    def path(self, part: Part, now: Rows) -> Array:
        """The points (3 × n) of a curve or a surface, with NaN at its gaps."""
        if part.name in self._still:
            return self._still[part.name]
        shares = mesh_shares(len(part.shares))
        points = self._system.on(part.terms["at"], now, dict(zip(part.shares, shares, strict=True)))
        points[:, ~np.isfinite(points).all(axis=0) | np.isnan(shares).any(axis=0)] = np.nan
        if not any(term.depends_on(self._system.equations.inputs) for term in part.terms["at"]):
            self._still[part.name] = points
        return points
