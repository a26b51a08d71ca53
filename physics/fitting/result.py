"""The result of a fit. All that it says is plain data, so that it can be saved and shown again without fitting."""

from dataclasses import dataclass
from typing import NamedTuple

from ..model import System
from ..model.recording import Recording
from ..model.state import Restart
from .settings import FitSettings


class Estimate(NamedTuple):
    """A fitted value, or a prediction that follows from the fitted values, in SI units."""

    value: float
    uncertainty: float | None  # one standard deviation, or None if the data cannot determine the value
    unit: str
    label: str


class FitFailed(ValueError):
    """No values were found with which the model follows the data."""


@dataclass(frozen=True)
class Fit:
    """What a fit has found."""

    system: System  # with the fitted values
    recording: Recording
    settings: FitSettings  # with the fitted zeros, and with the proper spelling of each name
    estimates: dict[str, Estimate]  # the free parameters in their order, then the starts, then the zeros
    predictions: dict[str, Estimate]  # those of the system's theory that are numbers and depend on the fitted values
    rms: tuple[float, ...]  # of the residuals of each match, in its SI unit
    rows: int  # how many rows of the data were used
    remarks: tuple[str, ...] = ()  # whole sentences: what is not determined, a pattern in the residuals, and the like
    restarts: tuple[Restart, ...] = ()  # where the model sets off afresh; only a chaotic motion has any

    @property
    def values(self) -> dict[str, float]:
        """Each fitted value, keyed by its name."""
        return {name: estimate.value for name, estimate in self.estimates.items()}

    @property
    def uncertainties(self) -> dict[str, float | None]:
        """One standard deviation of each fitted value, or None if the data cannot determine it."""
        return {name: estimate.uncertainty for name, estimate in self.estimates.items()}
