"""Measures the predicted quantities in a computed motion, and compares them with the predictions."""

from ..model import System
from ..solver.scales import scales
from ..solver.trajectory import Trajectory
from ..translation import tr
from .history_window import LOOK_BACK, HistoryWindow
from .theory import Unsettled, Value, formulas, predictions, theory_of

WAITING = Unsettled(tr("waiting for more cycles"))
NOT_REPEATING = Unsettled(tr("it has not repeated"))


def measure(trajectory: Trajectory, end: float, samples: int = LOOK_BACK) -> dict[str, Value]:
    """Measure the motion up to the time `end` (s). The result is keyed by the names of the predictions.

    A prediction that no single motion can show, such as a threshold, has no entry.
    """
    return theory_of(trajectory.system).measure(HistoryWindow(trajectory, end, samples))


def rounding_level(system: System, name: str) -> float:
    """The size below which a formula's value is only rounding error, judged from its SI unit."""
    return {"rad": 1e-9, "rad/s": 1e-10 * scales(system).rate}.get(formulas(system)[name].unit, 0)


def percent_off(system: System, name: str, measured: Value | None) -> float | None:
    """The percentage by which a measurement differs from its prediction, or None if the two cannot be compared.

    If the prediction is a list, the nearest entry is used. A prediction of zero gives None.
    """
    predicted = predictions(system)[name]
    if not isinstance(measured, float) or not isinstance(predicted, float | list):
        return None
    if not (candidates := predicted if isinstance(predicted, list) else [predicted]):
        return None
    nearest = min(candidates, key=lambda value: abs(value - measured))
    return 100 * (measured - nearest) / abs(nearest) if abs(nearest) > rounding_level(system, name) else None
