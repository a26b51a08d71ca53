"""The spring and bob on a freely turning disk."""

from ..analysis.theory import Theory, register
from .equations import Disk
from .measurements import measure
from .theory import FORMULAS, launches, predictions

register(Disk, Theory(FORMULAS, predictions, launches, measure))

__all__ = ["Disk"]
