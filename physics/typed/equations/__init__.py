"""Derives a typed system's equations of motion as terms, and turns terms into programs. Nothing here has values yet.

`equations.py` has what all systems share. `lagrange.py` and `hamilton.py` each complete it in their own way.
"""

from ..definition.system_table import Definition
from .equations import Equations
from .hamilton import HamiltonsEquations
from .lagrange import LagrangesEquations

__all__ = ["Equations", "derive"]


def derive(definition: Definition) -> Equations:
    return HamiltonsEquations(definition) if definition.has_momenta else LagrangesEquations(definition)
