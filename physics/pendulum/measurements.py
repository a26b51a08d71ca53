"""Measures the pendulum's predicted quantities, from the turning points of its bounce and of its strongest mode."""

import math

import numpy as np

from ..analysis.comparison import WAITING
from ..analysis.history_window import STILL, HistoryWindow
from ..analysis.theory import Missing, Value
from ..model import Array, Event, Rows
from ..translation import tr
from .theory import PERIODS, modes

BOUNCE = (*PERIODS, "static_stretch")
SAMPLES = 128


def measure(history: HistoryWindow) -> dict[str, Value]:
    rows = history.recent_rows(SAMPLES)
    return {**_bounce(history, rows), "equilibrium_tilt": _tilt(rows), "normal_frequencies": _frequency(history, rows)}


def _period(turns: Array) -> float | Missing:
    """The period (s) from the times of five turning points, if they are evenly spaced."""
    if len(turns) < 5:
        return WAITING
    halves = np.diff(turns)
    regular = np.ptp(halves) <= 0.15 * halves.mean()
    return float(2 * halves.mean()) if regular else Missing(tr("the motion is not periodic"))


def _bounce(history: HistoryWindow, rows: Rows) -> dict[str, Value]:
    """The period and the mean stretch of a vertical bounce."""
    length = history.system.upper_length
    if np.abs(rows["theta"]).max() > 0.03 or np.abs(rows["slide"]).max() > 0.03 * length:
        return dict.fromkeys(BOUNCE, Missing(tr("needs a vertical bounce")))
    if history.rows_if_still("stretch", length):
        at_rest = dict.fromkeys(PERIODS, Missing(tr("the spring is at rest")))
        return {**at_rest, "static_stretch": float(rows["stretch"][-1])}
    turns = history.event_times(Event("stretch_dot"), 5)
    period = _period(turns)
    values: dict[str, Value] = dict.fromkeys(BOUNCE, period)
    if isinstance(period, float):
        values["static_stretch"] = float(history.sample(turns[-3:])["stretch"] @ [0.25, 0.5, 0.25])
    return values


def _tilt(rows: Rows) -> Value:
    """The tilt (rad) at which the pendulum has come to rest."""
    angles = rows["theta"]
    if len(angles) <= SAMPLES or np.ptp(angles) >= 0.02:
        return Missing(tr("it has not settled"))
    return abs(math.remainder(float(angles.max() + angles.min()) / 2, math.tau))


def _frequency(history: HistoryWindow, rows: Rows) -> Value:
    """The frequency (rad/s) of the strongest normal mode.

    The theory's mode shapes only pick out that mode's signal. The frequency itself comes from the signal's zeros.
    """
    pendulum = history.system
    mirror = np.array([1, -1, -1]) if np.sin(rows["theta"]).mean() < 0 else 1  # it may hang tilted either way
    to_normal = np.linalg.inv(modes(pendulum).shapes) * mirror

    def speeds(rows: Rows) -> Array:
        """The velocity of each normal coordinate, in √J."""
        return to_normal @ np.array([rows["stretch_dot"], rows["slide_dot"], rows["theta_dot"]])

    strengths = np.abs(speeds(rows)).max(axis=1)
    if strengths.max() < STILL * math.sqrt(pendulum.conserved()["energy"]):
        return Missing(tr("the pendulum is at rest"))
    strongest = strengths.argmax()
    period = _period(history.event_times(Event(lambda rows: speeds(rows)[strongest]), 5))
    return math.tau / period if isinstance(period, float) else period
