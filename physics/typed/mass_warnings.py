"""Warns of an inertia that looks wrong, and of a point whose mass changes.

If a mass changes, Lagrange's equations describe matter that leaves or arrives at rest in the room. But a rocket's
exhaust and the sand from a leaking bucket leave with the point's own velocity v. For the point to obey m a = F, each
generalised force then needs the further term

    ṁ v · ∂r/∂q − ½ v² ∂m/∂q.

A mass that only grows, as a raindrop's does, most likely sweeps up matter at rest. That needs no force, and no warning.
"""

import numpy as np

from ..model.doubts import doubt
from ..model.names import listed
from ..model.outcome import until_stopped
from ..solver.scales import PREVIEW_PHASE, PREVIEW_TOLERANCE
from ..solver.trajectory import Trajectory
from ..symbolic.algebra.printing import as_text
from ..symbolic.algebra.terms import Term
from ..symbolic.text.spelling import rate_of
from ..translation import tr
from .dynamics.base import TypedBase
from .dynamics.random_points import generic_values, vanish_for_any_constants
from .equations import Equations
from .equations.masses import Particle

MAX_SYMBOLS = 80  # in the forces that a message writes out


def warn_of_wrong_inertia(system: TypedBase) -> None:
    """Warn if the kinetic energy is negative, or seems to leave out that of the points."""
    equations = system.equations
    if equations.definition.has_momenta:
        return
    inertias = system.metric(0.0, system.start_point).diagonal()
    of_particles = system.evaluate_at_start([d(d(equations.masses.kinetic_energy)) for d in equations.d_du])
    negative = np.flatnonzero(inertias < 0)
    if negative.size:
        name = [*equations.coordinate_names, *equations.definition.spins][negative[0]]
        doubt(tr("the inertia of {name} is negative; check the sign of the kinetic energy", name=name))
    elif (inertias < 0.999 * of_particles).any():
        doubt(
            tr("the kinetic energy that is given is the whole of T, but is less than the points' own; add theirs to it")
        )


def _missing_forces(equations: Equations, particle: Particle, mass_rate: Term) -> list[Term]:
    """The further term at the head of this file, for each coordinate."""
    dot, velocity = equations.graph.dot, list(map(equations.scope.d_dt, particle.position))
    return [
        mass_rate * dot(velocity, map(d_dq, particle.position)) - d_dq(particle.mass) * dot(velocity, velocity) / 2
        for d_dq in equations.d_dq
    ]


def _names_in_forces(equations: Equations) -> set[str]:
    """Every name that the file's forces use, directly or through definitions."""
    definition, names = equations.definition, set()
    waiting = [
        *definition.forces.values(),
        *(entry for force in definition.cartesian_forces.values() for entry in force),
    ]
    while waiting:
        for node in equations.scope.parse(waiting.pop()).names():
            if node.name in definition.definitions and node.name not in names:
                waiting.append(definition.definitions[node.name])
            names.add(node.name)
    return names


def _is_allowed_for(system: TypedBase, particle: Particle) -> bool:
    """Whether the file's forces name the rate of this mass, or have the missing force written out."""
    equations, scope = system.equations, system.equations.scope
    names_of_rate = {rate_of(name) for name, meaning in scope.meanings.items() if meaning.term is particle.mass}
    missing = _missing_forces(equations, particle, scope.d_dt(particle.mass))
    # Only the part that depends on the rates is compared, since the file may have other forces too, such as a thrust.
    differences = [
        d_dq_dot(missing[i] - equations.generalised_forces[i] + equations.dD_dq_dot[i])
        for i, d_dq_dot in enumerate(equations.d_du)
    ]
    return bool(names_of_rate & _names_in_forces(equations)) or all(vanish_for_any_constants(system, differences))


def _only_grows(system: TypedBase, mass_rate: Term) -> bool:
    """Whether a mass could never fall, or at least grows and never falls in the first cycles of the motion."""
    (anywhere,) = generic_values(system, [mass_rate], system.equations.scope.constants)
    if not ((anywhere < 0).any() and (anywhere > 0).any()):
        return bool((anywhere > 0).any())
    try:
        trajectory = Trajectory(system, PREVIEW_TOLERANCE)
        rows, _ = until_stopped(trajectory.sample, np.linspace(0, PREVIEW_PHASE / trajectory.rate, 400))
    except ValueError:  # a motion that cannot begin has a message of its own
        return False
    (rates,) = system.evaluate_rows([mass_rate], rows)
    return bool((rates > 0).any() and rates.min() >= -1e-6 * rates.max())


def _changing_mass_warning(equations: Equations, particle: Particle) -> str:
    """The warning, with the missing forces written out if they are short enough."""
    scope = equations.scope
    named = *equations.definition.variables, *equations.definition.definitions
    name = next((name for name in named if scope.meanings[name].term is particle.mass), "")
    mass_rate = equations.graph.variable(rate_of(name)) if name else scope.d_dt(particle.mass)
    forces = zip(equations.coordinate_names, _missing_forces(equations, particle, mass_rate), strict=False)
    needed = {coordinate: force for coordinate, force in forces if force.number != 0}
    if sum(force.symbol_count for force in needed.values()) > MAX_SYMBOLS:
        return tr(
            "this mass changes, and what it loses or gains is taken to be at rest in the room; if that moves with the "
            "point, as a rocket's fuel does, add the mass's rate times the point's velocity under [system.forces]"
        )
    # Translators: A list of these is the {additions} of the next message.
    additions = listed(
        [tr("`{force}` to the force on {name}", force=as_text(needed[name]), name=name) for name in needed]
    )
    return tr(
        "this mass changes, and what it loses or gains is taken to be at rest in the room; if that moves with the "
        "point, as a rocket's fuel does, add {additions}",
        additions=additions,
    )


def warn_of_changing_masses(system: TypedBase) -> None:
    """Warn of each mass that falls, unless the file's forces allow for it."""
    equations = system.equations
    mass_rates = {name: equations.scope.d_dt(particle.mass) for name, particle in equations.particles.items()}
    changing = [name for name, rate in mass_rates.items() if rate.number != 0]
    # Mass that only passes from one point to another, as in a rope that slides off a table, never leaves.
    if (
        not changing
        or equations.definition.has_momenta
        or all(vanish_for_any_constants(system, [equations.graph.total(mass_rates.values())]))
    ):
        return
    for name in changing:
        particle, entry = equations.particles[name], equations.definition.points[name].mass
        if entry and not (_is_allowed_for(system, particle) or _only_grows(system, mass_rates[name])):
            with entry.place():
                doubt(_changing_mass_warning(equations, particle))
