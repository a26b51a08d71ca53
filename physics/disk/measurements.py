"""Measures the disk's predicted quantities, from the turning points of the bob."""

from ..analysis.comparison import WAITING
from ..analysis.history_window import HistoryWindow
from ..analysis.theory import Missing, Value
from ..model import Event
from ..translation import tr

RADII = "equilibrium_radius", "r_min", "r_max"
PERIODS = "radial_period", "small_period"
TURNING = Event("r_dot")
FASTEST = Event("r_ddot")  # without damping, this happens at the equilibrium radius


def measure(history: HistoryWindow) -> dict[str, Value]:
    disk = history.system
    if at_rest := history.rows_if_still("r", disk.radius / 2):
        radius, still = float(at_rest["r"][-1]), Missing(tr("the bob is at rest"))
        return {**dict.fromkeys(RADII, radius), **dict.fromkeys(PERIODS, still)}
    turns = history.turning_times(TURNING, "r", 3, disk.radius / 2)
    if not turns.size:
        return dict.fromkeys(RADII + PERIODS, WAITING)
    rows = history.sample([*turns, *history.event_times(FASTEST, 1)])
    first, second, third, *at_fastest = rows["r"].tolist()
    values: dict[str, Value] = {"r_min": min(second, third), "r_max": max(second, third)}
    if disk.damping:  # the middle of a swing that is dying away
        values["equilibrium_radius"] = (first + 2 * second + third) / 4
    else:
        values["equilibrium_radius"] = at_fastest[0] if at_fastest else WAITING
    cut_short = rows["impacts"][2] > rows["impacts"][0]
    period = Missing(tr("impacts cut the swing short")) if cut_short else float(turns[2] - turns[0])
    return values | dict.fromkeys(PERIODS, period)
