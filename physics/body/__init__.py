"""Any rigid body, free or on a pivot."""

from ..analysis.theory import Theory, register
from .equations import Body
from .launches import launches
from .measurements import measure
from .theory import FORMULAS, predictions

register(Body, Theory(FORMULAS, predictions, launches, measure))

__all__ = ["Body"]
