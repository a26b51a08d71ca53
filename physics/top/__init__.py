"""The heavy symmetric top."""

from ..analysis.theory import Theory, register
from .equations import Top
from .exact import ExactTop
from .measurements import measure
from .theory import FORMULAS, launches, predictions

register(Top, Theory(FORMULAS, predictions, launches, measure))

__all__ = ["ExactTop", "Top"]
