"""Makes a `System`, with its theory, from a Lagrangian that a user has typed in a [system] table.

`building.py` runs the stages in order:

    definition/    checks the table, and gives each name in it a meaning
    equations/     derives the equations of motion as terms, and turns terms into programs
    dynamics/      evaluates them for the solver, and keeps the motion on its constraints
    theory/        finds equilibria, normal modes and periods, and measures them in a motion
    derivation/    writes the derivation out for the blackboard, when it is asked for

The scenes see a typed system only through `interface.py`.
"""

from .building import define, kind_of
from .dynamics.system import Typed

__all__ = ["Typed", "define", "kind_of"]
