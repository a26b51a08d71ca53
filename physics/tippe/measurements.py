"""Measures the tippe top's predicted quantities, once its tilt has settled."""

import math

import numpy as np

from ..analysis.comparison import WAITING
from ..analysis.history_window import HistoryWindow
from ..analysis.theory import Value
from .equations import TippeTop
from .theory import FINAL, least_energy, outcome

WINDOW = 150  # the number of samples that are looked at, which is about fifteen turns
SETTLED = 4e-3  # rad, by which a settled mean tilt may still change from one third of the window to the next
ON_AXIS = 0.1  # rad; a top that is this near to the vertical, and still closing in, will end there


def _will_leave_axis(top: TippeTop, tilt: float) -> bool:
    """Whether a top that is now near the vertical must yet fall away from it.

    A wobble that is dying away can hide a slower fall. With friction, no top stays at a maximum of E(θ).
    """
    pole = 0.0 if tilt < math.pi / 2 else math.pi
    starts_on_axis = top.theta0 == pole and not top.theta_dot0
    return not starts_on_axis and bool(least_energy(top, abs(pole - 1e-3)) < least_energy(top, pole))


def measure(history: HistoryWindow) -> dict[str, Value]:
    rows = history.recent_rows(WINDOW)
    found: dict[str, Value] = {"jellett": rows["jellett"].item(-1)}
    if not history.system.friction or not history.system.offset:
        return found
    if len(rows["t"]) <= WINDOW:
        return found | dict.fromkeys(FINAL, WAITING)
    tilts = np.array([third.mean() for third in np.array_split(rows["theta"], 3)])
    if math.sin(tilts[-1]) < ON_AXIS:
        settled = (np.diff(np.sin(tilts)) < 1e-12).all() and not _will_leave_axis(history.system, float(tilts[-1]))
    else:
        settled = (abs(np.diff(tilts)) < SETTLED).all()
    if not settled:
        return found | dict.fromkeys(FINAL, WAITING)
    spin, tilt = float(rows["omega3"][-WINDOW // 3 :].mean()), float(tilts[-1])
    return found | {"outcome": outcome(tilt, ON_AXIS), "final_spin": spin, "final_tilt": tilt}
