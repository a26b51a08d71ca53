"""Measures the top's predicted quantities, from the turning points of its tilt."""

import math
from typing import NamedTuple

import numpy as np

from ..analysis.comparison import WAITING
from ..analysis.history_window import HistoryWindow
from ..analysis.theory import Missing, Value
from ..model import Array, Event, Rows
from ..translation import tr
from .exact import JUMP
from .theory import CUSPS, LOOPS, RISES, THROUGH_VERTICAL, WAVES, without_nodding

ASLEEP = 1e-5  # a top has risen to sleep if its tilt and speed both fall to this fraction of their greatest
TURNING = Event(lambda rows: rows["theta_dot"] * np.sin(rows["theta"]))  # θ̇ alone jumps on the vertical


class Nutation(NamedTuple):
    """The measurements of one nutation."""

    mean_precession: Value = WAITING
    nutation_period: Value = WAITING
    theta_min: Value = WAITING
    theta_max: Value = WAITING
    path: Value = WAITING


def measure(history: HistoryWindow) -> dict[str, Value]:
    if rows := history.rows_if_still("theta"):
        nutation = _without_nutation(history, rows)
    else:
        turns = history.turning_times(TURNING, "theta", 4)
        nutation = _from_turns(history, turns) if turns.size else Nutation()
    return {
        **nutation._asdict(),
        "steady_precession": nutation.mean_precession if rows else Missing(tr("this run is not steady")),
        "gyroscopic_precession": Missing(tr("drag keeps changing the spin"))
        if history.system.drag
        else nutation.mean_precession,
    }


def _without_nutation(history: HistoryWindow, rows: Rows) -> Nutation:
    """The measurements of a top whose tilt is constant in these rows."""
    t, tilt, phi = rows["t"], rows["theta"], rows["phi"]
    rate = float((phi[-1] - phi[1]) / (t[-1] - t[1]))
    path = without_nodding(history.system, tilt[-1])
    return Nutation(rate, Missing(tr("there is no nutation")), float(tilt.min()), float(tilt.max()), path)


def _from_turns(history: HistoryWindow, turns: Array) -> Nutation:
    """The measurements of a top whose last four turning points were at these times (s)."""
    period, inner = float(turns[2] - turns[0] + turns[3] - turns[1]) / 2, turns[1:3]
    between = (turns[[0, 2]] + turns[[1, 3]]) / 2  # a period apart, and far from any pole
    rows = history.sample([*inner, *between, *(inner - JUMP * period), *(inner + JUMP * period)])
    _, (first, second), before, after = rows["phi"].reshape(4, 2)
    jumps = math.pi * np.rint((after - before) / math.pi)  # of φ, where the axis passes through the vertical
    tilts = rows["theta"][:2]
    least, greatest = float(tilts.min()), float(tilts.max())
    vertical = math.pi if history.system.distance < 0 else 0  # the tilt at which the centre of mass is highest
    falls, start = abs(tilts - vertical), abs(history.system.theta0 - vertical)
    if falls.min() < ASLEEP * min(start, falls.max()) and _creeps_upright(history, inner[falls.argmin()], period):
        asleep = Missing(tr("only rounding errors wake it"))
        return Nutation(asleep, asleep, least, greatest, RISES)
    sideways = rows["phi_dot"] * np.sin(rows["theta"])
    path = THROUGH_VERTICAL if jumps.any() else _path(*sideways[falls.argsort()])
    return Nutation(float(second - first - jumps.sum()) / period, period, least, greatest, path)


def _path(at_highest: float, at_lowest: float) -> str:
    """The kind of path, from the axis's sideways speed with the centre of mass at its highest and at its lowest."""
    if abs(at_highest) < 1e-6 * abs(at_lowest):
        return CUSPS
    return LOOPS if (at_highest > 0) != (at_lowest > 0) else WAVES


def _creeps_upright(history: HistoryWindow, highest: float, period: float) -> bool:
    """Whether the axis almost stops at the time `highest` (s), compared with its speed in the nutation before."""
    rows = history.sample(np.linspace(max(highest - period, 0), highest, 65))
    speeds = np.hypot(rows["theta_dot"], rows["phi_dot"] * np.sin(rows["theta"]))
    return bool(speeds[-1] < ASLEEP * speeds.max())
