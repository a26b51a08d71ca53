"""The result of a fit as tables for a notebook. Its numbers are in SI, with the units of the page beside them."""

from collections.abc import Sequence

from ..analysis.theory import formulas
from ..model.parameters import Unit
from ..model.tables import VALUE_HEADINGS, Heading, code, document, folded, math, number, table, unbroken
from .fit_wording import RMS_FIGURES, Line, prediction_lines, rms_lines, unit_for_size, value_lines
from .overlay import Channel
from .report import NOT_DETERMINED, with_uncertainty
from .result import Estimate, Fit

FITTED_HEADINGS = (*map(Heading, ("Fitted", "Symbol", "Name")), *VALUE_HEADINGS)
PREDICTION_HEADINGS = (*map(Heading, ("What follows", "Formula", "Key")), *VALUE_HEADINGS)
RMS_HEADINGS = (Heading("Column"), Heading("Model"), Heading("Residual rms", is_numeric=True), *VALUE_HEADINGS[1:])


def _row(line: Line, tex: str, estimate: Estimate) -> list[str]:
    names = [line.label, math(tex), code(line.name)]
    if estimate.uncertainty is None:
        return [*names, NOT_DETERMINED, "", ""]
    in_si = with_uncertainty(estimate.value, estimate.uncertainty)
    converted = "" if line.text.startswith(in_si) else line.text  # The page may use SI too.
    return [*names, unbroken(in_si), unbroken(estimate.unit), unbroken(converted)]


def _formula(fit: Fit, name: str) -> str:
    """The TeX of a prediction. The items of a list have its name and a number."""
    known = formulas(fit.system)
    return next((known[name[:end]].text for end in range(len(name), 0, -1) if name[:end] in known), "")


def fit_table(fit: Fit, channels: Sequence[Channel]) -> str:
    """The fitted values, what follows from them, the rms of each match, and the remarks."""
    symbols = {name: parameter.symbol for name, parameter in fit.system.parameters().items()}
    values = {line.name: _row(line, symbols.get(line.name, ""), fit.estimates[line.name]) for line in value_lines(fit)}
    following = {
        line.name: _row(line, _formula(fit, line.name), fit.predictions[line.name]) for line in prediction_lines(fit)
    }
    residuals = []
    for channel, rms, line in zip(channels, fit.rms, rms_lines(fit), strict=True):
        converted = line.text if unit_for_size(rms, channel.unit) != Unit(channel.unit) else ""
        in_si = number(rms, RMS_FIGURES, zeros=True)
        residuals.append([code(line.name), code(channel.observable.text), in_si, channel.unit, converted])
    return document(
        f"{fit.system.display_title()}: a fit to {fit.rows:,} rows",
        table(FITTED_HEADINGS, folded(values)),
        table(PREDICTION_HEADINGS, folded(following)),
        table(RMS_HEADINGS, residuals),
        *fit.remarks,
    )
