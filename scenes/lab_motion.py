"""A model's motion over the whole of a recording: its curves, its residuals and their rms."""

import math
import time
from typing import Protocol

import numpy as np

from physics.fitting.overlay import Overlay
from physics.model import Array, Rows, System
from physics.model.outcome import Ended, Stopped
from physics.model.state import Restart
from physics.numerics.work import Work
from physics.solver.trajectory import Trajectory
from scenes.thinning import thinned_curve

TOLERANCE = 1e-10  # per step; far below any instrument's noise, and quicker than a scene's
PHASE_STEP = 0.2  # rad of the fastest motion between the points of a curve
LEAST_POINTS = 1200  # on a curve; it also has one for each row of the data, up to the next number
FOR_ROWS = 20_000
MOST_POINTS = 200_000  # on a curve; one that would have more keeps only its extremes
BATCH_POINTS, BATCH_ROWS = 400, 4000  # the most of a curve's points, and of the data's rows, that are done in one go
STAGE = 0.004  # s of computing between two pauses


class PiecewiseMotion(Protocol):
    """The motion of a fit by multiple shooting, such as a `FittedMotion`."""

    def prepare(self, until: float) -> Work[None]: ...

    def sample(self, times: Array) -> Rows: ...


class ModelOverData:
    """What a system gives for each match, in SI units. It holds as much as `work` has computed so far."""

    def __init__(
        self,
        overlay: Overlay,
        system: System,
        piecewise: PiecewiseMotion | None = None,
        restarts: tuple[Restart, ...] = (),
        span: tuple[float, float] | None = None,
    ) -> None:
        """`piecewise` stands in for the system's plain run, and sets off afresh at the `restarts`.

        `span` is the time that a graph will show, on the file's clock (s). It is the whole recording unless given.
        """
        self.overlay, self.system, self._piecewise = overlay, system, piecewise
        self.span = span or (overlay.recording.t.item(0), overlay.recording.t.item(-1))
        self.restart_times = np.array([restart.t for restart in restarts if restart.t > 0])  # s, on the model's clock
        self.residuals = np.full_like(overlay.measured, np.nan)  # a row for each match, as in the overlay
        self.rows_done = 0
        self.is_done = False
        self.stop: Stopped | None = None  # why the motion does not reach the end of the data, if it does not
        self._curves: list[list[Array]] = [[np.empty((0, 2))] for _ in overlay.channels]
        self._squares, self._counts = np.zeros((2, len(overlay.channels)))

    @property
    def rms(self) -> Array:
        """The root mean square of each match's residuals so far, or NaN if it has none yet."""
        return np.sqrt(self._squares / np.where(self._counts, self._counts, np.nan))

    def curve(self, index: int) -> Array:
        """One match's expression plus its zero, as points (n × 2) against the model's clock."""
        return np.concatenate(self._curves[index])

    def work(self) -> Work[None]:
        """Compute it all, from the first row that is used to the end of the span."""
        overlay = self.overlay
        self._trajectory = Trajectory(self.system, TOLERANCE)
        last_row = overlay.t.item(-1)
        # Beyond the rows that were fitted, nothing holds a chaotic motion to the data.
        end = last_row if self._piecewise else max(self.span[1] - overlay.origin, last_row)
        step = min(PHASE_STEP / self._trajectory.rate, end / min(max(len(overlay.t), LEAST_POINTS), FOR_ROWS))
        if self._piecewise:
            yield from (0.0 for _ in self._piecewise.prepare(end))
        since = 0.0
        while since < end:
            until = min(since + BATCH_POINTS * step, end)
            until = yield from self._prepare(since, until, end)
            self._add_points(
                np.linspace(since, until, 2 + round((until - since) / step)), int(2 * end / step / MOST_POINTS)
            )
            last = int(overlay.t.searchsorted(until, side="right"))
            while self.rows_done < last:
                self._add_residuals(slice(self.rows_done, min(self.rows_done + BATCH_ROWS, last)))
                yield since / end
            since = end if self.stop and not isinstance(self.stop, Ended) else until
            yield since / end
        self.is_done = True

    def _prepare(self, since: float, until: float, end: float) -> Work[float]:
        """Compute the plain run from one time to another. Returns the time that it reaches."""
        try:
            while not (self._piecewise or self.stop):
                if self._trajectory.prepare(since, until, time.perf_counter() + STAGE) >= until:
                    break
                yield since / end
        except Stopped as stop:
            self.stop = stop.detached()
            return until if isinstance(stop, Ended) else max(stop.t, since)
        return until

    def _sample(self, times: Array) -> Rows:
        """A motion that an event has ended stays where it ended."""
        if self._piecewise:
            return self._piecewise.sample(times)
        return self._trajectory.sample(np.minimum(times, self.stop.t) if self.stop else times)

    def _add_points(self, times: Array, thinning: int) -> None:
        overlay = self.overlay
        values = overlay.predicted(self.system, self._sample(times)) + overlay.zeros[:, None]
        is_before_restart = np.diff(self.restart_times.searchsorted(times, side="right"), append=math.nan) > 0
        for curve, channel, measured, y in zip(self._curves, overlay.channels, overlay.measured, values, strict=True):
            is_gap = is_before_restart
            if channel.wraps:
                lowest = _start_of_turn(measured)
                y = (y - lowest) % math.tau + lowest
                is_gap = is_gap | (abs(np.diff(y, append=y[-1])) > math.pi)
            curve.append(thinned_curve(times, np.where(is_gap | ~np.isfinite(y), np.nan, y), thinning))

    def _add_residuals(self, rows: slice) -> None:
        found = self.residuals[:, rows] = self.overlay.residuals(self.system, self._sample, rows)
        is_known = np.isfinite(found)
        self._squares += (np.where(is_known, found, 0) ** 2).sum(axis=1)
        self._counts += is_known.sum(axis=1)
        self.rows_done = rows.stop


def _start_of_turn(measured: Array) -> float:
    """The angle (rad) from which an instrument counts its turn, such as −π or 0."""
    some = measured[:: max(len(measured) // 2000, 1)]
    some = some[np.isfinite(some)]
    middle = (some.min() + some.max()) / 2 if some.size else 0.0
    return math.pi * (round(middle / math.pi) - 1)
