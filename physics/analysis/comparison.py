"""The predicted quantities as a motion shows them, and how far the two differ."""

from ..model import System
from ..solver.scales import scales
from ..solver.trajectory import Trajectory
from .history_window import LOOK_BACK, Past
from .theory import Unsettled, Value, formulas, predictions, theory_of

WAITING = Unsettled("waiting for more cycles")
NOT_REPEATING = Unsettled("it has not repeated")


def measure(trajectory: Trajectory, end: float, samples: int = LOOK_BACK) -> dict[str, Value]:
    """What the motion up to `end` shows, under the predictions' names. Thresholds have no entry."""
    return theory_of(trajectory.system).measure(Past(trajectory, end, samples))


def rounding(system: System, name: str) -> float:
    """The size below which a formula's value is zero but for rounding, as far as its unit tells."""
    return {"rad": 1e-9, "rad/s": 1e-10 * scales(system).rate}.get(formulas(system)[name].unit, 0)


def percent_off(system: System, name: str, measured: Value | None) -> float | None:
    """By how much a measurement differs from its prediction (of a list, the nearest), unless that is zero."""
    predicted = predictions(system)[name]
    if not isinstance(measured, float) or not isinstance(predicted, float | list) or predicted == []:
        return None
    nearest = min(predicted, key=lambda value: abs(value - measured)) if isinstance(predicted, list) else predicted
    return 100 * (measured - nearest) / abs(nearest) if abs(nearest) > rounding(system, name) else None
