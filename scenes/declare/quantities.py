"""What is read out and plotted: a name, a unit, a colour, and a way to get the number."""

import math
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from physics.model import Rows, System
from physics.model.numerals import shown_unit
from physics.model.parameters import DEGREES
from physics.translation import derived, joined, tr, tr_context


def _no_value(system: Any, rows: Rows) -> None:
    """The `value` of a quantity that only names a curve, whose points come from elsewhere."""


def _without_symbol(label: str, symbol: str) -> str:
    return f" {label}".removesuffix(f" {symbol}").strip()


class Quantity(NamedTuple):
    """Something that has a number at each moment of a motion."""

    label: str
    symbol: str  # in TeX
    unit: str  # as it is shown
    color: str
    value: Callable[[Any, Rows], Any] = _no_value  # from a system and its rows, in the unit that is shown
    whole: bool = False  # whether it counts something, and so is shown as a whole number
    measured: bool = False  # whether `value` takes the latest measurements in place of the rows
    wraps: float | None = None  # for an angle that goes round, where the turn in which it is shown starts (°)
    is_time: bool = False
    adds_up: bool = False  # whether it is an energy or a momentum, whose readouts must line up their decimal places
    rescaled_from: str | None = None  # the unit that it was declared in, if `Units` has given it another
    in_words: Callable[[Any, Rows], str] | None = None  # from a system and a moment: a word to show for the number

    @property
    def name(self) -> str:
        """The shortest way to name it."""
        return self.symbol or self.label

    @property
    def title(self) -> str:
        """Its words and then its symbol."""
        return joined(" ", filter(None, (self.words, self.symbol)))

    @property
    def words(self) -> str:
        """The label, without the symbol if it ends in that."""
        return derived(_without_symbol, self.label, self.symbol)

    @property
    def si_unit(self) -> str:
        """The unit that a column would have. It tells what kind of quantity this is, however it is shown."""
        declared = self.unit if self.rescaled_from is None else self.rescaled_from
        return "rad" if declared == DEGREES.name else declared

    def wrapped(self, value: Any) -> Any:
        """The value within one turn, if this is an angle that goes round."""
        return value if self.wraps is None else (value - self.wraps) % 360 + self.wraps


def column(kind: type[System], name: str, symbol: str = "", color: str = "sky", label: str = "") -> Quantity:
    """The quantity that is one of a system's columns or extras, with an angle in degrees."""
    declared = (kind.columns | kind.extras)[name]
    unit, factor = shown_unit(declared.unit)

    def value(system: System, rows: Rows) -> Any:
        return (rows if name in kind.columns else system.derive(rows))[name] * factor

    quantity = Quantity(label or declared.label, symbol, unit, color, value)
    return quantity._replace(
        whole=declared.whole,
        wraps=-180 if name in kind.periodic else None,
        is_time=name == "t",
        adds_up=not {"J", "kg"}.isdisjoint(re.findall("[A-Za-z]+", declared.unit)),  # the factors of its SI unit
    )


def of_parameter(kind: type[System], name: str) -> Quantity:
    """A parameter, for the x axis of a plot. Its `value` takes values of the parameters in place of the rows."""
    parameter = kind.parameter(name)
    unit, factor = parameter.shown_in
    return Quantity(parameter.label, "", unit, "text", lambda _, values: values[name] * factor)


def over_start(quantity: Quantity) -> Quantity:
    """The quantity as a multiple of its starting value, so that unlike quantities can share an axis."""

    def value(system: System, rows: Rows) -> Any:
        return quantity.value(system, rows) / (quantity.value(system, system.start) or math.nan)

    # Translators: This is the unit of a quantity that is shown as a multiple of its starting value.
    return quantity._replace(unit=tr("× start"), value=value)


TIME = Quantity(tr("Time"), "", "s", "text", lambda _, rows: rows["t"], is_time=True)
KINETIC = Quantity(
    tr_context("a kind of energy", "Kinetic"), "", "J", "yellow", lambda _, rows: rows["kinetic"], adds_up=True
)
POTENTIAL = Quantity(
    tr_context("a kind of energy", "Potential"), "", "J", "violet", lambda _, rows: rows["potential"], adds_up=True
)
LOST = Quantity(
    tr_context("a kind of energy", "Lost"), "", "J", "red", lambda _, rows: rows["dissipated"], adds_up=True
)
TOTAL = Quantity(tr_context("a kind of energy", "Total"), "", "J", "text", lambda _, rows: rows["energy"], adds_up=True)
ENERGY_QUANTITIES = {"kinetic": KINETIC, "potential": POTENTIAL, "dissipated": LOST, "energy": TOTAL}  # by column
ENERGY_LOST = LOST._replace(label=tr("Energy lost"))
ENERGY_READOUTS = {
    "kinetic": KINETIC._replace(label=tr("Kinetic energy")),
    "potential": POTENTIAL._replace(label=tr("Potential energy")),
    "energy": TOTAL._replace(label=tr("Total energy")),
}
