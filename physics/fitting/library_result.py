"""The result that the library's `fit` returns."""

from functools import cached_property

from ..model import Array
from ..numerics.work import finish
from .comparison import Verdict, comparing
from .fit_table import fit_table
from .fitted_motion import FittedMotion
from .overlay import Overlay
from .report import in_words
from .result import Fit


class FitResult(Fit):
    """A fit, with the curves that a program needs to draw it. They have a row for each match, in SI units."""

    @cached_property
    def _overlay(self) -> Overlay:
        return Overlay(type(self.system), self.recording, self.settings)

    @property
    def t(self) -> Array:
        """The times of the rows that were used, on the data's own clock (s)."""
        return self.recording.t[self._overlay.is_used]

    @cached_property
    def residuals(self) -> Array:
        """The data less the model, with NaN for a gap."""
        return finish(FittedMotion(self).residuals(self._overlay))

    @property
    def model(self) -> Array:
        """What the model gives for each measurement, with its zero."""
        return self._overlay.measured - self.residuals

    def compare(self, other: Fit) -> Verdict:
        """Which of two fits to the same rows is `better`: 0 for this one, 1 for the other, or None for neither."""
        return finish(comparing(self, other))

    def _repr_markdown_(self) -> str:
        return fit_table(self, self._overlay.channels)

    def __repr__(self) -> str:
        lines = [f"{name} = {in_words(estimate)}" for name, estimate in self.estimates.items()]
        for channel, rms in zip(self._overlay.channels, self.rms, strict=True):
            lines.append(f"rms of {channel.column.name} = {rms:.4g} {channel.unit}".rstrip())
        return "\n".join([f"A fit of the {self.system.name} to {self.rows:,} rows", *lines, *self.remarks])
