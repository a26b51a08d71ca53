"""The library. `import precess` gives the same names, and `__all__` is the whole public surface."""

from .analysis.chaos.lyapunov import lyapunov
from .analysis.chaos.section import section
from .analysis.predict import predict
from .body import Body
from .disk import Disk
from .fitting.library import fit
from .model.doubts import PrecessWarning
from .pendulum import Pendulum
from .reading.data import read_data
from .reading.systems import load
from .solver.many.ensemble import ensemble
from .solver.run import Run, simulate
from .tippe import TippeTop
from .top import ExactTop, Top
from .typed import define

__all__ = [
    "Body",
    "Disk",
    "ExactTop",
    "Pendulum",
    "PrecessWarning",
    "Run",
    "TippeTop",
    "Top",
    "define",
    "ensemble",
    "fit",
    "load",
    "lyapunov",
    "predict",
    "read_data",
    "section",
    "simulate",
]
