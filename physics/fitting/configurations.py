"""A system's configurations: where all its parts are, whatever their velocities.

Everything here works on many configurations at once. The coordinates are an array with a column for each.
"""

from abc import ABC, abstractmethod

import numpy as np

from ..model import Array, Rows, System, rotations
from ..typed import Typed
from ..typed.interface import describe
from .observables import Observable

EULER_ANGLES = "theta", "phi", "psi"
QUATERNION = "q_w", "q_x", "q_y", "q_z"


class Configurations(ABC):
    """The configuration space of one system."""

    system: System
    names: list[str]  # of the coordinates
    sizes: Array  # for each coordinate, a distance over which it matters
    places: list[str]  # the columns that say where the visible parts are
    has_euler_angles = False  # If it has, an angle that comes from `rows` is known only within a turn.

    @abstractmethod
    def rows(self, t: Array, q: Array) -> dict[str, Array]:
        """The columns of these configurations. One that depends on a velocity is NaN, or is left out."""

    def coordinates(self, rows: Rows) -> Array:
        """The coordinates in some rows of a motion."""
        return np.array([rows[name] for name in self.names])

    def constraint_misses(self, rows: Rows) -> Array:
        """For each holonomic constraint, a row of how far these rows are from meeting it."""
        return np.empty((0, len(rows["t"])))

    def value(self, quantity: Observable, rows: Rows) -> Array:
        """A quantity in rows that `rows` has given. It is NaN if it depends on a velocity."""
        try:
            return rows[quantity.column] if quantity.column else quantity.values(self.system, rows)
        except (KeyError, ValueError):  # It needs a column that is left out, or one that has no value here.
            return np.nan * rows["t"]


class _OfTyped(Configurations):
    system: Typed

    def __init__(self, system: Typed) -> None:
        equations = system.equations
        self.system, self.names = system, list(equations.coordinate_names)
        self.sizes = np.where(equations.is_angle, 1.0, system.typical_sizes)
        self.places = describe(type(system)).point_columns or self.names
        # The contacts' forces are slow to work out, and say nothing about where anything is.
        dynamic = [*equations.scope.rates, *equations.scope.unknowns, *equations.contacts.unknowns]
        terms = {name: column.term for name, column in equations.derived_columns.items()} | system.extra_terms
        self._others = {name: term for name, term in terms.items() if not term.depends_on(dynamic)}
        self._terms = {name: self._others[name] for name in self.places if name in self._others}
        self._misses = [constraint.miss for constraint in equations.constraints if constraint.is_holonomic]

    def rows(self, t: Array, q: Array) -> dict[str, Array]:
        equations, start = self.system.equations, self.system.start_point
        rows = {"t": t, **dict(zip(self.names, q, strict=True)), **dict.fromkeys(equations.rate_names, np.nan * t)}
        rows |= {name: value + 0 * t for name, value in zip(equations.auxiliary_names, start.auxiliary, strict=True)}
        return rows | dict(zip(self._terms, self.system.evaluate_rows(list(self._terms.values()), rows), strict=True))

    def constraint_misses(self, rows: Rows) -> Array:
        return self.system.evaluate_rows(self._misses, rows) if self._misses else super().constraint_misses(rows)

    def value(self, quantity: Observable, rows: Rows) -> Array:
        if quantity.column in self._others and quantity.column not in rows:
            return self.system.evaluate_rows([self._others[quantity.column]], rows)[0]
        return super().value(quantity, rows)


class _OfBuiltIn(Configurations):
    """The coordinates are the components of the state that have a rate in it, and the Euler angles of a quaternion."""

    def __init__(self, system: System, typical: Rows) -> None:
        self.system, state = system, system.state_names
        self.has_euler_angles = set(QUATERNION) <= set(state)
        self._plain = [name for name in state if f"{name}_dot" in state and name in system.columns]
        self.names = [*self._plain, *(EULER_ANGLES if self.has_euler_angles else ())]
        self.places = [name for name in ("x", "y", "z", *rotations.AXES) if name in system.columns] or self.names
        lengths = [abs(typical[name]).max() for name, column in system.columns.items() if column.unit == "m"]
        is_angle = [name not in self._plain or system.columns[name].unit == "rad" for name in self.names]
        self.sizes = np.where(is_angle, 1.0, max(lengths, default=0.0) or 1.0)

    def coordinates(self, rows: Rows) -> Array:
        if self.has_euler_angles and "psi" not in rows:
            angles = [rotations.angles_of(attitude) for attitude in np.moveaxis(rotations.attitude(rows), -1, 0)]
            rows = {**rows, **dict(zip(EULER_ANGLES, np.transpose(angles), strict=True))}
        return super().coordinates(rows)

    @np.errstate(all="ignore")
    def rows(self, t: Array, q: Array) -> dict[str, Array]:
        known = dict(zip(self._plain, q, strict=False))
        if self.has_euler_angles:
            quaternions = np.transpose([rotations.from_angles(*angles) for angles in np.nan_to_num(q[-3:]).T.tolist()])
            known |= {"twist": 0 * t, **dict(zip(QUATERNION, quaternions, strict=True))}
        states = np.array([known.get(name, np.nan * t) for name in self.system.state_names])
        # A free body's quaternion is in a frame that turns, and which is the room's only at t = 0.
        return self.system.observe(0 * t if self.has_euler_angles else t, states) | {"t": t}

    def value(self, quantity: Observable, rows: Rows) -> Array:
        with np.errstate(all="ignore"):
            return super().value(quantity._replace(column=quantity.column if quantity.column in rows else ""), rows)


def configurations_of(system: System, typical: Rows) -> Configurations:
    """`typical` has the rows of the first few cycles of the system's motion."""
    return _OfTyped(system) if isinstance(system, Typed) else _OfBuiltIn(system, typical)
