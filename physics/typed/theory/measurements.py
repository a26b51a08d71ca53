"""What a typed system's motion shows, under its formulas' names."""

import math
from collections.abc import Mapping
from functools import cache, partial

import numpy as np

from ...analysis.comparison import WAITING
from ...analysis.history_window import Past
from ...analysis.theory import Missing, Value, formulas, predictions
from ...model import Array, Event, Rows
from ...solver import balance
from ...symbolic.text.spelling import rate_of
from ..dynamics.symmetry import goes_round, symmetry
from ..dynamics.system import Typed
from .normal_modes import Equilibrium, Modes, equilibrium, modes
from .signal_statistics import MEASURES, Signal, time_round
from .stability import Stability
from .swing import swing
from .user_predictions import Prediction

EXCITED = 0.02  # of the oscillation's energy: a mode with less is not measured
REGULAR = 0.1  # the share by which a mode's cycles may differ in length


def _amplitudes(found: Modes, rows: Rows) -> Array:
    """Of each mode, as a complex number that turns at its frequency. Its square is in proportion to its energy."""
    system, kept = found.reduced.system, found.reduced.kept
    x, v = (np.array([rows[rate_of(system.equations.names[i], order)] for i in kept]) for order in (0, 1))
    shift, (mass, gyroscopic, _) = x - found.rest[:, None], found.linear
    turns = np.round(shift[:, -1:] / math.tau) * np.array(goes_round(system))[kept, None]
    shift, left = shift - math.tau * turns, found.left_shapes
    sizes = np.sqrt(abs((left @ mass @ found.shapes).diagonal()))[:, None]
    return (left @ (mass @ v + gyroscopic @ shift) + 1j * found.frequencies[:, None] * (left @ mass @ shift)) / sizes


def _frequencies(past: Past, found: Modes) -> dict[str, Value]:
    with np.errstate(all="ignore"):
        energies = (abs(_amplitudes(found, past.recent(16))) ** 2).mean(axis=1)
        rounding = (1e-10 * found.frequencies.max()) ** 2 * abs(found.linear.mass.diagonal()) @ found.rest**2
    measured: dict[str, Value] = {}
    for number in np.flatnonzero(found.frequencies).tolist():
        value: Value = Missing("launch it to measure it")
        if energies[number] > EXCITED * energies.sum() + rounding:
            event = Event(lambda rows, k=number: _amplitudes(found, rows)[k].real, direction=1)  # type: ignore[misc]
            cycles = np.diff(past.times(event, 5))
            if cycles.size and np.ptp(cycles) < REGULAR * cycles.mean():
                value = math.tau / float(cycles.mean())
            elif not cycles.size and past.end * found.frequencies[number] < 8 * math.tau:
                value = WAITING
        measured[f"frequency_{number + 1}"] = value
    return measured


def _growth_rate(past: Past, found: Equilibrium, stability: Stability) -> Value:
    """Of the disturbance that should grow fastest, at the start of the run, while it is still small."""
    duration = 1 / stability.growth_rate
    if past.end < min(duration, math.tau / past.rate):
        return WAITING
    times = np.linspace(0, min(duration, math.tau / past.rate), 5)
    rows, names = past.sample(times), past.system.equations.names
    q, rates = found.reduced.point(found.rest)
    shifts = [rows[names[i]] - q[i] for i in found.reduced.kept]
    amplitudes = abs(stability.projection @ [*shifts, *(rows[rate_of(names[i])] - rates[i] for i in stability.moving)])
    if not amplitudes.all():
        return Missing("nothing disturbs it")
    slopes = np.diff(np.log(amplitudes)) / np.diff(times)
    is_steady = np.ptp(slopes) < REGULAR * slopes.mean()
    return float(slopes.mean()) if is_steady else Missing("start nearer to the equilibrium to measure it")


def _holding(past: Past, expected: Mapping[str, Value]) -> dict[str, Value]:
    system: Typed = past.system
    rows = past.sample(past.end)
    now, sizes = {**rows, "balance": balance.of_rows(rows, "energy")}, system.conserved()
    measured: dict[str, Value] = {}
    for name, value in expected.items():
        column = name.removeprefix("constant_")
        if name.startswith("constant_") and column in now and isinstance(value, float):
            scale = sizes.get(column) or sizes["energy"]
            is_zero = max(abs(value), abs(now[column][0])) < 1e-9 * scale  # so that only rounding could be compared
            measured[name] = value if is_zero else float(now[column][0])
    return measured


def measure(own: Mapping[str, Prediction], past: Past) -> dict[str, Value]:
    system: Typed = past.system
    expected, found, swung = predictions(system), modes(system), swing(system)
    measured, signal_of = _holding(past, expected), cache(partial(Signal, past))
    is_free = not any(symmetry(system).driven)  # a drive sets its own frequency
    if is_free and isinstance(found, Modes):
        measured |= _frequencies(past, found)
    rest = equilibrium(system)
    has_growth = is_free and "growth_rate" not in own
    if has_growth and isinstance(rest, Equilibrium) and isinstance(rest.stability, Stability) and rest.is_unstable:
        measured["growth_rate"] = _growth_rate(past, rest, rest.stability)
    if not isinstance(swung, Missing):
        name = system.equations.names[swung.coordinate]
        signal = signal_of(system.equations.scope.coordinates[swung.coordinate])
        if swung.ends:
            measured |= {"period": signal.period(), f"{name}_min": signal.least(), f"{name}_max": signal.greatest()}
        else:
            measured["turn_time"] = time_round(past, name)
    for name, prediction in own.items():
        if prediction.of is not None:
            value = MEASURES[prediction.measure](signal_of(prediction.of))
            measured[name] = (
                Missing("it has no value") if isinstance(value, float) and not math.isfinite(value) else value
            )
    return {name: value for name, value in measured.items() if name in formulas(system)}
