"""The tippe top."""

from ..analysis.theory import Theory, register
from .equations import TippeTop
from .measurements import measure
from .theory import FORMULAS, launches, predictions

register(TippeTop, Theory(FORMULAS, predictions, launches, measure))

__all__ = ["TippeTop"]
