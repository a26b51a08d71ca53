"""Writes a fit's numbers as a lab report would."""

import math

from ..model.names import RAISED
from ..translation import numeral, tr
from .result import Estimate

NOT_DETERMINED = tr("not determined")


def with_uncertainty(value: float, uncertainty: float) -> str:
    """A value and its uncertainty, rounded to the uncertainty's second figure, as in "1.44808 ± 0.00012"."""
    if not (uncertainty > 0 and math.isfinite(uncertainty)):
        return numeral(f"{value:.10g}".replace("-", "−"))
    last = math.floor(math.log10(float(f"{uncertainty:.1e}"))) - 1
    power = math.floor(math.log10(max(abs(value), uncertainty)))
    shift = power if not -4 <= power <= 5 else 0
    places = min(max(shift - last, 0), 16)
    number, error = (f"{round(part, -last) / 10.0**shift + 0.0:.{places}f}" for part in (value, uncertainty))
    text = f"{number} ± {error}".replace("-", "−")
    return numeral(f"({text}) × 10{str(shift).translate(RAISED)}" if shift else text)


def in_words(estimate: Estimate) -> str:
    """An estimate in SI units. One that the data cannot determine gets no number."""
    if estimate.uncertainty is None:
        return NOT_DETERMINED
    return with_uncertainty(estimate.value, estimate.uncertainty) + f" {estimate.unit}".rstrip()
