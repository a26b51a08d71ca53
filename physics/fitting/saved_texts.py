"""Makes the labels and the remarks of a fit translatable again, after a file has kept only their English."""

from dataclasses import replace

from ..analysis.theory import formulas
from .remark_texts import recognised
from .result import Estimate, Fit
from .settings import zero_label


def with_translatable_texts(fit: Fit) -> Fit:
    """An equal fit. A text that somebody has edited in the file stays as they wrote it."""
    labels = [parameter.label for parameter in fit.system.parameters().values()]
    labels += [formula.label for formula in formulas(fit.system).values()]
    labels += [zero_label(column.name) for column in fit.recording.columns]
    by_english = {label: label for label in labels}

    def relabelled(estimate: Estimate) -> Estimate:
        stem, comma, number = estimate.label.rpartition(", ")  # An item of a list has its number after the label.
        label = by_english.get(estimate.label) or by_english.get(stem, stem) + comma + number
        return estimate._replace(label=label)

    return replace(
        fit,
        estimates={name: relabelled(one) for name, one in fit.estimates.items()},
        predictions={name: relabelled(one) for name, one in fit.predictions.items()},
        remarks=tuple(map(recognised, fit.remarks)),
    )
