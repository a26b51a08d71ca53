"""Warns of a point whose mass changes.

Lagrange's equations then hold for mass that leaves or arrives at rest in the room. A rocket's exhaust and the sand from
a leaking bucket leave with the point's own velocity, which takes one more force.
"""

from ..model.doubts import doubt
from ..symbolic.algebra.printing import as_text
from ..symbolic.algebra.terms import Term
from ..symbolic.text.spelling import rate_of
from .dynamics.base import TypedBase
from .dynamics.equations import Equations, Particle
from .dynamics.generic_constants import always_vanish

MAX_SYMBOLS = 80  # in a force that a message writes out


def _missing_forces(equations: Equations, particle: Particle, mass_rate: Term) -> list[Term]:
    """For each coordinate, what must be added to Q so that the point obeys m a = F."""
    dot, velocity = equations.graph.dot, list(map(equations.scope.rate_of, particle.at))
    return [
        mass_rate * dot(velocity, map(by_q, particle.at)) - by_q(particle.mass) * dot(velocity, velocity) / 2
        for by_q in equations.by_coordinate
    ]


def _is_in_a_force(system: TypedBase, particle: Particle) -> bool:
    """Whether a force names the mass's rate, or has it written out."""
    equations, scope = system.equations, system.equations.scope
    definition, mass_rate = equations.definition, scope.rate_of(particle.mass)
    names = {rate_of(name) for name, value in scope.values.items() if value.term is particle.mass}
    entries = [*definition.forces.values(), *definition.defined.values()]
    used = {node.name for entry in definition.forces.values() for node in scope.tree(entry).names()}
    for _ in entries:  # a force may reach it through definitions
        used |= {
            node.name
            for name in used & set(definition.defined)
            for node in scope.tree(definition.defined[name]).names()
        }
    lacking = zip(_missing_forces(equations, particle, mass_rate), equations.forces, equations.drags, strict=True)
    differences = [
        by_rate(missing - force + drag)
        for (missing, force, drag), by_rate in zip(lacking, equations.by_rate, strict=True)
    ]
    return bool(names & used) or all(always_vanish(system, differences))


def _advice(equations: Equations, particle: Particle) -> str:
    scope = equations.scope
    name = next((name for name in equations.definition.defined if scope.values[name].term is particle.mass), "")
    mass_rate = equations.graph.variable(rate_of(name)) if name else scope.rate_of(particle.mass)
    forces = zip(equations.names, _missing_forces(equations, particle, mass_rate), strict=True)
    needed = {coordinate: force for coordinate, force in forces if force.number != 0}
    if sum(force.symbol_count for force in needed.values()) > MAX_SYMBOLS:
        return "add the mass's rate times the point's velocity under [system.forces]"
    return "add " + " and ".join(f"`{as_text(force)}` to the force on {name}" for name, force in needed.items())


def doubt_changing_masses(system: TypedBase) -> None:
    equations = system.equations
    rates = {name: equations.scope.rate_of(particle.mass) for name, particle in equations.particles.items()}
    changing = [name for name, rate in rates.items() if rate.number != 0]
    # Mass that only passes from one point to another, as in a rope that slides off a table, never leaves.
    if not changing or always_vanish(system, [equations.graph.total(rates.values())])[0]:
        return
    for name in changing:
        particle, entry = equations.particles[name], equations.definition.points[name].mass
        if entry and not _is_in_a_force(system, particle):
            with entry.place():
                doubt(
                    "this mass changes, and what it loses or gains is taken to be at rest in the room; if that moves "
                    f"with the point, as a rocket's fuel does, {_advice(equations, particle)}"
                )
