"""A fit, against SciPy's `least_squares` over `solve_ivp` with growing stretches.

The recordings are simulated, and are like three real ones in their length, rate, amplitude and noise. Their drag is
partly quadratic, so that, as with real data, the fitted model with its linear drag is not quite the true one.
"""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.integrate import solve_ivp
from scipy.optimize import least_squares

from benchmarks.rig import Row, best_time
from physics import fit, load
from physics.model import Array

G = 9.81  # m/s²
TOLERANCE = 1e-8  # of the baseline's DOP853; it is the one that a fit uses
FIRST_STRETCH, GROWTH = 1.0, 3.0  # s, and the factor from one stretch to the next


class Recording(NamedTuple):
    name: str
    expression: str
    measure: Callable[[float, Array], Array]  # the same, from the length and the states
    length: float  # m
    drags: tuple[float, float]  # linear (1/s) and quadratic
    start: tuple[float, float]  # rad and rad/s
    duration: float  # s
    rows: int
    noise: float  # in the unit of the expression


RECORDINGS = (
    Recording(
        "Video", "bob_x", lambda length, y: length * np.sin(y[0]), 1.448, (0.008, 0.014), (0.29, 0), 116, 3476, 1e-3
    ),
    Recording("Encoder", "theta", lambda _, y: y[0], 0.262, (0.018, 0.003), (1.64, -0.3), 71, 7068, 3e-3),
    Recording("Gyroscope", "theta_dot", lambda _, y: y[1], 0.451, (0.02, 0.006), (0.44, -0.85), 29.6, 2956, 0.06),
)


def _states(length: float, drags: tuple[float, float], start: Array, t: Array, tolerance: float) -> Array:
    linear, quadratic = drags

    def slope(_: float, y: Array) -> tuple[float, float]:
        return y[1], -G / length * math.sin(y[0]) - (linear + quadratic * abs(y[1])) * y[1]

    return solve_ivp(slope, (0, t[-1]), start, "DOP853", t, rtol=tolerance, atol=tolerance).y


def _baseline(recording: Recording, t: Array, measured: Array) -> Array:
    """The length, the drag, the two starts and the zero. It is given the true starts as its first guess."""

    def residuals(count: int, x: Array) -> Array:
        return recording.measure(x[0], _states(x[0], (x[1], 0), x[2:4], t[:count], TOLERANCE)) + x[4] - measured[:count]

    x, end = np.array([1.0, 0.0, *recording.start, 0.0]), FIRST_STRETCH
    while True:
        count = int(t.searchsorted(end, side="right"))
        x = least_squares(partial(residuals, count), x, bounds=([0.01, *[-np.inf] * 4], np.inf), x_scale="jac").x
        if count == len(t):
            return x
        end *= GROWTH


def _ours(recording: Recording, t: Array, measured: Array) -> Array:
    found = fit(load("simple-pendulum"), {"t": t, "y": measured}, {"y": recording.expression}, "l,b")
    return np.array(list(found.values.values()))


def fitting() -> Iterator[Row]:
    for recording in RECORDINGS:
        t = np.linspace(0, recording.duration, recording.rows)
        states = _states(recording.length, recording.drags, np.array(recording.start), t, 1e-11)
        measured = recording.measure(recording.length, states) + np.random.default_rng(1).normal(
            0, recording.noise, len(t)
        )
        methods = [partial(method, recording, t, measured) for method in (_ours, _baseline)]
        (ours, theirs), (our_time, their_time) = [one() for one in methods], [best_time(one, 2) for one in methods]
        yield {
            "Recording": recording.name,
            "Precess": f"{our_time:.2f} s",
            "SciPy": f"{their_time:.2f} s",
            "Times as fast": f"{their_time / our_time:.1f}",
            "Difference in l and b": " and ".join(f"{share:.0e}" for share in abs(ours / theirs - 1)[:2]),
        }
