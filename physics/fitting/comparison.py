"""Says which of two fitted models follows the same data better, and whether the data can tell at all.

The log-likelihood ratio is a sum over the rows. It is set against its own scatter, as in Vuong's test. That scatter is
found from the slowest cosines, as in `uncertainty.py`, since neighbouring residuals are seldom independent.
"""

import math
from typing import NamedTuple

import numpy as np

from ..model import Array
from ..numerics.work import Work
from ..translation import tr
from .fitted_motion import FittedMotion
from .overlay import Overlay, rms
from .result import Fit

COSINES = 12
CLEAR = 2.18  # standard deviations: Student's t for that many degrees of freedom, at 95%
PENALTY = 3.0  # of the log-likelihood for each further value that is fitted; chance gives more only once in seventy
SIGNIFICANT = 3.0  # standard deviations from zero, for a constant that only one of two nested models has


# Each of these has a sentence for the first model, and then one for the second.
_IS_BETTER = (
    tr("The first model is better. Its rms is {percent:g}% smaller, which is more than chance would give."),
    tr("The second model is better. Its rms is {percent:g}% smaller, which is more than chance would give."),
)
_SIMPLER_WILL_DO = (
    tr("The data cannot tell these two models apart, so the first will do, since it fits fewer values."),
    tr("The data cannot tell these two models apart, so the second will do, since it fits fewer values."),
)


class Verdict(NamedTuple):
    """The result of a comparison."""

    better: int | None  # 0 for the first model and 1 for the second, or None if the data cannot tell them apart
    sentence: str


def _count(fit: Fit) -> int:
    """How many numbers the data have determined."""
    states = sum(len(restart.state) for restart in fit.restarts)
    return states + sum(uncertainty is not None for uncertainty in fit.uncertainties.values())


def _overlays(first: Fit, second: Fit) -> tuple[Overlay, Overlay]:
    one, other = (Overlay(type(fit.system), fit.recording, fit.settings) for fit in (first, second))
    if not (np.array_equal(one.t, other.t) and np.array_equal(one.measured, other.measured, equal_nan=True)):
        raise ValueError(
            tr("two fits can be compared only on the same columns and the same stretch of time; fit again")
        )
    return one, other


def _adds_something(larger: Fit, smaller: Fit) -> bool:
    """Whether a model that only frees more constants than another has moved one of them by more than chance would."""
    if type(larger.system) is not type(smaller.system) or not set(larger.settings.free) > set(smaller.settings.free):
        return False
    added = [(larger.estimates[name], name) for name in larger.settings.free if name not in smaller.estimates]
    return any(
        one.uncertainty and abs(one.value - smaller.system.values.get(name, 0)) > SIGNIFICANT * one.uncertainty
        for one, name in added
    )


def _advantage(residuals: list[Array]) -> tuple[float, float]:
    """The log-likelihood of the second model less that of the first, and its standard deviation."""
    squares = [np.nan_to_num(one) ** 2 for one in residuals]
    first, second = (np.maximum(rms(one) ** 2, 1e-300) for one in residuals)
    total = float(np.isfinite(residuals[0]).sum(axis=1) @ np.log(first / second)) / 2
    terms = (squares[0] / first[:, None] - squares[1] / second[:, None]).sum(axis=0) / 2
    places = (np.arange(len(terms)) + 0.5) / len(terms)
    sums = [terms @ np.cos(math.pi * number * places) for number in range(1, COSINES + 1)]
    return total, math.sqrt(2 * np.mean(np.square(sums)))


def comparing(first: Fit, second: Fit) -> Work[Verdict]:
    """Compare two fits to the same rows of the same columns. Other fits raise a ValueError."""
    residuals = []
    for fit, overlay in zip((first, second), _overlays(first, second), strict=True):
        residuals.append((yield from FittedMotion(fit).residuals(overlay)))
    total, deviation = _advantage(residuals)
    better = int(total > 0)
    winner, loser = (second, first) if better else (first, second)
    lead = abs(total) - PENALTY * max(_count(winner) - _count(loser), 0)
    if lead > max(CLEAR * deviation, PENALTY) or (lead > 0 and _adds_something(winner, loser)):
        gain = 1 - float(np.exp(np.mean(np.log(rms(residuals[better]) / rms(residuals[1 - better])))))
        return Verdict(better, _IS_BETTER[better].format(percent=float(f"{100 * gain:.2g}")))
    if _count(first) == _count(second):
        return Verdict(None, tr("The data cannot tell these two models apart."))
    return Verdict(None, _SIMPLER_WILL_DO[_count(second) < _count(first)])
