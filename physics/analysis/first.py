"""The first moment at which something happens in a motion."""

from collections.abc import Callable

import numpy as np

from ..model import Array
from ..model.numerics import edge
from ..solver.trajectory import Trajectory

PHASE_STEP = 0.2  # rad of the fastest motion between samples
CHUNK, CHUNKS = 250, 40  # so the search covers 2,000 rad

Signal = Callable[[Array], Array]  # from times


def horizon(trajectory: Trajectory) -> float:
    """How far the search goes (s)."""
    return CHUNK * CHUNKS * PHASE_STEP / trajectory.rate


def _first_fall(trajectory: Trajectory, signal: Signal, noise: float) -> float | None:
    """When a signal first comes down to zero, after it has been above the noise."""
    armed = False
    for chunk in range(CHUNKS):
        times = np.arange(chunk * CHUNK, (chunk + 1) * CHUNK + 1) * PHASE_STEP / trajectory.rate
        values = signal(times)
        risen = np.logical_or.accumulate(values > noise) | armed
        if (falls := np.flatnonzero(risen & (values <= 0))).size:
            low, high = times[falls[0] - 1], times[falls[0]]
            return edge(lambda t: ~(signal(t) <= 0), low, high, rounds=7)[1]  # to 1e-12 of a step
        armed = bool(risen[-1])
    return None


def _column(trajectory: Trajectory, name: str) -> Signal:
    def values(times: Array) -> Array:
        rows = trajectory.sample(times)
        return rows[name] if name in rows else trajectory.system.derive(rows)[name]

    return values


def reaches(trajectory: Trajectory, name: str, level: float) -> float | None:
    """When a column first comes to a level. If it starts there, when it first comes back."""
    column = _column(trajectory, name)
    excess = column(np.linspace(0, 1 / trajectory.rate, 6)) - level
    noise = 1e-12 * max(abs(level), float(abs(excess).max()))
    side = np.sign(excess[np.argmax(abs(excess) > noise)])
    return _first_fall(trajectory, lambda times: side * (column(times) - level), noise)


def turns(trajectory: Trajectory, name: str, sense: int) -> float | None:
    """When a column first has a maximum (sense 1) or a minimum (−1), after the start."""
    column, gap = _column(trajectory, name), 1e-4 / trajectory.rate
    noise = 1e-12 * float(abs(column(np.linspace(0, 1 / trajectory.rate, 6))).max())
    found = _first_fall(trajectory, lambda times: sense * (column(times + gap) - column(times)), noise)
    return None if found is None else found + gap / 2
