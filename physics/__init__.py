"""The library. `import precess` gives the same names, and `__all__` is the whole public surface."""

from .analysis.theory import predict
from .disk import Disk
from .model.doubts import PrecessWarning
from .pendulum import Pendulum
from .solver.run import Run, simulate
from .top import ExactTop, Top

__all__ = ["Disk", "ExactTop", "Pendulum", "PrecessWarning", "Run", "Top", "predict", "simulate"]
