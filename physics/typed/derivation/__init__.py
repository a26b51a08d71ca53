"""Writes out a typed system's derivation for the class, step by step.

This folder has the only uses of SymPy, whose work a scene cannot interrupt. So `__main__.py` runs it in a process of
its own, and this module, which the scenes import, does not need it.

    outline.py           the names and the titles of the steps
    lines.py             the lines of a step, and how they pass between processes
    families.py          which names belong to a family such as x[i]
    notation.py          names, and expressions as they were typed, in TeX
    small_swings.py      the steps that give numbers for the present values

The rest need SymPy:

    symbols.py           a symbol for each variable, and terms as SymPy's expressions
    sympy_equations.py   the energies and the equations of motion
    legendre.py          the Legendre transform
    tidying.py           the form in which a lecturer would leave an expression
    patterns.py          one formula for a whole family, and sums over an index
    spot_checks.py       whether two expressions are equal, found from their values
    printing.py          expressions in TeX
    chalk.py             expressions as lines, for one name or for a family
    setting_up.py        the steps that state the problem
    contact_laws.py      the step that states the contacts and their laws
    writing.py           the steps that solve it

These give the same equations to a user's own SymPy, for `system.symbolic()`:

    exact_symbols.py     terms as expressions with exact numbers, and with SymPy's own functions
    export.py            the equations in the conventions of `sympy.physics.mechanics`
    symbolic_system.py   the object that holds them
    listing.py           that object as text and as TeX
"""

import json
from functools import lru_cache

from ..dynamics.system import Typed
from .lines import Line, packed, unpacked
from .outline import NUMERICAL_STEPS, steps, symbolic_steps

__all__ = ["NUMERICAL_STEPS", "Line", "numerical_lines", "packed", "request", "steps", "symbolic_steps", "unpacked"]


@lru_cache(maxsize=16)
def request(kind: type[Typed]) -> str:
    """What `__main__.py` reads: the system's `source`, with any sizes that are not the file's own.

    Two kinds have the same derivation if they have the same request.
    """
    if kind is kind.file_kind:
        return kind.source
    return json.dumps([*json.loads(kind.source), kind.equations.definition.indexing.sizes])


@lru_cache(maxsize=16)
def numerical_lines(system: Typed, step: str) -> list[Line]:
    """The lines of one of the `NUMERICAL_STEPS`, for this system's values."""
    from . import small_swings  # it needs the theory, for which a built-in system need not wait

    return small_swings.matrices(system) if step == "small-swings" else small_swings.modes(system)
