"""A graph's legend, as HTML. Wherever series must be told apart, each name follows a sample of its style."""

from collections.abc import Sequence

from physics.translation import tr
from scenes.declare import Quantity
from scenes.declare.line_styles import LineStyle
from scenes.declare.text.typeset import escaped, mathml
from scenes.declare.text.wording import with_unit
from scenes.display.stage.samples import dot_sample, line_sample, vertical_sample
from scenes.series import Mark, Provenance, Series, axis_units

KEPT_RUN = tr("Kept run")


def inked(color: str, markup: str) -> str:
    return f'<span class="{color}-ink">{markup}</span>'


def _name(quantity: Quantity) -> str:
    return mathml(quantity.symbol) if quantity.symbol else escaped(quantity.label)


def name_with_unit(quantity: Quantity) -> str:
    """A quantity's symbol or else its label, and then its unit, as HTML."""
    return with_unit(_name(quantity), escaped(quantity.unit))


def sample(series: Series) -> str:
    """The picture of how a series is drawn."""
    if series.mark is Mark.VERTICAL:
        return vertical_sample(series.style.dashes)
    if series.mark is Mark.DOTS:
        return dot_sample(series.style.marker)
    return line_sample(series.style, series.mark is Mark.LEVEL or series.shows_present)


def kept_entry(series: Sequence[Series]) -> list[str]:
    """The one entry that stands for all the series of a kept run, if there are any."""
    kept = [one for one in series if one.provenance is Provenance.KEPT]
    if not kept:
        return []
    picture = sample(kept[0]) if kept[0].mark is Mark.DOTS else line_sample(LineStyle(is_thin=True))
    return [inked("muted", picture + escaped(KEPT_RUN))]


def legend(series: Sequence[Series]) -> str:
    """Each name in its colour. If the curves share a unit, it is written once, after them."""
    curves = [one for one in series if not one.is_comparison and one.mark not in (Mark.DOTS, Mark.VERTICAL)]
    shares_unit = len(curves) > 1 and len(axis_units(curves)) == 1
    needs_samples = sum(one.is_curve for one in series) > 1
    entries = [
        inked(
            one.quantity.color,
            (sample(one) if needs_samples else "") + (_name if shares_unit else name_with_unit)(one.quantity),
        )
        for one in curves
        if one.is_named and one.mark is not Mark.POSITION  # a dot marks the present on every graph, and needs no name
    ]
    if shares_unit and curves[0].quantity.unit:
        entries.append(inked("text", f"({escaped(curves[0].quantity.unit)})"))
    for one in series:
        if one.is_named and one.mark in (Mark.DOTS, Mark.VERTICAL):
            needs_unit = one.mark is Mark.DOTS and one.quantity.unit not in axis_units(curves)
            name = name_with_unit(one.quantity) if needs_unit else _name(one.quantity)
            entries.append(inked(one.quantity.color, sample(one) + name))
    return " ".join([*entries, *kept_entry(series)])
