"""Gives the matched columns of a recording at any time between its rows."""

import numpy as np

from ..model import Array
from ..numerics import seeded_random
from .overlay import Overlay, within_half_turn

LONGEST_BRIDGE = 2.5  # usual steps of the time; a longer interval between two values is a gap


class Readings:
    """The matched columns less their zeros, at any time on the model's clock."""

    def __init__(self, overlay: Overlay) -> None:
        self.channels = overlay.channels
        self._series: list[tuple[Array, Array, float]] = []  # the times, the values and the longest bridge
        for values, zero in zip(overlay.measured, overlay.zeros, strict=True):
            t, known = overlay.t[np.isfinite(values)], values[np.isfinite(values)]
            steps = np.sort(np.diff(t[:10_000]))
            self._series.append((t, known - zero, LONGEST_BRIDGE * steps[int(0.9 * (len(steps) - 1))]))

    def times(self, channel: int, count: int) -> Array:
        """Some of the times at which a column has a value, in no even pattern that a period could fall in with."""
        t = self._series[channel][0]
        return t[np.append(0, seeded_random(count - 1) * len(t)).astype(int)]

    def at(self, t: float, channels: list[int]) -> Array:
        """These columns' values, by linear interpolation. A value is NaN in a gap, and beyond its column's ends."""
        found = np.full(len(channels), np.nan)
        for place, channel in enumerate(channels):
            times, values, longest_bridge = self._series[channel]
            after = int(times.searchsorted(t))
            if after < len(times) and times[after] == t:
                found[place] = values[after]
            elif 0 < after < len(times) and (step := times[after] - times[after - 1]) <= longest_bridge:
                change = values[after] - values[after - 1]
                change = within_half_turn(change) if self.channels[channel].wraps else change
                found[place] = values[after - 1] + change * (t - times[after - 1]) / step
        return found
