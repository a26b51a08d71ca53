"""States a fit in numbers: the unknowns as one vector, and the data that they must explain."""

import math
from typing import NamedTuple

import numpy as np

from ..model import Array, System
from ..model.names import shown
from ..model.state import Restart
from ..numerics import Indices
from ..translation import tr
from .choices import fitted_starts, keeps_contacts, quietly_changed
from .overlay import Overlay, rms
from .settings import zero_name
from .signals import signal_of

MAX_UNKNOWNS = 60
QUIET = 0.1  # of the greatest spread in the same unit
LEAST_ERROR = 1e-13  # of a column's spread: the rounding in the model


class Guess(NamedTuple):
    """Values for all that a fit varies."""

    x: Array  # as `Problem` lays it out
    restarts: tuple[Restart, ...] = ()  # in the order of their times


class Problem:
    """The vector of unknowns has the free constants, then the starts, and then the zeros.

    A constant that must be positive, such as a length, is there as its logarithm. So it can cross many decades in a
    few steps, and never reaches a mirror image of the solution at a negative value.
    """

    def __init__(self, system: System, overlay: Overlay) -> None:
        self.system, self.overlay, settings = system, overlay, overlay.settings
        self.signals = [
            signal_of(overlay.t, values, channel.unit == "rad", channel.wraps)
            for channel, values in zip(overlay.channels, overlay.measured, strict=True)
        ]
        # A part that hardly moves is judged by the scale of the others in its unit, and not by its own noise.
        spreads, details = np.array([(signal.spread, signal.detail) for signal in self.signals]).T
        of_matches = np.array([channel.unit for channel in overlay.channels])
        is_alike = (of_matches[:, None] == of_matches) & (of_matches != "")
        self._largest_alike = (is_alike * spreads).max(axis=1)
        self.spreads = np.maximum(spreads, QUIET * self._largest_alike)
        self.details = np.maximum(details, QUIET * (is_alike * details).max(axis=1))
        self.noises = np.array([signal.noise for signal in self.signals])
        self.time_scale = min(signal.time_scale for signal in self.signals)  # s
        self.duration = float(overlay.t[-1])  # s

        self.constants = [name for name in settings.free if name in system.parameters() and name not in system.starts()]
        self.starts = fitted_starts(system, settings)
        self.free_zeros = [index for index in range(len(overlay.channels)) if zero_name(index) not in settings.fixed]
        self.parameters = [*self.constants, *self.starts]
        self.names = [*self.parameters, *map(zero_name, self.free_zeros)]
        self.is_constant, self.is_start = np.isin(self.names, self.constants), np.isin(self.names, self.starts)
        units = [system.parameter(name).unit for name in self.parameters]
        self.is_angle = np.isin([*units, *(overlay.channels[index].unit for index in self.free_zeros)], ["rad"])
        self._pinned = {name: float(system.values[name]) for name in system.starts() if name in settings.fixed}
        self._keeps_contacts = keeps_contacts(system, settings)
        self._check()

        count = len(self.names)
        self.is_logarithm, self._widths = np.zeros(count, dtype=bool), np.ones(count)
        self.lows, self.highs = np.full(count, -math.inf), np.full(count, math.inf)
        for index, name in enumerate(self.parameters):
            self._declare(index, name)
        self._widths[len(self.parameters) :] = [self._width_of_zero(index) for index in self.free_zeros]

    def _width_of_zero(self, match: int) -> float:
        """A column that varies little about a high level, as a top's tilt does, may be off by more than its spread."""
        spread, level = self.spreads[match], abs(self.signals[match].values.mean() - self.overlay.zeros[match])
        most = 1.0 if self.overlay.channels[match].unit == "rad" else math.inf
        return float(min(max(spread, 0.1 * level), 300 * spread, most))

    def _check(self) -> None:
        for channel, signal, alike in zip(self.overlay.channels, self.signals, self._largest_alike, strict=True):
            if signal.spread <= LEAST_ERROR * max(abs(signal.values).max(), alike):
                raise ValueError(
                    tr(
                        "the column {column} does not change in the chosen time; match another column",
                        column=shown(channel.column.name),
                    )
                )
        count, values = len(self.names), sum(len(signal.t) for signal in self.signals)
        if not count:
            raise ValueError(tr("everything is fixed, so there is nothing to fit; free a constant or a start"))
        if count > MAX_UNKNOWNS:
            raise ValueError(
                tr(
                    "there are {count} values to fit, and the limit is {limit}; fix some of them",
                    count=count,
                    limit=MAX_UNKNOWNS,
                )
            )
        if values < count + 2:
            raise ValueError(
                tr(
                    "{values} measurements are too few to fit {count} values; use more, or fix some values",
                    values=values,
                    count=count,
                )
            )

    def _declare(self, index: int, name: str) -> None:
        parameter, value = self.system.parameter(name), self.system.values[name]
        low, high = parameter.slider
        if self.is_constant[index] and low > 0 and value > 0 and parameter.unit != "rad":
            self.is_logarithm[index] = True
            self.lows[index], self.highs[index] = math.log(max(parameter.low, 1e-60)), math.log(parameter.high)
            return
        self.lows[index], self.highs[index] = parameter.low, parameter.high
        self._widths[index] = 1.0 if parameter.unit == "rad" else (high - low) / 2
        if self.is_constant[index] and low == 0 and value >= 0:  # a drag or a friction
            self.lows[index] = max(parameter.low, 0.0)

    def sizes(self, x: Array) -> Array:
        """For each unknown, a change that would be large but not absurd."""
        grows = (self.is_constant | self.is_start) & ~(self.is_angle | self.is_logarithm)
        return np.maximum(self._widths, grows * abs(x))

    def vector(self, system: System, zeros: Array) -> Array:
        """The unknowns that stand for this system, and for these zeros of all the matches."""
        x = np.array([*(system.values[name] for name in self.parameters), *zeros[self.free_zeros]], dtype=float)
        return np.log(x, out=x, where=self.is_logarithm)

    def values(self, x: Array) -> Array:
        """Each unknown in its SI unit."""
        return np.exp(x, out=x.copy(), where=self.is_logarithm)

    def system_at(self, x: Array) -> System:
        """A ValueError says why the system cannot have these values."""
        given = dict(zip(self.parameters, self.values(x).tolist(), strict=False))
        return quietly_changed(self.system, self._pinned | given, self._keeps_contacts)

    def zeros_at(self, x: Array) -> Array:
        """The zero of every match."""
        zeros = self.overlay.zeros.copy()
        zeros[self.free_zeros] = x[len(self.parameters) :]
        return zeros

    def rows(self, start: float, end: float, most: float = math.inf) -> Indices:
        """The numbers of the rows from one time to another (s), thinned evenly if there are more than `most`."""
        t = self.overlay.t
        first, last = int(t.searchsorted(start)), int(t.searchsorted(end, side="right"))
        return np.arange(first, last, max(int((last - first) / most), 1))

    def misfits(self, residuals: Array) -> Array:
        """For each match, the rms that its noise cannot explain, in its own unit."""
        return np.sqrt(np.maximum(rms(residuals) ** 2 - self.noises**2, 0))

    def misfit(self, residuals: Array) -> float:
        """One number for all the matches: 0 for a perfect model, and about 1 for one that has lost the data."""
        return float(rms(self.misfits(residuals) / self.details))
