"""Measure a run once its transient is over: double its length until each measurement has stopped changing."""

from collections.abc import Sequence

import numpy as np

from ..model import System
from ..model.doubts import doubt
from ..model.outcome import Status, Stopped
from ..solver.trajectory import Trajectory
from ..translation import tr
from .comparison import WAITING, measure, rounding_level
from .history_window import LOOK_BACK, PHASE_STEP
from .theory import AtRest, Missing, Unsettled, Value, answers, applicable, formulas, theory_of

# Lengths of a run, in rad of its fastest motion.
FIRST_LOOK = 25  # the first measurement is made early, because a heavily damped swing is soon gone
SHORTEST = 100
WITHOUT_PREDICTION = 400  # how long to wait for a measurement that has no prediction to be compared with
USUAL_LONGEST = 6400
LONGEST = 102_400
RELAXATION_TIMES = 60  # a run may last this many relaxation times, if that is longer than USUAL_LONGEST

MEMORY = 8  # times the memory of a page's run: only one run is measured at a time, and its cycles may be long

# A measurement has settled when its relative change, from one length of the run to the next, is below one of these.
UNCHANGED = 1e-7
CONVERGED = 1e-5  # applies if the change is also at most half of the change before
SCATTER = 0.01  # applies without friction, where there is no transient but the motion need not repeat exactly

STILL_CHANGING = Unsettled(tr("it was still changing"))


def _settled(history: Sequence[Value | None], resolution: float, may_scatter: bool) -> Value | None:
    """The value on which a measurement has settled, or None if it has not.

    `history` has its value at each length of the run so far. A change below `resolution` is too small to matter.
    `may_scatter` allows small changes that show no trend.
    """
    latest = history[-1]
    if len(history) < 2 or isinstance(latest, Missing):
        return None
    if not isinstance(latest, float):
        return latest if latest == history[-2] else None
    numbers: list[float] = []
    for value in reversed(history):
        if not isinstance(value, float):
            break
        numbers.insert(0, value)
    changes, size = np.diff(numbers), max(map(abs, numbers))
    if not changes.size:
        return None
    change = abs(changes[-1])
    if change <= UNCHANGED * size or (_is_converging(numbers) and change <= max(CONVERGED * size, resolution)):
        return latest if abs(latest) > max(change, 1e-9 * size) else 0.0
    if max(map(abs, numbers[-2:])) < resolution:
        return latest
    has_no_trend = changes.size >= 3 and changes[-3:].min() < 0 < changes[-3:].max()
    if may_scatter and has_no_trend and np.ptp(numbers[-4:]) <= SCATTER * abs(latest):
        return latest
    return None


def _is_converging(history: Sequence[Value | None]) -> bool:
    """Whether the last change was at most half of the one before."""
    numbers = [value for value in history[-3:] if isinstance(value, float)]
    return len(numbers) == 3 and abs(numbers[2] - numbers[1]) <= abs(numbers[1] - numbers[0]) / 2


def _is_promising(history: Sequence[Value | None]) -> bool:
    """Whether a longer run is likely to give an answer: the numbers converge, or have only just begun to come."""
    are_numbers = [isinstance(value, float) for value in history[-3:]]
    return _is_converging(history) or are_numbers == [False, True, True]


def _outcome(history: Sequence[Value | None], resolution: float, may_scatter: bool) -> Value:
    """The settled value, or else the reason why there is none."""
    latest = history[-1]
    if not isinstance(latest, Missing):
        settled = _settled(history, resolution, may_scatter)
        return STILL_CHANGING if settled is None else settled
    last = max((k for k, value in enumerate(history) if isinstance(value, float)), default=None)
    if last is not None and isinstance(history[last + 1], AtRest):
        return history[last] or 0.0  # the swing has died away since, so it will never be measured better
    if last is not None and latest == WAITING:  # it happened once, as a closest approach does
        settled = _settled(history[: last + 1], resolution, may_scatter)
        return latest if settled is None else settled
    return latest


def measure_run(system: System) -> dict[str, Value]:
    """Run a system until each measurement has settled. One that never does is `Unsettled`, with the reason."""
    trajectory = Trajectory(system, memory=MEMORY)
    resolutions = {
        name: max(known.resolution, rounding_level(system, name)) for name, known in formulas(system).items()
    }
    relaxation = theory_of(system).relaxation_time(system) * trajectory.rate
    longest = min(max(RELAXATION_TIMES * relaxation, USUAL_LONGEST), LONGEST)
    measurements: list[dict[str, Value]] = []
    phase, samples = float(FIRST_LOOK), LOOK_BACK

    def outcomes(end: float) -> dict[str, Value]:
        may_scatter = not trajectory.sample([end]).get("dissipated", np.zeros(1)).any()
        settled = {
            name: _outcome([found.get(name) for found in measurements], resolutions[name], may_scatter)
            for name in measurements[-1]
        }
        return {**settled, **answers(system)}

    while True:
        try:
            measurements.append(measure(trajectory, phase / trajectory.rate, samples))
            values = outcomes(phase / trajectory.rate)
        except Stopped as stop:
            if stop.status == Status.FAILED:
                doubt(tr("a run is measured only in part: {reason}", reason=stop))
            measurements += [measure(trajectory, share * stop.t, samples) for share in (0.9, 0.99)]
            return outcomes(0.99 * stop.t)
        unsettled = {name for name, value in values.items() if isinstance(value, Unsettled)}
        awaited = unsettled & applicable(system)
        if any(_is_promising([found.get(name) for found in measurements]) for name in awaited):
            needed: float = LONGEST
        elif awaited:
            needed = longest
        else:
            needed = WITHOUT_PREDICTION if unsettled else SHORTEST
        if phase >= needed:
            return values
        phase *= 2
        if WAITING in values.values():  # its cycles may be too long for the usual look back
            samples = max(samples, round(min(2 * phase, USUAL_LONGEST) / PHASE_STEP))
