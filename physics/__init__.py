"""The library. `import precess` gives the same names, and `__all__` is the whole public surface."""

from .disk import Disk
from .doubts import PrecessWarning
from .pendulum import Pendulum
from .run import Run, simulate
from .theory import predict
from .theory.elliptic import ExactTop
from .top import Top

__all__ = ["Disk", "ExactTop", "Pendulum", "PrecessWarning", "Run", "Top", "predict", "simulate"]
