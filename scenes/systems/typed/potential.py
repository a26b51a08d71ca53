"""The plot of a typed system's effective potential, which it has if all its coordinates but one are ignorable."""

import math
from collections.abc import Mapping
from functools import lru_cache, partial

import numpy as np

from physics.model import Array, Rows
from physics.model.numerals import shown_unit
from physics.translation import tr, tr_plural
from physics.typed import Typed, interface
from physics.typed.interface import EffectivePotential, describe
from scenes.declare import Plot, Quantity
from scenes.declare.plots import well_plot
from scenes.declare.timing import pilot
from scenes.declare.well import Well, well

WALL = 1e300  # J; it stands for the potential wherever the coordinate cannot be


@lru_cache(maxsize=4)
def _domain(system: Typed) -> tuple[float, float]:
    """The range of the coordinate over which the potential is worked out. It reaches well beyond the motion."""
    potential = EffectivePotential(system)
    name = potential.coordinate
    seen, typical = pilot(system)[name], interface.typical_sizes(system)[name]
    low, high = float(seen.min()), float(seen.max())
    if name not in interface.revolving_coordinates(system):
        margin = 1.5 * (high - low) if high - low > 1e-6 * typical else typical
        low, high = low - margin, high + margin
    elif low < -3 or high > 3 or high - low > 3:  # the angle takes up much of a turn
        low, high = -math.pi, math.pi
    else:
        low, high = min(low - 3, -math.pi), max(high + 3, math.pi)
    if not np.isfinite(potential(0.0)):  # there is a wall at zero, with nothing real beyond it
        is_angle = system.columns[name].unit == "rad" and abs(seen).max() < math.pi
        far = math.pi if is_angle else max(abs(low), abs(high))
        low, high = sorted(math.copysign(end * far, seen[0]) for end in (1e-4, 1 - 1e-4))
    return low, high


def _well(system: Typed, now: Rows) -> Well:
    effective = EffectivePotential(system, now)
    name, (low, high) = effective.coordinate, _domain(system)
    x = math.remainder(now[name], math.tau) if name in interface.revolving_coordinates(system) else now[name]

    def potential(place: Array | float) -> Array:
        return np.nan_to_num(effective(place), nan=WALL, posinf=WALL, neginf=WALL)

    kinetic = max(now["hamiltonian"] - float(potential(x)), 0)
    return well(potential, (min(low, x), max(high, x)), x, kinetic, shown_unit(system.columns[name].unit).factor)


def _remaining_coordinates(system: Typed) -> list[str]:
    """The coordinates that are left when the ignorable ones have been removed."""
    ignorable = interface.ignorable_coordinates(system)
    return [name for name in describe(type(system)).coordinates if name not in ignorable]


def _why_none(coordinate: str, system: Typed) -> str:
    """Why the system has no effective potential in this coordinate, or "" if it has one."""
    remaining = _remaining_coordinates(system)
    if reason := interface.why_no_potential(system):
        # Translators: {reason} is a whole clause, such as "it has constraints or a free body". It could follow a colon.
        return tr("There is no effective potential, since {reason}.", reason=reason)
    if not remaining:
        return tr("There is no effective potential, since every coordinate is cyclic.")
    if len(remaining) > 1:
        return tr_plural(
            "There is no effective potential, since {count} coordinate is not cyclic.",
            "There is no effective potential, since {count} coordinates are not cyclic.",
            len(remaining),
        )
    if remaining != [coordinate]:
        return tr("There is no effective potential, since another coordinate is cyclic.")
    return ""


def potential_plot(kind: type[Typed], columns: Mapping[str, Quantity], level_label: str) -> Plot | None:
    """The plot, if the system's defaults give it an effective potential. `level_label` names the level line."""
    remaining = _remaining_coordinates(kind())
    if len(remaining) != 1 or _why_none(remaining[0], kind()):
        return None
    plot = well_plot(columns[remaining[0]], _well, kind.columns["energy"].unit, level_label)
    return plot._replace(obstacle=partial(_why_none, remaining[0]))
