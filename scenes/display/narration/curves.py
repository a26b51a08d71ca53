"""A curve as it is put into words: its name, its points, and how finely its numbers may be told."""

import html
import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from physics.model import Array
from physics.translation import translated
from scenes.declare import Quantity
from scenes.declare.text.typeset import mathml
from scenes.display.tools.figures import fixed
from scenes.motion import Motion, Window
from scenes.session.tools.curves import LEAST_VARIATION, is_flat

SAMPLES_PER_RADIAN, FEWEST_SAMPLES, MOST_SAMPLES = 12, 2000, 20_000
MOST_JUMPS = 1000  # More than this is chatter.
EYE = 50  # The eye reads a graph to about one part in this many of its range.


def _plain(symbol: str) -> str:
    """A symbol without its TeX, which a screen reader would spell out."""
    if not re.search(r"[\\_^{]", symbol):
        return translated(symbol)
    return " ".join(html.unescape(re.sub("<.*?>|\u2062", " ", mathml(symbol))).split())


def spoken_name(quantity: Quantity) -> str:
    """A quantity's words and then its symbol, as plain text in the present language."""
    return " ".join(filter(None, (translated(quantity.words), _plain(quantity.symbol))))


class Scale(NamedTuple):
    """How the values along one axis are written."""

    unit: str
    places: int  # after the decimal point

    @classmethod
    def of(cls, values: Array, unit: str, figures: int = 0, whole: bool = False) -> "Scale":
        """A scale that is as fine as the eye's on a graph of these values, and gives the greatest so many figures."""
        values = values[np.isfinite(values)]
        size = abs(values).max(initial=0)
        if whole or size < LEAST_VARIATION:
            return cls(unit, 0)
        by_eye = math.ceil(-math.log10((size if is_flat(values) else np.ptp(values)) / EYE))
        return cls(unit, max(by_eye, figures - 1 - math.floor(math.log10(size))))

    def __call__(self, value: float) -> str:
        return fixed(float(value), self.places, self.unit)

    def bare(self, value: float) -> str:
        """The value without its unit, for a column whose heading has that."""
        return fixed(float(value), self.places, "")


class Curve(NamedTuple):
    """Values against x, in the units that are shown. It may have gaps, where y is not finite."""

    name: str
    x: Array
    y: Array
    x_unit: str
    quantity: Quantity  # This gives the unit of y.

    def without_gaps(self) -> "Curve":
        is_known = np.isfinite(self.x) & np.isfinite(self.y)
        return self._replace(x=self.x[is_known], y=self.y[is_known])

    def scale(self, figures: int) -> Scale:
        return Scale.of(self.y, self.quantity.unit, figures, self.quantity.whole)


def sampling_times(motion: Motion, window: Window) -> Array:
    """Times (s) that resolve the motion in a window, with both sides of each jump."""
    end = min(window.end, motion.end)
    start = min(window.start, end)
    count = np.clip(SAMPLES_PER_RADIAN * motion.trajectory.rate * (end - start), FEWEST_SAMPLES, MOST_SAMPLES)
    jumps: Sequence[float] = motion.trajectory.jump_times(start, end)[-MOST_JUMPS:]
    times = np.concatenate([np.linspace(start, end, int(count)), jumps, np.nextafter(jumps, math.inf)])
    return np.unique(times[times <= end])
