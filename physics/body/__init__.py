"""Any rigid body, free or on a pivot."""

from ..analysis.theory import Theory, register
from .equations import Body
from .launches import launches
from .measurements import measure
from .theory import FORMULAS, about_other_motions, predictions

register(Body, Theory(FORMULAS, predictions, launches, measure, about_other_motions))

__all__ = ["Body"]
