"""Finds a typed system's symmetries, and the quantities that they conserve.

dpᵢ/dt = ∂L/∂qᵢ + Qᵢ − ∂D/∂q̇ᵢ,    dH/dt = −∂L/∂t + Σ Qᵢ q̇ᵢ − Σ q̇ᵢ ∂D/∂q̇ᵢ

A constraint adds λ Aᵢ to the first, so a coordinate that it acts on is not counted as cyclic, whatever L is. The same
goes for a contact, which also keeps H only if it is fixed, elastic and without friction. An event that sets new values
must leave a quantity as it was, too.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ...symbolic.algebra.calculus import substituted
from ...symbolic.algebra.terms import Term
from ..equations import Equations
from ..equations.rounding import rounding_of
from .base import TypedBase
from .random_points import moderate_points, vanish
from .trial_jumps import Effect, effect_on


class Symmetry(NamedTuple):
    """What a system does not depend on. Each list has an entry for each coordinate."""

    cyclic: list[bool]  # L does not depend on it, and no constraint acts on it
    momentum_conserved: list[bool]
    # It is cyclic, and feels no force Q but perhaps a drive, and no steady Q depends on it. Routh's method removes it.
    ignorable: list[bool]
    driven: list[bool]  # its force Q changes with time
    time_independent: bool  # neither L nor a constraint depends on t, or on a variable that changes
    forces_do_no_work: bool  # Σ Q q̇ is zero
    hamiltonian_conserved: bool
    # The columns that hold between events, which the events are neither known to keep nor known to change.
    undecided: frozenset[str]


def _changes_at_events(equations: Equations, quantity: Term) -> list[Term]:
    """What each event adds to a quantity. Where its form cannot tell, as with constraints, it is given as 1."""
    changes = []
    for event in equations.events.every:
        if event.new_values and equations.constraints and not event.stops:
            changes.append(equations.graph.one)
        elif not event.stops:
            try:
                changes.append(
                    substituted([quantity], {**event.new_values, event.counter: event.counter + 1})[0] - quantity
                )
            except (ArithmeticError, ValueError):
                changes.append(equations.graph.one)
    return changes


def _vanish_in_rows(system: TypedBase, **groups: list[list[Term]]) -> dict[str, Any]:
    """Whether all the terms in each row of each group are zero everywhere. They are tried together, in one program."""
    terms = list({term: None for rows in groups.values() for row in rows for term in row if term.number != 0})
    is_zero = dict(zip(terms, vanish(system, terms), strict=True))
    return {
        name: np.array([all(is_zero.get(term, True) for term in row) for row in rows], dtype=bool)
        for name, rows in groups.items()
    }


@lru_cache(maxsize=16)
def symmetry(system: TypedBase) -> Symmetry:
    equations, scope, forces = system.equations, system.equations.scope, system.equations.generalised_forces
    coordinates, constraints = range(len(scope.coordinates)), equations.constraints
    on_velocities = [constraint.on_velocities for constraint in constraints]
    contacts = equations.contacts
    of_contacts = [*contacts.gaps, *contacts.laws, *(row.velocity for row in contacts.rows)]
    gradients = [*(one.row for one in constraints), *(row.gradient for row in contacts.rows)]
    losses = [term for one in contacts.every for term in (one.static, one.restitution - 1 if one.gap else one.static)]
    moving = [*(one.at_rest for one in constraints), *(row.at_rest for row in contacts.rows)]
    acting_forces = [force for force in forces if force.number != 0]
    is_zero = _vanish_in_rows(
        system,
        dL_dq=[[equations.dL_dq[i]] for i in coordinates],
        constrained=[[gradient[i] for gradient in gradients] for i in coordinates],
        in_constraints=[list(map(equations.d_dq[i], [*on_velocities, *of_contacts])) for i in coordinates],
        dp_dt=[[equations.dL_dq[i] + forces[i] - equations.dD_dq_dot[i]] for i in coordinates],
        p_jumps=[_changes_at_events(equations, equations.momenta[i]) for i in coordinates],
        Q=[[forces[i]] for i in coordinates],
        dQ_dt=[[equations.explicit_time_derivative(force)] for force in forces],
        dQ_dq=[[equations.d_dq[i](force)] for force in acting_forces for i in coordinates],
        power=[[equations.graph.dot(forces, equations.velocities)]],
        dH_dt=[[equations.power_of_forces - equations.power_dissipated, *moving, *losses]],
        H_jumps=[_changes_at_events(equations, equations.hamiltonian)],
        dL_dt=[[equations.dL_dt, *map(equations.explicit_time_derivative, (one.difference for one in constraints))]],
    )
    cyclic, driven = is_zero["dL_dq"] & is_zero["constrained"] & is_zero["in_constraints"], ~is_zero["dQ_dt"]
    depends_on_coordinate = ~is_zero["dQ_dq"].reshape(len(acting_forces), len(coordinates))  # a row for each force
    is_in_a_steady_force = depends_on_coordinate[~driven[[force.number != 0 for force in forces]]].any(axis=0)
    driven = driven[: len(coordinates)]
    # Each momentum and then H. One that holds between events, but may jump at them, is tried at the events themselves.
    quantities = [*equations.momenta[: len(coordinates)], equations.hamiltonian]
    holds = np.append(is_zero["dp_dt"] & is_zero["constrained"], is_zero["dH_dt"])
    effects = np.where(holds, Effect.KEEPS, Effect.CHANGES)
    for index in np.flatnonzero(holds & ~np.append(is_zero["p_jumps"], is_zero["H_jumps"])):
        effects[index] = effect_on(system, quantities[index])
    columns = np.array([*equations.momentum_columns, "hamiltonian"])
    return Symmetry(
        cyclic=cyclic.tolist(),
        momentum_conserved=(effects[:-1] == Effect.KEEPS).tolist(),
        ignorable=(cyclic & (is_zero["Q"] | driven) & ~is_in_a_steady_force).tolist(),
        driven=driven.tolist(),
        time_independent=bool(is_zero["dL_dt"].all()),
        forces_do_no_work=bool(is_zero["power"].all()),
        hamiltonian_conserved=bool(effects[-1] == Effect.KEEPS),
        undecided=frozenset(columns[effects == Effect.UNKNOWN].tolist()),
    )


@lru_cache(maxsize=16)
@np.errstate(invalid="ignore")
def revolves(system: TypedBase) -> list[bool]:
    """Whether each coordinate is an angle whose whole turns change neither the accelerations nor the points.

    A pendulum's angle revolves. The twist of a wire does not.
    """
    equations = system.equations
    if not equations.is_angle.any():
        return equations.is_angle.tolist()
    t, q, rates, auxiliary = moderate_points(system)
    positions = [equations.derived_columns[name].term for name in equations.definition.components]
    positions += [constraint.miss for constraint in equations.constraints]
    positions += [
        *equations.contacts.gaps,
        *equations.contacts.laws,
        *(row.velocity for row in equations.contacts.rows),
    ]
    positions += map(equations.scope.d_dt, (*equations.scope.coordinates, *equations.scope.variables))
    terms = [*equations.scope.accelerations, *positions]
    before = system.evaluate(terms, t, q, rates, auxiliary)
    # An acceleration may be nothing but rounding, so its own size is not enough to judge a change by.
    noise = 1e-10 * np.nan_to_num(
        system.evaluate(rounding_of(equations).acceleration_magnitudes, t, q, rates, auxiliary)
    )
    noise = np.vstack([noise, np.zeros((len(positions), len(t)))])
    tolerance = 1e-7 * np.nan_to_num(abs(before)).max(axis=1, keepdims=True) + noise

    def is_unchanged_by_a_turn(index: int) -> bool:
        turned = q.copy()
        turned[index] += 2 * np.pi
        return not (abs(system.evaluate(terms, t, turned, rates, auxiliary) - before) > tolerance).any()

    return [bool(is_angle) and is_unchanged_by_a_turn(index) for index, is_angle in enumerate(equations.is_angle)]
