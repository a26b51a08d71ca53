"""Three mechanical systems, integrated to nine digits. `__all__` is the whole public surface.

>>> run = simulate(Top(spin=500), duration=8, dt=0.01)
>>> round(float(run["phi"][-1]), 2)
6.35
"""

from physics.disk import Disk
from physics.pendulum import Pendulum
from physics.run import Run, simulate
from physics.theory import predict
from physics.theory.elliptic import ExactTop
from physics.top import Top

__all__ = ["Disk", "ExactTop", "Pendulum", "Run", "Top", "predict", "simulate"]
