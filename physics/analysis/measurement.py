"""The predicted quantities as a motion shows them, and how far the two differ."""

from ..model import System
from ..model.doubts import doubt
from ..model.stopped import Stopped
from ..solver.scales import scales
from ..solver.trajectory import Trajectory
from .past import LOOK_BACK, PHASE_STEP, Past
from .theory import Missing, Value, formulas, predictions, theory_of

WAITING = Missing("waiting for more cycles")


def measure(trajectory: Trajectory, end: float, samples: int = LOOK_BACK) -> dict[str, Value]:
    """What the motion up to `end` shows, under the predictions' names. Thresholds have no entry."""
    return theory_of(trajectory.system).measure(Past(trajectory, end, samples))


def measure_run(system: System) -> dict[str, Value]:
    """Run for as long as the measurements need, up to 5,000 rad of the fastest motion."""
    trajectory = Trajectory(system)
    for phase in (100, 300, 1400, 5000):
        try:
            values = measure(trajectory, phase / trajectory.rate, round(phase / PHASE_STEP))
        except Stopped as stop:
            doubt(f"a run is measured only in part: {stop}")
            return measure(trajectory, 0.99 * stop.t, round(phase / PHASE_STEP))
        if WAITING not in values.values():
            break
    return values


def percent_off(system: System, name: str, measured: Value | None) -> float | None:
    """By how much a measurement differs from its prediction (of a list, the nearest), unless that is zero."""
    predicted = predictions(system)[name]
    if not isinstance(measured, float) or not isinstance(predicted, float | list) or predicted == []:
        return None
    nearest = min(predicted, key=lambda value: abs(value - measured)) if isinstance(predicted, list) else predicted
    rounding = {"rad": 1e-9, "rad/s": 1e-10 * scales(system).rate}.get(formulas(system)[name].unit, 0)
    return 100 * (measured - nearest) / abs(nearest) if abs(nearest) > rounding else None
