"""Proposes which column of a recording measures which quantity of a system, and which constants to fit.

A proposal only saves typing. It goes by the columns' units and names, and by how their values hang together.
"""

import re
from typing import NamedTuple

import numpy as np

from ..model import System
from ..model.recording import MeasuredColumn, Recording
from ..solver.scales import PREVIEW_PHASE, PREVIEW_TOLERANCE
from ..solver.trajectory import Trajectory
from ..symbolic.text.spelling import canonical, rate_of, split_rate
from ..typed import Typed
from ..typed.interface import describe
from .choices import may_be_freed
from .observables import observable
from .settings import Match
from .shots import held_at_end
from .signals import signal_of

ROUNDING = 1e-11  # of a column's size; a smaller change is no motion
SLIGHT = 0.1  # of another column's spread; a column that moves less holds only a wobble
COPY = 0.999  # Columns that are correlated more closely are one measurement in two units.
MOST_FREE, MOST_QUANTITIES = 4, 150
# The unit that a column without one probably has, by the words in its name. The first that fits is taken.
_UNITS_BY_WORDS = {
    "rad/s": r"omega|gyro\w*|w[xyz\d]?|angular (velocity|speed)|winkelgeschwindigkeit",
    "m/s²": r"acc\w*|a[xyz]?|beschleunigung|aceleraci\w+",
    "m/s": r"vel\w*|speed|v[xyz]?|geschwindigkeit",
    "rad": r"angle|theta|phi|psi|winkel|[aá]ngulo",
    "m": r"[xyzhrs]|pos\w*|height|distance|displacement|h[öo]he|weg",
}
_PREFERRED_UNITS = "rad", "m", "rad/s", "m/s", "m/s²", "rad/s²"  # A derivative is noisier than what it comes from.
_TOTALS = re.compile(r"\b(absolute|magnitude|total|betrag)\b")
_PIXELS = re.compile(r"\b(pixel\w*|px)\b")


class _Candidate(NamedTuple):
    """A column that could be matched."""

    column: MeasuredColumn
    unit: str  # SI, or "" if nothing is known
    spread: float


def _candidates(recording: Recording) -> list[_Candidate]:
    """The columns that hold a motion and not only noise, without those that add up several axes."""
    found = []
    for column in recording.columns:
        name = " ".join(re.findall(r"[^\W_]+", canonical(column.name[:200]).lower()))
        if np.isfinite(column.values).sum() < 5 or _TOTALS.search(name):
            continue
        guessed = (unit for unit, words in _UNITS_BY_WORDS.items() if re.search(rf"\b({words})\d?\b", name))
        unit = column.unit or ("" if _PIXELS.search(name) else next(guessed, ""))
        signal = signal_of(recording.t, column.values, is_angle=False, wraps=False)
        is_a_motion = len(np.unique(signal.values[:: max(len(signal.values) // 2000, 1)])) > 4
        if is_a_motion and signal.spread > max(1.5 * signal.noise, ROUNDING * abs(signal.values).max()):
            found.append(_Candidate(column, unit, signal.spread))
    # Beside the others in its unit, a column may hold no more than rounding.
    return [
        one for one in found if all(one.spread > ROUNDING * other.spread for other in found if other.unit == one.unit)
    ]


def _measurable(system: System) -> list[str]:
    """The quantities that an instrument might measure: the coordinates, the points, and their rates."""
    names = [name for name in system.columns if name != "t"]
    if isinstance(system, Typed):
        described = describe(type(system))
        places = [*described.coordinates, *described.point_columns]
        names = [*places, *described.rates, *(rate_of(name, order) for order in (1, 2) for name in places)]
    return names


def still_quantities(system: System) -> set[str]:
    """The measurable quantities that do not change while others do, such as the height of a cart."""
    names = _measurable(system)
    try:
        trajectory = Trajectory(system, PREVIEW_TOLERANCE)
        rows = held_at_end(trajectory, np.linspace(0, PREVIEW_PHASE / 4 / trajectory.rate, 30))
        still = {name for name in names if name in rows and not np.ptp(rows[name])}
    except ValueError:
        still = set()
    found = {name for name in names if split_rate(name)[0] in still}
    return set() if found == set(names) else found


def _moving_quantities(system: System) -> dict[str, str]:
    """The unit of each measurable quantity that is not still."""
    still = still_quantities(system)
    moving = [name for name in _measurable(system) if name not in still]
    return {name: observable(type(system), name).unit for name in moving[:MOST_QUANTITIES]}


def _by_name(candidates: list[_Candidate], quantities: dict[str, str], system: System) -> list[Match]:
    """The columns that have the very names of the system's, as in a file that Precess has written."""
    matches = []
    for one in candidates:
        name = system.spelling(one.column.name, quantities)
        if name and one.column.unit in ("", quantities[name]):
            matches.append(Match(one.column.name, name))
    return matches


def _is_copy(one: MeasuredColumn, other: MeasuredColumn) -> bool:
    are_known = np.isfinite(one.values) & np.isfinite(other.values)
    a, b = (
        values - values.mean() if values.size else values for values in (one.values[are_known], other.values[are_known])
    )
    return bool(abs(a @ b) > COPY * np.linalg.norm(a) * np.linalg.norm(b))


def _without_wobbles(matches: list[Match], candidates: list[_Candidate], system: System) -> list[Match]:
    """Where the matched columns of a unit hardly move beside another, put that one in the place of the first.

    A video's x has the name of many a coordinate, though the motion may be along its y.
    """
    by_name = {one.column.name: one for one in candidates}
    matched = [by_name[match.column] for match in matches]
    for rival in sorted(candidates, key=lambda one: -one.spread):
        alike = [k for k, one in enumerate(matched) if (one.unit, one.column.unit) == (rival.unit, rival.column.unit)]
        if not (rival.unit and alike) or system.spelling(rival.column.name, system.columns):
            continue
        if all(
            matched[k].spread < SLIGHT * rival.spread and not _is_copy(matched[k].column, rival.column) for k in alike
        ):
            matched[alike[0]] = rival
    return [Match(one.column.name, match.expression) for one, match in zip(matched, matches, strict=True)]


def has_named_column(system: System, recording: Recording) -> bool:
    """Whether a column that holds a motion has the very name of one of the system's quantities."""
    return bool(_by_name(_candidates(recording), _moving_quantities(system), system))


def _freedom(system: System) -> int:
    """How many columns are worth matching: about as many as there are coordinates."""
    count = len(describe(type(system)).coordinates) if isinstance(system, Typed) else len(system.starts()) // 2
    return min(max(count, 1), 3)


def proposed_matches(system: System, recording: Recording) -> tuple[Match, ...]:
    """The likeliest matches, or none if no column holds a motion."""
    candidates, quantities, count = _candidates(recording), _moving_quantities(system), _freedom(system)
    order = list(quantities)
    if named := sorted(_by_name(candidates, quantities, system), key=lambda match: order.index(match.expression)):
        is_map = {"x", "y"} <= {one.column.name for one in candidates} and "z" in quantities and "y" not in quantities
        upward = [Match("y", "z")] if is_map and "z" not in recording else []  # In a video, y is up.
        return tuple(_without_wobbles([*named, *upward][:count], candidates, system))
    for unit in _PREFERRED_UNITS:
        columns, names = [one for one in candidates if one.unit == unit], [n for n in order if quantities[n] == unit]
        if columns and names:
            # Of a sensor's axes, the one that moves most is the likeliest to be along the motion.
            largest = sorted(columns, key=lambda one: -one.spread)[: min(count, len(names))]
            chosen = [one for one in columns if one.spread >= max(largest[-1].spread, SLIGHT * largest[0].spread)]
            return tuple(Match(one.column.name, name) for one, name in zip(chosen, names, strict=False))
    unknown = [one for one in candidates if not one.unit][:count]
    return tuple(Match(one.column.name, name) for one, name in zip(unknown, order, strict=False))


def proposed_free(system: System) -> tuple[str, ...]:
    """The constants that a lab is likely to be after. Gravity is known, and of the masses only ratios matter."""
    names = [name for name in may_be_freed(system) if not _is_known(system, name)]
    masses = [name for name in names if system.parameter(name).unit == "kg"]
    return tuple(name for name in names if name not in masses[:1])[:MOST_FREE]


def _is_known(system: System, name: str) -> bool:
    parameter = system.parameter(name)
    return bool(parameter.auto) or not parameter.has_slider or (parameter.unit == "m/s²" and name in ("g", "gravity"))
