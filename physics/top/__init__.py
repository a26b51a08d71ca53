"""The heavy symmetric top."""

from ..analysis.theory import Theory, register
from .equations import Top
from .exact import ExactTop
from .measurements import measure
from .theory import FORMULAS, about_other_motions, launches, predictions

register(Top, Theory(FORMULAS, predictions, launches, measure, about_other_motions))

__all__ = ["ExactTop", "Top"]
