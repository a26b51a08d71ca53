"""The predicted quantities, measured from the turning points and crossings of a trajectory.

A measurement looks back from a given time over the last few cycles, so it depends on nothing but that time.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from .step import Array
from .system import Columns, System
from .theory import pendulum as pendulum_theory
from .theory.elliptic import JUMP
from .theory.formula import Missing, Value
from .theory.top import RISES
from .trajectory import Trajectory

Signal = Callable[[Columns], Array]

WAITING = Missing("waiting for a full cycle")
STILL = 1e-8  # rad or m: a smaller swing is no oscillation
PHASE_STEP = 0.7  # rad of the fastest motion between samples, so that no crossing falls between two
ASLEEP = 1e-5  # a top whose tilt and speed both fall to this share of their greatest has risen to sleep
LOOK_BACK = 2048  # samples; they fit in a trajectory's memory
_ZOOM = np.linspace(0, 1, 65)


def _recent(trajectory: Trajectory, end: float, samples: int) -> Columns:
    step = PHASE_STEP / trajectory.system.rate
    last = math.floor(end / step)
    return trajectory.sample(np.arange(max(last - samples, 0), last + 1) * step)


def crossings(trajectory: Trajectory, signal: Signal, end: float, count: int, samples: int = LOOK_BACK) -> Array:
    """The last `count` times before `end` at which the signal changes sign, or as many as there are."""
    for length in (128, samples):
        rows = _recent(trajectory, end, length)
        values = signal(rows)
        moving = np.flatnonzero(values)  # a start from rest is not a crossing
        flips = np.flatnonzero(np.diff(values[moving] > 0))[-count:]
        if len(flips) == count or rows["t"][0] == 0 or not moving.size:
            break
    if not flips.size:
        return np.empty(0)
    low, high, each = rows["t"][moving[flips]], rows["t"][moving[flips + 1]], np.arange(len(flips))
    for _ in range(2):  # zoom in on all brackets at once; interpolation then leaves 1e-9 of a sample's step
        grid = np.outer(low, 1 - _ZOOM) + np.outer(high, _ZOOM)
        values = signal(trajectory.sample(grid.ravel())).reshape(grid.shape)
        at = np.diff(values > 0, axis=1).argmax(axis=1)
        low, high, before, after = grid[each, at], grid[each, at + 1], values[each, at], values[each, at + 1]
    return low + (high - low) * before / np.where(before == after, np.inf, before - after)


def _is_still(trajectory: Trajectory, end: float, column: str) -> Columns | None:
    """The recent rows, if they cover a few cycles' time and the column has not moved in them."""
    rows = _recent(trajectory, end, 64)
    return rows if len(rows["t"]) > 24 and np.ptp(rows[column]) < STILL else None


def _turns(trajectory: Trajectory, signal: Signal, column: str, end: float, count: int, samples: int) -> Array:
    """The column's last turning points, unless they are only its rounding noise."""
    turns = crossings(trajectory, signal, end, count, samples)
    return turns if len(turns) == count and np.ptp(trajectory.sample(turns)[column]) > STILL / 10 else np.empty(0)


def _creeps_upright(trajectory: Trajectory, turns: Array, period: float) -> bool:
    """Whether the axis all but stops at one of these turning points, compared with its speed in the nod before."""
    rows = trajectory.sample([*turns, *np.linspace(max(turns[-1] - period, 0), turns[-1], 65)])
    speeds = np.hypot(rows["theta_dot"], rows["phi_dot"] * np.sin(rows["theta"]))
    return bool(speeds[rows["theta"][:2].argmin()] < ASLEEP * speeds.max())


def _top(trajectory: Trajectory, end: float, samples: int) -> dict[str, Value]:
    top: Any = trajectory.system
    values: dict[str, Value] = {"steady_precession": Missing("this run is not steady")}
    names = "mean_precession", "nutation_period", "theta_min", "theta_max", "path"
    if rows := _is_still(trajectory, end, "theta"):
        tilt, rate = rows["theta"], float(np.diff(rows["phi"][[1, -1]])[0] / np.ptp(rows["t"][1:]))
        path = "sleeping" if tilt[-1] < STILL else "hanging" if tilt[-1] > math.pi - STILL else "steady"
        found: list[Value] = [rate, Missing("there is no nutation"), float(tilt.min()), float(tilt.max()), path]
        values["steady_precession"] = rate
    elif len(turns := _turns(trajectory, lambda r: r["theta_dot"] * np.sin(r["theta"]), "theta", end, 4, samples)):
        period, inner = float(turns[2] - turns[0] + turns[3] - turns[1]) / 2, turns[1:3]
        between = (turns[[0, 2]] + turns[[1, 3]]) / 2  # the same phase, and far from any pole
        rows = trajectory.sample([*inner, *between, *(inner - JUMP * period), *(inner + JUMP * period)])
        tilt, phi = rows["theta"][:2], rows["phi"]
        jumps = math.pi * np.rint((phi[6:] - phi[4:6]) / math.pi)
        highest, lowest = (rows["phi_dot"] * np.sin(rows["theta"]))[tilt.argsort()]
        path = "cusps" if abs(highest) < 1e-6 * abs(lowest) else "loops" if (highest > 0) != (lowest > 0) else "waves"
        path = "through the vertical" if jumps.any() else path
        rate = float(phi[3] - phi[2] - jumps.sum()) / period
        found = [rate, period, float(tilt.min()), float(tilt.max()), path]
        if tilt.min() < ASLEEP * min(top.theta0, tilt.max()) and _creeps_upright(trajectory, inner, period):
            found[0] = found[1] = Missing("only rounding errors wake it")
            found[4] = RISES
    else:
        found = [WAITING] * len(names)
    values |= dict(zip(names, found, strict=True))
    values["gyroscopic_precession"] = Missing("drag keeps changing the spin") if top.drag else found[0]
    return values


def _disk(trajectory: Trajectory, end: float, samples: int) -> dict[str, Value]:
    disk: Any = trajectory.system
    names = "equilibrium_radius", "r_min", "r_max", "radial_period", "small_period"
    if rows := _is_still(trajectory, end, "r"):
        return dict.fromkeys(names[:3], float(rows["r"][-1])) | dict.fromkeys(names[3:], Missing("the bob is at rest"))
    turns = _turns(trajectory, lambda rows: rows["r_dot"], "r", end, 3, samples)
    if not len(turns):
        return dict.fromkeys(names, WAITING)
    fastest = crossings(trajectory, lambda rows: rows["r_ddot"], end, 1, samples)
    rows = trajectory.sample([*turns, *fastest])
    r, period = rows["r"], float(turns[2] - turns[0])
    values: dict[str, Value] = {"r_min": float(r[1:3].min()), "r_max": float(r[1:3].max())}
    if disk.damping:  # the middle of a swing that is dying away
        values["equilibrium_radius"] = float(r[0] + 2 * r[1] + r[2]) / 4
    else:
        values["equilibrium_radius"] = float(r[3]) if fastest.size else WAITING
    cut_short = rows["impacts"][2] > rows["impacts"][0]
    return values | dict.fromkeys(names[3:], Missing("impacts cut the swing short") if cut_short else period)


def _period(trajectory: Trajectory, signal: Signal, end: float, samples: int) -> tuple[float | Missing, Array]:
    turns = crossings(trajectory, signal, end, 5, samples)
    if len(turns) < 5:
        return WAITING, turns
    halves = np.diff(turns)
    regular = np.ptp(halves) <= 0.15 * halves.mean()
    return float(2 * halves.mean()) if regular else Missing("the motion is not periodic"), turns


def _pendulum(trajectory: Trajectory, end: float, samples: int) -> dict[str, Value]:
    pendulum: Any = trajectory.system
    rows = _recent(trajectory, end, 128)
    values: dict[str, Value] = {}
    if np.abs(rows["theta"]).max() > 0.03 or np.abs(rows["slide"]).max() > 0.03 * pendulum.upper_length:
        values |= dict.fromkeys((*pendulum_theory.PERIODS, "static_stretch"), Missing("needs a vertical bounce"))
    elif _is_still(trajectory, end, "stretch"):
        values |= dict.fromkeys(pendulum_theory.PERIODS, Missing("the spring is at rest"))
        values["static_stretch"] = float(rows["stretch"][-1])
    else:
        period, turns = _period(trajectory, lambda rows: rows["stretch_dot"], end, samples)
        values |= dict.fromkeys((*pendulum_theory.PERIODS, "static_stretch"), period)
        if isinstance(period, float):
            values["static_stretch"] = float(trajectory.sample(turns[-3:])["stretch"] @ [0.25, 0.5, 0.25])
    if len(rows["t"]) > 128 and np.ptp(rows["theta"]) < 0.02:
        values["equilibrium_tilt"] = abs(math.remainder(float(rows["theta"].max() + rows["theta"].min()) / 2, math.tau))
    else:
        values["equilibrium_tilt"] = Missing("it has not settled")
    # The mode shapes only pick out the strongest mode's signal. Its frequency comes from the crossings.
    mirror = np.array([1, -1, -1]) if np.sin(rows["theta"]).mean() < 0 else 1
    unmix = np.linalg.inv(pendulum_theory.modes(pendulum).shapes) * mirror

    def speeds(rows: Columns) -> Array:
        return unmix @ np.array([rows["stretch_dot"], rows["slide_dot"], rows["theta_dot"]])

    strengths = np.abs(speeds(rows)).max(axis=1)
    if strengths.max() < STILL:
        return values | {"normal_frequencies": Missing("the pendulum is at rest")}
    period, _ = _period(trajectory, lambda rows: speeds(rows)[strengths.argmax()], end, samples)
    return values | {"normal_frequencies": math.tau / period if isinstance(period, float) else period}


_METERS = {"top": _top, "disk": _disk, "pendulum": _pendulum}


def measure(trajectory: Trajectory, end: float, samples: int = LOOK_BACK) -> dict[str, Value]:
    """What the motion up to `end` shows, under the predictions' names. Thresholds have no entry."""
    return _METERS[trajectory.system.name](trajectory, end, samples)


def measure_run(system: System) -> dict[str, Value]:
    """Run for as long as the measurements need, up to 5,000 rad of the fastest motion."""
    trajectory = Trajectory(system)
    for phase in (100, 300, 1400, 5000):
        values = measure(trajectory, phase / system.rate, round(phase / PHASE_STEP))
        if WAITING not in values.values():
            break
    return values


def compare(predicted: Value, measured: Value | None) -> tuple[float, float] | None:
    """The predicted number (of a list, the nearest), and the percentage by which the measured one differs from it."""
    if not isinstance(measured, float) or isinstance(predicted, str | Missing) or predicted == []:
        return None
    nearest = min(predicted, key=lambda value: abs(value - measured)) if isinstance(predicted, list) else predicted
    return (nearest, 100 * (measured - nearest) / abs(nearest)) if abs(nearest) > 1e-9 else None
