"""Classical mechanics, integrated to nine digits. `__all__` is the whole public surface.

>>> run = simulate(Top(spin=500), duration=8, dt=0.01)
>>> round(float(run["phi"][-1]), 2)
6.35
"""

from typing import TYPE_CHECKING

from .notebook import show as show
from .packages import ours as _ours

if TYPE_CHECKING:
    from physics import *  # noqa: F403
else:
    _physics = _ours("physics")
    __all__ = [*_physics.__all__, "show"]
    globals().update({name: getattr(_physics, name) for name in _physics.__all__})
