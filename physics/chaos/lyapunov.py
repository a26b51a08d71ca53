"""The greatest Lyapunov exponent, by Benettin's method: follow a neighbour, and pull it back whenever it has strayed.

The exponent is the slope of the logarithm of its whole growth, by least squares. The uncertainty comes from the scatter
of that slope between tenths of the run, and is never less than one e-fold in the whole of it.
"""

import math
from typing import NamedTuple

import numpy as np

from ..model import Array, System
from ..model.numerics import scattered
from ..model.stopped import Stopped
from ..model.work import Work, finish
from ..solver.copies import demand_copies
from ..solver.run import check_work
from ..solver.scales import scales
from ..solver.stepper import Stepper
from ..solver.trajectory import BRIEFEST
from .section import checked_times

GAP = 1e-7  # to the neighbour, in the state's own sizes
TOLERANCE = 1e-10
OF_GAP = 1e-6  # the tolerance of the gap, against its own length
USUAL_PHASE = 4000.0  # rad of the fastest motion: long enough for two figures
BLOCKS = 10
SAMPLES = 2000  # of the growth
TOTALS = "dissipated", "work"  # they only add up what happens, and are no part of the motion
SURE = 3  # uncertainties above zero


class Exponent(NamedTuple):
    lyapunov: float  # 1/s
    uncertainty: float  # one standard error

    @property
    def time(self) -> float | None:
        """In which an error grows e-fold (s), unless the exponent cannot be told from zero or is below it."""
        return 1 / self.lyapunov if self.lyapunov > SURE * self.uncertainty else None


class Growth:
    """Of the gap between a motion and its neighbour, from `skip` to `duration` (s)."""

    def __init__(self, system: System, duration: float, skip: float) -> None:
        self._system, (self._duration, self._skip) = system, checked_times(duration, skip)
        check_work(system, self._duration)
        self._rate, sizes = scales(system).rate, scales(system).sizes
        self._counts = np.array([name not in TOTALS for name in system.state_names])
        self._sizes, self._gap = np.where(sizes > 0, sizes, 1), GAP
        self._samples: list[tuple[float, float]] = []  # the time, and the logarithm of the growth

    def _rhs(self, t: float, pair: Array) -> Array:
        """The state, and then the way to its neighbour, as a vector of about unit length."""
        state, way, unit = pair[: len(self._sizes)], pair[len(self._sizes) :], self._gap * self._sizes
        slope = np.array(self._system.rhs(t, state))
        return np.concatenate([slope, (self._system.rhs(t, state + unit * way) - slope) * (self._counts / unit)])

    def _stepper(self, t: float, state: Array, way: Array, size: float) -> Stepper:
        self._gap = max(GAP, 1e-10 * float(abs(self._counts * state / self._sizes).max()))  # clear of the rounding
        own = np.maximum(TOLERANCE * self._system.error_scales(scales(self._system).sizes), 1e-150)
        tolerances = TOLERANCE, np.append(own, np.full(len(way), OF_GAP))
        pair = np.append(state, way / np.linalg.norm(way))
        return Stepper(self._rhs, t, pair, size, 1 / self._rate, tolerances)  # type: ignore[arg-type]

    def work(self) -> Work[Exponent]:
        system, count = self._system, len(self._sizes)
        t, state, way = 0.0, np.array(system.initial_state(), dtype=float), self._counts * (scattered(count) - 0.5)
        stepper, removed, mark, steps = self._stepper(t, state, way, 0.05 / self._rate), 0.0, 0.0, 0
        span = self._duration - self._skip
        due, longest = self._skip, min(1 / self._rate, span / (10 * BLOCKS))
        while t < self._duration:
            most = max(float(system.longest_step(t, state)), BRIEFEST / self._rate)
            try:
                step = stepper.step(min(most, longest if t >= self._skip else self._skip - t + longest))
                mark, steps = (t, 0) if t > mark + 1 / self._rate else (mark, steps + 1)
                if steps > system.patience:
                    raise Stopped(t, "")
            except Stopped:
                raise Stopped(t, system.why_stopped(t, state)) from None
            t, state, way = stepper.t, step.last[:count], step.last[count:]
            length = float(np.linalg.norm(way))
            if t >= due:
                self._samples.append((t, removed + math.log(length)))
                due = t + span / SAMPLES
            if not 0.25 < length < 4:
                stepper, removed = self._stepper(t, state, way, step.length), removed + math.log(length)
            yield min(t / self._duration, 1)
        found = self.so_far()
        assert found
        return found

    def so_far(self) -> Exponent | None:
        if len(self._samples) < 5 * BLOCKS:
            return None
        t, growth = np.transpose(self._samples)
        even = np.linspace(t[0], t[-1], SAMPLES)
        growth, span = np.interp(even, t, growth), t[-1] - t[0]
        blocks = _slopes(even.reshape(BLOCKS, -1), growth.reshape(BLOCKS, -1))
        scatter = 1.2 * blocks.var(ddof=1) / BLOCKS  # a fitted slope of a random walk has 6/5 of its mean's variance
        return Exponent(float(_slopes(even, growth)), math.sqrt(scatter + 1 / span**2))


def _slopes(x: Array, y: Array) -> Array:
    """By least squares, along the last axis."""
    x = x - x.mean(axis=-1, keepdims=True)
    return (x * y).sum(axis=-1) / (x * x).sum(axis=-1)


def lyapunov(system: System, duration: float, skip: float = 0.0) -> Exponent:
    """The greatest Lyapunov exponent and its uncertainty (1/s). `skip` leaves out the first seconds of the duration."""
    demand_copies(system, "Lyapunov exponent")
    return finish(Growth(system, duration, skip).work())
