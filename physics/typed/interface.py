"""What a scene may ask of a typed system. Scenes use this module, and never the equations behind it.

There are two kinds of question. Those about the file, whose answers hold for any values of the parameters, go to the
`Description` that `describe(kind)` gives. Those about one system, with its values, are the functions here.

Besides these, a scene may use all that any `System` offers, and a typed system's `title`, `source` and `defaults`.
"""

import math
import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ..analysis.theory import Missing
from ..model import Array, Rows
from ..solver.event_log import Happening, find
from ..solver.scales import PREVIEW_TOLERANCE
from ..solver.trajectory import Trajectory
from ..symbolic.text.dimensions import ANGLE, LENGTH, Dimension
from ..symbolic.text.spelling import canonical
from ..translation import tr
from . import derivation
from .description import (
    BodyDescription,
    ContactDescription,
    Description,
    Expression,
    PointDescription,
    PredictionFormula,
    Ranges,
    describe,
)
from .dynamics import point_positions, symmetry
from .dynamics.constraints.geometry import dependent_constraints
from .dynamics.constraints.starts import StartFinder
from .dynamics.forces.constraint_arrows import constraint_arrows
from .dynamics.forces.contact_states import ContactState, contact_state, friction_and_limits, undetermined_contacts
from .dynamics.forces.free_bodies import Force, ForceKind, FreeBody, free_bodies, resolved_along
from .dynamics.forces.impulses import Impulse, impulses
from .dynamics.forces.surfaces import ContactPoint, Curvature, contact_points, curvature, profile
from .dynamics.system import Typed

__all__ = [
    "ANGLE",
    "LENGTH",
    "NUMERICAL_STEPS",
    "BodyDescription",
    "ContactDescription",
    "ContactPoint",
    "ContactState",
    "Curvature",
    "Description",
    "Dimension",
    "EffectivePotential",
    "Expression",
    "Force",
    "ForceKind",
    "FreeBody",
    "Impulse",
    "Line",
    "PointDescription",
    "PredictionFormula",
    "Ranges",
    "constraint_arrows",
    "constraint_force",
    "contact_points",
    "contact_state",
    "coordinates_towards",
    "curvature",
    "cyclic_coordinates",
    "derivation_request",
    "describe",
    "driven_coordinates",
    "evaluate",
    "evaluate_against",
    "free_bodies",
    "friction_and_limits",
    "ignorable_coordinates",
    "impulses",
    "masses",
    "measured_against",
    "mode_energies",
    "moments_of_events",
    "named_happening",
    "numerical_lines",
    "packed_lines",
    "position",
    "profile",
    "reachable_moments",
    "redundant_forces",
    "resolved_along",
    "revolving_coordinates",
    "turning_rate",
    "typical_sizes",
    "undetermined_contacts",
    "unpacked_lines",
    "velocity",
    "why_no_mode_energies",
    "why_no_potential",
]

Line = derivation.Line  # one line of a derivation: pieces of TeX, between which it may be broken; or a sentence
derivation_request, numerical_lines = derivation.request, derivation.numerical_lines
packed_lines, unpacked_lines = derivation.packed, derivation.unpacked
NUMERICAL_STEPS = derivation.NUMERICAL_STEPS  # the steps that `numerical_lines` writes, for the present values


# Values along a motion. For one moment each is a float; for a stretch of time, or for many copies, it is an array.


def evaluate(
    system: Typed,
    expressions: Sequence[Expression],
    rows: Rows,
    ranges: Ranges | None = None,
    fractions: Iterable[Array] = (),
) -> Array:
    """One row of SI values for each expression, with NaN where it has no value.

    For expressions that were read with `ranges`, `fractions` says how far along each range to take them.
    """
    along = dict(zip(ranges.fractions, fractions, strict=True)) if ranges else {}
    return system.evaluate_rows([expression.term for expression in expressions], rows, along)


def evaluate_against(system: Typed, expression: Expression, parameter: str, values: Array) -> Array:
    """The expression at t = 0 for each of these values of one parameter, with the others as they are."""
    copies, zeros = system.with_arrays({parameter: values}), 0 * values
    finder = StartFinder(copies, copies.values, [parameter], len(values))
    has_start = finder.solve()
    return np.where(has_start, copies.evaluate([expression.term], zeros, *copies.point_of(finder.phase))[0], np.nan)


def measured_against(system: Typed, prediction: str, parameter: str, values: Array) -> Array:
    """A prediction's measurement at its event, from one run for each of these values of a parameter; or else NaN."""
    from .theory.measured_curves import measured_curve

    return measured_curve(system, prediction, parameter, values.tolist())


def position(rows: Rows, point: str) -> Array:
    """A point's x, y and z (m)."""
    return np.array([rows[f"{point}_{axis}"] for axis in "xyz"])


def velocity(rows: Rows, point: str) -> Array:
    """A point's velocity (m/s). The rows must include the system's `extras`."""
    return np.array([rows[f"{point}_{axis}_dot"] for axis in "xyz"])


def constraint_force(rows: Rows, particle: str) -> Array:
    """The force of the constraints on a particle (N), or NaN if it is not known. The rows must include the `extras`."""
    return np.array([rows[f"constraint_{particle}_{axis}"] for axis in "xyz"])


# The coordinates of one system


def _coordinates_where(system: Typed, flags: Sequence[bool]) -> list[str]:
    return [name for name, flag in zip(system.equations.coordinate_names, flags, strict=True) if flag]


def revolving_coordinates(system: Typed) -> list[str]:
    """The angles whose whole turns change neither the motion nor the points."""
    return _coordinates_where(system, symmetry.revolves(system))


def cyclic_coordinates(system: Typed) -> list[str]:
    """The coordinates on which L does not depend."""
    return _coordinates_where(system, symmetry.symmetry(system).cyclic)


def ignorable_coordinates(system: Typed) -> list[str]:
    """The cyclic coordinates on which no force depends either, so that Routh's method can remove them."""
    return _coordinates_where(system, symmetry.symmetry(system).ignorable)


def why_no_potential(system: Typed) -> str:
    """Why the coordinates that are not ignorable do not simply move in a fixed potential, or "" if they do."""
    from .theory.equilibria import why_no_rest

    if system.equations.constraints or system.equations.definition.spins:
        return tr("it has constraints or a free body")
    reason = why_no_rest(system)
    return reason.reason if reason else ""


def redundant_forces(system: Typed) -> list[str]:
    """The columns of the multipliers that are not unique, because their constraints are redundant."""
    if not (system.equations.constraints and system.geometry.is_redundant):
        return []
    return [f"{name}_force" for name in dependent_constraints(system, 0.0, system.start_point, system.geometry.rank)]


def driven_coordinates(system: Typed) -> list[str]:
    """The coordinates whose generalised force changes with time."""
    return _coordinates_where(system, symmetry.symmetry(system).driven)


def typical_sizes(system: Typed) -> dict[str, float]:
    """For each coordinate, a distance over which it matters, in its SI unit."""
    return dict(zip(system.equations.coordinate_names, system.typical_sizes.tolist(), strict=True))


class EffectivePotential:
    """The effective potential of a system in which all the coordinates but one are ignorable.

    The momenta of the ignorable coordinates are held at their values in the moment `now`, or else at the start.
    """

    def __init__(self, system: Typed, now: Rows | None = None) -> None:
        from .theory.routhian import ReducedSystem  # the theory is large, and a built-in system need not wait for it

        names = system.equations.coordinate_names
        self._reduced = (
            ReducedSystem(system) if now is None else ReducedSystem(system, np.array([now[f"p_{n}"] for n in names]))
        )
        (index,) = self._reduced.kept
        self.coordinate: str = names[index]

    def __call__(self, coordinate: Array | float) -> Array:
        """Its values (J), which are not finite where the coordinate cannot be."""
        return self._reduced.energy_and_magnitude(np.asarray(coordinate)[None])[0]


# Normal modes and events


def _modes(system: Typed) -> Any:
    """The normal modes, or a `Missing`."""
    from .theory.equilibria import equilibrium

    found = equilibrium(system)
    if isinstance(found, Missing):
        return found
    return Missing(tr("it rolls on steadily")) if found.around.is_drifting else found.modes


def why_no_mode_energies(system: Typed) -> str:
    """Why the motion cannot be split into normal modes, or "" if it can."""
    return modes.reason if isinstance(modes := _modes(system), Missing) else ""


def mode_energies(system: Typed, rows: Rows) -> Array:
    """A row of values (J) for each normal mode, in the order of their frequencies. They are exact for small swings."""
    energies: Array = abs(_modes(system).amplitudes(rows)) ** 2 / 2
    return energies


def named_happening(system: Typed, text: str) -> Happening | None:
    """The happening that a text such as "lands" or "third bounce" names; or None if the text names no event."""
    from .theory.event_measures import read_occasion

    events = system.equations.definition.event_names
    if not any(canonical(word) in events for word in re.findall(r"[^\W\d]\w*", re.sub(r"[][]", "", text))):
        return None
    occasion = read_occasion(re.sub(r"^(at\s+)?(the\s+)?", "", text), events)
    if not (found := find(Trajectory(system), occasion.event, occasion.number, math.inf)):
        raise ValueError(tr("{text!r} does not happen in this motion; choose another event, or a time", text=text))
    return found


def moments_of_events(system: Typed, until: float) -> list[Rows]:
    """The moment just before each event first happens, by the time `until` (s). Periodic events are left out."""
    events = [event.name for event in system.equations.events.every if event.period is None]
    if not events:
        return []
    trajectory = Trajectory(system, PREVIEW_TOLERANCE)
    return [found.before for name in events if (found := find(trajectory, name, 1, until * (1 + 1e-6)))]


# The points of one system


def masses(system: Typed) -> dict[str, float]:
    """The mass of each particle and each body at the start (kg)."""
    particles = system.equations.masses.every
    values = system.evaluate_at_start([particle.mass for particle in particles.values()])
    return dict(zip(particles, values.tolist(), strict=True))


def reachable_moments(system: Typed, rows: Rows) -> Rows:
    """Other moments that the energy of these rows allows. A chaotic motion goes far beyond what a short run shows."""
    return point_positions.reachable_moments(system, rows)


def turning_rate(system: Typed, rows: Rows) -> float:
    """How quickly the velocity of any point turns in these rows (rad/s)."""
    return point_positions.turning_rate(system, rows)


def coordinates_towards(
    system: Typed, point: str, now: Rows, eye: Array, ray: Array, offset: Sequence[float] = ()
) -> dict[str, float]:
    """The starting coordinates, near those of `now`, that bring a point closest to a line of sight.

    The line runs from `eye` along the unit vector `ray`. For a body, `offset` goes from its centre to the point that is
    meant, along its own axes (m).
    """
    names = system.equations.coordinate_names
    description = describe(type(system))
    place = [component.term for component in description.points[point].position]
    for k, distance in enumerate(offset):
        axis = description.bodies[point].axes[3 * k : 3 * k + 3]
        place = [x + component.term * distance for x, component in zip(place, axis, strict=True)]
    found = point_positions.coordinates_towards(system, place, np.array([now[name] for name in names]), eye, ray)
    return dict(zip(names, found.tolist(), strict=True))
