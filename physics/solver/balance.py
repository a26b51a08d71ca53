"""Checks that the conserved quantities of a motion, its balances, stay constant. This is the last line of defence.

The stepper's own error estimate can be fooled, as by a brief force that falls between its stages. So no step is shown
until its balances have been checked, at its end and in its middle, which is interpolated from stages of its own. A step
that fails is taken again in shorter steps, and if even the shortest fail, the motion stops.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..model import Array, Rows, System
from ..model.capabilities import HasBalanceSizes, HasOwnBalances, conserved
from ..model.state import Samples
from ..translation import tr
from .stepping.pieces import Pieces

# The drift that is allowed, as a share of a balance's scale. A sound run uses about a hundredth of it.
AT_START = 1e-8
IN_TOLERANCES = 1e4  # at the start, for a run whose tolerance is so coarse that this is more
PER_RADIAN = 200  # tolerances, for each radian of the fastest motion
STEP_SHARE = 0.1  # of the allowance that is left, which one step may use; so a fault is caught where it happens
SHORTER = 0.25  # of a step that has failed: the longest of the steps that take its place
FINEST = 1e-10  # rad of the fastest motion: if so short a step fails, the motion stops
PROBES = np.linspace(0, 1, 21)  # fractions of a step at which the rounding noise of a balance is measured


def allowance(t: Any, rate: Any, tolerance: float) -> Any:
    """How far a balance may have drifted by the time t (s), as a share of its scale."""
    return max(AT_START, IN_TOLERANCES * tolerance) + PER_RADIAN * tolerance * rate * t


def fails(before: Array, after: Array, allowed: Array) -> Any:
    """Whether a step that takes each drift from `before` to `after` has used too much of what is allowed.

    A balance that has no value does not fail here, since the column without one has a message of its own.
    """
    return abs(after) - abs(before) > STEP_SHARE * (allowed - abs(before))


def watched(system: System) -> dict[str, float]:
    """The scale of each conserved quantity that the solver checks."""
    return system.watched() if isinstance(system, HasOwnBalances) else conserved(system)


def of_rows(rows: Rows, name: str) -> Any:
    """A conserved quantity from the columns. `energy` stands for the whole balance of energy, losses and work."""
    if name != "energy":
        return rows[name]
    if "hamiltonian" in rows and "work" in rows:
        return rows["hamiltonian"] + rows.get("dissipated", 0) - rows["work"]
    return rows["energy"] + rows.get("dissipated", 0)


def values(system: System, names: Sequence[str], samples: Samples) -> Array:
    """A row of values for each of these watched quantities."""
    if isinstance(system, HasOwnBalances):
        return system.balances(names, samples)
    rows = system.table(samples)
    return np.array([of_rows(rows, name) for name in names])


def sizes(system: System, names: Sequence[str], samples: Samples) -> Array:
    """As `values`, but the size of the parts that each quantity is made of."""
    if isinstance(system, HasBalanceSizes):
        return system.balance_sizes(names, samples)
    rows = system.table(samples)
    parts = sum(abs(rows[part]) for part in ("kinetic", "potential", "dissipated") if part in rows)
    return np.array([abs(rows[name]) + (parts if name == "energy" else 0) for name in names])


def drift(system: System, rows: Rows, name: str) -> Array:
    """How far a conserved quantity has moved from its start, as a fraction of its scale."""
    return (of_rows(rows, name) - of_rows(system.start, name)) / max(conserved(system)[name], 1e-200)


def is_finest(longest: Any, t: Any, rate: Any) -> Any:
    """Whether steps of this length (s) at the time t are too short to be worth trying."""
    return longest < np.maximum(FINEST / rate, 8 * np.spacing(t))


@np.errstate(all="ignore")
def scales_within(system: System, names: Sequence[str], pieces: Pieces) -> Array:
    """The scale of each balance in some pieces of motion. It has a row for each name, and a column for each piece.

    A scale that was declared at the start may be outgrown, as when a comet falls toward the Sun. Nor can a balance
    be held more finely than the rounding of its own formula, which shows as roughness along a piece.
    """
    times = pieces.since + (pieces.until - pieces.since) * PROBES[:, None]
    along = np.array([values(system, names, pieces.at(t)) for t in times])
    # Fourth differences magnify noise sixfold. A jump spoils only four of them, so it is not mistaken for noise.
    noise = np.median(abs(np.diff(along, 4, axis=0)), axis=0) / 6
    at_ends = np.fmax(*(sizes(system, names, pieces.at(t)) for t in (pieces.since, pieces.until)))
    return np.nan_to_num(np.fmax(at_ends, 300 * noise / AT_START), posinf=0)


def why_lost(name: str) -> str:
    """The cause to give for a motion that stops because this balance drifts."""
    fix = tr("look for a force that is very brief or has no value there, or for a jump in the potential")
    if name == "energy":
        return tr("the energy balance is lost there, however short the steps; {fix}", fix=fix)
    return tr("the conserved quantity {name} is lost there, however short the steps; {fix}", name=name, fix=fix)
