"""The library. `import precess` gives the same names, and `__all__` is the whole public surface."""

from .analysis.theory import predict
from .disk import Disk
from .model.doubts import PrecessWarning
from .pendulum import Pendulum
from .reading.systems import load
from .solver.run import Run, simulate
from .top import ExactTop, Top
from .typed import define

__all__ = ["Disk", "ExactTop", "Pendulum", "PrecessWarning", "Run", "Top", "define", "load", "predict", "simulate"]
