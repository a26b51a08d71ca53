"""Places the arrows of a rigid body's ω and L where the body does not hide them."""

from functools import cached_property

import numpy as np

from physics.model import Array
from physics.typed import Typed
from physics.typed.interface import describe
from scenes.declare.timing import pilot
from scenes.systems.typed.rigid_bodies import Solid, solid_of

SPINS, MOMENTA = "angular-velocity", "momentum"  # layers, named as the top's are
_STRETCH = {SPINS: 1.4, MOMENTA: 1.9}  # they differ in length, since a ball's are parallel
_RISE = {SPINS: 0.06, MOMENTA: -0.06}  # of the drawing's size; in a planar motion the two lie side by side


def greatest_spins(system: Typed, body: str) -> Array:
    """The greatest size of each component of a body's ω in the room, over the first few cycles (rad/s)."""
    return np.array([abs(pilot(system)[f"{body}_omega_{axis}"]).max() for axis in "xyz"])


def is_planar(system: Typed, body: str) -> bool:
    """Whether a body turns only about y, which points away from the class, or does not turn at all."""
    x, y, z = greatest_spins(system, body)
    return bool(max(x, z) <= 1e-9 * y)


class SpinArrows:
    """The places of these arrows in one system."""

    def __init__(self, system: Typed) -> None:
        self._system = system

    @cached_property
    def _bodies(self) -> dict[str, tuple[Solid, bool]]:
        system = self._system
        bodies = describe(type(system)).bodies
        return {name: (solid_of(system, body), is_planar(system, name)) for name, body in bodies.items()}

    def placed(self, layer: str, body: str, vector: Array, axes: Array, size: float) -> tuple[Array, Array]:
        """An arrow's tail, measured from its body's centre, and its vector (m), at one moment or at many.

        It starts at the body's surface. In a planar motion it stays on the class's side, whichever way it points.
        """
        solid, is_in_plane = self._bodies[body]
        vector = np.nan_to_num(vector) * _STRETCH[layer]
        direction = vector / (np.linalg.norm(vector, axis=0) + 1e-300)
        own = (axes.reshape(3, 3, *axes.shape[1:]) * direction).sum(axis=1)
        tail = direction * solid.depth(own)
        if is_in_plane:
            tail = np.where(vector[1] > 0, -direction * solid.depth(-own) - vector, tail)
            tail[2] += _RISE[layer] * size
        return tail, vector
