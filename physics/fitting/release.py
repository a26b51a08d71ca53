"""Finds the moment at which an apparatus that was held still is let go. No model can follow the rows before it.

A release ends a rest, is sudden, and is followed by most of the recording's motion. A motion that only begins slowly,
as a resonance does or a fall from an unstable equilibrium, has none.
"""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..model import Array, System
from ..solver.scales import PREVIEW_PHASE, PREVIEW_TOLERANCE
from ..solver.trajectory import Trajectory
from ..translation import tr
from .overlay import Overlay
from .shots import held_at_end
from .signals import Signal, signal_of

BINS_PER_RADIAN, MOST_BINS = 3, 20_000  # The rows are averaged in bins, so that noise and tremor count for little.
SHORTEST_REST = 2.0  # radians of the motion; a swing's turning point is over sooner
STILL = 0.25  # of a column's spread: in so short a time, a column at rest changes by less
MOST_MOTION = 0.6  # of the whole path, which must follow the release with no other rest
ONSET = 5.0  # radians of the motion that follow the rest
TREMOR = 0.035  # of the onset's range: the most by which a column at rest may scatter, beyond its noise
FASTEST_GROWTH = 3.0  # e-foldings in a radian, of a motion that begins gradually
CLEARLY = 8.0  # rows' worth of the misfit, by which a release must explain the onset better
RISE = 0.3  # of the onset's range: the shape of the onset is judged up to here
FEWEST_ROWS, MOST_ROWS = 20, 150  # in a recording, and of those by which the onset's shape is judged
ROUNDING = 1e-9  # of a column's spread


def _signals(overlay: Overlay) -> list[tuple[str, Signal]]:
    """The matched columns that hold a motion, each with its unit."""
    pairs = zip(overlay.channels, overlay.measured, strict=True)
    signals = [(one.unit, signal_of(overlay.t, values, one.unit == "rad", one.wraps)) for one, values in pairs]
    return [(unit, one) for unit, one in signals if len(one.t) >= FEWEST_ROWS and one.spread > 1.5 * one.noise]


def _radian(signal: Signal) -> float:
    """The time scale (s). That of a single fall is the time in which it crosses the middle half of its range."""
    shares = (signal.values - signal.values.min()) / np.ptp(signal.values)
    outer = np.flatnonzero(abs(shares - 0.5) > 0.25)
    crossings = np.flatnonzero(np.diff(shares[outer] > 0.5))
    if len(crossings) != 1:
        return signal.time_scale
    return min(signal.time_scale, float(np.diff(signal.t[outer])[crossings[0]]))


def _binned(t: Array, values: Array, width: float, count: int) -> Array:
    """The mean in each bin of this width (s). An empty bin is interpolated."""
    bins = (t / width).astype(int)
    sizes = np.bincount(bins)
    filled = np.flatnonzero(sizes)
    return np.interp(np.arange(count), filled, np.bincount(bins, values)[filled] / sizes[filled])


def _noises(signal: Signal, width: float, count: int, length: int) -> Array:
    """The noise of a row, in each run of `length` bins. It is found locally, since a hand shakes what it holds."""
    sizes = abs(np.diff(signal.values, 4)) / math.sqrt(math.comb(8, 4) * 2 / math.pi)
    return np.median(sliding_window_view(_binned(signal.t[2:-2], sizes, width, count), length), axis=1)


def _rest_before_motion(means: Array, length: int, bands: Array) -> tuple[int, int] | None:
    """The first bin of the rest that most of the motion follows, and the first bin after it."""
    is_still = (np.ptp(sliding_window_view(means, length, axis=1), axis=2) < bands).all(axis=0)
    rests = np.convolve(is_still, np.ones(length)) > 0
    edges = np.flatnonzero(np.diff(rests, prepend=False, append=False))
    path = np.append(0, np.cumsum(abs(np.diff(means, prepend=means[:, :1])).sum(axis=0) * ~rests))
    for first, end, next_rest in zip(edges[::2], edges[1::2], [*edges[2::2], len(rests)], strict=False):
        if path[next_rest] - path[end] > MOST_MOTION * path[-1]:
            return int(first), int(end)
    return None


def _misfit(values: Array, *shapes: Array) -> float:
    """The sum of squares that is left by a constant and the best multiple of each shape."""
    basis = np.column_stack([np.ones(len(values)), *shapes])
    return float(((values - basis @ np.linalg.lstsq(basis, values)[0]) ** 2).sum())


def _sudden_start(t: Array, values: Array, radian: float) -> float | None:
    """The time of the first row in motion, or None if exponentials fit these rows about as well as a release does.

    From a release, an acceleration jumps, a velocity grows like the time, and a position like its square.
    """
    times_since = np.maximum(t - t[:-1, None], 0)
    sudden = [min(_misfit(values, shape) for shape in (np.sign(since), since, since**2)) for since in times_since]
    rates = np.geomspace(0.05, FASTEST_GROWTH, 30) / radian
    gradual = min(_misfit(values, np.exp(rate * (t - t[-1])), np.exp(rate * (t[0] - t))) for rate in rates)
    return float(t[1 + np.argmin(sudden)]) if gradual > min(sudden) * (1 + CLEARLY / len(t)) else None


def _first_turn(signal: Signal, start: float, level: float, radian: float) -> float:
    """The time of the first turning point if a position then swings to both sides of its rest, and else `start`.

    Such a rest was at the equilibrium, so a hand has drawn the apparatus aside, or pushed it.
    """
    rows = (signal.t >= start) & (signal.t <= start + 2 * ONSET * radian)
    away = signal.values[rows] - level
    away *= np.sign(away[(abs(away) > RISE * abs(away).max()).argmax()])
    has_swung_back = away < -0.5 * np.maximum(np.maximum.accumulate(away), RISE * abs(away).max())
    return float(signal.t[rows][away[: has_swung_back.argmax()].argmax()]) if has_swung_back.any() else start


def release_time(overlay: Overlay) -> float | None:
    """The time of the first row after the release, on the file's clock (s), or None if these rows show no release."""
    if not (units_and_signals := _signals(overlay)):
        return None
    units, signals = zip(*units_and_signals, strict=True)
    radian, step = min(map(_radian, signals)), float(np.median(np.diff(overlay.t)))
    width = max(radian / BINS_PER_RADIAN, step, overlay.t[-1] / MOST_BINS)
    count, length = int(overlay.t[-1] / width) + 1, max(round(SHORTEST_REST * radian / width), 4)
    if count <= length:
        return None
    means = np.array([_binned(one.t, one.values, width, count) / one.spread for one in signals])
    noises = np.array([_noises(one, width, count, length) / one.spread for one in signals]) * math.sqrt(step / width)
    if not (rest := _rest_before_motion(means, length, STILL + 4 * noises)):
        return None

    # The column that leaves its rest most plainly gives the time.
    first, end = rest
    onsets = means[:, end - 1 : end + math.ceil(ONSET * radian / width)]
    leader = int(np.ptp(onsets, axis=1).argmax())
    signal, level = signals[leader], float(np.median(means[leader, end - length : end]))
    is_position = units[leader] in ("m", "rad")
    departures = abs(onsets[leader] - level)
    risen = end + int((departures > min(RISE * departures.max(), 0.7)).argmax())
    resting, last = max(first + 1, end - 2 * length), risen + (1 if is_position else 2)
    rows = np.flatnonzero((signal.t >= resting * width) & (signal.t <= last * width))
    rows = rows[:: 1 + len(rows) // MOST_ROWS]
    if len(rows) < 5 or (start := _sudden_start(signal.t[rows], signal.values[rows], radian)) is None:
        return None
    before = means[leader, resting : int(start / width)]
    if len(before) < length - 2 or before.std() > TREMOR * np.ptp(onsets[leader]) + noises[leader, end - length]:
        return None
    if is_position:
        start = _first_turn(signal, start, level * signal.spread, radian)
    return float(overlay.recording.t[overlay.is_used][overlay.t.searchsorted(start)])


def _model_waits(system: System, overlay: Overlay) -> bool:
    """Whether the model itself keeps the matched quantities still at first, as for a block that sticks."""
    try:
        trajectory = Trajectory(system, PREVIEW_TOLERANCE)
        rows = held_at_end(trajectory, np.linspace(0, min(PREVIEW_PHASE / trajectory.rate, overlay.t[-1]), 200))
        early = overlay.predicted(system, rows)[:, :3]
    except ValueError:
        return False
    rounding = ROUNDING * np.nanstd(overlay.measured, axis=1)
    is_in_equilibrium = all(np.ptp(rows[name]) <= rounding.max() for name in rows if name != "t")
    return bool((np.ptp(early, axis=1) <= rounding).all()) and not is_in_equilibrium


def proposed_start(system: System, overlay: Overlay) -> float | None:
    """The time on the file's clock (s) from which to fit, or None if all the rows will do.

    It is rounded down to a few digits, which choose the same rows.
    """
    release = release_time(overlay)
    if release is None or _model_waits(system, overlay):
        return None
    t = overlay.recording.t
    before = float(t[t.searchsorted(release) - 1])
    rounded = (math.floor(release * 10**digits) / 10**digits for digits in range(1, 10))
    return next((time for time in rounded if before < time <= release), release)


def advice_on_release(start: float) -> str:
    return tr("The data rest until a release at {t:.10g} s, so choose a stretch that begins there.", t=start)
