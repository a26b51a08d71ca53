"""The Theory tab: each formula, its prediction, the measurement, and the difference."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from physics.analysis.comparison import percent_off
from physics.analysis.theory import NO_FORMULA, Formula, Missing, Value, applicable, formulas, predictions
from physics.model import System
from physics.model.numerals import shown_unit, significant
from physics.model.parameters import Unit
from physics.translation import tr
from scenes.declare.text.typeset import escaped, mathml
from scenes.declare.text.wording import formula_phrase
from scenes.display.document import Document
from scenes.motion import Motion

DIGITS = 4
ALL_DIGITS = 10
AGREES = 0.005  # %; four figures cannot show a smaller difference
ROWS = {
    "predicted": tr("Predicted"),
    "measured": tr("Measured"),
    "difference": tr("Difference"),
}  # each row's label, by its id


class Cell(NamedTuple):
    """The value in one row of a card. A row with no text is hidden."""

    text: str = ""
    style: str = ""  # a CSS class; numbers have none


# Translators: The measurement agrees with the prediction.
AGREEMENT = Cell(tr("agrees"), "agrees")


def _style(formula: Formula, value: Value) -> str:
    """The CSS class of a value. Words, and numbers that have names, are set smaller than plain numbers."""
    is_number = isinstance(value, float | int) and not isinstance(value, bool)
    is_numeric = bool(value) if isinstance(value, list) else is_number
    return "" if is_numeric and not formula.items else "words"


def _as_rounded(formula: Formula, value: Value | None, digits: int, shown: Callable[[str], Unit]) -> object:
    """A value with its numbers rounded as its card shows them, so that two values that look alike are equal."""
    if isinstance(value, float):
        value = [value]
    if not isinstance(value, list):
        return value
    units = [unit for _, unit in formula.items] or [formula.unit] * len(value)
    return [float(f"{number * shown(unit).factor:.{digits}g}") for number, unit in zip(value, units, strict=True)]


def verdict(
    system: System, name: str, measured: Value | None, digits: int = DIGITS, shown: Callable[[str], Unit] = shown_unit
) -> tuple[Cell, Cell, Cell]:
    """The cells of a formula's card: the prediction, the measurement, and the difference between them."""
    predicted, formula = predictions(system)[name], formulas(system)[name]

    def cell(value: Value) -> Cell:
        return Cell(formula_phrase(formula, value, digits, True, shown), _style(formula, value))

    if predicted is NO_FORMULA:
        return Cell(), Cell() if measured is None else cell(measured), Cell()
    if isinstance(predicted, Missing):
        return Cell(tr("does not apply: {reason}", reason=predicted.reason), "words"), Cell(), Cell()
    percent = percent_off(system, name, measured)
    if percent is None:
        are_alike = _as_rounded(formula, predicted, digits, shown) == _as_rounded(formula, measured, digits, shown)
        difference = AGREEMENT if are_alike else Cell()
    elif abs(percent) < AGREES and digits == DIGITS:
        difference = AGREEMENT
    else:
        sign = "+" if percent > 0 else ""
        difference = Cell(sign + significant(percent, 3) + "\xa0%")
    return cell(predicted), Cell() if measured is None else cell(measured), difference


class Blackboard:
    """A card for each formula. The cards are made when the Theory tab is first shown."""

    def __init__(self, page: Document, parent: str, system: System, only: Sequence[str] | None = None) -> None:
        """If `only` is given, no other formula has a card, even out of sight."""
        self._page = page
        self._parent = parent
        with_cards = {name: formula for name, formula in formulas(system).items() if not formula.is_table}
        self._formulas = {name: formula for name, formula in with_cards.items() if only is None or name in only}
        self._measured: object = None  # the measurements that the cards show
        self._digits = 0
        self._fitted: Mapping[str, str] = {}
        self._cards: dict[str, str] = {}  # the element of each formula's card
        self._cells: dict[str, list[tuple[str, str]]] = {}  # for each card, the elements of each row and of its value

    def show(self, system: System, only: Sequence[str], cited: Sequence[str]) -> None:
        """Show the cards in `only`. If that is empty, show those that describe this motion and those in `cited`."""
        page = self._page
        usual = {name for name in applicable(system) if formulas(system)[name].has_card} | set(cited)
        for name, formula in self._formulas.items():
            if name not in self._cards:
                markup = f'<h3>{escaped(formula.label)}</h3><div class="formula">{mathml(formula.text)}</div>'
                self._cards[name] = card = page.add(self._parent, "card", markup, formula=name)
                rows = [
                    page.add(card, "result", f"<span>{escaped(label)}</span>", row=row) for row, label in ROWS.items()
                ]
                self._cells[name] = [(row, page.add(row, "value", tag="b")) for row in rows]
            page.set(self._cards[name], "hidden", name not in (only or usual))

    def update(self, motion: Motion, all_digits: bool, fitted: Mapping[str, str]) -> None:
        """Fill in the cards, if anything on them has changed. `fitted` has any predictions with their uncertainties."""
        digits = ALL_DIGITS if all_digits else DIGITS
        if motion.measured is self._measured and (digits, fitted) == (self._digits, self._fitted):
            return
        self._measured, self._digits, self._fitted = motion.measured, digits, fitted
        for name, elements in self._cells.items():
            cells = verdict(motion.system, name, motion.measured.get(name), digits, motion.units.of_theory)
            if name in fitted and not all_digits:
                cells = Cell(fitted[name], "words"), *cells[1:]
            for (row, value), cell in zip(elements, cells, strict=True):
                self._page.set(row, "hidden", not cell.text)
                self._page.set(value, "className", f"value {cell.style}")
                self._page.text(value, cell.text)
