"""The motion that a fit has found. For chaotic data it is in pieces, each of which sets off from its own restart."""

import numpy as np
from numpy.typing import ArrayLike

from ..model import Array, Rows
from ..numerics.work import Work
from ..solver.trajectory import Trajectory
from .overlay import Overlay
from .result import Fit
from .shots import chunks, held_at_end, prepared

TOLERANCE = 1e-11  # per step; the model's own error is then far below that of any measurement


class FittedMotion:
    """Its times are on the model's clock, which starts at the first row that the fit has used."""

    def __init__(self, fit: Fit) -> None:
        self._fit = fit
        self._starts = [0.0, *(restart.t for restart in fit.restarts)]
        self._trajectories: dict[int, Trajectory] = {}

    def _piece(self, number: int) -> Trajectory:
        if number not in self._trajectories:
            restart = self._fit.restarts[number - 1] if number else None
            self._trajectories[number] = Trajectory(self._fit.system, TOLERANCE, start=restart)
        return self._trajectories[number]

    def prepare(self, until: float) -> Work[None]:
        """Compute the motion up to this time (s), so that `sample` need not."""
        for number, (start, end) in enumerate(zip(self._starts, [*self._starts[1:], until], strict=True)):
            if start < until:
                for _ in prepared(self._piece(number), start, min(end, until)):
                    yield start / until
                yield start / until

    def sample(self, times: ArrayLike) -> Rows:
        """Every column at these times (s). A motion that an event has ended stays as it was then."""
        t = np.array(times, dtype=float, ndmin=1)
        numbers = np.maximum(np.searchsorted(self._starts, t, side="right") - 1, 0)
        rows = {name: np.empty(len(t)) for name in self._fit.system.columns}
        for number in np.unique(numbers).tolist():
            for name, values in held_at_end(self._piece(number), t[numbers == number]).items():
                rows[name][numbers == number] = values
        return rows

    def residuals(self, overlay: Overlay) -> Work[Array]:
        """The data less this motion and the overlay's zeros, with a row for each match."""
        parts, done = [], 0
        for times in chunks(overlay.t, self._piece(0).rate):
            yield from self.prepare(float(times[-1]))
            parts.append(overlay.residuals(self._fit.system, self.sample, slice(done, done + len(times))))
            done += len(times)
        return np.concatenate(parts, axis=1)
