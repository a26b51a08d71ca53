"""Watches the balances of one motion whose steps are not kept, as `balance.py` describes."""

import math

import numpy as np

from ..model import Array, Mode, System, capabilities
from ..model.outcome import Stopped
from ..model.state import Samples
from . import balance
from .scales import scales


class BalanceWatch:
    """The caller checks a state now and then. If it fails, the caller goes back to the last one that passed."""

    def __init__(self, system: System, tolerance: float) -> None:
        self._system, self._tolerance, self._rate = system, tolerance, scales(system).rate
        watched = balance.watched(system)
        self._names, self._scales = list(watched), np.array([scale or math.inf for scale in watched.values()])
        self._at_start = self._measured(0.0, np.array(system.initial_state(), dtype=float), system.mode())[0]
        self._drifts, self._passed_at = np.zeros(len(watched)), 0.0
        self.longest = math.inf  # s, of a step; a failure lowers it

    @np.errstate(all="ignore")
    def _measured(self, t: float, state: Array, mode: Mode) -> tuple[Array, Array]:
        """The value of each balance, and the size of its parts. Whole turns of a phasor change neither."""
        if not self._names:
            return np.empty(0), np.empty(0)
        angles = np.angle(capabilities.phasors(self._system, state.tolist()))
        samples = Samples(np.array([t]), state[:, None], angles[:, None], mode.key[:, None])
        values, sizes = (of(self._system, self._names, samples) for of in (balance.values, balance.sizes))
        return values[:, 0], sizes[:, 0]

    def passes(self, t: float, state: Array, mode: Mode) -> bool:
        """Whether the balances have held since the last state that passed. If no steps can hold them, it stops."""
        values, sizes = self._measured(t, state, mode)
        drifts, grown = values - self._at_start, np.fmax(self._scales, sizes)
        failures = balance.fails(self._drifts, drifts, grown * balance.allowance(t, self._rate, self._tolerance))
        if not failures.any():
            self._drifts, self._scales, self._passed_at = drifts, grown, t
            self.longest /= math.sqrt(balance.SHORTER)
            return True
        self.longest = balance.SHORTER**2 * min(self.longest, t - self._passed_at)
        if balance.is_finest(self.longest, t, self._rate):
            raise Stopped(self._passed_at, balance.why_lost(self._names[failures.argmax()]))
        return False
