"""Writes out a typed system's derivation for the class, step by step.

This is the only use of SymPy, whose work cannot be interrupted. So `__main__.py` runs it in a process of its own, and
this module, which the scenes import, does not need it.
"""

from ...symbolic.text.spelling import pretty
from ..equations import Equations

Line = list[str]  # pieces of TeX, between which the line may be broken


def equation_step(coordinate: str) -> str:
    """The name of the step that gives a coordinate's Euler–Lagrange equation."""
    return f"{coordinate}-equation"


def steps(equations: Equations) -> dict[str, str]:
    """The title of each derivation step, keyed by the step's name."""
    definition, titles = equations.definition, {}
    if definition.points:
        titles["positions"] = "Positions"
    elif definition.definitions:
        titles["positions"] = "Definitions"
    titles |= {"kinetic": "Kinetic energy", "potential": "Potential energy", "lagrangian": "Lagrangian"}
    if definition.forces or "dissipation" in definition.energies:
        titles["forces"] = "Other forces"
    titles["momenta"] = "Momenta"
    for name in equations.coordinate_names:
        titles[equation_step(name)] = f"Euler–Lagrange equation for {pretty(name)}"
    return titles
