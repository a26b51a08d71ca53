"""Measures in a typed system's motion the quantities that its formulas predict."""

import math
from collections.abc import Mapping
from functools import cache, partial

import numpy as np

from ...analysis.comparison import WAITING
from ...analysis.history_window import HistoryWindow
from ...analysis.theory import Missing, Value, formulas, predictions
from ...model import Event
from ...solver import balance
from ...solver.trajectory import Trajectory
from ...translation import tr
from ..dynamics.symmetry import symmetry
from ..dynamics.system import Typed
from .equilibria import Equilibrium, equilibrium
from .event_measures import value_at
from .formulas import frequency_name
from .normal_modes import NormalModes
from .predictions import unmet_condition
from .stability import Stability
from .swing import Swing, swing
from .term_statistics import MEASURES, TermStatistics, time_to_go_round
from .user_predictions import UserPrediction

EXCITED = 0.02  # a mode with less than this share of the oscillation's energy is not measured
REGULAR = 0.1  # the share by which a mode's cycles may differ in length, or a growth rate may vary


def _mode_frequency(window: HistoryWindow, modes: NormalModes, index: int) -> Value | None:
    """The frequency of one mode from its last few cycles, or None if those are not regular."""
    rises = Event(lambda rows: modes.amplitudes(rows)[index].real, direction=1)
    cycles = np.diff(window.event_times(rises, 5))
    if cycles.size and np.ptp(cycles) < REGULAR * cycles.mean():
        return math.tau / float(cycles.mean())
    if not cycles.size and window.end * modes.frequencies[index] < 8 * math.tau:
        return WAITING
    return None


def _mode_frequencies(window: HistoryWindow, modes: NormalModes) -> dict[str, Value]:
    with np.errstate(all="ignore"):
        energies = (abs(modes.amplitudes(window.recent_rows(16))) ** 2).mean(axis=1)
        position = modes.around.rest.coordinates[modes.around.kept]
        rounding = (1e-10 * modes.frequencies.max()) ** 2 * abs(modes.linear.mass.diagonal()) @ position**2
    measured: dict[str, Value] = {}
    for index in np.flatnonzero(modes.frequencies).tolist():
        is_excited = energies[index] > EXCITED * energies.sum() + rounding
        frequency = _mode_frequency(window, modes, index) if is_excited else None
        measured[frequency_name(index)] = frequency or Missing(tr("launch it to measure it"))
    return measured


def _growth_rate(window: HistoryWindow, unstable: Equilibrium, stability: Stability) -> Value:
    """The rate of the disturbance that should grow fastest. It is measured early in the run, while that is small."""
    duration = min(1 / stability.growth_rate, math.tau / window.rate)
    if window.end < duration:
        return WAITING
    times = np.linspace(0, duration, 5)
    x, velocities = unstable.around.departure(window.sample(times))
    disturbance = np.vstack([x, velocities[stability.moving]])
    amplitudes = abs(stability.projection @ disturbance)
    if not amplitudes.all():
        return Missing(tr("nothing disturbs it"))
    slopes = np.diff(np.log(amplitudes)) / np.diff(times)
    is_steady = np.ptp(slopes) < REGULAR * slopes.mean()
    return float(slopes.mean()) if is_steady else Missing(tr("start nearer to the equilibrium to measure it"))


def _conserved_quantities(window: HistoryWindow) -> dict[str, Value]:
    """The present value of each quantity that the theory says is constant."""
    system: Typed = window.system
    rows, predicted, scales = window.sample(window.end), predictions(system), system.conserved()
    now = {name: rows[name] for name in (*system.equations.momentum_columns, "hamiltonian")}
    now["balance"] = balance.of_rows(rows, "energy")
    measured: dict[str, Value] = {}
    for quantity, (value,) in now.items():
        name = f"constant_{quantity}"
        expected = predicted[name]
        if isinstance(expected, float):
            # If both are zero but for rounding, comparing them would show a meaningless difference.
            is_zero = max(abs(expected), abs(value)) < 1e-9 * (scales.get(quantity) or scales["energy"])
            measured[name] = expected if is_zero else float(value)
    return measured


def measure(from_file: Mapping[str, UserPrediction], window: HistoryWindow) -> dict[str, Value]:
    """What the motion shows, keyed by the names of the formulas."""
    system: Typed = window.system
    statistics_of = cache(partial(TermStatistics, window))  # several formulas may measure the same term
    measured = _conserved_quantities(window)

    found, is_driven = equilibrium(system), any(symmetry(system).driven) or system.equations.events.with_jumps
    if isinstance(found, Equilibrium) and not (is_driven or found.around.is_drifting):  # a drive sets its own frequency
        if isinstance(found.modes, NormalModes):
            measured |= _mode_frequencies(window, found.modes)
        if isinstance(found.stability, Stability) and found.is_unstable and "growth_rate" not in from_file:
            measured["growth_rate"] = _growth_rate(window, found, found.stability)

    motion = swing(system)
    if isinstance(motion, Swing):
        coordinate = system.equations.scope.coordinates[motion.coordinate]
        if motion.turning_points:
            statistics = statistics_of(coordinate)
            measured["period"] = statistics.period()
            measured[f"{coordinate.name}_min"] = statistics.least()
            measured[f"{coordinate.name}_max"] = statistics.greatest()
        else:
            measured["turn_time"] = time_to_go_round(window, coordinate.name)

    for name, prediction in from_file.items():
        if prediction.measured_term is not None and prediction.occasion:
            measured[name] = value_at(window.trajectory, prediction.measured_term, prediction.occasion, window.end)
        elif prediction.measured_term is not None:
            value = MEASURES[prediction.measure](statistics_of(prediction.measured_term))
            is_undefined = isinstance(value, float) and not math.isfinite(value)
            measured[name] = Missing(tr("it has no value")) if is_undefined else value
    return {name: value for name, value in measured.items() if name in formulas(system)}


def answers(from_file: Mapping[str, UserPrediction], system: Typed) -> dict[str, Value]:
    """Every measurement at an event, from a run that goes on until each that applies has been made."""
    trajectory, found = cache(partial(Trajectory, system)), dict[str, Value]()
    for name, prediction in from_file.items():
        if prediction.measured_term and prediction.occasion:
            if condition := unmet_condition(system, prediction):
                found[name] = Missing(tr("it needs {condition}", condition=condition.text))
            else:
                found[name] = value_at(trajectory(), prediction.measured_term, prediction.occasion)
    return found
