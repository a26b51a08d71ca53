"""The force with which the constraints hold each mass: m a, less the forces that are applied to it.

Equations in generalised coordinates say how the applied forces work along the motion, but not how they press across
it. So a force is known whole only if it is written in the points' parts, or is the weight. Any other is taken to be the
least that does the same work.
"""

from functools import cached_property, lru_cache

import numpy as np

from ..model import Array, Rows
from .algebra.calculus import by, substituted
from .algebra.terms import Term
from .base import Valued
from .equations import Equations
from .symmetry import vanish
from .text.dimensions import LENGTH, TIME


class _Forces:
    """Terms, with three in each list for each mass."""

    def __init__(self, equations: Equations) -> None:
        self._equations, rate_of = equations, equations.scope.rate_of
        self._names = [f"{name}_{axis}" for name in equations.particles for axis in "xyz"]
        self._masses = [particle.mass for particle in equations.particles.values() for _ in "xyz"]
        self._parts = [part for particle in equations.particles.values() for part in particle.at]
        self.inertial = [rate_of(mass * rate_of(part)) for mass, part in zip(self._masses, self._parts, strict=True)]
        self.directions = [by_coordinate(part) for by_coordinate in equations.by_coordinate for part in self._parts]
        generalised = zip(equations.by_coordinate, equations.forces, equations.drags, strict=True)
        self.generalised = [
            force - drag - by_coordinate(equations.potential) for by_coordinate, force, drag in generalised
        ]
        self.gravity = next((term for term in equations.scope.constants if self._is_gravity(term.name)), None)

    def _is_gravity(self, name: str) -> bool:
        dimension = self._equations.scope.values[name].dimension
        return name in ("g", "gravity") and dimension in (None, LENGTH / TIME**2)

    @cached_property
    def written(self) -> list[Term]:
        """From V and D, with every point's parts free to vary. A coordinate that is a part varies with it."""
        equations, variable = self._equations, self._equations.graph.variable
        scope, definition = equations.scope, equations.definition
        free = {name: variable(name) for name in definition.parts}
        rates = {term: variable(f"{name}_dot") for name, term in free.items()}
        back = {term: scope.values[name].term for name, term in free.items()}
        back |= {rates[term]: scope.rate_of(part) for term, part in back.items()}
        for name, part in reversed(list(zip(self._names, self._parts, strict=True))):
            if part in scope.coordinates:
                free[part.name] = free[name]
        loose = scope.with_free(free, rates)
        typed = {key: loose.read(entry).term for key, entry in definition.energies.items() if key != "kinetic"}
        zero = equations.graph.zero
        potential = -typed["lagrangian"] if "lagrangian" in typed else typed.get("potential", zero)
        if "lagrangian" in typed:
            (potential,) = substituted([potential], dict.fromkeys([*scope.rates, *rates.values()], zero))
        dissipation = typed.get("dissipation", zero)
        return substituted(
            [-by(free[name])(potential) - by(rates[free[name]])(dissipation) for name in self._names], back
        )

    @cached_property
    def not_weight(self) -> list[Term]:
        """These vanish if g acts just as every mass's weight would."""
        equations, particles = self._equations, self._equations.particles.values()
        assert self.gravity
        excess = by(self.gravity)(equations.potential) - equations.graph.total(p.mass * p.at[2] for p in particles)
        return [by_coordinate(excess) for by_coordinate in equations.by_coordinate]

    @cached_property
    def with_weight(self) -> list[Term]:
        assert self.gravity
        by_gravity, upward = by(self.gravity), [name.endswith("z") for name in self._names]
        parts = zip(self.written, self._masses, upward, strict=True)
        return [force - self.gravity * (by_gravity(force) + mass * float(up)) for force, mass, up in parts]


_forces = lru_cache(maxsize=4)(_Forces)


@lru_cache(maxsize=8)
def _terms(system: Valued, forces: _Forces) -> list[Term]:
    applied = forces.with_weight if forces.gravity and all(vanish(system, forces.not_weight)) else forces.written
    return [
        *(a - b for a, b in zip(forces.inertial, applied, strict=True)),
        *applied,
        *forces.directions,
        *forces.generalised,
    ]


def names(equations: Equations) -> list[str]:
    return [f"constraint_{name}_{axis}" for name in equations.particles for axis in "xyz"]


def constraint_forces(system: Valued, rows: Rows) -> Array:
    """One row for each of `names`."""
    count, size = len(system.equations.names), 3 * len(system.equations.particles)
    values = np.moveaxis(system.on(_terms(system.stands_for or system, _forces(system.equations)), rows), 0, -1)
    unexplained, applied, flat, generalised = np.split(np.nan_to_num(values), np.cumsum([size, size, count * size]), -1)
    directions = flat.reshape(*flat.shape[:-1], count, size)
    if system.equations.is_velocity_dependent:  # such a force has no potential to be known by
        rest = directions @ unexplained[..., None]
    else:
        rest = generalised[..., None] - directions @ applied[..., None]
    lengths = np.linalg.norm(directions, axis=-1, keepdims=True) + 1e-300
    least = np.linalg.pinv(directions / lengths, 1e-10) @ (rest * (lengths > 1e-300) / lengths)
    forces = unexplained - least[..., 0]
    rounding = 1e-11 * np.maximum(abs(unexplained), abs(applied)).max(axis=-1, keepdims=True)
    forces = np.where(abs(forces) < rounding, 0, forces)
    return np.moveaxis(np.where(np.isfinite(values).all(axis=-1, keepdims=True), forces, np.nan), -1, 0)
