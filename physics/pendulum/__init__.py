"""The pendulum of two springs."""

from ..analysis.theory import Theory, register
from .equations import Pendulum
from .measurements import measure
from .theory import FORMULAS, launches, predictions

register(Pendulum, Theory(FORMULAS, predictions, launches, measure))

__all__ = ["Pendulum"]
