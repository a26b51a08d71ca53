"""Finds a typed system's symmetries, and the quantities that they conserve.

dpᵢ/dt = ∂L/∂qᵢ + Qᵢ − ∂D/∂q̇ᵢ,    dH/dt = −∂L/∂t + Σ Qᵢ q̇ᵢ − Σ q̇ᵢ ∂D/∂q̇ᵢ
"""

from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from ...symbolic.algebra.calculus import partial_derivative
from ...symbolic.algebra.terms import Term
from .base import TypedBase
from .random_points import moderate_points, vanish


class Symmetry(NamedTuple):
    """What a system does not depend on. Each list has an entry for each coordinate."""

    cyclic: list[bool]  # L does not depend on it
    momentum_conserved: list[bool]
    # It is cyclic, and feels no force Q but perhaps a drive, and no steady Q depends on it. Routh's method removes it.
    ignorable: list[bool]
    driven: list[bool]  # its force Q changes with time
    time_independent: bool  # L does not depend on t
    forces_do_no_work: bool  # Σ Q q̇ is zero
    hamiltonian_conserved: bool


def _vanish_in_groups(system: TypedBase, **groups: list[Term]) -> dict[str, list[bool]]:
    """Whether each term of each group is zero everywhere. They are tried together, so that code is made only once."""
    answers = iter(vanish(system, [term for terms in groups.values() for term in terms]))
    return {name: list(islice(answers, len(terms))) for name, terms in groups.items()}


@lru_cache(maxsize=16)
def symmetry(system: TypedBase) -> Symmetry:
    equations, forces = system.equations, system.equations.generalised_forces
    is_zero = _vanish_in_groups(
        system,
        dL_dq=equations.dL_dq,
        dp_dt=[equations.dL_dq[i] + force - equations.dD_dq_dot[i] for i, force in enumerate(forces)],
        power_of_forces=[equations.graph.dot(forces, equations.scope.rates)],
        dQ_dq=[d_dq(force) for force in forces for d_dq in equations.d_dq],
        dH_dt=[equations.power_supplied - equations.power_dissipated],
        dQ_dt=list(map(partial_derivative(equations.scope.t), forces)),
        Q=forces,
        dL_dt=[equations.dL_dt],
    )
    cyclic, unforced, driven = np.array(is_zero["dL_dq"]), np.array(is_zero["Q"]), ~np.array(is_zero["dQ_dt"])
    force_depends_on_coordinate = ~np.reshape(is_zero["dQ_dq"], (len(forces), -1))  # a row for each force
    is_in_a_steady_force = force_depends_on_coordinate[~driven].any(axis=0)
    return Symmetry(
        cyclic=cyclic.tolist(),
        momentum_conserved=is_zero["dp_dt"],
        ignorable=(cyclic & (unforced | driven) & ~is_in_a_steady_force).tolist(),
        driven=driven.tolist(),
        time_independent=all(is_zero["dL_dt"]),
        forces_do_no_work=all(is_zero["power_of_forces"]),
        hamiltonian_conserved=all(is_zero["dH_dt"]),
    )


@lru_cache(maxsize=16)
@np.errstate(invalid="ignore")
def revolves(system: TypedBase) -> list[bool]:
    """Whether each coordinate is an angle whose whole turns change neither the accelerations nor the points.

    A pendulum's angle revolves. The twist of a wire does not.
    """
    equations = system.equations
    t, q, rates = moderate_points(system)
    positions = [equations.derived_columns[name].term for name in equations.definition.components]
    terms = [*equations.accelerations, *positions]
    before = system.evaluate(terms, t, q, rates)
    # An acceleration may be nothing but rounding, so its own size is not enough to judge a change by.
    noise = 1e-10 * np.nan_to_num(system.evaluate(equations.acceleration_magnitudes, t, q, rates))
    noise = np.vstack([noise, np.zeros((len(positions), len(t)))])
    tolerance = 1e-7 * np.nan_to_num(abs(before)).max(axis=1, keepdims=True) + noise

    def is_unchanged_by_a_turn(index: int) -> bool:
        turned = q.copy()
        turned[index] += 2 * np.pi
        return not (abs(system.evaluate(terms, t, turned, rates) - before) > tolerance).any()

    return [bool(is_angle) and is_unchanged_by_a_turn(index) for index, is_angle in enumerate(equations.is_angle)]
