"""How far the drawn shape of each mass extends from its centre, so that a floor or a force can meet its surface."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from physics.model import Array, Rows
from physics.typed import Typed
from physics.typed.interface import describe, evaluate
from scenes.systems.typed.geometry import PartGeometry
from scenes.systems.typed.parts import SOLIDS, Part
from scenes.systems.typed.rigid_bodies import DrawnBody
from scenes.systems.typed.shapes import extent_along


class Depths:
    """The shapes in a drawing of one size."""

    def __init__(
        self,
        system: Typed,
        parts: Sequence[Part],
        rigid: Mapping[str, DrawnBody],
        radius: Callable[[str], float],
        size: float,
    ) -> None:
        """`radius` gives that of a mass's ball (m), if it is neither a rigid body nor drawn as one of the parts."""
        self._system, self._rigid, self._radius, self.size = system, rigid, radius, size
        solids = [part for part in parts if part.point and part.kind in ("ball", *SOLIDS)]
        self._own = {part.point: PartGeometry(system, [part]) for part in solids}

    def along(self, mass: str, direction: Array, now: Rows) -> float:
        """How far a mass extends along a unit vector (m)."""
        if mass in self._own:
            found = (
                extent_along(part.kind, values, direction, self.size) for part, values in self._own[mass].values(now)
            )
            return next(found, 0.0)
        if mass not in self._rigid:
            return self._radius(mass)
        axes = evaluate(self._system, describe(type(self._system)).bodies[mass].axes, now).reshape(3, 3)
        return self._rigid[mass].solid.extent_along(axes @ direction)

    def on_surface(self, mass: str, at: Array, inward: Array, now: Rows) -> Array:
        """A point moved along a contact's unit normal, to the plane that touches the mass from that side."""
        centre = evaluate(self._system, describe(type(self._system)).points[mass].position, now)
        beyond = float((at - centre) @ inward) + self.along(mass, -inward, now)
        return np.asarray(at - beyond * inward)
