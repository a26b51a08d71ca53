"""A typed system's derivation, written out for the class. Only this needs SymPy, and only in a process of its own."""

from ...symbolic.text.spelling import pretty
from ..dynamics.equations import Equations

Line = list[str]  # pieces of TeX, between which it may be broken


def steps(equations: Equations) -> dict[str, str]:
    """Their titles, by their names."""
    definition = equations.definition
    has = {
        "positions": bool(definition.points or definition.defined),
        "forces": bool(definition.forces or "dissipation" in definition.energies),
    }
    titles = {
        "positions": "Positions" if definition.points else "Definitions",
        "kinetic": "Kinetic energy",
        "potential": "Potential energy",
        "lagrangian": "Lagrangian",
        "forces": "Other forces",
        "momenta": "Momenta",
        **{f"{name}-equation": f"Euler–Lagrange equation for {pretty(name)}" for name in equations.names},
    }
    return {name: title for name, title in titles.items() if has.get(name, True)}
