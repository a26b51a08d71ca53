"""The force with which the constraints hold each mass: m a, less the forces that are applied to it.

Equations in generalised coordinates say how the applied forces work along the motion, but not how they press across
it. So a potential's force is known whole only if it is written in the points' parts, is the weight, or can have no
part across the motion. Otherwise the constraint force is not known either. A generalised force, and drag that is
written in the coordinates, act along the motion: each is the least force that does the same work.
"""

from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from ...model import Array, Rows
from ...symbolic.algebra.calculus import partial_derivative, substituted
from ...symbolic.algebra.terms import Term
from . import weights
from .base import TypedBase
from .equations import Equations
from .generic_constants import always_vanish, sampled
from .symmetry import POINTS


class _Written:
    """The forces that V and D give when the points' parts are free to vary, with any coordinate that is a part."""

    def __init__(self, equations: Equations, names: list[str], parts: list[Term]) -> None:
        scope, definition, graph = equations.scope, equations.definition, equations.graph
        free = {name: graph.variable(name) for name in definition.parts}
        rates = {term: graph.variable(f"{name}_dot") for name, term in free.items()}
        self._formulas = {term: scope.values[name].term for name, term in free.items()}
        self._formulas |= {rates[term]: scope.rate_of(part) for term, part in self._formulas.items()}
        for name, part in reversed(list(zip(names, parts, strict=True))):
            if part in scope.coordinates:
                free[part.name] = free[name]
        loose = scope.with_free(free, rates)
        typed = {key: loose.read(entry).term for key, entry in definition.energies.items() if key != "kinetic"}
        self.potential = -typed["lagrangian"] if "lagrangian" in typed else typed.get("potential", graph.zero)
        if equations.is_velocity_dependent:
            at_rest = dict.fromkeys([*scope.rates, *rates.values()], graph.zero)
            (self.potential,) = substituted([self.potential], at_rest)
        self._places = [free[name] for name in names]
        dissipation = typed.get("dissipation", graph.zero)
        self.drags = [self.in_coordinates(partial_derivative(rates[place])(dissipation)) for place in self._places]

    def in_coordinates(self, term: Term) -> Term:
        return substituted([term], self._formulas)[0]

    def forces(self, potential: Term) -> list[Term]:
        """Those of a part of V."""
        return substituted([-partial_derivative(place)(potential) for place in self._places], self._formulas)


class _Forces:
    """The forces on the masses of one kind of system. Its lists of terms have three for each mass."""

    def __init__(self, kind: type[TypedBase]) -> None:
        self._system, equations = kind(), kind.equations
        particles, rate_of = equations.particles.values(), equations.scope.rate_of
        parts = [part for particle in particles for part in particle.at]
        masses = [particle.mass for particle in particles for _ in "xyz"]
        written = _Written(equations, [name.removeprefix("constraint_") for name in names(equations)], parts)
        found = weights.find(self._system, written.potential, written.in_coordinates)
        weighing, gravity = found or (equations.graph.zero, equations.graph.zero)
        downward = [particle.mass * gravity * float(axis == "z") for particle in particles for axis in "xyz"]
        others = zip(written.forces(written.potential), written.forces(weighing), downward, strict=True)
        self._has_weights = found is not None
        self._conservative = [whole - as_weight - weight for whole, as_weight, weight in others]
        self._directions = [list(map(by_coordinate, parts)) for by_coordinate in equations.by_coordinate]

        applied = [force - drag for force, drag in zip(self._conservative, written.drags, strict=True)]
        inertial = [rate_of(mass * rate_of(part)) for mass, part in zip(masses, parts, strict=True)]
        generalised = zip(equations.by_coordinate, equations.forces, equations.drags, strict=True)
        self.terms = [
            *(a - b for a, b in zip(inertial, applied, strict=True)),
            *applied,
            *(part for direction in self._directions for part in direction),
            *(force - drag - by_coordinate(equations.potential) for by_coordinate, force, drag in generalised),
        ]

    def _doubtful_coordinates(self) -> Array:
        """Whether each coordinate feels a part of L whose force may press across the motion."""
        equations, found = self._system.equations, []
        beyond_points = equations.lagrangian - equations.of_particles
        for by_q, by_rate, direction in zip(equations.by_coordinate, equations.by_rate, self._directions, strict=True):
            pull, magnetic = equations.at_rest([by_q(beyond_points), by_rate(beyond_points)])
            unexplained = pull - equations.graph.dot(direction, self._conservative)
            no_field, is_explained, *flat = always_vanish(
                self._system, [magnetic, unexplained, *direction[2::3], *map(by_q, direction)]
            )
            is_level, is_straight = all(flat[: len(direction) // 3]), all(flat[len(direction) // 3 :])
            # A potential in the distance along a straight track pulls along that track, unless it may be a weight.
            pulls_along = is_straight and (is_level or self._has_weights)
            found.append(not (no_field and (is_explained or pulls_along)))
        return np.array(found)

    @cached_property
    def unknown(self) -> Any:
        """For each component, whether a force that may press across the motion acts on its mass."""
        count, doubtful = len(self._directions), self._doubtful_coordinates()
        flat = sampled(self._system, [part for row in self._directions for part in row], varied=())
        directions = np.nan_to_num(flat.T[: POINTS // 2], posinf=0, neginf=0).reshape(POINTS // 2, count, -1)
        unit = directions / (np.linalg.norm(directions, axis=-1, keepdims=True) + 1e-300)
        freedom = (np.linalg.pinv(unit, 1e-10) @ unit).diagonal(axis1=1, axis2=2)  # 1 for a part that is not held
        is_held = np.median(freedom, axis=0) < 1 - 1e-9
        is_pushed = (abs(unit[:, doubtful]) > 1e-12).any(axis=(0, 1))
        return (is_held & is_pushed).reshape(-1, 3).any(axis=1).repeat(3)


_forces = lru_cache(maxsize=4)(_Forces)


def names(equations: Equations) -> list[str]:
    return [f"constraint_{name}_{axis}" for name in equations.particles for axis in "xyz"]


def why_unknown(system: TypedBase, column: str) -> str:
    """Why a column is empty, if it is a constraint force that cannot be known."""
    every = names(system.equations)
    if column not in every or not _forces(type(system)).unknown[every.index(column)]:
        return ""
    point = column.removeprefix("constraint_")[:-2]
    return (
        f"the constraint force on {point} is not known, since the energies do not say how hard the applied forces "
        f"press across its motion; write the potential in {point}_x, {point}_y and {point}_z"
    )


def constraint_forces(system: TypedBase, rows: Rows) -> Array:
    """One row for each of `names`, which is NaN if it cannot be known."""
    count, size, known = len(system.equations.names), 3 * len(system.equations.particles), _forces(type(system))
    values = np.moveaxis(system.on(known.terms, rows), 0, -1)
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
    return np.moveaxis(
        np.where(np.isfinite(values).all(axis=-1, keepdims=True) & ~known.unknown, forces, np.nan), -1, 0
    )
